//! The files that a sweep writes to its folder.

use std::path::Path;

use super::chart::{Chart, Look, Quantity};
use super::results::Results;
use crate::Result;
use crate::platform::files;

/// The files that are written again after every point of a sweep.
pub(crate) const RESULT_FILES: [&str; 3] = ["results.csv", "results.json", "chart.svg"];

/// Writes the [`RESULT_FILES`].
pub(super) fn write_results(results: &Results, folder: &Path, look: &Look) -> Result<()> {
    files::make_folder(folder)?;
    let [csv, json, chart] = RESULT_FILES.map(|name| folder.join(name));
    results.write_csv(&csv)?;
    results.write_json(&json)?;
    Chart::new(&[results], look).write(&chart)
}

/// Writes the charts that are too slow to redraw after every point.
pub(super) fn write_slow_charts(results: &Results, folder: &Path, look: &Look) -> Result<()> {
    Chart::new(&[results], look).write(&folder.join("chart.png"))?;
    for (quantity, name) in [(Quantity::Passes, "passes.svg"), (Quantity::Bandwidth, "bandwidth.svg")] {
        Chart::new(&[results], &Look { quantity, ..Look::default() }).write(&folder.join(name))?;
    }
    Ok(())
}

/// Replaces the main chart in a sweep's folder.
pub(crate) fn write_chart(chart: &Chart<'_>, folder: &Path) -> Result<()> {
    ["chart.svg", "chart.png"].iter().try_for_each(|name| chart.write(&folder.join(name)))
}
