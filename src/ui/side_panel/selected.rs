//! The thing that is selected: an edit with its parameters, or what is being followed with its facts.

use egui::{Color32, Sides, Ui, vec2};
use lucide_icons::Icon;

use crate::playback::Playback;
use crate::session::{Request, Session};
use crate::sims::Inspection;
use crate::ui::buttons::IconButton;
use crate::ui::param_control::{self, Owner};
use crate::ui::shortcuts::{Action, Hint};
use crate::ui::state::{PanelContext, UiState};
use crate::ui::{fonts, theme, units};

#[derive(Clone, Copy)]
pub(super) enum Selection<'a> {
    Followed(&'a Inspection),
    /// The edit with this index.
    Edit(usize),
}

impl<'a> Selection<'a> {
    pub(super) fn of(session: &'a Session, state: &UiState) -> Option<Self> {
        let edit = state.selected_edit.filter(|&index| index < session.playback().scene().edits.len());
        edit.map(Self::Edit).or(session.open.camera.inspection.as_ref().map(Self::Followed))
    }

    pub(super) fn show(self, ui: &mut Ui, cx: &mut PanelContext<'_>) {
        match self {
            Self::Followed(inspection) => show_inspection(ui, inspection, cx.requests),
            Self::Edit(index) => show_edit(ui, cx, index),
        }
    }
}

/// Such as "2. Wall".
pub(super) fn edit_title(playback: &Playback, index: usize) -> String {
    let edit = &playback.scene().edits[index];
    let kind = playback.simulation().edit_title(edit).map_or_else(|| units::in_words(edit.kind), str::to_owned);
    format!("{}. {kind}", index + 1)
}

fn heading(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    let title = fonts::bold_text(title, fonts::BODY).color(theme::accent(ui));
    Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(title), buttons);
}

fn show_edit(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize) {
    let playback = cx.session.playback();
    heading(ui, &edit_title(playback, index), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let deselect =
            ui.add(IconButton::icon_only(Icon::X, "Deselect").low()).on_hover_text("Put these controls away.");
        let remove = ui.add(IconButton::new(Icon::Trash2, "Remove").low()).on_hover_text("Take it out of the scene.");
        cx.requests.extend(remove.clicked().then_some(Request::RemoveEdit(index)));
        if remove.clicked() || deselect.clicked() {
            cx.state.selected_edit = None;
        }
    });
    let settings = &playback.scene().edits[index].settings;
    for (param, _) in settings.iter().filter(|(param, _)| (param.shown)(settings)) {
        cx.requests.extend(param_control::show(ui, playback, Owner::Edit(index), param));
    }
}

pub(in crate::ui) fn show_inspection(ui: &mut Ui, inspection: &Inspection, requests: &mut Vec<Request>) {
    heading(ui, &inspection.title, |ui| {
        let stop = ui.add(IconButton::icon_only(Icon::X, "Stop following").low());
        let stop = stop.hint("Stop following, and go back to the whole picture.", Action::Leave);
        requests.extend(stop.clicked().then_some(Request::Probe(None)));
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    for fact in &inspection.facts {
        let name = |ui: &mut Ui| {
            let (_, swatch) = ui.allocate_space(vec2(12.0, 12.0));
            if let Some([red, green, blue]) = fact.colour {
                ui.painter().circle(swatch.center(), 5.5, Color32::from_rgb(red, green, blue), theme::edge(ui));
            }
            ui.label(fact.label).on_hover_text(fact.help);
        };
        Sides::new()
            .shrink_left()
            .truncate()
            .show(ui, name, |ui| ui.label(fonts::bold_text(&fact.value, fonts::LARGE)));
    }
}
