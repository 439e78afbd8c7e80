//! The keys and files of a real town: a picture of its ground, the outlines of its buildings, and its flood hazard.

use std::path::PathBuf;

use super::edits::FLOOD_DEPTH;
use crate::Result;
use crate::formats::terrain::{DrapedImage, Terrain, read_image};
use crate::platform::Disk;
use crate::scene::{Param, Settings, params};

const TOWN: &str = "Your town";
pub(crate) const IMAGE: &str = "terrain.image";
pub(crate) const BUILDINGS: &str = "terrain.buildings";
pub(crate) const HAZARD: &str = "hazard";

fn has_buildings(settings: &Settings) -> bool {
    TownKeys::read(settings).buildings.is_some()
}

params! {
    pub(crate) struct TownKeys {
        image: Option<PathBuf> = Param::file(IMAGE)
            .control(TOWN, "Photo or map").help("A GeoTIFF, PNG or JPEG to lay over the land. Its coordinates or its world file place it; without them it is stretched to fit."),
        buildings: Option<PathBuf> = Param::file(BUILDINGS).restarts()
            .control(TOWN, "Buildings").help("A GeoJSON file of buildings, in longitude and latitude or in the terrain's coordinates."),
        building_height: f64 = Param::number("terrain.building_height", 6.0, 1e-6..=1e3).unit("m").restarts().shown(has_buildings)
            .control(TOWN, "Usual height").help("The height of each of those buildings for which the file gives no height and no number of storeys."),
        flood_depth: f32 = Param::number("terrain.flood_depth", FLOOD_DEPTH, 1e-6..=1e3).unit("m").restarts().shown(has_buildings)
            .control(TOWN, "They flood at").help("Each of those buildings counts as flooded once the water beside it has been this deep."),
        records_hazard: bool = Param::switch(HAZARD, false)
            .control(TOWN, "Record the hazard").help("Keeps each cell's greatest depth times speed, which slows the run a little. Showing the map of hazard does so too."),
    }
}

/// The picture that lies on a terrain.
#[derive(Default)]
pub(crate) struct Drape {
    pub(crate) path: Option<PathBuf>,
    /// It is `None` if the scene has no picture, or one that lies off the terrain.
    pub(crate) image: Option<DrapedImage>,
    pub(crate) notices: Vec<String>,
}

impl Drape {
    pub(crate) fn read(path: Option<PathBuf>, terrain: &Terrain) -> Result<Self> {
        let mut notices = Vec::new();
        let image = path.as_ref().map(|path| read_image(&Disk, path, terrain, &mut notices)).transpose()?.flatten();
        Ok(Self { path, image, notices })
    }
}
