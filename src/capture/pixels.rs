//! Getting a texture's pixels off the GPU.

use wgpu::TextureFormat;

use crate::Result;
use crate::error::failure;
use crate::formats::png::Picture;
use crate::gpu::{Commands, Gpu, ReadbackRing};

/// Rows are copied in bands of about this many bytes, which fit in any adapter's staging memory.
const BAND_BYTES: u32 = 32 << 20;
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// The layout of some rows of a texture in a read-back buffer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    size: [u32; 2],
    blue_first: bool,
}

fn row_bytes(width: u32) -> u64 {
    (4 * u64::from(width)).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT.into())
}

pub(super) fn padded_bytes([width, height]: [u32; 2]) -> u64 {
    row_bytes(width).saturating_mul(height.into())
}

impl Layout {
    pub(super) fn of(texture: &wgpu::Texture) -> Result<Self> {
        let blue_first = match texture.format().remove_srgb_suffix() {
            TextureFormat::Rgba8Unorm => false,
            TextureFormat::Bgra8Unorm => true,
            other => {
                return Err(failure!("cannot capture pixels of the format {other:?}. Capture without the controls"));
            }
        };
        Ok(Self { size: [texture.width(), texture.height()], blue_first })
    }

    /// Requests a read-back of the rows that start at `top`.
    pub(super) fn request<Tag>(
        self,
        ring: &mut ReadbackRing<Tag>,
        commands: &mut Commands<'_>,
        texture: &wgpu::Texture,
        top: u32,
        tag: Tag,
    ) -> Result<()> {
        let [width, height] = self.size;
        ring.request_with(commands, padded_bytes(self.size), tag, |encoder, buffer| {
            let source =
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: top, z: 0 }, ..texture.as_image_copy() };
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes(width) as u32), ..Default::default() };
            encoder.copy_texture_to_buffer(
                source,
                wgpu::TexelCopyBufferInfo { buffer, layout },
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
        })
    }

    /// Centres the pixels of a read-back in a picture of `size`. They are cropped if they are larger, and padded with
    /// black if they are smaller.
    pub(super) fn picture(self, padded: &[[u8; 4]], size: [u32; 2]) -> Picture {
        let margins =
            |outer: [u32; 2], inner: [u32; 2]| [0, 1].map(|axis| outer[axis].saturating_sub(inner[axis]) as usize / 2);
        let (cropped, framed) = (margins(self.size, size), margins(size, self.size));
        let mut pixels = vec![BLACK; size[0] as usize * size[1] as usize];
        let rows = padded.chunks(row_bytes(self.size[0]) as usize / 4).skip(cropped[1]);
        for (from, to) in rows.zip(pixels.chunks_mut(size[0] as usize).skip(framed[1])) {
            for (&[first, green, third, _], to) in
                from[cropped[0]..self.size[0] as usize].iter().zip(&mut to[framed[0]..])
            {
                *to = if self.blue_first { [third, green, first, 255] } else { [first, green, third, 255] };
            }
        }
        Picture { size, pixels }
    }
}

/// The pixels of a texture on their way from the GPU, one band of rows at a time.
pub(crate) struct PictureReadback {
    gpu: Gpu,
    texture: wgpu::Texture,
    ring: ReadbackRing<Layout>,
    /// The rows that have arrived.
    pixels: Vec<[u8; 4]>,
}

impl PictureReadback {
    /// The texture must be RGBA8 or BGRA8 and have `COPY_SRC`. Nothing may draw on it until the picture has been taken.
    pub(crate) fn begin(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Self> {
        let mut readback =
            Self { gpu: gpu.clone(), texture: texture.clone(), ring: ReadbackRing::default(), pixels: Vec::new() };
        readback.request_band(0).map(|()| readback)
    }

    fn request_band(&mut self, top: u32) -> Result<()> {
        let whole = Layout::of(&self.texture)?;
        let [width, height] = whole.size;
        let band = Layout { size: [width, (BAND_BYTES / row_bytes(width) as u32).min(height - top)], ..whole };
        let mut commands = Commands::new(&self.gpu);
        band.request(&mut self.ring, &mut commands, &self.texture, top, band)?;
        commands.submit();
        Ok(())
    }

    /// Takes the picture if all of it has arrived, and never waits.
    pub(crate) fn try_take(&mut self) -> Result<Option<Picture>> {
        self.gpu.poll()?;
        let Some((band, padded)) = self.ring.take()? else { return Ok(None) };
        self.pixels.extend(band.picture(&padded, band.size).pixels);
        let size = [self.texture.width(), self.texture.height()];
        let rows = (self.pixels.len() / size[0] as usize) as u32;
        if rows < size[1] {
            return self.request_band(rows).map(|()| None);
        }
        Ok(Some(Picture { size, pixels: std::mem::take(&mut self.pixels) }))
    }

    pub(crate) fn wait(mut self) -> Result<Picture> {
        loop {
            self.ring.settle(&self.gpu)?;
            if let Some(picture) = self.try_take()? {
                return Ok(picture);
            }
        }
    }
}

/// Waits for the pixels of an RGBA8 or BGRA8 texture that has `COPY_SRC`.
pub(crate) fn read_picture(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Picture> {
    PictureReadback::begin(gpu, texture)?.wait()
}
