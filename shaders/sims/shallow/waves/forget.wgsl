// Clears the pressures of the cells whose bed or water an edit is about to replace, with one thread for each touch. The
// old pressures would not suit the new depth.

#include "gpu/thread.wgsl"
#include "sims/shallow/touches.wgsl"

const THREADS = 64u;

@group(0) @binding(7) var<storage, read_write> pressures: array<vec4f>;

@compute @workgroup_size(THREADS)
fn forget(thread: Thread) {
    let number = thread_index(thread, THREADS);
    if number < listed {
        let touch = touches[number];
        if touch.fill >= 0.0 || touch.bed != ground[touch.cell] {
            pressures[touch.cell] = vec4(0.0);
        }
    }
}
