// The wave action balance. The waves' energy e is divided into bins by direction, and travels at the group speed cg:
//
//     de/dt + div(cg e) + d(turning e)/d(direction) = -breaking - friction
//
// Each thread updates all the bins of one cell. It advects each bin along x and y, moves energy between bins as the
// waves refract, and subtracts the losses. The energy lost by breaking feeds the rollers (the foaming fronts of broken
// waves), which travel at the crests' speed. Last, the thread sums the bins into the radiation stress for `force.wgsl`.
//
// Twin: `carry_waves` and `lose_energy` in `src/sims/coast/reference/waves.rs`.

#include "sims/shallow/limiter.wgsl"
#include "sims/coast/cells.wgsl"
#include "sims/coast/linear.wgsl"
#include "sims/coast/spectra.wgsl"

override ROLLERS: bool;
// Whether there is one bin, whose direction in each cell follows from Snell's law.
override SNELL: bool;
// The breaking formula: 0 for Roelvink's first, or one of the constants below.
override RULE: u32;

const ROELVINK_2 = 1u;
const BALDOCK = 2u;
// The largest fraction of a bin's energy that may refract in one time step. Only an underwater cliff reaches this
// limit.
const SHARPEST_TURN = 0.3;
// The energy of waves a millimetre high. The direction of lower waves is noise, so it is faded towards onshore.
const CALM = 1e-6;

@group(0) @binding(4) var<storage, read> state: array<Water>;
@group(0) @binding(5) var<storage, read> speeds: array<vec2f>;
@group(0) @binding(6) var<storage, read> spectra: array<Bin>;
@group(0) @binding(7) var<storage, read_write> next_spectra: array<Bin>;
@group(0) @binding(8) var<storage, read_write> waves: array<Waves>;
// The radiation stress (Sxx, Sxy, Syy), and the eddy viscosity in w.
@group(0) @binding(9) var<storage, read_write> stresses: array<vec4f>;
// The speed at which each cell's rollers carry water along.
@group(0) @binding(10) var<storage, read_write> roller_drifts: array<f32>;

// A cell's stencil along one axis: the two cells before it, and the two after it.
struct Line {
    slots: vec4u,
    group_speeds: vec4f,
    crest_speeds: vec4f,
}

// The index within a bin's plane for a cell that may be outside the grid. Beyond the sea boundary are the incoming
// waves, and beyond the land boundary there are none. At the other two boundaries, the coast continues.
fn slot_near(place: vec2i) -> u32 {
    let across = place[SEA / 2u];
    let beyond = vec2((across < 0), (across >= i32(domain.size[SEA / 2u])));
    let outside = select(empty_slot(), offshore_slot(u32(place[1u - SEA / 2u])), beyond[SEA % 2u]);
    return select(index_near(place), outside, any(beyond));
}

// The waves' unit vector and angle in a cell by Snell's law: the sine of the angle is in proportion to the crests' speed.
fn snell_direction(place: vec2i) -> vec3f {
    let at_sea = speeds[index_near(offshore_of(place))].y;
    let slowing = select(1.0, speeds[index_near(place)].y / max(at_sea, 1e-9), at_sea > 0.0);
    let sine = clamp(now.sea_sine * slowing, -1.0, 1.0);
    let cosine = sqrt(max(1.0 - sine * sine, 0.0));
    return vec3(cosine * settings.onshore + sine * vec2(-settings.onshore.y, settings.onshore.x), atan2(sine, max(cosine, 1e-9)));
}

// The group speed and the crests' speed in a cell. Under Snell's law each cell has its own direction, so the speeds are
// then already projected onto the axis `way`.
fn speeds_along(place: vec2i, way: vec2i) -> vec2f {
    if SNELL {
        return speeds[index_near(place)] * abs(dot(snell_direction(place).xy, vec2f(way)));
    }
    return speeds[index_near(place)];
}

// The factors that turn the results of `speeds_along`, for x and y, into a bin's velocity.
fn travel_of(bin: u32) -> vec2f {
    if SNELL {
        return settings.onshore + sign(now.sea_sine) * vec2(-settings.onshore.y, settings.onshore.x);
    }
    return settings.bins[bin].xy;
}

