// The course's grid of plain cubes. Mirrored in `src/sims/boids/solver/course_grid.rs`.

#include "sims/boids/flock.wgsl"

struct PlainGrid {
    origin: vec3f,
    // It is at least the largest rule radius, so a boid's neighbours are all in the 27 cells around it.
    cell_width: f32,
    cells: vec3i,
    cell_count: u32,
}

@group(0) @binding(1) var<uniform> grid: PlainGrid;
