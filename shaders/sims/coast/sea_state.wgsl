// Begins a time step of the coast, in a single workgroup. It looks up the current sea state (the waves offshore). If
// that has changed, the threads generate the random components of the new spectrum. Thread 0 then fills in `Now` for
// the other kernels.

#include "gpu/random.wgsl"
#include "primitives/clock.wgsl"
#include "sims/shallow/flow.wgsl"
#include "sims/coast/linear.wgsl"
#include "sims/coast/sea.wgsl"

override WRAPS: bool;
override STATES: u32;
// The number of rows in `record`, or 0 if the waves do not come from a record.
override RECORDED: u32;

@group(0) @binding(2) var<uniform> step: Step;
// Each row has a time, the long wave's level, and the waves' energy.
@group(0) @binding(26) var<storage, read> record: array<vec4f>;

fn state_at(time: f32) -> u32 {
    var range = vec2(0u, STATES);
    while range.y - range.x > 1u {
        let middle = (range.x + range.y) / 2u;
        range = select(vec2(range.x, middle), vec2(middle, range.y), states[middle].start <= time);
    }
    return range.x;
}

// Interpolates the record at `time`. The record repeats after its end.
fn record_at(time: f32) -> vec4f {
    // Some compilers refuse an index of -1 even where there is no record to read.
    let last = max(RECORDED, 1u) - 1u;
    let length = record[last].x;
    let within = time - length * floor(time / length);
    var range = vec2(0u, last);
    while range.y - range.x > 1u {
        let middle = (range.x + range.y) / 2u;
        range = select(vec2(range.x, middle), vec2(middle, range.y), record[middle].x <= within);
    }
    let pair = array(record[range.x], record[range.y]);
    return mix(pair[0], pair[1], saturate((within - pair[0].x) / max(pair[1].x - pair[0].x, 1e-9)));
}

fn jonswap(sea: SeaState, frequency: f32) -> f32 {
    let ratio = frequency / sea.peak;
    let off_peak = (ratio - 1.0) / select(0.09, 0.07, ratio < 1.0);
    return pow(ratio, -5.0) * exp(-1.25 * pow(ratio, -4.0)) * pow(sea.enhancement, exp(-0.5 * off_peak * off_peak));
}

fn component(number: u32, harmonic: u32) -> Component {
    let sea = states[number];
    let frequency = f32(harmonic) / settings.record_length;
    let dice = random(vec3(harmonic, number, settings.seed));
    // The sine of half the deviation from the mean direction has a symmetric beta distribution, which is sampled by
    // Ulrich's method.
    let deviation = 2.0 * asin(sqrt(one_less_exp(-log(dice.y) / sea.spread)) * cos_sin_of_turns(dice.z).x);
    // The sign follows the mean direction, so that a mirror image of the sea has a mirror image of the wave groups.
    let angle = sea.angle + select(deviation, -deviation, sea.angle < 0.0);
    var along = relative_depth(1.0 / frequency, settings.sea_depth) * cos_sin(angle).y / (TAU * settings.sea_depth);
    if WRAPS {
        along = round(along * shore_length()) / shore_length();
    }
    return Component(sqrt(sea.scale * jonswap(sea, frequency)), dice.x, along, 0.0);
}

@compute @workgroup_size(THREADS)
fn find_sea_state(@builtin(local_invocation_index) lane: u32) {
    let number = state_at(step.end_time);
    let untuned = select(0u, states[number].count, now.tuned != number + 1u);
    for (var k = lane; k < untuned; k += THREADS) {
        components[k] = component(number, states[number].first + k);
    }
    // Find how far the inward speed is above its running mean, as a depth-weighted average over the sea boundary.
    var own = vec2(0.0);
    for (var row = lane; row < row_count(); row += THREADS) {
        own += state[cell_index(cell_in(row))].x * vec2(exchange[surge_slot(SEA, cell_in(row))].y, 1.0);
    }
    storageBarrier();
    let excess = workgroup_sum(lane, own);
    if lane != 0u {
        return;
    }
    let dt = step.dt;
    let ticks = vec2(u32(fract(dt) * TICKS_PER_SECOND), u32(dt));
    // Nothing here is loaded again after it is stored, because DirectX's older compiler, FXC, merges stores to adjacent
    // members and moves them past loads.
    let time = now.time + ticks + vec2(0u, u32(ticks.x > ~now.time.x));
    let period = states[number].period;
    now.time = time;
    now.turn += u32(fract(dt / settings.record_length) * TICKS_PER_SECOND);
    now.state = number;
    now.tuned = number + 1u;
    now.dt = dt;
    let bed_moves = step.end_time > settings.bed_times.x && step.end_time <= settings.bed_times.y;
    now.bed_dt = select(0.0, settings.acceleration * dt, bed_moves);
    now.period = period;
    now.sea_sine = cos_sin(states[number].angle).y;
    now.ramp = select(1.0, saturate(in_seconds(time) / max(settings.taper, 1e-9)), settings.taper > 0.0);
    now.inflow += dt / (4.0 * period + dt) * excess.x / max(excess.y, 1e-9);
    if RECORDED > 0u {
        let recorded = record_at(in_seconds(time));
        now.recorded_level = recorded.y;
        now.recorded = recorded.z;
    }
}
