//! The time of each pass, stacked in a bar for each point.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::sheet::{CHARACTER_WIDTH, Drawn, Pen, Reading, Sheet};
use crate::bench::Results;
use crate::bench::results::Timing;
use crate::words::{distinct, in_words, rounded};

const ROW: i32 = 22;
const MOST_BARS: usize = 300;
/// Bars share a scale unless the shortest would then be less than this share of the longest.
const SHORTEST: f64 = 1.0 / 30.0;
const TOTAL_WIDTH: i32 = 80;

/// One point of a sweep.
struct Bar<'a> {
    name: String,
    timing: &'a Timing,
    copy_bandwidth: Option<f64>,
}

fn bars<'a>(all: &[&'a Results]) -> Vec<Bar<'a>> {
    let bars_of = |&results: &&'a Results| {
        let (name, labels) = (Some(results.name_among(all)).filter(|_| all.len() > 1), results.labels());
        results.rows.iter().filter_map(move |row| {
            let values = results.keys.iter().zip(&row.values).map(|(key, value)| labels.value(key, value));
            let name = values.chain(name.clone()).collect::<Vec<_>>().join(", ");
            Some(Bar { name, timing: row.outcome.as_ref().ok()?, copy_bandwidth: results.copy_bandwidth })
        })
    };
    all.iter().flat_map(bars_of).filter(|bar| bar.timing.passes.total() > 0.0).take(MOST_BARS).collect()
}

pub(super) fn height(results: &[&Results]) -> u32 {
    220 + ROW as u32 * bars(results).len() as u32
}

pub(super) fn draw(sheet: &Sheet<'_>, results: &[&Results]) -> Drawn<Vec<Reading>> {
    let (bars, passes) = (bars(results), distinct(results.iter().flat_map(|results| results.passes())));
    let pen = |pass: &str| Pen {
        colour: passes.iter().position(|other| *other == pass).unwrap_or_default(),
        dashes: 0,
        width: 12,
    };
    let legend: Vec<(String, Pen)> = passes.iter().map(|pass| (in_words(pass), pen(pass))).collect();
    let longest = bars.iter().map(|bar| bar.timing.passes.total()).fold(0.0, f64::max);
    let shares_scale = bars.iter().all(|bar| bar.timing.passes.total() >= SHORTEST * longest);
    let room = sheet.head(
        if shares_scale { "Time of each pass" } else { "Share of each pass in the time" },
        results,
        &legend,
    )?;

    let (width, height) = room.dim_in_pixel();
    let keys = results.first().map(|results| results.swept_titles().join(", ")).unwrap_or_default();
    let characters =
        bars.iter().map(|bar| &bar.name).chain([&keys]).map(|name| name.chars().count()).max().unwrap_or_default();
    let left = (CHARACTER_WIDTH * characters.min(200) as i32 + 16).min(width as i32 / 2);
    let (length, pitch) =
        (f64::from(width as i32 - left - TOTAL_WIDTH), (height as i32 / (bars.len() as i32 + 1)).clamp(1, 2 * ROW));
    room.draw_text(&keys, &sheet.font(HPos::Right).color(&sheet.ink.mix(0.7)), (left - 8, ROW / 2))?;
    let (origin, mut readings) = (room.get_base_pixel(), Vec::new());
    for (y, Bar { name, timing, copy_bandwidth }) in (ROW + pitch / 2..).step_by(pitch as usize).zip(&bars) {
        let times = &timing.passes;
        let x = |time: f64| left + (length * time / if shares_scale { longest } else { times.total() }).round() as i32;
        let mut so_far = 0.0;
        for (pass, time) in &times.0 {
            let corners = [(x(so_far), y - 2 * pitch / 5), (x(so_far + time), y + 2 * pitch / 5)];
            room.draw(&Rectangle::new(corners, pen(pass).colour().filled()))?;
            let corners = corners.map(|(x, y)| (origin.0 + x, origin.1 + y));
            let moved = timing.bandwidth(pass).map(|reached| format!("\n{}", reached.in_words(*copy_bandwidth)));
            let value = format!("{} ms{}", rounded(*time), moved.unwrap_or_default());
            readings.push(sheet.reading(corners, format!("{name}: {pass}"), value));
            so_far += time;
        }
        room.draw_text(name, &sheet.font(HPos::Right), (left - 8, y))?;
        room.draw_text(&format!("{} ms", rounded(so_far)), &sheet.font(HPos::Left), (x(so_far) + 8, y))?;
    }
    Ok(readings)
}
