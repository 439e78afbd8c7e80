//! A student's predictions, notes and results for one lesson.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::capture::{self, Extras, PictureReadback};
use crate::gpu::Gpu;
use crate::lesson::pages::{self, Answers, Entry, Observation, PICTURE_SIZE};
use crate::lesson::{Finding, Lesson, Step};
use crate::platform::files;
use crate::platform::folders::free_path;
use crate::playback::Playback;
use crate::render::Viewport;
use crate::session::open_scene::OpenScene;
use crate::sims::Scale;
use crate::words::rounded;

pub(crate) struct Notebook {
    /// The name of the built-in lesson, or the path of its file.
    pub(super) origin: PathBuf,
    pub(super) lesson: Lesson,
    /// One for each step.
    pub(crate) entries: Vec<Entry>,
    /// Whether the student has typed something since the report was last saved.
    pub(super) has_unsaved_words: bool,
    /// The report that was saved without asking, when the window closed or changed its device.
    rescued_as: Option<PathBuf>,
    /// The pictures that are on their way from the GPU, each with the index of its step.
    pub(super) exposures: VecDeque<(usize, PictureReadback)>,
}

impl Notebook {
    pub(super) fn new(origin: PathBuf, lesson: Lesson) -> Self {
        let entries = vec![Entry::default(); lesson.steps.len()];
        Self { origin, lesson, entries, has_unsaved_words: false, rescued_as: None, exposures: VecDeque::new() }
    }

    /// A lesson's file may have been edited since, and answers belong only to the questions that were asked.
    pub(super) fn is_for(&self, origin: &Path, lesson: &Lesson) -> bool {
        let is_alike = |(ours, theirs): (&Step, &Step)| ours.ask == theirs.ask && ours.choices == theirs.choices;
        self.origin == origin
            && self.lesson.steps.len() == lesson.steps.len()
            && self.lesson.steps.iter().zip(&lesson.steps).all(is_alike)
    }

    pub(super) fn has_answers(&self) -> bool {
        self.entries.iter().any(|entry| entry.answers != Answers::default())
    }

    pub(super) fn answer(&mut self, number: usize, answers: Answers) {
        let earlier = std::mem::replace(&mut self.entries[number].answers, answers);
        let now = &self.entries[number].answers;
        self.has_unsaved_words |= earlier.prediction != now.prediction || earlier.notes != now.notes;
    }

    /// Notes what the open lesson's step shows now. Its pictures arrive over the next frames.
    pub(super) fn observe(&mut self, gpu: &Gpu, open: &mut OpenScene) -> Result<()> {
        let Some(lesson) = &open.lesson else { return Ok(()) };
        let (number, runs) = (lesson.number, open.runs.left_to_right());
        let findings = lesson.findings.clone().filter(|findings| !findings.is_empty());
        let entry = &mut self.entries[number];
        entry.seen = Some(Observation::of(lesson.step(), &runs, findings.unwrap_or_else(|| latest_values(&runs))));
        entry.is_finished = lesson.findings.is_some() || lesson.step().until.is_none();

        self.exposures.retain(|(step, _)| *step != number);
        let is_reversed = open.runs.compared.as_ref().is_some_and(|compared| compared.is_left);
        let (camera, lag) = (open.camera.current, open.lag());
        let mut runs: Vec<&mut Playback> = open.runs.iter_mut().collect();
        if is_reversed {
            runs.reverse();
        }
        for run in runs {
            let mut viewport = Viewport::new(gpu, PICTURE_SIZE, camera)?;
            self.exposures
                .push_back((number, capture::begin_screenshot(gpu, run, &mut viewport, lag, &Extras::default())?));
        }
        Ok(())
    }

    /// Takes the pictures that have arrived.
    pub(super) fn collect(&mut self) -> Result<()> {
        while let Some((number, mut readback)) = self.exposures.pop_front() {
            let Some(picture) = readback.try_take()? else {
                self.exposures.push_front((number, readback));
                break;
            };
            if let Some(seen) = &mut self.entries[number].seen {
                seen.pictures.push(picture);
            }
        }
        Ok(())
    }

    pub(super) fn save(&mut self, student: &str, path: &Path) -> Result<()> {
        self.lesson.protect_from(path)?;
        files::write_text(path, &pages::report(&self.lesson, student, &self.entries)?)?;
        self.has_unsaved_words = false;
        Ok(())
    }

    /// Saves the report under this folder, if it has words that would otherwise be lost.
    pub(super) fn rescue(&mut self, student: &str, folder: &Option<PathBuf>) -> Result<()> {
        if !self.has_unsaved_words {
            return Ok(());
        }
        let new_path = || free_path(folder, &format!("{} report", self.lesson.title), "html");
        let path = self.rescued_as.clone().map_or_else(new_path, Ok)?;
        self.save(student, &path).map(|()| self.rescued_as = Some(path))
    }

    /// Whether the student has typed something that is in no report that they chose to save.
    pub(super) fn awaits_saving(&self) -> bool {
        self.has_unsaved_words || self.rescued_as.is_some()
    }

    pub(super) fn discard_rescued_report(&mut self) {
        self.rescued_as.take().iter().for_each(|path| files::discard(path));
    }
}

/// The results of a step that points at no measurement of its own.
fn latest_values(runs: &[&Playback]) -> Vec<Finding> {
    let sides: &[&str] = if runs.len() == 1 { &[""] } else { &[" on the left", " on the right"] };
    let mut findings = Vec::new();
    for (run, side) in runs.iter().zip(sides) {
        for (column, measure) in run.simulation().measures().into_iter().enumerate() {
            if let Some([_, value]) = run.history(column).pop().filter(|_| measure.scale != Scale::Unplotted) {
                let words = format!("{}{side}: {} {}", measure.label, rounded(value), measure.unit);
                findings.push(Finding { words, is_as_expected: true });
            }
        }
    }
    findings
}
