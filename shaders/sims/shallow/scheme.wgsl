// The finite-volume scheme that both kernels share: Kurganov and Petrova's central-upwind flux
// (2007), with the hydrostatic reconstruction of Chen and Noelle (2017) for the bed.
//
// Everything is written along one axis. `water` is depth and the two discharges.

#include "sims/shallow/flow.wgsl"
#include "sims/shallow/ledger.wgsl"
#include "sims/shallow/boundary.wgsl"

// Limited slopes within cells; without them the scheme is first order.
override SLOPES: bool;
override LAX_FRIEDRICHS: bool;
// `ground` has a plane of roughness.
override PAINTED: bool;

const X = 0u;
const Y = 1u;
const THETA = 1.3;

@group(0) @binding(2) var<uniform> step: Step;
@group(0) @binding(3) var<storage, read> ground: array<f32>;
@group(0) @binding(4) var<storage, read> state: array<f32>;

// Depth, velocity along the axis, velocity across it, and the bed.
alias Cell = vec4f;
// The same at a face, but last comes the surface, above the bed of its own cell: f32 resolves
// only 0.06 mm at 1,000 m.
alias Face = vec4f;
// Of mass, of momentum across the axis, and of momentum along it for the cells before and after.
alias Flux = vec4f;

struct Faces {
    low: Face,
    high: Face,
}

// Where along an axis a cell, or the face before it, lies.
struct Spot {
    axis: u32,
    place: i32,
    // The row of `step.drives` for this stage's time.
    moment: u32,
    // False for a workgroup that is far from every side, whose code then has no test for them.
    may_be_at_side: bool,
}

fn is_at(spot: Spot, place: u32) -> bool {
    return spot.may_be_at_side && spot.place == i32(place) && has_ends(spot.axis);
}

fn shifted(spot: Spot, cells: i32) -> Spot {
    return Spot(spot.axis, spot.place + cells, spot.moment, spot.may_be_at_side);
}

fn water_at(index: u32) -> vec3f {
    return vec3(state[index], state[domain.cells + index], state[2u * domain.cells + index]);
}

fn as_cell(water: vec3f, bed: f32) -> Cell {
    return Cell(water.x, velocity(water.x, water.yz), bed);
}

// The rise of depth, velocities and surface from one cell to the next.
fn rise(earlier: Cell, later: Cell) -> vec4f {
    let difference = later - earlier;
    return vec4(difference.xyz, difference.w + difference.x);
}

// Half the generalised minmod of two differences.
fn half_slope(a: vec4f, b: vec4f) -> vec4f {
    let limit = 0.5 * THETA * min(abs(a), abs(b));
    // One where the signs agree and zero where not, by multiplying: comparing runs at half the rate.
    return clamp(0.25 * (a + b), -limit, limit) * saturate(a * b * 1e37);
}

// The values at a cell's two faces.
fn faces_of(spot: Spot, before: Cell, cell: Cell, after: Cell) -> Faces {
    let middle = Face(cell.xyz, cell.x);
    if !SLOPES {
        return Faces(middle, middle);
    }
    var neighbours = Faces(before, after);
    if is_at(spot, 0u) {
        neighbours.low = Cell(beyond(2u * spot.axis, spot.moment, cell), cell.w);
    }
    if is_at(spot, domain.size[spot.axis] - 1u) {
        neighbours.high = Cell(beyond(2u * spot.axis + 1u, spot.moment, cell), cell.w);
    }
    let half = half_slope(rise(neighbours.low, cell), rise(cell, neighbours.high));
    return Faces(middle - half, middle + half);
}

// `step_up` is how much higher the bed of the later cell is.
fn central_upwind(axis: u32, left: Face, right: Face, step_up: f32) -> Flux {
    let g = domain.gravity;
    let depths = vec2(left.x, right.x);
    let along = vec2(left.y, right.y);
    let across = vec2(left.z, right.z);
    let surfaces = vec2(left.w, right.w + step_up);
    let beds = surfaces - depths;
    let sill = min(max(beds.x, beds.y), min(surfaces.x, surfaces.y));
    let h = max(min(surfaces - sill, depths), vec2(0.0));

    let celerity = sqrt(g * h);
    var forward = max(max(along.x + celerity.x, along.y + celerity.y), 0.0);
    var backward = min(min(along.x - celerity.x, along.y - celerity.y), 0.0);
    if LAX_FRIEDRICHS {
        forward = max(max(forward, -backward), step.spreading[axis]);
        backward = -forward;
    }
    // The flux gathered by side: each carries its water at its speed relative to the far wave.
    let shares = vec2(forward, -backward) / max(forward - backward, 1e-30);
    let carried = shares * h * (along - vec2(backward, forward));
    let momentum = dot(carried, along) + 0.5 * g * dot(shares, h * h);
    return Flux(carried.x + carried.y, dot(carried, across), momentum + 0.5 * g * (depths + h) * (sill - beds));
}

// The flux through the face before a cell. `beds` are those of the cells either side.
fn flux_at(spot: Spot, left: Face, right: Face, beds: vec2f) -> Flux {
    let at_start = is_at(spot, 0u);
    let at_side = at_start || is_at(spot, domain.size[spot.axis]);
    let side = 2u * spot.axis + u32(!at_start);
    var pair = Faces(left, right);
    if at_side {
        let inner = select(left, right, at_start);
        let ghost = beyond(side, spot.moment, Cell(inner.xyz, select(beds.x, beds.y, at_start) + (inner.w - inner.x)));
        let outer = Face(ghost, inner.w + (ghost.x - inner.x));
        pair = Faces(select(inner, outer, at_start), select(outer, inner, at_start));
    }
    // Beyond a side, the cell that was loaded is the last one again, so the two beds are level.
    var flux = central_upwind(spot.axis, pair.low, pair.high, beds.y - beds.x);
    if at_side {
        flux.x = mass_through(side, spot.moment, flux.x);
    }
    return flux;
}

// What a cell gains from its low face and from the slope of its own bed: depth, and discharge along
// and across the axis, each times the cell's width.
fn gain(low: Flux, faces: Faces) -> vec3f {
    let bed_rise = (faces.high.w - faces.high.x) - (faces.low.w - faces.low.x);
    return vec3(low.x, low.w - 0.5 * domain.gravity * (faces.low.x + faces.high.x) * bed_rise, low.y);
}

fn loss(high: Flux) -> vec3f {
    return high.xzy;
}

// What friction leaves of a discharge. It is semi-implicit, so it can stop a flow but never reverse it.
fn kept_by_friction(cell: Cell, place: vec2i, near_side: bool) -> f32 {
    var manning = flow.manning;
    if PAINTED {
        let own = ground[domain.cells + index_inside(place, near_side)];
        manning = select(manning, own, own >= 0.0);
    }
    let drag = step.dt * domain.gravity * manning * manning;
    return 1.0 / (1.0 + drag * length(cell.yz) * pow(max(cell.x, THIN), -4.0 / 3.0));
}

// Clamps the depth, and drops the momentum that a drying cell has no water to carry.
fn settled(water: vec3f) -> vec3f {
    let depth = max(water.x, 0.0);
    if depth < THIN && step.dt > 0.0 {
        return vec3(depth, depth * velocity(depth, water.yz));
    }
    return vec3(depth, water.yz);
}
