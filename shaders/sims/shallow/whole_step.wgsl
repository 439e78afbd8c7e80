// Makes the settings of a time step of full length, for `cross_lines.wgsl`. The latest step may have been cut short to
// end at a given time, and Hancock's fluxes depend on the step's length.

#include "sims/shallow/flow.wgsl"

@group(0) @binding(2) var<uniform> step: Step;
@group(0) @binding(3) var<storage, read_write> whole: Step;

@compute @workgroup_size(1)
fn lengthen_step() {
    // `spreading` is half a cell in a step of full length. It is 0 before the first step.
    let dt = select(0.0, 0.5 * domain.cell.x / max(step.spreading.x, 1e-20), step.spreading.x > 0.0);
    whole = with_length(step, dt);
}
