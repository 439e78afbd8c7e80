// Advects the tracers through one time step by Euler's method, with one thread for each tracer.

#include "gpu/thread.wgsl"
#include "sims/shallow/flow.wgsl"
#include "sims/shallow/view/tracer.wgsl"

const THREADS = 64u;

@group(0) @binding(5) var<uniform> step: Step;

@compute @workgroup_size(THREADS)
fn drift(thread: Thread) {
    let number = thread_index(thread, THREADS);
    if number >= arrayLength(&tracers) {
        return;
    }
    // The lifetime in time steps, which is long enough for a wave to cross most of the grid.
    let lifetime = 3u * max(domain.size.x, domain.size.y);
    let age = step.number + hash(vec3(number)).x % lifetime;
    var tracer = tracers[number];
    if tracer.life != age / lifetime {
        tracer = Tracer(vec2(0.0), age / lifetime, 1.0);
    }
    let place = place_of(number, tracer);
    tracer.drifted += step.dt * current_at(place) / vec2(width_at(place.y / domain.cell.y), 1.0);
    tracer.faded = abs(2.0 * f32(age % lifetime) / f32(lifetime) - 1.0);
    tracers[number] = tracer;
}
