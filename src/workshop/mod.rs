//! The kernel workshop: edit a shader, see that it is right, and see that it is faster.
//!
//! | Module | Job |
//! |---|---|
//! | `folder` | The user's edits, kept on disk and watched for changes |
//! | `reload` | Starting a scene with edited kernels, ready to take over from the run on the screen |
//! | `verdict` | Checking the edits against the CPU twins |
//! | `differences` | Finding the boids or cells that the edits change |
//! | `race` | Timing the edits against the original |
//! | `course` | Running one exercise on its own |
//!
//! All of this waits for the GPU or the compiler. A command calls it directly, and the window calls it on a worker.

mod course;
mod differences;
mod folder;
mod race;
mod reload;
#[cfg(test)]
mod tests;
mod verdict;

pub(crate) use course::{library_for, number_of};
pub(crate) use differences::Differences;
pub(crate) use folder::{KernelFolder, copy_shaders, editable_shaders};
pub(crate) use race::{Race, RaceResult, Standing};
pub(crate) use reload::{files_of_a_step, start_with_edits};
pub(crate) use verdict::{ChangeCheck, Verdict};

use crate::Result;

/// How far some work that is done piece by piece has got.
pub(crate) enum Progress<T> {
    /// This fraction of it is done.
    Partly(f32),
    Done(T),
}

/// Does all the pieces of some work, and tells `show` the fraction that is done after each.
pub(crate) fn finish<T>(mut piece: impl FnMut() -> Result<Progress<T>>, show: impl Fn(f32)) -> Result<T> {
    loop {
        match piece()? {
            Progress::Partly(fraction) => show(fraction),
            Progress::Done(outcome) => return Ok(outcome),
        }
    }
}
