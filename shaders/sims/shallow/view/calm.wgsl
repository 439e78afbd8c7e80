// The functions through which the view and the instruments ask about waves and sand. These are the versions for water,
// which has no sand and no waves too short for its grid. The coast's versions are in `sims/coast/shore.wgsl`.

#include "sims/shallow/domain.wgsl"
#include "sims/shallow/waves/averages.wgsl"
#include "sims/shallow/waves/boat.wgsl"

const HAS_SHORE = false;

// A run that keeps no averages or no foam binds a few zeros in their place.
@group(0) @binding(22) var<storage, read> averages: array<Averages>;
@group(0) @binding(23) var<storage, read> foam: array<f32>;
@group(0) @binding(24) var<storage, read> boat: Boat;

fn averages_in(index: u32) -> Averages {
    return averages[min(index, arrayLength(&averages) - 1u)];
}

// Returns the root-mean-square wave height in metres (x), the direction of travel (yz), and the fraction that break
// (w).
fn waves_in(index: u32) -> vec4f {
    return vec4(wave_height_of(averages_in(index)), 0.0, 0.0, 0.0);
}

// The current without the to and fro of the waves.
fn mean_current_in(index: u32) -> vec2f {
    let mean = averages_in(index).twice;
    return velocity(mean.x, mean.yz);
}

// The foam that breaking waves have left, from 0 to 1. It is negative if the solver does not follow breaking waves.
fn left_foam_in(index: u32) -> f32 {
    return select(-1.0, foam[min(index, arrayLength(&foam) - 1u)], arrayLength(&foam) >= domain.cells);
}

// The boat. Its length is 0 if there is none.
fn boat_afloat() -> Boat {
    return boat;
}

// The number of crests per metre, which is 1 / wavelength.
fn crowding_in(index: u32) -> f32 {
    return 0.0;
}

// The time that a crest takes to get here from the open sea, in wave periods.
fn crests_before(index: u32) -> f32 {
    return 0.0;
}

// Returns the sand's thickness (m), the rise of the bed (m), and the concentration of suspended sand (kg/m^3).
fn sand_in(index: u32) -> vec3f {
    return vec3(0.0);
}
