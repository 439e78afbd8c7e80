//! A quantity against one swept key, with a line for each combination of the others and each machine.

use plotters::prelude::*;

use super::axis::{Axis, as_number};
use super::sheet::{Drawn, Pen, Reading, Sheet, TEXT_SIZE};
use super::{Look, Quantity};
use crate::bench::Results;
use crate::bench::results::Timing;
use crate::words::{distinct, number_or_word, rounded};

const DASH_PATTERNS: usize = 3;

/// One row's place in the chart.
struct Mark<'a> {
    x: &'a str,
    /// The labels that distinguish this row's line, such as `search = naive`. The last label is the name of the
    /// results.
    traits: Vec<String>,
    /// The minimum, the median and the maximum.
    y: Option<[f64; 3]>,
}

fn heights(quantity: &Quantity, timing: &Timing) -> Option<[f64; 3]> {
    match quantity {
        Quantity::Time | Quantity::Passes => Some([timing.fastest, timing.ms_per_step, timing.slowest]),
        Quantity::Rate => Some([timing.slowest, timing.ms_per_step, timing.fastest].map(|time| 1e3 / time)),
        Quantity::Measurement(key) => timing.measurement(key).map(|value| [value; 3]),
    }
}

/// The key on the x axis: the chosen key, or else the numeric key with the most values, or else the first key.
pub(super) fn key_across<'a>(results: &'a Results, look: &Look) -> Option<&'a String> {
    let chosen = results.keys.iter().position(|key| Some(key) == look.across.as_ref());
    let values = |key: usize| distinct(results.rows.iter().map(move |row| row.values[key].as_str()));
    let numeric =
        (0..results.keys.len()).rev().filter(|&key| values(key).iter().all(|value| as_number(value).is_some()));
    results.keys.get(chosen.or(numeric.max_by_key(|&key| values(key).len())).unwrap_or(0))
}

fn marks<'a>(results: &[&'a Results], across: Option<&String>, quantity: &Quantity) -> Vec<Mark<'a>> {
    let others = distinct(results.iter().flat_map(|results| &results.keys).filter(|key| Some(*key) != across));
    let mut marks = Vec::new();
    for results in results {
        for row in &results.rows {
            let value_of =
                |key: &String| results.keys.iter().position(|own| own == key).map(|index| row.values[index].as_str());
            let Some(x) = across.map_or(Some(""), value_of) else { continue };
            let traits = others
                .iter()
                .map(|key| value_of(key).map(|value| format!("{key} = {}", number_or_word(value))).unwrap_or_default());
            let y = row.outcome.as_ref().ok().and_then(|timing| heights(quantity, timing));
            marks.push(Mark { x, traits: traits.chain([results.name.clone()]).collect(), y });
        }
    }
    marks
}

/// A name and a pen for each line. If several labels vary, the last one that has few values decides the dash pattern.
fn legend(lines: &[&Vec<String>]) -> Vec<(String, Pen)> {
    let values = |index: usize| distinct(lines.iter().map(move |traits| &traits[index]));
    let varying: Vec<usize> =
        (0..lines.first().map_or(0, |traits| traits.len())).filter(|&index| values(index).len() > 1).collect();
    let dashed = varying.iter().copied().rfind(|&index| varying.len() > 1 && values(index).len() <= DASH_PATTERNS);
    let hue = |traits: &[String]| {
        varying.iter().filter(|&&index| Some(index) != dashed).map(|&index| traits[index].clone()).collect::<Vec<_>>()
    };
    let hues = distinct(lines.iter().map(|traits| hue(traits)));
    let entry = |traits: &&Vec<String>| {
        let words: Vec<&str> =
            varying.iter().map(|&index| traits[index].as_str()).filter(|word| !word.is_empty()).collect();
        let colour = hues.iter().position(|other| *other == hue(traits)).unwrap_or_default();
        let dashes = dashed
            .and_then(|index| values(index).iter().position(|value| **value == traits[index]))
            .unwrap_or_default();
        (words.join(", "), Pen { colour, dashes, width: 2 })
    };
    lines.iter().map(entry).collect()
}

