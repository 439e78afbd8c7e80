//! What the user has drawn over the picture: lines, arrows and text, and the ring that shows the pointer.

use egui::{Align2, Color32, FontDefinitions, FontFamily, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2};

use super::Camera;
use super::scripts::ordered;

const RING: Color32 = Color32::from_rgb(255, 214, 64);
const OUTLINE: Color32 = Color32::from_black_alpha(170);

/// A place over the picture, measured from its centre in focal lengths. It lies over the same part of the scene in a
/// picture of any size and shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot(Vec2);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ink {
    Line(Vec<Spot>),
    /// From its tail to its tip.
    Arrow([Spot; 2]),
    /// One line of text, with the middle of its left end.
    Text(Spot, String),
}

/// One thing that the user has drawn.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Annotation {
    pub(crate) ink: Ink,
    pub(crate) colour: [u8; 3],
}

/// The window's fonts, which a capture borrows so that the user's text looks the same in it.
pub(crate) struct Lettering {
    fonts: FontDefinitions,
    pub(crate) family: FontFamily,
}

impl Lettering {
    /// `family` is the one that the user's text is set in.
    pub(crate) fn of(context: &egui::Context, family: FontFamily) -> Self {
        Self { fonts: context.fonts(|fonts| fonts.definitions().clone()), family }
    }

    pub(crate) fn install(&self, context: &egui::Context) {
        context.set_fonts(self.fonts.clone());
    }
}

/// A picture as something to draw over.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Canvas {
    pub(crate) picture: Rect,
    focal: f32,
}

impl Canvas {
    pub(crate) fn new(picture: Rect, camera: &Camera) -> Self {
        Self { picture, focal: camera.focal(glam::vec2(picture.width(), picture.height())) }
    }

    pub(crate) fn spot_at(&self, point: Pos2) -> Spot {
        Spot((point - self.picture.center()) / self.focal)
    }

    pub(crate) fn point_of(&self, Spot(offset): Spot) -> Pos2 {
        self.picture.center() + self.focal * offset
    }

    /// The height of text, which the widths of lines follow too.
    fn em(&self) -> f32 {
        (self.picture.height() / 24.0).clamp(9.0, 180.0).round()
    }

    pub(crate) fn font(&self, family: FontFamily) -> FontId {
        FontId::new(self.em(), family)
    }

    /// Paints the card that makes text at this place readable over any scene.
    pub(crate) fn card_behind(&self, text: Rect) -> Shape {
        let card = text.expand2(self.em() * egui::vec2(0.35, 0.12));
        Shape::rect_filled(card, 0.3 * self.em(), Color32::from_black_alpha(205))
    }

    pub(crate) fn paint(&self, painter: &Painter, annotation: &Annotation, family: &FontFamily) {
        let Annotation { ink, colour: [red, green, blue] } = annotation;
        let (colour, width) = (Color32::from_rgb(*red, *green, *blue), 0.17 * self.em());
        let lines = match ink {
            Ink::Line(spots) => vec![smoothed(spots.iter().map(|&spot| self.point_of(spot)).collect())],
            Ink::Arrow(ends) => {
                let [tail, tip] = ends.map(|spot| self.point_of(spot));
                let back = (tail - tip).normalized() * (5.0 * width).min(0.6 * tail.distance(tip));
                let [left, right] = [0.5, -0.5].map(|angle| tip + egui::emath::Rot2::from_angle(angle) * back);
                vec![vec![tail, tip], vec![left, tip], vec![right, tip]]
            }
            Ink::Text(spot, text) => {
                let words = painter.layout_no_wrap(ordered(text), self.font(family.clone()), colour);
                let place = Align2::LEFT_CENTER.anchor_size(self.point_of(*spot), words.size());
                // Text that would run off the picture moves in from the edge.
                let inside = self.picture.shrink(0.5 * self.em());
                let place = place.translate((inside.max - place.max).min(Vec2::ZERO));
                let place = place.translate((inside.min - place.min).max(Vec2::ZERO));
                painter.add(self.card_behind(place));
                return painter.galley(place.min, words, colour);
            }
        };
        for stroke in [Stroke::new(1.6 * width, OUTLINE), Stroke::new(width, colour)] {
            for line in &lines {
                for &end in line.first().into_iter().chain(line.last()) {
                    painter.circle_filled(end, 0.5 * stroke.width, stroke.color);
                }
                painter.add(Shape::line(line.clone(), stroke));
            }
        }
    }

    /// Paints the pointer as a ring with a dot in it. The ring fills while a button is held.
    pub(crate) fn paint_pointer(&self, painter: &Painter, spot: Spot, is_pressed: bool) {
        let (centre, radius) = (self.point_of(spot), 0.7 * self.em());
        let fill = RING.gamma_multiply(if is_pressed { 0.45 } else { 0.12 });
        painter.circle_stroke(centre, 0.92 * radius, (0.32 * radius, Color32::from_black_alpha(110)));
        painter.circle(centre, radius, fill, (0.16 * radius, RING));
        painter.circle(centre, 0.14 * radius, Color32::WHITE, (0.06 * radius, OUTLINE));
    }
}

/// Rounds the corners between a pointer's samples, by two rounds of Chaikin's corner cutting. The ends stay.
fn smoothed(line: Vec<Pos2>) -> Vec<Pos2> {
    let cut = |line: Vec<Pos2>| {
        let inner = line.windows(2).flat_map(|pair| [0.25, 0.75].map(|share| pair[0].lerp(pair[1], share)));
        line.first().copied().into_iter().chain(inner).chain(line.last().copied()).collect()
    };
    if line.len() < 3 { line } else { cut(cut(line)) }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_spot_stays_over_its_part_of_the_scene_in_a_picture_of_another_shape() {
        let camera = Camera { centre: Vec3::ZERO, yaw: 0.4, pitch: 0.5, distance: 10.0, aspect: 1.5 };
        let spots = [[900.0, 560.0], [320.0, 180.0], [400.0, 900.0]].map(|size| {
            let picture = Rect::from_min_size(Pos2::new(30.0, 50.0), size.into());
            let seen = camera.project(Vec3::new(1.0, -2.0, 0.5), size.into()).unwrap();
            Canvas::new(picture, &camera).spot_at(picture.min + Vec2::from(seen.to_array())).0
        });
        assert!(spots.iter().all(|spot| (*spot - spots[0]).length() < 1e-5) && spots[0].length() > 0.1, "{spots:?}");
    }
}
