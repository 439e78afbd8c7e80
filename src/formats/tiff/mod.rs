//! The samples of a TIFF: one band of a grid, its mask, a stack of slices, or the colours of a picture.

mod page;
mod picture;

use std::fmt::Display;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use tiff::TiffError;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

pub(super) use self::page::Page;
use self::page::hide;
pub(super) use self::picture::TiffPicture;
use super::block::Block;
use crate::error::bad_input;
use crate::platform::files::{Files, Stream};
use crate::{Error, Result};

pub(super) type Reader = Decoder<BufReader<Box<dyn Stream>>>;

/// The bits of a page's `NewSubfileType`.
const IS_OVERVIEW: u32 = 1;
const IS_MASK: u32 = 4;

/// Classic or BigTIFF, in either byte order.
pub(crate) fn is_tiff(bytes: &[u8]) -> bool {
    [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"].iter().any(|start| bytes.starts_with(*start))
}

fn damaged(cause: impl Display) -> Error {
    bad_input!("this TIFF is damaged ({cause}). Export or download it again")
}

pub(super) fn unreadable(cause: TiffError) -> Error {
    match cause {
        TiffError::UnsupportedError(cause) => bad_input!(
            "this kind of TIFF cannot be read ({cause}). Export it with LZW, deflate, ZSTD or no compression"
        ),
        cause => damaged(cause),
    }
}

/// A reader at the first page.
pub(super) fn open(files: &dyn Files, path: &Path) -> Result<Reader> {
    Decoder::new(BufReader::new(files.open(path).map_err(damaged)?)).map_err(unreadable)
}

fn size(reader: &mut Decoder<impl Read + Seek>) -> Result<[u32; 2]> {
    reader.dimensions().map(Into::into).map_err(unreadable)
}

/// The `IS_OVERVIEW` and `IS_MASK` bits of the current page.
fn role(reader: &mut Decoder<impl Read + Seek>) -> u32 {
    reader.find_tag_unsigned::<u32>(Tag::NewSubfileType).ok().flatten().unwrap_or(0) & (IS_OVERVIEW | IS_MASK)
}

/// Moves on to the next page that has this size and role, and says whether there is one.
fn advance(reader: &mut Decoder<impl Read + Seek>, wanted_size: [u32; 2], wanted_role: u32) -> Result<bool> {
    while reader.more_images() {
        reader.next_image().map_err(unreadable)?;
        if size(reader)? == wanted_size && role(reader) == wanted_role {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The width and height of the first page, and the number of pages like it. Overviews and masks do not count.
pub(crate) fn stack_size(file: impl Read + Seek) -> Result<[u32; 3]> {
    let mut reader = Decoder::new(file).map_err(unreadable)?;
    let ([nx, ny], mut slices) = (size(&mut reader)?, 1);
    while advance(&mut reader, [nx, ny], 0)? {
        slices += 1;
    }
    Ok([nx, ny, slices])
}

/// Whether a file is a TIFF with several slices and no geographic coordinates, such as a CT scan.
pub(crate) fn is_stack(files: &dyn Files, path: &Path) -> bool {
    let open = || files.open(path).ok().map(BufReader::new);
    let is_map = |file| Decoder::new(file).is_ok_and(|mut reader| reader.get_tag(Tag::GeoKeyDirectoryTag).is_ok());
    open().is_some_and(|file| stack_size(file).is_ok_and(|[.., slices]| slices > 1)) && !open().is_some_and(is_map)
}

/// Whether a file is a TIFF that is shown in colours, and so holds no values.
pub(super) fn is_in_colour(files: &dyn Files, path: &Path) -> bool {
    open(files, path).is_ok_and(|mut reader| {
        reader.get_tag_unsigned(Tag::PhotometricInterpretation).is_ok_and(|kind| page::IN_COLOUR.contains(&kind))
    })
}

/// The values of every slice in turn.
pub(crate) fn read_stack(bytes: &[u8]) -> Result<Vec<f32>> {
    let mut reader = Decoder::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (size, mut values) = (size(&mut reader)?, Vec::new());
    loop {
        let page = Page::of(&mut reader, bytes.len() as u64)?;
        values.extend(page.read(reader.inner(), Block::whole(size), 1, 0.0)?);
        if !advance(&mut reader, size, 0)? {
            return Ok(values);
        }
    }
}

/// A page that is zero where a grid has no data.
pub(super) struct Mask {
    reader: Reader,
    page: Page,
}

impl Mask {
    /// The mask that follows a grid of this size in the same file, if there is one.
    pub(super) fn within(files: &dyn Files, path: &Path, grid_size: [u32; 2]) -> Result<Option<Self>> {
        let mut reader = open(files, path)?;
        if !advance(&mut reader, grid_size, IS_MASK)? {
            return Ok(None);
        }
        Ok(Some(Self { page: Page::of(&mut reader, files.length(path))?, reader }))
    }

    /// The mask of a grid of this size, from a TIFF of its own.
    pub(super) fn from_file(files: &dyn Files, path: &Path, grid_size: [u32; 2]) -> Result<Self> {
        let mut reader = open(files, path)?;
        if size(&mut reader)? != grid_size {
            return Err(bad_input!(
                "this mask has another size than its terrain. Delete it, or export the terrain again"
            ));
        }
        Ok(Self { page: Page::of(&mut reader, files.length(path))?, reader })
    }

    /// Turns the hidden values among every `stride`th column and row of a block into NaN.
    pub(super) fn apply(&mut self, block: Block, stride: u32, values: &mut [f32]) -> Result<()> {
        hide(values, &self.page.read(self.reader.inner(), block, stride, 0.0)?);
        Ok(())
    }
}
