//! Joining tiles and cropping them. Cells are copied and never resampled, so the result keeps its place on the map.

use std::ops::Range;

use super::tile::Tile;
use super::units::{self, Unit};
use super::{DEFAULT_CELL_SIZE, Options, Placement, Raster, checked_size, heights};
use crate::Result;
use crate::error::bad_input;
use crate::formats::block::Block;

/// How far a tile's cells may lie from those of the first tile, in cells.
const MISALIGNMENT: f64 = 0.25;
/// A cell's centre counts as inside a crop if it is outside by no more than this share of a cell.
const ROUNDING: f64 = 1e-3;
const FULL_CIRCLE: f64 = 360.0;
const MERGE: &str = "Merge them into one grid, for example with QGIS or gdalwarp";

/// A block of a tile, and the column and row where it starts in the result.
pub(super) struct Piece {
    pub(super) tile: usize,
    pub(super) block: Block,
    at: [u32; 2],
}

/// Which cells of which tiles make up the result.
pub(super) struct Mosaic {
    /// It may be more than can be read whole.
    pub(super) size: [u32; 2],
    pub(super) placement: Placement,
    pub(super) pieces: Vec<Piece>,
    notices: Vec<String>,
}

/// Where a tile lies. One without coordinates starts at (0, 0), and is measured in metres.
fn placement_of(tile: &Tile, options: &Options) -> Placement {
    let step = [options.cell_size.unwrap_or(DEFAULT_CELL_SIZE); 2];
    tile.raster.placement.unwrap_or(Placement { origin: [0.0; 2], step })
}

/// The lowest and highest x, and the same for y. Longitudes that fall by more than half a circle from the first corner
/// to the second cross the date line.
fn bounds([first, second]: [[f64; 2]; 2], is_in_degrees: bool) -> [[f64; 2]; 2] {
    let crosses = is_in_degrees && first[0] - second[0] > FULL_CIRCLE / 2.0;
    let second = [second[0] + if crosses { FULL_CIRCLE } else { 0.0 }, second[1]];
    [0, 1].map(|axis| [first[axis].min(second[axis]), first[axis].max(second[axis])])
}

fn hull(ranges: impl Iterator<Item = [f64; 2]>) -> [f64; 2] {
    ranges.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], [start, end]| [low.min(start), high.max(end)])
}

/// What to add to the longitudes of each tile, so that tiles on both sides of the date line lie side by side.
fn closest_together(longitudes: &[[f64; 2]]) -> Vec<f64> {
    let from = |west: f64| -> Vec<f64> {
        let turns = longitudes.iter().map(|[start, end]| ((start.midpoint(*end) - west) / FULL_CIRCLE).floor());
        turns.map(|turns| -turns * FULL_CIRCLE).collect()
    };
    let width = |shifts: &Vec<f64>| {
        let [west, east] = hull(longitudes.iter().zip(shifts).map(|(range, shift)| range.map(|x| x + shift)));
        (east - west).round() as i64
    };
    [vec![0.0; longitudes.len()], from(-FULL_CIRCLE / 2.0), from(0.0)].into_iter().min_by_key(width).unwrap_or_default()
}

fn described([[west, east], [south, north]]: [[f64; 2]; 2]) -> String {
    let [west, east, south, north] = [west, east, south, north].map(|at| (at * 1e5).round() / 1e5 + 0.0);
    format!("x from {west} to {east} and y from {south} to {north}")
}

/// Refuses a tile whose cells do not continue those of the first.
fn check_fit(first: &Tile, tile: &Tile, is_in_degrees: bool) -> Result<()> {
    let (one, other) = (first.name.display(), tile.name.display());
    let (Some(ours), Some(theirs)) = (first.raster.placement, tile.raster.placement) else {
        return Err(bad_input!(
            "{one} and {other} cannot be joined unless both have coordinates. Give each a world file"
        ));
    };
    let (own, its) = (&first.raster.system, &tile.raster.system);
    let codes = first.raster.projection.code().zip(tile.raster.projection.code());
    let is_other_map = match codes {
        Some((own, its)) => own != its,
        None => own.map_projection.as_ref().zip(its.map_projection.as_ref()).is_some_and(|(own, its)| own != its),
    };
    if is_other_map || own.unit.zip(its.unit).is_some_and(|(own, its)| !own.is_nearly(its)) {
        return Err(bad_input!("{one} and {other} are in different coordinate systems. {MERGE}"));
    }
    for axis in 0..2 {
        if (theirs.step[axis] / ours.step[axis] - 1.0).abs() * f64::from(tile.raster.size[axis]) > MISALIGNMENT {
            let ([a, b], [c, d]) = (ours.step.map(|step| step as f32), theirs.step.map(|step| step as f32));
            return Err(bad_input!("{one} has cells of {a} by {b}, and {other} has cells of {c} by {d}. {MERGE}"));
        }
        let apart = theirs.origin[axis] - ours.origin[axis];
        let turns = if is_in_degrees && axis == 0 { (apart / FULL_CIRCLE).round() } else { 0.0 };
        let cells = (apart - turns * FULL_CIRCLE) / ours.step[axis];
        if (cells - cells.round()).abs() > MISALIGNMENT {
            return Err(bad_input!("the cells of {one} and {other} do not line up. {MERGE}"));
        }
    }
    Ok(())
}

