//! Cells without data. They get heights from the cells around them, so they are never a pit or a tower.

use std::collections::VecDeque;

use super::range;
use crate::Result;
use crate::error::bad_input;

/// Values that programs write for "no data" without always saying so.
const CUSTOMARY: [f32; 5] = [-9999.0, -32767.0, -32768.0, -99999.0, -999_999.0];
/// Past any real height, and short of the largest floats, which mean "no data" too.
const BEYOND_BELIEF: f32 = 1e9;
/// How close to zero a shore's lowest cell is, in metres.
const SEA_LEVEL_TOLERANCE: f32 = 5.0;
/// Half of a shore is lower than this share of the terrain's highest point.
const LOW_SHORE: f32 = 0.1;

/// Turns every way of saying "no data" into NaN.
pub(super) fn mark(values: &mut [f32]) {
    for value in values.iter_mut().filter(|value| value.abs() > BEYOND_BELIEF || CUSTOMARY.contains(value)) {
        *value = f32::NAN;
    }
}

/// Gives every NaN a height, and says what was done.
pub(super) fn fill(size: [u32; 2], heights: &mut [f32]) -> Result<Option<String>> {
    let missing = heights.iter().filter(|height| height.is_nan()).count();
    if missing == 0 {
        return Ok(None);
    }
    if missing == heights.len() {
        return Err(bad_input!("every cell is marked as having no data. Export an area that has heights"));
    }
    let grid = Grid { nx: size[0] as usize, ny: size[1] as usize };
    let sea = fill_seas(grid, heights);
    fill_from_nearest(grid, heights);

    let as_sea = "taken as sea, level with the lowest point of the shore";
    let as_nearest = "given the height of the nearest cell with data";
    let rule = match (sea, missing - sea) {
        (0, _) => format!("Each is {as_nearest}"),
        (_, 0) => format!("Each is {as_sea}"),
        (sea, rest) => format!("Of those, {sea} are {as_sea}, and each of the other {rest} is {as_nearest}"),
    };
    let verb = if missing == 1 { "has" } else { "have" };
    Ok(Some(format!("{missing} of the {} cells {verb} no data. {rule}.", heights.len())))
}

#[derive(Clone, Copy)]
struct Grid {
    nx: usize,
    ny: usize,
}

impl Grid {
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

/// Levels each gap that reaches the edge and has a low shore, and counts their cells.
///
/// Copying the nearest height would draw every cliff out to sea as a ridge.
fn fill_seas(grid: Grid, heights: &mut [f32]) -> usize {
    let [_, highest] = range(heights);
    let mut seen = vec![false; heights.len()];
    let mut filled = 0;
    for start in grid.edge() {
        if !heights[start].is_nan() || std::mem::replace(&mut seen[start], true) {
            continue;
        }
        let (mut gap, mut shore) = (vec![start], Vec::new());
        let mut visited = 0;
        while let Some(&cell) = gap.get(visited) {
            visited += 1;
            for next in grid.neighbours(cell) {
                if !heights[next].is_nan() {
                    shore.push(heights[next]);
                } else if !std::mem::replace(&mut seen[next], true) {
                    gap.push(next);
                }
            }
        }
        let [lowest, _] = range(&shore);
        let low_cells = shore.iter().filter(|&&height| height < LOW_SHORE * highest).count();
        if lowest.abs() <= SEA_LEVEL_TOLERANCE && 2 * low_cells >= shore.len() {
            gap.iter().for_each(|&cell| heights[cell] = lowest);
            filled += gap.len();
        }
    }
    filled
}

/// Spreads heights into the gaps a cell at a time, which lets a river run on past a border.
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
