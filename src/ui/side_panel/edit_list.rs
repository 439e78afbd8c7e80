//! The list of a scene's edits, where they are added and selected.

use egui::{Button, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::{selected, settings};
use crate::session::{Request, Session};
use crate::sims::Thing;
use crate::ui::state::PanelContext;
use crate::ui::{theme, widgets};

/// Whether the scene names the list among its first controls.
pub(super) fn comes_first(session: &Session) -> bool {
    settings::first_keys(session).iter().any(|key| key == "build")
}

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let playback = cx.session.playback();
    if playback.entry.schema.edits.is_empty() {
        return;
    }
    let starts_open = comes_first(cx.session);
    // A scene that is about building has a fold of its own, so that it starts open whatever was folded before.
    ui.push_id(starts_open, |ui| {
        widgets::section(ui, Some(Icon::Blocks), "Build and place", starts_open, |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(theme::TIGHT);
            ui.horizontal_wrapped(|ui| templates(ui, cx));
            if playback.scene().edits.is_empty() {
                ui.label(RichText::new("What you place with a tool is listed here too.").small().weak());
            }
            let (houses, placed): (Vec<_>, Vec<_>) =
                playback.things().partition(|thing| matches!(thing, Thing::Preset(_)));
            rows(ui, cx, placed);
            if !houses.is_empty() {
                ui.collapsing("The land's own houses", |ui| rows(ui, cx, houses));
            }
        })
    });
}

fn rows(ui: &mut Ui, cx: &mut PanelContext<'_>, things: Vec<Thing>) {
    for thing in things {
        let (is_selected, title) = (cx.state.selected() == Some(thing), selected::title(cx.session.playback(), thing));
        let row = Button::selectable(is_selected, &title).right_text("");
        if ui.add(row.min_size(vec2(ui.available_width(), 0.0))).accessible_name(title).clicked() {
            cx.state.select((!is_selected).then_some(thing));
        }
    }
}

fn templates(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let playback = cx.session.playback();
    for (name, edit) in playback.simulation().templates().unwrap_or_default() {
        let help = format!("Add a {} to the scene, then type its numbers.", name.to_lowercase());
        if ui.button(format!("+ {name}")).on_hover_text(help).clicked() {
            cx.requests.push(Request::AddEdit(edit));
            cx.state.select(Some(Thing::Edit(playback.scene().edits.len())));
        }
    }
}
