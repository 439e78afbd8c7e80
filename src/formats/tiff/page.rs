//! The samples of one page of a TIFF, read strip by strip or tile by tile, so that a part of a large grid costs no more
//! than that part.
//!
//! The `tiff` crate refuses masks, and decodes ZSTD only through a C library. So each strip or tile is handed to it as
//! a small grey TIFF of its own, with any ZSTD already undone.

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use ruzstd::decoding::StreamingDecoder;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::{ByteOrder, Tag};

use super::{damaged, size, unreadable};
use crate::Result;
use crate::error::bad_input;
use crate::formats::block::Block;
use crate::formats::jpeg::Jpeg;

/// The values of `Compression`.
const UNCOMPRESSED: u16 = 1;
const JPEG: u16 = 7;
const LERC: u16 = 34887;
const ZSTD: u16 = 50000;
/// The values of `PhotometricInterpretation`.
const WHITE_IS_ZERO: u16 = 0;
const BLACK_IS_ZERO: u16 = 1;
const RGB: u16 = 2;
const PALETTE: u16 = 3;
const TRANSPARENCY_MASK: u16 = 4;
const YCBCR: u16 = 6;
pub(super) const IN_COLOUR: [u16; 3] = [RGB, PALETTE, YCBCR];
/// The value of `PlanarConfiguration` when each band has strips or tiles of its own.
const PLANAR: u16 = 2;
/// The values of `ExtraSamples` for a band of opacity.
const ALPHA: [u16; 2] = [1, 2];

/// Compression ratios that cannot be reached: by ZSTD, and by the other methods.
const BEST_ZSTD: u64 = 1 << 16;
const BEST_COMPRESSION: u64 = 1 << 12;
/// The most bytes in one strip or tile. The largest grid that can be read fits in this, at eight bytes a cell.
const LARGEST_CHUNK: u64 = 1 << 31;

/// How a page is stored. A chunk is a strip or a tile.
pub(in crate::formats) struct Page {
    pub(in crate::formats) size: [u32; 2],
    bands: u16,
    /// The band that is zero where the page is transparent.
    pub(super) alpha: Option<u16>,
    is_planar: bool,
    is_big_endian: bool,
    pub(super) bits: u16,
    sample_format: u16,
    photometric: u16,
    compression: u16,
    predictor: u16,
    chunk_size: [u32; 2],
    /// Where each chunk starts in the file, and its length. A sparse file gives an empty chunk no bytes.
    chunks: Vec<(u64, u64)>,
    /// The start of a JPEG file, which all chunks that are compressed as JPEG share.
    jpeg_tables: Vec<u8>,
}

/// How the bands of a picture give its colours.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Colours {
    Grey,
    Palette,
    Rgb,
}

impl Page {
    /// The reader's present page, in a file of `length` bytes.
    pub(in crate::formats) fn of(reader: &mut Decoder<impl Read + Seek>, length: u64) -> Result<Self> {
        let page = Self::describe(reader)?;
        if ![WHITE_IS_ZERO, BLACK_IS_ZERO, TRANSPARENCY_MASK].contains(&page.photometric) {
            return Err(bad_input!(
                "this TIFF is a colour picture. Export the one band that holds its values, or name it in terrain.image to lay it over a terrain"
            ));
        }
        if !matches!((page.bits, page.bands), (1, 1) | (8 | 16 | 32 | 64, _)) {
            return Err(bad_input!("this TIFF has samples of {} bits. Export it with 8, 16, 32 or 64", page.bits));
        }
        page.check(length).map(|()| page)
    }

