// The colour of water that shows only the waves that the solver has computed. Nothing is added to their slopes. They are
// seen by the clouds that they reflect, by how they bend the view of the bed, and by the caustics that they cast on it.

#include "gpu/random.wgsl"
#include "sims/shallow/view/water.wgsl"

@group(0) @binding(21) var caustics: texture_2d<f32>;

const CLEAR_ABSORPTION = vec3(1.5, 0.46, 0.20);
const POND_BODY = vec3(0.002, 0.034, 0.060);
const SEA_BODY = vec3(0.003, 0.052, 0.115);

// The sunlight at a point of the bed that lies this far under the surface, as a multiple of that under still water. Red
// light is bent less than blue, which gives the lines coloured fringes.
fn sunlight_at(place: vec2f, depth: f32) -> vec3f {
    let aside = depth * sunbeam_under(vec2(0.0));
    let source = place - aside;
    let brightness = vec3(surveyed(caustics, source - 0.012 * aside).x, surveyed(caustics, source).x, surveyed(caustics, source + 0.012 * aside).x);
    // Near the grid's edge, the light that would have come in from beyond it is missing. The power deepens the
    // contrast that the blur of the map has taken away.
    let margins = min(source, look.extent - source);
    return mix(vec3(1.0), min(brightness * sqrt(sqrt(brightness)), vec3(7.0)), smoothstep(0.0, 0.3 * depth + 1e-9, min(margins.x, margins.y)));
}

// The pebbles that lie on the sand of a pond. Returns their colour, as a multiple of the sand's.
fn pebbles_at(place: vec2f, footprint: f32) -> vec3f {
    const SIZE = 0.07;
    let drifts = grain_at(place, 0.55);
    let at = place / SIZE + 0.12 * grain_at(place, 5.0).zw;
    var colour = vec3(1.0);
    #unroll 4
    for (var k = 0u; k < 4u; k++) {
        let square = floor(at - 0.5) + vec2f(vec2(k % 2u, k / 2u));
        let dice = random(vec3(vec2u(vec2i(square) + 64), 7u));
        let more = fract(17.0 * dice.zxy);
        let radius = (0.2 + 0.33 * dice.z) * f32(more.x < 0.5 + 1.5 * drifts.w);
        let way = (at - square - 0.35 - 0.3 * dice.xy) / max(radius, 1e-3);
        let along = 2.0 * more.yz - 1.0;
        let outwards = sqrt(dot(way, way) + 0.5 * dot(way, along) * dot(way, along));
        let shadow = 1.0 - 0.45 * (1.0 - smoothstep(0.7, 1.2, length(way + 0.3 * SUN.xy)));
        let stone = mix(vec3(0.70, 0.82, 1.15), vec3(1.25, 1.0, 0.9), more.y) * (0.6 + 0.8 * more.z) * (1.0 + 0.4 * dot(way, SUN.xy));
        colour = mix(stone, colour * shadow, smoothstep(0.85, 1.0, outwards));
    }
    return mix(colour, vec3(0.9), smoothstep(0.2, 0.7, footprint / SIZE));
}

// The light from the bed at a point that lies this far under the surface. `lit` is the survey's lighting there.
fn bed_light(point: vec3f, depth: f32, lit: vec4f, footprint: f32) -> vec3f {
    let normal = normal_of(surveyed(slopes, point.xy).xy);
    let sunlight = SUNLIGHT * sunlight_at(point.xy, depth) * (lit.x * (0.25 + 0.6 * max(dot(normal, SUN), 0.0)));
    var colour = vec3(0.40, 0.32, 0.18) * (1.0 + 0.25 * grain_at(point.xy, 1.1).w);
    // A tank has no banks, and its floor is plain.
    if pondness() > 0.0 && look.highest > 0.03 * look.span {
        colour *= 0.85 * pebbles_at(point.xy, footprint);
    }
    return colour * (sunlight + 0.4 * SKYLIGHT * lit.y);
}

