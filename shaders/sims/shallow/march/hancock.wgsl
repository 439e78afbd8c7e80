// The MUSCL-Hancock time step for `marching.wgsl`. It is split into a sweep along x and a sweep along y, whose order
// alternates from step to step. Each sweep needs a halo of two cells along its own axis.
//
// Twin: `step` in `src/sims/shallow/solver/reference/mod.rs`.

#include "sims/shallow/hancock.wgsl"

const HALO = 2u;

// The sliding window of the sweep along y: the last row that it was given and the row before, with the north face and
// the friction of that earlier row.
var<private> last_row: Pending;
var<private> row_before: Pending;
var<private> before_north: Face;
var<private> before_friction: Friction;

// Sweeps one row along x. The threads exchange cells, then faces, then fluxes, so every thread must call this.
fn sweep_row(lane: u32, place: vec2i, entering: Pending, near_side: bool) -> Pending {
    let spot = Spot(X, place.x, HALF_WAY, near_side);
    let beside = lanes_beside(lane);
    let cell = entering.cell;
    share_cell(lane, cell);
    workgroupBarrier();
    let west_cell = shared_cell(beside.x);
    let moved = half_step(spot, west_cell, cell, shared_cell(beside.y), manning_at(place, near_side));
    shared_faces[lane] = moved.faces.high;
    workgroupBarrier();
    let west_flux = bounded_flux(spot, shared_faces[beside.x], moved.faces.low, west_cell, cell);
    shared_fluxes[lane] = west_flux;
    workgroupBarrier();
    let east_flux = shared_fluxes[beside.y];
    if near_side {
        note_row_crossings(place, vec2(west_flux.x, east_flux.x), 1.0);
    }
    let sum = entering.sum + step.pace.x * (gain(west_flux, moved.faces) - loss(east_flux));
    return Pending(cell, vec3(sum.x, slowed(sum.y, moved.friction), sum.z));
}

// Advances the sweep along y by one row. It takes the cell at `place`, and returns the swept cell two rows south.
fn sweep_column(place: vec2i, entering: Pending, near_side: bool) -> Pending {
    let spot = Spot(Y, place.y - 1, HALF_WAY, near_side);
    let pace = step.pace.y;
    let manning = manning_at(place - vec2(0, 1), near_side);
    let moved = half_step(spot, turned(row_before.cell), turned(last_row.cell), turned(entering.cell), manning);
    let flux = bounded_flux(spot, before_north, moved.faces.low, turned(row_before.cell), turned(last_row.cell));
    if near_side {
        note_column_crossing(place - vec2(0, 1), flux.x, 1.0);
    }
    // `.xzy` turns (depth, along the axis, across it) back into (depth, x, y).
    let sum = row_before.sum - pace * loss(flux).xzy;
    let swept = Pending(row_before.cell, vec3(sum.xy, slowed(sum.z, before_friction)));
    row_before = Pending(last_row.cell, last_row.sum + pace * gain(flux, moved.faces).xzy);
    before_north = moved.faces.high;
    before_friction = moved.friction;
    last_row = entering;
    return swept;
}

// Runs both sweeps for one row. It takes the cell at `place`, and stores the finished cell two rows south.
fn take_row(lane: u32, place: vec2i, x_first: bool, near_side: bool) {
    let arrived = receive(place, near_side);
    let done = unfinished(place.y - i32(HALO), near_side);
    // The cache still holds this cell. Loading it again takes fewer registers than keeping it, so more strips run at once.
    let start = water_at(done.index);
    var swept: Pending;
    if x_first {
        swept = sweep_column(place, handed_on(sweep_row(lane, place, arrived, near_side)), near_side);
    } else {
        swept = sweep_row(lane, place - vec2(0, 2), handed_on(sweep_column(place, arrived, near_side)), near_side);
    }
    if owns(place.y - i32(HALO)) {
        finish(done, start, swept.sum.x, swept.sum.yz);
    }
}

// Taking two rows per iteration saves moves between registers. Where the boundary code is included, one row is faster.
fn take_rows(lane: u32, x: i32, rows: vec2i, x_first: bool, near_side: bool) {
    for (var y = rows.x; y < rows.y; y += select(1, 2, CLOSED && !near_side)) {
        take_row(lane, vec2(x, y), x_first, near_side);
        if CLOSED && !near_side {
            // With an odd number of rows, this takes one row too many, whose result `owns` discards.
            take_row(lane, vec2(x, y + 1), x_first, near_side);
        }
    }
}

fn walk_north(lane: u32, x: i32, south: i32, north: i32, near_side: bool) {
    let halo = i32(HALO);
    if step.number % 2u == 0u {
        take_rows(lane, x, vec2(south - halo, north + halo), true, near_side);
        return;
    }
    // The sweep along y has no valid output for the sweep along x until it has filled its window from the halo.
    for (var y = south - halo; y < south + halo; y++) {
        sweep_column(vec2(x, y), receive(vec2(x, y), near_side), near_side);
    }
    take_rows(lane, x, vec2(south + halo, north + halo), false, near_side);
}
