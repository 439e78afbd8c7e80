// Water that another model drives, and whose fluxes that model takes.

#include "sims/shallow/coupling/exchange.wgsl"

const COUPLED = true;

var<private> own_cell: vec2u;
var<private> own_force: vec2f;
var<private> own_fluxes: vec2f;

// Comes before the rest.
fn couple(place: vec2u) {
    own_cell = place;
    own_force = exchange[cell_index(place)];
}

fn force() -> vec2f {
    return own_force;
}

fn surge(side: u32) -> f32 {
    return exchange[surge_slot(side, own_cell)].x;
}

fn note_flux(axis: u32, flux: f32) {
    own_fluxes = select(own_fluxes, vec2(flux), vec2(X, Y) == vec2(axis));
}

fn hand_over_fluxes(index: u32, weight: f32, is_first: bool) {
    var sum = weight * own_fluxes;
    if !is_first {
        sum += exchange[flux_slot(index)];
    }
    exchange[flux_slot(index)] = sum;
}
