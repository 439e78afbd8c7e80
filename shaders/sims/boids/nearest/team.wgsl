// Merges the lists of nearest neighbours of a workgroup's threads.

#include "sims/boids/nearest/list.wgsl"

// Mirrored in `solver/nearest.rs`.
const TEAM = 128u;

var<workgroup> handed_over: array<Neighbours, TEAM / 2u>;

// Leaves the nearest of all the lists with thread 0. In each pass, the upper half of the remaining threads hand their
// lists to the lower half. Every thread of the workgroup must call this.
fn merge_lists(member: u32) {
    for (var half = TEAM / 2u; half > 0u; half /= 2u) {
        if member >= half && member < 2u * half {
            handed_over[member - half] = nearest;
        }
        workgroupBarrier();
        if member < half {
            for (var k = 0u; k < NEAREST; k++) {
                keep_if_nearer(handed_over[member][k]);
            }
        }
        workgroupBarrier();
    }
}
