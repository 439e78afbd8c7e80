//! The look of the panels.

use egui::{Color32, CornerRadius, FontId, Frame, Margin, Response, Stroke, TextStyle, Ui, vec2};

pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 176, 102);
pub(super) const QUIET: Color32 = Color32::from_rgb(158, 166, 184);
pub(super) const WARNING: Color32 = Color32::from_rgb(255, 140, 130);
pub(super) const PANEL: Color32 = Color32::from_rgb(22, 25, 35);

pub(super) fn apply(context: &egui::Context) {
    context.all_styles_mut(|style| {
        for (text, size) in
            [(TextStyle::Small, 12.0), (TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Heading, 19.0)]
        {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(7.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.indent = 14.0;
        style.spacing.slider_rail_height = 4.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (PANEL, PANEL, Color32::from_rgb(13, 15, 23));
        visuals.selection.bg_fill = Color32::from_rgb(150, 88, 42);
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        (visuals.slider_trailing_fill, visuals.indent_has_left_vline) = (true, false);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(44, 49, 66);
        widgets.noninteractive.fg_stroke.color = Color32::from_rgb(222, 226, 236);
        widgets.inactive.fg_stroke.color = Color32::from_rgb(232, 235, 243);
        for (widget, fill) in [
            (&mut widgets.inactive, [44, 50, 68]),
            (&mut widgets.hovered, [62, 70, 94]),
            (&mut widgets.active, [76, 85, 112]),
            (&mut widgets.open, [52, 59, 80]),
        ] {
            let fill = Color32::from_rgb(fill[0], fill[1], fill[2]);
            (widget.bg_fill, widget.weak_bg_fill, widget.corner_radius) = (fill, fill, CornerRadius::same(5));
        }
    });
}

/// A panel that floats over the picture.
pub(super) fn card() -> Frame {
    Frame::new().fill(PANEL.gamma_multiply(0.88)).corner_radius(8).inner_margin(Margin::symmetric(10, 8))
}

/// A row of a grid: a label, and the control that it names and explains.
pub(super) fn row(ui: &mut Ui, label: &str, help: &str, control: impl FnOnce(&mut Ui) -> Response) {
    let label = ui.label(label).on_hover_text(help);
    ui.horizontal(control).inner.labelled_by(label.id).on_hover_text(help);
    ui.end_row();
}
