// The kernel round the course's two naive searches. A large flock is split between dispatches, both its boids and their
// candidates, so that no dispatch keeps the GPU busy for long.
//
// Twin: `step` in `src/sims/boids/reference.rs`.

#include "course/given/boids.wgsl"
#include $exercise

// Each boid's sums so far, kept between dispatches.
@group(0) @binding(8) var<storage, read_write> carried: array<Sums>;

// The thread's number within its workgroup.
var<private> lane: u32;

@compute @workgroup_size(BLOCK_SIZE)
fn search(thread: Thread) {
    lane = thread.lane;
    // Threads past the end repeat the last boid, since they must still reach any barriers.
    let wanted = batch.first_boid + thread_index(thread, BLOCK_SIZE);
    let index = min(wanted, batch.end_boid - 1u);
    if batch.first_candidate > 0u {
        sums = carried[index - batch.first_boid];
    }
    search_boids(index, batch.first_candidate, batch.end_candidate);

    if wanted >= batch.end_boid {
        return;
    }
    if batch.end_candidate < flock.count {
        carried[index - batch.first_boid] = sums;
    } else {
        steer_and_store(boids[index], index, flock.count - 1u);
    }
}