/// Whether the tiles are in degrees. If that has to be guessed, whole files are a better guide than a crop of them.
fn settle_unit(tiles: &mut [Tile], options: &Options) -> bool {
    for Tile { raster, .. } in tiles.iter_mut() {
        if let Some(placement) = raster.placement.filter(|_| !raster.values.is_empty()) {
            raster.looks_like_degrees = Some(units::looks_like_degrees(placement, raster.size, &raster.values));
        }
    }
    let first = &tiles[0].raster;
    let unit = options.unit.or(first.system.unit);
    first.placement.is_some() && unit.map_or(first.looks_like_degrees == Some(true), |unit| unit == Unit::Degree)
}

impl Mosaic {
    /// There must be at least one tile.
    pub(super) fn plan(tiles: &mut [Tile], options: &Options) -> Result<Self> {
        let is_in_degrees = settle_unit(tiles, options);
        let mut extents = Vec::new();
        for (index, tile) in tiles.iter().enumerate() {
            let Placement { origin, step } = placement_of(tile, options);
            let extent =
                [0, 1].map(|axis| [origin[axis], origin[axis] + step[axis] * f64::from(tile.raster.size[axis])]);
            if !extent.iter().all(|[start, end]| start < end && (end - start).is_finite()) {
                return Err(bad_input!(
                    "{} has coordinates that are no place on the ground. Correct them",
                    tile.name.display()
                ));
            }
            if index > 0 {
                check_fit(&tiles[0], tile, is_in_degrees)?;
            }
            extents.push(extent);
        }
        let crop = options.crop.map(|corners| bounds(corners, is_in_degrees));
        if is_in_degrees && crop.is_some_and(|[[west, east], _]| east - west > FULL_CIRCLE + 1e-9) {
            return Err(bad_input!(
                "terrain.crop spans more than 360 degrees, and the terrain is in degrees. Give two corners as [longitude, latitude]"
            ));
        }

        // Each copy is a tile and a shift of its longitudes. A crop may need a global grid twice, once for each end.
        let copies: Vec<(usize, f64)> = match crop {
            _ if !is_in_degrees => (0..tiles.len()).map(|tile| (tile, 0.0)).collect(),
            None => {
                closest_together(&extents.iter().map(|[x, _]| *x).collect::<Vec<_>>()).into_iter().enumerate().collect()
            }
            Some([[west, east], _]) => {
                let nearest =
                    |[x, _]: [[f64; 2]; 2]| ((west.midpoint(east) - x[0].midpoint(x[1])) / FULL_CIRCLE).round();
                let of_tiles =
                    |turn: f64| extents.iter().map(move |&extent| (nearest(extent) + turn) * FULL_CIRCLE).enumerate();
                [0.0, -1.0, 1.0].into_iter().flat_map(of_tiles).collect()
            }
        };

        // Cells are counted from the corner of the first copy.
        let step = placement_of(&tiles[0], options).step;
        let corner = |(tile, shift): (usize, f64)| [extents[tile][0][0] + shift, extents[tile][1][0]];
        let zero = corner(copies[0]);
        let in_cells = |axis: usize, at: f64| ((at - zero[axis]) / step[axis]).clamp(-1e15, 1e15);
        let wanted: [Range<i64>; 2] = [0, 1].map(|axis| match crop {
            Some(crop) => {
                let [low, high] = crop[axis].map(|at| in_cells(axis, at) - 0.5);
                (low - ROUNDING).ceil() as i64..(high + ROUNDING).floor() as i64 + 1
            }
            None => i64::MIN..i64::MAX,
        });
        let mut found = Vec::new();
        for &(tile, shift) in &copies {
            let first = [0, 1].map(|axis| in_cells(axis, corner((tile, shift))[axis]).round() as i64);
            let end = |axis: usize| first[axis] + i64::from(tiles[tile].raster.size[axis]);
            let cells = [0, 1].map(|axis| wanted[axis].start.max(first[axis])..wanted[axis].end.min(end(axis)));
            if cells.iter().all(|cells| !cells.is_empty()) {
                let start = [0, 1].map(|axis| (cells[axis].start - first[axis]) as u32);
                let size = [0, 1].map(|axis| (cells[axis].end - cells[axis].start) as u32);
                found.push((tile, Block { start, size }, cells));
            }
        }
        if found.is_empty() {
            return Err(bad_input!(
                "terrain.crop holds no cell of the terrain, which has {}. Give two opposite corners within that, each as [x, y]",
                described([0, 1].map(|axis| hull(extents.iter().map(|extent| extent[axis]))))
            ));
        }

        let low = [0, 1].map(|axis| found.iter().map(|(.., cells)| cells[axis].start).fold(i64::MAX, i64::min));
        let high = [0, 1].map(|axis| found.iter().map(|(.., cells)| cells[axis].end).fold(i64::MIN, i64::max));
        let size = match [0, 1].map(|axis| u32::try_from(high[axis].abs_diff(low[axis]))) {
            [Ok(nx), Ok(ny)] => [nx, ny],
            _ => return Err(bad_input!("the tiles lie too far apart to be joined. Give tiles that lie side by side")),
        };
        let covered = [0, 1].map(|axis| [low[axis], high[axis]].map(|cell| zero[axis] + cell as f64 * step[axis]));
        let mut notices = Vec::new();
        if tiles.len() > 1 {
            notices.push(format!("The {} tiles are joined.", tiles.len()));
        }
        if crop.is_some() {
            let is_clipped = (0..2).any(|axis| wanted[axis] != (low[axis]..high[axis]));
            notices.push(format!(
                "The terrain is cropped to {} x {} cells, with {}.{}",
                size[0],
                size[1],
                described(covered),
                if is_clipped { " The rest of terrain.crop lies outside the terrain." } else { "" }
            ));
        }
        let piece = |(tile, block, cells): (usize, Block, [Range<i64>; 2])| Piece {
            tile,
            block,
            at: [0, 1].map(|axis| (cells[axis].start - low[axis]) as u32),
        };
        let placement = Placement { origin: covered.map(|[start, _]| start), step };
        Ok(Self { size, placement, pieces: found.into_iter().map(piece).collect(), notices })
    }

