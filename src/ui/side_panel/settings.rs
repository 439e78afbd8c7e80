//! The controls of the scene's parameters: the few that come first, and all of them with a search.

use egui::{RichText, Ui};
use lucide_icons::Icon;

use crate::scene::Param;
use crate::session::Session;
use crate::ui::param_control::{self, Owner};
use crate::ui::state::PanelContext;
use crate::ui::widgets;
use crate::words::distinct;

/// The keys that the scene, or else its simulation, wants first.
pub(super) fn first_keys(session: &Session) -> Vec<String> {
    match session.playback().scene().common().controls {
        Some(keys) => keys.split_whitespace().map(str::to_owned).collect(),
        None => session.playback().entry.controls.iter().map(|key| key.to_string()).collect(),
    }
}

/// Whether a parameter has a control, and any effect just now.
fn is_shown(session: &Session, param: &Param) -> bool {
    let (scene, inspection) = (session.playback().scene(), &session.open.camera.inspection);
    param.group.is_some()
        && (param.shown)(&scene.settings)
        && (param.key != "quality" || scene.sizes().count() > 1)
        && !inspection.as_ref().is_some_and(|inspection| inspection.overrules.contains(&param.key))
}

pub(super) fn show_first(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (session, settings) = (cx.session, &cx.session.playback().scene().settings);
    // The size was chosen for the user, so it is always in sight.
    let size = session.open.lesson.is_none().then(|| "quality".to_owned());
    let keys = distinct(first_keys(session).into_iter().chain(size));
    let params = keys.iter().filter_map(|key| Some(settings.get(key).ok()?.0));
    let params: Vec<&'static Param> = params.filter(|param| is_shown(session, param)).collect();
    if !params.is_empty() {
        widgets::section(ui, Some(Icon::SlidersHorizontal), "Controls", true, |ui| show_controls(ui, cx, &params));
    }
}

pub(super) fn show_all(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (session, search) = (cx.session, cx.state.side_panel.search.trim().to_owned());
    let is_found = |param: &Param| {
        widgets::is_found(&search, &[param.label, param.help, param.key, param.group.unwrap_or_default()])
    };
    let params = session.playback().scene().settings.iter().map(|(param, _)| param);
    let mut rest: Vec<&'static Param> = params.filter(|param| is_shown(session, param) && is_found(param)).collect();
    if rest.is_empty() && !search.is_empty() {
        ui.label(RichText::new("No setting has those words. Settings that have no effect just now are hidden.").weak());
    }
    // What is found is unfolded, and the groups fold back as they were when the search is cleared.
    ui.push_id(&search, |ui| {
        while let Some(group) = rest.first().and_then(|param| param.group) {
            let members: Vec<&'static Param> = rest.extract_if(.., |param| param.group == Some(group)).collect();
            widgets::section(ui, None, group, !search.is_empty(), |ui| show_controls(ui, cx, &members));
        }
    });
}

fn show_controls(ui: &mut Ui, cx: &mut PanelContext<'_>, params: &[&'static Param]) {
    for param in params {
        cx.requests.extend(param_control::show(ui, cx.session.playback(), Owner::Scene, param));
    }
}
