// Brings the running averages of `averages.wgsl` up to date. The threads stride through the cells.
//
// It is checked against the exact averages of a regular wave.

#include "gpu/thread.wgsl"
#include "sims/shallow/waves/averages.wgsl"
#include "sims/shallow/waves/cadence.wgsl"

const THREADS = 128u;
// Mirrored in `averages.rs`.
const CELLS_PER_THREAD = 8u;

@group(0) @binding(2) var<storage, read> state: array<Water>;
@group(0) @binding(3) var<storage, read_write> averages: array<Averages>;
// The time constant of each filter, in seconds.
@group(0) @binding(4) var<uniform> averaging_time: f32;

@compute @workgroup_size(THREADS)
fn average(thread: Thread) {
    if !is_update_due() {
        return;
    }
    let share = min(update_interval() / averaging_time, 1.0);
    let first = group_index(thread) * THREADS * CELLS_PER_THREAD;
    for (var index = first + thread.lane; index < min(first + THREADS * CELLS_PER_THREAD, domain.cells); index += THREADS) {
        let water = state[index];
        var own = averages[index];
        // A cell that has no averages yet starts from its present depth.
        if own.twice.x == 0.0 {
            own = Averages(vec4(water.x, 0.0, 0.0, 0.0), vec4(water.x, 0.0, 0.0, 0.0));
        }
        let elevation = (water.x - own.twice.x) + water.w;
        own.once += share * (vec4(water.xyz, elevation * elevation) - own.once);
        own.twice += share * (own.once - own.twice);
        averages[index] = own;
    }
}
