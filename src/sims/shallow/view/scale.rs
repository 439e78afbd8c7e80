//! The sizes to expect of a flow, and the range of a map's colours.
//!
//! They come from how a run starts, so colours keep their meaning while it goes on. A range grows
//! only when the water outgrows it, as rain or a spring may.

use crate::sims::shallow::solver::Solver;
use crate::sims::shallow::solver::initial::BedOutline;
use crate::sims::shallow::solver::ledger::Totals;

use super::{Domain, Show, ViewParams};
use crate::render::{Legend, Palette};

/// The sheet of rain on a slope is taken to be as deep as the rain of this many seconds.
const SHEET_SECONDS: f32 = 1500.0;
const HOUR: f32 = 3600.0;

/// Water with more than this depth times speed, in square metres a second, sweeps away people and cars. The map of
/// hazard ends here, so that its colours tell apart the lesser floods.
const EXTREME_HAZARD: f32 = 2.0;

/// The heights that a run starts with, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Relief {
    /// The lowest and the highest point of the bed.
    pub(crate) lowest: f32,
    pub(crate) highest: f32,
    /// The greatest depth; 0 when all is dry.
    pub(crate) deepest: f32,
    /// The range of the water's level over the wet cells, or the range of the bed if all cells are dry.
    pub(crate) surface: [f32; 2],
    /// How far below `lowest` the bed has since been dug.
    pub(super) dug: f32,
    /// The greatest mean depth and mean speed that have been measured since the start.
    pub(super) seen_depth: f32,
    pub(super) seen_speed: f32,
    /// The heaviest rain that has been set since the start, in metres a second.
    pub(super) heaviest_rain: f32,
    pub(crate) surf: Option<Surf>,
    pub(super) waves: SolverWaves,
    /// Whether the hazard has been recorded for only the later part of the run.
    pub(crate) has_late_hazard: bool,
}

/// What now makes waves in the solver.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct SolverWaves {
    /// Whether the water has dispersion, a boat or a side that makes waves.
    pub(super) are_computed: bool,
    pub(super) has_boat: bool,
    /// The height of the highest waves that a side or the boat makes, or 0.
    height: f32,
    is_on_sphere: bool,
}

/// The sea off a coast, as it is now set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Surf {
    pub(crate) tide: f32,
    /// The significant wave height of the highest sea state.
    pub(crate) wave_height: f32,
    /// The seconds on the run's clock for each second of the water's own time.
    pub(crate) time_scale: f64,
    /// The number of drawn crests that pass in a second of the run's clock.
    pub(crate) crest_rate: f64,
}

impl Surf {
    /// The wave height, but never zero, because colour ranges need a size even when there are no waves.
    pub(crate) fn height(self) -> f32 {
        self.wave_height.max(0.01)
    }
}

impl Relief {
    /// `levels` are not finite where it is dry.
    pub(crate) fn new(bed: &BedOutline, levels: &[f32], deepest: f32) -> Self {
        let wet = levels.iter().filter(|level| level.is_finite()).map(|&level| [level; 2]);
        Self {
            lowest: bed.lowest,
            highest: bed.highest,
            deepest,
            surface: wet.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([bed.lowest, bed.highest]),
            ..Self::default()
        }
    }

    pub(crate) fn dug_to(&mut self, lowest: f32) {
        self.dug = (self.lowest - lowest).max(0.0);
    }

    pub(crate) fn note(&mut self, totals: &Totals) {
        self.seen_depth = self.seen_depth.max(totals.usual_depth);
        self.seen_speed = self.seen_speed.max(totals.usual_speed);
    }

    pub(crate) fn note_rain(&mut self, rain: f32) {
        self.heaviest_rain = self.heaviest_rain.max(rain);
    }

    pub(crate) fn note_waves(&mut self, solver: &Solver) {
        let made = solver.zones.iter().flatten().filter_map(|zone| Some(zone.waves.as_ref()?.height as f32));
        let height = made.chain(solver.boat().map(|boat| 0.5 * boat.draught)).reduce(f32::max);
        self.waves = SolverWaves {
            are_computed: solver.method.is_dispersive || height.is_some(),
            has_boat: solver.boat().is_some(),
            height: height.unwrap_or(0.0),
            is_on_sphere: solver.domain.is_on_sphere(),
        };
    }

