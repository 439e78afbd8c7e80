// Computes the slopes and the lighting of the survey (see `survey.wgsl`), with one thread for each node. The thread
// samples the heights towards the sun for shadows, and around the node for ambient occlusion.

#include "gpu/thread.wgsl"
#include "render/daylight.wgsl"
#include "sims/shallow/view/fields.wgsl"
#include "sims/shallow/view/survey.wgsl"

@group(0) @binding(10) var new_slopes: texture_storage_2d<rgba16float, write>;
@group(0) @binding(11) var new_lighting: texture_storage_2d<rgba16float, write>;

const THREADS = 64u;

// How steeply the land rises from a node, at height `z`, to the node nearest to `offset` from it.
fn rise_to(node: vec2i, z: f32, offset: vec2f) -> f32 {
    let steps = round(offset / look.spacing);
    return (heights_at(node + vec2i(steps)).x - z) / max(length(steps * look.spacing), length(offset));
}

fn sun_share(node: vec2i, z: f32) -> f32 {
    var reach = max(min(look.spacing.x, look.spacing.y), 0.001 * look.span);
    let growth = pow(max(0.3 * look.span / reach, 1.0), 1.0 / 15.0);
    var horizon = 0.0;
    for (var k = 0; k < 16; k++) {
        horizon = max(horizon, rise_to(node, z, reach * normalize(SUN.xy)));
        reach *= growth;
    }
    return 1.0 - smoothstep(0.7, 1.2, horizon * length(SUN.xy) / SUN.z);
}

fn sky_share(node: vec2i, z: f32) -> f32 {
    var hidden = 0.0;
    #unroll 4
    for (var k = 0u; k < 4u; k++) {
        // The rises in opposite directions are added, so that a uniform slope hides none of the sky.
        let offset = 0.005 * f32(k + 1u) * look.span * vec2(cos(2.2 * f32(k)), sin(2.2 * f32(k)));
        hidden += clamp(rise_to(node, z, offset) + rise_to(node, z, -offset), -0.4, 1.0);
    }
    return 1.0 - 0.2 * hidden;
}

// The slopes of the bed and of the water along one axis. The bed's slope ignores the sides of buildings, and the
// water's slope ignores dry neighbours.
fn slopes_along(node: vec2i, here: vec2f, way: vec2i, spacing: f32) -> vec2f {
    let ahead = heights_at(node + way);
    let behind = heights_at(node - way);
    let built = vec2(textureLoad(flow, nearest_node(node + way), 0).w, textureLoad(flow, nearest_node(node - way), 0).w);
    let open = vec2f(built < vec2(WALL));
    let wet = vec2f(vec2(ahead.y > ahead.x, behind.y > behind.x)) * f32(here.y > here.x);
    let bed = dot(open, vec2(ahead.x - here.x, here.x - behind.x)) / max(open.x + open.y, 1.0);
    let water = dot(wet, vec2(ahead.y - here.y, here.y - behind.y)) / max(wet.x + wet.y, 1.0);
    return clamp(vec2(bed * f32(textureLoad(flow, node, 0).w < WALL), water) / spacing, vec2(-100.0), vec2(100.0));
}

@compute @workgroup_size(THREADS)
fn illuminate(thread: Thread) {
    let number = thread_index(thread, THREADS);
    let node = vec2i(vec2(number % look.nodes.x, number / look.nodes.x));
    if node.y >= i32(look.nodes.y) {
        return;
    }
    let here = heights_at(node);
    let east = slopes_along(node, here, vec2(1, 0), look.spacing.x);
    let north = slopes_along(node, here, vec2(0, 1), look.spacing.y);
    textureStore(new_slopes, node, vec4(east.x, north.x, east.y, north.y));

    let top = max(here.x, here.y);
    let soaked = smoothstep(look.film + look.sheet, 8.0 * look.film + 3.0 * look.sheet, greatest_depth_at(nearest_index(cell_of(node))));
    let depth = clamp((here.y - here.x) / (look.stretch.z * look.deep), -1e3, 1e3);
    textureStore(new_lighting, node, vec4(sun_share(node, top), sky_share(node, top), soaked, depth));
}
