//! The twin of the coast's friction, sand and bed.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::Twin;
use crate::sims::coast::params::{Formula, Friction, Params};
use crate::sims::coast::uniforms::fall_speed;
use crate::sims::shallow::solver::method::Side;

/// The concentrations of suspended sand and of bed load.
fn equilibrium(Params { flow, sand, .. }: &Params, depth: f64, current: f64, stirring: f64, period: f64) -> DVec2 {
    let [d50, d90, z0] = [sand.d50, sand.d90.unwrap_or(1.5 * sand.d50), sand.roughness].map(f64::from);
    let (h, buoyancy) = (depth.max(0.01), f64::from(flow.gravity * (sand.density / flow.density - 1.0)));
    let critical = if d50 > 5e-4 { 8.5 * d50.powf(0.6) } else { 0.19 * d50.powf(0.1) } * (4.0 * h / d90).log10();
    let (excess, bed_load) = match sand.formula {
        Formula::Soulsby => {
            let drag = (0.4 / ((h.max(10.0 * z0) / z0).ln() - 1.0)).powi(2);
            let excess = ((current.powi(2) + 0.018 * stirring.powi(2) / drag).sqrt() - critical).max(0.0);
            (excess, 0.005 * excess.powf(2.4) / (buoyancy * d50).powf(1.2))
        }
        Formula::VanThiel => {
            let fine = 0.24 * buoyancy.powf(0.66) * (d50 * period).powf(0.33);
            let by_waves =
                if d50 > 5e-4 { 0.95 * buoyancy.powf(0.57) * d50.powf(0.43) * period.powf(0.14) } else { fine };
            let share = current / (current + stirring).max(1e-30);
            let excess = (current.hypot(0.8 * stirring) - share * critical - (1.0 - share) * by_waves).max(0.0);
            (excess, 0.015 * excess.powf(1.5) / (buoyancy * d50).powf(0.75))
        }
    };
    let size = d50 * (buoyancy / 1e-12).cbrt();
    let suspended = 0.012 * d50 * size.powf(-0.6) * excess.powf(2.4) / (h * (buoyancy * d50).powf(1.2));
    DVec2::new(suspended, bed_load * (d50 / h).powf(1.2)).min(DVec2::splat(0.5 * f64::from(sand.limit)))
}

/// What a wet cell offers its faces.
#[derive(Clone, Copy)]
pub(super) struct Stirred {
    velocity: DVec2,
    drift: DVec2,
    bed_load: f64,
    diffusivity: f64,
}

impl Twin {
    /// Applies friction, and lets the suspended sand adapt.
    pub(super) fn stir(&mut self, cell: usize, dt: f64, period: f64) -> Option<Stirred> {
        let (params @ Params { flow, sand, .. }, g, waves) = (&self.setup.params, self.g(), self.waves[cell]);
        let [depth, qx, qy] = self.flow.water[cell];
        let (h, crest, way) =
            (depth.max(flow.dry_depth.into()), self.speeds[cell].y.max(1e-3), self.heading(waves.angle));
        let (height, k) = ((8.0 * waves.energy / g).sqrt(), TAU / (period * crest));
        let orbital = PI * height / (period * (k * h).sinh()) / 2f64.sqrt();
        let by_rollers = if flow.delay && self.is_wet(cell) {
            self.delayed_drift(cell, period)
        } else {
            self.stokes_drift(2.0 * waves.roller, h, crest)
        };
        let stokes = (self.stokes_drift(waves.energy, h, crest) + by_rollers) * way;
        let current = DVec2::new(qx, qy) * 2.0 * depth / (depth * depth + h * h) - stokes;
        let drag = match flow.friction {
            Friction::Chezy => g / f64::from(flow.chezy).powi(2),
            Friction::Manning => {
                (g * f64::from(flow.manning).powi(2) / h.cbrt()).min(flow.most_drag.map_or(f64::INFINITY, f64::from))
            }
            Friction::Drag => flow.drag.into(),
        };
        let current = current / (1.0 + dt * drag * current.length().hypot(1.16 * orbital) / h);
        self.flow.water[cell][1..].copy_from_slice(&(depth * (current + stokes)).to_array());
        if !self.is_wet(cell) || !sand.transport {
            self.suspended[cell] = 0.0;
            return None;
        }

        let reach = h.min((2.0 * waves.roller * period / crest).sqrt());
        let turbulence =
            f64::from(sand.turbulence) * waves.loss.powf(2.0 / 3.0) * (1.0 / ((h / reach).exp() - 1.0)).min(1.0);
        let wanted = equilibrium(params, h, current.length(), (orbital * orbital + 1.45 * turbulence).sqrt(), period);
        let sinking = fall_speed(sand.d50.into(), g * f64::from(sand.density / flow.density - 1.0));
        let settling = (f64::from(sand.settling) * h / sinking).max(sand.least_settling.into());
        let picked = f64::from(params.time_scale()) * h * (wanted.x * dt / settling + wanted.y);
        let supplied = (self.left(cell) * f64::from(1.0 - sand.porosity) / picked.max(1e-30)).min(1.0);
        self.suspended[cell] = (self.suspended[cell] + dt / settling * h * supplied * wanted.x) / (1.0 + dt / settling);

        let ursell = (3.0 * 2f64.sqrt() / 8.0 * height * k / (k * h).powi(3)).max(1e-30);
        let size = 0.7939 / (1.0 + ((-0.6065 - ursell.log10()) / 0.3539).exp());
        let phase = 0.5 * PI * ((0.6373 / ursell.powf(0.5995)).tanh() - 1.0);
        let pushed =
            size * (f64::from(sand.skewness) * phase.cos() - f64::from(sand.asymmetry) * phase.sin()) * orbital * way;
        let diffusivity = self.mixing(cell, dt, |by_surf| by_surf + f64::from(flow.viscosity));
        Some(Stirred { velocity: current + pushed, drift: pushed - stokes, bed_load: h * wanted.y, diffusivity })
    }

