// Keeps each cell's greatest flood hazard, which is its depth times its speed: the size of its discharge. This is a pass
// of its own after each time step, so a run that does not ask for the hazard pays nothing for it.
//
// Twin: `src/sims/shallow/instruments/check.rs`.

#include "gpu/thread.wgsl"
#include "sims/shallow/domain.wgsl"

const THREADS = 128u;

@group(0) @binding(2) var<storage, read> state: array<Water>;
@group(0) @binding(3) var<storage, read_write> hazard: array<f32>;

@compute @workgroup_size(THREADS)
fn track_hazard(thread: Thread) {
    let index = thread_index(thread, THREADS);
    if index >= domain.cells {
        return;
    }
    let now = length(state[index].yz);
    // Still and dry cells need not load their record.
    if now > 0.0 {
        if now > hazard[index] {
            hazard[index] = now;
        }
    }
}
