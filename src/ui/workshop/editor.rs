//! The text editor for one shader file, with line numbers and the line of an error.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange, CharIndex};
use egui::{Align, Align2, Frame, Id, Margin, Rect, ScrollArea, TextBuffer, TextEdit, Ui, pos2};

use super::highlight::{FONT, highlighted};
use crate::ui::theme;

/// The width of the column of line numbers, in points.
const GUTTER: i8 = 44;
const INDENT: &str = "    ";

/// A text that indents itself as it is typed.
struct Code(String);

impl TextBuffer for Code {
    fn is_mutable(&self) -> bool {
        true
    }

    fn as_str(&self) -> &str {
        &self.0
    }

    fn insert_text(&mut self, text: &str, index: CharIndex) -> usize {
        self.0.insert_text(text, index)
    }

    fn delete_char_range(&mut self, range: Range<CharIndex>) {
        self.0.delete_char_range(range);
    }

    fn insert_text_at(&mut self, cursor: &mut CCursor, typed: &str, _limit: usize) {
        let before = self.char_range(CharIndex(0)..cursor.index);
        let line = before.rsplit('\n').next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        let inserted = match typed {
            "\t" => INDENT.to_owned(),
            "\n" => format!("\n{indent}{}", if line.trim_end().ends_with('{') { INDENT } else { "" }),
            "}" if line == indent && indent.ends_with(INDENT) => {
                let start = *cursor - INDENT.len();
                self.delete_char_range(start.index..cursor.index);
                *cursor = start;
                typed.to_owned()
            }
            _ => typed.replace("\r\n", "\n"),
        };
        cursor.index += self.insert_text(&inserted, cursor.index);
    }

    fn type_id(&self) -> std::any::TypeId {
        std::any::TypeId::of::<Self>()
    }
}

pub(super) struct Editor<'a> {
    pub(super) file: &'a str,
    pub(super) text: &'a str,
    /// The line of a compile error.
    pub(super) wrong_line: Option<usize>,
    pub(super) jump: Option<Jump>,
}

/// Gives the editor the keyboard, with the cursor at the end of a line.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Jump {
    pub(super) line: usize,
    /// Whether that line is also brought into sight.
    pub(super) scrolls: bool,
}

/// Each file has its own cursor and its own history of undoing.
pub(super) fn id_of(file: &str) -> Id {
    Id::unique(("kernel editor", file))
}

impl Editor<'_> {
    /// Returns the new text, if the user has changed it.
    pub(super) fn show(self, ui: &mut Ui) -> Option<String> {
        let (id, mut code) = (id_of(self.file), Code(self.text.to_owned()));
        if let Some(Jump { line, .. }) = self.jump {
            let end: usize = self.text.split('\n').take(line).map(|line| line.chars().count() + 1).sum();
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(end.saturating_sub(1)))));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = highlighted(ui, text.as_str());
            job.wrap.max_width = width;
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let room = ui.available_size();
        ScrollArea::vertical().id_salt(self.file).auto_shrink(false).animated(false).show(ui, |ui| {
            let frame = Frame::new().inner_margin(Margin { left: GUTTER, right: 8, top: 6, bottom: 6 });
            let field = TextEdit::multiline(&mut code).id(id).code_editor().font(FONT).frame(frame);
            let output = field.desired_width(f32::INFINITY).min_size(room).layouter(&mut layouter).show(ui);
            ui.ctx().accesskit_node_builder(id, |node| node.set_label("Kernel's code"));

            // A long line is wrapped into several rows, and has its number beside the first.
            let rows = output.galley.rows.split_inclusive(|row| row.ends_with_newline);
            for (line, rows) in (1..).zip(rows) {
                let place = rows.iter().fold(Rect::NOTHING, |place, row| place.union(row.rect()));
                let place = Rect::from_x_y_ranges(
                    ui.max_rect().x_range(),
                    place.translate(output.galley_pos.to_vec2()).y_range(),
                );
                if self.jump == Some(Jump { line, scrolls: true }) {
                    ui.scroll_to_rect(place, Some(Align::Center));
                }
                self.paint_line(ui, line, place);
            }
        });
        (code.0 != self.text).then_some(code.0)
    }

    fn paint_line(&self, ui: &Ui, line: usize, place: Rect) {
        if !ui.is_rect_visible(place) {
            return;
        }
        let mut ink = ui.visuals().weak_text_color().gamma_multiply(0.8);
        if self.wrong_line == Some(line) {
            ink = theme::warning(ui);
            ui.painter().rect_filled(place, 0.0, ink.gamma_multiply(0.16));
        }
        let corner = pos2(place.left() + f32::from(GUTTER) - theme::PADDING, place.top());
        ui.painter().text(corner, Align2::RIGHT_TOP, line, FONT, ink);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_keeps_the_indent_and_follows_braces() {
        let (mut code, mut cursor) = (Code(String::new()), CCursor::new(0));
        for key in "fn é() {\nif a {\nb();\n}\n\tc();\n".chars() {
            code.insert_text_at(&mut cursor, &key.to_string(), usize::MAX);
        }
        assert_eq!(code.0, "fn é() {\n    if a {\n        b();\n    }\n        c();\n        ");
    }
}
