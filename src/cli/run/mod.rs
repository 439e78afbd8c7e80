//! `shoal run`: a scene without a window, and its results as files.

mod earlier;
mod results;

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::Args;
use serde_json::Value;
use signal_hook::consts::SIGINT;

use self::earlier::{EarlierResults, clear_later_frames};
use self::results::{Summary, admit_outputs, summary, write_history, write_state};
use super::outputs::Inputs;
use super::{INTERRUPTED, Overrides, angle, picture_size, positive, progress_bar, say, tell, time_span};
use crate::capture::{Film, Shot};
use crate::error::{bad_input, failure};
use crate::gpu::{Gpu, GpuOptions};
use crate::platform::files;
use crate::playback::{Goal, Playback, tidy_time};
use crate::render::Viewport;
use crate::words::rounded;
use crate::{Error, Result, capture};

const BAR_LENGTH: u64 = 10_000;
/// How long filming goes on between updates of the bar.
const FILM_BUDGET: Duration = Duration::from_millis(200);

#[derive(Args)]
pub(super) struct Options {
    /// A built-in scene (see `shoal list`), a scene file or a link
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
    if let Some(path) = options.screenshot.as_ref().filter(|path| !files::has_ending(path, "png")) {
        return Err(bad_input!(
            "--screenshot writes a PNG file. Give a name that ends in .png, not {}",
            path.display()
        ));
    }

    // Everything that can be checked is checked before the long run starts.
    let gpu = Gpu::new(gpu)?;
    let inputs = Inputs::of(&scene, &options.scene);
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
    admit_outputs(options, &inputs, &playback)?;
    let film = options.video.as_ref().map(|path| Film::start(&gpu, &mut playback, path, shot)).transpose()?;
    let warn = |notice: &String| tell(format_args!("warning: {notice}"));
    let first_notices = playback.notices();
    first_notices.iter().for_each(warn);

    playback.stop_when(ctrl_c()?);
    let earlier = options.out.as_ref().map(|folder| EarlierResults::find(folder, tidy_time(playback.time()), &inputs));
    let ran = advance(options, &gpu, &mut playback, end, film, &inputs);
    playback.notices().iter().filter(|notice| !first_notices.contains(notice)).for_each(warn);
    let stopped_by = match &ran {
        Ok(()) if playback.is_told_to_stop() => Some("interrupt"),
        Ok(()) => None,
        Err(_) if playback.has_blown_up() => Some("blow-up"),
        Err(_) => Some("error"),
    };
    let written = write_results(options, &gpu, &mut playback, viewport, stopped_by);
    if let Some(earlier) = earlier
        && written.is_ok()
    {
        earlier.remove();
    }
    if let Err(error) = ran {
        return Err(match (&options.out, written) {
            (Some(folder), Ok(_)) => failure!("{error}. The results so far are in {}", folder.display()),
            _ => error,
        });
    }
    say(format_args!("{:#}", Value::Object(written?)))?;
    if stopped_by.is_some() {
        let time = rounded(playback.time());
        return Err(Error::Interrupted(format!(
            "the run was stopped at time {time}, and its results so far are written"
        )));
    }
    Ok(())
}

/// A flag that Ctrl-C sets. A second Ctrl-C ends the program at once.
fn ctrl_c() -> Result<Arc<AtomicBool>> {
    let is_pressed = Arc::<AtomicBool>::default();
    signal_hook::flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), Arc::clone(&is_pressed))
        .and_then(|_| signal_hook::flag::register(SIGINT, Arc::clone(&is_pressed)))
        .map_err(|cause| failure!("cannot listen for Ctrl-C: {cause}"))?;
    Ok(is_pressed)
}

/// Runs to the end or until it is told to stop, filming and writing the numbered folders on the way.
fn advance(
    options: &Options,
    gpu: &Gpu,
    playback: &mut Playback,
    end: Goal,
    mut film: Option<Film>,
    inputs: &Inputs,
) -> Result<()> {
    let bar = progress_bar(BAR_LENGTH).with_message("Running").with_finish(indicatif::ProgressFinish::AndClear);
    let progress = |playback: &Playback| bar.set_position((BAR_LENGTH as f64 * end.fraction_done(playback)) as u64);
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
        write_at_intervals(gpu, playback, interval, folder, run_to)?;
    }
    if let Some(mut film) = film {
        let clip = loop {
            match film.advance(playback, FILM_BUDGET)? {
                Some(clip) => break clip,
                None => bar.set_position((BAR_LENGTH as f64 * film.progress()) as u64),
            }
        };
        if let Some(other) = clear_later_frames(&clip.path, clip.frames, inputs) {
            bar.suspend(|| {
                tell(format_args!("warning: {} was there before, and is no part of this film", other.display()))
            });
        }
    }
    playback.pursue(&[end], &progress)?;
    // A blow-up in the last steps is detected only by this measurement.
    playback.measurements().map(drop)
}

/// Writes each output that was asked for. One that fails does not keep the others from being written.
fn write_results(
    options: &Options,
    gpu: &Gpu,
    playback: &mut Playback,
    viewport: Option<Viewport>,
    stopped_by: Option<&str>,
) -> Result<Summary> {
    let summary = summary(gpu, playback).map(|mut summary| {
        summary.extend(stopped_by.map(|cause| ("stopped_by".to_owned(), cause.into())));
        summary
    });
    let mut outcomes = Vec::new();
    if let Some(folder) = &options.out {
        outcomes.push(write_history(playback, folder));
        outcomes.extend(summary.iter().map(|summary| write_state(playback, summary, folder)));
    }
    // A run cannot continue from a state that has blown up, so that state must not replace an earlier snapshot.
    if let Some(path) = options.snapshot.as_ref().filter(|_| !playback.has_blown_up()) {
        outcomes.push(playback.save_snapshot(path));
    }
    if let Some((path, mut viewport)) = options.screenshot.as_ref().zip(viewport) {
        let picture = capture::screenshot(gpu, playback, &mut viewport, 0.0);
        outcomes.push(picture.and_then(|picture| files::write(path, |out| picture.encode(out))));
    }
    outcomes.into_iter().collect::<Result<()>>().and(summary)
}

/// `run_to` advances to a time, unless the run ends first.
fn write_at_intervals(
    gpu: &Gpu,
    playback: &mut Playback,
    interval: f64,
    folder: &Path,
    mut run_to: impl FnMut(&mut Playback, Goal) -> Result<()>,
) -> Result<()> {
    let interval = interval.max(playback.fixed_step().unwrap_or_default());
    // A run that continues from a snapshot does not start at number zero.
    let mut number = (tidy_time(playback.time()) / interval).ceil() as u64;
    loop {
        let (due, numbered) = (Goal::Time(number as f64 * interval), folder.join(format!("{number:04}")));
        run_to(playback, due)?;
        if !playback.has_reached(due) {
            return Ok(());
        }
        let summary = summary(gpu, playback)?;
        files::make_folder(&numbered)?;
        write_state(playback, &summary, &numbered)?;
        number += 1;
    }
}
