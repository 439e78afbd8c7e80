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

// Updates a cell's greatest depth and arrival time, given its entry `so_far` in the first plane of `peaks`. The sign of
// that entry spares most cells the load of their arrival time, which would add a tenth to a step's memory traffic.
fn track_peaks(index: u32, depth: f32, so_far: f32) {
    if so_far < 0.0 && depth > -so_far {
        peaks[index] = -depth;
    }
    if so_far >= 0.0 && depth > so_far {
        let arrival = peaks[domain.cells + index];
        let has_arrived = depth > -arrival;
        if has_arrived && arrival < 0.0 {
            peaks[domain.cells + index] = step.end_time;
        }
        peaks[index] = select(depth, -depth, has_arrived);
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
