//! A rectangle of cells within a grid.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Block {
    /// Its first column and its first row.
    pub(super) start: [u32; 2],
    pub(super) size: [u32; 2],
}

impl Block {
    pub(super) fn whole(size: [u32; 2]) -> Self {
        Self { start: [0; 2], size }
    }

    pub(super) fn cells(self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// Its columns for axis 0, and its rows for axis 1.
    pub(super) fn range(self, axis: usize) -> Range<u64> {
        u64::from(self.start[axis])..u64::from(self.start[axis]) + u64::from(self.size[axis])
    }

    pub(super) fn contains(self, other: Self) -> bool {
        (0..2).all(|axis| self.start[axis] <= other.start[axis] && other.range(axis).end <= self.range(axis).end)
    }

    /// The same cells, counted from the other end of a grid of `size` along each axis that is `reversed`.
    pub(super) fn mirrored(self, size: [u32; 2], reversed: [bool; 2]) -> Self {
        let start = |axis: usize| {
            if reversed[axis] { size[axis] - self.start[axis] - self.size[axis] } else { self.start[axis] }
        };
        Self { start: [0, 1].map(start), ..self }
    }

    /// The columns and rows that are left when every `stride`th of each is taken, from the first on.
    pub(super) fn thinned_size(self, stride: u32) -> [usize; 2] {
        self.size.map(|count| count.div_ceil(stride) as usize)
    }

    /// Copies every `stride`th column and row of this block out of `values`, which are those of a block that contains
    /// it.
    pub(super) fn cut_from(self, outer: Self, values: &[f32], stride: u32) -> Vec<f32> {
        let [left, below] = [0, 1].map(|axis| (self.start[axis] - outer.start[axis]) as usize);
        let rows = values.chunks_exact(outer.size[0] as usize).skip(below).take(self.size[1] as usize);
        let mut cut = Vec::with_capacity(self.thinned_size(stride).into_iter().product());
        for row in rows.step_by(stride as usize) {
            cut.extend(row[left..][..self.size[0] as usize].iter().step_by(stride as usize));
        }
        cut
    }
}
