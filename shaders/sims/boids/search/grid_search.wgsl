// The uniform-grid search, which finds each boid's neighbours and applies the rules in `rules.wgsl`. One thread updates
// one boid, and tests only the boids in the cells that overlap its search sphere. Threads take the boids in sorted
// order, so adjacent threads read the same cells.
//
// The storage variant (`scattered.wgsl` or `coherent.wgsl`) decides how candidates are loaded, and the walk variant
// (`walk_*.wgsl`) decides how the rows of cells are visited.

#include "sims/boids/rules.wgsl"
#include "sims/boids/search/images.wgsl"
#include "sims/boids/search/leave_to_crowd.wgsl"
#include $storage
#include $walk

override BLOCK_SIZE: u32;
// True if the driver limits a thread's loop iterations. Boids with very many candidates are then left for `crowd.wgsl`.
override LEAVE_CROWDED: bool;

// The number of candidates so far, including the boid itself.
var<private> candidates: u32;

// Adds a span's boids to the count of candidates. Returns false if there are now too many for this thread to examine.
fn admit(span: Span) -> bool {
    candidates += span.end - span.first;
    return !is_crowded();
}

fn is_crowded() -> bool {
    return LEAVE_CROWDED && candidates > batch.crowd_limit;
}

fn visit(seen: ptr<function, Seen>, me: Observer, span: Span) {
    if admit(span) {
        examine_span(seen, me, span);
    }
}

@compute @workgroup_size(BLOCK_SIZE)
fn search(thread: Thread) {
    // Threads past the end repeat the last boid, since they must still reach any barriers.
    let wanted = batch.first_boid + thread_index(thread, BLOCK_SIZE);
    let slot = min(wanted, batch.end_boid - 1u);
    let index = index_at(slot);
    var seen = Seen();
    walk(&seen, observer(boid_at(index), index), thread.lane);

    if wanted != slot {
        return;
    }
    if is_crowded() {
        leave_to_crowd(slot);
    } else {
        // Loading the boid again is cheaper than holding it in registers through the search.
        finish(boid_at(index), index, seen, candidates - 1u);
    }
}
