//! Asking for a handout, following it as it is made, and opening a saved page to print it.

use egui::{Context, Id, Modal, ProgressBar, Ui};
use lucide_icons::Icon;

use super::ask_for;
use crate::lesson::pages::Handout;
use crate::platform::file_manager;
use crate::session::Request;
use crate::session::class::{ClassFile, ClassRequest, Which};
use crate::ui::buttons::IconButton;
use crate::ui::state::PanelContext;
use crate::ui::theme;

/// A button for each kind of handout.
pub(super) fn show_kinds(ui: &mut Ui, cx: &mut PanelContext<'_>, which: Which, title: &str) {
    for (kind, label, help) in [
        (Handout::Questions, "Handout…", "Each step's picture and question, with room for answers."),
        (Handout::AnswerKey, "Answer key…", "Each step is played to its end, and shown with its answer."),
    ] {
        if ui.button(label).on_hover_text(help).clicked() {
            ask_for(cx, ClassFile::Handout(which, kind, title.to_owned()));
        }
    }
}

/// The dialog that is shown while a handout is made, and once a handout or a report has been saved.
pub(super) fn show_dialog(context: &Context, cx: &mut PanelContext<'_>) {
    let class = &cx.session.workspace.class;
    if class.printing.is_none() && class.page.is_none() {
        return;
    }
    let modal = Modal::new(Id::unique("page")).frame(theme::dialog(context)).show(context, |ui| {
        ui.set_width((context.content_rect().width() - 60.0).clamp(100.0, 380.0));
        ui.spacing_mut().item_spacing.y = theme::PADDING;
        let Some(path) = &class.page else {
            let is_key = class.printing.as_ref().is_some_and(|printing| printing.kind == Handout::AnswerKey);
            ui.heading(if is_key { "Playing each step for the answer key" } else { "Drawing the handout's pictures" });
            ui.add(
                ProgressBar::new(class.printing.as_ref().map_or(0.0, |printing| printing.progress())).show_percentage(),
            );
            return ui.button("Cancel").clicked() || ui.input(|input| input.key_pressed(egui::Key::Escape));
        };
        ui.heading("Ready to print or hand in");
        let name = file_manager::name_of(path);
        ui.label(format!("It is saved as {name}. Any browser can show it, print it, or save it as a PDF."));
        let buttons = |ui: &mut Ui| {
            let open =
                ui.add(IconButton::new(Icon::Printer, "Open in the browser").primary().at_least([190.0, 30.0].into()));
            if open.clicked() {
                cx.requests.extend(cx.state.desktop.open(path).err().map(Request::Refuse));
            }
            ui.add(IconButton::new(Icon::Check, "Done").framed()).clicked() || open.clicked()
        };
        ui.horizontal(buttons).inner
    });
    // A stray click must not end a long job.
    if modal.inner || (class.page.is_some() && modal.should_close()) {
        cx.requests.push(Request::Class(ClassRequest::DismissPage));
    }
}
