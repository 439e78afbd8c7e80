//! The plain f64 twin of the solver: one line of cells at a time, with nothing shared or skipped.

mod boat;
mod hancock;
mod pressure;
mod smooth;
mod zones;

use self::pressure::Vertical;
use super::dispersion::starting_pressures;
use super::initial::{Basin, Outline};
use super::method::{Integrator, Method, Scheme, Side, value_at};
use crate::formats::terrain::{EARTH_RADIUS, EARTH_SPIN, Sphere};

const THETA: f64 = 1.3;
const THIN: f64 = 1e-5;

/// Depth, discharge x and discharge y.
pub(crate) type Water = [f64; 3];

/// Depth, velocity along the line, velocity across it, and the bed.
#[derive(Clone, Copy)]
struct Point {
    h: f64,
    u: f64,
    v: f64,
    z: f64,
}

/// What happens to one cell along one axis.
struct Change {
    /// The rates of change of the depth, and of the discharge along and across the line.
    rates: Water,
    /// The discharge through the face between this cell and the next.
    flux: f64,
    /// The friction on the discharge along the line.
    friction: Friction,
}

/// The friction on a cell's discharge in one sweep. It turns `free` into the root q of q (linear + square |q|) = free.
#[derive(Clone, Copy)]
struct Friction {
    linear: f64,
    square: f64,
}

impl Friction {
    fn slow(self, free: f64) -> f64 {
        2.0 * free / (self.linear + (self.linear.powi(2) + 4.0 * self.square * free.abs()).sqrt())
    }
}

pub(crate) struct Twin {
    size: [usize; 2],
    cell: [f64; 2],
    sphere: Option<Sphere>,
    pub(crate) bed: Vec<f64>,
    pub(crate) manning: Vec<f64>,
    outline: Outline,
    method: Method,
    pub(crate) water: Vec<Water>,
    /// Only dispersive water uses these.
    pub(crate) vertical: Vec<Vertical>,
    /// The inputs of coupled water: a force on each cell, and a surge for each face on each side of the grid.
    pub(crate) forces: Vec<[f64; 2]>,
    pub(crate) surges: [Vec<f64>; 4],
    /// The discharge through each cell's east and north faces, over the last step.
    pub(crate) fluxes: Vec<[f64; 2]>,
    pub(crate) time: f64,
    steps: usize,
}

pub(crate) fn velocity(h: f64, q: f64) -> f64 {
    2.0 * h * q / (h * h + h.max(THIN).powi(2))
}

pub(crate) fn minmod(before: f64, own: f64, after: f64) -> f64 {
    let slopes = [THETA * (own - before), 0.5 * (after - before), THETA * (after - own)];
    slopes.into_iter().fold(f64::INFINITY, f64::min).max(0.0)
        + slopes.into_iter().fold(f64::NEG_INFINITY, f64::max).min(0.0)
}

/// The slope of the surface in the middle cell of three. Where the water is shallower than a step in the bed, the slope
/// is limited to the sum of the depth's slope and the bed's, so that it raises no false barrier.
fn surface_slope(three: &[Point]) -> f64 {
    let [before, own, after] = [three[0], three[1], three[2]];
    let slope = minmod(before.h + before.z, own.h + own.z, after.h + after.z);
    let (low, high) = (own.z - before.z, after.z - own.z);
    if own.h >= low.abs().max(high.abs()) {
        return slope;
    }
    let bed = low.min(high).max(0.0) + low.max(high).min(0.0);
    (minmod(before.h, own.h, after.h) + bed).clamp(slope.min(0.0), slope.max(0.0))
}

/// The rate at which the rims of a pit change the discharge of the middle cell of three, times the cell's width.
fn push_of_pit(three: &[Point], g: f64) -> f64 {
    let own = three[1];
    let below_both_rims = three[0].z.min(three[2].z) - own.z;
    -(2.0 * below_both_rims - own.h).clamp(0.0, own.h) * own.u * (g * own.h).sqrt()
}

