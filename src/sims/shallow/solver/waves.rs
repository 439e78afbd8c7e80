//! The waves that a boundary makes, and the zones that make and absorb them, as plain data.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, uvec3};

use super::domain::Domain;
use super::method::{Method, Side};
use crate::random::random;
use crate::scene::choices;

/// The components of a spectrum lie from 0.6 to 2 times its peak frequency.
pub(super) const COMPONENTS: u32 = 57;
/// A component's frequency is a multiple of the peak's, in fixed point with this many units to 1.
pub(super) const RATIO_UNIT: f64 = (1 << 24) as f64;
/// No zone takes more than this share of the grid, so that opposite zones never meet.
const WIDEST_ZONE: f64 = 0.4;
/// The share of the grid that a zone takes when there are no waves whose length it could follow.
const USUAL_ZONE: f64 = 0.12;

choices! {
    pub(crate) enum Spectrum {
        Regular = ("regular", "Regular"),
        Jonswap = ("jonswap", "Irregular (JONSWAP)"),
    }
}

/// The waves that a scene asks of one side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Waves {
    pub(crate) spectrum: Spectrum,
    /// The height from trough to crest, or a spectrum's significant height. `None` gives gentle waves.
    pub(crate) height: Option<f64>,
    /// The period, or that of a spectrum's peak. `None` gives waves that suit the grid.
    pub(crate) period: Option<f64>,
    /// The direction of travel, in degrees anticlockwise from straight into the grid.
    pub(crate) direction: f64,
    /// The standard deviation of the directions in a spectrum, in degrees.
    pub(crate) spread: f64,
}

/// Still water, and how fast small waves travel on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Medium {
    pub(crate) gravity: f64,
    pub(crate) depth: f64,
    pub(crate) is_dispersive: bool,
}

impl Medium {
    /// The speed of the crests, which with dispersion is Airy's.
    pub(crate) fn celerity(self, wavelength: f64) -> f64 {
        let felt_depth = (TAU * self.depth / wavelength).tanh() * wavelength / TAU;
        (self.gravity * if self.is_dispersive { felt_depth } else { self.depth }).sqrt()
    }

    pub(crate) fn period(self, wavelength: f64) -> f64 {
        wavelength / self.celerity(wavelength)
    }

    pub(crate) fn wavelength(self, period: f64) -> f64 {
        // No wave is longer than a hydrostatic one, and each turn at least halves the error of the logarithm.
        (0..60).fold(period * (self.gravity * self.depth).sqrt(), |wavelength, _| period * self.celerity(wavelength))
    }

    /// The height above which waves of this length would break before they left their zone.
    fn highest_wave(self, wavelength: f64) -> f64 {
        (0.6 * self.depth).min(0.12 * wavelength)
    }
}

/// One regular wave. Its elevation is `amplitude cos(wavenumber . place + phase - 2 pi frequency t)`, with the place in
/// metres from the grid's south-west corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Component {
    pub(crate) amplitude: f64,
    pub(crate) wavenumber: DVec2,
    pub(crate) phase: f64,
    /// Its frequency as a multiple of its zone's.
    pub(crate) ratio: f64,
    /// The velocity of its crests.
    pub(crate) celerity: DVec2,
}

/// The waves that a side really makes, which may differ from those that were asked for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MadeWaves {
    pub(crate) height: f64,
    pub(crate) direction: f64,
    pub(crate) components: Vec<Component>,
}

/// A band of cells along one side, in which the water is drawn towards still water or towards waves.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Zone {
    /// The width in cells.
    pub(crate) width: u32,
    /// The period and the length of the waves that it makes, or of those that it is tuned to absorb.
    pub(crate) period: f64,
    pub(crate) wavelength: f64,
    pub(crate) depth: f64,
    /// This is `None` for a zone that only absorbs, and for a side that has no water to make waves in.
    pub(crate) waves: Option<MadeWaves>,
}

impl Zone {
    /// How fast the water at the wall is drawn to its target, per second.
    pub(super) fn rate(&self) -> f64 {
        2.0 * TAU / self.period
    }

    pub(super) fn components(&self) -> &[Component] {
        self.waves.as_ref().map_or(&[], |waves| &waves.components)
    }
}

/// The zones of the west, east, south and north sides. `depths` has the still water's depth at each.
pub(crate) fn zones(method: &Method, domain: &Domain, depths: [f64; 4]) -> [Option<Zone>; 4] {
    let cell = domain.cell.as_dvec2();
    let extent = domain.size.as_dvec2() * cell;
    // A dry side may yet be flooded, and is then taken to be as deep as a cell is wide.
    let medium = |side: usize| method.medium(if depths[side] > 0.0 { depths[side] } else { cell.x });
    let made_at = |side: usize| method.sides[side].waves().filter(|_| depths[side] > 0.0);
    let period_at = |side: usize| {
        let suitable = || medium(side).period((0.1 * extent[side / 2]).max(24.0 * cell[side / 2]));
        made_at(side).map(|waves| waves.period.unwrap_or_else(suitable))
    };
    let longest_period = (0..4).filter_map(period_at).reduce(f64::max);
    // A spectrum has longer waves than its peak, and a slanting wave is longer when it is measured across a zone.
    let wavelengths_for = |waves: Waves| match waves.spectrum {
        Spectrum::Regular => waves.direction.to_radians().cos().max(2.0 / 3.0).recip(),
        Spectrum::Jonswap => 1.5,
    };
    let wavelengths = (0..4).filter_map(made_at).map(wavelengths_for).fold(1.0, f64::max);
    std::array::from_fn(|side| {
        let (axis, medium) = (side / 2, medium(side));
        let usual_width = method.zone_width.unwrap_or(USUAL_ZONE * extent[axis]);
        let period = period_at(side).or(longest_period).unwrap_or_else(|| medium.period(usual_width));
        let wavelength = medium.wavelength(period);
        let metres = method.zone_width.unwrap_or(wavelength * wavelengths);
        let widest = (WIDEST_ZONE * f64::from(domain.size[axis])).floor();
        let width = (metres / cell[axis]).ceil().min(widest) as u32;
        // Waves must repeat across a periodic grid, and a flume has no room for any angle.
        let repeats = method.sides[2 * (1 - axis)] == Side::Periodic || domain.size[1 - axis] == 1;
        let maker = Maker { side, medium, period, extent, repeats };
        let zone =
            || Zone { width, period, wavelength, depth: medium.depth, waves: made_at(side).map(|w| maker.make(w)) };
        (method.sides[side].has_zone() && width > 0).then(zone)
    })
}

