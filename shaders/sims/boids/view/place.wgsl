// Decides how to draw each boid, with one thread for each boid. The thread culls the boid if it is hidden, and computes
// its colour and shadow. By its size on the screen, the boid is then splatted at once, listed as a small body for the
// compute rasteriser, or listed as a large body for the hardware.
//
// A large flock is placed in three rounds from front to back, so that later rounds can skip what is already hidden.

#include "render/add_segment.wgsl"
#include "render/small_solids/cover.wgsl"
#include "render/splat_queue.wgsl"
#include "sims/boids/view/census.wgsl"
#include "sims/boids/view/colour.wgsl"
#include "sims/boids/view/focus.wgsl"
#include "sims/boids/view/large_list.wgsl"
#include "sims/boids/view/small_list.wgsl"

const THREADS = 128u;
// A predator's size as a multiple of a boid's, and its least size as a fraction of the picture's height.
// Mirrored in `view/mod.rs`.
const PREDATOR_SIZE = 4.5;
const LEAST_PREDATOR = 0.011;
// A body of up to this many times `look.large_pixels` can still be drawn as a small one. Mirrored in `view/mod.rs`.
const LARGEST_SMALL_BODY = 3.0;
// No part of a body is farther from its middle than this many times its size.
const BODY_RADIUS = 1.15;
// The optical depths towards the eye above which a boid is left for the second round, and for the third.
const LATER_ROUNDS = vec2(6.0, 14.0);
// Splats with a weight below this are skipped.
const FAINTEST = 0.02;

override FOLLOWING: bool;
// False while the whole flock is too far away for bodies.
override HAS_BODIES: bool;

@group(0) @binding(6) var<storage, read> surroundings: Surroundings;
@group(0) @binding(10) var depths: texture_3d<f32>;
@group(0) @binding(11) var smoothly: sampler;

fn body_of(boid: Boid, colour: vec3f, haze: f32, size: f32) -> Body {
    let dice = random(vec3(boid.id, 3u, 4u));
    // Each boid beats a whole number of times in a cycle of `look.beat`, so nothing jumps when the cycle restarts.
    let phase = fract(dice.x + look.beat * floor((28.0 + 9.0 * dice.y) / sqrt(size)));
    let heading = select(unit(boid.velocity), vec3(1.0, 0.0, 0.0), all(unit(boid.velocity) == vec3(0.0)));
    // In a two-dimensional world, overlapping bodies would otherwise have the same depth and flicker (z-fighting).
    let position = shown_position(boid) + 0.01 * look.size * dice.z * camera.forward;
    return Body(position, pack4x8unorm(vec4(sqrt(colour), haze)), heading, pack2x16float(vec2(size, phase)));
}

fn is_behind_obstacle(position: vec3f) -> bool {
    let to_eye = camera.eye - position;
    for (var k = 0u; k < habitat.obstacle_count; k++) {
        let ball = habitat.obstacles[k];
        let along = dot(ball.xyz - position, to_eye) / dot(to_eye, to_eye);
        let visible = distance(camera.eye, ball.xyz) > ball.w;
        if visible && along > 0.0 && along < 1.0 && distance(position + along * to_eye, ball.xyz) < ball.w {
            return true;
        }
    }
    return false;
}

fn haze_at(depth: f32) -> f32 {
    let clear = select(max(length(camera.eye) - look.half_width, 0.0), camera.distance, FOLLOWING);
    let range = select(3.5 * look.half_width, 2.5 * camera.distance, FOLLOWING);
    return habitat.axes.z * (1.0 - exp(-max(depth - clear, 0.0) / range));
}

// The round in which a boid is drawn: the likelier it is to be hidden, the later. A large body is drawn in the first
// round, so it is never skipped.
fn round_for(pixels: f32, optical_depth: f32) -> u32 {
    return select(0u, u32(optical_depth > LATER_ROUNDS.x) + u32(optical_depth > LATER_ROUNDS.y), pixels < look.large_pixels);
}

// The splat that `place_boid` leaves for `place_distant_boids` to add. Its area is zero if the boid needs none.
var<private> own_splat: Splat;

fn is_crowded() -> bool {
    return f32(flock.count) > camera.size.x * camera.size.y;
}

