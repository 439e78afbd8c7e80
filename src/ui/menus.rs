//! The head of the side panel: the gallery's button, and the File and View menus.

use egui::{Button, Ui};

use super::shortcuts::{Action, Hint};
use super::state::PanelContext;
use super::unsaved_offers;
use super::widgets::open_help;
use crate::gpu::full_name;
use crate::session::{Preferences, Question, Request};

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let gallery = ui.add(Button::new("Scenes and lessons").selected(true));
    cx.state.gallery.is_open |= gallery.hint("Choose what to show.", Action::Gallery).clicked();
    ui.menu_button("File", |ui| file(ui, cx));
    ui.menu_button("View", |ui| view(ui, cx));
    cx.state.shows_keys |= ui.button("Keys").hint("List the keyboard's shortcuts.", Action::ListKeys).clicked();
}

fn file(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (name, open_help) = (cx.session.open.name(), open_help(&cx.state.desktop));
    let items = [
        ("Open…", open_help.as_str(), Request::Ask(Question::Open)),
        (
            "Save scene…",
            "Save the settings, the camera and everything built or placed.",
            Request::Ask(Question::Save(format!("{name}.toml"))),
        ),
        (
            "Save snapshot…",
            "Save this very moment, to go on from later.",
            Request::Ask(Question::Snapshot(format!("{name}.shoal"))),
        ),
        (
            "Export fields",
            "Save the present fields and the plotted measurements in your documents folder, for NumPy, a GIS or ParaView.",
            Request::SaveFields,
        ),
        (
            "Copy the lessons",
            "Put the lessons' files in your documents folder, to edit them or write your own.",
            Request::CopyLessons,
        ),
    ];
    for (label, help, request) in items {
        let button = match request {
            Request::Ask(Question::Open) => ui.button(label).hint(help, Action::Open),
            Request::Ask(Question::Save(_)) => ui.button(label).hint(help, Action::Save),
            _ => ui.button(label).on_hover_text(help),
        };
        cx.requests.extend(button.clicked().then_some(request));
    }
    ui.menu_button("Unsaved work", |ui| unsaved_offers::show_menu(ui, cx.session, cx.requests));
    if !cx.session.workspace.preferences.recent.is_empty() {
        ui.separator();
        ui.weak("Recent");
    }
    for path in &cx.session.workspace.preferences.recent {
        let recent = ui.button(path.file_name().unwrap_or_default().to_string_lossy());
        cx.requests.extend(recent.on_hover_text(path.to_string_lossy()).clicked().then(|| Request::Open(path.clone())));
    }
}

fn view(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let mut preferences = cx.session.workspace.preferences.clone();
    ui.checkbox(&mut cx.state.is_presenting, "Full screen")
        .hint("Only the picture, and the lesson if there is one.", Action::FullScreen);
    for (switch, label, help) in [
        (&mut preferences.large_text, "Large text", "For the back of the room."),
        (&mut preferences.light_theme, "Light theme", "For a bright room or a weak projector."),
        (
            &mut preferences.pointer_ring,
            "Ring round the pointer",
            "Lets the class see where you point. Full screen always has it.",
        ),
        (
            &mut preferences.hold_frame_rate,
            "Hold 30 frames a second",
            "Draw more coarsely when the GPU is slow. Results do not change.",
        ),
    ] {
        ui.checkbox(switch, label).on_hover_text(help);
    }
    ui.separator();
    ui.menu_button("Graphics adapter", |ui| adapters(ui, cx, &mut preferences));
    if preferences != cx.session.workspace.preferences {
        cx.requests.push(Request::SetPreferences(preferences));
    }
    let help = "Test that this GPU and its driver give the right results. On a GPU it takes under half a minute.";
    let check = ui.button("Check the graphics adapter…").on_hover_text(help);
    cx.requests.extend(check.clicked().then_some(Request::CheckAdapter));
}

fn adapters(ui: &mut Ui, cx: &PanelContext<'_>, preferences: &mut Preferences) {
    let restarts = "The scene starts again, with its settings and edits.";
    ui.weak(format!("In use: {}", full_name(&cx.session.gpu.info)));
    let is_automatic = preferences.adapter.is_none() && preferences.back_end.is_none();
    if ui.radio(is_automatic, "The fastest").on_hover_text(restarts).clicked() {
        preferences.adapter = None;
        preferences.back_end = None;
    }
    for name in &cx.state.adapters {
        ui.radio_value(&mut preferences.adapter, Some(name.clone()), name).on_hover_text(restarts);
    }
}
