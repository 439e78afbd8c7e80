//! Draws a [`Plot`]: its axes, its lines, their slopes, and the bandwidth of a copy.

use plotters::coord::ranged1d::Ranged;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::plot::{Line, Plot, key_across};
use super::sheet::{CHARACTER_WIDTH, Drawn, Pen, Reading, Sheet, TEXT_SIZE};
use super::{Look, Quantity};
use crate::bench::Results;
use crate::bench::tables::WHY_UNMEASURED;
use crate::gpu::HOW_BYTES_ARE_COUNTED;
use crate::words::{distinct, rounded};

const HOW_SLOPES_ARE_FITTED: &str = "Each slope is fitted to the filled points, which are the straight stretch at the \
    large end of a line. A slope of 2 means that doubling the size gives four times as much.";
/// The room at the right for the labels of slopes, and the height of one label.
const SLOPE_LABEL: (i32, i32) = (84, 20);

type Pixel = (i32, i32);

/// The chart's title, the heading of its y axis, and what follows a number on that axis.
fn wording(first: &Results, quantity: &Quantity) -> (String, String, &'static str) {
    let is_drawn = first.method.render.is_some() && !first.keys.iter().any(|key| key == "render");
    let drawn = if is_drawn { ", with drawing" } else { "" };
    match quantity {
        Quantity::Time | Quantity::Passes => {
            (format!("Time per step{drawn}"), "Milliseconds a step".into(), " ms a step")
        }
        Quantity::Rate => (format!("Frame rate{drawn}"), "Frames a second".into(), " frames a second"),
        Quantity::Bandwidth => ("Bandwidth of each pass".into(), "Bandwidth (GB/s)".into(), " GB/s"),
        Quantity::Measurement(key) => (first.measure_label(key), first.measure_label(key), ""),
    }
}

fn notes(results: &[&Results], quantity: &Quantity, has_slopes: bool) -> Vec<&'static str> {
    let is_measurement = matches!(quantity, Quantity::Measurement(_));
    let notes = [
        (has_slopes, HOW_SLOPES_ARE_FITTED),
        (*quantity == Quantity::Bandwidth, HOW_BYTES_ARE_COUNTED),
        (is_measurement && results.iter().any(|results| results.lacks_measurements()), WHY_UNMEASURED),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}

pub(super) fn draw(sheet: &Sheet<'_>, results: &[&Results], look: &Look) -> Drawn<Vec<Reading>> {
    let Some(first) = results.first() else { return Ok(Vec::new()) };
    let (key, labels) = (key_across(first, look), first.labels());
    let Plot { across, up, lines } = Plot::new(first, results, look);
    let (title, heading, unit) = wording(first, &look.quantity);
    let named = lines.iter().filter(|line| !line.name.is_empty());
    let legend: Vec<(String, Pen)> = named.map(|line| (line.name.clone(), line.pen)).collect();
    let has_slopes = lines.iter().any(|line| line.fit.is_some());

    let room = sheet.head(first.title.as_deref().unwrap_or(&title), results, &legend)?;
    let room = sheet.foot(&room, &notes(results, &look.quantity, has_slopes).join(" "))?;
    let mut chart = ChartBuilder::on(&room)
        .margin_right(if has_slopes { SLOPE_LABEL.0 - 24 } else { 12 })
        .x_label_area_size(48)
        .y_label_area_size(88)
        .build_cartesian_2d(&across, &up)?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(sheet.ink.mix(0.12))
        .axis_style(sheet.ink.mix(0.6))
        .label_style(("sans-serif", TEXT_SIZE).into_font().color(&sheet.ink))
        .x_desc(key.map(|key| labels.heading(key)).unwrap_or_default())
        .y_desc(heading)
        .x_label_formatter(&|place| across.label(*place))
        .y_label_formatter(&|place| up.label(*place))
        .draw()?;
    let pixel = |x: f64, y: f64| chart.backend_coord(&(x, y));

    if look.quantity == Quantity::Bandwidth {
        let ends =
            |copy: f64| up.place(copy).map(|y| [(&across).range().start, (&across).range().end].map(|x| pixel(x, y)));
        draw_copies(sheet, results, ends)?;
    }
    lines.iter().try_for_each(|line| draw_line(sheet, line, pixel))?;
    label_slopes(sheet, &lines, pixel)?;

    let mut readings = Vec::new();
    for (line, point) in lines.iter().flat_map(|line| line.points.iter().map(move |point| (line, point))) {
        let place = key.map(|key| labels.setting(key, &point.swept)).unwrap_or_default();
        let name = [place.as_str(), &line.name].join(", ").trim_matches([',', ' ']).to_owned();
        let [low, median, high] = point.values;
        let range = if low < high { format!(" ({} to {})", rounded(low), rounded(high)) } else { String::new() };
        readings.push(sheet.reading(
            [pixel(point.x, point.y[1]); 2],
            name,
            format!("{}{unit}{range}", rounded(median)),
        ));
    }
    Ok(readings)
}

