//! What the workshop does on the GPU, frame by frame: it reloads the runs, checks the edits, marks what differs, and
//! races. Each stage begins by itself once the one before it has ended.

use std::sync::Arc;

use glam::Vec3;

use super::job::Job;
use super::{Problem, Workshop};
use crate::Result;
use crate::error::bad_input;
use crate::gpu::{Gpu, ShaderLibrary};
use crate::playback::{Pacer, Playback, Snapshot};
use crate::scene::Scene;
use crate::session::open_scene::OpenScene;
use crate::session::{Event, Session};
use crate::workshop::{ChangeCheck, Differences, Race, RaceResult, Verdict, start_with_edits};

/// Finding the differences takes three more copies of the state, so it is left out for a state of more bytes than this.
const LARGEST_COMPARED_STATE: u64 = 256 << 20;

/// What the workshop is busy with. A number is the fraction that is done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Activity {
    Compiling,
    Checking(f32),
    Marking,
    Racing(f32),
}

/// Everything of the workshop that holds the device.
#[derive(Default)]
pub(crate) struct Work {
    reloading: Option<Job<Vec<Playback>>>,
    /// The reloaded runs, while they wait for a step of the old ones to end.
    reloaded: Option<Vec<Playback>>,
    /// Whether even Shoal's own kernels could not be reloaded. That is not tried again until something changes.
    is_stuck: bool,
    checking: Option<Job<Verdict>>,
    /// The state with which the edits took over, until the verdict says whether to look for differences in it.
    state_to_compare: Option<Snapshot>,
    marking: Option<Job<Differences>>,
    /// The scene in which the differences were found, and those differences.
    differences: Option<(Scene, Differences)>,
    /// Where the boids or cells that differ are drawn.
    pub(crate) marks: Vec<Vec3>,
    pub(super) is_race_wanted: bool,
    warming_up: Option<Job<Race>>,
    racing: Option<Job<RaceResult>>,
    /// Whether the scene is to play on when the race has ended.
    is_paused_for_race: bool,
}

impl Work {
    pub(crate) fn activity(&self) -> Option<Activity> {
        let compiling = (self.reloading.is_some() || self.reloaded.is_some()).then_some(Activity::Compiling);
        compiling
            .or(self.checking.as_ref().map(|job| Activity::Checking(job.fraction())))
            .or(self.marking.as_ref().map(|_| Activity::Marking))
            .or(self.warming_up.as_ref().map(|_| Activity::Racing(0.0)))
            .or(self.racing.as_ref().map(|job| Activity::Racing(job.fraction())))
    }

    /// Whether a race is under way, or waits for the check to end.
    pub(crate) fn has_race(&self) -> bool {
        self.is_race_wanted || self.warming_up.is_some() || self.racing.is_some()
    }

    pub(super) fn races_between_frames(&self) -> bool {
        self.racing.as_ref().is_some_and(Job::is_in_frames)
    }

    pub(crate) fn differences(&self) -> Option<&Differences> {
        self.differences.as_ref().map(|(_, differences)| differences)
    }

    /// Cancels the work on a scene that is being replaced. The check needs no scene, and goes on.
    pub(in crate::session) fn forget_scene(&mut self) {
        *self = Self { checking: self.checking.take(), ..Self::default() };
    }

    /// Cancels the work on edits that are no longer wanted.
    pub(super) fn drop_outdated(&mut self) {
        self.reloading = None;
        self.reloaded = None;
        self.is_stuck = false;
        self.checking = None;
        self.warming_up = None;
        self.racing = None;
    }

    pub(super) fn forget_marks(&mut self) {
        self.state_to_compare = None;
        self.marking = None;
        self.differences = None;
        self.marks.clear();
    }

    pub(super) fn stop_race(&mut self, pacer: &mut Pacer) {
        self.is_race_wanted = false;
        self.warming_up = None;
        self.racing = None;
        pacer.playing |= std::mem::take(&mut self.is_paused_for_race);
    }
}

/// Whether a run that has these `shaders` needs no reloading to have the `wanted` ones.
fn is_current(shaders: &Arc<ShaderLibrary>, wanted: &Arc<ShaderLibrary>) -> bool {
    Arc::ptr_eq(shaders, wanted) || (shaders.edited().is_empty() && wanted.edited().is_empty())
}

