// Relaxation zones, which make waves and absorb them. A zone is a band of cells along a wall. In each time step it moves
// the water towards a target by the share
//
//     1 - exp(-rate s^2 dt),
//
// where s runs from 0 at the zone's inner edge to 1 at the wall. The target is still water, plus a sum of linear waves
// if the zone makes any. So a zone that makes waves also absorbs those that come back.
//
// Twin: `src/sims/shallow/solver/reference/zones.rs`.

#include "gpu/thread.wgsl"
#include "gpu/trigonometry.wgsl"
#include "sims/shallow/change_water.wgsl"
#include "sims/shallow/flow.wgsl"
#include "sims/shallow/ledger.wgsl"

// 0 for the west and east zones, and 1 for the south and north zones. They overlap in the corners, so they take turns.
override AXIS: u32 = 0u;
const THREADS = 32u;
// A component's frequency is a multiple of its zone's, in fixed point with this many units to 1.
const RATIO_UNIT = 16777216u;
const TICKS_PER_PERIOD = 4294967296.0;

// Mirrored in `zones.rs`.
struct Zone {
    // The width in cells, which is 0 for a side that has no zone.
    width: u32,
    // The range of `components` that it makes, not including the end.
    first_component: u32,
    end_component: u32,
    // The frequency of its waves, or of their spectrum's peak, in Hz.
    frequency: f32,
    rate: f32,
    // The still-water level as f32 rounds it, what the rounding left out, and the depth that the waves are made for.
    level: f32,
    level_remainder: f32,
    depth: f32,
}

// One regular wave. Mirrored in `zones.rs`.
struct Component {
    // The wave's phase in turns is dot(turns_per_cell, cell) + phase - frequency t.
    turns_per_cell: vec2f,
    // The discharge under each metre of its elevation, which is its velocity.
    celerity: vec2f,
    amplitude: f32,
    phase: f32,
    frequency_ratio: u32,
}

@group(0) @binding(2) var<uniform> step: Step;
@group(0) @binding(3) var<storage, read> ground: array<f32>;
@group(0) @binding(5) var<storage, read> zones: array<Zone, 4>;
@group(0) @binding(6) var<storage, read> components: array<Component>;
// The number of periods for which each zone has made waves, as (ticks, whole periods). Counting periods, and not time,
// keeps the waves continuous when their period is changed, and their phase exact in a long run.
@group(0) @binding(7) var<storage, read_write> periods: array<vec2u, 4>;

var<workgroup> gains: array<f32, THREADS>;

@compute @workgroup_size(4)
fn count_periods(@builtin(local_invocation_index) side: u32) {
    let zone = zones[side];
    let passed = zone.frequency * step.dt;
    let span = vec2(u32(fract(passed) * TICKS_PER_PERIOD), u32(passed));
    let before = periods[side];
    periods[side] = select(vec2(0u), before + span + vec2(0u, u32(span.x > ~before.x)), zone.end_component > zone.first_component);
}

// The elevation (x) and the discharge (yz) of a zone's waves at a cell. They are eased in over two periods.
fn waves_at(zone: Zone, counted: vec2u, cell: vec2u) -> vec3f {
    let part = f32(counted.x) / TICKS_PER_PERIOD;
    var sum = vec3(0.0);
    for (var number = zone.first_component; number < zone.end_component; number++) {
        let wave = components[number];
        let turned = (f32((wave.frequency_ratio * counted.y) & (RATIO_UNIT - 1u)) + f32(wave.frequency_ratio) * part) / f32(RATIO_UNIT);
        let turns = fract(dot(wave.turns_per_cell, vec2f(cell))) + wave.phase - turned;
        sum += wave.amplitude * cos_sin_of_turns(turns).x * vec3(1.0, wave.celerity);
    }
    return sum * smoothstep(0.0, 2.0, f32(counted.y) + part);
}

// Relaxes one cell, which is this many cells from the wall. Returns the depth that it gained.
fn relax_cell(zone: Zone, counted: vec2u, cell: vec2u, from_wall: u32) -> f32 {
    let index = cell_index(cell);
    let water = state[index];
    // Dry land stays dry, even if it lies below the sea.
    if water.x <= THIN {
        return 0.0;
    }
    let surface = exact_sum(ground[index], water.x);
    let to_still = evaluated(zone.level - surface.x) + (zone.level_remainder - surface.y - water.w);
    // The waves fade out where the water is less than half as deep as they were made for.
    let waves = waves_at(zone, counted, cell) * saturate(2.0 * (water.x + to_still) / zone.depth);
    let inwards = 1.0 - (f32(from_wall) + 0.5) / f32(zone.width);
    let exponent = zone.rate * inwards * inwards * step.dt;
    // For a small exponent the subtraction would lose most of its digits, so a series takes its place.
    let share = select(1.0 - exp(-exponent), exponent * (1.0 - exponent * (0.5 - exponent / 6.0)), exponent < 0.02);
    let depth = exact_sum(water.x, depth_owed(water, share * max(to_still + waves.x, -water.x)));
    let relaxed = Water(depth.x, mix(water.yz, waves.yz, share), depth.y);
    replace_water(index, relaxed);
    return depth_between(water, relaxed) * area_of(index);
}

// A workgroup takes the line of cells that runs inwards from one face of a boundary, and enters their gain in that face's
// tally.
@compute @workgroup_size(THREADS)
fn relax(thread: Thread) {
    let lines = domain.size[1u - AXIS];
    let line = group_index(thread) % lines;
    let is_needed = group_index(thread) < 2u * lines && step.dt > 0.0;
    let side = 2u * AXIS + min(group_index(thread) / lines, 1u);
    let zone = zones[side];
    var gained = 0.0;
    for (var from_wall = thread.lane; from_wall < zone.width && is_needed; from_wall += THREADS) {
        let along = select(from_wall, domain.size[AXIS] - 1u - from_wall, side % 2u == 1u);
        gained += relax_cell(zone, periods[side], select(vec2(along, line), vec2(line, along), AXIS == Y), from_wall);
    }
    gains[thread.lane] = gained;
    workgroupBarrier();
    if thread.lane == 0u && is_needed {
        var total = 0.0;
        for (var lane = 0u; lane < THREADS; lane++) {
            total += gains[lane];
        }
        enter(side_tally(side, vec2(line)), total, step.number);
    }
}
