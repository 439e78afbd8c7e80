// The parts of one sweep of the MUSCL-Hancock scheme, along one axis. The values at a cell's faces are first predicted
// half a time step ahead with the equations below. A single flux between the predicted values then makes the whole step
// second order. Here h is the depth, z the bed's height, u the velocity along the axis and v the velocity across it:
//
//     dh/dt = -u dh/dx - h du/dx
//     du/dt = -u du/dx - g d(h + z)/dx - friction
//     dv/dt = -u dv/dx
//
// Twin: `src/sims/shallow/solver/reference/hancock.rs`.

#include "sims/shallow/scheme.wgsl"

// The row of `step.drives` for the middle of the step.
const HALF_WAY = 2u;

// Implicit friction. It turns the frictionless discharge `free` into the q that solves q (1 + drag |U|) = free. The
// speed |U| is approximated by the new velocity's component along the old direction, which gives the quadratic
//
//     square q |q| + 2 half_linear q = free
//
// A thin sheet of water then reaches its terminal speed in one step. With friction from the old speed alone, it would
// oscillate about that speed.
struct Friction {
    half_linear: f32,
    square: f32,
}

fn slowed(free: f32, friction: Friction) -> f32 {
    return free / (friction.half_linear + sqrt(friction.half_linear * friction.half_linear + friction.square * abs(free)));
}

struct HalfStep {
    faces: Faces,
    // The friction on the discharge along the axis, over the whole time step.
    friction: Friction,
}

// The predictor: reconstructs the values at a cell's two faces, and advances them by half a time step.
fn half_step(spot: Spot, before: Cell, cell: Cell, after: Cell, manning: f32) -> HalfStep {
    let rises = rises_around(spot, before, cell, after);
    var slopes = limited_slopes(rises);
    if feels_steps(cell, rises) {
        slopes = among_steps(slopes, cell, rises);
    }
    let doubled = slopes.doubled;
    // This is (dt / 2) / (2 dx), because the slopes are differences over two cell widths.
    let pace = step.quarter_pace[spot.axis];
    let speed = cell.values.y;
    let carried = pace * speed;
    // Over half a step, h changes by `deeper`. u would change by `gained` without friction, and changes by `faster` with it.
    // The change of depth is limited so that neither face gets a negative depth.
    let deeper = max(-carried * doubled.x - pace * cell.values.x * doubled.y, 0.25 * abs(doubled.x) - cell.values.x);
    let depth = cell.values.x + deeper;
    let gained = -carried * doubled.y - step.quarter_pace_gravity[spot.axis] * doubled.w;

    let drag = 0.5 * drag_of(manning, depth);
    let along = abs(speed) + 1e-12;
    let across_squared = cell.values.z * cell.values.z;
    let speed_squared = along * along + across_squared;
    let drag_per_speed = drag * inverseSqrt(speed_squared);
    // Where friction dominates, the cell's own velocity already balances all the forces, and the slopes account for
    // only some of them. So the stronger the friction, the less the predictor changes the velocity.
    let braking = drag_per_speed * speed_squared;
    let faster = (gained - braking * speed) * saturate(1.0 - braking - drag * abs(gained));
    let middle = Face(depth, speed + faster, cell.values.z - carried * doubled.z, deeper);
    // This friction acts over the whole step, which has twice the `drag`. Its linear term is stored halved.
    let friction = Friction(0.5 + drag_per_speed * across_squared, 2.0 * drag_per_speed * along / max(depth, THIN));
    return HalfStep(faces_around(middle, slopes), friction);
}

// The largest mass flux that may leave a cell through its high face (`way` = 1) or its low face (`way` = -1). Together
// the two limits take no more water than the cell holds.
fn allowance(cell: Cell, way: f32, axis: u32) -> f32 {
    return cell.values.x * step.crossing_speed[axis] * saturate(0.5 + 2.0 * way * (step.quarter_pace[axis] * cell.values.y));
}

// Like `flux_at`, but limited so that no depth goes negative. Water that is held back keeps its momentum.
fn bounded_flux(spot: Spot, left: Face, right: Face, earlier: Cell, later: Cell) -> Flux {
    let flux = flux_at(spot, left, right, earlier, later);
    // The supply of water from beyond a boundary is unlimited.
    let forward = select(allowance(earlier, 1.0, spot.axis), 1e30, is_at(spot, 0u));
    let backward = select(allowance(later, -1.0, spot.axis), 1e30, is_at(spot, domain.size[spot.axis]));
    let mass = min(max(flux.x, -backward), forward);
    let upstream = select(right.yz, left.yz, flux.x > 0.0);
    // `.yxx` is the velocity across the axis and then twice the one along it, in the order of a `Flux`.
    return Flux(mass, flux.yzw - (flux.x - mass) * upstream.yxx);
}
