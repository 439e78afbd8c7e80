// The paired search, which finds each boid's neighbours and applies the rules in `rules.wgsl`. It is an optimised form
// of the coherent grid search. Read `search/grid_search.wgsl` first for the plain form. It runs only where
// `Params::is_paired` allows, so it has no code for wrapped edges or a field of view.
//
// Two boids that are adjacent in the sorted order, and in the same row of cells, have nearly the same candidates. So
// one thread (or two, see LANES) searches for both boids, and loads each candidate once. The distance tests have no
// branches: a candidate's contribution is multiplied by 0 or 1. Each boid also finds itself, and its own contribution
// is subtracted afterwards. `layout.wgsl` defines a boid's "pull".
//
// Twin: `step` in `src/sims/boids/reference.rs`.

#include "sims/boids/rules.wgsl"
#include "sims/boids/paired/chord.wgsl"
#include "sims/boids/paired/storage.wgsl"
#include "sims/boids/search/leave_to_crowd.wgsl"

override BLOCK_SIZE: u32;
// The number of threads that share a pair, 1 or 2. Two threads take alternate candidates, exchange their sums through
// workgroup memory, and then update one boid each.
override LANES: u32;
// True if the driver limits a thread's loop iterations. Boids with very many candidates are then left for
// `search/crowd.wgsl`.
override LEAVE_CROWDED: bool;

// A coordinate that is beyond any search radius, but whose square is still finite in f32.
const FAR = 1e18;
// The flock counts as a clump where boids that are this far apart in the sorted order lie within this many search radii.
const CLUMP_BOIDS = 127u;
const CLUMP_RADII = 4.0;

@group(0) @binding(9) var<storage, read> cell_starts: array<u32>;

struct Sums {
    // The sum of the neighbours' pulls in xyz, and the number of neighbours in w.
    pull: vec4f,
    separation: vec3f,
}

// With two threads for a pair, each thread leaves here its sums for the boid that the other thread updates.
var<workgroup> handed_pulls: array<vec4f, BLOCK_SIZE>;
var<workgroup> handed_separations: array<vec4f, BLOCK_SIZE>;

// The positions of the pair's two boids.
var<private> one: vec3f;
var<private> other: vec3f;
var<private> sums_of_one: Sums;
var<private> sums_of_other: Sums;
var<private> candidates: u32;

fn add(sums: ptr<private, Sums>, offset: vec3f, pull: vec3f) {
    let squared = dot(offset, offset);
    (*sums).pull += f32(squared < flock.sight_squared) * vec4(pull, 1.0);
    (*sums).separation -= f32(squared < flock.radii_squared.y) * offset;
}

fn examine_for_both(candidate: vec4f, rest_of_pull: vec2f) {
    let pull = vec3(candidate.w, rest_of_pull);
    add(&sums_of_one, candidate.xyz - one, pull);
    add(&sums_of_other, candidate.xyz - other, pull);
}

// Examines two candidates at once, so that the latencies of their loads overlap. If there is no second candidate,
// whatever is in its slot is loaded and moved out of range.
fn examine_two(slots: vec2u, has_second: bool) {
    let first = bitcast<vec4f>(sorted[slots.x]);
    let second = bitcast<vec4f>(sorted[slots.y]);
    let rests = vec4(pulls[slots.x], pulls[slots.y]);
    examine_for_both(first, rests.xy);
    examine_for_both(vec4(select(FAR, second.x, has_second), second.yzw), rests.zw);
}

// Returns the sorted index of the first candidate in one row of cells, and the number of candidates in that row.
fn span_of(pair: Pair, offset: vec2i) -> vec2u {
    let cells = pair_chord(pair, offset);
    let row = row_key(cells.row);
    let first = cell_starts[row + cells.first];
    return vec2(first, cell_starts[row + cells.end] - first);
}

fn is_left_to_teams() -> bool {
    return LEAVE_CROWDED && candidates > batch.crowd_limit;
}

// Examines the candidates of one row, starting after the first `skipped`, and returns how many to skip in the next row.
// The threads take the same candidates in the same order as in `walk_three_rows`, so the sums are exactly the same.
fn walk_row(pair: Pair, offset: vec2i, skipped: u32) -> u32 {
    let span = span_of(pair, offset);
    let end = span.x + span.y;
    candidates += span.y;
    if is_left_to_teams() {
        return 0u;
    }
    for (var slot = span.x + skipped; slot < end; slot += 2u * LANES) {
        examine_two(vec2(slot, slot + LANES), slot + LANES < end);
    }
    return (skipped + span.y) % LANES;
}

// Examines the nine rows one at a time. This takes fewer instructions for each candidate than `walk_three_rows`, which
// pays where the rows are long.
fn walk_long_rows(pair: Pair, part: u32) {
    var skipped = part;
    for (var row = 0; row < 9; row++) {
        let layer = row / 3 - 1;
        let offset = select(vec2(2 * (row % 3) - 1, layer), vec2(0, -layer), row % 3 == 2);
        skipped = walk_row(pair, offset, select(skipped, part, row % 3 == 0));
    }
}

