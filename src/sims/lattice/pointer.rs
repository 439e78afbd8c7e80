//! Reading the cell of the slice that is under the pointer, without waiting for the GPU.

use glam::{UVec3, Vec3};

use super::Lattice;
use super::instruments::{Fluid, Run, list};
use crate::Result;
use crate::gpu::{Commands, ReadbackRing};
use crate::render::Ray;
use crate::sims::{PointValue, PointValues};

#[derive(Default)]
pub(super) struct PointerReader {
    /// Each reading is tagged with the point that was asked about.
    arriving: ReadbackRing<Vec3>,
    latest: Option<PointValues>,
}

fn three_digits(value: f32) -> f64 {
    // Anything smaller than this is rounding error, and would show as a long row of zeros.
    if value.abs() < 1e-8 { 0.0 } else { format!("{value:.2e}").parse().unwrap_or(f64::NAN) }
}

impl Lattice {
    /// The point where a ray meets the slice, and the index of the cell there, if that cell is fluid.
    fn fluid_under(&self, ray: &Ray) -> Option<(Vec3, u32)> {
        let size = self.setup.size;
        let (across, at) = self.view.plane(size);
        let distance = (at - ray.origin[across as usize]) / ray.direction[across as usize];
        let mut point = ray.at(distance);
        point[across as usize] = at;
        let is_inside = distance > 0.0 && point.cmpge(Vec3::ZERO).all() && point.cmple(size.as_vec3()).all();
        let cell = point.as_uvec3().min(size - 1).dot(UVec3::new(1, size.x, size.x * size.y));
        (is_inside && !self.geometry.solids.at(cell as usize)).then_some((point, cell))
    }

    /// Does the work of `Drawing::values_under`.
    pub(super) fn read_under(&mut self, ray: &Ray) -> Result<Option<PointValues>> {
        while let Some((point, fluid)) = self.pointer_reader.arriving.take::<Fluid>()? {
            let value = |label, value, unit| PointValue { label, value: three_digits(value), unit };
            let values = vec![
                value("speed", fluid[0].velocity.length(), "cells/step"),
                value("pressure", fluid[0].excess / 3.0, "lattice units"),
            ];
            self.pointer_reader.latest = Some(PointValues { point, values });
        }
        let Some((point, cell)) = self.fluid_under(ray).filter(|_| !self.has_diverged()) else { return Ok(None) };
        if self.pointer_reader.arriving.is_empty() {
            let listed = self.gpu.storage::<Fluid>("the cell under the pointer", 1)?;
            let run = Run { first: cell, stride: 1, count: 1, offset: 0 };
            let mut commands = Commands::new(&self.gpu);
            commands.run_all(&list(&self.gpu, &self.solver.memory, self.solver.parity, &run, &listed)?);
            self.pointer_reader.arriving.gather(&mut commands, &[(&listed, 0..size_of::<Fluid>() as u64)], point)?;
            commands.submit();
        }
        Ok(self.pointer_reader.latest.clone())
    }
}
