// The variant of `kp07.wgsl` for a sphere. A tsunami is only a few cells long, and the slope limiter would take a third
// of its height on its way across an ocean. So every cell that is smooth enough goes without: see `smooth.wgsl`.

#include "sims/shallow/march/smoothness.wgsl"

const ON_SPHERE = true;

fn take_mark() {}

fn is_calm(rows_back: u32) -> bool {
    return true;
}
