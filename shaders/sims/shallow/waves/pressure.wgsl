// The non-hydrostatic pressure, which makes short waves travel more slowly than long ones. This kernel follows the
// hydrostatic step. Each cell has two pressures p, each with a vertical velocity w. With the surface eta, the discharge
// q = h U and D = div q - U . grad eta, and with d/dt following the flow, the equations are:
//
//     dq/dt + ... = -h grad(p1 + p2) - (p1 + p2) grad eta
//     dw/dt       = p / (a h)
//     dp/dt       = -(c^2 / h) (D + w - (b / h) div(h^3 grad w))
//
// For a large sound speed c, waves then travel at a close fit to Airy's speed. The sound speed is the greatest that the
// time step can carry, so no global solve is needed. Where a wave breaks, a mark turns the pressures off, and the wave
// becomes a bore.
//
// A workgroup takes a strip of the grid, and each thread marches north along a column, as in `marching.wgsl`. For each
// row that it loads, it finds the new pressures one row behind, and pushes the water two rows behind.
//
// Twin: `src/sims/shallow/solver/reference/pressure.rs`.

#include "gpu/thread.wgsl"
#include "sims/shallow/flow.wgsl"

override WIDTH: u32;
override HEIGHT: u32;
const HALO = 2u;
override THREADS = WIDTH + 2u * HALO;

// The coefficients a and b of the two pressures.
const A = vec2(0.246, 0.0873);
const B = vec2(0.092, 0.0037);
// A cell is dry unless it is deeper than this, in metres, both before and after the hydrostatic step.
const WET = 1e-4;
// The mark beside a boundary that water can cross. It keeps that cell hydrostatic, and is too small to spread.
const BOUNDARY_MARK = 1e-6;

// The two vertical velocities in xy, and the two pressures in zw.
alias Pressures = vec4f;

@group(0) @binding(2) var<uniform> step: Step;
// The first five are only read. They are writable for the same reason as in `marching.wgsl`.
@group(0) @binding(3) var<storage, read_write> ground: array<f32>;
// The water before and after the hydrostatic step.
@group(0) @binding(4) var<storage, read_write> state: array<Water>;
@group(0) @binding(5) var<storage, read_write> stepped: array<Water>;
@group(0) @binding(6) var<storage, read_write> pressures: array<Pressures>;
// Each cell's breaking mark, from 0 to 1. A cell whose mark is above 0 is hydrostatic.
@group(0) @binding(7) var<storage, read_write> marks: array<f32>;
@group(0) @binding(8) var<storage, read_write> next: array<Water>;
@group(0) @binding(9) var<storage, read_write> next_pressures: array<Pressures>;
@group(0) @binding(10) var<storage, read_write> next_marks: array<f32>;

// A cell as it is stored.
struct Loaded {
    before: Water,
    after: Water,
    pressures: Pressures,
    bed: f32,
    mark: f32,
    is_inside: bool,
}

// A cell half way through the step. A dry cell, or one beyond a boundary, has a depth of 0.
struct Cell {
    pressures: Pressures,
    after: Water,
    velocity: vec2f,
    depth: f32,
    bed: f32,
    mark: f32,
}

// A cell's new pressures and mark. The vertical velocities have had only half of their step.
struct Pressed {
    pressures: Pressures,
    // The other half of the vertical velocities' step.
    lift: vec2f,
    // The sum of the pressures that push the water.
    total: f32,
    mark: f32,
}

// What the pressure needs to know of a neighbour: its depth, its velocity towards or away from the cell, its bed and
// its mark.
alias Neighbour = vec4f;
// What the push needs to know of a neighbour: its final depth (0 if it is dry), its total pressure, and its vertical
// velocities.
alias Pusher = vec4f;

var<workgroup> shared_neighbours: array<Neighbour, THREADS>;
var<workgroup> shared_pressures: array<Pressures, THREADS>;
var<workgroup> shared_pushers: array<Pusher, THREADS>;

