//! The card in which a student writes predictions and notes, and saves them as a report.

use egui::Ui;
use lucide_icons::Icon;

use super::{ask_for, fields, pending};
use crate::lesson::pages::Answers;
use crate::session::class::{ClassFile, ClassRequest};
use crate::session::{LessonRun, Request};
use crate::ui::buttons::IconButton;
use crate::ui::state::PanelContext;
use crate::ui::widgets;

/// The answers to the present step, with any change that this frame has asked for.
pub(super) fn present(cx: &PanelContext<'_>, lesson: &LessonRun) -> Answers {
    let asked = pending(cx).find_map(|request| if let ClassRequest::Answer(new) = request { Some(new) } else { None });
    asked
        .or(cx.session.notebook().map(|notebook| &notebook.entries[lesson.number].answers))
        .cloned()
        .unwrap_or_default()
}

pub(super) fn request(cx: &mut PanelContext<'_>, lesson: &LessonRun, answers: Answers) {
    if answers != present(cx, lesson) {
        // It goes before any request for another step, so that it stays with its own.
        cx.requests.retain(|request| !matches!(request, Request::Class(ClassRequest::Answer(_))));
        cx.requests.insert(0, Request::Class(ClassRequest::Answer(answers)));
    }
}

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, lesson: &LessonRun) {
    widgets::section(ui, Some(Icon::PencilLine), "My answers", false, |ui| {
        let mut answers = present(cx, lesson);
        ui.push_id(lesson.number, |ui| {
            if lesson.step().ask.is_some() {
                fields::paragraph(ui, "My prediction", "What will happen, and why?", &mut answers.prediction);
            }
            fields::paragraph(ui, "My notes", "What did you see?", &mut answers.notes);
        });
        request(cx, lesson, answers);

        let signed =
            pending(cx).find_map(|request| if let ClassRequest::Sign(new) = request { Some(new) } else { None });
        let mut name = signed.unwrap_or(&cx.session.workspace.class.student).clone();
        if fields::line(ui, "My name", "For the top of the report", &mut name).changed() {
            cx.requests.push(Request::Class(ClassRequest::Sign(name)));
        }
        ui.horizontal(|ui| {
            let save = ui.add(IconButton::new(Icon::FileText, "Save my report…").framed());
            if save.on_hover_text("Save your answers and results for every step, as one page to hand in.").clicked() {
                ask_for(cx, ClassFile::Report(lesson.lesson.title.clone()));
            }
            let keep = ui.add(IconButton::icon_only(Icon::ImagePlus, "Put this picture in the report").framed());
            let help = "Put this picture and these results in the report. The end of a step goes in by itself.";
            cx.requests.extend(keep.on_hover_text(help).clicked().then_some(Request::Class(ClassRequest::Observe)));
        });
    });
}
