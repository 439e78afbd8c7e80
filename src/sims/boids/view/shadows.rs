//! The coarse volume that shades the flock: see `view/volume.wgsl`.

use crate::Result;
use crate::gpu::{Bindings, Commands, Gpu, Source};

pub(super) struct Shadows {
    pub(super) side: u32,
    density: wgpu::Buffer,
    depths: wgpu::TextureView,
    sampler: wgpu::Sampler,
}

impl Shadows {
    /// Voxels along a side. A small flock would only speckle a fine volume.
    pub(super) fn side_for(count: u32) -> u32 {
        match count {
            ..100_000 => 20,
            100_000..500_000 => 40,
            _ => 64,
        }
    }

    pub(super) fn new(gpu: &Gpu, side: u32) -> Result<Self> {
        let descriptor = wgpu::TextureDescriptor {
            label: Some("the flock's shadows"),
            size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: side },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D3,
            format: wgpu::TextureFormat::Rgba16Float,
            usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let texture =
            gpu.allocate("the flock's shadows", 8 * u64::from(side.pow(3)), || gpu.device.create_texture(&descriptor))?;
        let linear = wgpu::FilterMode::Linear;
        Ok(Self {
            side,
            density: gpu.storage::<u32>("the flock's density", side.pow(3))?,
            depths: texture.create_view(&Default::default()),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
        })
    }

    pub(super) fn bind<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        let bindings =
            bindings.with("tallied", &self.density).with("density", &self.density).texture("depths", &self.depths);
        bindings.resource("smoothly", wgpu::BindingResource::Sampler(&self.sampler))
    }

    pub(super) fn cast(&self, commands: &mut Commands<'_>, bindings: &Bindings<'_>, count: u32) -> Result<()> {
        let gpu = commands.gpu;
        commands.encoder().clear_buffer(&self.density, 0, None);
        for (entry, threads) in [("deposit", count), ("illuminate", self.side.pow(3))] {
            commands.run(
                &gpu.kernel(&Source::new("sims/boids/view/volume.wgsl"), entry)?
                    .bind(gpu, "shadows", bindings)?
                    .threads(threads),
            );
        }
        Ok(())
    }
}
