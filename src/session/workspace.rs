//! What belongs to the user and not to a scene. It outlasts every scene, and the graphics device too.

use std::path::{Path, PathBuf};

use super::captures::Captures;
use super::class::Class;
use super::messages::Messages;
use super::open_scene::OpenScene;
use super::preferences::{Preferences, Store};
use super::preview::Preview;
use super::sketch::Sketch;
use super::sweeps::Sweeps;
use super::unsaved::Unsaved;
use super::workshop::Workshop;
use crate::formats::companions;
use crate::platform::folders::{self, Folders, free_path, with_extension_of};
use crate::platform::{Disk, file_manager, files};
use crate::{Result, lesson};

pub(crate) struct Workspace {
    pub(crate) preferences: Preferences,
    store: Store,
    pub(crate) folders: Folders,
    pub(crate) unsaved: Unsaved,
    pub(crate) class: Class,
    pub(crate) sweeps: Sweeps,
    pub(crate) workshop: Workshop,
    /// The terrain that the user is about to open.
    pub(crate) preview: Option<Preview>,
    pub(crate) sketch: Sketch,
    pub(crate) captures: Captures,
    pub(crate) messages: Messages,
    /// Whether the picture is drawn. It can be turned off to time the simulation alone.
    pub(crate) is_drawing: bool,
}

impl Workspace {
    /// The preferences come from `store`, and are kept there.
    pub(crate) fn new(store: Store, folders: Folders) -> Self {
        Self {
            preferences: store.stored.clone(),
            store,
            workshop: Workshop::new(&folders),
            folders,
            unsaved: Unsaved::default(),
            class: Class::default(),
            sweeps: Sweeps::default(),
            preview: None,
            sketch: Sketch::default(),
            captures: Captures::default(),
            messages: Messages::default(),
            is_drawing: true,
        }
    }

    /// Writes the preferences if they have changed.
    pub(super) fn keep_preferences(&mut self) -> Result<()> {
        self.store.keep(&self.preferences)
    }

    pub(super) fn save_scene(&mut self, open: &OpenScene, path: PathBuf) -> Result<()> {
        let path = with_extension_of(path, "toml");
        let scene = open.runs.controlled.scene_seen_by(&open.camera.current)?;
        scene.save(&path)?;
        // A downloaded scene expects its data beside it, which the browser's own copy of the scene does not have.
        if files::IS_THE_USERS_DISK || scene.files().next().is_none() {
            self.preferences.note_recent(&path);
        }
        self.note_saved(open, path, "scene");
        // The user has never had the files that came inside a lesson.
        let cache = folders::cache();
        let carried = scene.files().filter(|file| cache.as_ref().is_some_and(|cache| file.starts_with(cache)));
        let with_companions = |file: &Path| companions(&Disk, file).chain([file.to_owned()]);
        carried.flat_map(with_companions).try_for_each(|file| file_manager::deliver(&file))
    }

    pub(super) fn save_snapshot(&mut self, open: &mut OpenScene, path: PathBuf) -> Result<()> {
        let path = with_extension_of(path, "shoal");
        let scene = open.runs.controlled.scene_seen_by(&open.camera.current)?;
        open.runs.controlled.save_snapshot_as(&path, scene)?;
        self.preferences.note_recent(&path);
        self.note_saved(open, path, "snapshot");
        Ok(())
    }

    fn note_saved(&mut self, open: &OpenScene, path: PathBuf, what: &str) {
        self.unsaved.note_saved(open, &path);
        self.messages.tell_saved(format!("Saved the {what} as {}", path.display()), &path);
    }

    pub(super) fn save_fields(&mut self, open: &mut OpenScene) -> Result<()> {
        let folder = free_path(&self.folders.documents, &(open.name() + " fields"), "")?;
        files::make_folder(&folder)?;
        open.runs.controlled.write_fields(&folder)?;
        open.runs.controlled.write_series(&folder)?;
        let text = format!("Saved the fields and the latest measurements in {}", folder.display());
        self.messages.tell_saved(text, &folder);
        Ok(())
    }

    /// Does something in the lab. A failure there is only told, and never pauses the user's scene.
    pub(super) fn in_lab(&mut self, work: impl FnOnce(&mut Sweeps, &Folders) -> Result<()>) {
        if let Err(error) = work(&mut self.sweeps, &self.folders) {
            self.messages.warn(&error);
        }
    }

    pub(super) fn cancel_sweep(&mut self) {
        match self.sweeps.cancel() {
            Ok(news) => self.messages.show(news),
            Err(error) => self.messages.warn(&error),
        }
    }

    pub(super) fn export_results(&mut self, path: PathBuf) -> Result<()> {
        self.sweeps.export(&path)?;
        self.messages.tell_saved(format!("Saved {}", path.display()), &path);
        Ok(())
    }

    pub(super) fn copy_lessons(&mut self) -> Result<()> {
        let folder = free_path(&self.folders.documents, "lessons", "")?;
        lesson::copy_built_in(&folder)?;
        let advice = "Edit one in any text editor, then choose File, Open.";
        self.messages.tell_saved(format!("Copied the lessons to {}. {advice}", folder.display()), &folder);
        Ok(())
    }
}
