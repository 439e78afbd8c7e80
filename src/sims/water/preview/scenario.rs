//! The things that can happen on a terrain, and the scene that each of them makes.

use std::path::Path;

use glam::DVec2;

use super::site::{FEWEST_CELLS, Site, range, resolution_with};
use super::{on_land, on_sea};
use crate::scene::Scene;
use crate::sims::shallow::terrain::grid::tidy;

pub(super) const GRAVITY: f64 = 9.81;
/// The most cells at each size of a scene.
const SIZES: [(&str, f64); 4] =
    [("low", FEWEST_CELLS), ("medium", 300_000.0), ("high", 1_200_000.0), ("ultra", 16_000_000.0)];
/// Low land is drawn taller, until its relief is this share of its length.
const LEAST_DRAWN_RELIEF: f64 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Happening {
    Rain,
    River,
    RisingSea,
    Tsunami,
    StormWaves,
}

impl Happening {
    pub(crate) const ALL: [Self; 5] = [Self::Rain, Self::River, Self::RisingSea, Self::Tsunami, Self::StormWaves];

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Rain => "Rain",
            Self::River => "A river",
            Self::RisingSea => "A rising sea",
            Self::Tsunami => "A tsunami",
            Self::StormWaves => "Storm waves",
        }
    }

    /// `size` is that of the terrain in its file. The error says why this does not suit the site.
    pub(super) fn plan(self, site: &Site, size: [u32; 2]) -> Result<Plan, String> {
        let plan = match self {
            Self::Rain => on_land::rain(site),
            Self::River => on_land::river(site),
            Self::RisingSea => on_sea::rising_sea(site),
            Self::Tsunami => on_sea::tsunami(site),
            Self::StormWaves => on_sea::storm_waves(site),
        }?;
        let sizes = if plan.sizes.is_empty() { usual_sizes(size) } else { plan.sizes };
        let [lowest, highest] = range(site.terrain.heights.iter().copied());
        let exaggeration = two_digits((LEAST_DRAWN_RELIEF * site.length() / (highest - lowest)).clamp(1.0, 100.0));
        let exaggeration = if highest > lowest { exaggeration } else { 1.0 };
        // Unless the plan has a direction of its own, the camera looks across the longer side, to fill a wide picture.
        let extent = site.grid.extent();
        let facing = plan.facing.unwrap_or(if extent.y > 1.3 * extent.x { DVec2::X } else { DVec2::Y });
        let yaw = (facing.to_angle().to_degrees() - 20.0).round();
        let view = format!("view.exaggeration = {exaggeration}\ncamera.yaw = {yaw}\ncamera.zoom = 1.2\n");
        // A globe suits a wave that crosses an ocean. What happens on the land is seen better in the landscape.
        let globe = format!("view.globe = {}\n", self == Self::Tsunami);
        Ok(Plan { sizes, keys: view + &globe + &plan.keys, ..plan })
    }
}

/// A scene for a terrain, ready to start.
pub(crate) struct Scenario {
    pub(crate) scene: Scene,
    /// A line to draw on the map, in the terrain's coordinates: a river's course, a fault's outline, or the side that
    /// waves come from. It may be empty.
    pub(crate) line: Vec<[f64; 2]>,
}

/// What a scenario adds to the scene that is put round a terrain.
#[derive(Default)]
pub(super) struct Plan {
    pub(super) description: String,
    /// The simulated seconds that it takes to play out, and the seconds that the window should take over them.
    pub(super) duration: f64,
    pub(super) watching_time: f64,
    /// The keys whose controls come first, after the size.
    pub(super) controls: String,
    /// The rest of its keys and edits, as in a scene file.
    pub(super) keys: String,
    /// The name and the resolution of each size. The usual sizes are taken if this is empty.
    pub(super) sizes: Vec<(&'static str, u32)>,
    pub(super) line: Vec<[f64; 2]>,
    /// The direction that the camera should look in.
    pub(super) facing: Option<DVec2>,
}

impl Plan {
    pub(super) fn scenario(self, round_the_terrain: &Scene) -> Result<Scenario, String> {
        let Self { description, duration, watching_time, controls, keys, sizes, line, .. } = self;
        let [duration, pace] = [duration, duration / watching_time].map(two_digits);
        let size_table = |(name, cells): &(&str, u32)| format!("[sizes.{name}]\nterrain.resolution = {cells}\n");
        let sizes: String = sizes.iter().map(size_table).collect();
        let quality = if sizes.is_empty() { "" } else { "quality " };
        let text = format!(
            "description = {description:?}\ncontrols = \"{quality}{controls}\"\nduration = {duration:e}\npace = {pace:e}\n{keys}\n{sizes}"
        );
        let mut scene = round_the_terrain.clone();
        let unfit = |cause: &dyn std::fmt::Display| format!("This terrain's size or heights are too extreme: {cause}.");
        let keys = text.parse().map_err(|cause| unfit(&cause))?;
        scene.amend(&keys, Path::new(".")).map_err(|cause| unfit(&cause))?;
        Ok(Scenario { scene, line })
    }
}

/// Sizes up to the file's own. A file that is no larger than the smallest size needs none.
fn usual_sizes(size: [u32; 2]) -> Vec<(&'static str, u32)> {
    let own = size[0].max(size[1]);
    let mut sizes: Vec<_> = SIZES.iter().map(|&(name, cells)| (name, resolution_with(size, cells).min(own))).collect();
    sizes.dedup_by_key(|(_, resolution)| *resolution);
    if sizes.len() > 1 { sizes } else { Vec::new() }
}

/// A positive number, rounded to two significant digits.
pub(super) fn two_digits(number: f64) -> f64 {
    tidy(number, 0.1 * 10f64.powf(number.log10().floor()) * 1.0001)
}

/// A gauge's table in a scene file.
pub(super) fn gauge(site: &Site, name: &str, cell: usize, records: &str) -> String {
    let [x, y] = site.coordinates(cell);
    format!("[[gauge]]\nname = \"{name}\"\nx = {x}\ny = {y}\nrecords = \"{records}\"\n")
}
