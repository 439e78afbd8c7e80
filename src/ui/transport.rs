//! The bar of play, step, reset and speed, and the row of teaching aids above it.

use egui::{Align, Button, Layout, RichText, Slider, Ui, vec2};

use super::shortcuts::{Action, Hint};
use super::state::PanelContext;
use super::{capture_bar, theme};
use crate::playback::Speed;
use crate::session::{Request, Session};
use crate::words::{grouped, rounded};

pub(super) const SLOWEST: f64 = 1.0 / 16.0;
pub(super) const FASTEST: f64 = 16.0;

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let is_free = !cx.session.is_filming();
        ui.add_enabled_ui(is_free, |ui| transport(ui, cx));
        ui.separator();
        capture_bar::show(ui, cx.session, cx.requests);
        ui.separator();
        let lab = ui.add_enabled(is_free, Button::new("Lab"));
        if lab.hint("Time the simulation over any settings, and chart it.", Action::Lab).clicked() {
            cx.requests.push(Request::ShowLab(true));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| rates(ui, cx));
    });
    ui.add_space(2.0);
}

pub(super) fn show_aids(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        let pressed = |ui: &mut Ui, is_on: bool, label: &str, help: &str, action: Action| {
            ui.add(Button::new(label).selected(is_on)).hint(help, action).clicked()
        };
        if pressed(
            ui,
            cx.session.open.runs.compared.is_some(),
            "Side by side",
            "Split the run in two, and change one of them.",
            Action::SideBySide,
        ) {
            cx.requests.push(Request::SplitOrJoin);
        }
        if pressed(ui, cx.state.ruler.is_in_hand, "Ruler", "Drag across the picture to measure.", Action::Ruler) {
            cx.state.take_or_leave_ruler();
        }
        let now = cx.session.playback().time();
        if pressed(
            ui,
            cx.state.stopwatch.reading(now).is_some(),
            "Stopwatch",
            "Start or stop counting simulated time.",
            Action::Stopwatch,
        ) {
            cx.state.stopwatch.press(now);
        }
        cx.state.explainer.is_open ^= pressed(
            ui,
            cx.state.explainer.is_open,
            "How it works",
            "The rule, the passes and their code.",
            Action::Explainer,
        );
        ui.separator();
        rewind_slider(ui, cx.session, cx.requests);
    });
    ui.add_space(1.0);
}

fn transport(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let play = Button::new(if cx.session.open.pacer.playing { "Pause" } else { "Play" }).min_size(vec2(62.0, 0.0));
    if ui.add(play).hint("Stop or go on.", Action::PlayOrPause).clicked() {
        cx.requests.push(Request::Play(!cx.session.open.pacer.playing));
    }
    if ui.button("Step").hint("Pause, and take one step.", Action::SingleStep).clicked() {
        cx.requests.push(Request::SingleStep);
    }
    if ui.button("Reset").hint("Start again, with the present settings.", Action::Restart).clicked() {
        cx.requests.push(Request::Restart);
    }
    ui.separator();
    speed(ui, cx.session.open.pacer.speed, cx.requests);
}

fn speed(ui: &mut Ui, speed: Speed, requests: &mut Vec<Request>) {
    let mut factor = if let Speed::Times(factor) = speed { factor } else { FASTEST };
    let label = ui.label("Speed");
    ui.spacing_mut().slider_width = 72.0;
    let slider = ui
        .add(Slider::new(&mut factor, SLOWEST..=FASTEST).logarithmic(true).max_decimals(2).suffix("×"))
        .labelled_by(label.id);
    if slider.hint("How fast simulated time passes.", Action::Faster).changed() {
        requests.push(Request::SetSpeed(Speed::Times(factor)));
    }
    let is_maximum = speed == Speed::Maximum;
    if ui.selectable_label(is_maximum, "Maximum speed").on_hover_text("Take as many steps as the GPU can.").clicked() {
        requests.push(Request::SetSpeed(if is_maximum { Speed::Times(1.0) } else { Speed::Maximum }));
    }
}

/// From the right, for as long as there is room.
fn rates(ui: &mut Ui, cx: &PanelContext<'_>) {
    let (timings, playing) = (&cx.session.open.timings, cx.session.open.pacer.playing && !cx.session.is_filming());
    let behind = if cx.session.open.pacer.overloaded {
        "The GPU cannot keep up with this speed, so simulated time runs slower."
    } else {
        "Steps taken in a second of the clock."
    };
    let readings = [
        (playing, format!("{:.0} frames/s", timings.frames_per_second), "Pictures shown in a second."),
        (
            !timings.step.0.is_empty(),
            format!("{} ms a step", rounded(timings.step.total())),
            "The GPU's time for one step.",
        ),
        (playing, format!("{} steps/s", grouped(timings.steps_per_second.round() as u64)), behind),
        (true, format!("time {:.1}", cx.session.playback().time()), "Simulated time since the start."),
        (true, format!("step {}", grouped(cx.session.playback().steps())), "Steps since the start."),
    ];
    for (index, (_, text, help)) in readings.into_iter().enumerate().filter(|(_, reading)| reading.0) {
        if ui.available_width() > 100.0 {
            let colour = if index < 2 { theme::accent(ui) } else { ui.visuals().weak_text_color() };
            ui.add_sized([96.0, 18.0], egui::Label::new(RichText::new(text).color(colour)).extend())
                .on_hover_text(help);
        }
    }
}

fn rewind_slider(ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
    let at = session.open.rewind.at;
    let mut times = session.open.rewind.times();
    times.extend(at.is_none().then(|| session.playback().time()));
    let (last, label) = (times.len() - 1, ui.label("Rewind"));
    let mut chosen = at.unwrap_or(last);
    ui.spacing_mut().slider_width = (ui.available_width() - 8.0).max(40.0);
    let slider = Slider::new(&mut chosen, 0..=last.max(1)).show_value(false);
    let help = "Go back to an earlier moment, with the settings that it had. Play goes on from there.";
    let slider = ui.add_enabled(last > 0, slider).labelled_by(label.id).hint(help, Action::Rewind);
    let slider =
        slider.on_disabled_hover_text("There is no earlier moment yet, or the scene is too large to keep copies of.");
    if slider.changed() && chosen != at.unwrap_or(last) {
        requests.push(Request::Rewind(times[chosen]));
    }
}
