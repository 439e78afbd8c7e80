//! Timing one point of a sweep, in short bursts of steps.
//!
//! A burst starts and ends with the GPU idle, so whatever the caller does between two bursts is not counted.

use std::time::Duration;

use web_time::Instant;

use super::labels::with_unit;
use super::plan::{Method, Point};
use super::results::Timing;
use crate::Result;
use crate::error::{bad_input, failure};
use crate::gpu::{BusyWork, Gpu, PassBytes, PassTimer, PassTimes};
use crate::platform::Task;
use crate::playback::{Loaded, Playback, Snapshot};
use crate::render::Viewport;
use crate::scene::Scene;
use crate::sims::TrafficCounter;
use crate::words::{grouped, rounded};

/// How many steps, spread over a run, are timed pass by pass.
const PROFILED_STEPS: u64 = 20;
/// The run-up to `start_step` may take this many times the point's time budget.
const RUN_UP_BUDGETS: f64 = 3.0;
/// A point that is fitted to its budget aims to use this share of it. The rest is a margin for points that cannot be
/// shortened enough.
pub(super) const FITTED_SHARE: f64 = 1.0 / 3.0;
/// In seconds. A shorter burst is mostly the cost of starting and stopping, so it cannot forecast the time of a run.
const SHORTEST_USEFUL_BURST: f64 = 0.03;
/// While a scene loads, the adapter alternates between rest and busy work, for at most these times.
const SHORT_REST: Duration = Duration::from_millis(3);
const BUSY_SPELL: Duration = Duration::from_millis(40);

pub(super) enum Verdict {
    Timed(Timing),
    TooSlow(String),
}

enum Stage {
    Loading(Task<Result<Loaded>>),
    RunUp,
    WarmUp,
    Timed,
    /// Timing each pass slows a step, so passes are timed in a separate run.
    Profile {
        first_step: u64,
        laps: Vec<PassTimes>,
        /// The bytes that the passes of each lap moved.
        bytes: Vec<PassBytes>,
    },
}

/// A playback that has been advanced to some step. A later point can continue from it.
pub(super) struct RunUp {
    scene: Scene,
    start_step: u64,
    playback: Playback,
    at_start: Option<(u64, Snapshot)>,
}

pub(super) struct Trial {
    gpu: Gpu,
    pub(super) point: Point,
    swept: Vec<String>,
    /// The method, with any reduction of steps and repeats that fits it to the budget.
    method: Method,
    stage: Stage,
    playback: Option<Playback>,
    /// The state at the end of a run-up, with its step, so that every variant can be timed from the same state. A state
    /// that is too large to copy has none.
    at_start: Option<(u64, Snapshot)>,
    /// The step at which the point ends if it is not cut short. Only measurements from there can be compared.
    last_step: u64,
    viewport: Option<Viewport>,
    drawing: PassTimer,
    /// This is created the first time that a scene takes long to load.
    busy_work: Option<BusyWork>,
    /// The steps at which the stage began and will end.
    span: std::ops::Range<u64>,
    /// The total time of the stage's bursts so far.
    stage_seconds: f64,
    /// The seconds that count against the budget.
    spent: f64,
    /// The seconds for one slice of work and for one step, as the last burst measured them.
    slice_cost: Option<f64>,
    step_cost: Option<f64>,
    /// The milliseconds per step of each finished repeat.
    repeats: Vec<f64>,
}

fn load(gpu: &Gpu, scene: &Scene) -> Stage {
    let (gpu, scene) = (gpu.clone(), scene.clone());
    Stage::Loading(Task::spawn(move || Loaded::new(&gpu, scene)))
}

impl Trial {
    pub(super) fn new(gpu: &Gpu, point: Point, swept: &[String], method: Method, earlier: Option<RunUp>) -> Self {
        // Variants share one run-up.
        let can_be_continued = |earlier: &RunUp| {
            earlier.scene.settings == point.run_up.settings
                && (earlier.start_step == point.start_step || earlier.playback.steps() <= point.start_step)
        };
        let (playback, at_start) =
            earlier.filter(can_be_continued).map(|earlier| (earlier.playback, earlier.at_start)).unzip();
        // The passes are timed in one more run, which goes on from the last repeat unless the scene is started again.
        let runs_in_a_row = match point.start_step {
            0 => 1 + u64::from(method.fit),
            _ => 1 + u64::from(method.repeats),
        };
        let first_scene = if point.start_step > 0 { &point.run_up } else { &point.scene };
        Self {
            gpu: gpu.clone(),
            swept: swept.to_vec(),
            last_step: point.start_step + method.warm_up + runs_in_a_row * method.steps,
            at_start: at_start.flatten(),
            method,
            stage: if playback.is_some() { Stage::RunUp } else { load(gpu, first_scene) },
            playback,
            viewport: None,
            drawing: PassTimer::new(gpu),
            busy_work: None,
            span: 0..point.start_step,
            stage_seconds: 0.0,
            spent: 0.0,
            slice_cost: None,
            step_cost: None,
            repeats: Vec::new(),
            point,
        }
    }

