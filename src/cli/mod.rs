//! The command line. Results go to standard output; progress and warnings go to standard error.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "the command line runs only on a desktop")]

mod bench;
mod check;
mod console;
mod course;
mod describe;
mod gallery;
mod kernels;
mod lesson;
mod outputs;
mod run;
#[cfg(test)]
mod tests;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};

use crate::error::failure;
use crate::gpu::GpuOptions;
use crate::scene::Scene;
use crate::session::Opening;
use crate::words::width_by_height;
use crate::{Error, Result, window};

/// The exit status after Ctrl-C, by the convention of shells.
const INTERRUPTED: u8 = 130;

const EXAMPLES: &str = "\
Examples:
  shoal                                   open the window
  shoal classic --set count=50000         open a built-in scene, with one key changed
  shoal three-rules                       teach a lesson
  shoal run boids --steps 600 --screenshot flock.png
  shoal run water --until 60 --video flood.mp4 --orbit 45
  shoal run my-scene.toml --until 100 --out results
  shoal bench --sweep search=naive,scattered,coherent --sweep count=1000,10000 --out bench
  shoal report                            every chart of a flocking report, in about five minutes";

/// GPU simulations, live, for a classroom. With no command, opens the window.
#[derive(Parser)]
#[command(name = "shoal", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// A built-in scene or lesson (see `shoal list` and `shoal lessons`), a file, or a link [default: boids]
    scene: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    /// Use the GPU whose name contains this (see `shoal info`)
    #[arg(long, global = true, value_name = "NAME")]
    adapter: Option<String>,
    /// Keep to WebGPU's default limits and features
    #[arg(long, global = true)]
    portable: bool,
    /// Use the edited shaders in this folder (see `shoal kernels`)
    #[arg(long, global = true, value_name = "DIR")]
    kernels: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scene without a window, and write its results
    #[command(
        after_help = "Examples:\n  shoal run classic --steps 500 --out results\n  shoal run my-valley.tif --set rain=80 --until 600 --every 60 --out flood\n  shoal run water --video flood.mp4 --orbit 45"
    )]
    Run(run::Options),
    /// Time a scene, over any sweep of its keys
    #[command(
        after_help = "Examples:\n  shoal bench --sweep search=naive,coherent --sweep count=1000,10000 --out bench\n  shoal bench water --sweep kernel=tiled,marching --render"
    )]
    Bench(bench::Options),
    /// Run ready experiments, and write a report with charts and tables
    #[command(after_help = "Examples:\n  shoal report --list\n  shoal report water --minutes 2 --out water-report")]
    Report(bench::ReportOptions),
    /// Chart the results of sweeps, such as those of several machines together
    #[command(after_help = "Examples:\n  shoal chart laptop/ desktop/ --show rate --out both.svg")]
    Chart(bench::ChartOptions),
    /// List the built-in scenes
    List {
        /// As a JSON array of name, simulation and title
        #[arg(long)]
        json: bool,
    },
    /// List the built-in lessons, copy them, check one, or make its handout
    #[command(
        after_help = "Examples:\n  shoal lessons --copy my-lessons\n  shoal lessons --check my-lessons/three-rules.toml\n  shoal lessons --handout three-rules --out handout.html"
    )]
    Lessons(lesson::Options),
    /// Draw a small picture of every built-in scene, and a film of the showcases
    #[command(after_help = "Examples:\n  shoal gallery pictures --only pond --quality low")]
    Gallery(gallery::Options),
    /// List a simulation's keys, with unit, range, default and help
    #[command(after_help = "Examples:\n  shoal keys water\n  shoal keys --markdown > keys.md")]
    Keys {
        /// Such as boids
        #[arg(required_unless_present = "markdown")]
        simulation: Option<String>,
        /// As a page of tables; of every simulation unless one is named
        #[arg(long)]
        markdown: bool,
    },
    /// Compare every solver kernel with its CPU twin, on this adapter
    #[command(after_help = "Examples:\n  shoal check\n  shoal check water coast --json")]
    Check(check::Options),
    /// List the shaders, copy them for editing, or time the edits against the original
    #[command(
        after_help = "Examples:\n  shoal kernels --copy my-kernels\n  shoal kernels --kernels my-kernels --time classic --set count=100000"
    )]
    Kernels(kernels::Options),
    /// List the kernel exercises, copy their skeletons, check answers, or mark a class
    #[command(
        after_help = "Examples:\n  shoal course --copy my-kernels\n  shoal course --check my-kernels --only 1 --time\n  shoal course --mark submissions --out marks.csv"
    )]
    Course(course::Options),
    /// List the adapters, their limits, and the largest sizes that fit
    Info,
}

#[derive(Args)]
struct Overrides {
    /// Change a scene key (see `shoal keys`), such as --set cohesion.radius=7
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = assignment)]
    assignments: Vec<(String, String)>,
}

