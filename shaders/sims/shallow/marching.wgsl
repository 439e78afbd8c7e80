// A whole second-order Runge-Kutta step in one pass. Threads stand side by side, and each walks north
// up a column, keeping what lies along y in registers. The second stage trails the first by two rows,
// so its input never reaches memory. Each stage spoils two columns and rows at each end of a strip.

#include "gpu/thread.wgsl"
#include "sims/shallow/scheme.wgsl"
#include "sims/shallow/end_step.wgsl"

// The cells that a workgroup finishes.
override WIDTH: u32;
override HEIGHT: u32;
const HALO = 4u;
override THREADS = WIDTH + 2u * HALO;
override SLOTS = 2u * THREADS;

// For each strip, the launch from which it can be skipped as dry land with no water near. Zero
// means that it has not been looked at.
@group(0) @binding(8) var<storage, read_write> asleep_from: array<atomic<u32>>;

// Along x a cell needs its neighbours' values, then their faces, then their fluxes. Three successive
// rows pass one of each, so that one barrier serves them all. Each stage has its own half.
var<workgroup> shared_cells: array<Cell, SLOTS>;
var<workgroup> shared_faces: array<Face, SLOTS>;
var<workgroup> shared_fluxes: array<Flux, SLOTS>;
var<workgroup> is_awake: u32;

// The rows that this thread finishes: the first, and one past the last.
var<private> own_rows: vec2i;

fn owns(row: i32) -> bool {
    return row >= own_rows.x && row < own_rows.y;
}

// What a stage remembers of the last row that it was given, and of the one before.
struct Column {
    last: Cell,
    last_discharge: vec2f,
    last_faces: Faces,
    last_west_bed: f32,
    before: Cell,
    before_discharge: vec2f,
    before_north: Face,
    before_west_flux: Flux,
    before_gain: vec3f,
}

// Takes in the cell at `place`, and returns an Euler step of the one two rows south, with its bed.
fn march(column: ptr<function, Column>, stage: u32, lane: u32, place: vec2i, water: vec3f, bed: f32, near_side: bool) -> vec4f {
    let was = *column;
    let cell = as_cell(water, bed);
    let own = stage * THREADS + lane;
    let west = stage * THREADS + max(lane, 1u) - 1u;
    let east = stage * THREADS + min(lane + 1u, THREADS - 1u);
    shared_cells[own] = cell;
    shared_faces[own] = was.last_faces.high;
    shared_fluxes[own] = was.before_west_flux;
    workgroupBarrier();

    let along_x = Spot(X, place.x, stage, near_side);
    let along_y = Spot(Y, place.y - 1, stage, near_side);
    let west_cell = shared_cells[west];
    let faces = faces_of(along_x, west_cell, cell, shared_cells[east]);
    let west_flux = flux_at(along_x, shared_faces[west], was.last_faces.low, vec2(was.last_west_bed, was.last.w));
    let upright = faces_of(along_y, was.before.xzyw, was.last.xzyw, cell.xzyw);
    let south_flux = flux_at(along_y, was.before_north, upright.low, vec2(was.before.w, was.last.w));

    if near_side && owns(place.y - 1) {
        note_crossing(X, false, place - vec2(0, 1), west_flux.x, 0.5);
        note_crossing(Y, false, place - vec2(0, 1), south_flux.x, 0.5);
    }
    if near_side && owns(place.y - 2) {
        note_crossing(X, true, place - vec2(0, 2), -shared_fluxes[east].x, 0.5);
        note_crossing(Y, true, place - vec2(0, 2), -south_flux.x, 0.5);
    }

    let per_metre = 1.0 / domain.cell;
    let last_gain = gain(west_flux, was.last_faces) * per_metre.x + gain(south_flux, upright).xzy * per_metre.y;
    *column = Column(cell, water.yz, faces, west_cell.w, was.last, was.last_discharge, upright.high, west_flux, last_gain);

    let rate = was.before_gain - loss(shared_fluxes[east]) * per_metre.x - loss(south_flux).xzy * per_metre.y;
    let stepped = vec3(was.before.x, was.before_discharge) + step.dt * rate;
    return vec4(stepped.x, stepped.yz * kept_by_friction(was.before, place - vec2(0, 2), near_side), was.before.w);
}

