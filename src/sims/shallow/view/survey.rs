//! A copy of the land and water that is quick to cast rays at, and no finer than a screen can show.

use glam::{UVec2, UVec4};

use super::image::{SMOOTH, image};
use super::{Buildings, Domain, Shore};
use crate::Result;
use crate::gpu::{Bindings, Commands, Gpu, Source, shader_struct};

/// The number of tiers in the pyramid of greatest heights (the ceilings). Mirrored in `survey.wgsl`.
const TIERS: u32 = 4;
/// The side, in quads, of the patches that are compared from one picture to the next. Mirrored in `changes.wgsl`.
const PATCH: u32 = 4;

shader_struct! {
    /// What a patch was like in the last picture.
    pub(super) struct Summary {
        fingerprint: u32,
        holds_water: u32,
        low: f32,
        high: f32,
    }
}

/// Which cells are surveyed: one node for each square of `stride` cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layout {
    pub(super) nodes: UVec2,
    pub(super) stride: UVec2,
}

impl Layout {
    pub(super) fn new(gpu: &Gpu, domain: &Domain) -> Self {
        let most = gpu.tuning().landscape_nodes_per_side;
        let stride = domain.size.map(|side| side.div_ceil(most));
        Self { nodes: (domain.size + stride - 1) / stride, stride }
    }

    fn ceilings(&self, tier: u32) -> u32 {
        ((self.nodes >> (2 * tier)) + 1).element_product()
    }

    fn patches(&self) -> u32 {
        (self.nodes / PATCH + 1).element_product()
    }

    /// Where each tier starts among the ceilings.
    pub(super) fn tier_starts(&self) -> UVec4 {
        UVec4::new(0, 1, 2, 3).map(|tier| (0..tier).map(|below| self.ceilings(below)).sum())
    }
}

pub(super) struct Survey {
    pub(super) layout: Layout,
    shore: Shore,
    heights: wgpu::TextureView,
    flow: wgpu::TextureView,
    slopes: wgpu::TextureView,
    lighting: wgpu::TextureView,
    surf: wgpu::TextureView,
    beach: wgpu::TextureView,
    ceilings: wgpu::Buffer,
    summaries: wgpu::Buffer,
}

/// The format of the heights, and the file that declares it.
fn heights(gpu: &Gpu) -> (wgpu::TextureFormat, &'static str) {
    if gpu.can_write_two_channel_textures() {
        (wgpu::TextureFormat::Rg32Float, "sims/shallow/view/heights/pairs.wgsl")
    } else {
        (wgpu::TextureFormat::Rgba32Float, "sims/shallow/view/heights/padded.wgsl")
    }
}

impl Survey {
    pub(super) fn new(gpu: &Gpu, layout: Layout, shore: Shore) -> Result<Self> {
        let of_shore =
            || image(gpu, "the landscape", if shore == Shore::CALM { UVec2::ONE } else { layout.nodes }, SMOOTH);
        let image = |format| image(gpu, "the landscape", layout.nodes, format);
        Ok(Self {
            layout,
            shore,
            surf: of_shore()?,
            beach: of_shore()?,
            heights: image(heights(gpu).0)?,
            flow: image(SMOOTH)?,
            slopes: image(SMOOTH)?,
            lighting: image(SMOOTH)?,
            ceilings: gpu.storage::<f32>("the landscape", (0..TIERS).map(|tier| layout.ceilings(tier)).sum())?,
            summaries: gpu.storage::<Summary>("the landscape", layout.patches())?,
        })
    }

    pub(super) fn bind<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .texture("heights", &self.heights)
            .texture("new_heights", &self.heights)
            .texture("flow", &self.flow)
            .texture("new_flow", &self.flow)
            .texture("slopes", &self.slopes)
            .texture("new_slopes", &self.slopes)
            .texture("lighting", &self.lighting)
            .texture("new_lighting", &self.lighting)
            .texture("surf", &self.surf)
            .texture("new_surf", &self.surf)
            .texture("beach", &self.beach)
            .texture("new_beach", &self.beach)
            .with("ceilings", &self.ceilings)
            .with("summaries", &self.summaries)
    }

    /// Surveys the land and water as they now are, and marks the tiles of the picture in which they have changed.
    pub(super) fn take(
        &self,
        commands: &mut Commands<'_>,
        bindings: &Bindings<'_>,
        buildings: &Buildings,
    ) -> Result<()> {
        let nodes = self.layout.nodes.element_product();
        let (_, heights_file) = heights(commands.gpu);
        let gather = Source::new("sims/shallow/view/gather.wgsl").variant("heights", heights_file);
        let mut run = |source: Source, entry, threads| commands.launch((&source, entry), "survey", bindings, threads);
        run(gather.variant("shore", self.shore.shader), "gather", nodes)?;
        if buildings.covered_cells > 0 {
            let clear = Source::new("sims/shallow/view/clear_plots.wgsl").variant("heights", heights_file);
            run(clear, "clear_plots", buildings.covered_cells)?;
        }
        run(Source::new("sims/shallow/view/illuminate.wgsl"), "illuminate", nodes)?;
        (0..TIERS).try_for_each(|tier| {
            run(Source::new("sims/shallow/view/ceilings.wgsl").set("TIER", tier), "cover", self.layout.ceilings(tier))
        })?;
        let changes = Source::new("sims/shallow/view/changes.wgsl");
        if buildings.count > 0 {
            commands.launch((&changes, "find_changed_houses"), "changes", bindings, buildings.count)?;
        }
        commands.launch((&changes, "find_changes"), "changes", bindings, self.layout.patches())
    }
}
