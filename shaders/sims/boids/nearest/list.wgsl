// The nearest-neighbour rule: a boid attends to the NEAREST nearest boids that it can see, however far away they are.
// Of two boids at the same distance, the one with the lower id counts as nearer, so every search finds the same boids.
// Cohesion and alignment use all of those boids, and separation uses the ones within its radius.
//
// Each thread keeps a sorted list of the nearest boids that it has examined. The loops over the list are unrolled, so
// that it stays in registers. The search provides `boid_at`, `position_of` and `velocity_of`.
//
// Twin: `nearest_neighbours` in `src/sims/boids/reference.rs`.

#include "sims/boids/nearest/limits.wgsl"
#include "sims/boids/rules.wgsl"

override NEAREST: u32;
// The index of an empty place in the list. As the bits of a distance, it is farther than any boid.
const EMPTY = 0xffffffffu;
const ANY_DISTANCE = 1e30;

struct Neighbour {
    // The bits of the squared distance. The bits of positive floats sort like the floats.
    squared: u32,
    id: u32,
    index: u32,
}

alias Neighbours = array<Neighbour, MOST_NEAREST>;

// Only the first NEAREST places are used. The farthest neighbour comes first, after any empty places.
var<private> nearest: Neighbours;

fn clear_nearest() {
    #unroll 16
    for (var k = 0u; k < MOST_NEAREST; k++) {
        nearest[k] = Neighbour(EMPTY, EMPTY, EMPTY);
    }
}

fn has_enough_neighbours() -> bool {
    return nearest[0].index != EMPTY;
}

fn is_nearer(one: Neighbour, other: Neighbour) -> bool {
    return one.squared < other.squared || (one.squared == other.squared && one.id < other.id);
}

// If the newcomer is nearer than the farthest neighbour, it takes that place and moves along to where it belongs.
fn keep_if_nearer(newcomer: Neighbour) {
    if !is_nearer(newcomer, nearest[0]) {
        return;
    }
    nearest[0] = newcomer;
    #unroll 15
    for (var k = 0u; k < MOST_NEAREST - 1u; k++) {
        if k + 1u < NEAREST && is_nearer(newcomer, nearest[k + 1u]) {
            nearest[k] = nearest[k + 1u];
            nearest[k + 1u] = newcomer;
        }
    }
}

// Examines the candidate at `index`. It is ignored unless its squared distance is below `limit`.
fn consider(me: Observer, index: u32, limit: f32) {
    let position = position_of(index);
    let offset = offset_to(me, position);
    let squared = dot(offset, offset);
    let bits = bitcast<u32>(squared);
    if squared < limit && bits <= nearest[0].squared && index != me.index && in_view(me, position) {
        keep_if_nearer(Neighbour(bits, boid_at(index).id, index));
    }
}

// The three rules' sums over the list.
fn sum_nearest(me: Observer) -> Seen {
    var seen = Seen();
    #unroll 16
    for (var k = 0u; k < MOST_NEAREST; k++) {
        if k < NEAREST && nearest[k].index != EMPTY {
            let offset = offset_to(me, position_of(nearest[k].index));
            seen.neighbours += 1.0;
            seen.cohesion += vec4(offset, 1.0);
            seen.alignment += vec4(velocity_of(nearest[k].index), 1.0);
            if dot(offset, offset) < flock.radii_squared.y {
                seen.separation -= offset;
            }
        }
    }
    return seen;
}
