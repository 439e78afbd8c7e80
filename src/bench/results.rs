//! A benchmark's results, and the files that hold them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::labels::Labels;
use super::plan::Growth;
use super::{KernelRecord, Method, Plan};
use crate::Result;
use crate::error::bad_input;
use crate::gpu::{Bandwidth, Gpu, PassBytes, PassTimes};
use crate::platform::files;
use crate::words::{distinct, in_words};

/// The version of `results.json`.
const FORMAT: u32 = 1;
/// These follow the name of a pass in its columns.
const PASS_SUFFIX: &str = "_ms";
const BYTES_SUFFIX: &str = "_bytes";
const BANDWIDTH_SUFFIX: &str = "_gb_per_s";
const COPY_COLUMN: &str = "copy_gb_per_s";
/// The columns that are neither swept keys, passes nor measurements.
const COLUMNS: [&str; 9] =
    ["ms_per_step", "steps_per_second", "ms_min", "ms_max", "workgroups", COPY_COLUMN, "steps", "repeats", "status"];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Timing {
    /// The median of the repeats.
    pub(crate) ms_per_step: f64,
    pub(crate) fastest: f64,
    pub(crate) slowest: f64,
    pub(crate) passes: PassTimes,
    pub(crate) passes_by_wall_time: bool,
    /// The least bytes that each pass moved, as a mean over the steps whose passes were timed.
    pub(crate) bytes: PassBytes,
    /// The number of workgroups in the step's main kernel.
    pub(crate) workgroups: Option<u64>,
    /// The simulation's own measurements at the end of a run. A run that ended at another step than its method
    /// prescribes has none.
    pub(crate) measurements: Vec<(String, f64)>,
    /// The steps and repeats that were taken, where they were fitted to a budget.
    pub(crate) fitted: Option<(u64, u64)>,
    /// Notices about how the run differed from what its keys ask for.
    pub(crate) notices: Vec<String>,
}

impl Timing {
    /// Summarises the milliseconds per step of each repeat. There must be at least one repeat.
    pub(super) fn new(mut repeats: Vec<f64>) -> Self {
        repeats.sort_by(f64::total_cmp);
        let last = repeats.len() - 1;
        let ms_per_step = repeats[last / 2].midpoint(repeats[last.div_ceil(2)]);
        Self { ms_per_step, fastest: repeats[0], slowest: repeats[last], ..Self::default() }
    }

    /// The range of the repeats, in percent of their median.
    pub(crate) fn spread(&self) -> f64 {
        100.0 * (self.slowest - self.fastest) / self.ms_per_step
    }

    pub(crate) fn bandwidth(&self, pass: &str) -> Option<Bandwidth> {
        self.bytes.bandwidth(pass, &self.passes)
    }

