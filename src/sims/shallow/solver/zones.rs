//! The zones that make and absorb waves, on the GPU. Mirrors `waves/zones.wgsl`.

use std::f64::consts::TAU;

use glam::Vec2;

use super::domain::Domain;
use super::initial::split_depth;
use super::method::Method;
use super::waves::{self, COMPONENTS, RATIO_UNIT};
use crate::Result;
use crate::gpu::{Bindings, Dispatch, Gpu, Source, shader_struct};

shader_struct! {
    pub(super) struct Zone {
        width: u32,
        first_component: u32,
        end_component: u32,
        frequency: f32,
        rate: f32,
        level: f32,
        level_remainder: f32,
        depth: f32,
    }
}

shader_struct! {
    pub(super) struct Component {
        turns_per_cell: Vec2,
        celerity: Vec2,
        amplitude: f32,
        phase: f32,
        frequency_ratio: u32,
        _padding: u32,
    }
}

#[derive(Clone)]
pub(super) struct ZoneBuffers {
    zones: wgpu::Buffer,
    components: wgpu::Buffer,
    /// How many periods each side has made waves for. It is the only state that the zones have.
    pub(super) periods: wgpu::Buffer,
}

/// Whether there is a zone in the west or the east, and whether there is one in the south or the north.
pub(super) fn axes_with_zones(method: &Method) -> [bool; 2] {
    [0, 2].map(|first| method.sides[first].has_zone() || method.sides[first + 1].has_zone())
}

impl ZoneBuffers {
    pub(super) fn new(gpu: &Gpu) -> Result<Self> {
        let label = "the wave makers";
        Ok(Self {
            zones: gpu.storage::<Zone>(label, 4)?,
            components: gpu.storage::<Component>(label, 4 * COMPONENTS)?,
            periods: gpu.storage::<[u32; 2]>(label, 4)?,
        })
    }

    pub(super) fn write(&self, gpu: &Gpu, zones: &[Option<waves::Zone>; 4], levels: [f64; 4], domain: &Domain) {
        let (cell, mut components) = (domain.cell.as_dvec2(), Vec::new());
        let on_gpu = |wave: &waves::Component| Component {
            turns_per_cell: (wave.wavenumber * cell / TAU).as_vec2(),
            celerity: wave.celerity.as_vec2(),
            amplitude: wave.amplitude as f32,
            phase: ((wave.phase + wave.wavenumber.dot(0.5 * cell)) / TAU).rem_euclid(1.0) as f32,
            frequency_ratio: (wave.ratio * RATIO_UNIT) as u32,
            ..Component::default()
        };
        let zones: [Zone; 4] = std::array::from_fn(|side| {
            let Some(zone) = &zones[side] else { return Zone::default() };
            let (first_component, [level, level_remainder]) = (components.len() as u32, split_depth(levels[side]));
            components.extend(zone.components().iter().map(on_gpu));
            Zone {
                width: zone.width,
                first_component,
                end_component: components.len() as u32,
                frequency: zone.period.recip() as f32,
                rate: zone.rate() as f32,
                level,
                level_remainder,
                depth: zone.depth as f32,
            }
        });
        gpu.write(&self.zones, &zones);
        gpu.queue.write_buffer(&self.components, 0, bytemuck::cast_slice(&components));
    }

    /// The dispatches that end a step. `water` binds the water as the step has left it.
    pub(super) fn passes(
        &self,
        gpu: &Gpu,
        domain: &Domain,
        method: &Method,
        water: Bindings<'_>,
    ) -> Result<Vec<Dispatch>> {
        let axes = axes_with_zones(method);
        if !axes.contains(&true) {
            return Ok(Vec::new());
        }
        let source = Source::new("sims/shallow/waves/zones.wgsl");
        let bindings =
            water.with("zones", &self.zones).with("components", &self.components).with("periods", &self.periods);
        let mut passes = vec![gpu.kernel(&source, "count_periods")?.bind(gpu, "wave makers", &bindings)?];
        for axis in (0..2).filter(|&axis| axes[axis]) {
            let relax = gpu.kernel(&source.clone().set("AXIS", axis as u32), "relax")?;
            passes.push(relax.bind(gpu, "wave makers", &bindings)?.groups(2 * domain.size[1 - axis]));
        }
        Ok(passes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::Mirrored;

    #[test]
    fn structs_match_their_shader() {
        Zone::assert_matches(&Source::new("sims/shallow/waves/zones.wgsl"));
        Component::assert_matches(&Source::new("sims/shallow/waves/zones.wgsl"));
    }
}
