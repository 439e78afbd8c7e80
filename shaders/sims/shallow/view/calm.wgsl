// What the view and the instruments ask about waves too short for the grid, and about sand. Plain
// water has neither; a coast answers in its own file.

const HAS_SHORE = false;

// The root-mean-square height in metres, the direction of travel, and the share of waves that break.
fn waves_in(index: u32) -> vec4f {
    return vec4(0.0);
}

// Crests to the metre.
fn crowding_in(index: u32) -> f32 {
    return 0.0;
}

// The periods that a crest takes to come from the open sea.
fn crests_before(index: u32) -> f32 {
    return 0.0;
}

// The metres of sand, the metres that the bed has risen, and the kilograms in a cubic metre of water.
fn sand_in(index: u32) -> vec3f {
    return vec3(0.0);
}
