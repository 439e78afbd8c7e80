//! The thing that is selected: an edit or a body with its facts and parameters, or what is being followed with its facts.

use egui::{Color32, Sides, Ui, vec2};
use lucide_icons::Icon;

use crate::playback::Playback;
use crate::scene::{Param, Value};
use crate::session::{Request, Session};
use crate::sims::{Fact, Inspection, Thing};
use crate::ui::buttons::IconButton;
use crate::ui::param_control::{self, Owner};
use crate::ui::shortcuts::{Action, Hint};
use crate::ui::state::{PanelContext, UiState};
use crate::ui::{fonts, theme, units};

#[derive(Clone, Copy)]
pub(super) enum Selection<'a> {
    Followed(&'a Inspection),
    Thing(Thing),
}

impl<'a> Selection<'a> {
    pub(super) fn of(session: &'a Session, state: &UiState) -> Option<Self> {
        let thing = state.selected().filter(|&thing| session.playback().edit_of(thing).is_some());
        thing.map(Self::Thing).or(session.open.camera.inspection.as_ref().map(Self::Followed))
    }

    pub(super) fn show(self, ui: &mut Ui, cx: &mut PanelContext<'_>) {
        match self {
            Self::Followed(inspection) => show_inspection(ui, inspection, cx.requests),
            Self::Thing(thing) => show_thing(ui, cx, thing),
        }
    }
}

/// Such as "2. Wall".
pub(super) fn title(playback: &Playback, thing: Thing) -> String {
    let index = match thing {
        Thing::Edit(index) => index,
        Thing::Preset(index) => return format!("House {}", index + 1),
        Thing::Body => return "The body".to_owned(),
    };
    let edit = &playback.scene().edits[index];
    let kind = playback.simulation().edit_title(edit).map_or_else(|| units::in_words(edit.kind), str::to_owned);
    format!("{}. {kind}", index + 1)
}

fn heading(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    let title = fonts::bold_text(title, fonts::BODY).color(theme::accent(ui));
    Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(title), buttons);
}

fn show_thing(ui: &mut Ui, cx: &mut PanelContext<'_>, thing: Thing) {
    let playback = cx.session.playback();
    let Some(edit) = playback.edit_of(thing) else { return };
    let body = playback.simulation().body().filter(|_| thing == Thing::Body);
    heading(ui, &title(playback, thing), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        if ui
            .add(IconButton::icon_only(Icon::X, "Deselect").low())
            .hint("Put these controls away.", Action::Leave)
            .clicked()
        {
            cx.state.select(None);
        }
        if body.as_ref().is_none_or(|body| !body.removal.is_empty()) {
            ui.add(IconButton::new(Icon::Trash2, "Remove").low()).performs(
                "Take it out of the scene.",
                Action::Remove,
                cx,
            );
        }
    });
    let settings = &edit.settings;
    let mut params: Vec<(&'static Param, &Value)> =
        settings.iter().filter(|(param, _)| (param.shown)(settings)).collect();
    params.retain(|(param, _)| body.as_ref().is_none_or(|body| body.keys.contains(&param.key)));
    let mut facts = playback.simulation().edit_facts(&edit);
    // A fact that has a control, such as a wall's height, is not repeated.
    facts.retain(|fact| params.iter().all(|(param, _)| param.label != fact.label));
    show_facts(ui, &facts);

    // What was drawn by hand is changed by hand, so its coordinates and the keys that it does not use are folded away.
    let is_drawn = params.iter().any(|(_, value)| matches!(value, Value::Points(_)));
    let (folded, first): (Vec<_>, Vec<_>) =
        params.into_iter().partition(|(_, value)| is_drawn && matches!(value, Value::Points(_) | Value::Unset));
    let owner = match thing {
        Thing::Edit(index) => Owner::Edit(index),
        Thing::Preset(index) => Owner::Preset(index),
        Thing::Body => Owner::Scene,
    };
    let mut show_controls = |ui: &mut Ui, params: &[(&'static Param, &Value)]| {
        cx.requests.extend(params.iter().flat_map(|(param, _)| param_control::show(ui, playback, owner, param)));
    };
    show_controls(ui, &first);
    if !folded.is_empty() {
        ui.collapsing("Points and more", |ui| show_controls(ui, &folded));
    }
}

pub(in crate::ui) fn show_inspection(ui: &mut Ui, inspection: &Inspection, requests: &mut Vec<Request>) {
    heading(ui, &inspection.title, |ui| {
        let stop = ui.add(IconButton::icon_only(Icon::X, "Stop following").low());
        let stop = stop.hint("Stop following, and go back to the whole picture.", Action::Leave);
        requests.extend(stop.clicked().then_some(Request::Probe(None)));
    });
    show_facts(ui, &inspection.facts);
}

fn show_facts(ui: &mut Ui, facts: &[Fact]) {
    let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
    let has_swatches = facts.iter().any(|fact| fact.colour.is_some());
    for fact in facts {
        let name = |ui: &mut Ui| {
            let swatch = has_swatches.then(|| ui.allocate_space(vec2(12.0, 12.0)).1);
            if let Some((swatch, [red, green, blue])) = swatch.zip(fact.colour) {
                ui.painter().circle(swatch.center(), 5.5, Color32::from_rgb(red, green, blue), theme::edge(ui));
            }
            ui.label(fact.label).on_hover_text(fact.help);
        };
        Sides::new()
            .shrink_left()
            .truncate()
            .show(ui, name, |ui| ui.label(fonts::bold_text(&fact.value, fonts::LARGE)));
    }
    ui.spacing_mut().item_spacing.y = spacing;
}
