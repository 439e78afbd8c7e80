// A building. Mirrored in `buildings/mod.rs`. Lengths and heights are in metres.

struct House {
    // The south-west and north-east corners of its walls.
    low: vec2f,
    high: vec2f,
    // The rectangle of cells that it covers, with both ends included. The solver's bed there is the height of the eaves.
    first_cell: vec2u,
    last_cell: vec2u,
    // The walls are drawn down to `base`, which is far enough under the floor for a slope or an eroded dune.
    base: f32,
    floor: f32,
    eaves: f32,
    // The depth of water beside it, and the depth of erosion beside it, at which it counts as flooded.
    flood_depth: f32,
    foundations: f32,
}

// The list may end with an unused house, whose numbers are all zero.
@group(0) @binding(40) var<storage, read> houses: array<House>;
