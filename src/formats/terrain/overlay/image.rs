//! Opening a picture of the ground, and finding where it lies on a terrain.

use std::path::Path;

use glam::{DAffine2, DVec2, UVec2};
use tiff::tags::Tag;

use super::super::sidecars::Sidecars;
use super::super::{Projection, Terrain, geotiff};
use super::crs::{Conversion, Crs};
use super::warp::{DrapedImage, Fit, Rows, Source};
use super::{NAME_THE_SYSTEM, bounds, could_be_degrees, range_in_words};
use crate::Result;
use crate::error::bad_input;
use crate::formats::block::Block;
use crate::formats::jpeg::{self, Jpeg};
use crate::formats::tiff::{TiffPicture, is_tiff, unreadable};
use crate::formats::{self, png};
use crate::platform::Files;

/// The most pixels that are read: all of a PNG or a JPEG, or the part of a TIFF that lies on the terrain.
const MOST_PIXELS: u64 = 1 << 28;
/// A picture that is stretched to fit gets a warning if its shape changes by more than this factor.
const TOLERABLE_STRETCH: f64 = 1.1;

pub(super) fn check_size([width, height]: [u32; 2]) -> Result<()> {
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(bad_input!(
            "the picture has {width} x {height} pixels, and at most {MOST_PIXELS} can be read. Make it smaller, or save it as a GeoTIFF with overviews"
        ));
    }
    Ok(())
}

/// A picture that has been decoded whole.
struct Decoded<Pixel> {
    size: [u32; 2],
    /// Gives the pixel with this index, counted row by row from the top.
    pixel: Pixel,
}

impl<Pixel: Fn(usize) -> [u8; 4]> Source for Decoded<Pixel> {
    fn narrow_to(&mut self, _: f64) -> Result<[u32; 2]> {
        Ok(self.size)
    }

    fn read_rows(&mut self, block: Block, visit: Rows<'_>) -> Result<()> {
        for y in block.range(1) {
            let row = block.range(0).map(|x| (self.pixel)((y * u64::from(self.size[0]) + x) as usize));
            visit(&row.collect::<Vec<_>>());
        }
        Ok(())
    }
}

/// A TIFF, whose pixels stay in the file until they are needed.
struct InFile<'a> {
    files: &'a dyn Files,
    path: &'a Path,
    picture: TiffPicture,
}

impl Source for InFile<'_> {
    fn narrow_to(&mut self, least_width: f64) -> Result<[u32; 2]> {
        self.picture = TiffPicture::open(self.files, self.path, least_width)?;
        Ok(self.picture.size())
    }

    fn read_rows(&mut self, block: Block, visit: Rows<'_>) -> Result<()> {
        self.picture.read_rows(block, visit)
    }
}

struct Opened<'a> {
    source: Box<dyn Source + 'a>,
    size: [u32; 2],
    /// Takes a column and a row to coordinates, if the file says how.
    transform: Option<DAffine2>,
    projection: Projection,
    /// Exif's number for which way up the picture is.
    orientation: u16,
}

fn open<'a>(files: &'a dyn Files, path: &'a Path, start: &[u8]) -> Result<Opened<'a>> {
    let plain =
        |source, size| Opened { source, size, transform: None, projection: Projection::default(), orientation: 1 };
    if is_tiff(start) {
        let picture = TiffPicture::open(files, path, f64::INFINITY)?;
        let (size, (transform, projection)) = (picture.size(), georeferencing(files, path)?);
        Ok(Opened { transform, projection, ..plain(Box::new(InFile { files, path, picture }), size) })
    } else if png::is_png(start) {
        let pixels = png::Pixels::decode(&files.read(path)?, check_size)?;
        let size = pixels.size;
        Ok(plain(Box::new(Decoded { size, pixel: move |index| pixels.rgba(index) }), size))
    } else if jpeg::is_jpeg(start) {
        let bytes = files.read(path)?;
        let jpeg = Jpeg::open(&bytes)?;
        let (size, orientation) = (jpeg.size, jpeg.orientation());
        check_size(size)?;
        let rgb = jpeg.into_rgb()?;
        let pixel = move |index: usize| [rgb[3 * index], rgb[3 * index + 1], rgb[3 * index + 2], u8::MAX];
        Ok(Opened { orientation, ..plain(Box::new(Decoded { size, pixel }), size) })
    } else {
        let kind = formats::foreign::kind_of(path, start).map_or(String::new(), |kind| format!(", but {kind}"));
        Err(bad_input!(
            "this is not a GeoTIFF, a PNG or a JPEG{kind}. Save the picture as one of those, for example with QGIS or gdal_translate"
        ))
    }
}

