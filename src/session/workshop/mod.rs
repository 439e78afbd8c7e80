//! The kernel workshop in the window: which edits are to run, and what is known of them.
//!
//! Every scene opens with Shoal's own kernels. `work.rs` then replaces its runs with ones that have the edits, once those
//! have compiled. Edits come only from the user's own folder, or from one that the user has named on the command line.
//! No scene or lesson can bring any.

mod guard;
mod job;
mod request;
mod work;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::guard::CrashGuard;
pub(crate) use self::request::WorkshopRequest;
pub(crate) use self::work::Activity;
use self::work::Work;
use super::Session;
use super::sweeps::Timed;
use crate::bench::KernelRecord;
use crate::error::{bad_input, failure};
use crate::gpu::{CompileError, Gpu, ShaderLibrary};
use crate::platform::folders::{self, Folders};
use crate::sims::{COURSE_FOLDER, Exercise};
use crate::workshop::{KernelFolder, RaceResult, Verdict, library_for};
use crate::{Error, Result};

/// Whether the user's edits may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Power {
    /// The workshop has not been opened, and no folder was named.
    Unused,
    On,
    Off,
    /// The device was lost, or Shoal ended badly, while they were running.
    OffAfterCrash,
}

/// Why the latest edits are not running.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Problem {
    DoesNotCompile(CompileError),
    Other(String),
}

pub(crate) struct Workshop {
    pub(crate) is_open: bool,
    pub(crate) folder: KernelFolder,
    pub(crate) power: Power,
    /// While an exercise is open, its file is the only edit that runs.
    pub(crate) exercise: Option<&'static Exercise>,
    /// Whether the answers to exercises also run while none is open.
    pub(crate) uses_answers_everywhere: bool,
    /// Whether results carry the edits as a diff.
    pub(crate) includes_diff: bool,
    /// The names of the exercises whose answers passed when they were last checked.
    pub(crate) solved: BTreeSet<&'static str>,
    /// Whether anything has been typed since the edits were last run.
    pub(crate) has_untried_text: bool,
    pub(crate) problem: Option<Problem>,
    /// The shaders that are to run, and the latest that have run.
    wanted: Arc<ShaderLibrary>,
    last_good: Arc<ShaderLibrary>,
    /// What the check and the race have found of `last_good`.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) race: Option<RaceResult>,
    pub(crate) work: Work,
    guard: CrashGuard,
}

impl Problem {
    fn of(shaders: &ShaderLibrary, error: &Error) -> Self {
        shaders.first_error().cloned().map_or_else(|| Self::Other(error.to_string()), Self::DoesNotCompile)
    }
}

impl Workshop {
    pub(super) fn new(folders: &Folders) -> Self {
        let documents = folders.documents.clone().or_else(folders::home).unwrap_or_default();
        Self {
            is_open: false,
            folder: KernelFolder::new(documents.join("Shoal").join("kernels")),
            power: Power::Unused,
            exercise: None,
            uses_answers_everywhere: false,
            includes_diff: false,
            solved: BTreeSet::new(),
            has_untried_text: false,
            problem: None,
            wanted: Arc::default(),
            last_good: Arc::default(),
            verdict: None,
            race: None,
            work: Work::default(),
            guard: CrashGuard::default(),
        }
    }

    /// Whether edited kernels are running, or are about to.
    pub(crate) fn runs_edits(&self) -> bool {
        !self.wanted.edited().is_empty() || !self.last_good.edited().is_empty()
    }

    /// The seconds after which a window that is standing still needs a frame, to follow the folder or the work.
    pub(crate) fn wanted_frame(&self) -> Option<f32> {
        match self.work.activity() {
            Some(Activity::Compiling) => Some(0.02),
            Some(Activity::Racing(_)) if self.work.races_between_frames() => Some(0.0),
            Some(_) => Some(0.2),
            None => self.is_watching().then_some(0.1),
        }
    }

    fn is_watching(&self) -> bool {
        self.is_open || self.power == Power::On
    }

    /// What results are to say of the edits that are running, once those have been checked.
    pub(crate) fn record(&self) -> Option<KernelRecord> {
        self.verdict.as_ref().map(|verdict| verdict.record(&self.last_good, self.includes_diff))
    }

    /// The device with the kernels that are running, for the lab, and what its results are to say of them.
    pub(super) fn for_the_lab(&self, gpu: &Gpu) -> Result<Timed> {
        if self.work.activity().is_some() || (self.runs_edits() && self.verdict.is_none()) {
            return Err(bad_input!("your edited kernels are still being checked. Try again in a moment"));
        }
        Ok((gpu.with_shaders(Arc::clone(&self.last_good)), self.record()))
    }