impl Overrides {
    fn open(&self, scene: &std::path::Path) -> Result<Scene> {
        let mut scene = Opening::of(scene.to_owned())?.to_scene()?;
        scene
            .set_all(self.assignments.iter().map(|(key, value)| (key.as_str(), value.as_str())))
            .map_err(|error| error.at("--set"))?;
        Ok(scene)
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE, with no spaces")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

fn picture_size(text: &str) -> Result<[u32; 2], &'static str> {
    width_by_height(text, 1..=u32::MAX).ok_or("write it as WIDTHxHEIGHT in pixels, such as 1920x1080")
}

fn angle(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|degrees: &f32| degrees.is_finite()).ok_or("give a number of degrees, such as 90")
}

fn time_span(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time: &f64| time.is_finite() && *time >= 0.0).ok_or("give a number that is not negative")
}

fn positive(text: &str) -> Result<f64, &'static str> {
    time_span(text).ok().filter(|&time| time > 0.0).ok_or("give a number greater than 0")
}

/// A bar on standard error, which shows only on a terminal.
fn progress_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {percent}%, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps).with_style(style.progress_chars("=> "))
}

/// Prints a line of results. It is not an error if the reader has closed the pipe, as `head` does.
fn say(line: impl std::fmt::Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(failure!("cannot print the results: {cause}"))
        }
        _ => Ok(()),
    }
}

/// Prints progress or a warning. If that fails, the work continues.
fn tell(line: impl std::fmt::Display) {
    writeln!(std::io::stderr(), "{line}").ok();
}

impl Cli {
    fn execute(self) -> Result<()> {
        let gpu = GpuOptions { adapter: self.adapter, portable: self.portable, kernels: self.kernels };
        if self.command.is_some() && (self.scene.is_some() || !self.overrides.assignments.is_empty()) {
            return Err(Error::Input(
                "the scene and --set go after the command, as in: shoal run boids --set count=1000".into(),
            ));
        }
        let runs_kernels = !matches!(
            self.command,
            Some(Command::Chart(_) | Command::List { .. } | Command::Keys { .. } | Command::Course(_))
        );
        if let Some(folder) = gpu.kernel_folder().filter(|_| runs_kernels) {
            kernels::announce(&folder)?;
        }
        match self.command {
            None => {
                let mut opening = Opening::of(self.scene.unwrap_or_else(|| crate::sims::DEFAULT_SIMULATION.into()))?;
                let name = &opening.scene;
                // Checked here, so that a mistake is reported even where there is no display.
                if !crate::lesson::is_lesson(name) {
                    self.overrides.open(name)?;
                } else if self.overrides.assignments.is_empty() {
                    crate::lesson::Lesson::open(name)?;
                } else {
                    return Err(Error::Input(
                        "a lesson sets its own keys. Copy it with `shoal lessons --copy DIR`, and edit that".into(),
                    ));
                }
                opening.assignments.extend(self.overrides.assignments);
                window::open(opening, gpu)
            }
            Some(Command::Run(options)) => run::run(&options, &gpu),
            Some(Command::Bench(options)) => bench::bench(&options, &gpu),
            Some(Command::Report(options)) => bench::report(&options, &gpu),
            Some(Command::Chart(options)) => bench::chart(&options),
            Some(Command::List { json }) => describe::list(json),
            Some(Command::Keys { simulation: Some(simulation), markdown: false }) => describe::keys(&simulation),
            Some(Command::Keys { simulation, .. }) => describe::key_page(simulation.as_deref()),
            Some(Command::Lessons(options)) => lesson::lessons(&options, &gpu),
            Some(Command::Gallery(options)) => gallery::gallery(&options, &gpu),
            Some(Command::Check(options)) => check::check(&options, &gpu),
            Some(Command::Kernels(options)) => kernels::kernels(&options, &gpu),
            Some(Command::Course(options)) => course::course(&options, &gpu),
            Some(Command::Info) => describe::info(&gpu),
        }
    }
}

/// Runs the `shoal` command with this process's arguments. The status is 0 for success, 2 for bad
/// input, 130 after Ctrl-C and 1 for any other failure.
pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        // A mistyped command is parsed as a scene's name, so the error would otherwise blame the word after it.
        let first = std::env::args_os().nth(1).unwrap_or_default().to_string_lossy().into_owned();
        let likely = Cli::command()
            .get_subcommands()
            .map(|command| command.get_name().to_owned())
            .find(|name| strsim::damerau_levenshtein(name, &first) == 1);
        if let Some(likely) = likely.filter(|_| error.use_stderr()) {
            tell(format_args!("\"{first}\" is not a command. Did you mean \"{likely}\"?"));
        }
        error.exit()
    });
    let has_no_console = cli.command.is_none() && console::was_started_by_a_click();
    match std::panic::catch_unwind(|| cli.execute()).unwrap_or_else(|panic| Err(Error::of_panic(&*panic))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Interrupted(outcome)) => {
            tell(format_args!("interrupted: {outcome}"));
            ExitCode::from(INTERRUPTED)
        }
        Err(error) => {
            tell(format_args!("error: {error}"));
            if has_no_console {
                console::show_in_a_dialog(&error);
            }
            ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 1 })
        }
    }
}
