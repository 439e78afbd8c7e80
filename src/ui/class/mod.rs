//! Preparing a class.

use egui::{Context, Ui};

use super::lesson_strip;
use super::state::PanelContext;
use crate::session::class::ClassFile;
use crate::session::{Question, Request};

#[derive(Default)]
pub(super) struct ClassPanel {}

impl ClassPanel {
    pub(super) fn forget_textures(&mut self) {}
}

pub(super) fn follow(_context: &Context, _cx: &mut PanelContext<'_>) {}

pub(super) fn show_menu_items(_ui: &mut Ui, _cx: &mut PanelContext<'_>) {}

pub(super) fn show_tab(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    cx.requests.extend(ui.button("Open a lesson…").clicked().then_some(Request::Ask(Question::Class(ClassFile))));
}

/// The cards of a lesson under Explore.
pub(super) fn show_cards(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    if let Some(lesson) = &cx.session.open.lesson
        && lesson_strip::is_in_side_panel(ui, cx.state)
    {
        lesson_strip::show_words_in_a_column(ui, lesson);
    }
}
