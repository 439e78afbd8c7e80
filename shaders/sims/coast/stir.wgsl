// Bed friction and the pick-up of sand, with one thread for each cell. Friction slows the water, and the concentration
// C of suspended sand relaxes towards the equilibrium concentration from `formulas.wgsl`. With h the depth:
//
//     d(hC)/dt = h (equilibrium - C) / settling time
//
// Twin: `stir` in `src/sims/coast/reference/sand.rs`.

#include "sims/coast/cells.wgsl"
#include "sims/coast/formulas.wgsl"
#include "sims/coast/load.wgsl"

override SAND: bool;
override BREAKER_DELAY: bool;

@group(0) @binding(4) var<storage, read_write> state: array<Water>;
@group(0) @binding(5) var<storage, read> speeds: array<vec2f>;
@group(0) @binding(8) var<storage, read> waves: array<Waves>;
@group(0) @binding(10) var<storage, read> roller_drifts: array<f32>;
@group(0) @binding(11) var<storage, read> sand: array<Sand>;
@group(0) @binding(12) var<storage, read> suspended: array<f32>;
@group(0) @binding(13) var<storage, read_write> stirred: array<Stirred>;

// The breaker delay: the rollers' drift, averaged over one shallow-water wavelength offshore of a cell. The weights
// fall linearly to zero with distance.
fn delayed_drift(place: vec2i, depth: f32) -> f32 {
    let to_sea = offshore_of(place) - place;
    let wavelength = sqrt(domain.gravity * depth) * now.period / domain.cell[SEA / 2u];
    let cells = max(min(wavelength + 0.5, f32(abs(to_sea.x + to_sea.y))), 1.0);
    var sums = vec2(0.0);
    for (var away = 0; f32(away) < cells; away++) {
        sums += (cells - f32(away)) * vec2(roller_drifts[cell_index(vec2u(place + away * sign(to_sea)))], 1.0);
    }
    return sums.x / sums.y;
}

// The suspended sand after one implicit time step of relaxation towards the equilibrium.
fn settled(index: u32, depth: f32, loads: vec2f) -> f32 {
    let share = now.dt / max(settings.settling_factor * depth / settings.fall_speed, settings.least_settling);
    // Where rock lies below, no more sand is picked up than the cell has.
    let wanted = max(settings.acceleration, 1.0) * (loads.x * share + loads.y) / (1.0 - settings.porosity);
    let supplied = min(thickness_of(sand[index]) / max(wanted, 1e-20), 1.0);
    return (suspended[index] + share * supplied * loads.x) / (1.0 + share);
}

@compute @workgroup_size(THREADS)
fn stir_bed(thread: Thread) {
    let place = place_of(thread);
    if !is_on_grid(place) || now.dt == 0.0 {
        return;
    }
    let index = cell_index(vec2u(place));
    let depth = state[index].x;
    let floored = max(depth, settings.dry);
    let own = waves[index];
    // A cell that has just become wet has no waves yet, and its crest speed is still zero.
    let crest_speed = max(speeds[index].y, 1e-3);
    let height = height_of(own.energy);
    let orbital = sqrt(0.5) * orbital_speed(height, now.period, floored, crest_speed);
    let way = heading(own.angle, settings.onshore);

    // The solver's velocity includes the waves' Stokes drift. The bed feels only the rest, which is the undertow.
    var stokes = stokes_drift(own.energy + 2.0 * own.roller, floored, crest_speed);
    if BREAKER_DELAY && depth > settings.dry {
        stokes = stokes_drift(own.energy, depth, crest_speed) + delayed_drift(place, depth);
    }
    let discharge = state[index].yz;
    var current = discharge * (2.0 * depth / (depth * depth + floored * floored)) - stokes * way;
    let drag = min(settings.drag * pow(floored, settings.drag_power), settings.most_drag);
    // The waves' orbital motion adds to the friction. Its factor 1.16, and turbulence's 1.45 below, are fits to data.
    current /= 1.0 + now.dt * drag * length(vec3(current, 1.16 * orbital)) / floored;
    state[index] = Water(depth, depth * (current + stokes * way), state[index].w);

    if SAND {
        var result = Stirred();
        if depth > settings.dry {
            let stirring = sqrt(orbital * orbital + 1.45 * breaker_turbulence(own, depth, now.period, crest_speed));
            let loads = depth * equilibrium(depth, length(current), stirring, now.period);
            let pushed = orbital * shape_drift(height, depth, TAU * depth / (now.period * crest_speed));
            let diffusivity = stable_mixing(settings.sand_diffusion + surf_mixing(depth, own.loss));
            result = Stirred(current + pushed * way, (pushed - stokes) * way, settled(index, depth, loads), loads.y, diffusivity, depth);
        }
        stirred[index] = result;
    }
}
