//! What the window shows of a terrain file before anything runs on it: a picture, what was read, what was assumed,
//! and a scene for each thing that can happen there.

mod drainage;
mod on_land;
mod on_sea;
mod relief;
mod scenario;
mod site;
#[cfg(test)]
mod tests;

use std::path::Path;

pub(crate) use self::scenario::{Happening, Scenario};
use self::site::Site;
use super::params::Params;
use crate::Result;
use crate::formats::png::Picture;
use crate::formats::terrain::{self, Earth, Overview};
use crate::platform::{Files, files};
use crate::scene::Scene;
use crate::sims::shallow::terrain::params::Ground;
use crate::words::{distance, grouped, rounded};

/// The most columns or rows that are read of a terrain.
const MOST_ACROSS: u32 = 768;

/// The keys with which the user corrects how a file is read, in the order of their controls.
pub(crate) const CORRECTIONS: [&str; 6] = [
    "terrain.units",
    "terrain.cell_size",
    "terrain.height_units",
    "terrain.height_range",
    "terrain.positive",
    "initial.level",
];

/// The scene that is put round this file, if the file is a terrain.
pub(crate) fn scene_round_terrain(path: &Path) -> Option<Scene> {
    // A pipe can be read only once, so it is left for the scene to read.
    if !files::is_file(path) || !terrain::is_terrain(path, &files::read_start(path).ok()?) {
        return None;
    }
    let whole = files::absolute(path).ok()?;
    let is_round_it = |scene: &Scene| scene.settings.get("terrain.file").is_ok_and(|(_, file)| file.files() == [whole]);
    Scene::open(path).ok().filter(is_round_it)
}

/// A first look at a scene's terrain, as the scene crops it.
pub(crate) struct Survey {
    /// Shaded relief, with north at the top.
    pub(crate) picture: Picture,
    /// The south-west and north-east corners, in the file's coordinates.
    pub(crate) corners: [[f64; 2]; 2],
    /// The sides of one of the file's cells, in those coordinates.
    pub(crate) step: [f64; 2],
    /// The width and the length in metres.
    pub(crate) extent: [f64; 2],
    pub(crate) is_in_degrees: bool,
    pub(crate) has_coordinates: bool,
    /// What was read, each with its label.
    pub(crate) facts: Vec<(&'static str, String)>,
    /// Sentences about everything that was guessed or changed.
    pub(crate) assumptions: Vec<String>,
    /// Those of the [`CORRECTIONS`] that have an effect on this file.
    pub(crate) corrections: Vec<&'static str>,
    /// For each of [`Happening::ALL`], its scene or the reason why it does not suit the terrain.
    scenarios: [Result<Scenario, String>; 5],
    /// What suits the terrain best.
    pub(crate) likeliest: Happening,
}

impl Survey {
    /// `scene` is one from [`scene_round_terrain`], with any keys changed.
    pub(crate) fn of(files: &dyn Files, scene: &Scene) -> Result<Self> {
        let ground = Ground::read(&scene.settings);
        let options = terrain::Options { earth: Earth::Fitting, ..ground.options()? };
        let mut overview = terrain::overview(files, ground.file.as_deref().unwrap_or_default(), &options, MOST_ACROSS)?;
        let facts = facts(&overview);
        let level = Params::read(&scene.settings).level;
        overview.coarse.dig_sea();
        let mut scene = scene.clone();
        let mut drawn = Site::new(overview.coarse.clone(), level);
        let mut site = drawn.for_planning();
        let is_all_filled = drawn.has_a_sea_cut_off() || site.has_a_sea_cut_off();
        if is_all_filled {
            scene.set("initial.level", "0")?;
            drawn = Site::new(drawn.terrain, Some(0.0));
            site = drawn.for_planning();
        }
        let of_filling =
            is_all_filled.then(|| "All ground below 0 m is taken as sea, even where it lies inland.".to_owned());
        let plan = |happening: Happening| happening.plan(&site, overview.size)?.scenario(&scene);
        let scenarios = Happening::ALL.map(plan);
        let is_mostly_sea = site.share_of_sea() > 0.5 && scenarios[Happening::Tsunami as usize].is_ok();

        let Overview { coarse, size, has_coordinates, .. } = &overview;
        let span = [0, 1].map(|axis| coarse.step[axis] * f64::from(coarse.size[axis]));
        let has_effect = [
            *has_coordinates,
            overview.uses_cell_size,
            overview.uses_height_unit,
            overview.uses_height_range,
            overview.uses_height_unit,
            true,
        ];
        // The facts already give the size of a cell on the ground.
        let notices = coarse.notices.iter().filter(|notice| !notice.starts_with("On the ground, a cell is")).cloned();
        let of_sampling =
            "There are too many cells to read them all, so the scene will take a sample. Crop it for more detail.";
        let of_sampling = (!overview.can_be_read_whole()).then(|| of_sampling.to_owned());
        Ok(Self {
            picture: relief::picture(&drawn),
            corners: [coarse.origin, [0, 1].map(|axis| coarse.origin[axis] + span[axis])],
            step: [0, 1].map(|axis| span[axis] / f64::from(size[axis])),
            extent: drawn.grid.extent().into(),
            is_in_degrees: coarse.is_in_degrees,
            has_coordinates: *has_coordinates,
            facts,
            assumptions: notices
                .chain(of_sampling)
                .chain(of_filling)
                .chain(drawn.assumed_sea())
                .chain(site.assumed_dry())
                .collect(),
            corrections: CORRECTIONS.into_iter().zip(has_effect).filter(|(_, has)| *has).map(|(key, _)| key).collect(),
            scenarios,
            likeliest: if is_mostly_sea { Happening::Tsunami } else { Happening::Rain },
        })
    }

    /// The scene in which this happens, or else a sentence on why it does not suit the terrain.
    pub(crate) fn scenario(&self, happening: Happening) -> Result<&Scenario, &str> {
        self.scenarios[happening as usize].as_ref().map_err(String::as_str)
    }

    /// Whether the terrain's eastern edge meets its western edge.
    pub(crate) fn circles_the_globe(&self) -> bool {
        self.is_in_degrees && self.corners[1][0] - self.corners[0][0] > 360.0 - 0.5 * self.step[0]
    }
}

fn facts(overview: &Overview) -> Vec<(&'static str, String)> {
    let Overview { coarse, size, has_coordinates, .. } = overview;
    let extent = [0, 1].map(|axis| coarse.cell[axis] * f64::from(coarse.size[axis]));
    let [cell_x, cell_y] = [0, 1].map(|axis| distance(extent[axis] / f64::from(size[axis])));
    let cell = if cell_x == cell_y { cell_x } else { format!("{cell_x} × {cell_y}") };
    let with_data = (0..coarse.heights.len()).filter(|&cell| coarse.gap(cell).is_none());
    let [lowest, highest] = site::range(with_data.map(|cell| coarse.heights[cell])).map(rounded);
    let about = if overview.is_complete() { "" } else { "about " };
    let kind = match (has_coordinates, coarse.is_in_degrees) {
        (false, _) => "None in the file",
        (true, true) => "Degrees",
        (true, false) => "A flat map",
    };
    let code = coarse.projection.epsg_code().map(|code| format!(" (EPSG:{code})")).unwrap_or_default();
    vec![
        ("Cells", format!("{} × {}", grouped(size[0]), grouped(size[1]))),
        ("Each cell", cell),
        ("Area", format!("{} × {}", distance(extent[0]), distance(extent[1]))),
        ("Heights", format!("{about}{lowest} m to {highest} m")),
        ("Coordinates", format!("{kind}{code}")),
    ]
}