// The row or column to load for a coordinate that may be outside the grid, and 1 if there is a cell there.
fn wrapped(axis: u32, place: i32) -> vec2u {
    let size = domain.size[axis];
    if u32(place) < size {
        return vec2(u32(place), 1u);
    }
    return vec2((u32(place) + 2u * size) % size, u32(flow.sides[2u * axis] == PERIODIC));
}

fn load(column: vec2u, row: vec2u) -> Loaded {
    let index = cell_index(vec2(column.x, row.x));
    return Loaded(state[index], stepped[index], pressures[index], ground[index], marks[index], (column.y & row.y) == 1u);
}

// The mean depth (x) and the mean velocity (yz) over the step. Both are 0 in a dry cell.
fn mean_flow(before: Water, after: Water) -> vec3f {
    let sum = before + after;
    return select(vec3(0.0), vec3(0.5 * sum.x, sum.yz * (1.0 / max(sum.x, WET))), min(before.x, after.x) > WET);
}

fn as_cell(loaded: Loaded) -> Cell {
    let mean = mean_flow(loaded.before, loaded.after);
    return Cell(loaded.pressures, loaded.after, mean.yz, select(0.0, mean.x, loaded.is_inside), loaded.bed, loaded.mark);
}

fn as_neighbour(cell: Cell, axis: u32) -> Neighbour {
    return Neighbour(cell.depth, cell.velocity[axis], cell.bed, cell.mark);
}

fn as_pusher(cell: Cell, pressed: Pressed) -> Pusher {
    return Pusher(select(0.0, cell.after.x, cell.depth > 0.0), pressed.total, pressed.pressures.xy);
}

// The depth at a face, which is the harmonic mean of the depths on its two sides.
fn depth_at_face(own: f32, other: f32) -> f32 {
    return 2.0 * own * other / max(own + other, WET);
}

// The surface's rise across a face, as far as the pressure feels it. A film on a quay stands far above the water beside it,
// and has too little mass to take the push of that whole rise.
fn felt_rise(rise: f32, own: f32, other: f32) -> f32 {
    let shallower = min(own, other);
    return clamp(rise, -shallower, shallower);
}

// The weight of a neighbour's difference in Lax and Wendroff's advection. `outward` is 1 for the neighbour at the
// higher coordinate, and -1 for the other.
fn advection_weight(velocity: vec2f, axis: u32, outward: f32) -> f32 {
    let pace = step.pace[axis];
    return 0.5 * pace * (pace * dot(velocity, velocity) - outward * velocity[axis]);
}

// Sums over a cell's wet neighbours.
struct Surroundings {
    // div(h^3 grad w), and the change of p by advection.
    curvature: vec2f,
    advected: vec2f,
    // D in the equations.
    divergence: f32,
    // The greatest mark that spreads from a neighbour.
    mark: f32,
    has_cliff: bool,
}

fn with_neighbour(so_far: Surroundings, own: Cell, other: Neighbour, theirs: Pressures, axis: u32, outward: f32) -> Surroundings {
    let spacing = domain.cell[axis];
    let per_spacing = select(0.0, 1.0 / spacing, other.x > 0.0);
    let rise = (other.z - own.bed) + (other.x - own.depth);
    let through = depth_at_face(own.depth, other.x) - 0.5 * felt_rise(rise, own.depth, other.x);
    let shallower = min(own.depth, other.x);
    let difference = theirs - own.pressures;
    let spread = other.w - min(0.5 * spacing / max(own.depth, WET), 0.4);
    return Surroundings(
        so_far.curvature + (shallower * shallower * shallower * per_spacing * per_spacing) * difference.xy,
        so_far.advected + select(0.0, advection_weight(own.velocity, axis, outward), other.x > 0.0) * difference.zw,
        so_far.divergence + (0.5 * outward * per_spacing) * (own.velocity[axis] + other.y) * through,
        max(so_far.mark, select(0.0, spread, other.x > 0.0)),
        so_far.has_cliff | ((other.x > 0.0) & (abs(rise) > 0.5 * max(own.depth, other.x))),
    );
}

