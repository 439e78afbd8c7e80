//! The bar at the bottom: play, step and reset, the timeline with its clock, the speed, and the frame rate.

use egui::accesskit::Role;
use egui::{Align, DragValue, Label, Layout, RichText, Sense, Slider, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::buttons::{self, IconButton};
use super::shortcuts::{Action, Hint};
use super::state::PanelContext;
use super::theme::{self, Width};
use super::widgets::{self, RowEnd};
use super::{fonts, units};
use crate::playback::{Playback, Speed};
use crate::session::Request;
use crate::words::{grouped, rounded};

pub(super) const HEIGHT: f32 = 58.0;
pub(super) const SLOWEST: f64 = 1.0 / 16.0;
pub(super) const FASTEST: f64 = 16.0;
const BUTTON_HEIGHT: f32 = 42.0;
/// With less room than this, the timeline does without its label.
const LABELLED_TIMELINE: f32 = 170.0;

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let width = theme::width(ui);
    ui.horizontal_centered(|ui| {
        playing(ui, cx);
        ui.add_space(theme::TIGHT);
        clock(ui, cx.session.playback());
        let end = RowEnd::new("end of the transport bar");
        if end.room_before(ui) > LABELLED_TIMELINE {
            ui.weak("Rewind");
        }
        timeline(ui, cx, end.room_before(ui) - theme::PADDING);
        end.show(ui, |ui| {
            speed(ui, cx);
            ui.spacing_mut().item_spacing.x = 2.0;
            widgets::divider(ui);
            let split = IconButton::new(Icon::Columns2, "Side by side").shows_label(width == Width::Wide);
            let help = "Side by side: split the run in two, and change one of them.";
            ui.add(split.selected(cx.session.open.runs.compared.is_some())).performs(help, Action::SideBySide, cx);
            let (icon, label) = match cx.state.is_presenting {
                true => (Icon::Minimize, "Leave full screen"),
                false => (Icon::Maximize, "Present"),
            };
            let present = ui.add(IconButton::new(icon, label).shows_label(width == Width::Wide));
            present.performs("Fill the screen with the picture and its charts, or come back.", Action::FullScreen, cx);
            if !cx.state.is_presenting {
                widgets::divider(ui);
                frame_rate(ui, cx);
            }
        });
    });
}

fn playing(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let is_narrow = theme::width(ui) == Width::Narrow;
    let size = vec2(if is_narrow { 34.0 } else { 48.0 }, BUTTON_HEIGHT);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = theme::TIGHT;
        let tile = |ui: &mut Ui, icon, label| buttons::tile(ui, icon, label, false, size + vec2(4.0, 0.0));
        tile(ui, Icon::RotateCcw, "Reset").performs("Start again, with the present settings.", Action::Restart, cx);
        let (icon, label) = if cx.session.open.pacer.playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        let play = IconButton::new(icon, label).primary().shows_label(!is_narrow);
        let play = play.at_least(vec2(if is_narrow { 56.0 } else { 116.0 }, BUTTON_HEIGHT));
        ui.add(play).performs("Stop or go on.", Action::PlayOrPause, cx);
        tile(ui, Icon::StepForward, "Step").performs("Pause, and take one step.", Action::SingleStep, cx);
    });
}

/// The simulated time. Its width is fixed, so that nothing beside it moves as it runs.
pub(super) fn clock(ui: &mut Ui, playback: &Playback) {
    let [_, unit] = playback.entry.units;
    let size = vec2(if unit.len() > 1 { 124.0 } else { 96.0 }, BUTTON_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
        ui.set_min_size(size);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add(Label::new(RichText::new("Time").small().weak()).truncate());
        let time = units::time(playback.time(), playback.entry);
        let digits = if time.len() > 8 { fonts::LARGE } else { fonts::FIGURE };
        let help = format!("Simulated time since the start, after {} steps.", grouped(playback.steps()));
        ui.add(Label::new(fonts::bold_text(time, digits)).truncate()).on_hover_text(help);
    });
}

