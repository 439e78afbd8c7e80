//! Height maps in PNG, with north at the top.

use super::sidecars::Sidecars;
use super::units::rough_cell_size;
use super::{Options, Raster, checked_size, mirror};
use crate::Result;
use crate::error::bad_input;
use crate::formats::png::Pixels;

/// The default height of white, as a fraction of the longer side. This gives plausible hills at any size.
const DEFAULT_RELIEF: f64 = 0.1;
/// If the colours encode heights, green and blue vary at least this many times as much as red. In an ordinary picture
/// all three vary about equally.
const FINER_THAN_RED: f64 = 8.0;

/// What stands for the height in a picture.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PictureKind {
    Brightness,
    ColourCode,
}

/// The ways in which map services write a height as the three digits of a colour, with red the most significant.
#[derive(Clone, Copy)]
enum ColourCode {
    Terrarium,
    TerrainRgb,
}

impl ColourCode {
    fn of(pixels: &Pixels) -> Option<Self> {
        let colours = || pixels.colours().flatten();
        let (mut of_red, mut of_others) = (0.0, 0.0);
        for (before, after) in colours().zip(colours().skip(1)) {
            of_red += (after[0] - before[0]).abs();
            of_others += (after[1] - before[1]).abs() + (after[2] - before[2]).abs();
        }
        // Real heights lie between the deepest trench and the highest mountain.
        let is_on_earth = |code: &Self| colours().all(|colour| (-11_100.0..9000.0).contains(&code.height(colour)));
        let is_coded = pixels.is_coloured() && of_others >= FINER_THAN_RED * of_red;
        [Self::Terrarium, Self::TerrainRgb].into_iter().filter(|_| is_coded).find(is_on_earth)
    }

    fn height(self, colour: [f64; 3]) -> f64 {
        let number = colour.into_iter().fold(0.0, |number, part| 256.0 * number + (255.0 * part).round());
        match self {
            Self::Terrarium => number / 256.0 - 32_768.0,
            Self::TerrainRgb => number / 10.0 - 10_000.0,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Terrarium => "Terrarium",
            Self::TerrainRgb => "Terrain-RGB",
        }
    }
}

pub(super) fn decode(bytes: &[u8], options: &Options, sidecars: &Sidecars) -> Result<Raster> {
    if let Some([black, white]) = options.height_range.filter(|[black, white]| !(white - black).is_finite()) {
        return Err(bad_input!("terrain.height_range is [{black}, {white}]. Give two heights in metres"));
    }
    if options.height_unit.is_some_and(|metres| metres != 1.0) {
        return Err(bad_input!(
            "a picture's heights have no unit to convert. Set terrain.height_units = \"auto\", and give terrain.height_range in metres"
        ));
    }
    let pixels = Pixels::decode(bytes, |size| checked_size(size.map(u64::from)).map(drop))?;
    let code = ColourCode::of(&pixels);
    let values = match code {
        Some(code) => pixels.colours().map(|colour| colour.map_or(f32::NAN, |c| code.height(c) as f32)).collect(),
        None => pixels.brightness().collect(),
    };
    let picture = Some(if code.is_some() { PictureKind::ColourCode } else { PictureKind::Brightness });
    let mut raster = Raster { size: pixels.size, values, picture, ..Raster::default() };
    let reversed = sidecars.place(&mut raster)?;
    mirror(&mut raster.values, pixels.size[0], reversed);
    sidecars.describe(&mut raster)?;
    // A colour code and terrain.height_range both give heights in metres.
    raster.system.height_unit = Some(1.0);
    raster.system.is_depth = false;

    if let Some(code) = code {
        raster.notices.push(format!("The picture's colours are read as heights in the {} code.", code.name()));
        if options.height_range.is_some() {
            raster.notices.push(super::HEIGHT_RANGE_IS_UNUSED.into());
        }
        return Ok(raster);
    }
    let longer_side = f64::from(pixels.size[0].max(pixels.size[1])) * rough_cell_size(&raster, options);
    let [black, white] = options.height_range.unwrap_or([0.0, DEFAULT_RELIEF * longer_side]);
    raster.values.iter_mut().for_each(|value| *value = (black + (white - black) * f64::from(*value)) as f32);
    if options.height_range.is_none() {
        raster.notices.push(format!(
            "A picture has no heights, so black is taken as 0 m and white as {} m. Set terrain.height_range to change that.",
            white as f32
        ));
    }
    if pixels.is_coloured() {
        raster
            .notices
            .push("The picture is in colour, so its brightness is taken as height. A height map is grey.".into());
    }
    Ok(raster)
}
