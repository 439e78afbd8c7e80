// The finite-volume scheme that all the shallow-water kernels share. It uses Kurganov and Petrova's central-upwind flux
// (2007), with the hydrostatic reconstruction of Chen and Noelle (2017) for the bed. With depth h, velocity u, bed
// height z and gravity g, the equations are:
//
//     dh/dt    + div(h u)   = rain
//     d(hu)/dt + div(h u u) = -g h grad(h + z) - friction
//
// A kernel limits the slopes within each cell (`limited_slopes`), extrapolates to the cell's faces (`faces_of`), finds
// the flux through each face (`flux_at`), and adds dt / dx times (`gain` - `loss`) to the cell.
//
// The functions work along one axis. "Earlier", "before", "left" and "low" mean the lower coordinate on that axis, and
// "later", "after", "right" and "high" the higher one. Each kernel binds `ground` and `state` itself.
//
// Water is driven by differences in the height of its surface, which may be a billionth of the depth or of the height
// itself. So these differences always come from `surface_rise`, never from subtracting two depths or two heights.
//
// Twin: `rates_along` and `flux` in `src/sims/shallow/solver/reference/mod.rs`.

#include "sims/shallow/flow.wgsl"
#include "sims/shallow/water.wgsl"
#include "sims/shallow/ledger.wgsl"
#include "sims/shallow/limiter.wgsl"
#include "sims/shallow/smooth.wgsl"
#include "sims/shallow/boundary.wgsl"
#include $coupling

// True to reconstruct limited slopes within cells. Without them the scheme is first order.
override SLOPES: bool;
override LAX_FRIEDRICHS: bool;
// True if `ground` has a second plane with each cell's Manning roughness.
override PAINTED: bool;

// The smallest wave speed, in m/s. It prevents a division by zero at a dry face.
const CREEP = 1e-20;

@group(0) @binding(2) var<uniform> step: Step;

struct Cell {
    // Depth, velocity along the axis, velocity across it, and the surface's height as f32 rounds it.
    values: vec4f,
    // The part of the surface's height that the rounding left out.
    remainder: f32,
}

// The state at a face: (depth, velocity along the axis, velocity across it, height of the surface above the surface at
// the centre of the face's own cell).
alias Face = vec4f;
// The flux through a face. x is the flux of mass, and y of momentum across the axis. z and w are the flux of momentum
// along the axis, as the cell before the face and the cell after it receive it. They differ because each leaves out
// that cell's own pressure, which is combined with the slope of the bed in `Faces.push`.
alias Flux = vec4f;

struct Faces {
    low: Face,
    high: Face,
    // The momentum source within the cell, times the cell's width: -g h times the surface's rise, plus `push_of_pit`.
    push: f32,
}

// The position along an axis of a cell, or of that cell's low face.
struct Spot {
    axis: u32,
    place: i32,
    // The row of `step.drives` for this stage's time.
    moment: u32,
    // False in a workgroup that is far from every boundary, so that the compiler can remove the boundary tests.
    may_be_at_side: bool,
}

// Whether `spot` is at coordinate `place` and the boundary there needs a ghost state from `beyond`.
fn is_at(spot: Spot, place: u32) -> bool {
    return !CLOSED && spot.may_be_at_side && spot.place == i32(place) && has_ends(spot.axis);
}

fn shifted(spot: Spot, cells: i32) -> Spot {
    return Spot(spot.axis, spot.place + cells, spot.moment, spot.may_be_at_side);
}

fn as_cell(water: Water, bed: f32) -> Cell {
    let surface = exact_sum(bed, water.x);
    return Cell(vec4(water.x, velocity(water.x, water.yz), surface.x), surface.y + water.w);
}

// Swaps the two velocities, so that the same cell can be used along the other axis.
fn turned(cell: Cell) -> Cell {
    return Cell(cell.values.xzyw, cell.remainder);
}

fn surface_rise(earlier: Cell, later: Cell) -> f32 {
    return evaluated(later.values.w - earlier.values.w) + (later.remainder - earlier.remainder);
}

// The differences of depth, velocities and surface height from one cell to the next.
fn rise(earlier: Cell, later: Cell) -> vec4f {
    return vec4(later.values.xyz - earlier.values.xyz, surface_rise(earlier, later));
}

// The braking force on water in a pit that is one cell wide. Such a pit has no inner face at which its water could
// slosh and settle, so the water would keep its speed for ever. Once half of the water lies below both rims, this force
// stops it as walls would, in the time that a wave takes to cross the cell.
fn push_of_pit(cell: Cell, steps: vec2f) -> f32 {
    let depth = cell.values.x;
    let trapped = max(min(2.0 * min(-steps.x, steps.y) - depth, depth), 0.0);
    return -trapped * cell.values.y * sqrt(domain.gravity * depth);
}

