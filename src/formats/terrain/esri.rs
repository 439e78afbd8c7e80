//! ESRI ASCII grids: a header of keywords, then one stream of values from the north-west corner.
//!
//! GeoClaw writes the same with each value before its keyword.

use super::{Placement, Raster, checked_size, flip_rows};
use crate::Result;
use crate::error::bad_input;
use crate::formats::lines;
use crate::formats::table::number;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Count(usize),
    Corner(usize),
    Centre(usize),
    Step(usize),
    CellSize,
    NoData,
}

pub(super) const LINES_TO_EXAMINE: usize = 200;

impl Key {
    fn named(word: &str) -> Option<Self> {
        Some(match word.to_ascii_lowercase().as_str() {
            "ncols" | "mx" => Self::Count(0),
            "nrows" | "my" => Self::Count(1),
            "xllcorner" => Self::Corner(0),
            "yllcorner" => Self::Corner(1),
            "xllcenter" | "xllcentre" | "xlower" | "xll" => Self::Centre(0),
            "yllcenter" | "yllcentre" | "ylower" | "yll" => Self::Centre(1),
            "dx" => Self::Step(0),
            "dy" => Self::Step(1),
            "cellsize" => Self::CellSize,
            "nodata_value" | "nodata" | "nodataval" | "nodatavalue" => Self::NoData,
            _ => return None,
        })
    }
}

/// A line of the header.
struct Entry<'a> {
    line: usize,
    key: Key,
    /// GeoClaw gives two values after `cellsize` when the cells are not square.
    values: Vec<&'a str>,
}

impl<'a> Entry<'a> {
    fn parse((line, text): (usize, &'a str)) -> Option<Self> {
        let words: Vec<&str> = words(text, false)
            .flat_map(|word| word.split(['=', ':']))
            .flat_map(|word| match word.split_once(',') {
                Some((name, value)) if Key::named(name).is_some() => [name, value],
                _ => [word, ""],
            })
            .map(|word| word.trim_matches(','))
            .filter(|word| !word.is_empty())
            .take(3)
            .collect();
        let at = words.iter().position(|word| number(word).is_none())?;
        let values = if at == 0 { &words[1..] } else { &words[..at] };
        Some(Self { line, key: Key::named(words[at])?, values: values.to_vec() })
    }

    /// The value for an axis, if it is what the keyword calls for.
    fn value(&self, axis: usize, wanted: &str, is_valid: fn(f64) -> bool) -> Result<f64> {
        let second = self.values.get(axis).filter(|word| self.key == Key::CellSize && number(word).is_some());
        let word = second.or(self.values.first()).unwrap_or(&"");
        number(word)
            .filter(|&value| is_valid(value))
            .ok_or_else(|| bad_input!("line {}: \"{word}\" is not {wanted}. Correct the header", self.line))
    }
}

fn words(line: &str, commas_separate: bool) -> impl Iterator<Item = &str> {
    line.split(move |c: char| c.is_whitespace() || matches!(c, ';' | '"' | '\u{1a}') || (commas_separate && c == ','))
        .filter(|word| word.contains(|c| c != ','))
}

pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    lines(text).filter(|(_, line)| !line.starts_with("# ") && words(line, true).next().is_some())
}

pub(super) fn is_esri(text: &str) -> bool {
    filled_lines(text).take(LINES_TO_EXAMINE).filter_map(Entry::parse).any(|entry| {
        // Requiring a number rules out a title that starts with "My".
        matches!(entry.key, Key::Count(_)) && entry.values.first().is_some_and(|word| number(word).is_some())
    })
}

pub(super) fn claimed_size(start: &str) -> Option<[u64; 2]> {
    let header = || filled_lines(start).take(LINES_TO_EXAMINE).filter_map(Entry::parse);
    let count = |axis| header().filter(|entry| entry.key == Key::Count(axis)).last()?.values.first()?.parse().ok();
    Some([count(0)?, count(1)?])
}