    fn show(&mut self, is_open: bool) -> Result<()> {
        self.is_open = is_open;
        match self.power {
            Power::Unused if is_open => self.switch_on(),
            // A workshop that was only looked at leaves nothing going on.
            Power::On if !is_open && !self.runs_edits() && self.problem.is_none() && !self.folder.is_named() => {
                self.power = Power::Unused;
                self.folder.write_now()
            }
            Power::Off | Power::OffAfterCrash if is_open => self.folder.saved_edits().map(drop),
            _ => self.folder.write_now(),
        }
    }

    fn switch_on(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.power, Power::On) == Power::OffAfterCrash {
            self.guard.note_switched_off(false);
        }
        self.submit()
    }

    fn switch_off(&mut self, power: Power) {
        self.power = power;
        self.forget_edits();
    }

    /// Has Shoal's own kernels run, until other edits are submitted.
    fn forget_edits(&mut self) {
        self.problem = None;
        self.want(Arc::default());
        self.note_running(Arc::default());
    }

    fn choose_exercise(&mut self, exercise: Option<&'static Exercise>) -> Result<()> {
        self.exercise = exercise;
        self.forget_edits();
        self.submit()
    }

    /// Saves the edits, and has them run unless they are switched off.
    fn submit(&mut self) -> Result<()> {
        let mut edits = self.folder.saved_edits()?;
        if self.power != Power::On {
            return Ok(());
        }
        let folder = Some(self.folder.path());
        let shaders = match self.exercise {
            Some(exercise) => library_for(exercise, folder, self.folder.text(exercise.files.skeleton)),
            None => {
                edits.retain(|path, _| self.uses_answers_everywhere || !path.starts_with(COURSE_FOLDER));
                ShaderLibrary::with_edits(folder, edits)
            }
        };
        self.has_untried_text = false;
        self.problem = shaders.check_syntax().err().map(|error| Problem::of(&shaders, &error));
        if self.problem.is_none() {
            self.want(shaders.into());
        }
        Ok(())
    }

    fn want(&mut self, shaders: Arc<ShaderLibrary>) {
        self.wanted = shaders;
        self.work.drop_outdated();
    }

    fn note_running(&mut self, shaders: Arc<ShaderLibrary>) {
        if !Arc::ptr_eq(&self.last_good, &shaders) {
            self.last_good = shaders;
            self.verdict = None;
            self.race = None;
        }
        self.work.forget_marks();
    }

    /// Drops all that is on the device. If it was lost under edited kernels, this switches those off and says so.
    pub(super) fn let_go_of_the_device(&mut self, is_lost: bool) -> Option<&'static str> {
        let is_suspect = is_lost && self.runs_edits();
        if is_suspect {
            self.guard.note_switched_off(true);
            self.switch_off(Power::OffAfterCrash);
            self.is_open = true;
        }
        self.verdict = None;
        self.race = None;
        self.work = Work::default();
        is_suspect.then_some("Your edited kernels were running, so they are now switched off. Your text is kept.")
    }

    /// Has the next start open with the edited kernels switched off, if they are running.
    pub(super) fn note_a_crash(&self) {
        self.guard.leave_as_crashed();
    }
}

impl Session {
    /// Finds out how the last run with edited kernels ended, from the folder of Shoal's `settings`. The edits in a folder
    /// that the user has `named` run at once, unless that ending was bad.
    pub(crate) fn set_up_workshop(&mut self, settings: Option<&Path>, named: Option<PathBuf>) {
        let workshop = &mut self.workspace.workshop;
        let (guard, has_crashed) =
            settings.map(|folder| CrashGuard::in_folder(folder.join("kernels"))).unwrap_or_default();
        workshop.guard = guard;
        if let Some(folder) = named {
            workshop.folder = KernelFolder::named(folder);
            workshop.uses_answers_everywhere = true;
        }
        let is_named = workshop.folder.is_named();
        if has_crashed || workshop.guard.is_switched_off() {
            workshop.power = Power::OffAfterCrash;
            if has_crashed || is_named {
                self.attempt(|session| session.workspace.workshop.show(true));
                self.workspace.messages.warn_until_dismissed(&failure!(
                    "Shoal did not end properly while your edited kernels were running, so they are switched off. Your text is kept."
                ));
            }
        } else if is_named {
            self.attempt(|session| session.workspace.workshop.switch_on());
        }
    }
}
