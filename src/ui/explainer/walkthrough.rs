//! The page that steps through an algorithm. It fills the window, for a projector.

use egui::{Align, Context, Key, Layout, Modifiers, Rect, RichText, ScrollArea, Sides, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use super::figure::Figure;
use crate::Result;
use crate::sims::{Stage, Walkthrough};
use crate::ui::buttons::{self, IconButton};
use crate::ui::{fonts, theme};

/// The height in points of the page for which the text has its usual size. On a larger page the text grows.
const USUAL_HEIGHT: f32 = 520.0;
/// The share of the page's height that the grid and the explanation take.
const UPPER_SHARE: f32 = 0.48;

/// Where the user is in a walkthrough.
#[derive(Default)]
pub(in crate::ui) struct Page {
    /// Chooses the example.
    pub(in crate::ui) seed: u64,
    pub(in crate::ui) stage: usize,
    pub(super) is_closed: bool,
    /// The thing that the pointer was on in the last frame.
    pointed: Option<usize>,
}

impl Page {
    /// Takes the keys that turn the pages, before they can act on the scene. A presenter's remote sends Page
    /// Down and Page Up.
    pub(super) fn take_keys(&mut self, context: &Context) {
        let presses = |keys: &[Key]| -> usize {
            keys.iter().map(|&key| context.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key))).sum()
        };
        self.stage = self.stage.saturating_add(presses(&[Key::ArrowRight, Key::PageDown]));
        self.stage = self.stage.saturating_sub(presses(&[Key::ArrowLeft, Key::PageUp]));
        for (key, stage) in [(Key::Home, 0), (Key::End, usize::MAX)] {
            if presses(&[key]) > 0 {
                self.stage = stage;
            }
        }
        self.is_closed |= presses(&[Key::Escape]) > 0;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, walkthrough: Option<&Result<Walkthrough>>) {
        let stages = walkthrough.iter().copied().flatten().map(|shown| &shown.stages[..]).next().unwrap_or_default();
        self.stage = self.stage.min(stages.len().saturating_sub(1));
        self.show_bar(ui, stages);
        ui.add_space(theme::TIGHT);
        match walkthrough {
            Some(Ok(walkthrough)) => self.show_stage(ui, walkthrough),
            Some(Err(error)) => _ = ui.colored_label(theme::warning(ui), error.to_string()),
            None => _ = ui.centered_and_justified(|ui| ui.weak("Running the kernels…")),
        }
    }

    fn show_bar(&mut self, ui: &mut Ui, stages: &[Stage]) {
        let (is_roomy, now) = (theme::width(ui) > theme::Width::Narrow, self.stage);
        let tabs = |ui: &mut Ui| {
            for (index, stage) in stages.iter().enumerate() {
                let label = if is_roomy { stage.name.to_owned() } else { (index + 1).to_string() };
                let tab = egui::Button::selectable(index == now, label).min_size(vec2(30.0, 30.0));
                if ui.add(tab).accessible_name(stage.name).clicked() {
                    self.stage = index;
                }
            }
        };
        let controls = |ui: &mut Ui| {
            let mut button = |is_enabled, button: IconButton<'_>, help| {
                ui.add_enabled(is_enabled, button.shows_label(is_roomy)).on_hover_text(help).clicked()
            };
            [
                button(true, IconButton::new(Icon::X, "Close"), "Shortcut: Escape"),
                button(
                    now + 1 < stages.len(),
                    IconButton::new(Icon::ChevronRight, "Next").framed(),
                    "Shortcut: Right or Page Down",
                ),
                button(now > 0, IconButton::new(Icon::ChevronLeft, "Back").framed(), "Shortcut: Left or Page Up"),
                button(true, IconButton::new(Icon::Shuffle, "Shuffle"), "Run the kernels on another example."),
            ]
        };
        let (_, [closes, goes_on, goes_back, shuffles]) =
            Sides::new().height(36.0).show(ui, |ui| buttons::tab_strip(ui, tabs), controls);
        self.is_closed |= closes;
        self.stage = self.stage + usize::from(goes_on) - usize::from(goes_back && self.stage > 0);
        self.seed += u64::from(shuffles);
    }

    fn show_stage(&mut self, ui: &mut Ui, walkthrough: &Walkthrough) {
        let Some(stage) = walkthrough.stages.get(self.stage) else { return };
        let page = ui.available_rect_before_wrap();
        let [columns, rows] = walkthrough.grid.map(|cells| cells as f32);
        let cell = (UPPER_SHARE * page.height() / rows).min(0.45 * page.width() / columns).max(1.0);
        let grid = Rect::from_min_size(page.min, cell * vec2(columns, rows));
        let zoom = (page.height() / USUAL_HEIGHT).min(page.width() / (1.8 * USUAL_HEIGHT)).clamp(0.65, 3.0);
        let beside = Rect::from_x_y_ranges(grid.right() + 24.0 * zoom..=page.right(), grid.y_range());
        let beneath = page.with_min_y(grid.bottom() + theme::GAP * zoom);

        let mut words = ui.new_child(UiBuilder::new().max_rect(beside).layout(Layout::top_down(Align::Min)));
        ScrollArea::vertical().id_salt(stage.name).show(&mut words, |ui| explain(ui, stage, zoom));
        let mut figure = Figure::new(ui, walkthrough, stage, self.pointed);
        figure.draw_grid(grid);
        figure.draw_arrays(beneath);
        if std::mem::replace(&mut self.pointed, figure.pointed) != self.pointed {
            ui.ctx().request_repaint();
        }
    }
}

fn explain(ui: &mut Ui, stage: &Stage, zoom: f32) {
    ui.spacing_mut().item_spacing.y = theme::GAP * zoom;
    ui.label(fonts::bold_text(stage.title, fonts::FIGURE * zoom).strong());
    for paragraph in stage.explanation.lines() {
        ui.label(RichText::new(paragraph).font(fonts::regular(fonts::LARGE * zoom)));
    }
    if !stage.kernels.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new("Read back from the GPU after").font(fonts::regular(fonts::BODY * zoom)).weak());
            ui.label(RichText::new(stage.kernels).monospace().size(fonts::BODY * zoom).color(theme::accent(ui)));
        });
    }
}
