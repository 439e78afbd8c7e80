//! The files that `shoal run` writes.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use serde_json::{Map, Value, json};

use super::Options;
use crate::Result;
use crate::cli::outputs::Inputs;
use crate::error::failure;
use crate::gpu::Gpu;
use crate::platform::files;
use crate::playback::{Playback, SERIES_FILE, tidy_time};

/// The version of `summary.json`.
const FORMAT: u32 = 1;
pub(super) const SUMMARY_FILE: &str = "summary.json";
const SCENE_FILE: &str = "scene.toml";

pub(super) type Summary = Map<String, Value>;

pub(super) fn is_numbered(name: &OsStr) -> bool {
    name.to_string_lossy().bytes().all(|byte| byte.is_ascii_digit())
}

/// Refuses the outputs that would replace an input, and those that cannot be written.
pub(super) fn admit_outputs(options: &Options, inputs: &Inputs, playback: &Playback) -> Result<()> {
    if let Some(folder) = &options.out {
        let mut at_risk = inputs.within(folder);
        at_risk.retain(|input| match input.iter().collect::<Vec<_>>()[..] {
            [_] => true,
            [subfolder, _] => options.every.is_some() && is_numbered(subfolder),
            _ => false,
        });
        let fields = if at_risk.is_empty() { Vec::new() } else { names_of_fields(playback)? };
        for input in at_risk {
            for name in fields.iter().map(Path::new).chain([Path::new(SUMMARY_FILE)]) {
                inputs.protect_from("--out", &folder.join(&input).with_file_name(name))?;
            }
        }
        for name in [SUMMARY_FILE, SERIES_FILE, SCENE_FILE] {
            inputs.admit("--out", &folder.join(name))?;
        }
    }
    if let Some(video) = &options.video {
        inputs.protect_from("--video", video)?;
        let is_frame = |name: &Path| files::has_ending(name, "png") && name.with_extension("").iter().all(is_numbered);
        for frame in inputs.within(video).iter().filter(|input| is_frame(input)) {
            inputs.protect_from("--video", &video.join(frame))?;
        }
    }
    for (flag, path) in [("--screenshot", &options.screenshot), ("--snapshot", &options.snapshot)] {
        path.iter().try_for_each(|path| inputs.admit(flag, path))?;
    }
    Ok(())
}

/// The names of the files that the simulation writes. They depend on the scene, so this writes them once to a temporary
/// folder.
fn names_of_fields(playback: &Playback) -> Result<Vec<OsString>> {
    let broken = |cause| failure!("cannot use a temporary folder: {cause}");
    let scratch = tempfile::tempdir().map_err(broken)?;
    playback.write_fields(scratch.path())?;
    Ok(scratch.path().read_dir().map_err(broken)?.flatten().map(|entry| entry.file_name()).collect())
}

pub(super) fn summary(gpu: &Gpu, playback: &mut Playback) -> Result<Summary> {
    // A run that has blown up cannot be measured again.
    let measurements = if playback.has_blown_up() { playback.last_measurements() } else { playback.measurements()? };
    let facts = [
        ("format", json!(FORMAT)),
        ("simulation", json!(playback.scene().simulation())),
        ("steps", json!(playback.steps())),
        ("time", json!(tidy_time(playback.time()))),
        ("adapter", json!(gpu.name())),
    ];
    let facts = facts.into_iter().chain(playback.simulation().facts()).map(|(key, value)| (key.to_owned(), value));
    let measured = measurements.into_iter().zip(playback.simulation().measures()).map(|((key, value), measure)| {
        (key, if measure.is_count && value.is_finite() { json!(value as u64) } else { json!(value) })
    });
    Ok(facts.chain(measured).collect())
}

/// The fields and the summary of one moment.
pub(super) fn write_state(playback: &Playback, summary: &Summary, folder: &Path) -> Result<()> {
    playback.write_fields(folder)?;
    files::write_json(&folder.join(SUMMARY_FILE), summary)
}

/// Writes the measurements so far, and the scene that reproduces them. Neither needs the GPU.
pub(super) fn write_history(playback: &Playback, folder: &Path) -> Result<()> {
    playback.write_series(folder)?;
    let mut scene = playback.scene().clone();
    scene.set("duration", &tidy_time(playback.time()).to_string())?;
    files::write_text(&folder.join(SCENE_FILE), &scene.to_toml())
}
