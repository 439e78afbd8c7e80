// Ray-casts the landscape, which is drawn as a block cut out of the earth and standing on a floor. One workgroup
// renders one tile of the picture, with a thread for each pixel, and skips the tile if `changes.wgsl` found no change
// in it. `cast_one_ray` casts one ray per pixel, and `cast_four_rays` antialiases with up to four.

#include "gpu/thread.wgsl"
#include "sims/shallow/view/clear_water.wgsl"
#include "sims/shallow/view/houses.wgsl"
#include "sims/shallow/view/hull.wgsl"
#include "sims/shallow/view/tiles.wgsl"
#include "sims/shallow/view/water.wgsl"

@group(0) @binding(15) var seen: texture_storage_2d<rgba16float, write>;
@group(0) @binding(20) var<storage, read> stale_tiles: array<u32>;

// Neighbouring rays take nearly the same steps, so a square tile keeps a workgroup's threads from diverging.
const THREADS = TILE * TILE;
// A ray's light is clamped to this, because one very bright ray would spoil the antialiasing.
const BRIGHTEST = vec3(1.6);
// These mirror `look.shows_computed_waves`, and whether a boat is afloat. They leave out code that is not needed.
override IS_CLEAR: bool = false;
override HAS_BOAT: bool = false;
// Whether a pixel of smooth water uses one ray instead of four. Only tests turn this off, to compare the pictures.
override SPARES_RAYS: bool = true;
// Water needs only one ray where the square root of its light differs from its neighbours' by less than this.
// That is about six of a picture's 255 levels, and one ray then seldom misses the average of four by more than two.
const SMOOTH_WATER = 0.025;

// The square root of the light of each pixel's first ray, or a negative colour if it did not meet water.
var<workgroup> water_seen: array<vec4f, THREADS>;
// The pixels that need three more rays.
var<workgroup> rough_pixels: array<u32, THREADS>;
var<workgroup> rough_count: atomic<u32>;
// What those three rays found, for each pixel of the tile.
var<workgroup> more_light: array<vec4f, 3u * THREADS>;

// The light from the block's cut side. `tops` has the heights of the bed and of the water above the point.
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

// The light from the house that a ray meets, if that is nearer than the land or water that it meets.
fn surface_light(point: vec3f, direction: vec3f, hit: Hit, house: HouseHit, distance: f32) -> vec3f {
    let footprint = distance / (camera.focal * sqrt(f32(look.rays)));
    var lit = surveyed(lighting, point.xy);
    lit.x *= sun_past_houses(point);
    if HAS_HOUSES && house.distance < hit.distance {
        return house_light(point, house, lit.x, footprint);
    }
    if !hit.is_water || beyond_sheet(lit.w) == 0.0 {
        return land_light(point, lit, footprint);
    }
    if IS_CLEAR {
        let shore = ground_light(point, vec4(lit.xy, 1.0, lit.w), footprint);
        return mix(shore, clear_water_light(point, direction, shore, lit, footprint), beyond_sheet(lit.w));
    }
    // The ray is refracted at the surface, and then meets a bed that is assumed to be level.
    let bent = refract(direction, normal_of(surveyed(slopes, point.xy).zw), INTO_WATER);
    let below = point + bent * (max(lit.w, 0.0) * look.deep * look.stretch.z / max(-bent.z, 0.5));
    let bed = ground_light(below, vec4(lit.xy, max(lit.z, smoothstep(0.0, 0.01, lit.w) * beyond_sheet(lit.w)), lit.w), footprint);
    return mix(bed, water_light(point, direction, bed, lit, footprint), beyond_sheet(lit.w));
}

// What one ray found.
struct Sight {
    // The light in rgb, and in a the fraction of the backdrop that is hidden.
    light: vec4f,
    is_water: bool,
}

fn sight_through(pixel: vec2f) -> Sight {
    let exact = ray_through(pixel);
    let direction = select(exact, vec3(1e-7), abs(exact) < vec3(1e-7));
    let low = (vec3(0.0, 0.0, floor_z()) - camera.eye) / direction;
    let high = (vec3(look.extent, headroom_z()) - camera.eye) / direction;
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
            let normal = -sign(direction) * vec3f(entries == vec3(enters));
            return Sight(vec4(min(side_light(entry, normal, tops), BRIGHTEST), 1.0), false);
        }
        let hit = trace(entry, direction, leaves - enters);
        let house = trace_houses(entry, direction, hit.distance);
        if HAS_BOAT {
            let hull = trace_boat(entry, direction, house.distance);
            if hull.distance < NEVER {
                return Sight(vec4(min(boat_light(entry + hull.distance * direction, hull), BRIGHTEST), 1.0), false);
            }
        }
        if house.distance < NEVER {
            let point = entry + house.distance * direction;
            let haze = 0.07 * smoothstep(-0.3, 0.8, (enters + house.distance - camera.distance) / look.span);
            let light = mix(surface_light(point, direction, hit, house, enters + house.distance), HAZE, haze);
            return Sight(vec4(min(light, BRIGHTEST), 1.0), hit.is_water && house.distance == hit.distance);
        }
    }
    return Sight(vec4(0.0, 0.0, 0.0, floor_shadow(direction)), false);
}

