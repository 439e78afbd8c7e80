//! The ruler and the stopwatch.

use egui::{Align2, Color32, Painter, Rect, RichText, Ui, vec2};
use glam::{Vec2, Vec3};

use super::{fonts, theme, widgets};
use crate::render::Camera;
use crate::words::rounded;

#[derive(Default)]
pub(super) struct Ruler {
    pub(super) is_in_hand: bool,
    /// Each end as it is drawn, and as it is measured.
    pub(super) ends: Option<[[Vec3; 2]; 2]>,
}

impl Ruler {
    pub(super) fn length(&self) -> Option<f64> {
        self.ends.map(|[[_, from], [_, to]]| from.distance(to).into())
    }

    pub(super) fn paint(&self, painter: &Painter, picture: Rect, camera: &Camera, unit: &str) {
        let place = |[drawn, _]: [Vec3; 2]| {
            let point = camera.project(drawn, Vec2::new(picture.width(), picture.height()))?;
            Some(picture.min + vec2(point.x, point.y))
        };
        let (Some([Some(from), Some(to)]), Some(length)) = (self.ends.map(|ends| ends.map(place)), self.length())
        else {
            return;
        };
        let across = 7.0 * (to - from).normalized().rot90();
        for stroke in [(5.0, Color32::BLACK), (2.5, Color32::YELLOW)] {
            for line in [[from, to], [from - across, from + across], [to - across, to + across]] {
                painter.line_segment(line, stroke);
            }
        }
        let words = painter.layout_no_wrap(
            format!("{} {unit}", rounded(length)).trim_end().to_owned(),
            fonts::bold(fonts::LARGE),
            Color32::YELLOW,
        );
        let label = Align2::CENTER_BOTTOM.anchor_size(from.lerp(to, 0.5) - vec2(0.0, 12.0), words.size());
        painter.rect_filled(label.expand(4.0), 4.0, Color32::from_black_alpha(200));
        painter.galley(label.min, words, Color32::YELLOW);
    }
}

/// It counts simulated time, whatever the speed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Stopwatch {
    #[default]
    Away,
    Since(f64),
    Stopped(f64),
}

impl Stopwatch {
    /// Starts it, stops it, or puts it away.
    pub(super) fn press(&mut self, now: f64) {
        *self = match *self {
            Self::Away => Self::Since(now),
            Self::Since(start) => Self::Stopped(now - start),
            Self::Stopped(_) => Self::Away,
        }
    }

    pub(super) fn reading(self, now: f64) -> Option<f64> {
        match self {
            Self::Away => None,
            Self::Since(start) => Some(now - start),
            Self::Stopped(reading) => Some(reading),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, now: f64, unit: &str) {
        ui.horizontal(|ui| {
            widgets::icon(ui, lucide_icons::Icon::Timer, 20.0, theme::accent(ui));
            let reading = format!("{:.2} {unit}", self.reading(now).unwrap_or_default());
            ui.add(
                egui::Label::new(RichText::new(reading.trim_end()).monospace().size(fonts::FIGURE).strong()).extend(),
            );
            if ui.button(if let Self::Since(_) = self { "Stop" } else { "Put away" }).clicked() {
                self.press(now);
            }
        });
    }
}
