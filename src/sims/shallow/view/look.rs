//! The uniform that the view's shaders read. Mirrors `look.wgsl`.

use glam::{UVec2, UVec4, Vec2, Vec3};

use super::params::SurfaceLook;
use super::scale::{Scale, round_up};
use super::survey::Layout;
use super::{Domain, Frame, Relief, ViewParams};
use crate::gpu::shader_struct;
use crate::sims::shallow::buildings::Buildings;

/// How far fast water carries a pattern before the pattern is renewed, as a fraction of the domain's length.
const DRIFT: f32 = 0.03;
/// No chimney is higher above its eaves than this share of the roof's width. See `house_shape.wgsl`.
const ROOF_RISE: f32 = 0.55;

shader_struct! {
    pub(super) struct Look {
        stretch: Vec3,
        datum: f32,
        extent: Vec2,
        spacing: Vec2,
        nodes: UVec2,
        stride: UVec2,
        tier_starts: UVec4,
        range: Vec2,
        lowest: f32,
        highest: f32,
        span: f32,
        deep: f32,
        fast: f32,
        film: f32,
        swell: f32,
        drift: f32,
        phase: f32,
        contour_step: f32,
        show: u32,
        arrows: u32,
        rays: u32,
        crest_phase: f32,
        first_tile: u32,
        keeps_tiles: u32,
        plot_counts: UVec2,
        town_low: Vec3,
        house_count: u32,
        town_high: Vec3,
        covered_cells: u32,
        sheet: f32,
        shows_computed_waves: u32,
        drape_low: Vec2,
        drape_high: Vec2,
        _padding: [u32; 2],
        palette: [[f32; 4]; 32],
    }
}

impl Look {
    pub(super) fn new(domain: &Domain, relief: &Relief, params: &ViewParams, layout: Layout, time: f64) -> Self {
        let (frame, scale) = (Frame::new(domain, relief, params), Scale::new(domain, relief, params, time));
        let (span, deep, fast) = (frame.extent.max_element(), relief.deep(domain), relief.fast(domain));
        Self {
            stretch: frame.stretch,
            datum: frame.datum,
            extent: frame.extent,
            spacing: domain.cell * layout.stride.as_vec2() * frame.stretch.truncate(),
            nodes: layout.nodes,
            stride: layout.stride,
            tier_starts: layout.tier_starts(),
            range: scale.as_ref().map_or(Vec2::Y, |scale| scale.range.into()),
            lowest: frame.z(relief.lowest - relief.dug),
            highest: frame.z(relief.top()),
            span,
            deep,
            fast,
            film: (1e-3 * deep).clamp(2e-5, 0.02),
            sheet: relief.sheet(domain),
            shows_computed_waves: match params.surface {
                SurfaceLook::Auto => relief.waves.are_computed,
                chosen => chosen == SurfaceLook::Computed && relief.surf.is_none(),
            }
            .into(),
            swell: relief.sea_level().map_or(0.0, |_| relief.swell()),
            drift: DRIFT * span,
            phase: (time / relief.surf.map_or(1.0, |surf| surf.time_scale) * f64::from(fast / (DRIFT * span))).fract()
                as f32,
            contour_step: if params.contours {
                round_up((relief.highest - relief.lowest).max(deep) / 16.0)
            } else {
                0.0
            },
            show: params.show as u32,
            arrows: params.has_arrows(relief.surf.is_some()).into(),
            rays: 1,
            crest_phase: relief.surf.map_or(0.0, |surf| (time * surf.crest_rate).fract() as f32),
            palette: scale.map(|scale| scale.palette.stops()).unwrap_or_default(),
            ..Self::default()
        }
    }

    /// `corners` are in shares of the terrain's size.
    pub(super) fn with_drape(self, corners: [Vec2; 2]) -> Self {
        Self { drape_low: corners[0] * self.extent, drape_high: corners[1] * self.extent, ..self }
    }

    pub(super) fn with_buildings(self, buildings: &Buildings) -> Self {
        let plots = buildings.plots;
        let corner = |end: usize| plots.corners[end].extend(plots.heights[end] - self.datum) * self.stretch;
        // A flume is drawn wider than it is, so there any side of a house may be the shorter one.
        let roofs = ROOF_RISE * plots.widest_roof * self.stretch.truncate().max_element();
        Self {
            plot_counts: plots.size,
            town_low: corner(0),
            house_count: buildings.count,
            town_high: corner(1) + roofs * Vec3::Z,
            covered_cells: buildings.covered_cells,
            ..self
        }
    }
}
