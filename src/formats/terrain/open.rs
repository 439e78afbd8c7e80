//! Telling a terrain's format, and opening the grids in a file or an archive.

use std::path::{Path, PathBuf};

use super::sidecars::{Sidecars, sidecar_files};
use super::tile::Tile;
use super::{Options, array, checked_size, esri, excerpt, geotiff, grass, heights, netcdf, picture, srtm, surfer, xyz};
use crate::Result;
use crate::error::bad_input;
use crate::formats::archive::{self, Unpacked};
use crate::formats::quantity::words;
use crate::formats::{foreign, lines, npy, png, text, tiff};
use crate::platform::files::has_ending;
use crate::platform::files::{Files, START};

/// The bytes of a text file that are examined to tell its format. They are enough to get past titles and comments.
const BYTES_TO_EXAMINE: usize = 1 << 16;
const FORMATS: &str =
    "a GeoTIFF, a NetCDF file, an SRTM tile, an ESRI, GRASS or Surfer grid, x y z text, a PNG or a .npy";

/// The endings of the grids in a zip archive. Only the first group that it has is used, because downloads come with
/// previews, notes, and the same grid in other formats.
const GRID_ENDINGS: [&[&str]; 8] = [
    &["nc", "nc4", "cdf"],
    &["tif", "tiff"],
    &["hgt"],
    &["grd"],
    &["asc"],
    &["xyz", "npy"],
    &["csv", "txt", "dat"],
    &["png"],
];
const SIDECAR_ENDINGS: &[&str] = &["prj", "tfw", "tifw", "tiffw", "pgw", "pngw", "wld", "xml", "msk"];
/// Words in the names of the grids of sources and quality that come with GEBCO, ETOPO, ASTER, ALOS and Copernicus.
const NOT_HEIGHTS: &[&str] = &["tid", "sid", "num", "msk", "stk", "edm", "flm", "hem", "wbm"];

/// Whether a file is meant as terrain rather than as a scene, going by its name and its start.
pub(crate) fn is_terrain(path: &Path, start: &[u8]) -> bool {
    // A damaged file with one of these endings should get a terrain reader's message, and not one about TOML.
    let is_named_so = ["xyz", "csv", "asc", "grd"].iter().any(|ending| has_ending(path, ending));
    looks_like_terrain(path, start) || (is_named_so && !is_toml(&text(&start[..start.len().min(BYTES_TO_EXAMINE)])))
}

fn is_toml(text: &str) -> bool {
    lines(text).any(|(_, line)| {
        line.starts_with('[')
            || line.split_once('=').is_some_and(|(key, value)| {
                matches!(key.trim(), "format" | "simulation")
                    || (!key.starts_with('#') && value.trim().starts_with('['))
            })
    })
}

fn looks_like_terrain(path: &Path, start: &[u8]) -> bool {
    let by_start = [tiff::is_tiff, png::is_png, npy::is_npy, netcdf::is_netcdf, surfer::is_binary, archive::is_gzip];
    if by_start.iter().any(|is_format| is_format(start)) || archive::is_zip(path, start) || srtm::is_srtm(path, start) {
        return true;
    }
    let start = text(&start[..start.len().min(BYTES_TO_EXAMINE)]);
    let has_header = [esri::is_esri, grass::is_grass, surfer::is_text].iter().any(|is_format| is_format(&start));
    !is_toml(&start) && (has_header || lines(&start).any(|(_, line)| xyz::is_row(line)))
}

/// The grids in a file. Only an archive can have several.
pub(super) fn tiles(files: &dyn Files, path: &Path, options: &Options) -> Result<Vec<Tile>> {
    let start = files.read_start(path)?;
    let at_path = |error: crate::Error| error.at(path.display());
    if excerpt::is_excerpt(&start) {
        excerpt::decode(path, &files.read(path)?).map_err(at_path)
    } else if archive::is_gzip(&start) {
        let inner = archive::without_gz(path);
        let mut unpacked = Unpacked::from([(inner.clone(), archive::unpack_gzip(files, path).map_err(at_path)?)]);
        for sidecar in sidecar_files(files, path) {
            let bytes = files.read(&sidecar)?;
            unpacked.insert(sidecar, bytes.into());
        }
        Ok(vec![tile(&unpacked, &inner, options)?])
    } else if archive::is_zip(path, &start) {
        tiles_in_zip(files, path, options)
    } else {
        Ok(vec![tile(files, path, options)?])
    }
}

