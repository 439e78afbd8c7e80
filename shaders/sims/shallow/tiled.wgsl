// One Runge-Kutta stage of the shallow-water equations in `scheme.wgsl`, for any of the fluxes and integrators. With U
// the state (h, hu, hv) and L(U) its rate of change, a stage computes
//
//     next = start + w (state + dt L(state) - start),    w = TWELFTHS / 12
//
// A workgroup loads a tile of WIDTH by HEIGHT cells, with a halo two cells wide, into workgroup memory. Each thread
// then updates one cell, and computes the fluxes through all four of its faces. Every flux is thus computed twice, but
// sharing the fluxes between threads costs more in barriers than it saves.
//
// Twin: `euler_step` in `src/sims/shallow/solver/reference/mod.rs`.

#include "gpu/thread.wgsl"
#include "sims/shallow/scheme.wgsl"
#include "sims/shallow/end_step.wgsl"

override WIDTH: u32;
override HEIGHT: u32;
// The weight w in the equation above, in twelfths. At 12 the stage is a plain Euler step from `state`.
override TWELFTHS: u32;
// The weight of this stage's fluxes in the whole time step, also in twelfths.
override WEIGHT: u32;
// True if the state at the start of the time step is in `next`, not in `start`.
override IN_PLACE: bool;
// The row of `step.drives` for this stage's time.
override MOMENT: u32;
// 0 for both axes at once; 1 and 2 for the first and second sweep of a split step.
override SWEEP: u32;
override ENDS_STEP: bool;
// True to run the same code in every tile. Otherwise tiles far from any boundary run a faster copy without boundary
// tests. A software driver executes both sides of a branch, so the second copy would only slow it down.
override ONE_PATH: bool;

override THREADS = WIDTH * HEIGHT;
override PITCH = WIDTH + 4u;
override LOADED = PITCH * (HEIGHT + 4u);
// The halo is the two rows or columns beyond each edge of the tile. Its corners are never read, so they are not loaded.
override HALO_CELLS = 4u * (WIDTH + HEIGHT);

@group(0) @binding(3) var<storage, read> ground: array<f32>;
@group(0) @binding(4) var<storage, read> state: array<Water>;
@group(0) @binding(8) var<storage, read> start: array<Water>;

// The members of `Cell` are in separate arrays, because an array of structs would be padded.
var<workgroup> tile_values: array<vec4f, LOADED>;
var<workgroup> tile_remainders: array<f32, LOADED>;

fn slot_in_tile(within: vec2i) -> u32 {
    return u32(within.y + 2) * PITCH + u32(within.x + 2);
}

// The position of halo cell `number` relative to the tile's corner. The rows below and above the tile are numbered
// first, and then the columns beside it.
fn halo_place(number: u32) -> vec2i {
    let beside = number - 4u * WIDTH;
    let in_rows = vec2(number % WIDTH + 2u, number / WIDTH + select(0u, HEIGHT, number >= 2u * WIDTH));
    let in_columns = vec2(beside % 4u + select(0u, WIDTH, beside % 4u >= 2u), beside / 4u + 2u);
    return vec2i(select(in_columns, in_rows, number < 4u * WIDTH)) - 2;
}

fn put_in_tile(at: u32, cell: Cell) {
    tile_values[at] = cell.values;
    tile_remainders[at] = cell.remainder;
}

fn load_halo_cell(corner: vec2u, number: u32, near_side: bool) {
    let within = halo_place(number);
    let origin = origin_of(vec2i(corner) + within, near_side);
    put_in_tile(slot_in_tile(within), as_cell(water_at(origin.index) * vec4(1.0, origin.signs, 1.0), ground[origin.index]));
}

fn along(axis: u32, at: u32) -> Cell {
    return Cell(select(tile_values[at], tile_values[at].xzyw, axis == Y), tile_remainders[at]);
}

