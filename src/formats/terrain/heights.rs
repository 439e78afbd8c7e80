//! From a file's values to heights in metres, positive up.

use super::units::Unit;
use super::{Options, Raster};
use crate::formats::quantity::name_of_length;

/// The largest 16-bit numbers, which programs write for "no data" without always saying so.
const FULL_SCALE: [f32; 2] = [65_535.0, 32_767.0];
/// A full-scale value is taken as "no data" only if it is more than this above all the other values. Real heights rise
/// gradually to their highest.
const GAP_BELOW_NO_DATA: f32 = 1000.0;

/// Turns every value that means "no data" into NaN. This comes before any scaling, which would disguise them.
pub(super) fn mark_gaps(values: &mut [f32]) {
    super::gaps::mark(values);
    for mark in FULL_SCALE {
        if !values.iter().any(|&value| value != mark && value > mark - GAP_BELOW_NO_DATA) {
            values.iter_mut().filter(|value| **value == mark).for_each(|value| *value = f32::NAN);
        }
    }
}

/// Whether more values lie above zero than below it.
pub(super) fn are_mostly_positive(values: &[f32]) -> bool {
    values.iter().filter(|&&value| value > 0.0).count() > values.iter().filter(|&&value| value < 0.0).count()
}

/// How a file packs its heights: each is its stored value times `scale`, plus `offset`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scaling {
    pub(super) scale: f64,
    pub(super) offset: f64,
}

impl Scaling {
    const NONE: Self = Self { scale: 1.0, offset: 0.0 };

    /// Marks the gaps in stored values, and unpacks the rest.
    pub(super) fn apply(self, values: &mut [f32]) {
        mark_gaps(values);
        if self != Self::NONE {
            values.iter_mut().for_each(|value| *value = (f64::from(*value) * self.scale + self.offset) as f32);
            mark_gaps(values);
        }
    }

    pub(super) fn notice(self) -> Option<String> {
        let Self { scale, offset } = self;
        (self != Self::NONE)
            .then(|| format!("As the file directs, a height is its value times {scale}, plus {offset}."))
    }
}

/// Applies the unit and the direction that the scene gives, or else those that the file states.
pub(super) fn convert(raster: &mut Raster, options: &Options) {
    let Raster { system, notices, values, .. } = raster;
    match (options.height_unit, system.height_unit, system.unit) {
        (None, Some(metres), _) if metres != 1.0 => notices.push(format!(
            "The file gives its heights in {}, so they are converted to metres.",
            name_of_length(metres)
        )),
        (None, None, Some(Unit::Length(metres))) if metres != 1.0 => notices.push(format!(
            "The file's coordinates are in {}, but it gives no unit for its heights, so they are taken as metres. If that is wrong, set terrain.height_units, for example to \"feet\".",
            name_of_length(metres)
        )),
        _ => {}
    }
    if system.is_depth && options.positive_down.is_none() {
        notices.push(
            "The file holds depths, so its values are measured downwards. If that is wrong, set terrain.positive = \"up\"."
                .into(),
        );
    }
    if let Some(metres) = options.height_unit.or(system.height_unit) {
        values.iter_mut().for_each(|value| *value = (f64::from(*value) * metres) as f32);
    }
    if options.positive_down.unwrap_or(system.is_depth) {
        // Subtracting from zero, unlike negating, does not turn 0.0 into -0.0.
        values.iter_mut().for_each(|value| *value = 0.0 - *value);
    }
}
