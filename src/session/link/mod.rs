//! Links: a scene or a whole lesson in the part of an address that follows its `#`.
//!
//! | After the `#` | What it holds |
//! |---|---|
//! | `scene=NAME&KEY=VALUE&...` | A built-in scene or lesson, and keys to set |
//! | `packed-scene=DATA` | A scene's file, compressed with zlib and written in Base64 for addresses |
//! | `packed-lesson=DATA` | A lesson's file in the same form |
//!
//! Anyone may have made a link. So it has a size limit, and may name no file. Scenes and lessons hold no shader code.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::Opening;
use super::open_scene::OpenScene;
use crate::Result;
use crate::error::{bad_input, failure};
use crate::lesson::{self, Lesson, built_in_lesson};
use crate::platform::{files, folders, site_address};
use crate::scene::{Choices, Scene};
use crate::sims::{built_in_scene, built_in_scenes};
use crate::words::{grouped, nearest};

/// The most characters after the `#`. Every browser takes an address of this length, and so does Windows' command line.
const MOST_CHARACTERS: usize = 30_000;
/// The most bytes that a link may unpack to.
const MOST_UNPACKED: u64 = 1 << 20;
/// What a link starts with where Shoal does not know of a site.
const NO_SITE: &str = "shoal:";
const PACKED_SCENE: &str = "packed-scene";
const PACKED_LESSON: &str = "packed-lesson";
/// The characters of a value that are written with a percent sign. Mail and chat programs end a link at many of them.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// Whether this text is a link, and not the name of a scene or a file.
pub(crate) fn is_link(text: &str) -> bool {
    let start = text.trim_start().to_ascii_lowercase();
    ["http://", "https://", NO_SITE, "#scene=", "#packed-"].iter().any(|scheme| start.starts_with(scheme))
}

/// A link to the open lesson, or else to the controlled run's scene as the camera sees it.
pub(super) fn to(open: &OpenScene) -> Result<String> {
    match &open.lesson {
        Some(run) => to_lesson(&run.lesson, &open.origin),
        None => to_scene(&open.runs.controlled.scene_seen_by(&open.camera.overview())?, &open.origin),
    }
}

fn to_scene(scene: &Scene, origin: &Path) -> Result<String> {
    if let Some(file) = scene.first_file_of_any_size()? {
        return Err(bad_input!(
            "this scene reads {}, and a link cannot hold a file. Save a snapshot, which does hold it, and share that",
            file.file_name().unwrap_or_default().display()
        ));
    }
    address(&readable(scene, origin).map_or_else(|| pack(PACKED_SCENE, &scene.to_toml_with_sizes(None)?), Ok)?)
}

fn to_lesson(lesson: &Lesson, origin: &Path) -> Result<String> {
    let text = lesson.to_local_toml()?;
    if built_in_lesson(origin).is_some() && Lesson::open(origin)?.to_local_toml()? == text {
        return address(&format!("scene={}", origin.display()));
    }
    if let Some(file) = first_file_of(lesson)? {
        return Err(bad_input!(
            "this lesson reads {}, and a link cannot hold a file. Share the lesson's own file, which does hold it",
            file.file_name().unwrap_or_default().display()
        ));
    }
    address(&pack(PACKED_LESSON, &text)?)
}

fn address(fragment: &str) -> Result<String> {
    if fragment.len() > MOST_CHARACTERS {
        return Err(too_long());
    }
    Ok(format!("{}#{fragment}", site_address().as_deref().unwrap_or(NO_SITE)))
}

fn too_long() -> crate::Error {
    bad_input!(
        "this is too much for a link, which has at most {} characters. Save it as a file, and share that",
        grouped(MOST_CHARACTERS as u64)
    )
}

/// The scene as a built-in one and the keys that differ, if that gives exactly this scene.
fn readable(scene: &Scene, origin: &Path) -> Option<String> {
    let mut original = built_in_scene(origin).and_then(|_| Scene::open(origin).ok())?;
    let mut fragment = format!("scene={}", origin.display());
    // Without its size, the scene would open at whichever suits the reader's adapter, and give other results.
    let quality = scene.common().quality.name();
    if scene.sizes().next().is_some() {
        original.set("quality", quality).ok()?;
        fragment += &format!("&quality={quality}");
    }
    for param in scene.settings.differences(&original.settings) {
        let value = scene.settings.get(param.key).ok()?.1.to_string();
        fragment += &format!("&{}={}", param.key, utf8_percent_encode(&value, ESCAPED));
    }
    let opened = read(&fragment).and_then(|opening| opening.to_scene()).ok()?;
    (opened.settings == scene.settings && opened.edits == scene.edits).then_some(fragment)
}

fn pack(kind: &str, text: &str) -> Result<String> {
    if text.len() as u64 > MOST_UNPACKED {
        return Err(too_long());
    }
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::best());
    let bytes = zlib.write_all(text.as_bytes()).and_then(|()| zlib.finish()).map_err(|cause| failure!("{cause}"))?;
    Ok(format!("{kind}={}", BASE64_URL_SAFE_NO_PAD.encode(bytes)))
}

