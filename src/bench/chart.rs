//! Time per step against one swept key, with a line for each combination of the others.

use plotters::prelude::*;

use super::{Results, Timing};
use crate::Result;
use crate::error::failure;
use crate::words::{grouped, rounded};

const SIZE: (u32, u32) = (900, 560);
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];
/// An axis is logarithmic once its values span this factor.
const WIDE_SPAN: f64 = 12.0;

/// An axis with its own ticks. Places on it are the values, or their logarithms.
struct Axis {
    logarithmic: bool,
    ticks: Vec<(f64, String)>,
    range: std::ops::Range<f64>,
}

impl Axis {
    fn place(&self, value: f64) -> f64 {
        if self.logarithmic { value.log10() } else { value }
    }

    /// A tick at each of the swept values: by size if all are numbers, and otherwise in turn.
    fn across(values: &[&str]) -> Self {
        let numbers: Option<Vec<f64>> =
            values.iter().map(|value| value.parse().ok().filter(|number: &f64| number.is_finite())).collect();
        let amounts = numbers.clone().unwrap_or_else(|| (0..values.len()).map(|index| index as f64).collect());
        let (low, high) = extremes(&amounts);
        let mut axis = Self { logarithmic: low > 0.0 && high > WIDE_SPAN * low, ticks: Vec::new(), range: 0.0..1.0 };
        let label = |value: &str| value.parse::<u64>().map_or_else(|_| value.to_owned(), grouped);
        axis.ticks = amounts.iter().zip(values).map(|(&amount, value)| (axis.place(amount), label(value))).collect();
        let margin = if high > low { 0.08 * (axis.place(high) - axis.place(low)) } else { 1.0 };
        axis.range = axis.place(low) - margin..axis.place(high) + margin;
        axis
    }

    fn up(times: &[f64]) -> Self {
        let (low, high) = if times.is_empty() { (1.0, 1.0) } else { extremes(times) };
        if low > 0.0 && high > WIDE_SPAN * low {
            let (first, last) = (low.log10().floor() as i32, high.log10().ceil() as i32);
            let ticks = (first..=last).map(|power| (f64::from(power), 10f64.powi(power).to_string())).collect();
            return Self { logarithmic: true, ticks, range: f64::from(first)..f64::from(last) };
        }
        let decade = 10f64.powf((high / 5.0).log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|factor| factor * decade)
            .into_iter()
            .find(|step| 6.0 * step >= high)
            .unwrap_or(high);
        let count = (high / step).floor() as u32 + 1;
        let ticks = (0..=count).map(|tick| f64::from(tick) * step).map(|time| (time, rounded(time))).collect();
        Self { logarithmic: false, ticks, range: 0.0..f64::from(count) * step }
    }

    fn label(&self, place: f64) -> String {
        self.ticks.iter().find(|(tick, _)| *tick == place).map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

impl Ranged for &Axis {
    type FormatOption = plotters::coord::ranged1d::DefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, (start, end): (i32, i32)) -> i32 {
        start
            + ((place - self.range.start) / (self.range.end - self.range.start) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: plotters::coord::ranged1d::KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|&(place, _)| place).collect()
    }

    fn range(&self) -> std::ops::Range<f64> {
        self.range.clone()
    }
}

fn extremes(values: &[f64]) -> (f64, f64) {
    values.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &value| (low.min(value), high.max(value)))
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut kept, item| {
        kept.extend((!kept.contains(&item)).then_some(item));
        kept
    })
}

pub(super) fn svg(results: &Results) -> Result<String> {
    let mut text = String::new();
    draw(results, &mut text).map_err(|cause| failure!("cannot draw the chart: {cause}"))?;
    Ok(text)
}

fn draw(results: &Results, text: &mut String) -> Result<(), Box<dyn std::error::Error>> {
    // Along the bottom goes the numeric key with the most values, or else the first key.
    let values_of =
        |key: usize| distinct(results.rows.iter().map(|row| row.values.get(key).map_or("", String::as_str)));
    let numeric = |key: &usize| values_of(*key).iter().all(|value| value.parse::<f64>().is_ok());
    let x_key = (0..results.keys.len()).rev().filter(numeric).max_by_key(|&key| values_of(key).len()).unwrap_or(0);
    let x_values = values_of(x_key);
    let across = Axis::across(&x_values);
    let up = Axis::up(
        &results
            .rows
            .iter()
            .flat_map(|row| &row.outcome)
            .flat_map(|timing| [timing.fastest, timing.slowest])
            .collect::<Vec<_>>(),
    );

    let root = SVGBackend::with_string(text, SIZE).into_drawing_area();
    root.fill(&WHITE)?;
    let drawn = if results.method.render.is_some() { "Time per step, drawn" } else { "Time per step" };
    let mut chart = ChartBuilder::on(&root)
        .caption(format!("{drawn}, on {}", results.adapter), ("sans-serif", 22))
        .margin(18)
        .x_label_area_size(52)
        .y_label_area_size(76)
        .build_cartesian_2d(&across, &up)?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.12))
        .label_style(("sans-serif", 16))
        .x_desc(results.keys.get(x_key).map_or("", String::as_str))
        .y_desc("milliseconds (median, with the range of the repeats)")
        .x_label_formatter(&|place| across.label(*place))
        .y_label_formatter(&|place| up.label(*place))
        .draw()?;

    let line_name = |values: &[String]| {
        let others = results.keys.iter().zip(values).enumerate().filter(|(key, _)| *key != x_key);
        others.map(|(_, (key, value))| format!("{key} = {value}")).collect::<Vec<_>>().join(", ")
    };
    let names = distinct(results.rows.iter().map(|row| line_name(&row.values)));
    for (name, colour) in names.iter().zip(COLOURS.iter().cycle()) {
        let place = |values: &[String]| {
            x_values
                .iter()
                .position(|x| values.get(x_key).is_none_or(|value| value == x))
                .map(|index| across.ticks[index].0)
        };
        let rows = results.rows.iter().filter(|row| line_name(&row.values) == *name);
        let mut points: Vec<(f64, &Timing)> =
            rows.filter_map(|row| place(&row.values).zip(row.outcome.as_ref().ok())).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let line = LineSeries::new(
            points.iter().map(|(x, timing)| (*x, up.place(timing.ms_per_step))),
            colour.stroke_width(2),
        );
        chart
            .draw_series(line)?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(3)));
        let spread = |(x, timing): &(f64, &Timing)| {
            ErrorBar::new_vertical(
                *x,
                up.place(timing.fastest),
                up.place(timing.ms_per_step),
                up.place(timing.slowest),
                colour.filled(),
                8,
            )
        };
        chart.draw_series(points.iter().map(spread))?;
    }
    if results.keys.len() > 1 {
        let mut legend = chart.configure_series_labels();
        legend
            .position(SeriesLabelPosition::UpperLeft)
            .label_font(("sans-serif", 16))
            .background_style(WHITE.mix(0.85))
            .draw()?;
    }
    Ok(root.present()?)
}
