// Applies edits to the bed and the water in a list of cells, between two time steps. Each thread takes every POURERS-th
// entry of the list, and records the water that it added or removed in its own tally of the ledger.

#include "gpu/thread.wgsl"
#include "sims/shallow/change_water.wgsl"
#include "sims/shallow/ledger.wgsl"
#include "sims/shallow/touches.wgsl"

const THREADS = 64u;

@compute @workgroup_size(THREADS)
fn touch(thread: Thread) {
    let pourer = thread_index(thread, THREADS);
    var gained = 0.0;
    for (var number = pourer; number < listed; number += POURERS) {
        let touch = touches[number];
        ground[touch.cell] = touch.bed;
        if domain.painted != 0u {
            ground[domain.cells + touch.cell] = touch.manning;
        }
        let before = water_at(touch.cell);
        let filled = select(before, Water(touch.fill, 0.0, 0.0, 0.0), touch.fill >= 0.0);
        let after = deepened(filled, min(touch.added, filled.x));
        replace_water(touch.cell, after);
        gained += depth_between(before, after) * area_of(touch.cell);
    }
    enter(1u + pourer, gained, 0u);
}
