// Gives the landscape's view the coast's waves and sand. `sims/shallow/view/calm.wgsl` documents these functions.

#include "sims/shallow/view/fields.wgsl"
#include "sims/shallow/waves/boat.wgsl"
#include "sims/coast/settings.wgsl"

const HAS_SHORE = true;

@group(0) @binding(22) var<storage, read> now: Now;
@group(0) @binding(23) var<storage, read> waves: array<Waves>;
@group(0) @binding(24) var<storage, read> speeds: array<vec2f>;
@group(0) @binding(25) var<storage, read> travel: array<f32>;
@group(0) @binding(26) var<storage, read> sand: array<Sand>;
@group(0) @binding(27) var<storage, read> suspended: array<f32>;

fn waves_in(index: u32) -> vec4f {
    let own = waves[index];
    // Where all the waves break, they lose about their whole energy in one period.
    let breaking = saturate(own.loss * now.period / max(own.energy, 1e-9));
    return vec4(height_of(own.energy), heading(own.angle, now.onshore), breaking);
}

fn mean_current_in(index: u32) -> vec2f {
    return velocity_at(index);
}

fn left_foam_in(index: u32) -> f32 {
    return -1.0;
}

fn boat_afloat() -> Boat {
    return Boat();
}

fn crowding_in(index: u32) -> f32 {
    return 1.0 / (now.period * max(speeds[index].y, 2.0));
}

fn crests_before(index: u32) -> f32 {
    return travel[index] / now.period;
}

fn sand_in(index: u32) -> vec3f {
    let own = sand[index];
    return vec3(thickness_of(own), change_of(own), now.sand_density * suspended[index] / max(state[index].x, THIN));
}
