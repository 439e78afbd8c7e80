//! The bar at the top: the gallery, a tab for each simulation, the scene's title, captures and the menus.

use egui::{Label, Ui};
use lucide_icons::Icon;

use super::buttons::{self, IconButton};
use super::gallery::Shelf;
use super::shortcuts::{Action, Hint};
use super::state::PanelContext;
use super::theme::{self, Width};
use super::widgets::{self, RowEnd};
use super::{capture_bar, fonts, icons, menus};
use crate::render::scripts::ordered;
use crate::session::Request;
use crate::sims::REGISTRY;

pub(super) const HEIGHT: f32 = 48.0;

/// In a window narrower than this, in points, only the simulations' tabs keep their labels.
const LABELLED_BUTTONS: f32 = 1040.0;

fn has_room_for_labels(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() >= LABELLED_BUTTONS
}

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (is_free, width) = (!cx.session.is_filming(), theme::width(ui));
    ui.horizontal_centered(|ui| {
        ui.add_enabled_ui(is_free, |ui| {
            let label = if width == Width::Wide { "Scenes and lessons" } else { "Scenes" };
            let gallery = IconButton::new(Icon::LayoutGrid, label).shows_label(has_room_for_labels(ui)).framed();
            let gallery = ui.add(gallery).accessible_name("Scenes and lessons");
            // The shortcut leaves the keyboard alone, so that the same key closes the gallery again.
            cx.state.gallery.wants_keyboard |= gallery.clicked();
            gallery.performs("Choose what to show.", Action::Gallery, cx);
            buttons::tab_strip(ui, |ui| simulations(ui, cx));
        });
        ui.add_space(theme::TIGHT);
        let end = RowEnd::new("end of the top bar");
        ui.scope(|ui| {
            ui.set_max_width(end.room_before(ui));
            let size = if width == Width::Wide { fonts::LARGE } else { fonts::BODY };
            let star = if cx.session.workspace.unsaved.has_changes() { " *" } else { "" };
            ui.add(Label::new(fonts::bold_text(ordered(&cx.session.open.title()) + star, size)).truncate());
        });
        end.show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = if width == Width::Narrow { 0.0 } else { 2.0 };
            ui.add_enabled_ui(is_free, |ui| studies(ui, cx));
            widgets::divider(ui);
            capture_bar::show(ui, cx);
            widgets::divider(ui);
            ui.add_enabled_ui(is_free, |ui| menus::show(ui, cx));
        });
    });
}

/// A tab opens its simulation's showcase. The tab that is already chosen lists the other scenes.
fn simulations(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    for entry in REGISTRY {
        let (simulation, (icon, name)) = (entry.schema.simulation, icons::of_simulation(entry));
        let is_open = cx.session.playback().scene().simulation() == simulation;
        let tab = IconButton::new(icon, &name).shows_label(theme::width(ui) > Width::Narrow).selected(is_open);
        let help = if is_open { format!("{}. Click for more of its scenes.", entry.title) } else { entry.title.into() };
        if !ui.add(tab).accessible_name(format!("{name} simulation")).on_hover_text(help).clicked() {
            continue;
        }
        if is_open {
            cx.state.gallery.open_at(Shelf::Simulation(simulation));
        } else {
            cx.requests.push(Request::Open(simulation.into()));
        }
    }
}

/// The ways into how the simulation is computed.
fn studies(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let width = theme::width(ui);
    let explainer = IconButton::new(Icon::Cpu, "How it works").shows_label(width == Width::Wide);
    let help = "How it works: the rule, the GPU's passes and their code.";
    ui.add(explainer.selected(cx.state.explainer.is_open)).performs(help, Action::Explainer, cx);
    let lab = IconButton::new(Icon::FlaskConical, "Lab").shows_label(has_room_for_labels(ui));
    ui.add(lab).performs("Time the simulation over any settings, and chart it.", Action::Lab, cx);
    let kernels = IconButton::new(Icon::CodeXml, "Kernels").shows_label(has_room_for_labels(ui));
    let help = "Kernels: edit the GPU's code, see that it is right, and time it.";
    ui.add(kernels.selected(cx.session.workspace.workshop.is_open)).performs(help, Action::Workshop, cx);
}
