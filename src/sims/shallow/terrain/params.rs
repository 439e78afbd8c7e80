//! The terrain's keys, and the terrain that they give at a size that fits.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::{DVec2, UVec2};

use super::generated::{self, Houses, Land};
use super::shipped;
use crate::Result;
use crate::error::bad_input;
use crate::formats::quantity::{FOOT, US_SURVEY_FOOT};
use crate::formats::terrain::{self, Earth, Terrain, Unit};
use crate::gpu::Gpu;
use crate::platform::Disk;
use crate::scene::{Param, Scene, Settings, choices, params};
use crate::sims::shallow::edits::Building;

const DEFAULT_RESOLUTION: u32 = 192;
/// A terrain file of up to this many bytes travels whole, so that whoever gets it can choose another crop.
const TRAVELS_WHOLE: u64 = 4 << 20;
pub(crate) const LAND: &str = "Terrain";
pub(crate) const HEIGHTS: std::ops::RangeInclusive<f64> = -1e5..=1e5;

choices! {
    pub(crate) enum Units {
        Auto = ("auto", "From the file"),
        Metres = ("metres", "Metres"),
        Feet = ("feet", "Feet"),
        UsFeet = ("us-feet", "US survey feet"),
        Degrees = ("degrees", "Degrees"),
    }
}

choices! {
    pub(crate) enum HeightUnits {
        Auto = ("auto", "From the file"),
        Metres = ("metres", "Metres"),
        Feet = ("feet", "Feet"),
        UsFeet = ("us-feet", "US survey feet"),
        Centimetres = ("centimetres", "Centimetres"),
        Millimetres = ("millimetres", "Millimetres"),
    }
}

choices! {
    pub(crate) enum Positive {
        Auto = ("auto", "What it says"),
        Up = ("up", "Heights"),
        Down = ("down", "Depths"),
    }
}

fn has_file(settings: &Settings) -> bool {
    Ground::read(settings).file.is_some()
}

/// Whether the terrain is a real place, and not generated.
pub(crate) fn is_real(settings: &Settings) -> bool {
    has_file(settings) || Ground::read(settings).land == Land::Pacific
}

pub(crate) fn land(default: Land, help: &'static str) -> Param {
    Param::choice("terrain.land", default)
        .restarts()
        .shown(|settings| !has_file(settings))
        .control(LAND, "Land")
        .help(help)
}

pub(crate) fn extent(help: &'static str) -> Param {
    let extent = Param::pair("terrain.extent", 1e-3..=1e7).unit("m").restarts();
    extent.shown(|settings| !is_real(settings)).control(LAND, "Length, width").help(help)
}

params! {
    pub(crate) struct Ground {
        file: Option<Vec<PathBuf>> = Param::files("terrain.file").restarts()
            .control(LAND, "Terrain file").help("The bed, or tiles of it to join: GeoTIFF, NetCDF, SRTM, an ESRI, GRASS or Surfer grid, XYZ or CSV, PNG or .npy, also in a zip or gzip archive."),
        crop: Option<Vec<[f64; 2]>> = Param::points("terrain.crop", -1e12..=1e12).restarts().shown(is_real)
            .control(LAND, "Crop").help("Two opposite corners of the part to use, in the file's coordinates."),
        resolution: Option<u32> = Param::whole("terrain.resolution", None, 1..=65_536).unit("cells").restarts()
            .control(LAND, "Cells across").help("Resamples the terrain to this many cells along its longer side."),
        units: Units = Param::choice("terrain.units", Units::Auto).restarts().shown(has_file)
            .control(LAND, "Coordinates in").help("What the file's x and y are in; auto reads the file, or guesses and says so."),
        height_units: HeightUnits = Param::choice("terrain.height_units", HeightUnits::Auto).restarts().shown(has_file)
            .control(LAND, "Heights in").help("What the file's heights are in; auto reads the file, or else takes metres."),
        cell_size: Option<f64> = Param::number("terrain.cell_size", None, 1e-6..=1e6).unit("m").restarts()
            .control(LAND, "Cell size").help("The width of a cell, for a file that has none or for scattered points."),
        height_range: Option<[f64; 2]> = Param::pair("terrain.height_range", HEIGHTS).unit("m").restarts().shown(has_file)
            .control(LAND, "Black and white").help("The heights of a PNG's black and white."),
        positive: Positive = Param::choice("terrain.positive", Positive::Auto).restarts().shown(has_file)
            .control(LAND, "The file holds").help("Whether the file holds heights or depths; auto takes heights unless the file says that they are depths."),
        land: Land = land(Land::Flat, "The land that is made where there is no file, with its own water unless the scene gives some."),
        extent: Option<[f64; 2]> = extent("The size of made land from west to east and from south to north; 100 by 100 if unset."),
        seed: u32 = Param::whole("terrain.seed", 1, 0..=u32::MAX).restarts().shown(|settings| !is_real(settings))
            .control(LAND, "Seed").help("Chooses the details of made land."),
        houses: Houses = Param::choice("terrain.houses", Houses::Blocks).restarts().shown(|settings| !is_real(settings))
            .control(LAND, "Houses").help("Whether the houses of made land are plain blocks of ground, buildings that flood and are counted, or left out."),
    }
}

/// The most cells that a simulation can have on an adapter.
#[derive(Clone, Copy)]
pub(crate) struct Room<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) cells: u64,
}

