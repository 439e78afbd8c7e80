// A step: each cell takes in its populations, relaxes them, and sends them on.

#include "gpu/thread.wgsl"
#include "sims/lattice/slab.wgsl"

override BLOCK_SIZE: u32;
override TWO_RATES: bool;
override FORCED: bool;
override SMAGORINSKY: bool;

// With this product of the two slacks, a wall lies half-way between cells at any viscosity.
const MAGIC = 3.0 / 16.0;
// The slack that a sponge adds at its thickest.
const SPONGE = 0.5;

// The size of the stress that the populations carry beyond their equilibrium.
fn stress(f: Populations, fluid: Fluid) -> f32 {
    var normal = vec3(0.0);
    var shear = vec3(0.0);
    #unroll 9
    for (var p = 0u; p < PAIRS; p++) {
        let surplus = 2.0 * (to_parts(f.pairs[p]).x - equilibrium_parts(LINKS[p], weight(p), fluid).x);
        normal += surplus * vec3f(LINKS[p] * LINKS[p]);
        shear += surplus * vec3f(LINKS[p] * LINKS[p].yzx);
    }
    return sqrt(dot(normal, normal) + 2.0 * dot(shear, shear));
}

// Guo's source, in its even and odd parts.
fn source(link: vec3i, weight: f32, u: vec3f) -> vec2f {
    let push = along(link, flow.force);
    return weight * vec2(9.0 * along(link, u) * push - 3.0 * dot(u, flow.force), 3.0 * push);
}

fn relaxed(parts: vec2f, link: vec3i, weight: f32, fluid: Fluid, rates: vec2f) -> vec2f {
    let after = parts + rates * (equilibrium_parts(link, weight, fluid) - parts);
    return select(after, after + (1.0 - 0.5 * rates) * source(link, weight, fluid.velocity), FORCED);
}

@compute @workgroup_size(BLOCK_SIZE)
fn collide(thread: Thread) {
    let cell = thread_index(thread, BLOCK_SIZE);
    if cell >= slab.cells {
        return;
    }
    let marks = marks_of(cell);
    if (marks & SOLID) != 0u {
        return;
    }
    let f = arrivals(cell, marks);
    let fluid = fluid_of(f, select(vec3(0.0), flow.force, FORCED));

    var slack = flow.slack + SPONGE / 255.0 * f32(marks >> SPONGE_SHIFT);
    if SMAGORINSKY {
        let tau = slack + 0.5;
        slack += 0.5 * (sqrt(tau * tau + flow.eddies * stress(f, fluid) / (1.0 + fluid.excess)) - tau);
    }
    // For the even and the odd part of each pair.
    let rates = 1.0 / (vec2(slack, select(slack, MAGIC / slack, TWO_RATES)) + 0.5);

    store(cell, relaxed(vec2(f.rest, 0.0), vec3(0), REST_WEIGHT, fluid, rates).x);
    #unroll 9
    for (var p = 0u; p < PAIRS; p++) {
        let leaving = from_parts(relaxed(to_parts(f.pairs[p]), LINKS[p], weight(p), fluid, rates));
        let at = slots(cell, marks, p, LINKS[p]);
        store(at.x, leaving.y);
        store(at.y, leaving.x);
    }
}
