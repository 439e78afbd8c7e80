// The colours of a map: the water in false colour over hill-shaded land. `flat_map.wgsl` lays them on a plane, and
// `globe.wgsl` on a sphere.

#include "gpu/rounding.wgsl"
#include "sims/shallow/view/drape.wgsl"
#include "sims/shallow/view/fields.wgsl"
#include "sims/shallow/view/look.wgsl"
#include $shore

// Mirrored in `params.rs`.
const DEPTH = 1u;
const LEVEL = 2u;
const SPEED = 3u;
const FROUDE = 4u;
const VORTICITY = 5u;
const MAX_DEPTH = 6u;
const ARRIVAL = 7u;
const HAZARD = 8u;
const CURRENT = 9u;
const WAVES = 10u;
const SUSPENDED = 11u;
const BED_CHANGE = 12u;

// The houses that `outlines.wgsl` has drawn. It is one clear texel if there are none.
@group(0) @binding(47) var outlines: texture_2d<f32>;

// A neighbour's velocity. A dry neighbour gets the wet cell's velocity `own`, so that a bank does not show as
// vorticity.
fn velocity_beside(cell: vec2i, own: vec2f) -> vec2f {
    let index = nearest_index(cell);
    return select(own, velocity_at(index), state[index].x > look.film);
}

fn vorticity(cell: vec2i, own: vec2f) -> f32 {
    let along = velocity_beside(cell + vec2(1, 0), own).y - velocity_beside(cell - vec2(1, 0), own).y;
    let across = velocity_beside(cell + vec2(0, 1), own).x - velocity_beside(cell - vec2(0, 1), own).x;
    return 0.5 * (along / (domain.cell.x * width_at(f32(cell.y) + 0.5)) - across / domain.cell.y);
}

// Returns a cell's value as a fraction of the legend's range (x), 1 if it has a value (y), and its bed's height (z).
fn reading(cell: vec2i) -> vec3f {
    let index = nearest_index(cell);
    var value = state[index].x;
    // The sheet of rain on every slope would hide all of a photograph.
    let least = select(look.film, max(look.film, look.sheet), has_drape());
    var wet = value > least;
    if look.show == LEVEL {
        value = evaluated(value + ground[index]) + remainder_at(index);
    } else if look.show == SPEED || look.show == FROUDE {
        value = length(velocity_at(index)) / select(1.0, sqrt(domain.gravity * max(value, THIN)), look.show == FROUDE);
    } else if look.show == VORTICITY && wet {
        value = vorticity(cell, velocity_at(index));
    } else if look.show == MAX_DEPTH {
        value = greatest_depth_at(index);
        wet = value > least;
    } else if look.show == HAZARD {
        // For this map the hazard is bound in place of the peaks, because the kernel can bind no more buffers.
        value = peaks[index];
        wet = value > 0.01 * look.range.y;
    } else if look.show == ARRIVAL {
        value = peaks[domain.cells + index];
        wet = value >= 0.0;
    } else if look.show == CURRENT {
        value = length(mean_current_in(index));
    } else if look.show == WAVES {
        value = waves_in(index).x;
    } else if HAS_SHORE && look.show > WAVES {
        let sand = sand_in(index);
        value = select(sand.y, sand.z, look.show == SUSPENDED);
        // Sand moves on the dry dune too, and not on bare rock.
        wet = select(wet, (wet && sand.x > 0.0) || abs(sand.y) > 0.01 * look.range.y, look.show == BED_CHANGE);
    }
    let width = look.range.y - look.range.x;
    return vec3(select(0.0, (value - look.range.x) / select(width, 1e-9, width == 0.0), wet), f32(wet), ground[index]);
}

// The bed's slope by central differences. The slopes of the bilinear surface would show as facets.
fn bed_slope(cell: vec2i) -> vec2f {
    let ahead = vec2(ground[nearest_index(cell + vec2(1, 0))], ground[nearest_index(cell + vec2(0, 1))]);
    let behind = vec2(ground[nearest_index(cell - vec2(1, 0))], ground[nearest_index(cell - vec2(0, 1))]);
    return 0.5 * (ahead - behind) / domain.cell;
}

fn false_colour(share: f32) -> vec3f {
    let stop = 31.0 * saturate(share);
    let below = min(u32(stop), 30u);
    let colour = mix(look.palette[below].rgb, look.palette[below + 1u].rgb, stop - f32(below));
    // This inverts the tone mapping that follows, so that pale colours match the legend too.
    let over = clamp(colour - SHOULDER, vec3(0.0), vec3(0.98 * (1.0 - SHOULDER)));
    return min(colour, vec3(SHOULDER)) + over / (1.0 - over / (1.0 - SHOULDER));
}

// The fraction of a pixel covered by a contour line at each whole `value`. Lines fade out where they would be too
// dense.
fn contour(value: f32, change_per_pixel: f32) -> f32 {
    let pixels = abs(value - round(value)) / max(change_per_pixel, 1e-9);
    return saturate(1.0 - pixels) * smoothstep(1e-5, 1e-4, change_per_pixel) * (1.0 - smoothstep(0.15, 0.4, change_per_pixel));
}

fn distance_to_stroke(point: vec2f, start: vec2f, end: vec2f) -> f32 {
    let stroke = end - start;
    return distance(point, start + stroke * saturate(dot(point - start, stroke) / dot(stroke, stroke)));
}

