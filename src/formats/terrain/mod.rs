//! Terrain files. The reader of each format returns a [`Raster`]. Joining and cropping, units, the sign of heights
//! and gaps in the data are then handled here, in the same way for every format.

mod array;
#[cfg(test)]
mod download_tests;
mod esri;
mod excerpt;
mod gaps;
mod geotiff;
mod grass;
mod heights;
mod map_scale;
mod matrix;
mod mosaic;
mod netcdf;
mod open;
mod overlay;
mod overview;
mod picture;
mod projection;
mod resample;
mod scattered;
mod sidecars;
mod sphere;
mod srtm;
#[cfg(test)]
mod stated_tests;
mod surfer;
mod system;
#[cfg(test)]
mod tests;
mod tile;
mod units;
mod wkt;
mod xyz;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub(crate) use self::excerpt::{excerpts, is_excerpt};
pub(crate) use self::gaps::Gap;
use self::mosaic::Mosaic;
pub(crate) use self::open::is_terrain;
pub(crate) use self::overlay::{DrapedImage, Outline, Overlay, read_image, read_outlines};
pub(crate) use self::overview::{Overview, overview};
pub(crate) use self::projection::Projection;
pub(crate) use self::resample::resample;
pub(crate) use self::sidecars::{has_world_file, sidecar_files};
pub(crate) use self::sphere::{EARTH_RADIUS, EARTH_SPIN, Earth, Sphere};
use self::system::System;
use self::tile::Tile;
pub(crate) use self::units::Unit;
use crate::Result;
use crate::error::bad_input;
use crate::platform::Files;

/// Heights on a regular grid.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Terrain {
    /// Cells to the east and to the north.
    pub(crate) size: [u32; 2],
    /// Metres, positive up and all finite. Row 0 is in the south, and x varies fastest.
    pub(crate) heights: Vec<f32>,
    /// The kind of gap in the data that each cell lies in, if that gap reaches the edge. Empty if none does.
    pub(crate) gaps: Vec<Option<Gap>>,
    /// The sides of a cell in metres.
    pub(crate) cell: [f64; 2],
    /// The south-west corner of the grid, in the terrain's own coordinates.
    pub(crate) origin: [f64; 2],
    /// The sides of a cell in those same coordinates.
    pub(crate) step: [f64; 2],
    /// Whether those are longitude and latitude.
    pub(crate) is_in_degrees: bool,
    /// Whether the grid lies on a sphere. [`Self::cell`] then holds at its middle latitude only.
    pub(crate) is_on_sphere: bool,
    pub(crate) projection: Projection,
    /// Sentences for the user about everything that was guessed or changed.
    pub(crate) notices: Vec<String>,
}

/// What the user can specify about a file. A unit or a direction that is given here overrides the file's own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Options {
    /// The unit of x and y.
    pub(crate) unit: Option<Unit>,
    /// The metres in a unit of the values.
    pub(crate) height_unit: Option<f64>,
    /// The size of a cell in metres, for a file without coordinates.
    pub(crate) cell_size: Option<f64>,
    /// The heights of a picture's black and white.
    pub(crate) height_range: Option<[f64; 2]>,
    /// The cells along the longer side that will be used. With it, a sample is read of a grid that has too many.
    pub(crate) resolution: Option<u32>,
    /// Whether the values are depths.
    pub(crate) positive_down: Option<bool>,
    /// Two opposite corners of the part to read, in the file's coordinates.
    pub(crate) crop: Option<[[f64; 2]; 2]>,
    pub(crate) earth: Earth,
}

/// A grid as its file gives it.
#[derive(Default, Serialize, Deserialize)]
struct Raster {
    size: [u32; 2],
    /// Row 0 is in the south. NaN where the file has no data.
    #[serde(skip)]
    values: Vec<f32>,
    placement: Option<Placement>,
    /// What the file states of its coordinates and its values.
    system: System,
    projection: Projection,
    /// The guess that stands in for a stated unit, if it was made from more than this grid's cells.
    looks_like_degrees: Option<bool>,
    /// Whether the cells were made from scattered points, for which the user may choose their size.
    uses_cell_size: bool,
    /// How the heights were found, if the file is a picture.
    #[serde(skip)]
    picture: Option<picture::PictureKind>,
    notices: Vec<String>,
}

/// Where a grid lies, in its file's coordinates.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Placement {
    origin: [f64; 2],
    step: [f64; 2],
}

/// The most cells in a terrain. Their heights take one GiB.
const MOST_CELLS: u64 = 1 << 28;
const DEFAULT_CELL_SIZE: f64 = 1.0;
const HEIGHT_RANGE_IS_UNUSED: &str = "terrain.height_range is not used, because the file has heights of its own.";

