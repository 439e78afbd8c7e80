//! The strip above the picture that leads a class through a lesson.

use egui::accesskit::Role;
use egui::{Color32, Rect, Sense, Ui, Vec2, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::buttons::IconButton;
use super::class::{choices, prose};
use super::shortcuts::{Action, Hint};
use super::state::{PanelContext, UiState};
use super::widgets::{self, RowEnd};
use super::{fonts, theme};
use crate::lesson::{Expect, Step};
use crate::playback::{Playback, Speed};
use crate::session::{LessonRun, Request, Session};

/// A window that is less tall than this has little room above the picture.
const TALL: f32 = 680.0;
const CAPTION_HEIGHT: f32 = 18.0;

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

/// Whether the lesson's words go in the side panel, to leave the picture its height.
pub(super) fn is_in_side_panel(context: &egui::Context, state: &UiState) -> bool {
    !state.is_presenting && context.content_rect().height() < TALL
}

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, lesson: &LessonRun) {
    ui.horizontal(|ui| heading(ui, cx, lesson));
    if !is_in_side_panel(ui.ctx(), cx.state) {
        let size = if ui.ctx().content_rect().height() < TALL { fonts::BODY } else { fonts::LARGE };
        show_words_in_a_row(ui, lesson, size);
        if !lesson.step().choices.is_empty() {
            choices::show(ui, cx, lesson, size);
        }
    }
}

/// Whether a step ends with something to show.
fn has_answer(step: &Step) -> bool {
    step.until.is_some() && (step.outcome.is_some() || !step.expected.is_empty())
}

pub(super) fn show_words_in_a_column(ui: &mut Ui, cx: &mut PanelContext<'_>, lesson: &LessonRun) {
    let (step, room) = (lesson.step(), vec2(ui.available_width() - theme::card(ui).total_margin().sum().x, 0.0));
    prose::label(ui, &step.say, fonts::regular(fonts::BODY));
    if let Some(text) = &step.ask {
        question(ui, text, room, fonts::BODY);
    }
    if !step.choices.is_empty() {
        choices::show(ui, cx, lesson, fonts::BODY);
    }
    if has_answer(step) {
        answer(ui, lesson, room, fonts::BODY);
    }
}

fn show_words_in_a_row(ui: &mut Ui, lesson: &LessonRun, size: f32) {
    let step = lesson.step();
    prose::label(ui, &step.say, fonts::regular(size));
    let has_answer = has_answer(step);
    let count = usize::from(step.ask.is_some()) + usize::from(has_answer);
    if count == 0 {
        return;
    }
    let chrome = theme::card(ui).total_margin().sum().x;
    let room = (ui.available_width() - (count - 1) as f32 * theme::GAP - count as f32 * chrome).max(80.0).floor();
    let question_width = if has_answer { (0.36 * room).floor() } else { room };
    let answer_width = if step.ask.is_some() { room - question_width } else { room };
    let height_of = |text: &Option<String>, width| {
        let layout = |text: &String| prose::layout(ui, text, fonts::regular(size), width);
        text.as_ref().map_or(0.0, |text| layout(text).size().y)
    };
    // The answer has its room from the start, so that the picture keeps its size when the answer comes.
    let finding_height = |expected: &Expect| {
        let values = if step.scenes.len() == 1 { "0.000 m" } else { "0.000 m on the left, 0.000 m on the right" };
        let likely = format!("{}, mean: {values}", expected.measure);
        ui.painter().layout(likely, fonts::bold(fonts::BODY), Color32::WHITE, answer_width).size().y + 1.0
    };
    let answer_height = height_of(&step.outcome, answer_width) + step.expected.iter().map(finding_height).sum::<f32>();
    let height = CAPTION_HEIGHT + answer_height.max(height_of(&step.ask, question_width)) + theme::TIGHT;
    ui.horizontal_top(|ui| {
        if let Some(text) = &step.ask {
            question(ui, text, vec2(question_width, height), size);
        }
        if has_answer {
            answer(ui, lesson, vec2(answer_width, height), size);
        }
    });
}

fn question(ui: &mut Ui, text: &str, room: Vec2, size: f32) {
    let caption = (Icon::CircleQuestionMark, "Predict", theme::accent(ui));
    card(ui, caption, room, |ui| _ = prose::label(ui, text, fonts::regular(size)));
}

