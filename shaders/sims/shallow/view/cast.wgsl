// Casts rays at the landscape, which stands on a floor like a block cut out of the earth.

#include "gpu/thread.wgsl"
#include "sims/shallow/view/water.wgsl"

@group(0) @binding(15) var seen: texture_storage_2d<rgba16float, write>;

// Neighbouring rays take the same steps, so a workgroup takes a square of pixels.
const TILE = 8u;

fn floor_z() -> f32 {
    return look.lowest - 0.022 * look.span;
}

// The cut face of the block, below the bed and the water at `tops`.
fn side_light(point: vec3f, normal: vec3f, tops: vec2f) -> vec3f {
    let daylight = daylight_on(normal, vec2(1.0, 1.25));
    if point.z > tops.x {
        let depth = (tops.y - point.z) / (look.stretch.z * look.deep);
        return 1.3 * body_colour(depth) * (0.5 * daylight + 0.6);
    }
    let buried = (tops.x - point.z) / look.span;
    let strata = grain_at(vec2(0.04 * (point.x + point.y), point.z - 0.35 * tops.x), 2.5).w;
    let rock = mix(vec3(0.17, 0.115, 0.075), vec3(0.30, 0.225, 0.15), 0.5 + strata);
    return mix(0.6 * MUD, rock, smoothstep(0.001, 0.006, buried)) * daylight;
}

// How much the block darkens the floor along a ray that misses it.
fn floor_shadow(direction: vec3f) -> f32 {
    let distance = (floor_z() - camera.eye.z) / direction.z;
    let place = camera.eye.xy + distance * direction.xy + 0.012 * look.span * SUN.xy;
    let outside = length(max(abs(place - 0.5 * look.extent) - 0.5 * look.extent, vec2(0.0))) / look.span;
    return select(0.0, 0.4 * exp(-60.0 * outside) + 0.25 * exp(-12.0 * outside), distance > 0.0 && direction.z < 0.0);
}

fn surface_light(point: vec3f, direction: vec3f, hit: Hit, distance: f32) -> vec3f {
    let footprint = distance / (camera.focal * sqrt(f32(look.rays)));
    let lit = surveyed(lighting, point.xy);
    if !hit.is_water {
        return land_light(point, lit, footprint);
    }
    // The ray bends, and meets a bed that is taken to be level.
    let bent = refract(direction, normal_of(surveyed(slopes, point.xy).zw), 0.75);
    let below = point + bent * (max(lit.w, 0.0) * look.deep * look.stretch.z / max(-bent.z, 0.5));
    let bed = ground_light(below, vec4(lit.xy, max(lit.z, smoothstep(0.0, 0.01, lit.w)), lit.w), footprint);
    return water_light(point, direction, bed, lit, footprint);
}

// Light, and how much of the backdrop it hides.
fn light_through(pixel: vec2f) -> vec4f {
    let exact = ray_through(pixel);
    let direction = select(exact, vec3(1e-7), abs(exact) < vec3(1e-7));
    // There is headroom for what is poured or built later.
    let low = (vec3(0.0, 0.0, floor_z()) - camera.eye) / direction;
    let high = (vec3(look.extent, 2.0 * look.highest - look.lowest + look.span) - camera.eye) / direction;
    let entries = min(low, high);
    let exits = max(low, high);
    let enters = greatest(vec4(entries, 0.0));
    let leaves = min(min(exits.x, exits.y), exits.z);
    if enters < leaves {
        let entry = camera.eye + enters * direction;
        let place = to_quads(entry.xy);
        let corners = corners_of(vec2i(place));
        let tops = vec2(bilinear(corners.bed, fract(place)), bilinear(corners.water, fract(place)));
        if entry.z < max(tops.x, tops.y) {
            return vec4(side_light(entry, -sign(direction) * vec3f(entries == vec3(enters)), tops), 1.0);
        }
        let hit = trace(entry, direction, leaves - enters);
        if hit.distance < NEVER {
            let point = entry + hit.distance * direction;
            let haze = 0.07 * smoothstep(-0.3, 0.8, (enters + hit.distance - camera.distance) / look.span);
            return vec4(mix(surface_light(point, direction, hit, enters + hit.distance), HAZE, haze), 1.0);
        }
    }
    return vec4(0.0, 0.0, 0.0, floor_shadow(direction));
}

@compute @workgroup_size(TILE * TILE)
fn cast_rays(thread: Thread) {
    let size = vec2u(camera.size);
    let columns = (size.x + TILE - 1u) / TILE;
    let tile = look.first_tile + group_index(thread);
    let pixel = TILE * vec2(tile % columns, tile / columns) + vec2(thread.lane % TILE, thread.lane / TILE);
    if any(pixel >= size) {
        return;
    }
    var sum = vec4(0.0);
    var offset = select(vec2(0.0), vec2(0.125, 0.375), look.rays > 1u);
    for (var ray = 0u; ray < look.rays; ray++) {
        // One very bright ray would undo the smoothing.
        sum += min(light_through(vec2f(pixel) + 0.5 + offset), vec4(1.6));
        offset = vec2(-offset.y, offset.x);
    }
    textureStore(seen, pixel, sum / f32(look.rays));
}
