// Exercise 2: cell keys.
//
// A grid of cubic cells covers the world. One thread takes one boid, and
// writes the key of its cell. Shoal then sorts the pairs (key, index) by
// key, which puts the boids of each cell side by side.
//
// You can read:
//   boids[index].position    a vec3f, always inside the grid
//   grid.origin              the grid's lowest corner, a vec3f
//   grid.cell_width          an f32
//   grid.cells               the cells along x, y and z, a vec3i
//
// Keys count along x first, then y, then z. So the cell (0, 0, 0) has the
// key 0, the cell (1, 0, 0) has 1, and (0, 1, 0) has grid.cells.x.

#include "course/given/grid.wgsl"

override BLOCK_SIZE: u32;

@group(0) @binding(2) var<storage, read> boids: array<Boid>;
@group(0) @binding(3) var<storage, read_write> keys: array<u32>;
@group(0) @binding(4) var<storage, read_write> indices: array<u32>;

@compute @workgroup_size(BLOCK_SIZE)
fn write_keys(thread: Thread) {
    let index = thread_index(thread, BLOCK_SIZE);
    if index >= flock.count {
        return;
    }
    // Your code goes here, in place of the 0u.
    keys[index] = 0u;
    indices[index] = index;
}
