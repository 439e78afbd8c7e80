//! What dispersive water has besides the hydrostatic state, and the kernels that advance it.

use glam::UVec2;

use super::domain::{Domain, Water};
use super::initial::Basin;
use crate::Result;
use crate::error::bad_input;
use crate::gpu::{Bindings, Dispatch, Gpu, Source};
use crate::sims::Part;
use crate::words::grouped;

/// A cell's two vertical velocities, and then its two pressures.
pub(crate) type Pressures = [f32; 4];

/// The instructions that the pressure's kernel takes for a cell.
pub(super) const OPERATIONS_PER_CELL: u64 = 400;
/// The memory that a cell of dispersive water takes, with its hydrostatic state.
const BYTES_PER_CELL: u64 = 108;
/// Mirrored in `churn.wgsl`.
const FOAM_CELLS_PER_THREAD: u32 = 8;

#[derive(Clone)]
pub(super) struct DispersionBuffers {
    /// The water after the hydrostatic part of a step.
    pub(super) stepped: wgpu::Buffer,
    /// These have a buffer for each parity, as the water has.
    pub(super) pressures: [wgpu::Buffer; 2],
    pub(super) marks: [wgpu::Buffer; 2],
    foam: wgpu::Buffer,
}

/// The pressures that water starts with. A surface over a converging flow must already be rising, as it is in a long
/// wave, or the first steps would take the energy for that from the flow. It rises no faster than a wave that breaks.
pub(crate) fn starting_pressures(basin: &Basin, gravity: f32) -> Vec<Pressures> {
    let ([columns, rows], cells) = (basin.size.to_array().map(|side| side as usize), basin.bed.len());
    let along = |axis: usize, cell: usize, place: usize, count: usize, stride: usize| {
        let [before, after] = [cell - stride * usize::from(place > 0), cell + stride * usize::from(place + 1 < count)];
        let discharge = |cell: usize| basin.discharge[axis * cells + cell];
        let velocity = discharge(cell) / basin.depth[cell].max(1e-4) as f32;
        let outflow =
            discharge(after) - discharge(before) - velocity * (basin.level(after) - basin.level(before)) as f32;
        outflow / (basin.cell[axis] * ((after - before) / stride).max(1) as f32)
    };
    let of_cell = |cell: usize| {
        let divergence = along(0, cell, cell % columns, columns, 1) + along(1, cell, cell / columns, rows, columns);
        let fastest = 0.4 * (gravity * basin.depth[cell] as f32).sqrt();
        let rising = (-divergence).clamp(-fastest, fastest);
        [rising, rising, 0.0, 0.0]
    };
    (0..cells).map(of_cell).collect()
}

impl DispersionBuffers {
    /// Every pressure, vertical velocity and mark starts at zero.
    pub(super) fn new(gpu: &Gpu, domain: &Domain) -> Result<Self> {
        let label = format!("dispersion on a grid of {} x {}", domain.size.x, domain.size.y);
        let most = gpu.most_in_memory(BYTES_PER_CELL, 48);
        if u64::from(domain.cells) > most {
            return Err(bad_input!(
                "{label} needs more memory than this machine has. It fits on {} cells, so lower terrain.resolution",
                grouped(most)
            ));
        }
        let pressures = || gpu.storage::<Pressures>(&label, domain.cells);
        let plane = || gpu.storage::<f32>(&label, domain.cells);
        Ok(Self {
            stepped: gpu.storage::<Water>(&label, domain.cells)?,
            pressures: [pressures()?, pressures()?],
            marks: [plane()?, plane()?],
            foam: plane()?,
        })
    }

    pub(super) fn bind<'a>(&'a self, bindings: Bindings<'a>, parity: usize) -> Bindings<'a> {
        bindings
            .with("stepped", &self.stepped)
            .with("pressures", &self.pressures[parity])
            .with("next_pressures", &self.pressures[1 - parity])
            .with("marks", &self.marks[parity])
            .with("next_marks", &self.marks[1 - parity])
            .with("foam", &self.foam)
    }

    pub(super) fn parts(&self, parity: usize) -> [Part<'_>; 3] {
        [
            Part::whole("pressures", &self.pressures[parity]),
            Part::whole("breaking marks", &self.marks[parity]),
            Part::optional("foam", &self.foam),
        ]
    }
}

/// The dispatch that turns the hydrostatic step's result into the whole step's. `strip` is the size of the hydrostatic
/// kernel's strips, which have the same number of threads.
pub(super) fn pressure_pass(gpu: &Gpu, domain: &Domain, strip: UVec2, bindings: &Bindings<'_>) -> Result<Dispatch> {
    // The halo is two columns narrower on each side.
    let (width, height) = (strip.x + 4, strip.y);
    let source = Source::new("sims/shallow/waves/pressure.wgsl").keeping_uniforms();
    let kernel = gpu.kernel(&source.set("WIDTH", width).set("HEIGHT", height), "press_strip")?;
    Ok(kernel.bind(gpu, "pressure", bindings)?.groups(domain.size.x.div_ceil(width) * domain.size.y.div_ceil(height)))
}

/// `bindings` has the water and the marks as a step has left them.
pub(super) fn foam_pass(gpu: &Gpu, domain: &Domain, bindings: &Bindings<'_>) -> Result<Dispatch> {
    let kernel = gpu.kernel(&Source::new("sims/shallow/waves/churn.wgsl"), "churn")?;
    Ok(kernel.bind(gpu, "foam", bindings)?.threads(domain.cells.div_ceil(FOAM_CELLS_PER_THREAD)))
}