fn mean_velocity_at(place: vec2i) -> vec2f {
    let index = cell_index(vec2u(clamp(place, vec2(0), vec2i(domain.size) - 1)));
    return mean_flow(state[index], stepped[index]).yz;
}

// How fast the water converges on a place, over a distance of one depth. A breaking wave is that wide, and the splash
// of a stone is not.
fn broad_convergence(place: vec2i, depth: f32) -> f32 {
    let reach = vec2i(clamp(floor(0.5 * depth / domain.cell + 0.5), vec2(1.0), vec2f(domain.size)));
    let along_x = mean_velocity_at(place - vec2(reach.x, 0)).x - mean_velocity_at(place + vec2(reach.x, 0)).x;
    let along_y = mean_velocity_at(place - vec2(0, reach.y)).y - mean_velocity_at(place + vec2(0, reach.y)).y;
    return length(max(vec2(along_x, along_y), vec2(0.0)));
}

fn is_beside_open_boundary(place: vec2u) -> bool {
    let is_at_side = vec4(place.x == 0u, place.x == domain.size.x - 1u, place.y == 0u, place.y == domain.size.y - 1u);
    return any(is_at_side & (flow.sides != vec4(WALL)) & (flow.sides != vec4(PERIODIC)));
}

// The cell's new mark. It is 1 where the flow is supercritical, at a cliff and where a wave breaks, and it then fades in
// the time that a wave takes to travel two depths.
fn new_mark(place: vec2u, own: Cell, around: Surroundings) -> f32 {
    let depth = max(own.depth, WET);
    let celerity = step.root_gravity * sqrt(depth);
    var is_marked = (own.depth == 0.0) | around.has_cliff | (dot(own.velocity, own.velocity) > domain.gravity * depth);
    if !is_marked && -around.divergence > 0.4 * celerity {
        is_marked = broad_convergence(vec2i(place), depth) > 0.25 * celerity;
    }
    let faded = max(own.mark, around.mark) - 0.5 * step.dt * celerity / depth;
    return select(max(faded, select(0.0, BOUNDARY_MARK, is_beside_open_boundary(place))), 1.0, is_marked);
}

fn press(place: vec2u, own: Cell, around: Surroundings) -> Pressed {
    let mark = new_mark(place, own, around);
    let depth = max(own.depth, WET);
    // One over the step that the Courant condition allows, which sets the speed of sound even in a shortened step.
    let rate = 2.0 * step.spreading.x / domain.cell.x;
    let stiffness = 1.0 + (2.0 * A + 4.0 * B) * (depth * depth * dot(1.0 / domain.cell, 1.0 / domain.cell));
    let imbalance = around.divergence + own.pressures.xy - B * (around.curvature / depth);
    let change = (-2.0 * step.dt * rate * rate * depth) * A * imbalance / stiffness;
    let pressure = own.pressures.zw + around.advected + change;
    // The water feels the pressure a quarter of a step ahead, which damps the sound.
    let felt = select(pressure + 0.25 * change, vec2(0.0), mark > 0.0);
    let lift = felt * (0.5 * step.dt / depth) / A;
    return Pressed(select(vec4(own.pressures.xy + lift, pressure), vec4(0.0), mark > 0.0), lift, felt.x + felt.y, mark);
}

// What one neighbour adds to the discharge along the axis (x), and to the vertical velocities by advection (yz).
// `bed_rise` is the height of its bed above the cell's own.
fn push_from(own: Pusher, velocity: vec2f, other: Pusher, bed_rise: f32, axis: u32, outward: f32) -> vec3f {
    let rise = felt_rise(bed_rise + (other.x - own.x), own.x, other.x);
    let force = depth_at_face(own.x, other.x) * (other.y - own.y) + 0.5 * rise * (own.y + other.y);
    let change = vec3(-0.5 * outward * step.pace[axis] * force, advection_weight(velocity, axis, outward) * (other.zw - own.zw));
    return select(vec3(0.0), change, min(own.x, other.x) > 0.0);
}

