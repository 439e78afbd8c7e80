// What the water and another model hand each other.
//
// `exchange` has a plane of forces on the water, over its density; a plane of the discharges through
// each cell's east and north faces, as means over the step; and then a surge for each face of the
// west, east, south and north sides, which is what a tidal side adds to its incoming characteristic.

#include "sims/shallow/domain.wgsl"

@group(0) @binding(10) var<storage, read_write> exchange: array<vec2f>;

fn flux_slot(index: u32) -> u32 {
    return domain.cells + index;
}

fn surge_slot(side: u32, cell: vec2u) -> u32 {
    return 2u * domain.cells + side_face(side, cell);
}
