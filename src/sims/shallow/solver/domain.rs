//! The grid that water lies on. Mirrors `domain.wgsl`.

use glam::{UVec2, Vec2};

use crate::formats::terrain::Sphere;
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
        south: f32,
        row_angle: f32,
        middle_cosine: f32,
        narrowest: f32,
    }
}

impl Domain {
    pub(crate) fn new(size: UVec2, cell: Vec2, gravity: f32) -> Self {
        Self { size, cell, cells: size.x * size.y, gravity, middle_cosine: 1.0, narrowest: 1.0, ..Self::default() }
    }

    pub(super) fn on(self, sphere: Sphere) -> Self {
        let [south, row_angle, middle_cosine, narrowest] =
            [sphere.south, sphere.row_angle, sphere.middle_cosine(), sphere.narrowest()].map(|number| number as f32);
        Self { south, row_angle, middle_cosine, narrowest, ..self }
    }

    pub(crate) fn is_on_sphere(&self) -> bool {
        self.row_angle != 0.0
    }

    /// The area of a cell, as a share of that of [`Self::cell`].
    pub(crate) fn area_of(&self, cell: u32) -> f64 {
        let sphere = Sphere { south: self.south.into(), row_angle: self.row_angle.into(), rows: self.size.y };
        sphere.width_at(f64::from(cell / self.size.x) + 0.5)
    }

    /// The area of the whole grid, in the same measure.
    pub(super) fn area(&self) -> f64 {
        f64::from(self.size.x) * (0..self.size.y).map(|row| self.area_of(row * self.size.x)).sum::<f64>()
    }
}
