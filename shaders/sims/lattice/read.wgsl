// Lists the fluid in a run of cells, for files and for profiles.

#include "gpu/thread.wgsl"
#include "sims/lattice/slab.wgsl"

const THREADS = 64u;

// Cells of the whole lattice, by their index.
struct Run {
    first: u32,
    stride: u32,
    count: u32,
    // Where in the list the first goes.
    offset: u32,
}

@group(0) @binding(7) var<uniform> run: Run;
@group(0) @binding(8) var<storage, read_write> listed: array<Fluid>;

@compute @workgroup_size(THREADS)
fn list_fluid(thread: Thread) {
    let number = thread_index(thread, THREADS);
    let index = run.first + number * run.stride;
    let place = vec3i(vec3(index % flow.size.x, index / flow.size.x % flow.size.y, index / (flow.size.x * flow.size.y)));
    if number < run.count && is_in_slab(place) {
        listed[run.offset + number] = fluid_at(place);
    }
}
