// Finds the followed boid's nearest neighbours, and what each rule will add to its velocity, with the solver's own
// functions. Each workgroup of `share_sums` examines a share of the flock, and `add_shares` merges their lists.

#include "sims/boids/nearest/rounds.wgsl"
#include "sims/boids/nearest/team.wgsl"
#include "sims/boids/search/in_place.wgsl"
#include "sims/boids/view/followed.wgsl"

// The number of workgroups of `share_sums`.
override SHARES: u32;

@group(0) @binding(12) var<storage, read_write> focus: Focus;
@group(0) @binding(13) var<storage, read_write> shares: array<Neighbours>;

@compute @workgroup_size(TEAM)
fn share_sums(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) member: u32) {
    let me = observer(boid_at(focus.index), focus.index);
    clear_nearest();
    for (var index = group.x * TEAM + member; index < flock.count; index += SHARES * TEAM) {
        consider(me, index, ANY_DISTANCE);
    }
    merge_lists(member);
    if member == 0u {
        shares[group.x] = nearest;
    }
}

// The round in which the grid search finds enough neighbours, or else has covered the world.
fn last_round() -> u32 {
    let farthest = select(ANY_DISTANCE, bitcast<f32>(nearest[0].squared), has_enough_neighbours());
    var round = 0u;
    while farthest >= radius_squared_in(round) && !covers_world(round) {
        round++;
    }
    return round;
}

@compute @workgroup_size(TEAM)
fn add_shares(@builtin(local_invocation_index) member: u32) {
    clear_nearest();
    for (var share = member; share < SHARES; share += TEAM) {
        for (var k = 0u; k < NEAREST; k++) {
            keep_if_nearer(shares[share][k]);
        }
    }
    merge_lists(member);
    if member != 0u {
        return;
    }
    let seen = sum_nearest(observer(boid_at(focus.index), focus.index));
    let rules = steering(seen);
    let found = u32(seen.neighbours);
    focus.cohesion = rules.cohesion;
    focus.separation = rules.separation;
    focus.alignment = rules.alignment;
    focus.neighbours = found;
    focus.round = last_round();
    focus.is_left_to_team = 0u;
    for (var k = 0u; k < found; k++) {
        let neighbour = nearest[NEAREST - found + k];
        focus.nearest[k] = vec4(position_of(neighbour.index), bitcast<f32>(neighbour.squared));
    }
}
