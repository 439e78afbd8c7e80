//! The frame rate and the time of each pass, smoothed enough to read.

use crate::Result;
use crate::gpu::{Gpu, PassTimes, Stopwatch};
use crate::playback::{Pacer, Playback};
use crate::render::Viewport;

/// Seconds between timed frames, and between updates of the rates.
const INTERVAL: f64 = 0.4;
/// The share of a new lap in the times that are shown.
const SMOOTHING: f64 = 0.4;

pub(super) struct Meter {
    pub(super) frames_per_second: f64,
    pub(super) steps_per_second: f64,
    pub(super) step: PassTimes,
    pub(super) drawing: PassTimes,
    pub(super) stopwatch: Stopwatch,
    /// Whether `step` was measured since the settings last changed.
    step_is_current: bool,
    /// Seconds, frames and steps since the rates were last updated.
    counted: (f64, u32, u64),
}

impl Meter {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let (step, drawing) = Default::default();
        Self {
            frames_per_second: 0.0,
            steps_per_second: 0.0,
            step,
            drawing,
            stopwatch: Stopwatch::new(gpu),
            step_is_current: false,
            counted: (0.0, 0, 0),
        }
    }

    /// The step may now cost anything, so the pacer must not trust the old time.
    pub(super) fn settings_changed(&mut self) {
        self.step_is_current = false;
    }

    fn is_timed_frame(&self) -> bool {
        self.counted.1 == 0
    }

    /// Advances the playback for one frame, now and then timing a step.
    pub(super) fn advance(&mut self, playback: &mut Playback, pacer: &mut Pacer, elapsed: f64) -> Result<()> {
        while let Some(lap) = playback.take_step_times() {
            self.step = if self.step_is_current { blend(&self.step, lap) } else { lap };
            self.step_is_current = true;
        }
        let (seconds, frames, steps) = &mut self.counted;
        (*seconds, *frames) = (*seconds + elapsed, *frames + 1);
        if *seconds >= INTERVAL {
            (self.frames_per_second, self.steps_per_second) = (f64::from(*frames) / *seconds, *steps as f64 / *seconds);
            self.counted = (0.0, 0, 0);
        }
        if self.is_timed_frame() || !self.step_is_current {
            playback.time_next_step();
        }
        let before = playback.steps();
        pacer.frame(
            playback,
            elapsed,
            self.step_is_current.then(|| self.step.total() / 1e3),
            self.drawing.total() / 1e3,
        )?;
        self.counted.2 += playback.steps().saturating_sub(before);
        Ok(())
    }

    /// Draws a frame, now and then timing it.
    pub(super) fn draw(&mut self, playback: &mut Playback, viewport: &mut Viewport, lag: f64) -> Result<()> {
        while let Some(lap) = self.stopwatch.take_lap() {
            self.drawing = blend(&self.drawing, lap);
        }
        let timed = self.is_timed_frame();
        playback.draw(viewport, lag, timed.then_some(&mut self.stopwatch))
    }
}

/// The new lap's passes, each moved only part of the way from its old time.
fn blend(old: &PassTimes, mut new: PassTimes) -> PassTimes {
    for (label, time) in &mut new.0 {
        *time = old.get(label).map_or(*time, |old| old + SMOOTHING * (*time - old));
    }
    new
}
