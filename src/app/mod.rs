//! The window. `window` knows winit and the surface; `session` and the parts that it lays out know
//! only egui, so tests drive them without a display.

mod bar;
mod build;
mod charts;
mod controls;
mod dialog;
mod folders;
mod lab;
mod meter;
mod opening;
mod panel;
mod plots;
mod session;
mod stage;
mod studio;
#[cfg(test)]
mod tests;
mod theme;
mod window;

pub(crate) use opening::Opening;
pub(crate) use window::open;
