//! PNG pictures.

use std::io::{self, Write};

/// Opaque sRGB pixels, row by row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Picture {
    pub(crate) size: [u32; 2],
    pub(crate) pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub(crate) fn encode(&self, out: &mut dyn Write) -> io::Result<()> {
        self.encode_with(out, png::Compression::Balanced)
    }

    pub(crate) fn encode_with(&self, out: &mut dyn Write, compression: png::Compression) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_compression(compression);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>())?;
        Ok(writer.finish()?)
    }
}
