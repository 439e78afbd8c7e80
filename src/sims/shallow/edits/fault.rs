//! A fault as a scene gives it: by its size and slip, by its magnitude, or as a table of patches.

use std::path::PathBuf;

use glam::DVec2;
use rayon::prelude::*;

use super::okada::Plane;
use super::shape::COORDINATES;
use crate::Result;
use crate::error::bad_input;
use crate::formats::patches::{self, Patch};
use crate::platform::Disk;
use crate::scene::{EditKind, Param, Settings, choices, params};
use crate::sims::shallow::terrain::grid::Grid;

/// The shear modulus of the rock round a subduction fault, in pascals.
const RIGIDITY: f64 = 4e10;
/// The logarithm of the length and of the width in kilometres is the first number plus the second times the magnitude.
/// Strasser, Arango and Bommer (2010), Seismol. Res. Lett. 81, 941-950, fitted these to subduction earthquakes.
const LENGTH_LAW: [f64; 2] = [-2.477, 0.585];
const WIDTH_LAW: [f64; 2] = [-0.882, 0.351];
const MAGNITUDES: std::ops::RangeInclusive<f64> = 4.0..=10.0;
const USUAL_LENGTH: f64 = 100_000.0;
const USUAL_WIDTH: f64 = 50_000.0;
const USUAL_SLIP: f64 = 1.0;

choices! {
    pub(crate) enum Anchor {
        Centre = ("centre", "Their centres"),
        Top = ("top", "Their top edges"),
    }
}

fn is_one_plane(settings: &Settings) -> bool {
    Fault::read(settings).patches.is_none()
}

params! {
    pub(crate) struct Fault {
        x: f64 = Param::number("x", 0.0, COORDINATES).label("x").shown(is_one_plane).help("The middle of its top edge, in the terrain's coordinates."),
        y: f64 = Param::number("y", 0.0, COORDINATES).label("y").shown(is_one_plane).help("The middle of its top edge, in the terrain's coordinates."),
        magnitude: Option<f64> = Param::number("magnitude", None, MAGNITUDES).label("Magnitude").shown(is_one_plane)
            .help("The earthquake's moment magnitude, which gives the slip, and the length and width unless they are set."),
        depth: f64 = Param::number("depth", 5000.0, 1e-3..=1e6).unit("m").label("Depth").shown(is_one_plane).help("How far its top edge lies below the ground."),
        length: Option<f64> = Param::number("length", None, 1e-3..=1e7).unit("m").label("Length").shown(is_one_plane)
            .help("Its size along the strike; 100 km if unset, or what is usual for its magnitude."),
        width: Option<f64> = Param::number("width", None, 1e-3..=1e7).unit("m").label("Width").shown(is_one_plane)
            .help("Its size down the dip; 50 km if unset, or what is usual for its magnitude."),
        strike: f64 = Param::number("strike", 0.0, -360.0..=360.0).unit("degrees").label("Strike").shown(is_one_plane)
            .help("The bearing of its top edge, clockwise from north. It dips to the right of that."),
        dip: f64 = Param::number("dip", 20.0, 0.0..=90.0).unit("degrees").label("Dip").shown(is_one_plane).help("Its angle below the horizontal."),
        rake: f64 = Param::number("rake", 90.0, -360.0..=360.0).unit("degrees").label("Rake").shown(is_one_plane)
            .help("The way the upper block slips: 90 is a thrust, -90 a normal fault, and 0 along the strike."),
        slip: f64 = Param::number("slip", USUAL_SLIP, 0.0..=1e3).unit("m").label("Slip")
            .shown(|settings| is_one_plane(settings) && Fault::read(settings).magnitude.is_none())
            .help("How far the upper block slips, unless it has a magnitude."),
        patches: Option<PathBuf> = Param::file("patches").label("Table of patches")
            .help("A table with the place, depth, size, angles and slip of each patch, in place of the keys above."),
        placed_by: Anchor = Param::choice("placed_by", Anchor::Centre).label("Placed by").shown(|settings| !is_one_plane(settings))
            .help("Whether the table gives the place and depth of each patch's centre, or of the middle of its top edge."),
    }
}

pub(crate) const FAULT: EditKind = EditKind { name: "fault", params: Fault::declared };

/// The magnitude, to a tenth, of the usual earthquake on a fault of this many metres.
pub(crate) fn magnitude_of_length(length: f64) -> f64 {
    let magnitude = ((length / 1000.0).log10() - LENGTH_LAW[0]) / LENGTH_LAW[1];
    (10.0 * magnitude.clamp(*MAGNITUDES.start(), 9.6)).round() / 10.0
}

