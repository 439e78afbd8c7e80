//! A report in Markdown. It holds measurements, and leaves their explanation to the reader.

use std::time::Duration;

use super::chart::{Chart, key_across};
use super::tables::WHY_UNMEASURED;
use super::{Experiment, KernelRecord, Results, Row};
use crate::gpu::HOW_BYTES_ARE_COUNTED;
use crate::words::{grouped, rounded};

pub(crate) const FILE: &str = "report.md";

/// Escapes text so that Markdown shows it literally.
pub(super) fn literal(text: &str) -> String {
    let escaped = |character: char| "\\`*[]<>|".contains(character).then_some('\\').into_iter().chain([character]);
    text.chars().flat_map(escaped).collect()
}

fn table(rows: &[Vec<String>]) -> String {
    let line =
        |cells: &[String]| format!("| {} |\n", cells.iter().map(|cell| literal(cell)).collect::<Vec<_>>().join(" | "));
    let Some((heading, rows)) = rows.split_first() else { return String::new() };
    let rule = "|---".repeat(heading.len()) + "|\n";
    line(heading) + &rule + &rows.iter().map(|row| line(row)).collect::<String>()
}

/// The passes of the last point that was timed in each line of the chart. The files have those of every point.
fn passes_of_last_points(experiment: &Experiment, results: &Results) -> Vec<Vec<String>> {
    let across = key_across(results, &experiment.look());
    let is_same_line = |one: &Row, other: &Row| {
        (0..results.keys.len()).all(|key| Some(&results.keys[key]) == across || one.values[key] == other.values[key])
    };
    results.pass_table(|row| {
        results.rows.iter().rfind(|other| other.outcome.is_ok() && is_same_line(row, other)) == Some(row)
    })
}

fn section(experiment: &Experiment, results: &Results) -> String {
    let (Experiment { name, title, about, scene, .. }, labels) = (experiment, results.labels());
    let settings = |keys: &[(String, String)]| {
        literal(&keys.iter().map(|(key, value)| labels.setting(key, value)).collect::<Vec<_>>().join("; "))
    };
    let mut setting = format!("The scene is `{scene}`");
    // A swept key is set only as the starting point for another that grows with it.
    let fixed: Vec<_> = experiment.set.iter().filter(|(key, _)| !results.keys.contains(key)).cloned().collect();
    if !fixed.is_empty() {
        setting += &format!(" ({})", settings(&fixed));
    }
    if !experiment.run_up_with.is_empty() {
        setting +=
            &format!(". The steps before the timing use faster settings ({})", settings(&experiment.run_up_with));
    }
    if let Some([width, height]) = results.method.render {
        setting += &format!(". Pictures are {width} x {height}");
    }
    // Skipped points are listed below the table, where there is room for their reasons.
    let mut rows = results.table().into_iter();
    let heading = rows.next().into_iter();
    let timed = rows.zip(&results.rows).filter(|(_, row)| row.outcome.is_ok()).map(|(cells, _)| cells);
    let skipped = results.rows.iter().filter_map(|row| {
        Some(format!("- {}: {}.\n", results.name_of(&row.values), literal(row.outcome.as_ref().err()?)))
    });
    let skipped = Some(skipped.collect::<String>()).filter(|list| !list.is_empty());
    let slopes = Some(table(&Chart::new(&[results], &experiment.look()).slopes())).filter(|slopes| !slopes.is_empty());
    format!(
        "## {title}\n\n{about} {setting}. A point has at most {} repeats of {} steps.\n\n\
         ![{title}]({name}/chart.svg)\n\n{}{}\n{}\
         ![The time of each pass]({name}/passes.svg)\n\n![The bandwidth of each pass]({name}/bandwidth.svg)\n\n\
         These are the passes of the last point of each line:\n\n{}\n\
         Files: [CSV]({name}/results.csv), [JSON]({name}/results.json), [PNG]({name}/chart.png). \
         To repeat it: `shoal report {name}`\n",
        results.method.repeats,
        grouped(results.method.steps),
        slopes.map(|slopes| slopes + "\n").unwrap_or_default(),
        table(&heading.chain(timed).collect::<Vec<_>>()),
        skipped.map(|list| format!("Skipped:\n\n{list}\n")).unwrap_or_default(),
        table(&passes_of_last_points(experiment, results)),
    )
}

pub(super) fn markdown(experiments: &[Experiment], results: &[Results], took: Duration) -> String {
    let Some(first) = results.first() else { return String::new() };
    let pass_clock = if results.iter().any(Results::passes_by_wall_time) {
        "This adapter has no usable timestamps, so each pass was submitted alone and timed by the wall clock."
    } else {
        "Passes are timed by the GPU's timestamps."
    };
    let copy = results.iter().find_map(|results| results.copy_bandwidth);
    let machine = [
        ["Adapter", &first.adapter],
        ["Driver", &first.driver],
        ["Bandwidth of a copy", &copy.map_or("not measured".to_owned(), |copy| format!("{} GB/s", rounded(copy)))],
        ["System", &format!("{}, {}", std::env::consts::OS, std::env::consts::ARCH)],
        ["Shoal", env!("CARGO_PKG_VERSION")],
        ["Time taken", &format!("{} s", took.as_secs())],
    ];
    let machine: Vec<Vec<String>> = machine.iter().map(|row| row.map(str::to_owned).to_vec()).collect();
    let sections: Vec<String> =
        experiments.iter().zip(results).map(|(experiment, results)| section(experiment, results)).collect();
    format!(
        "# Benchmark report\n\n{}\n{}## Method\n\n\
         A run starts from the scene's start, takes up to {} steps to warm up, and is timed by the wall clock from its \
         first submission until the GPU is idle. Nothing waits for the screen. A point's time is the median of its repeats, \
         and its spread and error bars are their range. Where a point starts at a later step, the scene first runs that far, and \
         the repeats follow one another from there.\n\n\
         A slow point takes fewer steps and repeats, which its row gives, and one that would still take too long is \
         skipped. Passes are timed on up to 20 further steps, so their sum can differ from the step's time. {pass_clock} \
         The workgroups are those of the step's main kernel, and the measurements are of the last step. {WHY_UNMEASURED}\n\n\
         A pass's bandwidth is its bytes divided by its time. {HOW_BYTES_ARE_COUNTED}\n\n\
         A slope is that of a line on logarithmic axes. It is fitted to the straight stretch at the line's large end.\n\n{}",
        table(&machine),
        first.kernels.as_ref().map(KernelRecord::markdown).unwrap_or_default(),
        first.method.warm_up,
        sections.join("\n"),
    )
}
