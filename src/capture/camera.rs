//! The frames of a video that leaves out the controls. They have their own size.

use super::still::Annotator;
use crate::Result;
use crate::gpu::Gpu;
use crate::playback::Playback;
use crate::render::{Camera, Viewport};

pub(crate) struct VideoCamera {
    viewport: Viewport,
    annotator: Annotator,
}

impl VideoCamera {
    pub(crate) fn new(gpu: &Gpu, size: [u32; 2], camera: Camera) -> Result<Self> {
        Ok(Self { viewport: Viewport::new(gpu, size, camera)?, annotator: Annotator::new(gpu) })
    }

    /// The last frame.
    pub(super) fn picture(&self) -> &wgpu::TextureView {
        self.viewport.picture()
    }

    /// `lag` is that of [`Playback::draw`].
    pub(crate) fn shoot(&mut self, playback: &mut Playback, camera: Camera, lag: f64) -> Result<&wgpu::Texture> {
        self.viewport.camera = camera;
        self.annotator.draw(playback, &mut self.viewport, lag)?;
        Ok(self.picture().texture())
    }
}
