// Exercise 7: the flux of water between two cells.
//
// A WaterSide is the water on one side of a face. It has the depth h, the
// velocity u through the face, from left to right, and the velocity v
// along it. One of the two sides may be dry. With gravity g:
//
//   U = (h, h u, h v)                      what is conserved
//   F = (h u, h u u + g h h / 2, h u v)    its flux
//
// Waves move at u + sqrt(g h) and at u - sqrt(g h). Of the waves of both
// sides, let a be the greatest speed and b the least, but with a >= 0 and
// b <= 0. Return the flux of Harten, Lax and van Leer (HLL):
//
//   (a F(left) - b F(right) + a b (U(right) - U(left))) / (a - b)

// These two lines put your function into the solver.
#replaces central_upwind in "sims/shallow/scheme.wgsl"
#include "course/given/flux.wgsl"

fn hll_flux(left: WaterSide, right: WaterSide, g: f32) -> vec3f {
    // Your code goes here.
    return vec3(0.0);
}
