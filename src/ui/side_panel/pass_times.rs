//! The GPU's time in each pass of a step and of a picture, and the bandwidth that a step's passes reach.

use egui::{Align, Label, Layout, Rect, RichText, Sides, Ui, UiBuilder, vec2};

use crate::gpu::{HOW_BYTES_ARE_COUNTED, PassBytes, PassTimes};
use crate::ui::shortcuts::{Action, Hint};
use crate::ui::state::PanelContext;
use crate::ui::{fonts, theme};
use crate::words::{grouped, in_words, rounded};

const ROW_HEIGHT: f32 = 16.0;
/// Where the columns end, as shares of the width: the pass, its time, its bytes and its bandwidth.
const COLUMN_ENDS: [f32; 4] = [0.33, 0.52, 0.79, 0.98];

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
    let (bytes, copy) = (&session.insight.bytes, session.insight.copy_bandwidth());
    show_step(ui, &timings.step, bytes, copy);
    if let Some(copy) = copy.filter(|_| !bytes.0.is_empty()) {
        let heading = ["A plain copy", "", "", &rounded(copy)].map(|words| RichText::new(words).small().weak());
        row(ui, heading).on_hover_text("The bandwidth of a copy between two large buffers on this adapter.");
    }
    ui.add_space(theme::TIGHT);
    show_picture(ui, &timings.drawing);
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

/// A row for each pass. The bar behind its time is its share of the whole, and the bar behind its bandwidth is its
/// share of a copy's.
fn show_step(ui: &mut Ui, times: &PassTimes, bytes: &PassBytes, copy: Option<f64>) {
    let [moved, rate] = if bytes.0.is_empty() { ["", ""] } else { ["Least bytes", "GB/s"] };
    let heading = row(ui, ["A step", &total_of(times), moved, rate].map(|words| fonts::bold_text(words, fonts::SMALL)));
    if !bytes.0.is_empty() {
        heading.on_hover_text(HOW_BYTES_ARE_COUNTED);
    }
    for (pass, time) in &times.0 {
        let reached = bytes.bandwidth(pass, times);
        bar(ui, [0.0, COLUMN_ENDS[1]], time / times.total(), theme::accent(ui));
        if let Some((reached, copy)) = reached.zip(copy) {
            bar(ui, [COLUMN_ENDS[1] + 0.03, 1.0], reached.gigabytes_per_second / copy, theme::left_side(ui));
        }
        let [moved, rate] =
            reached.map(|reached| [reached.moved(), rounded(reached.gigabytes_per_second)]).unwrap_or_default();
        let cells = [in_words(pass), format!("{} ms", rounded(*time)), moved, rate];
        let response = row(ui, cells.map(|cell| RichText::new(cell).small()));
        if let Some(reached) = reached {
            response.on_hover_text(format!("{}.\n{HOW_BYTES_ARE_COUNTED}", reached.in_words(copy)));
        }
    }
}

/// A picture has many passes and no count of bytes, so they go in two columns.
fn show_picture(ui: &mut Ui, times: &PassTimes) {
    row(ui, ["A picture", &total_of(times), "", ""].map(|words| fonts::bold_text(words, fonts::SMALL)));
    ui.columns(2, |columns| {
        for (ui, passes) in columns.iter_mut().zip(times.0.chunks(times.0.len().div_ceil(2).max(1))) {
            for (pass, time) in passes {
                bar(ui, [0.0, 1.0], time / times.total(), theme::accent(ui));
                let [name, time] =
                    [in_words(pass), format!("{} ms", rounded(*time))].map(|cell| RichText::new(cell).small());
                Sides::new().spacing(theme::TIGHT).shrink_left().truncate().show(
                    ui,
                    |ui| ui.label(name),
                    |ui| ui.label(time),
                );
            }
        }
    });
}

fn total_of(times: &PassTimes) -> String {
    if times.0.is_empty() { String::new() } else { format!("{} ms", rounded(times.total())) }
}

/// Paints a bar behind the next row. It fills a `share` of the room between two shares of the row's width.
fn bar(ui: &Ui, [from, to]: [f32; 2], share: f64, colour: egui::Color32) {
    let corner = ui.cursor().min + vec2(from * ui.available_width(), 0.0);
    let size = vec2((to - from) * ui.available_width() * share.min(1.0) as f32, ROW_HEIGHT);
    ui.painter().rect_filled(Rect::from_min_size(corner, size), 3.0, colour.gamma_multiply(0.22));
}

fn row(ui: &mut Ui, cells: [RichText; 4]) -> egui::Response {
    let (place, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), egui::Sense::hover());
    for (column, (cell, end)) in
        cells.into_iter().zip(COLUMN_ENDS).enumerate().filter(|(_, (cell, _))| !cell.is_empty())
    {
        let layout =
            if column == 0 { Layout::left_to_right(Align::Center) } else { Layout::right_to_left(Align::Center) };
        let room = place.with_max_x(place.left() + end * place.width());
        ui.new_child(UiBuilder::new().max_rect(room).layout(layout)).add(Label::new(cell).truncate());
    }
    response
}
