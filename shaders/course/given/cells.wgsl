// The results of the second and third exercises, which the grid searches are given.

#include "course/given/grid.wgsl"

@group(0) @binding(9) var<storage, read> cell_start: array<u32>;
@group(0) @binding(10) var<storage, read> cell_end: array<u32>;

fn cell_of(position: vec3f) -> vec3i {
    return vec3i(floor((position - grid.origin) / grid.cell_width));
}

fn key_of(cell: vec3i) -> u32 {
    return u32(cell.x + grid.cells.x * (cell.y + grid.cells.y * cell.z));
}
