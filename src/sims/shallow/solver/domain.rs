//! The grid that water lies on. Mirrors `domain.wgsl`.

use glam::{UVec2, Vec2};

use crate::gpu::shader_struct;

/// One cell of the state: the depth, the two discharges, and the remainder that f32 rounds off the depth.
pub(crate) type Water = [f32; WATER_VALUES];
pub(super) const WATER_VALUES: usize = 4;

shader_struct! {
    pub(crate) struct Domain {
        size: UVec2,
        cell: Vec2,
        cells: u32,
        gravity: f32,
        painted: u32,
        outside: u32,
    }
}

impl Domain {
    pub(crate) fn new(size: UVec2, cell: Vec2, gravity: f32) -> Self {
        Self { size, cell, cells: size.x * size.y, gravity, ..Self::default() }
    }
}