pub(super) fn decode(text: &str) -> Result<Raster> {
    let is_title = |&line: &(usize, &str)| {
        Entry::parse(line).is_none_or(|entry| entry.values.len() > 1 && number(entry.values[0]).is_none())
    };
    let from_header = filled_lines(text).skip_while(is_title);
    let header: Vec<Entry> = from_header.clone().map_while(Entry::parse).collect();
    let body = from_header.skip(header.len());
    let find = |key| header.iter().rfind(|entry| entry.key == key);
    let missing = |name: &str| {
        let end = header.last().map_or(1, |entry| entry.line);
        bad_input!("the header ends at line {end} without {name}. Add it, or correct the line after that one")
    };

    let (mut counts, mut origin, mut step) = ([0; 2], [0.0; 2], [0.0; 2]);
    for axis in 0..2 {
        let count = find(Key::Count(axis)).ok_or_else(|| missing(["ncols", "nrows"][axis]))?;
        counts[axis] = count.value(axis, "a whole number above zero", |n| n >= 1.0 && n.fract() == 0.0)? as u64;
    }
    for axis in 0..2 {
        let corner = find(Key::Corner(axis)).or(find(Key::Centre(axis)));
        let corner = corner.ok_or_else(|| missing(["xllcorner", "yllcorner"][axis]))?;
        let side = find(Key::Step(axis)).or(find(Key::CellSize)).ok_or_else(|| missing("cellsize"))?;
        step[axis] = side.value(axis, "a cell size above zero", |side| side.is_finite() && side > 0.0)?;
        let inset = if corner.key == Key::Centre(axis) { step[axis] / 2.0 } else { 0.0 };
        origin[axis] = corner.value(axis, "a coordinate", f64::is_finite)? - inset;
    }
    let no_data = find(Key::NoData).map(|entry| entry.value(0, "a number", |_| true)).transpose()?;

    let [nx, ny] = counts;
    if nx.saturating_mul(ny) > text.len() as u64 {
        return Err(bad_input!(
            "line {}: the header promises {nx} x {ny} values, and the file has only {} bytes. Correct ncols and nrows, or copy the file again",
            find(Key::Count(0)).map_or(1, |entry| entry.line),
            text.len()
        ));
    }
    let size = checked_size(counts)?;
    let mut values = read_values(body, size, no_data.map(|value| value as f32), &[])?;
    flip_rows(&mut values, size[0]);
    Ok(Raster { size, values, placement: Some(Placement { origin, step }), ..Raster::default() })
}

/// The values in the order of the file. Those that equal `no_data`, and the words in `blanks`, become NaN.
pub(super) fn read_values<'a>(
    body: impl Iterator<Item = (usize, &'a str)> + Clone,
    [nx, ny]: [u32; 2],
    no_data: Option<f32>,
    blanks: &[&str],
) -> Result<Vec<f32>> {
    let cells = nx as usize * ny as usize;
    // A comma is taken as a decimal comma unless it stands where a decimal comma could not. A wrong guess is noticed,
    // because it changes the number of values.
    let commas_separate = body.clone().take(LINES_TO_EXAMINE).flat_map(|(_, line)| words(line, false)).any(|word| {
        word.split_once(',').is_some_and(|(_, after)| after.is_empty() || after.contains(',') || word.contains('.'))
    });
    let mut values = Vec::new();
    let mut last_line = None;
    // A row of the grid need not be one line of the file. If rows are lines, an error points to the first line with
    // another length.
    let (mut keeps_to_lines, mut odd_line) = (false, None);
    for (line, text) in body {
        let before = values.len();
        for word in words(text, commas_separate) {
            let value = if blanks.contains(&word) { Some(f64::NAN) } else { number(word) };
            let value = value.filter(|value| !value.is_infinite()).ok_or_else(|| {
                bad_input!("line {line}: \"{word}\" is not a number. Correct it, or write the no-data value there")
            })? as f32;
            values.push(if Some(value) == no_data { f32::NAN } else { value });
        }
        let found = values.len() - before;
        if found == nx as usize {
            keeps_to_lines = true;
        } else {
            odd_line = odd_line.or(Some(line));
        }
        last_line = Some(line);
    }
    if values.len() != cells {
        let cause = bad_input!(
            "the header promises {nx} x {ny} = {cells} values, and the file has {}. Correct the rows or the header, or copy the file again",
            values.len()
        );
        return Err(match odd_line.filter(|_| keeps_to_lines).or(last_line) {
            Some(line) => cause.at(format_args!("line {line}")),
            None => cause,
        });
    }
    Ok(values)
}