fn timeline(ui: &mut Ui, cx: &mut PanelContext<'_>, width: f32) {
    // Only Play has the accent colour in this bar.
    let (at, quiet) = (cx.session.open.rewind.at, ui.visuals().weak_text_color());
    let mut times = cx.session.open.rewind.times();
    times.extend(at.is_none().then(|| cx.session.playback().time()));
    let last = times.len() - 1;
    let mut chosen = at.unwrap_or(last);
    let slider = Slider::new(&mut chosen, 0..=last.max(1));
    let slider =
        ui.add_enabled(last > 0, |ui: &mut Ui| widgets::slider(ui, slider, width, quiet)).accessible_name("Rewind");
    let help = "Drag back to an earlier moment, with the settings that it had. Play goes on from there.";
    let why_not = "There is no earlier moment yet, or the scene is too large to keep copies of.";
    if slider.hint(help, Action::Rewind).on_disabled_hover_text(why_not).changed() && chosen != at.unwrap_or(last) {
        cx.requests.push(Request::Rewind(times[chosen]));
    }
}

fn speed(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let speed = cx.session.open.pacer.speed;
    let before = if let Speed::Times(factor) = speed { factor } else { FASTEST };
    let (mut factor, help) = (before, "How fast simulated time passes.");
    if theme::width(ui) > Width::Narrow {
        let label = ui.label(RichText::new("Speed").weak());
        let slider = Slider::new(&mut factor, SLOWEST..=FASTEST).logarithmic(true);
        widgets::slider(ui, slider, 84.0, ui.visuals().weak_text_color())
            .labelled_by(label.id)
            .hint(help, Action::Faster);
    }
    let number = DragValue::new(&mut factor).range(SLOWEST..=FASTEST).speed(0.02 * before).suffix("×");
    let number = number.custom_formatter(|factor, _| ((factor * 100.0).round() / 100.0).to_string());
    ui.add(number.min_size(vec2(58.0, 0.0))).accessible_name("Speed").hint(help, Action::Faster);
    if factor != before {
        cx.requests.push(Request::SetSpeed(Speed::Times(factor)));
    }
    let is_maximum = speed == Speed::Maximum;
    let maximum = ui.add(IconButton::icon_only(Icon::FastForward, "Maximum speed").selected(is_maximum));
    if maximum.on_hover_text("Maximum speed: take as many steps as the GPU can.").clicked() {
        cx.requests.push(Request::SetSpeed(if is_maximum { Speed::Times(1.0) } else { Speed::Maximum }));
    }
}

/// The frame rate and the time of a step, on a button that shows the time of each pass.
fn frame_rate(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (open, is_shown) = (&cx.session.open, &mut cx.state.side_panel.shows_pass_times);
    let (place, response) = ui.allocate_exact_size(vec2(112.0, BUTTON_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), *is_shown, "GPU time of each pass"));
    let ink = buttons::paint_background(ui, &response, *is_shown);
    let is_playing = open.pacer.playing && !cx.session.is_filming();
    let fps = open.timings.frames_per_second;
    let rate = if is_playing { format!("{fps:.*} FPS", usize::from(fps < 9.95)) } else { "Paused".to_owned() };
    let step = match open.timings.step.0.is_empty() {
        true => "GPU times".to_owned(),
        false => format!("{} ms a step", rounded(open.timings.step.total())),
    };
    let middle = place.right_center() - vec2(theme::GAP, -2.0);
    ui.painter().text(middle, egui::Align2::RIGHT_BOTTOM, &rate, fonts::bold(fonts::BODY), ink);
    ui.painter().text(
        middle,
        egui::Align2::RIGHT_TOP,
        &step,
        fonts::regular(fonts::SMALL),
        ui.visuals().weak_text_color(),
    );
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_description(format!("{rate}, {step}")));
    let behind = "The GPU cannot keep up with this speed, so simulated time runs slower. ";
    let behind = if is_playing && open.pacer.overloaded { behind } else { "" };
    *is_shown ^= response.on_hover_text(format!("{behind}Click for the GPU's time in each pass.")).clicked();
}
