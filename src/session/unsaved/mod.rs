//! Work that has not been saved. It is written to a draft as it is done, so neither quitting nor a crash loses it, and
//! nobody has to be asked whether to save.

mod drafts;
mod run;
mod waiting;

use std::path::{Path, PathBuf};

pub(crate) use self::drafts::{Change, Draft};
pub(super) use self::drafts::{Heading, OpenDraft};
use self::run::FollowedRun;
pub(super) use self::waiting::{QUIET_TIME, Waiting};
use super::messages::Messages;
use super::open_scene::OpenScene;
use crate::Result;
use crate::error::failure;
use crate::lesson::built_in_lesson;
use crate::platform::files;
use crate::sims::built_in_scene;

#[derive(Default)]
pub(crate) struct Unsaved {
    /// None where nothing is to be written.
    folder: Option<PathBuf>,
    /// The controlled run, and the one beside it.
    runs: [Option<FollowedRun>; 2],
    pub(crate) offers: Vec<Draft>,
    /// Whether the user has been told that a draft could not be written. Once is enough.
    has_warned: bool,
}

/// What identifies a scene from one start to the next.
fn origin_of(name_or_path: &Path) -> String {
    let is_built_in = built_in_scene(name_or_path).is_some() || built_in_lesson(name_or_path).is_some();
    let whole = if is_built_in { None } else { files::resolved(name_or_path) };
    whole.as_deref().unwrap_or(name_or_path).to_string_lossy().into_owned()
}

impl Unsaved {
    pub(crate) fn drafts(&self) -> Vec<Draft> {
        self.folder.as_deref().map(Draft::all_in).unwrap_or_default()
    }

    /// Whether the controlled run has work that is in no file of the user's.
    pub(crate) fn has_changes(&self) -> bool {
        self.runs[0].as_ref().is_some_and(|run| run.change().is_some())
    }

    /// Whether a run has work that is not yet in its draft.
    pub(super) fn has_unkept_work(&self) -> bool {
        self.runs.iter().flatten().any(|run| run.is_waiting() && run.change().is_some())
    }

    /// The draft at this path, if it is one.
    pub(super) fn draft_at(&self, path: &Path) -> Option<Draft> {
        self.folder.as_ref().filter(|folder| path.starts_with(folder)).and_then(|_| Draft::read(path))
    }

    /// Offers the newest draft of this scene, unless it has been dismissed.
    pub(super) fn offer_for(&mut self, opened: &Path) {
        let origin = origin_of(opened);
        let newest = self.drafts().into_iter().find(|draft| draft.heading.origin == origin);
        self.offers = newest.into_iter().filter(|draft| !draft.is_dismissed()).collect();
    }

    /// Stops offering the draft at this path, in this window and in later ones.
    pub(super) fn hide_offer(&mut self, path: &Path) {
        self.offers.extract_if(.., |draft| draft.path == path).for_each(|draft| draft.dismiss());
    }

    /// Stops following the runs, since they are being replaced. Their drafts stay.
    pub(super) fn let_go(&mut self) {
        self.runs = [None, None];
    }

    pub(super) fn swap_runs(&mut self) {
        self.runs.swap(0, 1);
    }

    /// The seconds after which a window that is standing still needs a frame, to write a draft.
    pub(crate) fn wanted_frame(&self) -> Option<f32> {
        self.runs.iter().flatten().any(FollowedRun::is_waiting).then_some(QUIET_TIME as f32)
    }

    /// Keeps unsaved work in this folder from now on, and offers the newest that is there, of this scene and of any.
    pub(super) fn keep_in(&mut self, folder: PathBuf, open: &OpenScene, messages: &mut Messages) {
        self.folder = Some(folder);
        self.offer_for(&open.origin);
        let newest = self.drafts().into_iter().next();
        let newest = newest.filter(|draft| !draft.is_dismissed() && !self.offers.contains(draft));
        self.offers.extend(newest);
        self.follow(open, 0.0, messages);
    }

    /// Takes note of any change to the scenes, `elapsed` seconds after the last call.
    pub(super) fn follow(&mut self, open: &OpenScene, elapsed: f64, messages: &mut Messages) {
        let Some(folder) = self.folder.clone() else { return };
        let scenes = [Some(open.runs.controlled.scene()), open.runs.iter().nth(1).map(|run| run.scene())];
        let mut outcome = Ok(());
        for (index, scene) in scenes.into_iter().enumerate() {
            match (scene, &mut self.runs[index]) {
                (Some(scene), Some(run)) => outcome = outcome.and(run.follow(scene, elapsed)),
                (Some(scene), None) => {
                    let run = FollowedRun::new(folder.clone(), origin_of(&open.origin), open.title(), scene, None);
                    self.runs[index] = Some(run);
                }
                (None, run) => *run = None,
            }
        }
        self.warn_once_if_not_kept(outcome, messages);
    }

    /// Writes every change that is still waiting.
    pub(super) fn write_now(&mut self, open: &OpenScene, messages: &mut Messages) {
        self.follow(open, 0.0, messages);
        let outcome = self.runs.iter_mut().flatten().map(FollowedRun::write_now).fold(Ok(()), Result::and);
        self.warn_once_if_not_kept(outcome, messages);
    }

    fn warn_once_if_not_kept(&mut self, outcome: Result<()>, messages: &mut Messages) {
        if let Err(error) = outcome
            && !std::mem::replace(&mut self.has_warned, true)
        {
            messages.warn(&failure!("Changes are not being kept, so save the scene before you leave it: {error}"));
        }
    }

    /// The controlled run is now in this file, so its draft is no longer needed.
    pub(super) fn note_saved(&mut self, open: &OpenScene, path: &Path) {
        let Some(folder) = self.folder.clone() else { return };
        let saved = FollowedRun::new(folder, origin_of(path), open.title(), open.runs.controlled.scene(), None);
        if let Some(mut earlier) = self.runs[0].replace(saved) {
            earlier.remove_draft();
        }
    }

    /// The scene that has just been opened has settings that the user chose, and that are in no file.
    pub(super) fn note_unsaved_settings(&mut self) {
        if let Some(run) = &mut self.runs[0] {
            run.note_unsaved_baseline(Change::Settings);
        }
    }

    /// Goes on with a draft whose scene has just been opened, under the name that it came from.
    pub(super) fn take_up(&mut self, draft: Draft, open: &mut OpenScene, messages: &mut Messages) {
        let Some(folder) = self.folder.clone() else { return };
        let heading = draft.heading.clone();
        open.origin = PathBuf::from(&heading.origin);
        self.offers.clear();
        let mut run =
            FollowedRun::new(folder, heading.origin, heading.title, open.runs.controlled.scene(), Some(heading.change));
        // The old draft goes only once this window's own is written.
        let outcome = run.write_now().map(|()| draft.remove());
        self.runs[0] = Some(run);
        self.warn_once_if_not_kept(outcome, messages);
    }
}