/// Where a GeoTIFF's own tags place it. Unlike a terrain, it may be rotated.
fn georeferencing(files: &dyn Files, path: &Path) -> Result<(Option<DAffine2>, Projection)> {
    let mut reader = formats::tiff::open(files, path)?;
    let mut projection = geotiff::read_projection(&mut reader).map_err(unreadable)?;
    let mut read = |tag| geotiff::numbers(&mut reader, tag).map_err(unreadable);
    let (scale, ties) = (read(Tag::ModelPixelScaleTag)?, read(Tag::ModelTiepointTag)?);
    let transform = match (&scale[..], &ties[..], &read(Tag::ModelTransformationTag)?[..]) {
        (&[dx, dy, ..], &[column, row, _, x, y, ..], _) => [dx, 0.0, 0.0, -dy, x - column * dx, y + row * dy],
        (_, _, &[dx, x_by_row, _, x, y_by_column, dy, _, y, ..]) => [dx, y_by_column, x_by_row, dy, x, y],
        (_, [], _) => return Ok((None, projection)),
        _ => {
            return Err(bad_input!(
                "this GeoTIFF is placed by control points. Warp it first, for example with gdalwarp"
            ));
        }
    };
    let inset = DAffine2::from_translation(DVec2::splat(if projection.take_pixel_is_point() { -0.5 } else { 0.0 }));
    Ok((Some(DAffine2::from_cols_array(&transform) * inset), projection))
}

/// Reads the part of a picture that lies on a terrain. There is none if the picture lies elsewhere. Whatever was
/// guessed is added to `notices`.
pub(crate) fn read_image(
    files: &dyn Files,
    path: &Path,
    terrain: &Terrain,
    notices: &mut Vec<String>,
) -> Result<Option<DrapedImage>> {
    let start = files.read_start(path)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut read = || {
        let mut image = open(files, path, &start)?;
        let sidecars = Sidecars::beside(files, path);
        if image.transform.is_none() {
            let from_gdal = |[x, dx, x_by_row, y, y_by_column, dy]: [f64; 6]| [dx, y_by_column, x_by_row, dy, x, y];
            image.transform = sidecars.transform()?.map(|numbers| DAffine2::from_cols_array(&from_gdal(numbers)));
        }
        if image.transform.is_some() && image.projection.keys.is_empty() {
            image.projection = sidecars.system()?.as_ref().and_then(Projection::naming).unwrap_or_default();
        }
        let fit = match image.transform {
            Some(transform) => place(&image, transform, terrain, &name, notices)?,
            None => Some(stretch(&image, terrain, &format!("{name} has no coordinates"), notices)),
        };
        fit.map(|fit| fit.drape(image.source.as_mut(), image.size)).transpose()
    };
    read().map_err(|error: crate::Error| error.at(path.display()))
}

