//! The keys of the waves that a side makes, such as `boundary.west.waves.height`.

use std::sync::LazyLock;

use crate::scene::{Param, Settings};
use crate::sims::shallow::solver::waves::{Spectrum, Waves};

const KEYS_PER_SIDE: usize = 5;

macro_rules! keys_of_side {
    ($number:literal, $side:literal) => {{
        const GROUP: &str = concat!("Waves from the ", $side);
        let has_waves = |settings: &Settings| read(settings, $number).is_some();
        [
            Param::choice(concat!("boundary.", $side, ".waves.spectrum"), Spectrum::Regular)
                .unset_until_chosen()
                .shown(has_waves)
                .control(GROUP, "Kind of waves")
                .help("Waves that are all alike, or an irregular sea with the JONSWAP spectrum; regular if unset."),
            Param::number(concat!("boundary.", $side, ".waves.height"), None, 0.0..=1e3)
                .unit("m")
                .log_slider(0.001..=5.0)
                .shown(has_waves)
                .control(GROUP, "Wave height")
                .help("The height from trough to crest, or an irregular sea's significant height; gentle if unset."),
            Param::number(concat!("boundary.", $side, ".waves.period"), None, 1e-3..=1e6)
                .unit("s")
                .log_slider(0.1..=20.0)
                .shown(has_waves)
                .control(GROUP, "Wave period")
                .help(
                    "The time from one crest to the next, or that of the spectrum's peak; it suits the grid if unset.",
                ),
            Param::number(concat!("boundary.", $side, ".waves.direction"), 0.0, -90.0..=90.0)
                .unset_until_chosen()
                .unit("degrees")
                .slider(-60.0..=60.0)
                .shown(has_waves)
                .control(GROUP, "Wave direction")
                .help("The way that the waves travel, anticlockwise from straight into the grid; 0 if unset."),
            Param::number(concat!("boundary.", $side, ".waves.spread"), 0.0, 0.0..=45.0)
                .unset_until_chosen()
                .unit("degrees")
                .slider(0.0..=30.0)
                .shown(|settings| read(settings, $number).is_some_and(|waves| waves.spectrum == Spectrum::Jonswap))
                .control(GROUP, "Spread of directions")
                .help(
                    "The standard deviation of an irregular sea's directions, which shortens its crests; 0 if unset.",
                ),
        ]
    }};
}

pub(super) fn declared() -> &'static [Param] {
    static DECLARED: LazyLock<[[Param; KEYS_PER_SIDE]; 4]> = LazyLock::new(|| {
        [keys_of_side!(0, "west"), keys_of_side!(1, "east"), keys_of_side!(2, "south"), keys_of_side!(3, "north")]
    });
    DECLARED.as_flattened()
}

/// The waves of the side with this number, if any of their keys is set.
pub(super) fn read(settings: &Settings, side: usize) -> Option<Waves> {
    let mut keys = declared()[side * KEYS_PER_SIDE..].iter();
    let spectrum: Option<Spectrum> = settings.field(keys.next());
    let numbers: [Option<f64>; 4] = std::array::from_fn(|_| settings.field(keys.next()));
    let [height, period, direction, spread] = numbers;
    (spectrum.is_some() || numbers.iter().any(Option::is_some)).then(|| Waves {
        spectrum: spectrum.unwrap_or(Spectrum::Regular),
        height,
        period,
        direction: direction.unwrap_or(0.0),
        spread: spread.unwrap_or(0.0),
    })
}