fn tiles_in_zip(files: &dyn Files, path: &Path, options: &Options) -> Result<Vec<Tile>> {
    let ends_in = |member: &Path, endings: &[&str]| endings.iter().any(|ending| has_ending(member, ending));
    let is_heights = |member: &Path| {
        let name = member.file_stem().unwrap_or_default().to_string_lossy();
        !words(&name).iter().any(|word| NOT_HEIGHTS.contains(&word.as_str()))
    };
    for endings in GRID_ENDINGS {
        let is_candidate = |member: &Path| ends_in(member, endings) && is_heights(member);
        let unpack = |is_wanted: &dyn Fn(&Path) -> bool| {
            archive::unpack_zip(files, path, is_wanted).map_err(|error| error.at(path.display()))
        };
        let mut unpacked = unpack(&is_candidate)?;
        unpacked.retain(|member, bytes| looks_like_terrain(member, bytes));
        let grids: Vec<PathBuf> = unpacked.keys().cloned().collect();
        if grids.is_empty() {
            continue;
        }
        unpacked.extend(unpack(&|member| ends_in(member, SIDECAR_ENDINGS))?);
        let mut tiles: Vec<Tile> = Vec::new();
        for member in &grids {
            let tile = tile(&unpacked, member, options)?;
            if let Some(twin) = tiles.iter().find(|other| other.raster.placement == tile.raster.placement) {
                return Err(bad_input!(
                    "{} and {} are not tiles side by side, so it is unclear which is the terrain. Unpack the archive, and open one of them",
                    twin.name.display(),
                    member.display()
                ));
            }
            tiles.push(tile);
            super::check_cells_in_memory(&tiles)?;
        }
        let [first, last] = [grids.first(), grids.last()]
            .map(|name| name.and_then(|name| name.file_name()).unwrap_or_default().display());
        tiles[0].raster.notices.insert(
            0,
            match grids.len() {
                1 => format!("The terrain is {first}, from the archive."),
                count => format!("The terrain is the archive's {count} grids, from {first} to {last}."),
            },
        );
        return Ok(tiles);
    }
    Err(bad_input!(
        "{}: this archive holds no terrain that Shoal can read. Unpack it, and open the file inside",
        path.display()
    ))
}

/// Opens a file that is not an archive, going by its content. The files beside it are read with it.
fn tile(files: &dyn Files, path: &Path, options: &Options) -> Result<Tile> {
    let (start, sidecars) = (files.read_start(path)?, Sidecars::beside(files, path));
    let at_path = |error: crate::Error| error.at(path.display());
    let mut tile = if tiff::is_tiff(&start) {
        geotiff::open(files, path, &sidecars).map_err(at_path)?
    } else if netcdf::is_netcdf(&start) {
        netcdf::open(files, path).map_err(at_path)?
    } else if srtm::is_srtm(path, &start) {
        srtm::open(files, path).map_err(at_path)?
    } else {
        let bytes = if files.length(path) > START {
            claimed_size(&start).map(checked_size).transpose().map_err(at_path)?;
            files.read(path)?
        } else {
            start
        };
        if png::is_png(&bytes) {
            let raster = picture::decode(&bytes, options, &sidecars).map_err(at_path)?;
            return Ok(Tile::from(raster).named(path));
        }
        decode(path, &bytes, options).map_err(at_path)?.into()
    };
    sidecars.describe(&mut tile.raster).map_err(at_path)?;
    if options.height_range.is_some() {
        tile.raster.notices.push(super::HEIGHT_RANGE_IS_UNUSED.into());
    }
    Ok(tile.named(path))
}

/// The size in the header of a file that must be read whole, so that one that is too large is refused before that.
fn claimed_size(start: &[u8]) -> Option<[u64; 2]> {
    if let Some(&[ny, nx]) = npy::shape(start).as_deref() {
        return Some([nx, ny]);
    }
    let text = text(start);
    let in_text =
        || [esri::claimed_size, grass::claimed_size, surfer::claimed_size].iter().find_map(|size| size(&text));
    png::claimed_size(start).or_else(in_text)
}

fn decode(path: &Path, bytes: &[u8], options: &Options) -> Result<super::Raster> {
    let mut raster = if npy::is_npy(bytes) {
        array::decode(bytes)?
    } else if surfer::is_binary(bytes) {
        surfer::decode_binary(bytes)?
    } else {
        let text = text(bytes);
        if surfer::is_text(&text) {
            surfer::decode_text(&text)?
        } else if grass::is_grass(&text) {
            grass::decode(&text)?
        } else {
            foreign::refuse_unless_text(path, bytes, FORMATS)?;
            if esri::is_esri(&text) { esri::decode(&text)? } else { xyz::decode(&text, options)? }
        }
    };
    heights::mark_gaps(&mut raster.values);
    Ok(raster)
}
