// Computes the force on the water, with one thread for each cell, and leaves it in `exchange` for the water solver. The
// force comes from the waves' radiation stress (their mean flux of momentum), and from mixing by eddies:
//
//     force = -div(radiation stress) + div(eddy viscosity * h * grad(u))
//
// Twin: `forces` in `src/sims/coast/reference/waves.rs`.

#include "sims/shallow/coupling/exchange.wgsl"
#include "sims/coast/cells.wgsl"

@group(0) @binding(4) var<storage, read> state: array<Water>;
@group(0) @binding(9) var<storage, read> stresses: array<vec4f>;

// Returns a cell's depth in x, and its velocity in yz.
fn water_in(index: u32) -> vec3f {
    return vec3(state[index].x, state[index].yz / max(state[index].x, settings.dry));
}

// The momentum that eddies bring from a wet neighbour, times the square of the distance to it.
fn mixed_in(other: u32, own: vec3f, viscosity: f32) -> vec2f {
    let theirs = water_in(other);
    let depth = select(0.0, min(own.x, theirs.x), theirs.x > settings.dry);
    return 0.5 * (viscosity + stresses[other].w) * depth * (theirs.yz - own.yz);
}

@compute @workgroup_size(THREADS)
fn push_water(thread: Thread) {
    let place = place_of(thread);
    if !is_on_grid(place) {
        return;
    }
    let index = cell_index(vec2u(place));
    let own = water_in(index);
    let around = neighbours(place);
    let scale = gradient_scale(place);
    let push = scale.x * (stresses[around.x].xy - stresses[around.y].xy) + scale.y * (stresses[around.z].yz - stresses[around.w].yz);
    let viscosity = stresses[index].w;
    let along_x = mixed_in(around.x, own, viscosity) + mixed_in(around.y, own, viscosity);
    let along_y = mixed_in(around.z, own, viscosity) + mixed_in(around.w, own, viscosity);
    let eddies = mat2x2(along_x, along_y) * (1.0 / (domain.cell * domain.cell));
    exchange[index] = select(vec2(0.0), push * own.x / max(own.x, max(settings.thin, settings.dry)) + eddies, own.x > settings.dry);
}
