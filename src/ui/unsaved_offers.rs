//! Offering unsaved work back: a card in the side panel, and a list in the File menu.

use egui::{RichText, Ui};

use super::theme;
use crate::render::scripts::ordered;
use crate::session::{Change, Draft, Request, Session};

/// What the work is and how old it is, such as "Edits to Dam break" and "5 minutes ago".
fn describe(draft: &Draft) -> [String; 2] {
    let kind = match draft.heading.change {
        Change::Settings => "Settings for",
        Change::Edits => "Edits to",
    };
    let seconds = draft.written.elapsed().unwrap_or_default().as_secs();
    let age = match [(86_400, "day"), (3600, "hour"), (60, "minute")].into_iter().find(|(length, _)| seconds >= *length)
    {
        None => "just now".to_owned(),
        Some((length, unit)) if seconds < 2 * length => format!("1 {unit} ago"),
        Some((length, unit)) => format!("{} {unit}s ago", seconds / length),
    };
    [format!("{kind} \"{}\"", ordered(&draft.heading.title)), age]
}

pub(super) fn show_offers(ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
    for draft in &session.workspace.unsaved.offers {
        let offer = |ui: &mut Ui| {
            ui.set_width(ui.available_width());
            let [work, age] = describe(draft);
            ui.label(RichText::new(format!("Not saved: {work}.")).small()).on_hover_text(&draft.heading.origin);
            ui.horizontal(|ui| {
                if ui.button("Restore").on_hover_text("Open the scene with these changes.").clicked() {
                    requests.push(Request::Open(draft.path.clone()));
                }
                let hide = ui.button("Hide").on_hover_text("Stop offering this. It stays under File, Unsaved work.");
                // Here the age can grow without wrapping, which would move the controls under the card.
                ui.add(egui::Label::new(RichText::new(age).small().weak()).truncate());
                hide.clicked()
            })
            .inner
        };
        if theme::card(ui).stroke((1.0, theme::accent(ui))).show(ui, offer).inner {
            requests.push(Request::HideOffer(draft.path.clone()));
        }
    }
}

pub(super) fn show_menu(ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
    let drafts = session.workspace.unsaved.drafts();
    if drafts.is_empty() {
        ui.weak("Changes that you leave without saving are listed here.");
    }
    egui::ScrollArea::vertical().show(ui, |ui| {
        for draft in drafts {
            let button = ui.add(egui::Button::new(describe(&draft).join(", ")).wrap_mode(egui::TextWrapMode::Extend));
            if button.on_hover_text(&draft.heading.origin).clicked() {
                requests.push(Request::Open(draft.path));
            }
        }
    });
}
