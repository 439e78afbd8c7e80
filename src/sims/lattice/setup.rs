//! The scene's keys as lattice units, and the refusal of those that cannot be stable.

use glam::{DVec3, UVec3};

use super::params::{Collision, Initial, Params, PlainFace, Profile, face_params};
use super::published;
use crate::Result;
use crate::error::bad_input;
use crate::scene::Settings;
use crate::words::rounded;

/// The greatest speed that is accepted, in cells per step. Past this, which is half the speed of sound, the fluid is
/// far from incompressible.
const FASTEST: f64 = 0.3;
/// The greatest speed over viscosity that is accepted without eddy viscosity. Past it, a cell is too coarse for any
/// shear.
const LARGEST_CELL_REYNOLDS: f64 = 50.0;
/// Viscous stress raises and lowers the density in proportion to speed times viscosity, most of all in a corner. A run
/// blows up when that product reaches about 0.03 where an inlet meets a wall, and about 0.1 at a moving wall.
const LARGEST_STRESS_AT_A_WALLED_INLET: f64 = 0.015;
/// An inlet that is faster than this bears less stress, in inverse proportion to its speed.
const BRISK_INFLOW: f64 = 0.08;
const LARGEST_STRESS: f64 = 0.04;
/// Past this viscosity the fluid slips along walls, because a population takes many cells to relax.
const LARGEST_VISCOSITY: f64 = 1.0;
/// The pressure that pushes a stream along a channel also raises the density at the inlet, so the stream speeds up on its
/// way. This is the largest rise in density that is accepted, as a fraction.
const LARGEST_COMPRESSION: f64 = 0.1;
/// A flow that passes one of those limits is slowed until it is within all of these.
const SLOWED_STRESS: f64 = 0.004;
const SLOWED_VISCOSITY: f64 = 0.25;
const SLOWED_COMPRESSION: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Face {
    Periodic,
    Wall,
    Sliding(DVec3),
    /// The speed into the lattice.
    Velocity(f64),
    Pressure(f64),
    Flux(f64),
}

impl Face {
    pub(super) fn is_open(self) -> bool {
        matches!(self, Self::Velocity(_) | Self::Pressure(_) | Self::Flux(_))
    }

    pub(super) fn is_wall(self) -> bool {
        matches!(self, Self::Wall | Self::Sliding(_))
    }

    /// The same face in a flow whose speeds are multiplied by `share`.
    fn slowed(self, share: f64) -> Self {
        match self {
            Self::Periodic | Self::Wall => self,
            Self::Sliding(slide) => Self::Sliding(share * slide),
            Self::Velocity(speed) => Self::Velocity(share * speed),
            Self::Flux(flux) => Self::Flux(share * flux),
            Self::Pressure(pressure) => Self::Pressure(share * share * pressure),
        }
    }
}

/// The unit vector into the lattice from a face.
pub(super) fn inward(side: usize) -> DVec3 {
    DVec3::AXES[side / 2] * if side.is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// The axis that is up in the picture.
pub(super) fn up_axis(size: UVec3) -> usize {
    if size.z == 1 { 1 } else { 2 }
}

/// What the setup needs to know about the solids.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outline {
    pub(super) has_solids: bool,
    pub(super) body_length: Option<f64>,
    /// The fluid cells in each face.
    pub(super) open_cells: [u64; 6],
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Setup {
    pub(super) size: UVec3,
    /// West, east, south, north, bottom, top.
    pub(super) faces: [Face; 6],
    pub(super) is_parabolic: bool,
    pub(super) viscosity: f64,
    pub(super) force: DVec3,
    pub(super) collision: Collision,
    pub(super) smagorinsky: f32,
    /// The width of the sponge layer, which is zero without an inlet.
    pub(super) sponge: u32,
    pub(super) block_size: u32,
    /// The face through which fluid is driven in, and the fluid's mean speed there.
    pub(super) inlet: Option<(usize, f64)>,
    /// The speed and length of the Reynolds number. Only a face sets a speed.
    pub(super) speed: Option<f64>,
    pub(super) length: f64,
    /// The speeds and the viscosity are this share of the scene's. It is 1 unless the fluid is very hard to push.
    pub(super) slowed_to: f64,
}

fn read_face(settings: &Settings, side: usize, inflow: f64) -> Result<Face> {
    let keys = &face_params()[5 * side..];
    let number = |index: usize| settings.field::<Option<f64>>(keys.get(index));
    let slide = settings.field::<Option<[f64; 3]>>(keys.get(4)).map(DVec3::from);
    if slide.is_some_and(|slide| slide[side / 2] != 0.0) {
        return Err(bad_input!("{} must lie in its face. Make its {} part 0", keys[4].key, ["x", "y", "z"][side / 2]));
    }
    let plain = match settings.field(keys.first()) {
        PlainFace::Periodic => Face::Periodic,
        PlainFace::Wall => Face::Wall,
        PlainFace::Belt => Face::Sliding(inflow * if side < 2 { DVec3::Y } else { DVec3::X }),
        PlainFace::Inlet => Face::Velocity(inflow),
        PlainFace::Outlet => Face::Pressure(0.0),
    };
    let given = [
        number(1).map(Face::Velocity),
        number(2).map(Face::Pressure),
        number(3).map(Face::Flux),
        slide.map(Face::Sliding),
    ];
    Ok(given.into_iter().flatten().next().unwrap_or(plain))
}

fn face_key(side: usize) -> &'static str {
    face_params()[5 * side].key
}

