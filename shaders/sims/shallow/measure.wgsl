// The terms of the water's volume and energy, for a cell of unit area and water of unit density.

#include "sims/shallow/domain.wgsl"

// The height at which water has no potential energy.
@group(0) @binding(1) var<uniform> datum: f32;
@group(0) @binding(2) var<storage, read> ground: array<f32>;
@group(0) @binding(3) var<storage, read> state: array<f32>;

fn term(index: u32) -> Sums {
    let depth = state[index];
    let speed = velocity(depth, vec2(state[domain.cells + index], state[2u * domain.cells + index]));
    let energy = depth * (0.5 * dot(speed, speed) + domain.gravity * (ground[index] - datum + 0.5 * depth));
    return Sums(vec4(depth, energy, 0.0, 0.0), vec4(0.0));
}
