// Solves the dispersion relation in `linear.wgsl`, with one thread for each cell. It stores the waves' group speed and
// their phase speed (the speed of the crests), in m/s. Both are zero in a dry cell.

#include "sims/coast/cells.wgsl"
#include "sims/coast/linear.wgsl"

@group(0) @binding(4) var<storage, read> state: array<Water>;
@group(0) @binding(5) var<storage, read_write> speeds: array<vec2f>;

@compute @workgroup_size(THREADS)
fn disperse(thread: Thread) {
    let place = place_of(thread);
    if is_on_grid(place) && now.dt > 0.0 {
        let index = cell_index(vec2u(place));
        speeds[index] = select(vec2(0.0), wave_speeds(now.period, max(state[index].x, settings.dry)), state[index].x > settings.dry);
    }
}
