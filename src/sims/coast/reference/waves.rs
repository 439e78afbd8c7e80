//! The twin of the coast's waves, from the open sea to their force on the water.

use std::f64::consts::{PI, TAU};
use std::rc::Rc;

use glam::{DVec2, DVec3};

use super::{Twin, Waves, wave_speeds, wavenumber};
use crate::sims::coast::params::{LongWave, Rule};
use crate::sims::coast::sea::SeaState;
use crate::sims::coast::setup::Setup;
use crate::sims::shallow::solver::initial::side_cells;
use crate::sims::shallow::solver::method::value_at;
use crate::sims::shallow::solver::reference::minmod;

impl Twin {
    /// Sets the surges, and returns the energy that comes into each row in each bin.
    pub(super) fn offshore(&mut self, number: usize, dt: f64, components: &[[f32; 4]]) -> Vec<Vec<f64>> {
        let Setup { params, sea, shoreline, .. } = &*Rc::clone(&self.setup);
        let (state, keys, g): (&SeaState, _, _) = (&sea.states[number], &params.waves, self.g());
        let (period, bins, along) = (f64::from(state.period), sea.fan.bins as usize, 1 - shoreline.side / 2);
        let cells: Vec<usize> = side_cells(shoreline.grid)[shoreline.side].clone().collect();
        let weighted = |(&cell, excess): (&usize, &f64)| self.depth(cell) * DVec2::new(*excess, 1.0);
        let sums: DVec2 = cells.iter().zip(&self.above_mean).map(weighted).sum();
        self.inflow += dt / (4.0 * period + dt) * sums.x / sums.y.max(1e-9);
        let ramp = if keys.taper > 0.0 { (self.time / f64::from(keys.taper)).min(1.0) } else { 1.0 };
        let shares: Vec<f64> =
            sea.shares[number * bins..][..bins].iter().map(|&share| ramp * f64::from(share)).collect();
        let recorded = |column: usize| {
            let series: Vec<[f64; 2]> = sea.record.iter().map(|row| [row[0], row[column]].map(f64::from)).collect();
            series.last().map(|last| value_at(&series, self.time % last[0]))
        };
        let (recorded_level, recorded_energy, mean) = (recorded(1), recorded(2), f64::from(sea.mean_energy(state)));
        let tide = self.setup.tide_at(self.flow.time);
        let row = |(row, &cell): (usize, &usize)| {
            let left =
                (row as f64 + 0.5 - 0.5 * cells.len() as f64) * self.cell[along] * shoreline.onshore().perp()[along];
            let wave = |(harmonic, wave): (u32, &[f32; 4])| {
                let [amplitude, phase, crowding, _] = wave.map(f64::from);
                amplitude
                    * DVec2::from_angle(
                        TAU * (f64::from(harmonic) * self.time / keys.record_length + phase - crowding * left),
                    )
            };
            let envelope: DVec2 = (state.first..).zip(&components[..state.count as usize]).map(wave).sum();
            let energy =
                recorded_energy.unwrap_or(if state.count > 0 { 0.5 * g * envelope.length_squared() } else { mean });
            let depth = (tide - self.flow.bed[cell]).max(0.0);
            let h = depth.max(params.flow.thin_depth.into());
            let [group, crest] = wave_speeds(period, h, g).to_array();
            let limited = group.min(f64::from(keys.fastest_group) * (g * h).sqrt());
            let excess = shares.iter().sum::<f64>() * (energy - mean);
            let bound = (-(2.0 * group / crest - 0.5) * excess / (g * h - limited * limited)).clamp(-0.5 * h, 0.5 * h);
            let (level, group) = match keys.long {
                LongWave::None => (0.0, group),
                LongWave::Bound => (bound, limited),
                LongWave::Recorded => (ramp * recorded_level.unwrap_or(0.0), group),
            };
            let surge = (1.0 + (g * h).sqrt() / group) * group * level * f64::from(state.angle).cos() / h;
            self.flow.surges[shoreline.side][row] = (surge + self.inflow) * depth / h;
            self.above_mean[row] = (surge - (g / h).sqrt() * (self.depth(cell) - depth)) * depth / h;
            shares.iter().map(|share| share * energy).collect()
        };
        cells.iter().enumerate().map(row).collect()
    }

