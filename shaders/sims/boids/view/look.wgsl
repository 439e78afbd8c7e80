// How the flock is drawn. Mirrored in `view/mod.rs`.

#include "render/camera.wgsl"
#include "sims/boids/flock.wgsl"

const NATURAL = 0u;
const HEADING = 1u;
const SPEED = 2u;
const DENSITY = 3u;
const CELL = 4u;
const MEMORY = 5u;
const CLASSIC = 6u;

const BIRD = 0u;
const FISH = 1u;

const NAIVE = 0u;
const PAIRED = 3u;
const SCATTERED = 1u;

const PALETTE_STOPS = 32u;
// The area of a body's silhouette from a typical direction, divided by the square of its size.
const SILHOUETTE = 0.42;

// Whether the camera rides behind a boid. Boids that are much nearer than that one would block the view, and are left
// out.
override RIDING = false;

struct Look {
    // The colour that distant things fade to.
    haze: vec3f,
    colour_by: u32,
    creature: u32,
    size: f32,
    // How far behind the last step the picture is, in simulated time.
    lag: f32,
    // The fraction that has passed of a long cycle, which holds a whole number of every boid's wing beats.
    beat: f32,
    most_neighbours: f32,
    // The sizes on the screen, in pixels, from which a boid is drawn as a plain mesh and as a detailed mesh.
    body_pixels: f32,
    detail_pixels: f32,
    search: u32,
    show_edges: u32,
    // Only the boids with ids below this are added to the density volume, where they represent the whole flock.
    shadow_casters: u32,
    volume_side: u32,
    // The size in pixels from which a body is large, and is drawn by the hardware. A body of up to three times this
    // size can still be drawn as a small one, by the compute rasteriser.
    large_pixels: f32,
    // Whether this picture has the hardware's pass, which draws the large bodies.
    draws_large: u32,
    // Boids are drawn at this fraction of `size`. It is below 1 while a boid is followed.
    boid_scale: f32,
    // A copy of `flock.half_width`. It keeps `place_surroundings` to three uniform buffers, as Mesa can crash on a
    // fourth.
    half_width: f32,
    // Whether the flock is drawn in rounds, from the front to the back.
    in_rounds: u32,
    palette: array<vec4f, PALETTE_STOPS>,
}

@group(0) @binding(2) var<uniform> look: Look;
@group(0) @binding(3) var<storage, read> boids: array<Record>;

// Between time steps, a boid is drawn part of the way from its previous position to its current one.
fn shown_position(boid: Boid) -> vec3f {
    return boid.position - look.lag * boid.velocity;
}

// Whether any part of a boid at this position in view space could be on the screen.
fn is_in_picture(view: vec3f) -> bool {
    let margin = look.size * camera.focal / view.z + 2.0;
    return view.z >= select(camera.near, 0.8 * camera.distance, RIDING) && all(abs(to_pixel(view) - 0.5 * camera.size) <= 0.5 * camera.size + margin);
}

// A boid near enough to be drawn as a mesh.
struct Body {
    position: vec3f,
    // Four 8-bit values: the square roots of the linear red, green and blue, and the fraction of haze.
    colour: u32,
    heading: vec3f,
    // Two f16 values: the size divided by `look.size`, and the phase of the wing or tail beat in turns.
    size_and_phase: u32,
}
