// Exercise 3: where each cell starts and ends.
//
// The boids are now sorted by cell. A slot is a place in that order, and
// `sorted_keys[slot]` is the cell of the boid there. For each cell, write
//   cell_start[key]    its first slot
//   cell_end[key]      one past its last slot
// An empty cell must have its start equal to its end. For example:
//
//   sorted_keys = 0 0 2 2 2 3    cell_start = 0 0 2 5
//                                cell_end   = 2 0 5 6
//
// In every time step, `clear_cells` runs with one thread for each cell,
// and then `find_cell_ranges` with one thread for each slot. The buffers
// keep whatever the last step left in them.

#include "course/given/grid.wgsl"

override BLOCK_SIZE: u32;

@group(0) @binding(2) var<storage, read> sorted_keys: array<u32>;
@group(0) @binding(3) var<storage, read_write> cell_start: array<u32>;
@group(0) @binding(4) var<storage, read_write> cell_end: array<u32>;

@compute @workgroup_size(BLOCK_SIZE)
fn clear_cells(thread: Thread) {
    let key = thread_index(thread, BLOCK_SIZE);
    if key >= grid.cell_count {
        return;
    }
    // Your code goes here.
}

@compute @workgroup_size(BLOCK_SIZE)
fn find_cell_ranges(thread: Thread) {
    let slot = thread_index(thread, BLOCK_SIZE);
    if slot >= flock.count {
        return;
    }
    // Your code goes here.
}
