//! The pictures of a live recording that leaves out the controls. They have their own size.

use super::still::Annotator;
use crate::Result;
use crate::gpu::Gpu;
use crate::playback::Playback;
use crate::render::{Camera, Viewport};

pub(crate) struct LiveCamera {
    viewport: Viewport,
    annotator: Annotator,
}

impl LiveCamera {
    pub(crate) fn new(gpu: &Gpu, size: [u32; 2], camera: Camera) -> Result<Self> {
        Ok(Self { viewport: Viewport::new(gpu, size, camera)?, annotator: Annotator::new(gpu) })
    }

    /// `lag` is that of [`Playback::draw`].
    pub(crate) fn shoot(&mut self, playback: &mut Playback, camera: Camera, lag: f64) -> Result<&wgpu::Texture> {
        self.viewport.camera = camera;
        self.annotator.draw(playback, &mut self.viewport, lag)?;
        Ok(self.viewport.picture().texture())
    }
}
