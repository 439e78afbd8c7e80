//! The picture of one stage of a walkthrough: the things in their grid, and the arrays with the lines between them.

use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use crate::sims::{ArrayView, Numbers, Stage, Walkthrough};
use crate::ui::{fonts, theme};

/// Light versions of Okabe and Ito's colours for colour-blind viewers. Dark numbers can be read on each of them.
const COLOURS: [Color32; 6] = [
    Color32::from_rgb(86, 180, 233),
    Color32::from_rgb(245, 166, 35),
    Color32::from_rgb(52, 199, 152),
    Color32::from_rgb(222, 140, 186),
    Color32::from_rgb(232, 220, 72),
    Color32::from_rgb(168, 156, 255),
];
const NUMBER_INK: Color32 = Color32::from_rgb(16, 18, 26);

/// The heights of the parts of the arrays, in rows of numbers.
const CAPTION_HEIGHT: f32 = 1.0;
const THINGS_HEIGHT: f32 = 1.5;
const LEAST_LINK_HEIGHT: f32 = 2.6;
/// The width of the rows' names, in entries.
const NAME_WIDTH: f32 = 2.0;

pub(super) struct Figure<'a> {
    ui: &'a Ui,
    walkthrough: &'a Walkthrough,
    stage: &'a Stage,
    /// The thing that is ringed wherever it appears.
    ringed: Option<usize>,
    /// The thing that the pointer is on in this frame.
    pub(super) pointed: Option<usize>,
}

fn rows_of(array: &ArrayView) -> f32 {
    (1 + array.rows.len()) as f32 + if array.things.is_some() { THINGS_HEIGHT } else { 0.0 }
}

/// The array as a screen reader says it.
fn spoken(array: &ArrayView) -> String {
    let things = array.things.iter().map(|(name, things)| format!("{name}: {things:?}"));
    let rows = array.rows.iter().map(|row| format!("{}: {:?}", row.name, row.values));
    format!("{}. {}", array.caption, things.chain(rows).collect::<Vec<_>>().join(". "))
}

impl<'a> Figure<'a> {
    pub(super) fn new(ui: &'a Ui, walkthrough: &'a Walkthrough, stage: &'a Stage, pointed: Option<usize>) -> Self {
        Self { ui, walkthrough, stage, ringed: pointed.or(stage.focus.map(|(thing, _)| thing)), pointed: None }
    }

    fn colour_of(&self, cell: usize) -> Option<Color32> {
        Some(COLOURS[(*self.stage.colours.get(cell)?)? % COLOURS.len()])
    }

    /// A faint version of a cell's colour, to lie behind text.
    fn tint_of(&self, cell: usize, strength: f32) -> Color32 {
        let paper = self.ui.visuals().window_fill;
        self.colour_of(cell).map_or(paper, |colour| paper.lerp_to_gamma(colour, strength))
    }

    /// Gives a screen reader a name for a part of the picture. Returns where the pointer is, if it is on that part.
    fn announce(&self, place: Rect, name: &str) -> Option<Pos2> {
        let response = self.ui.interact(place, egui::Id::unique(("walkthrough", name)), Sense::hover());
        theme::name_picture(&response, name);
        response.hover_pos()
    }

    /// A disc with the thing's number in it. With a heading it is a drop that points that way.
    fn draw_thing(&self, thing: usize, cell: usize, centre: Pos2, radius: f32, heading: Option<Vec2>) {
        let (painter, visuals) = (self.ui.painter(), self.ui.visuals());
        let (fill, ink) = match self.colour_of(cell) {
            Some(colour) => (colour, NUMBER_INK),
            None => (visuals.widgets.inactive.bg_fill, visuals.weak_text_color()),
        };
        if let Some(ahead) = heading {
            let shoulder = |side: f32| centre + radius * (0.62 * ahead + 0.78 * side * ahead.rot90());
            let nose = vec![shoulder(1.0), centre + 1.6 * radius * ahead, shoulder(-1.0)];
            painter.add(Shape::convex_polygon(nose, fill, Stroke::NONE));
        }
        painter.circle_filled(centre, radius, fill);
        if self.ringed == Some(thing) {
            painter.circle_stroke(centre, 1.08 * radius, (0.2 * radius, visuals.strong_text_color()));
        }
        painter.text(centre, Align2::CENTER_CENTER, thing, fonts::bold((1.12 * radius).round().max(1.0)), ink);
    }