    /// The same for a page that is to be shown, which may have colours.
    pub(super) fn of_picture(reader: &mut Decoder<impl Read + Seek>, length: u64) -> Result<(Self, Colours)> {
        let page = Self::describe(reader)?;
        let colours = match (page.photometric, page.bands()) {
            (RGB | BLACK_IS_ZERO, 3..) => Some(Colours::Rgb),
            (YCBCR, 3) if page.compression == JPEG && !page.is_planar => Some(Colours::Rgb),
            (WHITE_IS_ZERO | BLACK_IS_ZERO, 1..) => Some(Colours::Grey),
            (PALETTE, 1..) => Some(Colours::Palette),
            _ => None,
        };
        match colours.filter(|_| matches!((page.bits, page.bands), (1 | 2 | 4, 1) | (8 | 16 | 32 | 64, _))) {
            Some(colours) => page.check(length).map(|()| (page, colours)),
            None => Err(bad_input!("the colours of this TIFF cannot be read. Export it as RGB, with 8 bits a band")),
        }
    }

    fn describe(reader: &mut Decoder<impl Read + Seek>) -> Result<Self> {
        let jpeg_tables = reader.get_tag_u8_vec(Tag::JPEGTables).unwrap_or_default();
        let (starts, lengths) = match reader.get_chunk_type() {
            ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
            ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
        };
        let starts = reader.get_tag_u64_vec(starts).map_err(unreadable)?;
        let lengths = reader.get_tag_u64_vec(lengths).map_err(unreadable)?;
        let (size, chunk_size) = (size(reader)?, reader.chunk_dimensions().into());
        let is_big_endian = matches!(reader.byte_order(), ByteOrder::BigEndian);
        let mut list =
            |tag| reader.find_tag_unsigned_vec::<u16>(tag).map(Option::unwrap_or_default).map_err(unreadable);
        let extra_bands = list(Tag::ExtraSamples)?;
        // The default of each of these tags is 1.
        let mut first = |tag| list(tag).map(|values| values.first().copied().unwrap_or(1));
        let bands = first(Tag::SamplesPerPixel)?;
        let alpha = (0..bands).rev().zip(extra_bands.iter().rev()).find(|(_, kind)| ALPHA.contains(kind));
        Ok(Self {
            size,
            bands,
            alpha: alpha.map(|(band, _)| band).filter(|&band| band > 0),
            is_planar: first(Tag::PlanarConfiguration)? == PLANAR,
            is_big_endian,
            bits: first(Tag::BitsPerSample)?,
            sample_format: first(Tag::SampleFormat)?,
            photometric: first(Tag::PhotometricInterpretation)?,
            compression: first(Tag::Compression)?,
            predictor: first(Tag::Predictor)?,
            chunk_size,
            chunks: starts.into_iter().zip(lengths).collect(),
            jpeg_tables,
        })
    }

    /// The number of bands with values, which a band of opacity is not.
    pub(in crate::formats) fn bands(&self) -> u16 {
        self.bands - u16::from(self.alpha.is_some())
    }

    fn samples_in_a_pixel(&self) -> u16 {
        if self.is_planar { 1 } else { self.bands }
    }

    fn row_bytes(&self) -> u64 {
        (u64::from(self.chunk_size[0]) * u64::from(self.samples_in_a_pixel()) * u64::from(self.bits)).div_ceil(8)
    }

    /// The chunks of one band, along x and along y.
    fn chunk_counts(&self) -> [u64; 2] {
        [0, 1].map(|axis| self.size[axis].div_ceil(self.chunk_size[axis]).into())
    }

    /// Checks that the file has all of the page's chunks, and that each could unpack to its cells.
    fn check(&self, length: u64) -> Result<()> {
        if self.compression == LERC {
            return Err(bad_input!("this TIFF is compressed with LERC. Export it with LZW, deflate or ZSTD"));
        }
        let [across, down] = self.chunk_counts();
        for (index, &(start, stored)) in (0..).zip(&self.chunks).filter(|(_, (_, stored))| *stored > 0) {
            let rows_above = index / across % down * u64::from(self.chunk_size[1]);
            let rows = (u64::from(self.size[1]) - rows_above).min(self.chunk_size[1].into());
            let unpacked = self.row_bytes().saturating_mul(rows);
            let most = match self.compression {
                UNCOMPRESSED => length.saturating_sub(start),
                ZSTD => stored.saturating_mul(BEST_ZSTD),
                _ => stored.saturating_mul(BEST_COMPRESSION),
            };
            if unpacked > most || start.saturating_add(stored) > length {
                return Err(damaged(format_args!("its cells need more than its {length} bytes")));
            }
            if self.compression != UNCOMPRESSED && unpacked.max(stored) > LARGEST_CHUNK {
                return Err(bad_input!("this TIFF has a strip or tile of more than 2 GiB. Export it in small tiles"));
            }
        }
        Ok(())
    }

