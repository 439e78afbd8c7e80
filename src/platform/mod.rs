//! Access to the operating system or the browser: files, threads and memory. Apart from the command line and the
//! window, the rest of Shoal reaches them only through this module.
//!
//! The folders `native` and `browser` define the same names, and one of them is compiled as `system`.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this module wraps files and threads")]

pub(crate) mod dialogs;
pub(crate) mod files;
pub(crate) mod folders;
pub(crate) mod heaps;
pub(crate) mod memory;
#[cfg_attr(target_family = "wasm", path = "browser/mod.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native/mod.rs")]
mod system;
mod task;
mod watched;

pub(crate) use self::watched::Watch;
pub(crate) use files::{Disk, Files};
#[cfg(feature = "mp4")]
pub(crate) use system::h264;
pub(crate) use system::lock::Lock;
pub(crate) use system::threads::{block_on, receive, run_on_each_core, sleep};
pub(crate) use system::{assets, file_manager, name_adapter, site_address, system_fonts, system_name};
#[cfg(target_family = "wasm")]
pub(crate) use system::{error_scopes, page};
pub(crate) use task::{Task, is_panicking};

/// One frame of H.264, in the form that an MP4 file holds.
#[cfg(feature = "mp4")]
#[derive(Default)]
pub(crate) struct EncodedFrame {
    /// Its NAL units, each after its length in four bytes.
    pub(crate) bytes: Vec<u8>,
    pub(crate) is_key_frame: bool,
    /// The first frame has these two NAL units, which MP4 keeps in its header.
    pub(crate) sequence_parameters: Vec<u8>,
    pub(crate) picture_parameters: Vec<u8>,
}
