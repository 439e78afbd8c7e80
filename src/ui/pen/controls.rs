//! The pen's tiles in the rail, and its bar over the picture.

use egui::accesskit::Role;
use egui::{Align2, Color32, Rect, Response, Sense, Ui, Vec2, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::Nib;
use crate::session::{Request, SketchChange};
use crate::ui::buttons::{self, IconButton};
use crate::ui::shortcuts::{Action, Hint};
use crate::ui::state::PanelContext;
use crate::ui::{fonts, theme, widgets};

/// Each is bright, since it is drawn with a dark outline.
pub(super) const COLOURS: [(&str, [u8; 3]); 5] = [
    ("Yellow", [255, 226, 64]),
    ("Red", [255, 92, 92]),
    ("Blue", [96, 205, 255]),
    ("Green", [112, 240, 150]),
    ("White", [255, 255, 255]),
];

const NIBS: [(Nib, Icon, &str, &str); 3] = [
    (Nib::Line, Icon::Pencil, "Pen", "Drag to draw over the picture."),
    (Nib::Arrow, Icon::MoveUpRight, "Arrow", "Drag from the arrow's tail to its tip."),
    (Nib::Text, Icon::Type, "Text", "Click on the picture, then type."),
];

/// The three tools share one row of the rail, where other tiles have this `size` and lie two in a row.
pub(in crate::ui) fn show_tiles(ui: &mut Ui, cx: &mut PanelContext<'_>, size: Vec2) {
    let size = vec2(((2.0 * size.x - ui.spacing().item_spacing.x) / 3.0).floor(), size.y);
    for (nib, icon, label, help) in NIBS {
        let tile = narrow_tile(ui, icon, label, cx.state.pen.nib == Some(nib), size);
        tile.performs(&format!("{label}. {help} Screenshots and videos include it."), Action::Pen(nib), cx);
    }
}

fn narrow_tile(ui: &mut Ui, icon: Icon, label: &str, is_selected: bool, size: Vec2) -> Response {
    let (place, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_selected, label));
    let (ink, has_label) = (buttons::paint_background(ui, &response, is_selected), size.x > 40.0);
    let (centre, height) = (place.center() - vec2(0.0, if has_label { 7.5 } else { 0.0 }), 17.0);
    ui.painter().text(centre, Align2::CENTER_CENTER, icon.unicode(), fonts::icons(height), ink);
    if has_label {
        let under = centre + vec2(0.0, 0.5 * height + 1.0);
        ui.painter().text(under, Align2::CENTER_TOP, label, fonts::regular(fonts::SMALL), ink);
    }
    response
}

/// The bar has the three tools too, since the rail is out of sight in full screen.
pub(super) fn show_bar(ui: &Ui, cx: &mut PanelContext<'_>, over: Rect) {
    let (sketch, has_room) = (&cx.session.workspace.sketch, over.width() > 660.0);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if cx.state.is_presenting {
            for (nib, icon, label, help) in NIBS {
                let button = ui.add(IconButton::icon_only(icon, label).selected(cx.state.pen.nib == Some(nib)));
                button.performs(&format!("{label}. {help}"), Action::Pen(nib), cx);
            }
            ui.add_space(theme::GAP);
        } else if let Some((.., help)) = NIBS.iter().find(|(nib, ..)| has_room && cx.state.pen.nib == Some(*nib)) {
            ui.label(*help);
            ui.add_space(theme::GAP);
        }
        for (index, &(name, colour)) in COLOURS.iter().enumerate() {
            if swatch(ui, name, colour, cx.state.pen.colour == index).clicked() {
                cx.state.pen.colour = index;
            }
        }
        ui.add_space(theme::GAP);
        let undo = ui.add_enabled(sketch.can_undo(), IconButton::icon_only(Icon::Undo2, "Undo the last mark"));
        if undo.hint("Undo the last mark.", Action::Undo).clicked() {
            cx.requests.push(Request::Sketch(SketchChange::Undo));
        }
        let redo = ui.add_enabled(sketch.can_redo(), IconButton::icon_only(Icon::Redo2, "Redo the mark"));
        redo.performs("Bring back the mark that was undone.", Action::Redo, cx);
        let clear = IconButton::new(Icon::Eraser, "Clear").shows_label(has_room);
        let clear = ui.add_enabled(!sketch.annotations.is_empty(), clear).accessible_name("Clear the drawing");
        clear.performs("Wipe all the marks off the picture.", Action::ClearDrawing, cx);
        let done = ui.add(IconButton::new(Icon::Check, "Done").shows_label(has_room).framed());
        if done.hint("Put the pen down. The marks stay.", Action::Leave).clicked() {
            cx.state.pen.nib = None;
        }
    };
    widgets::floating("bar of the pen", Align2::CENTER_TOP, over).show(ui.ctx(), |ui| {
        ui.spacing_mut().interact_size.y = 30.0;
        theme::floating_card(ui).inner_margin(vec2(theme::GAP, theme::TIGHT)).show(ui, |ui| ui.horizontal(row))
    });
}

fn swatch(ui: &mut Ui, name: &str, [red, green, blue]: [u8; 3], is_selected: bool) -> Response {
    let (place, response) = ui.allocate_exact_size(vec2(28.0, 30.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, is_selected, name));
    buttons::paint_background(ui, &response, false);
    let outline = (1.0, ui.visuals().weak_text_color());
    ui.painter().circle(place.center(), 8.0, Color32::from_rgb(red, green, blue), outline);
    if is_selected {
        ui.painter().circle_stroke(place.center(), 11.0, (2.0, ui.visuals().strong_text_color()));
    }
    response.on_hover_text(name)
}
