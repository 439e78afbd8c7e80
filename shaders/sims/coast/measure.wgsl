// What each cell and each tally adds to the sums of `primitives/reduce.wgsl`, which `report.rs` reads. The values are
// for a cell of unit area:
//
//     sums[0] = (change of the bed, erosion, sand lost above the dune's foot, 0)
//     sums[1] = (sand added by edits, sand that came through the boundaries, wave energy, 1 if the cell is wet)

#include "sims/shallow/ledger.wgsl"
#include "sims/coast/settings.wgsl"

@group(0) @binding(4) var<storage, read> state: array<Water>;
@group(0) @binding(8) var<storage, read> waves: array<Waves>;
@group(0) @binding(11) var<storage, read> sand: array<Sand>;

fn term(index: u32) -> Sums {
    var sums = Sums();
    if index < domain.cells {
        let change = change_of(sand[index]);
        let above = sand[index].first_bed - settings.dune_foot;
        sums[0] = vec4(change, max(-change, 0.0), max(above, 0.0) - max(above + change, 0.0), 0.0);
        sums[1] = vec4(0.0, 0.0, waves[index].energy, f32(state[index].x > settings.dry));
    }
    if index < arrayLength(&ledger) {
        sums[1] += tally_in_component(index, u32(index >= FIRST_SIDE_TALLY));
    }
    return sums;
}