impl Twin {
    pub(crate) fn new(basin: &Basin, method: Method) -> Self {
        let cells = basin.bed.len();
        Self {
            size: basin.size.to_array().map(|side| side as usize),
            cell: basin.cell.as_dvec2().to_array(),
            sphere: basin.sphere,
            bed: basin.bed.iter().map(|&bed| bed.into()).collect(),
            manning: vec![method.manning.into(); cells],
            outline: basin.outline(),
            vertical: starting_pressures(basin, method.gravity)
                .into_iter()
                .map(|[w, ..]| Vertical { w: glam::DVec2::splat(w.into()), ..Vertical::default() })
                .collect(),
            method,
            water: (0..cells)
                .map(|cell| [basin.depth[cell], basin.discharge[cell].into(), basin.discharge[cells + cell].into()])
                .collect(),
            forces: vec![[0.0; 2]; cells],
            surges: [1, 1, 0, 0].map(|axis| vec![0.0; basin.size[axis] as usize]),
            fluxes: vec![[0.0; 2]; cells],
            time: 0.0,
            steps: 0,
        }
    }

    fn g(&self) -> f64 {
        self.method.gravity.into()
    }

    /// The width of a cell this many rows from the south side, as a share of `cell[0]`.
    fn width_at(&self, rows: f64) -> f64 {
        self.sphere.map_or(1.0, |sphere| sphere.width_at(rows))
    }

    /// The area of a cell, as a share of that at the middle latitude.
    pub(crate) fn area_of(&self, cell: usize) -> f64 {
        self.width_at((cell / self.size[0]) as f64 + 0.5)
    }

    /// The rate at which a sphere's spin and curve change a cell's discharges.
    fn turning(&self, cell: usize) -> [f64; 2] {
        let Some(sphere) = self.sphere else { return [0.0; 2] };
        let (latitude, [h, qx, qy]) = (sphere.latitude_at((cell / self.size[0]) as f64 + 0.5), self.water[cell]);
        let (u, v) = (velocity(h, qx), velocity(h, qy));
        let f = 2.0 * EARTH_SPIN * latitude.sin() + u * latitude.tan() / EARTH_RADIUS;
        [f * h * v, -f * h * u]
    }

    /// Lets up to this depth of a cell's water soak away. It takes its momentum with it.
    pub(crate) fn soak(&mut self, cell: usize, depth: f64) {
        let water = &mut self.water[cell];
        let kept = if water[0] > depth { 1.0 - depth / water[0] } else { 0.0 };
        *water = water.map(|part| kept * part);
    }

    pub(crate) fn level(&self, cell: usize) -> f64 {
        self.bed[cell] + self.water[cell][0]
    }

    /// The kinetic and potential energy for cells of unit area and water of unit density, above the lowest bed.
    pub(crate) fn energy(&self) -> f64 {
        let of_cell = |(&[h, qx, qy], bed): (&Water, &f64)| {
            let height = bed - f64::from(self.outline.bed.lowest) + 0.5 * h;
            h * (0.5 * (velocity(h, qx).powi(2) + velocity(h, qy).powi(2)) + self.g() * height)
        };
        self.water.iter().zip(&self.bed).map(of_cell).enumerate().map(|(cell, own)| own * self.area_of(cell)).sum()
    }

    /// The longest time step that the Courant condition allows.
    pub(crate) fn stable_step(&self) -> f64 {
        let combined = |rate: &dyn Fn(usize) -> f64| {
            if self.method.scheme.is_split() { rate(0).max(rate(1)) } else { rate(0) + rate(1) }
        };
        let fastest = |axis: usize| {
            self.water
                .iter()
                .map(|water| velocity(water[0], water[1 + axis]).abs() + (self.g() * water[0]).sqrt())
                .fold(0.0, f64::max)
        };
        let cell = [self.cell[0] * self.sphere.map_or(1.0, |sphere| sphere.narrowest()), self.cell[1]];
        let waves = combined(&|axis| fastest(axis) / cell[axis]);
        let falling = self.g() * combined(&|axis| f64::from(self.outline.bed.steepest[axis]) / cell[axis]);
        let courant = f64::from(self.method.courant);
        2.0 * courant / (waves + (waves * waves + 4.0 * falling * courant).sqrt())
    }

