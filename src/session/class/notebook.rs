//! A student's predictions, notes and results for one lesson.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::kept_report::KeptReport;
use crate::Result;
use crate::capture::{self, Extras, PictureReadback};
use crate::gpu::Gpu;
use crate::lesson::pages::{self, Answers, Entry, Illustration, Observation, PICTURE_SIZE};
use crate::lesson::{Finding, Lesson, Step};
use crate::platform::files;
use crate::playback::Playback;
use crate::render::Viewport;
use crate::session::open_scene::OpenScene;
use crate::session::unsaved::Waiting;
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
    /// Some while the kept report is out of date.
    pub(super) waiting: Option<Waiting>,
    kept: Option<KeptReport>,
    /// The pictures that are on their way from the GPU, each with the index of its step.
    pub(super) exposures: VecDeque<(usize, PictureReadback)>,
}

impl Notebook {
    pub(super) fn new(origin: PathBuf, lesson: Lesson) -> Self {
        let entries = vec![Entry::default(); lesson.steps.len()];
        let exposures = VecDeque::new();
        Self { origin, lesson, entries, has_unsaved_words: false, waiting: None, kept: None, exposures }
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
        self.note_change();
    }

    /// Only a report with typed words is kept. A teacher who clicks through a lesson wants no file of it.
    pub(super) fn note_change(&mut self) {
        if self.has_unsaved_words {
            self.waiting.get_or_insert_default().note_change();
        }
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
                seen.pictures.push(Illustration::of(&picture)?);
            }
            self.note_change();
        }
        Ok(())
    }

    pub(super) fn save(&mut self, student: &str, path: &Path) -> Result<()> {
        self.lesson.protect_from(path)?;
        files::write_text(path, &pages::report(&self.lesson, student, &self.entries))?;
        self.discard_kept_report();
        Ok(())
    }

    pub(super) fn discard_kept_report(&mut self) {
        (self.has_unsaved_words, self.waiting) = (false, None);
        if let Some(kept) = self.kept.take() {
            kept.remove();
        }
    }

    pub(super) fn report_name(&self) -> String {
        format!("{} report", self.lesson.title)
    }

    /// Brings the kept report in this folder up to date.
    pub(super) fn keep(&mut self, student: &str, folder: Option<&Path>) -> Result<()> {
        let (Some(_), Some(folder)) = (self.waiting.take(), folder) else { return Ok(()) };
        let name = self.report_name();
        let kept = match &mut self.kept {
            Some(kept) => kept,
            none => none.insert(KeptReport::create(folder, &name)?),
        };
        kept.write(&pages::report(&self.lesson, student, &self.entries))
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
