// Updates the boids that had too many candidates for one thread. This kernel exists because Mesa's software driver
// silently ends a thread's loops after 65,535 iterations.
//
// One workgroup handles one boid. Each thread examines every TEAM-th candidate, and thread 0 then adds up the threads'
// partial sums and applies the rules.

#include "sims/boids/rules.wgsl"
#include "sims/boids/search/images.wgsl"
#include $crowd_storage

const TEAM = 128u;

// The list that `leave_to_crowd.wgsl` wrote: the size of this dispatch, and the boids' indices in the sorted order.
struct Crowd {
    size: vec3u,
    count: u32,
    slots: array<u32>,
}

@group(0) @binding(10) var<storage, read> crowd: Crowd;

var<workgroup> shares: array<Seen, TEAM>;
var<private> member: u32;
var<private> candidates: u32;

fn visit(seen: ptr<function, Seen>, me: Observer, span: Span) {
    candidates += span.end - span.first;
    for (var slot = span.first + member; slot < span.end; slot += TEAM) {
        let index = index_at(slot);
        examine(seen, me, index, position_of(index), is_another(me, span, index));
    }
}

@compute @workgroup_size(TEAM)
fn search_in_teams(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if unfolded(group) >= crowd.count {
        return;
    }
    member = lane;
    let index = index_at(crowd.slots[unfolded(group)]);
    var seen = Seen();
    visit_images(&seen, observer(boid_at(index), index), 0u);
    shares[member] = seen;
    workgroupBarrier();

    if member == 0u {
        for (var other = 1u; other < TEAM; other++) {
            let share = shares[other];
            seen.cohesion += share.cohesion;
            seen.alignment += share.alignment;
            seen.separation += share.separation;
            seen.neighbours += share.neighbours;
        }
        finish(boid_at(index), index, seen, candidates - 1u);
    }
}
