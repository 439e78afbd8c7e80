//! The look of the panels: their colours, their spacing and their frames.

use egui::style::{HandleShape, ScrollStyle};
use egui::{Color32, CornerRadius, Frame, Margin, Response, Shadow, Stroke, TextStyle, Theme, Ui, vec2};

use super::fonts;
use crate::session::Preferences;

pub(crate) const DARK_PANEL: Color32 = Color32::from_rgb(19, 22, 31);
const LARGE_TEXT: f32 = 1.3;

/// The scale of spacing, in points: within a control, between controls, and round the contents of a card.
pub(super) const TIGHT: f32 = 4.0;
pub(super) const GAP: f32 = 8.0;
pub(super) const PADDING: f32 = 12.0;
/// The radius of the corners of a control, and of a card.
pub(super) const CONTROL_RADIUS: u8 = 6;
pub(super) const CARD_RADIUS: u8 = 10;

/// How much room the window has across. With less, labels give way to icons.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Width {
    Narrow,
    Medium,
    Wide,
}

pub(super) fn width(ui: &Ui) -> Width {
    match ui.ctx().content_rect().width() {
        ..900.0 => Width::Narrow,
        ..1240.0 => Width::Medium,
        _ => Width::Wide,
    }
}

pub(crate) fn accent(ui: &Ui) -> Color32 {
    ui.visuals().hyperlink_color
}

/// The colour of text that lies on the accent.
pub(super) fn on_accent(ui: &Ui) -> Color32 {
    if ui.visuals().dark_mode { Color32::from_rgb(32, 18, 4) } else { Color32::WHITE }
}

pub(crate) fn warning(ui: &Ui) -> Color32 {
    ui.visuals().error_fg_color
}

pub(super) fn success(ui: &Ui) -> Color32 {
    if ui.visuals().dark_mode { Color32::from_rgb(104, 214, 156) } else { Color32::from_rgb(14, 120, 72) }
}

/// Marks the left of two runs. The accent marks the right.
pub(crate) fn left_side(ui: &Ui) -> Color32 {
    if ui.visuals().dark_mode { Color32::from_rgb(120, 200, 255) } else { Color32::from_rgb(0, 96, 190) }
}

/// The line round a card.
pub(super) fn edge(ui: &Ui) -> Stroke {
    ui.visuals().widgets.noninteractive.bg_stroke
}

pub(crate) fn apply(context: &egui::Context) {
    fonts::install(context);
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Small, fonts::regular(fonts::SMALL)),
            (TextStyle::Body, fonts::regular(fonts::BODY)),
            (TextStyle::Button, fonts::regular(fonts::BODY)),
            (TextStyle::Heading, fonts::bold(fonts::LARGE)),
        ]);
        style.interaction.selectable_labels = false;
        set_spacing(&mut style.spacing);
        set_visuals(&mut style.visuals);
    });
}

fn set_spacing(spacing: &mut egui::Spacing) {
    spacing.item_spacing = vec2(GAP, 6.0);
    spacing.button_padding = vec2(GAP, TIGHT);
    spacing.interact_size.y = 24.0;
    spacing.icon_width = 16.0;
    spacing.icon_width_inner = 10.0;
    spacing.icon_spacing = 6.0;
    spacing.slider_rail_height = TIGHT;
    spacing.window_margin = Margin::same(PADDING as i8);
    spacing.menu_margin = Margin::same(GAP as i8);
    spacing.tooltip_width = 340.0;
    // A thin bar is always there, to show that there is more to scroll to.
    spacing.scroll = ScrollStyle { floating_width: 3.0, dormant_handle_opacity: 0.35, ..ScrollStyle::floating() };
}

