// Finds the fastest signal speeds along x and y, with one thread for each cell. A time step normally finds them as it
// ends, so this kernel is needed only at the start and after the settings change.

#include "gpu/thread.wgsl"
#include "sims/shallow/flow.wgsl"

const THREADS = 128u;

@group(0) @binding(4) var<storage, read> state: array<Water>;
@group(0) @binding(7) var<storage, read_write> fastest: array<atomic<u32>, 2>;

@compute @workgroup_size(THREADS)
fn survey(thread: Thread) {
    let index = thread_index(thread, THREADS);
    if index < domain.cells {
        let speeds = signal_speeds(state[index].xyz, sqrt(domain.gravity));
        atomicMax(&fastest[0], speeds.x);
        atomicMax(&fastest[1], speeds.y);
    }
}
