// A model answer to exercise 2: cell keys.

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
    let place = (boids[index].position - grid.origin) / grid.cell_width;
    let cell = vec3i(floor(place));
    keys[index] = u32(cell.x + grid.cells.x * (cell.y + grid.cells.y * cell.z));
    indices[index] = index;
}