    /// The first band in every `stride`th column and row of a block, row by row from the top. A transparent cell is
    /// NaN, and a cell that a sparse file leaves out is `absent`.
    pub(in crate::formats) fn read(
        &self,
        file: &mut (impl Read + Seek),
        block: Block,
        stride: u32,
        absent: f32,
    ) -> Result<Vec<f32>> {
        let mut values = self.read_band(file, block, stride, 0, absent)?;
        if let Some(alpha) = self.alpha {
            hide(&mut values, &self.read_band(file, block, stride, alpha, 0.0)?);
        }
        Ok(values)
    }

    fn read_band(
        &self,
        file: &mut (impl Read + Seek),
        block: Block,
        stride: u32,
        band: u16,
        absent: f32,
    ) -> Result<Vec<f32>> {
        let [across, down] = self.chunk_counts();
        let (plane, sample) = if self.is_planar { (band, 0) } else { (0, band) };
        let step = stride as usize;
        // The rows of an uncompressed chunk are read one by one if some are left out, as the chunk may be very large.
        let most_rows = if self.compression == UNCOMPRESSED && stride > 1 { 1 } else { u64::MAX };
        let [width, height] = block.thinned_size(stride);
        let mut values = vec![absent; width * height];
        for (chunk_y, rows, top) in self.overlaps(block, stride, 1, most_rows) {
            for (chunk_x, columns, left) in self.overlaps(block, stride, 0, u64::MAX) {
                let index = (u64::from(plane) * down + chunk_y) * across + chunk_x;
                let &(start, stored) = self.chunks.get(index as usize).ok_or_else(|| damaged("it lacks a tile"))?;
                if stored == 0 {
                    continue;
                }
                // Only an uncompressed chunk can be entered part of the way down.
                let skipped = if self.compression == UNCOMPRESSED { rows.start } else { 0 };
                let start = start + skipped as u64 * self.row_bytes();
                let samples = self.decode(file, start, stored, (rows.end - skipped) as u32)?;
                for (y, row) in (top..).zip(rows.clone().step_by(step)) {
                    let target = &mut values[y * width + left..][..columns.len().div_ceil(step)];
                    self.copy_row(&samples, [columns.start, row - skipped], step, sample, target)?;
                }
            }
        }
        Ok(values)
    }

    /// Gives `visit` each row of a block from the top, as a list of values for each of these bands. Only one row of
    /// chunks is unpacked at a time.
    pub(super) fn read_rows(
        &self,
        file: &mut (impl Read + Seek),
        block: Block,
        bands: &[u16],
        absent: f32,
        visit: &mut dyn FnMut(&[Vec<f32>]),
    ) -> Result<()> {
        let [across, down] = self.chunk_counts();
        let planes = if self.is_planar { bands } else { &[0] };
        let overlaps = |axis: usize| self.overlaps(block, 1, axis, u64::MAX);
        let mut values = vec![vec![absent; block.size[0] as usize]; bands.len()];
        for (chunk_y, rows, _) in overlaps(1) {
            // Only an uncompressed chunk can be entered part of the way down.
            let skipped = if self.compression == UNCOMPRESSED { rows.start } else { 0 };
            let mut unpacked = Vec::new();
            for &plane in planes {
                for (chunk_x, columns, left) in overlaps(0) {
                    let index = (u64::from(plane) * down + chunk_y) * across + chunk_x;
                    let &(start, stored) = self.chunks.get(index as usize).ok_or_else(|| damaged("it lacks a tile"))?;
                    let start = start.saturating_add(skipped as u64 * self.row_bytes());
                    let samples = (stored > 0).then(|| self.decode(file, start, stored, (rows.end - skipped) as u32));
                    unpacked.push((plane, columns, left, samples.transpose()?));
                }
            }
            for row in rows {
                for (&band, values) in bands.iter().zip(&mut values) {
                    let (plane, sample) = if self.is_planar { (band, 0) } else { (0, band) };
                    for (_, columns, left, samples) in unpacked.iter().filter(|(own, ..)| *own == plane) {
                        let target = &mut values[*left..][..columns.len()];
                        match samples {
                            Some(samples) => {
                                self.copy_row(samples, [columns.start, row - skipped], 1, sample, target)?
                            }
                            None => target.fill(absent),
                        }
                    }
                }
                visit(&values);
            }
        }
        Ok(())
    }

