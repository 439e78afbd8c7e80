//! The twin of `waves/pressure.wgsl`: the non-hydrostatic pressures, and the marks of breaking waves.

use glam::{DVec2, dvec2};

use super::{Side, Twin, Water};

const A: DVec2 = dvec2(0.246, 0.0873);
const B: DVec2 = dvec2(0.092, 0.0037);
const WET: f64 = 1e-4;

/// What a cell of dispersive water has besides its depth and discharge.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vertical {
    pub(crate) w: DVec2,
    pub(crate) p: DVec2,
    pub(crate) mark: f64,
}

/// A wet cell's depth and velocity, half way through a step.
#[derive(Clone, Copy)]
struct Mean {
    h: f64,
    u: DVec2,
}

struct Neighbour {
    cell: usize,
    mean: Mean,
    normal: DVec2,
    spacing: f64,
}

fn harmonic_mean(one: f64, other: f64) -> f64 {
    2.0 * one * other / (one + other)
}

fn felt_rise(rise: f64, one: f64, other: f64) -> f64 {
    rise.clamp(-one.min(other), one.min(other))
}

/// One step of the pressures, after the hydrostatic step of a twin.
struct Step<'a> {
    twin: &'a Twin,
    /// `None` for a dry cell.
    means: Vec<Option<Mean>>,
    dt: f64,
    /// The step that the Courant condition allowed.
    allowed_dt: f64,
}

impl Twin {
    /// Follows [`Self::step`], which started from the water `before`.
    pub(crate) fn press(&mut self, before: &[Water], dt: f64, allowed_dt: f64) {
        let mean = |(before, after): (&Water, &Water)| {
            let [h, qx, qy] = [0, 1, 2].map(|k| before[k].midpoint(after[k]));
            (before[0].min(after[0]) > WET).then_some(Mean { h, u: dvec2(qx, qy) / h })
        };
        let step = Step { twin: self, means: before.iter().zip(&self.water).map(mean).collect(), dt, allowed_dt };
        let pressed: Vec<(Vertical, DVec2)> = (0..before.len()).map(|cell| step.pressed(cell)).collect();
        let (water, vertical) = (0..before.len()).map(|cell| step.kicked(cell, &pressed)).unzip();
        (self.water, self.vertical) = (water, vertical);
    }
}

