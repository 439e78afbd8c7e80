//! PNG pictures.

use std::io::{self, Cursor, Write};

use crate::Result;
use crate::error::bad_input;

/// The highest compression ratio that deflate can reach.
const BEST_COMPRESSION: u64 = 1032;

pub(crate) fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
}

pub(super) fn claimed_size(start: &[u8]) -> Option<[u64; 2]> {
    png::Decoder::new(Cursor::new(start))
        .read_header_info()
        .ok()
        .map(|header| [header.width, header.height].map(u64::from))
}

/// Opaque sRGB pixels, row by row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Picture {
    pub(crate) size: [u32; 2],
    pub(crate) pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// Reads a picture that [`Self::encode`] wrote.
    pub(crate) fn decode(bytes: &[u8]) -> Option<Self> {
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
        let mut rgb = vec![0; reader.output_buffer_size()?];
        let frame = reader.next_frame(&mut rgb).ok().filter(|frame| frame.color_type == png::ColorType::Rgb)?;
        let pixels = rgb.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect();
        Some(Self { size: [frame.width, frame.height], pixels })
    }

    /// A smaller picture, in which each square of `by` by `by` pixels is averaged into one pixel.
    pub(crate) fn shrunk(&self, by: u32) -> Self {
        let size = self.size.map(|side| side / by);
        let mean = |index: u32| {
            let corner = by * (index / size[0] * self.size[0] + index % size[0]);
            let square = (0..by * by).map(|k| self.pixels[(corner + k / by * self.size[0] + k % by) as usize]);
            [0, 1, 2, 3].map(|part| (square.clone().map(|pixel| u32::from(pixel[part])).sum::<u32>() / (by * by)) as u8)
        };
        Self { size, pixels: (0..size[0] * size[1]).map(mean).collect() }
    }

    pub(crate) fn encode(&self, out: &mut dyn Write) -> io::Result<()> {
        self.encode_with(out, png::Compression::Balanced)
    }

    pub(crate) fn encode_with(&self, out: &mut dyn Write, compression: png::Compression) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_compression(compression);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        encoder.add_text_chunk(SOFTWARE.0.into(), SOFTWARE.1.into())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>())?;
        Ok(writer.finish()?)
    }
}

/// The standard keyword for the program that made a picture, and its value.
const SOFTWARE: (&str, &str) = ("Software", "Shoal");

/// Whether [`Picture::encode`] wrote the file that starts with these bytes.
pub(crate) fn is_by_shoal(start: &[u8]) -> bool {
    let is_mark = |text: &png::text_metadata::TEXtChunk| (text.keyword.as_str(), text.text.as_str()) == SOFTWARE;
    png::Decoder::new(Cursor::new(start))
        .read_info()
        .is_ok_and(|reader| reader.info().uncompressed_latin1_text.iter().any(is_mark))
}

/// Any PNG's pixels, row by row from the top.
pub(crate) struct Pixels {
    pub(crate) size: [u32; 2],
    samples: Vec<u8>,
    /// Grey or red, green and blue, with or without opacity.
    channels: usize,
    sample_bytes: usize,
}

impl Pixels {
    /// `check` may refuse a size before anything is allocated.
    pub(crate) fn decode(bytes: &[u8], check: impl Fn([u32; 2]) -> Result<()>) -> Result<Self> {
        let damaged =
            |cause: &dyn std::fmt::Display| bad_input!("this PNG is damaged ({cause}). Save or download it again");
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND);
        let header = decoder.read_header_info().map_err(|cause| damaged(&cause))?;
        let size @ [width, height] = [header.width, header.height];
        check(size)?;
        if u64::from(width) * u64::from(height) / 8 * header.bits_per_pixel() as u64
            > bytes.len() as u64 * BEST_COMPRESSION
        {
            return Err(damaged(&format_args!("{width} x {height} pixels cannot fit in its {} bytes", bytes.len())));
        }
        let mut reader = decoder.read_info().map_err(|cause| damaged(&cause))?;
        let mut samples = vec![0; reader.output_buffer_size().ok_or_else(|| damaged(&"it is too large"))?];
        let frame = reader.next_frame(&mut samples).map_err(|cause| damaged(&cause))?;
        if [frame.width, frame.height] != size {
            return Err(damaged(&"its first frame does not fill it"));
        }

        let sample_bytes = if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 };
        Ok(Self { size, samples, channels: frame.color_type.samples(), sample_bytes })
    }

    /// The red, green and blue of each pixel from 0 to 1, unless it is transparent.
    pub(crate) fn colours(&self) -> impl Iterator<Item = Option<[f64; 3]>> {
        let Self { channels, sample_bytes, .. } = *self;
        self.samples.chunks_exact(channels * sample_bytes).map(move |pixel| {
            // Repeating an 8-bit sample in both bytes gives the same shade in 16 bits.
            let channel = |index: usize| {
                let sample = u16::from_be_bytes([pixel[index * sample_bytes], pixel[(index + 1) * sample_bytes - 1]]);
                f64::from(sample) / f64::from(u16::MAX)
            };
            let is_transparent = matches!(channels, 2 | 4) && channel(channels - 1) == 0.0;
            (!is_transparent).then(|| if channels < 3 { [0; 3] } else { [0, 1, 2] }.map(channel))
        })
    }

    /// The red, green, blue and opacity of a pixel, in 8 bits each.
    pub(crate) fn rgba(&self, index: usize) -> [u8; 4] {
        let channel = |channel: usize| self.samples[(index * self.channels + channel) * self.sample_bytes];
        let [red, green, blue] = if self.channels < 3 { [0; 3] } else { [0, 1, 2] }.map(channel);
        [red, green, blue, if matches!(self.channels, 2 | 4) { channel(self.channels - 1) } else { u8::MAX }]
    }

    /// The brightness of each pixel from 0 to 1, or NaN if it is transparent.
    pub(crate) fn brightness(&self) -> impl Iterator<Item = f32> {
        self.colours().map(|colour| colour.map_or(f32::NAN, |[red, green, blue]| ((red + green + blue) / 3.0) as f32))
    }

    pub(crate) fn is_coloured(&self) -> bool {
        self.colours().flatten().any(|[red, green, blue]| red != green || green != blue)
    }
}
