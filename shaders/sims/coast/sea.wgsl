// The sea beyond the grid. Mirrored in `sea.rs`.

#include "sims/shallow/coupling/exchange.wgsl"
#include "sims/coast/settings.wgsl"

override SEA: u32;

struct SeaState {
    // The time at which this sea state begins, in seconds of the simulation's clock (the bed's time, not the water's).
    start: f32,
    // The representative period of the spectrum, and the mean energy and direction.
    period: f32,
    energy: f32,
    angle: f32,
    // The JONSWAP spectrum's peak frequency and peak enhancement, and the factor from its shape to squared amplitudes.
    peak: f32,
    enhancement: f32,
    scale: f32,
    // The energy is spread over directions as cos(angle / 2)^(2 spread).
    spread: f32,
    // The spectrum has `count` components. Component k makes `first` + k cycles in `settings.record_length` seconds.
    // Steady waves have no components.
    first: u32,
    count: u32,
}

// One sinusoid of the spectrum: its amplitude (m), its phase (turns), and its wavenumber along the shore (turns per m).
alias Component = vec4f;

const THREADS = 64u;

@group(0) @binding(4) var<storage, read> state: array<Water>;
@group(0) @binding(22) var<storage, read_write> now: Now;
@group(0) @binding(23) var<storage, read> states: array<SeaState>;
@group(0) @binding(24) var<storage, read_write> components: array<Component>;

var<workgroup> terms: array<vec2f, THREADS>;

// Sums `own` over the workgroup. Only thread 0 gets the sum.
fn workgroup_sum(lane: u32, own: vec2f) -> vec2f {
    terms[lane] = own;
    workgroupBarrier();
    var sum = vec2(0.0);
    if lane == 0u {
        for (var other = 0u; other < THREADS; other += 4u) {
            sum += terms[other] + terms[other + 1u] + terms[other + 2u] + terms[other + 3u];
        }
    }
    return sum;
}

// The number of cells along the sea boundary. Each is called a row.
fn row_count() -> u32 {
    return select(domain.size.x, domain.size.y, SEA < 2u);
}

fn cell_in(row: u32) -> vec2u {
    let edge = select(vec2(0u), domain.size - 1u, SEA % 2u == 1u);
    return select(vec2(row, edge.y), vec2(edge.x, row), SEA < 2u);
}

fn shore_length() -> f32 {
    return f32(row_count()) * select(domain.cell.x, domain.cell.y, SEA < 2u);
}
