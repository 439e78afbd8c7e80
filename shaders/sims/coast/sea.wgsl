// The sea beyond the grid. Mirrored in `sea.rs`.

#include "sims/shallow/coupling/exchange.wgsl"
#include "sims/coast/settings.wgsl"

override SEA: u32;

struct SeaState {
    // By the clock.
    start: f32,
    // The one period that stands for the spectrum, and the mean energy and direction.
    period: f32,
    energy: f32,
    angle: f32,
    // JONSWAP's peak frequency and enhancement, and what scales its shape to squared amplitudes.
    peak: f32,
    enhancement: f32,
    scale: f32,
    // Directions spread as cos(angle / 2) to twice this power.
    spread: f32,
    // Its components go through `first`, `first + 1` and so on periods in a record. Steady waves have none.
    first: u32,
    count: u32,
}

// The amplitude, the phase in turns, and the turns in a metre along the shore.
alias Component = vec4f;

const THREADS = 64u;

@group(0) @binding(4) var<storage, read> state: array<f32>;
@group(0) @binding(22) var<storage, read_write> now: Now;
@group(0) @binding(23) var<storage, read> states: array<SeaState>;
@group(0) @binding(24) var<storage, read_write> components: array<Component>;

var<workgroup> terms: array<vec2f, THREADS>;

// The sum over the workgroup, in lane 0.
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

// The cells along the sea side.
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
