//! The ruler and the stopwatch.

use egui::{RichText, Ui};
use glam::Vec3;

use super::{fonts, theme, units, widgets};
use crate::render::Measurement;
use crate::words::{distance, rounded};

#[derive(Default)]
pub(super) struct Ruler {
    pub(super) is_in_hand: bool,
    /// Each end as it is drawn, and as it is measured.
    pub(super) ends: Option<[[Vec3; 2]; 2]>,
    /// The distance between the ends, as the simulation measures it.
    pub(super) length: Option<f64>,
}

impl Ruler {
    pub(super) fn measurement(&self, unit: &str) -> Option<Measurement> {
        let label = if unit == "m" { distance(self.length?) } else { rounded(self.length?) + &units::suffix(unit) };
        Some(Measurement { ends: self.ends?, label })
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
