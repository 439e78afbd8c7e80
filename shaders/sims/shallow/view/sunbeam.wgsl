// The path of sunlight under water.

#include "render/daylight.wgsl"
#include "sims/shallow/view/survey.wgsl"

// The refractive index of air over that of water.
const INTO_WATER = 0.75;
// Slopes bend and reflect light as if they were this much steeper, or low waves could not be seen.
const SLOPE_GAIN = 2.2;

// How far sunlight travels sideways for each unit of depth, under a surface with this slope.
fn sunbeam_under(slope: vec2f) -> vec2f {
    let bent = refract(-SUN, normalize(vec3(-SLOPE_GAIN * slope, 1.0)), INTO_WATER);
    return bent.xy / max(-bent.z, 0.3);
}
