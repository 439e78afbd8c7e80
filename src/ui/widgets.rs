//! Small pieces that several panels use.

use egui::accesskit::Role;
use egui::collapsing_header::CollapsingState;
use egui::{Align2, Area, Color32, Id, Pos2, Rect, Response, Sense, Slider, TextEdit, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use super::{buttons, fonts, theme};
use crate::formats::png::Picture;
use crate::platform::dialogs::Desktop;
use crate::session::{Loading, Opening};

/// The texture coordinates of all of a texture.
pub(super) const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// The help text of a button that opens a file.
pub(super) fn open_help(desktop: &Desktop) -> String {
    let help = "Open a scene, a lesson, a snapshot, a terrain, a mesh, a volume or an XBeach case.";
    help.to_owned() + if desktop.takes_dropped_files() { " You can also drop a file on the window." } else { "" }
}

pub(super) fn to_image(Picture { size, pixels }: &Picture) -> egui::ColorImage {
    egui::ColorImage::from_rgba_premultiplied(size.map(|side| side as usize), pixels.as_flattened())
}

/// An area that floats in a corner of `over`.
pub(super) fn floating(name: &str, corner: Align2, over: Rect) -> Area {
    let place = corner.pos_in_rect(&over.shrink(theme::PADDING));
    Area::new(Id::unique(name)).pivot(corner).fixed_pos(place).constrain_to(over)
}

/// An icon that only decorates, and that a screen reader passes over.
pub(super) fn icon(ui: &mut Ui, icon: Icon, size: f32, colour: Color32) {
    let (_, place) = ui.allocate_space(vec2(size, size));
    ui.painter().text(place.center(), Align2::CENTER_CENTER, icon.unicode(), fonts::icons(size), colour);
}

/// A short upright line between two groups of buttons in a bar.
pub(super) fn divider(ui: &mut Ui) {
    ui.add(egui::Separator::default().shrink(theme::PADDING).spacing(theme::PADDING));
}

/// A card with a heading, which folds it away.
pub(super) fn section(ui: &mut Ui, icon: Option<Icon>, title: &str, starts_open: bool, body: impl FnOnce(&mut Ui)) {
    let id = ui.make_persistent_id(title);
    let mut fold = CollapsingState::load_with_default_open(ui.ctx(), id, starts_open);
    // The id keeps a card's controls their own when a card above it comes or goes.
    ui.scope_builder(egui::UiBuilder::new().scope_id(id.with("card")), |ui| {
        theme::card(ui).inner_margin(0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if section_heading(ui, icon, title, fold.is_open()).clicked() {
                fold.toggle(ui);
            }
            let side = theme::PADDING as i8;
            let margin = egui::Margin { left: side, right: side, top: 0, bottom: 10 };
            fold.show_body_unindented(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 6.0;
                egui::Frame::new().inner_margin(margin).show(ui, body);
            });
        })
    });
}

fn section_heading(ui: &mut Ui, icon: Option<Icon>, title: &str, is_open: bool) -> Response {
    let (_, place) = ui.allocate_space(vec2(ui.available_width(), 34.0));
    let response = ui.interact(place.shrink(3.0), ui.scope_id().with("heading"), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), title));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_expanded(is_open));
    let ink = buttons::paint_background(ui, &response, false);
    let (painter, inner) = (ui.painter(), place.shrink2(vec2(theme::PADDING, 0.0)));
    let mut start = inner.left_center();
    if let Some(icon) = icon {
        painter.text(start, Align2::LEFT_CENTER, icon.unicode(), fonts::icons(16.0), theme::accent(ui));
        start.x += 16.0 + theme::GAP;
    }
    painter.text(start, Align2::LEFT_CENTER, title, fonts::bold(fonts::BODY), ink);
    let (chevron, weak) =
        (if is_open { Icon::ChevronDown } else { Icon::ChevronRight }, ui.visuals().weak_text_color());
    painter.text(inner.right_center(), Align2::RIGHT_CENTER, chevron.unicode(), fonts::icons(16.0), weak);
    response
}

/// A slider of this width and colour, with no number of its own.
pub(super) fn slider(ui: &mut Ui, slider: Slider<'_>, width: f32, colour: Color32) -> Response {
    let add = |ui: &mut Ui| {
        ui.spacing_mut().slider_width = width.max(24.0);
        ui.spacing_mut().interact_size.y = 16.0;
        let visuals = ui.visuals_mut();
        visuals.selection.bg_fill = colour;
        for widget in [&mut visuals.widgets.inactive, &mut visuals.widgets.hovered, &mut visuals.widgets.active] {
            widget.fg_stroke.width = 2.0;
        }
        visuals.widgets.inactive.fg_stroke.color = colour;
        ui.add(slider.show_value(false))
    };
    ui.scope(add).inner
}

pub(super) fn search_field(ui: &mut Ui, text: &mut String, name: &'static str, width: f32) -> Response {
    let field = TextEdit::singleline(text).id_salt(name).hint_text(name).prefix(fonts::icon_text(Icon::Search, 16.0));
    let field = field.desired_width(width).min_size(vec2(0.0, 30.0)).align(Align2::LEFT_CENTER);
    let plain = ui.style().clone();
    theme::outline_fields(ui);
    let response = ui.add(field).accessible_name(name);
    ui.set_style(plain);
    response
}

/// Whether every word of a search is somewhere in these texts, in capitals or not.
pub(super) fn is_found(search: &str, texts: &[&str]) -> bool {
    let all = texts.join(" ").to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| all.contains(word))
}

/// The end of a row, which lies against the row's right edge and is still reached by Tab from left to right. Its width
/// is known from the last pass.
pub(super) struct RowEnd(Id);

impl RowEnd {
    pub(super) fn new(name: &str) -> Self {
        Self(Id::unique(name))
    }

    fn width(&self, ui: &Ui) -> f32 {
        ui.data(|data| data.get_temp(self.0)).unwrap_or_default()
    }

    /// The width that is left for what comes before the end.
    pub(super) fn room_before(&self, ui: &Ui) -> f32 {
        (ui.available_width() - self.width(ui) - ui.spacing().item_spacing.x).max(0.0)
    }

    pub(super) fn show(self, ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
        let expected = self.width(ui);
        ui.add_space((ui.available_width() - expected).max(0.0).floor());
        let width = ui.scope_builder(egui::UiBuilder::new().scope_id(self.0), contents).response.rect.width();
        if (width - expected).abs() > 1.0 {
            ui.data_mut(|data| data.insert_temp(self.0, width));
            ui.ctx().request_discard("the end of a row has changed its width");
        }
    }
}

/// Shows what is being opened, and how far it has got.
pub(crate) fn show_progress(ui: &mut Ui, opening: &Opening, loading: Option<&Loading>) {
    ui.heading(format!("Opening {}", opening.scene.file_name().unwrap_or_default().display()));
    ui.add(egui::Spinner::new().color(theme::accent(ui)));
    ui.label(match loading.map_or(0, Loading::compiled) {
        0 => "Preparing the scene".to_owned(),
        compiled => format!("Compiling shaders: {compiled} done"),
    });
}
