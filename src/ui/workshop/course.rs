//! The list of the course's exercises, and the heading and the hint of the one that is open.

use egui::{Label, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use super::ask;
use super::status::Sign;
use crate::platform::files::IS_THE_USERS_DISK;
use crate::session::{Workshop, WorkshopRequest};
use crate::sims::{Exercise, exercises};
use crate::ui::buttons::IconButton;
use crate::ui::state::PanelContext;
use crate::ui::{fonts, theme, widgets};
use crate::workshop::{Verdict, number_of};

/// The cursor starts at the first line that has one of these, which is where a skeleton wants its code.
const BLANKS: [&str; 2] = ["Your code goes here", "Change this line"];

fn numbered_title(exercise: &Exercise) -> String {
    format!("{}. {}", number_of(exercise), exercise.title)
}

pub(super) fn next_after(exercise: &Exercise) -> Option<&'static Exercise> {
    exercises().nth(number_of(exercise))
}

pub(super) fn open(cx: &mut PanelContext<'_>, exercise: &'static Exercise) {
    let lines = cx.session.workspace.workshop.folder.text(exercise.files.skeleton).lines();
    let blank = (1..).zip(lines).find(|(_, line)| BLANKS.iter().any(|blank| line.contains(blank)));
    cx.state.workshop.blank_line = blank.map(|(line, _)| line);
    cx.state.workshop.shows_hint = false;
    ask(cx, WorkshopRequest::OpenExercise(exercise));
}

pub(super) fn show_list(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let workshop = &cx.session.workspace.workshop;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        super::status::show_if_switched_off(ui, cx);
        ui.label(
            "Build the flock's neighbour search yourself, in WGSL. Shoal runs each kernel in the picture, checks it against \
             the CPU, and times it against its own.",
        );
        for exercise in exercises() {
            let (icon, colour, state) = if workshop.solved.contains(exercise.name) {
                (Icon::CircleCheck, theme::success(ui), "Solved")
            } else if workshop.folder.is_changed(exercise.files.skeleton) {
                (Icon::PencilLine, theme::accent(ui), "Continue")
            } else {
                (Icon::CircleDashed, ui.visuals().weak_text_color(), "Start")
            };
            theme::card(ui).show(ui, |ui| {
                let describe = |ui: &mut Ui| {
                    widgets::icon(ui, icon, 20.0, colour);
                    ui.vertical(|ui| {
                        ui.spacing_mut().item_spacing.y = 0.0;
                        ui.label(fonts::bold_text(numbered_title(exercise), fonts::BODY));
                        ui.add(Label::new(egui::RichText::new(exercise.summary).weak()).truncate());
                    });
                };
                let button = IconButton::new(Icon::ChevronRight, state).framed().at_least(vec2(104.0, 30.0));
                let button = |ui: &mut Ui| ui.add(button).accessible_name(format!("Open {}", exercise.title)).clicked();
                if egui::Sides::new().height(36.0).shrink_left().show(ui, describe, button).1 {
                    open(cx, exercise);
                }
            });
        }
        let mut everywhere = workshop.uses_answers_everywhere;
        let help = "Your answers then take the place of Shoal's own kernels, in every scene and in the lab.";
        if ui.checkbox(&mut everywhere, "Use my answers in every scene").on_hover_text(help).changed() {
            ask(cx, WorkshopRequest::UseAnswersEverywhere(everywhere));
        }
        let place = if IS_THE_USERS_DISK { workshop.folder.path().to_string_lossy() } else { "this browser".into() };
        ui.weak(format!("Your work is saved as you type, in {place}"));
    });
}

pub(super) fn show_heading(ui: &mut Ui, cx: &mut PanelContext<'_>, exercise: &'static Exercise) {
    let previous = number_of(exercise).checked_sub(2).and_then(|index| exercises().nth(index));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (other, icon, label) in [
            (previous, Icon::ChevronLeft, "Previous exercise"),
            (next_after(exercise), Icon::ChevronRight, "Next exercise"),
        ] {
            let is_clicked =
                ui.add_enabled(other.is_some(), IconButton::icon_only(icon, label)).on_hover_text(label).clicked();
            other.filter(|_| is_clicked).into_iter().for_each(|other| open(cx, other));
        }
        ui.add_space(theme::TIGHT);
        ui.add(Label::new(fonts::bold_text(numbered_title(exercise), fonts::LARGE)).truncate());
    });
}

/// The hint is about the method until the answer is right, and then about speed.
pub(super) fn show_hint(ui: &mut Ui, workshop: &Workshop, exercise: &Exercise) {
    let is_right = workshop.verdict.as_ref().is_some_and(Verdict::has_passed);
    let (title, hint) = if is_right { ("To make it faster", exercise.speed_hint) } else { ("Hint", exercise.hint) };
    Sign::new(Icon::Lightbulb, theme::accent(ui), title).card(ui, |_| (), |ui| _ = ui.label(hint));
}
