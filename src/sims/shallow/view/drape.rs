//! The photograph or map that lies on the land, as a texture. `drape.wgsl` samples it.

use glam::Vec2;
use wgpu::{BindingResource, FilterMode, MipmapFilterMode};

use crate::Result;
use crate::formats::terrain::DrapedImage;
use crate::gpu::{Bindings, Gpu};

pub(super) struct DrapeTexture {
    view: wgpu::TextureView,
    sampler: wgpu::Sampler,
    /// Its south-west and north-east corners, in shares of the terrain's size. They are the same if there is no picture.
    pub(super) corners: [Vec2; 2],
}

impl DrapeTexture {
    pub(super) fn new(gpu: &Gpu, image: Option<&DrapedImage>) -> Result<Self> {
        let nothing = DrapedImage { size: [1; 2], pixels: vec![[0; 4]], corners: Default::default() };
        let image = image.unwrap_or(&nothing);
        let halve = |larger: &DrapedImage| (larger.size != [1; 2]).then(|| larger.halved());
        let smaller: Vec<DrapedImage> = std::iter::successors(halve(image), halve).collect();
        let levels: Vec<&[[u8; 4]]> = std::iter::once(image).chain(&smaller).map(|level| &level.pixels[..]).collect();
        let sampler = wgpu::SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            mipmap_filter: MipmapFilterMode::Linear,
            ..Default::default()
        };
        Ok(Self {
            view: gpu.texture_with_mipmaps("the picture on the land", image.size, &levels)?,
            sampler: gpu.device.create_sampler(&sampler),
            corners: image.corners.map(|corner| corner.as_vec2()),
        })
    }

    pub(super) fn is_shown(&self) -> bool {
        self.corners[0] != self.corners[1]
    }

    pub(super) fn bind<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings.texture("drape", &self.view).resource("drape_sampler", BindingResource::Sampler(&self.sampler))
    }
}