impl Setup {
    pub(super) fn new(settings: &Settings, size: UVec3, outline: &Outline) -> Result<Self> {
        let params = Params::read(settings);
        let mut faces = [Face::Periodic; 6];
        for (side, face) in faces.iter_mut().enumerate() {
            *face = read_face(settings, side, params.inflow)?;
        }
        let inward_speed = |side: usize| match faces[side] {
            Face::Velocity(speed) => speed,
            Face::Flux(flux) => flux / outline.open_cells[side].max(1) as f64,
            _ => 0.0,
        };
        let inlet = (0..6)
            .map(|side| (side, inward_speed(side)))
            .filter(|&(_, speed)| speed > 0.0)
            .max_by(|a, b| a.1.total_cmp(&b.1));
        let speed_of = |side: usize| {
            if let Face::Sliding(slide) = faces[side] { slide.length() } else { inward_speed(side).abs() }
        };
        let speed = Some((0..6).map(speed_of).fold(0.0, f64::max)).filter(|&speed| speed > 0.0);
        let between_walls = (0..3).filter(|&axis| faces[2 * axis].is_wall()).map(|axis| size[axis]).min();
        let length =
            params.length.or(outline.body_length).unwrap_or(between_walls.unwrap_or(size[up_axis(size)]).into());
        let viscosity = match (params.reynolds, speed) {
            (Some(reynolds), Some(speed)) => speed * length / reynolds,
            (Some(_), None) => {
                return Err(bad_input!(
                    "reynolds needs a speed. Make a face an inlet or a moving wall, with an inflow above 0, or unset reynolds and set viscosity"
                ));
            }
            (None, _) => params.viscosity,
        };
        let Params { collision, smagorinsky, block_size, .. } = params;
        let sponge = if inlet.is_some() { params.sponge } else { 0 };
        let (is_parabolic, force) = (params.inflow_profile == Profile::Parabolic, params.force.into());
        let setup = Self {
            size,
            faces,
            is_parabolic,
            viscosity,
            force,
            collision,
            smagorinsky,
            sponge,
            block_size,
            inlet,
            speed,
            length,
            slowed_to: 1.0,
        };
        setup.check_faces(outline)?;
        setup.check_stability()?;
        // Between two parallel walls with nothing in its way, the fluid is sheared and never compressed.
        let is_plain_shear = !outline.has_solids
            && !faces.iter().any(|face| face.is_open())
            && faces.iter().filter(|face| face.is_wall()).count() == 2;
        Ok(if is_plain_shear { setup } else { setup.with_steps_short_enough() })
    }

    /// Rewrites a flow that is too viscous for the lattice as the same flow in shorter steps. Its Reynolds number is
    /// unchanged.
    fn with_steps_short_enough(self) -> Self {
        let Some(speed) = self.speed else { return self };
        let has_walled_inlet = self.inlet.is_some() && self.faces.iter().any(|face| face.is_wall());
        let stress = speed * self.viscosity;
        let largest_stress = if has_walled_inlet {
            LARGEST_STRESS_AT_A_WALLED_INLET * (BRISK_INFLOW / speed).min(1.0)
        } else {
            LARGEST_STRESS
        };
        let compression = self.compression_along_channel();
        if stress <= largest_stress && self.viscosity <= LARGEST_VISCOSITY && compression <= LARGEST_COMPRESSION {
            return self;
        }
        // Stresses and pressures shrink as the square of the share.
        let squared_share = (SLOWED_STRESS / stress).min(SLOWED_COMPRESSION / compression);
        let share = squared_share.sqrt().min(SLOWED_VISCOSITY / self.viscosity);
        Self {
            faces: self.faces.map(|face| face.slowed(share)),
            viscosity: share * self.viscosity,
            force: share * share * self.force,
            inlet: self.inlet.map(|(side, speed)| (side, share * speed)),
            speed: Some(share * speed),
            slowed_to: share,
            ..self
        }
    }

