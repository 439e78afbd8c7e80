// The Kurganov-Petrova time step for `marching.wgsl`, with both stages of second-order Runge-Kutta (Heun's method):
//
//     U1 = U + dt L(U)
//     next = (U + U1 + dt L(U1)) / 2
//
// U is the state and L is its rate of change. The second stage runs two rows behind the first, so U1 is never written
// to a buffer. Each stage needs a halo of two columns and two rows.
//
// On a sphere each row has its own width. A flux between two rows is spread over the width of the cell that gets it,
// and Coriolis's force turns the current. The fluxes leave out a cell's own pressure, so a lake stays at rest there too.
//
// Twin: `step` in `src/sims/shallow/solver/reference/mod.rs`.

#include $faces

const HALO = 4u;
// Mirrored in `formats/terrain/sphere.rs`: metres, and radians a second.
const EARTH_RADIUS = 6371000.0;
const EARTH_SPIN = 7.292e-5;

// One stage's sliding window: the last row that it was given and the row before, with that earlier row's north face.
struct Column {
    last: Pending,
    before: Pending,
    before_north: Face,
    before_is_smooth: bool,
}

var<private> first_stage: Column;
var<private> second_stage: Column;

struct Reconstruction {
    faces: Faces,
    is_smooth: bool,
}

// Reconstructs a cell's two faces. Always calling `among_steps` is faster here than branching on `feels_steps`.
fn reconstruct(spot: Spot, before: Cell, cell: Cell, after: Cell, may_be_smooth: bool) -> Reconstruction {
    let rises = rises_around(spot, before, cell, after);
    if may_be_smooth && is_smooth(spot.axis, cell, rises) {
        return Reconstruction(smooth_faces(cell, rises), true);
    }
    return Reconstruction(faces_of(cell, among_steps(limited_slopes(rises), cell, rises)), false);
}

// What a cell gains through its west and east faces. Every thread must call this. Exchanging three rows at once would
// save two barriers, but holding them takes so many registers that occupancy falls.
fn across_row(stage: u32, lane: u32, place: vec2i, cell: Cell, near_side: bool) -> vec3f {
    let spot = Spot(X, place.x, stage, near_side);
    let beside = lanes_beside(lane);
    share_cell(lane, cell);
    workgroupBarrier();
    let west_cell = shared_cell(beside.x);
    let own = reconstruct(spot, west_cell, cell, shared_cell(beside.y), is_calm(2u * stage));
    let faces = own.faces;
    shared_faces[lane] = faces.high;
    share_smoothness(lane, own.is_smooth);
    workgroupBarrier();
    let are_smooth = vec2(smoothness_of(beside.x), own.is_smooth);
    let west_flux = flux_with_smoothness(spot, shared_faces[beside.x], faces.low, west_cell, cell, are_smooth);
    shared_fluxes[lane] = west_flux;
    workgroupBarrier();
    let east_flux = shared_fluxes[beside.y];
    if near_side {
        note_row_crossings(place, vec2(west_flux.x, east_flux.x), 0.5);
    }
    return gain(west_flux, faces) - loss(east_flux);
}

// The change of a cell's discharges in one time step, from the earth's spin and from the curve of its parallel.
fn turning(cell: Cell, rows: f32) -> vec3f {
    let spin = 2.0 * EARTH_SPIN + cell.values.y / (EARTH_RADIUS * domain.middle_cosine * width_at(rows));
    return step.dt * exact_sine(latitude_at(rows)) * spin * cell.values.x * vec3(0.0, cell.values.z, -cell.values.y);
}

// Advances one stage by one row. It takes the cell at `place`, and returns the cell two rows south, with the result of
// its Euler step in `sum`.
fn march(column: ptr<private, Column>, stage: u32, lane: u32, place: vec2i, entering: Pending, near_side: bool) -> Pending {
    let last = (*column).last;
    let before = (*column).before;
    let cell = entering.cell;
    let pace = step.pace;
    // The widths of this row, of the row south of it, of that row's south face, and of the row beyond that face.
    var widths = vec4(1.0);
    var sum = entering.sum;
    if ON_SPHERE {
        let rows = f32(place.y) + 0.5;
        widths = vec4(width_at(rows), width_at(rows - 1.0), width_at(rows - 1.5), width_at(rows - 2.0));
        sum += turning(cell, rows);
    }
    sum += pace.x / widths.x * across_row(stage, lane, place, cell, near_side);

    let spot = Spot(Y, place.y - 1, stage, near_side);
    let own = reconstruct(spot, turned(before.cell), turned(last.cell), turned(cell), is_calm(2u * stage + 1u));
    let faces = own.faces;
    let are_smooth = vec2((*column).before_is_smooth, own.is_smooth);
    let flux = flux_with_smoothness(spot, (*column).before_north, faces.low, before.cell, last.cell, are_smooth);
    if near_side {
        note_column_crossing(place - vec2(0, 1), flux.x * widths.z, 0.5);
    }
    let gained = gain(flux * (widths.z / widths.y), faces);
    *column = Column(Pending(cell, sum), Pending(last.cell, last.sum + pace.y * gained.xzy), faces.high, own.is_smooth);

    let whole = before.sum - pace.y * loss(flux * (widths.z / widths.w)).xzy;
    return Pending(before.cell, vec3(whole.x, whole.yz * kept_by_friction(before.cell, place - vec2(0, 2), near_side)));
}

// Runs both stages for one row. It takes the cell at `place`, and stores the finished cell four rows south.
fn take_row(lane: u32, place: vec2i, near_side: bool) {
    let arrived = receive(place, near_side);
    take_mark();
    let done = unfinished(place.y - i32(HALO), near_side);
    let start = water_at(done.index);
    let stepped = march(&first_stage, 0u, lane, place, arrived, near_side);
    let twice = march(&second_stage, 1u, lane, place - vec2(0, 2), handed_on(stepped), near_side).sum;
    if owns(place.y - i32(HALO)) {
        finish(done, start, 0.5 * twice.x, start.yz + 0.5 * (twice.yz - start.yz));
    }
}

fn walk_north(lane: u32, x: i32, south: i32, north: i32, near_side: bool) {
    // The first stage has no valid output for the second until it has filled its window from the halo.
    for (var y = south - i32(HALO); y < south; y++) {
        let arrived = receive(vec2(x, y), near_side);
        take_mark();
        march(&first_stage, 0u, lane, vec2(x, y), arrived, near_side);
    }
    // Taking two rows per iteration saves moves between registers. Where the boundary code is included, one row is
    // faster.
    for (var y = south; y < north + i32(HALO); y += select(1, 2, CLOSED)) {
        take_row(lane, vec2(x, y), near_side);
        if CLOSED {
            take_row(lane, vec2(x, y + 1), near_side);
        }
    }
}
