//! Chart axes and their ticks. A position on an axis is a value, or its logarithm on a logarithmic axis.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};

use crate::words::grouped;

/// An axis is logarithmic once its values span this factor.
const WIDE_SPAN: f64 = 12.0;
/// Swept values get their own ticks if they are this share of the axis apart.
const LEAST_SPACING: f64 = 0.07;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Scale {
    /// Logarithmic where the values span more than a factor of 12
    #[default]
    Auto,
    Linear,
    Log,
}

pub(super) struct Axis {
    logarithmic: bool,
    ticks: Vec<(f64, String)>,
    range: Range<f64>,
}

/// Formats a number without the rounding noise of binary fractions.
fn plain(number: f64) -> String {
    let number: f64 = format!("{number:.6e}").parse().unwrap_or(number);
    match number {
        0.0 => "0".to_owned(),
        1.0..1e10 if number.fract() == 0.0 => grouped(number as u64),
        _ if (1e-4..1e10).contains(&number.abs()) => number.to_string(),
        _ => format!("{number:e}"),
    }
}

impl Axis {
    pub(super) fn is_logarithmic(&self) -> bool {
        self.logarithmic
    }

    /// The position of a value, or `None` if this axis cannot show it.
    pub(super) fn place(&self, value: f64) -> Option<f64> {
        Some(if self.logarithmic { value.log10() } else { value }).filter(|place| place.abs() < 1e100)
    }

    /// An axis with round ticks that covers the values. A linear axis starts from zero.
    pub(super) fn covering(values: &[f64], scale: Scale) -> Self {
        let extremes = |keep: fn(&f64) -> bool| {
            let kept = || values.iter().copied().filter(|value| value.abs() < 1e100).filter(keep);
            kept().reduce(f64::min).zip(kept().reduce(f64::max))
        };
        let (low, high) = extremes(|_| true).unwrap_or((0.0, 1.0));
        let is_wide = low > 0.0 && high > WIDE_SPAN * low;
        match extremes(|value| *value > 1e-100).filter(|_| scale == Scale::Log || (scale == Scale::Auto && is_wide)) {
            Some((low, high)) => Self::logarithmic(low.log10(), high.log10()),
            None => Self::linear(low.min(0.0), high.max(0.0)),
        }
    }

    fn logarithmic(low: f64, high: f64) -> Self {
        let margin = (0.05 * (high - low)).max(0.1);
        let range = low - margin..high + margin;
        let factors: &[f64] = match high - low {
            ..0.7 => &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
            ..2.5 => &[1.0, 2.0, 5.0],
            _ => &[1.0],
        };
        let powers = (range.start.floor() as i32..=range.end as i32).step_by(1 + (high - low) as usize / 10);
        let values = powers.flat_map(|power| factors.iter().map(move |factor| factor * 10f64.powi(power)));
        let ticks =
            values.map(|value| (value.log10(), plain(value))).filter(|(place, _)| range.contains(place)).collect();
        Self { logarithmic: true, ticks, range }
    }

    fn linear(low: f64, high: f64) -> Self {
        let span = Some(high - low).filter(|span| *span > 1e-100).unwrap_or(1.0);
        let decade = 10f64.powf((span / 6.0).log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|factor| factor * decade)
            .into_iter()
            .find(|step| 6.0 * step >= span)
            .unwrap_or(10.0 * decade);
        let (first, last) = ((low / step).floor() as i32, ((high / step).ceil() as i32).max(1));
        let ticks = (first..=last).map(|tick| f64::from(tick) * step).map(|value| (value, plain(value))).collect();
        Self { logarithmic: false, ticks, range: f64::from(first) * step..f64::from(last) * step }
    }

    /// An axis for swept values, and the position of each value. Each is given by its size and its label. They
    /// are placed by size if all have one, and otherwise in the order given.
    pub(super) fn across(values: &[(Option<f64>, String)], scale: Scale) -> (Self, Vec<Option<f64>>) {
        let labelled = |places: &[Option<f64>]| {
            places.iter().zip(values).filter_map(|(place, (_, label))| Some(((*place)?, label.clone()))).collect()
        };
        let Some(numbers) = values.iter().map(|(size, _)| *size).collect::<Option<Vec<f64>>>() else {
            let places: Vec<_> = (0..values.len()).map(|index| Some(index as f64)).collect();
            return (
                Self { logarithmic: false, ticks: labelled(&places), range: -0.5..values.len() as f64 - 0.5 },
                places,
            );
        };
        let mut axis = Self::covering(&numbers, scale);
        let places: Vec<_> = numbers.iter().map(|&number| axis.place(number)).collect();
        let span = axis.range.end - axis.range.start;
        let mut sorted: Vec<f64> = places.iter().flatten().copied().collect();
        sorted.sort_by(f64::total_cmp);
        if sorted.windows(2).all(|pair| pair[1] - pair[0] >= LEAST_SPACING * span) {
            axis.ticks = labelled(&places);
        }
        if !axis.logarithmic {
            axis.range = axis.range.start - 0.02 * span..axis.range.end + 0.02 * span;
        }
        (axis, places)
    }

    pub(super) fn label(&self, place: f64) -> String {
        self.ticks.iter().find(|(tick, _)| *tick == place).map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

impl Ranged for &Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, (start, end): (i32, i32)) -> i32 {
        let share = ((place - self.range.start) / (self.range.end - self.range.start)).clamp(0.0, 1.0);
        start + (share * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|&(place, _)| place).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}
