// A model answer to exercise 3: where each cell starts and ends.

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
    cell_start[key] = 0u;
    cell_end[key] = 0u;
}

@compute @workgroup_size(BLOCK_SIZE)
fn find_cell_ranges(thread: Thread) {
    let slot = thread_index(thread, BLOCK_SIZE);
    if slot >= flock.count {
        return;
    }
    let key = sorted_keys[slot];
    if slot == 0u || sorted_keys[slot - 1u] != key {
        cell_start[key] = slot;
    }
    if slot + 1u == flock.count || sorted_keys[slot + 1u] != key {
        cell_end[key] = slot + 1u;
    }
}