struct Slopes {
    // The change of depth, velocities and surface over two cell widths. A face differs from the centre by a quarter of
    // it.
    doubled: vec4f,
    pit_push: f32,
}

// The backward and forward differences of depth, velocities and surface at a cell. At a boundary, the ghost state
// stands in for the missing neighbour.
fn rises_around(spot: Spot, before: Cell, cell: Cell, after: Cell) -> mat2x4f {
    let middle = Face(cell.values.xyz, 0.0);
    var low = rise(before, cell);
    var high = rise(cell, after);
    if is_at(spot, 0u) {
        low = middle - beyond(2u * spot.axis, spot.moment, middle, cell);
    }
    if is_at(spot, domain.size[spot.axis] - 1u) {
        high = beyond(2u * spot.axis + 1u, spot.moment, middle, cell) - middle;
    }
    return mat2x4(low, high);
}

// The backward and forward differences of the bed's height, which is the surface minus the depth.
fn bed_steps(rises: mat2x4f) -> vec2f {
    return vec2(rises[0].w - rises[0].x, rises[1].w - rises[1].x);
}

// Ledges and pits matter only in water that is less than twice as deep as a step in the bed.
fn feels_steps(cell: Cell, rises: mat2x4f) -> bool {
    let steps = abs(bed_steps(rises));
    return 2.0 * max(steps.x, steps.y) > cell.values.x;
}

fn limited_slopes(rises: mat2x4f) -> Slopes {
    return Slopes(select(vec4(0.0), double_slope(rises[0], rises[1]), SLOPES), 0.0);
}

// Corrects the slopes for ledges and pits. It changes nothing unless the cell `feels_steps`.
fn among_steps(slopes: Slopes, cell: Cell, rises: mat2x4f) -> Slopes {
    let surface = surface_slope_without_barrier(slopes.doubled, cell.values.x, bed_steps(rises));
    return Slopes(vec4(slopes.doubled.xyz, surface), push_of_pit(cell, bed_steps(rises)));
}

fn faces_around(middle: Face, slopes: Slopes) -> Faces {
    let push = slopes.pit_push - step.half_gravity * middle.x * slopes.doubled.w;
    return Faces(fma(slopes.doubled, vec4(-0.25), middle), fma(slopes.doubled, vec4(0.25), middle), push);
}

// The values at a cell's two faces.
fn faces_of(cell: Cell, slopes: Slopes) -> Faces {
    return faces_around(Face(cell.values.xyz, 0.0), slopes);
}

// The central-upwind flux. U is the conserved state (h, hu, hv) on each side of the face, F is its physical flux, and a
// and b are the fastest forward and backward signal speeds:
//
//     flux = (a F(left) - b F(right) + a b (U(right) - U(left))) / (a - b)
//
// `surface_step` is the height of the later cell's surface above the earlier cell's, at their centres. Between
// two smooth cells, the flux is moved most of the way to the mean of F(left) and F(right), which has no diffusion.
fn central_upwind(axis: u32, left: Face, right: Face, surface_step: f32, is_smooth: bool) -> Flux {
    let g = domain.gravity;
    let depths = vec2(left.x, right.x);
    let along = vec2(left.y, right.y);
    let across = vec2(left.z, right.z);
    // Hydrostatic reconstruction: only the water that stands above the other side's bed can cross the face.
    let surface_jump = surface_step + (right.w - left.w);
    let clearance = depths.yx + vec2(-surface_jump, surface_jump);
    let h = max(min(clearance, depths), vec2(0.0));
    // This equals h.y - h.x, but avoids the rounding errors in those two depths.
    let jump = min(max(surface_jump, -depths.x), depths.y);

    let celerity = step.root_gravity * sqrt(h);
    var forward = max(max(along.x + celerity.x, along.y + celerity.y), CREEP);
    var backward = min(min(along.x - celerity.x, along.y - celerity.y), -CREEP);
    if LAX_FRIEDRICHS {
        forward = max(max(forward, -backward), step.spreading[axis]);
        backward = -forward;
    }
    var shares = vec2(forward, -backward) / (forward - backward);
    var spreading = shares.x * backward;
    if is_smooth {
        shares = fma(shares, vec2(SMOOTH_UPWINDING), vec2(0.5 - 0.5 * SMOOTH_UPWINDING));
        spreading *= SMOOTH_UPWINDING;
    }
    let flowing = shares * h * along;
    let mass = flowing.x + flowing.y + spreading * jump;
    // The momentum terms are grouped by side: each side carries its own momentum, at its velocity relative to the
    // signal that travels the opposite way.
    let carried = flowing + spreading * vec2(-h.x, h.y);
    // Each side feels its share of the other side's excess pressure. The second term pulls water over a ledge when the
    // water on the other side does not reach up to it.
    let excess = 0.5 * jump * (h.y + h.x);
    let pressure = shares.yx * vec2(excess, -excess) + depths * min(clearance.yx, vec2(0.0));
    // The central flux diffuses shear at the wave speed, which would flatten a slow current that the coast model
    // drives. So coupled water takes the velocity across the axis from the upwind side.
    let sheared = select(dot(carried, across), mass * select(across.y, across.x, mass > 0.0), COUPLED);
    return Flux(mass, sheared, dot(carried, along) + g * pressure);
}

