//! Pictures and videos of a playback, with their legends.

mod camera;
mod encoder;
mod figure;
mod film;
mod pixels;
mod recorder;
mod still;
#[cfg(test)]
mod tests;

pub(crate) use camera::VideoCamera;
pub(crate) use encoder::{Format, frame_path};
pub(crate) use figure::{Figure, colour_of, gather_charts, round_interval, tick_label};
pub(crate) use film::{Film, Shot};
pub(crate) use pixels::{PictureReadback, read_picture};
pub(crate) use recorder::{Clip, Recorder};
pub(crate) use still::{Extras, begin_screenshot, screenshot};
