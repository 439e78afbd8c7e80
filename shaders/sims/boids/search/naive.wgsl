// The naive search: each boid looks at every other.
//
// A thread has several boids, so that each candidate it loads is used several times. Nearly all
// candidates are too far away, so a group is measured before one branch on the nearest.

#include "sims/boids/rules.wgsl"
#include "sims/boids/search/in_place.wgsl"
#include $tile

override BLOCK_SIZE: u32;
const BOIDS = 2u;
const GROUP = 16u;
const TILE = 512u;

// Sums so far, where the candidates are spread over several dispatches.
@group(0) @binding(8) var<storage, read_write> carried: array<Seen>;

var<private> observers: array<Observer, BOIDS>;

fn examine_group(seen: ptr<function, array<Seen, BOIDS>>, tile: u32, first: u32) {
    var positions: array<vec3f, GROUP>;
    var nearest: array<f32, BOIDS>;
    var nearest_of_all = flock.sight_squared;
    #unroll 16
    for (var k = 0u; k < GROUP; k++) {
        positions[k] = candidate(tile, first + k);
        #unroll 2
        for (var own = 0u; own < BOIDS; own++) {
            let offset = offset_to(observers[own], positions[k]);
            nearest[own] = select(min(nearest[own], dot(offset, offset)), dot(offset, offset), k == 0u);
        }
    }
    #unroll 2
    for (var own = 0u; own < BOIDS; own++) {
        nearest_of_all = min(nearest_of_all, nearest[own]);
    }
    if nearest_of_all >= flock.sight_squared {
        return;
    }
    #unroll 2
    for (var own = 0u; own < BOIDS; own++) {
        if nearest[own] < flock.sight_squared {
            var sums = (*seen)[own];
            #unroll 16
            for (var k = 0u; k < GROUP; k++) {
                let index = tile + first + k;
                examine(&sums, observers[own], index, positions[k], index < batch.end_candidate && index != observers[own].index);
            }
            (*seen)[own] = sums;
        }
    }
}

@compute @workgroup_size(BLOCK_SIZE)
fn search(thread: Thread) {
    let first_own = batch.first_boid + BOIDS * thread_index(thread, BLOCK_SIZE);
    if first_own - BOIDS * thread.lane >= batch.end_boid {
        return;
    }
    var seen: array<Seen, BOIDS>;
    #unroll 2
    for (var own = 0u; own < BOIDS; own++) {
        // Threads past the end repeat the last boid, since they must still reach any barriers.
        let index = min(first_own + own, batch.end_boid - 1u);
        observers[own] = observer(boid_at(index), index);
        if batch.first_candidate > 0u {
            seen[own] = carried[index - batch.first_boid];
        }
    }

    for (var tile = batch.first_candidate; tile < batch.end_candidate; tile += TILE) {
        load_tile(thread.lane, tile);
        let groups = (min(TILE, batch.end_candidate - tile) + GROUP - 1u) / GROUP;
        for (var group = 0u; group < groups; group++) {
            // The remainder changes nothing, but spares each load its bounds check.
            examine_group(&seen, tile, group % (TILE / GROUP) * GROUP);
        }
    }

    #unroll 2
    for (var own = 0u; own < BOIDS; own++) {
        let index = first_own + own;
        if index < batch.end_boid && batch.end_candidate < flock.count {
            carried[index - batch.first_boid] = seen[own];
        } else if index < batch.end_boid {
            finish(boid_at(index), index, seen[own], flock.count - 1u);
        }
    }
}
