//! Pins and lines that point things out in a picture. They are painted over it, so nothing hides them.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::{Vec2, Vec3};

use super::Camera;
use super::scripts::ordered;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mark {
    /// A single point is drawn as a pin, and several points as a line.
    pub(crate) points: Vec<Vec3>,
    /// The text above the first visible point. It may be empty.
    pub(crate) label: String,
    pub(crate) colour: [u8; 3],
}

impl Mark {
    /// A white line with no label.
    pub(crate) fn line(points: Vec<Vec3>) -> Self {
        Self { points, label: String::new(), colour: [255; 3] }
    }

    /// Paints the mark, scaled with the picture.
    pub(crate) fn paint(&self, painter: &Painter, picture: Rect, camera: &Camera) {
        let em = (picture.height() / 46.0).clamp(12.0, 80.0).round();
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

        let in_sight = projected.into_iter().flatten().find(|point| picture.contains(*point));
        let Some(foot) = in_sight.filter(|_| !self.label.is_empty()) else { return };
        let head = foot - vec2(0.0, 1.5 * em);
        stroke(vec![foot, head]);
        painter.circle(foot, 0.24 * em, colour, Stroke::new(0.08 * em, shade));
        let ink = colour.lerp_to_gamma(Color32::WHITE, 0.3);
        let text = painter.layout_no_wrap(ordered(&self.label), FontId::proportional(em), ink);
        let card = Align2::CENTER_BOTTOM.anchor_size(head, text.size() + vec2(0.8 * em, 0.3 * em));
        let card = card.translate((picture.min - card.min).max(egui::Vec2::ZERO));
        let card = card.translate((picture.max - card.max).min(egui::Vec2::ZERO));
        painter.rect_filled(card, 0.35 * em, Color32::from_black_alpha(215));
        // The font is too light to be read from the back of a room, so it is printed twice.
        let corner = card.center() - 0.5 * text.size();
        painter.galley(corner, text.clone(), ink);
        painter.galley(corner, text, ink);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_starts_out_of_sight_keeps_its_whole_label() {
        let (picture, camera) = (
            Rect::from_min_size(Pos2::new(300.0, 50.0), vec2(200.0, 150.0)),
            Camera { centre: Vec3::ZERO, yaw: 0.4, pitch: 0.5, distance: 10.0, aspect: 1.0 },
        );
        for along in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            let points =
                (0..=200_u8).rev().map(|step| camera.centre + 0.01 * f32::from(step) * camera.distance * along);
            let mark = Mark { points: points.collect(), label: "A long profile".into(), colour: [255; 3] };
            let mut output =
                egui::Context::default().run_ui(Default::default(), |ui| mark.paint(ui.painter(), picture, &camera));
            output.textures_delta.clear();
            let label = output.shapes.iter().find(|clipped| matches!(clipped.shape, Shape::Text(_))).unwrap();
            assert!(picture.contains_rect(label.shape.visual_bounding_rect()), "along {along}");
        }
    }
}