impl Scene {
    /// What a snapshot or a lesson carries in place of each large terrain file that the scene crops, by the path from
    /// which that file is read.
    pub(crate) fn terrain_excerpts(&self) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
        if self.settings.get("terrain.crop").is_err() {
            return Ok(BTreeMap::new());
        }
        let ground = Ground::read(&self.reading_copies().settings);
        terrain::excerpts(&Disk, ground.file.as_deref().unwrap_or_default(), &ground.options()?, TRAVELS_WHOLE)
    }
}

impl Ground {
    /// Reads a grid from one file, or from several that are tiles of it.
    pub(crate) fn read_file(&self, paths: &[PathBuf]) -> Result<Terrain> {
        self.read_file_on(Earth::Flat, paths)
    }

    /// The same, for a simulation that can run on a sphere.
    pub(crate) fn read_file_on(&self, earth: Earth, paths: &[PathBuf]) -> Result<Terrain> {
        terrain::read_files(&Disk, paths, &terrain::Options { earth, ..self.options()? })
    }

    pub(crate) fn read_pacific(&self, earth: Earth) -> Result<Terrain> {
        shipped::pacific(&terrain::Options { earth, crop: self.options()?.crop, ..terrain::Options::default() })
    }

    pub(crate) fn options(&self) -> Result<terrain::Options> {
        let crop = self.crop.as_deref().map(<[[f64; 2]; 2]>::try_from).transpose();
        let crop =
            crop.map_err(|_| bad_input!("terrain.crop takes two opposite corners. Write it as [[x, y], [x, y]]"))?;
        let unit = match self.units {
            Units::Auto => None,
            Units::Metres => Some(Unit::METRE),
            Units::Feet => Some(Unit::Length(FOOT)),
            Units::UsFeet => Some(Unit::Length(US_SURVEY_FOOT)),
            Units::Degrees => Some(Unit::Degree),
        };
        let height_unit = match self.height_units {
            HeightUnits::Auto => None,
            HeightUnits::Metres => Some(1.0),
            HeightUnits::Feet => Some(FOOT),
            HeightUnits::UsFeet => Some(US_SURVEY_FOOT),
            HeightUnits::Centimetres => Some(0.01),
            HeightUnits::Millimetres => Some(0.001),
        };
        Ok(terrain::Options {
            crop,
            unit,
            height_unit,
            cell_size: self.cell_size,
            height_range: self.height_range,
            resolution: self.resolution,
            positive_down: (self.positive != Positive::Auto).then_some(self.positive == Positive::Down),
            earth: Earth::Flat,
        })
    }

    /// Generates the land, and the depth of the water that comes with it. `extent` is used unless the scene gives one.
    pub(crate) fn make(&self, room: Room<'_>, extent: [f64; 2]) -> Result<(Terrain, Vec<f32>)> {
        let extent = DVec2::from(self.extent.unwrap_or(extent));
        let resolution = self.resolution.or(self.cell_size.map(|cell| (extent.max_element() / cell).round() as u32));
        let size = room.fitting(extent, resolution.unwrap_or(DEFAULT_RESOLUTION))?;
        let (bed, depth) = generated::make(self.land, size, extent.into(), self.seed, self.houses);
        Ok((Terrain::from_heights(size, (extent / UVec2::from(size).as_dvec2()).into(), bed), depth))
    }

    /// The buildings that come with the terrain that these keys have given.
    pub(crate) fn town(&self, terrain: &Terrain) -> Vec<Building> {
        if self.file.is_some() || self.houses != Houses::Buildings {
            return Vec::new();
        }
        let extent = UVec2::from(terrain.size).as_dvec2() * DVec2::from(terrain.cell);
        generated::buildings(self.land, extent.into(), self.seed)
    }

    /// Brings a terrain to the size at which it is run. A `terrain.resolution` that does not fit the adapter is
    /// refused, and a file that does not fit is resampled.
    pub(crate) fn fit(&self, room: Room<'_>, mut source: Terrain) -> Result<Terrain> {
        source.dig_sea();
        let proportions = UVec2::from(source.size).as_dvec2();
        let size = match self.resolution {
            Some(resolution) => room.fitting(proportions, resolution)?,
            None if room.holds(source.size.into()) => source.size,
            None => room.fitting(proportions, room.largest_resolution(proportions))?,
        };
        if size == source.size {
            return Ok(source);
        }
        let mut terrain = source.resampled(size);
        if self.resolution.is_none() {
            let ([nx, ny], name) = (size, room.gpu.name());
            terrain.notices.push(format!("The terrain is more than {name} holds, so it runs at {nx} x {ny} cells."));
        }
        Ok(terrain)
    }
}

/// The grid in these proportions with `resolution` cells along its longer side.
fn scaled(proportions: DVec2, resolution: u32) -> UVec2 {
    (proportions / proportions.max_element() * f64::from(resolution)).round().as_uvec2().max(UVec2::ONE)
}

impl Room<'_> {
    fn holds(self, size: UVec2) -> bool {
        size.as_u64vec2().element_product() <= self.cells
    }

    fn largest_resolution(self, proportions: DVec2) -> u32 {
        let cells = self.cells as f64;
        let estimate = (cells * proportions.max_element() / proportions.min_element()).sqrt().min(cells) as u32;
        (1..=estimate).rev().find(|&resolution| self.holds(scaled(proportions, resolution))).unwrap_or(1)
    }

    fn fitting(self, proportions: DVec2, resolution: u32) -> Result<[u32; 2]> {
        let size = scaled(proportions, resolution);
        if !self.holds(size) {
            return Err(bad_input!(
                "a grid of {} x {} does not fit {}. The largest terrain.resolution that fits is {}",
                size.x,
                size.y,
                self.gpu.name(),
                self.largest_resolution(proportions)
            ));
        }
        Ok(size.into())
    }
}
