//! A simulation with its clock, edits and measurements: the one owner of time. The window, `run`
//! and `bench` all drive one of these.

mod pacer;

use std::collections::VecDeque;

pub(crate) use pacer::{Pacer, Speed};

use crate::Result;
use crate::error::{bad_input, failure};
use crate::formats::npy::Array;
use crate::gpu::{Commands, Gpu, PassTimes, ReadbackRing, Stopwatch};
use crate::render::{Camera, Viewport};
use crate::scene::{Applies, Scene};
use crate::sims::{self, Entry, Moment, Simulation};

/// Small submissions let the GPU start while later steps are still being recorded.
const SLICES_PER_SUBMISSION: u32 = 16;
/// Enough to keep the GPU busy, and few enough that progress is true and a stop is prompt.
const SUBMISSIONS_IN_FLIGHT: usize = 4;
const STEPS_PER_SAMPLE: f64 = 10.0;
/// Times that differ by this fraction of a step are the same, since 3 × 0.1 is not 0.3.
const STEP_ROUNDING: f64 = 1e-6;

/// The measurements at one time.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sample {
    pub(crate) time: f64,
    pub(crate) values: Vec<f64>,
}

/// A running scene.
pub struct Playback {
    gpu: Gpu,
    scene: Scene,
    pub(crate) entry: &'static Entry,
    pub(crate) simulation: Box<dyn Simulation>,
    steps: u64,
    /// The steps and time at which the step's length last changed. Time is counted from there,
    /// so that it gathers no rounding.
    epoch: (u64, f64),
    /// Some slices of a step have run, and its last has not.
    mid_step: bool,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
    pub(crate) series: VecDeque<Sample>,
    /// When the next sample is due, if a series is being kept.
    next_sample: Option<f64>,
    samples: ReadbackRing<f64>,
    pub(crate) stopwatch: Stopwatch,
    /// Whether the next step, or the one under way, is timed pass by pass.
    timing: bool,
}

impl Playback {
    /// Starts a scene at time zero.
    pub fn new(gpu: &Gpu, mut scene: Scene) -> Result<Self> {
        let entry = sims::entry(scene.simulation())?;
        let simulation = (entry.start)(gpu, &mut scene)?;
        gpu.check()?;
        Ok(Self {
            gpu: gpu.clone(),
            scene,
            entry,
            simulation,
            steps: 0,
            epoch: (0, 0.0),
            mid_step: false,
            in_flight: VecDeque::new(),
            series: VecDeque::new(),
            next_sample: None,
            samples: ReadbackRing::default(),
            stopwatch: Stopwatch::new(gpu),
            timing: false,
        })
    }

    /// The scene as it now stands.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The steps taken since the start.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The simulated time since the start.
    pub fn time(&self) -> f64 {
        self.epoch.1 + (self.steps - self.epoch.0) as f64 * self.simulation.step_length()
    }

