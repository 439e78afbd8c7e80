// What the passes that move sand hand each other. Amounts of sand are depths of solid grains.

struct Stirred {
    // The velocity of sand, and how much of it is not the solver's flow.
    velocity: vec2f,
    drift: vec2f,
    suspended: f32,
    bed_load: f32,
    diffusivity: f32,
    // Zero where it is dry.
    depth: f32,
}

// What leaves a cell in a step through its west, east, south and north faces.
struct Sent {
    // As a thickness of bed.
    bed: vec4f,
    suspended: vec4f,
}

// Opposite faces are added first, so that a mirrored coast rounds alike.
fn sum(faces: vec4f) -> f32 {
    return (faces.x + faces.y) + (faces.z + faces.w);
}
