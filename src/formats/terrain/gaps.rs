//! Cells without data. They get heights from the cells around them, so they are never a pit or a tower. A gap that
//! reaches the grid's edge is either a sea or outside the model.

use std::collections::VecDeque;

use super::{Terrain, range};
use crate::Result;
use crate::error::bad_input;

/// Values that programs write for "no data", often without declaring them.
const USUAL_NO_DATA: [f32; 5] = [-9999.0, -32767.0, -32768.0, -99999.0, -999_999.0];
/// A value beyond this means "no data". It is larger than any real height, and smaller than the largest floats, which
/// are also used for that.
const LARGEST_REAL_VALUE: f32 = 1e9;
/// A shore's lowest cell is no higher than this, in metres.
const HIGHEST_FOOT_OF_SHORE: f32 = 5.0;
/// Half of a shore is lower than this share of the terrain's highest point, or is under water.
const LOW_SHORE: f32 = 0.1;
/// A sea without data is given a bed that slopes away from the shore like a beach, and then levels off like a
/// continental shelf.
const SEA_BED_SLOPE: f32 = 0.02;
const SHELF_DEPTH: f32 = 30.0;

/// How a gap that reaches the grid's edge is interpreted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    Sea,
    /// The gap is outside the model, like the land beyond a border or a watershed.
    Outside,
}

/// Turns every way of saying "no data" into NaN.
pub(super) fn mark(values: &mut [f32]) {
    for value in values.iter_mut().filter(|value| value.abs() > LARGEST_REAL_VALUE || USUAL_NO_DATA.contains(value)) {
        *value = f32::NAN;
    }
}

/// Gives every NaN a height, and adds notices about that. Returns [`Terrain::gaps`].
pub(super) fn fill(size: [u32; 2], heights: &mut [f32], notices: &mut Vec<String>) -> Result<Vec<Option<Gap>>> {
    let missing = heights.iter().filter(|height| height.is_nan()).count();
    if missing == 0 {
        return Ok(Vec::new());
    }
    if missing == heights.len() {
        return Err(bad_input!("every cell is marked as having no data. Export an area that has heights"));
    }
    let (grid, [_, highest]) = (Grid::new(size), range(heights));
    let gaps_at_edge = gaps_at_edge(grid, heights);
    let known = heights.to_vec();
    fill_from_nearest(grid, heights);

    let mut gaps = vec![None; heights.len()];
    for cells in &gaps_at_edge {
        let beside = |cell: usize| grid.neighbours(cell).map(|next| known[next]).filter(|height| !height.is_nan());
        let shore: Vec<f32> = cells.iter().flat_map(|&cell| beside(cell)).collect();
        let [lowest, _] = range(&shore);
        let low_cells = shore.iter().filter(|&&height| height < (LOW_SHORE * highest).max(0.0)).count();
        let is_sea = lowest <= HIGHEST_FOOT_OF_SHORE && 2 * low_cells >= shore.len();
        for &cell in cells {
            // Using the nearest height alone would extend every cliff out to sea as a ridge, or would dam water that is
            // about to leave the grid.
            let ceiling = if is_sea { lowest.max(0.0) } else { beside(cell).fold(f32::INFINITY, f32::min) };
            (heights[cell], gaps[cell]) =
                (heights[cell].min(ceiling), Some(if is_sea { Gap::Sea } else { Gap::Outside }));
        }
    }
    let count = |gap: Gap| gaps.iter().filter(|&&own| own == Some(gap)).count();
    notices.push(describe([missing, heights.len()], count(Gap::Sea), count(Gap::Outside)));
    Ok(if gaps_at_edge.is_empty() { Vec::new() } else { gaps })
}

/// Gives every NaN the value of the nearest cell that has one.
pub(super) fn fill_holes(size: [u32; 2], values: &mut [f32]) {
    fill_from_nearest(Grid::new(size), values);
}

fn describe([missing, all]: [usize; 2], sea: usize, outside: usize) -> String {
    let rules = [
        (sea, format!("taken as sea, with a made-up bed that slopes from the shore to {SHELF_DEPTH} m deep")),
        (outside, "outside the model: no rain falls there, and water that gets there leaves".to_owned()),
        (missing - sea - outside, "given the height of the nearest cell with data".to_owned()),
    ];
    let sentence = |(count, rule): (usize, String)| match count {
        0 => String::new(),
        _ if count == missing => format!(" Each is {rule}."),
        1 => format!(" One of them is {rule}."),
        _ => format!(" Each of {count} of them is {rule}."),
    };
    let verb = if missing == 1 { "has" } else { "have" };
    format!("{missing} of the {all} cells {verb} no data.{}", rules.map(sentence).concat())
}

impl Terrain {
    pub(crate) fn gap(&self, cell: usize) -> Option<Gap> {
        self.gaps.get(cell).copied().flatten()
    }

