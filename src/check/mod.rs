//! `shoal check`: compares every solver kernel with its CPU twin, on the user's own adapter and driver.

mod picture;
mod report;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use web_time::Instant;

use self::report::{Finding, Outcome};
pub(crate) use self::report::{Report, error_in_words};
use crate::error::bad_input;
use crate::gpu::{DispatchLog, Gpu, ShaderLibrary};
use crate::platform::run_on_each_core;
use crate::sims::twin::Case;
use crate::sims::{self, COURSE_FOLDER, TWINS};
use crate::{Error, Result};

/// Most of the time goes into compiling shaders, which drivers can do on several threads at once.
const MOST_THREADS: usize = 8;

/// What a case compares with.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A CPU twin, or an exact solution.
    Twin,
    /// A reference picture. That is too rough to vouch for an edited file.
    Picture,
    /// A CPU twin, for the answer to an exercise. No other case runs the course's kernels.
    Exercise,
}

/// The cases of one check, and its progress. Other threads may watch the progress and cancel the check.
pub(crate) struct Check {
    /// Each case, with the name of its simulation.
    cases: Vec<(&'static str, Kind, Case)>,
    /// Whether the check ends as soon as one case has differed or failed.
    ends_early: bool,
    /// The kernels that have been compared with a twin.
    compared: DispatchLog,
    started: AtomicUsize,
    /// The findings of the cases that have finished, by index in `cases`.
    findings: Mutex<BTreeMap<usize, Finding>>,
    began: OnceLock<Instant>,
}

impl Check {
    /// Checks the named simulations, or all of them if none is named.
    pub(crate) fn new(simulations: &[String]) -> Result<Self> {
        let mut named = Vec::new();
        for name in simulations {
            let name = sims::entry(name)?.schema.simulation;
            if !TWINS.iter().any(|(twinned, _)| *twinned == name) {
                return Err(bad_input!("{name} has no CPU twin to check it against"));
            }
            named.push(name);
        }
        let is_chosen = |name: &str| named.is_empty() || named.contains(&name);
        let chosen = TWINS.iter().filter(|(name, _)| is_chosen(name));
        let cases = chosen.flat_map(|&(name, cases)| {
            let twinned = cases().into_iter().map(move |case| (name, Kind::Twin, case));
            twinned.chain([(name, Kind::Picture, picture::case(name))])
        });
        Ok(Self::of_kinds(cases.collect()))
    }

