//! Access to the operating system: files, threads and memory. Apart from the command line and the window, the rest
//! of Shoal reaches the operating system only through this module.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this module wraps files and threads")]

pub(crate) mod dialogs;
pub(crate) mod file_manager;
pub(crate) mod files;
pub(crate) mod folders;
pub(crate) mod heaps;
mod lock;
pub(crate) mod memory;
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
mod system;
mod task;
mod watched;

pub(crate) use self::watched::Watch;
pub(crate) use files::{Disk, Files};
pub(crate) use lock::Lock;
pub(crate) use system::{system_fonts, system_name};
pub(crate) use task::{Task, is_panicking, run_on_each_core, sleep};