struct Maker {
    side: usize,
    medium: Medium,
    period: f64,
    extent: DVec2,
    /// Whether a whole number of wavelengths must fit along the side.
    repeats: bool,
}

impl Maker {
    fn inward(&self) -> DVec2 {
        [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y][self.side]
    }

    fn make(&self, asked: Waves) -> MadeWaves {
        let highest = self.medium.highest_wave(self.medium.wavelength(self.period));
        let height = asked.height.unwrap_or(highest / 6.0).min(highest);
        let regular = self.component(0.5 * height, 1.0, asked.direction.to_radians(), 0.0);
        let (direction, components) = match asked.spectrum {
            Spectrum::Regular => (self.inward().angle_to(regular.wavenumber).to_degrees(), vec![regular]),
            Spectrum::Jonswap => (asked.direction, self.jonswap(height, asked)),
        };
        MadeWaves { height, direction, components }
    }

    /// Every side measures phases from the same point, so two sides can make one slanting wave between them.
    fn component(&self, amplitude: f64, ratio: f64, angle: f64, phase: f64) -> Component {
        let ratio = (ratio * RATIO_UNIT).round() / RATIO_UNIT;
        let wavelength = self.medium.wavelength(self.period / ratio);
        let mut sine = angle.clamp(-FRAC_PI_2, FRAC_PI_2).sin();
        if self.repeats {
            let most = self.extent[1 - self.side / 2] / wavelength;
            sine = (sine * most).round().clamp(-most.floor(), most.floor()) / most;
        }
        let way = self.inward().rotate(DVec2::new((1.0 - sine * sine).sqrt(), sine));
        let wavenumber = TAU / wavelength * way;
        let phase = phase - wavenumber.y * 0.5 * self.extent.y;
        Component { amplitude, wavenumber, phase, ratio, celerity: wavelength * ratio / self.period * way }
    }

    /// The frequencies are not evenly spaced, so the sea never repeats.
    fn jonswap(&self, significant_height: f64, asked: Waves) -> Vec<Component> {
        let unscaled = |number: u32| {
            let [shift, phase, _] = random(uvec3(number, 0, 0)).to_array();
            let ratio = 0.6 + 0.025 * (f64::from(number) + 0.6 * (shift - 0.5));
            let peak_width: f64 = if ratio < 1.0 { 0.07 } else { 0.09 };
            let peak = 3.3f64.powf((-0.5 * ((ratio - 1.0) / peak_width).powi(2)).exp());
            let density = ratio.powi(-5) * (-1.25 * ratio.powi(-4)).exp() * peak;
            // The golden ratio spreads neighbouring components evenly, over a logistic distribution of directions.
            let rank = (0.5 + 0.618_034 * f64::from(number)).fract().clamp(0.01, 0.99);
            let aside = (rank / (1.0 - rank)).ln() * 3f64.sqrt() / PI;
            self.component(density.sqrt(), ratio, (asked.direction + asked.spread * aside).to_radians(), TAU * phase)
        };
        let components: Vec<Component> = (0..COMPONENTS).map(unscaled).collect();
        let variance: f64 = components.iter().map(|wave| 0.5 * wave.amplitude.powi(2)).sum();
        let scale = 0.25 * significant_height / variance.sqrt();
        components.into_iter().map(|wave| Component { amplitude: scale * wave.amplitude, ..wave }).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_wavelength_satisfies_airys_relation(depth in 1e-3..1e4f64, period in 0.05..2e3f64) {
            let wavenumber = TAU / Medium { gravity: 9.81, depth, is_dispersive: true }.wavelength(period);
            let frequency = (9.81 * wavenumber * (wavenumber * depth).tanh()).sqrt();
            prop_assert!((frequency * period / TAU - 1.0).abs() < 1e-9);
        }

        #[test]
        fn slanting_waves_fit_a_periodic_grid_and_keep_their_height(
            direction in -90.0..90.0f64,
            period in 0.5..9.0f64,
            side in 0..4usize,
        ) {
            let medium = Medium { gravity: 9.81, depth: 2.0, is_dispersive: true };
            let maker = Maker { side, medium, period, extent: DVec2::new(30.0, 17.0), repeats: true };
            let asked = Waves { spectrum: Spectrum::Jonswap, height: Some(0.02), period: None, direction, spread: 15.0 };
            let made = maker.make(asked);
            for wave in &made.components {
                let turns = (wave.wavenumber * maker.extent / TAU)[1 - side / 2];
                prop_assert!((turns - turns.round()).abs() < 1e-9);
                prop_assert!(wave.wavenumber.dot(maker.inward()) >= 0.0);
            }
            let variance: f64 = made.components.iter().map(|wave| 0.5 * wave.amplitude.powi(2)).sum();
            prop_assert!((4.0 * variance.sqrt() - 0.02).abs() < 1e-12);
        }
    }
}
