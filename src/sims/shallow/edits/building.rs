//! A building: a solid block that water flows round, and that is counted when it floods.

use glam::{DVec2, UVec2};

use super::COORDINATES;
use crate::Result;
use crate::scene::{Edit, EditKind, Param, Value, params};
use crate::sims::handling::{REMOVED, REPLACES};
use crate::sims::shallow::terrain::grid::{Grid, tidy};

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

/// A building that stands on a bed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlacedBuilding {
    pub(crate) keys: Building,
    /// Its south-west and north-east corners, in metres.
    pub(crate) corners: [DVec2; 2],
    /// The column and row of its south-west and north-east cells.
    pub(crate) cells: [UVec2; 2],
    /// The heights of the lowest and the highest ground under it. Its floor is at the highest.
    pub(crate) ground: [f32; 2],
}

impl PlacedBuilding {
    /// The building covers the cells whose centres are inside it, and always the cell under its middle.
    pub(super) fn new(keys: Building, grid: &Grid, bed: &[f32]) -> Result<Self> {
        let middle = grid.locate([keys.x, keys.y], "the building")?;
        let half = 0.5 * DVec2::new(keys.length, keys.width);
        let corners = [middle - half, middle + half];
        let under_middle = grid.column_and_row(middle);
        let first = grid.column_and_row(corners[0] + 0.5 * grid.cell).min(under_middle);
        let last = grid.column_and_row(corners[1] - 0.5 * grid.cell).max(under_middle);
        let mut placed = Self { keys, corners, cells: [first, last], ground: [f32::MAX, f32::MIN] };
        for cell in placed.cover(grid) {
            placed.ground = [placed.ground[0].min(bed[cell]), placed.ground[1].max(bed[cell])];
        }
        Ok(placed)
    }

    /// The index of each cell that it covers.
    pub(crate) fn cover(&self, grid: &Grid) -> impl Iterator<Item = usize> + use<> {
        let ([first, last], columns) = (self.cells, grid.size.x);
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| (y * columns + x) as usize))
    }

    /// The height of the top of its walls. To the water, this is a flat roof.
    pub(crate) fn eaves(&self) -> f32 {
        self.ground[1] + self.keys.height
    }
}
