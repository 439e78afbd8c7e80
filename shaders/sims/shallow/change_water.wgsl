// Helpers for kernels that add or remove water in place, between two time steps.

#include "sims/shallow/water.wgsl"

@group(0) @binding(4) var<storage, read_write> state: array<Water>;

fn replace_water(index: u32, water: Water) {
    state[index] = water;
}

// Changes the depth by `change` metres. Added water brings no momentum, and removed water takes its momentum away.
fn deepened(water: Water, change: f32) -> Water {
    let depth = exact_sum(water.x, depth_owed(water, change));
    return Water(depth.x, water.yz * select(1.0, depth.x / water.x, depth.x < water.x), depth.y);
}
