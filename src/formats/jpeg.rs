//! JPEG pictures, as files of their own and as the tiles of a TIFF.

use std::fmt::Display;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::error::bad_input;
use crate::{Error, Result};

/// No JPEG holds more pixels than this in a byte, because each block of 8 by 8 takes at least a bit.
const MOST_PIXELS_IN_A_BYTE: u64 = 512;
/// The Exif tag that says which way up a camera was held.
const ORIENTATION: u16 = 0x0112;

pub(super) fn is_jpeg(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xff\xd8\xff")
}

fn damaged(cause: impl Display) -> Error {
    bad_input!("this JPEG is damaged ({}). Save or download it again", cause.to_string().trim().trim_matches('"'))
}

/// A JPEG whose header has been read.
pub(super) struct Jpeg<'a> {
    decoder: JpegDecoder<ZCursor<&'a [u8]>>,
    pub(super) size: [u32; 2],
}

impl<'a> Jpeg<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self> {
        // Without the strict mode, a download that was cut short would give a picture that is partly grey.
        let options = DecoderOptions::default().set_max_width(1 << 16).set_max_height(1 << 16).set_strict_mode(true);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        decoder.decode_headers().map_err(damaged)?;
        let info = decoder.info().ok_or_else(|| damaged("it has no size"))?;
        let size @ [width, height] = [info.width, info.height].map(u32::from);
        if !(1..=bytes.len() as u64 * MOST_PIXELS_IN_A_BYTE).contains(&(u64::from(width) * u64::from(height))) {
            return Err(damaged(format_args!("its {} bytes cannot hold {width} x {height} pixels", bytes.len())));
        }
        Ok(Self { decoder, size })
    }

    /// Exif's number for how the picture must be turned or mirrored to stand upright. It is 1 if it already does.
    pub(super) fn orientation(&self) -> u16 {
        self.decoder.exif().and_then(|exif| orientation_in(exif)).unwrap_or(1)
    }

    /// The red, green and blue of each pixel, row by row from the top.
    pub(super) fn into_rgb(self) -> Result<Vec<u8>> {
        self.decode_as(ColorSpace::RGB)
    }

    /// The samples of each pixel as they are stored, with no conversion of colours.
    pub(super) fn into_samples(self) -> Result<Vec<u8>> {
        let own = self.decoder.input_colorspace().ok_or_else(|| damaged("it has no colours"))?;
        self.decode_as(own)
    }

    fn decode_as(mut self, colours: ColorSpace) -> Result<Vec<u8>> {
        self.decoder.set_options(self.decoder.options().jpeg_set_out_colorspace(colours));
        let samples = self.decoder.decode().map_err(damaged)?;
        if samples.len() != self.size[0] as usize * self.size[1] as usize * colours.num_components() {
            return Err(damaged("its pixels do not fill it"));
        }
        Ok(samples)
    }
}

/// Exif data is laid out as a TIFF is: a byte order, the place of a directory, and there entries of 12 bytes.
fn orientation_in(exif: &[u8]) -> Option<u16> {
    let is_big_endian = exif.starts_with(b"MM");
    let short = |at: usize| {
        let bytes = *exif.get(at..)?.first_chunk()?;
        Some(if is_big_endian { u16::from_be_bytes(bytes) } else { u16::from_le_bytes(bytes) })
    };
    let directory = usize::from(short(if is_big_endian { 6 } else { 4 })?);
    let mut entries = (0..usize::from(short(directory)?)).map(|entry| directory + 2 + 12 * entry);
    short(entries.find(|&entry| short(entry) == Some(ORIENTATION))? + 8)
}
