// The path of sunlight under water.

#include "render/daylight.wgsl"
#include "sims/shallow/view/survey.wgsl"

// The refractive index of air over that of water.
const INTO_WATER = 0.75;
// Slopes bend and reflect light as if they were this much steeper, or low waves could not be seen.
const SLOPE_GAIN = 2.2;

// 1 for a pond or a tank, which has a bed of pebbles and reflects trees, and 0 for a sea.
fn pondness() -> f32 {
    return f32(look.span < 30.0);
}

// The normal that light meets on a surface of this slope. A pond's ripples are lower than a sea's waves, and get twice
// the gain.
fn optical_normal(slope: vec2f) -> vec3f {
    let steeper = SLOPE_GAIN * (1.0 + pondness()) * slope;
    return normalize(vec3(-steeper / (1.0 + 0.6 * length(steeper)), 1.0));
}

// How far sunlight travels sideways for each unit of depth, under a surface with this slope.
fn sunbeam_under(slope: vec2f) -> vec2f {
    let bent = refract(-SUN, optical_normal(slope), INTO_WATER);
    return bent.xy / max(-bent.z, 0.3);
}