/// Reads a terrain from one file, or from several that are tiles of it.
pub(crate) fn read_files(files: &dyn Files, paths: &[PathBuf], options: &Options) -> Result<Terrain> {
    let (mut tiles, name) = open_tiles(files, paths, options)?;
    let at_name = |error: crate::Error| error.at(&name);

    let (mut raster, corner) = if tiles.len() == 1 && options.crop.is_none() && !is_too_large(tiles[0].raster.size) {
        let mut raster = tiles.remove(0).read_whole()?;
        heights::convert(&mut raster, options);
        (raster, None)
    } else {
        let mosaic = Mosaic::plan(&mut tiles, options).map_err(at_name)?;
        if let Some(resolution) = options.resolution.filter(|_| is_too_large(mosaic.size)) {
            return overview::for_resolution(&mosaic, tiles, &name, options, resolution);
        }
        mosaic.thinned_size(1).map_err(at_name)?;
        (mosaic.assemble(tiles, options)?, Some(mosaic.placement.origin))
    };
    let gaps = gaps::fill(raster.size, &mut raster.values, &mut raster.notices).map_err(at_name)?;
    let terrain = units::measure(raster, options).map_err(at_name)?;
    // A crop keeps its place even in a file without coordinates.
    Ok(Terrain { gaps, origin: corner.unwrap_or(terrain.origin), ..terrain })
}

/// The tiles in these files, of which there is at least one, and the name that errors give to them together.
fn open_tiles(files: &dyn Files, paths: &[PathBuf], options: &Options) -> Result<(Vec<Tile>, String)> {
    if let Some(size) = options.cell_size.filter(|size| !(size.is_finite() && *size > 0.0)) {
        return Err(bad_input!("terrain.cell_size is {size}. Give a length in metres, above zero"));
    }
    let mut tiles = Vec::new();
    for path in paths {
        tiles.extend(open::tiles(files, path, options)?);
        check_cells_in_memory(&tiles)?;
    }
    let name = match paths {
        [] => return Err(bad_input!("terrain.file names no file. Give at least one")),
        [only] => only.display().to_string(),
        _ => "terrain.file".to_owned(),
    };
    Ok((tiles, name))
}

/// Refuses tiles that had to be read whole, once they have more cells together than a terrain may.
fn check_cells_in_memory(tiles: &[Tile]) -> Result<()> {
    if tiles.iter().map(|tile| tile.raster.values.len() as u64).sum::<u64>() > MOST_CELLS {
        return Err(bad_input!(
            "the tiles have more than {MOST_CELLS} cells together. Give fewer, or convert them to GeoTIFF and set terrain.crop"
        ));
    }
    Ok(())
}

impl Terrain {
    /// A terrain in metres with its south-west corner at (0, 0).
    pub(crate) fn from_heights(size: [u32; 2], cell: [f64; 2], heights: Vec<f32>) -> Self {
        debug_assert_eq!(heights.len(), size[0] as usize * size[1] as usize);
        Self {
            size,
            heights,
            gaps: vec![],
            cell,
            origin: [0.0; 2],
            step: cell,
            is_in_degrees: false,
            is_on_sphere: false,
            projection: Projection::default(),
            notices: vec![],
        }
    }
}

fn is_too_large([nx, ny]: [u32; 2]) -> bool {
    u64::from(nx) * u64::from(ny) > MOST_CELLS
}

/// The size that a file claims, if a grid can have it.
fn checked_size([nx, ny]: [u64; 2]) -> Result<[u32; 2]> {
    match nx.saturating_mul(ny) {
        0 => Err(bad_input!("the grid is {nx} x {ny} cells, so it is empty. Give at least one row and one column")),
        1..=MOST_CELLS => Ok([nx as u32, ny as u32]),
        _ => Err(bad_input!(
            "the grid has {nx} x {ny} cells, and at most {MOST_CELLS} can be read. Set terrain.crop or terrain.resolution for a GeoTIFF or a NetCDF file, or crop or coarsen the grid in a GIS"
        )),
    }
}

/// Turns a grid over from west to east, from south to north, or both.
fn mirror(values: &mut [f32], width: u32, [along_x, along_y]: [bool; 2]) {
    if along_x {
        values.chunks_exact_mut(width as usize).for_each(<[f32]>::reverse);
    }
    if along_y {
        flip_rows(values, width);
    }
}

/// Turns rows listed from the north into rows listed from the south, and back.
fn flip_rows(values: &mut [f32], width: u32) {
    values.reverse();
    values.chunks_exact_mut(width as usize).for_each(<[f32]>::reverse);
}

/// The lowest and the highest of the values that are not NaN.
fn range(values: &[f32]) -> [f32; 2] {
    values.iter().fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], &value| [low.min(value), high.max(value)])
}