/// Fits the picture's corners to the terrain's, the right way up.
fn stretch<'a>(image: &Opened<'_>, terrain: &'a Terrain, reason: &str, notices: &mut Vec<String>) -> Fit<'a> {
    // Each takes shares of the stored picture, from its top left, to shares of the terrain, from its south-west.
    let upright = DAffine2::from_cols_array(&match image.orientation {
        2 => [-1.0, 0.0, 0.0, -1.0, 1.0, 1.0],
        3 => [-1.0, 0.0, 0.0, 1.0, 1.0, 0.0],
        4 => [1.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        5 => [0.0, -1.0, 1.0, 0.0, 0.0, 1.0],
        6 => [0.0, -1.0, -1.0, 0.0, 1.0, 1.0],
        7 => [0.0, 1.0, -1.0, 0.0, 1.0, 0.0],
        8 => [0.0, 1.0, 1.0, 0.0, 0.0, 0.0],
        _ => [1.0, 0.0, 0.0, -1.0, 0.0, 1.0],
    });
    let pixels = upright.transform_vector2(UVec2::from(image.size).as_dvec2()).abs();
    let metres = UVec2::from(terrain.size).as_dvec2() * DVec2::from(terrain.cell) / pixels;
    let distortion = metres.max_element() / metres.min_element();
    notices.push(if distortion > TOLERABLE_STRETCH {
        format!(
            "{reason}, so it is stretched to fit the terrain, which changes its shape by {:.0}%. If it shows another area, export it with a world file.",
            100.0 * (distortion - 1.0)
        )
    } else {
        format!("{reason}, so it is stretched to fit the terrain.")
    });
    Fit::whole(terrain, DAffine2::from_scale_angle_translation(terrain.span(), 0.0, terrain.origin.into()) * upright)
}

/// Finds where a picture with coordinates lies.
fn place<'a>(
    image: &Opened<'_>,
    transform: DAffine2,
    terrain: &'a Terrain,
    name: &str,
    notices: &mut Vec<String>,
) -> Result<Option<Fit<'a>>> {
    let from_shares = transform * DAffine2::from_scale(UVec2::from(image.size).as_dvec2());
    if !(from_shares.is_finite() && from_shares.inverse().is_finite()) {
        return Err(bad_input!("its coordinates give its pixels no size. Correct its world file, or export it again"));
    }
    let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|corner| from_shares.transform_point2(corner));
    let range = bounds(corners).unwrap_or_default();
    let (own, of_terrain) = (Crs::of(&image.projection, range[0].midpoint(range[1])), terrain.crs());

    // Each attempt is the picture's system, unless that is taken to be the terrain's, and its name if it is a guess.
    let mut attempts = vec![(own.clone(), None)];
    if image.projection.keys.is_empty() && of_terrain.is_some() {
        attempts.push(match could_be_degrees(range) {
            true => (Some(Crs::wgs_84()), Some("longitude and latitude")),
            false => (Some(Crs::web_mercator()), Some("Web Mercator (EPSG:3857)")),
        });
    }
    for (crs, guess) in attempts {
        let (conversion, is_in_degrees) = match crs.zip(of_terrain.as_ref()) {
            Some((crs, of_terrain)) => (Conversion::between(of_terrain, &crs), crs.is_in_degrees()),
            None => (Conversion::default(), terrain.is_in_degrees && could_be_degrees(range)),
        };
        let warning = conversion.warning(name);
        if let Some(fit) = Fit::overlap(terrain, conversion, from_shares, is_in_degrees) {
            let guessed = |system| format!("{name} names no coordinate system, and is taken to be in {system}.");
            notices.extend(guess.map(guessed).into_iter().chain(warning));
            return Ok(Some(fit));
        }
    }

    if terrain.projection.keys.is_empty() && terrain.origin == [0.0; 2] {
        return Ok(Some(stretch(
            image,
            terrain,
            &format!("The terrain has no coordinates to place {name} by"),
            notices,
        )));
    }
    let cure = match (own, of_terrain) {
        (_, None) => format!("The terrain has no coordinate system that Shoal knows. {NAME_THE_SYSTEM}"),
        (None, _) => "Put a .prj file beside the picture, with the same name, that holds its system's code".to_owned(),
        _ => "Export a picture of the terrain's own area".to_owned(),
    };
    notices.push(format!(
        "{name} lies off the terrain, so it is not shown. It has {}, and the terrain has {}. {cure}.",
        range_in_words(range),
        terrain.range_in_words()
    ));
    Ok(None)
}
