// Removes the water that a time step has carried into cells outside the model, where the terrain has no data. The
// threads stride through a list of those cells.

#include "gpu/thread.wgsl"
#include "sims/shallow/change_water.wgsl"
#include "sims/shallow/flow.wgsl"
#include "sims/shallow/ledger.wgsl"

const THREADS = 64u;

@group(0) @binding(2) var<uniform> step: Step;
// The cells outside the model that water can reach in one time step.
@group(0) @binding(5) var<storage, read> rim: array<u32>;
@group(0) @binding(6) var<uniform> listed: u32;
@group(0) @binding(7) var<storage, read_write> peaks: array<f32>;

// This water has left the model as if through a boundary, so each thread records it in one of the boundary tallies.
@compute @workgroup_size(THREADS)
fn spill(thread: Thread) {
    let spillers = 2u * (domain.size.x + domain.size.y);
    let spiller = thread_index(thread, THREADS);
    if spiller >= spillers {
        return;
    }
    var gained = 0.0;
    for (var number = spiller; number < listed; number += spillers) {
        let cell = rim[number];
        gained -= state[cell].x * area_of(cell);
        replace_water(cell, Water());
        peaks[cell] = 0.0;
        peaks[domain.cells + cell] = -1.0;
    }
    enter(FIRST_SIDE_TALLY + spiller, gained, step.number);
}
