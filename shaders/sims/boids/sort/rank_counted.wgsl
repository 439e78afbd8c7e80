// The counting sort's first stage, done by the search as it stores each boid: count the boid into
// its cell, and remember how many came before it.

#include "sims/boids/grid.wgsl"

@group(0) @binding(11) var<storage, read_write> cell_counts: array<atomic<u32>>;

fn rank_in_cell(position: vec3f) -> u32 {
    return atomicAdd(&cell_counts[cell_key(position)], 1u);
}
