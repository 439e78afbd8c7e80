//! The user's choices for screenshots and videos.

use crate::Result;
use crate::capture::Format;
use crate::error::bad_input;
use crate::words::width_by_height;

/// A video that takes the window's size is scaled down to fit in this, so that the encoder can keep up.
const LARGEST_MP4: [u32; 2] = [1920, 1200];
const LARGEST_GIF: [u32; 2] = [640, 480];

#[derive(Clone, PartialEq)]
pub(crate) struct CaptureOptions {
    pub(crate) with_controls: bool,
    pub(crate) with_charts: bool,
    /// Whether a live video shows where the pointer is.
    pub(crate) with_pointer: bool,
    /// The size in pixels, as it was typed. If it is empty, the window's size is used.
    pub(crate) size: String,
    pub(crate) format: Format,
    pub(crate) fps: u32,
    pub(crate) offline: bool,
    /// The length of an offline film.
    pub(crate) seconds: u32,
    pub(crate) orbit_degrees: f32,
}

impl Default for CaptureOptions {
    fn default() -> Self {
        let format = if cfg!(feature = "mp4") { Format::Mp4 } else { Format::Gif };
        Self {
            with_controls: false,
            with_charts: false,
            with_pointer: false,
            size: String::new(),
            format,
            fps: 30,
            offline: false,
            seconds: 10,
            orbit_degrees: 0.0,
        }
    }
}

impl CaptureOptions {
    pub(crate) fn size(&self) -> Result<Option<[u32; 2]>> {
        let typed = Some(self.size.trim()).filter(|typed| !typed.is_empty());
        let refusal =
            |typed| bad_input!("the size of a capture cannot be \"{typed}\". Write it in pixels, such as 1920x1080");
        typed.map(|typed| width_by_height(typed, 1..=u32::MAX).ok_or_else(|| refusal(typed))).transpose()
    }

    /// The size of a video of a picture with this size.
    pub(super) fn video_size(&self, picture: [u32; 2]) -> Result<[u32; 2]> {
        let largest = match self.format {
            Format::Mp4 => LARGEST_MP4,
            Format::Gif => LARGEST_GIF,
            Format::Frames => [u32::MAX; 2],
        };
        Ok(self.size()?.unwrap_or_else(|| within(picture, largest)))
    }
}

/// Scaled down, if need be, to fit within `largest`.
fn within(size: [u32; 2], largest: [u32; 2]) -> [u32; 2] {
    let scale = [0, 1].map(|axis| f64::from(largest[axis]) / f64::from(size[axis])).into_iter().fold(1.0, f64::min);
    size.map(|side| (f64::from(side) * scale).round() as u32)
}