impl Workshop {
    fn are_runs_current(&self, open: &OpenScene) -> bool {
        open.runs.iter().all(|run| is_current(&run.gpu().shaders, &self.wanted))
    }

    /// Returns whether the runs have been replaced by ones that are at their start.
    fn reload(&mut self, gpu: &Gpu, open: &mut OpenScene) -> Result<bool> {
        match Job::outcome(&mut self.work.reloading) {
            Some(Ok(runs)) => self.work.reloaded = Some(runs),
            Some(Err(error)) => self.fall_back(&error),
            None => {}
        }
        if self.work.reloaded.is_some() && open.runs.end_their_steps()? {
            let runs = self.work.reloaded.take().unwrap_or_default();
            return self.take_over(runs, open).inspect_err(|error| self.fall_back(error));
        }
        if self.work.activity() == Some(Activity::Compiling) || self.work.is_stuck {
            return Ok(false);
        }
        if !self.are_runs_current(open) {
            self.guard.arm();
            let edited = gpu.with_shaders(Arc::clone(&self.wanted));
            let scenes: Vec<Scene> = open.runs.iter().map(|run| run.scene().clone()).collect();
            let start_all = move || scenes.iter().map(|scene| start_with_edits(&edited, scene)).collect();
            self.work.reloading = Some(Job::once(gpu, &self.guard, start_all));
        } else if self.wanted.edited().is_empty() {
            self.guard.disarm();
        }
        Ok(false)
    }

    /// Goes back to the last good edits, or to Shoal's own kernels if it is those edits that have failed.
    fn fall_back(&mut self, error: &crate::Error) {
        self.problem = Some(Problem::of(&self.wanted, error));
        self.work.is_stuck = self.wanted.edited().is_empty();
        if Arc::ptr_eq(&self.wanted, &self.last_good) {
            self.note_running(Arc::default());
        }
        self.wanted = Arc::clone(&self.last_good);
    }

    /// Puts reloaded runs in the place of the old ones. If the user has meanwhile changed too much, they are dropped,
    /// and the next frame reloads again.
    fn take_over(&mut self, mut runs: Vec<Playback>, open: &mut OpenScene) -> Result<bool> {
        // An exercise starts again, because an unfinished answer may have left anything in the state.
        let is_fresh = |run: &Playback| self.exercise.is_some() || run.steps() == 0 || run.has_blown_up();
        let starts_again = is_fresh(&open.runs.controlled);
        let suits = |(new, old): (&Playback, &Playback)| {
            let (new, old) = (new.scene(), old.scene());
            if starts_again {
                (&new.settings, &new.edits) == (&old.settings, &old.edits)
            } else {
                new.other_start(old).is_none()
            }
        };
        if runs.len() != open.runs.iter().count() || !runs.iter().zip(open.runs.iter()).all(suits) {
            return Ok(false);
        }
        for (new, old) in runs.iter_mut().zip(open.runs.iter()).filter(|_| !starts_again) {
            new.restore(&old.snapshot()?)?;
        }
        open.replace_runs(runs, starts_again);
        self.note_running(Arc::clone(&self.wanted));
        let run = &open.runs.controlled;
        if self.runs_edits() && run.state_bytes() <= LARGEST_COMPARED_STATE {
            self.work.state_to_compare = run.snapshot().ok();
        }
        Ok(starts_again)
    }

    fn check(&mut self, gpu: &Gpu) {
        if let Some(outcome) = Job::outcome(&mut self.work.checking) {
            let verdict = outcome.unwrap_or_else(|error| {
                self.problem = Some(Problem::of(&self.last_good, &error));
                Verdict::Stopped("A kernel that the check needs does not compile".to_owned())
            });
            match self.exercise {
                Some(exercise) if verdict.has_passed() => self.solved.insert(exercise.name),
                Some(exercise) => self.solved.remove(exercise.name),
                None => false,
            };
            self.verdict = Some(verdict);
        }
        if self.work.activity().is_none() && self.verdict.is_none() && !self.last_good.edited().is_empty() {
            let check = ChangeCheck::new(&gpu.with_shaders(Arc::clone(&self.last_good)));
            self.work.checking = Some(Job::begin(gpu, &self.guard, move || check.advance()));
        }
    }

