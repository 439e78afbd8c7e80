// Moves the boat through one time step, and pushes the water aside. The boat's weight is a pressure g d on the surface,
// where d is its draught at each place, so it adds -h grad(g d) to the rate of change of the discharge.
//
// Twin: `src/sims/shallow/solver/reference/boat.rs`.

#include "gpu/thread.wgsl"
#include "gpu/trigonometry.wgsl"
#include "sims/shallow/flow.wgsl"
#include "sims/shallow/waves/boat.wgsl"

const THREADS = 64u;
// The radii of the boat's turns, in lengths, when it is left alone and when it is steered.
const CRUISING_TURN = 2.0;
const STEERED_TURN = 0.7;

@group(0) @binding(2) var<uniform> step: Step;
@group(0) @binding(4) var<storage, read_write> state: array<Water>;
@group(0) @binding(5) var<storage, read_write> boat: Boat;

fn extent() -> vec2f {
    return vec2f(domain.size) * domain.cell;
}

fn is_periodic() -> vec2<bool> {
    return flow.sides.xz == vec2(PERIODIC);
}

// The same place within the grid, if it lies beyond a periodic boundary.
fn wrapped(place: vec2f) -> vec2f {
    return select(place, place - extent() * floor(place / extent()), is_periodic());
}

// Whether there is water for the boat at a place that is at least `margins` from the boundaries.
fn is_navigable(own: Boat, place: vec2f, margins: vec4f) -> bool {
    let at = wrapped(place);
    let is_inside = is_periodic() | ((at >= margins.xz) & (at <= extent() - margins.yw));
    let cell = min(vec2u(max(at / domain.cell, vec2(0.0))), domain.size - 1u);
    return all(is_inside) && state[cell_index(cell)].x > own.draught;
}

fn turned_by(heading: vec2f, turn: vec2f) -> vec2f {
    return heading * turn.x + vec2(-heading.y, heading.x) * turn.y;
}

// How many of six points ahead of the boat, half a length apart, are navigable before the first that is not.
fn clear_water(own: Boat, way: vec2f) -> u32 {
    var points = 0u;
    while points < 6u && is_navigable(own, own.place + 0.5 * f32(points + 2u) * own.length * way, own.margins) {
        points++;
    }
    return points;
}

// The angle in radians that the boat would like to turn through, anticlockwise. Left alone, it holds its course until
// something is in the way. It then turns to port, unless there is clearly more room to starboard.
fn wanted_turn(own: Boat) -> f32 {
    if own.is_steered != 0u {
        let way = own.goal - own.place + 1e-6 * own.length * own.heading;
        return atan2(own.heading.x * way.y - own.heading.y * way.x, dot(own.heading, way));
    }
    let ahead = clear_water(own, own.heading);
    let port = clear_water(own, turned_by(own.heading, vec2(0.6, 0.8)));
    let starboard = clear_water(own, turned_by(own.heading, vec2(0.6, -0.8)));
    return select(select(1.0, -1.0, starboard > port + 1u), 0.0, ahead == 6u);
}

@compute @workgroup_size(1)
fn sail() {
    var own = boat;
    if step.dt == 0.0 {
        return;
    }
    // The share of its own length that the boat cruises in this step.
    let lengths = min(step.dt * own.cruising_speed / own.length, 1.0);
    let most_turn = lengths / select(CRUISING_TURN, STEERED_TURN, own.is_steered != 0u);
    own.heading = normalize(turned_by(own.heading, cos_sin(clamp(wanted_turn(own), -most_turn, most_turn))));

    let to_goal = select(1.0, saturate(dot(own.goal - own.place, own.heading) / own.length), own.is_steered != 0u);
    let has_room = is_navigable(own, own.place + 0.6 * own.length * own.heading, vec4(0.0));
    own.speed = select(0.0, mix(own.speed, own.cruising_speed * to_goal, min(2.0 * lengths, 1.0)), has_room);
    own.place = wrapped(own.place + step.dt * own.speed * own.heading);
    own.immersion = min(own.immersion + 0.1 * step.dt * sqrt(domain.gravity / own.length), 1.0);
    boat = own;
}

fn draught_at(own: Boat, offset: vec2f) -> f32 {
    let within = aboard(own, offset);
    let fullness = max(1.0 - dot(within, within), 0.0);
    return own.draught * smoothstep(0.0, 1.0, own.immersion) * fullness * fullness;
}

// The threads cover a box of cells around the boat, which is never larger than the grid.
@compute @workgroup_size(THREADS)
fn push(thread: Thread) {
    let own = boat;
    let box = min(vec2u(own.length / domain.cell) + 4u, domain.size);
    let number = thread_index(thread, THREADS);
    let place = vec2i(floor(own.place / domain.cell)) - vec2i(box / 2u) + vec2i(vec2(number % box.x, number / box.x));
    let size = vec2i(domain.size);
    let cell = select(place, (place + size) % size, is_periodic());
    if number >= box.x * box.y || any(cell < vec2(0)) || any(cell >= size) {
        return;
    }
    let offset = (vec2f(place) + 0.5) * domain.cell - own.place;
    let half = 0.5 * vec3(domain.cell, 0.0);
    let ahead = vec2(draught_at(own, offset + half.xz), draught_at(own, offset + half.zy));
    let behind = vec2(draught_at(own, offset - half.xz), draught_at(own, offset - half.zy));
    let index = cell_index(vec2u(cell));
    let water = state[index];
    state[index] = water - vec4(0.0, domain.gravity * water.x * step.pace * (ahead - behind), 0.0);
}