    /// The depth of the sheet of rain that runs off every slope. It is 0 if no rain has fallen.
    pub(super) fn sheet(&self, domain: &Domain) -> f32 {
        (SHEET_SECONDS * self.heaviest_rain).min(0.025 * self.deep(domain))
    }

    /// The top of a map's colour range. On land that started dry, the measured value replaces the guess.
    fn map_top(&self, expected: f32, seen: f32) -> f32 {
        if self.deepest == 0.0 && seen > 0.0 { 2.0 * seen } else { expected.max(seen) }
    }

    pub(super) fn top(&self) -> f32 {
        self.highest.max(self.surface[1])
    }

    /// The level of the sea, if there is one. A sea is nearly still water that covers the lowest ground, which a
    /// reservoir does not.
    pub(super) fn sea_level(&self) -> Option<f32> {
        let [low, high] = self.surface;
        let level = self.lowest + self.deepest;
        (self.deepest > 0.0 && high - low < 0.5 * self.deepest && level >= low - 0.02 * self.deepest).then(|| {
            // A wave may stand over the deepest place, and most seas are at zero.
            if (low..=high).contains(&0.0) { 0.0 } else { level.clamp(low, high) }
        })
    }

    /// A depth that counts as deep. On dry land it is a guess at what rain or a spring will make.
    pub(crate) fn deep(&self, domain: &Domain) -> f32 {
        let length = (domain.size.as_vec2() * domain.cell).max_element();
        if self.deepest > 0.0 { self.deepest } else { (0.01 * length).min(2.0) }
    }

    /// The height of the waves to expect on a sea.
    pub(super) fn swell(&self) -> f32 {
        if let Some(surf) = self.surf {
            return 0.5 * surf.height();
        }
        if self.waves.height > 0.0 {
            return 0.6 * self.waves.height;
        }
        let spread = self.surface[1] - self.surface[0];
        if self.waves.is_on_sphere {
            // Far out on an ocean, a tsunami has a small part of the height that it started with.
            return if spread > 0.01 { 0.025 * spread } else { 0.2 };
        }
        if spread > 1e-3 * self.deepest { 0.25 * spread } else { 0.2 * self.deepest }
    }

    /// A speed that counts as fast.
    pub(super) fn fast(&self, domain: &Domain) -> f32 {
        if let Some(surf) = self.surf {
            return 0.25 * (domain.gravity * surf.height()).sqrt();
        }
        let deep = self.deep(domain);
        let share = self.sea_level().map_or(1.0, |_| 2.0 * self.swell() / deep);
        (share * (domain.gravity * deep).sqrt()).max(1e-6)
    }
}

/// The least of 1, 2, 3, 4, 5, 6 and 8 times a power of ten that is no less than `amount`.
pub(super) fn round_up(amount: f32) -> f32 {
    let amount = amount.max(1e-9);
    let decade = 10f32.powf(amount.log10().floor());
    let mut steps = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0].into_iter().map(|step| step * decade);
    steps.find(|&step| step >= 0.99 * amount).unwrap_or(10.0 * decade)
}

/// The seconds between the lines of equal travel time on a globe, and the title of a legend that says so.
pub(super) fn travel_lines(domain: &Domain, relief: &Relief) -> (f32, &'static str) {
    let length = (domain.size.as_vec2() * domain.cell).max_element();
    if length / (domain.gravity * relief.deep(domain)).sqrt() > 2.0 * HOUR {
        (HOUR, "Water level (m). A line for each hour")
    } else {
        (HOUR / 6.0, "Water level (m). A line each 10 minutes")
    }
}

/// What a map's colours stand for.
pub(super) struct Scale {
    title: &'static str,
    pub(super) palette: Palette,
    pub(super) range: [f32; 2],
    /// The size of the legend's unit, in that of the range.
    unit: f32,
}

