//! Surfer's grids: text (`DSAA`), and the binary forms of versions 6 (`DSBB`) and 7 (`DSRB`). All list their rows from
//! the south, place a grid by the centres of its cells, and mark a blank with 1.7e38.

use super::esri::{LINES_TO_EXAMINE, filled_lines, read_values};
use super::{Placement, Raster, checked_size};
use crate::error::bad_input;
use crate::formats::block::Block;
use crate::formats::table::number;
use crate::{Error, Result};

pub(super) fn is_binary(start: &[u8]) -> bool {
    start.starts_with(b"DSBB") || start.starts_with(b"DSRB")
}

/// The lines after the signature, if there is one.
fn after_signature(text: &str) -> Option<impl Iterator<Item = (usize, &str)> + Clone> {
    let is_signature = |(_, line): (usize, &str)| line.trim_matches([',', ';', '"']).eq_ignore_ascii_case("DSAA");
    let place = filled_lines(text).take(LINES_TO_EXAMINE).position(is_signature)?;
    Some(filled_lines(text).skip(place + 1))
}

pub(super) fn is_text(text: &str) -> bool {
    after_signature(text).is_some()
}

fn pair(line: &str) -> Option<[f64; 2]> {
    let split = |separators: &[char]| {
        let words = line.split(separators).filter(|word| !word.is_empty());
        <[f64; 2]>::try_from(words.map(number).collect::<Option<Vec<_>>>()?).ok()
    };
    split(&[' ', '\t', ';', '"']).or_else(|| split(&[' ', '\t', ',', '"']))
}

pub(super) fn claimed_size(start: &str) -> Option<[u64; 2]> {
    Some(pair(after_signature(start)?.next()?.1)?.map(|count| count as u64))
}

/// From the first and the last centre along each axis.
fn placement(size: [u32; 2], centres: [[f64; 2]; 2]) -> Result<Placement> {
    let step = [0, 1].map(|axis| (centres[axis][1] - centres[axis][0]) / f64::from(size[axis] - 1));
    if !step.iter().all(|step| step.is_finite() && *step > 0.0) {
        return Err(bad_input!(
            "a Surfer grid needs at least two rows and two columns, and its lowest x and y before its highest. Correct the header"
        ));
    }
    Ok(Placement { origin: [0, 1].map(|axis| centres[axis][0] - step[axis] / 2.0), step })
}

pub(super) fn decode_text(text: &str) -> Result<Raster> {
    let mut lines = after_signature(text).ok_or_else(cut_short)?;
    let mut next_pair = |wanted: &str, is_valid: fn(&f64) -> bool| {
        let (line, text) = lines.next().ok_or_else(cut_short)?;
        let pair = pair(text).filter(|pair| pair.iter().all(is_valid));
        pair.ok_or_else(|| bad_input!("line {line} must give {wanted}. Correct the header"))
    };
    let counts = next_pair("the numbers of columns and of rows", |count| *count >= 1.0 && count.fract() == 0.0)?;
    let size = checked_size(counts.map(|count| count as u64))?;
    let along_x = next_pair("the lowest and the highest x", |x| x.is_finite())?;
    let along_y = next_pair("the lowest and the highest y", |y| y.is_finite())?;
    next_pair("the lowest and the highest value", |_| true)?;
    let placement = Some(placement(size, [along_x, along_y])?);
    Ok(Raster { size, values: read_values(lines, size, None, &[])?, placement, ..Raster::default() })
}

fn cut_short() -> Error {
    bad_input!("this Surfer grid is damaged or cut short. Export or copy it again")
}

/// The bytes that have not been read yet. Numbers are little-endian.
struct Unread<'a>(&'a [u8]);

impl<'a> Unread<'a> {
    fn list<const N: usize>(&mut self, count: usize) -> Result<&'a [[u8; N]]> {
        Ok(self.0.split_off(..count.saturating_mul(N)).ok_or_else(cut_short)?.as_chunks().0)
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.list(1)?[0])
    }

    fn pair(&mut self) -> Result<[f64; 2]> {
        Ok([self.take()?, self.take()?].map(f64::from_le_bytes))
    }

    /// Version 7 is a list of sections, each with a name and a length. This moves to the contents of one.
    fn enter(&mut self, name: &[u8; 4]) -> Result<()> {
        loop {
            let (own, length) = (self.take::<4>()?, u32::from_le_bytes(self.take()?));
            if own == *name {
                return Ok(());
            }
            self.list::<1>(length as usize)?;
        }
    }
}

pub(super) fn decode_binary(bytes: &[u8]) -> Result<Raster> {
    let mut file = Unread(bytes);
    if bytes.starts_with(b"DSBB") {
        file.take::<4>()?;
        let size = checked_size([file.take()?, file.take()?].map(|count| u16::from_le_bytes(count).into()))?;
        let placement = Some(placement(size, [file.pair()?, file.pair()?])?);
        let _range_of_values = file.pair()?;
        let values = file.list(Block::whole(size).cells())?.iter().map(|&cell| f32::from_le_bytes(cell)).collect();
        return Ok(Raster { size, values, placement, ..Raster::default() });
    }
    file.enter(b"GRID")?;
    let [rows, columns] = [file.take()?, file.take()?].map(|count| u32::from_le_bytes(count).into());
    let size = checked_size([columns, rows])?;
    let (first, step, _range_of_values, [_unused_rotation, blank]) =
        (file.pair()?, file.pair()?, file.pair()?, file.pair()?);
    file.enter(b"DATA")?;
    let cells = file.list(Block::whole(size).cells())?.iter().map(|&cell| f64::from_le_bytes(cell));
    let values = cells.map(|value| if value == blank { f32::NAN } else { value as f32 }).collect();
    let placement = Some(Placement { origin: [0, 1].map(|axis| first[axis] - step[axis] / 2.0), step });
    Ok(Raster { size, values, placement, ..Raster::default() })
}
