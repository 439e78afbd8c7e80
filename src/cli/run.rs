//! `shoal run`: a scene without a window, and its results as files.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use serde_json::{Map, Value, json};

use super::{Overrides, angle, picture_size, positive, progress_bar, say, time_span};
use crate::capture::{Film, Shot};
use crate::error::bad_input;
use crate::formats::file;
use crate::gpu::{Gpu, GpuOptions};
use crate::playback::{Goal, Playback, tidy_time};
use crate::render::Viewport;
use crate::{Result, capture};

/// The version of `summary.json`.
const FORMAT: u32 = 1;
const BAR_LENGTH: u64 = 10_000;
/// How long filming goes on between updates of the bar.
const FILM_BUDGET: Duration = Duration::from_millis(200);

#[derive(Args)]
pub(super) struct Options {
    /// A built-in scene (see `shoal list`) or a scene file
    scene: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// Take this many steps; 0 writes the start [default: the scene's duration]
    #[arg(long, value_name = "N", conflicts_with = "until")]
    steps: Option<u64>,
    /// Run until this simulated time
    #[arg(long, value_name = "TIME", value_parser = time_span)]
    until: Option<f64>,
    /// Write summary.json, series.csv, scene.toml and the fields to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also write the fields at this interval of simulated time, in numbered folders
    #[arg(long, value_name = "TIME", value_parser = positive, requires = "out")]
    every: Option<f64>,
    /// Write a picture of the end
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Write the whole state at the end, for another run or the window to go on from
    #[arg(long, value_name = "FILE.shoal")]
    snapshot: Option<PathBuf>,
    /// Film the run: as MP4, as GIF, or as numbered PNG files in a folder
    #[arg(long, value_name = "FILE.mp4|FILE.gif|DIR/")]
    video: Option<PathBuf>,
    /// Spread this many frames evenly over the run [default: as many as play at the scene's pace]
    #[arg(long, value_name = "N", requires = "video")]
    frames: Option<NonZeroU32>,
    /// The video's frames a second
    #[arg(long, value_name = "N", default_value_t = 30, requires = "video")]
    fps: u32,
    /// Take the camera this far round in the course of the video, anticlockwise from above
    #[arg(long, value_name = "DEGREES", value_parser = angle, allow_negative_numbers = true, requires = "video")]
    orbit: Option<f32>,
    /// The size of the picture and the video
    #[arg(long, value_name = "WxH", value_parser = picture_size, default_value = "1920x1080")]
    size: [u32; 2],
}