pub(super) fn draw(sheet: &Sheet<'_>, results: &[&Results], look: &Look) -> Drawn<Vec<Reading>> {
    let Some(first) = results.first() else { return Ok(Vec::new()) };
    let key = key_across(first, look);
    let marks = marks(results, key, &look.quantity);
    let x_values = distinct(marks.iter().map(|mark| mark.x));
    let (across, places) = Axis::across(&x_values, look.scales[0]);
    let up = Axis::covering(&marks.iter().flat_map(|mark| mark.y).flatten().collect::<Vec<_>>(), look.scales[1]);
    let lines = distinct(marks.iter().map(|mark| &mark.traits));
    let legend = legend(&lines);

    let is_drawn = first.method.render.is_some() && !first.keys.iter().any(|key| key == "render");
    let (what, unit) = match &look.quantity {
        Quantity::Time | Quantity::Passes if is_drawn => ("Time per step, drawn", "milliseconds a step"),
        Quantity::Time | Quantity::Passes => ("Time per step", "milliseconds a step"),
        Quantity::Rate if is_drawn => ("Frame rate, drawn", "frames a second"),
        Quantity::Rate => ("Frame rate", "frames a second"),
        Quantity::Measurement(key) => (key.as_str(), key.as_str()),
    };
    let room =
        sheet.head(first.title.as_deref().unwrap_or(what), results, if legend.len() > 1 { &legend } else { &[] })?;
    let mut chart =
        ChartBuilder::on(&room).x_label_area_size(52).y_label_area_size(88).build_cartesian_2d(&across, &up)?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(sheet.ink.mix(0.12))
        .axis_style(sheet.ink.mix(0.6))
        .label_style(("sans-serif", TEXT_SIZE).into_font().color(&sheet.ink))
        .x_desc(key.map_or("", String::as_str))
        .y_desc(unit)
        .x_label_formatter(&|place| across.label(*place))
        .y_label_formatter(&|place| up.label(*place))
        .draw()?;

    let mut readings = Vec::new();
    for (traits, (line, pen)) in lines.into_iter().zip(legend) {
        let pixels = |mark: &Mark<'_>| {
            let x = places[x_values.iter().position(|x| *x == mark.x)?]?;
            let [low, middle, high] = mark.y?.map(|y| Some(chart.backend_coord(&(x, up.place(y)?))));
            Some([low?, middle?, high?])
        };
        let mut points: Vec<[(i32, i32); 3]> =
            marks.iter().filter(|mark| mark.traits == *traits).filter_map(pixels).collect();
        for mark in marks.iter().filter(|mark| mark.traits == *traits) {
            let (Some([_, point, _]), Some([low, median, high])) = (pixels(mark), mark.y) else { continue };
            let place = key.map(|key| format!("{key} = {}", number_or_word(mark.x))).unwrap_or_default();
            let name = [place.as_str(), &line].join(", ").trim_matches([',', ' ']).to_owned();
            let range = if low < high { format!(" ({} to {})", rounded(low), rounded(high)) } else { String::new() };
            readings.push(sheet.reading([point; 2], name, format!("{} {unit}{range}", rounded(median))));
        }
        points.sort_unstable();
        pen.stroke(&sheet.whole, points.iter().map(|point| point[1]).collect())?;
        for [(x, low), middle, (_, high)] in points {
            let whiskers = [(x - 4, low), (x + 4, low), (x, low), (x, high), (x - 4, high), (x + 4, high)];
            sheet.whole.draw(&PathElement::new(whiskers, pen.colour()))?;
            sheet.whole.draw(&Circle::new(middle, 3, pen.colour().filled()))?;
        }
    }
    Ok(readings)
}
