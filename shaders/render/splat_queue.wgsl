// A faster way to add one splat for each thread. The GPU merges the atomic additions that neighbouring threads make to
// neighbouring words. So each thread queues its splat in workgroup memory, and then four neighbouring threads add the
// four channels of each splat. The including kernel defines THREADS.

#include "render/splat.wgsl"

// For each thread, its splat's centre in xy and its area in z. The area is zero if the thread has no splat.
var<workgroup> queued_places: array<vec4f, THREADS>;
var<workgroup> queued_amounts: array<f32, 4u * THREADS>;

// Adds the splats of all the workgroup's threads. Every thread must call this.
fn add_splats_together(lane: u32, own: Splat, crowded: bool) {
    queued_places[lane] = vec4(own.centre, own.area, 0.0);
    #unroll 4
    for (var channel = 0u; channel < 4u; channel++) {
        queued_amounts[4u * lane + channel] = own.amount[channel];
    }
    workgroupBarrier();
    for (var word = lane; word < 4u * THREADS; word += THREADS) {
        let place = queued_places[word / 4u];
        if place.z > 0.0 {
            add_splat(Splat(place.xy, place.z, vec4(queued_amounts[word])), word % 4u, crowded);
        }
    }
}