// A cell that has been pushed from the west, the east and the south, and waits for the row north of it.
struct Waiting {
    pusher: Pusher,
    water: Water,
    pressures: Pressures,
    velocity: vec2f,
    bed: f32,
    mark: f32,
}

// Copies a strip as it is. A step that takes no time must change nothing, not even the spread of the marks.
fn keep_strip(x: u32, south: i32, north: i32) {
    for (var y = south; y < north; y++) {
        let index = cell_index(vec2(x, u32(y)));
        next[index] = state[index];
        next_pressures[index] = pressures[index];
        next_marks[index] = marks[index];
    }
}

@compute @workgroup_size(THREADS)
fn press_strip(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let strips_across = (domain.size.x + WIDTH - 1u) / WIDTH;
    let x = i32(unfolded(group) % strips_across * WIDTH + lane) - i32(HALO);
    let south = i32(unfolded(group) / strips_across * HEIGHT);
    let north = min(south + i32(HEIGHT), i32(domain.size.y));
    // For a lane of the west halo, the unsigned subtraction wraps round to a large number.
    let stores = lane - HALO < WIDTH && u32(x) < domain.size.x;
    if step.dt == 0.0 || south >= north {
        keep_strip(u32(x), south, select(south, north, stores));
        return;
    }
    let column = wrapped(X, x);
    let beside = min(vec2(lane - 1u, lane + 1u), vec2(THREADS - 1u));

    var behind = as_cell(load(column, wrapped(Y, south - 2)));
    var own = as_cell(load(column, wrapped(Y, south - 1)));
    var coming = load(column, wrapped(Y, south));
    var waiting = Waiting();
    for (var y = south - 1; y <= north; y++) {
        let ahead = as_cell(coming);
        coming = load(column, wrapped(Y, min(y + 2, north + 1)));

        shared_neighbours[lane] = as_neighbour(own, X);
        shared_pressures[lane] = own.pressures;
        workgroupBarrier();
        let west = shared_neighbours[beside.x];
        let east = shared_neighbours[beside.y];
        var around = with_neighbour(Surroundings(), own, west, shared_pressures[beside.x], X, -1.0);
        around = with_neighbour(around, own, east, shared_pressures[beside.y], X, 1.0);
        around = with_neighbour(around, own, as_neighbour(behind, Y), behind.pressures, Y, -1.0);
        around = with_neighbour(around, own, as_neighbour(ahead, Y), ahead.pressures, Y, 1.0);
        let pressed = press(vec2(column.x, wrapped(Y, y).x), own, around);
        let pusher = as_pusher(own, pressed);
        shared_pushers[lane] = pusher;
        workgroupBarrier();

        if stores && y > south {
            let last = push_from(waiting.pusher, waiting.velocity, pusher, own.bed - waiting.bed, Y, 1.0);
            let index = cell_index(vec2u(vec2(x, y - 1)));
            next[index] = waiting.water + vec4(0.0, 0.0, last.x, 0.0);
            next_pressures[index] = select(waiting.pressures + vec4(last.yz, 0.0, 0.0), vec4(0.0), waiting.mark > 0.0);
            next_marks[index] = waiting.mark;
        }
        let along_x = push_from(pusher, own.velocity, shared_pushers[beside.x], west.z - own.bed, X, -1.0)
            + push_from(pusher, own.velocity, shared_pushers[beside.y], east.z - own.bed, X, 1.0);
        let along_y = push_from(pusher, own.velocity, waiting.pusher, waiting.bed - own.bed, Y, -1.0);
        let water = own.after + vec4(0.0, along_x.x, along_y.x, 0.0);
        let risen = pressed.pressures + vec4(pressed.lift + along_x.yz + along_y.yz, 0.0, 0.0);
        waiting = Waiting(pusher, water, risen, own.velocity, own.bed, pressed.mark);
        behind = own;
        own = ahead;
    }
}
