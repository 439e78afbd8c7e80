//! The flood hazard and a gauge line, against the water's twin.

use glam::DVec2;

use super::gauge_line::FaceReader;
use super::{GaugeLine, Hazard, PlacedGaugeLine};
use crate::Result;
use crate::formats::terrain::Terrain;
use crate::gpu::{Commands, Gpu};
use crate::sims::shallow::check::{Kernel, SIZES, STEPS, basin, method, take_steps, walls};
use crate::sims::shallow::solver::Solver;
use crate::sims::shallow::solver::method::{Integrator, Method};
use crate::sims::shallow::solver::reference::Twin;
use crate::sims::shallow::terrain::grid::Grid;
use crate::sims::twin::Comparison;

/// The gauge line runs north, along the west faces of this column.
const COLUMN: u32 = 10;

/// With a single stage, the twin's fluxes in a step are those of the water before it, which the gauge line reads.
pub(crate) fn compare_instruments(gpu: &Gpu) -> Result<Vec<Comparison>> {
    let (basin, method) = (basin(SIZES[0]), Method { integrator: Integrator::Euler, ..method(Kernel::Tiled, walls()) });
    let (mut solver, mut twin) = (Solver::new(gpu, &basin, method.clone(), 0.01)?, Twin::new(&basin, method));
    let mut hazard = Hazard::unrecorded();
    hazard.record(gpu, &solver)?;
    let mut greatest: Vec<f64> = twin.water.iter().map(|[_, qx, qy]| qx.hypot(*qy)).collect();
    for _ in 0..STEPS {
        twin.step(take_steps(gpu, &mut solver, 1)?.time() - twin.time);
        greatest
            .iter_mut()
            .zip(&twin.water)
            .for_each(|(greatest, [_, qx, qy])| *greatest = greatest.max(qx.hypot(*qy)));
        let mut commands = Commands::new(gpu);
        hazard.after_step(&mut commands, &solver);
        commands.submit();
    }
    let hazards = hazard.buffer().map_or(Ok(vec![f32::NAN]), |buffer| gpu.read::<f32>(buffer, solver.domain.cells))?;

    let cell = basin.cell.as_dvec2();
    let grid = Grid::of(&Terrain::from_heights(basin.size.into(), cell.into(), basin.bed.clone()));
    let [from, to] = [0, basin.size.y].map(|row| Some((DVec2::new(COLUMN.into(), row.into()) * cell).into()));
    let keys = GaugeLine { name: None, from, to, measured: None, measured_column: None };
    let reader = FaceReader::new(gpu, &[PlacedGaugeLine::new(keys, String::new(), [0; 3], &grid, &[])?])?;
    let mut commands = Commands::new(gpu);
    reader.read(&mut commands, &solver)?;
    commands.submit();
    let discharges = gpu.read::<f32>(reader.readings().0, basin.size.y)?;
    twin.step(twin.stable_step());
    // Downstream is to the left of the line, which is the west.
    let westward = (0..basin.size.y).map(|row| -cell.y * twin.fluxes[(row * basin.size.x + COLUMN - 1) as usize][0]);

    let error = |(found, expected): (f32, f64)| f64::from(found) - expected;
    Ok(vec![
        Comparison::new("hazard", "greatest discharge", 2e-5, hazards.into_iter().zip(greatest).map(error)),
        Comparison::new(
            "instruments",
            "discharge through a face",
            2e-5,
            discharges.into_iter().zip(westward).map(error),
        ),
    ])
}