    pub(super) fn carry_waves(&mut self, dt: f64, period: f64, incoming: &[Vec<f64>]) {
        let (fan, sea_side) = (self.setup.sea.fan, self.setup.shoreline.side);
        let ways_in = |cell| self.angles(cell).into_iter().map(|angle| self.heading(angle)).collect();
        let all_ways: Vec<Vec<DVec2>> = (0..self.waves.len()).map(ways_in).collect();
        let mut next = self.spectra.clone();
        for cell in (0..self.waves.len()).filter(|&cell| self.is_wet(cell)) {
            let (h, ways) = (self.depth(cell), &all_ways[cell]);
            let depth = |other| DVec3::X * if self.is_wet(other) { self.depth(other) } else { h };
            let [along_x, along_y] = [0, 1].map(|axis| self.derivative(cell, axis, depth).x);
            let rate = TAU / period / (2.0 * wavenumber(period, h, self.g()) * h).sinh();
            for (bin, way) in ways.iter().enumerate() {
                for axis in 0..2 {
                    let downwind = if way[axis] >= 0.0 { 1 } else { -1 };
                    let courant = |by| {
                        let other = self.nearest(cell, axis, by * downwind);
                        self.speeds[other] * all_ways[other][bin][axis].abs() * dt / self.cell[axis]
                    };
                    let flux = |by: isize| {
                        let is_outside = axis == sea_side / 2 && self.along(cell, axis, by * downwind).is_none();
                        let is_sea = (by * downwind > 0) == (sea_side % 2 == 1);
                        let outside =
                            if is_sea && is_outside { incoming[self.place(cell, 1 - axis)][bin] } else { 0.0 };
                        let inside = self.spectra[bin][self.nearest(cell, axis, by * downwind)];
                        courant(by) * if is_outside { DVec2::X * outside } else { inside }
                    };
                    let face_after = |by: isize| {
                        let slope = [0, 1].map(|part| minmod(flux(by - 1)[part], flux(by)[part], flux(by + 1)[part]));
                        flux(by) + 0.5 * (1.0 - courant(by)) * DVec2::from(slope)
                    };
                    next[bin][cell] += face_after(-1) - face_after(0);
                }
                let turning = (rate * (way.y * along_x - way.x * along_y) * dt / fan.width).clamp(-0.3, 0.3);
                if let Some(other) =
                    bin.checked_add_signed(turning.signum() as isize).filter(|&other| other < ways.len())
                {
                    next[bin][cell] -= turning.abs() * self.spectra[bin][cell];
                    next[other][cell] += turning.abs() * self.spectra[bin][cell];
                }
            }
        }
        self.spectra = next;
    }

    /// Returns Sxx, Sxy and Syy.
    pub(super) fn lose_energy(&mut self, cell: usize, dt: f64, period: f64) -> DVec3 {
        let (keys, g, h, wet) = (&self.setup.params.flow, self.g(), self.depth(cell), self.is_wet(cell));
        self.spectra.iter_mut().for_each(|plane| plane[cell] = plane[cell].max(DVec2::ZERO) * f64::from(wet));
        self.waves[cell] = Waves::default();
        if !wet {
            return DVec3::ZERO;
        }
        let arrived: f64 = self.spectra.iter().map(|plane| plane[cell].x).sum::<f64>().max(1e-30);
        let height = (8.0 * arrived / g).sqrt().min(f64::from(keys.limit) * h);
        let (energy, [group, crest]) = (g * height * height / 8.0, self.speeds[cell].to_array());
        let broken = 1.0 - (-(height / (f64::from(keys.gamma) * h)).powf(keys.power.into())).exp();
        let k = TAU / (period * crest);
        let highest = 0.88 / k * (f64::from(keys.gamma) * k * h / 0.88).tanh();
        let loss = match keys.rule {
            Rule::First => 2.0 * broken * energy,
            Rule::Second => 2.0 * broken * energy * height / h,
            Rule::Baldock => 0.25 * g * (-(highest / height).powi(2)).exp() * (highest.powi(2) + height.powi(2)),
        };
        let breaking = f64::from(keys.alpha) * loss / (period * energy);
        let orbital = PI * height / (period * (k * h).sinh());
        let rubbing = 2.0 / (3.0 * PI) * f64::from(keys.wave_friction) * orbital.powi(3) / energy;
        let (n, roller_rate) = (group / crest, 2.0 * g * f64::from(keys.roller_slope) / crest);
        let (mut waves, mut stress) = (Waves::default(), DVec3::ZERO);
        for (bin, angle) in self.angles(cell).into_iter().enumerate() {
            let ([cos, sin], before) = (self.heading(angle).to_array(), self.spectra[bin][cell]);
            let e = before.x * energy / arrived / (1.0 + dt * (breaking + rubbing));
            let r = f64::from(keys.roller) * (before.y + dt * breaking * e) / (1.0 + dt * roller_rate);
            self.spectra[bin][cell] = DVec2::new(e, r);
            let normal = |along: f64| (n * (1.0 + along * along) - 0.5) * e + r * along * along;
            stress += DVec3::new(normal(cos), (n * e + r) * sin * cos, normal(sin));
            waves.energy += e;
            waves.roller += r;
            waves.angle += angle * e;
        }
        let loss = if keys.roller { roller_rate * waves.roller } else { breaking * waves.energy };
        self.waves[cell] = Waves { angle: waves.angle / waves.energy.max(1e-6), loss, ..waves };
        stress
    }

