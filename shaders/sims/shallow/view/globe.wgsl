// Draws water on a sphere as part of the whole earth. The landscape is shown in natural colours, with the waves and
// lines of equal travel time over them. Any other view is the map of `map.wgsl`. `render/develop.wgsl` calls
// `behind_splats` for each pixel.

#include "gpu/maths.wgsl"
#include "sims/shallow/view/map.wgsl"

// Mirrored in `globe.rs`. The earth's own axes have z through the north pole, and x through longitude 0.
struct GlobeLook {
    centre: vec3f,
    radius: f32,
    // The directions of the picture's x, y and z in the earth's own axes.
    east: vec3f,
    // The seconds between two lines of equal travel time, or 0 for no lines.
    interval: f32,
    north: vec3f,
    // The height of the sea in metres.
    sea_level: f32,
    up: vec3f,
    // The longitude and latitude of the grid's middle, and the angles that the grid spans, in radians.
    middle: vec2f,
    span: vec2f,
}

@group(0) @binding(20) var<uniform> globe: GlobeLook;
// The relief of the whole earth, from the north-west, with a byte for each cell: see `earth_height`.
@group(0) @binding(21) var<storage, read> earth: array<u32>;

const EARTH_SIZE = vec2(1440, 720);
const OPEN_SEA = vec3(0.011, 0.036, 0.135);
const AIR = vec3(0.16, 0.36, 0.85);
// The direction of the light on relief, in east, north and up.
const RELIEF_LIGHT = vec3(-0.5, 0.5, 0.7071);

// A byte holds the square root of the height, which spends its levels near the coast.
fn earth_height(cell: vec2i) -> f32 {
    let index = u32(clamp(cell.y, 0, EARTH_SIZE.y - 1) * EARTH_SIZE.x + (cell.x + EARTH_SIZE.x) % EARTH_SIZE.x);
    let root = (f32((earth[index / 4u] >> (8u * (index % 4u))) & 255u) - 127.5) / 127.0;
    return 8100.0 * root * abs(root);
}

// The value between four corners (south-west, south-east, north-west, north-east), and its change over a cell to the
// east and to the north.
fn between(corners: vec4f, t: vec2f) -> vec3f {
    let along = mix(corners.xz, corners.yw, t.x);
    return vec3(mix(along.x, along.y, t.y), mix(corners.y - corners.x, corners.w - corners.z, t.y), along.y - along.x);
}

fn square_from(cell: vec2i) -> vec4u {
    return vec4(nearest_index(cell), nearest_index(cell + vec2(1, 0)), nearest_index(cell + vec2(0, 1)), nearest_index(cell + 1));
}

fn relief_shade(slope: vec2f) -> f32 {
    return max(dot(normalize(vec3(-slope, 1.0)), RELIEF_LIGHT), 0.0) / RELIEF_LIGHT.z;
}

fn land_colour(height: f32, latitude: f32, slope: vec2f) -> vec3f {
    var colour = mix(vec3(0.085, 0.15, 0.055), vec3(0.27, 0.23, 0.11), smoothstep(0.0, 1100.0, height));
    colour = mix(colour, vec3(0.3, 0.22, 0.16), smoothstep(1100.0, 3200.0, height));
    let snow_line = 6200.0 * (1.0 - smoothstep(0.55, 1.3, abs(latitude)));
    colour = mix(colour, vec3(0.6, 0.63, 0.68), smoothstep(snow_line - 900.0, snow_line + 500.0, height));
    return colour * (0.3 + 0.7 * relief_shade(22.0 * slope));
}

// The sea is paler where it is shallow, and its bed shows faintly. It stays near the middle colour of the legend.
fn sea_colour(depth: f32, slope: vec2f) -> vec3f {
    let shelf = vec3(0.012, 0.06, 0.075) * (1.0 - smoothstep(0.0, 2500.0, depth));
    return (OPEN_SEA * (1.3 - depth / 11000.0) + shelf) * (0.35 + 0.65 * relief_shade(24.0 * slope));
}

// The share of a pixel that is land. `height` is from `between`, and `cells` is the size of a pixel in cells.
fn land_share(height: vec3f, cells: f32) -> f32 {
    return saturate(0.5 + height.x / max(length(height.yz) * cells, 1e-3));
}

// The earth beyond the grid, which is dimmed.
fn backdrop_light(angles: vec2f, footprint: f32) -> vec3f {
    let cell_size = globe.radius * TAU / f32(EARTH_SIZE.x);
    let place = vec2(0.5 + angles.x / TAU, 0.5 - angles.y / PI) * vec2f(EARTH_SIZE) - 0.5;
    let cell = vec2i(floor(place));
    let corners = vec4(earth_height(cell + vec2(0, 1)), earth_height(cell + 1), earth_height(cell), earth_height(cell + vec2(1, 0)));
    let height = between(corners, vec2(fract(place.x), 1.0 - fract(place.y)));
    // The levels of the sea's bed are too coarse to shade.
    let light = mix(sea_colour(-height.x, vec2(0.0)), land_colour(height.x, angles.y, height.yz / cell_size), land_share(height, footprint / cell_size));
    return 0.7 * mix(light, vec3(dot(light, vec3(0.3, 0.5, 0.2))), 0.2);
}

// The height of a cell's water over the sea, which is 0 on dry land.
fn elevation(index: u32) -> f32 {
    let level = evaluated(evaluated(state[index].x + ground[index]) - globe.sea_level) + remainder_at(index);
    return select(0.0, level, state[index].x > look.film);
}

fn elevations(square: vec4u) -> vec4f {
    return vec4(elevation(square.x), elevation(square.y), elevation(square.z), elevation(square.w));
}

