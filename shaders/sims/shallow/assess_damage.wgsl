// Finds and counts the flooded buildings. One workgroup looks at the cells along the four walls of one building.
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

// Mirrored in `buildings/mod.rs`.
const THREADS = 64u;

// The number of flooded buildings, and then 1 or 0 for each building. It must be cleared first.
@group(0) @binding(41) var<storage, read_write> damage: array<atomic<u32>>;

fn harms(house: House, cell: vec2i) -> bool {
    if any(cell < vec2(0)) || any(cell >= vec2i(domain.size)) {
        return false;
    }
    let index = nearest_index(cell);
    return greatest_depth_at(index) >= house.flood_depth || -sand_in(index).y >= house.foundations;
}

@compute @workgroup_size(THREADS)
fn assess_damage(thread: Thread) {
    let number = group_index(thread);
    if number >= arrayLength(&houses) || houses[number].flood_depth == 0.0 {
        return;
    }
    let house = houses[number];
    let first = vec2i(house.first_cell);
    let last = vec2i(house.last_cell);
    var is_flooded = false;
    for (var x = first.x + i32(thread.lane); x <= last.x; x += i32(THREADS)) {
        is_flooded = is_flooded || harms(house, vec2(x, first.y - 1)) || harms(house, vec2(x, last.y + 1));
    }
    for (var y = first.y + i32(thread.lane); y <= last.y; y += i32(THREADS)) {
        is_flooded = is_flooded || harms(house, vec2(first.x - 1, y)) || harms(house, vec2(last.x + 1, y));
    }
    // Of the threads that find water, only the first counts the building.
    if is_flooded && atomicExchange(&damage[1u + number], 1u) == 0u {
        atomicAdd(&damage[0], 1u);
    }
}
