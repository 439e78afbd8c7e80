// Works out what each rule will add to the followed boid's velocity, with the solver's own functions. Each workgroup of
// `share_sums` examines a share of the flock, and `add_shares` adds up their sums.

#include "sims/boids/rules.wgsl"
#include "sims/boids/search/in_place.wgsl"
#include "sims/boids/view/followed.wgsl"

const THREADS = 128u;
// The number of workgroups of `share_sums`.
override SHARES: u32;

@group(0) @binding(12) var<storage, read_write> focus: Focus;
@group(0) @binding(13) var<storage, read_write> shares: array<Seen>;

var<workgroup> sums: array<Seen, THREADS>;

fn added(one: Seen, other: Seen) -> Seen {
    return Seen(one.cohesion + other.cohesion, one.alignment + other.alignment, one.separation + other.separation, one.neighbours + other.neighbours);
}

@compute @workgroup_size(THREADS)
fn share_sums(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let me = observer(boid_at(focus.index), focus.index);
    var seen = Seen();
    for (var index = group.x * THREADS + lane; index < flock.count; index += SHARES * THREADS) {
        examine(&seen, me, index, position_of(index), index != me.index);
    }
    sums[lane] = seen;
    workgroupBarrier();
    if lane == 0u {
        for (var other = 1u; other < THREADS; other++) {
            seen = added(seen, sums[other]);
        }
        shares[group.x] = seen;
    }
}

@compute @workgroup_size(1)
fn add_shares() {
    var seen = Seen();
    for (var share = 0u; share < SHARES; share++) {
        seen = added(seen, shares[share]);
    }
    let rules = steering(seen);
    focus.cohesion = rules.cohesion;
    focus.separation = rules.separation;
    focus.alignment = rules.alignment;
    focus.neighbours = u32(seen.neighbours);
}
