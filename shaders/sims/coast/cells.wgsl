// Helpers that the coast's kernels share. Each thread handles one cell, and a workgroup covers WIDTH by HEIGHT cells.

#include "gpu/maths.wgsl"
#include "gpu/thread.wgsl"
#include "sims/shallow/flow.wgsl"
#include "sims/coast/settings.wgsl"

override WIDTH: u32;
override HEIGHT: u32;
override THREADS = WIDTH * HEIGHT;
// SEA is the boundary that the waves come from (0 to 3: west, east, south, north). WRAPS is true if the two boundaries
// beside it are periodic.
override SEA: u32;
override WRAPS: bool;

@group(0) @binding(22) var<storage, read> now: Now;

const EAST = vec2(1, 0);
const NORTH = vec2(0, 1);

fn place_of(thread: Thread) -> vec2i {
    let across = (domain.size.x + WIDTH - 1u) / WIDTH;
    let block = vec2(group_index(thread) % across, group_index(thread) / across);
    return vec2i(block * vec2(WIDTH, HEIGHT) + vec2(thread.lane % WIDTH, thread.lane / WIDTH));
}

fn is_on_grid(place: vec2i) -> bool {
    return all(vec2u(place) < domain.size);
}

fn wrapping() -> vec2<bool> {
    return vec2(WRAPS && SEA >= 2u, WRAPS && SEA < 2u);
}

// The index of a cell that may be outside the grid. It wraps at a periodic boundary, and is clamped at any other.
fn index_near(place: vec2i) -> u32 {
    let size = vec2i(domain.size);
    return cell_index(select(vec2u(clamp(place, vec2(0), size - 1)), vec2u(place + 2 * size) % domain.size, wrapping()));
}

// The cell on the sea boundary that lies straight offshore of `place`.
fn offshore_of(place: vec2i) -> vec2i {
    let edge = select(vec2(0), vec2i(domain.size) - 1, SEA % 2u == 1u);
    return select(vec2(place.x, edge.y), vec2(edge.x, place.y), SEA < 2u);
}

// The speed at which waves with this energy carry water along: their Stokes drift, averaged over the depth.
fn stokes_drift(energy: f32, depth: f32, crest_speed: f32) -> f32 {
    return energy / (max(crest_speed, sqrt(domain.gravity * settings.thin)) * max(depth, settings.thin));
}

// The cells to the west, east, south and north.
fn neighbours(place: vec2i) -> vec4u {
    return vec4(index_near(place - EAST), index_near(place + EAST), index_near(place - NORTH), index_near(place + NORTH));
}

// Which of a cell's west, east, south and north faces are on a non-periodic boundary.
fn ends_at(place: vec2i) -> vec4<bool> {
    let last = vec2i(domain.size) - 1;
    // This is written face by face, because Chrome gets the same expression wrong with vectors of booleans.
    let wraps = wrapping();
    return vec4(place.x == 0 && !wraps.x, place.x == last.x && !wraps.x, place.y == 0 && !wraps.y, place.y == last.y && !wraps.y);
}

// The factors that turn the differences between opposite neighbours into a gradient. The difference is central inside
// the grid and one-sided at a boundary. The gradient across a UNIFORM boundary is zero.
fn gradient_scale(place: vec2i) -> vec2f {
    let ends = ends_at(place);
    let level = ends & (flow.sides == vec4(UNIFORM));
    return select(select(vec2(0.5), vec2(1.0), ends.xz | ends.yw), vec2(0.0), level.xz | level.yw) / domain.cell;
}

// Limits a viscosity or a diffusivity (m^2/s) to what an explicit time step can take without becoming unstable.
fn stable_mixing(wanted: f32) -> f32 {
    return min(wanted, 0.4 / max(now.dt * dot(1.0 / domain.cell, 1.0 / domain.cell), 1e-20));
}

// The eddy viscosity (m^2/s) that broken waves cause, from the rate at which they lose energy.
fn surf_mixing(depth: f32, loss: f32) -> f32 {
    return settings.surf_mixing * depth * power(loss, 1.0 / 3.0);
}
