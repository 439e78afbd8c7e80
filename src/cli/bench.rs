//! `shoal bench`: times a scene over a sweep of its keys.

use std::path::PathBuf;

use clap::Args;

use super::{Overrides, assignment, picture_size, positive, progress_bar, say};
use crate::bench::{self, Method, Results, Row, Sweep};
use crate::formats::file;
use crate::gpu::{Gpu, GpuOptions};
use crate::words::rounded;
use crate::{Error, Result};

const WARM_UP_STEPS: u64 = 10;

#[derive(Args)]
pub(super) struct Options {
    /// A built-in scene (see `shoal list`) or a scene file
    #[arg(default_value = "classic")]
    scene: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// Time each of these values of a key; several sweeps give every combination
    #[arg(long = "sweep", value_name = "KEY=A,B,C", value_parser = sweep)]
    sweeps: Vec<Sweep>,
    /// Steps in a timed run, after 10 to warm up
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    steps: u64,
    /// Timed runs of each point; the median is reported
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// Draw every step, and count that in its time
    #[arg(long)]
    render: bool,
    /// The size that --render draws at
    #[arg(long, value_name = "WxH", value_parser = picture_size, default_value = "1920x1080")]
    size: [u32; 2],
    /// Skip a point once it has taken this long
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    budget: Option<f64>,
    /// Write results.csv, results.json and chart.svg to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn sweep(text: &str) -> Result<Sweep, &'static str> {
    const FORM: &str = "write it as KEY=A,B,C";
    let (key, list) = assignment(text).map_err(|_| FORM)?;
    let values: Vec<String> =
        list.split(',').map(str::trim).filter(|value| !value.is_empty()).map(str::to_owned).collect();
    if values.is_empty() { Err(FORM) } else { Ok(Sweep { key: key.to_lowercase(), values }) }
}

pub(super) fn bench(options: &Options, gpu: &GpuOptions) -> Result<()> {
    let scene = options.overrides.open(&options.scene)?;
    let points =
        bench::points(&scene, &options.overrides.assignments, &options.sweeps).map_err(|error| error.at("--sweep"))?;
    let gpu = Gpu::new(gpu)?;
    options.out.as_deref().map_or(Ok(()), file::make_folder)?;

    let render = options.render.then_some(options.size);
    let method = Method {
        warm_up: WARM_UP_STEPS,
        steps: options.steps,
        repeats: options.repeats,
        render,
        budget: options.budget,
    };
    let keys: Vec<String> = options.sweeps.iter().map(|sweep| sweep.key.clone()).collect();
    let widths: Vec<usize> = keys
        .iter()
        .enumerate()
        .map(|(index, key)| points.iter().map(|point| point.values[index].len()).fold(key.len(), usize::max))
        .collect();
    let swept = |cells: &[String]| {
        cells.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}  ")).collect::<String>()
    };
    eprintln!("{} ({})", gpu.name(), gpu.driver());
    say(format_args!("{}ms_per_step  steps_per_second  spread  passes (ms)", swept(&keys)))?;

    let bar = progress_bar(method.total_steps().saturating_mul(points.len() as u64)).with_message("Timing");
    let mut results = Results::new(&gpu, scene, method.clone(), keys);
    for (done, point) in (1u64..).zip(points) {
        let started = std::time::Instant::now();
        let outcome = match bench::measure(&gpu, &point.scene, &results.keys, &method, &|steps| bar.inc(steps)) {
            Ok(timing) => Ok(timing),
            // In a sweep, a point that does not fit is a result. Alone, it is a mistake.
            Err(Error::Input(reason))
                if !options.sweeps.is_empty()
                    || options.budget.is_some_and(|budget| started.elapsed().as_secs_f64() > budget) =>
            {
                Err(reason)
            }
            Err(error) => return Err(error),
        };
        bar.set_position(done.saturating_mul(method.total_steps()));
        let row = Row { values: point.values, outcome };
        bar.suspend(|| say(format_args!("{}{}", swept(&row.values), outcome_line(&row))))?;
        row.outcome
            .iter()
            .flat_map(|timing| &timing.notices)
            .for_each(|notice| bar.suspend(|| eprintln!("warning: {notice}")));
        results.rows.push(row);
        // After every row, so that an interrupted sweep keeps what it has.
        options.out.as_deref().map_or(Ok(()), |folder| results.write(folder))?;
    }
    bar.finish_and_clear();
    if results.passes_by_wall_time() {
        eprintln!(
            "warning: this adapter has no usable timestamps, so each pass was submitted alone and timed by the wall clock"
        );
    }
    Ok(())
}

fn outcome_line(row: &Row) -> String {
    match &row.outcome {
        Err(reason) => format!("skipped: {reason}"),
        Ok(timing) => {
            let spread = 100.0 * (timing.slowest - timing.fastest) / timing.ms_per_step;
            let passes: Vec<String> =
                timing.passes.0.iter().map(|(label, time)| format!("{label} {}", rounded(*time))).collect();
            format!(
                "{:>11}  {:>16}  {spread:>5.1}%  {}",
                rounded(timing.ms_per_step),
                rounded(1e3 / timing.ms_per_step),
                passes.join(", ")
            )
        }
    }
}
