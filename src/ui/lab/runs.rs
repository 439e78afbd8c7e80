//! The list of runs, from which one is charted and any others are drawn over it.

use egui::text::LayoutJob;
use egui::{Button, ScrollArea, TextFormat, Ui, vec2};

use crate::bench::Results;
use crate::session::{ChartChange, Question, Request, Sweeps};
use crate::ui::{fonts, theme};

const OVERLAY_WIDTH: f32 = 84.0;

pub(super) fn show(ui: &mut Ui, sweeps: &Sweeps, requests: &mut Vec<Request>) {
    ui.weak(match sweeps.runs.len() {
        0 => "Every sweep that you run is kept here, so that you can compare it with the next.",
        _ => "Click a run to chart it. Tick others to draw them over it.",
    });
    show_file_button(ui, requests);
    theme::outline_fields(ui);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (index, run) in sweeps.runs.iter().enumerate().rev() {
            let (name, is_chosen) = (&run.results.name, sweeps.chosen == Some(index));
            ui.horizontal(|ui| {
                let width = (ui.available_width() - OVERLAY_WIDTH - theme::GAP).max(40.0);
                let words = describe(ui, &run.results, width - 2.0 * theme::GAP);
                let size = vec2(width, words.size().y + 2.0 * theme::TIGHT);
                let button = ui.add(Button::new("").selected(is_chosen).min_size(size)).accessible_name(name);
                ui.painter().galley(
                    button.rect.min + vec2(theme::GAP, theme::TIGHT),
                    words,
                    egui::Color32::PLACEHOLDER,
                );
                let mut is_overlaid = run.is_overlaid;
                let overlay = (!is_chosen)
                    .then(|| ui.checkbox(&mut is_overlaid, "Overlay").accessible_name(format!("Overlay {name}")));
                if button.gained_focus() {
                    button.scroll_to_me(None);
                }
                if button.on_hover_text(format!("{}\n{}", run.results.adapter, run.path.display())).clicked() {
                    requests.push(Request::ChangeChart(ChartChange::Choose(Some(index))));
                }
                if overlay.is_some_and(|overlay| overlay.changed()) {
                    requests.push(Request::ChangeChart(ChartChange::Overlay(index, is_overlaid)));
                }
            });
        }
    });
}

fn show_file_button(ui: &mut Ui, requests: &mut Vec<Request>) {
    let help = "Overlay the results.json of other machines. You can choose several at once.";
    if ui.button("Compare with…").on_hover_text(help).clicked() {
        requests.push(Request::Ask(Question::Results));
    }
}

/// The run's name, and under it what it varied and how many points it has.
fn describe(ui: &Ui, results: &Results, width: f32) -> std::sync::Arc<egui::Galley> {
    let subject = results.title.clone().unwrap_or_else(|| results.swept_titles().join(", "));
    let points = match results.rows.iter().filter(|row| row.outcome.is_ok()).count() {
        1 => "1 point".to_owned(),
        count => format!("{count} points"),
    };
    let mut job = LayoutJob::default();
    job.wrap.max_width = width;
    job.append(&results.name, 0.0, TextFormat::simple(fonts::bold(fonts::BODY), ui.visuals().strong_text_color()));
    let detail = if subject.is_empty() { format!("\n{points}") } else { format!("\n{subject} ({points})") };
    job.append(&detail, 0.0, TextFormat::simple(fonts::regular(fonts::SMALL), ui.visuals().weak_text_color()));
    ui.painter().layout_job(job)
}
