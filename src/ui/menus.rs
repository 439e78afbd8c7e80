//! The File and View menus, and the button of the list of keys.

use egui::{Button, Ui};
use lucide_icons::Icon;

use super::buttons::{self, IconButton};
use super::shortcuts::{self, Action, Hint};
use super::state::PanelContext;
use super::widgets::open_help;
use super::{class, unsaved_offers};
use crate::gpu::full_name;
use crate::session::{Preferences, Question, Request};

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let title = |ui: &mut Ui, label| ui.add(Button::new(label).frame_when_inactive(false).min_size([0.0, 30.0].into()));
    buttons::menu(&title(ui, "File")).show(|ui| file(ui, cx));
    buttons::menu(&title(ui, "View")).show(|ui| view(ui, cx));
    let keys = ui.add(IconButton::icon_only(Icon::Keyboard, "Keys"));
    keys.performs("Keys: list the keyboard's shortcuts and the mouse's gestures.", Action::ListKeys, cx);
}

/// An item with its shortcut beside it.
fn item(ui: &mut Ui, label: &str, help: &str, action: Action, cx: &mut PanelContext<'_>) {
    let keys = shortcuts::keys_for(ui.ctx(), action).unwrap_or_default();
    ui.add(Button::new(label).shortcut_text(keys)).accessible_name(label).performs(help, action, cx);
}

fn file(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    ui.set_min_width(220.0);
    item(ui, "Open…", &open_help(&cx.state.desktop), Action::Open, cx);
    if ui
        .button("Open a link…")
        .on_hover_text("Open a link that Copy link has made. You can also just paste it.")
        .clicked()
    {
        cx.state.links.typed = Some(String::new());
    }
    item(ui, "Save scene…", "Save the settings, the camera and everything built or placed.", Action::Save, cx);
    let items = [
        (
            "Copy link",
            "Copy an address that opens this lesson, or this scene with its settings, edits and camera.",
            Request::CopyLink,
        ),
        (
            "Save snapshot…",
            "Save this very moment, to go on from later.",
            Request::Ask(Question::Snapshot(cx.session.open.name() + ".shoal")),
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
        cx.requests.extend(ui.button(label).on_hover_text(help).clicked().then_some(request));
    }
    class::show_menu_items(ui, cx);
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
    ui.set_min_width(220.0);
    item(ui, "Full screen", "Show only the picture, its charts, the clock and the lesson.", Action::FullScreen, cx);
    ui.separator();
    let mut preferences = cx.session.workspace.preferences.clone();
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
