//! GRASS ASCII grids: a header of `name: value` lines that gives the grid's outer edges, then rows from the north.

use super::esri::{LINES_TO_EXAMINE, filled_lines, read_values};
use super::system::System;
use super::units::Unit;
use super::{Placement, Raster, checked_size, flip_rows, heights};
use crate::Result;
use crate::error::bad_input;
use crate::formats::table::number;

const KEYS: [&str; 9] = ["north", "south", "east", "west", "rows", "cols", "null", "type", "multiplier"];
/// What stands in a cell without data, unless the header names something else.
const DEFAULT_NULL: &str = "*";

/// Each line of the header, as its number, its key and its value.
fn header(text: &str) -> impl Iterator<Item = (usize, &'static str, &str)> {
    filled_lines(text).take(LINES_TO_EXAMINE).filter_map(|(line, text)| {
        let (name, value) = text.split_once(':')?;
        let is_padding = |letter: char| letter.is_whitespace() || ",;\"".contains(letter);
        let key = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(name.trim_matches(is_padding)))?;
        Some((line, key, value.trim_matches(is_padding)))
    })
}

fn find<'a>(text: &'a str, key: &str) -> Option<(usize, &'a str)> {
    header(text).find(|(_, own, _)| *own == key).map(|(line, _, value)| (line, value))
}

pub(super) fn is_grass(text: &str) -> bool {
    let has = |key: &&str| find(text, key).is_some();
    ["rows", "cols"].iter().any(has) && ["north", "south"].iter().any(has)
}

pub(super) fn claimed_size(start: &str) -> Option<[u64; 2]> {
    let count = |key| find(start, key)?.1.parse().ok();
    Some([count("cols")?, count("rows")?])
}

/// An angle in degrees, minutes and seconds, as in `46:30:15N`.
fn angle(word: &str) -> Option<f64> {
    let digits = word.strip_suffix(['N', 'S', 'E', 'W', 'n', 's', 'e', 'w'])?;
    let parts = digits.split(':').zip([1.0, 60.0, 3600.0]).map(|(part, in_a_degree)| Some(number(part)? / in_a_degree));
    parts.sum::<Option<f64>>().map(|degrees| if word.ends_with(['S', 'W', 's', 'w']) { -degrees } else { degrees })
}

pub(super) fn decode(text: &str) -> Result<Raster> {
    let value = |key: &str, wanted: &str, parse: fn(&str) -> Option<f64>| {
        let (line, word) = find(text, key).ok_or_else(|| bad_input!("the header has no line \"{key}:\". Add it"))?;
        let value = parse(word).filter(|value| value.is_finite());
        value.ok_or_else(|| bad_input!("line {line}: \"{word}\" is not {wanted}. Correct the header"))
    };
    let edge = |key| value(key, "a coordinate", |word| number(word).or_else(|| angle(word)));
    let count =
        |key| value(key, "a whole number above zero", |word| number(word).filter(|n| *n >= 1.0 && n.fract() == 0.0));
    let size = checked_size([count("cols")? as u64, count("rows")? as u64])?;
    let is_in_degrees = find(text, "north").is_some_and(|(_, word)| angle(word).is_some());
    let (origin, mut far) = ([edge("west")?, edge("south")?], [edge("east")?, edge("north")?]);
    if is_in_degrees && far[0] <= origin[0] {
        far[0] += 360.0;
    }
    if far[0] <= origin[0] || far[1] <= origin[1] {
        return Err(bad_input!("east must be greater than west, and north greater than south. Correct the header"));
    }

    let null = find(text, "null").map_or(DEFAULT_NULL, |(_, word)| word);
    let last_of_header = header(text).last().map_or(0, |(line, ..)| line);
    let body = filled_lines(text).skip_while(|(line, _)| *line <= last_of_header);
    let mut values = read_values(body, size, number(null).map(|null| null as f32), &[DEFAULT_NULL, null])?;
    flip_rows(&mut values, size[0]);
    let mut notices = Vec::new();
    if find(text, "multiplier").is_some() {
        let scaling = heights::Scaling { scale: value("multiplier", "a number", number)?, offset: 0.0 };
        scaling.apply(&mut values);
        notices.extend(scaling.notice());
    }
    let step = [0, 1].map(|axis| (far[axis] - origin[axis]) / f64::from(size[axis]));
    let system = System { unit: is_in_degrees.then_some(Unit::Degree), ..System::default() };
    Ok(Raster { size, values, placement: Some(Placement { origin, step }), system, notices, ..Raster::default() })
}
