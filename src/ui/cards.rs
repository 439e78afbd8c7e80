//! The cards that float over the picture: the tools, the names of two runs, the stopwatch, an inspection and progress.

use egui::{Align2, Color32, Grid, Rect, RichText, Sense, Ui, vec2};

use super::shortcuts::{Action, Hint};
use super::state::PanelContext;
use super::theme;
use super::widgets::{self, floating};
use crate::session::{CameraMove, Request};
use crate::sims::Inspection;

/// `panes` are the places of the left and the right run, if there are two.
pub(super) fn show(ui: &Ui, cx: &mut PanelContext<'_>, picture: Rect, panes: Option<[Rect; 2]>) {
    let card = |name: &str, corner: Align2| floating(name, corner, picture);
    let corner = card("tools", Align2::LEFT_TOP).show(ui.ctx(), |ui| {
        // Where the picture matters most, the tools come out only when the pointer nears them.
        let are_shy = cx.state.is_presenting
            || cx.session.open.lesson.as_ref().is_some_and(|lesson| lesson.step().until.is_some());
        if !are_shy
            || ui.ctx().pointer_hover_pos().is_some_and(|pointer| (0.0..70.0).contains(&(pointer.y - picture.top())))
        {
            theme::card(ui).inner_margin(5).show(ui, |ui| tools(ui, cx, picture.width() - 30.0));
        }
    });
    let below_tools = |place: Rect| place.with_min_y(corner.response.rect.bottom() - 4.0);
    for (pane, place) in panes.into_iter().flatten().enumerate() {
        name_pane(ui, cx, pane, below_tools(place));
    }
    let (now, [_, unit]) = (cx.session.playback().time(), cx.session.playback().entry.units);
    if cx.state.stopwatch.reading(now).is_some() {
        card("stopwatch", Align2::CENTER_BOTTOM)
            .show(ui.ctx(), |ui| theme::card(ui).show(ui, |ui| cx.state.stopwatch.show(ui, now, unit)));
    }
    if let Some(inspection) = &cx.session.open.camera.inspection {
        let stop = card("inspection", Align2::RIGHT_TOP)
            .show(ui.ctx(), |ui| theme::card(ui).show(ui, |ui| inspected(ui, inspection)).inner);
        cx.requests.extend(stop.inner.then_some(Request::Probe(None)));
    }
    if let Some(loading) = &cx.session.loading {
        let progress = |ui: &mut Ui| {
            ui.set_width(260.0);
            ui.vertical_centered(|ui| widgets::show_progress(ui, &loading.opening, Some(loading)))
        };
        card("loading", Align2::CENTER_CENTER).show(ui.ctx(), |ui| theme::card(ui).show(ui, progress));
    }
    widgets::show_message(ui, cx.session, cx.requests, picture);
}

/// Says what sets one of two runs apart, and offers to control it.
fn name_pane(ui: &Ui, cx: &mut PanelContext<'_>, pane: usize, over: Rect) {
    let runs = cx.session.open.runs.left_to_right();
    let given = cx.session.open.lesson.as_ref().and_then(|lesson| Some(lesson.step().sides.as_ref()?[pane].as_str()));
    let (mut lines, others) =
        (runs[pane].differences(runs[1 - pane], given), runs[1 - pane].differences(runs[pane], None));
    let is_controlled = std::ptr::eq(runs[pane], cx.session.playback());
    if lines.is_empty() {
        lines.push(
            if others.is_empty() && is_controlled { "Change something on this side" } else { "Unchanged" }.to_owned(),
        );
    }
    let (name, colour) = [("left", theme::left_side(ui)), ("right", theme::accent(ui))][pane];
    floating(name, Align2::LEFT_TOP, over).show(ui.ctx(), |ui| {
        theme::card(ui).inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
            ui.set_max_width((over.width() - 40.0).max(60.0));
            ui.horizontal_wrapped(|ui| {
                ui.label(RichText::new(lines.join(";  ")).size(16.0).color(colour));
                let offers = !is_controlled && !cx.state.is_presenting;
                let swap = offers && ui.small_button(format!("Control the {name}")).clicked();
                cx.requests.extend(swap.then_some(Request::ControlTheOther));
            });
        })
    });
}

fn tools(ui: &mut Ui, cx: &mut PanelContext<'_>, most_width: f32) {
    ui.set_max_width(most_width.max(60.0));
    ui.spacing_mut().item_spacing.x = 2.0;
    let entry = cx.session.playback().entry;
    let look_help =
        format!("Drag to orbit, right-drag or Shift-drag to pan, and scroll or pinch to zoom. {}", entry.probe_help);
    ui.horizontal_wrapped(|ui| {
        for (number, tool) in (0..).zip(std::iter::once(None).chain(entry.tools.iter().map(Some))) {
            let (name, help) = tool.map_or(("Look", look_help.as_str()), |tool| (tool.label, tool.help));
            let chosen = cx.state.tool.map(|tool| tool.id) == tool.map(|tool| tool.id) && !cx.state.ruler.is_in_hand;
            if ui.selectable_label(chosen, name).hint(help, Action::Tool(number)).clicked() {
                cx.state.choose_tool(tool);
            }
        }
        if cx.session.open.undo.is_possible()
            && ui.button("Undo").hint("Take back the last change to what is placed or built.", Action::Undo).clicked()
        {
            cx.requests.push(Request::UndoEdit);
        }
        if cx.session.open.camera.current != cx.session.playback().opening_camera()
            && cx.session.open.camera.inspection.is_none()
            && ui.button("Recentre").hint("Put the camera back.", Action::Recentre).clicked()
        {
            cx.requests.push(Request::MoveCamera(CameraMove::Recentre));
        }
    });
}

/// Returns whether the user asked to stop.
fn inspected(ui: &mut Ui, inspection: &Inspection) -> bool {
    ui.heading(&inspection.title);
    Grid::new("facts").min_col_width(0.0).show(ui, |ui| {
        for fact in &inspection.facts {
            let (swatch, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
            if let Some([red, green, blue]) = fact.colour {
                ui.painter().circle_filled(swatch.center(), 5.5, Color32::from_rgb(red, green, blue));
            }
            ui.label(fact.label).on_hover_text(fact.help);
            ui.add_sized([68.0, 18.0], egui::Label::new(RichText::new(&fact.value).size(16.0).strong()));
            ui.end_row();
        }
    });
    ui.button("Stop following").hint("Go back to the whole picture.", Action::Leave).clicked()
}