/// If the line has a slope, a band lies along the points that it was fitted to, and the other points are hollow.
fn draw_line(sheet: &Sheet<'_>, line: &Line, pixel: impl Fn(f64, f64) -> Pixel) -> Drawn {
    let colour = line.pen.colour();
    if let Some((fit, last)) = line.fit.zip(line.points.last()) {
        let ends = [line.points[fit.first].x, last.x].map(|x| pixel(x, fit.at(x)));
        sheet.whole.draw(&PathElement::new(ends, colour.mix(0.25).stroke_width(9)))?;
    }
    line.pen.stroke(&sheet.whole, line.points.iter().map(|point| pixel(point.x, point.y[1])).collect())?;
    for (index, point) in line.points.iter().enumerate() {
        let [(x, low), middle, (_, high)] = point.y.map(|y| pixel(point.x, y));
        if low != high {
            let whiskers = [(x - 4, low), (x + 4, low), (x, low), (x, high), (x - 4, high), (x + 4, high)];
            sheet.whole.draw(&PathElement::new(whiskers, colour))?;
        }
        sheet.whole.draw(&Circle::new(middle, 5, colour.filled()))?;
        if line.fit.is_some_and(|fit| index < fit.first) {
            sheet.whole.draw(&Circle::new(middle, 3, sheet.background.filled()))?;
        }
    }
    Ok(())
}

/// Writes each slope beside the end of its line. A label that would cover another moves down.
fn label_slopes(sheet: &Sheet<'_>, lines: &[Line], pixel: impl Fn(f64, f64) -> Pixel) -> Drawn {
    let end_of = |line: &Line| line.points.last().map(|last| pixel(last.x, last.y[1]));
    let mut ends: Vec<_> = lines.iter().filter_map(|line| Some((end_of(line)?, line.fit?.slope, line.pen))).collect();
    ends.sort_by_key(|&((_, y), ..)| y);
    let ((width, height), mut placed) = (SLOPE_LABEL, Vec::<Pixel>::new());
    for ((x, y), slope, pen) in ends {
        let left = x + 10;
        let above = placed.iter().filter(|(other, _)| (other - left).abs() < width).map(|(_, y)| y + height + 2);
        let y = above.fold(y, i32::max);
        placed.push((left, y));
        let (top, right, bottom) = (y - height / 2, left + width - 4, y + height / 2);
        sheet.whole.draw(&Rectangle::new([(left, top), (right, bottom)], sheet.background.filled()))?;
        let outline = vec![(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
        Pen { width: 1, ..pen }.stroke(&sheet.whole, outline)?;
        sheet.whole.draw_text(&format!("slope {slope:.2}"), &sheet.font(HPos::Center), ((left + right) / 2, y))?;
    }
    Ok(())
}

/// Draws a level line for the copy of each adapter. `ends` gives the ends of the line for a bandwidth.
fn draw_copies(sheet: &Sheet<'_>, all: &[&Results], ends: impl Fn(f64) -> Option<[Pixel; 2]>) -> Drawn {
    let adapters = distinct(all.iter().map(|results| &results.adapter));
    let mut indent = 8;
    for adapter in &adapters {
        let copies =
            all.iter().filter(|results| results.adapter == **adapter).filter_map(|results| results.copy_bandwidth);
        let Some((copy, [left, right])) = copies.reduce(f64::max).and_then(|copy| Some((copy, ends(copy)?))) else {
            continue;
        };
        let style = sheet.ink.mix(0.8).stroke_width(1);
        sheet.whole.draw(&plotters::element::DashedPathElement::new([left, right], 6, 4, style))?;
        let on = if adapters.len() > 1 { format!(" on {adapter}") } else { String::new() };
        let words = format!("A copy{on}: {} GB/s", rounded(copy));
        sheet.whole.draw_text(&words, &sheet.font(HPos::Left), (left.0 + indent, left.1 + 12))?;
        indent = (indent + CHARACTER_WIDTH * words.chars().count().min(200) as i32) % ((right.0 - left.0) / 2).max(1);
    }
    Ok(())
}
