//! The twin of `waves/zones.wgsl`: the zones that make and absorb waves.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::{THIN, Twin};
use crate::sims::shallow::solver::waves::Zone;

/// The elevation and the discharges of a zone's waves, which have been made since time zero.
fn waves_at(zone: &Zone, place: DVec2, time: f64) -> DVec3 {
    let (periods, mut sum) = (time / zone.period, DVec3::ZERO);
    for wave in zone.components() {
        let elevation = wave.amplitude * (wave.wavenumber.dot(place) + wave.phase - TAU * wave.ratio * periods).cos();
        sum += elevation * DVec3::new(1.0, wave.celerity.x, wave.celerity.y);
    }
    let eased = (0.5 * periods).min(1.0);
    sum * eased * eased * (3.0 - 2.0 * eased)
}

impl Twin {
    /// Ends a step of length `dt`.
    pub(crate) fn relax(&mut self, zones: &[Option<Zone>; 4], dt: f64) {
        for (side, zone) in zones.iter().enumerate().filter_map(|(side, zone)| Some((side, zone.as_ref()?))) {
            for cell in 0..self.water.len() {
                let place = DVec2::new((cell % self.size[0]) as f64, (cell / self.size[0]) as f64) + 0.5;
                let from_wall = [place[side / 2], self.size[side / 2] as f64 - place[side / 2]][side % 2];
                let inwards = (1.0 - from_wall / f64::from(zone.width)).max(0.0);
                if self.water[cell][0] > THIN {
                    let still_depth = self.outline.still_level[side] - self.bed[cell];
                    let waves = waves_at(zone, place * DVec2::from(self.cell), self.time)
                        * (2.0 * still_depth / zone.depth).clamp(0.0, 1.0);
                    let target = waves.with_x((still_depth + waves.x).max(0.0));
                    let share = 1.0 - (-zone.rate() * inwards * inwards * dt).exp();
                    self.water[cell] = DVec3::from(self.water[cell]).lerp(target, share).into();
                }
            }
        }
    }
}