    pub(crate) fn step(&mut self, dt: f64) {
        let elapsed = dt * self.method.coupling.map_or(1.0, |coupling| coupling.time_scale.into());
        let sweeps: &[&[usize]] = match (self.method.scheme.is_split(), self.steps % 2) {
            (true, 0) => &[&[0], &[1]],
            (true, _) => &[&[1], &[0]],
            _ => &[&[0, 1]],
        };
        // Each stage's weight, and its time as a share of the step.
        let stages: &[(f64, f64)] = match self.method.integrator {
            _ if self.method.scheme == Scheme::Hancock => &[(1.0, 0.5)],
            Integrator::Euler => &[(1.0, 0.0)],
            Integrator::Rk2 => &[(1.0, 0.0), (0.5, 1.0)],
            Integrator::Rk3 => &[(1.0, 0.0), (0.25, 1.0), (2.0 / 3.0, 0.5)],
        };
        for axes in sweeps {
            let start = self.water.clone();
            for &(weight, moment) in stages {
                let (stepped, fluxes) = self.euler_step(axes, dt, self.time + moment * elapsed);
                for (sum, flux) in self.fluxes.as_flattened_mut().iter_mut().zip(fluxes.as_flattened()) {
                    *sum = if weight == 1.0 { *flux } else { weight * (*sum + flux) };
                }
                for ((water, start), stepped) in self.water.iter_mut().zip(&start).zip(stepped) {
                    let [h, qx, qy] = [0, 1, 2].map(|k| start[k] + weight * (stepped[k] - start[k]));
                    let h = h.max(0.0);
                    *water = [h, h * velocity(h, qx), h * velocity(h, qy)];
                }
            }
        }
        let rain = self.method.rain_between(self.time, self.time + dt);
        self.water.iter_mut().for_each(|water| water[0] += rain);
        self.time += elapsed;
        self.steps += 1;
    }

    fn euler_step(&self, axes: &[usize], dt: f64, time: f64) -> (Vec<Water>, Vec<[f64; 2]>) {
        let forced = |cell: usize| {
            let ([h, qx, qy], force, turning) = (self.water[cell], self.forces[cell], self.turning(cell));
            [h, qx + dt * (force[0] + turning[0]), qy + dt * (force[1] + turning[1])]
        };
        let mut stepped: Vec<Water> = (0..self.water.len()).map(forced).collect();
        let mut fluxes = vec![[0.0; 2]; stepped.len()];
        let mut frictions = vec![[Friction { linear: 1.0, square: 0.0 }; 2]; stepped.len()];
        for &axis in axes {
            for line in 0..self.size[1 - axis] {
                let index = |k: usize| if axis == 0 { line * self.size[0] + k } else { k * self.size[0] + line };
                let point = |k: usize| {
                    let water = self.water[index(k)];
                    Point {
                        h: water[0],
                        u: velocity(water[0], water[1 + axis]),
                        v: velocity(water[0], water[2 - axis]),
                        z: self.bed[index(k)],
                    }
                };
                let points: Vec<Point> = (0..self.size[axis]).map(point).collect();
                let manning: Vec<f64> = (0..self.size[axis]).map(|k| self.manning[index(k)]).collect();
                let changes = self.rates_along((axis, line), &points, &manning, dt, time);
                for (k, Change { rates, flux, friction }) in changes.into_iter().enumerate() {
                    fluxes[index(k)][axis] = flux;
                    frictions[index(k)][axis] = friction;
                    for (part, rate) in [0, 1 + axis, 2 - axis].into_iter().zip(rates) {
                        stepped[index(k)][part] += dt * rate;
                    }
                }
            }
        }
        for (stepped, [along_x, along_y]) in stepped.iter_mut().zip(frictions) {
            *stepped = [stepped[0], along_x.slow(stepped[1]), along_y.slow(stepped[2])];
        }
        (stepped, fluxes)
    }

