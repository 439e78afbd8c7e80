//! Saving a world in a snapshot, and restoring it.

use std::mem::offset_of;

use glam::{DVec2, Vec2};

use super::World;
use crate::Result;
use crate::primitives::Clock;
use crate::sims::shallow::instruments::SurfaceReader;
use crate::sims::shallow::solver::uniforms::Step;
use crate::sims::shallow::view::Relief;
use crate::sims::{Part, Saved, State};
use crate::words::rounded;

/// Cell sizes that differ by less than this fraction count as the same, since rounding explains the difference.
const SAME_CELL: f64 = 1e-4;
/// Heights within this many metres count as the same. Shapes and faults are not built alike to the last bit on every
/// system.
const SAME_HEIGHT: f32 = 1e-3;

impl World {
    pub(crate) fn state(&self) -> State<'_> {
        let mut parts = self.solver.parts();
        parts.extend(self.tracers.iter().map(|tracers| Part::optional("tracers", &tracers.buffer)));
        parts.extend(self.hazard.part());
        let mut notes = serde_json::json!({
            "start_volume": self.start_volume,
            "still_levels": self.solver.still_levels(),
            "cell_size": self.terrain.cell,
            "outside_cells": self.edited.outside.len(),
            "has_boat": self.solver.boat().is_some(),
            "gauge_pins": self.instruments.pins(),
            "challenge": self.referee.as_ref().map(|referee| &referee.record),
        });
        self.hazard.add_note(&mut notes);
        State { parts, notes }
    }

    /// `first_bed` is the bed that a snapshot from a file was built on, before any sand moved.
    pub(crate) fn restore(&mut self, saved: &Saved, first_bed: Option<Vec<f32>>) -> Result<()> {
        self.start_volume = saved.note("start_volume")?;
        self.pouring = None;
        if let Some(bed) = first_bed.filter(|bed| bed.len() == self.edited.bed.len()) {
            self.take_own_bed(saved, &bed)?;
            self.compare_cell_size(saved);
        }
        self.solver.set_inflows(&self.edited.inflows(None))?;
        self.solver.rest_at(saved.note("still_levels")?)?;
        self.solver.launch(saved.note("has_boat").unwrap_or(false).then_some([Vec2::ZERO, Vec2::X]))?;
        self.instruments.forget();
        // An earlier release saved no pins, so their peaks then start afresh.
        self.instruments.restore_pins(&saved.note::<Vec<_>>("gauge_pins").unwrap_or_default());
        self.surface_reader.iter_mut().for_each(SurfaceReader::expire);
        if let Some(referee) = &mut self.referee {
            referee.record = saved.note("challenge")?;
        }
        saved.fill(&self.gpu, &self.state().parts)?;
        self.hazard.restore(&self.gpu, &self.solver, saved)
    }

    /// Gives the world the snapshot's own bed, because the terrain may since have changed or be read in another way. In
    /// a snapshot of format 1, no cell was outside the model.
    fn take_own_bed(&mut self, saved: &Saved, bed: &[f32]) -> Result<()> {
        let keeps_outside = saved.note("outside_cells").unwrap_or(0) == self.edited.outside.len();
        if keeps_outside && *self.edited.bed == bed {
            return Ok(());
        }
        if self.has_terrain_file
            && self.edited.bed.iter().zip(bed).any(|(now, saved)| (now - saved).abs() > SAME_HEIGHT)
        {
            let notice =
                "The terrain file now gives other heights than the snapshot has. The snapshot's own bed is used.";
            self.terrain.notices.push(notice.into());
        }
        if !keeps_outside {
            self.solver.set_outside(&[])?;
            self.terrain.notices.push("In this snapshot, the cells without data are part of the model.".into());
        }
        self.rebuild(self.edited.under(bed, keeps_outside).with(&self.edits)?)?;
        let depths = saved.numbers::<f32>("water").unwrap_or_default();
        for ((level, bed), &depth) in self.levels.iter_mut().zip(bed).zip(&depths) {
            *level = if depth > 0.0 { bed + depth } else { f32::NEG_INFINITY };
        }
        let deepest = depths.iter().take(bed.len()).copied().fold(0.0, f32::max);
        let surf = self.relief.surf;
        self.relief = Relief::new(&self.solver.bed(), &self.levels, deepest);
        self.relief.surf = surf;
        Ok(())
    }

    /// The cell size that a snapshot was saved with. Format 1 does not record it, but it follows from the last step,
    /// whose Lax-Friedrichs speed is half a cell per step.
    fn saved_cell_size(&self, saved: &Saved) -> Option<DVec2> {
        saved.note("cell_size").ok().map(DVec2::from_array).or_else(|| {
            let spreading = *saved.numbers::<Vec2>("step")?.get(offset_of!(Step, spreading) / size_of::<Vec2>())?;
            let clock = *saved.numbers::<Clock>("clock")?.first()?;
            let time_scale = self.solver.method.coupling.map_or(1.0, |coupling| coupling.time_scale);
            (clock.steps > 0).then(|| (2.0 * spreading * clock.natural_step / time_scale).as_dvec2())
        })
    }

    fn compare_cell_size(&mut self, saved: &Saved) {
        let cell = DVec2::from(self.terrain.cell);
        let in_words = |cell: DVec2| format!("{} by {} m", rounded(cell.x), rounded(cell.y));
        let notice = match self.saved_cell_size(saved) {
            Some(saved) if (saved / cell - 1.0).abs().max_element() < SAME_CELL => return,
            Some(saved) => {
                self.start_volume *= cell.element_product() / saved.element_product();
                format!("The snapshot was saved with a cell size of {}", in_words(saved))
            }
            None if !self.has_terrain_file => return,
            None => "The snapshot does not record its cell size".to_owned(),
        };
        self.terrain.notices.push(format!("{notice}. It goes on with what its terrain now gives: {}.", in_words(cell)));
    }
}
