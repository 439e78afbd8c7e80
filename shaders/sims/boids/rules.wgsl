// The three flocking rules, and the update of a boid once its neighbours are found. Every search includes this file.
//
// The search provides `velocity_of`. The model (in `model/`) decides what a boid can see and how it moves, and
// `rank_in_cell` (in `sort/`) prepares the next step's sort. For a boid with position x and velocity v:
//
//     v += cohesion   * (mean position of the neighbours - x)
//     v += separation * sum of (x - position of each neighbour that is too close)
//     v += alignment  * mean velocity of the neighbours
//     x += v dt, with the speed kept within its limits
//
// Twin: `step` in `src/sims/boids/reference.rs`.

#include "sims/boids/flock.wgsl"
#include $model
#include $rank

// True if cohesion and alignment both use the largest radius. They then need no distance test or count of their own.
override ONE_RADIUS: bool;

// The part of a time step that one dispatch does. Each range includes its first index and excludes its end.
struct Batch {
    first_boid: u32,
    end_boid: u32,
    // Only the naive search also splits the candidates between dispatches.
    first_candidate: u32,
    end_candidate: u32,
    // If this is not 0, the kernel counts neighbours but does not steer or move the boids.
    hold: u32,
    // A boid with more candidates than this is left for `search/crowd.wgsl`. For the nearest-neighbour rule, this
    // is the most loop iterations that one thread may take.
    crowd_limit: u32,
}

@group(0) @binding(2) var<uniform> batch: Batch;
@group(0) @binding(3) var<storage, read_write> next: array<Record>;
@group(0) @binding(4) var<storage, read_write> tallies: array<Tally>;

// Sums over a boid's neighbours. The w components count the neighbours within that rule's radius.
struct Seen {
    // This sums offsets to the neighbours, not positions, because offsets keep their precision far from the origin.
    cohesion: vec4f,
    alignment: vec4f,
    separation: vec3f,
    neighbours: f32,
}

// Adds the candidate at `index` to the sums if it is a neighbour. Its velocity is loaded only in that case. `counts` is
// false for the observer itself, and for padding past the end of a range of candidates.
fn examine(seen: ptr<function, Seen>, me: Observer, index: u32, position: vec3f, counts: bool) {
    let offset = offset_to(me, position);
    let squared = dot(offset, offset);
    if squared < flock.sight_squared && counts && in_view(me, position) {
        (*seen).neighbours += 1.0;
        if ONE_RADIUS || squared < flock.radii_squared.x {
            (*seen).cohesion += vec4(offset, 1.0);
        }
        if squared < flock.radii_squared.y {
            (*seen).separation -= offset;
        }
        if ONE_RADIUS || squared < flock.radii_squared.z {
            (*seen).alignment += vec4(velocity_of(index), 1.0);
        }
    }
}

// What each rule adds to a boid's velocity in one step.
struct Steering {
    cohesion: vec3f,
    separation: vec3f,
    alignment: vec3f,
}

fn steering(seen: Seen) -> Steering {
    let seen_by_rule = max(select(vec2(seen.cohesion.w, seen.alignment.w), vec2(seen.neighbours), ONE_RADIUS), vec2(1.0));
    return Steering(
        flock.weights.x / seen_by_rule.x * seen.cohesion.xyz,
        flock.weights.y * seen.separation,
        flock.weights.z / seen_by_rule.y * seen.alignment.xyz,
    );
}

// Applies the rules, moves the boid, and stores it at `index`.
fn finish(before: Boid, index: u32, seen: Seen, candidates: u32) {
    var boid = before;
    if batch.hold == 0u {
        let rules = steering(seen);
        boid.velocity += rules.cohesion + rules.separation + rules.alignment;
        boid = fly(boid);
    }
    boid.rank = rank_in_cell(boid.position);
    next[index] = pack_boid(boid);
    tallies[index] = Tally(u32(seen.neighbours), candidates);
}
