// A model answer to exercise 5: the coherent reorder.

@compute @workgroup_size(BLOCK_SIZE)
fn reorder(thread: Thread) {
    let slot = thread_index(thread, BLOCK_SIZE);
    if slot >= flock.count {
        return;
    }
    sorted_boids[slot] = boids[order[slot]];
}

fn search_slots(me: Boid, my_slot: u32, first: u32, end: u32) {
    for (var slot = first; slot < end; slot++) {
        if slot != my_slot {
            consider(me, sorted_boids[slot]);
        }
    }
}