    /// Changes a key while the scene runs. Only keys that describe the start restart it, and a
    /// change that is refused leaves everything as it was.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.change(|scene| scene.set(key, value))
    }

    /// Makes any number of changes to the keys and edits, with one rebuild.
    pub(crate) fn change(&mut self, change: impl FnOnce(&mut Scene) -> Result<()>) -> Result<()> {
        let mut scene = self.scene.clone();
        change(&mut scene)?;
        if scene.settings.differences(&self.scene.settings).any(|param| param.applies == Applies::Restart) {
            return self.restart_with(scene);
        }
        let (now, step_length) = ((self.steps, self.time()), self.simulation.step_length());
        self.simulation.apply(&scene)?;
        if self.simulation.step_length() != step_length {
            self.epoch = now;
        }
        // Times that are still on their way would describe the old settings.
        (self.scene, self.stopwatch, self.timing) = (scene, Stopwatch::new(&self.gpu), false);
        self.gpu.check()
    }

    /// Goes back to time zero, keeping the keys and edits.
    pub fn restart(&mut self) -> Result<()> {
        self.restart_with(self.scene.clone())
    }

    fn restart_with(&mut self, scene: Scene) -> Result<()> {
        let next_sample = self.next_sample.map(|_| 0.0);
        *self = Self { next_sample, ..Self::new(&self.gpu, scene)? };
        Ok(())
    }

    /// Takes this many steps.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        let end = self.steps.saturating_add(steps);
        while self.steps < end {
            self.work(end - self.steps, u32::MAX)?;
        }
        Ok(())
    }

    /// Advances to the first step that is not before `time`.
    pub fn advance_to(&mut self, time: f64) -> Result<()> {
        self.advance(self.steps_until(time))
    }

    pub(crate) fn steps_until(&self, time: f64) -> u64 {
        ((time - self.time()) / self.simulation.step_length() - STEP_ROUNDING).ceil() as u64
    }

    /// Works towards `steps` more steps, and any samples that fall due, for at most `slices` slices.
    pub(crate) fn work(&mut self, steps: u64, slices: u32) -> Result<()> {
        let (gpu, end) = (self.gpu.clone(), self.steps.saturating_add(steps));
        let mut commands = Commands::new(&gpu);
        let (mut unsubmitted_slices, mut unsubmitted_work) = (0, 0);
        for _ in 0..slices {
            let work = if self.next_sample.is_some_and(|due| self.steps_until(due) == 0) && !self.mid_step {
                self.sample(&mut commands)?
            } else if self.steps < end {
                self.step(&mut commands)?
            } else {
                break;
            };
            (unsubmitted_slices, unsubmitted_work) = (unsubmitted_slices + 1, unsubmitted_work + work);
            // The next slice is likely to be as long as this one.
            if unsubmitted_slices == SLICES_PER_SUBMISSION || unsubmitted_work + work > gpu.submission_work {
                self.submit(&mut commands)?;
                (unsubmitted_slices, unsubmitted_work) = (0, 0);
            }
        }
        if unsubmitted_slices > 0 { self.submit(&mut commands) } else { self.collect() }
    }

    fn step(&mut self, commands: &mut Commands<'_>) -> Result<u64> {
        let slice = if self.timing {
            commands.submit();
            let mut timed = Commands::timed(&self.gpu, Some(&mut self.stopwatch));
            let slice = self.simulation.step(&mut timed);
            timed.submit();
            slice?
        } else {
            self.simulation.step(commands)?
        };
        self.mid_step = !slice.is_last;
        if slice.is_last {
            self.steps += 1;
            if std::mem::take(&mut self.timing) {
                self.stopwatch.end_lap();
            }
        }
        Ok(slice.work)
    }

    fn sample(&mut self, commands: &mut Commands<'_>) -> Result<u64> {
        let slice = self.simulation.measure(commands)?;
        if slice.is_last {
            let (time, instruments) = (self.time(), self.simulation.instruments());
            self.samples.request(commands, instruments.buffer, 0..instruments.bytes, time)?;
            let step_length = self.simulation.step_length();
            let interval =
                self.scene.common().series_interval.unwrap_or(STEPS_PER_SAMPLE * step_length).max(step_length);
            let next = (((time + 2.0 * STEP_ROUNDING * step_length) / interval).floor() + 1.0) * interval;
            self.next_sample = self.next_sample.map(|_| next);
        }
        Ok(slice.work)
    }

    fn submit(&mut self, commands: &mut Commands<'_>) -> Result<()> {
        self.in_flight.push_back(commands.submit());
        if self.in_flight.len() > SUBMISSIONS_IN_FLIGHT {
            self.gpu.wait(self.in_flight.pop_front())?;
        }
        self.collect()
    }

    /// Adds the samples that have arrived to the series. One time has one sample, the latest.
    fn collect(&mut self) -> Result<()> {
        while let Some((time, readings)) = self.samples.take()? {
            self.series.pop_back_if(|last| last.time == time);
            self.series.push_back(Sample { time, values: self.simulation.interpret(&readings) });
        }
        Ok(())
    }

    /// Keeps a series of measurements, with one due now.
    pub(crate) fn keep_series(&mut self) {
        self.next_sample = Some(self.time());
    }

    /// Waits until the GPU has done everything, and the series is complete.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.samples.settle(&self.gpu)?;
        self.collect()
    }

    /// Has the next whole step timed pass by pass.
    pub(crate) fn time_next_step(&mut self) {
        self.timing |= !self.mid_step;
    }

    pub(crate) fn take_step_times(&mut self) -> Option<PassTimes> {
        self.stopwatch.take_lap()
    }

    pub(crate) fn is_mid_step(&self) -> bool {
        self.mid_step
    }

    /// Waits for the measurements of the present state, by their names in `summary.json`.
    pub fn measurements(&mut self) -> Result<Vec<(String, f64)>> {
        let kept = self.next_sample.is_some();
        self.advance(self.mid_step.into())?;
        self.keep_series();
        self.work(0, u32::MAX)?;
        self.finish()?;
        let sample = if kept { self.series.back().cloned() } else { self.series.pop_back() };
        self.next_sample = self.next_sample.filter(|_| kept);
        let values = sample.ok_or_else(|| failure!("the measurements never arrived from the GPU"))?.values;
        Ok(self.entry.measures.iter().map(|measure| measure.key.to_owned()).zip(values).collect())
    }

    /// Waits for one field, named as its `.npy` file is, such as `position`.
    pub fn field(&self, name: &str) -> Result<Array> {
        let fields = self.simulation.fields()?;
        let names = fields.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        let found = fields.into_iter().find(|(field, _)| *field == name);
        found
            .map(|(_, array)| array)
            .ok_or_else(|| bad_input!("{} has no field \"{name}\". It has: {names}", self.scene.simulation()))
    }

    /// The camera that the scene opens with.
    pub(crate) fn opening_camera(&self) -> Camera {
        let (bounds, common) = (self.simulation.bounds(), self.scene.common());
        let (yaw, pitch) = if bounds.flat { (90.0, 90.0) } else { (common.camera_yaw, common.camera_pitch) };
        let distance = Camera::distance_to_fit(bounds.radius) / common.camera_zoom;
        Camera { centre: bounds.centre, yaw: yaw.to_radians(), pitch: pitch.to_radians(), distance }
    }

    /// Draws the state as it was `lag` ago, which must be within the last step. It never advances.
    pub(crate) fn draw(
        &mut self,
        viewport: &mut Viewport,
        lag: f64,
        mut stopwatch: Option<&mut Stopwatch>,
    ) -> Result<()> {
        let moment = Moment { time: self.time(), lag: lag.min(self.time()) };
        let mut commands = Commands::timed(&self.gpu, stopwatch.as_deref_mut());
        let drawn = self.simulation.draw(&mut commands, viewport, moment);
        commands.submit();
        drop(commands);
        if let Some(stopwatch) = stopwatch {
            stopwatch.end_lap();
        }
        drawn
    }
}

impl std::fmt::Debug for Playback {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Playback")
            .field("simulation", &self.scene.simulation())
            .field("steps", &self.steps)
            .finish_non_exhaustive()
    }
}
