//! Sweeps in progress. The command line advances a job in a loop, and the window advances it between frames.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::Instant;

use super::chart::Look;
use super::experiment::Experiment;
use super::kernels::KernelRecord;
use super::output::{write_results, write_slow_charts};
use super::plan::{Method, Plan, Point};
use super::report;
use super::results::{Results, Row};
use super::trial::{FITTED_SHARE, RunUp, Trial, Verdict};
use crate::gpu::{CopyMeter, Gpu};
use crate::platform::files;
use crate::{Error, Result};

/// A longer gap between two calls of `advance` was a sleep or a stall. Only this much of it counts towards the job's
/// time.
const LONGEST_GAP: Duration = Duration::from_secs(1);
/// Even when a report is behind schedule, a point gets this many seconds to compile its kernels and run.
const LEAST_BUDGET: f64 = 3.0;

struct Part {
    plan: Plan,
    points: VecDeque<Point>,
    folder: Option<PathBuf>,
    /// The values of points that were too slow.
    too_slow: Vec<Vec<String>>,
}

struct Report {
    folder: PathBuf,
    experiments: Vec<Experiment>,
    seconds: f64,
}

pub(crate) struct Job {
    gpu: Gpu,
    parts: Vec<Part>,
    /// The results of each sweep that has been started.
    pub(crate) results: Vec<Results>,
    report: Option<Report>,
    trial: Option<Trial>,
    run_up: Option<RunUp>,
    /// Whether the bandwidth of a copy has been measured, or that has been tried.
    has_timed_a_copy: bool,
    total_points: usize,
    spent: Duration,
    last_advanced: Instant,
}

impl Job {
    /// One sweep, which is saved to `folder` after every point.
    pub(crate) fn sweep(gpu: &Gpu, plan: Plan, folder: Option<&Path>) -> Result<Self> {
        Self::new(gpu, vec![(plan, folder.map(Path::to_owned))], None)
    }

    /// Experiments that share `time` among their points, and a report of them in `folder`.
    pub(crate) fn report(gpu: &Gpu, experiments: Vec<Experiment>, time: Duration, folder: &Path) -> Result<Self> {
        let plans = experiments.iter().map(|experiment| Ok((experiment.plan()?, Some(folder.join(&experiment.name)))));
        let plans = plans.collect::<Result<_>>()?;
        Self::new(gpu, plans, Some(Report { folder: folder.to_owned(), experiments, seconds: time.as_secs_f64() }))
    }

    fn new(gpu: &Gpu, plans: Vec<(Plan, Option<PathBuf>)>, report: Option<Report>) -> Result<Self> {
        let part =
            |(plan, folder): (Plan, _)| Ok(Part { points: plan.points()?.into(), plan, folder, too_slow: Vec::new() });
        let parts = plans.into_iter().map(part).collect::<Result<Vec<_>>>()?;
        parts.iter().take(1).filter_map(|part| part.folder.as_deref()).try_for_each(files::make_folder)?;
        Ok(Self {
            gpu: gpu.clone(),
            total_points: parts.iter().map(|part| part.points.len()).sum(),
            results: parts.iter().take(1).map(|part| Results::new(gpu, &part.plan)).collect(),
            parts,
            report,
            trial: None,
            run_up: None,
            has_timed_a_copy: false,
            spent: Duration::ZERO,
            last_advanced: Instant::now(),
        })
    }

    /// Has all the results say that they were timed with changed kernels.
    pub(crate) fn with_kernels(mut self, kernels: Option<KernelRecord>) -> Self {
        self.results.iter_mut().for_each(|results| results.kernels.clone_from(&kernels));
        self
    }

    fn points_waiting(&self) -> usize {
        self.parts.iter().map(|part| part.points.len()).sum()
    }

    pub(crate) fn is_done(&self) -> bool {
        self.trial.is_none() && self.points_waiting() == 0
    }

    /// The fraction of the job that is done, from 0 to 1.
    pub(crate) fn progress(&self) -> f64 {
        let left = self.points_waiting() as f64 + self.trial.as_ref().map_or(0.0, |trial| 1.0 - trial.progress());
        1.0 - left / self.total_points.max(1) as f64
    }