fn set_visuals(visuals: &mut egui::Visuals) {
    let is_dark = visuals.dark_mode;
    let either = |dark: [u8; 3], light: [u8; 3]| {
        let [red, green, blue] = if is_dark { dark } else { light };
        Color32::from_rgb(red, green, blue)
    };
    let accent = either([255, 170, 84], [180, 74, 0]);
    let edge = Stroke::new(1.0, either([48, 54, 72], [212, 216, 226]));
    let shadow = Color32::from_black_alpha(if is_dark { 90 } else { 40 });

    visuals.panel_fill = if is_dark { DARK_PANEL } else { Color32::from_rgb(241, 243, 247) };
    visuals.window_fill = either([29, 33, 46], [255; 3]);
    visuals.extreme_bg_color = either([14, 16, 24], [246, 247, 250]);
    visuals.hyperlink_color = accent;
    visuals.error_fg_color = either([255, 132, 128], [186, 26, 26]);
    visuals.weak_text_color = Some(either([160, 168, 188], [84, 92, 110]));
    visuals.selection.bg_fill = either([84, 58, 36], [255, 226, 198]);
    visuals.selection.stroke = Stroke::new(1.0, either([255, 204, 150], [132, 52, 0]));
    visuals.window_stroke = edge;
    visuals.window_corner_radius = CornerRadius::same(CARD_RADIUS);
    visuals.menu_corner_radius = CornerRadius::same(CARD_RADIUS);
    visuals.popup_shadow = Shadow { offset: [0, 3], blur: 12, spread: 0, color: shadow };
    visuals.window_shadow = Shadow { offset: [0, 8], blur: 28, spread: 0, color: shadow };
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;
    visuals.indent_has_left_vline = false;

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = edge;
    widgets.noninteractive.fg_stroke.color = either([224, 228, 238], [26, 30, 42]);
    widgets.inactive.fg_stroke.color = either([232, 235, 243], [20, 24, 34]);
    widgets.hovered.bg_stroke = Stroke::NONE;
    // A control that has the keyboard is drawn as active, so this is its focus ring.
    widgets.active.bg_stroke = Stroke::new(1.5, accent);
    for (widget, fill) in [
        (&mut widgets.inactive, either([46, 52, 70], [226, 229, 237])),
        (&mut widgets.hovered, either([62, 70, 94], [210, 215, 227])),
        (&mut widgets.active, either([72, 81, 108], [198, 205, 220])),
        (&mut widgets.open, either([54, 61, 82], [214, 219, 230])),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.corner_radius = CornerRadius::same(CONTROL_RADIUS);
        widget.expansion = 0.0;
    }
}

pub(crate) fn follow(context: &egui::Context, preferences: &Preferences) {
    context.set_theme(if preferences.light_theme { Theme::Light } else { Theme::Dark });
    // Only on a change, so that Ctrl+plus and Ctrl+minus still zoom.
    let was_large = context.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or_default(egui::Id::unique("large text")), preferences.large_text)
    });
    if was_large != preferences.large_text {
        context.set_zoom_factor(if preferences.large_text { LARGE_TEXT } else { 1.0 });
    }
}

/// Gives the fields and checkboxes in `ui` an outline. Empty, they would hardly show on a card.
pub(super) fn outline_fields(ui: &mut Ui) {
    let colour = edge(ui).color.lerp_to_gamma(ui.visuals().weak_text_color(), 0.3);
    let widgets = &mut ui.visuals_mut().widgets;
    widgets.inactive.bg_stroke = Stroke::new(1.0, colour);
    widgets.hovered.bg_stroke = Stroke::new(1.0, colour);
}

/// The frame of a bar or a panel at the window's edge.
pub(super) fn panel(ui: &Ui, margin: egui::Vec2) -> Frame {
    Frame::new().fill(ui.visuals().panel_fill).inner_margin(margin)
}

/// A card within a panel.
pub(super) fn card(ui: &Ui) -> Frame {
    let frame = Frame::new().fill(ui.visuals().window_fill).stroke(edge(ui));
    frame.corner_radius(CARD_RADIUS).inner_margin(vec2(PADDING, GAP))
}

/// A card that floats over the picture.
pub(super) fn floating_card(ui: &Ui) -> Frame {
    card(ui).shadow(ui.visuals().popup_shadow)
}

/// The frame of a dialog that covers the window.
pub(super) fn dialog(context: &egui::Context) -> Frame {
    let style = context.global_style();
    Frame::window(&style).fill(style.visuals.panel_fill).inner_margin(2.0 * GAP)
}

/// A row of a grid: a label, and the control that it names and explains.
pub(crate) fn row(ui: &mut Ui, label: &str, help: &str, control: impl FnOnce(&mut Ui) -> Response) {
    let label = ui.label(label).on_hover_text(help);
    ui.horizontal(control).inner.labelled_by(label.id).on_hover_text(help);
    ui.end_row();
}

/// Gives a screen reader a name for something that is painted.
pub(crate) fn name_picture(response: &Response, name: &str) {
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, name));
}
