//! Text that a teacher wrote, in any script.

use std::sync::Arc;

use egui::{Align, Color32, FontId, Galley, Layout, Response, Ui};

use crate::render::scripts::{in_visual_order, is_right_to_left};

/// The text with its right-to-left paragraphs put in order, in lines of at most this width.
pub(super) fn in_lines(ui: &Ui, text: &str, font: &FontId, width: f32) -> String {
    let measure =
        |line: &str| ui.painter().layout_no_wrap(line.to_owned(), font.clone(), Color32::PLACEHOLDER).size().x;
    let lines = |paragraph| in_visual_order(paragraph, |line| measure(line) <= width);
    text.split('\n').map(lines).collect::<Vec<_>>().join("\n")
}

/// Lays text out in lines of at most this width.
pub(in crate::ui) fn layout(ui: &Ui, text: &str, font: FontId, width: f32) -> Arc<Galley> {
    let ordered = in_lines(ui, text, &font, width);
    let mut job = egui::text::LayoutJob::simple(ordered, font, Color32::PLACEHOLDER, width);
    job.halign = if is_right_to_left(text) { Align::Max } else { Align::Min };
    ui.painter().layout_job(job)
}

/// A label that starts at the side where its script does.
pub(in crate::ui) fn label(ui: &mut Ui, text: &str, font: FontId) -> Response {
    let words = layout(ui, text, font, ui.available_width());
    let label = ui.with_layout(Layout::top_down(words.job.halign), |ui| ui.label(words)).inner;
    // A screen reader needs the words in the order that they are read.
    ui.ctx().accesskit_node_builder(label.id, |node| node.set_value(text));
    label
}
