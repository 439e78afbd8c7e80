//! The window. `window` knows winit and the surface; `session` and the parts that it lays out know
//! only egui, so tests drive them without a display.

mod bar;
mod controls;
mod meter;
mod panel;
mod plots;
mod session;
mod stage;
#[cfg(test)]
mod tests;
mod theme;
mod window;

use std::path::PathBuf;

pub(crate) use window::open;

/// The scene that the window starts with, and the keys set for it on the command line.
#[derive(Clone, Debug)]
pub(crate) struct Opening {
    pub(crate) scene: PathBuf,
    pub(crate) assignments: Vec<(String, String)>,
}
