// Functions that read the solver's fields. A cell outside the grid is clamped to the nearest cell inside.

#include "sims/shallow/domain.wgsl"

@group(0) @binding(1) var<storage, read> ground: array<f32>;
@group(0) @binding(2) var<storage, read> state: array<Water>;
@group(0) @binding(3) var<storage, read> peaks: array<f32>;

fn nearest_index(cell: vec2i) -> u32 {
    return cell_index(vec2u(clamp(cell, vec2(0), vec2i(domain.size) - 1)));
}

// The amount of vegetation to draw: 0 where no roughness is painted, rising to 1 at the roughness of a forest.
fn growth_at(index: u32) -> f32 {
    if domain.painted == 0u {
        return 0.0;
    }
    return smoothstep(0.02, 0.1, ground[domain.cells + index]);
}

fn is_outside(index: u32) -> bool {
    return domain.outside != 0u && ground[domain.cells + index] == OUTSIDE;
}

fn greatest_depth_at(index: u32) -> f32 {
    return peaks[index];
}

fn remainder_at(index: u32) -> f32 {
    return state[index].w;
}

fn discharge_at(index: u32) -> vec2f {
    return state[index].yz;
}

fn velocity_at(index: u32) -> vec2f {
    return velocity(state[index].x, discharge_at(index));
}
