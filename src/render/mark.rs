//! Pins and lines that point things out in a picture. They are painted over it, so nothing hides them.

use egui::{Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::Vec3;

use super::Camera;
use super::scripts::ordered;

/// The most times that a pin grows, by half a letter's height, to move its label clear of the others. Further off, the label
/// would seem to belong to another pin.
const MOST_LENGTHENINGS: u8 = 12;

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

    /// Paints the marks, scaled with the picture. A label moves up or down until it covers no pin and no other label.
    pub(crate) fn paint_all(marks: &[Self], painter: &Painter, picture: Rect, camera: &Camera) {
        let em = (picture.height() / 46.0).clamp(12.0, 80.0).round();
        let shade = Color32::from_black_alpha(190);
        let project = |point: &Vec3| camera.project_into(*point, picture);
        let foot_of = |mark: &Self| {
            let points = if mark.label.is_empty() { &[][..] } else { &mark.points };
            points.iter().filter_map(project).find(|point| picture.contains(*point))
        };
        let room_of = |foot: Pos2| Rect::from_center_size(foot, vec2(em, em));
        let mut taken: Vec<Rect> = marks.iter().filter_map(foot_of).map(room_of).collect();
        let mut labels = Vec::new();
        for mark in marks {
            let colour = Color32::from_rgb(mark.colour[0], mark.colour[1], mark.colour[2]);
            let stroke = |line: Vec<Pos2>| {
                painter.add(Shape::line(line.clone(), Stroke::new(0.28 * em, shade.gamma_multiply(0.6))));
                painter.add(Shape::line(line, Stroke::new(0.14 * em, colour)));
            };
            let projected: Vec<Option<Pos2>> = mark.points.iter().map(project).collect();
            projected.split(Option::is_none).for_each(|seen| stroke(seen.iter().flatten().copied().collect()));

            let Some(foot) = foot_of(mark) else { continue };
            let ink = colour.lerp_to_gamma(Color32::WHITE, 0.3);
            let text = painter.layout_no_wrap(ordered(&mark.label), FontId::proportional(em), ink);
            let card = free_card(foot, text.size() + vec2(0.8 * em, 0.3 * em), em, picture, &taken);
            stroke(vec![foot, Pos2::new(foot.x, card.y_range().clamp(foot.y))]);
            painter.circle(foot, 0.24 * em, colour, Stroke::new(0.08 * em, shade));
            taken.push(card);
            labels.push((card, text, ink));
        }
        for (card, text, ink) in labels {
            painter.rect_filled(card, 0.35 * em, Color32::from_black_alpha(215));
            // The font is too light to be read from the back of a room, so it is printed twice.
            let corner = card.center() - 0.5 * text.size();
            painter.galley(corner, text.clone(), ink);
            painter.galley(corner, text, ink);
        }
    }
}

/// The place of a pin's label within the picture: the nearest above or below its foot that is not taken.
fn free_card(foot: Pos2, size: egui::Vec2, em: f32, picture: Rect, taken: &[Rect]) -> Rect {
    let card_at = |rise: f32| {
        let card = Rect::from_center_size(foot - vec2(0.0, rise), size);
        let card = card.translate((picture.min - card.min).max(egui::Vec2::ZERO));
        card.translate((picture.max - card.max).min(egui::Vec2::ZERO))
    };
    let rise = |lengthening: u8| 1.5 * em + 0.5 * size.y + 0.5 * em * f32::from(lengthening);
    let mut cards = (0..=MOST_LENGTHENINGS).map(rise).flat_map(|rise| [rise, -rise]).map(card_at);
    cards.find(|card| !taken.iter().any(|other| other.expand(0.1 * em).intersects(*card))).unwrap_or(card_at(rise(0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PICTURE: Rect = Rect::from_min_max(Pos2::new(300.0, 50.0), Pos2::new(500.0, 200.0));
    const CAMERA: Camera = Camera { centre: Vec3::ZERO, yaw: 0.4, pitch: 0.5, distance: 10.0, aspect: 1.0 };

    fn cards_of(marks: &[Mark]) -> Vec<Rect> {
        let paint = |ui: &mut egui::Ui| Mark::paint_all(marks, ui.painter(), PICTURE, &CAMERA);
        let mut output = egui::Context::default().run_ui(Default::default(), paint);
        output.textures_delta.clear();
        let card = |shape: &Shape| if let Shape::Rect(card) = shape { Some(card.rect) } else { None };
        output.shapes.iter().filter_map(|clipped| card(&clipped.shape)).collect()
    }

    #[test]
    fn a_line_that_starts_out_of_sight_keeps_its_whole_label() {
        for along in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            let points = (0..=200_u8).rev().map(|step| 0.01 * f32::from(step) * CAMERA.distance * along);
            let cards = cards_of(&[Mark { label: "A long profile".into(), ..Mark::line(points.collect()) }]);
            assert!(PICTURE.contains_rect(cards[0]), "along {along}");
        }
    }

    #[test]
    fn the_labels_of_pins_that_stand_close_together_do_not_overlap() {
        let pin = |x: f32| Mark { label: "A buoy".into(), ..Mark::line(vec![x * Vec3::X]) };
        let cards = cards_of(&[0.0, 0.1, 0.2, -0.1].map(pin));
        assert_eq!(cards.len(), 4);
        for (index, card) in cards.iter().enumerate() {
            assert!(
                PICTURE.contains_rect(*card) && cards[..index].iter().all(|other| !other.intersects(*card)),
                "{cards:?}"
            );
        }
    }
}
