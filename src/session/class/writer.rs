//! The lesson that is being written. Like a scene, it goes into a draft soon after each change.

use std::path::{Path, PathBuf};

use crate::Result;
use crate::error::bad_input;
use crate::lesson::{Expect, Lesson, Level, Step, is_lesson};
use crate::platform::files;
use crate::session::open_scene::OpenScene;
use crate::session::unsaved::{Change, Heading, OpenDraft, Waiting};

/// What a lesson says about itself.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cover {
    pub(crate) title: String,
    pub(crate) about: String,
    pub(crate) level: Option<Level>,
    pub(crate) minutes: Option<u32>,
}

impl Cover {
    pub(crate) fn of(lesson: &Lesson) -> Self {
        Self { title: lesson.title.clone(), about: lesson.about.clone(), level: lesson.level, minutes: lesson.minutes }
    }
}

/// A change to the lesson. Each number is the index of a step.
pub(crate) enum Revision {
    SetCover(Cover),
    /// Adds the open scene as the last step.
    AddStep,
    SetStep(usize, Box<Step>),
    /// Gives a step the open scene in place of its own.
    TakeScene(usize),
    /// Swaps a step with the one after it.
    Swap(usize),
    Delete(usize),
    /// Brings back the step that was deleted last.
    Undelete,
}

impl Revision {
    pub(super) fn renumbers(&self) -> bool {
        matches!(self, Self::Swap(_) | Self::Delete(_) | Self::Undelete)
    }
}

pub(crate) struct Writer {
    pub(crate) lesson: Lesson,
    /// Whether the lesson has changed since it was opened or saved.
    pub(crate) is_changed: bool,
    /// Whether the user has saved it in its file, and so need not be asked again before that is replaced.
    pub(crate) owns_its_file: bool,
    /// The steps that were deleted, each with the index that it had.
    pub(crate) deleted: Vec<(usize, Step)>,
    pub(super) waiting: Option<Waiting>,
    draft: Option<OpenDraft>,
}

impl Writer {
    pub(super) fn new(lesson: Lesson) -> Self {
        Self { lesson, is_changed: false, owns_its_file: false, deleted: Vec::new(), waiting: None, draft: None }
    }

    pub(super) fn note_change(&mut self) {
        self.is_changed = true;
        self.waiting.get_or_insert_default().note_change();
    }

    /// Whether anything would be lost with it.
    pub(crate) fn has_unsaved_work(&self) -> bool {
        let Lesson { title, about, steps, .. } = &self.lesson;
        self.is_changed && !(title.is_empty() && about.is_empty() && steps.is_empty())
    }

    pub(super) fn revise(&mut self, revision: Revision, open: &OpenScene) -> Result<()> {
        let lesson = &mut self.lesson;
        let count = lesson.steps.len();
        match revision {
            Revision::SetStep(index, _) | Revision::TakeScene(index) | Revision::Delete(index) if index >= count => {
                return Ok(());
            }
            Revision::Swap(index) if index + 1 >= count => return Ok(()),
            Revision::SetCover(Cover { title, about, level, minutes }) => {
                (lesson.title, lesson.about) = (title, about);
                (lesson.level, lesson.minutes) = (level, minutes);
            }
            Revision::AddStep => {
                let mut step = Step { until: likely_end(open), ..Step::default() };
                take_scene(&mut step, open)?;
                lesson.steps.push(step);
            }
            Revision::SetStep(index, step) => lesson.steps[index] = *step,
            Revision::TakeScene(index) => take_scene(&mut lesson.steps[index], open)?,
            Revision::Swap(index) => lesson.steps.swap(index, index + 1),
            Revision::Delete(index) => self.deleted.push((index, lesson.steps.remove(index))),
            Revision::Undelete => {
                let Some((index, step)) = self.deleted.pop() else { return Ok(()) };
                lesson.steps.insert(index.min(count), step);
            }
        }
        self.note_change();
        Ok(())
    }

    /// The lesson as a class will get it.
    pub(super) fn finished(&self) -> Result<Lesson> {
        if self.lesson.steps.is_empty() {
            return Err(bad_input!("The lesson has no step yet. Set a scene up, and add it as a step"));
        }
        Ok(self.lesson.tidied())
    }

    pub(super) fn save(&mut self, path: PathBuf) -> Result<()> {
        let lesson = Lesson { file: None, ..self.finished()? };
        lesson.protect_from(&path)?;
        files::write_text(&path, &lesson.to_portable_toml()?)?;
        self.lesson.file = Some(path);
        self.is_changed = false;
        self.owns_its_file = true;
        self.remove_draft();
        Ok(())
    }

    fn remove_draft(&mut self) {
        self.waiting = None;
        if let Some(draft) = self.draft.take() {
            draft.remove();
        }
    }

    /// Writes the lesson to its draft in `folder`, if it has unsaved work.
    pub(super) fn write_draft(&mut self, folder: Option<&Path>) -> Result<()> {
        self.waiting = None;
        if !self.has_unsaved_work() {
            self.remove_draft();
            return Ok(());
        }
        let folder = folder.ok_or_else(|| bad_input!("there is no folder for unsaved work"))?;
        let draft = match &mut self.draft {
            Some(draft) => draft,
            none => none.insert(OpenDraft::create(folder, Change::Edits)?),
        };
        let origin = self.lesson.file.clone().unwrap_or_default().display().to_string();
        let heading = Heading { origin, title: self.lesson.tidied().title, change: Change::Edits };
        draft.write(&heading, &self.lesson.to_local_toml()?)
    }
}

/// A scene that has been paused part of the way through is likely to be paused where its step should stop.
fn likely_end(open: &OpenScene) -> Option<f64> {
    let run = &open.runs.controlled;
    let paused_at = (!open.pacer.playing && run.steps() > 0).then(|| run.time());
    let end = paused_at.or(run.scene().common().duration).unwrap_or(run.time());
    (end > 0.0).then(|| round_time(end))
}

/// The time to three significant figures.
pub(crate) fn round_time(time: f64) -> f64 {
    format!("{time:.2e}").parse().unwrap_or(time)
}

/// The step keeps those of its measurements that the new scenes have.
fn take_scene(step: &mut Step, open: &OpenScene) -> Result<()> {
    let runs = open.runs.left_to_right();
    step.scenes = runs.iter().map(|run| run.scene_seen_by(&open.camera.overview())).collect::<Result<_>>()?;
    let own_origin = Some(open.origin.clone()).filter(|origin| !is_lesson(origin));
    step.origin = open.lesson.as_ref().map_or(own_origin, |run| run.step().origin.clone());
    let is_measured = |expect: &Expect| {
        runs.iter().all(|run| run.simulation().measures().iter().any(|measure| measure.key == expect.measure))
    };
    step.expected.retain(|expect| is_measured(expect) && expect.check_sides(runs.len()).is_ok());
    Ok(())
}