    /// An estimate of the time left, once the job has run long enough to make one.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        let (progress, spent) = (self.progress(), self.spent.as_secs_f64());
        let at_this_rate = spent * (1.0 - progress) / progress;
        let allowed = match &self.report {
            Some(report) => Some((report.seconds - spent).max(0.0)),
            None => self.parts[0].plan.method.budget.map(|budget| budget * (self.points_waiting() + 1) as f64),
        };
        Duration::try_from_secs_f64(at_this_rate.min(allowed.unwrap_or(f64::INFINITY))).ok().filter(|_| spent > 1.0)
    }

    /// What is being timed, such as "Boids: 100, Naive".
    pub(crate) fn doing(&self) -> String {
        let under_way = self.results.last().zip(self.trial.as_ref());
        under_way.map(|(results, trial)| results.name_of(&trial.point.values)).unwrap_or_default()
    }

    /// Works for about `slice`, or until a point is finished. Returns the row of a finished point.
    pub(crate) fn advance(&mut self, slice: Duration) -> Result<Option<Row>> {
        let began = Instant::now();
        self.spent += (began - self.last_advanced).min(LONGEST_GAP);
        let mut row = Ok(None);
        while row == Ok(None) && !self.is_done() {
            row = self.work(slice);
            if 2 * began.elapsed() >= slice {
                break;
            }
        }
        self.spent += began.elapsed();
        self.last_advanced = Instant::now();
        if let Ok(Some(row)) = &row {
            self.keep(row.clone())?;
        }
        row
    }

    fn work(&mut self, slice: Duration) -> Result<Option<Row>> {
        let Some(mut trial) = self.trial.take() else { return Ok(self.begin_point()) };
        let index = self.results.len() - 1;
        let part = &mut self.parts[index];
        let outcome = match trial.advance(slice) {
            Ok(None) => {
                self.trial = Some(trial);
                return Ok(None);
            }
            Ok(Some(Verdict::Timed(timing))) => Ok(timing),
            Ok(Some(Verdict::TooSlow(reason))) => {
                part.too_slow.push(trial.point.values.clone());
                Err(reason)
            }
            // In a sweep, a point that does not fit or that blows up is recorded as a result. Without a sweep, that is
            // an error.
            Err(error) if part.plan.sweeps.is_empty() => return Err(error),
            Err(Error::Input(reason)) => Err(reason),
            Err(Error::Failure(reason)) if trial.has_blown_up() => Err(reason),
            Err(error) => return Err(error),
        };
        let row = Row { values: trial.point.values.clone(), outcome };
        self.results[index].measure_labels.extend(trial.measure_labels());
        self.run_up = trial.into_run_up().filter(|_| row.outcome.is_ok() && !part.points.is_empty());
        // The copy is timed after a point, when the GPU has raised its clock. If its buffers do not fit, the results
        // go without it.
        if !self.has_timed_a_copy && row.outcome.as_ref().is_ok_and(|timing| !timing.bytes.0.is_empty()) {
            self.has_timed_a_copy = true;
            let copy = CopyMeter::measure(&self.gpu);
            self.results[index].copy_bandwidth = copy.inspect_err(|error| log::warn!("{error}")).ok();
        }
        Ok(Some(row))
    }

    /// Starts the next point. If an easier point was already too slow, returns a skipped row instead.
    fn begin_point(&mut self) -> Option<Row> {
        let share = self
            .report
            .as_ref()
            .map(|report| (report.seconds - self.spent.as_secs_f64()) / self.points_waiting() as f64);
        let (index, part) = self.parts.iter_mut().enumerate().find(|(_, part)| !part.points.is_empty())?;
        if index == self.results.len() {
            let mut results = Results::new(&self.gpu, &part.plan);
            results.copy_bandwidth = self.results[index - 1].copy_bandwidth;
            results.kernels.clone_from(&self.results[index - 1].kernels);
            self.results.push(results);
        }
        let (point, keys) = (part.points.pop_front()?, &self.results[index].keys);
        if let Some(rising) = keys.iter().position(|key| Some(key) == part.plan.rising.as_ref()) {
            let is_same_line =
                |earlier: &&Vec<String>| (0..keys.len()).all(|key| key == rising || earlier[key] == point.values[key]);
            if let Some(earlier) = part.too_slow.iter().find(is_same_line) {
                let easier = self.results[index].labels().setting(&keys[rising], &earlier[rising]);
                let reason = format!("not tried, since an easier point ({easier}) was over the time budget");
                return Some(Row { values: point.values, outcome: Err(reason) });
            }
        }
        let budget = share.map(|share| (share / FITTED_SHARE).max(LEAST_BUDGET)).or(part.plan.method.budget);
        let method = Method { budget, ..part.plan.method.clone() };
        self.trial = Some(Trial::new(&self.gpu, point, keys, method, self.run_up.take()));
        None
    }

    /// Saves after every row, so that an interrupted sweep keeps what it has.
    fn keep(&mut self, row: Row) -> Result<()> {
        let index = self.results.len() - 1;
        self.results[index].rows.push(row);
        if self.parts[index].points.is_empty() { self.wrap_up() } else { self.save_rows() }
    }

    /// How the sweep with this index is charted at first.
    pub(crate) fn look_of(&self, index: usize) -> &Look {
        &self.parts[index].plan.look
    }

    /// Where the sweep with this index is saved.
    pub(crate) fn folder_of(&self, index: usize) -> Option<&Path> {
        self.parts[index].folder.as_deref()
    }

    /// Whether the last sweep that has been started has all its rows.
    pub(crate) fn is_between_sweeps(&self) -> bool {
        self.trial.is_none() && self.parts[self.results.len() - 1].points.is_empty()
    }

    fn look(&self) -> &Look {
        self.look_of(self.results.len() - 1)
    }

    fn folder(&self) -> Option<&Path> {
        self.folder_of(self.results.len() - 1)
    }

    fn save_rows(&self) -> Result<()> {
        let Some((folder, results)) = self.folder().zip(self.results.last()) else { return Ok(()) };
        write_results(results, folder, self.look())
    }

    /// Writes every file of the current sweep, and the report so far.
    pub(crate) fn wrap_up(&self) -> Result<()> {
        let Some((folder, results)) = self.folder().zip(self.results.last()) else { return Ok(()) };
        self.save_rows()?;
        write_slow_charts(results, folder, self.look())?;
        self.report.as_ref().map_or(Ok(()), |report| {
            let text = report::markdown(&report.experiments, &self.results, self.spent);
            files::write_text(&report.folder.join(report::FILE), &text)
        })
    }
}
