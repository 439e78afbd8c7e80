// Finds and counts the flooded buildings. Each thread looks at one of the cells beside one building.
//
// A building has flooded if the greatest depth so far in any of those cells has reached its flood depth. That depth is
// part of the solver's state, so buildings need no state of their own for rewinding and snapshots. On a coast, a
// building also counts when the sand beside it has been dug away to below its foundations.
//
// The CPU twin is `flooded_by_the_fields`, in `buildings/tests.rs`.

#include "gpu/thread.wgsl"
#include "sims/shallow/house.wgsl"
#include "sims/shallow/view/fields.wgsl"
#include $shore

const THREADS = 64u;

// The number of flooded buildings, and then 1 or 0 for each building. It must be cleared first.
@group(0) @binding(41) var<storage, read_write> damage: array<atomic<u32>>;
// Each entry is a cell, and the number of a house that water in that cell floods.
@group(0) @binding(42) var<storage, read> watched: array<vec2u>;

@compute @workgroup_size(THREADS)
fn assess_damage(thread: Thread) {
    let entry = thread_index(thread, THREADS);
    if entry >= arrayLength(&watched) || watched[entry].y == NO_HOUSE {
        return;
    }
    let index = watched[entry].x;
    let number = watched[entry].y;
    let is_harmed = greatest_depth_at(index) >= houses[number].flood_depth || -sand_in(index).y >= houses[number].foundations;
    // Of the threads that find water, only the first counts the building.
    if is_harmed && atomicExchange(&damage[1u + number], 1u) == 0u {
        atomicAdd(&damage[0], 1u);
    }
}
