// Puts the boids in sorted order before a coherent search that takes many slices. Each slice writes over
// its own boids, so the flock is then whole in between.

#include "sims/boids/flock.wgsl"

const THREADS = 128u;

@group(0) @binding(1) var<storage, read> sorted_positions: array<vec4u>;
@group(0) @binding(2) var<storage, read> sorted_velocities: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> next: array<Record>;

@compute @workgroup_size(THREADS)
fn put_back(thread: Thread) {
    let index = thread_index(thread, THREADS);
    if index < flock.count {
        next[index] = Record(sorted_positions[index], sorted_velocities[index]);
    }
}
