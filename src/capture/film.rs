//! A video made offline: the simulation waits for each frame, so it is smooth on any GPU.

use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

use web_time::Instant;

use super::{Clip, Extras, Recorder, VideoCamera};
use crate::Result;
use crate::gpu::Gpu;
use crate::playback::{DEFAULT_STEP_RATE, Goal, Playback};
use crate::render::Camera;

/// The length of a film when neither the scene's pace nor its number of steps is known.
const FALLBACK_SECONDS: f64 = 10.0;
/// The most slices of work between two checks of the elapsed time.
const LONGEST_STRIDE: u32 = 1024;

/// What to film.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shot {
    pub(crate) camera: Camera,
    pub(crate) size: [u32; 2],
    pub(crate) fps: u32,
    /// The first frame shows the present state, and the last shows this point of the run.
    pub(crate) end: Goal,
    /// The number of frames. By default there are as many as it takes to play at the scene's pace, or until the run
    /// converges.
    pub(crate) frames: Option<NonZeroU32>,
    /// How far the camera goes round, anticlockwise from above, in radians.
    pub(crate) orbit: f32,
}

/// A film being made. Dropping it keeps the frames so far.
pub(crate) struct Film {
    shot: Shot,
    frames: u64,
    /// The steps and time at the first frame.
    start: (u64, f64),
    /// The number of slices of work between two checks of the elapsed time. They take a fraction of the budget.
    stride: u32,
    camera: VideoCamera,
    recorder: Recorder,
}

/// The seconds that the window takes to reach `end` at normal speed.
fn seconds_to(playback: &Playback, end: Goal) -> f64 {
    let steps = |end: u64| end.saturating_sub(playback.steps()) as f64;
    match (end, playback.scene().common().pace, playback.fixed_step()) {
        (Goal::Steps(end), Some(pace), Some(step)) => steps(end) * step / pace,
        (Goal::Steps(end), ..) => steps(end) / DEFAULT_STEP_RATE,
        (Goal::Time(end), Some(pace), _) => (end - playback.time()) / pace,
        (Goal::Time(end), None, Some(step)) => (end - playback.time()) / step / DEFAULT_STEP_RATE,
        (Goal::Time(_), None, None) if playback.has_reached(end) => 0.0,
        (Goal::Time(_), None, None) => FALLBACK_SECONDS,
    }
}

/// A number of steps that will not pass the goal. A goal in time is approached half of the way at a time, because
/// adaptive time steps may grow.
fn steps_towards(playback: &Playback, goal: Goal) -> u64 {
    match goal {
        Goal::Steps(steps) => steps.saturating_sub(playback.steps()),
        Goal::Time(_) if playback.step_length() == 0.0 => 1,
        Goal::Time(time) => ((0.5 * (time - playback.time()) / playback.step_length()) as u64).max(1),
    }
}

impl Film {
    pub(crate) fn start(gpu: &Gpu, playback: &mut Playback, path: &Path, shot: Shot) -> Result<Self> {
        // Without this wait, the time of a run with adaptive steps would be a few frames old.
        playback.finish()?;
        let at_pace = ((seconds_to(playback, shot.end) * f64::from(shot.fps)).round() as u32).saturating_add(1);
        Ok(Self {
            shot,
            frames: shot.frames.map_or(at_pace, NonZeroU32::get).into(),
            start: (playback.steps(), playback.time()),
            stride: 1,
            camera: VideoCamera::new(gpu, shot.size, shot.camera)?,
            recorder: Recorder::start(gpu, path, shot.size, shot.fps)?,
        })
    }

    /// Adds these to every frame.
    pub(crate) fn showing(mut self, extras: Extras) -> Self {
        self.camera.extras = extras;
        self
    }

    /// The fraction of the frames that are taken, from 0 to 1.
    pub(crate) fn progress(&self) -> f64 {
        self.recorder.frames() as f64 / self.frames.max(1) as f64
    }

