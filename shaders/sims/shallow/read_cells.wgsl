// Copies out the depth and velocity in the cells of gauges and sections.

#include "gpu/thread.wgsl"
#include "sims/shallow/view/fields.wgsl"

const THREADS = 64u;

@group(0) @binding(4) var<storage, read> cells: array<u32>;
@group(0) @binding(5) var<storage, read_write> readings: array<f32>;

@compute @workgroup_size(THREADS)
fn read_cells(thread: Thread) {
    let number = thread_index(thread, THREADS);
    if number < arrayLength(&cells) {
        let current = velocity_at(cells[number]);
        readings[3u * number] = state[cells[number]];
        readings[3u * number + 1u] = current.x;
        readings[3u * number + 2u] = current.y;
    }
}