fn line_through(place: vec2i, way: vec2i) -> Line {
    let slots = vec4(slot_near(place - 2 * way), slot_near(place - way), slot_near(place + way), slot_near(place + 2 * way));
    let before = mat2x2(speeds_along(place - 2 * way, way), speeds_along(place - way, way));
    let after = mat2x2(speeds_along(place + way, way), speeds_along(place + 2 * way, way));
    return Line(slots, vec4(before[0].x, before[1].x, after[0].x, after[1].x), vec4(before[0].y, before[1].y, after[0].y, after[1].y));
}

// What a bin gains by advection along one axis, with second-order upwind fluxes and a slope limiter. `reach` turns a
// speed into a Courant number, and its sign is the direction of travel.
fn carried(line: Line, start: u32, own: Bin, own_speeds: vec2f, reach: f32) -> Bin {
    // Two cells upwind, one upwind, and one downwind.
    let slots = start + select(line.slots.wzy, line.slots.xyz, reach >= 0.0);
    let groups = abs(reach) * select(line.group_speeds.wzy, line.group_speeds.xyz, reach >= 0.0);
    let crests = abs(reach) * select(line.crest_speeds.wzy, line.crest_speeds.xyz, reach >= 0.0);
    let courants = vec4(groups.y, crests.y, abs(reach) * own_speeds);
    // xy is the upwind cell's flux and zw is this cell's, each as (waves, rollers). `before` and `after` have the same
    // pair of fluxes, shifted by one cell upwind and by one cell downwind.
    let fluxes = courants * vec4(spectra[slots.y], own);
    let before = vec4(vec2(groups.x, crests.x) * spectra[slots.x], fluxes.xy);
    let after = vec4(fluxes.zw, vec2(groups.z, crests.z) * spectra[slots.z]);
    let faces = fluxes + 0.25 * (1.0 - courants) * double_slope(fluxes - before, after - fluxes);
    return faces.xy - faces.zw;
}

// The energy that refraction moves from a bin to the next bin: anticlockwise if positive, and clockwise if negative.
fn turned(bin: u32, own: Bin, bending: vec2f) -> Bin {
    let way = settings.bins[bin].xy;
    return own * clamp(way.y * bending.x - way.x * bending.y, -SHARPEST_TURN, SHARPEST_TURN);
}

// Advects and refracts every bin of a cell. It writes the bins to `next_spectra`, and returns their sum.
fn transport(place: vec2i, index: u32, depth_gradient: vec2f) -> Bin {
    let lines = array(line_through(place, EAST), line_through(place, NORTH));
    let own_speeds = speeds[index];
    let along = mat2x2(speeds_along(place, EAST), speeds_along(place, NORTH));
    // (group speed - crest speed / 2) / h equals sigma / sinh(2kh), where sigma is the angular frequency.
    let bending = (own_speeds.x - 0.5 * own_speeds.y) / state[index].x * depth_gradient * now.dt / settings.bin_width;
    var total = Bin();
    var from_below = Bin();
    var own = spectra[index];
    // No energy refracts beyond the first or the last bin.
    var turning = max(turned(0u, own, bending), Bin()) * f32(BINS > 1u);
    for (var bin = 0u; bin < BINS; bin++) {
        let following = spectra[bin_start(min(bin + 1u, BINS - 1u)) + index];
        var next_turning = turned(min(bin + 1u, BINS - 1u), following, bending) * f32(bin + 1u < BINS);
        next_turning = select(next_turning, min(next_turning, Bin()), bin + 2u == BINS);
        let reach = travel_of(bin) * now.dt / domain.cell;
        var moved = own + from_below - abs(turning) - min(next_turning, Bin());
        moved += carried(lines[0], bin_start(bin), own, along[0], reach.x) + carried(lines[1], bin_start(bin), own, along[1], reach.y);
        moved = max(moved, Bin());
        next_spectra[bin_start(bin) + index] = moved;
        total += moved;
        from_below = max(turning, Bin());
        turning = next_turning;
        own = following;
    }
    return total;
}

// The intensity of breaking. The waves lose energy at the rate 2 * breaking_strength * intensity * energy / period.
fn breaking_share(height: f32, depth: f32, crest_speed: f32) -> f32 {
    if RULE == BALDOCK {
        let k = TAU / (now.period * crest_speed);
        let ratio = min(0.88 / k * tanh_of(settings.breaker_index * k * depth / 0.88) / max(height, 1e-9), 9.0);
        return exp(-ratio * ratio) * (1.0 + ratio * ratio);
    }
    let broken = one_less_exp(power(min(height / (settings.breaker_index * depth), 8.0), settings.breaking_power));
    return broken * select(1.0, height / depth, RULE == ROELVINK_2);
}