    /// The columns and rows that are read with this stride.
    pub(super) fn thinned_size(&self, stride: u32) -> Result<[u32; 2]> {
        checked_size(self.size.map(|count| count.div_ceil(stride).into()))
    }

    /// The part of a piece from its first to its last cell that is read with this stride, and the column and row of
    /// that first cell among all that are read. The cells that are read lie evenly about the middle of the result.
    fn thin(&self, piece: &Piece, stride: u32) -> Option<(Block, [u32; 2])> {
        let (mut block, mut at) = (piece.block, [0; 2]);
        for (axis, at) in at.iter_mut().enumerate() {
            let margin = (self.size[axis] - 1) % stride / 2;
            *at = piece.at[axis].saturating_sub(margin).div_ceil(stride);
            let skipped = at.checked_mul(stride)?.checked_add(margin)? - piece.at[axis];
            block.start[axis] = block.start[axis].checked_add(skipped)?;
            block.size[axis] = (block.size[axis] - 1).checked_sub(skipped)? / stride * stride + 1;
        }
        Some((block, at))
    }

    /// Reads the pieces, as heights in metres. Where tiles overlap, the first that has data gives the height.
    pub(super) fn assemble(&self, tiles: Vec<Tile>, options: &Options) -> Result<Raster> {
        self.assemble_thinned(tiles, options, 1)
    }

    /// Does the same for every `stride`th column and row. The raster's size and placement are still those of them all.
    pub(super) fn assemble_thinned(&self, mut tiles: Vec<Tile>, options: &Options, stride: u32) -> Result<Raster> {
        let thinned_size = self.thinned_size(stride)?;
        let mut values = vec![f32::NAN; Block::whole(thinned_size).cells()];
        let mut notices: Vec<String> = tiles.iter().flat_map(|tile| tile.raster.notices.clone()).collect();
        for piece in &self.pieces {
            let Some((block, at)) = self.thin(piece, stride) else { continue };
            let tile = &mut tiles[piece.tile];
            let mut piece = Raster {
                values: tile.read_thinned(block, stride)?,
                system: tile.raster.system.clone(),
                ..Raster::default()
            };
            heights::convert(&mut piece, options);
            notices.append(&mut piece.notices);
            let rows = values.chunks_exact_mut(thinned_size[0] as usize).skip(at[1] as usize);
            for (row, heights) in rows.zip(piece.values.chunks_exact(block.thinned_size(stride)[0])) {
                let cells = row[at[0] as usize..].iter_mut().zip(heights);
                cells.filter(|(cell, _)| cell.is_nan()).for_each(|(cell, &height)| *cell = height);
            }
        }
        let mut said = std::collections::HashSet::new();
        notices.retain(|notice| said.insert(notice.clone()));
        notices.extend_from_slice(&self.notices);
        let first = tiles.swap_remove(0).raster;
        Ok(Raster { size: self.size, values, placement: first.placement.map(|_| self.placement), notices, ..first })
    }
}
