// What the inspector knows about the boid that it follows. Mirrored in `view/inspector.rs`.

#include "sims/boids/nearest/limits.wgsl"

struct Focus {
    position: vec3f,
    id: u32,
    velocity: vec3f,
    index: u32,
    // The position of the boid that the paired search pairs it with, or its own position if it has no partner.
    partner: vec3f,
    has_partner: u32,
    // What each rule will add to its velocity in the next step.
    cohesion: vec3f,
    neighbours: u32,
    separation: vec3f,
    // The remaining members, other than `alignment`, are for the nearest-neighbour rule. This is the last round of the
    // boid's grid search.
    round: u32,
    alignment: vec3f,
    // Whether that search takes too long for one thread, so that a team examines the whole flock.
    is_left_to_team: u32,
    // The neighbours' positions and squared distances, with the farthest first.
    nearest: array<vec4f, MOST_NEAREST>,
}
