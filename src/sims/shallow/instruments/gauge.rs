//! A gauge, which records the water in one cell.

use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec2;

use super::Reading;
use super::spectrum::Record;
use crate::Result;
use crate::formats::series;
use crate::platform::Disk;
use crate::scene::{Choices, EditKind, Param, choices, params};
use crate::sims::shallow::edits::COORDINATES;
use crate::sims::shallow::terrain::grid::{Grid, tidy};
use crate::sims::{Chart, Charted, Curve, Measure, Role, Scale};

/// Names that a gauge may have, although other results have them too. The gauge's results are then written as
/// `gauge_NAME`.
pub(super) const OTHER_RESULTS: [&str; 6] =
    ["budget", "buildings", "buildings_flooded", "challenge", "exact_error", "stopped_by"];

choices! {
    pub(crate) enum Quantity {
        Level = ("level", "Water level"),
        Depth = ("depth", "Depth"),
        Speed = ("speed", "Speed"),
        Bed = ("bed", "Bed level"),
        WaveHeight = ("wave_height", "Wave height"),
    }
}

fn coordinate(key: &'static str) -> Param {
    Param::number(key, 0.0, COORDINATES).help("Where it stands, in the terrain's coordinates.")
}

params! {
    pub(crate) struct Gauge {
        name: Option<String> = Param::text("name").label("Name").help("Its column in series.csv; g1, g2 and so on if unset."),
        x: f64 = coordinate("x"),
        y: f64 = coordinate("y"),
        records: Quantity = Param::choice("records", Quantity::Level).label("Records").help("What it measures and plots."),
        spectrum: bool = Param::switch("spectrum", false).label("Show its spectrum")
            .help("Also plots how its latest readings are spread over frequencies."),
        measured: Option<PathBuf> = Param::file("measured").label("Measured series")
            .help("A file of times and values that were measured here, to plot beside it."),
        measured_column: Option<u32> = Param::whole("measured_column", None, 1..=10_000).label("Its column")
            .shown(|settings| Gauge::read(settings).measured.is_some())
            .help("Which column of that file holds the values, counted from 1; the one after the time if unset."),
        measured_scale: f64 = Param::number("measured_scale", 1.0, -1e9..=1e9).label("Its scale")
            .shown(|settings| Gauge::read(settings).measured.is_some())
            .help("Multiplies the measured values: 0.01 for a file in centimetres."),
        measured_crest: Option<[f64; 2]> = Param::pair("measured_crest", -1e9..=1e9).label("Measured crest")
            .shown(|settings| Gauge::read(settings).measured.is_none())
            .help("The time in seconds and the height of a crest that was measured here, to show on its pin and its plot."),
    }
}

pub(crate) const GAUGE: EditKind = EditKind { name: "gauge", params: Gauge::declared };

#[derive(Clone)]
pub(crate) struct PlacedGauge {
    pub(super) keys: Gauge,
    pub(crate) name: String,
    pub(crate) place: DVec2,
    pub(crate) colour: [u8; 3],
    measured: Arc<[[f64; 2]]>,
    /// The latest value and the greatest so far, once there has been a measurement.
    pub(super) now_and_peak: Option<[f64; 2]>,
    /// The latest readings, if it shows a spectrum.
    record: Record,
}

/// A line in the shape of a T, whose stem stands at a crest's time and whose bar lies at its height.
fn crest_marker([time, height]: [f64; 2]) -> Arc<[[f64; 2]]> {
    [[0.96 * time, height], [time, height], [time, 0.0], [time, height], [1.04 * time, height]].into()
}

impl PlacedGauge {
    /// If one of the `earlier` gauges has the same keys, its measured series is reused and the file is not read again.
    pub(super) fn new(keys: Gauge, name: String, number: usize, grid: &Grid, earlier: &[Self]) -> Result<Self> {
        let measured = match (earlier.iter().find(|other| other.keys == keys), &keys.measured) {
            (Some(other), _) => Arc::clone(&other.measured),
            (None, None) => keys.measured_crest.map(crest_marker).unwrap_or_default(),
            (None, Some(path)) => {
                let series = series::read(&Disk, path, keys.measured_column)?;
                // A scale in the scene takes the place of the unit in the file's heading.
                let scale = if keys.measured_scale == 1.0 { 1.0 } else { keys.measured_scale / series.factor };
                series.rows.into_iter().map(|[time, value]| [time, value * scale]).collect()
            }
        };
        let place = grid.locate([keys.x, keys.y], &format!("gauge \"{name}\""))?;
        let same = earlier.iter().find(|other| other.place == place && other.keys.records == keys.records);
        let now_and_peak = same.and_then(|other| other.now_and_peak);
        let record = same.map(|other| other.record.clone()).filter(|_| keys.spectrum).unwrap_or_default();
        Ok(Self { keys, name, place, colour: crate::render::distinct_colour(number), measured, now_and_peak, record })
    }

