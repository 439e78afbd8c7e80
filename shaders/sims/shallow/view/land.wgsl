// The shading of the ground: sand, grass, forest, rock or snow according to height and slope, and buildings.

#include "render/daylight.wgsl"
#include "sims/shallow/view/drape.wgsl"
#include "sims/shallow/view/trace.wgsl"
#include $shore

@group(0) @binding(12) var grain: texture_2d<f32>;
@group(0) @binding(13) var clamped: sampler;
@group(0) @binding(14) var tiled: sampler;

// A software driver works through both sides of every branch, so a scene without a picture leaves its code out.
override HAS_DRAPE: bool;
// The light that level ground gets in full sun. A photograph is divided by it, so that such ground has its own colours.
const FULL_DAYLIGHT = 1.55;

const SAND = vec3(0.50, 0.41, 0.26);
const MUD = vec3(0.13, 0.10, 0.06);
const BLANK = vec3(0.2);
const THICKET = vec3(0.02, 0.085, 0.02);

fn surveyed(field: texture_2d<f32>, place: vec2f) -> vec4f {
    return textureSampleLevel(field, clamped, place / (look.spacing * vec2f(look.nodes)), 0.0);
}

// Noise that repeats `times` along the domain, turned so that the repeats do not line up with it.
fn grain_at(place: vec2f, times: f32) -> vec4f {
    let turn = mat2x2(0.8, 0.6, -0.6, 0.8);
    let texel = textureSampleLevel(grain, tiled, turn * place * (times / look.span), 0.0);
    return vec4(texel.xy * turn, texel.zw);
}

// A factor that fades such noise out before it gets finer than a pixel. `footprint` is a pixel's width on the ground.
fn resolved(times: f32, footprint: f32) -> f32 {
    return 1.0 - smoothstep(0.012, 0.04, times * footprint / look.span);
}

fn normal_of(slope: vec2f) -> vec3f {
    return normalize(vec3(-slope, 1.0));
}

// The light that falls on a surface. `shares` has the fractions of the sun and of the sky that are not hidden.
fn daylight_on(normal: vec3f, shares: vec2f) -> vec3f {
    let bounced = vec3(0.20, 0.18, 0.12) * (1.0 - normal.z);
    return SUNLIGHT * (shares.x * max(dot(normal, SUN), 0.0)) + (SKYLIGHT * (0.6 + 0.4 * normal.z) + bounced) * shares.y;
}

// The colour that the picture on the land gives to a place, or `bare` where it does not reach.
fn drape_albedo(place: vec2f, footprint: f32, bare: vec3f) -> vec3f {
    if !HAS_DRAPE {
        return bare;
    }
    let picture = drape_at(place, footprint);
    return mix(bare, picture.rgb / FULL_DAYLIGHT, picture.a);
}

// The form of `natural_light` for a coast, whose model knows where sand lies and where it has moved.
fn shore_light(point: vec3f, lit: vec4f, footprint: f32) -> vec3f {
    let slope = surveyed(slopes, point.xy).xy;
    let here = surveyed(beach, point.xy);
    let broad = grain_at(point.xy, 1.1);
    let tufts = grain_at(point.xy, 4.5) * resolved(4.5, footprint);
    let fine = grain_at(point.xy, 14.0) * resolved(14.0, footprint);
    let steepness = length(slope) / look.stretch.z;

    var colour = vec3(0.43, 0.335, 0.205) * (1.0 + 0.12 * broad.w + 0.07 * tufts.w + 0.1 * fine.w);
    // A fresh scarp shows the layers that the wind laid down.
    let cut = smoothstep(0.05, 0.4, -here.y) * smoothstep(0.2, 0.5, steepness);
    colour *= 1.0 + cut * (vec3(0.0, -0.08, -0.16) + 0.2 * grain_at(vec2(0.03 * point.y, 2.0 * point.z), 3.0).w);
    colour *= mix(vec3(1.0), vec3(0.62, 0.57, 0.52), lit.z);
    // Grass holds the dune above the waves' reach, until the sand under it moves.
    let above = point.z / (look.stretch.z * look.deep);
    let settled = (1.0 - lit.z) * (1.0 - smoothstep(0.02, 0.12, abs(here.y)));
    let grass = settled * smoothstep(0.0, 0.35, min(3.0 * (above - 0.3), 0.45) + 0.55 * broad.w + 0.35 * tufts.w + 0.25 * fine.z);
    colour = mix(colour, mix(vec3(0.075, 0.13, 0.035), vec3(0.19, 0.21, 0.075), saturate(0.5 + broad.z + 0.6 * tufts.z)), grass);
    let planted = smoothstep(0.25, 0.6, -surveyed(flow, point.xy).w * (1.0 + 0.7 * fine.z));
    colour = mix(colour, THICKET * (1.0 + 0.9 * fine.z), planted);

    let rock = 1.0 - smoothstep(0.6, 0.85, here.x + 0.15 * tufts.z);
    let boulders = (0.45 + 0.75 * smoothstep(0.0, 0.3, abs(tufts.z))) * (1.0 + 0.3 * tufts.w);
    colour = mix(colour, vec3(0.23, 0.22, 0.21) * boulders * (1.0 - 0.4 * lit.z), rock);
    let bumps = (0.03 + 0.25 * max(grass, planted)) * fine.xy + (0.02 + 0.7 * rock + 0.12 * grass) * tufts.xy;
    return colour * daylight_on(normal_of(slope + bumps), lit.xy);
}

