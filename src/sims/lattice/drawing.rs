//! Keeping the lattice's picture up to date with its flow and its settings.

use super::Lattice;
use super::geometry::stroke::Rake;
use super::view::{self, Lines, Look, Painter, Show, ViewParams, Volumes};
use crate::Result;
use crate::gpu::Commands;
use crate::render::{Bounds, Legend, Mark, Ray, Viewport};
use crate::sims::{Drawing, Moment, PointValues};

impl Lattice {
    /// A flow that has diverged is noise, so only its solids are shown.
    pub(super) fn shown(&self) -> ViewParams {
        let solids_only = ViewParams { show: Show::Nothing, vortices: false, lines: Lines::None, ..self.view.clone() };
        if self.has_diverged() { solids_only } else { self.view.clone() }
    }

    pub(super) fn look(&self) -> Look {
        Look::new(&self.gpu, &self.shown(), &self.setup, &self.edits, self.rms_speed())
    }

    /// Brings the volumes up to date with the settings, and makes them if smoke or a picture needs them.
    pub(super) fn refresh_volumes(&mut self, for_picture: bool) -> Result<()> {
        self.refresh_look();
        if self.volumes.is_none() && (for_picture || self.view.lines == Lines::Smoke) {
            self.volumes = Some(Volumes::new(&self.gpu, &self.solver.memory, self.look())?);
        }
        Ok(())
    }

    pub(super) fn refresh_look(&mut self) {
        let look = self.look();
        if let Some(volumes) = &mut self.volumes {
            volumes.set_look(&self.gpu, Look { smoke_age: volumes.smoke_age(), ..look });
        }
    }
}

impl Drawing for Lattice {
    fn bounds(&self) -> Bounds {
        view::bounds(self.setup.size)
    }

    fn draw(&mut self, commands: &mut Commands<'_>, viewport: &mut Viewport, _: Moment) -> Result<()> {
        self.refresh_volumes(true)?;
        let (shown, painter) = (self.shown(), self.painter.take().map_or_else(|| Painter::new(&self.gpu), Ok)?);
        let painter = self.painter.insert(painter);
        if let Some(volumes) = &self.volumes {
            painter.draw(commands, viewport, volumes, &shown, self.solver.parity)?;
        }
        Ok(())
    }

    fn legend(&self) -> Option<Legend> {
        self.look().legend(&self.shown())
    }

    fn values_under(&mut self, ray: &Ray) -> Result<Option<PointValues>> {
        self.read_under(ray)
    }

    fn locate(&mut self, cells: &[u32]) -> Result<Vec<glam::Vec3>> {
        let size = self.setup.size;
        let corner = |cell: u32| glam::uvec3(cell % size.x, cell / size.x % size.y, cell / (size.x * size.y));
        Ok(cells.iter().map(|&cell| corner(cell).as_vec3() + 0.5).collect())
    }

    fn marks(&self) -> Vec<Mark> {
        let rake = Rake::placed(&self.edits);
        rake.map(|ends| Mark { points: ends.to_vec(), label: String::new(), colour: [255; 3] }).into_iter().collect()
    }
}
