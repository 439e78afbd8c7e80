//! A benchmark's results, and the files that hold them.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::{Method, chart};
use crate::Result;
use crate::formats::file;
use crate::gpu::{Gpu, PassTimes};
use crate::scene::Scene;

/// The version of `results.json`.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Timing {
    /// The median of the repeats.
    pub(crate) ms_per_step: f64,
    pub(crate) fastest: f64,
    pub(crate) slowest: f64,
    pub(crate) passes: PassTimes,
    pub(crate) passes_by_wall_time: bool,
    /// How the run differed from what its keys say.
    pub(crate) notices: Vec<String>,
}

impl Timing {
    /// From the milliseconds per step of at least one repeat.
    pub(super) fn new(mut repeats: Vec<f64>, passes: PassTimes, passes_by_wall_time: bool) -> Self {
        repeats.sort_by(f64::total_cmp);
        let last = repeats.len() - 1;
        let ms_per_step = repeats[last / 2].midpoint(repeats[last.div_ceil(2)]);
        Self {
            ms_per_step,
            fastest: repeats[0],
            slowest: repeats[last],
            passes,
            passes_by_wall_time,
            notices: Vec::new(),
        }
    }
}

pub(crate) struct Row {
    /// One for each swept key.
    pub(crate) values: Vec<String>,
    /// Its times, or why it was skipped.
    pub(crate) outcome: Result<Timing, String>,
}

pub(crate) struct Results {
    pub(crate) adapter: String,
    driver: String,
    scene: Scene,
    pub(crate) method: Method,
    pub(crate) keys: Vec<String>,
    pub(crate) rows: Vec<Row>,
}

impl Results {
    pub(crate) fn new(gpu: &Gpu, scene: Scene, method: Method, keys: Vec<String>) -> Self {
        Self { adapter: gpu.name().to_owned(), driver: gpu.driver(), scene, method, keys, rows: Vec::new() }
    }

    /// Every pass that some row has, in the order of first appearance.
    fn passes(&self) -> Vec<String> {
        let mut all = PassTimes::default();
        self.rows
            .iter()
            .flat_map(|row| &row.outcome)
            .flat_map(|timing| &timing.passes.0)
            .for_each(|(label, _)| all.add(label, 0.0));
        all.0.into_iter().map(|(label, _)| label).collect()
    }

    /// Each row by column name. A skipped point's times are null.
    fn records(&self) -> Vec<Map<String, Value>> {
        let passes = self.passes();
        let record = |row: &Row| {
            let typed = |value: &String| {
                serde_json::from_str::<Value>(value)
                    .ok()
                    .filter(|json| json.is_number() || json.is_boolean())
                    .unwrap_or_else(|| json!(value))
            };
            let mut record: Map<String, Value> = self.keys.iter().cloned().zip(row.values.iter().map(typed)).collect();
            let timing = row.outcome.as_ref().ok();
            let mut put = |name: &str, time: Option<f64>| record.insert(name.to_owned(), json!(time.map(six_digits)));
            put("ms_per_step", timing.map(|timing| timing.ms_per_step));
            put("steps_per_second", timing.map(|timing| 1e3 / timing.ms_per_step));
            put("ms_min", timing.map(|timing| timing.fastest));
            put("ms_max", timing.map(|timing| timing.slowest));
            for pass in &passes {
                put(&format!("{}_ms", pass.replace(' ', "_")), timing.and_then(|timing| timing.passes.get(pass)));
            }
            record.insert("status".into(), json!(row.outcome.as_ref().map_or_else(String::as_str, |_| "ok")));
            record
        };
        self.rows.iter().map(record).collect()
    }

    pub(crate) fn passes_by_wall_time(&self) -> bool {
        self.rows.iter().flat_map(|row| &row.outcome).any(|timing| timing.passes_by_wall_time)
    }

    /// Writes `results.csv`, `results.json` and `chart.svg`.
    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        let records = self.records();
        let heading = records.first().map(|record| record.keys().cloned().collect());
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        file::write_csv(
            &folder.join("results.csv"),
            heading.into_iter().chain(records.iter().map(|record| record.values().map(cell).collect())),
        )?;
        let document = json!({
            "format": FORMAT,
            "adapter": self.adapter,
            "driver": self.driver,
            "simulation": self.scene.simulation(),
            "method": self.method,
            "pass_clock": if self.passes_by_wall_time() { "wall time" } else { "timestamps" },
            "swept": self.keys,
            "results": records,
            "scene": self.scene.to_toml(),
        });
        file::write_json(&folder.join("results.json"), &document)?;
        file::write_text(&folder.join("chart.svg"), &chart::svg(self)?)
    }
}

fn six_digits(number: f64) -> f64 {
    format!("{number:.5e}").parse().unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_is_the_median_of_the_repeats() {
        let median = |repeats: &[f64]| Timing::new(repeats.to_vec(), PassTimes::default(), false).ms_per_step;
        assert_eq!([median(&[3.0]), median(&[9.0, 1.0, 2.0]), median(&[9.0, 1.0, 2.0, 4.0])], [3.0, 2.0, 3.0]);
    }
}
