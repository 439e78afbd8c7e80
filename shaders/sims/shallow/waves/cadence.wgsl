// For kernels that follow the waves without changing them, and so need not do their work in every time step.

#include "sims/shallow/flow.wgsl"

// Mirrored in `averages.rs`.
const STEPS_PER_UPDATE = 4u;

@group(0) @binding(5) var<uniform> step: Step;

fn is_update_due() -> bool {
    return step.dt > 0.0 && step.number % STEPS_PER_UPDATE == 0u;
}

// The seconds from one update to the next, if no step is cut short.
fn update_interval() -> f32 {
    return f32(STEPS_PER_UPDATE) * 0.5 * domain.cell.x / step.spreading.x;
}
