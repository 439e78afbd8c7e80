//! The small card beside the pointer, with the values at the place that it points at.

use egui::{Align2, Area, Color32, Frame, Id, Label, Order, Rect, TextFormat, Ui, vec2};

use super::{fonts, theme};
use crate::sims::PointValues;

/// The card keeps this far from the pointer, in points, so that it hides neither the arrow nor a tool's outline.
const OFFSET: egui::Vec2 = vec2(20.0, 22.0);
/// With less room than this beside or under the pointer, the card goes to its other side.
const ROOM: egui::Vec2 = vec2(190.0, 130.0);

/// `picture` is the part of the picture that the card must stay on. A presenter's card has larger text.
pub(super) fn show(ui: &Ui, values: &PointValues, picture: Rect, is_presenting: bool) {
    let Some(pointer) = ui.ctx().pointer_hover_pos() else { return };
    let size = if is_presenting { fonts::FIGURE } else { fonts::BODY };
    let mut job = egui::text::LayoutJob::default();
    for (line, value) in values.values.iter().enumerate() {
        let label = format!("{}{} ", if line == 0 { "" } else { "\n" }, value.label);
        job.append(&label, 0.0, TextFormat::simple(fonts::regular(size), Color32::from_gray(205)));
        job.append(&value.amount(), 0.0, TextFormat::simple(fonts::bold(size), Color32::WHITE));
    }
    let room = (picture.max - pointer) * fonts::BODY / size;
    let side = |axis: usize| if room[axis] < ROOM[axis] { (egui::Align::Max, -1.0) } else { (egui::Align::Min, 1.0) };
    let [(across, right), (upright, down)] = [side(0), side(1)];
    let area = Area::new(Id::unique("values under the pointer")).order(Order::Foreground).interactable(false);
    let area = area.pivot(Align2([across, upright])).fixed_pos(pointer + OFFSET * vec2(right, down)).fade_in(false);
    area.constrain_to(picture).show(ui.ctx(), |ui| {
        let card = Frame::new().fill(Color32::from_black_alpha(185)).corner_radius(theme::CONTROL_RADIUS);
        card.inner_margin(vec2(theme::GAP, theme::TIGHT)).show(ui, |ui| ui.add(Label::new(job).extend()));
    });
}
