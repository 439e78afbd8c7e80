// Samples the solver's fields into the textures that `survey.wgsl` describes, with one thread for each node. It also
// estimates foam, and recognises buildings from the shape of the bed.

#include "gpu/rounding.wgsl"
#include "gpu/thread.wgsl"
#include "sims/shallow/view/crests.wgsl"
#include "sims/shallow/view/survey.wgsl"
#include $heights

@group(0) @binding(11) var new_flow: texture_storage_2d<rgba16float, write>;
@group(0) @binding(12) var new_surf: texture_storage_2d<rgba16float, write>;
@group(0) @binding(13) var new_beach: texture_storage_2d<rgba16float, write>;

const THREADS = 64u;
// The widest roof that is recognised, in nodes.
const WIDEST_ROOF = 24;

fn index_of(node: vec2i) -> u32 {
    return nearest_index(cell_of(node));
}

// The water level to store at a dry node. The neighbouring water is continued level under the bank, so that the
// shoreline falls between nodes, where the two surfaces cross.
fn level_under(node: vec2i, bed: f32) -> f32 {
    var sum = vec2(0.0);
    #unroll 9
    for (var k = 0u; k < 9u; k++) {
        let other = index_of(node + vec2(i32(k % 3u), i32(k / 3u)) - 1);
        if state[other].x > look.film {
            sum += vec2(evaluated(ground[other] - look.datum) + state[other].x, 1.0);
        }
    }
    let buried = bed - max(look.film, 1e-5 * abs(bed));
    return select(buried, min(sum.x / max(sum.y, 1.0), buried), sum.y > 0.0);
}

// The amount of foam, from 0 to 1. Water foams where it converges faster than a wave can carry it away, and where its
// Froude number is high.
fn foam_at(node: vec2i, depth: f32, speed: f32) -> f32 {
    let along = velocity_at(index_of(node + vec2(1, 0))).x - velocity_at(index_of(node - vec2(1, 0))).x;
    let across = velocity_at(index_of(node + vec2(0, 1))).y - velocity_at(index_of(node - vec2(0, 1))).y;
    let apart = 2.0 * domain.cell * vec2f(look.stride);
    // The convergence is scaled by a length that is visible in the picture, so that a finer grid has no less foam.
    let closing = -(along / apart.x + across / apart.y) * max(0.008 * look.span, apart.x);
    let wave_speed = sqrt(domain.gravity * depth) + 0.05 * look.fast;
    let violence = smoothstep(0.06, 0.7, closing / wave_speed) + 0.6 * smoothstep(0.6, 2.2, speed / wave_speed);
    return min(violence, 1.0) * smoothstep(0.03, 0.22, speed / look.fast);
}

// Whether two neighbouring heights are level. There is a tolerance, because a geological fault tilts even a roof a
// little.
fn is_level(one: f32, next: f32) -> bool {
    return abs(next - one) <= 3e-3 * domain.cell.x * f32(look.stride.x);
}

// The number of nodes for which level ground continues in direction `way` before a sheer drop, or -1 if there is no
// drop.
fn to_drop(node: vec2i, way: vec2i, bed: f32) -> i32 {
    var last = bed;
    var other = bed;
    var nodes = 0;
    while nodes < WIDEST_ROOF && is_level(last, other) {
        nodes++;
        last = other;
        other = ground[index_of(node + nodes * way)];
    }
    // The first node past the edge may be only just past it, and not yet far down, so the next node is tested too.
    let drop = max(bed - other, 0.25 * (bed - ground[index_of(node + (nodes + 1) * way)]));
    return select(-1, nodes - 1, drop > 0.25 * length(vec2f(way * vec2i(look.stride)) * domain.cell));
}

// Recognises walls and roofs, which to the solver are just part of the bed. The test is that natural ground is never
// perfectly level with a drop on both sides. `survey.wgsl` lists the values returned.
fn built_at(node: vec2i, bed: f32) -> f32 {
    let ahead = vec2(ground[index_of(node + vec2(1, 0))], ground[index_of(node + vec2(0, 1))]);
    let behind = vec2(ground[index_of(node - vec2(1, 0))], ground[index_of(node - vec2(0, 1))]);
    let level = vec4(is_level(bed, ahead.x), is_level(bed, ahead.y), is_level(bed, behind.x), is_level(bed, behind.y));
    // One neighbour may be nearly level by chance.
    if all(vec4(ahead, behind) != vec4(bed)) && dot(vec4f(level), vec4(1.0)) < 2.0 {
        return 0.0;
    }
    let high = vec2(to_drop(node, vec2(1, 0), bed), to_drop(node, vec2(0, 1), bed));
    let low = vec2(to_drop(node, vec2(-1, 0), bed), to_drop(node, vec2(0, -1), bed));
    let ends = min(low, high) >= vec2(0);
    // A diagonal wall also has drops along both axes. A house differs in being a rectangle of at most 3 to 1.
    let sides = low + high + 1;
    var is_house = all(ends) && all(sides <= 3 * sides.yx);
    for (var k = 0; k < 4 && is_house; k++) {
        let outwards = 2 * vec2(k % 2, k / 2) - 1;
        let corner = node + select(-low, high, outwards > vec2(0));
        let drops = vec3(ground[index_of(corner)], ground[index_of(corner + vec2(outwards.x, 0))], ground[index_of(corner + vec2(0, outwards.y))]) - bed;
        is_house = is_level(0.0, 0.1 * drops.x) && !is_level(0.0, 0.1 * drops.y) && !is_level(0.0, 0.1 * drops.z);
    }
    return select(WALL * f32(any(ends)), ROOF + 0.99 * fract(1.3 * bed), is_house);
}

@compute @workgroup_size(THREADS)
fn gather(thread: Thread) {
    let number = thread_index(thread, THREADS);
    let node = vec2i(vec2(number % look.nodes.x, number / look.nodes.x));
    if node.y >= i32(look.nodes.y) {
        return;
    }
    let index = index_of(node);
    let bed = evaluated(ground[index] - look.datum);
    let depth = state[index].x;
    var level = bed + depth;
    var motion = vec3(0.0);
    if depth > look.film {
        let current = velocity_at(index);
        var froth = left_foam_in(index);
        if froth < 0.0 {
            froth = foam_at(node, depth, length(current));
        }
        motion = vec3(current / max(look.fast, 0.5 * length(current)), froth);
        if HAS_SHORE {
            level += crest_lift(index, (vec2f(cell_of(node)) + 0.5) * domain.cell * look.stretch.xy);
        }
    } else {
        level = level_under(node, bed);
    }
    textureStore(new_heights, node, vec4(bed, level, 0.0, 0.0) * look.stretch.z);
    var built = built_at(node, ground[index]);
    if HAS_SHORE {
        let waves = waves_in(index);
        let sand = sand_in(index);
        textureStore(new_surf, node, vec4(waves.yz * crowding_in(index), waves.xw));
        textureStore(new_beach, node, vec4(smoothstep(0.0, 0.04, sand.x), sand.yz, 0.0));
        // On a coast, walls are drawn as heaps of rock, so only roofs are kept.
        built *= f32(built >= ROOF);
    }
    textureStore(new_flow, node, vec4(motion, select(select(built, -growth_at(index), built == 0.0), OUTSIDE, is_outside(index))));
}