    pub(super) fn forces(&self, dt: f64, stresses: &[DVec3]) -> Vec<[f64; 2]> {
        let keys = &self.setup.params.flow;
        let viscosity = |cell: usize| {
            let velocity = |other| self.velocity(if self.is_wet(other) { other } else { cell }).extend(0.0);
            let [x, y] = [0, 1].map(|axis| self.derivative(cell, axis, velocity));
            let strain = (2.0 * x.x * x.x + 2.0 * y.y * y.y + (y.x + x.y).powi(2)).sqrt();
            let nuh = f64::from(keys.viscosity);
            let least = if keys.smagorinsky { nuh * nuh * self.cell.element_product() * strain } else { nuh };
            self.mixing(cell, dt, |by_surf| by_surf.max(least))
        };
        let force = |cell: usize| {
            let (h, [x, y]) =
                (self.depth(cell), [0, 1].map(|axis| self.derivative(cell, axis, |other| stresses[other])));
            let mut force = -DVec2::new(x.x + y.y, x.y + y.z) * h / h.max(keys.thin_depth.into());
            for (axis, by) in [(0, -1), (0, 1), (1, -1), (1, 1)] {
                if let Some(other) = self.along(cell, axis, by).filter(|&other| self.is_wet(other)) {
                    let conductance = 0.5 * (viscosity(cell) + viscosity(other)) * h.min(self.depth(other));
                    force += conductance * (self.velocity(other) - self.velocity(cell)) / self.cell[axis].powi(2);
                }
            }
            force.to_array()
        };
        (0..stresses.len()).map(|cell| if self.is_wet(cell) { force(cell) } else { [0.0; 2] }).collect()
    }

    pub(super) fn later_travel(&self, cell: usize, dt: f64, period: f64) -> f64 {
        let (way, side) = (self.heading(self.waves[cell].angle), self.setup.shoreline.side);
        let speed = self.speeds[cell].y.max(2f64.min(0.4 * self.cell.min_element() / dt));
        if self.along(cell, side / 2, [-1, 1][side % 2]).is_none() {
            let along = 1 - side / 2;
            let straight =
                way[along] * (self.place(cell, along) as f64 - 0.5 * self.size[along] as f64) * self.cell[along]
                    / speed;
            return self.travel[cell] + (straight - self.travel[cell]) * 0.5 * dt / period;
        }
        let moved = |axis: usize| {
            let by = -way[axis].signum() as isize;
            let upwind = Some(by).filter(|by| self.place(cell, axis).wrapping_add_signed(*by) < self.size[axis]);
            let rise = upwind.map(|by| self.travel[cell] - self.travel[self.nearest(cell, axis, by)]);
            rise.map_or(way[axis].powi(2), |rise| speed * way[axis].abs() * rise / self.cell[axis])
        };
        self.travel[cell] + dt * (1.0 - moved(0) - moved(1))
    }
}
