//! In full screen, the transport bar and the tools come out when the pointer reaches their edge of the picture.

use egui::{Area, Id, Key, Order, Rect, Ui, UiBuilder, Vec2, vec2};

use super::state::PanelContext;
use super::{theme, tool_rail, transport};

/// How near to an edge the pointer must come, in points.
const REACH: f32 = 10.0;

pub(super) fn show_edges(ui: &Ui, cx: &mut PanelContext<'_>, picture: Rect) {
    let bar = picture.with_min_y(picture.bottom() - transport::HEIGHT);
    let edge = bar.with_min_y(bar.bottom() - REACH);
    bring_out(ui, "transport bar", [edge, bar], vec2(theme::GAP, 0.0), |ui| transport::show(ui, cx));

    let rail = picture.with_max_x(picture.left() + tool_rail::width(ui)).with_max_y(bar.top());
    let edge = rail.with_max_x(rail.left() + REACH);
    bring_out(ui, "tool rail", [edge, rail], Vec2::splat(tool_rail::MARGIN), |ui| tool_rail::show(ui, cx));
}

/// Shows a panel at `place` from when the pointer touches `edge` until it leaves the panel. Tab brings it out too.
fn bring_out(ui: &Ui, name: &str, [edge, place]: [Rect; 2], margin: Vec2, contents: impl FnOnce(&mut Ui)) {
    let (context, id) = (ui.ctx(), Id::unique(name));
    let was_out = context.data(|data| data.get_temp(id)).unwrap_or(false);
    let is_pointed_at =
        context.pointer_hover_pos().is_some_and(|pointer| if was_out { place } else { edge }.contains(pointer));
    let has_keyboard = context.egui_wants_keyboard_input() || ui.input(|input| input.key_pressed(Key::Tab));
    // A drag neither brings it out nor sends it away.
    let is_out = if ui.input(|input| input.pointer.any_down()) { was_out } else { is_pointed_at || has_keyboard };
    context.data_mut(|data| data.insert_temp(id, is_out));
    if !is_out || !place.shrink2(margin).is_positive() {
        return;
    }
    Area::new(id).order(Order::Foreground).fixed_pos(place.min).default_size(place.size()).show(context, |ui| {
        ui.set_min_size(place.size());
        ui.painter().rect(place, 0.0, ui.visuals().panel_fill, theme::edge(ui), egui::StrokeKind::Outside);
        contents(&mut ui.new_child(UiBuilder::new().max_rect(place.shrink2(margin))));
    });
}
