//! `shoal bench`, `shoal report` and `shoal chart`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::kernels::check_changes;
use super::outputs::Inputs;
use super::{Overrides, picture_size, positive, progress_bar, say, tell};
use crate::Result;
use crate::bench::chart::{Chart, Look, Quantity, Scale};
use crate::bench::{self, Experiment, Job, Method, Plan, Results, Row, Sweep};
use crate::error::bad_input;
use crate::gpu::{Gpu, GpuOptions};
use crate::platform::files;
use crate::words::rounded;

/// The time between two updates of the progress bar. Each slice ends with the GPU idle, which costs a thousandth of
/// this time.
const SLICE: Duration = Duration::from_millis(500);
const BAR_LENGTH: u64 = 10_000;

#[derive(Args)]
pub(super) struct Options {
    /// A built-in scene (see `shoal list`), a scene file or a link
    #[arg(default_value = crate::sims::PLAIN_SCENE)]
    scene: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// Time each of these values of a key, or of `render` or `start_step`; several sweeps give every combination
    #[arg(long = "sweep", value_name = "KEY=A,B,C", value_parser = |text: &str| Sweep::try_from(text.to_owned()))]
    sweeps: Vec<Sweep>,
    /// Steps in a timed run
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    steps: u64,
    /// Steps before each timed run
    #[arg(long, value_name = "N", default_value_t = Method::WARM_UP, value_parser = clap::value_parser!(u64).range(0..=1_000_000_000))]
    warm_up: u64,
    /// Timed runs of each point; the median is reported
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// Draw every step, and count that in its time
    #[arg(long)]
    render: bool,
    /// The size that --render draws at
    #[arg(long, value_name = "WxH", value_parser = picture_size, default_value = "1920x1080")]
    size: [u32; 2],
    /// Skip a point that would take longer than this
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    budget: Option<f64>,
    /// Give a slow point fewer steps and repeats, so that it fits the budget
    #[arg(long, requires = "budget")]
    fit: bool,
    /// Write results.csv, results.json and charts to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Put the changes to the kernels into the results, as a diff
    #[arg(long)]
    diff: bool,
}

#[derive(Args)]
pub(super) struct ReportOptions {
    /// Experiments, or simulations for all of theirs
    #[arg(default_value = crate::sims::DEFAULT_SIMULATION, value_name = "NAME")]
    names: Vec<String>,
    /// List the experiments, and run none
    #[arg(long)]
    list: bool,
    /// About how long it may take; slow points get fewer steps, or are skipped
    #[arg(long, default_value_t = 5.0, value_parser = positive)]
    minutes: f64,
    /// The folder for report.md, and each experiment's charts and results
    #[arg(long, value_name = "DIR", default_value = "report")]
    out: PathBuf,
    /// Put the changes to the kernels into the results, as a diff
    #[arg(long)]
    diff: bool,
}

#[derive(Args)]
pub(super) struct ChartOptions {
    /// The results.json files of sweeps, or their folders
    #[arg(required = true, value_name = "RESULTS")]
    results: Vec<PathBuf>,
    /// What to show: time, rate, passes, bandwidth, or a measurement such as candidates
    #[arg(long, value_name = "WHAT", default_value = "time")]
    show: String,
    /// The swept key along the bottom [default: the numeric one with the most values]
    #[arg(long, value_name = "KEY")]
    across: Option<String>,
    /// The scale along the bottom
    #[arg(long, value_enum, value_name = "SCALE", default_value_t)]
    x_scale: Scale,
    /// The scale up the side
    #[arg(long, value_enum, value_name = "SCALE", default_value_t)]
    y_scale: Scale,
    /// The chart to write
    #[arg(long, value_name = "FILE.svg|FILE.png", default_value = "chart.svg")]
    out: PathBuf,
}

pub(super) fn bench(options: &Options, gpu: &GpuOptions) -> Result<()> {
    let Options { warm_up, steps, repeats, budget, fit, .. } = *options;
    let is_drawn = options.render || options.sweeps.iter().any(|sweep| sweep.key == "render");
    let method = Method { warm_up, steps, repeats, render: is_drawn.then_some(options.size), budget, fit };
    let scene = options.overrides.open(&options.scene)?;
    let inputs = Inputs::of(&scene, &options.scene);
    for output in options.out.iter().flat_map(|folder| bench::RESULT_FILES.map(|name| folder.join(name))) {
        inputs.admit("--out", &output)?;
    }
    let plan =
        Plan { fixed: options.overrides.assignments.clone(), ..Plan::new(scene, options.sweeps.clone(), method) };
    let points = plan.check().map_err(|error| error.at("--sweep"))?;
    let keys: Vec<String> = options.sweeps.iter().map(|sweep| sweep.key.clone()).collect();
    let widths: Vec<usize> = (0..keys.len())
        .map(|key| points.iter().map(|values| values[key].len()).fold(keys[key].len(), usize::max))
        .collect();
    let swept = |cells: &[String]| {
        cells.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}  ")).collect::<String>()
    };

    let gpu = Gpu::new(gpu)?;
    let kernels = check_changes(&gpu, options.diff)?;
    let job = Job::sweep(&gpu, plan, options.out.as_deref())?.with_kernels(kernels);
    tell(format_args!("{} ({})", gpu.name(), gpu.driver()));
    say(format_args!("{}ms_per_step  steps_per_second  spread  passes (ms)", swept(&keys)))?;
    finish(job, |_, row| say(format_args!("{}{}", swept(&row.values), outcome_line(row))))
}

