// Draws the houses that have outlines as a map shows them, with one thread for each pixel. `map.wgsl` lays the result
// over the water. It is a pass of its own, because that kernel can bind no more buffers.

#include "gpu/thread.wgsl"
#include "render/camera.wgsl"
#include "sims/shallow/view/plots.wgsl"

const THREADS = 64u;

// The light (rgb), which has been multiplied by the share of the pixel that houses cover (a).
@group(0) @binding(47) var new_outlines: texture_storage_2d<rgba16float, write>;

// How far a place is inside a house's outline. It is negative outside.
fn depth_inside(number: u32, place: vec2f) -> f32 {
    var nearest = 1e30;
    var is_inside = false;
    for (var wall = houses[number].walls.x; wall < houses[number].walls.y; wall++) {
        let ends = wall_ends(wall);
        let along = ends.zw - ends.xy;
        let share = saturate(dot(place - ends.xy, along) / max(dot(along, along), 1e-12));
        nearest = min(nearest, distance(place, ends.xy + share * along));
        is_inside = is_inside != is_west_of(place, ends);
    }
    return select(-nearest, nearest, is_inside);
}

fn houses_at(place: vec2f, footprint: f32) -> vec4f {
    let shares = (place - look.town_low.xy) / (look.town_high.xy - look.town_low.xy);
    if any(shares < vec2(0.0)) || any(shares >= vec2(1.0)) {
        return vec4(0.0);
    }
    let plot = min(vec2u(shares * vec2f(look.plot_counts)), look.plot_counts - 1u);
    let index = plot.y * look.plot_counts.x + plot.x;
    var light = vec4(0.0);
    for (var entry = plots[index]; entry < plots[index + 1u]; entry++) {
        let number = plots[entry];
        let beyond = max(houses[number].low * look.stretch.xy - place, place - houses[number].high * look.stretch.xy);
        if has_outline(number) && all(beyond < vec2(footprint)) {
            let pixels = depth_inside(number, place) / footprint;
            let is_flooded = damage[1u + number] != 0u;
            let fill = select(vec3(0.62), FLOODED_ROOF, is_flooded);
            // The edge sets a house off from any colour of the water. A house of only a few pixels has no room for it.
            let size = (houses[number].high - houses[number].low) * look.stretch.xy / footprint;
            let edge = saturate(1.3 - pixels) * smoothstep(4.0, 12.0, min(size.x, size.y));
            light = mix(light, vec4(mix(fill, vec3(select(0.06, 0.9, is_flooded)), edge), 1.0), saturate(0.5 + pixels));
        }
    }
    return light;
}

@compute @workgroup_size(THREADS)
fn draw_outlines(thread: Thread) {
    let index = thread_index(thread, THREADS);
    let size = vec2u(camera.size);
    let pixel = vec2(index % size.x, index / size.x);
    if pixel.y >= size.y {
        return;
    }
    let direction = ray_through(vec2f(pixel) + 0.5);
    var light = vec4(0.0);
    if camera.eye.z * direction.z < 0.0 {
        let distance = -camera.eye.z / direction.z;
        light = houses_at(camera.eye.xy + distance * direction.xy, distance / camera.focal);
    }
    textureStore(new_outlines, pixel, light);
}
