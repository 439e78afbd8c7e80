//! The frame rate and the time of each pass, smoothed enough to read.

use crate::Result;
use crate::gpu::{Fence, Gpu, PassTimer, PassTimes, Span};
use crate::playback::Playback;
use crate::render::Viewport;

/// Seconds between timed frames, and between updates of the rates.
const INTERVAL: f64 = 0.4;
/// The share of a new lap in the times that are shown.
const SMOOTHING: f64 = 0.4;
/// The wall clock can make a batch seem far too quick, and the next frame would then take far too many steps. So one
/// batch lowers the cost of a step by at most this factor.
const STEEPEST_FALL: f64 = 4.0;

pub(crate) struct Timings {
    gpu: Gpu,
    pub(crate) frames_per_second: f64,
    pub(crate) steps_per_second: f64,
    pub(crate) step: PassTimes,
    pub(crate) drawing: PassTimes,
    pub(crate) stopwatch: PassTimer,
    /// Whether `step` was measured since the settings last changed.
    step_is_current: bool,
    /// A lap that arrives just after a change may be of a step from before it. None can once the GPU has passed this.
    last_change: Option<Fence>,
    /// Whether `step` is certain to hold nothing from before the last change.
    step_is_settled: bool,
    /// The seconds that a step took among all those of one frame. It is measured only on an adapter with no timestamps,
    /// where `step` includes a submission for each pass and so overstates the cost of a short step many times.
    batched_step: Option<f64>,
    /// The steps of one frame, with their number, while they are being timed for `batched_step`.
    batch: Option<(Span, u64)>,
    /// Seconds, frames and steps since the rates were last updated.
    counted: (f64, u32, u64),
}

impl Timings {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let (step, drawing) = Default::default();
        Self {
            gpu: gpu.clone(),
            frames_per_second: 0.0,
            steps_per_second: 0.0,
            step,
            drawing,
            stopwatch: PassTimer::new(gpu),
            step_is_current: false,
            last_change: None,
            step_is_settled: false,
            batched_step: None,
            batch: None,
            counted: (0.0, 0, 0),
        }
    }

    /// The step may now cost anything, so the pacer must not trust the old time.
    pub(crate) fn settings_changed(&mut self) {
        self.step_is_current = false;
        self.step_is_settled = false;
        self.last_change = Some(Fence::new(&self.gpu));
        self.batched_step = None;
        self.batch = None;
    }

    /// Whether `step` was measured with the present settings alone.
    pub(super) fn is_step_settled(&self) -> bool {
        self.step_is_settled
    }

    /// The seconds that a step takes on the GPU, once that is known.
    pub(super) fn step_cost(&self) -> Option<f64> {
        let timed = self.step_is_current.then(|| self.step.total() / 1e3)?;
        Some(self.batched_step.map_or(timed, |batched| batched.min(timed)))
    }

    fn is_timed_frame(&self) -> bool {
        self.counted.1 == 0
    }

    /// Counts a frame, and takes in the times of the playback's steps that have arrived.
    pub(super) fn begin_frame(&mut self, playback: &mut Playback, elapsed: f64) {
        let is_past_change = self.last_change.as_ref().is_none_or(Fence::is_passed);
        while let Some(lap) = playback.take_step_times() {
            self.step = if self.step_is_settled { blend(&self.step, lap) } else { lap };
            self.step_is_current = true;
            self.step_is_settled = self.last_change.is_none();
        }
        self.last_change.take_if(|_| is_past_change);
        let (seconds, frames, steps) = &mut self.counted;
        (*seconds, *frames) = (*seconds + elapsed, *frames + 1);
        if *seconds >= INTERVAL {
            (self.frames_per_second, self.steps_per_second) = (f64::from(*frames) / *seconds, *steps as f64 / *seconds);
            self.counted = (0.0, 0, 0);
        }
        if let Some((span, steps)) = &self.batch
            && let Some(duration) = span.duration()
        {
            let least = self.step_cost().unwrap_or_default() / STEEPEST_FALL;
            self.batched_step = Some((duration.as_secs_f64() / *steps as f64).max(least));
            self.batch = None;
        }
    }

    /// Has `advance` take the steps of one frame, and now and then times them.
    pub(super) fn time_steps<T>(&mut self, playback: &mut Playback, advance: impl FnOnce(&mut Playback) -> T) -> T {
        if self.is_timed_frame() || !self.step_is_current {
            playback.time_next_step();
        }
        let is_due = self.counted.1 == 1 && self.step_is_current && self.batch.is_none();
        let (before, was_mid_step) = (playback.steps(), playback.is_mid_step());
        let (span, advanced) = if is_due && !self.gpu.has_sound_timestamps() {
            let (span, advanced) = Span::of(&self.gpu, || advance(playback));
            (Some(span), advanced)
        } else {
            (None, advance(playback))
        };
        let steps = playback.steps().saturating_sub(before);
        self.counted.2 += steps;
        match span {
            Some(span) if steps > 0 && !was_mid_step => self.batch = Some((span, steps)),
            Some(_) => self.batched_step = None,
            None => {}
        }
        advanced
    }

    /// Draws a frame, now and then timing it.
    pub(crate) fn draw(&mut self, playback: &mut Playback, viewport: &mut Viewport, lag: f64) -> Result<()> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::own_gpu;
    use crate::scene::Scene;

    #[test]
    fn a_lap_from_before_a_change_does_not_settle_the_times() {
        let gpu = own_gpu(true);
        let mut scene = Scene::open("classic").unwrap();
        scene.set_all([("count", "10"), ("half_width", "10")]).unwrap();
        let (mut playback, mut timings) = (Playback::new(&gpu, scene).unwrap(), Timings::new(&gpu));
        for is_changed_meanwhile in [true, false] {
            playback.time_next_step();
            playback.advance(1).unwrap();
            if is_changed_meanwhile {
                timings.settings_changed();
            }
            gpu.wait(None).unwrap();
            timings.begin_frame(&mut playback, 0.01);
            assert_eq!(timings.is_step_settled(), !is_changed_meanwhile);
        }
    }

    #[test]
    fn without_timestamps_the_submissions_for_each_pass_are_not_taken_for_the_cost_of_a_step() {
        let gpu = own_gpu(true);
        let mut scene = Scene::open("classic").unwrap();
        scene.set_all([("count", "10"), ("half_width", "10")]).unwrap();
        let (mut playback, mut timings) = (Playback::new(&gpu, scene).unwrap(), Timings::new(&gpu));
        // As if the round trips of a timed step had taken a minute.
        (timings.step, timings.step_is_current) = (PassTimes(vec![("search".into(), 60e3)]), true);
        timings.begin_frame(&mut playback, 0.01);
        timings.time_steps(&mut playback, |playback| playback.work(1, 1)).unwrap();
        gpu.wait(None).unwrap();
        timings.begin_frame(&mut playback, 0.01);
        assert!(timings.step.total() == 60e3 && timings.step_cost().is_some_and(|seconds| seconds < 60.0));
        timings.settings_changed();
        assert_eq!(timings.step_cost(), None);
    }
}
