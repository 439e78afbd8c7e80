// Begins a time step of the shallow-water solver. A single thread chooses the step's length, advances the clock, and
// fills in `Step` for the other kernels. The length follows the CFL condition, with the fastest signal speeds that the
// last step found:
//
//     dt (max(|u| + sqrt(g h)) / dx + max(|v| + sqrt(g h)) / dy) <= Courant number
//
// On a sphere, dx is that of the narrowest row. Steep slopes, rain and inflowing boundaries shorten the step further.
//
// Twin: `stable_step` in `src/sims/shallow/solver/reference/mod.rs`. It leaves out the limits for rain and inflow.

#include "primitives/clock.wgsl"
#include "sims/shallow/flow.wgsl"
#include "sims/shallow/ledger.wgsl"

// True if x and y are swept separately (dimensional splitting), so that each may use the whole Courant number.
override SPLIT: bool;

// The time step in seconds when nothing moves and nothing is about to.
const LONGEST_STEP = 10.0;
// The same on a sphere, where a wave may take minutes to cross a cell.
const LONGEST_STEP_ON_SPHERE = 120.0;

@group(0) @binding(2) var<storage, read_write> step: Step;
@group(0) @binding(3) var<storage, read_write> clock: Clock;
// The f32 bits of the fastest signal speeds along x and y, in m/s.
@group(0) @binding(4) var<storage, read_write> fastest: vec2u;
// The time series of the boundaries and of the rain. Each row is a time in seconds and a value: a level in m, a
// discharge in m^2/s, or a rate of rain in m/s.
@group(0) @binding(5) var<storage, read> series: array<vec2f>;

// The last of some rows that is not after `time`, or the first if they all are.
fn row_among(first: u32, last: u32, time: f32) -> u32 {
    var low = first;
    var high = last;
    while low < high {
        let middle = (low + high + 1u) / 2u;
        if series[middle].x <= time {
            low = middle;
        } else {
            high = middle - 1u;
        }
    }
    return low;
}

fn row_at(side: u32, time: f32) -> u32 {
    return row_among(flow.first_row[side], flow.last_row[side], time);
}

// The depth of rain that falls in `dt` seconds from `now`. Each row's rate holds until the next row.
fn rain_during(now: f32, dt: f32) -> f32 {
    var row = row_among(flow.first_rain_row, flow.last_rain_row, now);
    var done = 0.0;
    var depth = 0.0;
    for (; row < flow.last_rain_row && series[row + 1u].x - now < dt; row++) {
        let until = series[row + 1u].x - now;
        depth += series[row].y * (until - done);
        done = until;
    }
    return depth + series[row].y * (dt - done);
}

// Interpolates a boundary's series at `time`. After the series ends its last value holds, except that a wave boundary
// returns to the still level.
fn drive(side: u32, time: f32) -> f32 {
    let row = row_at(side, time);
    if row == flow.last_row[side] {
        return select(series[row].y, flow.still_level[side], flow.sides[side] == WAVE && time > series[row].x);
    }
    let span = series[row + 1u] - series[row];
    return series[row].y + span.y * saturate((time - series[row].x) / max(span.x, 1e-30));
}

// The signal speed of the water that a boundary brings in. `fastest` does not include it while the grid is dry.
fn incoming_speed(side: u32, value: f32) -> f32 {
    if flow.sides[side] == DISCHARGE {
        return 2.0 * pow(domain.gravity * max(value, 1e-30), 1.0 / 3.0);
    }
    return sqrt(domain.gravity * max(value - flow.lowest_bed[side], 0.0));
}

// Combines rates along x and y: their sum, or the larger of the two if the axes are swept separately.
fn combined(rates: vec2f) -> f32 {
    return select(rates.x + rates.y, max(rates.x, rates.y), SPLIT);
}

fn stable_step(now: f32) -> f32 {
    var speeds = bitcast<vec2f>(fastest);
    var longest = select(LONGEST_STEP_ON_SPHERE, LONGEST_STEP, domain.row_angle == 0.0);
    for (var side = 0u; side < 4u; side++) {
        if flow.sides[side] >= LEVEL {
            let row = row_at(side, now);
            let next = min(row + 1u, flow.last_row[side]);
            let incoming = incoming_speed(side, max(drive(side, now), series[next].y));
            speeds = max(speeds, select(vec2(incoming, 0.0), vec2(0.0, incoming), side >= 2u));
            // On a dry grid, nothing else stops a long time step from skipping the next rows of the series.
            if next > row && all(fastest == vec2(0u)) {
                longest = min(longest, max(series[next].x - series[row].x, 1e-3));
            }
        }
    }
    // Solve dt (waves + dt falling) = Courant number for dt. `falling` allows for the speed that water gains on the
    // steepest slope during the step. Without it, a sheet of water at rest on a hillside would outrun the time step.
    let cell = domain.cell * vec2(domain.narrowest, 1.0);
    let waves = combined(speeds / cell);
    let falling = domain.gravity * combined(flow.steepest / cell);
    let moving = 2.0 * flow.courant / max(waves + sqrt(waves * waves + 4.0 * falling * flow.courant), 1e-20);
    // The same condition for the waves in the depth that rain and springs add during the step.
    let rising = sqrt(domain.gravity * (flow.rain + flow.pouring));
    let raining = pow(flow.courant / max(combined(1.0 / cell) * rising, 1e-20), 2.0 / 3.0);
    return min(min(moving, raining), longest);
}

// A signal speed above this limit means that the solver has become unstable. The limit grows with the water that has
// been added, because deeper water rightly carries faster waves.
fn speed_limit(now: f32) -> f32 {
    let risen = ledger[RAIN_TALLY].x + ledger[RAIN_TALLY].y + flow.filling * now;
    return flow.speed_limit + 2.0 * sqrt(domain.gravity * max(risen, 0.0));
}

@compute @workgroup_size(1)
fn begin_step() {
    var time = clock;
    let now = in_seconds(time.now);
    if max(fastest.x, fastest.y) > bitcast<u32>(speed_limit(now)) {
        time.fault = 1u;
    }
    let natural = stable_step(now);
    let number = time.steps;
    let elapsed = tick(&time, natural * flow.time_scale);
    let dt = elapsed / flow.time_scale;
    clock = time;

    // `step` is loaded and stored only once, because DirectX's older compiler, FXC, merges stores to adjacent members
    // and moves them past loads.
    var own = with_length(step, dt);
    for (var side = 0u; side < 4u; side++) {
        if flow.sides[side] >= LEVEL {
            let is_own = vec4(0u, 1u, 2u, 3u) == vec4(side);
            own.drives[0] = select(own.drives[0], vec4(drive(side, now)), is_own);
            own.drives[1] = select(own.drives[1], vec4(drive(side, now + elapsed)), is_own);
            own.drives[2] = select(own.drives[2], vec4(drive(side, now + 0.5 * elapsed)), is_own);
        }
    }
    let rain = rain_during(now, dt);
    enter(RAIN_TALLY, rain, number);
    own.number = number;
    own.rain = rain;
    own.end_time = now + elapsed;
    own.launch += 1u;
    own.spreading = 0.5 * domain.cell / natural;
    step = own;
    fastest = vec2(0u);
}
