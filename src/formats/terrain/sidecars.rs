//! The small files beside a terrain that say where it lies, in which system, and which of its cells have data.

use std::path::{Path, PathBuf};

use super::system::System;
use super::{Placement, Projection, Raster};
use crate::Result;
use crate::error::bad_input;
use crate::formats::quantity::metres_in;
use crate::formats::table::number;
use crate::formats::tiff::Mask;
use crate::formats::{archive, lines};
use crate::platform::Files;

/// Those that a terrain has. For `hill.tif` they would be as below.
pub(super) struct Sidecars<'a> {
    files: &'a dyn Files,
    /// `hill.tfw`, `hill.tifw` or `hill.wld`.
    world: Option<PathBuf>,
    /// `hill.prj`.
    prj: Option<PathBuf>,
    /// `hill.tif.aux.xml`, where GDAL and ArcGIS keep what a format has no room for.
    auxiliary: Option<PathBuf>,
    /// `hill.tif.msk`.
    mask: Option<PathBuf>,
}

/// The files that are read together with a terrain at this path.
pub(crate) fn sidecar_files(files: &dyn Files, path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let Sidecars { world, prj, auxiliary, mask, .. } = Sidecars::beside(files, &archive::without_gz(path));
    [world, prj, auxiliary, mask].into_iter().flatten()
}

pub(crate) fn has_world_file(files: &dyn Files, path: &Path) -> bool {
    Sidecars::beside(files, path).world.is_some()
}

impl<'a> Sidecars<'a> {
    pub(super) fn beside(files: &'a dyn Files, path: &Path) -> Self {
        let own = path.extension().unwrap_or_default().to_string_lossy();
        let with_ending = |ending: &str| {
            let spellings = [ending.to_owned(), ending.to_lowercase(), ending.to_uppercase()];
            spellings
                .into_iter()
                .map(|ending| path.with_extension(ending))
                .find(|other| files.is_file(other) && other != path)
        };
        let first_and_last: String = own.chars().take(1).chain(own.chars().last()).collect();
        let world_endings = [format!("{first_and_last}w"), format!("{own}w"), "wld".to_owned()];
        Self {
            files,
            world: world_endings.iter().find_map(|ending| with_ending(ending)),
            prj: with_ending("prj"),
            auxiliary: with_ending(&format!("{own}.aux.xml")),
            mask: with_ending(&format!("{own}.msk")),
        }
    }

    /// Where the corner of the first pixel lies, in the order that GDAL uses: x, its change with the column and with
    /// the row, and then the same for y.
    pub(super) fn transform(&self) -> Result<Option<[f64; 6]>> {
        Ok(match &self.world {
            Some(path) => Some(world_file(&self.files.read_text(path)?).map_err(|error| error.at(path.display()))?),
            None => self.auxiliary_entry("GeoTransform")?.and_then(|text| {
                text.split(',').map(|cell| number(cell.trim())).collect::<Option<Vec<_>>>()?.try_into().ok()
            }),
        })
    }

    /// Places a PNG or a TIFF that has no coordinates of its own. Returns whether its columns start in the east, and
    /// whether its rows start in the north, as they do in a picture that nothing places.
    pub(super) fn place(&self, raster: &mut Raster) -> Result<[bool; 2]> {
        let Some([x, dx, x_by_row, y, y_by_column, dy]) = self.transform()? else { return Ok([false, true]) };
        if x_by_row != 0.0 || y_by_column != 0.0 {
            return Err(bad_input!(
                "the file beside it places it at an angle. Warp it to a grid with north at the top"
            ));
        }
        let far = [x + dx * f64::from(raster.size[0]), y + dy * f64::from(raster.size[1])];
        raster.placement = Some(Placement { origin: [x.min(far[0]), y.min(far[1])], step: [dx.abs(), dy.abs()] });
        Ok([dx < 0.0, dy < 0.0])
    }

    /// Adds what the terrain's own file leaves unsaid of its coordinates, its heights and its gaps.
    pub(super) fn describe(&self, raster: &mut Raster) -> Result<()> {
        let has_own_system = raster.system.unit.is_some() && !raster.projection.keys.is_empty();
        if raster.placement.is_some()
            && !has_own_system
            && let Some(system) = self.system()?
        {
            let own = &mut raster.system;
            own.height_unit = own.height_unit.or(system.height_unit);
            own.is_depth |= system.is_depth;
            // A table's headings may show that it is not in this system.
            if own.unit.zip(system.unit).is_none_or(|(own, other)| own.is_nearly(other)) {
                raster.projection = Projection::naming(&system).unwrap_or_default();
                own.unit = system.unit.or(own.unit);
                own.map_projection = system.map_projection;
            }
        }
        if raster.system.height_unit.is_none() {
            raster.system.height_unit = self.auxiliary_entry("UnitType")?.as_deref().and_then(metres_in);
        }
        Ok(())
    }

    /// Which cells of a TIFF of this size have data.
    pub(super) fn mask(&self, size: [u32; 2]) -> Result<Option<Mask>> {
        let read = |path: &PathBuf| Mask::from_file(self.files, path, size).map_err(|error| error.at(path.display()));
        self.mask.as_ref().map(read).transpose()
    }

    pub(super) fn system(&self) -> Result<Option<System>> {
        let (path, text) = match (&self.prj, &self.auxiliary) {
            (Some(path), _) => (path, Some(self.files.read_text(path)?)),
            (None, Some(path)) => (path, self.auxiliary_entry("SRS")?),
            (None, None) => return Ok(None),
        };
        let unknown = || {
            bad_input!(
                "the coordinate system in {} cannot be read. Save it again as WKT, or move it away and set terrain.units",
                path.display()
            )
        };
        text.filter(|text| !text.trim().is_empty()).map(|text| System::from_text(&text).ok_or_else(unknown)).transpose()
    }

    /// The text of the first element with this name in the `.aux.xml` file.
    fn auxiliary_entry(&self, name: &str) -> Result<Option<String>> {
        let Some(path) = &self.auxiliary else { return Ok(None) };
        let text = self.files.read_text(path)?;
        let document = roxmltree::Document::parse(&text)
            .map_err(|cause| bad_input!("{} is damaged ({cause}). Export the terrain again", path.display()))?;
        Ok(document.descendants().find(|node| node.has_tag_name(name)).and_then(|node| node.text()).map(str::to_owned))
    }
}

/// A world file places the centre of the first pixel. The result places its corner, as [`Sidecars::transform`] does.
fn world_file(text: &str) -> Result<[f64; 6]> {
    let words = lines(text).flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)));
    let numbers = words.map(|(line, word)| {
        let value = number(word).filter(|value| value.is_finite());
        value.ok_or_else(|| bad_input!("line {line} is not a number. Correct it, or export the file again"))
    });
    match numbers.collect::<Result<Vec<_>>>()?[..] {
        [dx, y_by_column, x_by_row, dy, x, y] => {
            Ok([x - (dx + x_by_row) / 2.0, dx, x_by_row, y - (dy + y_by_column) / 2.0, y_by_column, dy])
        }
        ref found => {
            Err(bad_input!("a world file has six numbers, and this one has {}. Export the file again", found.len()))
        }
    }
}