    pub(crate) fn measure(&self) -> Measure {
        let (axis, help) = match self.keys.records {
            Quantity::Level => {
                ("Water level (m)", "The water's level at this gauge, in metres; the bed's where it is dry.")
            }
            Quantity::Depth => ("Depth (m)", "The water's depth at this gauge, in metres."),
            Quantity::Speed => ("Speed (m/s)", "The water's speed at this gauge, in metres a second."),
            Quantity::Bed => ("Bed level (m)", "The bed's height at this gauge, in metres."),
            Quantity::WaveHeight => ("Wave height (m)", "The waves' root-mean-square height at this gauge, in metres."),
        };
        let charted = Charted {
            title: "Gauges",
            axes: ["Time (s)", axis],
            place: self.place.into(),
            colour: self.colour,
            measured: Arc::clone(&self.measured),
        };
        let key = if OTHER_RESULTS.contains(&self.name.as_str()) {
            format!("gauge_{}", self.name)
        } else {
            self.name.clone()
        };
        Measure { charted: Some(charted), unit: self.unit(), ..Measure::new(&key, &self.name, Scale::Fitted, help) }
    }

    fn unit(&self) -> &'static str {
        if self.keys.records == Quantity::Speed { "m/s" } else { "m" }
    }

    /// The text on its pin, such as "Village: depth 1.2 m, peak 2.7 m". Numbers are rounded to `resolution`.
    pub(crate) fn pin_label(&self, resolution: f64) -> String {
        let Some(values) = self.now_and_peak else { return self.name.clone() };
        let decimals = (-resolution.log10() - 1e-9).ceil() as usize;
        // Adding zero turns -0 into 0.
        let [now, peak] = values.map(|value| format!("{:.decimals$} {}", tidy(value, resolution) + 0.0, self.unit()));
        if let Some([_, measured]) = self.keys.measured_crest {
            return format!("{}: peak {peak}, measured {measured:.decimals$} {}", self.name, self.unit());
        }
        format!("{}: {} {now}, peak {peak}", self.name, self.keys.records.name().replace('_', " "))
    }

    /// Adds the gauge's spectrum to the chart that has its units, or else to a new one.
    pub(super) fn chart_spectrum(&self, charts: &mut Vec<Chart>) {
        let is_speed = self.keys.records == Quantity::Speed;
        let axes =
            ["Frequency (Hz)", if is_speed { "Spectral density (m²/s²/Hz)" } else { "Spectral density (m²/Hz)" }];
        if charts.iter().all(|chart| chart.axes != axes) {
            let title = if is_speed { "Spectrum of the speed" } else { "Spectrum" }.to_owned();
            charts.push(Chart { title, axes, curves: Vec::new(), note: String::new() });
        }
        let chart = charts.iter_mut().find(|chart| chart.axes == axes);
        let (Some(chart), Some(spectrum)) = (chart, self.record.spectrum()) else { return };
        let brief = |number: f64| tidy(number, 0.01 * number);
        let mut figures = format!("peak period {} s", brief(spectrum.peak_frequency.recip()));
        if matches!(self.keys.records, Quantity::Level | Quantity::Depth) {
            figures += &format!(", Hs {} m", brief(4.0 * spectrum.variance.sqrt()));
        }
        let (label, role) = (self.name.clone(), Role::Computed(self.colour));
        chart.curves.push(Curve { label, figures, role, points: spectrum.density.clone() });
    }

    /// Returns the gauge's value in a reading, and remembers it for the pin and the spectrum.
    pub(super) fn record(&mut self, reading: Reading, time: f64) -> f64 {
        let value = self.value(reading);
        if self.keys.spectrum {
            self.record.add(time, value);
        }
        self.now_and_peak = Some([value, self.now_and_peak.map_or(value, |[_, peak]| peak.max(value))]);
        value
    }

    fn value(&self, reading: Reading) -> f64 {
        match self.keys.records {
            Quantity::Level => f64::from(reading.bed) + reading.exact_depth(),
            Quantity::Depth => reading.exact_depth(),
            Quantity::Speed => reading.speed.into(),
            Quantity::Bed => reading.bed.into(),
            Quantity::WaveHeight => reading.wave_height.into(),
        }
    }
}
