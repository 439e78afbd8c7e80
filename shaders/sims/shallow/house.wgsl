// A building. Mirrored in `buildings/mod.rs`. Lengths and heights are in metres.

struct House {
    // The south-west and north-east corners of its walls, or of the box round its outline.
    low: vec2f,
    high: vec2f,
    // The number of the first wall of its outline, and of the wall after its last. See `view/plots.wgsl`. A house with
    // no outline is a rectangle with a pitched roof.
    walls: vec2u,
    // The walls are drawn down to `base`, which is far enough under the floor for a slope or an eroded dune.
    base: f32,
    floor: f32,
    // In the cells that it covers, this is the solver's bed.
    eaves: f32,
    // The depth of water beside it, and the depth of erosion beside it, at which it counts as flooded.
    flood_depth: f32,
    foundations: f32,
}

// In place of the number of a house, this says that there is none.
const NO_HOUSE = 0xffffffffu;

@group(0) @binding(40) var<storage, read> houses: array<House>;
