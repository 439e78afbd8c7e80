//! The data files that travel inside a lesson's file, each compressed with gzip and written in Base64.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use indicatif::HumanBytes;

use crate::Result;
use crate::error::{bad_input, failure};
use crate::formats::snapshot;
use crate::platform::{files, folders};
use crate::scene::{Packing, Scene};

/// The most bytes of all of a lesson's files as they are, and as text. The text leaves room for the steps in the
/// largest text file that Shoal reads.
const MOST_BYTES: u64 = 256 << 20;
const MOST_TEXT: u64 = 56 << 20;

/// What one scene reads.
#[derive(PartialEq)]
struct Contents {
    files: BTreeMap<String, PathBuf>,
    /// What travels in place of a large terrain that is cropped.
    excerpts: BTreeMap<PathBuf, Vec<u8>>,
}

/// The files of the scenes that have been packed so far.
#[derive(Default)]
pub(super) struct Luggage {
    /// The files of a scene go in a numbered folder. Scenes that read the same files share one.
    folders: Vec<Contents>,
    table: BTreeMap<String, String>,
    bytes: u64,
}

impl Luggage {
    /// Adds the scene's files, and returns the scene's text with their new names.
    pub(super) fn pack(&mut self, scene: &Scene) -> Result<String> {
        check_snapshot(scene)?;
        let scene = scene.leaving_start_files_to_snapshot()?;
        if let Some(lost) = scene.reading_copies().files().find(|path| !files::is_file(path)) {
            return Err(bad_input!(
                "its scene reads {}, which is not a file now, and so cannot travel in the lesson. Put the file back, or give the step another scene",
                lost.display()
            ));
        }
        let wanted = Contents { files: Packing::of(&scene).files, excerpts: scene.terrain_excerpts()? };
        let known = self.folders.iter().position(|folder| *folder == wanted);
        let packing = Packing::under(&format!("{}/", 1 + known.unwrap_or(self.folders.len())), &scene);
        if known.is_none() && !wanted.files.is_empty() {
            for (name, path) in packing.files {
                self.add(name, &path, wanted.excerpts.get(&path).map(Vec::as_slice))?;
            }
            self.folders.push(wanted);
        }
        Ok(packing.scene)
    }

    fn add(&mut self, name: String, path: &Path, excerpt: Option<&[u8]>) -> Result<()> {
        let length = excerpt.map_or_else(|| files::length(path), |bytes| bytes.len() as u64);
        let too_large = || {
            bad_input!(
                "{} has {}, and is too large to travel in the lesson, whose files can have {} together, or {} once compressed. Crop or coarsen it",
                path.display(),
                HumanBytes(length),
                HumanBytes(MOST_BYTES),
                HumanBytes(MOST_TEXT / 4 * 3)
            )
        };
        self.bytes += length;
        if self.bytes > MOST_BYTES {
            return Err(too_large());
        }
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        let bytes = excerpt.map_or_else(|| files::read(path), |bytes| Ok(bytes.to_vec()))?;
        let compressed = gzip.write_all(&bytes).and_then(|()| gzip.finish());
        self.table.insert(name, BASE64_STANDARD.encode(compressed.map_err(|cause| failure!("{cause}"))?));
        if self.table.values().map(|text| text.len() as u64).sum::<u64>() > MOST_TEXT {
            Err(too_large())
        } else {
            Ok(())
        }
    }

    pub(super) fn into_table(self) -> BTreeMap<String, String> {
        self.table
    }
}

/// A snapshot of format 1 only names its scene's files.
fn check_snapshot(scene: &Scene) -> Result<()> {
    let Some(path) = scene.common().snapshot.filter(|_| scene.files().count() > 1) else { return Ok(()) };
    let heading = snapshot::decode_heading(files::open(&path)?).map_err(|error| error.at(path.display()))?;
    if heading.scene_of_copies.is_none() && Scene::parse(&heading.scene, Path::new("."))?.files().next().is_some() {
        return Err(bad_input!(
            "{} does not hold the files that its scene reads, so it cannot travel in the lesson. Open it, save a new snapshot, and use that",
            path.display()
        ));
    }
    Ok(())
}

/// Writes out a lesson's files, and returns their folder. It is in the user's cache and is named after its contents, so
/// a scene that the user takes from the lesson can go on reading it.
pub(super) fn unpack(table: &BTreeMap<String, String>) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    table.hash(&mut hasher);
    let cache =
        folders::cache().ok_or_else(|| failure!("there is no folder for the lesson's files. Set HOME to one"))?;
    let folder = cache.join("lessons").join(format!("{:016x}", hasher.finish()));
    let mut room = MOST_BYTES;
    for (name, text) in table {
        let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let bytes = decode(text, room).filter(|_| is_inside && !name.is_empty());
        let bytes =
            bytes.ok_or_else(|| bad_input!("its file {name:?} is damaged. Ask for another copy of the lesson"))?;
        room -= bytes.len() as u64;
        let path = folder.join(name);
        if files::read(&path).as_ref() != Ok(&bytes) {
            path.parent().map_or(Ok(()), files::make_folder)?;
            files::write(&path, |out| out.write_all(&bytes))?;
        }
    }
    Ok(folder)
}

fn decode(text: &str, most_bytes: u64) -> Option<Vec<u8>> {
    let (compressed, mut bytes) = (BASE64_STANDARD.decode(text).ok()?, Vec::new());
    GzDecoder::new(&compressed[..]).take(most_bytes + 1).read_to_end(&mut bytes).ok()?;
    (bytes.len() as u64 <= most_bytes).then_some(bytes)
}
