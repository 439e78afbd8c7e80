//! GeoTIFF: reading a terrain, and writing maps that cover the same ground.

use std::io::{self, BufReader, Cursor, Write};
use std::path::Path;

use tiff::decoder::ifd::Value;
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, colortype};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use super::heights::Scaling;
use super::projection::ascii;
use super::sidecars::Sidecars;
use super::tile::Tile;
use super::{Placement, Projection, Raster, Terrain, flip_rows};
use crate::Result;
use crate::error::bad_input;
use crate::formats::quantity::metres_in;
use crate::formats::tiff::{Mask, Page, Reader, stack_size, unreadable};
use crate::platform::Files;

const GDAL_METADATA: Tag = Tag::Unknown(42112);

pub(super) fn open(files: &dyn Files, path: &Path, sidecars: &Sidecars) -> Result<Tile> {
    let mut reader = crate::formats::tiff::open(files, path)?;
    let page = Page::of(&mut reader, files.length(path))?;
    let size = page.size;
    let mut projection = read_projection(&mut reader).map_err(unreadable)?;
    let transform = read_transform(&mut reader)?;
    let metadata = text(&mut reader, GDAL_METADATA).map_err(unreadable)?;
    // The no-data value is written as decimal text, so it matches a float32 cell only after it is rounded in the same
    // way.
    let no_data =
        text(&mut reader, Tag::GdalNodata).map_err(unreadable)?.trim().parse().ok().map(|value: f64| value as f32);
    let mut masks = [Mask::within(files, path, size)?, sidecars.mask(size)?];

    let mut notices = Vec::new();
    match stack_size(BufReader::new(files.open(path).map_err(|cause| unreadable(cause.into()))?))? {
        [.., 1] => {}
        [.., slices] if projection.keys.is_empty() => {
            return Err(bad_input!(
                "this TIFF is a stack of {slices} slices, and a terrain is one grid. Export one slice, or open the file by itself to send a flow through it"
            ));
        }
        [.., grids] => notices.push(format!("The file holds {grids} grids, and the first is used.")),
    }
    let band_number = |role| band_property(&metadata, role)?.parse::<f64>().ok();
    let scaling = Scaling { scale: band_number("scale").unwrap_or(1.0), offset: band_number("offset").unwrap_or(0.0) };
    notices.extend(scaling.notice());
    if page.bands() > 1 {
        notices.push(format!("The file has {} bands, and the first is taken as the height.", page.bands()));
    }
    let mut system = projection.take_system();
    system.height_unit = band_property(&metadata, "unittype").and_then(metres_in).or(system.height_unit);

    let inset = if projection.take_pixel_is_point() { 0.5 } else { 0.0 };
    let placement = transform.map(|axes| Placement {
        origin: [0, 1].map(|axis| axes[axis].at(-inset).min(axes[axis].at(f64::from(size[axis]) - inset))),
        step: axes.map(|axis| axis.step.abs()),
    });
    let mut raster = Raster { size, placement, system, projection, notices, ..Raster::default() };
    let reversed = match transform {
        Some(axes) => axes.map(|axis| axis.step < 0.0),
        None => sidecars.place(&mut raster)?,
    };
    Ok(Tile::in_file(raster, reversed, move |block, stride| {
        // A sparse file leaves out the tiles that have no data or, if it has no such value, those that are all zero.
        let mut values = page.read(reader.inner(), block, stride, no_data.unwrap_or(0.0))?;
        values.iter_mut().filter(|value| Some(**value) == no_data).for_each(|value| *value = f32::NAN);
        for mask in masks.iter_mut().flatten() {
            mask.apply(block, stride, &mut values)?;
        }
        scaling.apply(&mut values);
        Ok(values)
    }))
}

pub(super) fn numbers(reader: &mut Reader, tag: Tag) -> TiffResult<Vec<f64>> {
    reader.find_tag(tag)?.map_or(Ok(Vec::new()), Value::into_f64_vec)
}

fn text(reader: &mut Reader, tag: Tag) -> TiffResult<String> {
    match reader.find_tag(tag) {
        // A name in an old encoding is no reason to refuse the heights.
        Err(TiffError::FormatError(_)) | Ok(None) => Ok(String::new()),
        found => found?.map_or(Ok(String::new()), Value::into_string),
    }
}

