//! The cells that a building covers, and those in which water floods it.

use glam::{DVec2, IVec2, UVec2};

use crate::Result;
use crate::error::bad_input;
use crate::formats::terrain::Outline;
use crate::sims::shallow::terrain::grid::Grid;

/// West, east, south and north.
const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];
/// Outlines are refused if they cover the whole grid this many times over.
const MOST_LAYERS: usize = 4;
/// A building that others enclose is judged by the nearest open ground within this many cells.
const FURTHEST_WATCHED: i32 = 32;

/// A cell whose bed is a building's roof.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CoveredCell {
    pub(crate) index: u32,
    /// How many cells away the ground is, to the west, the east, the south and the north.
    pub(crate) to_ground: [u16; 4],
}

#[derive(Debug, PartialEq)]
pub(crate) struct FloorPlan {
    /// The south-west and north-east corners of the building, or of the box round its outline, in metres.
    pub(crate) corners: [DVec2; 2],
    /// A building without one is a rectangle with a pitched roof.
    pub(crate) outline: Option<Outline>,
    pub(crate) covered: Vec<CoveredCell>,
    /// The building has flooded once the water has been deep enough in any of these cells.
    pub(crate) watched: Vec<u32>,
}

fn index_of(grid: &Grid, cell: IVec2) -> Option<u32> {
    let is_on_grid = cell.min_element() >= 0 && cell.as_uvec2().cmplt(grid.size).all();
    is_on_grid.then(|| cell.y as u32 * grid.size.x + cell.x as u32)
}

fn neighbour(grid: &Grid, index: u32, way: IVec2) -> Option<u32> {
    index_of(grid, UVec2::new(index % grid.size.x, index / grid.size.x).as_ivec2() + way)
}

impl FloorPlan {
    /// A rectangle covers the cells whose centres are inside it, and always the cell under its middle. The cells along
    /// its four walls are watched.
    pub(super) fn of_rectangle(corners: [DVec2; 2], grid: &Grid) -> Self {
        let under_middle = grid.column_and_row(corners[0].midpoint(corners[1]));
        let first = grid.column_and_row(corners[0] + 0.5 * grid.cell).min(under_middle).as_ivec2();
        let last = grid.column_and_row(corners[1] - 0.5 * grid.cell).max(under_middle).as_ivec2();
        let cover = |cell: IVec2| {
            let (below, above) = (cell - first + 1, last - cell + 1);
            let to_ground = [below.x, above.x, below.y, above.y].map(|cells| cells.min(u16::MAX.into()) as u16);
            Some(CoveredCell { index: index_of(grid, cell)?, to_ground })
        };
        let cells = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
        let along_x = (first.x..=last.x).flat_map(|x| [first.y - 1, last.y + 1].map(|y| IVec2::new(x, y)));
        let along_y = (first.y..=last.y).flat_map(|y| [first.x - 1, last.x + 1].map(|x| IVec2::new(x, y)));
        let watched = along_x.chain(along_y).filter_map(|cell| index_of(grid, cell)).collect();
        Self { corners, outline: None, covered: cells.filter_map(cover).collect(), watched }
    }

    /// An outline covers the cells whose centres are inside it. One that is smaller than a cell covers none, because on a
    /// coarse grid a street of small houses would otherwise become a dam.
    ///
    /// Only open ground is watched. A roof is not, and neither is a closed courtyard, in which the rain from the roofs
    /// collects with no drain.
    pub(super) fn of_outlines(outlines: Vec<Outline>, grid: &Grid) -> Result<Vec<Self>> {
        if outlines.is_empty() {
            return Ok(Vec::new());
        }
        let (mut covers, mut total) = (Vec::new(), 0);
        for outline in &outlines {
            let is_solid = area(outline) >= grid.cell.element_product();
            let cover = if is_solid { cells_inside(outline, grid) } else { Vec::new() };
            total += cover.len();
            if total > MOST_LAYERS * grid.cells() {
                return Err(bad_input!("its outlines cover the terrain several times over. Export only the buildings"));
            }
            covers.push(cover);
        }
        let mut is_covered = vec![false; grid.cells()];
        covers.iter().flatten().for_each(|&cell| is_covered[cell as usize] = true);
        let (to_ground, is_open) = (distances_to_ground(&is_covered, grid), open_ground(&is_covered, grid));

        let plan = |(outline, cover): (Outline, Vec<u32>)| {
            let beside = cover.iter().flat_map(|&cell| SIDES.map(|way| neighbour(grid, cell, way))).flatten();
            let mut watched: Vec<u32> = beside.filter(|&cell| is_open[cell as usize]).collect();
            watched.sort_unstable();
            watched.dedup();
            if watched.is_empty() {
                watched.extend(nearest_open(outline.corners[0].midpoint(outline.corners[1]), &is_open, grid));
            }
            let cover_cell = |index: u32| {
                let at = to_ground.partition_point(|cell| cell.index < index);
                to_ground[at]
            };
            let covered = cover.into_iter().map(cover_cell).collect();
            Self { corners: outline.corners, outline: Some(outline), covered, watched }
        };
        Ok(outlines.into_iter().zip(covers).map(plan).collect())
    }
}