    fn left(&self, cell: usize) -> f64 {
        (self.thickness[cell] + self.change[cell]).max(0.0)
    }

    /// What crosses the face from a cell to the next, as depths over a cell: suspended sand, bed load, and bed that
    /// slumps.
    fn crossing(
        &self,
        [a, b]: [usize; 2],
        axis: usize,
        [dt, acceleration]: [f64; 2],
        stirred: &[Option<Stirred>],
    ) -> DVec3 {
        let (Params { flow, sand, .. }, width) = (&self.setup.params, self.cell[axis]);
        let (slope, [ha, hb]) = ((self.flow.bed[b] - self.flow.bed[a]) / width, [a, b].map(|cell| self.depth(cell)));
        let is_wet = ha.max(hb) > f64::from(sand.slump_depth + flow.dry_depth);
        let excess = (slope.abs() - f64::from(if is_wet { sand.wet_slope } else { sand.dry_slope })) * width;
        let is_tied = [a, b].iter().any(|&cell| self.is_at_uniform_side(cell, axis));
        let most = f64::from(sand.slumps && !is_tied) * acceleration * f64::from(sand.slump_rate) * dt / width;
        let slumped = -slope.signum() * (0.25 * excess).clamp(0.0, most);
        let (Some(one), Some(other)) = (stirred[a], stirred[b]) else { return DVec3::Z * slumped };
        let mut velocity = 0.5 * (one.velocity + other.velocity);
        velocity[axis] = self.flow.fluxes[a][axis] / (0.5 * (ha + hb)) + 0.5 * (one.drift[axis] + other.drift[axis]);
        let (cell, upwind) = if velocity[axis] > 0.0 { (a, one) } else { (b, other) };
        let speed = velocity[axis] - f64::from(sand.slope_effect) * velocity.length() * slope;
        let gradient = (self.suspended[b] / hb - self.suspended[a] / ha) / width;
        let suspended =
            self.suspended[cell] * speed - 0.5 * (one.diffusivity + other.diffusivity) * ha.min(hb) * gradient;
        (DVec2::new(suspended, upwind.bed_load * speed) * dt / width).extend(slumped)
    }

    pub(super) fn carry_sand(&mut self, dt: f64, acceleration: f64, stirred: &[Option<Stirred>]) {
        let cells = self.waves.len();
        let pairs = (0..2).flat_map(|axis| (0..cells).map(move |cell| (axis, cell)));
        let faces = pairs.filter_map(|(axis, cell)| Some((axis, [cell, self.along(cell, axis, 1)?])));
        let faces: Vec<_> =
            faces.map(|(axis, ends)| (axis, ends, self.crossing(ends, axis, [dt, acceleration], stirred))).collect();
        let leaving = |crossing: DVec3| [crossing.max(DVec3::ZERO), (-crossing).max(DVec3::ZERO)];
        let mut asked = vec![DVec3::ZERO; cells];
        for (cell, amount) in faces.iter().flat_map(|&(_, ends, crossing)| ends.into_iter().zip(leaving(crossing))) {
            asked[cell] += amount;
        }
        // Limits the suspended sand and the bed that leave a cell to what the cell has.
        let given = |cell: usize, amount: DVec3| {
            let afloat = (self.suspended[cell] / asked[cell].x.max(1e-30)).min(1.0);
            let of_bed = |amount: DVec3| {
                acceleration / f64::from(1.0 - self.setup.params.sand.porosity) * (afloat * amount.x + amount.y)
                    + amount.z
            };
            let supplied =
                if of_bed(asked[cell]) > self.left(cell) { self.left(cell) / of_bed(asked[cell]) } else { 1.0 };
            supplied * DVec2::new(afloat * amount.x, of_bed(amount))
        };
        let mut gains = vec![DVec2::ZERO; cells];
        for &(axis, [a, b], crossing) in &faces {
            let net = given(a, leaving(crossing)[0]) - given(b, leaving(crossing)[1]);
            for (end, (cell, sign)) in [(a, -1.0), (b, 1.0)].into_iter().enumerate() {
                let passes_on = self.along(cell, axis, sign as isize).is_none()
                    && self.setup.method.sides[2 * axis + end] != Side::Wall;
                gains[cell] += if passes_on { DVec2::ZERO } else { sign * net };
            }
        }
        let along = 1 - self.setup.shoreline.side / 2;
        for (cell, mut gain) in gains.iter().copied().enumerate() {
            for (side, inward) in self.setup.method.sides[2 * along..].iter().zip([1, -1]) {
                let is_edge =
                    *side == Side::Uniform && self.size[along] > 2 && self.along(cell, along, -inward).is_none();
                let inside = self.nearest(cell, along, inward);
                if is_edge && self.thickness[cell].min(self.thickness[inside]) > 0.0 {
                    gain.y = gains[inside].y.max(-self.left(cell));
                }
            }
            self.suspended[cell] = (self.suspended[cell] + gain.x).max(0.0);
            self.change[cell] += gain.y;
            self.flow.bed[cell] += gain.y;
        }
    }
}
