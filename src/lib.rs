//! GPU simulations, live, for a classroom.
//!
//! The library opens a scene, advances it and reads its fields. The `shoal` command adds the window,
//! pictures and benchmarks.
//!
//! ```
//! use shoal::{Gpu, GpuOptions, Playback, Scene};
//!
//! let gpu = Gpu::new(&GpuOptions::default())?;
//! let mut scene = Scene::open("classic")?;
//! scene.set("count", "1000")?;
//! let mut flock = Playback::new(&gpu, scene)?;
//! flock.advance(10)?;
//! assert_eq!(flock.field("position")?.shape, [1000, 3]);
//! # Ok::<(), shoal::Error>(())
//! ```

// Printing panics if its reader has gone, and would take the results with it. Use `say` and `tell` in `cli`.
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests use files and threads"))]
// A browser has no `cli`. The other targets find unused code.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports, reason = "only `cli` uses some of the code"))]

mod bench;
mod capture;
mod check;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod error;
mod formats;
#[cfg(test)]
mod fuzzing;
mod gpu;
mod lesson;
mod platform;
mod playback;
mod primitives;
mod random;
mod render;
mod scene;
mod session;
#[cfg(test)]
mod shader_tests;
mod sims;
mod ui;
mod window;
mod words;
mod workshop;

#[cfg(not(target_family = "wasm"))]
pub use cli::main as command_line;
pub use error::{Error, Result};
pub use formats::npy::Array;
pub use gpu::{Gpu, GpuOptions};
pub use playback::Playback;
pub use primitives::{PrimitiveTime, time_primitives};
pub use scene::Scene;
