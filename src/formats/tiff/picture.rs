//! The colours of a TIFF, such as an aerial photograph. A part of it is read from the smallest overview that will do.

use std::path::Path;

use tiff::tags::Tag;

use super::page::Colours;
use super::{IS_MASK, IS_OVERVIEW, Page, Reader, advance, open, role, size, unreadable};
use crate::Result;
use crate::formats::block::Block;
use crate::platform::Files;

/// The share of the samples that may be brighter than white, and darker than black, when their range is fitted.
const CLIPPED: f64 = 0.005;
/// The range is fitted to about this many samples.
const SAMPLES_FOR_RANGE: usize = 1 << 16;

pub(in crate::formats) struct TiffPicture {
    reader: Reader,
    page: Page,
    colours: Colours,
    /// All of the reds, then the greens and then the blues, in 16 bits each.
    palette: Vec<u16>,
    mask: Option<(Reader, Page)>,
    /// A pixel is transparent if all of its colours have this value.
    no_data: Option<f32>,
}

impl TiffPicture {
    /// Opens the smallest of the picture and its overviews that is at least this many pixels wide.
    pub(in crate::formats) fn open(files: &dyn Files, path: &Path, least_width: f64) -> Result<Self> {
        let mut reader = open(files, path)?;
        let no_data = reader.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse().ok());
        let mut best = (size(&mut reader)?, 0);
        while reader.more_images() {
            reader.next_image().map_err(unreadable)?;
            let own = size(&mut reader)?;
            if role(&mut reader) == IS_OVERVIEW && f64::from(own[0]) >= least_width && own[0] < best.0[0] {
                best = (own, IS_OVERVIEW);
            }
        }
        let (size, role) = best;
        let mut reader = open(files, path)?;
        if role == IS_OVERVIEW {
            advance(&mut reader, size, role)?;
        }
        let (page, colours) = Page::of_picture(&mut reader, files.length(path))?;
        let palette = reader.find_tag_unsigned_vec(Tag::ColorMap).map_err(unreadable)?.unwrap_or_default();
        let (mut mask_reader, mut mask) = (open(files, path)?, None);
        if advance(&mut mask_reader, size, role | IS_MASK)? {
            let page = Page::of(&mut mask_reader, files.length(path))?;
            mask = Some((mask_reader, page));
        }
        Ok(Self { reader, page, colours, palette, mask, no_data })
    }

    pub(in crate::formats) fn size(&self) -> [u32; 2] {
        self.page.size
    }

    fn colour_bands(&self) -> Vec<u16> {
        if self.colours == Colours::Rgb { vec![0, 1, 2] } else { vec![0] }
    }

    /// The values that are shown as black and as white. Samples of more than 8 bits seldom use their whole range, so it
    /// is fitted to the block.
    fn range(&mut self, block: Block) -> Result<[f32; 2]> {
        if self.page.bits <= 8 {
            return Ok([0.0, f32::from((1u16 << self.page.bits) - 1)]);
        }
        let (mut samples, no_data, bands) = (Vec::new(), self.no_data, self.colour_bands());
        let stride = block.cells().div_ceil(SAMPLES_FOR_RANGE);
        self.page.read_rows(self.reader.inner(), block, &bands, f32::NAN, &mut |row| {
            let some = row.iter().flat_map(|band| band.iter().copied().step_by(stride));
            samples.extend(some.filter(|&value| value.is_finite() && Some(value) != no_data));
        })?;
        samples.sort_by(f32::total_cmp);
        let at = |share: f64| samples.get((share * samples.len() as f64) as usize).copied().unwrap_or(0.0);
        Ok([at(CLIPPED).min(0.0), at(1.0 - CLIPPED)])
    }

    /// Gives `visit` the red, green, blue and opacity of each row of a block, from the top.
    pub(in crate::formats) fn read_rows(&mut self, block: Block, visit: &mut dyn FnMut(&[[u8; 4]])) -> Result<()> {
        let mut is_shown = Vec::new();
        if let Some((reader, mask)) = &mut self.mask {
            mask.read_rows(reader.inner(), block, &[0], 0.0, &mut |row| {
                is_shown.extend(row[0].iter().map(|&value| value != 0.0));
            })?;
        }
        let mut is_shown = is_shown.into_iter();
        let [black, white] = self.range(block)?;
        let opaque = if self.page.bits == 16 { f32::from(u16::MAX) } else { f32::from(u8::MAX) };
        let mut bands = self.colour_bands();
        let last_colour = bands.len() - 1;
        bands.extend(self.page.alpha);

        let (mut pixels, entries) = (Vec::new(), self.palette.len() / 3);
        self.page.read_rows(self.reader.inner(), block, &bands, f32::NAN, &mut |row| {
            pixels.clear();
            pixels.extend((0..row[0].len()).map(|x| {
                let values = [0, 1, 2].map(|band: usize| row[band.min(last_colour)][x]);
                let from_palette = |band: usize| self.palette.get(band * entries + values[0] as usize).copied();
                let [red, green, blue] = match self.colours {
                    Colours::Palette if (values[0] as usize) < entries => {
                        [0, 1, 2].map(|band| from_palette(band).unwrap_or(0).to_be_bytes()[0])
                    }
                    _ => values.map(|value| (255.0 * (value - black) / (white - black) + 0.5) as u8),
                };
                let opacity = row.get(last_colour + 1).map_or(u8::MAX, |alpha| (255.0 * alpha[x] / opaque) as u8);
                let has_data = !values[0].is_nan() && values.iter().any(|&value| Some(value) != self.no_data);
                [red, green, blue, if is_shown.next().unwrap_or(true) && has_data { opacity } else { 0 }]
            }));
            visit(&pixels);
        })
    }
}
