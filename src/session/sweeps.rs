//! The benchmark lab's sweeps and their results. A sweep times runs of its own, so the user's scene waits as it was.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::messages::{Message, News};
use crate::Result;
use crate::bench::chart::{Chart, Look};
use crate::bench::{self, Experiment, Job, Plan, Results};
use crate::error::bad_input;
use crate::gpu::Gpu;
use crate::platform::folders::{Folders, free_path};

/// How long a sweep works between two frames of the window.
const SLICE: Duration = Duration::from_millis(80);
const REPORT_TIME: Duration = Duration::from_secs(300);

/// A sweep that the user has asked for.
pub(crate) struct SweepOrder {
    pub(crate) plan: Plan,
    /// The name of the folder for its results.
    pub(crate) name: String,
    pub(crate) look: Look,
}

struct Running {
    job: Job,
    /// The file or folder to point the user to.
    saved_in: PathBuf,
    /// How to chart each sweep of the job.
    looks: Vec<Look>,
}

#[derive(Default)]
pub(crate) struct Sweeps {
    /// Whether the lab is shown in place of the scene.
    pub(crate) is_lab_open: bool,
    running: Option<Running>,
    /// The results of each sweep of the last job.
    pub(crate) own: Vec<Results>,
    /// The index of the one that is charted.
    pub(crate) chosen: usize,
    /// Other machines' results, which are charted over it.
    pub(crate) overlays: Vec<Results>,
    pub(crate) look: Look,
}

impl Sweeps {
    /// The job that is running, if one is.
    pub(crate) fn job(&self) -> Option<&Job> {
        self.running.as_ref().map(|running| &running.job)
    }

    /// The results that are on the chart.
    pub(crate) fn shown(&self) -> Vec<&Results> {
        self.own.get(self.chosen).into_iter().chain(&self.overlays).collect()
    }

    pub(super) fn start_sweep(&mut self, gpu: &Gpu, folders: &Folders, order: SweepOrder) -> Result<()> {
        order.plan.check()?;
        let saved_in = free_path(&folders.documents, &order.name, "")?;
        self.begin(Running { job: Job::sweep(gpu, order.plan, Some(&saved_in))?, saved_in, looks: vec![order.look] });
        Ok(())
    }

    pub(super) fn start_report(&mut self, gpu: &Gpu, folders: &Folders, simulation: &str) -> Result<()> {
        let experiments = Experiment::named(&[simulation.to_owned()])?;
        let folder = free_path(&folders.documents, &format!("{simulation} report"), "")?;
        let looks = experiments.iter().map(Experiment::look).collect();
        let job = Job::report(gpu, experiments, REPORT_TIME, &folder)?;
        self.begin(Running { job, saved_in: folder.join(bench::REPORT_FILE), looks });
        Ok(())
    }

    fn begin(&mut self, running: Running) {
        self.own.clear();
        self.take_results_of(&running);
        self.running = Some(running);
    }

    /// Copies a job's results so far, and turns the chart to any sweep that is new.
    fn take_results_of(&mut self, Running { job, looks, .. }: &Running) {
        if job.results.len() > self.own.len() {
            self.chosen = job.results.len() - 1;
            self.look = looks[self.chosen].clone();
        }
        self.own.clone_from(&job.results);
    }

    /// Advances the job, and says so when it is over.
    pub(super) fn work(&mut self) -> News<Message> {
        let Some(mut running) = self.running.take() else { return Ok(None) };
        let advanced = running.job.advance(SLICE);
        if advanced != Ok(None) {
            self.take_results_of(&running);
        }
        advanced?;
        if running.job.is_done() {
            let text = format!("Finished. Saved in {}", running.saved_in.display());
            return Ok(Some(Message::of_saving(text, &running.saved_in)));
        }
        self.running = Some(running);
        Ok(None)
    }

    /// Stops the job and saves its finished points. Returns what to tell the user.
    pub(super) fn cancel(&mut self) -> Result<String> {
        let has_points = |running: &Running| running.job.results.iter().any(|results| !results.rows.is_empty());
        let Some(running) = self.running.take().filter(has_points) else { return Ok("Cancelled".to_owned()) };
        running.job.wrap_up()?;
        Ok(format!("Cancelled. The points that were finished are in {}", running.saved_in.display()))
    }

    pub(super) fn overlay(&mut self, path: &Path) -> Result<()> {
        Results::read(path)?.join(&mut self.overlays);
        self.is_lab_open = true;
        Ok(())
    }

    pub(super) fn remove_overlay(&mut self, index: usize) {
        if index < self.overlays.len() {
            self.overlays.remove(index);
        }
    }

    /// Writes what is on the chart, in the format that the path's extension names.
    pub(super) fn export(&self, path: &Path) -> Result<()> {
        let shown = self.shown();
        let first = shown.first().ok_or_else(|| bad_input!("there is nothing to export yet. Run a sweep first"))?;
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => first.write_csv(path),
            Some("json") => first.write_json(path),
            Some("svg" | "png") => Chart::new(&shown, &self.look).write(path),
            _ => {
                Err(bad_input!("cannot export {}. Give a name that ends in .csv, .json, .svg or .png", path.display()))
            }
        }
    }
}
