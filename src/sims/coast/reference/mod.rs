//! The plain f64 twin of a coast: the formulas as they are printed, face by face, on the water's own twin.

mod sand;
mod waves;

use std::f64::consts::TAU;
use std::rc::Rc;

use glam::{DVec2, DVec3, uvec3};

use self::sand::Stirred;
use super::load::InitialCoast;
use super::params::Params;
use super::setup::Setup;
use crate::random::random;
use crate::sims::shallow::solver::method::Side;
use crate::sims::shallow::solver::reference::Twin as Flow;

/// A cell's waves. The energies and the loss are divided by the water's density.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Waves {
    pub(super) energy: f64,
    pub(super) roller: f64,
    pub(super) angle: f64,
    pub(super) loss: f64,
}

pub(super) struct Twin {
    setup: Rc<Setup>,
    size: [usize; 2],
    cell: DVec2,
    pub(super) flow: Flow,
    /// For each bin and cell, the energy of the waves and of the roller.
    pub(super) spectra: Vec<Vec<DVec2>>,
    pub(super) waves: Vec<Waves>,
    /// For each cell, the group speed and the phase speed.
    speeds: Vec<DVec2>,
    /// The speed at which the rollers carry water along.
    roller_drifts: Vec<f64>,
    /// The direction of the waves at the sea side.
    sea_angle: f64,
    pub(super) suspended: Vec<f64>,
    pub(super) change: Vec<f64>,
    thickness: Vec<f64>,
    pub(super) travel: Vec<f64>,
    time: f64,
    inflow: f64,
    /// At each row of the sea side.
    above_mean: Vec<f64>,
}

/// The wavenumber, by bisection.
pub(super) fn wavenumber(period: f64, depth: f64, g: f64) -> f64 {
    let (mut low, mut high) = (0.0, 1e3);
    for _ in 0..70 {
        let k: f64 = 0.5 * (low + high);
        *(if g * k * (k * depth).tanh() < (TAU / period).powi(2) { &mut low } else { &mut high }) = k;
    }
    high
}

/// The alongshore wavenumber, in cycles per metre, of one of the random waves that make up the sea state with this
/// number.
pub(super) fn alongshore_wavenumber(setup: &Setup, number: u32, harmonic: u32) -> f64 {
    let (Params { waves, flow, .. }, sea) = (&setup.params, setup.sea.states[number as usize]);
    let dice = random(uvec3(harmonic, number, waves.seed));
    let half_sine = (1.0 - dice.y.powf(1.0 / f64::from(sea.spread))).sqrt() * (TAU * dice.z).cos();
    let angle = f64::from(sea.angle) + 2.0 * half_sine.asin() * if sea.angle < 0.0 { -1.0 } else { 1.0 };
    let depth = (setup.shoreline.tide - setup.shoreline.bed).max(flow.thin_depth);
    wavenumber(waves.record_length / f64::from(harmonic), depth.into(), flow.gravity.into()) * angle.sin() / TAU
}

fn wave_speeds(period: f64, depth: f64, g: f64) -> DVec2 {
    let k = wavenumber(period, depth, g);
    TAU / (period * k) * DVec2::new(0.5 + k * depth / (2.0 * k * depth).sinh(), 1.0)
}

impl Twin {
    pub(super) fn new(InitialCoast { setup, plan, beginning, .. }: InitialCoast) -> Self {
        let setup = Rc::new(setup);
        let (basin, cells) = (&plan.basin, plan.basin.bed.len());
        let energy = beginning.energy.clone().unwrap_or(vec![0.0; cells]);
        let tallest = |depth: &f32| setup.params.flow.gravity * (setup.params.flow.limit * depth).powi(2) / 8.0;
        let admitted: f32 = setup.sea.shares[..setup.sea.fan.bins as usize].iter().sum();
        let energy =
            energy.iter().zip(&basin.depth).map(|(energy, &depth)| energy.min(tallest(&(depth as f32)) / admitted));
        let plane = |&share: &f32| energy.clone().map(|energy| DVec2::X * f64::from(share * energy)).collect();
        Self {
            setup: Rc::clone(&setup),
            size: basin.size.to_array().map(|side| side as usize),
            cell: basin.cell.as_dvec2(),
            flow: Flow::new(basin, setup.method.clone()),
            spectra: setup.sea.shares[..setup.sea.fan.bins as usize].iter().map(plane).collect(),
            waves: vec![Waves::default(); cells],
            speeds: vec![DVec2::ZERO; cells],
            roller_drifts: vec![0.0; cells],
            sea_angle: 0.0,
            suspended: vec![0.0; cells],
            change: vec![0.0; cells],
            thickness: beginning.built.iter().map(|built| built.y.into()).collect(),
            travel: beginning.travel.iter().map(|&time| time.into()).collect(),
            time: 0.0,
            inflow: 0.0,
            above_mean: vec![0.0; basin.size[1 - setup.shoreline.side / 2] as usize],
        }
    }

    fn g(&self) -> f64 {
        self.setup.params.flow.gravity.into()
    }

    fn depth(&self, cell: usize) -> f64 {
        self.flow.water[cell][0]
    }

    fn is_wet(&self, cell: usize) -> bool {
        self.depth(cell) > self.setup.params.flow.dry_depth.into()
    }

    fn velocity(&self, cell: usize) -> DVec2 {
        DVec2::from_slice(&self.flow.water[cell][1..]) / self.depth(cell)
    }

    fn heading(&self, angle: f64) -> DVec2 {
        DVec2::from_angle(angle).rotate(self.setup.shoreline.onshore())
    }

    fn place(&self, cell: usize, axis: usize) -> usize {
        [cell % self.size[0], cell / self.size[0]][axis]
    }

