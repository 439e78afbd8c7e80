// A boat, which the water feels as a moving patch of pressure on its surface. Mirrored in `boat.rs`.

// The boat's width as a share of its length.
const BEAM = 0.4;

struct Boat {
    // The position of its middle in metres, and the unit vector along which it points.
    place: vec2f,
    heading: vec2f,
    speed: f32,
    // The share of its draught that it has sunk to. It rises from 0, so that a launch makes no splash.
    immersion: f32,
    // The CPU sets the rest. If `is_steered` is set, the boat makes for `goal`.
    goal: vec2f,
    is_steered: u32,
    cruising_speed: f32,
    // The length is 0 if there is no boat.
    length: f32,
    draught: f32,
    // The boat keeps this many metres from the west, east, south and north boundaries.
    margins: vec4f,
}

// An offset from the boat's middle, as shares of half its length (forwards) and half its width (to port).
fn aboard(boat: Boat, offset: vec2f) -> vec2f {
    return vec2(dot(offset, boat.heading), dot(offset, vec2(-boat.heading.y, boat.heading.x)) / BEAM) * (2.0 / boat.length);
}
