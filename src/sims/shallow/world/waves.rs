//! What a world measures and shows of the waves that its solver computes.

use glam::DVec2;

use super::World;
use crate::Result;
use crate::formats::npy::Array;
use crate::render::Mark;
use crate::sims::shallow::shore::Shore;
use crate::sims::shallow::solver::method::Scheme;
use crate::sims::shallow::tools::picking::ToolContext;
use crate::sims::shallow::view::Show;

const ZONE_COLOUR: [u8; 3] = [190, 215, 235];

impl World {
    /// Averages the waves while anything makes them, shows their averages or records those. A coast has its own.
    pub(super) fn average_if_needed(&mut self) -> Result<()> {
        let is_needed = self.solver.longest_made_period().is_some()
            || matches!(self.look.show, Show::Waves | Show::Current)
            || self.instruments.records_wave_height();
        self.solver.set_averaging(is_needed && self.shore == Shore::CALM)
    }

    /// The steps between readings that give about ten in the period of the shortest wave that the grid carries.
    pub(crate) fn steps_that_resolve_waves(&self) -> u64 {
        if self.solver.method.scheme == Scheme::Hancock { 2 } else { 8 }
    }

    /// Waits for the wave height and the mean current, if they are being averaged.
    pub(super) fn wave_fields(&self) -> Result<Vec<(&'static str, Array)>> {
        let Some(cells) = self.solver.read_averages()? else { return Ok(Vec::new()) };
        Ok(vec![
            ("wave_height", self.field(cells.iter().map(|cell| cell.wave_height()))),
            ("mean_current_x", self.field(cells.iter().map(|cell| cell.current()[0]))),
            ("mean_current_y", self.field(cells.iter().map(|cell| cell.current()[1]))),
        ])
    }

    /// The inner edge of each zone that makes or absorbs waves. Only a map shows them, if it has labels.
    pub(super) fn zone_marks(&self, context: &ToolContext<'_>) -> Vec<Mark> {
        let (grid, is_shown) = (&self.edited.grid, self.look.labels && context.is_map);
        let edge = |side: usize| {
            let (zone, axis) = (self.solver.zones[side].as_ref().filter(|_| is_shown)?, side / 2);
            let width = f64::from(zone.width) * grid.cell[axis];
            let ends = [DVec2::ZERO, grid.extent()].map(|mut end| {
                end[axis] = [width, grid.extent()[axis] - width][side % 2];
                end
            });
            Some(context.mark(&ends, "", ZONE_COLOUR))
        };
        (0..4).filter_map(edge).collect()
    }
}