/// A patch on a grid. `top` is the middle of its top edge, and the patch's `depth` is that edge's.
struct PlacedPatch {
    top: DVec2,
    patch: Patch,
}

impl PlacedPatch {
    fn new(patch: Patch, anchor: Anchor, grid: &Grid) -> Self {
        let placed = Self { top: grid.metres(patch.at), patch };
        if anchor == Anchor::Top {
            return placed;
        }
        let depth = (patch.depth - 0.5 * patch.width * patch.dip.to_radians().sin()).max(1e-3);
        Self { top: grid.shifted(placed.top, -0.5 * placed.down_dip()), patch: Patch { depth, ..patch } }
    }

    fn along_strike(&self) -> DVec2 {
        DVec2::from(self.patch.strike.to_radians().sin_cos())
    }

    /// The way from its top edge to its bottom edge, as seen from above.
    fn down_dip(&self) -> DVec2 {
        -self.along_strike().perp() * self.patch.width * self.patch.dip.to_radians().cos()
    }

    /// Its corners as seen from above, the top edge first.
    fn corners(&self, grid: &Grid) -> [DVec2; 4] {
        let (half, down) = (0.5 * self.patch.length * self.along_strike(), self.down_dip());
        [-half, half, half + down, down - half].map(|offset| grid.shifted(self.top, offset))
    }

    /// Adds its lift to that of each cell in a row.
    fn lift_row(&self, grid: &Grid, row: usize, lifts: &mut [f64]) {
        let Patch { depth, length, width, dip, rake, slip, .. } = self.patch;
        let ((sin, cos), along) = (dip.to_radians().sin_cos(), self.along_strike());
        let plane = Plane { length, width, bottom: depth + width * sin, sin, cos };
        let (origin, slip) = (self.down_dip() - 0.5 * length * along, slip * DVec2::from_angle(rake.to_radians()));
        for (column, sum) in lifts.iter_mut().enumerate() {
            let offset = grid.offset(self.top, grid.middle(row * grid.size.x as usize + column)) - origin;
            let lift = plane.lift(offset.dot(along), offset.dot(along.perp())).dot(slip);
            // Rounding can leave nothing to divide by on the line of a very shallow top edge.
            *sum += if lift.is_finite() { lift } else { 0.0 };
        }
    }
}

/// What a fault has done to a grid.
pub(crate) struct Rupture {
    /// How far each cell rises.
    pub(super) lift: Vec<f32>,
    /// The corners of each patch as seen from above, the top edge first.
    pub(crate) patches: Vec<[DVec2; 4]>,
}

impl Rupture {
    /// Whether the bounding box of any patch overlaps the grid.
    pub(super) fn lies_under(&self, grid: &Grid) -> bool {
        let reaches = |corners: &[DVec2; 4], axis: usize| {
            corners.iter().any(|corner| corner[axis] >= 0.0)
                && corners.iter().any(|corner| corner[axis] <= grid.extent()[axis])
        };
        self.patches.iter().any(|corners| reaches(corners, 0) && reaches(corners, 1))
    }
}

impl Fault {
    /// The one patch that its keys describe.
    fn plane(&self) -> Patch {
        let side = |given: Option<f64>, [offset, slope]: [f64; 2], usual: f64| {
            given.or(self.magnitude.map(|magnitude| 1000.0 * 10f64.powf(offset + slope * magnitude))).unwrap_or(usual)
        };
        let (length, width) = (side(self.length, LENGTH_LAW, USUAL_LENGTH), side(self.width, WIDTH_LAW, USUAL_WIDTH));
        let moment = self.magnitude.map(|magnitude| 10f64.powf(1.5 * magnitude + 9.1));
        let slip = moment.map_or(self.slip, |moment| moment / (RIGIDITY * length * width));
        let Self { x, y, depth, strike, dip, rake, .. } = *self;
        Patch { at: [x, y], depth, length, width, strike, dip, rake, slip }
    }

    /// The ends of its top edge, unless it is a table of patches.
    pub(crate) fn top_edge(&self, grid: &Grid) -> Option<[DVec2; 2]> {
        let [start, end, ..] = PlacedPatch::new(self.plane(), Anchor::Top, grid).corners(grid);
        self.patches.is_none().then_some([start, end])
    }

