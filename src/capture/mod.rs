//! Pictures and videos of a playback, with their legends.

mod encoder;
mod film;
mod names;
mod pixels;
mod recorder;
mod still;
#[cfg(test)]
mod tests;

pub(crate) use encoder::frame_path;
pub(crate) use film::{Film, Shot};
pub(crate) use pixels::read_picture;
pub(crate) use recorder::{Clip, Recorder};
pub(crate) use still::screenshot;
#[expect(unused_imports)]
pub(crate) use {
    encoder::Format,
    names::{picture_path, video_path},
    still::screenshot_from,
};