// The fractions of their energy that the waves lose each second, to breaking and to bed friction.
fn loss_rates(energy: f32, depth: f32, crest_speed: f32) -> vec2f {
    let height = height_of(energy);
    let breaking = 2.0 * settings.breaking_strength * breaking_share(height, depth, crest_speed) / now.period;
    let orbital = orbital_speed(height, now.period, depth, crest_speed);
    return vec2(breaking, 2.0 / (3.0 * PI) * settings.wave_friction * orbital * orbital * orbital / max(energy, 1e-20));
}

// A neighbour's depth and velocity. A dry neighbour gets the values `own`, so that it adds no slope and no shear.
fn water_beside(index: u32, own: vec3f) -> vec3f {
    let water = state[index].xyz;
    return select(own, vec3(water.x, water.yz / max(water.x, settings.dry)), water.x > settings.dry);
}

// Smagorinsky's eddy viscosity, from the gradients of the velocity.
fn shear_viscosity(along_x: vec2f, along_y: vec2f) -> f32 {
    let strain = vec3(along_x.x, along_y.y, along_y.x + along_x.y);
    return settings.smagorinsky * domain.cell.x * domain.cell.y * sqrt(dot(strain * strain, vec3(2.0, 2.0, 1.0)));
}

@compute @workgroup_size(THREADS)
fn move_waves(thread: Thread) {
    let place = place_of(thread);
    if !is_on_grid(place) {
        return;
    }
    let index = cell_index(vec2u(place));
    let depth = state[index].x;
    if now.dt == 0.0 || depth <= settings.dry {
        for (var bin = 0u; bin < BINS; bin++) {
            next_spectra[bin_start(bin) + index] = spectra[bin_start(bin) + index] * f32(now.dt == 0.0);
        }
        if now.dt > 0.0 {
            waves[index] = Waves();
            stresses[index] = vec4(0.0);
            roller_drifts[index] = 0.0;
        }
        return;
    }
    let around = neighbours(place);
    let own = water_beside(index, vec3(0.0));
    let along_x = (water_beside(around.y, own) - water_beside(around.x, own)) * gradient_scale(place).x;
    let along_y = (water_beside(around.w, own) - water_beside(around.z, own)) * gradient_scale(place).y;
    let shear = settings.viscosity + shear_viscosity(along_x.yz, along_y.yz);
    let arrived = transport(place, index, vec2(along_x.x, along_y.x));

    // The losses are integrated implicitly, and take the same fraction of every bin.
    let crest_speed = speeds[index].y;
    let capped = min(arrived.x, 0.125 * domain.gravity * settings.tallest * settings.tallest * depth * depth);
    let rates = loss_rates(capped, depth, crest_speed);
    let kept = capped / (max(arrived.x, 1e-20) * (1.0 + now.dt * (rates.x + rates.y)));
    let roller_rate = 2.0 * domain.gravity * settings.roller_slope / crest_speed;
    let roller_kept = select(0.0, 1.0 / (1.0 + now.dt * roller_rate), ROLLERS);
    let losses = mat2x2(kept, roller_kept * now.dt * rates.x * kept, 0.0, roller_kept);

    let n = speeds[index].x / crest_speed;
    var flux = vec4(0.0);
    for (var bin = 0u; bin < BINS; bin++) {
        let left = losses * next_spectra[bin_start(bin) + index];
        next_spectra[bin_start(bin) + index] = left;
        var way = settings.bins[bin].xyz;
        if SNELL {
            way = snell_direction(place);
        }
        flux += vec4((n * left.x + left.y) * way.xxy * way.xyy, left.x * way.z);
    }
    let total = losses * arrived;
    let loss = select(rates.x * total.x, roller_rate * total.y, ROLLERS);
    waves[index] = Waves(total.x, total.y, flux.w / max(total.x, CALM), loss);
    roller_drifts[index] = stokes_drift(2.0 * total.y, depth, crest_speed);
    let viscosity = stable_mixing(max(shear, surf_mixing(depth, loss)));
    stresses[index] = vec4(flux.xyz + (n - 0.5) * total.x * vec3(1.0, 0.0, 1.0), viscosity);
}
