//! A building: a solid block that water flows round, and that is counted when it floods.

use std::sync::Arc;

use glam::{DVec2, FloatExt};

use super::COORDINATES;
use super::floor_plan::FloorPlan;
use crate::Result;
use crate::formats::terrain::{Terrain, read_outlines};
use crate::platform::Disk;
use crate::scene::{Edit, EditKind, Param, Value, params};
use crate::sims::handling::{REMOVED, REPLACES};
use crate::sims::shallow::terrain::grid::{Grid, tidy};
use crate::sims::shallow::town::TownKeys;
use crate::words::grouped;

/// The default depth at which a building counts as flooded, in metres. It is about the height of two doorsteps.
pub(crate) const FLOOD_DEPTH: f64 = 0.3;
/// The default depth of a building's foundations, in metres.
pub(crate) const FOUNDATIONS: f64 = 1.0;
/// The range of each of a building's sizes, in metres.
const SIZES: std::ops::RangeInclusive<f64> = 1e-6..=1e5;

fn coordinate(key: &'static str) -> Param {
    Param::number(key, 0.0, COORDINATES).help("The middle of the building, in the terrain's coordinates.")
}

fn length(key: &'static str, default: f64) -> Param {
    Param::number(key, default, SIZES).unit("m")
}

params! {
    pub(crate) struct Building {
        x: f64 = coordinate("x"),
        y: f64 = coordinate("y"),
        length: f64 = length("length", 12.0).label("Length").help("Its size from west to east."),
        width: f64 = length("width", 9.0).label("Width").help("Its size from south to north."),
        height: f32 = length("height", 6.0).label("Height").help("The height of its walls above the highest ground under it."),
        flood_depth: f32 = length("flood_depth", FLOOD_DEPTH).label("Floods at")
            .help("It counts as flooded once the water beside it has been this deep."),
        foundations: f32 = length("foundations", FOUNDATIONS).label("Foundations")
            .help("On a coast, it also counts as flooded when waves have dug this deep beside it."),
        replaces: Option<u32> = Param::whole(REPLACES, None, 1..=1_000_000).shown(|_| false)
            .help("The number of the generated land's own house that this one takes the place of."),
        is_removed: bool = Param::switch(REMOVED, false).label("Removed").shown(|settings| Building::read(settings).is_removed)
            .help("Leaves this building out, and so only takes away the house that it replaces."),
    }
}

impl Building {
    /// The edit that takes the place of this house of generated land, which has this number.
    pub(crate) fn as_preset(&self, number: u32) -> Result<Edit> {
        let number_key = |(key, metres): (_, f64)| (key, Value::Number(metres));
        let sizes = [
            ("length", self.length),
            ("width", self.width),
            ("height", self.height.into()),
            ("flood_depth", self.flood_depth.into()),
            ("foundations", self.foundations.into()),
        ];
        let sizes = sizes.map(|(key, size)| (key, tidy(size, 0.01 * size).clamp(*SIZES.start(), *SIZES.end())));
        let place = [("x", self.x), ("y", self.y)].map(|(key, along)| (key, tidy(along, 1e-3 * self.width)));
        let keys = place.into_iter().chain(sizes).map(number_key);
        BUILDING.with(keys.chain([(REPLACES, Value::Whole(number))]))
    }
}

pub(crate) const BUILDING: EditKind = EditKind { name: "building", params: Building::declared };

/// The buildings that come with a terrain, and not from the scene's edits.
#[derive(Default)]
pub(crate) struct Town {
    /// The houses of generated land, which an edit may replace.
    pub(super) houses: Vec<Building>,
    /// The buildings from a file of outlines.
    pub(super) outlined: Vec<(Building, Arc<FloorPlan>)>,
}