    fn mark(&mut self, gpu: &Gpu, open: &mut OpenScene) -> Result<()> {
        let start = self.work.state_to_compare.take_if(|_| self.verdict.is_some());
        if let (Some(start), Some(Verdict::Differs(..))) = (start, &self.verdict) {
            let edited = gpu.with_shaders(Arc::clone(&self.last_good));
            let find = move || edited.trying(|| Differences::find(&edited, &start));
            self.work.marking = Some(Job::once(gpu, &self.guard, find));
        }
        // The verdict stands without marks, so a failure to find them is not reported.
        if let Some(Ok(differences)) = Job::outcome(&mut self.work.marking) {
            self.work.differences = Some((open.runs.controlled.scene().clone(), differences));
            open.keep_drawing();
        }
        let run = &mut open.runs.controlled;
        self.work.differences.take_if(|(scene, _)| scene.other_start(run.scene()).is_some());
        let marked = self.work.differences().map(|differences| &differences.marked).filter(|marked| !marked.is_empty());
        self.work.marks = marked.filter(|_| self.is_open).map_or(Ok(Vec::new()), |marked| run.locate(marked))?;
        Ok(())
    }

    fn race(&mut self, gpu: &Gpu, open: &mut OpenScene) -> Result<()> {
        let stopped = |error| bad_input!("The timing stopped: {error}");
        if let Some(race) = Job::outcome(&mut self.work.warming_up) {
            let mut race = race.map_err(stopped)?;
            // A frame that was drawn during a turn would count in its time, so the turns go between the frames. Only
            // turns that would freeze the window stay on a worker, and a frame matters little to those.
            self.work.racing = Some(Job::begin_in(race.has_short_turns(), gpu, &self.guard, move || race.advance()));
        }
        if let Some(result) = Job::outcome(&mut self.work.racing) {
            self.race = Some(result.map_err(stopped)?);
        }
        let has_nothing_to_time = self.problem.is_some() || !self.runs_edits();
        if !self.work.has_race() || (self.work.is_race_wanted && has_nothing_to_time) {
            self.work.stop_race(&mut open.pacer);
        }
        let is_free = self.work.activity().is_none() && self.verdict.is_some() && self.are_runs_current(open);
        if !self.work.is_race_wanted || !is_free {
            return Ok(());
        }
        // The scene would compete with the race for the GPU.
        self.work.is_paused_for_race |= std::mem::take(&mut open.pacer.playing);
        if !open.runs.end_their_steps()? {
            open.keep_drawing();
            return Ok(());
        }
        self.work.is_race_wanted = false;
        self.race = None;
        let edited = gpu.with_shaders(Arc::clone(&self.last_good));
        let mut race = match self.exercise {
            Some(exercise) => Race::of_exercise(&edited, exercise)?,
            None => Race::new(&edited, open.runs.controlled.snapshot()?),
        };
        self.work.warming_up = Some(Job::once(gpu, &self.guard, move || race.warm_up().map(|()| race)));
        Ok(())
    }
}

impl Session {
    /// Call this once a frame, before the runs advance. Returns whether they must stand still: at their start, until the edits have
    /// compiled, and later only for the hand-over.
    pub(in crate::session) fn follow_workshop(&mut self, elapsed: f64) -> bool {
        // A sweep has the GPU to itself, a film owns the run, and a scene that is loading is about to replace it.
        let is_free = self.workspace.sweeps.job().is_none() && !self.is_filming() && self.loading.is_none();
        let Self { gpu, open, workspace, events, .. } = self;
        let workshop = &mut workspace.workshop;
        let mut follow = || -> Result<()> {
            if workshop.folder.follow(elapsed, is_free && workshop.is_watching())? {
                workshop.submit()?;
            }
            if !is_free {
                return Ok(());
            }
            if workshop.exercise.is_some_and(|exercise| open.origin.as_os_str() != exercise.shown_scene().0) {
                workshop.choose_exercise(None)?;
            }
            if workshop.reload(gpu, open)? {
                events.push(Event::Restarted);
            }
            workshop.check(gpu);
            workshop.mark(gpu, open)?;
            workshop.race(gpu, open)
        };
        if let Err(error) = follow() {
            workspace.messages.warn(&error);
        }
        let is_waiting = workshop.work.reloading.is_some() && open.runs.controlled.steps() == 0;
        is_free && (is_waiting || workshop.work.reloaded.is_some())
    }
}
