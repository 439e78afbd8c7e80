// The colour of water that shows only the waves that the solver has computed. Nothing is added to their slopes. They are
// seen by the clouds that they reflect, by how they bend the view of the bed, and by the caustics that they cast on it.

#include "gpu/random.wgsl"
#include "sims/shallow/view/water.wgsl"

@group(0) @binding(21) var caustics: texture_2d<f32>;

const CLEAR_ABSORPTION = vec3(1.55, 0.50, 0.40);
const CLEAR_BODY = vec3(0.004, 0.075, 0.105);

// The sunlight at a point of the bed that lies this far under the surface, as a multiple of that under still water. Red
// light is bent less than blue, which gives the lines coloured fringes.
fn sunlight_at(place: vec2f, depth: f32) -> vec3f {
    let aside = depth * sunbeam_under(vec2(0.0));
    let brightness = vec3(surveyed(caustics, place - 1.012 * aside).x, surveyed(caustics, place - aside).x, surveyed(caustics, place - 0.988 * aside).x);
    return min(brightness, vec3(6.0));
}

// The pebbles on the bed of a pond. Returns their colour, as a multiple of the ground's.
fn pebbles_at(place: vec2f, footprint: f32) -> vec3f {
    const SIZE = 0.085;
    let at = place / SIZE;
    var nearest = vec2(9.0);
    var luck = vec3(0.5);
    var offset = vec2(0.0);
    #unroll 4
    for (var k = 0u; k < 4u; k++) {
        let square = floor(at - 0.5) + vec2f(vec2(k % 2u, k / 2u));
        let dice = random(vec3(vec2u(vec2i(square) + 64), 7u));
        let way = at - square - 0.2 - 0.6 * dice.xy;
        let distance = length(way);
        luck = select(luck, dice, distance < nearest.x);
        offset = select(offset, way, distance < nearest.x);
        nearest = vec2(min(nearest.x, distance), min(nearest.y, max(nearest.x, distance)));
    }
    let stone = smoothstep(0.0, 0.22, min(nearest.y - nearest.x, 1.6 * (0.42 + 0.25 * luck.y - nearest.x)));
    let colour = mix(vec3(0.80, 0.90, 1.10), vec3(1.20, 1.00, 0.80), fract(7.0 * luck.x)) * (0.72 + 0.55 * luck.z);
    let pebble = mix(vec3(0.68), colour * (1.0 + 0.45 * dot(offset, SUN.xy)), stone);
    return mix(pebble, vec3(0.88), smoothstep(0.15, 0.6, footprint / SIZE));
}

// The light from the bed at a point that lies this far under the surface. `lit` is the survey's lighting there.
fn bed_light(point: vec3f, depth: f32, lit: vec4f, footprint: f32) -> vec3f {
    let normal = normal_of(surveyed(slopes, point.xy).xy);
    let sunlight = SUNLIGHT * sunlight_at(point.xy, depth) * (lit.x * (0.25 + 0.6 * max(dot(normal, SUN), 0.0)));
    var colour = vec3(0.36, 0.31, 0.21) * (1.0 + 0.25 * grain_at(point.xy, 1.1).w);
    if look.span < 30.0 {
        colour *= pebbles_at(point.xy, footprint);
    }
    return colour * (sunlight + 0.6 * SKYLIGHT * lit.y);
}

// The sky with fair-weather clouds. A plain sky would look much the same in every part of a gentle wave.
fn cloudy_sky(direction: vec3f) -> vec3f {
    let overhead = look.span * direction.xy / (abs(direction.z) + 0.35);
    let cloud = grain_at(overhead + 0.31 * look.span, 0.11).w + 0.3 * grain_at(overhead, 0.29).w;
    return mix(day_sky(direction), vec3(1.9, 1.85, 1.8), 0.8 * smoothstep(0.0, 0.5, cloud));
}

// `shore` is the light from the ground at the point, as if there were no water.
fn clear_water_light(point: vec3f, direction: vec3f, shore: vec3f, lit: vec4f, footprint: f32) -> vec3f {
    let slope = surveyed(slopes, point.xy).zw;
    let normal = normal_of(SLOPE_GAIN * slope / (1.0 + 1.5 * length(slope)));
    let depth = max(lit.w, 0.0) * look.deep * look.stretch.z;
    let edge = smoothstep(0.0, 0.05, lit.w);

    // The bed is taken to be level, at the mean of the depth here and the depth where that would have the ray land.
    let bent = refract(direction, normal, INTO_WATER);
    let way = bent / max(-bent.z, 0.5);
    let drop = 0.5 * (depth + max(surveyed(lighting, point.xy + depth * way.xy).w, 0.0) * look.deep * look.stretch.z);
    let bed = mix(shore, bed_light(point + drop * way, drop, lit, footprint), edge);
    // A pond is clear to its deepest point, and a sea is not.
    let murk = mix(1.25, 2.4, smoothstep(0.4, 5.0, look.deep));
    let daylight = daylight_on(normal, vec2(0.25 + 0.75 * lit.x, 1.0));
    let crest = select(0.0, clamp(point.z / (look.stretch.z * look.swell), -1.0, 1.5), look.swell > 0.0);
    let body = (CLEAR_BODY + vec3(0.0, 0.022, 0.015) * crest) * daylight;
    var light = mix(body, bed, exp(-CLEAR_ABSORPTION * (murk * length(way) * (0.8 * lit.w + 0.2 * sqrt(max(lit.w, 0.0))))));
    // The slopes that face away from the viewer and the sun are darkened a little, so that low waves show from afar.
    light *= 1.0 + clamp(1.6 * dot(slope, 0.6 * camera.forward.xy - SUN.xy), -0.35, 0.4) * edge;

    let mirrored = reflect(direction, normal);
    let reflectance = 0.035 + 0.75 * pow(1.0 - clamp(-dot(direction, normal), 0.02, 1.0), 4.0);
    light = mix(light, cloudy_sky(mirrored), edge * reflectance) + SUNLIGHT * (edge * lit.x * glint(mirrored));

    // Fresh foam is solid white, and thins to lace as it fades.
    let motion = surveyed(flow, point.xy);
    let lace = carried_grain(point.xy, motion.xy, 7.0) * resolved(7.0, footprint);
    let foam = smoothstep(-0.1, 0.5, 1.25 * motion.z - 0.25 - 1.1 * abs(lace.z) - 0.5 * lace.w) * smoothstep(0.02, 0.25, motion.z);
    light += vec3(0.03, 0.09, 0.08) * (motion.z * edge);
    return mix(light, 0.6 * daylight * (1.0 + 0.15 * lace.z), 0.94 * foam * smoothstep(0.0, 0.004, lit.w));
}
