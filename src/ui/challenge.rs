//! A challenge: its card in the side panel, its verdict over the picture, and the menu that lists the challenges.

use egui::{Align2, Color32, Rect, RichText, Sides, Ui, vec2};
use lucide_icons::Icon;

use super::buttons::{self, IconButton};
use super::state::PanelContext;
use super::{fonts, theme, units, widgets};
use crate::session::Request;
use crate::sims::{Challenge, Verdict};
use crate::words::{grouped, rounded};

/// The names of the built-in challenges start with this.
const NAME_PREFIX: &str = "save-";
const METER_HEIGHT: f32 = 6.0;
const BUTTON_HEIGHT: f32 = 36.0;
/// The size of the verdict over the picture, as a share of the picture's width.
const VERDICT_SHARE: f32 = 0.05;

/// The verdict's icon, words and colour, once there is a verdict.
fn verdict(ui: &Ui, challenge: &Challenge) -> Option<(Icon, &'static str, Color32)> {
    match challenge.verdict {
        Verdict::Undecided => None,
        Verdict::Won => Some((Icon::Trophy, "Challenge won!", theme::success(ui))),
        Verdict::Lost if challenge.spent > challenge.budget => Some((Icon::CircleX, "Over budget", theme::warning(ui))),
        Verdict::Lost => Some((Icon::CircleX, "Challenge lost", theme::warning(ui))),
    }
}

pub(super) fn show_card(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let playback = cx.session.playback();
    let Some(challenge) = playback.simulation().challenge() else { return };
    widgets::section(ui, Some(Icon::Trophy), "Challenge", true, |ui| {
        ui.label(fonts::bold_text(&challenge.goal, fonts::BODY));
        let Challenge { budget, spent, unit, buildings, buildings_flooded: flooded, may_flood, .. } = challenge;
        let state = |is_broken| if is_broken { theme::warning(ui) } else { theme::success(ui) };
        let colours = [state(spent > budget), state(flooded > may_flood), ui.visuals().weak_text_color()];
        let built = format!("{} of {} {unit}", rounded(spent), rounded(budget));
        meter(ui, "Budget used", built, spent / budget, colours[0]);
        let dry = buildings.saturating_sub(flooded);
        let needed = buildings.saturating_sub(may_flood);
        let houses = format!("{} of {}, need {}", grouped(dry), grouped(buildings), grouped(needed));
        meter(ui, "Houses dry", houses, f64::from(dry) / f64::from(buildings), colours[1]);
        let time_left = units::time(challenge.time_left, playback.entry);
        meter(ui, "Time left", time_left, challenge.time_left / challenge.time_limit, colours[2]);
        ui.add_space(theme::TIGHT);
        next_step(ui, cx, ui.available_width());
        if let Some((_, words, colour)) = verdict(ui, &challenge) {
            ui.label(fonts::bold_text(words, fonts::FIGURE).color(colour));
            ui.label(&challenge.reason);
        }
        if challenge.verdict == Verdict::Lost {
            let hint = "What you built stays for the next try. Click a wall with Look to move it or change its height.";
            ui.label(RichText::new(hint).small().weak());
        }
    });
}

/// A figure above a bar that is filled to this share.
fn meter(ui: &mut Ui, label: &str, figure: String, share: f64, colour: Color32) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 18.0;
        let figure = |ui: &mut Ui| ui.label(fonts::bold_text(figure, fonts::BODY));
        Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(RichText::new(label).weak()), figure);
        let (_, bar) = ui.allocate_space(vec2(ui.available_width(), METER_HEIGHT));
        ui.painter().rect_filled(bar, 0.5 * METER_HEIGHT, ui.visuals().widgets.inactive.bg_fill);
        if share > 0.0 {
            let filled = bar.with_max_x(bar.left() + bar.width() * share.min(1.0) as f32);
            ui.painter().rect_filled(filled, 0.5 * METER_HEIGHT, colour);
        }
    });
}

/// The button that starts the test, or that goes back to building.
fn next_step(ui: &mut Ui, cx: &mut PanelContext<'_>, width: f32) {
    let has_started = cx.session.playback().steps() > 0;
    let (icon, label, help) = match has_started {
        false => (Icon::Play, "Start the test", "Let the water come. Build first: nothing is refunded during a test."),
        true => (Icon::RotateCcw, "Try again", "Go back to the start, and pause there. What you have built stays."),
    };
    if ui.add(IconButton::new(icon, label).primary().at_least(vec2(width, BUTTON_HEIGHT))).on_hover_text(help).clicked()
    {
        cx.state.deselect();
        // A restart also refills any water that a wall has displaced and then left.
        cx.requests.extend([Request::Restart, Request::Play(!has_started)]);
    }
}

/// Shows the verdict in large letters at the top of the picture, and returns whether there is one. Before the test
/// starts, only the card shows it, since the player needs the picture to put things right.
pub(super) fn show_verdict(ui: &Ui, cx: &mut PanelContext<'_>, picture: Rect) -> bool {
    let playback = cx.session.playback();
    let Some(challenge) = playback.simulation().challenge().filter(|_| playback.steps() > 0) else { return false };
    let Some((icon, words, colour)) = verdict(ui, &challenge) else { return false };
    let size = (VERDICT_SHARE * picture.width()).clamp(fonts::FIGURE, 72.0).round();
    widgets::floating("verdict", Align2::CENTER_TOP, picture).show(ui.ctx(), |ui| {
        theme::floating_card(ui).stroke((2.0, colour)).inner_margin(vec2(2.0 * theme::PADDING, theme::PADDING)).show(
            ui,
            |ui| {
                ui.set_width((11.5 * size).min(picture.width() - 6.0 * theme::PADDING).max(60.0));
                ui.vertical_centered(|ui| {
                    let mut job = egui::text::LayoutJob::default();
                    let format = |font| egui::TextFormat {
                        valign: egui::Align::Center,
                        ..egui::TextFormat::simple(font, colour)
                    };
                    job.append(&icon.unicode().to_string(), 0.0, format(fonts::icons(size)));
                    job.append(words, 0.3 * size, format(fonts::bold(size)));
                    ui.label(job).accessible_name(words);
                    ui.label(RichText::new(&challenge.reason).size((0.4 * size).round().max(fonts::BODY)));
                    // The side panel has this button too, but full screen does not.
                    if cx.state.is_presenting {
                        next_step(ui, cx, ui.available_width());
                    }
                });
            },
        )
    });
    true
}

/// A button whose menu opens any of the built-in challenges.
pub(super) fn show_menu(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let button = ui.add(IconButton::new(Icon::Trophy, "Challenges").framed().low());
    buttons::menu(&button.on_hover_text("Save houses from a flood, a tsunami or a storm, on a budget.")).show(|ui| {
        for card in cx.state.gallery.cards.iter().filter(|card| card.name.starts_with(NAME_PREFIX)) {
            let title = units::in_words(card.title.trim_start_matches("Challenge: "));
            cx.requests.extend(ui.button(title).clicked().then(|| Request::Open(card.name.into())));
        }
    });
}
