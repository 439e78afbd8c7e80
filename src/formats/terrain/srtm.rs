//! SRTM tiles: one degree square, as big-endian 16-bit metres from the north-west corner. The file's name gives its
//! place, and its length gives its size. The outer samples lie on the whole degrees, so neighbouring tiles share them.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::system::System;
use super::tile::Tile;
use super::units::Unit;
use super::{Placement, Raster, heights};
use crate::Result;
use crate::error::bad_input;
use crate::formats::block::Block;
use crate::formats::foreign;
use crate::platform::Files;
use crate::platform::files::has_ending;

const SECONDS_IN_A_DEGREE: u32 = 3600;

pub(super) fn is_srtm(path: &Path, start: &[u8]) -> bool {
    has_ending(path, "hgt") && foreign::is_binary(start)
}

/// The longitude and latitude of the south-west sample, from a name such as `N46E010.hgt`.
fn corner(path: &Path) -> Option<[f64; 2]> {
    let name = path.file_name()?.to_string_lossy().to_uppercase();
    let (_, [pole, latitude, side, longitude]) =
        regex_lite::Regex::new(r"([NS])(\d\d)_?([EW])(\d\d\d)").ok()?.captures(&name)?.extract();
    let signed = |digits: &str, is_negative| digits.parse().ok().map(|at: f64| if is_negative { -at } else { at });
    Some([signed(longitude, side == "W")?, signed(latitude, pole == "S")?])
}

/// Samples are a whole number of seconds of arc apart. Far from the equator, some tiles have half as many columns.
fn size_with(bytes: u64) -> Option<[u32; 2]> {
    let spacings = (1..=SECONDS_IN_A_DEGREE).filter(|&seconds| SECONDS_IN_A_DEGREE.is_multiple_of(seconds));
    let squares = spacings.map(|seconds| [SECONDS_IN_A_DEGREE / seconds + 1; 2]);
    squares.chain([[1801, 3601]]).find(|&size| 2 * Block::whole(size).cells() as u64 == bytes)
}

pub(super) fn open(files: &dyn Files, path: &Path) -> Result<Tile> {
    let size = size_with(files.length(path)).ok_or_else(|| {
        bad_input!(
            "an SRTM tile has 1201 x 1201 or 3601 x 3601 samples of two bytes, and this file has {} bytes. Download it again",
            files.length(path)
        )
    })?;
    let corner = corner(path).ok_or_else(|| {
        bad_input!("only its name says where an SRTM tile lies. Give it back its name, such as N46E010.hgt")
    })?;
    let step = size.map(|samples| 1.0 / f64::from(samples - 1));
    let raster = Raster {
        size,
        placement: Some(Placement { origin: [0, 1].map(|axis| corner[axis] - step[axis] / 2.0), step }),
        system: System { unit: Some(Unit::Degree), height_unit: Some(1.0), ..System::default() },
        ..Raster::default()
    };
    let unreadable = |cause: std::io::Error| bad_input!("this SRTM tile cannot be read ({cause}). Download it again");
    let mut file = files.open(path).map_err(unreadable)?;
    Ok(Tile::in_file(raster, [false, true], move |block, stride| {
        let mut values = Vec::with_capacity(block.thinned_size(stride).into_iter().product());
        let mut row = vec![[0; 2]; block.size[0] as usize];
        for y in block.range(1).step_by(stride as usize) {
            file.seek(SeekFrom::Start(2 * (y * u64::from(size[0]) + block.range(0).start))).map_err(unreadable)?;
            file.read_exact(row.as_flattened_mut()).map_err(unreadable)?;
            values.extend(row.iter().step_by(stride as usize).map(|&sample| f32::from(i16::from_be_bytes(sample))));
        }
        heights::mark_gaps(&mut values);
        Ok(values)
    }))
}
