//! The list of simulations, and how a scene is found.

use std::path::Path;

use include_dir::{Dir, include_dir};

use super::{Simulation, Tool, boids, coast, lattice, water};
use crate::Result;
use crate::error::bad_input;
use crate::formats::{self, file, snapshot};
use crate::gpu::Gpu;
use crate::scene::{Scene, Schema};
use crate::words::nearest;

pub(crate) static REGISTRY: &[&Entry] = &[&boids::ENTRY, &water::ENTRY, &coast::ENTRY, &lattice::ENTRY];

static SCENES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/scenes");

/// What is known of a simulation before it runs. Its showcase scene has its name.
pub(crate) struct Entry {
    pub(crate) schema: Schema,
    pub(crate) title: &'static str,
    /// Its rule or its equations, in a few lines. Those that are indented are formulas.
    pub(crate) how_it_works: &'static str,
    /// Of length and of time.
    pub(crate) units: [&'static str; 2],
    pub(crate) tools: &'static [Tool],
    /// The keys whose controls stand first, unless the scene names others.
    pub(crate) controls: &'static str,
    /// What a click with no tool does.
    pub(crate) probe_help: &'static str,
    /// The scene for a data file of this name and content. Later simulations in the registry are asked first.
    pub(crate) opens: fn(&Path, &[u8]) -> Option<Result<Scene>>,
    /// The largest sizes that fit an adapter, in words.
    pub(crate) capacity: fn(&Gpu) -> String,
    /// Does the slow part of starting that needs only the adapter's limits, such as reading a terrain.
    pub(crate) load: fn(&Gpu, &Scene) -> Result<Start>,
}

/// The scene with this text, and a data file in one of its keys.
pub(super) fn scene_around(path: &Path, key: &str, text: &str) -> Result<Scene> {
    let mut scene = Scene::parse(text, Path::new("."))?;
    scene.set(key, &path.to_string_lossy())?;
    Ok(scene)
}

/// Starts a run on the GPU. It writes back the keys that files decide, such as a count.
pub(crate) type Start = Box<dyn FnOnce(&Gpu, &mut Scene) -> Result<Box<dyn Simulation>> + Send>;

pub(crate) fn entry(simulation: &str) -> Result<&'static Entry> {
    let names = || REGISTRY.iter().map(|entry| entry.schema.simulation).collect::<Vec<_>>().join(", ");
    let found = REGISTRY.iter().find(|entry| entry.schema.simulation.eq_ignore_ascii_case(simulation));
    found.copied().ok_or_else(|| bad_input!("there is no simulation \"{simulation}\". Choose one of: {}", names()))
}

fn built_in_files() -> impl Iterator<Item = (&'static str, &'static str)> {
    SCENES.files().filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
}

/// Every built-in scene with its name, by simulation, each showcase first.
pub(crate) fn built_in_scenes() -> Result<Vec<(&'static str, Scene)>> {
    let mut scenes = built_in_files()
        .map(|(name, text)| Ok((name, Scene::parse(text, Path::new("."))?)))
        .collect::<Result<Vec<_>>>()?;
    scenes.sort_by_key(|(name, scene)| {
        let place = REGISTRY.iter().position(|entry| entry.schema.simulation == scene.simulation());
        (place, *name != scene.simulation(), *name)
    });
    Ok(scenes)
}

impl Scene {
    /// Opens a built-in scene by its name, or else a scene file, a snapshot, or a data file such as a terrain.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self> {
        let path = name_or_path.as_ref();
        if let Some((_, text)) = built_in_files().find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name)) {
            return Self::parse(text, Path::new("."));
        }
        if !path.is_file() && path.extension().is_none() && path.components().count() == 1 {
            let likely = nearest(&path.to_string_lossy(), built_in_files().map(|(name, _)| name)).unwrap_or_default();
            return Err(bad_input!(
                "there is no scene or file \"{}\". Did you mean \"{likely}\"? `shoal list` shows the built-in scenes",
                path.display()
            ));
        }
        let (bytes, folder) = (file::read(path)?, path.parent().unwrap_or(path));
        if snapshot::is_snapshot(&bytes) {
            let scene = snapshot::decode_heading(&bytes).and_then(|heading| Self::parse(&heading.scene, folder));
            let mut scene = scene.map_err(|error| error.at(path.display()))?;
            return scene.set("snapshot", &path.to_string_lossy()).map(|()| scene);
        }
        if let Some(scene) = REGISTRY.iter().rev().find_map(|entry| (entry.opens)(path, &bytes)) {
            return scene;
        }
        Self::parse(&formats::text(&bytes), folder).map_err(|error| error.at(path.display()))
    }

    /// Reads the text of a scene file. File names in it start from `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        let schemas: Vec<&'static Schema> = REGISTRY.iter().map(|entry| &entry.schema).collect();
        Self::from_toml(text, folder, &schemas)
    }
}
