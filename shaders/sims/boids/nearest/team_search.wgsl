// Updates the boids for which `grid_search.wgsl` would have taken too long. One workgroup handles one boid, and
// examines the whole flock: each thread takes every TEAM-th boid.

#include "sims/boids/nearest/team.wgsl"
#include "sims/boids/search/spans.wgsl"
#include $storage

// The list that `search/leave_to_crowd.wgsl` wrote: the size of this dispatch, and the boids' indices in the sorted
// order.
struct Crowd {
    size: vec3u,
    count: u32,
    slots: array<u32>,
}

@group(0) @binding(10) var<storage, read> crowd: Crowd;

@compute @workgroup_size(TEAM)
fn search_in_teams(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) member: u32) {
    if unfolded(group) >= crowd.count {
        return;
    }
    let index = index_at(crowd.slots[unfolded(group)]);
    let me = observer(boid_at(index), index);
    clear_nearest();
    for (var other = member; other < flock.count; other += TEAM) {
        consider(me, other, ANY_DISTANCE);
    }
    merge_lists(member);
    if member == 0u {
        finish(boid_at(index), index, sum_nearest(me), flock.count - 1u);
    }
}
