//! The window. `window` knows winit and `graphics` the surface; `session` and the parts that it lays out
//! know only egui, so tests drive them without a display.

mod bar;
mod build;
mod charts;
mod class;
mod controls;
mod detail;
mod dialog;
mod explainer;
mod folders;
mod gallery;
mod graphics;
mod heaps;
mod instruments;
mod keys;
mod lab;
mod layout;
mod menus;
mod meter;
mod opening;
mod panel;
mod picture;
mod plots;
mod preferences;
mod recovery;
mod rewind;
mod saving;
mod session;
mod sides;
mod stage;
mod start;
mod studio;
#[cfg(test)]
mod tests;
mod theme;
mod window;

pub(crate) use opening::Opening;
pub(crate) use window::open;
