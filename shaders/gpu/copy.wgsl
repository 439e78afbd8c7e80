// Copies one buffer to another, with a thread for each 16 bytes. It does nothing but move memory, so its speed is what
// the bandwidth of other kernels is compared with. `src/gpu/copy_meter.rs` times it.

#include "gpu/thread.wgsl"

const THREADS = 256u;

@group(0) @binding(0) var<storage, read> original: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> duplicate: array<vec4u>;

@compute @workgroup_size(THREADS)
fn copy_values(thread: Thread) {
    let index = thread_index(thread, THREADS);
    if index < arrayLength(&duplicate) {
        duplicate[index] = original[index];
    }
}
