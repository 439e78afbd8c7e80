// Advances the shallow-water equations of `scheme.wgsl` by a whole time step in one dispatch.
//
// A workgroup updates a strip of WIDTH by HEIGHT cells. Each thread takes one column and marches north along it, a row
// at a time. It keeps the neighbours along y in registers, and exchanges the neighbours along x with the adjacent
// threads through workgroup memory. Strips that are dry and have no water nearby are skipped.
//
// The scheme's own file, in `march/`, provides `walk_north` and `HALO`. The halo is the number of extra columns and
// rows that are loaded on each side of a strip. Their own results lack neighbours, and are not stored.

#include "gpu/thread.wgsl"
#include "sims/shallow/scheme.wgsl"
#include "sims/shallow/end_step.wgsl"
#include $march

// The size of the strip that a workgroup updates, in cells and without the halo.
override WIDTH: u32;
override HEIGHT: u32;
// If this is set and the grid is CLOSED, all strips run the same code. Otherwise, strips far from every boundary run a
// faster copy that has no boundary handling.
override ONE_PATH: bool;
override THREADS = WIDTH + 2u * HALO;

// These buffers are only read. They are declared writable because NVIDIA's compiler delays a load from a read-only
// buffer until its first use, which would defeat the prefetch and make every row wait for memory.
@group(0) @binding(3) var<storage, read_write> ground: array<f32>;
@group(0) @binding(4) var<storage, read_write> state: array<Water>;
// For each strip, the value of `step.launch` from which it can be skipped as dry land with no water nearby. Zero means
// that the strip has not been visited yet.
@group(0) @binding(8) var<storage, read_write> asleep_from: array<atomic<u32>>;

// Along x a cell needs its neighbours' values, then their faces, then their fluxes.
var<workgroup> shared_values: array<vec4f, THREADS>;
var<workgroup> shared_remainders: array<f32, THREADS>;
var<workgroup> shared_faces: array<Face, THREADS>;
var<workgroup> shared_fluxes: array<Flux, THREADS>;
// Whether the strip must be computed. It is atomic because Metal's compiler may otherwise read it before the barrier.
var<workgroup> is_awake: atomic<u32>;

// The rows that this thread stores: the first, and one past the last. The range is empty for a thread in the halo.
var<private> own_rows: vec2i;

fn owns(row: i32) -> bool {
    return row >= own_rows.x && row < own_rows.y;
}

// A cell part of the way through a time step. `sum` has its change of depth since the step began, and its x and y
// discharges so far.
struct Pending {
    cell: Cell,
    sum: vec3f,
}

fn share_cell(lane: u32, cell: Cell) {
    shared_values[lane] = cell.values;
    shared_remainders[lane] = cell.remainder;
}

fn shared_cell(lane: u32) -> Cell {
    return Cell(shared_values[lane], shared_remainders[lane]);
}

// The threads to the west and to the east. At an end of the strip a thread gets the last one, and its result is not used.
fn lanes_beside(lane: u32) -> vec2u {
    return min(vec2(lane - 1u, lane + 1u), vec2(THREADS - 1u));
}

// Records in the ledger the discharges through a cell's west and east faces, if those are on a boundary. `share` is
// their weight in the time step.
fn note_row_crossings(place: vec2i, discharges: vec2f, share: f32) {
    if owns(place.y) {
        note_crossing(X, false, place, discharges.x, share);
        note_crossing(X, true, place, -discharges.y, share);
    }
}

// Records in the ledger the discharge through a cell's south face, if that is on a boundary.
fn note_column_crossing(place: vec2i, discharge: f32, share: f32) {
    if owns(place.y) {
        note_crossing(Y, false, place, discharge, share);
    }
    if owns(place.y - 1) {
        note_crossing(Y, true, place - vec2(0, 1), -discharge, share);
    }
}

// Turns the result of one stage or sweep into the input of the next. The whole change of depth goes into the remainder
// of the surface's height, where it is not rounded away.
fn handed_on(stepped: Pending) -> Pending {
    let change = max(stepped.sum.x, -stepped.cell.values.x);
    let depth = stepped.cell.values.x + change;
    let discharge = settled_discharge(depth, stepped.sum.yz);
    let cell = Cell(vec4(depth, velocity(depth, discharge), stepped.cell.values.w), stepped.cell.remainder + change);
    return Pending(cell, vec3(change, discharge));
}

// Keeps this strip and the eight around it awake. Water moves at most `HALO` cells in a time step, so it can reach no
// others. Each of them runs for two more steps, so that both state buffers are dry there before the strip is skipped.
fn wake_neighbours(strip: vec2u, strips: vec2u) {
    for (var k = 0u; k < 9u; k++) {
        let near = min(max(strip + vec2(k % 3u, k / 3u), vec2(1u)) - 1u, strips - 1u);
        atomicStore(&asleep_from[near.y * strips.x + near.x], step.launch + 3u);
    }
}