pub(super) fn report(options: &ReportOptions, gpu: &GpuOptions) -> Result<()> {
    if options.list {
        let line = |Experiment { name, simulation, title, .. }| say(format_args!("{name:<20}{simulation:<9}{title}"));
        return bench::experiments()?.into_iter().try_for_each(line);
    }
    let experiments = Experiment::named(&options.names)?;
    let gpu = Gpu::new(gpu)?;
    let time = Duration::try_from_secs_f64(60.0 * options.minutes).unwrap_or(Duration::MAX);
    let kernels = check_changes(&gpu, options.diff)?;
    let job = Job::report(&gpu, experiments, time, &options.out)?.with_kernels(kernels);
    tell(format_args!("{} ({})", gpu.name(), gpu.driver()));
    finish(job, |results, _| {
        if results.rows.len() == 1 {
            tell(format_args!("{}", results.title.as_deref().unwrap_or_default()));
        }
        Ok(())
    })?;
    say(options.out.join(bench::REPORT_FILE).display())
}

/// Runs a job to its end, and calls `show` for each finished row.
fn finish(mut job: Job, show: impl Fn(&Results, &Row) -> Result<()>) -> Result<()> {
    let bar = progress_bar(BAR_LENGTH).with_message("Timing");
    while !job.is_done() {
        if let Some((row, results)) = job.advance(SLICE)?.zip(job.results.last()) {
            bar.suspend(|| {
                row.outcome
                    .iter()
                    .flat_map(|timing| &timing.notices)
                    .for_each(|notice| tell(format_args!("warning: {notice}")));
                show(results, &row)
            })?;
        }
        bar.set_position((BAR_LENGTH as f64 * job.progress()) as u64);
    }
    bar.finish_and_clear();
    if job.results.iter().any(Results::lacks_measurements) {
        tell(format_args!("{}", bench::WHY_UNMEASURED));
    }
    if job.results.iter().any(Results::passes_by_wall_time) {
        tell(format_args!(
            "warning: this adapter has no usable timestamps, so each pass was submitted alone and timed by the wall clock"
        ));
    }
    Ok(())
}

fn outcome_line(row: &Row) -> String {
    match &row.outcome {
        Err(reason) => format!("skipped: {reason}"),
        Ok(timing) => {
            let passes: Vec<String> =
                timing.passes.0.iter().map(|(label, time)| format!("{label} {}", rounded(*time))).collect();
            format!(
                "{:>11}  {:>16}  {:>5.1}%  {}",
                rounded(timing.ms_per_step),
                rounded(1e3 / timing.ms_per_step),
                timing.spread(),
                passes.join(", ")
            )
        }
    }
}

pub(super) fn chart(options: &ChartOptions) -> Result<()> {
    let mut all = Vec::new();
    for path in &options.results {
        Results::read(path)?.join(&mut all);
    }
    let look = Look {
        quantity: options.show.clone().into(),
        across: options.across.clone(),
        scales: [options.x_scale, options.y_scale],
    };
    let (keys, measures) = (&all[0].keys, all[0].measures());
    if matches!(&look.quantity, Quantity::Measurement(key) if !measures.contains(&key.as_str())) {
        let known: Vec<&str> = ["time", "rate", "passes", "bandwidth"].into_iter().chain(measures).collect();
        return Err(bad_input!("--show cannot be \"{}\". These results have: {}", options.show, known.join(", ")));
    }
    if let Some(key) = look.across.as_ref().filter(|key| !keys.contains(key)) {
        return Err(bad_input!("--across cannot be \"{key}\". These results sweep: {}", keys.join(", ")));
    }
    let all: Vec<&Results> = all.iter().collect();
    let chart = Chart::new(&all, &look);
    chart.omissions().iter().for_each(|omission| tell(format_args!("warning: {omission}")));
    options.out.parent().map_or(Ok(()), files::make_folder)?;
    chart.write(&options.out)
}