    /// What happens to each cell of one line.
    fn rates_along(
        &self,
        (axis, line): (usize, usize),
        points: &[Point],
        manning: &[f64],
        dt: f64,
        time: f64,
    ) -> Vec<Change> {
        let (count, g) = (points.len(), self.g());
        let periodic = self.method.sides[2 * axis] == Side::Periodic;
        let outside = |end: usize, inner: Point, far: Point| {
            if periodic { far } else { self.beyond(2 * axis + end, line, time, inner) }
        };
        let padded =
            [&[outside(0, points[0], points[count - 1])], points, &[outside(1, points[count - 1], points[0])]].concat();

        let is_hancock = self.method.scheme == Scheme::Hancock;
        let middle = |(three, &manning): (&[Point], &f64)| {
            if is_hancock {
                return hancock::half_step(three, self.cell[axis], dt, g, manning);
            }
            let Point { h, u, v, .. } = three[1];
            let drag = dt * g * manning.powi(2) / h.max(THIN).powf(4.0 / 3.0);
            (three[1], Friction { linear: 1.0 + drag * u.hypot(v), square: 0.0 })
        };
        let (middles, frictions): (Vec<Point>, Vec<Friction>) = padded.windows(3).zip(manning).map(middle).unzip();
        let is_smooth = |k: usize| {
            let cell = if axis == 0 { line * count + k } else { k * self.size[0] + line };
            (self.method.is_dispersive || self.sphere.is_some())
                && self.vertical[cell].mark == 0.0
                && smooth::is_smooth(&padded[k..], self.cell[axis])
        };
        let face = |k: usize, direction: f64| {
            let (three, middle) = (&padded[k..k + 3], &middles[k]);
            if is_smooth(k) {
                return smooth::face(three, direction);
            }
            let reach = if self.method.scheme.has_slopes() { 0.5 * direction } else { 0.0 };
            let at = |value: fn(&Point) -> f64| {
                value(middle) + reach * minmod(value(&three[0]), value(&three[1]), value(&three[2]))
            };
            let surface = middle.h + middle.z + reach * surface_slope(three);
            Point { h: at(|p| p.h), u: at(|p| p.u), v: at(|p| p.v), z: surface - at(|p| p.h) }
        };
        let (lows, highs): (Vec<Point>, Vec<Point>) = (0..count).map(|k| (face(k, -1.0), face(k, 1.0))).unzip();
        let lefts = std::iter::once(outside(0, lows[0], highs[count - 1])).chain(highs.iter().copied());
        let rights = lows.iter().copied().chain([outside(1, highs[count - 1], lows[0])]);
        let faces: Vec<[Point; 2]> = lefts.zip(rights).map(Into::into).collect();
        let flux_at = |at: usize| {
            let cells =
                if periodic { [(at + count - 1) % count, at % count] } else { [at.max(1) - 1, at.min(count - 1)] };
            let upwinding = if cells.into_iter().all(is_smooth) { smooth::UPWINDING } else { 1.0 };
            self.flux(faces[at], 0.5 * self.cell[axis] / dt, upwinding)
        };
        let mut fluxes: Vec<[Water; 2]> = (0..=count).map(flux_at).collect();
        for (at, flux) in fluxes.iter_mut().enumerate().filter(|_| is_hancock) {
            let cells = [at, at + 1].map(|k| (periodic || (1..=count).contains(&k)).then_some(padded[k]));
            hancock::bound(flux, cells, faces[at], self.cell[axis] / dt);
        }
        for (end, at, inward) in [(0, 0, 1.0), (1, count, -1.0)] {
            if let Side::Discharge(_) = &self.method.sides[2 * axis + end]
                && let discharge @ 0.0.. = self.drive(2 * axis + end, time)
            {
                fluxes[at].iter_mut().for_each(|flux| flux[0] = inward * discharge);
            }
        }
        let uniform = [(0, 0, 1.min(count - 1)), (count - 1, count, count.saturating_sub(2))];
        let uniform = uniform.iter().zip(&self.method.sides[2 * axis..]).filter(|(_, side)| **side == Side::Uniform);
        for (&(cell, face, inner), _) in uniform.clone() {
            let point = points[cell];
            let mass = point.u * (point.h + point.z - points[inner].z).clamp(0.0, point.h);
            fluxes[face] = [[mass, 0.0, mass * point.v]; 2];
        }
        let rates = |k: usize| {
            let pushed = -g * 0.5 * (lows[k].h + highs[k].h) * (highs[k].z - lows[k].z);
            let slope = [0.0, pushed + if is_smooth(k) { 0.0 } else { push_of_pit(&padded[k..], g) }, 0.0];
            let (low, high) = (fluxes[k][1], fluxes[k + 1][0]);
            let mut gained = [0, 1, 2].map(|part| low[part] - high[part] + slope[part]);
            // A face between two rows is wider or narrower than the cell. The cell's own pressure is not scaled with
            // it, because the cell's slanting sides take up the difference.
            for (flux, face, at, sign) in [(low, lows[k], k, 1.0), (high, highs[k], k + 1, -1.0)] {
                let wider =
                    if axis == 1 { self.width_at(at as f64) / self.width_at(k as f64 + 0.5) - 1.0 } else { 0.0 };
                let own = [0.0, 0.5 * g * face.h * face.h, 0.0];
                (0..3).for_each(|part| gained[part] += sign * wider * (flux[part] - own[part]));
            }
            if uniform.clone().any(|(&(cell, ..), _)| cell == k) {
                let [before, own, after] = [k.saturating_sub(1), k, (k + 1).min(count - 1)].map(|k| points[k].u);
                gained[1] = own * gained[0] + low[0].max(0.0) * (before - own) - high[0].min(0.0) * (after - own);
            }
            let spacing = self.cell[axis] * if axis == 0 { self.width_at(line as f64 + 0.5) } else { 1.0 };
            Change { rates: gained.map(|gained| gained / spacing), flux: high[0], friction: frictions[k] }
        };
        (0..count).map(rates).collect()
    }

