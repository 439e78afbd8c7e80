// How the energy of each direction is stored: a plane for each bin. After its cells, a plane has what
// comes in at each row of the sea side, and last a slot that stays empty.

#include "sims/shallow/domain.wgsl"

override BINS: u32;

// The energy of the waves, and of their rollers.
alias Bin = vec2f;

fn offshore_slot(row: u32) -> u32 {
    return domain.cells + row;
}

fn empty_slot() -> u32 {
    return offshore_slot(max(domain.size.x, domain.size.y));
}

fn bin_start(bin: u32) -> u32 {
    return bin * (empty_slot() + 1u);
}
