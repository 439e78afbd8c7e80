//! The lattice's fields and result files.

use std::path::Path;

use super::{Lattice, instruments};
use crate::Result;
use crate::formats::npy::Array;
use crate::formats::vtk;
use crate::platform::files;
use crate::sims::{Chart, Fact, Reporting};

impl Reporting for Lattice {
    fn facts(&self) -> Vec<(&'static str, serde_json::Value)> {
        self.summary()
    }

    fn account(&self) -> Option<(&'static str, Vec<Fact>)> {
        Some(("Lattice units", self.units()))
    }

    fn charts(&self) -> Vec<Chart> {
        self.live_charts()
    }

    fn fields(&self) -> Result<Vec<(&'static str, Array)>> {
        let (solids, cells) = (&self.geometry.solids, self.geometry.solids.cells() as usize);
        let (mut velocity, mut density, mut pressure) =
            (Vec::with_capacity(3 * cells), Vec::with_capacity(cells), Vec::with_capacity(cells));
        instruments::read_fluid(&self.gpu, &self.solver.memory, self.solver.parity, |part| {
            velocity.extend(part.iter().flat_map(|fluid| fluid.velocity.to_array()));
            density.extend(part.iter().map(|fluid| 1.0 + fluid.excess));
            pressure.extend(part.iter().map(|fluid| fluid.excess / 3.0));
        })?;
        let shape = [solids.size.z, solids.size.y, solids.size.x].map(|side| side as usize);
        let scalar = |values| Array { shape: shape.to_vec(), values };
        Ok(vec![
            ("velocity", Array { shape: [&shape[..], &[3]].concat(), values: velocity }),
            ("density", scalar(density)),
            ("pressure", scalar(pressure)),
            ("solid", scalar((0..cells).map(|cell| solids.at(cell).into()).collect())),
        ])
    }

    fn export(&self, fields: &[(&'static str, Array)], folder: &Path) -> Result<()> {
        files::write(&folder.join("flow.vti"), |out| vtk::write_image(out, fields, self.voxel_size.unwrap_or(1.0)))
    }
}
