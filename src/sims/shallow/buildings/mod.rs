//! The buildings on the GPU: finding which have flooded, and what the landscape needs to draw them.

mod plots;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};

use glam::{UVec2, Vec2};

pub(crate) use self::plots::Plots;
use super::edits::{EditedTerrain, PlacedBuilding};
use super::shore::Shore;
use crate::Result;
use crate::gpu::{Bindings, Commands, Gpu, Source, shader_struct};
use crate::sims::{Measure, Readout, Scale};

/// The size of the workgroup that assesses one building. Mirrored in `assess_damage.wgsl`.
const THREADS_PER_HOUSE: u32 = 64;
/// In place of the number of a house, this says that a wall covers a cell. Mirrored in `clear_plots.wgsl`.
const NO_HOUSE: u32 = u32::MAX;

shader_struct! {
    /// Mirrors `house.wgsl`, which describes the fields.
    pub(crate) struct House {
        low: Vec2,
        high: Vec2,
        first_cell: UVec2,
        last_cell: UVec2,
        base: f32,
        floor: f32,
        eaves: f32,
        flood_depth: f32,
        foundations: f32,
        _padding: f32,
    }
}

impl House {
    fn new(building: &PlacedBuilding, edited: &EditedTerrain) -> Self {
        let PlacedBuilding { keys, corners: [low, high], cells, ground } = building;
        let lift = edited.lift(edited.grid.index(low.midpoint(*high)));
        Self {
            low: low.as_vec2(),
            high: high.as_vec2(),
            first_cell: cells[0],
            last_cell: cells[1],
            base: ground[0] + lift - 1.5 * keys.height,
            floor: ground[1] + lift,
            eaves: building.eaves() + lift,
            flood_depth: keys.flood_depth,
            foundations: keys.foundations,
            _padding: 0.0,
        }
    }
}

pub(crate) struct Buildings {
    shore: Shore,
    pub(crate) count: u32,
    pub(crate) plots: Plots,
    /// A hash of the houses. A picture that was cast with another value shows other houses.
    pub(crate) fingerprint: u32,
    /// The number of cells that houses and walls cover.
    pub(crate) covered_cells: u32,
    houses: wgpu::Buffer,
    plot_lists: wgpu::Buffer,
    covered: wgpu::Buffer,
    damage: wgpu::Buffer,
    drawn_damage: wgpu::Buffer,
    /// Whether each building had flooded at the latest measurement.
    pub(crate) is_flooded: Vec<bool>,
    /// The number that the GPU counted as flooded then.
    pub(crate) flooded: u32,
}

impl Buildings {
    pub(crate) fn new(gpu: &Gpu, edited: &EditedTerrain, shore: Shore) -> Result<Self> {
        let houses: Vec<House> = edited.buildings.iter().map(|building| House::new(building, edited)).collect();
        // Where houses overlap, a cell belongs to only one of them, so that no two threads write the same texel.
        let mut covered = BTreeMap::new();
        // A coast draws its walls as heaps of rock.
        if shore == Shore::CALM {
            covered.extend(edited.wall_cells.iter().map(|&cell| (cell, NO_HOUSE)));
        }
        for (number, building) in (0..).zip(&edited.buildings) {
            covered.extend(building.cover(&edited.grid).map(|cell| (cell as u32, number)));
        }
        Self::of(gpu, &houses, &covered.into_iter().map(UVec2::from).collect::<Vec<_>>(), shore)
    }

    /// Each entry of `covered` is a cell, and the number of the house that covers it.
    pub(super) fn of(gpu: &Gpu, houses: &[House], covered: &[UVec2], shore: Shore) -> Result<Self> {
        let (count, label) = (houses.len() as u32, "the buildings");
        let (plots, lists) = Plots::new(houses);
        let mut hasher = DefaultHasher::new();
        hasher.write(bytemuck::cast_slice(houses));
        // A binding must have room for at least one house.
        let house_buffer = gpu.storage::<House>(label, count.max(1))?;
        gpu.upload(&house_buffer, houses)?;
        Ok(Self {
            shore,
            count,
            plots,
            fingerprint: hasher.finish() as u32,
            covered_cells: covered.len() as u32,
            houses: house_buffer,
            plot_lists: gpu.storage_from(label, &lists)?,
            covered: gpu.storage_from(label, covered)?,
            damage: gpu.storage::<u32>(label, 1 + count)?,
            drawn_damage: gpu.storage::<u32>(label, count)?,
            is_flooded: vec![false; houses.len()],
            flooded: 0,
        })
    }

    /// Keeps the latest measurement of `earlier` until a new one comes, if it has the same houses.
    pub(crate) fn carry_on_from(&mut self, earlier: &Self) {
        if self.fingerprint == earlier.fingerprint {
            self.is_flooded.clone_from(&earlier.is_flooded);
            self.flooded = earlier.flooded;
        }
    }

    pub(crate) fn bind<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("houses", &self.houses)
            .with("plots", &self.plot_lists)
            .with("covered", &self.covered)
            .with("damage", &self.damage)
            .with("drawn_damage", &self.drawn_damage)
    }

    /// Finds and counts the flooded buildings. `water` binds the solver's fields and the shore's.
    pub(crate) fn assess(&self, commands: &mut Commands<'_>, water: Bindings<'_>) -> Result<()> {
        if self.count == 0 {
            return Ok(());
        }
        commands.encoder().clear_buffer(&self.damage, 0, None);
        let source = Source::new("sims/shallow/assess_damage.wgsl").variant("shore", self.shore.shader);
        commands.launch((&source, "assess_damage"), "buildings", &self.bind(water), self.count * THREADS_PER_HOUSE)
    }

    /// The number of values in [`Self::readings`].
    pub(crate) fn reading_count(&self) -> usize {
        1 + self.count as usize
    }

    pub(crate) fn readings(&self) -> Readout<'_> {
        (&self.damage, 0..4 * self.reading_count() as u64)
    }

    /// Takes in the numbers of [`Self::readings`], which are the bits of whole numbers.
    pub(crate) fn interpret(&mut self, readings: &[f32]) {
        self.flooded = readings[0].to_bits();
        self.is_flooded = readings[1..].iter().map(|flag| flag.to_bits() != 0).collect();
    }

    /// The measure of [`Self::flooded`], if there are any buildings.
    pub(crate) fn measure(&self) -> Option<Measure> {
        let help = "The number of buildings that water has reached since the start, or that waves have undermined.";
        (self.count > 0)
            .then(|| Measure::new("buildings_flooded", "Buildings flooded", Scale::FromZero, help).counting())
    }
}