    /// Each case comes with the name of its simulation.
    #[cfg(test)]
    pub(crate) fn of(cases: Vec<(&'static str, Case)>) -> Self {
        Self::of_kinds(cases.into_iter().map(|(name, case)| (name, Kind::Twin, case)).collect())
    }

    fn of_kinds(cases: Vec<(&'static str, Kind, Case)>) -> Self {
        let (compared, findings, began) = Default::default();
        Self { cases, ends_early: false, compared, started: 0.into(), findings, began }
    }

    /// Checks only the simulations that may use an edited file, and ends at the first case that goes wrong.
    pub(crate) fn of_changes(shaders: &ShaderLibrary) -> Self {
        let is_affected =
            |name: &str| shaders.edited().keys().any(|path| sims::simulations_using(path).contains(&name));
        let affected = TWINS.iter().filter(|(name, _)| is_affected(name));
        let cases = affected.flat_map(|&(name, cases)| cases().into_iter().map(move |case| (name, Kind::Twin, case)));
        Self { ends_early: true, ..Self::of_kinds(cases.collect()).with_exercises(shaders) }
    }

    /// Also checks each exercise of the course that has been edited.
    pub(crate) fn with_exercises(mut self, shaders: &ShaderLibrary) -> Self {
        let edited = sims::exercises().filter(|exercise| shaders.is_edited(exercise.files.skeleton));
        let cases = edited.flat_map(|exercise| {
            (exercise.cases)().into_iter().map(|case| (exercise.simulation, Kind::Exercise, case))
        });
        self.cases.splice(..0, cases);
        self
    }

    /// The number of cases that have finished, and the total number.
    pub(crate) fn progress(&self) -> (usize, usize) {
        (self.findings().len(), self.cases.len())
    }

    fn findings(&self) -> MutexGuard<'_, BTreeMap<usize, Finding>> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts no more cases.
    pub(crate) fn cancel(&self) {
        self.started.fetch_max(self.cases.len(), Ordering::Relaxed);
    }

    /// Runs the next case on this thread. Returns false if no case was left.
    pub(crate) fn run_next(&self, gpu: &Gpu) -> bool {
        self.began.get_or_init(Instant::now);
        let number = self.started.fetch_add(1, Ordering::Relaxed);
        let Some((simulation, kind, case)) = self.cases.get(number) else { return false };
        let own_kernels = || gpu.with_shaders(gpu.shaders.without_edits_in(COURSE_FOLDER));
        let gpu = match kind {
            Kind::Twin => own_kernels().logging_to(&self.compared),
            Kind::Picture => own_kernels(),
            Kind::Exercise => gpu.logging_to(&self.compared),
        };
        let finding = Finding { simulation, case: case.name.clone(), outcome: outcome(&gpu, case) };
        self.findings().insert(number, finding);
        true
    }

    /// Runs all the cases that are left, and calls `after_each` whenever one ends.
    pub(crate) fn run(&self, gpu: &Gpu, after_each: &(dyn Fn() + Sync)) {
        run_on_each_core(most_threads(gpu), || {
            while self.run_next(gpu) {
                after_each();
            }
        });
    }

    /// Runs the next case on each core. The first case runs alone, since the others would compile the same kernels.
    pub(crate) fn run_a_round(&self, gpu: &Gpu) {
        let threads = if self.findings().is_empty() { 1 } else { most_threads(gpu) };
        run_on_each_core(threads, || _ = self.run_next(gpu));
    }

    /// Returns the report once the check has ended.
    pub(crate) fn report(&self, gpu: &Gpu) -> Option<Report> {
        let (findings, time) = (self.findings(), self.began.get()?.elapsed());
        let is_complete = findings.len() == self.cases.len();
        let has_ended = is_complete || (self.ends_early && findings.values().any(Finding::is_fault));
        let unchecked = || if is_complete { self.unchecked(&gpu.shaders) } else { Vec::new() };
        has_ended.then(|| Report::new(gpu, findings.values().cloned().collect(), unchecked(), time))
    }

    /// The edited files that no comparison has run. A case may happen to run a kernel of the view, but never compares it.
    fn unchecked(&self, shaders: &ShaderLibrary) -> Vec<String> {
        if shaders.edited().is_empty() {
            return Vec::new();
        }
        let compared = self.compared.files(shaders);
        shaders.edited().keys().filter(|path| !compared.contains(*path) || path.contains("/view/")).cloned().collect()
    }
}

fn most_threads(gpu: &Gpu) -> usize {
    if gpu.can_be_shared_by_threads() { MOST_THREADS } else { 1 }
}

fn outcome(gpu: &Gpu, case: &Case) -> Outcome {
    let missing = case.needs - gpu.device.features();
    if !missing.is_empty() {
        let names: Vec<_> = missing.iter_names().map(|(name, _)| name).collect();
        return Outcome::NotRun(format!("the adapter has no {}", names.join(" or ")));
    }
    // A kernel that a driver gets wrong can leave anything in a buffer, and the other cases must still be reported.
    match catch_unwind(AssertUnwindSafe(|| gpu.trying(|| (case.run)(gpu))))
        .unwrap_or_else(|panic| Err(Error::of_panic(&*panic)))
    {
        Ok(comparisons) => Outcome::Compared(comparisons),
        Err(error) => Outcome::Failed(error.to_string()),
    }
}
