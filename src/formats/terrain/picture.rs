//! Height maps in PNG, with north at the top.

use super::{DEFAULT_CELL_SIZE, Options, Raster, checked_size, flip_rows};
use crate::Result;
use crate::error::bad_input;
use crate::formats::png::Shades;

/// The default height of white, as a share of the longer side: hills that look like hills at any size.
const DEFAULT_RELIEF: f64 = 0.1;

pub(super) fn decode(bytes: &[u8], options: &Options) -> Result<Raster> {
    if let Some([black, white]) = options.height_range.filter(|[black, white]| !(white - black).is_finite()) {
        return Err(bad_input!("terrain.height_range is [{black}, {white}]. Give two heights in metres"));
    }
    let default_white =
        |[nx, ny]: [u32; 2]| DEFAULT_RELIEF * f64::from(nx.max(ny)) * options.cell_size.unwrap_or(DEFAULT_CELL_SIZE);
    let height = |size, brightness: f64| {
        let [black, white] = options.height_range.unwrap_or([0.0, default_white(size)]);
        black + (white - black) * brightness
    };
    let Shades { size, mut values, is_coloured } =
        Shades::decode(bytes, |size| checked_size(size.map(u64::from)).map(drop), height)?;
    let mut notices = Vec::new();
    if options.height_range.is_none() {
        notices.push(format!(
            "A picture has no heights, so black is taken as 0 m and white as {} m. Set terrain.height_range to change that.",
            default_white(size) as f32
        ));
    }
    if is_coloured {
        notices.push("The picture is in colour, so its brightness is taken as height. A height map is grey.".into());
    }
    flip_rows(&mut values, size[0]);
    Ok(Raster { size, values, notices, ..Raster::default() })
}
