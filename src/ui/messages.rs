//! Messages, which appear in a corner of the picture.

use egui::{Align2, Color32, Context, Id, Rect, Ui};
use lucide_icons::Icon;

use super::buttons::IconButton;
use super::{fonts, theme, widgets};
use crate::platform::file_manager;
use crate::session::{MessageKind, Request, Session, Share};

const MOST_WIDTH: f32 = 420.0;
/// The seconds for which a confirmation is shown.
const CONFIRMED_FOR: f64 = 3.0;

/// Says that something which the panels did by themselves, such as copying, has worked.
#[derive(Clone, Copy)]
struct Confirmation {
    text: &'static str,
    until: f64,
}

pub(super) fn confirm(context: &Context, text: &'static str) {
    let until = context.input(|input| input.time) + CONFIRMED_FOR;
    context.data_mut(|data| data.insert_temp(Id::unique("confirmation"), Confirmation { text, until }));
    context.request_repaint();
}

pub(super) fn show(ui: &Ui, session: &Session, requests: &mut Vec<Request>, over: Rect) {
    let now = ui.input(|input| input.time);
    let confirmation = ui.data(|data| data.get_temp::<Confirmation>(Id::unique("confirmation")));
    let confirmation = confirmation.filter(|confirmation| confirmation.until > now);
    if confirmation.is_none() && session.message().is_none() {
        return;
    }
    let seconds_left = session.message().map_or(1.0, |message| message.seconds_left.min(1.0));
    ui.ctx().request_repaint_after_secs(seconds_left as f32);
    let area = widgets::floating("message", Align2::RIGHT_BOTTOM, over).order(egui::Order::Foreground);
    area.show(ui.ctx(), |ui| {
        let (done, width) = ((Icon::CircleCheck, theme::success(ui)), (over.width() - 130.0).clamp(60.0, MOST_WIDTH));
        if let Some(confirmation) = confirmation {
            card(ui, done, confirmation.text, width, |_| {});
        }
        let Some(message) = session.message() else { return };
        let sign = match message.kind {
            MessageKind::Notice => done,
            MessageKind::Refusal => (Icon::CircleAlert, theme::accent(ui)),
            MessageKind::Fault => (Icon::TriangleAlert, theme::warning(ui)),
        };
        let width = if message.folder.is_some() { (over.width() - 250.0).clamp(60.0, MOST_WIDTH) } else { width };
        card(ui, sign, &message.text, width, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if let Some(folder) = &message.folder
                && ui.add(IconButton::new(Icon::FolderOpen, file_manager::BUTTON).low().framed()).clicked()
            {
                requests.push(Request::Share(Share::OpenFolder(folder.clone())));
            }
            let copy = |ui: &mut Ui| ui.add(IconButton::icon_only(Icon::Copy, "Copy the message").low());
            let is_warning = message.kind != MessageKind::Notice;
            if is_warning && copy(ui).on_hover_text("Copy the message, to ask for help with it.").clicked() {
                ui.ctx().copy_text(message.text.clone());
            }
            if ui.add(IconButton::icon_only(Icon::X, "Dismiss").low()).on_hover_text("Dismiss the message.").clicked() {
                requests.push(Request::DismissMessage);
            }
        });
    });
}

/// A message with its sign on the left, and the buttons for what can be done about it on the right.
fn card(ui: &mut Ui, (icon, colour): (Icon, Color32), text: &str, width: f32, actions: impl FnOnce(&mut Ui)) {
    let fill = ui.visuals().window_fill.lerp_to_gamma(colour, 0.08);
    theme::floating_card(ui).fill(fill).stroke((1.0, colour)).show(ui, |ui| {
        let words = ui.painter().layout(text.to_owned(), fonts::regular(fonts::BODY), ui.visuals().text_color(), width);
        ui.set_height(words.size().y.max(ui.spacing().interact_size.y));
        ui.horizontal_centered(|ui| {
            widgets::icon(ui, icon, 20.0, colour);
            ui.label(words);
            actions(ui);
        })
    });
}
