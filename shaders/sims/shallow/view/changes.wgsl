// Finds the tiles of the picture that must be ray-cast again while the camera and the view's settings stay the same.
//
// The survey (see `survey.wgsl`) is divided into square patches, and each thread checks one. A patch has changed if it
// holds water, whose patterns always move, or if a hash of its land's data differs from that in the last picture. Only
// a ray through the bounding box of such a patch's old and new surfaces can see something new, so the tiles that show
// that box are marked as stale. The kernel compares the data itself, so code that alters the bed or the water does not
// have to tell the view.

#include "gpu/random.wgsl"
#include "gpu/thread.wgsl"
#include "sims/shallow/view/house_shape.wgsl"
#include "sims/shallow/view/survey.wgsl"
#include "sims/shallow/view/tiles.wgsl"

const THREADS = 64u;
// The side of a patch, in quads. Mirrored in `survey.rs`.
const PATCH = 4u;
// Rays and texture filters round their positions, so a bounding box is widened by this fraction of a quad.
const MARGIN = 0.02;

// What a patch was like in one picture. Mirrored in `survey.rs`.
struct Summary {
    // A hash of everything that its land is drawn from.
    fingerprint: u32,
    holds_water: u32,
    // Its visible surface lies between these values of z.
    low: f32,
    high: f32,
}

@group(0) @binding(19) var<storage, read_write> summaries: array<Summary>;
@group(0) @binding(20) var<storage, read_write> stale_tiles: array<atomic<u32>>;
// For each house, 1 more than its `damage` in the last picture, or 0 if that is not known.
@group(0) @binding(44) var<storage, read_write> drawn_damage: array<u32>;

fn summarise(first_quad: vec2u) -> Summary {
    var digest = vec3(0u);
    // x is for the bed, and y for the water.
    var lowest = vec2(1e30);
    var highest = vec2(-1e30);
    var holds_water = false;
    for (var k = 0u; k < (PATCH + 1u) * (PATCH + 1u); k++) {
        let node = nearest_node(vec2i(first_quad + vec2(k % (PATCH + 1u), k / (PATCH + 1u))) - 1);
        let tops = heights_at(node);
        let lit = textureLoad(lighting, node, 0);
        let slope = textureLoad(slopes, node, 0).xy;
        let sand = textureLoad(beach, min(vec2u(node), textureDimensions(beach) - 1u), 0).xy;
        digest = hash(digest + bitcast<vec3u>(vec3(tops, textureLoad(flow, node, 0).w)));
        // These textures hold 16-bit floats, so packing loses nothing.
        digest = hash(digest + vec3(pack2x16float(lit.xy), pack2x16float(lit.zw), pack2x16float(slope)));
        digest.x += pack2x16float(sand);
        holds_water = holds_water || tops.y > tops.x;
        lowest = min(lowest, tops);
        highest = max(highest, tops);
    }
    // The visible surface is the higher of the two, so a deep bed does not make the box tall.
    return Summary(hash(digest).x, u32(holds_water), max(lowest.x, lowest.y), max(highest.x, highest.y));
}

// Marks the tiles from `first` to `last`, both included.
fn mark_tiles(first: vec2u, last: vec2u) {
    for (var row = first.y; row <= last.y; row++) {
        for (var start = first.x & ~31u; start <= last.x; start += 32u) {
            let from_first = 0xffffffffu << (max(first.x, start) - start);
            let to_last = 0xffffffffu >> (31u - min(last.x - start, 31u));
            atomicOr(&stale_tiles[word_of(vec2(start, row))], from_first & to_last);
        }
    }
}

// Marks the tiles in which a box can be seen.
fn mark_box(low: vec3f, high: vec3f) {
    var least = vec2(1e30);
    var most = vec2(-1e30);
    // How far the box reaches inside each of the four planes that bound the view.
    var inside = vec4(-1e30);
    var nearest = 1e30;
    for (var corner = 0u; corner < 8u; corner++) {
        let view = to_view(select(low, high, (vec3(corner) & vec3(1u, 2u, 4u)) != vec3(0u)));
        let half_view = (0.5 * camera.size + 1.0) * (view.z / camera.focal);
        inside = max(inside, vec4(half_view - view.xy, half_view + view.xy));
        nearest = min(nearest, view.z);
        let pixel = to_pixel(vec3(view.xy, max(view.z, camera.near)));
        least = min(least, pixel);
        most = max(most, pixel);
    }
    if any(inside < vec4(0.0)) {
        return;
    }
    // A box that reaches behind the eye has no bounds on the screen.
    if nearest < camera.near {
        least = vec2(0.0);
        most = camera.size;
    }
    let last_pixel = camera.size - 1.0;
    mark_tiles(vec2u(clamp(least - 0.5, vec2(0.0), last_pixel)) / TILE, vec2u(clamp(most + 0.5, vec2(0.0), last_pixel)) / TILE);
}

// Each thread marks the tiles of one house, if the house has changed its colour.
@compute @workgroup_size(THREADS)
fn find_changed_houses(thread: Thread) {
    let number = thread_index(thread, THREADS);
    if number >= look.house_count || drawn_damage[number] == 1u + damage[1u + number] {
        return;
    }
    drawn_damage[number] = 1u + damage[1u + number];
    let shell = shell_of(number);
    let reach = turned(shell, vec3(shell.half + OVERHANG * shell.half.y, 0.0)).xy;
    let top = (PITCH * (1.0 + OVERHANG) + CHIMNEY_RISE) * shell.half.y;
    mark_box(shell.origin - vec3(reach, shell.to_base), shell.origin + vec3(reach, top));
}

@compute @workgroup_size(THREADS)
fn find_changes(thread: Thread) {
    let index = thread_index(thread, THREADS);
    let patches = look.nodes / PATCH + 1u;
    let place = vec2(index % patches.x, index / patches.x);
    if place.y >= patches.y {
        return;
    }
    let before = summaries[index];
    let now = summarise(PATCH * place);
    summaries[index] = now;
    if look.keeps_tiles == 0u || (now.fingerprint == before.fingerprint && now.holds_water == 0u) {
        return;
    }
    let start = (vec2f(PATCH * place) - 0.5 - MARGIN) * look.spacing;
    let end = start + (f32(PATCH) + 2.0 * MARGIN) * look.spacing;
    let high = max(now.high, before.high) + 1e-5 * look.span;
    var low = min(min(now.low, before.low), headroom_z()) - 1e-5 * look.span;
    // What lies below the surface shows on the block's cut faces, and to an eye that is inside or under the block.
    if any(start <= vec2(0.0)) || any(end >= look.extent) || camera.eye.z < high {
        low = min(low, floor_z());
    }
    mark_box(vec3(start, low), vec3(end, high));
}
