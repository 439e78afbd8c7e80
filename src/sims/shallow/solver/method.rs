//! The solver's settings, as plain data: the numerical method and the boundary conditions.

use glam::UVec2;

use super::boat::Hull;
use super::waves::{Medium, Waves};
use crate::Result;
use crate::error::bad_input;
use crate::formats::series;
use crate::platform::Disk;
use crate::scene::{NumberOrFile, choices};
use crate::words::width_by_height;

pub(crate) const SIDE_NAMES: [&str; 4] = ["west", "east", "south", "north"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scheme {
    Hancock,
    Kp07,
    /// KP07, one direction at a time.
    Split,
    Hll,
    LaxFriedrichs,
}

impl Scheme {
    /// Whether the scheme sweeps x and y in turn, so that each sweep may use the whole Courant number.
    pub(super) fn is_split(self) -> bool {
        matches!(self, Self::Hancock | Self::Split)
    }

    pub(crate) fn has_slopes(self) -> bool {
        !matches!(self, Self::Hll | Self::LaxFriedrichs)
    }

    /// A Courant number at which depths stay positive.
    pub(crate) fn safe_courant(self) -> f32 {
        if self == Self::Hancock { 0.9 } else { 0.45 }
    }
}

/// The Runge-Kutta method of a step. The Hancock scheme has its own time stepping, and uses none of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Integrator {
    Euler,
    Rk2,
    Rk3,
}

choices! {
    pub(crate) enum KernelChoice {
        Auto = ("auto", "Fastest"),
        Tiled = ("tiled", "Tiled"),
        Marching = ("marching", "Marching"),
    }
}

/// Times and values, with at least one row.
pub(crate) type Series = Vec<[f64; 2]>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Side {
    Wall,
    Open,
    Periodic,
    /// The coast continues unchanged beyond this side. Only coupled water can use it.
    Uniform,
    Level(Series),
    /// The discharge into the grid, in square metres per second.
    Discharge(Series),
    /// The level of an incoming wave.
    Wave(Series),
    /// The level of a sea that absorbs every outgoing wave.
    Tide(Series),
    /// A wall, behind a zone that absorbs waves.
    Absorb,
    /// A wall, behind a zone that makes waves and absorbs those that return.
    Waves(Waves),
}

impl Side {
    /// The constant for this kind of boundary in `flow.wgsl`, and the series that drives the boundary.
    pub(crate) fn parts(&self) -> (u32, &[[f64; 2]]) {
        const UNDRIVEN: &[[f64; 2]] = &[[0.0; 2]];
        match self {
            Self::Wall | Self::Absorb | Self::Waves(_) => (0, UNDRIVEN),
            Self::Open => (1, UNDRIVEN),
            Self::Periodic => (2, UNDRIVEN),
            Self::Uniform => (3, UNDRIVEN),
            Self::Level(series) => (4, series),
            Self::Discharge(series) => (5, series),
            Self::Wave(series) => (6, series),
            Self::Tide(series) => (7, series),
        }
    }

    pub(crate) fn has_zone(&self) -> bool {
        matches!(self, Self::Absorb | Self::Waves(_))
    }

    /// Whether no water crosses the side itself. A zone in front of it may still add or remove some.
    pub(crate) fn is_wall(&self) -> bool {
        *self == Self::Wall || self.has_zone()
    }

    pub(crate) fn waves(&self) -> Option<Waves> {
        if let Self::Waves(waves) = self { Some(*waves) } else { None }
    }
}

/// Everything that can change while the water flows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Method {
    pub(crate) scheme: Scheme,
    pub(crate) integrator: Integrator,
    pub(crate) kernel: KernelChoice,
    /// The width and height of the cells that one workgroup updates. With `None` the kernel chooses.
    pub(crate) block: Option<UVec2>,
    pub(crate) courant: f32,
    /// Whether short waves travel more slowly than long ones. This needs the marching kernel of KP07.
    pub(crate) is_dispersive: bool,
    pub(crate) gravity: f32,
    pub(crate) manning: f32,
    /// The rate of rain, in metres per second. Each row holds until the next, and the first is not after time 0.
    pub(crate) rain: Series,
    /// The boundary conditions on the west, east, south and north sides.
    pub(crate) sides: [Side; 4],
    /// The width in metres of the sides' zones. With `None` it follows the length of the waves.
    pub(crate) zone_width: Option<f64>,
    pub(crate) hull: Hull,
    /// This is set for water that another model drives. It cannot be added or removed during a run, but its time scale
    /// may change.
    pub(crate) coupling: Option<Coupling>,
}

impl Method {
    pub(crate) fn heaviest_rain(&self) -> f32 {
        self.rain.iter().map(|&[_, rate]| rate as f32).fold(0.0, f32::max)
    }

    /// The depth of the rain that falls between two times.
    pub(crate) fn rain_between(&self, start: f64, end: f64) -> f64 {
        let ends = self.rain.iter().skip(1).map(|row| row[0]).chain([f64::INFINITY]);
        self.rain.iter().zip(ends).map(|(&[from, rate], to)| rate * (to.min(end) - from.max(start)).max(0.0)).sum()
    }

    /// How waves travel on still water of this depth.
    pub(crate) fn medium(&self, depth: f64) -> Medium {
        Medium { gravity: self.gravity.into(), depth, is_dispersive: self.is_dispersive }
    }

    /// The height from which the GPU measures a side's levels. It is zero for coupled water, because the other model
    /// reads the same levels.
    pub(crate) fn datum(&self, side: usize) -> f32 {
        match &self.sides[side] {
            Side::Level(series) | Side::Wave(series) | Side::Tide(series) if self.coupling.is_none() => {
                series[0][1] as f32
            }
            _ => 0.0,
        }
    }
}

/// Coupled water receives forces from another model and gives it fluxes: see `coupling/exchange.wgsl`. It needs the
/// tiled kernel and a scheme that is not split.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Coupling {
    /// The clock, and so every series, runs this many times faster than the water.
    pub(crate) time_scale: f32,
}

/// A constant as a series. It has two rows, so that a wave of constant level never stops.
pub(crate) fn constant(value: f64) -> Series {
    vec![[0.0, value], [1e30, value]]
}

/// The value of a series at a time. Before and after the series, its first and last values hold.
pub(crate) fn value_at(series: &[[f64; 2]], time: f64) -> f64 {
    let next = series.partition_point(|row| row[0] <= time);
    let [[t0, a], [t1, b]] = [series[next.saturating_sub(1)], series[next.min(series.len() - 1)]];
    if t1 > t0 { a + (b - a) * (time - t0) / (t1 - t0) } else { a }
}

/// Reads a block shape such as `32x8`.
pub(crate) fn block(text: &str) -> Result<UVec2> {
    width_by_height(text, 1..=1024).map(UVec2::from).ok_or_else(|| {
        bad_input!("block_size cannot be \"{text}\". It takes a width and a height from 1 to 1024, such as 32x8")
    })
}

/// Reads a constant or a file as the series of a side that is `length` metres long. A total discharge is spread evenly
/// along the side. Warnings about the file are added to `notices`.
pub(crate) fn load_series(given: &NumberOrFile, length: f64, notices: &mut Vec<String>) -> Result<Series> {
    match given {
        NumberOrFile::Number(value) => Ok(constant(*value)),
        NumberOrFile::File(path) => {
            let series = series::read(&Disk, path, None)?;
            notices.extend(series.notices);
            let divisor = if series.is_total_discharge { length } else { 1.0 };
            Ok(series.rows.into_iter().map(|[time, value]| [time, value / divisor]).collect())
        }
    }
}
