// Draws individual wave crests. They are only an illustration, because the coast model computes just the waves' height
// and direction.

#include "gpu/maths.wgsl"
#include "sims/shallow/view/fields.wgsl"
#include "sims/shallow/view/look.wgsl"
#include $shore

// The waves' phase in cycles, which increases towards the shore and is a whole number on each crest. A small wobble is
// added, because real crests are never quite straight.
fn crest_number(place: vec2f, periods: f32) -> f32 {
    let at = place * (TAU / look.span);
    let wander = 0.07 * sin(dot(at, vec2(1.3, 2.9))) + 0.025 * sin(dot(at, vec2(-3.1, 6.7)) + 1.0) + 0.008 * sin(dot(at, vec2(7.0, 15.0)));
    return periods + wander - look.crest_phase;
}

// The fraction of a wave's height that displaces the surface, given the crests per metre. The rest is shown by shading.
fn shaped_share(crowding: f32) -> f32 {
    return 1.0 - smoothstep(0.09, 0.2, crowding * max(look.spacing.x / look.stretch.x, 1e-6));
}

// How far a crest lifts the water in a cell, in metres.
fn crest_lift(index: u32, place: vec2f) -> f32 {
    let height = min(waves_in(index).x, state[index].x);
    return 0.5 * height * shaped_share(crowding_in(index)) * cos(TAU * crest_number(place, crests_before(index)));
}

fn crest_number_at(place: vec2f) -> f32 {
    let among = place / (domain.cell * look.stretch.xy) - 0.5;
    let cell = vec2i(floor(among));
    let t = fract(among);
    let south = mix(crests_before(nearest_index(cell)), crests_before(nearest_index(cell + vec2(1, 0))), t.x);
    let north = mix(crests_before(nearest_index(cell + vec2(0, 1))), crests_before(nearest_index(cell + 1)), t.x);
    return crest_number(place, mix(south, north, t.y));
}
