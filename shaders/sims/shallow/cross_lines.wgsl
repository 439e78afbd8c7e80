// Finds the discharge through each face of the gauge lines, with one thread for each face.
//
// It evaluates the flux of mass as the scheme's next step would. The discharges stored in the cells would not do: in a
// stream that is a few cells wide or runs over steps, they may add up to half as much again as really flows.
//
// It is checked against known discharges, in `world/town_tests.rs`.

#include "gpu/thread.wgsl"
#include "sims/shallow/hancock.wgsl"

// True for Hancock's scheme, which predicts half a step ahead and sweeps along each axis in turn.
override IS_HANCOCK: bool;

const THREADS = 64u;
// The row of `step.drives` for the end of the latest step.
const STEP_END = 1u;

// Mirrored in `gauge_line.rs`.
struct Crossing {
    // The cell whose west face (axis 0) or south face (axis 1) this is. It may lie just beyond the grid.
    place: vec2i,
    axis: u32,
    // The face's length in metres. It is negative if flow along the axis counts as negative.
    width: f32,
}

@group(0) @binding(3) var<storage, read> ground: array<f32>;
@group(0) @binding(4) var<storage, read> state: array<Water>;
@group(0) @binding(5) var<storage, read> crossings: array<Crossing>;
@group(0) @binding(6) var<storage, read_write> discharges: array<f32>;

// The two cells before a face, and the two after it.
alias Stencil = array<Cell, 4>;

fn unit(axis: u32) -> vec2i {
    return select(vec2(1, 0), vec2(0, 1), axis == Y);
}

fn spot_at(place: vec2i, axis: u32) -> Spot {
    return Spot(axis, dot(place, unit(axis)), STEP_END, true);
}

fn cell_at(place: vec2i, axis: u32) -> Cell {
    let index = origin_of(place, true).index;
    return as_cell(select(state[index], state[index].xzyw, axis == Y), ground[index]);
}

fn stencil_at(place: vec2i, axis: u32) -> Stencil {
    let way = unit(axis);
    return Stencil(cell_at(place - 2 * way, axis), cell_at(place - way, axis), cell_at(place, axis), cell_at(place + way, axis));
}

struct Passage {
    flux: Flux,
    // The predictor's result for the cell after the face.
    later: HalfStep,
}

// What passes the low face of the cell at `place`.
fn passage_at(place: vec2i, axis: u32, cells: Stencil) -> Passage {
    let spot = spot_at(place, axis);
    let earlier = half_step(shifted(spot, -1), cells[0], cells[1], cells[2], manning_at(place - unit(axis), true));
    let later = half_step(spot, cells[1], cells[2], cells[3], manning_at(place, true));
    return Passage(bounded_flux(spot, earlier.faces.high, later.faces.low, cells[1], cells[2]), later);
}

// A cell as Hancock's sweep along an axis leaves it. This mirrors `sweep_row` and `handed_on` of the marching kernel.
fn swept(place: vec2i, axis: u32) -> Cell {
    let cells = stencil_at(place, axis);
    let low = passage_at(place, axis, cells);
    let high = passage_at(place + unit(axis), axis, stencil_at(place + unit(axis), axis));
    let cell = cells[2];
    let sum = vec3(0.0, cell.values.x * cell.values.yz) + step.pace[axis] * (gain(low.flux, low.later.faces) - loss(high.flux));
    let change = max(sum.x, -cell.values.x);
    let depth = cell.values.x + change;
    let discharge = settled_discharge(depth, vec2(slowed(sum.y, low.later.friction), sum.z));
    return Cell(vec4(depth, velocity(depth, discharge), cell.values.w), cell.remainder + change);
}

// The order of the sweeps alternates, so this is the mean of the fluxes before and after the sweep along the other axis.
fn hancock_flux(place: vec2i, axis: u32) -> f32 {
    var cells = stencil_at(place, axis);
    let before = passage_at(place, axis, cells).flux.x;
    for (var k = 0; k < 4; k++) {
        cells[k] = turned(swept(place + (k - 2) * unit(axis), 1u - axis));
    }
    return 0.5 * (before + passage_at(place, axis, cells).flux.x);
}

fn reconstructed(spot: Spot, before: Cell, cell: Cell, after: Cell) -> Faces {
    let rises = rises_around(spot, before, cell, after);
    return faces_of(cell, among_steps(limited_slopes(rises), cell, rises));
}

fn plain_flux(place: vec2i, axis: u32) -> f32 {
    let spot = spot_at(place, axis);
    let cells = stencil_at(place, axis);
    let left = reconstructed(shifted(spot, -1), cells[0], cells[1], cells[2]).high;
    let right = reconstructed(spot, cells[1], cells[2], cells[3]).low;
    return flux_at(spot, left, right, cells[1], cells[2]).x;
}

@compute @workgroup_size(THREADS)
fn cross_lines(thread: Thread) {
    let number = thread_index(thread, THREADS);
    if number >= arrayLength(&crossings) {
        return;
    }
    let crossing = crossings[number];
    if IS_HANCOCK {
        discharges[number] = crossing.width * hancock_flux(crossing.place, crossing.axis);
    } else {
        discharges[number] = crossing.width * plain_flux(crossing.place, crossing.axis);
    }
}