    pub(super) fn draw_grid(&mut self, place: Rect) {
        let Walkthrough { grid: [columns, _], cell_labels, things, .. } = self.walkthrough;
        let (painter, visuals, side) = (self.ui.painter(), self.ui.visuals(), place.width() / *columns as f32);
        let pointer = self.announce(place, "The example in its grid");
        for (cell, label) in cell_labels.iter().enumerate() {
            let corner = place.min + side * vec2((cell % columns) as f32, (cell / columns) as f32);
            let square = Rect::from_min_size(corner, Vec2::splat(side)).shrink(1.0);
            painter.rect(square, 0.06 * side, self.tint_of(cell, 0.18), theme::edge(self.ui), StrokeKind::Inside);
            let font = fonts::regular((0.18 * side).round().max(1.0));
            painter.text(
                square.min + side * vec2(0.06, 0.03),
                Align2::LEFT_TOP,
                label,
                font,
                visuals.weak_text_color(),
            );
        }
        let centre_of = |thing: usize| place.min + side * Vec2::from(things[thing].position.to_array());
        if let Some((thing, radius)) = self.stage.focus {
            painter.circle_stroke(centre_of(thing), radius * side, (0.025 * side, visuals.strong_text_color()));
        }
        for (thing, placed) in things.iter().enumerate() {
            let (centre, radius) = (centre_of(thing), 0.16 * side);
            self.draw_thing(
                thing,
                self.walkthrough.cell_of(thing),
                centre,
                radius,
                Some(placed.heading.to_array().into()),
            );
            if pointer.is_some_and(|pointer| pointer.distance(centre) < 1.3 * radius) {
                self.pointed = Some(thing);
            }
        }
    }

    /// The first array goes at the top of `place`, and any second one at the bottom. Every stage uses rows of the same
    /// height, so that turning the page moves as little as it can.
    pub(super) fn draw_arrays(&mut self, place: Rect) {
        let needed = |stage: &Stage| stage.arrays.iter().map(|array| CAPTION_HEIGHT + rows_of(array)).sum::<f32>();
        let most_rows = self.walkthrough.stages.iter().map(needed).fold(0.0, f32::max) + LEAST_LINK_HEIGHT;
        let most_entries = self.stage.arrays.iter().map(|array| array.cells.len()).max().unwrap_or(1);
        let entry_width = place.width() / (most_entries as f32 + NAME_WIDTH);
        let row_height = (place.height() / most_rows).min(0.7 * entry_width).max(1.0);
        let entries = place.with_min_x(place.left() + NAME_WIDTH * entry_width);

        let mut blocks = Vec::new();
        for (number, array) in self.stage.arrays.iter().enumerate() {
            let (height, caption) = (row_height * rows_of(array), row_height * CAPTION_HEIGHT);
            let top = if number == 0 { place.top() + caption } else { place.bottom() - caption - height };
            let block = Rect::from_x_y_ranges(entries.x_range(), top..=top + height);
            let y = if number == 0 { top - 0.55 * caption } else { block.bottom() + 0.55 * caption };
            let (font, ink) =
                (fonts::bold((0.68 * row_height).round().max(1.0)), self.ui.visuals().strong_text_color());
            self.ui.painter().text(pos2(block.left(), y), Align2::LEFT_CENTER, array.caption, font, ink);
            self.draw_array(array, block, row_height, number == 0);
            blocks.push(block);
        }
        if let ([from, to], [upper, lower]) = (&self.stage.arrays[..], &blocks[..]) {
            self.draw_links([from, to], [*upper, *lower], row_height);
        }
    }

