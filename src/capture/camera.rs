//! Draws the frames of a video that does not show the controls. Their size is independent of the window's.

use super::still::{Annotator, Extras};
use crate::Result;
use crate::gpu::Gpu;
use crate::playback::Playback;
use crate::render::{Camera, Viewport};

pub(crate) struct VideoCamera {
    pub(crate) extras: Extras,
    viewport: Viewport,
    annotator: Annotator,
}

impl VideoCamera {
    pub(crate) fn new(gpu: &Gpu, size: [u32; 2], camera: Camera) -> Result<Self> {
        Ok(Self {
            extras: Extras::default(),
            viewport: Viewport::new(gpu, size, camera)?,
            annotator: Annotator::new(gpu),
        })
    }

    /// The last frame.
    pub(super) fn picture(&self) -> &wgpu::TextureView {
        self.viewport.picture()
    }

    /// Draws one frame. `lag` has the same meaning as in [`Playback::draw`].
    pub(crate) fn shoot(&mut self, playback: &mut Playback, camera: Camera, lag: f64) -> Result<&wgpu::Texture> {
        self.viewport.camera = camera;
        self.annotator.draw(playback, &mut self.viewport, lag, &self.extras)?;
        Ok(self.picture().texture())
    }
}
