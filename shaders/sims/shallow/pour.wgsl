// Adds one time step's water from springs, drains and wave makers to a list of cells. Each thread takes every
// POURERS-th entry of the list, and records the water that it added in its own tally of the ledger.
//
//     dh/dt = steady + swing cos(2 pi frequency t)

#include "gpu/thread.wgsl"
#include "gpu/maths.wgsl"
#include "sims/shallow/change_water.wgsl"
#include "sims/shallow/flow.wgsl"
#include "sims/shallow/ledger.wgsl"

const THREADS = 64u;

// Mirrored in `uniforms.rs`. No cell is listed twice.
struct Inflow {
    cell: u32,
    // The rate of change of depth in m/s: its constant part, and the amplitude of its oscillating part.
    steady: f32,
    swing: f32,
    // The frequency of the oscillation, in Hz.
    frequency: f32,
}

@group(0) @binding(2) var<uniform> step: Step;
@group(0) @binding(5) var<storage, read> inflows: array<Inflow>;
@group(0) @binding(6) var<uniform> listed: u32;

@compute @workgroup_size(THREADS)
fn pour(thread: Thread) {
    let pourer = thread_index(thread, THREADS);
    var poured = 0.0;
    for (var number = pourer; number < listed && step.dt > 0.0; number += POURERS) {
        let inflow = inflows[number];
        let turn = fract(inflow.frequency * (step.end_time / flow.time_scale - 0.5 * step.dt));
        let before = water_at(inflow.cell);
        let after = deepened(before, step.dt * (inflow.steady + inflow.swing * cos(TAU * turn)));
        replace_water(inflow.cell, after);
        poured += depth_between(before, after) * area_of(inflow.cell);
    }
    enter(1u + pourer, poured, step.number);
}
