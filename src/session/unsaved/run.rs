//! Following the scene of one run, and writing it to a draft soon after it changes.

use std::path::PathBuf;

use super::drafts::Change;
use super::drafts::Heading;
use super::drafts::OpenDraft;
use super::waiting::Waiting;
use crate::Result;
use crate::scene::{Scene, is_of_view};

/// Dropping it writes what is still waiting.
pub(crate) struct FollowedRun {
    folder: PathBuf,
    origin: String,
    title: String,
    /// The scene as it was opened or last saved.
    baseline: Scene,
    /// How the baseline itself differs from any saved file, if it was restored from a draft or made in a preview.
    restored: Option<Change>,
    latest: Scene,
    waiting: Option<Waiting>,
    draft: Option<OpenDraft>,
}

impl FollowedRun {
    /// Its draft will go in `folder`.
    pub(crate) fn new(folder: PathBuf, origin: String, title: String, scene: &Scene, restored: Option<Change>) -> Self {
        let (baseline, latest) = (scene.clone(), scene.clone());
        Self {
            folder,
            origin,
            title,
            baseline,
            restored,
            latest,
            waiting: restored.map(|_| Waiting::default()),
            draft: None,
        }
    }

    pub(super) fn note_unsaved_baseline(&mut self, change: Change) {
        self.restored = Some(change);
        self.waiting.get_or_insert_default();
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    /// Takes note of the scene as it is, `elapsed` seconds after the last call.
    pub(crate) fn follow(&mut self, scene: &Scene, elapsed: f64) -> Result<()> {
        if let Some(waiting) = &mut self.waiting {
            waiting.count(elapsed);
        }
        if scene.edits != self.latest.edits || scene.settings != self.latest.settings {
            self.latest = scene.clone();
            self.waiting.get_or_insert_default().note_change();
        }
        if self.waiting.is_some_and(Waiting::is_due) { self.write_now() } else { Ok(()) }
    }

    /// Another view or another size is no work to keep.
    pub(super) fn change(&self) -> Option<Change> {
        let (latest, baseline) = (&self.latest, &self.baseline);
        if latest.edits != baseline.edits {
            return Some(Change::Edits);
        }
        let is_resized = latest.common().quality != baseline.common().quality;
        let is_no_work = |key: &str| is_of_view(key) || (is_resized && latest.is_sized_by(key));
        let has_settings = latest.settings.differences(&baseline.settings).any(|param| !is_no_work(param.key));
        has_settings.then_some(Change::Settings).max(self.restored)
    }

    pub(crate) fn write_now(&mut self) -> Result<()> {
        if self.waiting.take().is_none() {
            return Ok(());
        }
        let Some(change) = self.change() else {
            self.remove_draft();
            return Ok(());
        };
        let draft = match &mut self.draft {
            Some(draft) => draft,
            none => none.insert(OpenDraft::create(&self.folder, change)?),
        };
        let heading = Heading { origin: self.origin.clone(), title: self.title.clone(), change };
        draft.write(&heading, &self.latest.to_toml_with_sizes(None)?)
    }

    /// For a scene that the user has saved.
    pub(crate) fn remove_draft(&mut self) {
        self.waiting = None;
        if let Some(draft) = self.draft.take() {
            draft.remove();
        }
    }
}

impl Drop for FollowedRun {
    fn drop(&mut self) {
        if let Err(error) = self.write_now() {
            log::warn!("the unsaved changes could not be kept: {error}");
        }
    }
}
