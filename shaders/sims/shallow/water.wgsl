// Helpers that read a cell's water and change its depth. The including kernel binds `state` itself.

#include "gpu/rounding.wgsl"
#include "sims/shallow/domain.wgsl"

fn water_at(index: u32) -> Water {
    return state[index];
}

// The amount to add to the stored depth: `change` plus the old remainder, limited so that the depth is not negative.
fn depth_owed(water: Water, change: f32) -> f32 {
    return max(water.w + change, -water.x);
}

fn depth_between(earlier: Water, later: Water) -> f32 {
    return evaluated(later.x - earlier.x) + (later.w - earlier.w);
}