fn tile_of(group: vec3u) -> vec2u {
    let index = look.first_tile + unfolded(group);
    return vec2(index % tile_counts().x, index / tile_counts().x);
}

fn must_cast(tile: vec2u) -> bool {
    let is_stale = ((stale_tiles[word_of(min(tile, tile_counts() - 1u))] >> (tile.x % 32u)) & 1u) != 0u;
    return tile.y < tile_counts().y && (is_stale || look.keeps_tiles == 0u);
}

fn within_tile(lane: u32) -> vec2u {
    return vec2(lane % TILE, lane / TILE);
}

@compute @workgroup_size(THREADS)
fn cast_one_ray(thread: Thread) {
    let tile = tile_of(thread.group);
    let pixel = TILE * tile + within_tile(thread.lane);
    if must_cast(tile) && all(pixel < vec2u(camera.size)) {
        textureStore(seen, pixel, sight_through(vec2f(pixel) + 0.5).light);
    }
}

// The position within the tile of one of a pixel's four rays. They form a rotated grid, a quarter turn apart about the
// pixel's centre. The first is offset towards the tile's nearest edge, to detect a shore that only just enters the
// tile.
fn ray_place(lane: u32, ray: u32) -> vec2f {
    let middle = vec2f(within_tile(lane)) + 0.5;
    let outwards = middle - 0.5 * f32(TILE);
    let first = select(sign(outwards.y) * vec2(0.125, 0.375), sign(outwards.x) * vec2(0.375, -0.125), abs(outwards.x) > abs(outwards.y));
    return middle + select(first, vec2(-first.y, first.x), (ray & 1u) != 0u) * select(1.0, -1.0, ray >= 2u);
}

fn is_smooth_water(lane: u32) -> bool {
    let here = water_seen[lane];
    var contrast = vec4(0.0);
    #unroll 4
    for (var k = 0u; k < 4u; k++) {
        let way = select(vec2(1, 0), vec2(0, 1), k >= 2u) * (2 * i32(k % 2u) - 1);
        let beside = vec2u(clamp(vec2i(within_tile(lane)) + way, vec2(0), vec2(i32(TILE) - 1)));
        contrast = max(contrast, abs(water_seen[beside.y * TILE + beside.x] - here));
    }
    return SPARES_RAYS && here.r >= 0.0 && greatest(contrast) < SMOOTH_WATER;
}

// Every pixel casts one ray. Pixels that are not smooth water need three more, and are compacted into a list in
// workgroup memory. All the tile's threads share those rays evenly, so that a few glints do not hold up the whole tile.
@compute @workgroup_size(THREADS)
fn cast_four_rays(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = tile_of(group);
    if !must_cast(tile) {
        return;
    }
    if lane == 0u {
        atomicStore(&rough_count, 0u);
    }
    let corner = vec2f(TILE * tile);
    let first = sight_through(corner + ray_place(lane, 0u));
    water_seen[lane] = select(vec4(-1.0), sqrt(max(first.light, vec4(0.0))), first.is_water);
    workgroupBarrier();

    let is_rough = !is_smooth_water(lane);
    if is_rough {
        rough_pixels[atomicAdd(&rough_count, 1u)] = lane;
    }
    workgroupBarrier();

    let more_rays = 3u * atomicLoad(&rough_count);
    for (var job = lane; job < more_rays; job += THREADS) {
        let owner = rough_pixels[job / 3u];
        more_light[3u * owner + job % 3u] = sight_through(corner + ray_place(owner, 1u + job % 3u)).light;
    }
    workgroupBarrier();

    var light = first.light;
    if is_rough {
        light = 0.25 * (light + more_light[3u * lane] + more_light[3u * lane + 1u] + more_light[3u * lane + 2u]);
    }
    let pixel = TILE * tile + within_tile(lane);
    if all(pixel < vec2u(camera.size)) {
        textureStore(seen, pixel, light);
    }
}