    pub(super) fn into_run_up(self) -> Option<RunUp> {
        let playback = self.playback.filter(|playback| self.point.start_step > 0 && !playback.is_mid_step())?;
        Some(RunUp { scene: self.point.run_up, start_step: self.point.start_step, playback, at_start: self.at_start })
    }

    /// The key of each measurement, and its label with its unit.
    pub(super) fn measure_labels(&self) -> impl Iterator<Item = (String, String)> {
        let measures = self.playback.iter().flat_map(|playback| playback.simulation().measures());
        measures.map(|measure| (measure.key, with_unit(&measure.label, measure.unit)))
    }

    pub(super) fn has_blown_up(&self) -> bool {
        self.playback.as_ref().is_some_and(Playback::has_blown_up)
    }

    /// The fraction of the trial that is done, from 0 to 1.
    pub(super) fn progress(&self) -> f64 {
        let within = match (&self.stage, &self.playback) {
            (Stage::Timed, Some(playback)) => (playback.steps() - self.span.start) as f64 / self.method.steps as f64,
            _ => 0.0,
        };
        (self.repeats.len() as f64 + within) / (f64::from(self.method.repeats) + 1.0)
    }

    /// Does the next piece of work, which takes about `slice` or less. Returns the verdict once there is one.
    pub(super) fn advance(&mut self, slice: Duration) -> Result<Option<Verdict>> {
        let began = Instant::now();
        if let Stage::Loading(task) = &mut self.stage {
            match task.wait_for(slice.min(SHORT_REST)) {
                Some(Ok(loaded)) => self.start(loaded?)?,
                Some(Err(_panic)) => return Err(failure!("the scene could not be read")),
                None => self.keep_clock_up(slice.saturating_sub(SHORT_REST).min(BUSY_SPELL))?,
            }
        } else if let Some(mut playback) = self.playback.take() {
            let timing = self.work(&mut playback, slice.as_secs_f64());
            self.playback = Some(playback).filter(|_| !matches!(self.stage, Stage::Loading(_)));
            if let Some(timing) = timing? {
                return Ok(Some(Verdict::Timed(timing)));
            }
        }
        self.spent += began.elapsed().as_secs_f64();
        Ok(self.overrun().map(Verdict::TooSlow))
    }

    /// Keeps the GPU's clock speed up during a load. Without this, a run that follows a long load can be several times
    /// slower. A software adapter has no clock of its own, so busy work would only delay the load.
    fn keep_clock_up(&mut self, time: Duration) -> Result<()> {
        if !self.gpu.tuning().slows_when_idle {
            return Ok(());
        }
        let busy_work = self.busy_work.take().map_or_else(|| BusyWork::new(&self.gpu), Ok)?;
        self.busy_work.insert(busy_work).run_for(time)
    }

    fn start(&mut self, loaded: Loaded) -> Result<()> {
        let playback = Playback::start(&self.gpu, loaded)?;
        let asked = if self.point.start_step > 0 { &self.point.run_up } else { &self.point.scene };
        let overruled: Vec<&str> =
            playback.scene().settings.differences(&asked.settings).map(|param| param.key).collect();
        for key in overruled {
            if self.swept.iter().any(|swept| swept == key) {
                return Err(bad_input!("a file in the scene decides {key}, so it cannot be swept"));
            }
            let value = playback.scene().settings.get(key)?.1.to_string();
            [&mut self.point.scene, &mut self.point.run_up].into_iter().try_for_each(|scene| scene.set(key, &value))?;
        }
        if self.point.start_step > 0 {
            self.stage = Stage::RunUp;
        } else {
            self.begin(Stage::WarmUp, &playback, self.method.warm_up);
        }
        self.playback = Some(playback);
        Ok(())
    }

    fn begin(&mut self, stage: Stage, playback: &Playback, steps: u64) {
        if matches!(stage, Stage::WarmUp) {
            self.slice_cost = None;
            self.step_cost = None;
        }
        self.stage = stage;
        self.span = playback.steps()..playback.steps() + steps;
        self.stage_seconds = 0.0;
    }

    /// The seconds that a fitted point should take.
    fn aim(&self) -> Option<f64> {
        self.method.budget.filter(|_| self.method.fit).map(|budget| FITTED_SHARE * budget)
    }

