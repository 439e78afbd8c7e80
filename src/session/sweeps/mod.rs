//! The benchmark lab's sweeps and their results. A sweep times runs of its own, so the user's scene waits as it was.

mod earlier;
mod saver;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::saver::ChartSaver;
use super::messages::{Message, News};
use crate::Result;
use crate::bench::chart::{Chart, Look};
use crate::bench::{self, Experiment, Job, Plan, Results};
use crate::error::bad_input;
use crate::gpu::Gpu;
use crate::platform::folders::{Folders, free_path, shoal_folder};

/// How long a sweep works between two frames of the window.
const SLICE: Duration = Duration::from_millis(80);
const REPORT_TIME: Duration = Duration::from_secs(300);

/// The device with the kernels to time, and what the results are to say of them if they were changed.
pub(super) type Timed = (Gpu, Option<bench::KernelRecord>);

/// A sweep that the user has asked for.
pub(crate) struct SweepOrder {
    pub(crate) plan: Plan,
    /// The name of the folder for its results.
    pub(crate) name: String,
}

/// A change to what the lab charts. Runs are given by their index.
pub(crate) enum ChartChange {
    Look(Look),
    /// Charts this run, or with `None` puts the chart away.
    Choose(Option<usize>),
    /// Whether this run is drawn over the chosen one.
    Overlay(usize, bool),
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// This window made the run, so it keeps the chart in the run's folder up to date.
    ThisWindow,
    EarlierWindow,
    ChosenFile,
}

/// The results of one sweep, in the lab's list.
pub(crate) struct Run {
    pub(crate) results: Results,
    /// Its folder or its file.
    pub(crate) path: PathBuf,
    pub(crate) is_overlaid: bool,
    /// How it was last charted.
    look: Look,
    source: Source,
}

struct Running {
    job: Job,
    /// The file or folder to point the user to.
    saved_in: PathBuf,
    /// The index among the runs of each sweep that the job has started.
    runs: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Sweeps {
    /// Whether the lab is shown in place of the scene.
    pub(crate) is_lab_open: bool,
    running: Option<Running>,
    /// Oldest first.
    pub(crate) runs: Vec<Run>,
    /// The index of the run that is charted.
    pub(crate) chosen: Option<usize>,
    pub(crate) look: Look,
    has_listed_earlier_runs: bool,
    saver: ChartSaver,
    /// The message that a job is over, which waits until its chart has been saved.
    ending: Option<Message>,
}

impl Sweeps {
    /// The job that is running, if one is.
    pub(crate) fn job(&self) -> Option<&Job> {
        self.running.as_ref().map(|running| &running.job)
    }

    /// Whether a job is running, or a chart is being saved.
    pub(super) fn is_busy(&self) -> bool {
        self.running.is_some() || self.saver.is_busy()
    }

    /// The runs that are drawn over the chosen one, with their indices.
    pub(crate) fn overlays(&self) -> impl Iterator<Item = (usize, &Run)> {
        self.runs
            .iter()
            .enumerate()
            .filter(|(index, run)| run.is_overlaid && self.chosen.is_some_and(|own| own != *index))
    }

    /// The results that are on the chart.
    pub(crate) fn shown(&self) -> Vec<&Results> {
        let chosen = self.chosen.map(|index| &self.runs[index]);
        chosen.into_iter().chain(self.overlays().map(|(_, run)| run)).map(|run| &run.results).collect()
    }

    /// Shows the lab, or the scene. When the lab is first shown, it lists the sweeps that were saved earlier.
    pub(super) fn show_lab(&mut self, is_open: bool, folders: &Folders) {
        self.is_lab_open = is_open;
        if is_open && !std::mem::replace(&mut self.has_listed_earlier_runs, true) {
            for (folder, results) in shoal_folder(&folders.documents).iter().flat_map(|all| earlier::read_all(all)) {
                self.add_run(results, folder, Look::default(), Source::EarlierWindow);
            }
        }
    }

    /// Returns the new run's index.
    fn add_run(&mut self, mut results: Results, path: PathBuf, look: Look, source: Source) -> usize {
        if source != Source::ChosenFile {
            results.name =
                format!("Run {}", 1 + self.runs.iter().filter(|run| run.source != Source::ChosenFile).count());
        }
        results.rename_apart_from(&Vec::from_iter(self.runs.iter().map(|run| &run.results)));
        self.runs.push(Run { results, path, is_overlaid: source == Source::ChosenFile, look, source });
        self.runs.len() - 1
    }

    pub(super) fn start_sweep(&mut self, (gpu, kernels): Timed, folders: &Folders, order: SweepOrder) -> Result<()> {
        order.plan.check()?;
        let saved_in = free_path(&folders.documents, &order.name, "")?;
        self.begin(Job::sweep(&gpu, order.plan, Some(&saved_in))?.with_kernels(kernels), saved_in);
        Ok(())
    }

