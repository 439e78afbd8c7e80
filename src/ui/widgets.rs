//! Small pieces that several panels use.

use egui::{Align2, Area, Id, Pos2, Rect, RichText, Ui, pos2};

use super::theme;
use crate::formats::png::Picture;
use crate::platform::dialogs::Desktop;
use crate::session::{Loading, Opening, Request, Session};

/// The texture coordinates of all of a texture.
pub(super) const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// The help text of a button that opens a file.
pub(super) fn open_help(desktop: &Desktop) -> String {
    let help = "Open a scene, a lesson, a snapshot, a terrain, a mesh, a volume or an XBeach case.";
    help.to_owned() + if desktop.takes_dropped_files() { " You can also drop a file on the window." } else { "" }
}

pub(super) fn to_image(Picture { size, pixels }: &Picture) -> egui::ColorImage {
    egui::ColorImage::from_rgba_premultiplied(size.map(|side| side as usize), pixels.as_flattened())
}

/// An area that floats in a corner of `over`.
pub(super) fn floating(name: &str, corner: Align2, over: Rect) -> Area {
    Area::new(Id::unique(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&over.shrink(10.0))).constrain_to(over)
}

/// Shows the session's message, if it has one.
pub(super) fn show_message(ui: &Ui, session: &Session, requests: &mut Vec<Request>, over: Rect) {
    let Some(message) = session.message() else { return };
    ui.ctx().request_repaint_after_secs(message.seconds_left.min(1.0) as f32);
    floating("message", Align2::RIGHT_BOTTOM, over).show(ui.ctx(), |ui| {
        theme::card(ui).show(ui, |ui| {
            ui.set_max_width(440.0);
            let colour = if message.is_warning { theme::warning(ui) } else { ui.visuals().strong_text_color() };
            ui.label(RichText::new(&message.text).color(colour));
            if ui.button("Dismiss").clicked() {
                requests.push(Request::DismissMessage);
            }
        })
    });
}

/// Shows what is being opened, and how far it has got.
pub(crate) fn show_progress(ui: &mut Ui, opening: &Opening, loading: Option<&Loading>) {
    ui.heading(format!("Opening {}", opening.scene.file_name().unwrap_or_default().display()));
    ui.spinner();
    ui.label(match loading.map_or(0, Loading::compiled) {
        0 => "Preparing the scene".to_owned(),
        compiled => format!("Compiling shaders: {compiled} done"),
    });
}
