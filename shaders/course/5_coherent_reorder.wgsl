// Exercise 5: the coherent reorder.
//
// The scattered search jumps about in memory for each boid that it reads.
// Copy the boids themselves into sorted order, and the boids of a cell lie
// side by side.
//
// You can use:
//   boids[index]          a Boid, in the old order
//   order[slot]           the index of the boid that belongs at that slot
//   sorted_boids[slot]    the Boid that `reorder` writes
//   consider(me, other)   tests two Boids and adds to the sums

// This runs first, with one thread for each slot.
@compute @workgroup_size(BLOCK_SIZE)
fn reorder(thread: Thread) {
    let slot = thread_index(thread, BLOCK_SIZE);
    if slot >= flock.count {
        return;
    }
    // Change this line, which copies the boids without sorting them.
    sorted_boids[slot] = boids[slot];
}

// Shoal calls this for each of the 27 cells around the boid `me`, which is
// at `my_slot`. The cell's slots run from `first` up to, but not including,
// `end`. Consider every other boid in it.
fn search_slots(me: Boid, my_slot: u32, first: u32, end: u32) {
    // Your code goes here.
}
