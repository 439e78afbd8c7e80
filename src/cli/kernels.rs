//! `shoal kernels`, and what every command does about a folder of edited kernels.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use web_time::Instant;

use super::{Overrides, progress_bar, say, tell};
use crate::Result;
use crate::bench::KernelRecord;
use crate::error::bad_input;
use crate::gpu::{Gpu, GpuOptions, ShaderLibrary, shader_folder};
use crate::playback::Playback;
use crate::sims::keys_that_run;
use crate::words::rounded;
use crate::workshop::{self, ChangeCheck, Progress, Race};

const BAR_LENGTH: u64 = 1000;

#[derive(Args)]
#[command(group = ArgGroup::new("action"))]
pub(super) struct Options {
    /// Write out the shaders, for editing; files that are already there are kept
    #[arg(long, value_name = "DIR", group = "action")]
    copy: Option<PathBuf>,
    /// Check the changes in --kernels, and time them against the original in this scene
    #[arg(long, value_name = "SCENE", group = "action")]
    time: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    /// Also print the changes, as a diff
    #[arg(long, requires = "time")]
    diff: bool,
}

pub(super) fn kernels(options: &Options, gpu: &GpuOptions) -> Result<()> {
    match (&options.copy, &options.time) {
        (Some(folder), _) => copy(folder, |_| true, "shoal --kernels"),
        (_, Some(scene)) => time(options, scene, gpu),
        _ => list(gpu),
    }
}

/// Writes out the shaders that `is_wanted` accepts. `command` is the one to suggest for the folder.
pub(super) fn copy(folder: &Path, is_wanted: impl Fn(&str) -> bool, command: &str) -> Result<()> {
    crate::platform::files::make_folder(folder)?;
    let (written, kept) = workshop::copy_shaders(folder, is_wanted)?;
    let kept = if kept > 0 { format!(", and kept the {kept} that were there") } else { String::new() };
    say(format_args!("Wrote {written} shaders to {0}{kept}. Edit them, then run: {command} {0}", folder.display()))
}

fn list(gpu: &GpuOptions) -> Result<()> {
    let shaders = gpu.shaders()?;
    let mark = |path: &str| if shaders.is_edited(path) { "  (changed)" } else { "" };
    workshop::editable_shaders().into_iter().try_for_each(|(path, _)| say(format_args!("{path}{}", mark(path))))
}

fn time(options: &Options, scene: &Path, gpu: &GpuOptions) -> Result<()> {
    let (scene, gpu) = (options.overrides.open(scene)?, Gpu::new(gpu)?);
    if gpu.shaders.edited().is_empty() {
        return Err(bad_input!("there is no changed kernel to time. Name a folder of them with --kernels DIR"));
    }
    // In the window, Shoal's own kernels would already be running.
    let running = workshop::start_with_edits(&gpu.with_shaders(ShaderLibrary::default()), &scene)?;
    let began = Instant::now();
    let mut edited = workshop::start_with_edits(&gpu, &scene)?;
    edited.restore(&running.snapshot()?)?;
    edited.finish()?;
    say(format_args!("The changes took effect in {} s on {}.\n", rounded(began.elapsed().as_secs_f64()), gpu.name()))?;
    warn_of_idle_files(&edited);
    let start = edited.snapshot()?;
    drop((running, edited));

    let record = check_changes(&gpu, options.diff)?;
    let mut race = Race::new(&gpu, start);
    let result = with_a_bar("Timing", || race.advance())?;
    say(format_args!(
        "{}\n{}",
        result.markdown(),
        record.map(|record| record.markdown()).unwrap_or_default().trim_end()
    ))
}

/// Warns of each changed file that the timed steps do not run, since both versions would then time the same kernels.
fn warn_of_idle_files(run: &Playback) {
    let (running, simulation) = (workshop::files_of_a_step(run), run.scene().simulation());
    for path in run.gpu().shaders.edited().keys().filter(|path| !running.contains(*path)) {
        let keys = keys_that_run(simulation, path).map(|keys| format!(". Try --set {}", keys.replace(' ', " --set ")));
        tell(format_args!("warning: a step of this scene does not run {path}{}", keys.unwrap_or_default()));
    }
}

/// Does all the pieces of some work, under a progress bar.
pub(super) fn with_a_bar<T>(doing: &'static str, piece: impl FnMut() -> Result<Progress<T>>) -> Result<T> {
    let bar = progress_bar(BAR_LENGTH).with_message(doing).with_finish(indicatif::ProgressFinish::AndClear);
    workshop::finish(piece, |fraction| bar.set_position((fraction * BAR_LENGTH as f32) as u64))
}

/// Says which files a command is about to use in place of Shoal's own, and which files in the folder have no effect.
pub(super) fn announce(folder: &Path) -> Result<()> {
    shader_folder::check_exists(folder)?;
    let edited = shader_folder::read(folder)?;
    shader_folder::strays(folder, &edited).iter().for_each(|stray| tell(format_args!("warning: {stray}")));
    match edited.into_keys().collect::<Vec<_>>().join(", ").as_str() {
        "" => tell(format_args!("warning: no kernel in {} differs from Shoal's own", folder.display())),
        changed => tell(format_args!("Changed kernels: {changed}")),
    }
    Ok(())
}

/// Checks any edited kernels before they are timed, and returns what the results are to say of them.
pub(super) fn check_changes(gpu: &Gpu, includes_diff: bool) -> Result<Option<KernelRecord>> {
    if gpu.shaders.edited().is_empty() {
        return Ok(None);
    }
    let check = ChangeCheck::new(gpu);
    let verdict = with_a_bar("Checking", || check.advance())?;
    let warning = if verdict.has_passed() { "" } else { "warning: " };
    tell(format_args!("{warning}the check of the changed kernels says: {verdict}"));
    Ok(Some(verdict.record(&gpu.shaders, includes_diff)))
}
