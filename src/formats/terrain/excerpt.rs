//! The part of a large terrain file that a crop uses. A snapshot or a lesson carries it in place of the file.
//!
//! An excerpt describes the file's grids in full and holds only some blocks of their cells, so the same crop gives the
//! same terrain from either. It is a signature, a line of JSON, and then each block's cells as little-endian f32.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::mosaic::Mosaic;
use super::tile::Tile;
use super::{Options, Raster, open};
use crate::Result;
use crate::error::{bad_input, failure};
use crate::formats::block::Block;
use crate::formats::png;
use crate::platform::Files;

const SIGNATURE: &[u8] = b"\0Shoal terrain excerpt 1\n";

#[derive(Serialize, Deserialize)]
struct Entry {
    raster: Raster,
    blocks: Vec<Block>,
}

pub(crate) fn is_excerpt(start: &[u8]) -> bool {
    start.starts_with(SIGNATURE)
}

/// An excerpt for each file that has more than `small` bytes, where the crop leaves less than the file.
pub(crate) fn excerpts(
    files: &dyn Files,
    paths: &[PathBuf],
    options: &Options,
    small: u64,
) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut excerpts = BTreeMap::new();
    if options.crop.is_none() || paths.iter().all(|path| files.length(path) <= small) {
        return Ok(excerpts);
    }
    let (mut tiles, mut tiles_of_files) = (Vec::new(), Vec::new());
    for path in paths {
        let first = tiles.len();
        tiles.extend(open::tiles(files, path, options)?);
        tiles_of_files.push(first..tiles.len());
    }
    let mosaic = Mosaic::plan(&mut tiles, options)?;
    if super::is_too_large(mosaic.size) {
        return Err(bad_input!(
            "the cropped terrain has too many cells to be copied into a snapshot or a lesson. Save the scene instead, or narrow terrain.crop"
        ));
    }
    for (path, own_tiles) in paths.iter().zip(tiles_of_files) {
        let pieces = || mosaic.pieces.iter().filter(|piece| own_tiles.contains(&piece.tile));
        let bytes: u64 = pieces().map(|piece| 4 * piece.block.cells() as u64).sum();
        // A picture's heights depend on terrain.height_range, which would have no effect on an excerpt.
        if files.length(path) <= small.max(bytes)
            || png::is_png(&files.read_start(path)?)
            || excerpts.contains_key(path)
        {
            continue;
        }
        let (mut entries, mut cells) = (Vec::new(), Vec::new());
        for index in own_tiles.clone() {
            let blocks: Vec<Block> = pieces().filter(|piece| piece.tile == index).map(|piece| piece.block).collect();
            for &block in &blocks {
                cells.extend(tiles[index].read(block)?.into_iter().flat_map(f32::to_le_bytes));
            }
            entries.push(Entry { raster: std::mem::take(&mut tiles[index].raster), blocks });
        }
        let heading = serde_json::to_vec(&entries).map_err(|cause| failure!("{cause}"))?;
        excerpts.insert(path.clone(), [SIGNATURE, &heading, b"\n", &cells].concat());
    }
    Ok(excerpts)
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<Vec<Tile>> {
    let damaged = || bad_input!("this copy of a terrain is damaged. Ask for the snapshot or the lesson again");
    let mut parts = bytes.get(SIGNATURE.len()..).unwrap_or_default().splitn(2, |&byte| byte == b'\n');
    let entries: Vec<Entry> = serde_json::from_slice(parts.next().unwrap_or_default()).map_err(|_| damaged())?;
    let mut cells = parts.next().unwrap_or_default().as_chunks::<4>().0;
    let mut tiles = Vec::new();
    for Entry { raster, blocks } in entries {
        let mut kept: Vec<(Block, Vec<f32>)> = Vec::new();
        for block in blocks {
            let count = super::checked_size(block.size.map(u64::from)).map(|_| block.cells()).map_err(|_| damaged())?;
            let own = cells.split_off(..count).ok_or_else(damaged)?;
            let mut values: Vec<f32> = own.iter().map(|&cell| f32::from_le_bytes(cell)).collect();
            super::gaps::mark(&mut values);
            kept.push((block, values));
        }
        let read = move |block: Block, stride| {
            let (outer, values) = kept.iter().find(|(outer, _)| outer.contains(block)).ok_or_else(|| {
                bad_input!(
                    "this copy came with a snapshot or a lesson, and holds only the part that was cropped then. Keep terrain.crop within that part, or open the original file"
                )
            })?;
            Ok(block.cut_from(*outer, values, stride))
        };
        tiles.push(Tile::in_file(raster, [false; 2], read).named(path));
    }
    if tiles.is_empty() { Err(damaged()) } else { Ok(tiles) }
}
