// A prefix sum across one workgroup. The including file declares THREADS, a power of two up to 256,
// and `scratch`, a workgroup array of at least SCAN_WORDS atomics.

const RUN = 16u;
override RUNS = (THREADS + RUN - 1u) / RUN;
// The word after each run holds its sum, and spreads the runs over the memory banks.
override SCAN_WORDS = RUNS * (RUN + 1u);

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

    if lane < RUNS {
        let first = lane * (RUN + 1u);
        var sum = 0u;
        #unroll 16
        for (var k = 0u; k < RUN; k++) {
            if k < THREADS {
                let word = atomicLoad(&scratch[first + k]);
                atomicStore(&scratch[first + k], sum);
                sum += word;
            }
        }
        atomicStore(&scratch[first + RUN], sum);
    }
    workgroupBarrier();

    var prefix = Prefix(atomicLoad(&scratch[lane + own_run]), 0u);
    #unroll 16
    for (var run = 0u; run < RUN; run++) {
        if run < RUNS {
            let sum = atomicLoad(&scratch[min(run, RUNS - 1u) * (RUN + 1u) + RUN]);
            prefix.before += select(0u, sum, run < own_run);
            prefix.total += sum;
        }
    }
    return prefix;
}