/// The stretches of a line from west to east that lie inside an outline.
fn stretches_inside(outline: &Outline, y: f64) -> Vec<[f64; 2]> {
    let crossed = outline.walls.iter().filter(|[a, b]| (a.y > y) != (b.y > y));
    let mut xs: Vec<f64> = crossed.map(|[a, b]| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x)).collect();
    xs.sort_by(f64::total_cmp);
    xs.as_chunks().0.to_vec()
}

/// The area in square metres, summed over strips. This holds whichever way round a file lists its rings and holes.
fn area(outline: &Outline) -> f64 {
    const STRIPS: u32 = 16;
    let [low, high] = outline.corners;
    let strip = (high.y - low.y) / f64::from(STRIPS);
    let stretches = (0..STRIPS).flat_map(|number| stretches_inside(outline, low.y + (f64::from(number) + 0.5) * strip));
    stretches.map(|[west, east]| (east - west) * strip).sum()
}

fn cells_inside(outline: &Outline, grid: &Grid) -> Vec<u32> {
    let [first, last] = outline.corners.map(|corner| grid.column_and_row(corner).y);
    let mut cells = Vec::new();
    for row in first..=last {
        for stretch in stretches_inside(outline, (f64::from(row) + 0.5) * grid.cell.y) {
            let [start, end] = stretch.map(|x| ((x / grid.cell.x - 0.5).ceil() as u32).min(grid.size.x));
            cells.extend((start..end).map(|column| row * grid.size.x + column));
        }
    }
    cells
}

/// Every covered cell in order, with its distances to the nearest cells that are not covered.
fn distances_to_ground(is_covered: &[bool], grid: &Grid) -> Vec<CoveredCell> {
    let indices = (0..).zip(is_covered).filter(|(_, is_covered)| **is_covered);
    let mut cells: Vec<CoveredCell> = indices.map(|(index, _)| CoveredCell { index, to_ground: [1; 4] }).collect();
    for (side, way) in SIDES.into_iter().enumerate() {
        // The cells are taken in the order in which each one's neighbour on this side is already done.
        for step in 0..cells.len() {
            let at = if side % 2 == 0 { step } else { cells.len() - 1 - step };
            if let Some(next) = neighbour(grid, cells[at].index, way).filter(|&next| is_covered[next as usize]) {
                let further = cells[cells.partition_point(|cell| cell.index < next)].to_ground[side];
                cells[at].to_ground[side] = further.saturating_add(1);
            }
        }
    }
    cells
}

/// Whether each cell can be reached from the grid's edge without crossing a covered cell.
fn open_ground(is_covered: &[bool], grid: &Grid) -> Vec<bool> {
    let UVec2 { x: columns, y: rows } = grid.size;
    let south_and_north = (0..columns).flat_map(|x| [x, (rows - 1) * columns + x]);
    let mut waiting: Vec<u32> =
        south_and_north.chain((0..rows).flat_map(|y| [y * columns, (y + 1) * columns - 1])).collect();
    let mut is_open = vec![false; is_covered.len()];
    while let Some(cell) = waiting.pop() {
        if !is_covered[cell as usize] && !std::mem::replace(&mut is_open[cell as usize], true) {
            let beside = SIDES.into_iter().filter_map(|way| neighbour(grid, cell, way));
            waiting.extend(beside.filter(|&next| !is_open[next as usize]));
        }
    }
    is_open
}

fn nearest_open(place: DVec2, is_open: &[bool], grid: &Grid) -> Option<u32> {
    let middle = grid.column_and_row(place).as_ivec2();
    let distance = |cell: &u32| grid.middle(*cell as usize).distance(place);
    (0..=FURTHEST_WATCHED).find_map(|reach| {
        let ring = (-reach..=reach).flat_map(|along| SIDES.map(|way| middle + reach * way + along * way.perp()));
        let open = ring.filter_map(|cell| index_of(grid, cell)).filter(|&cell| is_open[cell as usize]);
        open.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    })
}