    pub(super) fn start_report(&mut self, (gpu, kernels): Timed, folders: &Folders, simulation: &str) -> Result<()> {
        let experiments = Experiment::named(&[simulation.to_owned()])?;
        let folder = free_path(&folders.documents, &format!("{simulation} report"), "")?;
        self.begin(Job::report(&gpu, experiments, REPORT_TIME, &folder)?.with_kernels(kernels), folder);
        Ok(())
    }

    fn begin(&mut self, job: Job, saved_in: PathBuf) {
        let mut running = Running { job, saved_in, runs: Vec::new() };
        self.take_results_of(&mut running);
        self.running = Some(running);
    }

    /// Copies the results of the job's latest sweep, and turns the chart to it if it is new.
    fn take_results_of(&mut self, Running { job, runs, .. }: &mut Running) {
        let (part, results) = (job.results.len() - 1, job.results[job.results.len() - 1].clone());
        if let Some(&index) = runs.get(part) {
            let run = &mut self.runs[index];
            let name = std::mem::replace(&mut run.results, results).name;
            run.results.name = name;
        } else {
            let folder = job.folder_of(part).map(Path::to_owned).unwrap_or_default();
            let index = self.add_run(results, folder, job.look_of(part).clone(), Source::ThisWindow);
            runs.push(index);
            self.choose(Some(index));
        }
    }

    /// Advances the job, and says so when it is over.
    pub(super) fn work(&mut self) -> News<Message> {
        if let Some(mut running) = self.running.take() {
            let advanced = running.job.advance(SLICE);
            if advanced != Ok(None) {
                self.take_results_of(&mut running);
            }
            if advanced?.is_some() && running.job.is_between_sweeps() {
                self.save_chart_after(&running);
            }
            if running.job.is_done() {
                let text = format!("Finished. Saved in {}", running.saved_in.display());
                self.ending = Some(Message::of_saving(text, &running.saved_in));
            } else {
                self.running = Some(running);
            }
        }
        self.saver.advance()?;
        Ok(self.ending.take_if(|_| !self.saver.is_busy()))
    }

    /// Stops the job and saves its finished points. Returns what to tell the user.
    pub(super) fn cancel(&mut self) -> Result<Message> {
        let Some(running) = self.running.take() else { return Ok("Cancelled".to_owned().into()) };
        let has_points = running.job.results.iter().any(|results| !results.rows.is_empty());
        if has_points {
            running.job.wrap_up()?;
            self.save_chart_after(&running);
            let text = format!("Cancelled. The points that were finished are in {}", running.saved_in.display());
            return Ok(Message::of_saving(text, &running.saved_in));
        }
        for &empty in running.runs.iter().rev() {
            self.runs.remove(empty);
            self.chosen = None;
        }
        Ok("Cancelled".to_owned().into())
    }

    /// A job writes its latest sweep's chart as it first looked. If the user has changed that, it is written again.
    fn save_chart_after(&mut self, Running { job, runs, .. }: &Running) {
        let Some(&index) = runs.last() else { return };
        let (run, is_chosen) = (&self.runs[index], self.chosen == Some(index));
        let is_restyled = run.look != *job.look_of(runs.len() - 1);
        if is_chosen && (is_restyled || self.overlays().next().is_some()) {
            self.save_chart();
        } else if is_restyled {
            self.saver.save(run.path.clone(), vec![run.results.clone()], run.look.clone());
        }
    }

    fn save_chart(&mut self) {
        if let Some(run) = self.chosen.map(|index| &self.runs[index]).filter(|run| run.source == Source::ThisWindow) {
            let shown = self.shown().into_iter().cloned().collect();
            self.saver.save(run.path.clone(), shown, self.look.clone());
        }
    }

    fn choose(&mut self, index: Option<usize>) {
        self.chosen = index.filter(|&index| index < self.runs.len());
        self.look = self.chosen.map(|index| self.runs[index].look.clone()).unwrap_or_default();
    }

    pub(super) fn change_chart(&mut self, change: ChartChange) {
        match change {
            ChartChange::Choose(index) => self.choose(index),
            ChartChange::Look(look) => {
                if let Some(index) = self.chosen {
                    self.runs[index].look = look.clone();
                }
                self.look = look;
            }
            ChartChange::Overlay(index, is_overlaid) => {
                let Some(run) = self.runs.get_mut(index) else { return };
                run.is_overlaid = is_overlaid;
                if self.chosen.is_none() && is_overlaid {
                    self.choose(Some(index));
                }
            }
        }
        self.save_chart();
    }

    /// Adds the results in a file to the list, and to the chart.
    pub(super) fn overlay(&mut self, path: &Path, folders: &Folders) -> Result<()> {
        let results = Results::read(path)?;
        self.show_lab(true, folders);
        let index = self.add_run(results, path.to_owned(), Look::default(), Source::ChosenFile);
        self.change_chart(ChartChange::Overlay(index, true));
        Ok(())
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