pub(super) fn run(options: &Options, gpu: &GpuOptions) -> Result<()> {
    let scene = options.overrides.open(&options.scene)?;
    let until = options.until.or(scene.common().duration);
    if options.steps.is_none() && until.is_none() {
        return Err(bad_input!(
            "{} has no duration. Say how long to run with --steps N or --until TIME",
            options.scene.display()
        ));
    }
    if let Some(path) = options.screenshot.as_ref().filter(|path| !file::has_ending(path, "png")) {
        return Err(bad_input!(
            "--screenshot writes a PNG file. Give a name that ends in .png, not {}",
            path.display()
        ));
    }

    // Whatever can be refused is refused before the long part.
    let gpu = Gpu::new(gpu)?;
    let mut playback = Playback::new(&gpu, scene)?;
    let viewport = options
        .screenshot
        .as_ref()
        .map(|_| Viewport::new(&gpu, options.size, playback.opening_camera()))
        .transpose()?;
    let end = options
        .steps
        .map_or(Goal::Time(until.unwrap_or_default()), |steps| Goal::Steps(playback.steps().saturating_add(steps)));
    let shot = Shot {
        camera: playback.opening_camera(),
        size: options.size,
        fps: options.fps,
        end,
        frames: options.frames,
        orbit: options.orbit.unwrap_or_default().to_radians(),
    };
    let mut film = options.video.as_ref().map(|path| Film::start(&gpu, &mut playback, path, shot)).transpose()?;
    options
        .out
        .as_deref()
        .into_iter()
        .chain([&options.screenshot, &options.snapshot].into_iter().filter_map(|path| path.as_deref()?.parent()))
        .try_for_each(file::make_folder)?;
    playback.simulation.notices().iter().for_each(|notice| eprintln!("warning: {notice}"));

    let bar = progress_bar(BAR_LENGTH).with_message("Running");
    let progress = |playback: &Playback| bar.set_position((BAR_LENGTH as f64 * end.fraction_done(playback)) as u64);
    let warn_of = |leftover: PathBuf, kind: &str| {
        if leftover.exists() {
            bar.suspend(|| {
                eprintln!("warning: {} and any later {kind} are left from an earlier run", leftover.display())
            });
        }
    };
    playback.keep_series();
    if let Some((interval, folder)) = options.every.zip(options.out.as_deref()) {
        let run_to = |playback: &mut Playback, due| {
            while let Some(film) = &mut film
                && !film.shoot(playback, due, FILM_BUDGET)?
            {
                progress(playback);
            }
            playback.pursue(&[end, due], &progress)
        };
        warn_of(write_at_intervals(&gpu, &mut playback, interval, folder, run_to)?, "folders");
    }
    if let Some(mut film) = film {
        let clip = loop {
            match film.advance(&mut playback, FILM_BUDGET)? {
                Some(clip) => break clip,
                None => bar.set_position((BAR_LENGTH as f64 * film.progress()) as u64),
            }
        };
        warn_of(capture::frame_path(&clip.path, clip.frames), "frames");
    }
    playback.pursue(&[end], &progress)?;
    let summary = summary(&gpu, &mut playback)?;
    bar.finish_and_clear();

    if let Some(folder) = &options.out {
        write_state(&playback, &summary, folder)?;
        playback.write_series(folder)?;
        let mut scene = playback.scene().clone();
        scene.set("duration", &tidy_time(playback.time()).to_string())?;
        file::write_text(&folder.join("scene.toml"), &scene.to_toml())?;
    }
    options.snapshot.iter().try_for_each(|path| playback.save_snapshot(path))?;
    if let Some((path, mut viewport)) = options.screenshot.as_ref().zip(viewport) {
        let picture = capture::screenshot(&gpu, &mut playback, &mut viewport, 0.0)?;
        file::write(path, |out| picture.encode(out))?;
    }
    say(format_args!("{:#}", Value::Object(summary)))
}

/// `run_to` advances to a time, unless the run ends first. Returns the first numbered folder that
/// was not written.
fn write_at_intervals(
    gpu: &Gpu,
    playback: &mut Playback,
    interval: f64,
    folder: &Path,
    mut run_to: impl FnMut(&mut Playback, Goal) -> Result<()>,
) -> Result<PathBuf> {
    let interval = interval.max(playback.fixed_step().unwrap_or_default());
    // A run from a snapshot starts part of the way.
    let mut number = (tidy_time(playback.time()) / interval).ceil() as u64;
    loop {
        let (due, numbered) = (Goal::Time(number as f64 * interval), folder.join(format!("{number:04}")));
        run_to(playback, due)?;
        if !playback.has_reached(due) {
            return Ok(numbered);
        }
        let summary = summary(gpu, playback)?;
        file::make_folder(&numbered)?;
        write_state(playback, &summary, &numbered)?;
        number += 1;
    }
}

fn summary(gpu: &Gpu, playback: &mut Playback) -> Result<Map<String, Value>> {
    let measurements = playback.measurements()?.into_iter().map(|(key, value)| (key, json!(value)));
    let facts = [
        ("format", json!(FORMAT)),
        ("simulation", json!(playback.scene().simulation())),
        ("steps", json!(playback.steps())),
        ("time", json!(tidy_time(playback.time()))),
        ("adapter", json!(gpu.name())),
    ];
    Ok(facts
        .into_iter()
        .chain(playback.simulation.facts())
        .map(|(key, value)| (key.to_owned(), value))
        .chain(measurements)
        .collect())
}

fn write_state(playback: &Playback, summary: &Map<String, Value>, folder: &Path) -> Result<()> {
    playback.write_fields(folder)?;
    file::write_json(&folder.join("summary.json"), summary)
}
