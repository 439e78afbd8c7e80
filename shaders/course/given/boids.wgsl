// What every search of the course is given: the boids, the sums that it fills in, and the end of a boid's step.

#include "sims/boids/rules.wgsl"

override BLOCK_SIZE: u32;

// This is `Seen` of `rules.wgsl`, with a name for each count.
struct Sums {
    cohesion: vec3f,
    cohesion_count: f32,
    alignment: vec3f,
    alignment_count: f32,
    separation: vec3f,
    neighbours: f32,
}

@group(0) @binding(7) var<storage, read> boids: array<Boid>;

var<private> sums: Sums;
// The number of boids that `consider` has been given.
var<private> considered: u32;

// `rules.wgsl` needs this for its own `examine`.
fn velocity_of(index: u32) -> vec3f {
    return boids[index].velocity;
}

// Applies the three rules with `sums`, moves the boid, and stores it at `index`.
fn steer_and_store(boid: Boid, index: u32, candidates: u32) {
    let cohesion = vec4(sums.cohesion, sums.cohesion_count);
    let alignment = vec4(sums.alignment, sums.alignment_count);
    finish(boid, index, Seen(cohesion, alignment, sums.separation, sums.neighbours), candidates);
}