    /// The cell that lies `by` cells further along an axis, unless that is past the edge of the grid.
    fn along(&self, cell: usize, axis: usize, by: isize) -> Option<usize> {
        let (place, size) = (self.place(cell, axis) as isize, self.size[axis] as isize);
        let wraps = self.setup.method.sides[2 * axis] == Side::Periodic;
        let other =
            Some(if wraps { (place + by).rem_euclid(size) } else { place + by }).filter(|at| (0..size).contains(at))?;
        Some(cell.wrapping_add_signed((other - place) * [1, self.size[0] as isize][axis]))
    }

    fn nearest(&self, cell: usize, axis: usize, by: isize) -> usize {
        self.along(cell, axis, by).or_else(|| self.along(cell, axis, by.signum())).unwrap_or(cell)
    }

    /// The cells from this one straight out to the sea side.
    fn out_to_sea(&self, cell: usize) -> impl Iterator<Item = usize> {
        let side = self.setup.shoreline.side;
        std::iter::successors(Some(cell), move |&cell| self.along(cell, side / 2, [-1, 1][side % 2]))
    }

    /// The direction of each bin in a cell.
    fn angles(&self, cell: usize) -> Vec<f64> {
        if !self.setup.sea.fan.follows_snell {
            return self.setup.sea.fan.middles().collect();
        }
        let at_sea = self.speeds[self.out_to_sea(cell).last().unwrap_or(cell)].y;
        let slowing = if at_sea > 0.0 { self.speeds[cell].y / at_sea } else { 1.0 };
        vec![(self.sea_angle.sin() * slowing).clamp(-1.0, 1.0).asin()]
    }

    fn stokes_drift(&self, energy: f64, depth: f64, crest_speed: f64) -> f64 {
        let thin = f64::from(self.setup.params.flow.thin_depth);
        energy / (crest_speed.max((self.g() * thin).sqrt()) * depth.max(thin))
    }

    /// The mean drift of the rollers over one long wavelength offshore. The weights fall evenly to nothing.
    fn delayed_drift(&self, cell: usize, period: f64) -> f64 {
        let wavelength = (self.g() * self.depth(cell)).sqrt() * period / self.cell[self.setup.shoreline.side / 2];
        let cells = (wavelength + 0.5).min(self.out_to_sea(cell).count() as f64 - 1.0).max(1.0);
        let weighted =
            |(away, other): (usize, usize)| (cells - away as f64).max(0.0) * DVec2::new(self.roller_drifts[other], 1.0);
        let sums: DVec2 = self.out_to_sea(cell).enumerate().map(weighted).sum();
        sums.x / sums.y
    }

    fn is_at_uniform_side(&self, cell: usize, axis: usize) -> bool {
        let mut sides = [-1, 1].into_iter().zip(&self.setup.method.sides[2 * axis..]);
        sides.any(|(by, side)| *side == Side::Uniform && self.along(cell, axis, by).is_none())
    }

    fn derivative(&self, cell: usize, axis: usize, value: impl Fn(usize) -> DVec3) -> DVec3 {
        let [before, after] = [-1, 1].map(|by| self.along(cell, axis, by));
        if self.is_at_uniform_side(cell, axis) {
            return DVec3::ZERO;
        }
        let apart = if before.and(after).is_some() { 2.0 } else { 1.0 } * self.cell[axis];
        (value(after.unwrap_or(cell)) - value(before.unwrap_or(cell))) / apart
    }

    fn mixing(&self, cell: usize, dt: f64, with: impl Fn(f64) -> f64) -> f64 {
        let by_surf = f64::from(self.setup.params.flow.surf_mixing) * self.depth(cell) * self.waves[cell].loss.cbrt();
        with(by_surf).min(0.4 / (dt * self.cell.recip().length_squared()))
    }

    /// `components` are the amplitude, the phase and the wavenumber along the shore of each, in turns.
    pub(super) fn step(&mut self, dt: f64, components: &[[f32; 4]]) {
        let Setup { params, sea, .. } = &*Rc::clone(&self.setup);
        let end = self.flow.time + dt * f64::from(params.time_scale());
        let number = sea.states.iter().rposition(|state| f64::from(state.start) <= end).unwrap_or(0);
        let period = sea.states[number].period.into();
        self.sea_angle = sea.states[number].angle.into();
        self.time += dt;
        let incoming = self.offshore(number, dt, components);
        let speeds =
            |cell| if self.is_wet(cell) { wave_speeds(period, self.depth(cell), self.g()) } else { DVec2::ZERO };
        self.speeds = (0..self.waves.len()).map(speeds).collect();
        self.carry_waves(dt, period, &incoming);
        let stresses: Vec<DVec3> = (0..self.waves.len()).map(|cell| self.lose_energy(cell, dt, period)).collect();
        let drift =
            |cell: usize| self.stokes_drift(2.0 * self.waves[cell].roller, self.depth(cell), self.speeds[cell].y);
        self.roller_drifts = (0..self.waves.len()).map(drift).collect();
        self.flow.forces = self.forces(dt, &stresses);
        self.travel = (0..self.waves.len()).map(|cell| self.later_travel(cell, dt, period)).collect();
        self.flow.step(dt);
        let stirred: Vec<Option<Stirred>> = (0..self.waves.len()).map(|cell| self.stir(cell, dt, period)).collect();
        let sand = &params.sand;
        let bed_moves = sand.moves && sand.acceleration >= 1.0 && end > sand.start.into();
        if sand.transport {
            self.carry_sand(dt, if bed_moves { sand.acceleration.into() } else { 0.0 }, &stirred);
        }
    }
}
