// The naive search: each boid looks at every other.
//
// A thread has four boids, so that each candidate it loads is used four times. Nearly all candidates
// are too far away, so eight are measured before one branch on the nearest.

#include "sims/boids/rules.wgsl"
#include "sims/boids/search/in_place.wgsl"
#include $tile

override BLOCK_SIZE: u32;
const BOIDS_PER_THREAD = 4u;
const TILE = 512u;

// Sums so far, where the candidates are spread over several dispatches.
@group(0) @binding(8) var<storage, read_write> carried: array<Seen>;

struct Eight {
    first: u32,
    positions: array<vec3f, 8>,
}

fn load_eight(first: u32) -> Eight {
    return Eight(first, array(
        candidate(first), candidate(first + 1u), candidate(first + 2u), candidate(first + 3u),
        candidate(first + 4u), candidate(first + 5u), candidate(first + 6u), candidate(first + 7u),
    ));
}

fn nearer(me: Observer, a: vec3f, b: vec3f) -> f32 {
    let to_a = offset_to(me, a);
    let to_b = offset_to(me, b);
    return min(dot(to_a, to_a), dot(to_b, to_b));
}

fn nearest(me: Observer, eight: Eight) -> f32 {
    let p = eight.positions;
    return min(min(nearer(me, p[0], p[1]), nearer(me, p[2], p[3])), min(nearer(me, p[4], p[5]), nearer(me, p[6], p[7])));
}

fn examine_eight(seen: ptr<function, Seen>, me: Observer, eight: Eight, nearest_squared: f32) {
    if nearest_squared < flock.sight_squared {
        for (var index = eight.first; index < min(eight.first + 8u, batch.end_candidate); index++) {
            examine(seen, me, index, candidate(index), true);
        }
    }
}

// Threads past the end repeat the last boid, since they must still reach the barriers.
fn observer_at(index: u32) -> Observer {
    let last = min(index, batch.end_boid - 1u);
    return observer(boid_at(last), last);
}

fn resume(me: Observer) -> Seen {
    if batch.first_candidate == 0u {
        return Seen();
    }
    return carried[me.index - batch.first_boid];
}

fn suspend_or_finish(index: u32, seen: Seen) {
    if index >= batch.end_boid {
        return;
    }
    if batch.end_candidate < flock.count {
        carried[index - batch.first_boid] = seen;
    } else {
        finish(boid_at(index), index, seen, flock.count - 1u);
    }
}

@compute @workgroup_size(BLOCK_SIZE)
fn search(thread: Thread) {
    let first = batch.first_boid + BOIDS_PER_THREAD * thread_index(thread, BLOCK_SIZE);
    let me = array(observer_at(first), observer_at(first + 1u), observer_at(first + 2u), observer_at(first + 3u));
    var seen_0 = resume(me[0]);
    var seen_1 = resume(me[1]);
    var seen_2 = resume(me[2]);
    var seen_3 = resume(me[3]);

    for (var tile = batch.first_candidate; tile < batch.end_candidate; tile += TILE) {
        load_tile(thread.lane, tile);
        let end = select(tile, min(tile + TILE, batch.end_candidate), first < batch.end_boid);
        for (var index = tile; index < end; index += 8u) {
            let eight = load_eight(index);
            let squared = vec4(nearest(me[0], eight), nearest(me[1], eight), nearest(me[2], eight), nearest(me[3], eight));
            if min(min(squared.x, squared.y), min(squared.z, squared.w)) < flock.sight_squared {
                examine_eight(&seen_0, me[0], eight, squared.x);
                examine_eight(&seen_1, me[1], eight, squared.y);
                examine_eight(&seen_2, me[2], eight, squared.z);
                examine_eight(&seen_3, me[3], eight, squared.w);
            }
        }
    }
    suspend_or_finish(first, seen_0);
    suspend_or_finish(first + 1u, seen_1);
    suspend_or_finish(first + 2u, seen_2);
    suspend_or_finish(first + 3u, seen_3);
}
