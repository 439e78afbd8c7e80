// The naive O(N^2) search for the nearest-neighbour rule (`list.wgsl`). One thread updates one boid, and examines every
// other boid.

#include "sims/boids/nearest/list.wgsl"
#include "sims/boids/search/in_place.wgsl"

override BLOCK_SIZE: u32;

// Each boid's list so far, kept between dispatches when the candidates are split over several.
@group(0) @binding(8) var<storage, read_write> carried: array<Neighbours>;

@compute @workgroup_size(BLOCK_SIZE)
fn search(thread: Thread) {
    let index = batch.first_boid + thread_index(thread, BLOCK_SIZE);
    if index >= batch.end_boid {
        return;
    }
    let me = observer(boid_at(index), index);
    clear_nearest();
    if batch.first_candidate > 0u {
        nearest = carried[index - batch.first_boid];
    }
    for (var other = batch.first_candidate; other < batch.end_candidate; other++) {
        consider(me, other, ANY_DISTANCE);
    }
    if batch.end_candidate < flock.count {
        carried[index - batch.first_boid] = nearest;
    } else {
        finish(boid_at(index), index, sum_nearest(me), flock.count - 1u);
    }
}
