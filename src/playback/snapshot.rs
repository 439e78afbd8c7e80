//! A run at one moment, to come back to: on the GPU, or in a file.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::timeline::Position;
use super::{Goal, Playback, Sample};
use crate::Result;
use crate::error::bad_input;
use crate::formats::snapshot::{self, Heading};
use crate::formats::terrain;
use crate::gpu::{Gpu, ReadbackRing};
use crate::platform::{Disk, files};
use crate::scene::{Copies, Packing, Scene};
use crate::sims::{Contents, Saved};

const PATIENCE: Duration = Duration::from_secs(3);
/// The prefix of the name of a part that is a copy of a file.
const FILE_PART: &str = "file:";
const EARTH: &str = "terrain.earth";

pub(crate) struct Snapshot {
    pub(super) scene: Scene,
    position: Position,
    series: VecDeque<Sample>,
    saved: Saved,
}

impl Snapshot {
    /// With adaptive steps, this is the last time that had been read back.
    pub(crate) fn time(&self) -> f64 {
        self.position.time
    }

    /// Reads the snapshot that the scene `of` starts from. The two must agree in every key that describes the start.
    /// Any such key that the scene leaves unset is taken from the snapshot.
    pub(super) fn read(path: &Path, of: &mut Scene) -> Result<Self> {
        let (heading, parts) = snapshot::decode(files::open(path)?).map_err(|error| error.at(path.display()))?;
        let mut scene =
            Scene::parse(&heading.scene, path.parent().unwrap_or(path)).map_err(|error| error.at(path.display()))?;
        if scene.simulation() != of.simulation() {
            return Err(bad_input!(
                "{} is a snapshot of {}. Choose one of {}",
                path.display(),
                scene.simulation(),
                of.simulation()
            ));
        }
        let parts: Vec<(String, Vec<u8>)> = heading.parts.into_iter().map(|(name, _)| name).zip(parts).collect();
        let copies = match &heading.scene_of_copies {
            Some(text) => unpack(&scene, text, &parts).map_err(|error| error.at(path.display()))?,
            None => without_world_file(&scene)?,
        };
        // The release that wrote format 1, which carries no copies, solved every terrain on a flat earth.
        if heading.scene_of_copies.is_none() && scene.files().next().is_some() && scene.settings.get(EARTH).is_ok() {
            scene.set(EARTH, "flat")?;
        }
        scene.copies = copies.map(Arc::new);
        of.copies.clone_from(&scene.copies);
        scene.set("snapshot", &path.to_string_lossy())?;
        of.complete_start_from(&scene)?;
        if let Some(key) = scene.other_start(of) {
            return Err(bad_input!(
                "{key} describes the start, so it cannot differ from the snapshot's. Leave it, or set snapshot to nothing"
            ));
        }
        let sample = |(time, values): (f64, Vec<Option<f64>>)| Sample {
            time,
            values: values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect(),
        };
        let state = parts.into_iter().filter(|(name, _)| !name.starts_with(FILE_PART));
        let parts = state.map(|(name, bytes)| (name, Contents::Read(bytes))).collect();
        let (series, saved) = (heading.series.into_iter().map(sample).collect(), Saved { parts, notes: heading.notes });
        Ok(Self { scene, position: Position { steps: heading.steps, time: heading.time, clock: None }, series, saved })
    }
}

fn unpack(scene: &Scene, scene_of_copies: &str, parts: &[(String, Vec<u8>)]) -> Result<Option<Copies>> {
    if scene.files().next().is_none() {
        return Ok(None);
    }
    let copies =
        Copies::unpack(parts.iter().filter_map(|(name, bytes)| Some((name.strip_prefix(FILE_PART)?, &bytes[..]))))?;
    let of_copies = Scene::parse(scene_of_copies, copies.folder())?;
    Ok(Some(copies.standing_in(scene.files().zip(of_copies.files()))))
}

/// Hides a picture's world file from a snapshot of format 1. The release that wrote that format read no world file, so
/// the snapshot's edits are in the coordinates of the picture alone.
fn without_world_file(scene: &Scene) -> Result<Option<Copies>> {
    let Some(picture) = scene.files().find(|path| !scene.edits.is_empty() && terrain::has_world_file(&Disk, path))
    else {
        return Ok(None);
    };
    let name = picture.file_name().unwrap_or_default().to_string_lossy();
    let copies = Copies::unpack([(&*name, &files::read(picture)?[..])])?;
    let copy = copies.folder().join(&*name);
    Ok(Some(copies.standing_in([(picture, copy.as_path())])))
}

impl Playback {
    /// The bytes that a snapshot takes on the GPU.
    pub(crate) fn state_bytes(&self) -> u64 {
        self.simulation.state().bytes()
    }