    pub(crate) fn measurement(&self, key: &str) -> Option<f64> {
        self.measurements
            .iter()
            .find(|(name, _)| name == key)
            .map(|&(_, value)| value)
            .filter(|value| value.is_finite())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    /// The value of each swept key.
    pub(crate) values: Vec<String>,
    /// The point's times, or the reason why it was skipped.
    pub(crate) outcome: Result<Timing, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Results {
    /// The name that distinguishes these results from others in the same chart.
    pub(crate) name: String,
    pub(crate) title: Option<String>,
    pub(crate) adapter: String,
    pub(crate) driver: String,
    simulation: String,
    scene: String,
    pub(crate) method: Method,
    growth: Option<Growth>,
    /// The gigabytes a second that a plain copy reached on the same adapter.
    pub(crate) copy_bandwidth: Option<f64>,
    /// The label of each measurement, with its unit.
    pub(super) measure_labels: BTreeMap<String, String>,
    /// The kernels that the user had changed, if any.
    pub(crate) kernels: Option<KernelRecord>,
    pub(crate) keys: Vec<String>,
    pub(crate) rows: Vec<Row>,
}

/// The contents of `results.json`.
#[derive(Serialize, Deserialize)]
struct Document {
    format: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    adapter: String,
    driver: String,
    simulation: String,
    method: Method,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    growth: Option<Growth>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kernels: Option<KernelRecord>,
    pass_clock: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    measure_labels: BTreeMap<String, String>,
    swept: Vec<String>,
    results: Vec<Map<String, Value>>,
    scene: String,
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn column_of(pass: &str, suffix: &str) -> String {
    pass.replace(' ', "_") + suffix
}

/// Whether a column holds the bytes or the bandwidth of one of these passes.
fn is_traffic_of<'a>(column: &str, mut passes: impl Iterator<Item = &'a str>) -> bool {
    passes.any(|pass| [BYTES_SUFFIX, BANDWIDTH_SUFFIX].iter().any(|suffix| column == column_of(pass, suffix)))
}

fn six_digits(number: f64) -> f64 {
    format!("{number:.5e}").parse().unwrap_or(number)
}

impl Results {
    pub(super) fn new(gpu: &Gpu, plan: &Plan) -> Self {
        Self {
            name: gpu.name().to_owned(),
            title: plan.title.clone(),
            adapter: gpu.name().to_owned(),
            driver: gpu.driver(),
            simulation: plan.scene.simulation().to_owned(),
            scene: plan.scene.to_toml(),
            method: plan.method.clone(),
            growth: plan.growth.clone(),
            copy_bandwidth: None,
            kernels: None,
            measure_labels: BTreeMap::new(),
            keys: plan.sweeps.iter().map(|sweep| sweep.key.clone()).collect(),
            rows: Vec::new(),
        }
    }

    fn timings(&self) -> impl Iterator<Item = &Timing> {
        self.rows.iter().flat_map(|row| &row.outcome)
    }

    /// Every pass that some row has, in the order of first appearance.
    pub(super) fn passes(&self) -> Vec<&str> {
        distinct(self.timings().flat_map(|timing| &timing.passes.0).map(|(label, _)| label.as_str()))
    }

    /// The passes for which some row has a count of bytes.
    pub(super) fn counted_passes(&self) -> Vec<&str> {
        let is_counted = |pass: &&str| self.timings().any(|timing| timing.bytes.get(pass).is_some());
        self.passes().into_iter().filter(is_counted).collect()
    }

    /// Every measurement that some row has, unless its name would be taken for another column's.
    pub(crate) fn measures(&self) -> Vec<&str> {
        let keys = self.timings().flat_map(|timing| &timing.measurements).map(|(key, _)| key.as_str());
        let (mut keys, passes) = (distinct(keys), self.passes());
        keys.retain(|key| self.is_measure(key) && !is_traffic_of(key, passes.iter().copied()));
        keys
    }

    /// Whether some point was timed, but was cut too short to be measured.
    pub(crate) fn lacks_measurements(&self) -> bool {
        self.timings().any(|timing| timing.measurements.is_empty() && timing.fitted.is_some())
    }

    pub(crate) fn labels(&self) -> Labels {
        Labels::of(&self.simulation)
    }

    pub(crate) fn measure_label(&self, key: &str) -> String {
        self.measure_labels.get(key).cloned().unwrap_or_else(|| in_words(key))
    }

    /// What people call each swept key.
    pub(crate) fn swept_titles(&self) -> Vec<String> {
        let labels = self.labels();
        self.keys.iter().map(|key| labels.title(key)).collect()
    }

    fn is_measure(&self, column: &str) -> bool {
        !COLUMNS.contains(&column) && !column.ends_with(PASS_SUFFIX) && !self.keys.iter().any(|key| key == column)
    }

    pub(crate) fn passes_by_wall_time(&self) -> bool {
        self.timings().any(|timing| timing.passes_by_wall_time)
    }

    /// Describes a point, as in "Boids: 100, Naive".
    pub(super) fn name_of(&self, values: &[String]) -> String {
        let (labels, swept) = (self.labels(), Vec::from_iter(&self.keys));
        let settings = self.keys.iter().zip(values).map(|(key, value)| labels.swept_setting(key, value, &swept));
        settings.collect::<Vec<_>>().join(", ")
    }

    /// Each row by column name. A skipped point's figures are null.
    fn records(&self) -> Vec<Map<String, Value>> {
        let (passes, counted, measures) = (self.passes(), self.counted_passes(), self.measures());
        let typed = |value: &String| {
            let json = serde_json::from_str::<Value>(value).ok();
            json.filter(|json| json.is_number() || json.is_boolean()).unwrap_or_else(|| json!(value))
        };
        let record = |row: &Row| {
            let mut record: Map<String, Value> = self.keys.iter().cloned().zip(row.values.iter().map(typed)).collect();
            let timing = row.outcome.as_ref().ok();
            let mut put = |name: &str, value: Value| record.insert(name.to_owned(), value);
            let figure = |pick: &dyn Fn(&Timing) -> Option<f64>| json!(timing.and_then(pick).map(six_digits));
            put("ms_per_step", figure(&|timing| Some(timing.ms_per_step)));
            put("steps_per_second", figure(&|timing| Some(1e3 / timing.ms_per_step)));
            put("ms_min", figure(&|timing| Some(timing.fastest)));
            put("ms_max", figure(&|timing| Some(timing.slowest)));
            for pass in &passes {
                put(&column_of(pass, PASS_SUFFIX), figure(&|timing| timing.passes.get(pass)));
            }
            put("workgroups", json!(timing.and_then(|timing| timing.workgroups)));
            for key in &measures {
                put(key, figure(&|timing| timing.measurement(key)));
            }
            for pass in &counted {
                put(&column_of(pass, BYTES_SUFFIX), json!(timing.and_then(|timing| timing.bytes.get(pass))));
                let bandwidth = figure(&|timing| timing.bandwidth(pass).map(|reached| reached.gigabytes_per_second));
                put(&column_of(pass, BANDWIDTH_SUFFIX), bandwidth);
            }
            if let Some(copy) = self.copy_bandwidth {
                put(COPY_COLUMN, json!(six_digits(copy)));
            }
            if self.method.fit {
                let (steps, repeats) = timing.and_then(|timing| timing.fitted).unzip();
                put("steps", json!(steps));
                put("repeats", json!(repeats));
            }
            put("status", json!(row.outcome.as_ref().map_or_else(String::as_str, |_| "ok")));
            record
        };
        self.rows.iter().map(record).collect()
    }

    pub(crate) fn write_csv(&self, path: &Path) -> Result<()> {
        let records = self.records();
        let heading = records.first().map(|record| record.keys().cloned().collect());
        files::write_csv(
            path,
            heading.into_iter().chain(records.iter().map(|record| record.values().map(cell).collect())),
        )
    }

    pub(crate) fn write_json(&self, path: &Path) -> Result<()> {
        let Self { title, adapter, driver, simulation, scene, method, growth, measure_labels, keys: swept, .. } =
            self.clone();
        let pass_clock = if self.passes_by_wall_time() { "wall time" } else { "timestamps" }.to_owned();
        let results = self.records();
        let document = Document {
            format: FORMAT,
            title,
            adapter,
            driver,
            simulation,
            method,
            growth,
            kernels: self.kernels.clone(),
            pass_clock,
            measure_labels,
            swept,
            results,
            scene,
        };
        files::write_json(path, &document)
    }

    /// Reads a `results.json`, or the one in a folder.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let file = if files::is_folder(path) { path.join("results.json") } else { path.to_owned() };
        let mut results = Self::parse(&files::read_text(&file)?).map_err(|error| error.at(file.display()))?;
        let whole = files::absolute(&file).unwrap_or(file);
        let stem = whole.file_stem().filter(|stem| *stem != "results").or_else(|| whole.parent()?.file_name());
        results.name = format!("{} ({})", stem.unwrap_or_default().to_string_lossy(), results.adapter);
        Ok(results)
    }

    /// Numbers the name if one of `others` has it. Two laptops of the same model may have saved results under the same
    /// name.
    pub(crate) fn rename_apart_from(&mut self, others: &[&Self]) {
        let (name, mut number) = (self.name.clone(), 1);
        while others.iter().any(|other| other.name == self.name) {
            number += 1;
            self.name = format!("{name} {number}");
        }
    }

    /// The name in a chart of `all`. If they come from several adapters, it says which this one is.
    pub(super) fn name_among(&self, all: &[&Self]) -> String {
        let is_clear = self.name.contains(&self.adapter) || all.iter().all(|other| other.adapter == self.adapter);
        if is_clear { self.name.clone() } else { format!("{} ({})", self.name, self.adapter) }
    }

    /// Adds these results to `others`, under a name of their own.
    pub(crate) fn join(mut self, others: &mut Vec<Self>) {
        self.rename_apart_from(&Vec::from_iter(&*others));
        others.push(self);
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        let foreign = |cause: &dyn std::fmt::Display| {
            bad_input!("these are not Shoal's benchmark results ({cause}). Choose the results.json that a sweep wrote")
        };
        let json: Value = serde_json::from_str(text).map_err(|cause| foreign(&cause))?;
        if let Some(format) = json["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            return Err(bad_input!(
                "these results have format {format}, from a newer Shoal; this one reads up to format {FORMAT}. Update Shoal"
            ));
        }
        let Document {
            title,
            adapter,
            driver,
            simulation,
            method,
            growth,
            kernels,
            pass_clock,
            measure_labels,
            swept: keys,
            results: records,
            scene,
            ..
        } = serde_json::from_value(json).map_err(|cause| foreign(&cause))?;
        let copy = records.first().and_then(|record| record.get(COPY_COLUMN)?.as_f64());
        let copy_bandwidth = copy.filter(|copy| (1e-6..1e9).contains(copy));
        let mut results = Self {
            name: adapter.clone(),
            title,
            adapter,
            driver,
            simulation,
            scene,
            method,
            growth,
            copy_bandwidth,
            measure_labels,
            kernels,
            keys,
            rows: Vec::new(),
        };
        for (number, record) in (1..).zip(&records) {
            let row = results.read_row(record, pass_clock == "wall time");
            results.rows.push(
                row.ok_or_else(|| foreign(&format_args!("row {number} lacks a swept key, its status or its times")))?,
            );
        }
        Ok(results)
    }

    fn read_row(&self, record: &Map<String, Value>, passes_by_wall_time: bool) -> Option<Row> {
        let values = self.keys.iter().map(|key| record.get(key).map(cell)).collect::<Option<_>>()?;
        let status = record.get("status")?.as_str()?;
        if status != "ok" {
            return Some(Row { values, outcome: Err(status.to_owned()) });
        }
        let time = |name: &str| record.get(name)?.as_f64().filter(|time| (1e-9..1e12).contains(time));
        let whole = |name: &str| record.get(name)?.as_u64();
        let figures = || record.iter().filter_map(|(column, value)| Some((column, value.as_f64()?)));
        let passes =
            figures().filter_map(|(column, time)| Some((column.strip_suffix(PASS_SUFFIX)?.replace('_', " "), time)));
        let passes = PassTimes(passes.filter(|(_, time)| (0.0..1e12).contains(time)).collect());
        let names = || passes.0.iter().map(|(pass, _)| pass.as_str());
        let bytes = names().filter_map(|pass| Some((pass.to_owned(), whole(&column_of(pass, BYTES_SUFFIX))?)));
        let measurements = figures().filter(|(column, _)| self.is_measure(column) && !is_traffic_of(column, names()));
        let timing = Timing {
            ms_per_step: time("ms_per_step")?,
            fastest: time("ms_min")?,
            slowest: time("ms_max")?,
            bytes: PassBytes(bytes.collect()),
            passes_by_wall_time,
            workgroups: whole("workgroups"),
            measurements: measurements.map(|(key, value)| (key.clone(), value)).collect(),
            fitted: whole("steps").zip(whole("repeats")),
            notices: Vec::new(),
            passes,
        };
        Some(Row { values, outcome: Ok(timing) })
    }
}