    fn work(&mut self, playback: &mut Playback, seconds: f64) -> Result<Option<Timing>> {
        let is_over = playback.steps() >= self.span.end;
        match self.stage {
            Stage::Loading(_) => {}
            Stage::RunUp if is_over => {
                self.go_back_to_start(playback)?;
                Self::take_keys(playback, &self.point.scene)?;
                self.spent = 0.0;
                self.begin(Stage::WarmUp, playback, self.method.warm_up);
            }
            Stage::RunUp => {
                Self::take_keys(playback, &self.point.run_up)?;
                self.burst(playback, self.span.end, false, seconds)?;
            }
            Stage::WarmUp if is_over => self.end_warm_up(playback),
            Stage::WarmUp => {
                let seconds = self.aim().map_or(seconds, |aim| seconds.min(0.05 * aim));
                self.burst(playback, self.span.end, true, seconds)?;
                if let Some((aim, cost)) = self.aim().zip(self.step_cost).filter(|_| self.repeats.is_empty()) {
                    let taken = playback.steps() - self.span.start;
                    self.method.warm_up = self.method.warm_up.min(taken.max((0.05 * aim / cost) as u64));
                    self.span.end = self.span.start + self.method.warm_up;
                }
            }
            Stage::Timed if is_over => self.end_repeat(playback),
            Stage::Timed => self.burst(playback, self.span.end, true, seconds)?,
            Stage::Profile { .. } => return self.profile(playback, seconds),
        }
        Ok(None)
    }

    /// Undoes the steps that an earlier variant took after the run-up. The first variant keeps a copy of the state.
    fn go_back_to_start(&mut self, playback: &mut Playback) -> Result<()> {
        match &self.at_start {
            Some((step, snapshot)) if *step == self.point.start_step => playback.restore(snapshot)?,
            _ => {
                self.at_start = None;
                if playback.steps() == self.point.start_step && playback.state_bytes() <= self.gpu.tuning().rewind_bytes
                {
                    self.at_start = Some((playback.steps(), playback.snapshot()?));
                }
            }
        }
        Ok(())
    }

    /// Gives the playback the keys of the run-up or of the point.
    fn take_keys(playback: &mut Playback, wanted: &Scene) -> Result<()> {
        if playback.scene().settings == wanted.settings {
            return Ok(());
        }
        playback.change(|scene| {
            scene.settings = wanted.settings.clone();
            Ok(())
        })
    }

    fn end_warm_up(&mut self, playback: &Playback) {
        if let Some((aim, cost)) = self.aim().zip(self.step_cost).filter(|_| self.repeats.is_empty()) {
            self.method.steps = ((0.2 * aim / cost) as u64).clamp(1, self.method.steps);
        }
        let is_done = self.repeats.len() >= self.method.repeats as usize;
        let stage = if is_done {
            Stage::Profile { first_step: playback.steps(), laps: Vec::new(), bytes: Vec::new() }
        } else {
            Stage::Timed
        };
        self.begin(stage, playback, self.method.steps);
    }

    fn end_repeat(&mut self, playback: &Playback) {
        self.repeats.push(1e3 * self.stage_seconds / self.method.steps as f64);
        if let Some(aim) = self.aim() {
            // A median needs three repeats, so the first three may exceed the aim.
            let limit = if self.repeats.len() < 3 { 2.0 * aim } else { aim };
            let another = self.stage_seconds * (2.0 + self.method.warm_up as f64 / self.method.steps as f64);
            if self.spent + another > limit {
                self.method.repeats = self.repeats.len() as u32;
            }
        }
        let is_done = self.repeats.len() >= self.method.repeats as usize;
        if self.point.start_step > 0 || (is_done && self.method.fit) {
            self.end_warm_up(playback);
        } else {
            self.stage = load(&self.gpu, &self.point.scene);
        }
    }

