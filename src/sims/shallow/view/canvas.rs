//! The ray-cast picture, which is kept from one frame to the next so that only the tiles that change are cast again.

use glam::UVec2;

use super::image::{SMOOTH, image};
use super::look::Look;
use crate::Result;
use crate::gpu::{Bindings, Commands, Gpu};
use crate::render::Camera;

/// The side of the square of pixels that a workgroup of `cast.wgsl` takes. Mirrored in `tiles.wgsl`.
pub(super) const TILE: u32 = 8;
/// The most words of tile bits. One thread may have to mark every word, and its loop must stay within the software
/// driver's cap on iterations. This is enough for a picture of 8,192 by 8,192 pixels. A larger picture is always cast
/// in full.
const MOST_WORDS: u32 = 1 << 15;

/// Everything besides the survey that decides how dry land is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Viewpoint {
    camera: Camera,
    look: Look,
    /// The fingerprint of the buildings.
    buildings: u32,
}

impl Viewpoint {
    pub(super) fn new(camera: Camera, look: Look, buildings: u32) -> Self {
        // The phases move only the water, which is cast again in every picture.
        Self { camera, look: Look { phase: 0.0, crest_phase: 0.0, ..look }, buildings }
    }
}

pub(super) struct Canvas {
    pub(super) size: UVec2,
    seen: wgpu::TextureView,
    /// One bit for each tile: see `tiles.wgsl`.
    pub(super) stale_tiles: wgpu::Buffer,
    /// What `seen` shows, if it holds a finished picture.
    viewpoint: Option<Viewpoint>,
}

impl Canvas {
    pub(super) fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        let label = "the landscape's picture";
        Ok(Self {
            size,
            seen: image(gpu, label, size, SMOOTH)?,
            stale_tiles: gpu.storage::<u32>(label, Self::words(size))?,
            viewpoint: None,
        })
    }

    /// The length of `stale_tiles`.
    pub(super) fn words(size: UVec2) -> u32 {
        size.x.div_ceil(32 * TILE) * size.y.div_ceil(TILE)
    }

    pub(super) fn tiles(&self) -> u32 {
        self.size.map(|side| side.div_ceil(TILE)).element_product()
    }

    pub(super) fn bind<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings.texture("seen", &self.seen).with("stale_tiles", &self.stale_tiles)
    }

    /// Starts a picture, and says whether tiles of the last one can be kept. If this picture is never finished,
    /// the next is cast in full.
    pub(super) fn begin(&mut self, commands: &mut Commands<'_>, viewpoint: Viewpoint) -> bool {
        commands.encoder().clear_buffer(&self.stale_tiles, 0, None);
        self.viewpoint.take() == Some(viewpoint) && Self::words(self.size) <= MOST_WORDS
    }

    pub(super) fn finish(&mut self, viewpoint: Viewpoint) {
        self.viewpoint = Some(viewpoint);
    }
}