// The flux through the face between two cells, with the boundary condition applied. `spot` is the later cell's
// position.
fn flux_at(spot: Spot, left: Face, right: Face, earlier: Cell, later: Cell) -> Flux {
    return flux_with_smoothness(spot, left, right, earlier, later, vec2(false));
}

// The same, for a kernel that has `smooth_faces`. `are_smooth` says whether the earlier and the later cell have them.
fn flux_with_smoothness(spot: Spot, left: Face, right: Face, earlier: Cell, later: Cell, are_smooth: vec2<bool>) -> Flux {
    let at_start = is_at(spot, 0u);
    let at_side = at_start || is_at(spot, domain.size[spot.axis]);
    let side = 2u * spot.axis + u32(!at_start);
    var low = left;
    var high = right;
    var surface_step = surface_rise(earlier, later);
    if at_side {
        let inner = select(left, right, at_start);
        let cell = Cell(select(earlier.values, later.values, at_start), select(earlier.remainder, later.remainder, at_start));
        let outer = beyond(side, spot.moment, inner, cell);
        low = select(inner, outer, at_start);
        high = select(outer, inner, at_start);
        surface_step = 0.0;
    }
    let is_smooth = select(all(are_smooth), select(are_smooth.x, are_smooth.y, at_start), at_side);
    var flux = central_upwind(spot.axis, low, high, surface_step, is_smooth);
    if at_side {
        flux.x = mass_through(side, spot.moment, flux.x);
    }
    return flux;
}

// What a cell gains from the flux through its low face and from the slope of its surface. The components are the rates
// of change of depth, discharge along the axis and discharge across it, each times the cell's width.
fn gain(low: Flux, faces: Faces) -> vec3f {
    return vec3(low.x, low.w + faces.push, low.y);
}

// What a cell loses through its high face, in the same form as `gain`.
fn loss(high: Flux) -> vec3f {
    return high.xzy;
}

fn manning_at(place: vec2i, near_side: bool) -> f32 {
    if PAINTED {
        let own = ground[domain.cells + origin_of(place, near_side || CLOSED).index];
        return select(flow.manning, own, own >= 0.0);
    }
    return flow.manning;
}

// Manning friction, dt g n^2 / h^(4/3). Times the speed, it is the fraction of the velocity lost in one time step.
fn drag_of(manning: f32, depth: f32) -> f32 {
    return select(step.friction, step.dt * domain.gravity * manning * manning, PAINTED) * pow(max(depth, THIN), -4.0 / 3.0);
}

// The fraction of the discharge that is left after one time step of friction. The friction is semi-implicit, so it can
// stop a flow but never reverse it.
fn kept_by_friction(cell: Cell, place: vec2i, near_side: bool) -> f32 {
    return 1.0 / (1.0 + drag_of(manning_at(place, near_side), cell.values.x) * length(cell.values.yz));
}

// Damps the discharge of a cell that is shallower than THIN, which has too little water to carry that momentum. The
// factor is 2 h^2 / (h^2 + THIN^2), and exactly 1 in deeper water.
fn settled_discharge(depth: f32, discharge: vec2f) -> vec2f {
    let squared = depth * depth;
    return discharge * saturate(squared / (0.5 * squared + step.damping));
}

// The water to store at the end of a stage: `start` with its depth changed and its discharge replaced, and then with
// rain added.
fn settled(start: Water, change: f32, discharge: vec2f, rain: f32) -> Water {
    let owed = depth_owed(start, change);
    // This is `exact_sum` without its sorting by size. If more is added than was there, the remainder is off by no more
    // than the rounding of what was added.
    let added = evaluated(owed + rain);
    let depth = evaluated(start.x + added);
    return Water(depth, settled_discharge(start.x + owed, discharge), added - evaluated(depth - start.x));
}
