// Helpers for the end of a time step. They track each cell's greatest depth and arrival time, and find the
// fastest signal speeds, from which `begin_step.wgsl` chooses the next step's length.

@group(0) @binding(5) var<storage, read_write> next: array<Water>;
@group(0) @binding(6) var<storage, read_write> peaks: array<f32>;
@group(0) @binding(7) var<storage, read_write> fastest: array<atomic<u32>, 2>;

var<workgroup> group_fastest: array<atomic<u32>, 2>;

fn rain_on(index: u32) -> f32 {
    if PAINTED {
        return select(step.rain, 0.0, ground[domain.cells + index] == OUTSIDE);
    }
    return step.rain;
}

// Returns a cell's greatest depth so far, and its arrival time. Until the water arrives, the second value is instead
// the negative of the depth that will count as an arrival.
fn peaks_at(index: u32) -> vec2f {
    return vec2(peaks[index], peaks[domain.cells + index]);
}

fn track_peaks(index: u32, depth: f32, so_far: vec2f) {
    if depth > so_far.x {
        peaks[index] = depth;
        if so_far.y < 0.0 && depth > -so_far.y {
            peaks[domain.cells + index] = step.end_time;
        }
    }
}

// A barrier must come between this and `report_speeds`.
fn clear_speeds(lane: u32) {
    if lane == 0u {
        atomicStore(&group_fastest[0], 0u);
        atomicStore(&group_fastest[1], 0u);
    }
}

// Reduces the threads' signal speeds to a maximum in workgroup memory, and then into `fastest`. Every thread must call
// this. It returns true only in thread 0, and only if the workgroup has any water.
fn report_speeds(lane: u32, speeds: vec2u) -> bool {
    atomicMax(&group_fastest[0], speeds.x);
    atomicMax(&group_fastest[1], speeds.y);
    workgroupBarrier();
    if lane != 0u {
        return false;
    }
    let group = vec2(atomicLoad(&group_fastest[0]), atomicLoad(&group_fastest[1]));
    atomicMax(&fastest[0], group.x);
    atomicMax(&fastest[1], group.y);
    return any(group != vec2(0u));
}
