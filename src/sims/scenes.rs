//! Finding a scene: built in, in a file, or made round a data file.

use std::borrow::Cow;
use std::path::Path;

use include_dir::{Dir, include_dir};

use super::REGISTRY;
use super::shallow::challenge::fix_challenge;
use super::shallow::town;
use crate::Result;
use crate::error::bad_input;
use crate::formats::terrain::Overlay;
use crate::formats::{self, snapshot};
use crate::platform::{Disk, files};
use crate::scene::{Scene, Schema};
use crate::words::nearest;

static SCENES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/scenes");

/// A built-in scene that is small and plain enough for any adapter. It is the default of `shoal bench`, and the
/// window falls back on it when another scene cannot be started.
pub(crate) const PLAIN_SCENE: &str = "classic";

/// Hides the labels that the scene's simulation draws over its picture, if it draws any.
pub(crate) fn hide_labels(scene: &mut Scene) -> Result<()> {
    const KEY: &str = "view.labels";
    if scene.settings.get(KEY).is_ok() { scene.set(KEY, "false") } else { Ok(()) }
}

/// The name and text of each built-in scene. A simulation with no showcase among the files gets one that has its
/// defaults.
fn built_in_files() -> impl Iterator<Item = (&'static str, Cow<'static, str>)> {
    let files =
        SCENES.files().filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?.into())));
    let bare = REGISTRY.iter().map(|entry| (entry.schema.simulation, entry.title));
    let bare = bare.filter(|(name, _)| !SCENES.contains(format!("{name}.toml")));
    files.chain(bare.map(|(name, title)| (name, format!("simulation = {name:?}\ntitle = {title:?}").into())))
}

/// Every built-in scene with its name, by simulation, each showcase first.
pub(crate) fn built_in_scenes() -> Result<Vec<(&'static str, Scene)>> {
    let mut scenes = built_in_files()
        .map(|(name, text)| Ok((name, Scene::parse(&text, Path::new("."))?)))
        .collect::<Result<Vec<_>>>()?;
    scenes.sort_by_key(|(name, scene)| {
        let place = REGISTRY.iter().position(|entry| entry.schema.simulation == scene.simulation());
        (place, *name != scene.simulation(), *name)
    });
    Ok(scenes)
}

/// The text of the built-in scene that has this name.
pub(crate) fn built_in_scene(name: &Path) -> Option<Cow<'static, str>> {
    built_in_files().find(|(own, _)| name.as_os_str().eq_ignore_ascii_case(own)).map(|(_, text)| text)
}

/// The keys that name a file which lies over a terrain.
pub(crate) const OVERLAY_KEYS: [&str; 2] = [town::IMAGE, town::BUILDINGS];

/// The one of those keys that takes this file, if the file can be meant for nothing else.
pub(crate) fn key_of_overlay(path: &Path) -> Option<&'static str> {
    Some(match Overlay::of_file(&Disk, path)? {
        Overlay::Image => town::IMAGE,
        Overlay::Outlines => town::BUILDINGS,
    })
}

impl Scene {
    /// Opens a built-in scene by its name, or else a scene file, a snapshot, or a data file such as a terrain.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self> {
        let path = name_or_path.as_ref();
        if let Some(text) = built_in_scene(path) {
            return Self::parse(&text, Path::new("."));
        }
        if !files::is_file(path) && path.extension().is_none() && path.components().count() == 1 {
            let likely = nearest(&path.to_string_lossy(), built_in_files().map(|(name, _)| name)).unwrap_or_default();
            return Err(bad_input!(
                "there is no scene or file \"{}\". Did you mean \"{likely}\"? `shoal list` shows the built-in scenes",
                path.display()
            ));
        }
        let (start, folder) = (files::read_start(path)?, path.parent().unwrap_or(path));
        if snapshot::is_snapshot(&start) {
            let scene =
                snapshot::decode_heading(files::open(path)?).and_then(|heading| Self::parse(&heading.scene, folder));
            let mut scene = scene.map_err(|error| error.at(path.display()))?;
            return scene.set("snapshot", &path.to_string_lossy()).map(|()| scene);
        }
        if let Some(scene) = REGISTRY.iter().rev().find_map(|entry| (entry.opens)(path, &start)) {
            return scene;
        }
        let wanted =
            "a scene, a snapshot, a GeoTIFF, a NetCDF file, a PNG, an STL or OBJ mesh, a .npy array or a .raw volume";
        formats::foreign::refuse_unless_text(path, &start, wanted).map_err(|error| error.at(path.display()))?;
        // A pipe can be read only once.
        let text =
            if (start.len() as u64) < files::START { formats::text(&start) } else { files::read_text(path)?.into() };
        Self::parse(&text, folder).map_err(|error| error.at(path.display()))
    }

    /// Reads the text of a scene file. File names in it start from `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        let schemas: Vec<&'static Schema> = REGISTRY.iter().map(|entry| &entry.schema).collect();
        let mut scene = Self::from_toml(text, folder, &schemas)?;
        fix_challenge(&mut scene)?;
        Ok(scene)
    }
}
