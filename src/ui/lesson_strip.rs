//! The strip above the picture that leads a class through a lesson.

use egui::{Align, Button, Layout, ProgressBar, RichText, Ui, vec2};

use super::shortcuts::{Action, Hint};
use super::theme;
use crate::playback::{Playback, Speed};
use crate::session::{LessonRun, Request, Session};

/// What the forward button does now.
#[derive(Clone, Copy, PartialEq)]
enum Onward {
    Run,
    Hurry,
    Next,
    End,
}

fn onward(session: &Session, lesson: &LessonRun) -> Onward {
    let step = lesson.step();
    let is_unfinished = step.until.is_some() && lesson.findings.is_none();
    let has_begun = session.open.pacer.playing || session.open.rewind.times().len() > 1;
    if !session.open.pacer.playing && (is_unfinished || (step.until.is_none() && !has_begun && step.ask.is_some())) {
        Onward::Run
    } else if is_unfinished && session.open.pacer.speed != Speed::Maximum {
        Onward::Hurry
    } else if lesson.number + 1 < lesson.lesson.steps.len() {
        Onward::Next
    } else {
        Onward::End
    }
}

/// The request that a presenter's forward key makes.
pub(super) fn forward(session: &Session, lesson: &LessonRun) -> Option<Request> {
    match onward(session, lesson) {
        Onward::Run => Some(Request::Play(true)),
        Onward::Hurry => Some(Request::SetSpeed(Speed::Maximum)),
        Onward::Next => Some(Request::GoToLessonStep(lesson.number + 1)),
        Onward::End => None,
    }
}

/// The request to go back to the step's question, or from there to the step before.
pub(super) fn back(session: &Session, lesson: &LessonRun) -> Request {
    let has_run = lesson.step().ask.is_some() && !session.open.rewind.times().is_empty();
    Request::GoToLessonStep(if has_run { lesson.number } else { lesson.number.saturating_sub(1) })
}

pub(super) fn show(ui: &mut Ui, session: &Session, lesson: &LessonRun, requests: &mut Vec<Request>) {
    ui.add_space(6.0);
    ui.horizontal(|ui| heading(ui, session, lesson, requests));
    let (step, large) = (lesson.step(), |text: &str| RichText::new(text).size(17.0));
    // Room for the outcome, so that the picture seldom changes size when it comes.
    ui.set_min_height(if step.outcome.is_some() { 112.0 } else { 0.0 });
    ui.label(large(&step.say));
    match (&lesson.findings, &step.ask) {
        (Some(findings), _) => {
            if findings.iter().all(|finding| finding.is_as_expected) {
                if let Some(outcome) = &step.outcome {
                    ui.label(large(outcome).color(theme::accent(ui)));
                }
            } else {
                let text = "This run did not turn out as the lesson expects. Back restores the step's settings.";
                ui.label(large(text).color(theme::warning(ui)));
            }
            let words: Vec<&str> = findings.iter().map(|finding| finding.words.as_str()).collect();
            ui.label(RichText::new(words.join("   ·   ")).strong());
        }
        (None, Some(question)) => _ = ui.label(large(&format!("Predict: {question}")).color(theme::accent(ui))),
        (None, None) => {}
    }
    ui.add_space(4.0);
}

fn heading(ui: &mut Ui, session: &Session, lesson: &LessonRun, requests: &mut Vec<Request>) {
    let onward = onward(session, lesson);
    let until = lesson.step().until.filter(|_| lesson.findings.is_none());
    let title = format!("{}: step {} of {}", lesson.lesson.title, lesson.number + 1, lesson.lesson.steps.len());
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if ui.button("Leave the lesson").on_hover_text("Keep the scene, and explore it freely.").clicked() {
            requests.push(Request::LeaveLesson);
        }
        let (label, help) = match onward {
            Onward::Run => ("Run", "Find out."),
            Onward::Hurry => ("Hurry", "Run at maximum speed to the end of the step."),
            Onward::Next | Onward::End => ("Next", "Go to the next step."),
        };
        let button = Button::new(label).selected(true).min_size(vec2(64.0, 0.0));
        if ui.add_enabled(onward != Onward::End, button).hint(help, Action::LessonForward).clicked() {
            requests.extend(forward(session, lesson));
        }
        if ui.button("Back").hint("Start this step again, or go to the one before.", Action::LessonBack).clicked() {
            requests.push(back(session, lesson));
        }
        if let Some(until) = until {
            let done = session.open.runs.left_to_right().into_iter().map(Playback::time).fold(until, f64::min) / until;
            let bar = ui.add(ProgressBar::new(done as f32).desired_width(90.0).desired_height(8.0));
            bar.widget_info(|| {
                egui::WidgetInfo::labeled(egui::accesskit::Role::ProgressIndicator, true, "Progress of the step")
            });
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(title).weak()).truncate())
        });
    });
}
