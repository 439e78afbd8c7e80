// Takes one time step's infiltration out of every wet cell. The threads stride through the grid, and each keeps a tally
// of its own, so no atomics are needed.
//
//     dh/dt = -rate, while there is water
//
// Twin: `soak` in `src/sims/shallow/solver/reference/mod.rs`.

#include "gpu/thread.wgsl"
#include "sims/shallow/change_water.wgsl"
#include "sims/shallow/flow.wgsl"

const THREADS = 128u;

override HAS_ONE_RATE: bool;

@group(0) @binding(2) var<uniform> step: Step;
// The rate of infiltration in m/s: one for each cell, or a single one for them all.
@group(0) @binding(5) var<storage, read> rates: array<f32>;
// The water that each thread has taken, as a negative depth over one cell, and the remainder that f32 rounds off it.
@group(0) @binding(6) var<storage, read_write> soaked: array<vec2f>;

@compute @workgroup_size(THREADS)
fn soak(thread: Thread) {
    let tally = thread_index(thread, THREADS);
    let tallies = arrayLength(&soaked);
    if tally >= tallies || step.dt == 0.0 {
        return;
    }
    var gained = 0.0;
    for (var cell = tally; cell < domain.cells; cell += tallies) {
        let before = water_at(cell);
        let rate = rates[select(cell, 0u, HAS_ONE_RATE)];
        if before.x > 0.0 && rate > 0.0 {
            let after = deepened(before, -rate * step.dt);
            replace_water(cell, after);
            gained += depth_between(before, after) * area_of(cell);
        }
    }
    let so_far = soaked[tally];
    soaked[tally] = exact_sum(so_far.x, evaluated(so_far.y + gained));
}
