//! The ruler as it lies over a picture, in the window and in captures.

use egui::{Align2, Color32, FontFamily, FontId, Painter, Pos2, Rect, Shape, vec2};
use glam::Vec3;

use super::Camera;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Measurement {
    /// Each end as it was drawn when it was placed, and as it is measured.
    pub(crate) ends: [[Vec3; 2]; 2],
    /// Its length, with the unit.
    pub(crate) label: String,
}

impl Measurement {
    /// Paints the ruler along a line, scaled with the picture. The line has `None` for each point that is hidden.
    pub(crate) fn paint(
        &self,
        line: &[Option<Vec3>],
        painter: &Painter,
        picture: Rect,
        camera: &Camera,
        family: &FontFamily,
    ) {
        let line: Vec<Option<Pos2>> = line.iter().map(|&point| camera.project_into(point?, picture)).collect();
        let seen: Vec<Pos2> = line.iter().flatten().copied().collect();
        if seen.len() < 2 {
            return;
        }
        let em = (picture.height() / 38.0).clamp(14.0, 120.0).round();
        let tick_at = |end: usize, next: usize| {
            let across = 0.4 * em * (line[next]? - line[end]?).normalized().rot90();
            Some([line[end]? - across, line[end]? + across])
        };
        let ticks = [tick_at(0, 1), tick_at(line.len() - 1, line.len() - 2)];
        for stroke in [(0.3 * em, Color32::BLACK), (0.15 * em, Color32::YELLOW)] {
            painter.add(Shape::line(seen.clone(), stroke));
            painter.extend(ticks.into_iter().flatten().map(|tick| Shape::line_segment(tick, stroke)));
        }
        let middle = seen[(seen.len() - 1) / 2].lerp(seen[seen.len() / 2], 0.5);
        let words = painter.layout_no_wrap(self.label.clone(), FontId::new(em, family.clone()), Color32::YELLOW);
        // It lies under the line, since the labels of the pins at its ends stand above it.
        let label = Align2::CENTER_TOP.anchor_size(middle + vec2(0.0, 0.8 * em), words.size());
        painter.rect_filled(label.expand(0.25 * em), 0.25 * em, Color32::from_black_alpha(200));
        painter.galley(label.min, words, Color32::YELLOW);
    }
}
