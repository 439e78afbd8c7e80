//! What every chart has: paper, colours, a title and a legend.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::bench::Results;
use crate::words::distinct;

pub(super) type Drawn<T = ()> = Result<T, Box<dyn std::error::Error>>;
pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// Okabe and Ito's palette for colour-blind viewers, followed by some of Tol's colours.
const COLOURS: [[u8; 3]; 10] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [204, 121, 167],
    [230, 159, 0],
    [86, 180, 233],
    [153, 153, 51],
    [170, 68, 153],
    [136, 136, 136],
    [204, 51, 17],
];
pub(super) const TEXT_SIZE: i32 = 18;
/// A generous estimate of the width of a character at that text size.
pub(super) const CHARACTER_WIDTH: i32 = 8;
const MARGIN: i32 = 16;
const LEGEND_ROW: i32 = 22;
const SWATCH: i32 = 34;
/// The size of the text of a note under a chart, the width of its characters, and the height of its lines.
const NOTE_SIZE: i32 = 16;
const NOTE_CHARACTER_WIDTH: usize = 6;
const NOTE_ROW: i32 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Paper {
    pub(crate) background: [u8; 3],
    pub(crate) ink: [u8; 3],
}

impl Paper {
    pub(in crate::bench) const WHITE: Self = Self { background: [255; 3], ink: [20; 3] };
}

/// What a point or a part of a bar stands for, to show when the pointer is on it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reading {
    /// Its top left and bottom right corners, as shares of the chart's width and height. They are the same for a point.
    pub(crate) corners: [[f32; 2]; 2],
    /// Which point it is.
    pub(crate) name: String,
    /// The value, with its unit.
    pub(crate) value: String,
}

/// How one line or one part of a bar looks.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) colour: usize,
    /// 0 is solid, 1 dashed and 2 dotted.
    pub(super) dashes: usize,
    pub(super) width: u32,
}

impl Pen {
    pub(super) fn colour(self) -> RGBColor {
        rgb(COLOURS[self.colour % COLOURS.len()])
    }

    /// Draws a line through points that are given in the area's pixels.
    pub(super) fn stroke(self, area: &Area<'_>, points: Vec<(i32, i32)>) -> Drawn {
        let style = self.colour().stroke_width(self.width);
        match self.dashes {
            0 => area.draw(&PathElement::new(points, style))?,
            1 => area.draw(&plotters::element::DashedPathElement::new(points, 9, 6, style))?,
            _ => area.draw(&plotters::element::DashedPathElement::new(points, 3, 4, style))?,
        }
        Ok(())
    }
}

fn rgb([red, green, blue]: [u8; 3]) -> RGBColor {
    RGBColor(red, green, blue)
}

pub(super) struct Sheet<'a> {
    pub(super) whole: Area<'a>,
    pub(super) ink: RGBColor,
    pub(super) background: RGBColor,
}

pub(super) fn draw(
    text: &mut String,
    [width, height]: [u32; 2],
    paper: Paper,
    fill: impl FnOnce(&Sheet<'_>) -> Drawn<Vec<Reading>>,
) -> Drawn<Vec<Reading>> {
    let whole = SVGBackend::with_string(text, (width, height)).into_drawing_area();
    let sheet = Sheet { whole, ink: rgb(paper.ink), background: rgb(paper.background) };
    sheet.whole.fill(&sheet.background)?;
    let readings = fill(&sheet)?;
    sheet.whole.present()?;
    Ok(readings)
}

impl<'a> Sheet<'a> {
    pub(super) fn font(&self, side: HPos) -> TextStyle<'static> {
        ("sans-serif", TEXT_SIZE).into_font().color(&self.ink).pos(Pos::new(side, VPos::Center))
    }

    /// The corners are in the units of the whole sheet.
    pub(super) fn reading(&self, corners: [(i32, i32); 2], name: String, value: String) -> Reading {
        let (width, height) = self.whole.dim_in_pixel();
        Reading { corners: corners.map(|(x, y)| [x as f32 / width as f32, y as f32 / height as f32]), name, value }
    }

    /// Draws the title and, under it, the legend. Returns the room that is left.
    pub(super) fn head(&self, title: &str, results: &[&Results], legend: &[(String, Pen)]) -> Drawn<Area<'a>> {
        let (width, height) = self.whole.dim_in_pixel();
        let heading = ("sans-serif", 26).into_font().color(&self.ink);
        self.whole.draw_text(title, &heading, (MARGIN, MARGIN))?;
        let mut y = MARGIN + 36;
        if let [adapter] = distinct(results.iter().map(|results| &results.adapter))[..] {
            self.whole.draw_text(adapter, &self.font(HPos::Left).color(&self.ink.mix(0.7)), (MARGIN, y))?;
            y += LEGEND_ROW;
        }
        if let Some(note) = crate::bench::kernels::note_for_a_chart(results) {
            self.whole.draw_text(&note, &self.font(HPos::Left), (MARGIN, y))?;
            y += LEGEND_ROW;
        }
        let longest = legend.iter().map(|(name, _)| name.chars().count()).max().unwrap_or_default() as i32;
        let column = SWATCH + 24 + CHARACTER_WIDTH * longest.min(200);
        for row in legend.chunks(((width as i32 - MARGIN) / column).max(1) as usize) {
            // A longer legend would leave no room for the chart itself.
            if y > height as i32 / 2 {
                self.whole.draw_text("and more", &self.font(HPos::Left), (MARGIN, y))?;
                y += LEGEND_ROW;
                break;
            }
            for (x, (name, pen)) in (MARGIN..).step_by(column as usize).zip(row) {
                pen.stroke(&self.whole, vec![(x, y), (x + SWATCH, y)])?;
                self.whole.draw_text(name, &self.font(HPos::Left), (x + SWATCH + 6, y))?;
            }
            y += LEGEND_ROW;
        }
        Ok(self.whole.margin(y - 4, 8, 8, 28))
    }

    /// Writes a note at the bottom of `room`. Returns the room that is left.
    pub(super) fn foot(&self, room: &Area<'a>, note: &str) -> Drawn<Area<'a>> {
        let (width, height) = room.dim_in_pixel();
        let mut rows: Vec<String> = Vec::new();
        for word in note.split_whitespace() {
            match rows.last_mut().filter(|row| NOTE_CHARACTER_WIDTH * (row.len() + word.len()) < width as usize) {
                Some(row) => *row += &format!(" {word}"),
                None => rows.push(word.to_owned()),
            }
        }
        let (font, needed) =
            (("sans-serif", NOTE_SIZE).into_font().color(&self.ink.mix(0.75)), NOTE_ROW * rows.len() as i32);
        for (y, row) in (height as i32 - needed + 4..).step_by(NOTE_ROW as usize).zip(&rows) {
            room.draw_text(row, &font, (MARGIN - 8, y))?;
        }
        Ok(room.margin(0, needed, 0, 0))
    }
}
