//! Preparing and taking a class: the side panel's Lesson tab, a student's answers, and the menu of lessons.

mod answers;
pub(super) mod choices;
mod editor;
mod fields;
mod pages;
pub(super) mod prose;
mod step_form;

use egui::{Context, Frame, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use super::buttons::IconButton;
use super::side_panel::Tab;
use super::state::PanelContext;
use super::{fonts, lesson_strip, theme, widgets};
use crate::render::scripts::ordered;
use crate::session::class::{ClassFile, ClassRequest, Which};
use crate::session::{Question, Request};

#[derive(Default)]
pub(super) struct ClassPanel {
    /// The index of the step whose fields are shown.
    unfolded: Option<usize>,
    /// The index of the unfolded step, until it has been scrolled into view.
    to_reveal: Option<usize>,
    /// The index of a step that has just been asked for. It unfolds, and takes the keyboard, when it appears.
    new_step: Option<usize>,
    /// The session's count of calls to write, when the Lesson tab was last brought forward.
    calls_answered: u32,
    /// Whether the open scene was a step of a lesson in the last frame.
    had_lesson: bool,
    /// Whether a question's choices have counters.
    shows_hands: bool,
}

impl ClassPanel {
    fn unfold(&mut self, step: Option<usize>) {
        (self.unfolded, self.to_reveal) = (step, step);
    }
}

/// The requests about the class that this frame has made so far, latest first. A frame may be laid out twice, and a
/// field must then show what was typed into it the first time.
fn pending<'a>(cx: &'a PanelContext<'_>) -> impl Iterator<Item = &'a ClassRequest> {
    cx.requests.iter().rev().filter_map(|request| if let Request::Class(own) = request { Some(own) } else { None })
}

fn ask_for(cx: &mut PanelContext<'_>, file: ClassFile) {
    cx.requests.push(Request::Ask(Question::Class(file)));
}

/// Does what every frame needs, whichever panels are shown.
pub(super) fn follow(context: &Context, cx: &mut PanelContext<'_>) {
    fonts::borrow_from(&cx.state.desktop, context);
    let class = &cx.session.workspace.class;
    if let Some(seconds) = class.wanted_frame() {
        context.request_repaint_after_secs(seconds);
    }
    if std::mem::replace(&mut cx.state.class.calls_answered, class.calls_to_write) != class.calls_to_write {
        cx.state.side_panel.tab = Tab::Lesson;
    }
    let has_lesson = cx.session.open.lesson.is_some();
    if !std::mem::replace(&mut cx.state.class.had_lesson, has_lesson) && has_lesson {
        bring_words_forward(context, cx);
    }
    pages::show_dialog(context, cx);
}

/// In a low window, a lesson's words are under Explore.
fn bring_words_forward(context: &Context, cx: &mut PanelContext<'_>) {
    if lesson_strip::is_in_side_panel(context, cx.state) {
        cx.state.side_panel.tab = Tab::Explore;
    }
}

pub(super) fn show_menu_items(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    ui.menu_button("Lessons", |ui| {
        cx.requests.extend(ui.button("Write a lesson").clicked().then_some(Request::Class(ClassRequest::Write)));
        show_ways_to_edit(ui, cx);
        if let Some(run) = &cx.session.open.lesson {
            ui.separator();
            pages::show_kinds(ui, cx, Which::Open, &run.lesson.title);
            if ui.button("Save my report…").clicked() {
                ask_for(cx, ClassFile::Report(run.lesson.title.clone()));
            }
        }
        ui.separator();
        ui.menu_button("Unsaved lessons", |ui| show_drafts(ui, cx));
    });
}

fn show_ways_to_edit(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    if cx.session.open.lesson.is_some() && !cx.session.is_trying_lesson() {
        let edit =
            ui.button("Edit this lesson").on_hover_text("Change the lesson that is open, and save it as your own.");
        cx.requests.extend(edit.clicked().then_some(Request::Class(ClassRequest::EditOpenLesson)));
    }
    if ui.button("Edit a lesson's file…").clicked() {
        ask_for(cx, ClassFile::LessonToEdit);
    }
}

fn show_drafts(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let drafts = cx.session.workspace.class.drafts();
    if drafts.is_empty() {
        ui.weak("Lessons that you leave without saving are listed here, newest first.");
    }
    ScrollArea::vertical().show(ui, |ui| {
        for draft in drafts {
            if ui.button(ordered(&draft.heading.title)).clicked() {
                cx.requests.push(Request::Class(ClassRequest::Restore(draft.path)));
            }
        }
    });
}

fn show_offer(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some(draft) = &cx.session.workspace.class.offer else { return };
    theme::card(ui).stroke((1.0, theme::accent(ui))).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.small(format!("Not saved: the lesson \"{}\".", ordered(&draft.heading.title)));
        ui.horizontal(|ui| {
            if ui.button("Go on writing").clicked() {
                cx.requests.push(Request::Class(ClassRequest::Restore(draft.path.clone())));
            }
            let hide = ui.button("Not now").on_hover_text("It stays under File, Lessons, Unsaved lessons.");
            cx.requests.extend(hide.clicked().then_some(Request::Class(ClassRequest::HideOffer)));
        });
    });
}

pub(super) fn show_tab(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    match &cx.session.workspace.class.writer {
        Some(writer) => editor::show(ui, cx, writer),
        None => {
            let list = ScrollArea::vertical().id_salt("ways to begin").auto_shrink(false);
            list.show(ui, |ui| Frame::new().inner_margin(theme::GAP).show(ui, |ui| show_ways_to_begin(ui, cx)));
        }
    }
}

fn show_ways_to_begin(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    ui.spacing_mut().item_spacing.y = theme::GAP;
    show_offer(ui, cx);
    if let Some(run) = &cx.session.open.lesson {
        widgets::section(ui, Some(Icon::Printer), "Print this lesson", true, |ui| {
            ui.set_width(ui.available_width());
            prose::label(ui, &run.lesson.title, fonts::regular(fonts::BODY));
            fields::note(ui, run.lesson.facts());
            ui.horizontal(|ui| pages::show_kinds(ui, cx, Which::Open, &run.lesson.title));
        });
    }
    widgets::section(ui, Some(Icon::NotebookPen), "Your own lesson", true, |ui| {
        ui.label(
            "Set a scene up, add it as a step, and type a question. Save the steps as one file, or print a handout.",
        );
        let write = IconButton::new(Icon::Plus, "Write a lesson").primary().at_least(vec2(ui.available_width(), 30.0));
        cx.requests.extend(ui.add(write).clicked().then_some(Request::Class(ClassRequest::Write)));
        ui.horizontal_wrapped(|ui| show_ways_to_edit(ui, cx));
    });
}

/// The cards about lessons that come first under Explore.
pub(super) fn show_cards(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let class = &cx.session.workspace.class;
    if class.offer.is_none() && class.writer.is_none() && cx.session.open.lesson.is_none() {
        return;
    }
    ui.scope_builder(egui::UiBuilder::new().scope_id(egui::Id::unique("cards of the class")), |ui| {
        show_offer(ui, cx);
        if let Some(writer) = &class.writer {
            editor::add_step_button(ui, cx, writer);
        }
        if let Some(lesson) = &cx.session.open.lesson {
            if lesson_strip::is_in_side_panel(ui.ctx(), cx.state) {
                lesson_strip::show_words_in_a_column(ui, cx, lesson);
            }
            answers::show(ui, cx, lesson);
        }
    });
}
