// Leaves foam where a wave is breaking, and lets older foam fade. Only the picture uses it. The threads stride through
// the cells.

#include "gpu/thread.wgsl"
#include "sims/shallow/waves/cadence.wgsl"

const THREADS = 128u;
// Mirrored in `dispersion.rs`.
const CELLS_PER_THREAD = 8u;

@group(0) @binding(2) var<storage, read> state: array<Water>;
@group(0) @binding(3) var<storage, read> marks: array<f32>;
@group(0) @binding(4) var<storage, read_write> foam: array<f32>;

fn velocity_at(cell: vec2i) -> vec2f {
    let water = state[cell_index(vec2u(clamp(cell, vec2(0), vec2i(domain.size) - 1)))];
    return velocity(water.x, water.yz);
}

// A mark may also stand for a shore or a cliff. So foam needs water that converges too, as it does in a bore.
fn fresh_foam(index: u32, depth: f32) -> f32 {
    let cell = vec2i(vec2(index % domain.size.x, index / domain.size.x));
    let along_x = velocity_at(cell - vec2(1, 0)).x - velocity_at(cell + vec2(1, 0)).x;
    let along_y = velocity_at(cell - vec2(0, 1)).y - velocity_at(cell + vec2(0, 1)).y;
    return smoothstep(0.05, 0.25, (along_x + along_y) * inverseSqrt(domain.gravity * depth));
}

@compute @workgroup_size(THREADS)
fn churn(thread: Thread) {
    if !is_update_due() {
        return;
    }
    let first = group_index(thread) * THREADS * CELLS_PER_THREAD;
    for (var index = first + thread.lane; index < min(first + THREADS * CELLS_PER_THREAD, domain.cells); index += THREADS) {
        let old = foam[index];
        let mark = marks[index];
        if old > 0.0 || mark > 0.3 {
            // Foam lasts about as long as a wave takes to travel ten depths, or ten cells in a thin swash.
            let depth = state[index].x;
            let lifetime = 10.0 * sqrt(max(depth, domain.cell.x) / domain.gravity);
            var amount = max(old * exp(-update_interval() / lifetime) - 1e-4, 0.0);
            if mark > 0.3 && depth > 0.02 * domain.cell.x {
                amount = max(amount, fresh_foam(index, depth));
            }
            foam[index] = amount;
        }
    }
}
