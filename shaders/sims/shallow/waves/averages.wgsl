// Running averages over the last few wave periods. Mirrored in `averages.rs`.
//
// Each quantity passes through two exponential filters in turn. One filter would leave 4% of the waves' own motion in
// the mean current, which is about as much as that current itself.

struct Averages {
    // After the first filter and after the second: the depth, the x and y discharges, and the depth's variance.
    once: vec4f,
    twice: vec4f,
}

// The root-mean-square height of the waves. For regular waves, that is their height from trough to crest.
fn wave_height_of(averages: Averages) -> f32 {
    return sqrt(8.0 * max(averages.twice.w, 0.0));
}
