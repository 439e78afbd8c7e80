// The kernel round the course's scattered search. Threads take the boids in sorted order.
//
// Twin: `step` in `src/sims/boids/reference.rs`.

#include "course/given/consider.wgsl"
#include "course/given/cells.wgsl"
#include $exercise

@group(0) @binding(8) var<storage, read> order: array<u32>;

@compute @workgroup_size(BLOCK_SIZE)
fn search(thread: Thread) {
    let slot = batch.first_boid + thread_index(thread, BLOCK_SIZE);
    if slot < batch.end_boid {
        let index = order[slot];
        search_cells(index);
        steer_and_store(boids[index], index, considered);
    }
}
