//! The buildings on the GPU: finding which have flooded, and what the landscape needs to draw them.

mod plots;
#[cfg(test)]
mod tests;

use std::hash::{DefaultHasher, Hasher};

use glam::{UVec2, Vec2, Vec4};

pub(crate) use self::plots::Plots;
use super::edits::{EditedTerrain, PlacedBuilding};
use super::shore::Shore;
use crate::Result;
use crate::gpu::{Bindings, Commands, Gpu, Source, shader_struct};
use crate::sims::{Measure, Readout, Scale};

/// In place of the number of a house, this says that there is none. Mirrored in `house.wgsl`.
const NO_HOUSE: u32 = u32::MAX;

shader_struct! {
    /// Mirrors `house.wgsl`, which describes the fields.
    pub(crate) struct House {
        low: Vec2,
        high: Vec2,
        walls: UVec2,
        base: f32,
        floor: f32,
        eaves: f32,
        flood_depth: f32,
        foundations: f32,
        _padding: f32,
    }
}

shader_struct! {
    /// Mirrors `clear_plots.wgsl`, which describes the fields.
    pub(crate) struct Covered {
        index: u32,
        house: u32,
        to_ground: UVec2,
    }
}

impl House {
    /// Adds the walls of the building's outline, if it has one, to `walls`.
    fn new(building: &PlacedBuilding, edited: &EditedTerrain, walls: &mut Vec<Vec4>) -> Self {
        let PlacedBuilding { keys, plan, ground } = building;
        let ([low, high], first_wall) = (&plan.corners, walls.len() as u32);
        let own_walls = plan.outline.iter().flat_map(|outline| &outline.walls);
        walls.extend(own_walls.map(|[start, end]| Vec4::from((start.as_vec2(), end.as_vec2()))));
        let lift = edited.lift(edited.grid.index(low.midpoint(*high)));
        Self {
            low: low.as_vec2(),
            high: high.as_vec2(),
            walls: UVec2::new(first_wall, walls.len() as u32),
            base: ground[0] + lift - 1.5 * keys.height,
            floor: ground[1] + lift,
            eaves: building.eaves() + lift,
            flood_depth: keys.flood_depth,
            foundations: keys.foundations,
            _padding: 0.0,
        }
    }

    fn has_outline(&self) -> bool {
        self.walls.x < self.walls.y
    }
}

/// What goes to the GPU.
#[derive(Default)]
pub(super) struct Lists {
    houses: Vec<House>,
    /// The start and the end of each wall of the houses that have outlines.
    walls: Vec<Vec4>,
    covered: Vec<Covered>,
    /// Each entry is a cell, and the number of a house that water in that cell floods.
    watched: Vec<UVec2>,
}

impl Lists {
    fn of(edited: &EditedTerrain, shore: Shore) -> Self {
        let mut lists = Self::default();
        for (house, building) in (0..).zip(&edited.buildings) {
            lists.houses.push(House::new(building, edited, &mut lists.walls));
            lists.watched.extend(building.plan.watched.iter().map(|&cell| UVec2::new(cell, house)));
            lists.covered.extend(building.plan.covered.iter().map(|cell| {
                let [west, east, south, north] = cell.to_ground.map(u32::from);
                Covered { index: cell.index, house, to_ground: UVec2::new(west | east << 16, south | north << 16) }
            }));
        }
        // Where houses overlap, a cell belongs to only the last of them, so that no two threads write the same texel.
        lists.covered.reverse();
        // A coast draws its walls as heaps of rock.
        if shore == Shore::CALM {
            let wall = |&index: &u32| Covered { index, house: NO_HOUSE, to_ground: UVec2::ZERO };
            lists.covered.extend(edited.wall_cells.iter().map(wall));
        }
        let mut is_listed = vec![false; edited.grid.cells()];
        lists.covered.retain(|cell| !std::mem::replace(&mut is_listed[cell.index as usize], true));
        lists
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
    pub(crate) has_outlines: bool,
    watched_cells: u32,
    houses: wgpu::Buffer,
    plot_lists: wgpu::Buffer,
    covered: wgpu::Buffer,
    watched: wgpu::Buffer,
    damage: wgpu::Buffer,
    drawn_damage: wgpu::Buffer,
    /// Whether each building had flooded at the latest measurement.
    pub(crate) is_flooded: Vec<bool>,
    /// The number that the GPU counted as flooded then.
    pub(crate) flooded: u32,
}

impl Buildings {
    pub(crate) fn new(gpu: &Gpu, edited: &EditedTerrain, shore: Shore) -> Result<Self> {
        Self::of(gpu, &Lists::of(edited, shore), shore)
    }

    pub(super) fn of(gpu: &Gpu, Lists { houses, walls, covered, watched }: &Lists, shore: Shore) -> Result<Self> {
        let (count, label) = (houses.len() as u32, "the buildings");
        let (plots, lists) = Plots::new(houses, walls);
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
            has_outlines: !walls.is_empty(),
            watched_cells: watched.len() as u32,
            houses: house_buffer,
            plot_lists: gpu.storage_from(label, &lists)?,
            covered: gpu.storage_from(label, covered)?,
            // A buffer's length is rounded up, so an entry that belongs to no house fills whatever is left.
            watched: gpu.storage_from(label, &[watched, &[UVec2::splat(NO_HOUSE); 2][watched.len() % 2..]].concat())?,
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
        let bindings = self.bind(water).with("watched", &self.watched);
        commands.launch((&source, "assess_damage"), "buildings", &bindings, self.watched_cells)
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
