// The settings of the view. Mirrored in `look.rs`. Lengths are in the units of the picture unless they say metres.
//
// "As drawn" means in world units, which are metres times `stretch`.

struct Look {
    // The drawn length of one metre along each axis.
    stretch: vec3f,
    // The height in metres that is drawn at z = 0.
    datum: f32,
    extent: vec2f,
    // The distance between nodes of the survey (see `survey.wgsl`).
    spacing: vec2f,
    nodes: vec2u,
    // The number of solver cells from one node to the next.
    stride: vec2u,
    tier_starts: vec4u,
    // The values at the ends of the palette.
    range: vec2f,
    lowest: f32,
    highest: f32,
    // The length of the domain's longer side. Patterns are sized by it, so that they show at any scale.
    span: f32,
    // The depth (m) that counts as deep, the speed (m/s) that counts as fast, and the depth (m) that is too thin to
    // draw.
    deep: f32,
    fast: f32,
    film: f32,
    // The height in metres of waves on a sea that lies at the datum; 0 if there is no sea.
    swell: f32,
    // The distance that water at the speed `fast` carries a pattern while `phase` goes from 0 to 1.
    drift: f32,
    phase: f32,
    // Metres between the land's contours; 0 for no contours.
    contour_step: f32,
    show: u32,
    arrows: u32,
    // The number of rays for each pixel, 1 or 4.
    rays: u32,
    // How far the crests of a coast have moved on, in wavelengths.
    crest_phase: f32,
    // The index of the first tile in the band of the picture that this dispatch casts.
    first_tile: u32,
    // Whether the tiles that are not stale keep what was cast for the last picture.
    keeps_tiles: u32,
    // The number of plots along x and y in the grid over the houses (see `houses.wgsl`).
    plot_counts: vec2u,
    // The corners of the box that holds every house.
    town_low: vec3f,
    house_count: u32,
    town_high: vec3f,
    // The number of cells that houses and walls cover.
    covered_cells: u32,
    // The depth (m) of the sheet of rain that runs off every slope, which is drawn as wet ground. It is 0 without rain.
    sheet: f32,
    // Whether the landscape shows only the waves that the solver has computed, with no added ripples.
    shows_computed_waves: u32,
    // The corners of the picture that lies on the land. They are the same if there is none.
    drape_low: vec2f,
    drape_high: vec2f,
    palette: array<vec4f, 32>,
}

@group(0) @binding(4) var<uniform> look: Look;

// The landscape is a block that stands on a floor at this height.
fn floor_z() -> f32 {
    return look.lowest - 0.022 * look.span;
}

// Rays are traced from this height down, which leaves room for what is poured or built later.
fn headroom_z() -> f32 {
    return 2.0 * look.highest - look.lowest + look.span;
}
