//! The ready experiments as cards, which fill the lab unless it shows a chart.

use egui::text::LayoutJob;
use egui::{Button, ScrollArea, TextFormat, Ui, vec2};

use crate::bench::Experiment;
use crate::ui::{fonts, theme};

const LEAST_WIDTH: f32 = 210.0;
const MOST_COLUMNS: f32 = 3.0;

/// The course's questions come first, and then the experiments of the open `simulation`. Returns the one that was clicked.
pub(super) fn show<'a>(
    ui: &mut Ui,
    experiments: &'a [Experiment],
    chosen: Option<&Experiment>,
    simulation: &str,
) -> Option<&'a Experiment> {
    let (questions, others): (Vec<&Experiment>, Vec<_>) =
        experiments.iter().partition(|experiment| experiment.question.is_some());
    let mut families: Vec<_> = others.chunk_by(|a, b| a.simulation == b.simulation).collect();
    families.sort_by_key(|family| family[0].simulation != simulation);
    let titled = |family: &&[&Experiment]| crate::sims::entry(family[0].simulation).map_or("", |entry| entry.title);
    let groups = families.iter().map(|family| (titled(family), *family));
    let groups = std::iter::once(("The course's three questions", &questions[..])).chain(groups);
    let mut clicked = None;
    ui.weak("Choose an experiment, or add parameters on the left. Then run the sweep, and its chart grows here.");
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(theme::GAP);
        let columns = (ui.available_width() / LEAST_WIDTH).floor().clamp(1.0, MOST_COLUMNS);
        let width = (ui.available_width() / columns - theme::GAP).floor();
        for (title, family) in groups {
            ui.heading(title);
            for row in family.chunks(columns as usize) {
                ui.horizontal_top(|ui| clicked = show_row(ui, row, chosen, width).or(clicked));
            }
        }
    });
    clicked
}

fn show_row<'a>(
    ui: &mut Ui,
    row: &[&'a Experiment],
    chosen: Option<&Experiment>,
    width: f32,
) -> Option<&'a Experiment> {
    let words_of = |experiment: &&Experiment| {
        let mut job = LayoutJob::default();
        job.wrap.max_width = (width - 2.0 * theme::PADDING).max(20.0);
        let title = TextFormat::simple(fonts::bold(fonts::BODY), ui.visuals().strong_text_color());
        job.append(&format!("{}\n", experiment.question.as_ref().unwrap_or(&experiment.title)), 0.0, title);
        job.append(
            &experiment.about,
            0.0,
            TextFormat::simple(fonts::regular(fonts::SMALL), ui.visuals().weak_text_color()),
        );
        ui.painter().layout_job(job)
    };
    let words: Vec<_> = row.iter().map(words_of).collect();
    let height = words.iter().map(|words| words.size().y).fold(0.0, f32::max) + 2.0 * theme::PADDING;
    let (fill, edge) = (ui.visuals().window_fill, theme::edge(ui));
    let resting = &mut ui.visuals_mut().widgets.inactive;
    resting.weak_bg_fill = fill;
    resting.bg_stroke = edge;
    let mut clicked = None;
    for (&experiment, words) in row.iter().zip(words) {
        let card = Button::new("").selected(chosen == Some(experiment)).corner_radius(theme::CARD_RADIUS);
        let card = ui
            .add(card.min_size(vec2(width.max(0.0), height)))
            .accessible_name(experiment.question.as_ref().unwrap_or(&experiment.title));
        ui.painter().galley(card.rect.min + egui::Vec2::splat(theme::PADDING), words, egui::Color32::PLACEHOLDER);
        if card.gained_focus() {
            card.scroll_to_me(None);
        }
        clicked = clicked.or(card.clicked().then_some(experiment));
    }
    clicked
}