    /// Fills `target` with one sample of every `step`th pixel of a chunk's row, from this column on.
    fn copy_row(
        &self,
        chunk: &DecodingResult,
        [column, row]: [usize; 2],
        step: usize,
        sample: u16,
        target: &mut [f32],
    ) -> Result<()> {
        let (bits, stride) = (usize::from(self.bits), usize::from(self.samples_in_a_pixel()));
        match chunk {
            _ if bits >= 8 => {
                let pixel = row * self.chunk_size[0] as usize + column;
                copy_samples(chunk, pixel * stride + usize::from(sample), step * stride, target);
            }
            DecodingResult::U8(packed) => {
                let packed = &packed[row * self.row_bytes() as usize..];
                let unpack = |x: usize| f32::from(packed[x * bits / 8] << (x * bits % 8) >> (8 - bits));
                target.iter_mut().zip((column..).step_by(step)).for_each(|(value, x)| *value = unpack(x));
            }
            _ => return Err(damaged("its samples of less than a byte have a sign")),
        }
        Ok(())
    }

    /// Splits every `stride`th cell along an axis of a block into runs of at most `most` cells that lie in one chunk.
    /// Each run is given as its chunk's number, the cells that it spans in that chunk, and its start in the result.
    fn overlaps(
        &self,
        block: Block,
        stride: u32,
        axis: usize,
        most: u64,
    ) -> impl Iterator<Item = (u64, Range<usize>, usize)> + use<> {
        let (side, wanted, stride) = (u64::from(self.chunk_size[axis]), block.range(axis), u64::from(stride));
        let mut next = wanted.start;
        std::iter::from_fn(move || {
            let (start, chunk) = (Some(next).filter(|&start| start < wanted.end)?, next / side);
            let count = (wanted.end.min((chunk + 1) * side) - start).div_ceil(stride).min(most);
            next = start + count * stride;
            let within = (start % side) as usize..((next - stride) % side + 1) as usize;
            Some((chunk, within, ((start - wanted.start) / stride) as usize))
        })
    }

    /// The first `rows` of the `stored` bytes at `start`.
    fn decode(&self, file: &mut (impl Read + Seek), start: u64, stored: u64, rows: u32) -> Result<DecodingResult> {
        let unpacked = self.row_bytes() * u64::from(rows);
        file.seek(SeekFrom::Start(start)).map_err(damaged)?;
        let mut data = Vec::new();
        let (outcome, compression) = match self.compression {
            UNCOMPRESSED => (file.take(unpacked).read_to_end(&mut data), UNCOMPRESSED),
            ZSTD => {
                let decoder = StreamingDecoder::new(file.take(stored)).map_err(damaged)?;
                (decoder.take(unpacked).read_to_end(&mut data), UNCOMPRESSED)
            }
            method => (file.take(stored).read_to_end(&mut data), method),
        };
        outcome.map_err(damaged)?;
        if compression == JPEG {
            return self.decode_jpeg(&data, unpacked).map(DecodingResult::U8);
        }
        if compression == UNCOMPRESSED && (data.len() as u64) < unpacked {
            return Err(damaged("a strip or tile ends early"));
        }
        let header = self.header_for(data.len() as u32, rows, compression);
        let reader = Decoder::new(Cursor::new([header, data].concat())).map_err(unreadable)?;
        reader.with_limits(Limits::unlimited()).read_image().map_err(unreadable)
    }

