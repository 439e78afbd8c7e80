//! The scale bar and the north arrow of a picture of the ground.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, pos2, vec2};
use glam::{Vec2, Vec3};

use super::{Camera, Ray, legend};

/// The longest bar, in heights of its text.
const LONGEST_BAR: f32 = 10.0;
/// A camera that looks down by at least this many radians sees the same scale all over its picture.
const STRAIGHT_DOWN: f32 = 1.55;

/// What a picture needs to know to show its scale and its north. A unit of the camera's x and y is a metre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Compass {
    /// The point of the ground at which the scale holds.
    pub(crate) ground: Vec3,
    /// The direction of north in the camera's x and y.
    pub(crate) north: Vec2,
}

/// The longest round length that is at most `metres`, and the number of parts that it is divided into.
fn round_length(metres: f64) -> (f64, u8) {
    let decade = 10f64.powf(metres.log10().floor());
    let lengths = [(5.0, 5), (2.0, 4)].map(|(digit, parts)| (digit * decade, parts));
    lengths.into_iter().find(|&(length, _)| length <= metres).unwrap_or((decade, 4))
}

fn in_words(metres: f64) -> String {
    let (size, unit) = match metres {
        999.0.. => (1000.0, "km"),
        0.99.. => (1.0, "m"),
        0.0099.. => (0.01, "cm"),
        _ => (0.001, "mm"),
    };
    format!("{} {unit}", (metres / size) as f32)
}

impl Compass {
    /// The ray through the middle of any picture that this camera takes.
    pub(crate) fn middle_ray(camera: &Camera) -> Ray {
        camera.ray(Vec2::ONE, Vec2::splat(2.0))
    }

    /// The length that a metre from left to right has in a picture of this size.
    fn points_in_a_metre(&self, camera: &Camera, size: Vec2) -> Option<f32> {
        let middle = Self::middle_ray(camera);
        Some(camera.focal(size) / (self.ground - middle.origin).dot(middle.direction))
            .filter(|scale| scale.is_normal() && *scale > 0.0)
    }

    /// The direction in the picture of a line that runs north. Seen from very low, it is drawn as if from a little higher.
    fn north_in_picture(&self, camera: &Camera) -> egui::Vec2 {
        let bearing = Vec2::from_angle(camera.yaw);
        let foreshortening = camera.pitch.sin().abs().max(0.3).copysign(camera.pitch);
        vec2(-bearing.perp().dot(self.north), -bearing.dot(self.north) * foreshortening).normalized()
    }

    /// Paints both in the bottom right corner of `room`, which is the part of the picture that nothing covers.
    pub(crate) fn paint(&self, painter: &Painter, picture: Rect, room: Rect, camera: &Camera) {
        let scale = self.points_in_a_metre(camera, Vec2::new(picture.width(), picture.height()));
        let (Some((legend, em)), Some(scale)) = (legend::card_in(room), scale) else { return };
        let (metres, parts) = round_length(f64::from(LONGEST_BAR * em / scale));
        let label = match camera.pitch.abs() < STRAIGHT_DOWN {
            true => format!("{} in the middle", in_words(metres)),
            false => in_words(metres),
        };
        let label = painter.layout_no_wrap(label, FontId::proportional(em), Color32::WHITE);
        let length = metres as f32 * scale;
        let size = vec2(length.max(label.size().x) + 6.2 * em, 4.2 * em);
        let card = Align2::RIGHT_BOTTOM.anchor_size(pos2(room.right() - em, legend.bottom()), size);
        painter.rect_filled(card, 0.5 * em, Color32::from_black_alpha(200));

        let bar = Rect::from_min_size(card.min + vec2(em, 2.5 * em), vec2(length, 0.5 * em));
        painter.galley(bar.left_top() - vec2(0.0, 0.3 * em + label.size().y), label, Color32::WHITE);
        let edge = |part: u8| egui::lerp(bar.x_range(), f32::from(part) / f32::from(parts));
        for part in (0..parts).step_by(2) {
            painter.rect_filled(bar.with_min_x(edge(part)).with_max_x(edge(part + 1)), 0.0, Color32::WHITE);
        }
        painter.rect_stroke(bar, 0.0, (0.09 * em, Color32::WHITE), egui::StrokeKind::Inside);
        paint_arrow(painter, card.right_center() - vec2(2.3 * em, 0.0), self.north_in_picture(camera) * em);
    }
}

/// `north` is as long as the text is high.
fn paint_arrow(painter: &Painter, middle: Pos2, north: egui::Vec2) {
    let (em, at) = (north.length(), |ahead: f32, beside: f32| middle + ahead * north + beside * north.rot90());
    for (side, fill) in [(0.6, Color32::WHITE), (-0.6, Color32::from_gray(140))] {
        painter.add(Shape::convex_polygon(vec![at(0.6, 0.0), at(-1.5, side), at(-1.0, 0.0)], fill, Stroke::NONE));
    }
    painter.text(at(1.25, 0.0), Align2::CENTER_CENTER, "N", FontId::proportional(1.1 * em), Color32::WHITE);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_and_the_arrow_agree_with_the_camera() {
        let size = Vec2::new(900.0, 500.0);
        for (yaw, pitch) in [(90.0, 90.0), (20.0, 40.0), (200.0, 25.0)] {
            let [yaw, pitch] = [yaw, pitch].map(f32::to_radians);
            let camera = Camera { centre: Vec3::new(300.0, 80.0, 0.0), yaw, pitch, distance: 700.0, aspect: 1.0 };
            let compass = Compass { ground: Compass::middle_ray(&camera).at(550.0), north: Vec2::from_angle(1.4) };
            let drawn = |way: Vec2| {
                let [from, to] = [Vec2::ZERO, way].map(|way| camera.project(compass.ground + way.extend(0.0), size));
                to.unwrap() - from.unwrap()
            };
            let across = drawn(100.0 * Vec2::from_angle(yaw).perp()).length();
            assert!((100.0 * compass.points_in_a_metre(&camera, size).unwrap() / across - 1.0).abs() < 1e-4);
            let north = compass.north_in_picture(&camera);
            assert!(drawn(10.0 * compass.north).normalize().abs_diff_eq(Vec2::new(north.x, north.y), 1e-3));
        }
    }

    #[test]
    fn the_bar_has_a_round_length() {
        let words = [0.004, 0.3, 1.0, 99.0, 1999.0, 3e6].map(|most| in_words(round_length(most).0));
        assert_eq!(words, ["2 mm", "20 cm", "1 m", "50 m", "1 km", "2000 km"]);
    }
}
