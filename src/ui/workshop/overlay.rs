//! What the workshop shows over the picture: rings round what differs, and a label while edited kernels run.

use std::collections::HashSet;

use egui::{Align2, Color32, Painter, Rect, Ui, vec2};

use super::status::Sign;
use crate::render::Camera;
use crate::session::Workshop;
use crate::ui::{theme, widgets};

/// A picture is this many radii of a ring high.
const RADII_PER_PICTURE: f32 = 70.0;
const RING_COLOUR: Color32 = Color32::WHITE;

pub(in crate::ui) fn paint_marks(painter: &Painter, workshop: &Workshop, picture: Rect, camera: &Camera) {
    let size = glam::vec2(picture.width(), picture.height());
    let radius = (picture.height() / RADII_PER_PICTURE).max(4.0);
    // Rings that lay on top of each other would hide the picture, so each square of a grid gets only one.
    let mut squares = HashSet::new();
    let centres = workshop.work.marks.iter().filter_map(|&point| camera.project(point, size));
    for centre in centres.filter(|centre| squares.insert((*centre / (2.5 * radius)).floor().as_ivec2())) {
        // A dark edge keeps a ring visible on any background.
        for stroke in [(2.6, Color32::from_black_alpha(110)), (1.1, RING_COLOUR)] {
            painter.circle_stroke(picture.min + vec2(centre.x, centre.y), radius, stroke);
        }
    }
}

/// Nobody should take the picture for that of Shoal's own model when it is not, or think that an edit is running when it is
/// not. The open workshop says both itself.
pub(in crate::ui) fn show_label(ui: &Ui, workshop: &Workshop, picture: Rect) {
    let of_check = || {
        let sign = Sign::of_check(ui, workshop)?;
        Some(Sign { headline: format!("Edited kernels: {}", sign.headline.to_lowercase()), ..sign })
    };
    let sign = workshop.problem.as_ref().map(|problem| Sign::of_problem(ui, problem)).or_else(of_check);
    let Some(sign) = sign.filter(|_| !workshop.is_open) else { return };
    widgets::floating("edited kernels", Align2::RIGHT_BOTTOM, picture).interactable(false).show(ui.ctx(), |ui| {
        let card = theme::floating_card(ui).inner_margin(vec2(theme::PADDING, theme::TIGHT));
        card.show(ui, |ui| ui.horizontal(|ui| sign.show(ui)))
    });
}
