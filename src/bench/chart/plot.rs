//! What a line chart holds: a quantity against one swept key, with a line for each combination of the other keys and
//! each set of results.

use super::axis::Axis;
use super::sheet::Pen;
use super::slope::Fit;
use super::{Look, Quantity, Scale};
use crate::bench::Results;
use crate::bench::results::Timing;
use crate::words::{distinct, in_words};

const DASH_PATTERNS: usize = 3;
/// Bandwidth gets a linear axis if some pass reaches this share of a copy's.
const NEAR_A_COPY: f64 = 0.3;

pub(super) struct Plot {
    pub(super) across: Axis,
    pub(super) up: Axis,
    pub(super) lines: Vec<Line>,
}

pub(super) struct Line {
    /// What sets it apart from the other lines, such as "Naive, Without drawing".
    pub(super) name: String,
    pub(super) pen: Pen,
    /// From left to right.
    pub(super) points: Vec<Point>,
    pub(super) fit: Option<Fit>,
}

pub(super) struct Point {
    /// The swept value as the files have it.
    pub(super) swept: String,
    /// The minimum, the median and the maximum.
    pub(super) values: [f64; 3],
    /// The places of those on the axes.
    pub(super) x: f64,
    pub(super) y: [f64; 3],
}

/// One row's value for one line, before the axes are known.
struct Mark<'a> {
    swept: &'a str,
    /// The labels that may distinguish its line: a pass, the other keys' values, and the name of the results.
    traits: Vec<String>,
    values: Option<[f64; 3]>,
}

fn values_of(quantity: &Quantity, timing: &Timing, pass: &str) -> Option<[f64; 3]> {
    match quantity {
        Quantity::Time | Quantity::Passes => Some([timing.fastest, timing.ms_per_step, timing.slowest]),
        Quantity::Rate => Some([timing.slowest, timing.ms_per_step, timing.fastest].map(|time| 1e3 / time)),
        Quantity::Bandwidth => timing.bandwidth(pass).map(|reached| [reached.gigabytes_per_second; 3]),
        Quantity::Measurement(key) => timing.measurement(key).map(|value| [value; 3]),
    }
}

/// The key on the x axis: the chosen key, or else the numeric key with the most values, or else the first key.
pub(in crate::bench) fn key_across<'a>(results: &'a Results, look: &Look) -> Option<&'a String> {
    let (keys, labels) = (&results.keys, results.labels());
    let chosen = keys.iter().position(|key| Some(key) == look.across.as_ref());
    let values = |key: usize| distinct(results.rows.iter().map(move |row| row.values[key].as_str()));
    let is_numeric = |key: &usize| values(*key).iter().all(|value| labels.magnitude(&keys[*key], value).is_some());
    keys.get(chosen.or((0..keys.len()).rev().filter(is_numeric).max_by_key(|&key| values(key).len())).unwrap_or(0))
}

fn marks<'a>(all: &[&'a Results], across: Option<&String>, quantity: &Quantity) -> Vec<Mark<'a>> {
    let others = distinct(all.iter().flat_map(|results| &results.keys).filter(|key| Some(*key) != across));
    let mut marks = Vec::new();
    for results in all {
        let (labels, name) = (results.labels(), [results.name_among(all)]);
        let passes = if *quantity == Quantity::Bandwidth { results.counted_passes() } else { vec![""] };
        for row in &results.rows {
            let value_of =
                |key: &String| results.keys.iter().position(|own| own == key).map(|index| row.values[index].as_str());
            let Some(swept) = across.map_or(Some(""), value_of) else { continue };
            let setting = |key: &&String| value_of(key).map(|value| labels.swept_setting(key, value, &others));
            let settings: Vec<String> = others.iter().map(|key| setting(key).unwrap_or_default()).collect();
            for pass in &passes {
                let values = row.outcome.as_ref().ok().and_then(|timing| values_of(quantity, timing, pass));
                // A pass that a variant does not have gets no line.
                if values.is_some() || pass.is_empty() {
                    let traits = [&[in_words(pass)], &settings[..], &name].concat();
                    marks.push(Mark { swept, traits, values });
                }
            }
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
        // A pass is named even if it is the only one.
        let named = distinct([0].iter().chain(&varying)).into_iter().map(|&index| traits[index].as_str());
        let words: Vec<&str> = named.filter(|word| !word.is_empty()).collect();
        let colour = hues.iter().position(|other| *other == hue(traits)).unwrap_or_default();
        let dashes = dashed
            .and_then(|index| values(index).iter().position(|value| **value == traits[index]))
            .unwrap_or_default();
        (words.join(", "), Pen { colour, dashes, width: 2 })
    };
    lines.iter().map(entry).collect()
}

impl Plot {
    /// The first of the results decides the key along the bottom.
    pub(super) fn new(first: &Results, all: &[&Results], look: &Look) -> Self {
        let (key, labels) = (key_across(first, look), first.labels());
        let marks = marks(all, key, &look.quantity);
        let swept = distinct(marks.iter().map(|mark| mark.swept));
        let key = key.map_or("", String::as_str);
        let ticks: Vec<_> =
            swept.iter().map(|value| (labels.magnitude(key, value), labels.value(key, value))).collect();
        let (across, places) = Axis::across(&ticks, look.scales[0]);

        let is_bandwidth = look.quantity == Quantity::Bandwidth;
        let copies = all.iter().filter_map(|results| results.copy_bandwidth).filter(|_| is_bandwidth);
        let mut heights: Vec<f64> = marks.iter().flat_map(|mark| mark.values).flatten().collect();
        // On a linear axis a pass's height is its share of a copy, but passes that are all far below it would merge.
        let best = heights.iter().copied().fold(0.0, f64::max);
        let is_near_copy = is_bandwidth && copies.clone().all(|copy| best > NEAR_A_COPY * copy);
        let scale = if is_near_copy && look.scales[1] == Scale::Auto { Scale::Linear } else { look.scales[1] };
        heights.extend(copies);
        let up = Axis::covering(&heights, scale);

        let point = |mark: &Mark<'_>| {
            let (x, values) = (places[swept.iter().position(|value| *value == mark.swept)?]?, mark.values?);
            let [low, middle, high] = values.map(|value| up.place(value));
            Some(Point { swept: mark.swept.to_owned(), values, x, y: [low?, middle?, high?] })
        };
        let has_slopes = across.is_logarithmic() && up.is_logarithmic() && !is_bandwidth;
        let line = |(traits, (name, pen)): (&&Vec<String>, _)| {
            let mut points: Vec<Point> =
                marks.iter().filter(|mark| mark.traits == **traits).filter_map(point).collect();
            points.sort_by(|one, other| one.x.total_cmp(&other.x));
            let medians: Vec<[f64; 2]> = points.iter().map(|point| [point.x, point.y[1]]).collect();
            Line { name, pen, points, fit: Fit::of_large_end(&medians).filter(|_| has_slopes) }
        };
        let traits = distinct(marks.iter().map(|mark| &mark.traits));
        let lines = traits.iter().zip(legend(&traits)).map(line).collect();
        Self { across, up, lines }
    }
}
