// The colour of water: the bed seen through it, the sky and sun seen in it, and foam.

#include "render/camera.wgsl"
#include "sims/shallow/view/sunbeam.wgsl"
#include "sims/shallow/view/surf.wgsl"

// The absorption of red, green and blue light, as optical depths over a path of length `look.deep`.
const ABSORPTION = vec3(7.0, 2.6, 1.9);
const DEEP_WATER = vec3(0.004, 0.052, 0.115);
const SHALLOW_WATER = vec3(0.012, 0.17, 0.20);
const STREAM = vec3(0.02, 0.16, 0.36);
const SILT = vec3(0.17, 0.18, 0.11);

// Noise that the flow carries along. Two copies are cross-faded, and each is reset while only the other is visible.
fn carried_grain(place: vec2f, current: vec2f, times: f32) -> vec4f {
    let ages = fract(look.phase + vec2(0.0, 0.5)) - 0.5;
    let weight = 2.0 * abs(ages.x);
    let first = grain_at(place - current * (look.drift * ages.x), times);
    let second = grain_at(place - current * (look.drift * ages.y) + 0.37 * look.span, times);
    return mix(first, second, weight) * inverseSqrt(1.0 - 2.0 * weight * (1.0 - weight));
}

// The light that the water scatters back. `depth` is in units of `look.deep`.
fn body_colour(depth: f32) -> vec3f {
    return mix(DEEP_WATER, SHALLOW_WATER, exp(-2.2 * depth));
}

// 0 where there is only the sheet of rain, rising to 1 in a stream. `depth` is in units of `look.deep`.
fn beyond_sheet(depth: f32) -> f32 {
    return select(1.0, saturate((depth * look.deep / max(look.sheet, 1e-9) - 1.0) / 1.5), look.sheet > 0.0);
}

// The sun's specular highlight. The true sun would glint from one side only, so this uses a sun that stays ahead of the
// viewer.
fn glint(mirrored: vec3f) -> f32 {
    let ahead = vec3(camera.forward.xy, abs(camera.forward.z));
    let away = 1.0 - dot(mirrored, normalize(ahead - 0.25 * camera.right + vec3(0.0, 0.0, 0.42)));
    return 0.6 * exp(-1500.0 * away) + 0.035 * exp(-30.0 * away);
}

// `bed` is the light from the bed below, and `lit` the survey's lighting.
fn water_light(point: vec3f, direction: vec3f, bed: vec3f, lit: vec4f, footprint: f32) -> vec3f {
    let motion = surveyed(flow, point.xy);
    let depth = max(lit.w, 0.0);
    let ripples = carried_grain(point.xy, motion.xy + vec2(0.05, 0.02), 5.0) * resolved(5.0, footprint);
    let chop = 0.03 + 0.10 * min(length(motion.xy), 1.0) + 0.1 * motion.z;
    var surf = Surf();
    if HAS_SHORE {
        surf = surf_at(point.xy, mix(ripples, carried_grain(point.xy, motion.xy, 11.0), 0.45 * resolved(11.0, footprint)), footprint);
    }
    let waves = select(SLOPE_GAIN, 1.0, HAS_SHORE) * (surveyed(slopes, point.xy).zw + surf.slope);
    let normal = normal_of(waves / (1.0 + 0.7 * length(waves)) + chop * ripples.xy);
    let facing = clamp(-dot(direction, normal), 0.02, 1.0);
    let daylight = daylight_on(normal, vec2(0.25 + 0.75 * lit.x, 1.0));

    // Crests are thin, and glow with the light that passes through them.
    let crest = select(0.0, clamp(point.z / (look.stretch.z * look.swell), -1.0, 1.5), look.swell > 0.0);
    var body = body_colour(depth) * (1.0 + 0.3 * crest) + vec3(0.0, 0.04, 0.03) * max(crest, 0.0) + vec3(0.04, 0.10, 0.09) * motion.z;
    body = mix(body, SILT, 0.7 * surf.silt) + vec3(0.0, 0.09, 0.06) * surf.glow;
    // Fast water is cloudy. The square root keeps a flood visible even where it is far shallower than its source.
    let path = (0.7 * depth + 0.3 * sqrt(depth)) * (1.5 - 0.5 * facing) * (1.0 + 2.0 * min(length(motion.xy), 1.0));
    // The bed of a pond or a flume shows even where it is deepest.
    let murk = mix(0.4, 1.0, smoothstep(0.5, 10.0, look.deep));
    var light = mix(body * daylight, bed, exp(-ABSORPTION * (murk * path)));
    // A stream that rain has made is too shallow to colour its bed, so it is drawn as a map would show it.
    let stream = f32(look.sheet > 0.0) * (1.0 - smoothstep(10.0, 40.0, depth * look.deep / max(look.sheet, 1e-9)));
    light = mix(light, STREAM * daylight, 0.85 * stream);
    // Realistic shading would hide the waves, so this darkens the slopes that face away from the viewer and the sun.
    light *= 1.0 + clamp(2.5 * dot(waves, 0.6 * camera.forward.xy - SUN.xy), -0.4, 0.5) * smoothstep(0.0, 0.05, depth);

    // Mangroves stand clear of the water.
    let clumps = grain_at(point.xy, 9.0);
    let crowns = smoothstep(0.45, 0.6, -motion.w * (0.55 + 0.6 * clumps.z));
    light = mix(light, THICKET * (1.0 + 0.9 * clumps.z) * daylight_on(normal_of(0.5 * clumps.xy), lit.xy), crowns);

    let edge = (1.0 - crowns) * smoothstep(0.0, 0.004, depth);
    let mirrored = reflect(direction, normal);
    let reflectance = 0.03 + 0.7 * pow(1.0 - facing, 4.0);
    // On a coast the glint is dimmed, because a bright glint would look like surf.
    light = mix(light, day_sky(mirrored), edge * reflectance) + SUNLIGHT * ((1.0 - 0.9 * stream) * edge * lit.x * glint(mirrored) * select(1.0, 0.22, HAS_SHORE));

    let froth = 0.5 + 0.6 * ripples.w + 0.35 * ripples.z;
    let foam = max(smoothstep(0.0, 0.55, 1.15 * motion.z - froth) * smoothstep(0.0, 0.15, motion.z), surf.foam);
    return mix(light, select(0.62, 0.55, HAS_SHORE) * daylight * (1.0 + 0.15 * ripples.z), 0.92 * (1.0 - 0.75 * stream) * edge * foam);
}
