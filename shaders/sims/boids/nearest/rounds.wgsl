// The rounds of the grid search for nearest neighbours. Round 0 searches a sphere of the first radius, and each later
// round searches a sphere of twice the radius. The search and the inspector both use these functions.

#include "sims/boids/flock.wgsl"
#include "sims/boids/grid.wgsl"

fn radius_squared_in(round: u32) -> f32 {
    return ldexp(flock.sight_squared, 2 * i32(round));
}

// The round's radius in cell widths, with a margin for rounding.
fn reach_in(round: u32) -> f32 {
    return ldexp(grid.reach, i32(round));
}

// Whether the round's sphere holds the whole world. The squared diagonal of the world is 12 squared half widths.
fn covers_world(round: u32) -> bool {
    return radius_squared_in(round) > 12.1 * flock.half_width * flock.half_width;
}

// The first and the last row of the grid within `reach` of `centre`, as offsets from the centre's own row.
struct Rows {
    first: vec2i,
    last: vec2i,
}

fn rows_within(centre: vec3f, reach: f32) -> Rows {
    let own = vec2i(floor(centre.yz));
    let first = max(floor(centre.yz - reach), vec2(0.0));
    let last = min(floor(centre.yz + reach), vec2f(grid.cells.yz - 1));
    return Rows(vec2i(first) - own, vec2i(last) - own);
}

// Whether a search would take one thread more than `limit` loop iterations, if it has this many candidates in this
// round. No earlier round took more iterations than this one. `faces` is from `faces_within`.
fn is_too_long(round: u32, faces: u32, candidates: u32, limit: u32) -> bool {
    let across = vec2u(min(vec2(2.0 * ceil(reach_in(round)) + 1.0), vec2f(grid.cells.yz)));
    let rows = ((across.x + 1u) * across.y) << countOneBits(faces);
    return 8u + 2u * rows + candidates > limit / (round + 1u);
}
