// A grid of plots lies over all the houses, and each plot lists the houses that reach into it. The same buffer holds the
// walls of the houses that have outlines, because a kernel may bind only a few buffers. `plots.rs` fills it.

#include "sims/shallow/view/house_shape.wgsl"

// The list of plot p runs from index `plots[p]` up to `plots[p + 1]` of this same buffer, and holds houses' numbers.
// After the last list come the walls. Each is the bits of four floats: the x and y of its start and its end, in metres.
@group(0) @binding(42) var<storage, read> plots: array<u32>;

// The colours of a flooded house. They are much brighter than slate, so they also differ to a colour-blind eye.
const FLOODED_ROOF = vec3(0.80, 0.035, 0.012);
const FLOODED_WALL = vec3(0.80, 0.14, 0.07);

fn has_outline(number: u32) -> bool {
    return houses[number].walls.x < houses[number].walls.y;
}

// The start (xy) and the end (zw) of a wall, as it is drawn.
fn wall_ends(wall: u32) -> vec4f {
    let first = plots[look.plot_counts.x * look.plot_counts.y] + 4u * wall;
    return bitcast<vec4f>(vec4(plots[first], plots[first + 1u], plots[first + 2u], plots[first + 3u])) * look.stretch.xyxy;
}

fn cross_2d(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// Whether a line that runs east from a place crosses a wall. The place is inside an outline if it crosses an odd number.
fn is_west_of(place: vec2f, ends: vec4f) -> bool {
    let is_rising = ends.w > place.y;
    return (ends.y > place.y) != is_rising && (cross_2d(ends.zw - ends.xy, place - ends.xy) > 0.0) == is_rising;
}
