// Draws the tracers on the map. Each thread splats one tracer as a row of dots (beads) that trails upstream.

#include "gpu/thread.wgsl"
#include "render/splat.wgsl"
#include "sims/shallow/view/look.wgsl"
#include "sims/shallow/view/tracer.wgsl"

const THREADS = 64u;
const BEADS = 14u;

@compute @workgroup_size(THREADS)
fn draw_streaks(thread: Thread) {
    let number = thread_index(thread, THREADS);
    if number >= arrayLength(&tracers) {
        return;
    }
    var place = place_of(number, tracers[number]);
    let shown = 1.0 - smoothstep(0.8, 1.0, tracers[number].faded);
    let scale = max(camera.size.y / 800.0, 0.5);
    // The time between beads is chosen so that, on fast water, they lie a pixel or two apart.
    let seconds = 2.0 * scale * camera.distance / (camera.focal * look.fast);
    for (var bead = 0u; bead < BEADS; bead++) {
        let view = to_view(vec3(place * domain.cell * look.stretch.xy, 0.0));
        let inside = all(place >= vec2(0.0)) && all(place < vec2f(domain.size));
        if !inside || view.z < camera.near || state[nearest_index(vec2i(place))].x <= look.film {
            return;
        }
        let current = current_at(place);
        let share = length(current * domain.cell) / look.fast;
        let tail = 0.7 * min(2.0 * share, 1.0) * (1.0 - f32(bead) / f32(BEADS));
        add_splat(splat_of(to_pixel(view), scale * scale * select(1.6, 3.2, bead == 0u), vec3(1.0), shown * select(tail, 1.5, bead == 0u)), EVERY_CHANNEL, false);
        place -= seconds * current / max(share, 1.0);
    }
}