// The light from the ground as it is imagined from its height and slope.
fn natural_light(point: vec3f, lit: vec4f, footprint: f32) -> vec3f {
    if HAS_SHORE {
        return shore_light(point, lit, footprint);
    }
    let slope = surveyed(slopes, point.xy).xy;
    let broad = grain_at(point.xy, 1.1);
    let fine = grain_at(point.xy, 9.0) * resolved(9.0, footprint);
    let metres = point.z / look.stretch.z;
    let altitude = (point.z - look.lowest) / max(look.highest - look.lowest, 0.02 * look.span);
    // The slope used is the geometric mean of the true and the drawn slope, so that vertical exaggeration does not turn
    // every hill to rock.
    let steepness = length(slope) * inverseSqrt(look.stretch.z) + 0.15 * broad.w + 0.08 * fine.w;

    var colour = mix(vec3(0.085, 0.17, 0.035), vec3(0.20, 0.23, 0.06), saturate(0.25 + 0.7 * broad.w + 0.5 * altitude));
    let wooded = broad.z * 0.35 - broad.w + 0.3 * fine.z + 1.2 * min(steepness, 0.4) + 1.5 * (1.0 - lit.y) - 0.9 * altitude * altitude;
    let wood = smoothstep(0.28, 0.42, wooded) * smoothstep(100.0, 400.0, look.span);
    colour = mix(colour, vec3(0.028, 0.075, 0.026) * (1.0 + 0.9 * fine.z), wood);

    var sand = 0.0;
    if look.swell > 0.0 {
        // Computed waves wash a beach as high as they run up.
        let beach = max(min(0.05 * look.deep, 3.0), 2.4 * look.swell * f32(look.shows_computed_waves) * f32(look.span > 100.0)) * (1.0 + 0.5 * broad.w + 0.4 * fine.w);
        sand = 1.0 - smoothstep(0.8, 1.2, metres / beach);
    }
    colour = mix(colour, mix(MUD, SAND, 0.6 * saturate(12.0 * lit.w)), 0.75 * lit.z);
    colour = mix(colour, SAND, sand);
    let rock = smoothstep(0.72, 0.95, steepness + 0.45 * smoothstep(0.6, 1.0, altitude));
    colour = mix(colour, vec3(0.25, 0.225, 0.195) * (1.0 + 0.35 * fine.w + 0.3 * broad.z), rock);
    let snow = smoothstep(2400.0, 2600.0, metres + look.datum + 400.0 * broad.w - 300.0 * steepness) * smoothstep(0.5, 0.6, altitude);
    colour = mix(colour, vec3(0.6), snow);

    let planted = smoothstep(0.25, 0.6, -surveyed(flow, point.xy).w * (1.0 + 0.7 * fine.z));
    colour = mix(colour, THICKET * (1.0 + 0.9 * fine.z), planted);

    colour *= (1.0 + 0.16 * fine.w) * (1.0 - 0.3 * lit.z);
    let roughness = 0.05 + 0.45 * max(max(wood, planted), 0.6 * rock);
    return colour * daylight_on(normal_of(slope + roughness * fine.xy + 0.2 * rock * broad.xy), lit.xy);
}

// The light from the ground at a point, whether it is dry or under water.
fn ground_light(point: vec3f, lit: vec4f, footprint: f32) -> vec3f {
    let natural = natural_light(point, lit, footprint);
    if !HAS_DRAPE {
        return natural;
    }
    let picture = drape_at(point.xy, footprint);
    // A photograph has shadows of its own, so the landscape's are lighter on it. Wet ground is darker.
    let daylight = mix(daylight_on(normal_of(surveyed(slopes, point.xy).xy), lit.xy) / FULL_DAYLIGHT, vec3(1.0), 0.2);
    // What the user has planted still shows.
    let planted = smoothstep(0.25, 0.6, -surveyed(flow, point.xy).w);
    return mix(natural, picture.rgb * daylight * (1.0 - 0.3 * lit.z), picture.a * (1.0 - 0.6 * planted));
}

fn roof_colour(built: f32) -> vec3f {
    let tiles = mix(vec3(0.42, 0.10, 0.045), vec3(0.52, 0.23, 0.10), fract(5.0 * built));
    return select(vec3(0.38, 0.37, 0.35), select(tiles, vec3(0.15, 0.17, 0.21), built > ROOF + 0.8), built >= ROOF);
}

fn land_light(point: vec3f, lit: vec4f, footprint: f32) -> vec3f {
    let place = to_quads(point.xy);
    let quad = vec2i(place);
    let bed = corners_of(quad).bed;
    let top = greatest(bed);
    let highest = quad - vec2i(vec2(bed.y != top && bed.w != top, select(bed.z, bed.w, bed.y == top || bed.w == top) != top));
    let built = textureLoad(flow, nearest_node(highest), 0).w;
    if built == OUTSIDE {
        return BLANK * daylight_on(normal_of(surveyed(slopes, point.xy).xy), lit.xy);
    }
    if built < WALL {
        return ground_light(point, lit, footprint);
    }
    // A building keeps its own sharp faces, which the survey's slopes would round off.
    let slope = gradient_of(bed, fract(place)) / look.spacing;
    if top - point.z <= 0.3 * (top + greatest(-bed)) + 1e-5 * look.span {
        return roof_colour(built) * daylight_on(vec3(0.0, 0.0, 1.0), lit.xy);
    }
    let plaster = select(vec3(0.33, 0.32, 0.30), vec3(0.44, 0.39, 0.32), built >= ROOF);
    return plaster * daylight_on(normal_of(3.0 * slope), max(lit.xy, vec2(0.5, 0.8)));
}
