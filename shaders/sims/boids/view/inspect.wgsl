// The kernels of the boid inspector. `aim` and `choose` pick the boid under a click, `locate` finds it again in each
// frame, and `follow` moves the camera to it. `count_search` counts its candidates and neighbours, and `outline_search`
// draws its radii and the cells that it searches. Kernels with THREADS threads have one thread for each boid.

#include "render/add_segment.wgsl"
#include "sims/boids/view/focus.wgsl"

const THREADS = 128u;
const RING_SEGMENTS = 72u;
const MOST_LINKS = 200u;
// These colours are sRGB. `view/arrows.rs` has the same values.
const COHESION_COLOUR = vec3(0.45, 0.70, 1.0);
const SEPARATION_COLOUR = vec3(1.0, 0.42, 0.50);
const ALIGNMENT_COLOUR = vec3(0.80, 0.62, 1.0);

// The most loop iterations of one thread's search for nearest neighbours.
override THREAD_LIMIT = 0u;
// Whether `count_search` and `outline_search` draw the search as well as counting it.
override SHOWS_SEARCH = true;

struct Click {
    origin: vec3f,
    // The greatest distance of a boid from the ray, divided by the boid's distance along the ray.
    tolerance: f32,
    direction: vec3f,
}

// Zeroed before each use.
struct Counts {
    best_score: atomic<u32>,
    candidates: atomic<u32>,
    // The number of lines to neighbours that have been asked for.
    links: atomic<u32>,
    // The number of candidates that do not directly follow another candidate in memory.
    jumps: atomic<u32>,
    cells: u32,
    cells_in_block: u32,
    slices: u32,
    // A bit for each row in which a candidate was found.
    rows: array<atomic<u32>, ROW_WORDS>,
}

@group(0) @binding(8) var<uniform> click: Click;
@group(0) @binding(9) var<storage, read_write> counts: Counts;
@group(0) @binding(10) var<storage, read_write> moved_camera: Lens;

// Higher for a boid that is nearer to the eye and to the ray; zero for a miss.
fn score(index: u32) -> u32 {
    let offset = unpack_boid(boids[index]).position - click.origin;
    let along = dot(offset, click.direction);
    let miss = length(offset - along * click.direction) / max(click.tolerance * along, look.size);
    // The bits of positive floats sort like the floats, so inverting them gives the nearest boid the highest score.
    return select(0u, ~bitcast<u32>(along * (1.0 + 0.5 * miss)), along > 0.0 && miss < 1.0);
}

@compute @workgroup_size(THREADS)
fn aim(thread: Thread) {
    let index = thread_index(thread, THREADS);
    if index < flock.count && score(index) > 0u {
        // The best score is lowered by 63, because `choose` may round the same score differently.
        atomicMax(&counts.best_score, max(score(index), 64u) - 63u);
    }
}

@compute @workgroup_size(THREADS)
fn choose(thread: Thread) {
    let index = thread_index(thread, THREADS);
    if index < flock.count && score(index) >= max(atomicLoad(&counts.best_score), 1u) {
        focus.id = boids[index].position.w;
    }
}

@compute @workgroup_size(THREADS)
fn locate(thread: Thread) {
    let index = thread_index(thread, THREADS);
    if index < flock.count && boids[index].position.w == focus.id {
        let boid = unpack_boid(boids[index]);
        focus.position = boid.position;
        focus.velocity = boid.velocity;
        focus.index = index;
        let beside = unpack_boid(boids[min(index ^ 1u, flock.count - 1u)]);
        let has_partner = look.search == PAIRED && beside.id != boid.id && share_a_row(boid.position, beside.position);
        focus.partner = select(boid.position, beside.position, has_partner);
        focus.has_partner = u32(has_partner);
    }
}

// The CPU learns the boid's position only some frames later, so the camera is moved on the GPU.
@compute @workgroup_size(1)
fn follow() {
    moved_camera.eye = shown_position(followed()) - moved_camera.distance * moved_camera.forward;
}

@compute @workgroup_size(THREADS)
fn count_search(thread: Thread) {
    let index = thread_index(thread, THREADS);
    if index >= flock.count {
        return;
    }
    let boid = unpack_boid(boids[index]);
    let found = visits(boid.position);
    if found.times == 0u {
        return;
    }
    // The naive search's counts are known without counting, and ten million atomics on one word would be slow.
    if look.search != NAIVE {
        atomicAdd(&counts.candidates, found.times);
    }
    if look.search != NAIVE && !BY_NEAREST {
        atomicOr(&counts.rows[found.row_bit / 32u], 1u << (found.row_bit % 32u));
        if index == 0u || visits(unpack_boid(boids[index - 1u]).position).times == 0u {
            atomicAdd(&counts.jumps, 1u);
        }
    }
    if SHOWS_SEARCH && index != focus.index && is_neighbour(boid.position) && atomicAdd(&counts.links, 1u) < MOST_LINKS {
        let centre = shown_position(followed());
        add_segment(centre, centre + offset_to(observer(Boid(centre, 0u, vec3(0.0), 0u), 0u), shown_position(boid)), 1.4, vec4(NEIGHBOUR_COLOUR, 0.6));
    }
}

