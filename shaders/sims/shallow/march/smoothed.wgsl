// The variant of `kp07.wgsl` for dispersive water. A cell in which no wave is breaking may go without the slope
// limiter: see `smooth.wgsl`.

#include "sims/shallow/march/smoothness.wgsl"

const ON_SPHERE = false;

// The breaking marks of `waves/pressure.wgsl`. The buffer is writable for the same reason as `state`.
@group(0) @binding(11) var<storage, read_write> marks: array<f32>;

var<private> coming_mark: f32;
// Bit k is set if the cell k rows south of the latest one has no mark.
var<private> calm_rows: u32;

// Moves on to the cell that was just received, whose mark the last call began to load. The first row of a strip gets a
// wrong mark, but its faces are never used.
fn take_mark() {
    calm_rows = (calm_rows << 1u) | u32(coming_mark == 0.0);
    coming_mark = marks[coming_index];
}

fn is_calm(rows_back: u32) -> bool {
    return (calm_rows & (1u << rows_back)) != 0u;
}