    /// Finishes any step that is under way, unless that would freeze the window.
    fn finish_the_step(&mut self) -> Result<()> {
        let began = Instant::now();
        while self.mid_step && began.elapsed() < PATIENCE {
            self.work_waiting(1, 1)?;
        }
        self.check_between_steps()
    }

    fn check_between_steps(&self) -> Result<()> {
        if self.mid_step {
            Err(bad_input!("a long step is under way. Choose a smaller size, and try again"))
        } else {
            Ok(())
        }
    }

    /// Copies the state on the GPU, and does not wait for the copy. No step may be under way.
    pub(crate) fn snapshot(&self) -> Result<Snapshot> {
        self.check_between_steps()?;
        let saved = self.simulation.state().save(&self.gpu)?;
        Ok(Snapshot {
            scene: self.scene.clone(),
            position: self.timeline.position(),
            series: self.series.clone(),
            saved,
        })
    }

    /// Goes back to a snapshot with the same start, and to its keys and edits. The view stays as it is.
    pub(crate) fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let mut scene = snapshot.scene.clone();
        scene.look_like(&self.scene)?;
        let restored =
            self.simulation.apply(&scene.reading_copies()).and_then(|()| self.simulation.restore(&snapshot.saved));
        restored.inspect_err(|_| self.take_back())?;
        self.timeline.resume(&self.gpu, &self.simulation.stepping(), snapshot.position)?;
        let columns = self.simulation.measures().len();
        self.series = snapshot.series.iter().filter(|sample| sample.values.len() == columns).cloned().collect();
        self.scene = scene;
        self.samples = ReadbackRing::default();
        self.mid_step = false;
        self.ending = None;
        self.is_trailing = false;
        self.next_sample = self.next_sample.map(|_| Goal::Steps(0));
        self.next_reading = self.next_reading.map(|_| 0);
        self.gpu.check()
    }

    /// Starts a second run that continues from the same moment. No step may be under way, and the second run lacks any
    /// measurement that has not been read back yet. It measures itself at once.
    pub(crate) fn fork(&self) -> Result<Self> {
        let mut fork = Self {
            next_sample: self.next_sample,
            next_reading: self.next_reading,
            ..Self::new(&self.gpu, self.scene.clone())?
        };
        fork.restore(&self.snapshot()?)?;
        Ok(fork)
    }

    /// Starts a run that goes on from a snapshot of another, with the shaders of `gpu`.
    pub(crate) fn continuing(gpu: &Gpu, snapshot: &Snapshot) -> Result<Self> {
        let mut run = Self::new(gpu, snapshot.scene.clone())?;
        run.restore(snapshot).map(|()| run)
    }

    /// Writes the whole state to a file. [`Scene::open`] reads it as a scene that goes on from here.
    /// It carries a copy of each file that the scene names, such as a terrain. Of a large terrain that is cropped, it
    /// carries only that part.
    pub fn save_snapshot(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.save_snapshot_as(path.as_ref(), self.scene.clone())
    }

    /// `scene` is this run's scene, perhaps with another camera.
    pub(crate) fn save_snapshot_as(&mut self, path: &Path, mut scene: Scene) -> Result<()> {
        self.finish_the_step()?;
        self.finish()?;
        scene.set("snapshot", "")?;
        self.simulation.pin(&mut scene)?;
        let state = self.simulation.state();
        let packing = Packing::of(&scene);
        let excerpts = scene.terrain_excerpts()?;
        let length = |path: &Path| excerpts.get(path).map_or_else(|| files::length(path), |bytes| bytes.len() as u64);
        let files = packing.files.iter().map(|(name, path)| (format!("{FILE_PART}{name}"), length(path)));
        let known = |sample: &Sample| (sample.time, sample.values.iter().map(|&value| Some(value)).collect());
        let heading = Heading {
            scene: scene.to_toml_at(path),
            steps: self.steps(),
            time: self.time(),
            series: self.series.iter().map(known).collect(),
            scene_of_copies: Some(packing.scene),
            parts: state.parts.iter().map(|part| (part.name.clone(), part.bytes)).chain(files).collect(),
            notes: state.notes,
        };
        let paths: Vec<_> = packing.files.values().collect();
        let bytes = |number: usize| match state.parts.get(number) {
            Some(part) => Ok(part.to_stored(self.gpu.read(part.buffer, part.bytes as u32)?)),
            None => {
                let path = paths[number - state.parts.len()];
                let bytes = excerpts.get(path).cloned().map_or_else(|| files::read(path), Ok)?;
                let unchanged = Some(bytes).filter(|bytes| bytes.len() as u64 == heading.parts[number].1);
                unchanged.ok_or_else(|| bad_input!("{} changed while it was being copied", path.display()))
            }
        };
        files::write(path, |out| snapshot::encode(&heading, bytes, out))
    }
}
