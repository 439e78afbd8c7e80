//! Pins and lines that point things out in a picture. They are painted over it, so nothing hides them.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::{Vec2, Vec3};

use super::Camera;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mark {
    /// One point is a pin, and more are a line.
    pub(crate) points: Vec<Vec3>,
    /// Stands over the first point, unless it is empty.
    pub(crate) label: String,
    pub(crate) colour: [u8; 3],
}

impl Mark {
    /// Paints it in proportion to the picture.
    pub(crate) fn paint(&self, painter: &Painter, picture: Rect, camera: &Camera) {
        let em = (picture.height() / 52.0).clamp(12.0, 80.0).round();
        let (colour, shade) =
            (Color32::from_rgb(self.colour[0], self.colour[1], self.colour[2]), Color32::from_black_alpha(190));
        let project = |point: &Vec3| {
            let pixel = camera.project(*point, Vec2::new(picture.width(), picture.height()))?;
            Some(picture.min + vec2(pixel.x, pixel.y))
        };
        let stroke = |line: Vec<Pos2>| {
            painter.add(Shape::line(line.clone(), Stroke::new(0.28 * em, shade.gamma_multiply(0.6))));
            painter.add(Shape::line(line, Stroke::new(0.14 * em, colour)));
        };
        let projected: Vec<Option<Pos2>> = self.points.iter().map(project).collect();
        projected.split(Option::is_none).for_each(|seen| stroke(seen.iter().flatten().copied().collect()));

        let Some(&Some(foot)) = projected.first().filter(|_| !self.label.is_empty()) else { return };
        let head = foot - vec2(0.0, 1.5 * em);
        stroke(vec![foot, head]);
        painter.circle(foot, 0.24 * em, colour, Stroke::new(0.08 * em, shade));
        let text = painter.layout_no_wrap(self.label.clone(), FontId::proportional(em), colour);
        let card = Align2::CENTER_BOTTOM.anchor_size(head, text.size() + vec2(0.8 * em, 0.3 * em));
        painter.rect_filled(card, 0.35 * em, shade);
        painter.galley(card.center() - 0.5 * text.size(), text, colour);
    }
}
