//! The text fields of a lesson and of a student's answers.

use egui::{Id, Response, RichText, TextBuffer, TextEdit, Ui, vec2};

use super::prose;
use crate::render::scripts::has_right_to_left;
use crate::ui::{fonts, theme};

pub(super) struct Field<'a> {
    pub(super) text: &'a mut String,
    pub(super) hint: &'a str,
    /// Whether it may have several lines.
    pub(super) is_paragraph: bool,
}

/// A field under its label. It grows with its text.
pub(super) fn paragraph(ui: &mut Ui, label: &str, hint: &str, text: &mut String) -> Response {
    labelled(ui, label, Field { text, hint, is_paragraph: true })
}

pub(super) fn optional_paragraph(ui: &mut Ui, label: &str, hint: &str, text: &mut Option<String>) {
    let mut typed = text.clone().unwrap_or_default();
    if paragraph(ui, label, hint, &mut typed).changed() {
        *text = Some(typed).filter(|typed| !typed.is_empty());
    }
}

pub(super) fn line(ui: &mut Ui, label: &str, hint: &str, text: &mut String) -> Response {
    labelled(ui, label, Field { text, hint, is_paragraph: false })
}

fn labelled(ui: &mut Ui, label: &str, field: Field<'_>) -> Response {
    let add = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let name = ui.label(RichText::new(label).small().weak());
        bare(ui, ui.make_persistent_id(label), field, ui.available_width()).labelled_by(name.id)
    };
    ui.vertical(add).inner
}

/// A field with no label. It comes into view when Tab reaches it.
pub(super) fn bare(ui: &mut Ui, id: Id, Field { text, hint, is_paragraph }: Field<'_>, width: f32) -> Response {
    theme::outline_fields(ui);
    // egui's cursor knows only its own order of words, so right-to-left text is put in order once the user has left it.
    let is_reordered = has_right_to_left(text) && !ui.memory(|memory| memory.has_focus(id));
    let mut in_order = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let (font, width) = (fonts::regular(fonts::BODY), if is_paragraph { width } else { f32::INFINITY });
        ui.painter().layout(prose::in_lines(ui, text.as_str(), &font, width), font, ui.visuals().text_color(), width)
    };
    let field = if is_paragraph { TextEdit::multiline(text).desired_rows(2) } else { TextEdit::singleline(text) };
    let field = if is_reordered { field.layouter(&mut in_order) } else { field };
    let response = ui.add(field.id(id).hint_text(hint).desired_width(width).margin(vec2(6.0, 4.0)));
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    response
}

pub(super) fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().weak());
}
