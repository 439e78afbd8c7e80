//! Where the panels and the picture go.

use egui::{Panel, Ui, vec2};

use super::dialog::Dialog;
use super::state::PanelContext;
use super::{
    adapter_check, charts, class, explainer, gallery, keys_list, lesson_strip, links, picture, pointer, presenting,
    preview, shortcuts, side_panel, theme, tool_rail, top_bar, transport, widgets, workshop,
};
use crate::session::Request;

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (context, workspace) = (&ui.ctx().clone(), &cx.session.workspace);
    theme::follow(context, &workspace.preferences);
    if !cx.state.dialog.as_ref().is_some_and(Dialog::is_in_the_window) && workspace.preview.is_none() {
        explainer::take_keys(context, cx);
        shortcuts::handle(context, cx);
    }
    ui.input(|input| {
        cx.requests.extend(input.raw.dropped_files.iter().map(|file| Request::Open(file.path().to_owned())))
    });
    for seconds in [workspace.unsaved.wanted_frame(), workspace.workshop.wanted_frame()].into_iter().flatten() {
        context.request_repaint_after_secs(seconds);
    }
    class::follow(context, cx);
    if let Some(picture) = cx.state.copied.take() {
        context.copy_image(widgets::to_image(&picture));
    }
    if workspace.sweeps.is_lab_open {
        cx.state.lab.show(ui, cx.session, cx.requests);
    } else if cx.state.explainer.page.is_some() {
        explainer::show_walkthrough(ui, cx);
    } else {
        show_scene(ui, cx);
    }
    cx.requests.extend(charts::take_request(context));
    links::show(context, cx);
    if cx.state.shows_keys {
        cx.state.shows_keys = keys_list::show(context);
    }
    preview::show(context, cx);
    if let Some(requests) = cx.state.dialog.as_mut().and_then(|dialog| dialog.show(context)) {
        cx.requests.extend(requests);
        cx.state.dialog = None;
    }
    if let Some(check) = &cx.session.check {
        adapter_check::show(context, check, cx.requests);
    }
    if cx.state.is_presenting || workspace.preferences.pointer_ring || workspace.captures.wants_pointer_drawn() {
        pointer::draw_ring(context);
    }
}

/// The bars and panels have fixed sizes, and all else floats over the picture. Nothing that the user does in the
/// picture can therefore move it.
fn show_scene(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let is_free = !cx.session.is_filming();
    if !cx.state.is_presenting {
        let fixed = |panel: Panel, size, frame| panel.resizable(false).exact_size(size).frame(frame);
        let bar = theme::panel(ui, vec2(theme::GAP, 0.0));
        fixed(Panel::top("top bar"), top_bar::HEIGHT, bar).show(ui, |ui| top_bar::show(ui, cx));
        fixed(Panel::bottom("transport"), transport::HEIGHT, bar)
            .show(ui, |ui| ui.add_enabled_ui(is_free, |ui| transport::show(ui, cx)));
        if cx.session.workspace.workshop.is_open {
            workshop::show(ui, cx);
        } else {
            fixed(Panel::left("tools"), tool_rail::width(ui), theme::panel(ui, egui::Vec2::splat(tool_rail::MARGIN)))
                .show(ui, |ui| ui.add_enabled_ui(is_free, |ui| tool_rail::show(ui, cx)));
            fixed(Panel::right("side panel"), side_panel::width(ui), theme::panel(ui, egui::Vec2::ZERO))
                .show(ui, |ui| ui.add_enabled_ui(is_free, |ui| side_panel::show(ui, cx)));
        }
    }
    if let Some(lesson) = &cx.session.open.lesson {
        let strip = Panel::top("lesson").resizable(false).frame(theme::panel(ui, vec2(theme::PADDING, theme::GAP)));
        strip.show(ui, |ui| ui.add_enabled_ui(is_free, |ui| lesson_strip::show(ui, cx, lesson)));
    }
    let picture = ui.available_rect_before_wrap();
    egui::CentralPanel::no_frame().show(ui, |ui| picture::show(ui, cx));
    if cx.state.is_presenting && is_free {
        presenting::show_edges(ui, cx, picture);
    }
    if cx.state.explainer.is_open {
        explainer::show(ui.ctx(), cx);
    }
    if cx.state.gallery.is_open {
        gallery::show(ui.ctx(), &mut cx.state.gallery, &cx.state.desktop, cx.requests);
    }
}
