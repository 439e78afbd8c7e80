//! Textures and samplers. Running out of memory for a texture is an error and not a panic.

use wgpu::{TextureDimension, TextureFormat, TextureUsages};

use super::Gpu;
use crate::Result;

impl Gpu {
    /// Allocates a 2D texture, and returns a view of it.
    pub(crate) fn texture(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: TextureFormat,
        samples: u32,
        usage: TextureUsages,
    ) -> Result<wgpu::TextureView> {
        self.texture_in(TextureDimension::D2, label, [width, height, 1], (format, samples), usage)
    }

    /// A texture for sampling, with four 8-bit channels. `levels` holds the pixels of each mipmap, from the largest.
    pub(crate) fn texture_with_mipmaps(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        levels: &[&[[u8; 4]]],
    ) -> Result<wgpu::TextureView> {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: levels.len() as u32,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: TextureFormat::Rgba8Unorm,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            view_formats: &[],
        };
        let bytes = levels.iter().map(|pixels| size_of_val(*pixels) as u64).sum();
        let texture = self.allocate(label, bytes, || self.device.create_texture(&descriptor))?;
        for (mip_level, pixels) in (0..).zip(levels) {
            let size = descriptor.size.mip_level_size(mip_level, TextureDimension::D2);
            let target = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.width), ..Default::default() };
            self.queue.write_texture(target, pixels.as_flattened(), layout, size);
        }
        Ok(texture.create_view(&Default::default()))
    }

    pub(super) fn texture_in(
        &self,
        dimension: TextureDimension,
        label: &str,
        [width, height, layers]: [u32; 3],
        (format, sample_count): (TextureFormat, u32),
        usage: TextureUsages,
    ) -> Result<wgpu::TextureView> {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
            mip_level_count: 1,
            sample_count,
            dimension,
            format,
            usage,
            view_formats: &[],
        };
        let bytes = [width, height, layers, sample_count, format.block_copy_size(None).unwrap_or(4)].map(u64::from);
        let texture = self.allocate(label, bytes.iter().product(), || self.device.create_texture(&descriptor))?;
        Ok(texture.create_view(&Default::default()))
    }

    pub(crate) fn linear_sampler(&self, beyond_edges: wgpu::AddressMode) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: beyond_edges,
            address_mode_v: beyond_edges,
            address_mode_w: beyond_edges,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        })
    }
}
