//! The text fields of a lesson and of a student's answers.

use egui::{Response, RichText, TextEdit, Ui, vec2};

use crate::ui::theme;

/// A field under its label. It grows with its text.
pub(super) fn paragraph(ui: &mut Ui, label: &str, hint: &str, text: &mut String) -> Response {
    labelled(ui, label, TextEdit::multiline(text).desired_rows(2).hint_text(hint))
}

pub(super) fn optional_paragraph(ui: &mut Ui, label: &str, hint: &str, text: &mut Option<String>) {
    let mut typed = text.clone().unwrap_or_default();
    if paragraph(ui, label, hint, &mut typed).changed() {
        *text = Some(typed).filter(|typed| !typed.is_empty());
    }
}

pub(super) fn line(ui: &mut Ui, label: &str, hint: &str, text: &mut String) -> Response {
    labelled(ui, label, TextEdit::singleline(text).hint_text(hint))
}

fn labelled(ui: &mut Ui, label: &str, field: TextEdit<'_>) -> Response {
    let add = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let name = ui.label(RichText::new(label).small().weak());
        bare(ui, field.id_salt(label), ui.available_width()).labelled_by(name.id)
    };
    ui.vertical(add).inner
}

/// A field with no label. It comes into view when Tab reaches it.
pub(super) fn bare(ui: &mut Ui, field: TextEdit<'_>, width: f32) -> Response {
    theme::outline_fields(ui);
    let response = ui.add(field.desired_width(width).margin(vec2(6.0, 4.0)));
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    response
}

pub(super) fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().weak());
}
