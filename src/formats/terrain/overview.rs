//! A coarse copy of a terrain, for choosing a crop. It can be made of a grid that is far too large to read whole.

use std::path::PathBuf;

use super::mosaic::Mosaic;
use super::picture::PictureKind;
use super::tile::Tile;
use super::{Options, Terrain, gaps, is_too_large, open_tiles, units};
use crate::Result;
use crate::platform::Files;

pub(crate) struct Overview {
    /// The same ground as the terrain. If that is large, this has only a sample of its columns and rows.
    pub(crate) coarse: Terrain,
    /// The terrain's own columns and rows.
    pub(crate) size: [u32; 2],
    /// Whether the file says where it lies.
    pub(crate) has_coordinates: bool,
    /// Whether [`Options::cell_size`] has an effect on it.
    pub(crate) uses_cell_size: bool,
    /// Whether [`Options::height_range`] has an effect on it.
    pub(crate) uses_height_range: bool,
    /// Whether the file can have its heights in another unit than metres, which a picture cannot.
    pub(crate) uses_height_unit: bool,
}

/// Reads the terrain that [`super::read_files`] would give, with at most `most_across` columns and as many rows.
pub(crate) fn overview(files: &dyn Files, paths: &[PathBuf], options: &Options, most_across: u32) -> Result<Overview> {
    let (mut tiles, name) = open_tiles(files, paths, options)?;
    let mosaic = Mosaic::plan(&mut tiles, options).map_err(|error| error.at(&name))?;
    sample(&mosaic, tiles, &name, options, mosaic.size[0].max(mosaic.size[1]).div_ceil(most_across))
}

/// Reads a terrain that is too large to read whole, with about twice as many cells across as it will be run with.
pub(super) fn for_resolution(
    mosaic: &Mosaic,
    tiles: Vec<Tile>,
    name: &str,
    options: &Options,
    resolution: u32,
) -> Result<Terrain> {
    let [nx, ny] = mosaic.size;
    let stride = (nx.max(ny) / resolution.saturating_mul(2)).max(2);
    let mut terrain = sample(mosaic, tiles, name, options, stride)?.coarse;
    terrain.notices.push(format!(
        "The terrain has {nx} x {ny} cells, which is too many to read, so only one column and one row in {stride} are read."
    ));
    Ok(terrain)
}

/// Reads every `stride`th column and row. `name` stands for the tiles in errors.
fn sample(mosaic: &Mosaic, tiles: Vec<Tile>, name: &str, options: &Options, stride: u32) -> Result<Overview> {
    let at_name = |error: crate::Error| error.at(name);
    let (size, coarse_size) = (mosaic.size, mosaic.thinned_size(stride).map_err(at_name)?);
    let mut raster = mosaic.assemble_thinned(tiles, options, stride)?;

    let mut of_gaps = Vec::new();
    let gaps = gaps::fill(coarse_size, &mut raster.values, &mut of_gaps).map_err(at_name)?;
    let of_sample = |notice: String| format!("In a sample of one cell in {}, {notice}", u64::from(stride).pow(2));
    raster.notices.extend(of_gaps.into_iter().map(|notice| if stride > 1 { of_sample(notice) } else { notice }));

    let has_coordinates = raster.placement.is_some();
    let uses_cell_size = raster.uses_cell_size || !has_coordinates;
    let picture = raster.picture;
    let measured = units::measure(raster, options).map_err(at_name)?;
    let widened =
        |sides: [f64; 2]| [0, 1].map(|axis| sides[axis] * f64::from(size[axis]) / f64::from(coarse_size[axis]));
    let (cell, step) = (widened(measured.cell), widened(measured.step));
    Ok(Overview {
        coarse: Terrain { size: coarse_size, gaps, cell, step, origin: mosaic.placement.origin, ..measured },
        size,
        has_coordinates,
        uses_cell_size,
        uses_height_range: picture == Some(PictureKind::Brightness),
        uses_height_unit: picture.is_none(),
    })
}

impl Overview {
    /// Whether the coarse copy has every cell of the terrain.
    pub(crate) fn is_complete(&self) -> bool {
        self.size == self.coarse.size
    }

    /// Whether the terrain is small enough to be read whole.
    pub(crate) fn can_be_read_whole(&self) -> bool {
        !is_too_large(self.size)
    }
}