pub(super) fn read_projection(reader: &mut Reader) -> TiffResult<Projection> {
    Ok(Projection {
        keys: reader.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default(),
        numbers: numbers(reader, Tag::GeoDoubleParamsTag)?,
        words: ascii(&text(reader, Tag::GeoAsciiParamsTag)?),
    })
}

/// The coordinate along one axis, as a function of the pixel's index.
#[derive(Clone, Copy)]
struct Axis {
    start: f64,
    step: f64,
}

impl Axis {
    fn at(self, pixel: f64) -> f64 {
        self.start + pixel * self.step
    }
}

fn read_transform(reader: &mut Reader) -> Result<Option<[Axis; 2]>> {
    let mut read = |tag| numbers(reader, tag).map_err(unreadable);
    let (scale, ties) = (read(Tag::ModelPixelScaleTag)?, read(Tag::ModelTiepointTag)?);
    match (&scale[..], &ties[..], &read(Tag::ModelTransformationTag)?[..]) {
        (&[dx, dy, ..], &[column, row, _, x, y, ..], _) => {
            Ok(Some([Axis { start: x - column * dx, step: dx }, Axis { start: y + row * dy, step: -dy }]))
        }
        (_, _, &[dx, 0.0, _, x, 0.0, dy, _, y, ..]) => {
            Ok(Some([Axis { start: x, step: dx }, Axis { start: y, step: dy }]))
        }
        (&[dx, dy, ..], [], []) => Ok(Some([Axis { start: 0.0, step: dx }, Axis { start: 0.0, step: -dy }])),
        ([], [], []) => Ok(None),
        _ => Err(bad_input!(
            "this GeoTIFF is rotated or placed by control points. Warp it to a grid with north at the top"
        )),
    }
}

/// A value of the first band, from GDAL's list of `<Item name="SCALE" sample="0" role="scale">0.1</Item>`.
fn band_property<'a>(metadata: &'a str, role: &str) -> Option<&'a str> {
    let is_of_first_band = |item: &&str| item.contains("sample=\"0\"") || !item.contains("sample=");
    let item =
        metadata.split("<Item").filter(is_of_first_band).find(|item| item.contains(&format!("role=\"{role}\"")))?;
    item.split(['>', '<']).nth(1).map(str::trim)
}

/// The no-data value in written maps. It is lower than any sea bed.
const NO_DATA: f32 = -99999.0;

impl Terrain {
    /// Writes one value for each cell, row 0 in the south, as a float32 map that lies where this terrain does. NaN is marked as no data.
    pub(crate) fn encode_geotiff(&self, values: &[f32], out: &mut dyn Write) -> io::Result<()> {
        if values.len() != self.size[0] as usize * self.size[1] as usize {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the map and its terrain differ in size"));
        }
        let mut from_north: Vec<f32> =
            values.iter().map(|&value| if value.is_nan() { NO_DATA } else { value }).collect();
        flip_rows(&mut from_north, self.size[0]);
        out.write_all(&self.geotiff(&from_north).map_err(io::Error::other)?)
    }

    /// The file is built in memory, because the encoder seeks back to fill in offsets.
    fn geotiff(&self, from_north: &[f32]) -> TiffResult<Vec<u8>> {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file)?.with_compression(Compression::Deflate(DeflateLevel::Fast));
        let mut image = encoder.new_image::<colortype::Gray32Float>(self.size[0], self.size[1])?;
        let tags = image.encoder();
        let north = self.origin[1] + self.step[1] * f64::from(self.size[1]);
        tags.write_tag(Tag::ModelPixelScaleTag, &[self.step[0], self.step[1], 0.0][..])?;
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, self.origin[0], north, 0.0][..])?;
        if from_north.contains(&NO_DATA) {
            tags.write_tag(Tag::GdalNodata, NO_DATA.to_string().as_str())?;
        }
        let Projection { keys, numbers, words } = &self.projection;
        if !keys.is_empty() {
            tags.write_tag(Tag::GeoKeyDirectoryTag, &keys[..])?;
        }
        if !numbers.is_empty() {
            tags.write_tag(Tag::GeoDoubleParamsTag, &numbers[..])?;
        }
        if !words.is_empty() {
            tags.write_tag(Tag::GeoAsciiParamsTag, words.as_str())?;
        }
        image.write_data(from_north)?;
        Ok(file.into_inner())
    }
}
