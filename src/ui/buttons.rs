//! The buttons that egui lacks: those with icons, and rows of tabs.

use egui::accesskit::Role;
use egui::{
    Align2, Atoms, Button, Color32, Frame, Popup, Response, RichText, Sense, StrokeKind, Ui, Vec2, Widget, WidgetInfo,
    vec2,
};
use lucide_icons::Icon;

use super::{fonts, theme};

const HEIGHT: f32 = 30.0;

#[derive(Clone, Copy, PartialEq)]
enum Emphasis {
    /// It has no frame until the pointer is over it.
    Quiet,
    Framed,
    /// It is filled with the accent colour.
    Primary,
}

/// A button with an icon. Its label names it for a screen reader, even where only the icon is shown.
pub(super) struct IconButton<'a> {
    icon: Icon,
    label: &'a str,
    shows_label: bool,
    emphasis: Emphasis,
    is_selected: Option<bool>,
    least_size: Vec2,
}

impl<'a> IconButton<'a> {
    pub(super) fn new(icon: Icon, label: &'a str) -> Self {
        let least_size = vec2(0.0, HEIGHT);
        Self { icon, label, shows_label: true, emphasis: Emphasis::Quiet, is_selected: None, least_size }
    }

    pub(super) fn icon_only(icon: Icon, label: &'a str) -> Self {
        Self::new(icon, label).shows_label(false)
    }

    pub(super) fn shows_label(self, shows_label: bool) -> Self {
        Self { shows_label, ..self }
    }

    pub(super) fn framed(self) -> Self {
        Self { emphasis: Emphasis::Framed, ..self }
    }

    pub(super) fn primary(self) -> Self {
        Self { emphasis: Emphasis::Primary, ..self }
    }

    pub(super) fn selected(self, is_selected: bool) -> Self {
        Self { is_selected: Some(is_selected), ..self }
    }

    pub(super) fn at_least(self, least_size: Vec2) -> Self {
        Self { least_size, ..self }
    }

    /// Makes it as low as a line of controls.
    pub(super) fn low(self) -> Self {
        self.at_least(Vec2::ZERO)
    }
}

impl Widget for IconButton<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let is_primary = self.emphasis == Emphasis::Primary;
        let is_large = self.least_size.y > HEIGHT;
        let mut atoms = Atoms::new(fonts::icon_text(self.icon, if is_large { 18.0 } else { 16.0 }));
        if self.shows_label {
            let size = if is_large { fonts::LARGE } else { fonts::BODY };
            atoms.push_right(if is_primary { fonts::bold_text(self.label, size) } else { RichText::new(self.label) });
        }
        let has_frame = self.emphasis != Emphasis::Quiet || self.is_selected == Some(true);
        let mut button = Button::new(atoms).min_size(self.least_size).frame_when_inactive(has_frame);
        if let Some(is_selected) = self.is_selected {
            button = button.selected(is_selected);
        }
        let centred = egui::Layout::left_to_right(egui::Align::Center).with_main_align(egui::Align::Center);
        let response = if self.least_size.x > 0.0 || is_primary {
            let add = |ui: &mut Ui| {
                if is_primary {
                    fill_with_accent(ui);
                }
                ui.add(button)
            };
            ui.allocate_ui_with_layout(self.least_size, centred, add).inner
        } else {
            ui.add(button)
        };
        response.accessible_name(self.label)
    }
}

fn fill_with_accent(ui: &mut Ui) {
    let (accent, ink, ring) = (theme::accent(ui), theme::on_accent(ui), ui.visuals().strong_text_color());
    let widgets = &mut ui.visuals_mut().widgets;
    widgets.active.bg_stroke.color = ring;
    for (widget, lighter) in [(&mut widgets.inactive, 0.0), (&mut widgets.hovered, 0.14), (&mut widgets.active, 0.14)] {
        widget.weak_bg_fill = accent.lerp_to_gamma(Color32::WHITE, lighter);
        widget.fg_stroke.color = ink;
    }
}

/// Paints the background of a control that draws its own contents. Returns the colour for those contents.
pub(super) fn paint_background(ui: &Ui, response: &Response, is_selected: bool) -> Color32 {
    let (visuals, state) = (ui.visuals(), ui.style().interact(response));
    let (fill, ink) = match is_selected {
        true => (visuals.selection.bg_fill, visuals.selection.stroke.color),
        false if response.hovered() => (visuals.widgets.inactive.bg_fill, state.text_color()),
        false => (Color32::TRANSPARENT, state.text_color()),
    };
    let ring = if response.has_focus() { visuals.widgets.active.bg_stroke } else { egui::Stroke::NONE };
    ui.painter().rect(response.rect, theme::CONTROL_RADIUS, fill, ring, StrokeKind::Inside);
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    ink
}

/// A button with its label under its icon. If it is narrow, it has only the icon.
pub(super) fn tile(ui: &mut Ui, icon: Icon, label: &str, is_selected: bool, size: Vec2) -> Response {
    let (place, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_selected, label));
    let ink = paint_background(ui, &response, is_selected);
    let (painter, has_label) = (ui.painter(), size.x > 50.0);
    let icon_centre = place.center() - vec2(0.0, if has_label { 7.5 } else { 0.0 });
    let icon_size = if size.y < 42.0 { 17.0 } else { 20.0 };
    painter.text(icon_centre, Align2::CENTER_CENTER, icon.unicode(), fonts::icons(icon_size), ink);
    if has_label {
        let mut job = egui::text::LayoutJob::simple_singleline(label.to_owned(), fonts::regular(fonts::SMALL), ink);
        job.wrap = egui::text::TextWrapping::truncate_at_width(size.x);
        let words = painter.layout_job(job);
        painter.galley(icon_centre + vec2(-0.5 * words.size().x, 0.5 * icon_size + 1.0), words, ink);
    }
    response
}

/// The sunken strip that holds a row of tabs.
pub(super) fn tab_strip<R>(ui: &mut Ui, tabs: impl FnOnce(&mut Ui) -> R) -> R {
    let fill = if ui.visuals().dark_mode { ui.visuals().extreme_bg_color } else { ui.visuals().window_fill };
    let strip =
        Frame::new().fill(fill).stroke(theme::edge(ui)).corner_radius(theme::CONTROL_RADIUS + 2).inner_margin(2);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.horizontal(tabs).inner
    };
    // Its height is given beforehand, so that a bar can centre it.
    let room = vec2(ui.available_width(), HEIGHT + strip.total_margin().sum().y);
    ui.allocate_ui_with_layout(room, egui::Layout::top_down(egui::Align::Min), |ui| strip.show(ui, row).inner).inner
}

/// The menu that a button opens.
pub(super) fn menu(button: &Response) -> Popup<'static> {
    Popup::menu(button).gap(theme::TIGHT).style(|style: &mut egui::Style| {
        egui::containers::menu::menu_style(style);
        style.spacing.button_padding = vec2(theme::GAP, theme::TIGHT);
        style.spacing.item_spacing.y = 2.0;
    })
}
