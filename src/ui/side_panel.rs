//! The side panel: the scene, its few main controls, its plots and times, and the rest folded away.

use egui::{Align, CollapsingHeader, Layout, RichText, ScrollArea, Ui, vec2};

use super::param_control::{self, Owner};
use super::shortcuts::{Action, Hint};
use super::state::PanelContext;
use super::{edit_list, menus, plots, theme, unsaved_offers};
use crate::gpu::PassTimes;
use crate::scene::Param;
use crate::session::Request;
use crate::words::rounded;

pub(super) const WIDTH: f32 = 332.0;
/// In a window that is less tall, the plots need the room that the times would take.
const TALL: f32 = 760.0;

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    // At the foot, where it is always in sight and its changing length moves no control.
    egui::Panel::bottom("pass times").resizable(false).frame(egui::Frame::NONE).show(ui, |ui| {
        CollapsingHeader::new("GPU time of each pass")
            .default_open(ui.ctx().content_rect().height() > TALL)
            .show_unindented(ui, |ui| pass_times(ui, cx));
        if let Some(words) = cx.session.open.pictures.resolution.words().filter(|_| cx.session.open.pacer.playing) {
            ui.label(RichText::new(words).small().weak());
        }
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.set_width(WIDTH - 24.0);
        ui.add_space(8.0);
        ui.horizontal(|ui| menus::show(ui, cx));
        unsaved_offers::show_offers(ui, cx.session, cx.requests);
        let common = cx.session.playback().scene().common();
        ui.add(egui::Label::new(RichText::new(cx.session.open.title()).heading()).truncate());
        if let Some(other) = &cx.session.open.runs.compared {
            let (side, colour) =
                if other.is_left { ("right", theme::accent(ui)) } else { ("left", theme::left_side(ui)) };
            ui.colored_label(colour, format!("These controls change the {side}."));
        } else if let Some(description) = common.description.as_ref().filter(|_| cx.session.open.lesson.is_none()) {
            ui.label(RichText::new(description).weak());
        }
        if let Some(caption) = cx.session.playback().simulation().caption() {
            ui.label(RichText::new(caption).small().weak());
        }
        notices(ui, &cx.session.playback().notices());
        ui.separator();

        let settings = &cx.session.playback().scene().settings;
        let overruled = cx.session.open.camera.inspection.as_ref().map_or(&[][..], |inspection| inspection.overrules);
        let has_sizes = cx.session.playback().scene().sizes().count() > 1;
        let shown = |param: &&'static Param| {
            param.group.is_some()
                && (param.shown)(settings)
                && (param.key != "quality" || has_sizes)
                && !overruled.contains(&param.key)
        };
        let first_keys: Vec<&str> = match &common.controls {
            Some(keys) => keys.split_whitespace().collect(),
            None => cx.session.playback().entry.controls.to_vec(),
        };
        // The size was chosen for the user, so it is always in sight.
        let size = Some("quality").filter(|size| !first_keys.contains(size) && cx.session.open.lesson.is_none());
        let first: Vec<&'static Param> = first_keys
            .iter()
            .copied()
            .chain(size)
            .filter_map(|key| Some(settings.get(key).ok()?.0))
            .filter(shown)
            .collect();
        let mut rest: Vec<&'static Param> = settings.iter().map(|(param, _)| param).filter(shown).collect();

        show_controls(ui, cx, &first);
        ui.separator();
        plots::show(ui, cx.session);
        ui.separator();
        CollapsingHeader::new("Build and place")
            .default_open(first_keys.contains(&"build"))
            .show_unindented(ui, |ui| edit_list::show(ui, cx));

        while let Some(group) = rest.first().and_then(|param| param.group) {
            let members: Vec<&'static Param> = rest.extract_if(.., |param| param.group == Some(group)).collect();
            CollapsingHeader::new(group).show_unindented(ui, |ui| show_controls(ui, cx, &members));
        }
    });
}

/// A long list can be folded away once it has been read.
fn notices(ui: &mut Ui, notices: &[String]) {
    let list = |ui: &mut Ui| {
        notices.iter().for_each(|notice| _ = ui.label(RichText::new(notice).small().color(theme::accent(ui))))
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

fn show_controls(ui: &mut Ui, cx: &mut PanelContext<'_>, params: &[&'static Param]) {
    for param in params {
        cx.requests.extend(param_control::show(ui, cx.session.playback(), Owner::Scene, param));
    }
}

fn pass_times(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    ui.horizontal(|ui| {
        let mut is_drawing = cx.session.workspace.is_drawing;
        if ui
            .checkbox(&mut is_drawing, "Draw")
            .hint("Turn the picture off to time the simulation alone.", Action::Drawing)
            .changed()
        {
            cx.requests.push(Request::SetDrawing(is_drawing));
        }
        ui.checkbox(&mut cx.state.vsync, "Vsync")
            .hint("Turn off to let frames come faster than the screen shows them.", Action::Vsync);
    });
    let timings = &cx.session.open.timings;
    ui.spacing_mut().item_spacing = vec2(16.0, 1.0);
    ui.columns(2, |columns| {
        pass_column(&mut columns[0], "A step", &timings.step);
        pass_column(&mut columns[1], "A picture", &timings.drawing);
    });
    let clock = if timings.stopwatch.uses_wall_time() { ", timed by the wall clock" } else { "" };
    let adapter = ui.label(RichText::new(format!("{}{clock}", cx.session.gpu.name())).small().weak());
    adapter.on_hover_text(format!("{}. The View menu has the other adapters.", cx.session.gpu.driver()));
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
    let accent = theme::accent(ui);
    row(ui, RichText::new(title).color(accent), RichText::new(total).color(accent));
    for (label, time) in &times.0 {
        let share = vec2(ui.available_width() * (time / times.total()) as f32, 15.0);
        ui.painter().rect_filled(
            egui::Rect::from_min_size(ui.cursor().min, share),
            3.0,
            theme::accent(ui).gamma_multiply(0.2),
        );
        row(ui, RichText::new(label), RichText::new(rounded(*time)));
    }
}
