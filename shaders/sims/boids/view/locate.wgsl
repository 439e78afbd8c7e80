// Finds where the boids with some ids are now, so that they can be marked in the picture. One thread takes one boid.

#include "sims/boids/flock.wgsl"

const THREADS = 128u;

@group(0) @binding(1) var<storage, read> boids: array<Record>;
// In rising order.
@group(0) @binding(2) var<storage, read> wanted_ids: array<u32>;
// The position of each wanted boid, and 1 once it has been found.
@group(0) @binding(3) var<storage, read_write> places: array<vec4f>;

@compute @workgroup_size(THREADS)
fn locate(thread: Thread) {
    let index = thread_index(thread, THREADS);
    if index >= flock.count {
        return;
    }
    let boid = unpack_boid(boids[index]);
    var first = 0u;
    var end = arrayLength(&wanted_ids);
    while first + 1u < end {
        let middle = (first + end) / 2u;
        if wanted_ids[middle] <= boid.id {
            first = middle;
        } else {
            end = middle;
        }
    }
    if wanted_ids[first] == boid.id {
        places[first] = vec4(boid.position, 1.0);
    }
}