// Water moves at most four cells a step, so it can reach only these. Each then runs twice more,
// which leaves both copies of the state dry before it sleeps.
fn wake_neighbours(strip: vec2u, strips: vec2u) {
    for (var k = 0u; k < 9u; k++) {
        let near = min(max(strip + vec2(k % 3u, k / 3u), vec2(1u)) - 1u, strips - 1u);
        atomicStore(&asleep_from[near.y * strips.x + near.x], step.launch + 3u);
    }
}

fn may_get_water(strip: vec2u, strips: vec2u) -> bool {
    // The last strip may be too narrow to shield the one before it.
    let at_side = vec4(strip.x == 0u, strip.x + 2u >= strips.x, strip.y == 0u, strip.y + 2u >= strips.y);
    let from_outside = any(at_side & (flow.sides >= vec4(PERIODIC)));
    let index = strip.y * strips.x + strip.x;
    if atomicLoad(&asleep_from[index]) == 0u {
        atomicMax(&asleep_from[index], step.launch + 2u);
    }
    return from_outside || flow.rain + flow.pouring > 0.0 || min(WIDTH, HEIGHT) < HALO || step.launch < atomicLoad(&asleep_from[index]);
}

// Steps one strip, and returns the fastest signals in this thread's column.
fn walk_north(strip: vec2u, lane: u32, near_side: bool) -> vec2u {
    let x = i32(strip.x * WIDTH + lane) - i32(HALO);
    let column = select(u32(x), inside(X, x), near_side);
    let finishes = lane - HALO < WIDTH && u32(x) < domain.size.x;
    let south = i32(strip.y * HEIGHT);
    let north = min(south + i32(HEIGHT), i32(domain.size.y));

    own_rows = vec2(south, select(south, north, finishes));

    var first_stage = Column();
    var second_stage = Column();
    var speeds = vec2(0u);
    var loaded = index_inside(vec2(x, south - i32(HALO)), near_side);
    var coming = vec4(water_at(loaded), ground[loaded]);
    for (var rows = south - i32(HALO); rows < north + i32(HALO); rows += 2) {
        #unroll 2
        for (var k = 0u; k < 2u; k++) {
            let y = rows + i32(k);
            let arrived = coming;
            // Asked for now, so that they have arrived when they are needed.
            loaded = cell_index(vec2(column, select(u32(y + 1), inside(Y, y + 1), near_side)));
            coming = vec4(water_at(loaded), ground[loaded]);
            let done = y - i32(HALO);
            let index = cell_index(vec2(column, u32(clamp(done, south, north - 1))));
            let first = water_at(index);
            let greatest = peaks[index];

            let predicted = march(&first_stage, 0u, lane, vec2(x, y), arrived.xyz, arrived.w, near_side);
            let corrected = march(&second_stage, 1u, lane, vec2(x, y - 2), settled(predicted.xyz), predicted.w, near_side);
            if owns(done) {
                let result = settled(first + 0.5 * (corrected.xyz - first)) + vec3(step.rain, 0.0, 0.0);
                store_water(index, result);
                track_peaks(index, result.x, greatest);
                speeds = max(speeds, signal_speeds(result));
            }
        }
    }
    return speeds;
}

@compute @workgroup_size(THREADS)
fn step_strip(thread: Thread) {
    let strips = (domain.size + vec2(WIDTH, HEIGHT) - 1u) / vec2(WIDTH, HEIGHT);
    let strip = vec2(group_index(thread) % strips.x, group_index(thread) / strips.x);
    clear_speeds(thread.lane);
    if thread.lane == 0u {
        is_awake = u32(strip.y < strips.y && may_get_water(strip, strips));
    }
    if workgroupUniformLoad(&is_awake) == 0u {
        return;
    }

    var speeds: vec2u;
    // The margin allows for the rows that are loaded ahead.
    if nears_side(strip * vec2(WIDTH, HEIGHT), vec2(WIDTH, HEIGHT), 2u * HALO) {
        speeds = walk_north(strip, thread.lane, true);
    } else {
        speeds = walk_north(strip, thread.lane, false);
    }
    if report_speeds(thread.lane, speeds) {
        wake_neighbours(strip, strips);
    }
}