// The rise of the water over one cell to the east and to the north, by central differences.
fn wave_slope(cell: vec2i) -> vec2f {
    let ahead = vec2(elevation(nearest_index(cell + vec2(1, 0))), elevation(nearest_index(cell + vec2(0, 1))));
    return 0.5 * (ahead - vec2(elevation(nearest_index(cell - vec2(1, 0))), elevation(nearest_index(cell - vec2(0, 1)))));
}

// How much of a pixel a line of equal travel time covers.
fn travel_line(square: vec4u, t: vec2f, cells: f32) -> f32 {
    let times = vec4(peaks[domain.cells + square.x], peaks[domain.cells + square.y], peaks[domain.cells + square.z], peaks[domain.cells + square.w]);
    if globe.interval == 0.0 || any(times < vec4(0.0)) {
        return 0.0;
    }
    let lines = between(times / globe.interval, t);
    // Where a later wave was the first to be high enough, the time leaps, and no line belongs there.
    let is_steady = length(lines.yz) < 0.2 && lines.x > 0.5;
    return f32(is_steady) * contour(lines.x, length(lines.yz) * cells * max(camera.size.y / 900.0, 1.0));
}

fn natural_light(place: vec2f, latitude: f32, footprint: f32) -> vec3f {
    let cell = vec2i(floor(place / domain.cell - 0.5));
    let t = fract(place / domain.cell - 0.5);
    let weights = vec4((1.0 - t.x) * (1.0 - t.y), t.x * (1.0 - t.y), (1.0 - t.x) * t.y, t.x * t.y);
    let square = square_from(cell);
    let cells = footprint / domain.cell.y;
    let height = between(vec4(ground[square.x], ground[square.y], ground[square.z], ground[square.w]) - globe.sea_level, t);
    let slope = mat4x2(bed_slope(cell), bed_slope(cell + vec2(1, 0)), bed_slope(cell + vec2(0, 1)), bed_slope(cell + 1)) * weights;

    let full = 0.5 * (look.range.y - look.range.x);
    let wave = (dot(elevations(square), weights) + globe.sea_level - look.range.x) / (2.0 * full);
    let rise = mat4x2(wave_slope(cell), wave_slope(cell + vec2(1, 0)), wave_slope(cell + vec2(0, 1)), wave_slope(cell + 1)) * weights;
    var water = mix(sea_colour(-height.x, slope), false_colour(wave), smoothstep(0.0, 0.12, abs(wave - 0.5)));
    // The waves are lit as if they were hills, so that low ones show too.
    let steepness = 6.0 * rise / full;
    water *= 0.45 + 0.55 * relief_shade(steepness / (1.0 + length(steepness)));
    water = mix(water, vec3(0.9), 0.65 * travel_line(square, t, cells));
    var land = land_colour(height.x, latitude, slope);
    if has_drape() {
        let picture = drape_at(place * look.stretch.xy, footprint);
        land = mix(land, picture.rgb, picture.a);
    }
    return mix(water, land, land_share(height, cells));
}

fn surface_light(pixel: vec2f, outward: vec3f, footprint: f32) -> vec3f {
    let own = outward.x * globe.east + outward.y * globe.north + outward.z * globe.up;
    let angles = vec2(atan2(own.y, own.x + 1e-20), atan2(own.z, length(own.xy)));
    let from_middle = angles - globe.middle;
    let within = vec2(from_middle.x - TAU * round(from_middle.x / TAU), from_middle.y);
    // A grid that goes all round the globe has no west or east side.
    let margins = (0.5 * globe.span - abs(within) + vec2(f32(globe.span.x > TAU - 1e-3), 0.0)) * vec2(length(own.xy), 1.0);
    let pixels_inside = min(margins.x, margins.y) * globe.radius / footprint;
    let share = 0.5 + within / globe.span;

    var light: vec3f;
    if pixels_inside < 0.0 {
        light = backdrop_light(angles, footprint);
    } else if look.show == 0u {
        light = natural_light(share * vec2f(domain.size) * domain.cell, angles.y, footprint);
    } else {
        light = map_light(pixel, share * look.extent, footprint);
    }
    // Meridians and parallels are drawn at every 15 degrees, and the meridians fade before they meet.
    let lines = angles * (12.0 / PI);
    let per_pixel = footprint / globe.radius * (12.0 / PI);
    let meridian = contour(lines.x, per_pixel / max(length(own.xy), 0.01)) * f32(abs(lines.y) < 5.0);
    light += 0.016 * max(meridian, contour(lines.y, per_pixel));
    return mix(light, vec3(0.3), 0.5 * saturate(1.0 - abs(pixels_inside)));
}

fn behind_splats(pixel: vec2f, far: vec3f) -> vec3f {
    // Lengths here are in radii of the earth.
    let direction = ray_through(pixel);
    let eye = (camera.eye - globe.centre) / globe.radius;
    let to_nearest = -dot(eye, direction);
    let miss = length(eye + to_nearest * direction);
    if to_nearest <= 0.0 {
        return far;
    }
    let sky = far + 0.55 * AIR * exp(-max(miss - 1.0, 0.0) / 0.014);
    let inside = saturate(0.5 + (1.0 - miss) * camera.focal / to_nearest);
    if inside == 0.0 {
        return sky;
    }
    let facing = sqrt(max(1.0 - miss * miss, 0.0));
    let distance = max(to_nearest - facing, 1e-6);
    let footprint = distance * globe.radius / camera.focal / max(sqrt(facing), 0.3);
    let light = surface_light(pixel, normalize(eye + distance * direction), footprint);
    let haze = (1.0 - facing) * (1.0 - facing) * (1.0 - facing);
    return mix(sky, mix(light, 0.55 * AIR, haze), inside);
}
