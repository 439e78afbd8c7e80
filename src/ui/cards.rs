//! The cards that float over the picture: what the pointer does, the names of two runs, clocks and progress.

use egui::{Align2, Rect, Ui, vec2};
use lucide_icons::Icon;

use super::icons::{self, Group};
use super::param_control::{self, Owner};
use super::side_panel::selected;
use super::state::PanelContext;
use super::widgets::{self, floating};
use super::{challenge, fonts, messages, readout, theme, transport};
use crate::render::scripts::ordered;
use crate::scene::Param;
use crate::session::Request;

/// The parameters of this group are the options of the simulation's tools.
const TOOL_OPTIONS: &str = "Tools";
const OPTION_WIDTH: f32 = 200.0;

/// `picture` is the part that the charts leave free. `panes` are the places of the left and the right run, if there
/// are two.
pub(super) fn show(ui: &Ui, cx: &mut PanelContext<'_>, picture: Rect, panes: Option<[Rect; 2]>) {
    let (mut below_names, clock_width) = (picture, if cx.state.is_presenting { 160.0 } else { 0.0 });
    for (pane, place) in panes.into_iter().flatten().enumerate() {
        // In full screen the clock has the top right corner.
        let place = place.with_max_x(place.right().min(picture.right() - clock_width));
        below_names.min.y = below_names.min.y.max(name_pane(ui, cx, pane, place).bottom());
    }
    let has_verdict = challenge::show_verdict(ui, cx, below_names);
    if cx.state.is_presenting {
        floating("clock", Align2::RIGHT_TOP, picture).show(ui.ctx(), |ui| presenters_cards(ui, cx));
    } else if !has_verdict {
        pointer_card(ui, cx, below_names);
    }
    if let Some(values) = cx.session.open.pointed.values.as_ref().filter(|_| cx.state.pointer.is_some()) {
        readout::show(ui, values, picture, cx.state.is_presenting);
    }
    let (now, [_, unit]) = (cx.session.playback().time(), cx.session.playback().entry.units);
    if cx.state.stopwatch.reading(now).is_some() {
        floating("stopwatch", Align2::CENTER_BOTTOM, picture)
            .show(ui.ctx(), |ui| theme::floating_card(ui).show(ui, |ui| cx.state.stopwatch.show(ui, now, unit)));
    }
    let above_the_drawers_tab = picture.with_max_y(picture.bottom() - 30.0);
    if cx.session.open.pacer.is_skipping_start_up && !cx.session.is_filming() {
        floating("start-up", Align2::RIGHT_BOTTOM, above_the_drawers_tab).interactable(false).show(ui.ctx(), |ui| {
            theme::floating_card(ui).show(ui, |ui| {
                ui.horizontal(|ui| {
                    widgets::icon(ui, Icon::FastForward, 18.0, theme::accent(ui));
                    ui.add(egui::Label::new("Hurrying through the start-up").extend());
                })
            })
        });
    }
    if let Some(loading) = cx.session.loading.as_ref().filter(|_| cx.session.workspace.preview.is_none()) {
        let progress = |ui: &mut Ui| {
            ui.set_width(260.0);
            ui.vertical_centered(|ui| widgets::show_progress(ui, &loading.opening, Some(loading)))
        };
        floating("loading", Align2::CENTER_CENTER, picture)
            .show(ui.ctx(), |ui| theme::floating_card(ui).show(ui, progress));
    }
    messages::show(ui, cx.session, cx.requests, above_the_drawers_tab);
}

/// What full screen keeps of the panels.
fn presenters_cards(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    theme::floating_card(ui).show(ui, |ui| {
        transport::clock(ui, cx.session.playback());
        if let Some(inspection) = &cx.session.open.camera.inspection {
            ui.set_width(240.0);
            ui.separator();
            selected::show_inspection(ui, inspection, cx.requests);
        }
    });
}

/// Says what the pointer does now, and has the options of the tool in hand.
fn pointer_card(ui: &Ui, cx: &mut PanelContext<'_>, over: Rect) {
    let playback = cx.session.playback();
    let (icon, words) = match cx.state.tool {
        Some(tool) => (icons::of_tool(tool).0, tool.help.to_owned()),
        None if cx.state.ruler.is_in_hand => (Icon::Ruler, "Drag across the picture to measure.".to_owned()),
        None if cx.session.workspace.workshop.is_open => return,
        None if cx.state.has_used_the_picture || cx.session.open.lesson.is_some() => return,
        None => {
            let gesture = if ui.input(|input| input.has_touch_screen()) { "pinch" } else { "scroll" };
            (Icon::Hand, format!("Drag to look round, and {gesture} to zoom. {}", playback.entry.probe_help))
        }
    };
    let settings = &playback.scene().settings;
    let tool = cx.state.tool.filter(|tool| icons::of_tool(tool).1 != Group::Measure);
    let has_option = |param: &Param| tool.is_some_and(|tool| playback.simulation().tool_has_option(tool, param.key));
    let is_option = |param: &&Param| has_option(param) && param.group == Some(TOOL_OPTIONS) && (param.shown)(settings);
    let options: Vec<&'static Param> = settings.iter().map(|(param, _)| param).filter(is_option).collect();

    let most_width = (over.width() - 100.0).max(60.0);
    let words = words.trim_end().to_owned();
    let words = ui.painter().layout(words, fonts::regular(fonts::BODY), ui.visuals().text_color(), most_width);
    // With no controls on it, the card lets clicks through to the picture.
    floating("pointer card", Align2::CENTER_TOP, over).interactable(!options.is_empty()).show(ui.ctx(), |ui| {
        theme::floating_card(ui).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 18.0;
            ui.horizontal(|ui| {
                widgets::icon(ui, icon, 18.0, theme::accent(ui));
                ui.label(words);
            });
            if options.is_empty() {
                return;
            }
            let width = OPTION_WIDTH.min(most_width / options.len() as f32);
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0 * theme::PADDING;
                for param in options {
                    ui.allocate_ui_with_layout(vec2(width, 0.0), egui::Layout::top_down(egui::Align::Min), |ui| {
                        cx.requests.extend(param_control::show(ui, playback, Owner::Scene, param));
                    });
                }
            });
        })
    });
}

/// Says what sets one of two runs apart, and offers to control it. Returns the card's place.
fn name_pane(ui: &Ui, cx: &mut PanelContext<'_>, pane: usize, over: Rect) -> Rect {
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
    floating(name, Align2::LEFT_TOP, over)
        .show(ui.ctx(), |ui| {
            theme::floating_card(ui).inner_margin(vec2(theme::PADDING, theme::TIGHT)).show(ui, |ui| {
                ui.set_max_width((over.width() - 50.0).max(60.0));
                ui.horizontal_wrapped(|ui| {
                    ui.label(fonts::bold_text(ordered(&lines.join(";  ")), fonts::LARGE).color(colour));
                    let offers = !is_controlled && !cx.state.is_presenting;
                    let swap = offers && ui.button(format!("Control the {name}")).clicked();
                    cx.requests.extend(swap.then_some(Request::ControlTheOther));
                });
            })
        })
        .response
        .rect
}