impl Town {
    /// Reads the outlines that the keys name, and adds what the user should know of them to the terrain's notices.
    pub(crate) fn new(houses: Vec<Building>, keys: &TownKeys, terrain: &mut Terrain) -> Result<Self> {
        let Some(path) = &keys.buildings else { return Ok(Self { houses, outlined: Vec::new() }) };
        let (grid, mut notices) = (Grid::of(terrain), Vec::new());
        let mut outlines = read_outlines(&Disk, path, terrain, &mut notices)?;
        let on_grid = outlines.len();
        outlines.retain(|own| terrain.gap(grid.index(own.corners[0].midpoint(own.corners[1]))).is_none());
        if outlines.len() < on_grid {
            let count = grouped((on_grid - outlines.len()) as u64);
            notices.push(format!("Buildings that stand where the terrain has no data are left out: {count}."));
        }
        let plans = FloorPlan::of_outlines(outlines, &grid).map_err(|error| error.at(path.display()))?;
        let small = plans.iter().filter(|plan| plan.covered.is_empty()).count();
        // A few sheds are no reason for a warning.
        if 10 * small > plans.len() {
            notices.push(format!(
                "Buildings that are too small for the cells, and so do not block the water: {} of {}. They still count when the water under them is deep enough. A finer terrain.resolution makes them solid.",
                grouped(small as u64),
                grouped(plans.len() as u64)
            ));
        }
        terrain.notices.extend(notices);
        let with_keys = |plan: FloorPlan| {
            let [low, high] = plan.corners;
            let ([x, y], [length, width]) = (grid.anywhere(low.midpoint(high)), (high - low).into());
            let height =
                plan.outline.as_ref().and_then(|outline| outline.height).unwrap_or(keys.building_height) as f32;
            let (flood_depth, foundations) = (keys.flood_depth, FOUNDATIONS as f32);
            let keys =
                Building { x, y, length, width, height, flood_depth, foundations, replaces: None, is_removed: false };
            (keys, Arc::new(plan))
        };
        Ok(Self { houses, outlined: plans.into_iter().map(with_keys).collect() })
    }
}

/// A building that stands on a bed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlacedBuilding {
    pub(crate) keys: Building,
    pub(crate) plan: Arc<FloorPlan>,
    /// The heights of the lowest and the highest ground under it. Its floor is at the highest.
    pub(crate) ground: [f32; 2],
}

impl PlacedBuilding {
    /// The rectangle that its keys describe.
    pub(super) fn new(keys: Building, grid: &Grid, bed: &[f32]) -> Result<Self> {
        let middle = grid.locate([keys.x, keys.y], "the building")?;
        let half = 0.5 * DVec2::new(keys.length, keys.width);
        Ok(Self::with_plan(keys, Arc::new(FloorPlan::of_rectangle([middle - half, middle + half], grid)), grid, bed))
    }

    pub(super) fn with_plan(keys: Building, plan: Arc<FloorPlan>, grid: &Grid, bed: &[f32]) -> Self {
        let in_cells = plan.covered.iter().map(|cell| bed[cell.index as usize]);
        // On a coarse grid the ground is drawn as a slope through each cell, which must not bury a small house.
        let walls = plan.outline.iter().flat_map(|outline| &outline.walls);
        let heights = in_cells.chain(walls.map(|&[corner, _]| interpolated(bed, grid, corner)));
        let ground = heights.fold([f32::MAX, f32::MIN], |[low, high], height| [low.min(height), high.max(height)]);
        Self { keys, plan, ground }
    }

    /// The index of each cell that it covers.
    pub(crate) fn cover(&self) -> impl Iterator<Item = usize> {
        self.plan.covered.iter().map(|cell| cell.index as usize)
    }

    /// The height of the top of its walls. To the water, this is a flat roof.
    pub(crate) fn eaves(&self) -> f32 {
        self.ground[1] + self.keys.height
    }
}

/// The height of the bed at a place, between the centres of the four cells round it.
fn interpolated(bed: &[f32], grid: &Grid, place: DVec2) -> f32 {
    let share = (place / grid.cell + 0.5).rem_euclid(DVec2::ONE).as_vec2();
    let at = |x: f64, y: f64| bed[grid.index(place + DVec2::new(x, y) * grid.cell)];
    let along_row = |y: f64| at(-0.5, y).lerp(at(0.5, y), share.x);
    along_row(-0.5).lerp(along_row(0.5), share.y)
}