    /// The index is on the side away from the lines between the arrays.
    fn draw_array(&mut self, array: &ArrayView, block: Rect, row_height: f32, is_upper: bool) {
        let (painter, visuals, pitch) =
            (self.ui.painter(), self.ui.visuals(), block.width() / array.cells.len() as f32);
        let size = (0.66 * row_height).round().max(1.0);
        let x_of = |entry: usize| block.left() + (entry as f32 + 0.5) * pitch;
        let name_row = |name: &str, y: f32, font, ink| {
            painter.text(pos2(block.left() - 0.3 * row_height, y), Align2::RIGHT_CENTER, name, font, ink);
        };
        let write_row = |numbers: &Numbers, y: f32, ink: Color32| {
            let font = if numbers.is_stressed { fonts::bold(size) } else { fonts::regular(size) };
            name_row(numbers.name, y, font.clone(), ink);
            for (entry, (value, &cell)) in numbers.values.iter().zip(&array.cells).enumerate() {
                let ink =
                    if self.colour_of(cell).is_some() { ink } else { visuals.weak_text_color().gamma_multiply(0.7) };
                painter.text(pos2(x_of(entry), y), Align2::CENTER_CENTER, value, font.clone(), ink);
            }
        };

        let body = if is_upper {
            block.with_min_y(block.top() + row_height)
        } else {
            block.with_max_y(block.bottom() - row_height)
        };
        let index_y = if is_upper { block.top() + 0.5 * row_height } else { block.bottom() - 0.5 * row_height };
        write_row(&array.index, index_y, visuals.weak_text_color());
        for (entry, &cell) in array.cells.iter().enumerate() {
            let column = Rect::from_center_size(pos2(x_of(entry), body.center().y), vec2(pitch - 2.0, body.height()));
            painter.rect(column, 0.2 * row_height, self.tint_of(cell, 0.24), theme::edge(self.ui), StrokeKind::Inside);
        }
        let mut top = body.top();
        if let Some((name, things)) = &array.things {
            let y = top + 0.53 * THINGS_HEIGHT * row_height;
            name_row(name, y, fonts::regular(size), visuals.text_color());
            for (entry, (&thing, &cell)) in things.iter().zip(&array.cells).enumerate() {
                self.draw_thing(thing, cell, pos2(x_of(entry), y), 0.6 * row_height, None);
            }
            top += THINGS_HEIGHT * row_height;
        }
        for (number, row) in array.rows.iter().enumerate() {
            let ink = if row.is_stressed { visuals.strong_text_color() } else { visuals.text_color() };
            write_row(row, top + (number as f32 + 0.48) * row_height, ink);
        }

        let pointed = self.announce(block, &spoken(array)).map(|pointer| ((pointer.x - block.left()) / pitch) as usize);
        if let Some((entry, (_, things))) = pointed.zip(array.things.as_ref()) {
            self.pointed = things.get(entry).copied();
        }
    }

    fn draw_links(&self, [from, to]: [&ArrayView; 2], [upper, lower]: [Rect; 2], row_height: f32) {
        let x_of = |array: &ArrayView, entry: usize| {
            upper.left() + (entry as f32 + 0.5) * upper.width() / array.cells.len() as f32
        };
        let is_ringed = |entry: usize| {
            from.things
                .as_ref()
                .and_then(|(_, things)| things.get(entry))
                .is_some_and(|thing| Some(*thing) == self.ringed)
        };
        let bend = vec2(0.0, 0.45 * (lower.top() - upper.bottom()));
        let mut links = self.stage.links.clone();
        links.sort_by_key(|&[source, _]| is_ringed(source));
        for [source, target] in links {
            let (start, end) = (pos2(x_of(from, source), upper.bottom()), pos2(x_of(to, target), lower.top()));
            let colour = self.colour_of(to.cells[target]).unwrap_or(self.ui.visuals().weak_text_color());
            // The colours are too light for thin lines on a light page.
            let colour = colour.lerp_to_gamma(Color32::BLACK, if self.ui.visuals().dark_mode { 0.0 } else { 0.18 });
            let stroke = match is_ringed(source) && self.stage.focus.is_none() {
                true => Stroke::new(0.16 * row_height, self.ui.visuals().strong_text_color()),
                false => Stroke::new(0.08 * row_height, colour),
            };
            let curve = [start, start + bend, end - bend, end];
            self.ui.painter().add(CubicBezierShape::from_points_stroke(curve, false, Color32::TRANSPARENT, stroke));
        }
    }
}
