//! Where the class has got to in a lesson.

use std::path::PathBuf;

use super::open_scene::OpenScene;
use super::runs::{ComparedRun, Runs};
use crate::Result;
use crate::error::failure;
use crate::gpu::Gpu;
use crate::lesson::{Finding, Lesson, Step};
use crate::playback::{Goal, Pacer, Playback};

pub(crate) struct LessonRun {
    pub(crate) lesson: Lesson,
    /// The index of the present step.
    pub(crate) number: usize,
    /// What was measured, once the step has run to its end.
    pub(crate) findings: Option<Vec<Finding>>,
    /// Whether the runs have reached the end of the step, and their last measurements have yet to arrive.
    pub(super) is_measuring: bool,
    /// Whether the findings have gone into the student's notebook.
    pub(super) is_noted: bool,
}

impl LessonRun {
    pub(super) fn new(lesson: Lesson, number: usize) -> Self {
        Self { lesson, number, findings: None, is_measuring: false, is_noted: false }
    }

    pub(crate) fn step(&self) -> &Step {
        &self.lesson.steps[self.number]
    }

    /// Starts the step's one or two runs. Of two, the right one is controlled.
    pub(super) fn start_runs(&self, gpu: &Gpu) -> Result<Runs> {
        let mut started = self.step().start(gpu)?;
        let controlled = started.pop().ok_or_else(|| failure!("this step of the lesson has no scene"))?;
        Ok(Runs::new(controlled, started.pop().map(|left| ComparedRun::new(left, true))))
    }

    /// Starts the step as a scene of its own, which waits if the step asks a question.
    pub(super) fn open(self, gpu: &Gpu, origin: PathBuf) -> Result<OpenScene> {
        let mut open = OpenScene::new(gpu, origin, self.start_runs(gpu)?);
        open.pacer.playing = self.step().ask.is_none();
        open.pacer.stop = self.step().until.unwrap_or(f64::INFINITY);
        open.lesson = Some(self);
        Ok(open)
    }

    /// Stops the runs at the end of the step, and measures the outcome there. They may then go on.
    pub(super) fn watch(&mut self, runs: &mut Runs, pacer: &mut Pacer) -> Result<()> {
        let Some(until) = self.step().until else { return Ok(()) };
        let was_measuring = std::mem::take(&mut self.is_measuring);
        if !runs.iter().all(|run| run.has_reached(Goal::Time(until))) {
            self.findings = None;
            pacer.stop = until;
            return Ok(());
        }
        if self.findings.is_none() {
            pacer.halt();
            for run in runs.iter_mut() {
                if !was_measuring {
                    run.keep_series();
                }
                run.work_until(until, run.is_mid_step().into(), run.slices_for_a_frame(1))?;
            }
            let is_unfinished = |run: &Playback| run.is_mid_step() || run.is_sample_due() || run.is_reading_back();
            self.is_measuring = runs.iter().any(is_unfinished);
            if self.is_measuring {
                return Ok(());
            }
            let as_finding = |error: crate::Error| vec![Finding { words: error.to_string(), is_as_expected: false }];
            self.is_noted = false;
            self.findings = Some(self.step().findings(&runs.left_to_right()).unwrap_or_else(as_finding));
        }
        pacer.stop = f64::INFINITY;
        Ok(())
    }
}