// Whether the boids of a workgroup lie in a clump so dense that the rows around them are long. All of its threads get
// the same answer, so they do not diverge.
fn has_long_rows(first_pair: u32) -> bool {
    let first = batch.first_boid + 2u * (first_pair - u32(grid.cells.y * grid.cells.z));
    let last = flock.count - 1u;
    let apart = position_of(min(first, last)) - position_of(min(first + CLUMP_BOIDS, last));
    return first < last - min(last, CLUMP_BOIDS) && dot(apart, apart) < CLUMP_RADII * CLUMP_RADII * flock.sight_squared;
}

// Examines the candidates of three rows in a single loop, so that threads whose candidates are spread differently over
// the rows do not diverge. A layer is the three rows at one z. Its two outer rows are grouped with the middle row of
// the opposite layer, because those have many candidates when that row has few, which evens out the loop's length.
fn walk_three_rows(pair: Pair, layer: i32, part: u32) {
    let spans = array(span_of(pair, vec2(-1, layer)), span_of(pair, vec2(1, layer)), span_of(pair, vec2(0, -layer)));
    // `ends` are running totals of the candidates. A candidate's number plus its row's shift, which may wrap round, is its slot.
    let ends = vec2(spans[0].y, spans[0].y + spans[1].y);
    let shifts = vec3(spans[0].x, spans[1].x - ends.x, spans[2].x - ends.y);
    let total = ends.y + spans[2].y;
    candidates += total;
    if is_left_to_teams() {
        return;
    }
    for (var number = part; number < total; number += 2u * LANES) {
        let numbers = vec2(number, number + LANES);
        examine_two(numbers + select(select(shifts.zz, shifts.yy, numbers < ends.yy), shifts.xx, numbers < ends.xx), numbers.y < total);
    }
}

// Removes the boid's own contribution from its sums, and applies the rules. The mean pull minus cohesion * x is
// cohesion and alignment together, so `finish` has only separation left to add.
fn finish_from(slot: u32, sums: Sums) {
    if is_left_to_teams() {
        leave_to_crowd(slot);
        return;
    }
    var boid = boid_at(slot);
    let neighbours = max(sums.pull.w - 1.0, 0.0);
    if neighbours > 0.0 && batch.hold == 0u {
        let own_pull = vec3(bitcast<f32>(sorted[slot].w), pulls[slot]);
        boid.velocity += (sums.pull.xyz - own_pull) / neighbours - flock.weights.x * boid.position;
    }
    finish(boid, slot, Seen(vec4(0.0), vec4(0.0), sums.separation, neighbours), candidates - 1u);
}

// Returns the sorted indices (slots) of pair `number`. The two are equal for a boid with no partner, and lie past the
// end of the batch if there is nothing to do.
//
// Pairs start at even slots, so a row of cells that starts at an odd slot has its first boid left over. The first pair
// numbers, one for each row, are reserved for those boids.
fn slots_of_pair(number: u32) -> vec2u {
    let rows = u32(grid.cells.y * grid.cells.z);
    if number < rows {
        let start = cell_starts[number * grid.row_length];
        let is_left_over = start % 2u == 1u && start >= batch.first_boid && start < cell_starts[number * grid.row_length + u32(grid.cells.x)];
        return vec2(select(batch.end_boid, start, is_left_over));
    }
    let first = batch.first_boid + 2u * (number - rows);
    return vec2(first, select(first, first + 1u, first + 1u < batch.end_boid));
}

@compute @workgroup_size(BLOCK_SIZE)
fn search(thread: Thread) {
    // Of the threads that share a pair, this says which one this is.
    let part = thread.lane % LANES;
    var slots = slots_of_pair(thread_index(thread, BLOCK_SIZE) / LANES);
    let has_work = slots.x < batch.end_boid;
    if has_work {
        one = position_of(slots.x);
        other = position_of(slots.y);
        if !share_a_row(one, other) {
            // The second boid starts a new row. The pair that is reserved for that row takes it.
            other = one;
            slots.y = slots.x;
        }
        let pair = pair_at(one, other);
        if has_long_rows(group_index(thread) * BLOCK_SIZE / LANES) {
            walk_long_rows(pair, part);
        } else {
            walk_three_rows(pair, -1, part);
            walk_three_rows(pair, 0, part);
            walk_three_rows(pair, 1, part);
        }
    }

    if LANES == 2u {
        let is_first = part == 0u;
        handed_pulls[thread.lane] = select(sums_of_one.pull, sums_of_other.pull, is_first);
        handed_separations[thread.lane] = vec4(select(sums_of_one.separation, sums_of_other.separation, is_first), 0.0);
        workgroupBarrier();
        let pull = select(sums_of_other.pull, sums_of_one.pull, is_first) + handed_pulls[thread.lane ^ 1u];
        let separation = select(sums_of_other.separation, sums_of_one.separation, is_first) + handed_separations[thread.lane ^ 1u].xyz;
        if has_work && (is_first || slots.y != slots.x) {
            finish_from(select(slots.y, slots.x, is_first), Sums(pull, separation));
        }
    } else if has_work {
        finish_from(slots.x, sums_of_one);
        if slots.y != slots.x {
            finish_from(slots.y, sums_of_other);
        }
    }
}
