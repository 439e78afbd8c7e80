//! The side panel: the scene, its few main controls, its plots and times, and the rest folded away.

use egui::{Align, CollapsingHeader, ComboBox, Layout, RichText, ScrollArea, Ui, vec2};

use super::controls::{self, Owner};
use super::dialog::Question;
use super::session::{Request, Session};
use super::{build, plots, theme};
use crate::gpu::PassTimes;
use crate::scene::Param;
use crate::sims::{Entry, REGISTRY};
use crate::words::rounded;

pub(super) const WIDTH: f32 = 332.0;

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    // At the foot, where it is always in sight and its changing length moves no control.
    egui::Panel::bottom("pass times").resizable(false).frame(egui::Frame::NONE).show(ui, |ui| {
        CollapsingHeader::new("GPU time of each pass")
            .default_open(true)
            .show_unindented(ui, |ui| pass_times(ui, session));
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.set_width(WIDTH - 24.0);
        ui.add_space(8.0);
        ui.horizontal(|ui| scene_picker(ui, session));
        let common = session.playback.scene().common();
        if let Some(description) = &common.description {
            ui.label(RichText::new(description).color(theme::QUIET));
        }
        if let Some(caption) = session.playback.simulation.caption() {
            ui.label(RichText::new(caption).small().color(theme::QUIET));
        }
        notices(ui, &session.playback.simulation.notices());
        ui.separator();

        let settings = &session.playback.scene().settings;
        let overruled = session.inspection.as_ref().map_or(&[][..], |inspection| inspection.overrules);
        let has_sizes = session.playback.scene().sizes().count() > 1;
        let shown = |param: &&'static Param| {
            param.group.is_some()
                && (param.shown)(settings)
                && (param.key != "quality" || has_sizes)
                && !overruled.contains(&param.key)
        };
        let first_keys = common.controls.as_deref().unwrap_or(session.playback.entry.controls);
        let first: Vec<&'static Param> =
            first_keys.split_whitespace().filter_map(|key| Some(settings.get(key).ok()?.0)).filter(shown).collect();
        let mut rest: Vec<&'static Param> = settings.iter().map(|(param, _)| param).filter(shown).collect();

        show_controls(ui, session, &first);
        ui.separator();
        plots::show(ui, &session.playback);
        ui.separator();
        CollapsingHeader::new("Build and place")
            .default_open(first_keys.split_whitespace().any(|key| key == "build"))
            .show_unindented(ui, |ui| build::show(ui, session));

        while let Some(group) = rest.first().and_then(|param| param.group) {
            let members: Vec<&'static Param> = rest.extract_if(.., |param| param.group == Some(group)).collect();
            CollapsingHeader::new(group).show_unindented(ui, |ui| show_controls(ui, session, &members));
        }
    });
}

/// A long list can be folded away once it has been read.
fn notices(ui: &mut Ui, notices: &[String]) {
    let list = |ui: &mut Ui| {
        notices.iter().for_each(|notice| _ = ui.label(RichText::new(notice).small().color(theme::ACCENT)))
    };
    if notices.len() > 1 {
        CollapsingHeader::new(format!("{} notices", notices.len()))
            .id_salt("notices")
            .default_open(true)
            .show_unindented(ui, list);
    } else {
        list(ui);
    }
}

fn show_controls(ui: &mut Ui, session: &mut Session, params: &[&'static Param]) {
    for param in params {
        session.requests.extend(controls::show(ui, &session.playback, Owner::Scene, param));
    }
}

fn scenes_of(ui: &mut Ui, session: &mut Session, entry: &Entry) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.label(RichText::new(entry.title).small().color(theme::QUIET));
    for (name, scene) in session.gallery.iter().filter(|(_, scene)| scene.simulation() == entry.schema.simulation) {
        let common = scene.common();
        let option = ui.selectable_label(session.opened.as_os_str() == *name, common.title.unwrap_or_default());
        if option.on_hover_text(common.description.unwrap_or_default()).clicked() {
            session.requests.push(Request::Open(name.into()));
        }
    }
}

fn scene_picker(ui: &mut Ui, session: &mut Session) {
    let file_name = || session.opened.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let title = session.playback.scene().common().title.unwrap_or_else(file_name);
    let picker = ComboBox::from_id_salt("scene")
        .width(ui.available_width() - 62.0)
        .height(600.0)
        .truncate()
        .selected_text(RichText::new(title).heading());
    let picker = ui
        .allocate_ui(vec2(ui.available_width() - 52.0, 28.0), |ui| {
            // A column for each simulation, so that a small screen shows them all.
            picker.show_ui(ui, |ui| {
                ui.horizontal_top(|ui| {
                    for entry in REGISTRY {
                        ui.vertical(|ui| scenes_of(ui, session, entry));
                    }
                })
            })
        })
        .inner;
    picker.response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::ComboBox, true, "Scene"));
    picker
        .response
        .on_hover_text("Choose a scene, or drop a scene, terrain, mesh, volume or XBeach case on the window.");
    ui.menu_button("File", |ui| {
        if ui.button("Open…").on_hover_text("Open a scene, a terrain, a mesh, a volume or an XBeach case (Ctrl+O).").clicked() {
            session.requests.push(Request::Ask(Question::Open));
        }
        if ui
            .button("Save scene…")
            .on_hover_text("Save the settings and everything built or placed (Ctrl+S).")
            .clicked()
        {
            session.requests.push(Request::Ask(Question::Save(session.scene_name() + ".toml")));
        }
        let help = "Save the present fields and the plotted measurements in your documents folder, for NumPy, a GIS or ParaView.";
        if ui.button("Export fields").on_hover_text(help).clicked() {
            session.requests.push(Request::SaveFields);
        }
    });
}

fn pass_times(ui: &mut Ui, session: &mut Session) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut session.drawing, "Draw")
            .on_hover_text("Turn the picture off to time the simulation alone (D).");
        ui.checkbox(&mut session.vsync, "Vsync")
            .on_hover_text("Turn off to let frames come faster than the screen shows them (V).");
    });
    let meter = &session.meter;
    ui.spacing_mut().item_spacing = vec2(16.0, 1.0);
    ui.columns(2, |columns| {
        pass_column(&mut columns[0], "A step", &meter.step);
        pass_column(&mut columns[1], "A picture", &meter.drawing);
    });
    let clock = if meter.stopwatch.uses_wall_time() { ", timed by the wall clock" } else { "" };
    let adapter = ui.label(RichText::new(format!("{}{clock}", session.gpu.name())).small().color(theme::QUIET));
    adapter.on_hover_text(format!("{}. To use another adapter, start Shoal with --adapter.", session.gpu.driver()));
    ui.add_space(4.0);
}

/// Each pass with a bar behind it for its share.
fn pass_column(ui: &mut Ui, title: &str, times: &PassTimes) {
    let row = |ui: &mut Ui, name: RichText, time: RichText| {
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 15.0), Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().interact_size.y = 15.0;
            ui.label(name.small());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(time.small()));
        })
    };
    let total = if times.0.is_empty() { String::new() } else { format!("{} ms", rounded(times.total())) };
    row(ui, RichText::new(title).color(theme::ACCENT), RichText::new(total).color(theme::ACCENT));
    for (label, time) in &times.0 {
        let share = vec2(ui.available_width() * (time / times.total()) as f32, 15.0);
        ui.painter().rect_filled(
            egui::Rect::from_min_size(ui.cursor().min, share),
            3.0,
            theme::ACCENT.gamma_multiply(0.2),
        );
        row(ui, RichText::new(label), RichText::new(rounded(*time)));
    }
}