// Draws a ring round the followed boid that faces the eye. It is shared in alternating dashes among `sharers` colours,
// and this colour takes the given turn.
fn add_ring(radius: f32, colour: vec3f, sharers: u32, turn: u32) {
    let flat = habitat.axes.z == 0.0;
    let axes = mat2x3(select(camera.right, vec3(1.0, 0.0, 0.0), flat), select(camera.up, vec3(0.0, 1.0, 0.0), flat));
    let centre = shown_position(followed());
    for (var k = 0u; k < RING_SEGMENTS; k++) {
        if k / 3u % sharers == turn {
            let angles = TAU * vec2(f32(k), f32(k + 1u)) / f32(RING_SEGMENTS);
            let start = axes * vec2(cos(angles.x), sin(angles.x));
            let end = axes * vec2(cos(angles.y), sin(angles.y));
            add_segment(centre + radius * start, centre + radius * end, 3.0, vec4(colour, 1.0));
        }
    }
}

// Draws a rule's radius. Rules with the same radius share a ring, so that all their colours show.
fn add_rule_ring(rule: u32, colour: vec3f) {
    let same = vec3u(flock.radii_squared == vec3(flock.radii_squared[rule]));
    let turn = dot(same, vec3u(vec3(0u, 1u, 2u) < vec3(rule)));
    add_ring(sqrt(flock.radii_squared[rule]), colour, dot(same, vec3(1u)), turn);
}

fn add_rings() {
    if !BY_NEAREST {
        add_rule_ring(0u, COHESION_COLOUR);
        add_rule_ring(1u, SEPARATION_COLOUR);
        add_rule_ring(2u, ALIGNMENT_COLOUR);
        return;
    }
    add_ring(sqrt(flock.radii_squared.y), SEPARATION_COLOUR, 1u, 0u);
    if focus.neighbours > 0u {
        add_ring(sqrt(focus.nearest[0].w), NEIGHBOUR_COLOUR, 1u, 0u);
    }
}

// Outlines the visited cells of one row, with a frame between cells and a fainter frame between slices.
fn outline_chord(cells: Chord, shift: vec3f) {
    let slices = u32(grid.slices);
    let low = (grid.origin + vec3(f32(cells.first), vec2f(cells.row)) / grid.cells_per_unit - shift) * habitat.axes;
    let high = low + vec3(f32(cells.end - cells.first), 1.0, 1.0) / grid.cells_per_unit * habitat.axes;
    // The frames of a search that had to be widened would hide the boids.
    if BY_NEAREST && focus.round > 0u {
        add_box(low, high, 1.2, vec4(CELL_COLOUR, 0.2));
        return;
    }
    add_box(low, high, 1.4, vec4(CELL_COLOUR, 0.45));
    for (var x = cells.first + 1u; x < cells.end; x++) {
        let opacity = select(0.07, 0.45, x % slices == 0u);
        add_frame(low.x + f32(x - cells.first) / grid.cells_per_unit.x, low.yz, high.yz, 1.2, vec4(CELL_COLOUR, opacity));
    }
}

@compute @workgroup_size(1)
fn outline_search() {
    if SHOWS_SEARCH {
        add_rings();
    }
    if look.search == NAIVE {
        return;
    }
    let faces = followed_faces();
    if BY_NEAREST && is_too_long(focus.round, faces, atomicLoad(&counts.candidates), THREAD_LIMIT) {
        focus.is_left_to_team = 1u;
        return;
    }
    let whole = in_cells(focus.position) / vec3(grid.slices, 1.0, 1.0);
    let reach = followed_reach();
    let block = select(floor(whole + reach) - floor(whole - reach) + 1.0, vec3(1.0), habitat.axes == vec3(0.0));
    counts.cells_in_block = u32(block.x * block.y * block.z);

    let slices = u32(grid.slices);
    var visited_cells = 0u;
    var visited_slices = 0u;
    for (var choice = 0u; choice <= faces; choice++) {
        if (choice & faces) != choice {
            continue;
        }
        let rows = followed_rows(choice);
        for (var z = rows.first.y; z <= rows.last.y; z++) {
            for (var y = rows.first.x; y <= rows.last.x; y++) {
                let cells = followed_chord(choice, vec2(y, z));
                if cells.end == cells.first {
                    continue;
                }
                visited_slices += cells.end - cells.first;
                visited_cells += (cells.end - 1u) / slices - cells.first / slices + 1u;
                if SHOWS_SEARCH {
                    outline_chord(cells, 2.0 * flock.half_width * image_shift(focus.position, choice));
                }
            }
        }
    }
    counts.cells = visited_cells;
    counts.slices = visited_slices;
}
