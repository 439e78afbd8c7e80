//! Height maps in PNG, with north at the top.

use std::io::Cursor;

use super::{DEFAULT_CELL_SIZE, Options, Raster, checked_size, flip_rows};
use crate::Result;
use crate::error::bad_input;

/// The most that deflate can shrink anything.
const BEST_COMPRESSION: u64 = 1032;
/// The default height of white, as a share of the longer side: hills that look like hills at any size.
const DEFAULT_RELIEF: f64 = 0.1;

pub(super) fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
}

pub(super) fn decode(bytes: &[u8], options: &Options) -> Result<Raster> {
    let damaged =
        |cause: &dyn std::fmt::Display| bad_input!("this PNG is damaged ({cause}). Save or download it again");
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(|cause| damaged(&cause))?;
    let size = checked_size([header.width, header.height].map(u64::from))?;
    let [nx, ny] = size;
    if u64::from(nx) * u64::from(ny) * header.bits_per_pixel() as u64 / 8 > bytes.len() as u64 * BEST_COMPRESSION {
        return Err(damaged(&format_args!("{nx} x {ny} pixels cannot fit in its {} bytes", bytes.len())));
    }
    let mut reader = decoder.read_info().map_err(|cause| damaged(&cause))?;
    let mut pixels = vec![0; reader.output_buffer_size().ok_or_else(|| damaged(&"it is too large"))?];
    let frame = reader.next_frame(&mut pixels).map_err(|cause| damaged(&cause))?;
    if [frame.width, frame.height] != size {
        return Err(damaged(&"its first frame does not fill it"));
    }

    let mut notices = Vec::new();
    let [black, white] = options.height_range.unwrap_or_else(|| {
        let white = DEFAULT_RELIEF * f64::from(nx.max(ny)) * options.cell_size.unwrap_or(DEFAULT_CELL_SIZE);
        notices.push(format!(
            "A picture has no heights, so black is taken as 0 m and white as {} m. Set terrain.height_range to change that.",
            white as f32
        ));
        [0.0, white]
    });
    if !(white - black).is_finite() {
        return Err(bad_input!("terrain.height_range is [{black}, {white}]. Give two heights in metres"));
    }

    let sample_bytes = if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 };
    let channels = frame.color_type.samples();
    let mut coloured = false;
    let height = |pixel: &[u8]| {
        // An 8-bit sample written twice is the same shade in 16 bits.
        let channel = |index: usize| {
            f64::from(u16::from_be_bytes([pixel[index * sample_bytes], pixel[(index + 1) * sample_bytes - 1]]))
        };
        if matches!(channels, 2 | 4) && channel(channels - 1) == 0.0 {
            return f32::NAN;
        }
        let [red, green, blue] = if channels < 3 { [0; 3] } else { [0, 1, 2] }.map(channel);
        coloured |= red != green || green != blue;
        (black + (white - black) * (red + green + blue) / (3.0 * f64::from(u16::MAX))) as f32
    };
    let mut values: Vec<f32> = pixels.chunks_exact(channels * sample_bytes).map(height).collect();
    if coloured {
        notices.push("The picture is in colour, so its brightness is taken as height. A height map is grey.".into());
    }
    flip_rows(&mut values, nx);
    Ok(Raster { size, values, notices, ..Raster::default() })
}
