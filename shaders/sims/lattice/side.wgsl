// What is known at a face, where the five populations that come in are not.

#include "sims/lattice/slab.wgsl"

override SIDE: u32;

// 1 for a link that points into the lattice, -1 for one that points out, and 0 for one in the face.
fn heading(link: vec3i) -> i32 {
    return dot(link, inward(SIDE));
}

// The sum of those in the face, and twice those that leave. The density is this and the inward momentum.
fn known_sum(f: Populations) -> f32 {
    var sum = f.rest - 0.5 * dot(flow.force, vec3f(inward(SIDE)));
    #unroll 9
    for (var p = 0u; p < PAIRS; p++) {
        let way = f32(heading(LINKS[p]));
        sum += dot(f.pairs[p], vec2(1.0 - way, 1.0 + way));
    }
    return sum;
}