// The distance in pixels to the nearest arrow. The arrows' spacing changes in powers of two, so that they stay still
// during a zoom.
fn pixels_to_arrow(place: vec2f, cell_size: vec2f) -> f32 {
    let footprint = camera.distance / camera.focal;
    let wanted = max(0.036 * camera.size.y, 14.0) * footprint;
    let spacing = look.span * exp2(round(log2(wanted / look.span)));
    let middle = (floor(place / spacing) + 0.5) * spacing;
    let index = nearest_index(vec2i(middle / cell_size));
    var current = velocity_at(index) / look.fast;
    if HAS_SHORE && look.show == WAVES {
        current = waves_in(index).yz * waves_in(index).x / max(look.range.y, 1e-6);
    }
    if look.show == CURRENT {
        current = mean_current_in(index) / max(look.range.y, 1e-6);
    }
    let share = length(current);
    if state[index].x <= look.film || share < 0.01 || any(middle > look.extent) {
        return 1e9;
    }
    let way = normalize(current);
    let point = vec2(dot(place - middle, way), abs(dot(place - middle, vec2(-way.y, way.x))));
    let tip = vec2(0.42 * spacing * sqrt(min(share, 1.0)), 0.0);
    return min(distance_to_stroke(point, -tip, tip), distance_to_stroke(point, tip, tip.x * vec2(0.35, 0.4))) / footprint;
}

// Draws the boat, if there is one, as a pointed white hull with a dark outline.
fn with_boat(light: vec3f, place: vec2f, footprint: f32) -> vec3f {
    let own = boat_afloat();
    if own.length == 0.0 {
        return light;
    }
    let within = aboard(own, place / look.stretch.xy - own.place);
    let outside = max(abs(within.y) + 0.85 * (max(within.x, 0.0) * within.x - 1.0), 2.5 * (-0.85 - within.x));
    let pixels = outside * 0.5 * BEAM * own.length / footprint;
    return mix(mix(light, vec3(0.01), saturate(1.5 - pixels)), vec3(1.2), saturate(-pixels));
}

fn map_light(pixel: vec2f, place: vec2f, footprint: f32) -> vec3f {
    let cell_size = domain.cell * look.stretch.xy;
    let cell = vec2i(floor(place / cell_size - 0.5));
    let t = fract(place / cell_size - 0.5);
    let corners = mat4x3(reading(cell), reading(cell + vec2(1, 0)), reading(cell + vec2(0, 1)), reading(cell + 1));
    let weights = vec4((1.0 - t.x) * (1.0 - t.y), t.x * (1.0 - t.y), (1.0 - t.x) * t.y, t.x * t.y);
    let here = corners * weights;
    let east = mix(corners[1] - corners[0], corners[3] - corners[2], t.y) / cell_size.x;
    let north = mix(corners[2] - corners[0], corners[3] - corners[1], t.x) / cell_size.y;

    // The land is lit from the north-west, as is usual on maps, and gentle slopes are exaggerated until they show.
    let slope = mat4x2(bed_slope(cell), bed_slope(cell + vec2(1, 0)), bed_slope(cell + vec2(0, 1)), bed_slope(cell + 1)) * weights;
    let steepening = clamp(0.12 * look.span * look.stretch.z / max(look.highest - look.lowest, 1e-6), 1.0, 30.0);
    let shade = max(dot(normalize(vec3(-steepening * slope, 1.0)), vec3(-0.5, 0.5, 0.7071)), 0.0);
    var land = vec3(1.0, 0.97, 0.9) * (0.06 + 0.34 * shade * shade);
    if has_drape() {
        // The picture is dimmed, so that the water's colours stand out from it.
        let picture = drape_at(place, footprint);
        land = mix(land, 0.7 * mix(picture.rgb, picture.ggg, 0.25), picture.a);
    }

    // Dividing by the wet cells' total weight keeps dry cells out of the interpolated value.
    let wet = max(here.y, 1e-3);
    let share = here.x / wet;
    var water = false_colour(share);
    if look.contour_step > 0.0 {
        land *= 1.0 - 0.45 * contour(here.z / look.contour_step, length(vec2(east.z, north.z)) * footprint / look.contour_step);
        let change = length(vec2(east.x, north.x) - share * vec2(east.y, north.y)) * footprint / wet;
        // The middle of a diverging legend is still water, where the line would trace only noise.
        let is_rest = abs(share - 0.5) < 0.05 && (look.show == VORTICITY || look.show == BED_CHANGE || (look.show == LEVEL && look.swell > 0.0));
        water *= 1.0 - 0.4 * contour(10.0 * share, 10.0 * change) * f32(share > 0.05 && share < 0.95 && !is_rest);
    }
    let blur = clamp(length(vec2(east.y, north.y)) * footprint, 1e-3, 1.0);
    var light = mix(land, water, saturate(0.5 + (here.y - 0.5) / blur));
    // Painted roughness is hatched.
    let hatching = saturate(1.2 - 7.0 * abs(fract((pixel.x + pixel.y) / 9.0) - 0.5));
    light = mix(light, vec3(0.01, 0.09, 0.02), 0.8 * hatching * growth_at(nearest_index(vec2i(place / cell_size))));
    // What is outside the model is blank.
    light = select(light, vec3(0.1), is_outside(nearest_index(vec2i(place / cell_size))));
    let built = textureLoad(outlines, min(vec2u(pixel), textureDimensions(outlines) - 1u), 0);
    light = light * (1.0 - built.a) + built.rgb;
    if look.arrows != 0u {
        let pixels = pixels_to_arrow(place, cell_size) - camera.size.y / 1400.0;
        light = mix(mix(light, vec3(0.01), 0.75 * saturate(1.7 - pixels)), vec3(1.5), saturate(0.5 - pixels));
    }
    return with_boat(light, place, footprint);
}
