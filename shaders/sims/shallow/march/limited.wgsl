// The variant of `kp07.wgsl` for plain water, which limits the slopes in every cell. These are empty forms of the
// functions in `smoothed.wgsl`.

const ON_SPHERE = false;

fn take_mark() {}

fn is_calm(rows_back: u32) -> bool {
    return false;
}

fn share_smoothness(lane: u32, is_smooth: bool) {}

fn smoothness_of(lane: u32) -> bool {
    return false;
}
