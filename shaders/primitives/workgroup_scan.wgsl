// A prefix sum across one workgroup. The including file declares THREADS, a multiple of 8, and
// `scratch`, a workgroup array of at least SCAN_WORDS atomics.

const RUN = 8u;
// A word of padding after each run spreads the runs over the memory banks, and holds the run's sum.
const SCAN_WORDS = THREADS / RUN * (RUN + 1u) + 1u;

struct Prefix {
    // The sum over the lanes before this one.
    before: u32,
    total: u32,
}

// Every lane must call this. `scratch` is free again after the caller's next barrier.
fn workgroup_scan(lane: u32, value: u32) -> Prefix {
    let own_run = lane / RUN;
    atomicStore(&scratch[lane + own_run], value);
    workgroupBarrier();

    if lane < THREADS / RUN {
        let first = lane * (RUN + 1u);
        var sum = 0u;
        for (var k = 0u; k < RUN; k++) {
            let word = atomicLoad(&scratch[first + k]);
            atomicStore(&scratch[first + k], sum);
            sum += word;
        }
        atomicStore(&scratch[first + RUN], sum);
    }
    workgroupBarrier();

    if lane == 0u {
        var sum = 0u;
        for (var run = 0u; run < THREADS / RUN; run++) {
            let at = run * (RUN + 1u) + RUN;
            let word = atomicLoad(&scratch[at]);
            atomicStore(&scratch[at], sum);
            sum += word;
        }
        atomicStore(&scratch[SCAN_WORDS - 1u], sum);
    }
    workgroupBarrier();

    let before = atomicLoad(&scratch[lane + own_run]) + atomicLoad(&scratch[own_run * (RUN + 1u) + RUN]);
    return Prefix(before, atomicLoad(&scratch[SCAN_WORDS - 1u]));
}
