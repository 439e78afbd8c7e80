// What the kernels of the radix sort share. A pass sorts by one 8-bit digit, a tile to a workgroup.

#include "gpu/thread.wgsl"

const DIGITS = 256u;
// One thread for each digit.
const THREADS = 256u;
const KEYS_PER_THREAD = 16u;
const TILE = THREADS * KEYS_PER_THREAD;

struct SortPass {
    count: u32,
    shift: u32,
    tiles: u32,
    // The histograms form a table with a row for each digit and a column for each tile.
    row_length: u32,
}

@group(0) @binding(0) var<uniform> sort: SortPass;

fn digit_of(key: u32) -> u32 {
    return (key >> sort.shift) & (DIGITS - 1u);
}
