//! The bright lines that waves focus on the bed beneath them. Mirrors `caustics.wgsl`.

use glam::UVec2;

use super::image::{SMOOTH, image};
use super::survey::Layout;
use crate::Result;
use crate::gpu::{Bindings, Commands, Gpu, Source};

pub(super) struct Caustics {
    pub(super) size: UVec2,
    /// The light that has landed on each texel, in fixed point.
    pub(super) landed: wgpu::Buffer,
    /// The sunlight on the bed, as a multiple of what still water lets through.
    brightness: wgpu::TextureView,
}

impl Caustics {
    /// The size of the map for a survey. An adapter that has time for it gets one that is finer than the survey. A
    /// picture without caustics binds a single texel.
    pub(super) fn size_for(gpu: &Gpu, layout: Layout, is_shown: bool) -> UVec2 {
        let tuning = gpu.tuning();
        let finest = if tuning.supersamples_landscape { 4 } else { 1 };
        let fineness = (tuning.landscape_nodes_per_side / layout.nodes.max_element()).clamp(1, finest);
        if is_shown { fineness * layout.nodes } else { UVec2::ONE }
    }

    /// Keeps `earlier` if it has this size.
    pub(super) fn of_size(gpu: &Gpu, size: UVec2, earlier: Option<Self>) -> Result<Self> {
        let label = "the caustics";
        let new = || {
            let landed = gpu.storage::<u32>(label, size.element_product())?;
            Ok(Self { size, landed, brightness: image(gpu, label, size, SMOOTH)? })
        };
        earlier.filter(|earlier| earlier.size == size).map_or_else(new, Ok)
    }

    pub(super) fn bind<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("landed", &self.landed)
            .texture("caustics", &self.brightness)
            .texture("new_caustics", &self.brightness)
    }

    /// Follows sunlight through the surveyed surface to the bed.
    pub(super) fn trace(&self, commands: &mut Commands<'_>, bindings: &Bindings<'_>) -> Result<()> {
        commands.encoder().clear_buffer(&self.landed, 0, None);
        let (source, texels) = (Source::new("sims/shallow/view/caustics.wgsl"), self.size.element_product());
        commands.launch((&source, "shine"), "caustics", bindings, texels)?;
        commands.launch((&source, "collect"), "caustics", bindings, texels)
    }
}