    /// The last frame, for the window to show.
    pub(crate) fn picture(&self) -> &wgpu::TextureView {
        self.camera.picture()
    }

    /// Works for about `budget`. Returns the clip once it is on the disk.
    pub(crate) fn advance(&mut self, playback: &mut Playback, budget: Duration) -> Result<Option<Clip>> {
        let began = Instant::now();
        if !self.shoot(playback, self.shot.end, budget)? {
            return Ok(None);
        }
        self.recorder.stop(began);
        self.recorder.poll(budget.saturating_sub(began.elapsed()))
    }

    /// Works for about `budget`, going no further than `pause`. Returns whether every frame up to `pause` has been
    /// taken.
    pub(crate) fn shoot(&mut self, playback: &mut Playback, pause: Goal, budget: Duration) -> Result<bool> {
        let began = Instant::now();
        while self.recorder.frames() < self.frames {
            let (due, lag) = self.next_frame(playback);
            if playback.has_reached(due) {
                if self.recorder.has_room(budget.saturating_sub(began.elapsed()))? {
                    self.take_frame(playback, lag)?;
                }
            } else if playback.is_told_to_stop() || (playback.has_converged() && self.shot.frames.is_none()) {
                self.stop();
            } else if playback.has_reached(pause) {
                break;
            } else {
                playback.go_past_convergence();
                self.step(playback, due, pause, budget)?;
            }
            if began.elapsed() >= budget {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The point that the run must reach for the next frame, and how far that frame lags behind that point.
    fn next_frame(&self, playback: &Playback) -> (Goal, f64) {
        let fraction = if self.frames == 1 { 1.0 } else { self.recorder.frames() as f64 / (self.frames - 1) as f64 };
        // A frame cannot be interpolated within an adaptive step.
        let step = playback.fixed_step().unwrap_or_default();
        match self.shot.end {
            Goal::Steps(end) => {
                let steps = fraction * end.saturating_sub(self.start.0) as f64;
                // Rounding may have left a whole number of steps slightly too large.
                let whole = (steps * (1.0 - 4.0 * f64::EPSILON)).ceil();
                (Goal::Steps(self.start.0 + whole as u64), (whole - steps).max(0.0) * step)
            }
            Goal::Time(end) => {
                let time = (1.0 - fraction) * self.start.1 + fraction * end;
                (Goal::Time(time), (playback.time() - time).clamp(0.0, step))
            }
        }
    }

    fn take_frame(&mut self, playback: &mut Playback, lag: f64) -> Result<()> {
        // The last frame stops one frame short of the whole angle, so that a full turn loops smoothly.
        let yaw = self.shot.camera.yaw + self.shot.orbit * self.progress() as f32;
        self.recorder.add(self.camera.shoot(playback, Camera { yaw, ..self.shot.camera }, lag)?)?;
        playback.gpu().wait(None)
    }

    fn step(&mut self, playback: &mut Playback, due: Goal, pause: Goal, budget: Duration) -> Result<()> {
        let began = Instant::now();
        let steps = steps_towards(playback, due).min(steps_towards(playback, pause)).min(self.stride.into());
        if playback.fixed_step().is_some() {
            playback.work_waiting(steps, self.stride)?;
            playback.finish()?;
        } else {
            // Filming must not shorten any step that an unfilmed run would take whole, so the goal for a frame is a
            // number of steps.
            playback.pursue(&[self.shot.end, pause, Goal::Steps(playback.steps() + steps)], &|_| ())?;
        }
        if began.elapsed() > budget / 2 {
            self.stride = self.stride.div_ceil(2);
        } else if steps == u64::from(self.stride) {
            self.stride = LONGEST_STRIDE.min(2 * self.stride);
        }
        Ok(())
    }

    /// Ends the film at the frames so far. [`Self::advance`] then gives the clip.
    pub(crate) fn stop(&mut self) {
        self.frames = self.recorder.frames();
    }

    /// Stops, and leaves no file.
    pub(crate) fn cancel(self) {
        self.recorder.cancel();
    }
}
