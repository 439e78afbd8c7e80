// The terms of a sum over a slab: velocity and its square, then the force on the solids and the cells
// that have run away.

#include "sims/lattice/slab.wgsl"

// By its bits, since some drivers assume that there is no NaN.
fn is_within(value: f32, limit: f32) -> bool {
    return (bitcast<u32>(value) & 0x7fffffffu) <= bitcast<u32>(limit);
}

fn term(index: u32) -> Sums {
    let place = slab.origin + within_slab(index);
    if is_solid(place) {
        return Sums();
    }
    let cell = cell_at(place);
    let marks = marks_of(cell);
    let f = arrivals(cell, marks);
    let fluid = fluid_of(f, flow.force);
    let squared = dot(fluid.velocity, fluid.velocity);
    // Nothing can outrun sound, at 1 / sqrt 3.
    if !is_within(squared, 1.0 / 3.0) || !is_within(fluid.excess, 0.9) {
        return Sums(vec4(0.0), vec4(0.0, 0.0, 0.0, 1.0));
    }
    // A population that has bounced gave the solid twice its momentum.
    var force = vec3(0.0);
    if marks != 0u {
        #unroll 9
        for (var p = 0u; p < PAIRS; p++) {
            let bounced = select(Pair(0.0), f.pairs[p], vec2(is_body(place - LINKS[p]), is_body(place + LINKS[p])));
            force += 2.0 * (bounced.y - bounced.x) * vec3f(LINKS[p]);
        }
    }
    return Sums(vec4(fluid.velocity, squared), vec4(force, 0.0));
}