    /// The fraction by which the density must fall from the inlet onwards, for a steady stream to overcome the friction
    /// of the walls. It leaves out the solids, which add to it.
    fn compression_along_channel(&self) -> f64 {
        let Some((side, speed)) = self.inlet else { return 0.0 };
        let mut gaps: Vec<f64> =
            (0..3).filter(|&axis| self.has_two_walls(axis)).map(|axis| self.size[axis].into()).collect();
        gaps.sort_by(f64::total_cmp);
        let Some(&narrowest) = gaps.first() else { return 0.0 };
        let [_, permeability] = published::duct(narrowest, gaps.get(1).copied(), 0.0);
        3.0 * self.viscosity * speed * f64::from(self.size[side / 2] - 1) / permeability
    }

    fn check_faces(&self, outline: &Outline) -> Result<()> {
        for (side, face) in self.faces.iter().enumerate() {
            let (key, opposite) = (face_key(side), face_key(side ^ 1));
            if *face != Face::Periodic && self.faces[side ^ 1] == Face::Periodic {
                return Err(bad_input!(
                    "{opposite} is periodic and {key} is not, so it has nothing to join. Make {opposite} a wall or an outlet"
                ));
            }
            if face.is_open() && self.size[side / 2] < 3 {
                return Err(bad_input!(
                    "{key} lets fluid through, which needs three cells or more across the lattice. Make size larger"
                ));
            }
            if matches!(face, Face::Flux(_)) && outline.open_cells[side] == 0 {
                return Err(bad_input!("{key} has a flux, but all of that face is solid. Choose another face"));
            }
        }
        let has_way_out = self.faces.iter().any(|face| match *face {
            Face::Pressure(_) => true,
            Face::Velocity(inwards) | Face::Flux(inwards) => inwards < 0.0,
            _ => false,
        });
        match self.inlet.filter(|_| !has_way_out) {
            Some((side, _)) => Err(bad_input!(
                "fluid enters at {}, and has no way out. Make {} an outlet",
                face_key(side),
                face_key(side ^ 1)
            )),
            None => Ok(()),
        }
    }

    fn check_stability(&self) -> Result<()> {
        let Some(speed) = self.speed else { return Ok(()) };
        if speed * self.peak() > FASTEST {
            return Err(bad_input!(
                "a face drives the fluid at {} cells a step, and the lattice carries sound at only 0.58. \
                 Keep the inflow, velocity or flux under a mean of {} cells a step, and set reynolds for a faster flow",
                rounded(speed * self.peak()),
                rounded(FASTEST / self.peak())
            ));
        }
        if self.smagorinsky == 0.0 && speed > LARGEST_CELL_REYNOLDS * self.viscosity {
            return Err(bad_input!(
                "a Reynolds number of {} over {} cells cannot be stable. Set smagorinsky = 0.17, use a larger lattice, or stay under {}",
                rounded(speed * self.length / self.viscosity),
                rounded(self.length),
                rounded(LARGEST_CELL_REYNOLDS * self.length)
            ));
        }
        Ok(())
    }

    /// The axes across which a face's inflow is parabolic.
    pub(super) fn curved(&self, side: usize) -> [bool; 3] {
        [0, 1, 2].map(|axis| self.is_parabolic && axis != side / 2 && self.has_two_walls(axis))
    }

    fn has_two_walls(&self, axis: usize) -> bool {
        self.faces[2 * axis].is_wall() && self.faces[2 * axis + 1].is_wall()
    }

    /// The inflow's greatest speed over its mean.
    pub(super) fn peak(&self) -> f64 {
        self.inlet.map_or(1.0, |(side, _)| {
            self.curved(side).into_iter().map(|is_curved| if is_curved { 1.5 } else { 1.0 }).product()
        })
    }

    /// The least and the greatest pressure that a face sets, or zero.
    pub(super) fn set_pressures(&self) -> [f64; 2] {
        let set =
            || self.faces.into_iter().filter_map(|face| if let Face::Pressure(set) = face { Some(set) } else { None });
        [f64::min, f64::max].map(|pick| set().reduce(pick).unwrap_or_default())
    }

    pub(super) fn reynolds(&self) -> Option<f64> {
        self.speed.map(|speed| speed * self.length / self.viscosity)
    }

    /// The axis whose two faces are both open, so that a pressure drop can be measured along it.
    pub(super) fn through_axis(&self) -> Option<usize> {
        (0..3).find(|&axis| self.faces[2 * axis].is_open() && self.faces[2 * axis + 1].is_open())
    }

    /// The speed of the Taylor-Green vortices that the flow starts with, or zero for any other start.
    pub(super) fn vortex_speed(initial: Initial) -> f32 {
        if initial == Initial::TaylorGreen { 0.02 } else { 0.0 }
    }
}
