// Simulated time on the GPU, for steps whose length is found there. Mirrored in `clock.rs`.
//
// A time is whole seconds and 2^-32 parts of one. In f32 a small step would vanish against a large
// time, and drivers optimise compensated sums away.

const TICKS_PER_SECOND = 4294967296.0;

struct Clock {
    // Ticks, then seconds.
    now: vec2u,
    // No step goes past this.
    stop: vec2u,
    steps: u32,
    // The length that the last step would have had without the stop.
    natural_step: f32,
    // Once set, time stands still.
    fault: u32,
}

fn in_seconds(time: vec2u) -> f32 {
    return f32(time.y) + f32(time.x) / TICKS_PER_SECOND;
}

fn time_between(earlier: vec2u, later: vec2u) -> vec2u {
    return later - earlier - vec2(0u, u32(later.x < earlier.x));
}

// Takes a step of at most `wanted` seconds, and returns its length: zero once the stop is reached.
fn tick(clock: ptr<function, Clock>, wanted: f32) -> f32 {
    let before = (*clock).now;
    let left = time_between(before, (*clock).stop);
    if (*clock).fault != 0u || all(left == vec2(0u)) {
        return 0.0;
    }
    var span = vec2(u32(fract(wanted) * TICKS_PER_SECOND), u32(wanted));
    if span.y > left.y || (span.y == left.y && span.x > left.x) {
        span = left;
    }
    (*clock).now = before + span + vec2(0u, u32(span.x > ~before.x));
    (*clock).steps += 1u;
    (*clock).natural_step = wanted;
    return in_seconds(span);
}