    /// The flux through a face, as the cells on its left and on its right feel it. `upwinding` is the share of
    /// the usual numerical diffusion that it has.
    fn flux(&self, [left, right]: [Point; 2], spreading: f64, upwinding: f64) -> [Water; 2] {
        let g = self.g();
        let sill = left.z.max(right.z).min(left.h + left.z).min(right.h + right.z);
        let [l, r] = [left, right].map(|point| Point { h: (point.h + point.z - sill).min(point.h).max(0.0), ..point });
        let mut forward = (l.u + (g * l.h).sqrt()).max(r.u + (g * r.h).sqrt()).max(0.0);
        let mut backward = (l.u - (g * l.h).sqrt()).min(r.u - (g * r.h).sqrt()).min(0.0);
        if self.method.scheme == Scheme::LaxFriedrichs {
            forward = forward.max(-backward).max(spreading);
            backward = -forward;
        }
        let conserved = |p: Point| [p.h, p.h * p.u, p.h * p.v];
        let physical = |p: Point| [p.h * p.u, p.h * p.u * p.u + 0.5 * g * p.h * p.h, p.h * p.u * p.v];
        let mut central = [0, 1, 2].map(|k| {
            let weighted = forward * physical(l)[k] - backward * physical(r)[k]
                + forward * backward * (conserved(r)[k] - conserved(l)[k]);
            let upwind = if forward == backward { 0.0 } else { weighted / (forward - backward) };
            upwinding * upwind + (1.0 - upwinding) * physical(l)[k].midpoint(physical(r)[k])
        });
        if self.method.coupling.is_some() {
            central[2] = central[0] * if central[0] > 0.0 { l.v } else { r.v };
        }
        [(left, l), (right, r)]
            .map(|(point, cut)| [central[0], central[1] + 0.5 * g * (point.h + cut.h) * (sill - point.z), central[2]])
    }

    fn drive(&self, side: usize, time: f64) -> f64 {
        let series = self.method.sides[side].parts().1;
        let has_stopped = matches!(self.method.sides[side], Side::Wave(_)) && time >= series[series.len() - 1][0];
        if has_stopped { self.outline.still_level[side] } else { value_at(series, time) }
    }

    fn beyond(&self, side: usize, line: usize, time: f64, inner: Point) -> Point {
        let (g, value) = (self.g(), self.drive(side, time));
        let inward = if side.is_multiple_of(2) { 1.0 } else { -1.0 };
        let celerity_at = |level: f64| (g * (level - inner.z).max(0.0)).sqrt();
        let (speed, celerity) = (inward * inner.u, (g * inner.h).sqrt());
        let (h, speed, v) = match self.method.sides[side] {
            Side::Wall | Side::Absorb | Side::Waves(_) => (inner.h, -speed, inner.v),
            Side::Discharge(_) if value > 0.0 => {
                let h = inner.h.max((value * value / g).cbrt());
                (h, value / h, 0.0)
            }
            Side::Discharge(_) => (inner.h, (value / inner.h.max(THIN)).max(-celerity), inner.v),
            Side::Level(_) if speed >= -celerity => {
                ((value - inner.z).max(0.0), speed.min(celerity_at(value)), inner.v)
            }
            Side::Wave(_) | Side::Tide(_) if speed >= -celerity => {
                let incoming = match self.method.sides[side] {
                    Side::Tide(_) => 2.0 * celerity_at(value) + self.surges[side][line],
                    _ => 4.0 * celerity_at(value) - 2.0 * celerity_at(self.outline.still_level[side]),
                };
                let outgoing = speed - 2.0 * celerity;
                ((0.25 * (incoming - outgoing)).max(0.0).powi(2) / g, 0.5 * (incoming + outgoing), inner.v)
            }
            _ => (inner.h, speed, inner.v),
        };
        Point { h, u: inward * speed, v, z: inner.z }
    }
}
