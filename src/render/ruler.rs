//! The ruler as it lies over a picture, in the window and in captures.

use egui::{Align2, Color32, FontFamily, FontId, Painter, Rect, vec2};
use glam::{Vec2, Vec3};

use super::Camera;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Measurement {
    /// Where its ends are drawn.
    pub(crate) ends: [Vec3; 2],
    /// Its length, with the unit.
    pub(crate) label: String,
}

impl Measurement {
    /// Paints the ruler, scaled with the picture.
    pub(crate) fn paint(&self, painter: &Painter, picture: Rect, camera: &Camera, family: &FontFamily) {
        let place = |end: Vec3| {
            let point = camera.project(end, Vec2::new(picture.width(), picture.height()))?;
            Some(picture.min + vec2(point.x, point.y))
        };
        let [Some(from), Some(to)] = self.ends.map(place) else { return };
        let em = (picture.height() / 38.0).clamp(14.0, 120.0).round();
        let across = 0.4 * em * (to - from).normalized().rot90();
        for stroke in [(0.3 * em, Color32::BLACK), (0.15 * em, Color32::YELLOW)] {
            for line in [[from, to], [from - across, from + across], [to - across, to + across]] {
                painter.line_segment(line, stroke);
            }
        }
        let words = painter.layout_no_wrap(self.label.clone(), FontId::new(em, family.clone()), Color32::YELLOW);
        // It lies under the line, since the labels of the pins at its ends stand above it.
        let label = Align2::CENTER_TOP.anchor_size(from.lerp(to, 0.5) + vec2(0.0, 0.8 * em), words.size());
        painter.rect_filled(label.expand(0.25 * em), 0.25 * em, Color32::from_black_alpha(200));
        painter.galley(label.min, words, Color32::YELLOW);
    }
}
