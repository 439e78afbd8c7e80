// The settings of the flow, and the values that are fixed during one time step. Mirrored in `uniforms.rs`.

#include "sims/shallow/domain.wgsl"

// The kinds of boundary, numbered as in `Side::parts`. Their order matters. From PERIODIC onwards, water may enter a dry
// grid through the boundary. From LEVEL onwards, a time series drives it. From WAVE onwards, it sets only the incoming
// characteristic, so that waves can leave.
const WALL = 0u;
const OPEN = 1u;
const PERIODIC = 2u;
const UNIFORM = 3u;
const LEVEL = 4u;
const DISCHARGE = 5u;
const WAVE = 6u;
const TIDE = 7u;

// Each vec4 has one component for each of the west, east, south and north boundaries.
struct Flow {
    sides: vec4u,
    // The range of rows in `series` that drives each boundary, including the last row.
    first_row: vec4u,
    last_row: vec4u,
    // The height that a boundary's levels are measured from, both here and in its series. Without it, f32 could not
    // resolve a small wave on high ground.
    datum: vec4f,
    // The still-water level, on which an incoming wave rides.
    still_level: vec4f,
    lowest_bed: vec4f,
    // The bed's steepest slope along x and y.
    steepest: vec2f,
    courant: f32,
    manning: f32,
    // The rate at which the depth grows, in m/s, from the heaviest rain and from the strongest spring.
    rain: f32,
    pouring: f32,
    // A signal speed above this (m/s) means an instability. `begin_step.wgsl` raises the limit as water is added.
    speed_limit: f32,
    // The clock, and so every series, runs this many times faster than the water.
    time_scale: f32,
    // The fastest that springs and inflows could raise the water over the whole grid, in metres a second.
    filling: f32,
    // The range of rows in `series` that gives the rain, including the last row.
    first_rain_row: u32,
    last_rain_row: u32,
}

struct Step {
    // The value of each boundary's series at the start, the end and the middle of the time step, in that order.
    drives: array<vec4f, 3>,
    dt: f32,
    // The depth of rain to add at the end of the step, in metres.
    rain: f32,
    end_time: f32,
    // The number of earlier steps. `launch` includes the steps that did nothing because the clock had stopped, and
    // `number` does not.
    launch: u32,
    number: u32,
    // Half the square of the depth below which discharges are damped. It is almost zero in a step that does nothing.
    damping: f32,
    // The speeds along x and y that set the numerical diffusion of the Lax-Friedrichs flux.
    spreading: vec2f,
    // `pace` is (dt / dx, dt / dy). `crossing_speed` is its inverse: the speed that crosses one cell in this step.
    pace: vec2f,
    crossing_speed: vec2f,
    // Products that every cell needs, which the compiler would otherwise work out again for each one: pace / 4,
    // g pace / 4, dt g n^2 for the scene's own roughness n, sqrt(g) and g / 2.
    quarter_pace: vec2f,
    quarter_pace_gravity: vec2f,
    friction: f32,
    root_gravity: f32,
    half_gravity: f32,
}

@group(0) @binding(1) var<uniform> flow: Flow;

// A step with this length, and with the products that follow from it.
fn with_length(given: Step, dt: f32) -> Step {
    var own = given;
    own.dt = dt;
    own.pace = dt / domain.cell;
    own.crossing_speed = domain.cell / max(dt, 1e-20);
    own.damping = select(1e-30, 0.5 * THIN * THIN, dt > 0.0);
    own.quarter_pace = 0.25 * dt / domain.cell;
    own.quarter_pace_gravity = 0.25 * domain.gravity * dt / domain.cell;
    own.friction = dt * domain.gravity * flow.manning * flow.manning;
    own.root_gravity = sqrt(domain.gravity);
    own.half_gravity = 0.5 * domain.gravity;
    return own;
}

// The signal speeds |u| + sqrt(g h) along x and y, as f32 bits. The bits of non-negative floats sort like the floats,
// with any NaN above them all, so an integer `atomicMax` finds the fastest speed and does not lose a NaN. The `abs` of
// the depth keeps a negative zero, whose bits would also sort above them all, out of the result.
fn signal_speeds(water: vec3f, root_gravity: f32) -> vec2u {
    let depth = abs(water.x);
    return bitcast<vec2u>(abs(water.yz) * per_depth(depth) + root_gravity * sqrt(depth));
}