fn may_get_water(strip: vec2u, strips: vec2u) -> bool {
    // The last strip may be too narrow to keep water from the boundary out of the strip before it, so both count.
    let at_side = vec4(strip.x == 0u, strip.x + 2u >= strips.x, strip.y == 0u, strip.y + 2u >= strips.y);
    let from_outside = any(at_side & (flow.sides >= vec4(PERIODIC)));
    let index = strip.y * strips.x + strip.x;
    // A strip that has not been visited yet runs for two steps, to find out whether it has water.
    if atomicLoad(&asleep_from[index]) == 0u {
        atomicMax(&asleep_from[index], step.launch + 2u);
    }
    // Rain and springs keep every strip awake. So do strips that are so small that water could cross one in a step.
    return from_outside || flow.rain + flow.pouring > 0.0 || min(WIDTH, HEIGHT) < HALO || step.launch < atomicLoad(&asleep_from[index]);
}

// The state that a thread carries along its column: the column as `inside` returns it, the prefetched water and bed of
// the next row with its index and the signs for its discharges, and the fastest signal speeds so far.
var<private> own_column: vec2u;
var<private> coming: Water;
var<private> coming_bed: f32;
var<private> coming_index: u32;
var<private> coming_signs: vec2f;
var<private> own_speeds: vec2u;

fn ask_for(origin: Origin) {
    coming = water_at(origin.index);
    coming_bed = ground[origin.index];
    coming_index = origin.index;
    coming_signs = origin.signs;
}

// Returns the prefetched cell at `place`, and starts loading the cell north of it to hide the memory latency.
fn receive(place: vec2i, near_side: bool) -> Pending {
    let water = coming * vec4(1.0, coming_signs, 1.0);
    let bed = coming_bed;
    ask_for(origin_at(own_column, select(vec2(u32(place.y + 1), 0u), inside(Y, place.y + 1), near_side)));
    return Pending(as_cell(water, bed), vec3(0.0, water.yz));
}

// What `finish` needs to store a cell. It is loaded early to hide the memory latency.
struct Unfinished {
    index: u32,
    peaks: vec2f,
}

fn unfinished(row: i32, near_side: bool) -> Unfinished {
    let index = cell_index(vec2(own_column.x, u32(select(row, clamp(row, 0, i32(domain.size.y) - 1), near_side))));
    // The halo has no use for its peaks, so it loads those of cell 0, which stay in the cache.
    return Unfinished(index, peaks_at(select(0u, index, owns(row))));
}

fn finish(cell: Unfinished, start: Water, change: f32, discharge: vec2f) {
    let result = settled(start, change, discharge, rain_on(cell.index));
    next[cell.index] = result;
    track_peaks(cell.index, result.x, cell.peaks);
    own_speeds = max(own_speeds, signal_speeds(result.xyz, step.root_gravity));
}

// The code is compiled twice. `near_side` is true in the copy that handles boundaries, and false in the quicker copy.
fn walk_strip(strip: vec2u, lane: u32, near_side: bool) {
    let x = i32(strip.x * WIDTH + lane) - i32(HALO);
    // For a lane of the west halo, the unsigned subtraction wraps round to a large number.
    let finishes = lane - HALO < WIDTH && u32(x) < domain.size.x;
    let south = i32(strip.y * HEIGHT);
    let north = min(south + i32(HEIGHT), i32(domain.size.y));
    own_column = select(vec2(u32(x), 0u), inside(X, x), near_side || CLOSED);
    own_rows = vec2(south, select(south, north, finishes));
    ask_for(origin_of(vec2(x, south - i32(HALO)), near_side || CLOSED));
    walk_north(lane, x, south, north, near_side);
}

@compute @workgroup_size(THREADS)
fn step_strip(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let strips = (domain.size + vec2(WIDTH, HEIGHT) - 1u) / vec2(WIDTH, HEIGHT);
    let strip = vec2(unfolded(group) % strips.x, unfolded(group) / strips.x);
    clear_speeds(lane);
    if lane == 0u {
        atomicStore(&is_awake, u32(strip.y < strips.y && may_get_water(strip, strips)));
    }
    if workgroupUniformLoad(&is_awake) == 0u {
        return;
    }

    // The margin allows for the row that is prefetched. In a CLOSED grid, the quicker copy can also mirror or wrap its
    // columns, because each thread keeps the same one.
    let near = nears_sides(strip * vec2(WIDTH, HEIGHT), vec2(WIDTH, HEIGHT), 2u * HALO);
    if select(any(near), near.y || ONE_PATH, CLOSED) {
        walk_strip(strip, lane, true);
    } else {
        walk_strip(strip, lane, false);
    }
    if report_speeds(lane, own_speeds) {
        wake_neighbours(strip, strips);
    }
}
