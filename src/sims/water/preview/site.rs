//! A terrain together with the sea that a run on it would start with.

use glam::DVec2;

use crate::formats::terrain::{Gap, Terrain};
use crate::sims::shallow::solver::initial::side_cells;
use crate::sims::shallow::terrain::grid::Grid;
use crate::sims::water::start::{LOWEST_DRY_LAND, cure_for_a_polder};

/// The most cells at a scene's smallest size. Scenes are planned at that size.
pub(super) const FEWEST_CELLS: f64 = 70_000.0;

pub(super) struct Site {
    pub(super) terrain: Terrain,
    pub(super) grid: Grid,
    /// The level of the water, if the user has given one.
    given_level: Option<f64>,
    /// Whether each cell starts under water.
    pub(super) is_sea: Vec<bool>,
}

/// The lowest and the highest of some heights.
pub(super) fn range(heights: impl Iterator<Item = f32>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], height: f32| [low.min(height.into()), high.max(height.into())];
    heights.fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}

/// The cells along the longer side of a grid in these proportions that has about this many cells.
pub(super) fn resolution_with([nx, ny]: [u32; 2], cells: f64) -> u32 {
    (cells * f64::from(nx.max(ny)) / f64::from(nx.min(ny))).sqrt().min(cells) as u32
}

impl Site {
    /// With no `given_level`, the sea is the ground below 0 m that can be reached from the edge.
    pub(super) fn new(terrain: Terrain, given_level: Option<f64>) -> Self {
        let level = given_level.unwrap_or(0.0);
        let is_low = |cell: usize| f64::from(terrain.heights[cell]) < level && terrain.gap(cell) != Some(Gap::Outside);
        let mut is_sea: Vec<bool> =
            (0..terrain.heights.len()).map(|cell| given_level.is_some() && is_low(cell)).collect();
        let sources = side_cells(terrain.size.into()).into_iter().flatten().chain(terrain.cells_in(Gap::Sea));
        terrain.reached_from(sources, is_low).into_iter().for_each(|cell| is_sea[cell] = true);
        Self { grid: Grid::of(&terrain), terrain, given_level, is_sea }
    }

    /// The same ground with no more cells than the smallest size of a scene has.
    pub(super) fn for_planning(&self) -> Self {
        let size = self.terrain.size;
        let scale = (f64::from(resolution_with(size, FEWEST_CELLS)) / f64::from(size[0].max(size[1]))).min(1.0);
        Self::new(self.terrain.resampled(size.map(|count| (scale * f64::from(count)).round() as u32)), self.given_level)
    }

    pub(super) fn level(&self) -> f64 {
        self.given_level.unwrap_or(0.0)
    }

    pub(super) fn height(&self, cell: usize) -> f64 {
        self.terrain.heights[cell].into()
    }

    pub(super) fn depth(&self, cell: usize) -> f64 {
        if self.is_sea[cell] { self.level() - self.height(cell) } else { 0.0 }
    }

    pub(super) fn is_outside(&self, cell: usize) -> bool {
        self.terrain.gap(cell) == Some(Gap::Outside)
    }

    pub(super) fn is_land(&self, cell: usize) -> bool {
        !self.is_sea[cell] && !self.is_outside(cell)
    }

    pub(super) fn land(&self) -> impl Iterator<Item = usize> {
        (0..self.is_sea.len()).filter(|&cell| self.is_land(cell))
    }

    pub(super) fn sea(&self) -> impl Iterator<Item = usize> {
        (0..self.is_sea.len()).filter(|&cell| self.is_sea[cell])
    }

    /// The share of the model's cells that start under water.
    pub(super) fn share_of_sea(&self) -> f64 {
        let sea = self.sea().count() as f64;
        sea / (sea + self.land().count() as f64).max(1.0)
    }

    pub(super) fn deepest(&self) -> f64 {
        self.sea().map(|cell| self.depth(cell)).fold(0.0, f64::max)
    }

    /// The length of the longer side, in metres.
    pub(super) fn length(&self) -> f64 {
        self.grid.extent().max_element()
    }

    /// The longer side of a cell, in metres.
    pub(super) fn cell_length(&self) -> f64 {
        self.grid.cell.max_element()
    }

    /// The cells along the west, east, south and north sides.
    pub(super) fn sides(&self) -> [Vec<usize>; 4] {
        side_cells(self.grid.size).map(Iterator::collect)
    }

    /// The cells that share a face with this one.
    pub(super) fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let [nx, ny] = self.terrain.size.map(|count| count as usize);
        let (x, y) = (cell % nx, cell / nx);
        let west_east = [(x > 0).then(|| cell - 1), (x + 1 < nx).then(|| cell + 1)];
        west_east.into_iter().chain([(y > 0).then(|| cell - nx), (y + 1 < ny).then(|| cell + nx)]).flatten()
    }

    /// A cell's middle, in metres from the south-west corner.
    pub(super) fn place(&self, cell: usize) -> DVec2 {
        self.grid.middle(cell)
    }

    /// A cell's middle, in the terrain's coordinates.
    pub(super) fn coordinates(&self, cell: usize) -> [f64; 2] {
        self.grid.coordinates(self.place(cell))
    }

    /// A sentence on the ground that is taken as sea because of its height alone, if there is any.
    pub(super) fn assumed_sea(&self) -> Option<String> {
        let flooded = || self.sea().filter(|&cell| self.terrain.gap(cell).is_none());
        let [lowest, _] = range(flooded().map(|cell| self.terrain.heights[cell]));
        let cure = cure_for_a_polder(lowest);
        (self.given_level.is_none() && flooded().next().is_some())
            .then(|| format!("Ground below 0 m that reaches the edge is taken as sea, and is shown in blue.{cure}"))
    }

    /// Whether a sea would start dry, because a strait that leads to it is narrower than the cells.
    pub(super) fn has_a_sea_cut_off(&self) -> bool {
        self.given_level.is_none() && self.land().any(|cell| self.height(cell) < LOWEST_DRY_LAND)
    }

    /// A sentence on the ground below 0 m that is cut off from the sea, if there is much of it.
    pub(super) fn assumed_dry(&self) -> Option<String> {
        let hollows = self.land().filter(|&cell| self.height(cell) < 0.0).count();
        (self.given_level.is_none() && 500 * hollows > self.grid.cells()).then(|| {
            "Hollows below 0 m that the sea cannot reach start dry. To fill them too, set initial.level = 0.".to_owned()
        })
    }

    /// Whether each cell is part of a piece of land that is at least a tenth as large as the largest.
    pub(super) fn mainland(&self) -> Vec<bool> {
        let (mut is_seen, mut pieces) = (vec![false; self.grid.cells()], Vec::new());
        for first in self.land() {
            let mut is_new = |&cell: &usize| self.is_land(cell) && !std::mem::replace(&mut is_seen[cell], true);
            let (mut piece, mut visited): (Vec<usize>, _) = (Some(first).into_iter().filter(&mut is_new).collect(), 0);
            while let Some(&cell) = piece.get(visited) {
                visited += 1;
                piece.extend(self.neighbours(cell).filter(&mut is_new));
            }
            pieces.push(piece);
        }
        let largest = pieces.iter().map(Vec::len).max().unwrap_or(0);
        let mut is_mainland = vec![false; self.grid.cells()];
        pieces.iter().filter(|piece| 10 * piece.len() >= largest).flatten().for_each(|&cell| is_mainland[cell] = true);
        is_mainland
    }
}
