// The terms of polarization, the centre, and the mean counts of neighbours and candidates.

#include "sims/boids/flock.wgsl"

@group(0) @binding(1) var<storage, read> boids: array<Record>;
@group(0) @binding(2) var<storage, read> tallies: array<Tally>;

fn term(index: u32) -> Sums {
    let boid = unpack_boid(boids[index]);
    let tally = tallies[index];
    return Sums(vec4(unit(boid.velocity), f32(tally.neighbours)), vec4(boid.position, f32(tally.candidates)));
}
