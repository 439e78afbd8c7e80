// Copies the values that gauges and cross-sections measure into a small buffer for read-back, one cell per thread.

#include "gpu/thread.wgsl"
#include "sims/shallow/view/fields.wgsl"
#include $shore

const THREADS = 64u;

// Mirrored in `instruments/mod.rs`.
struct Reading {
    depth: f32,
    remainder: f32,
    speed: f32,
    bed: f32,
    wave_height: f32,
}

@group(0) @binding(4) var<storage, read> cells: array<u32>;
@group(0) @binding(5) var<storage, read_write> readings: array<Reading>;

@compute @workgroup_size(THREADS)
fn read_cells(thread: Thread) {
    let number = thread_index(thread, THREADS);
    if number < arrayLength(&cells) {
        let cell = cells[number];
        readings[number] = Reading(state[cell].x, remainder_at(cell), length(velocity_at(cell)), ground[cell], waves_in(cell).x);
    }
}
