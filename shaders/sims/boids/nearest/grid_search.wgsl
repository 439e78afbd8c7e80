// The uniform-grid search for the nearest-neighbour rule (`list.wgsl`). One thread updates one boid. It searches the
// cells that overlap a sphere round the boid, and starts again with twice the radius until the sphere holds enough
// neighbours (`rounds.wgsl`).
//
// A boid far from all others, or in a dense crowd, could keep its thread busy for very long. Such a boid is left for
// `team_search.wgsl`.

#include "sims/boids/nearest/list.wgsl"
#include "sims/boids/nearest/rounds.wgsl"
#include "sims/boids/search/spans.wgsl"
#include "sims/boids/search/leave_to_crowd.wgsl"
#include $storage

override BLOCK_SIZE: u32;

// The number of candidates in the latest round, including the boid itself. They include those of every earlier round.
var<private> candidates: u32;

// Fills the list from one round's sphere. Returns false, with the list unfinished, if that would take too long.
fn search_round(me: Observer, round: u32) -> bool {
    let reach = reach_in(round);
    let faces = select(0u, faces_within(me.position, flock.half_width, reach), SEES_ACROSS_FACES);
    clear_nearest();
    candidates = 0u;
    for (var choice = 0u; choice <= faces; choice++) {
        if (choice & faces) != choice {
            continue;
        }
        let shift = image_shift(me.position, choice);
        let centre = in_cells(me.position + 2.0 * flock.half_width * shift);
        let rows = rows_within(centre, reach);
        for (var z = rows.first.y; z <= rows.last.y; z++) {
            for (var y = rows.first.x; y <= rows.last.x; y++) {
                let cells = chord_within(centre, vec2(y, z), reach);
                let first = cell_starts[row_key(cells.row) + cells.first];
                let end = cell_starts[row_key(cells.row) + cells.end];
                candidates += end - first;
                if is_too_long(round, faces, candidates, batch.crowd_limit) {
                    return false;
                }
                for (var slot = first; slot < end; slot++) {
                    consider(from_image(me, shift), index_at(slot), radius_squared_in(round));
                }
            }
        }
    }
    return true;
}

@compute @workgroup_size(BLOCK_SIZE)
fn search(thread: Thread) {
    let slot = batch.first_boid + thread_index(thread, BLOCK_SIZE);
    if slot >= batch.end_boid {
        return;
    }
    let index = index_at(slot);
    let me = observer(boid_at(index), index);
    var is_whole = true;
    for (var round = 0u; is_whole; round++) {
        is_whole = search_round(me, round);
        if has_enough_neighbours() || covers_world(round) {
            break;
        }
    }
    if is_whole {
        finish(boid_at(index), index, sum_nearest(me), candidates - 1u);
    } else {
        leave_to_crowd(slot);
    }
}
