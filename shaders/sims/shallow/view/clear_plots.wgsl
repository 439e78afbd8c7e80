// Takes the buildings out of the survey (see `survey.wgsl`), after `gather.wgsl` has filled it.
//
// To the solver a building is a block of high bed, but `houses.wgsl` draws a house in its place. So the ground and the
// water beside the building are continued under it. The kernel also marks the walls that follow the ground, which
// `gather.wgsl` cannot tell from a ridge. One thread handles one covered cell.

#include "gpu/rounding.wgsl"
#include "gpu/thread.wgsl"
#include "sims/shallow/house.wgsl"
#include "sims/shallow/view/fields.wgsl"
#include "sims/shallow/view/survey.wgsl"
#include $heights

@group(0) @binding(11) var new_flow: texture_storage_2d<rgba16float, write>;
@group(0) @binding(13) var new_beach: texture_storage_2d<rgba16float, write>;

// Mirrored in `buildings/mod.rs`.
struct Covered {
    index: u32,
    // The number of the house that covers the cell, or NO_HOUSE if a wall does.
    house: u32,
    // How many cells away the ground is, in 16 bits each: to the west and the east (x), and the south and the north (y).
    to_ground: vec2u,
}

// No cell is listed twice.
@group(0) @binding(43) var<storage, read> covered: array<Covered>;

const THREADS = 64u;

fn clear_plot(node: vec2i, cell: vec2i, to_ground: vec2u, house: House) {
    var ground_sum = vec2(0.0);
    var water_sum = vec4(0.0);
    #unroll 4
    for (var side = 0u; side < 4u; side++) {
        let edge = cell + select(-vec2i(to_ground & vec2(0xffffu)), vec2i(to_ground >> vec2(16u)), side % 2u == 1u);
        let beside = select(vec2(edge.x, cell.y), vec2(cell.x, edge.y), side >= 2u);
        let index = nearest_index(beside);
        let weight = 1.0 / dot(vec2f(beside - cell), vec2f(beside - cell));
        // The cell beside may be a wall or another building.
        ground_sum += weight * vec2(evaluated(min(ground[index], house.floor) - look.datum), 1.0);
        if state[index].x > look.film {
            let current = velocity_at(index);
            let level = evaluated(ground[index] - look.datum) + state[index].x;
            water_sum += weight * vec4(current / max(look.fast, 0.5 * length(current)), level, 1.0);
        }
    }
    let bed = ground_sum.x / ground_sum.y;
    // Water shows only under those parts of the building that have more water than land beside them.
    let is_wet = water_sum.w >= 0.5 * ground_sum.y;
    let water = select(vec3(0.0, 0.0, bed - max(look.film, 1e-5 * abs(bed))), water_sum.xyz / max(water_sum.w, 1e-9), is_wet);
    textureStore(new_heights, node, vec4(bed, water.z, 0.0, 0.0) * look.stretch.z);
    textureStore(new_flow, node, vec4(water.xy, 0.0, 0.0));
    // A coast would otherwise show bare rock round the building.
    if all(textureDimensions(new_beach) == look.nodes) {
        textureStore(new_beach, node, vec4(1.0, 0.0, 0.0, 0.0));
    }
}

@compute @workgroup_size(THREADS)
fn clear_plots(thread: Thread) {
    let number = thread_index(thread, THREADS);
    if number >= look.covered_cells {
        return;
    }
    let index = covered[number].index;
    let cell = vec2i(vec2(index % domain.size.x, index / domain.size.x));
    let node = cell / vec2i(look.stride);
    if nearest_index(cell_of(node)) != index {
        return;
    }
    if covered[number].house != NO_HOUSE {
        clear_plot(node, cell, covered[number].to_ground, houses[covered[number].house]);
    } else if state[index].x <= look.film && !is_outside(index) {
        textureStore(new_flow, node, vec4(0.0, 0.0, 0.0, WALL));
    }
}