// The change that one axis's fluxes make over a time step to the depth, and to the discharges along and across that
// axis. `at` is the cell's index in the tile, and `stride` is the distance in the tile to the next cell along the axis.
fn change(spot: Spot, place: vec2i, at: u32, stride: u32) -> vec3f {
    let axis = spot.axis;
    let cells = array(along(axis, at - 2u * stride), along(axis, at - stride), along(axis, at), along(axis, at + stride), along(axis, at + 2u * stride));
    let rises = array(
        rises_around(shifted(spot, -1), cells[0], cells[1], cells[2]),
        rises_around(spot, cells[1], cells[2], cells[3]),
        rises_around(shifted(spot, 1), cells[2], cells[3], cells[4]),
    );
    var slopes = array(limited_slopes(rises[0]), limited_slopes(rises[1]), limited_slopes(rises[2]));
    if feels_steps(cells[1], rises[0]) | feels_steps(cells[2], rises[1]) | feels_steps(cells[3], rises[2]) {
        slopes = array(among_steps(slopes[0], cells[1], rises[0]), among_steps(slopes[1], cells[2], rises[1]), among_steps(slopes[2], cells[3], rises[2]));
    }
    let before = faces_of(cells[1], slopes[0]);
    let own = faces_of(cells[2], slopes[1]);
    let after = faces_of(cells[3], slopes[2]);
    var low = flux_at(spot, before.high, own.low, cells[1], cells[2]);
    var high = flux_at(shifted(spot, 1), own.high, after.low, cells[2], cells[3]);
    let is_uniform = vec2(is_at_uniform_side(spot, false), is_at_uniform_side(spot, true));
    if is_uniform.x {
        low = uniform_flux(cells[2], cells[3]);
    }
    if is_uniform.y {
        high = uniform_flux(cells[2], cells[1]);
    }
    note_flux(axis, high.x);
    if spot.may_be_at_side {
        note_crossing(axis, false, place, low.x, f32(WEIGHT) / 12.0);
        note_crossing(axis, true, place, -high.x, f32(WEIGHT) / 12.0);
    }
    var gained = gain(low, own) - loss(high);
    if any(is_uniform) {
        // No pressure acts through a UNIFORM boundary. Water that the pressure drew in would raise the pressure, and so
        // draw in still more.
        let brought = max(vec2(low.x, -high.x), vec2(0.0));
        gained.y = cells[2].values.y * gained.x + dot(brought, vec2(cells[1].values.y, cells[3].values.y) - cells[2].values.y);
    }
    return step.pace[axis] * gained;
}

// One forward Euler step with friction. Returns the change of depth, and the new x and y discharges.
fn euler_step(place: vec2i, at: u32, discharge: vec2f, near_side: bool) -> vec3f {
    // A split step sweeps x then y, and the next one y then x.
    let swept = vec2(SWEEP == 0u) | vec2((SWEEP + step.number) % 2u == 1u, (SWEEP + step.number) % 2u == 0u);
    var gained = vec3(0.0, step.dt * force());
    if swept.x {
        gained += change(Spot(X, place.x, MOMENT, near_side), place, at, 1u);
    }
    if swept.y {
        gained += change(Spot(Y, place.y, MOMENT, near_side), place, at, PITCH).xzy;
    }
    let kept = select(vec2(1.0), vec2(kept_by_friction(along(X, at), place, near_side)), swept);
    return vec3(gained.x, (discharge + gained.yz) * kept);
}

fn at_start(index: u32) -> Water {
    if IN_PLACE {
        return next[index];
    }
    return start[index];
}

@compute @workgroup_size(THREADS)
fn stage(thread: Thread) {
    let tiles_across = (domain.size.x + WIDTH - 1u) / WIDTH;
    let corner = vec2(group_index(thread) % tiles_across * WIDTH, group_index(thread) / tiles_across * HEIGHT);
    let within = vec2(thread.lane % WIDTH, thread.lane / WIDTH);
    let place = corner + within;
    let index = cell_index(min(place, domain.size - 1u));
    // These loads are issued early to hide their latency.
    couple(min(place, domain.size - 1u));
    let near_side = any(nears_sides(corner, vec2(WIDTH, HEIGHT), 2u));
    let own = origin_of(vec2i(place), near_side);
    let water = water_at(own.index) * vec4(1.0, own.signs, 1.0);
    let bed = ground[own.index];
    var first = water;
    if TWELFTHS < 12u {
        first = at_start(index);
    }
    var so_far = vec2(0.0);
    var rain = 0.0;
    if ENDS_STEP {
        so_far = peaks_at(index);
        rain = rain_on(index);
    }

    for (var number = thread.lane; number < HALO_CELLS; number += THREADS) {
        load_halo_cell(corner, number, near_side);
    }
    let at = slot_in_tile(vec2i(within));
    put_in_tile(at, as_cell(water, bed));
    clear_speeds(thread.lane);
    workgroupBarrier();

    var speeds = vec2(0u);
    if all(place < domain.size) {
        var stepped: vec3f;
        if (near_side || ONE_PATH) && !CLOSED {
            stepped = euler_step(vec2i(place), at, water.yz, true);
        } else {
            stepped = euler_step(vec2i(place), at, water.yz, false);
        }
        if TWELFTHS < 12u {
            // In f32, 1/3 and 2/3 add up to more than 1, so a weighted sum of both states would create water.
            stepped = vec3(0.0, first.yz) + f32(TWELFTHS) / 12.0 * (stepped + vec3(depth_between(first, water), -first.yz));
        }
        let result = settled(first, stepped.x, stepped.yz, rain);
        if ENDS_STEP {
            track_peaks(index, result.x, so_far);
            speeds = signal_speeds(result.xyz, step.root_gravity);
        }
        next[index] = result;
        hand_over_fluxes(index, f32(WEIGHT) / 12.0, TWELFTHS == 12u);
    }
    if ENDS_STEP {
        report_speeds(thread.lane, speeds);
    }
}