    /// The end of a sentence about keys that are not used, if it has any.
    pub(super) fn unused_keys(&self) -> Option<&'static str> {
        let has_slip = self.slip != USUAL_SLIP;
        match self {
            Self { patches: Some(_), .. } if has_slip || self.magnitude.or(self.length).or(self.width).is_some() => {
                Some("has a table of patches, so its own magnitude, size and slip are not used")
            }
            Self { magnitude: Some(_), .. } if has_slip => Some("has a magnitude, so its slip is not used"),
            _ => None,
        }
    }

    pub(super) fn rupture(&self, grid: &Grid) -> Result<Rupture> {
        let (patches, anchor) = match &self.patches {
            Some(path) => (patches::read(&Disk, path)?, self.placed_by),
            None => (vec![self.plane()], Anchor::Top),
        };
        if patches.iter().any(|patch| patch.slip > 1e3) {
            return Err(bad_input!(
                "so small a fault would have to slip by over a kilometre to have that magnitude. Lower the magnitude, or leave the length and the width unset"
            ));
        }
        let placed: Vec<PlacedPatch> = patches.into_iter().map(|patch| PlacedPatch::new(patch, anchor, grid)).collect();
        let row = |row: usize| {
            let mut lifts = vec![0.0; grid.size.x as usize];
            placed.iter().for_each(|patch| patch.lift_row(grid, row, &mut lifts));
            lifts.into_iter().map(|lift| lift as f32)
        };
        Ok(Rupture {
            lift: (0..grid.size.y as usize).into_par_iter().flat_map_iter(row).collect(),
            patches: placed.iter().map(|patch| patch.corners(grid)).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::terrain::Terrain;

    fn usual() -> Fault {
        Fault::read(&Settings::defaults(Fault::declared()))
    }

    #[test]
    fn a_placed_fault_has_okadas_check_values_whichever_way_it_strikes() {
        let grid = Grid::of(&Terrain::from_heights([1, 1], [2.0, 2.0], vec![0.0]));
        let (sin, cos) = 70f64.to_radians().sin_cos();
        for (strike, along) in [(90.0, DVec2::X), (0.0, DVec2::Y), (225.0, -DVec2::ONE.normalize())] {
            // The cell's middle is 2 along and 3 to the left of the start of the bottom edge.
            let [x, y] = (DVec2::ONE - 0.5 * along - (3.0 - 2.0 * cos) * along.perp()).into();
            let (depth, length, width) = (4.0 - 2.0 * sin, Some(3.0), Some(2.0));
            let fault = Fault { x, y, depth, length, width, strike, dip: 70.0, slip: 2.0, ..usual() };
            let lift = |fault: Fault| fault.rupture(&grid).unwrap().lift[0];
            assert!((lift(fault.clone()) + 2.0 * 3.564e-2).abs() < 1e-5, "{strike}");
            assert!((lift(Fault { rake: 0.0, ..fault }) + 2.0 * 2.747e-3).abs() < 1e-6, "{strike}");
        }
    }

    #[test]
    fn a_magnitude_gives_the_moment_whatever_the_size() {
        for length in [None, Some(450e3)] {
            let patch = Fault { magnitude: Some(8.8), length, ..usual() }.plane();
            let moment = RIGIDITY * patch.length * patch.width * patch.slip;
            assert!((moment / 1.995e22 - 1.0).abs() < 1e-3 && (patch.width - 161e3).abs() < 1e3, "{patch:?}");
        }
        assert_eq!(magnitude_of_length(Fault { magnitude: Some(8.8), ..usual() }.plane().length), 8.8);
    }

    #[test]
    fn four_patches_by_their_centres_lift_as_their_whole_plane_does() {
        let grid = Grid::of(&Terrain::from_heights([21, 17], [5e3; 2], vec![0.0; 357]));
        let whole = Fault { x: 40e3, y: 40e3, length: Some(40e3), width: Some(20e3), dip: 30.0, slip: 3.0, ..usual() };
        let row = |(y, down): (f64, f64)| {
            format!("{},{y},{},20,10,0,30,3\n", 40e3 + down * 30f64.to_radians().cos(), 5e3 + 0.5 * down)
        };
        let rows = [(30e3, 5e3), (50e3, 5e3), (30e3, 15e3), (50e3, 15e3)].map(row).concat();
        let table = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&table, format!("x,y,depth (m),length (km),width (km),strike,dip,slip\n{rows}")).unwrap();
        let [whole, parts] = [whole, Fault { patches: Some(table.path().into()), ..usual() }]
            .map(|fault| fault.rupture(&grid).unwrap().lift);
        assert!(whole.iter().any(|&lift| lift > 0.5));
        assert!(whole.iter().zip(&parts).all(|(whole, parts)| (whole - parts).abs() < 1e-5));
    }
}
