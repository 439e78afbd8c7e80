// Sand transport. Each thread computes what one cell sends through its four faces in this time step: suspended sand,
// bed load, and sand that slumps down a steep slope. `bed.wgsl` then applies these amounts. A thread computes only what
// leaves its own cell, so it can ensure, without synchronising, that the cell sends no more sand than it has.
//
//     flux = upwind load * (velocity + downhill drift) - diffusivity * h * grad(concentration)
//
// Only suspended sand has the diffusion term.
//
// Twin: `carry_sand` in `src/sims/coast/reference/sand.rs`.

#include "sims/shallow/coupling/exchange.wgsl"
#include "sims/coast/cells.wgsl"
#include "sims/coast/load.wgsl"

@group(0) @binding(3) var<storage, read> ground: array<f32>;
@group(0) @binding(11) var<storage, read> sand: array<Sand>;
@group(0) @binding(13) var<storage, read> stirred: array<Stirred>;
@group(0) @binding(14) var<storage, read_write> sent: array<Sent>;

// The rates at which suspended sand and bed load leave through one face, in m/s of depth over the cell. `outward` is
// the face's direction along the axis, 1 or -1. `discharge` is the water's flux along the axis, and `drop` is how much
// lower the neighbour's bed is.
fn carried(own: Stirred, other: Stirred, axis: u32, outward: f32, discharge: f32, drop: f32) -> vec2f {
    if own.depth == 0.0 || other.depth == 0.0 {
        return vec2(0.0);
    }
    let width = domain.cell[axis];
    // Beside a steep scarp a cell's own velocity can point where no water passes, so the water solver's flux is used.
    let speed = outward * (2.0 * discharge / (own.depth + other.depth) + 0.5 * (own.drift[axis] + other.drift[axis]));
    let along = 0.5 * (own.velocity[1u - axis] + other.velocity[1u - axis]);
    // The whole load is taken from upwind. An upwind concentration times the mean depth would draw too much sand from
    // the thin water at a dune's foot.
    let upwind = mix(vec2(other.suspended, other.bed_load), vec2(own.suspended, own.bed_load), 0.5 + 0.5 * sign(speed));
    let downhill = settings.slope_effect * length(vec2(speed, along)) * drop / width;
    let richer = own.suspended / own.depth - other.suspended / other.depth;
    let diffused = 0.5 * (own.diffusivity + other.diffusivity) * min(own.depth, other.depth) * richer / width;
    return max(upwind * (speed + downhill) + vec2(diffused, 0.0), vec2(0.0)) / width;
}

// The thickness of sand that slides through a face where the slope is too steep. At most a quarter of the excess height
// moves, which leaves room for the cell's other three faces.
fn slumped(deeper: f32, width: f32, drop: f32) -> f32 {
    let steepest = select(settings.dry_slope, settings.wet_slope, deeper > settings.slump_depth + settings.dry);
    return clamp(0.25 * (drop - steepest * width), 0.0, settings.slump_rate * now.bed_dt / width);
}

@compute @workgroup_size(THREADS)
fn carry_sand(thread: Thread) {
    let place = place_of(thread);
    if !is_on_grid(place) || now.dt == 0.0 {
        return;
    }
    let index = cell_index(vec2u(place));
    let own = stirred[index];
    let around = neighbours(place);
    var afloat = vec4(0.0);
    var rolled = vec4(0.0);
    var slid = vec4(0.0);
    #unroll 4
    for (var face = 0u; face < 4u; face++) {
        const axis = face / 2u;
        const is_high = face % 2u == 1u;
        let other = stirred[around[face]];
        let drop = ground[index] - ground[around[face]];
        let discharge = exchange[flux_slot(select(around[face], index, is_high))][axis];
        let leaving = carried(own, other, axis, select(-1.0, 1.0, is_high), discharge, drop);
        afloat[face] = now.dt * leaving.x;
        rolled[face] = now.dt * leaving.y;
        // The bed along a UNIFORM boundary follows the next cell inwards, so slumping between the two would never end.
        let beside = place + select(-1, 1, is_high) * select(EAST, NORTH, axis == Y);
        let is_tied = gradient_scale(place)[axis] == 0.0 || gradient_scale(beside)[axis] == 0.0;
        slid[face] = select(slumped(max(own.depth, other.depth), domain.cell[axis], drop), 0.0, is_tied);
    }
    let inner = vec4f(!ends_at(place));
    afloat *= inner;
    afloat *= min(own.suspended / max(sum(afloat), 1e-30), 1.0);
    let bed = now.bed_dt / (now.dt * (1.0 - settings.porosity)) * (afloat + inner * rolled) + slid;
    let supplied = select(1.0, thickness_of(sand[index]) / max(sum(bed), 1e-30), sum(bed) > thickness_of(sand[index]));
    sent[index] = Sent(supplied * bed, supplied * afloat);
}
