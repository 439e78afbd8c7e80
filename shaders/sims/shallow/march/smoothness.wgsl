// How the threads of a strip tell each other which cells go without the slope limiter: see `smooth.wgsl`.

var<workgroup> shared_smoothness: array<u32, THREADS>;

// A barrier must come between this and `smoothness_of`.
fn share_smoothness(lane: u32, is_smooth: bool) {
    shared_smoothness[lane] = u32(is_smooth);
}

fn smoothness_of(lane: u32) -> bool {
    return shared_smoothness[lane] != 0u;
}