impl Scale {
    /// Returns `None` for the landscape, which has a colour scale only on a globe.
    pub(super) fn new(domain: &Domain, relief: &Relief, params: &ViewParams, time: f64) -> Option<Self> {
        let up_to = |amount: f32| [0.0, round_up(amount)];
        let about = |middle: f32, amount: f32| [middle - round_up(amount), middle + round_up(amount)];
        let length = (domain.size.as_vec2() * domain.cell).max_element();
        let (deep, fast) = (relief.deep(domain), relief.fast(domain));
        let [depths, speeds] = [(deep, relief.seen_depth), (fast, relief.seen_speed)]
            .map(|(expected, seen)| up_to(relief.map_top(expected, seen)));
        let waves = relief.surf.unwrap_or_default().height();
        let wave_heights = relief.surf.map_or(2.5 * relief.swell(), Surf::height);
        let currents = if relief.surf.is_some() { fast } else { 0.2 * (domain.gravity * relief.swell()).sqrt() };
        let in_hours = params.show == Show::Arrival && domain.is_on_sphere() && !params.fixed_range;
        let (title, palette, range) = match (params.show, relief.sea_level()) {
            (Show::Landscape, sea) if domain.is_on_sphere() && params.globe => {
                let title = if params.contours { travel_lines(domain, relief).1 } else { "Water level (m)" };
                (title, Palette::Sea, about(sea.unwrap_or(0.0), relief.swell()))
            }
            (Show::Landscape, _) => return None,
            (Show::Depth, _) => ("Depth (m)", Palette::Depth, depths),
            (Show::MaxDepth, _) => ("Greatest depth so far (m)", Palette::Depth, depths),
            (Show::Level, Some(sea)) => ("Water level (m)", Palette::Diverging, about(sea, relief.swell())),
            (Show::Level, None) => {
                let top = relief.surface[1].max(relief.lowest + deep);
                let step = 10f32.powf((0.5 * (top - relief.lowest)).max(1e-6).log10().floor());
                (
                    "Water level (m)",
                    Palette::Amount,
                    [(relief.lowest / step).floor() * step, (top / step).ceil() * step],
                )
            }
            (Show::Speed, _) => ("Speed (m/s)", Palette::Amount, speeds),
            (Show::Froude, _) => ("Froude number (over 1 is supercritical)", Palette::Diverging, [0.0, 2.0]),
            (Show::Vorticity, _) => {
                ("Vorticity, anticlockwise (1/s)", Palette::Diverging, about(0.0, 25.0 * fast / length))
            }
            (Show::Hazard, _) => {
                let title = match relief.has_late_hazard {
                    true => "Greatest depth × speed since chosen (m²/s)",
                    false => "Hazard: greatest depth × speed (m²/s)",
                };
                (title, Palette::Amount, up_to((0.25 * deep * fast).min(EXTREME_HAZARD)))
            }
            (Show::Current, _) => ("Mean current (m/s)", Palette::Amount, up_to(currents)),
            (Show::Waves, _) => ("Wave height, root-mean-square (m)", Palette::Amount, up_to(wave_heights)),
            (Show::Suspended, _) => ("Suspended sand (kg/m³)", Palette::Amount, up_to(waves * waves)),
            (Show::BedChange, _) => ("Erosion (-) and deposit (+) (m)", Palette::Diverging, about(0.0, waves)),
            // The contours at each tenth of these ranges fall on round times.
            (Show::Arrival, _) if in_hours => {
                let hours = [1.0, 5.0, 10.0, 20.0].into_iter().find(|hours| hours * HOUR >= time as f32);
                ("Arrival time (h)", Palette::Amount, [0.0, HOUR * hours.unwrap_or(round_up(time as f32 / HOUR))])
            }
            (Show::Arrival, _) => (
                "Arrival time (s)",
                Palette::Amount,
                up_to((time as f32).max(0.1 * length / (domain.gravity * deep).sqrt().max(1e-6))),
            ),
        };
        let range = if params.fixed_range { [params.low, params.high] } else { range };
        Some(Self { title, palette, range, unit: if in_hours { HOUR } else { 1.0 } })
    }

    pub(super) fn legend(self) -> Legend {
        let [low, high] = self.range.map(|end| f64::from(end / self.unit));
        // The number of decimals follows the range, so that 999.95 and 1000.05 differ.
        let decimals =
            if low == high { 3 } else { (2.0 - (high - low).abs().log10().floor()).clamp(0.0, 12.0) as usize };
        let label = |value: f64| {
            let text = format!("{value:.decimals$}");
            let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
            if text == "-0" { "0" } else { text }.to_owned()
        };
        Legend {
            title: self.title.to_owned(),
            palette: self.palette,
            labels: [low, 0.5 * (low + high), high].map(label).to_vec(),
        }
    }
}
