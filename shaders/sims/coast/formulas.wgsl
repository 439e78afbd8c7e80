// Formulas for how much sand a flow can carry. Concentrations are fractions of the volume.
//
// Twin: `equilibrium` in `src/sims/coast/reference/sand.rs`.

#include "sims/coast/linear.wgsl"
#include "sims/coast/settings.wgsl"

// True for Van Thiel and Van Rijn's formula, and false for Soulsby and Van Rijn's.
override VAN_THIEL: bool;

const WATER_VISCOSITY = 1e-6;
const COARSE_SAND = 5e-4;

fn log10(x: f32) -> f32 {
    return 0.30103 * log2(x);
}

// The equilibrium concentrations of suspended sand and of bed load. `stirring` is the waves' orbital speed at the bed.
// Both concentrations grow as a power of the speed in excess of the threshold that moves a grain. The constants are the
// authors' empirical fits.
fn equilibrium(water_depth: f32, current: f32, stirring: f32, period: f32) -> vec2f {
    let depth = max(water_depth, 0.01);
    let grain = settings.grain;
    let buoyancy = (settings.sand_density / settings.density - 1.0) * domain.gravity;
    let weight = buoyancy * grain;
    let by_current = select(0.19 * pow(grain, 0.1), 8.5 * pow(grain, 0.6), grain > COARSE_SAND);
    let threshold = by_current * max(log10(4.0 * depth / settings.coarse_grain), 0.0);
    var excess: f32;
    var bed_load: f32;
    if VAN_THIEL {
        let fine = 0.24 * pow(buoyancy, 0.66) * pow(grain * period, 0.33);
        let by_waves = select(fine, 0.95 * pow(buoyancy, 0.57) * pow(grain, 0.43) * pow(period, 0.14), grain > COARSE_SAND);
        excess = length(vec2(current, 0.8 * stirring)) - mix(by_waves, threshold, current / max(current + stirring, 1e-20));
        bed_load = 0.015 * power(excess, 1.5) * pow(weight, -0.75);
    } else {
        let root_drag = 0.4 / (log(max(depth / settings.roughness, 10.0)) - 1.0);
        excess = length(vec2(current, sqrt(0.018) * stirring / root_drag)) - threshold;
        bed_load = 0.005 * power(excess, 2.4) * pow(weight, -1.2);
    }
    let size = grain * pow(buoyancy / (WATER_VISCOSITY * WATER_VISCOSITY), 1.0 / 3.0);
    let suspended = 0.012 * grain * pow(size, -0.6) * power(excess, 2.4) * pow(weight, -1.2) / depth;
    return min(vec2(suspended, bed_load * pow(grain / depth, 1.2)), vec2(0.5 * settings.most_sand));
}

// The turbulent kinetic energy that reaches the bed from a roller, which is the foaming front of a broken wave.
fn breaker_turbulence(waves: Waves, depth: f32, period: f32, crest_speed: f32) -> f32 {
    let reach = clamp(sqrt(2.0 * waves.roller * period / crest_speed), depth / 80.0, depth);
    return settings.turbulence * power(waves.loss, 2.0 / 3.0) / (exp(depth / reach) - 1.0);
}

// The speed at which skewed and asymmetric waves push sand along, as a fraction of their orbital speed at the bed
// (Ruessink et al. 2012).
fn shape_drift(height: f32, depth: f32, kh: f32) -> f32 {
    let ursell = max(3.0 * sqrt(2.0) / 8.0 * height / (depth * kh * kh), 1e-9);
    let size = 0.7939 / (1.0 + exp((-0.6065 - log10(ursell)) / 0.3539));
    let phase = 0.5 * PI * (tanh_of(0.6373 * pow(ursell, -0.5995)) - 1.0);
    return size * dot(vec2(settings.skewness, -settings.asymmetry), cos_sin(phase));
}
