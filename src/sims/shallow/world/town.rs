//! What a world shows and writes of a real place: its picture, its scale, its flood hazard and its buildings.

use std::path::Path;

use super::World;
use crate::Result;
use crate::formats::npy::Array;
use crate::platform::files;
use crate::render::{Compass, Ray};
use crate::sims::shallow::edits::PlacedBuilding;
use crate::sims::shallow::tools::picking::ToolContext;
use crate::sims::shallow::town::{Drape, TownKeys};
use crate::sims::shallow::view::{ScaleBar, Show};

impl World {
    /// Reads the picture again if the keys name another.
    pub(super) fn drape_if_changed(&mut self, keys: &TownKeys) -> Result<()> {
        if keys.image != self.drape.path {
            self.drape = Drape::read(keys.image.clone(), &self.terrain)?;
            self.landscape = None;
        }
        Ok(())
    }

    /// Once its map has been shown, the hazard goes on being recorded, so that a look at another map loses nothing. Only
    /// turning its key off ends that.
    pub(super) fn record_hazard_if_needed(&mut self, keys: &TownKeys) -> Result<()> {
        let was_asked_for = std::mem::replace(&mut self.is_hazard_asked_for, keys.records_hazard);
        if keys.records_hazard || self.look.show == Show::Hazard {
            self.hazard.record(&self.gpu, &self.solver)?;
        } else if was_asked_for {
            self.hazard.stop();
        }
        Ok(())
    }

    /// Waits for the hazard, if it is being recorded.
    pub(super) fn hazard_field(&self) -> Result<Option<(&'static str, Array)>> {
        let values = self.hazard.buffer().map(|buffer| self.gpu.read(buffer, self.solver.domain.cells)).transpose()?;
        Ok(values.map(|values: Vec<f32>| ("max_hazard", self.field(values))))
    }

    pub(super) fn town_notices(&self) -> Vec<String> {
        let late = "The hazard has been recorded only since it was asked for. Restart to map it for the whole run.";
        self.drape.notices.iter().cloned().chain(self.hazard.is_late().then(|| late.to_owned())).collect()
    }

    /// Does the work of `Drawing::compass`. A flume has none, because it is drawn wider than it is. Neither has a
    /// sphere, on which no one scale holds.
    pub(crate) fn compass(&self, middle: &Ray) -> Option<Compass> {
        let is_wanted = match self.look.scale_bar {
            ScaleBar::Auto => self.has_terrain_file && self.look.labels,
            choice => choice == ScaleBar::Always,
        };
        // The scale is taken on the surface as it started, so that the bar does not follow the waves.
        let context = ToolContext { surface: None, ..self.tool_context() };
        if !is_wanted || self.edited.grid.sphere.is_some() || context.frame.stretch.truncate() != glam::Vec2::ONE {
            return None;
        }
        let distance = context.under(middle, &self.edited.bed).map_or(middle.focus, |(_, distance)| distance);
        Some(Compass { ground: middle.at(distance), north: self.north })
    }

    /// Writes a row for each building that came from a file of outlines, with the greatest depth beside it.
    pub(crate) fn write_buildings(&self, fields: &[(&'static str, Array)], folder: &Path) -> Result<()> {
        let field = |wanted: &str| fields.iter().find(|(name, _)| *name == wanted).map(|(_, field)| &field.values);
        let Some(depths) = field("max_depth").filter(|_| self.buildings.has_outlines) else { return Ok(()) };
        let row = |PlacedBuilding { keys, plan, .. }: &PlacedBuilding| {
            let (outline, watched) = (plan.outline.as_ref()?, plan.watched.iter().map(|&cell| cell as usize));
            let depth = watched.clone().map(|cell| depths[cell]).fold(0.0, f32::max);
            let is_undermined =
                field("bed_change").is_some_and(|change| watched.clone().any(|cell| -change[cell] >= keys.foundations));
            let is_flooded = u8::from(depth >= keys.flood_depth || is_undermined);
            let texts = [&outline.id, &outline.name].map(String::clone);
            let numbers = [keys.x.to_string(), keys.y.to_string(), depth.to_string(), is_flooded.to_string()];
            Some(texts.into_iter().chain(numbers).collect())
        };
        let heading = ["id", "name", "x", "y", "max_depth", "flooded"].map(str::to_owned).into();
        let rows = std::iter::once(heading).chain(self.edited.buildings.iter().filter_map(row));
        files::write_csv(&folder.join("building_depths.csv"), rows)
    }
}