fn answer(ui: &mut Ui, lesson: &LessonRun, room: Vec2, size: f32) {
    let Some(findings) = &lesson.findings else {
        let caption = (Icon::Hourglass, "Answer", ui.visuals().weak_text_color());
        return card(ui, caption, room, |ui| _ = ui.weak("It appears here when the step has run."));
    };
    let (caption, text) = if findings.iter().all(|finding| finding.is_as_expected) {
        ((Icon::CircleCheck, "Answer", theme::success(ui)), lesson.step().outcome.as_deref())
    } else {
        let text = "This run did not turn out as the lesson expects. Back restores the step's settings.";
        ((Icon::TriangleAlert, "Not as expected", theme::warning(ui)), Some(text))
    };
    card(ui, caption, room, |ui| {
        if let Some(text) = text {
            prose::label(ui, text, fonts::regular(size));
        }
        for finding in findings {
            ui.label(fonts::bold_text(&finding.words, fonts::BODY).color(caption.2));
        }
    });
}

fn card(ui: &mut Ui, (icon, caption, colour): (Icon, &str, Color32), room: Vec2, contents: impl FnOnce(&mut Ui)) {
    theme::card(ui).stroke((1.0, colour.gamma_multiply(0.6))).show(ui, |ui| {
        ui.vertical(|ui| {
            ui.set_width(room.x);
            ui.set_min_height(room.y);
            ui.spacing_mut().item_spacing = vec2(6.0, 1.0);
            ui.spacing_mut().interact_size.y = CAPTION_HEIGHT;
            ui.horizontal(|ui| {
                widgets::icon(ui, icon, 14.0, colour);
                ui.label(fonts::bold_text(caption, fonts::SMALL).color(colour));
            });
            contents(ui);
        })
    });
}

fn heading(ui: &mut Ui, cx: &mut PanelContext<'_>, lesson: &LessonRun) {
    let session = cx.session;
    let (onward, end) = (onward(session, lesson), RowEnd::new("end of the lesson's heading"));
    ui.set_min_height(30.0);
    ui.scope(|ui| {
        ui.set_max_width(end.room_before(ui));
        widgets::icon(ui, Icon::GraduationCap, 18.0, theme::accent(ui));
        let step = format!("Step {} of {}", lesson.number + 1, lesson.lesson.steps.len());
        ui.label(fonts::bold_text(step, fonts::BODY));
        progress(ui, session, lesson);
    });
    end.show(ui, |ui| {
        if !lesson.step().choices.is_empty() {
            choices::show_hands_button(ui, cx);
        }
        let requests = &mut *cx.requests;
        let back_button = ui.add(IconButton::new(Icon::ChevronLeft, "Back").framed());
        if back_button.hint("Start this step again, or go to the one before.", Action::LessonBack).clicked() {
            requests.push(back(session, lesson));
        }
        let (icon, label, help) = match onward {
            Onward::Run => (Icon::Play, "Run", "Find out."),
            Onward::Hurry => (Icon::FastForward, "Hurry", "Run at maximum speed to the end of the step."),
            Onward::Next | Onward::End => (Icon::ChevronRight, "Next", "Go to the next step."),
        };
        let button = IconButton::new(icon, label).primary().at_least(vec2(88.0, 30.0));
        if ui.add_enabled(onward != Onward::End, button).hint(help, Action::LessonForward).clicked() {
            requests.extend(forward(session, lesson));
        }
        let leave = ui.add(IconButton::icon_only(Icon::X, "Leave the lesson"));
        if leave.on_hover_text("Leave the lesson. The scene stays, to explore freely.").clicked() {
            requests.push(Request::LeaveLesson);
        }
    });
}

/// A short bar for each step, which fills as the step runs.
fn progress(ui: &mut Ui, session: &Session, lesson: &LessonRun) {
    let time = session.open.runs.left_to_right().into_iter().map(Playback::time).fold(f64::INFINITY, f64::min);
    let done = lesson.number as f32 + lesson.step().until.map_or(1.0, |until| (time / until).min(1.0) as f32);
    let steps = lesson.lesson.steps.len() as f32;
    let (place, response) =
        ui.allocate_exact_size(vec2(ui.available_width().clamp(0.0, 44.0 * steps), 6.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::ProgressIndicator, true, "Progress of the lesson"));
    let pitch = place.width() / steps;
    for step in 0..lesson.lesson.steps.len() {
        let bar = |share: f32| {
            Rect::from_min_size(place.min + vec2(step as f32 * pitch, 0.0), vec2((0.9 * pitch * share).max(6.0), 6.0))
        };
        ui.painter().rect_filled(bar(1.0), 3.0, ui.visuals().widgets.hovered.bg_fill);
        if done > step as f32 {
            ui.painter().rect_filled(bar((done - step as f32).min(1.0)), 3.0, theme::accent(ui));
        }
    }
}
