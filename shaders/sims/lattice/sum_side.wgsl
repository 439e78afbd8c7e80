// The terms of a sum over a face: its fluid cells, their known sums, their excess density and their inflow.

#include "sims/lattice/side.wgsl"

fn term(index: u32) -> Sums {
    let place = place_on_side(SIDE, index);
    if is_solid(place) {
        return Sums();
    }
    let cell = cell_at(place);
    let f = arrivals(cell, marks_of(cell));
    let fluid = fluid_of(f, flow.force);
    return Sums(vec4(1.0, known_sum(f), fluid.excess, (1.0 + fluid.excess) * dot(fluid.velocity, vec3f(inward(SIDE)))), vec4(0.0));
}
