// The kernel round the course's coherent search. It walks the 27 cells, and leaves the boids in sorted order.
//
// Twin: `step` in `src/sims/boids/reference.rs`.

#include "course/given/consider.wgsl"
#include "course/given/cells.wgsl"
#include $exercise

@group(0) @binding(8) var<storage, read> order: array<u32>;
@group(0) @binding(11) var<storage, read_write> sorted_boids: array<Boid>;

@compute @workgroup_size(BLOCK_SIZE)
fn search(thread: Thread) {
    let slot = batch.first_boid + thread_index(thread, BLOCK_SIZE);
    if slot >= batch.end_boid {
        return;
    }
    let me = sorted_boids[slot];
    let low = max(cell_of(me.position) - 1, vec3(0));
    let high = min(cell_of(me.position) + 1, grid.cells - 1);
    for (var z = low.z; z <= high.z; z++) {
        for (var y = low.y; y <= high.y; y++) {
            for (var x = low.x; x <= high.x; x++) {
                let key = key_of(vec3(x, y, z));
                search_slots(me, slot, cell_start[key], min(cell_end[key], flock.count));
            }
        }
    }
    steer_and_store(me, slot, considered);
}