// The sky with fair-weather clouds, and round a pond a ring of trees. A plain sky would look much the same in every part
// of a gentle wave.
fn surroundings(direction: vec3f) -> vec3f {
    let overhead = look.span * direction.xy / (abs(direction.z) + 0.35);
    let cloud = grain_at(overhead + 0.31 * look.span, 0.11).w + 0.3 * grain_at(overhead, 0.29).w;
    let sky = mix(day_sky(direction), vec3(1.5, 1.5, 1.45), (0.25 + 0.45 * pondness()) * smoothstep(0.0, 0.6, cloud));
    let treetops = 0.36 + 0.16 * grain_at(look.span * direction.xy, 0.2).w;
    return mix(sky * (1.0 + pondness()), vec3(0.01, 0.035, 0.015), pondness() * (1.0 - smoothstep(-0.05, 0.05, direction.z - treetops)));
}

// The sun's reflection, from a sun that stays ahead of the viewer as in `glint`. It is high enough to miss still water.
fn sparkle(mirrored: vec3f) -> f32 {
    let ahead = vec3(camera.forward.xy, abs(camera.forward.z));
    let away = 1.0 - dot(mirrored, normalize(ahead - 0.2 * camera.right + vec3(0.0, 0.0, 0.9)));
    return mix(0.25, 1.0, pondness()) * (0.7 * exp(-900.0 * away) + 0.03 * exp(-70.0 * away));
}

// `shore` is the light from the ground at the point, as if there were no water.
fn clear_water_light(point: vec3f, direction: vec3f, shore: vec3f, lit: vec4f, footprint: f32) -> vec3f {
    let slope = surveyed(slopes, point.xy).zw;
    let normal = optical_normal(slope);
    let depth = max(lit.w, 0.0) * look.deep * look.stretch.z;
    let edge = smoothstep(0.0, 0.05, lit.w);

    // The bed is taken to be level, at the mean of the depth here and the depth where that would have the ray land.
    let bent = refract(direction, normal_of(slope), INTO_WATER);
    let way = bent / max(-bent.z, 0.5);
    let drop = 0.5 * (depth + max(surveyed(lighting, point.xy + depth * way.xy).w, 0.0) * look.deep * look.stretch.z);
    let bed = mix(shore, bed_light(point + drop * way, drop, lit, footprint), edge);
    // A pond is clear to its deepest point, and a sea is not.
    let murk = mix(1.45, 4.2, smoothstep(0.4, 3.0, look.deep));
    let daylight = daylight_on(normal_of(0.4 * slope / (1.0 + length(slope))), vec2(0.25 + 0.75 * lit.x, 1.0));
    let crest = select(0.0, clamp(point.z / (look.stretch.z * look.swell), -1.0, 1.5), look.swell > 0.0);
    let body = (mix(SEA_BODY, POND_BODY, pondness()) + vec3(0.0, 0.018, 0.012) * crest) * daylight;
    var light = mix(body, bed, exp(-CLEAR_ABSORPTION * (murk * length(way) * (0.8 * lit.w + 0.2 * sqrt(max(lit.w, 0.0))))));
    // The slopes that face away from the viewer and the sun are darkened a little, so that low waves show from afar.
    light *= 1.0 + clamp(2.0 * dot(slope, 0.6 * camera.forward.xy - SUN.xy), -0.35, 0.4) * edge;

    let mirrored = reflect(direction, normal);
    let reflectance = 0.016 + 0.6 * pow(1.0 - clamp(-dot(direction, normal), 0.02, 1.0), 4.0);
    light = mix(light, surroundings(mirrored), edge * reflectance) + SUNLIGHT * (edge * lit.x * sparkle(mirrored));

    // Fresh foam is solid white, and thins to lace as it fades.
    let motion = surveyed(flow, point.xy);
    let lace = carried_grain(point.xy, motion.xy, 7.0) * resolved(7.0, footprint);
    let foam = smoothstep(-0.1, 0.5, 1.25 * motion.z - 0.25 - 1.1 * abs(lace.z) - 0.5 * lace.w) * smoothstep(0.02, 0.25, motion.z);
    light += vec3(0.03, 0.09, 0.08) * (motion.z * edge);
    return mix(light, 0.6 * daylight * (1.0 + 0.15 * lace.z), 0.94 * foam * smoothstep(0.0, 0.004, lit.w));
}
