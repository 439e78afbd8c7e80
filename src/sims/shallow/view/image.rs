//! Textures that one kernel writes and another reads.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages as Usage};

use crate::Result;
use crate::gpu::Gpu;

/// The most precise format that every adapter can both write from a kernel and filter.
pub(super) const SMOOTH: TextureFormat = TextureFormat::Rgba16Float;

pub(super) fn image(gpu: &Gpu, label: &str, size: UVec2, format: TextureFormat) -> Result<wgpu::TextureView> {
    let descriptor = wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usage::STORAGE_BINDING | Usage::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes = u64::from(size.element_product()) * u64::from(format.block_copy_size(None).unwrap_or(8));
    Ok(gpu.allocate(label, bytes, || gpu.device.create_texture(&descriptor))?.create_view(&Default::default()))
}

pub(super) fn sampler(gpu: &Gpu, beyond_edges: wgpu::AddressMode) -> wgpu::Sampler {
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: beyond_edges,
        address_mode_v: beyond_edges,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    })
}