fn place_boid(index: u32) {
    let boid = unpack_boid(boids[index]);
    let position = shown_position(boid);
    let view = to_view(position);
    var size = look.boid_scale;
    if !is_in_picture(view) || is_behind_obstacle(position) {
        return;
    }

    let optical = textureSampleLevel(depths, smoothly, 0.5 * position / flock.half_width + 0.5, 0.0).xyz;
    if HAS_BODIES && look.in_rounds != 0u {
        let own_round = round_for(size * look.size * camera.focal / view.z, optical.z);
        if own_round != small.rounds_done || (own_round > 0u && is_covered(view, BODY_RADIUS * size * look.size)) {
            return;
        }
    }
    var colour = colour_of(boid, index) * mix(0.3, 1.0, exp(-0.45 * optical.x));
    var haze = haze_at(view.z);
    if FOLLOWING {
        var role = STRANGER_COLOUR;
        if index == focus.index {
            role = FOLLOWED_COLOUR;
            size *= 1.5;
        } else if is_neighbour(boid.position) {
            role = NEIGHBOUR_COLOUR;
        } else if visits(boid.position).times > 0u && look.search != NAIVE {
            role = CANDIDATE_COLOUR;
        } else if view.z < camera.distance - sqrt(flock.sight_squared) && habitat.axes.z > 0.0 {
            // This boid would block the view of the followed boid.
            return;
        } else if look.search == NAIVE {
            role = CANDIDATE_COLOUR;
        }
        colour = pow(role, vec3(2.2));
    }

    let pixels = size * look.size * camera.focal / view.z;
    if HAS_BODIES && pixels >= look.body_pixels {
        let body = body_of(boid, colour, haze, size);
        if pixels >= look.large_pixels && size_class(pixels) >= census.least_class && add_large_body(body) {
            return;
        }
        if pixels < LARGEST_SMALL_BODY * look.large_pixels {
            add_small_body(body, pixels >= look.detail_pixels);
            return;
        }
    }
    let weight = select(exp(-0.5 * optical.y), 1.0 - haze, FOLLOWING);
    if weight > FAINTEST {
        own_splat = splat_of(to_pixel(view), SILHOUETTE * pixels * pixels, mix(colour, look.haze, haze), weight);
        if HAS_BODIES {
            add_splat(own_splat, EVERY_CHANNEL, is_crowded());
        }
    }
}

// Places one batch of a flock that has bodies. Too few of its threads have a splat for `add_splats_together` to pay.
@compute @workgroup_size(THREADS)
fn place_boids(thread: Thread) {
    let index = thread_index(thread, THREADS) + small.first_boid;
    if index < flock.count {
        place_boid(index);
    }
}

// Places the whole of a flock that has only splats.
@compute @workgroup_size(THREADS)
fn place_distant_boids(thread: Thread) {
    let index = thread_index(thread, THREADS);
    if index < flock.count {
        place_boid(index);
    }
    add_splats_together(thread.lane, own_splat, is_crowded());
}

fn place_predators() {
    let alarming = select(vec3(1.0, 0.10, 0.06), vec3(0.02, 0.02, 0.03), look.colour_by == NATURAL && !FOLLOWING);
    for (var k = 0u; k < habitat.predator_count; k++) {
        let predator = surroundings.predators[k];
        // A predator has a minimum size on the screen, so that it can be found in a flock of any size.
        let depth = to_view(predator.position).z;
        let size = select(2.0, 1.0, look.creature == BIRD) * max(PREDATOR_SIZE, LEAST_PREDATOR * camera.size.y * depth / (camera.focal * look.size));
        if depth >= camera.near && !is_behind_obstacle(predator.position) {
            let pixels = size * look.size * camera.focal / depth;
            let body = body_of(Boid(predator.position, k, predator.velocity, 0u), alarming, 0.5 * haze_at(depth), size);
            if pixels >= look.large_pixels && add_large_body(body) {
                continue;
            }
            if pixels < LARGEST_SMALL_BODY * look.large_pixels {
                add_small_body(body, true);
            }
        }
    }
}

// Lists the predators' bodies, and draws the outline of the world.
@compute @workgroup_size(1)
fn place_surroundings() {
    // Mesa 26.1's software driver crashes in the loop of `place_predators` if the loop has no iterations.
    if habitat.predator_count > 0u {
        place_predators();
    }
    if look.show_edges != 0u {
        let corner = look.half_width * habitat.axes;
        add_box(-corner, corner, 1.2, vec4(0.62, 0.70, 0.85, 0.22));
    }
}
