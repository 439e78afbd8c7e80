//! The window: its events, its surface, and when frames are drawn.
//!
//! The folders `desktop` and `browser` hold all that differs between the two, and one of them is compiled as `system`.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "the crash marker uses the disk directly")]

mod crash_marker;
mod display;
mod launch;
mod surface;
#[cfg_attr(target_family = "wasm", path = "browser/mod.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop/mod.rs")]
mod system;

#[cfg(not(target_family = "wasm"))]
pub(crate) use system::open;
