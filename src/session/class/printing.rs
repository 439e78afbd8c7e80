//! Making a handout: each step is started, played to its end for an answer key, and pictured.

use std::path::PathBuf;
use std::time::Duration;

use web_time::Instant;

use crate::gpu::Gpu;
use crate::lesson::Lesson;
use crate::lesson::pages::{self, Handout, Illustration, Observation, PICTURE_SIZE};
use crate::platform::files;
use crate::playback::{Goal, Playback};
use crate::render::Viewport;
use crate::{Result, capture};

/// A job that a command advances in a loop, and the window between frames. It waits for the GPU.
pub(crate) struct Printing {
    lesson: Lesson,
    pub(crate) kind: Handout,
    pub(super) path: PathBuf,
    /// One for each step that is done.
    observations: Vec<Observation>,
    /// The runs of the next step, once they have started.
    runs: Vec<Playback>,
    /// The time steps that a run takes at once. It grows while they are quick.
    stride: u64,
}

impl Printing {
    /// Refuses a `path` that cannot be written, or that the lesson reads.
    pub(crate) fn new(lesson: Lesson, kind: Handout, path: PathBuf) -> Result<Self> {
        lesson.protect_from(&path)?;
        files::check_writable(&path)?;
        Ok(Self { lesson, kind, path, observations: Vec::new(), runs: Vec::new(), stride: 1 })
    }

    /// The time at which the next step is pictured.
    fn end(&self) -> Option<f64> {
        self.lesson.steps.get(self.observations.len())?.until.filter(|_| self.kind == Handout::AnswerKey)
    }

    /// The share of the work that is done.
    pub(crate) fn progress(&self) -> f32 {
        let share = |run: &Playback| self.end().map_or(0.0, |end| (run.time() / end).min(1.0));
        let of_step = self.runs.iter().map(share).sum::<f64>() / self.runs.len().max(1) as f64;
        (self.observations.len() as f32 + of_step as f32) / self.lesson.steps.len() as f32
    }

    /// Works for about this long. Returns whether the file has now been written.
    pub(crate) fn advance(&mut self, gpu: &Gpu, budget: Duration) -> Result<bool> {
        let began = Instant::now();
        while self.observations.len() < self.lesson.steps.len() {
            let number = self.observations.len() + 1;
            self.work(gpu, budget).map_err(|error| error.at(format_args!("step {number}")))?;
            if began.elapsed() >= budget {
                return Ok(false);
            }
        }
        files::write_text(&self.path, &pages::handout(&self.lesson, self.kind, &self.observations)).map(|()| true)
    }

    /// Does the next piece of work on the next step.
    fn work(&mut self, gpu: &Gpu, budget: Duration) -> Result<()> {
        let (step, end) = (&self.lesson.steps[self.observations.len()], self.end().map(Goal::Time));
        if self.runs.is_empty() {
            self.runs = step.start(gpu)?;
            self.stride = 1;
            return Ok(());
        }
        if let Some(end) = end
            && let Some(run) = self.runs.iter_mut().find(|run| !run.has_reached(end) && !run.has_converged())
        {
            let began = Instant::now();
            run.pursue(&[end, Goal::Steps(run.steps() + self.stride)], &|_| ())?;
            run.finish()?;
            self.stride = if began.elapsed() < budget / 2 { 2 * self.stride } else { self.stride.div_ceil(2) };
            return Ok(());
        }
        let mut pictures = Vec::new();
        for run in &mut self.runs {
            // Some colour scales depend on the measurements.
            run.measurements()?;
            let mut viewport = Viewport::new(gpu, PICTURE_SIZE, run.opening_camera())?;
            pictures.push(Illustration::of(&capture::screenshot(gpu, run, &mut viewport, 0.0)?)?);
        }
        let runs: Vec<&Playback> = self.runs.iter().collect();
        let findings = if end.is_some() { step.findings(&runs)? } else { Vec::new() };
        let mut observation = Observation::of(step, &runs, findings);
        observation.pictures = pictures;
        self.observations.push(observation);
        self.runs.clear();
        Ok(())
    }
}