impl Step<'_> {
    fn place(&self, cell: usize) -> [usize; 2] {
        [cell % self.twin.size[0], cell / self.twin.size[0]]
    }

    fn moved(&self, cell: usize, axis: usize, to: usize) -> usize {
        let mut place = self.place(cell);
        place[axis] = to;
        place[1] * self.twin.size[0] + place[0]
    }

    fn wet_neighbours(&self, cell: usize) -> impl Iterator<Item = Neighbour> {
        (0..4).filter_map(move |side| {
            let (axis, outward) = (side / 2, 2 * (side % 2) as isize - 1);
            let (to, count) = (self.place(cell)[axis] as isize + outward, self.twin.size[axis] as isize);
            let exists = (0..count).contains(&to) || self.twin.method.sides[side] == Side::Periodic;
            let cell = self.moved(cell, axis, to.rem_euclid(count) as usize);
            let (normal, spacing) = (DVec2::AXES[axis] * outward as f64, self.twin.cell[axis]);
            self.means[cell].filter(|_| exists).map(|mean| Neighbour { cell, mean, normal, spacing })
        })
    }

    /// The change of a field over the step, as the flow carries it past a cell.
    fn advected(&self, cell: usize, u: DVec2, field: impl Fn(usize) -> DVec2) -> DVec2 {
        let from = |Neighbour { cell: other, normal, spacing, .. }| {
            let pace: f64 = self.dt / spacing;
            0.5 * pace * (pace * u.length_squared() - normal.dot(u)) * (field(other) - field(cell))
        };
        self.wet_neighbours(cell).map(from).sum()
    }

    fn broad_convergence(&self, cell: usize, h: f64) -> f64 {
        let along = |axis: usize| {
            let (place, reach) = (self.place(cell)[axis], (0.5 * h / self.twin.cell[axis]).round().max(1.0) as usize);
            let speed = |to: usize| self.means[self.moved(cell, axis, to)].map_or(0.0, |mean| mean.u[axis]);
            (speed(place.saturating_sub(reach)) - speed((place + reach).min(self.twin.size[axis] - 1))).max(0.0)
        };
        along(0).hypot(along(1))
    }

    fn is_beside_open_side(&self, cell: usize) -> bool {
        self.twin.method.sides.iter().enumerate().any(|(number, side)| {
            let end = (number % 2) * (self.twin.size[number / 2] - 1);
            self.place(cell)[number / 2] == end && !side.is_wall() && *side != Side::Periodic
        })
    }

    /// A cell's new pressures, with half of the step of its vertical velocities, and the pressures that the water feels.
    fn pressed(&self, cell: usize) -> (Vertical, DVec2) {
        let hydrostatic = |mark: f64| (Vertical { mark, ..Vertical::default() }, DVec2::ZERO);
        let Some(Mean { h, u }) = self.means[cell] else { return hydrostatic(1.0) };
        let Twin { bed, vertical, .. } = self.twin;
        let (own, celerity) = (vertical[cell], (self.twin.g() * h).sqrt());
        let (mut divergence, mut curvature, mut mark, mut has_cliff) = (0.0, DVec2::ZERO, own.mark, false);
        for Neighbour { cell: other, mean, normal, spacing } in self.wet_neighbours(cell) {
            let rise = bed[other] + mean.h - bed[cell] - h;
            let through = harmonic_mean(h, mean.h) - 0.5 * felt_rise(rise, h, mean.h);
            divergence += normal.dot(u.midpoint(mean.u)) * through / spacing;
            curvature += h.min(mean.h).powi(3) * (vertical[other].w - own.w) / (h * spacing * spacing);
            mark = mark.max(vertical[other].mark - (0.5 * spacing / h).min(0.4));
            has_cliff |= rise.abs() > 0.5 * h.max(mean.h);
        }
        let breaks = -divergence > 0.4 * celerity && self.broad_convergence(cell, h) > 0.25 * celerity;
        if breaks || has_cliff || u.length() > celerity {
            return hydrostatic(1.0);
        }
        let mark = (mark - 0.5 * self.dt * celerity / h).max(if self.is_beside_open_side(cell) { 1e-6 } else { 0.0 });
        if mark > 0.0 {
            return hydrostatic(mark);
        }
        let stiffness = 1.0 + (2.0 * A + 4.0 * B) * h * h * DVec2::from(self.twin.cell).recip().length_squared();
        let change =
            -2.0 * self.dt / self.allowed_dt.powi(2) * A * h * (divergence + own.w - B * curvature) / stiffness;
        let p = own.p + self.advected(cell, u, |cell| vertical[cell].p) + change;
        let felt = p + 0.25 * change;
        (Vertical { w: own.w + self.dt * felt / (2.0 * A * h), p, mark }, felt)
    }

    /// A cell after the pressures have pushed its water, and after the rest of the step of its vertical velocities.
    fn kicked(&self, cell: usize, pressed: &[(Vertical, DVec2)]) -> (Water, Vertical) {
        let ((mut own, felt), [depth, qx, qy]) = (pressed[cell], self.twin.water[cell]);
        let Some(Mean { h, u }) = self.means[cell] else { return ([depth, qx, qy], own) };
        let mut discharge = dvec2(qx, qy);
        for Neighbour { cell: other, normal, spacing, .. } in self.wet_neighbours(cell) {
            let [here, there] = [felt, pressed[other].1].map(DVec2::element_sum);
            let rise = felt_rise(self.twin.level(other) - self.twin.level(cell), depth, self.twin.water[other][0]);
            let force = harmonic_mean(depth, self.twin.water[other][0]) * (there - here) + rise * here.midpoint(there);
            discharge -= normal * self.dt / (2.0 * spacing) * force;
        }
        if own.mark == 0.0 {
            own.w += self.advected(cell, u, |cell| pressed[cell].0.w) + self.dt * felt / (2.0 * A * h);
        }
        ([depth, discharge.x, discharge.y], own)
    }
}
