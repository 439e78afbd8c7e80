// What each cell and each tally adds to the sums of `primitives/reduce.wgsl`, which `ledger.rs` reads. The values are
// for a cell of unit area and water of unit density:
//
//     sums[0] = (h, energy, h^2, h |u|)
//     sums[1] = (water soaked away, water poured or edited in, inflow through the boundaries, h |u|^2)

#include "gpu/rounding.wgsl"
#include "sims/shallow/ledger.wgsl"

// The height at which water has no potential energy.
@group(0) @binding(1) var<uniform> datum: f32;
@group(0) @binding(2) var<storage, read> ground: array<f32>;
@group(0) @binding(3) var<storage, read> state: array<Water>;
// The tallies of `soak.wgsl`.
@group(0) @binding(4) var<storage, read> soaked: array<vec2f>;

fn term(index: u32) -> Sums {
    var sums = Sums();
    if index < domain.cells {
        let depth = state[index].x;
        let speed = length(velocity(depth, state[index].yz));
        let energy = 0.5 * speed * speed + domain.gravity * (evaluated(ground[index] - datum) + 0.5 * depth);
        let volume = depth * area_of(index);
        sums[0] = volume * vec4(1.0, energy, depth, speed);
        sums[1].w = volume * speed * speed;
    }
    if index < arrayLength(&soaked) {
        sums[1] += vec4(soaked[index].x + soaked[index].y, 0.0, 0.0, 0.0);
    }
    if index > RAIN_TALLY && index < arrayLength(&ledger) {
        sums[1] += tally_in_component(index, select(1u, 2u, index >= FIRST_SIDE_TALLY));
    }
    return sums;
}
