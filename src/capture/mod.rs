//! Pictures and videos of a playback, with their legends.

mod encoder;
mod film;
mod live;
mod pixels;
mod recorder;
mod still;
#[cfg(test)]
mod tests;

pub(crate) use encoder::{Format, frame_path};
pub(crate) use film::{Film, Shot};
pub(crate) use live::LiveCamera;
pub(crate) use pixels::read_picture;
pub(crate) use recorder::{Clip, Recorder};
pub(crate) use still::screenshot;
