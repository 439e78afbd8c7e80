//! The row under a terrain's map, with the four sides of the crop to type in.

use egui::{Align, Id, Layout, Ui, vec2};
use lucide_icons::Icon;

use super::ask;
use crate::session::{Corners, Preview, PreviewRequest};
use crate::sims::Survey;
use crate::ui::buttons::IconButton;
use crate::ui::state::PanelContext;
use crate::ui::{param_control, theme};

/// The height of the row with the buttons below it.
pub(super) const HEIGHT: f32 = 72.0;
/// The label of each side, with its corner and its axis.
const SIDES: [(&str, usize, usize); 4] = [("West", 0, 0), ("East", 1, 0), ("South", 0, 1), ("North", 1, 1)];

/// Rounds a coordinate to the digits that tell one cell from the next.
pub(super) fn tidied(coordinate: f64, step: f64) -> f64 {
    let power = 10f64.powi((1.0 - step.log10()).ceil().clamp(0.0, 12.0) as i32);
    // Adding zero turns -0 into 0.
    (coordinate * power).round() / power + 0.0
}

/// On a grid that circles the globe, the crop runs eastwards from its western side, across the date line if need be.
pub(super) fn running_eastwards(corners: Corners, whole: &Survey) -> Corners {
    if !whole.circles_the_globe() {
        return corners;
    }
    let [[west, south], [east, north]] = corners;
    // Many global grids overlap themselves by a cell, so a crop that is a little wider than the globe is all of it.
    let is_all = (360.0..360.2 + 1.5 * whole.step[0]).contains(&(east - west)) || (east - west) % 360.0 == 0.0;
    let width = if is_all { 360.0 } else { (east - west).rem_euclid(360.0) };
    [[west, south], [tidied(west + width, 1e-6), north]]
}

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, preview: &Preview) {
    let Some(whole) = preview.whole() else { return };
    let of_whole = whole.corners.map(|corner| [0, 1].map(|axis| tidied(corner[axis], whole.step[axis])));
    let corners = preview.crop().unwrap_or(of_whole);
    let unit = if whole.is_in_degrees { "°" } else { "" };
    let in_a_row = if ui.available_width() < 380.0 { 2 } else { 4 };
    let width = (ui.available_width() + theme::GAP) / in_a_row as f32 - theme::GAP;
    let in_line = Layout::left_to_right(Align::Center);
    for sides in SIDES.chunks(in_a_row) {
        ui.horizontal_top(|ui| {
            theme::outline_fields(ui);
            for &(side, corner, axis) in sides {
                let field = |ui: &mut Ui| {
                    let (label, shown) = (ui.label(side), corners[corner][axis].to_string());
                    let (field, typed) = param_control::text_field(ui, Id::unique(("crop", side)), &shown, ["", unit]);
                    field.labelled_by(label.id).on_hover_text("This side of the crop, in the file's coordinates.");
                    typed
                };
                let Some(typed) = ui.allocate_ui_with_layout(vec2(width, 26.0), in_line, field).inner else { continue };
                let mut changed = corners;
                match coordinate(&typed, of_whole[corner][axis]) {
                    Some(coordinate) => {
                        changed[corner][axis] = coordinate;
                        ask(cx, PreviewRequest::Crop(Some(running_eastwards(changed, whole))));
                    }
                    None => ask(
                        cx,
                        PreviewRequest::Refuse(format!(
                            "{side} cannot be \"{typed}\". Type a number, such as {}.",
                            corners[corner][axis]
                        )),
                    ),
                }
            }
        });
    }
    show_buttons(ui, cx, preview);
}

/// Reads a coordinate as people type it, such as "46,5" or "71.5° W". An empty field stands for the terrain's `edge`.
fn coordinate(typed: &str, edge: f64) -> Option<f64> {
    let typed = typed.to_uppercase().replace(['°', ' '], "").replace('−', "-");
    if typed.is_empty() {
        return Some(edge);
    }
    let number: f64 =
        param_control::with_decimal_point(typed.trim_end_matches(['N', 'E', 'S', 'W']).to_owned()).parse().ok()?;
    Some(if typed.ends_with(['S', 'W']) { -number.abs() } else { number }).filter(|number| number.abs() <= 1e12)
}

fn show_buttons(ui: &mut Ui, cx: &mut PanelContext<'_>, preview: &Preview) {
    let (crop, is_roomy) = (preview.crop(), ui.available_width() > 560.0);
    let can_zoom_in = crop.is_some() && crop != preview.zoom && preview.problem().is_none();
    let buttons = [
        (Icon::ZoomIn, "Zoom to the crop", can_zoom_in, PreviewRequest::Zoom(true)),
        (Icon::ZoomOut, "Zoom out", preview.zoom.is_some(), PreviewRequest::Zoom(false)),
        (Icon::Maximize, "Use all of it", crop.is_some(), PreviewRequest::Crop(None)),
    ];
    ui.horizontal_wrapped(|ui| {
        for (icon, label, is_enabled, request) in buttons {
            let button = IconButton::new(icon, label).shows_label(is_roomy).framed();
            if ui.add_enabled(is_enabled, button).on_hover_text(label).clicked() {
                ask(cx, request);
            }
        }
        if preview.mapped().is_some_and(|mapped| mapped.circles_the_globe()) {
            let turn = ui.add(IconButton::new(Icon::Globe, "Turn the globe").shows_label(is_roomy).framed());
            if turn.on_hover_text("Moves the map's edge, so that you can drag a crop across it.").clicked() {
                cx.state.map.turn_the_globe();
            }
        } else if crop.is_none() {
            ui.weak("Drag on the map to crop it.");
        }
    });
}
