// The three rules, and a boid's step once its search is over. Every search shares this file.
//
// The search provides `velocity_of`. The model decides what a boid can see and how it moves, and
// `rank_in_cell` prepares the next sort.
//
//     v += cohesion   * (mean position of the neighbours - x)
//     v += separation * sum of (x - position of each that is too close)
//     v += alignment  * mean velocity of the neighbours
//     x += v dt, with the speed kept within its limits
//
// Twin: `step` in `src/sims/boids/reference.rs`.

#include "sims/boids/flock.wgsl"
#include $model
#include $rank

// Cohesion and alignment have the largest radius, so one test and one count serve for all three.
override ONE_RADIUS: bool;

// The share of a step that one dispatch does.
struct Batch {
    first_boid: u32,
    end_boid: u32,
    // Only the naive search splits the candidates too.
    first_candidate: u32,
    end_candidate: u32,
    // Search and tally, but leave the boids as they are.
    hold: u32,
    // A boid with more candidates than this is left to `crowd.wgsl`.
    crowd_limit: u32,
}

@group(0) @binding(2) var<uniform> batch: Batch;
@group(0) @binding(3) var<storage, read_write> next: array<Record>;
@group(0) @binding(4) var<storage, read_write> tallies: array<Tally>;

// Sums over a boid's neighbours. A fourth component counts the rule's own.
struct Seen {
    // Of offsets to the neighbours, which keep their precision far from the origin.
    cohesion: vec4f,
    alignment: vec4f,
    separation: vec3f,
    neighbours: f32,
}

// Counts the boid at `index` if it is a neighbour. Its velocity is loaded only then.
// `counts` is false for the observer itself, and for padding past the end of a span.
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

// Applies the rules, moves the boid, and stores it at `index`.
fn finish(before: Boid, index: u32, seen: Seen, candidates: u32) {
    var boid = before;
    if batch.hold == 0u {
        let seen_by_rule = max(select(vec2(seen.cohesion.w, seen.alignment.w), vec2(seen.neighbours), ONE_RADIUS), vec2(1.0));
        boid.velocity += flock.weights.x / seen_by_rule.x * seen.cohesion.xyz
            + flock.weights.y * seen.separation
            + flock.weights.z / seen_by_rule.y * seen.alignment.xyz;
        boid = fly(boid);
    }
    boid.rank = rank_in_cell(boid.position);
    next[index] = pack_boid(boid);
    tallies[index] = Tally(u32(seen.neighbours), candidates);
}
