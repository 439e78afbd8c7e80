//! The GPU's time in each pass of a step and of a picture.

use egui::{Rect, RichText, Sides, Ui, vec2};

use crate::gpu::PassTimes;
use crate::ui::shortcuts::{Action, Hint};
use crate::ui::state::PanelContext;
use crate::ui::{fonts, theme};
use crate::words::{grouped, rounded};

const ROW_HEIGHT: f32 = 16.0;

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (session, timings) = (cx.session, &cx.session.open.timings);
    let title = fonts::bold_text("GPU times", fonts::BODY).color(theme::accent(ui));
    let switches = |ui: &mut Ui| {
        let help = "Turn off to let frames come faster than the screen shows them.";
        ui.checkbox(&mut { cx.state.vsync }, "Vsync").performs(help, Action::Vsync, cx);
        let help = "Turn the picture off to time the simulation alone.";
        ui.checkbox(&mut { session.workspace.is_drawing }, "Draw").performs(help, Action::Drawing, cx);
    };
    Sides::new().show(ui, |ui| ui.label(title), switches);
    ui.spacing_mut().item_spacing = vec2(theme::PADDING, 1.0);
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    ui.columns(2, |columns| {
        column(&mut columns[0], "A step", &timings.step);
        column(&mut columns[1], "A picture", &timings.drawing);
    });
    ui.add_space(theme::TIGHT);
    let mut steps = format!("Step {}", grouped(session.playback().steps()));
    if session.open.pacer.playing {
        steps += &format!(", at {} steps a second", grouped(timings.steps_per_second.round() as u64));
    }
    ui.label(RichText::new(steps).small());
    let clock = if timings.stopwatch.uses_wall_time() { ", timed by the wall clock" } else { "" };
    let adapter = ui.label(RichText::new(format!("{}{clock}", session.gpu.name())).small().weak());
    adapter.on_hover_text(format!("{}. The View menu has the other adapters.", session.gpu.driver()));
}

/// Each pass with a bar behind it for its share.
fn column(ui: &mut Ui, title: &str, times: &PassTimes) {
    let row = |ui: &mut Ui, name: RichText, time: RichText| {
        Sides::new().spacing(theme::TIGHT).shrink_left().truncate().show(ui, |ui| ui.label(name), |ui| ui.label(time));
    };
    let total = if times.0.is_empty() { String::new() } else { format!("{} ms", rounded(times.total())) };
    row(ui, fonts::bold_text(title, fonts::SMALL), fonts::bold_text(total, fonts::SMALL));
    for (label, time) in &times.0 {
        let share = vec2(ui.available_width() * (time / times.total()) as f32, ROW_HEIGHT);
        ui.painter().rect_filled(
            Rect::from_min_size(ui.cursor().min, share),
            3.0,
            theme::accent(ui).gamma_multiply(0.22),
        );
        row(ui, RichText::new(label).small(), RichText::new(format!("{} ms", rounded(*time))).small());
    }
}