    /// The indices of the cells in this kind of gap, in rising order.
    pub(crate) fn cells_in(&self, gap: Gap) -> impl Iterator<Item = usize> {
        (0..self.gaps.len()).filter(move |&cell| self.gaps[cell] == Some(gap))
    }

    /// The cells that can be reached from the `sources` through the faces of cells that are open.
    pub(crate) fn reached_from(
        &self,
        sources: impl Iterator<Item = usize>,
        is_open: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        Grid::new(self.size).spread(sources, is_open, &mut vec![false; self.heights.len()])
    }

    /// Gives a sea that has no data a bed below 0 m.
    pub(crate) fn dig_sea(&mut self) {
        if self.cells_in(Gap::Sea).next().is_none() {
            return;
        }
        let mut distances: Vec<f32> =
            self.gaps.iter().map(|&gap| if gap == Some(Gap::Sea) { f32::INFINITY } else { 0.0 }).collect();
        // Each pass propagates distances from the earlier cells. Reversing the list turns the grid by half a turn for
        // the next pass.
        let (nx, [dx, dy]) = (self.size[0] as usize, self.cell.map(|side| side as f32));
        for _ in 0..2 {
            for cell in 0..distances.len() {
                let (has_west, has_east, has_south) = (cell % nx > 0, cell % nx + 1 < nx, cell >= nx);
                let earlier = [
                    has_west.then(|| distances[cell - 1] + dx),
                    has_south.then(|| distances[cell - nx] + dy),
                    (has_south && has_west).then(|| distances[cell - nx - 1] + dx.hypot(dy)),
                    (has_south && has_east).then(|| distances[cell - nx + 1] + dx.hypot(dy)),
                ];
                distances[cell] = earlier.into_iter().flatten().fold(distances[cell], f32::min);
            }
            distances.reverse();
        }
        for (height, distance) in self.heights.iter_mut().zip(distances).filter(|&(_, distance)| distance > 0.0) {
            *height = height.min(-SHELF_DEPTH * (SEA_BED_SLOPE * distance / SHELF_DEPTH).tanh());
        }
    }
}

#[derive(Clone, Copy)]
struct Grid {
    nx: usize,
    ny: usize,
}

impl Grid {
    fn new([nx, ny]: [u32; 2]) -> Self {
        Self { nx: nx as usize, ny: ny as usize }
    }

    /// A flood fill: returns the open cells that are connected to the `sources` and not yet `seen`, and marks them as
    /// seen.
    fn spread(
        self,
        sources: impl Iterator<Item = usize>,
        is_open: impl Fn(usize) -> bool,
        seen: &mut [bool],
    ) -> Vec<usize> {
        let mut is_new = |&cell: &usize| is_open(cell) && !std::mem::replace(&mut seen[cell], true);
        let (mut cells, mut visited): (Vec<usize>, _) = (sources.filter(&mut is_new).collect(), 0);
        while let Some(&cell) = cells.get(visited) {
            visited += 1;
            cells.extend(self.neighbours(cell).filter(&mut is_new));
        }
        cells
    }

    fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        let (x, y) = (cell % self.nx, cell / self.nx);
        let west_east = [(x > 0).then(|| cell - 1), (x + 1 < self.nx).then(|| cell + 1)];
        let south_north = [(y > 0).then(|| cell - self.nx), (y + 1 < self.ny).then(|| cell + self.nx)];
        west_east.into_iter().chain(south_north).flatten()
    }

    fn edge(self) -> impl Iterator<Item = usize> {
        let Self { nx, ny } = self;
        (0..nx).flat_map(move |x| [x, (ny - 1) * nx + x]).chain((0..ny).flat_map(move |y| [y * nx, y * nx + nx - 1]))
    }
}

/// The cells of each gap that reaches the edge.
fn gaps_at_edge(grid: Grid, heights: &[f32]) -> Vec<Vec<usize>> {
    let mut seen = vec![false; heights.len()];
    let gaps = grid.edge().map(|start| grid.spread(std::iter::once(start), |cell| heights[cell].is_nan(), &mut seen));
    gaps.filter(|cells| !cells.is_empty()).collect()
}

/// Spreads heights into the gaps a cell at a time.
fn fill_from_nearest(grid: Grid, heights: &mut [f32]) {
    let borders_a_gap =
        |&cell: &usize| !heights[cell].is_nan() && grid.neighbours(cell).any(|next| heights[next].is_nan());
    let mut front: VecDeque<usize> = (0..heights.len()).filter(borders_a_gap).collect();
    while let Some(cell) = front.pop_front() {
        for next in grid.neighbours(cell) {
            if heights[next].is_nan() {
                heights[next] = heights[cell];
                front.push_back(next);
            }
        }
    }
}
