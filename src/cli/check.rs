//! `shoal check`: compares every solver kernel with its CPU twin, on this adapter.

use clap::Args;

use super::{progress_bar, say};
use crate::check::Check;
use crate::error::failure;
use crate::gpu::{Gpu, GpuOptions};
use crate::{Error, Result};

#[derive(Args)]
pub(super) struct Options {
    /// Check only these, such as water [default: all of them]
    #[arg(value_name = "SIMULATION")]
    simulations: Vec<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn check(options: &Options, gpu: &GpuOptions) -> Result<()> {
    let check = Check::new(&options.simulations)?;
    let gpu = Gpu::new(gpu)?;
    let check = check.with_exercises(&gpu.shaders);
    let bar = progress_bar(check.progress().1 as u64).with_message("Checking");
    check.run(&gpu, &|| bar.inc(1));
    let report = check.report(&gpu).ok_or_else(|| failure!("the check did not finish"))?;
    bar.finish_and_clear();
    if let Some(error) = gpu.shaders.first_error() {
        return Err(Error::Input(error.in_folder(gpu.shaders.folder())));
    }
    if options.json {
        say(format_args!("{:#}", report.json()))?;
    } else {
        say(&report)?;
    }
    if report.has_passed() {
        return Ok(());
    }
    if !gpu.shaders.edited().is_empty() {
        return Err(failure!("{}", report.verdict()));
    }
    Err(failure!(
        "{}.\nUpdate the graphics driver, or try another adapter with --adapter. If the check still fails, please send its report to Shoal's developers",
        report.verdict()
    ))
}