fn unpack(data: &str) -> Result<String> {
    let damaged = || bad_input!("it is damaged, or was cut short. Ask for the whole link again");
    let (bytes, mut text) = (BASE64_URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged())?, String::new());
    ZlibDecoder::new(&bytes[..]).take(MOST_UNPACKED + 1).read_to_string(&mut text).map_err(|_| damaged())?;
    if text.len() as u64 > MOST_UNPACKED { Err(too_long()) } else { Ok(text) }
}

fn first_file_of(lesson: &Lesson) -> Result<Option<PathBuf>> {
    let scenes = lesson.steps.iter().flat_map(|step| &step.scenes);
    scenes.filter_map(|scene| scene.first_file_of_any_size().transpose()).next().transpose()
}

fn refuse_any(file: Option<PathBuf>) -> Result<()> {
    file.map_or(Ok(()), |file| {
        let name = file.file_name().unwrap_or_default().display();
        Err(bad_input!("it names the file {name}, which a link may not do. Ask for the scene as a file"))
    })
}

impl Opening {
    /// What a link asks for, or else the scene, lesson or file with this name.
    pub(crate) fn of(name_or_link: PathBuf) -> Result<Self> {
        let Some(link) = name_or_link.to_str().filter(|text| is_link(text)) else {
            return Ok(Self { scene: name_or_link, assignments: Vec::new() });
        };
        // A mail program may have broken a long link into lines.
        let link = link.trim().replace(['\r', '\n'], "");
        read(link.split_once('#').unwrap_or_default().1).map_err(|error| error.at("cannot open the link"))
    }

    pub(crate) fn to_scene(&self) -> Result<Scene> {
        let mut scene = Scene::open(&self.scene)?;
        scene.set_all(self.assignments.iter().map(|(key, value)| (key.as_str(), value.as_str())))?;
        Ok(scene)
    }
}

fn read(fragment: &str) -> Result<Opening> {
    if fragment.len() > MOST_CHARACTERS {
        return Err(too_long());
    }
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let pairs = fragment.split('&').filter(|pair| !pair.is_empty()).map(|pair| {
        let (key, value) = pair.split_once('=').ok_or_else(|| bad_input!("write each of its parts as KEY=VALUE"))?;
        Ok((decode(key), decode(value)))
    });
    let mut pairs = pairs.collect::<Result<Vec<_>>>()?.into_iter();
    let (kind, value) = pairs.next().unwrap_or_default();
    let (scene, is_lesson) = match kind.as_str() {
        "scene" => built_in(&value)?,
        PACKED_SCENE => (keep_scene(&unpack(&value)?)?, false),
        PACKED_LESSON => (keep_lesson(&unpack(&value)?)?, true),
        _ => return Err(bad_input!("it names no scene. A link to Shoal ends in something like #scene=water")),
    };
    let opening = Opening { scene, assignments: pairs.collect() };
    if !is_lesson {
        refuse_any(opening.to_scene()?.first_file_of_any_size()?)?;
    } else if !opening.assignments.is_empty() {
        return Err(bad_input!("a lesson sets its own keys. Remove everything from the first & on"));
    }
    Ok(opening)
}

/// The built-in scene or lesson with this name, and whether it is a lesson.
fn built_in(name: &str) -> Result<(PathBuf, bool)> {
    let path = PathBuf::from(name.to_lowercase());
    let is_lesson = built_in_lesson(&path).is_some();
    if is_lesson || built_in_scene(&path).is_some() {
        return Ok((path, is_lesson));
    }
    let names = built_in_scenes()?.into_iter().map(|(name, _)| name).chain(lesson::built_in().map(|(name, _)| name));
    Err(bad_input!(
        "there is no built-in scene \"{name}\". Did you mean \"{}\"?",
        nearest(name, names).unwrap_or_default()
    ))
}

fn keep_scene(text: &str) -> Result<PathBuf> {
    let scene = Scene::parse(text, Path::new("."))?;
    refuse_any(scene.first_file_of_any_size()?)?;
    keep(&scene.common().title.unwrap_or_default(), &scene.to_toml_with_sizes(None)?)
}

fn keep_lesson(text: &str) -> Result<PathBuf> {
    let lesson = Lesson::parse_self_contained(text)?;
    refuse_any(first_file_of(&lesson)?)?;
    keep(&lesson.title, &lesson.to_local_toml()?)
}

/// Writes a file in the user's cache, which is then opened like any other. Its text is what Shoal has written of the
/// checked scene or lesson, and never the link's own, which could be made to look like a file of another kind.
fn keep(title: &str, text: &str) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let cache = folders::cache().ok_or_else(|| failure!("there is no folder to unpack it in. Set HOME to one"))?;
    let folder = cache.join("links").join(format!("{:016x}", hasher.finish()));
    let path = folder.join(folders::safe_name(title) + ".toml");
    files::make_folder(&folder)?;
    files::write_text(&path, text).map(|()| path)
}

#[cfg(test)]
mod tests;
