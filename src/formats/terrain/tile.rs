//! One grid of one file. Formats that allow it leave their cells in the file until a block of them is asked for.

use std::path::{Path, PathBuf};

use super::{Raster, mirror};
use crate::Result;
use crate::formats::block::Block;

type ReadBlock = Box<dyn FnMut(Block, u32) -> Result<Vec<f32>>>;

pub(super) struct Tile {
    /// The file, for messages.
    pub(super) name: PathBuf,
    /// It has no values if the cells are still in the file.
    pub(super) raster: Raster,
    in_file: Option<InFile>,
}

struct InFile {
    /// Whether the file counts its columns from the east, and its rows from the north.
    reversed: [bool; 2],
    /// Takes a block and a stride, and gives the cells. The block and the cells are in the file's own order.
    read: ReadBlock,
}

impl From<Raster> for Tile {
    fn from(raster: Raster) -> Self {
        Self { name: PathBuf::new(), raster, in_file: None }
    }
}

impl Tile {
    pub(super) fn in_file(
        raster: Raster,
        reversed: [bool; 2],
        read: impl FnMut(Block, u32) -> Result<Vec<f32>> + 'static,
    ) -> Self {
        Self { in_file: Some(InFile { reversed, read: Box::new(read) }), ..raster.into() }
    }

    pub(super) fn named(self, name: &Path) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// The cells of a block, with row 0 in the south.
    pub(super) fn read(&mut self, block: Block) -> Result<Vec<f32>> {
        self.read_thinned(block, 1)
    }

    /// Every `stride`th column and row of a block. Those must include its last column and its last row, so that they
    /// are the same from whichever end the file counts.
    pub(super) fn read_thinned(&mut self, block: Block, stride: u32) -> Result<Vec<f32>> {
        let Some(InFile { reversed, read }) = &mut self.in_file else {
            return Ok(block.cut_from(Block::whole(self.raster.size), &self.raster.values, stride));
        };
        let mut values =
            read(block.mirrored(self.raster.size, *reversed), stride).map_err(|e| e.at(self.name.display()))?;
        mirror(&mut values, block.size[0].div_ceil(stride), *reversed);
        Ok(values)
    }

    pub(super) fn read_whole(mut self) -> Result<Raster> {
        if self.in_file.is_some() {
            let size = super::checked_size(self.raster.size.map(u64::from)).map_err(|e| e.at(self.name.display()))?;
            self.raster.values = self.read(Block::whole(size))?;
        }
        Ok(self.raster)
    }
}
