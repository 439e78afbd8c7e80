//! The table of a race against the original.

use egui::{Align, Grid, Layout, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use super::status::Sign;
use crate::session::Workshop;
use crate::ui::buttons::IconButton;
use crate::ui::{fonts, messages, theme};
use crate::workshop::{RaceResult, Standing, Verdict};

/// In points. A table whose columns would be narrower scrolls sideways.
const NARROWEST_COLUMN: f32 = 124.0;

pub(super) fn show(ui: &mut Ui, workshop: &Workshop, race: &RaceResult) {
    let (icon, colour) = match race.standing() {
        Standing::Faster => (Icon::Trophy, theme::success(ui)),
        Standing::Level => (Icon::Equal, theme::success(ui)),
        Standing::Slower => (Icon::Timer, theme::accent(ui)),
    };
    // Speed is nothing to be praised for while the result may be wrong.
    let is_right = workshop.verdict.as_ref().is_some_and(Verdict::has_passed);
    let (icon, colour) = if is_right { (icon, colour) } else { (Icon::Timer, ui.visuals().weak_text_color()) };
    let copy = |ui: &mut Ui| {
        let button = ui.add(IconButton::icon_only(Icon::Copy, "Copy the times").low());
        button.on_hover_text("Copy the times and the verdict as Markdown, for a report.").clicked()
    };
    let body = |ui: &mut Ui| {
        ui.label(race.times_in_words());
        let width = (ui.available_width() / (1 + race.names.len()) as f32).max(NARROWEST_COLUMN);
        ScrollArea::horizontal().show(ui, |ui| show_table(ui, race, width));
    };
    if Sign::new(icon, colour, race.headline()).card(ui, copy, body) {
        let record = workshop.record().map(|record| record.markdown()).unwrap_or_default();
        ui.ctx().copy_text(format!("{}\n{record}", race.markdown()));
        messages::confirm(ui.ctx(), "Copied the times");
    }
}

fn show_table(ui: &mut Ui, race: &RaceResult, width: f32) {
    let to_the_right =
        |ui: &mut Ui, text: RichText| ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(text));
    let grid = Grid::new("race").spacing([0.0, 1.0]).min_row_height(16.0).min_col_width(width).max_col_width(width);
    grid.show(ui, |ui| {
        let help = "Each time is the median of seven turns. The spread leaves out the fastest and the slowest.";
        ui.weak("Pass").on_hover_text(help);
        race.names.iter().for_each(|name| _ = to_the_right(ui, RichText::new(*name).weak()));
        ui.end_row();
        for (pass, times) in &race.rows {
            let styled =
                |text: String| if race.is_deciding(pass) { fonts::bold_text(text, fonts::BODY) } else { text.into() };
            ui.label(styled(pass.clone()));
            for time in times {
                to_the_right(ui, styled(time.map(|time| time.to_string()).unwrap_or_default()));
            }
            ui.end_row();
        }
    });
}