    /// Takes steps towards `end` for about `seconds`.
    fn burst(&mut self, playback: &mut Playback, end: u64, may_draw: bool, seconds: f64) -> Result<()> {
        if let (Some(size), None) = (self.point.picture, &self.viewport) {
            self.viewport = Some(Viewport::new(&self.gpu, size, playback.opening_camera())?);
        }
        let mut viewport = self.viewport.as_mut().filter(|_| may_draw);
        let slices = self.slice_cost.map_or(1, |cost| (seconds / cost) as u32).max(1);
        // A shared run-up is measured after each point, which may find that it has converged.
        playback.go_past_convergence();
        self.gpu.wait(None)?;
        let (began, first_step, mut done) = (Instant::now(), playback.steps(), 0);
        while done < slices && playback.steps() < end {
            done +=
                playback.work_waiting(if viewport.is_some() { 1 } else { end - playback.steps() }, slices - done)?;
            if let Some(viewport) = viewport.as_mut().filter(|_| !playback.is_mid_step()) {
                playback.draw(viewport, 0.0, None)?;
            }
        }
        playback.finish()?;
        let took = began.elapsed().as_secs_f64();
        self.stage_seconds += took;
        // The first step of a run may compile kernels.
        let is_typical = self.slice_cost.is_some() && first_step > self.span.start;
        if is_typical && playback.steps() > first_step {
            let has_whole_steps = u64::from(done) == playback.steps() - first_step;
            let whole_stage = self.stage_seconds / (playback.steps() - self.span.start) as f64;
            self.step_cost = Some(if has_whole_steps { took / f64::from(done) } else { whole_stage });
        }
        self.slice_cost = Some(took / f64::from(done.max(1)));
        Ok(())
    }

    /// Advances towards the next profiled step, and times the passes of that step. The profiled steps are spread evenly
    /// through the run.
    fn profile(&mut self, playback: &mut Playback, seconds: f64) -> Result<Option<Timing>> {
        let Stage::Profile { first_step, laps, bytes } = &self.stage else { return Ok(None) };
        let (wanted, taken) = (self.method.steps.min(PROFILED_STEPS), laps.len() as u64);
        let due = first_step + (2 * taken + 1) * self.method.steps / (2 * wanted);
        if taken == wanted && playback.steps() >= self.span.end {
            let (passes, mut bytes) = (PassTimes::mean(laps), PassBytes::mean(bytes));
            bytes.0.retain(|(pass, _)| passes.get(pass).is_some());
            // This is also what finds a run that has blown up.
            let measurements = playback.measurements()?;
            return Ok(Some(Timing {
                passes,
                bytes,
                passes_by_wall_time: playback.stopwatch.uses_wall_time(),
                workgroups: Some(playback.simulation().workgroups().into()),
                measurements: if playback.steps() == self.last_step { measurements } else { Vec::new() },
                fitted: self.method.fit.then_some((self.method.steps, self.repeats.len() as u64)),
                notices: playback.notices(),
                ..Timing::new(self.repeats.clone())
            }));
        }
        if playback.steps() < due {
            return self.burst(playback, due.min(self.span.end), false, seconds).map(|()| None);
        }
        playback.stopwatch.allow_waiting();
        self.drawing.allow_waiting();
        let moved = TrafficCounter::count_now(&self.gpu, playback.simulation())?;
        playback.time_next_step();
        self.burst(playback, due + 1, false, seconds)?;
        if let Stage::Profile { laps, bytes, .. } = &mut self.stage
            && playback.steps() > due
        {
            if let Some(viewport) = &mut self.viewport {
                playback.draw(viewport, 0.0, Some(&mut self.drawing))?;
                playback.finish()?;
            }
            let both = [playback.take_step_times(), self.drawing.take_lap()];
            laps.push(PassTimes(both.into_iter().flatten().flat_map(|lap| lap.0).collect()));
            bytes.push(moved);
        }
        Ok(None)
    }

    /// The reason to give the point up, if it has exceeded its budget or clearly will.
    fn overrun(&self) -> Option<String> {
        // A point that has finished its repeats is nearly done, so it is never given up.
        let budget = self.method.budget.filter(|_| self.repeats.len() < self.method.repeats as usize)?;
        let left_in_stage = self.span.end.saturating_sub(self.playback.as_ref().map_or(0, Playback::steps)) as f64;
        let run = (self.method.warm_up + self.method.steps) as f64;
        let (limit, steps_left) = match self.stage {
            Stage::RunUp => (RUN_UP_BUDGETS * budget, left_in_stage),
            Stage::WarmUp | Stage::Timed if !self.method.fit => {
                let later_runs = (self.method.repeats as usize).saturating_sub(self.repeats.len() + 1);
                (budget, left_in_stage + run * later_runs as f64)
            }
            _ => (budget, 0.0),
        };
        let cost = self.step_cost.filter(|_| self.stage_seconds > SHORTEST_USEFUL_BURST).unwrap_or_default();
        let forecast = self.spent + cost * steps_left;
        let budget =
            format!("over the time budget of {} s", if limit < 1.0 { limit } else { (10.0 * limit).round() / 10.0 });
        match self.stage {
            _ if self.spent <= limit && forecast <= 1.5 * limit => None,
            Stage::RunUp => Some(format!("getting to step {} would be {budget}", grouped(self.point.start_step))),
            _ if self.spent > limit => Some(budget),
            _ => Some(format!("{budget}: it would take about {} s", rounded(forecast))),
        }
    }
}