    /// The samples of a chunk that is compressed as JPEG, of which at least `wanted` bytes are needed.
    fn decode_jpeg(&self, chunk: &[u8], wanted: u64) -> Result<Vec<u8>> {
        // The tables end with the two bytes that close a JPEG, and the chunk starts with the two that open one.
        let whole = match (self.jpeg_tables.split_last_chunk::<2>(), chunk.get(2..)) {
            (Some((tables, _)), Some(rest)) => [tables, rest].concat(),
            _ => chunk.to_vec(),
        };
        let jpeg = Jpeg::open(&whole)?;
        let [width, height] = jpeg.size;
        let misfit = || damaged("a JPEG strip or tile has the wrong size");
        if width != self.chunk_size[0] || height > self.chunk_size[1] || self.bits != 8 {
            return Err(misfit());
        }
        let samples = if self.photometric == YCBCR { jpeg.into_rgb() } else { jpeg.into_samples() }?;
        let length = samples.len() as u64;
        if length >= wanted && length == self.row_bytes() * u64::from(height) { Ok(samples) } else { Err(misfit()) }
    }

    /// The start of a TIFF whose one strip, of `length` bytes, follows at once.
    fn header_for(&self, length: u32, rows: u32, compression: u16) -> Vec<u8> {
        const ENTRIES: u16 = 10;
        const LONG: u16 = 4;
        let photometric = if self.photometric == WHITE_IS_ZERO { WHITE_IS_ZERO } else { BLACK_IS_ZERO };
        let entries: [(Tag, u32); ENTRIES as usize] = [
            (Tag::ImageWidth, self.chunk_size[0]),
            (Tag::ImageLength, rows),
            (Tag::BitsPerSample, self.bits.into()),
            (Tag::Compression, compression.into()),
            (Tag::PhotometricInterpretation, photometric.into()),
            (Tag::StripOffsets, 14 + 12 * u32::from(ENTRIES)),
            (Tag::SamplesPerPixel, self.samples_in_a_pixel().into()),
            (Tag::StripByteCounts, length),
            (Tag::Predictor, self.predictor.into()),
            (Tag::SampleFormat, self.sample_format.into()),
        ];
        let short = if self.is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
        let long = if self.is_big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
        let signature = if self.is_big_endian { b"MM\0*" } else { b"II*\0" };
        let mut header = [&signature[..], &long(8), &short(ENTRIES)].concat();
        for (tag, value) in entries {
            header.extend([&short(tag.to_u16())[..], &short(LONG), &long(1), &long(value)].concat());
        }
        header.extend(long(0));
        header
    }
}

/// Turns each value into NaN where the mask is zero.
pub(super) fn hide(values: &mut [f32], mask: &[f32]) {
    values.iter_mut().zip(mask).filter(|(_, shown)| **shown == 0.0).for_each(|(value, _)| *value = f32::NAN);
}

/// Fills `target` with every `stride`th sample from `first` on.
fn copy_samples(samples: &DecodingResult, first: usize, stride: usize, target: &mut [f32]) {
    macro_rules! copy {
        ($samples:expr, $convert:expr) => {
            target.iter_mut().zip($samples[first..].iter().step_by(stride)).for_each(|(to, &from)| *to = $convert(from))
        };
    }
    match samples {
        DecodingResult::F16(samples) => copy!(samples, f32::from),
        DecodingResult::F32(samples) => copy!(samples, std::convert::identity),
        DecodingResult::F64(samples) => copy!(samples, |sample| sample as f32),
        DecodingResult::U8(samples) => copy!(samples, f32::from),
        DecodingResult::U16(samples) => copy!(samples, f32::from),
        DecodingResult::U32(samples) => copy!(samples, |sample| sample as f32),
        DecodingResult::U64(samples) => copy!(samples, |sample| sample as f32),
        DecodingResult::I8(samples) => copy!(samples, f32::from),
        DecodingResult::I16(samples) => copy!(samples, f32::from),
        DecodingResult::I32(samples) => copy!(samples, |sample| sample as f32),
        DecodingResult::I64(samples) => copy!(samples, |sample| sample as f32),
    }
}
