//! Opening a link: by pasting it anywhere, or in the dialog that the File menu opens.

use egui::{Context, Event, Id, Key, Modal, TextEdit};
use lucide_icons::Icon;

use super::buttons::IconButton;
use super::state::PanelContext;
use super::{messages, theme};
use crate::session::{Request, is_link};

#[derive(Default)]
pub(super) struct Links {
    /// The text in the dialog, while that is open.
    pub(super) typed: Option<String>,
    /// A link that goes to the clipboard in the next frame.
    pub(super) copied: Option<String>,
}

pub(super) fn show(context: &Context, cx: &mut PanelContext<'_>) {
    if let Some(link) = cx.state.links.copied.take() {
        context.copy_text(link);
        messages::confirm(context, "Copied the link");
    }
    let Some(typed) = &mut cx.state.links.typed else {
        let pasted = |event: &Event| match event {
            Event::Paste(text) if is_link(text) => Some(Request::Open(text.into())),
            _ => None,
        };
        if !context.text_edit_focused() {
            cx.requests.extend(context.input(|input| input.events.iter().find_map(pasted)));
        }
        return;
    };
    let modal = Modal::new(Id::unique("link")).frame(theme::dialog(context)).show(context, |ui| {
        ui.set_width((context.content_rect().width() - 60.0).clamp(100.0, 460.0));
        ui.spacing_mut().item_spacing.y = theme::PADDING;
        let heading = ui.heading("Open a link");
        let field = TextEdit::singleline(typed).hint_text("Paste a link to a scene or a lesson");
        ui.add(field.desired_width(f32::INFINITY)).labelled_by(heading.id).request_focus();
        ui.horizontal(|ui| {
            let open = ui.add_enabled(is_link(typed), IconButton::new(Icon::Link, "Open").primary());
            let is_chosen = open.clicked() || (open.enabled() && ui.input(|input| input.key_pressed(Key::Enter)));
            cx.requests.extend(is_chosen.then(|| Request::Open(typed.as_str().into())));
            ui.add(IconButton::new(Icon::X, "Cancel").framed()).clicked() || is_chosen
        })
        .inner
    });
    if modal.inner || modal.should_close() {
        cx.state.links.typed = None;
    }
}
