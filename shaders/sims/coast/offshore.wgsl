// The wave boundary condition. One workgroup handles one cell of the sea boundary, which is called a row here. Its
// threads sum the spectrum's components into the envelope A of the wave groups, which has the energy g |A|^2 / 2.
// Thread 0 then divides the energy among the direction bins, and gives the water solver the long wave that comes in
// with it.
//
// Twin: `offshore` in `src/sims/coast/reference/waves.rs`.

#include "gpu/thread.wgsl"
#include "sims/shallow/flow.wgsl"
#include "sims/coast/linear.wgsl"
#include "sims/coast/sea.wgsl"
#include "sims/coast/spectra.wgsl"

override RECORDED: bool;
override LONG_WAVE: u32;

const BOUND = 1u;
const FROM_RECORD = 2u;

@group(0) @binding(2) var<uniform> step: Step;
@group(0) @binding(3) var<storage, read> ground: array<f32>;
// For each sea state, the fraction of the energy in each direction bin.
@group(0) @binding(26) var<storage, read> shares: array<f32>;
@group(0) @binding(27) var<storage, read_write> spectra: array<Bin>;

// Returns what the incoming long wave adds to the characteristic u + 2 sqrt(g h), in m/s.
fn long_wave(sea: SeaState, excess_energy: f32, depth: f32) -> f32 {
    let free_speed = sqrt(domain.gravity * depth);
    var speeds = wave_speeds(sea.period, depth);
    var level = now.ramp * now.recorded_level;
    if LONG_WAVE == BOUND {
        // The surface dips under groups of high waves. The dip would be infinite if the groups travelled as fast as a
        // free long wave, so their speed is capped.
        let stress = (2.0 * speeds.x / speeds.y - 0.5) * excess_energy;
        speeds.x = min(speeds.x, settings.fastest_group * free_speed);
        level = clamp(-stress / (free_speed * free_speed - speeds.x * speeds.x), -0.5 * depth, 0.5 * depth);
    }
    return select(0.0, (speeds.x + free_speed) * level * max(cos_sin(sea.angle).x, 0.0) / depth, LONG_WAVE != 0u);
}

@compute @workgroup_size(THREADS)
fn send_waves_in(thread: Thread) {
    let row = min(group_index(thread), row_count() - 1u);
    let sea = states[now.state];
    // The row's distance in metres to the left of the boundary's middle, looking onshore.
    let left = ((f32(row) + 0.5) / f32(row_count()) - 0.5) * shore_length() * (settings.onshore.x - settings.onshore.y);
    var own = vec2(0.0);
    for (var k = thread.lane; k < sea.count; k += THREADS) {
        let wave = components[k];
        // The u32 product overflows once in each whole turn, which drops the whole turns and keeps the phase exact at
        // any time.
        let phase = fract(f32((sea.first + k) * now.turn) / 4294967296.0 + wave.y - wave.z * left) - 0.5;
        own += wave.x * cos_sin_of_turns(phase);
    }
    let envelope = workgroup_sum(thread.lane, own);
    if thread.lane != 0u || now.dt == 0.0 {
        return;
    }
    let mean = select(sea.energy, settings.mean_recorded, RECORDED);
    let grouped = select(mean, 0.5 * domain.gravity * dot(envelope, envelope), sea.count > 0u);
    let energy = select(grouped, now.recorded, RECORDED);
    var admitted = 0.0;
    for (var bin = 0u; bin < BINS; bin++) {
        let share = now.ramp * shares[now.state * BINS + bin];
        spectra[bin_start(bin) + offshore_slot(row)] = Bin(share * energy, 0.0);
        admitted += share;
    }

    let cell = cell_in(row);
    let depth = max(step.drives[0][SEA] - ground[cell_index(cell)], 0.0);
    let floored = max(depth, max(settings.thin, settings.dry));
    let surge = long_wave(sea, admitted * (energy - mean), floored);
    // The water solver reads x. In the next time step, `sea_state.wgsl` uses y to update the running mean `now.inflow`.
    let above_mean = surge - sqrt(domain.gravity / floored) * (state[cell_index(cell)].x - depth);
    exchange[surge_slot(SEA, cell)] = vec2(surge + now.inflow, above_mean) * depth / floored;
}
