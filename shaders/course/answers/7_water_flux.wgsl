// A model answer to exercise 7: the flux of water between two cells.

#replaces central_upwind in "sims/shallow/scheme.wgsl"
#include "course/given/flux.wgsl"

fn conserved(side: WaterSide) -> vec3f {
    return side.h * vec3(1.0, side.u, side.v);
}

fn physical_flux(side: WaterSide, g: f32) -> vec3f {
    return side.u * conserved(side) + vec3(0.0, 0.5 * g * side.h * side.h, 0.0);
}

fn hll_flux(left: WaterSide, right: WaterSide, g: f32) -> vec3f {
    let celerity = sqrt(g * vec2(left.h, right.h));
    let a = max(max(left.u + celerity.x, right.u + celerity.y), 0.0);
    let b = min(min(left.u - celerity.x, right.u - celerity.y), 0.0);
    let spreading = a * b * (conserved(right) - conserved(left));
    return (a * physical_flux(left, g) - b * physical_flux(right, g) + spreading) / (a - b);
}
