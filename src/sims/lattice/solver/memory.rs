//! The buffers of a lattice, and what every kernel that reads them needs.

use glam::UVec3;
use wgpu::BufferUsages as Usage;

use super::layout::{DIRECTIONS, Layout, Piece};
use super::uniforms::{self, Flow};
use crate::Result;
use crate::gpu::{Bindings, Dispatch, Gpu, Source};
use crate::primitives::{Reduce, Sums};
use crate::sims::lattice::geometry::Solids;
use crate::sims::lattice::params::{Precision, Storage};
use crate::words::extent;

/// The room for one slab's sums, since a binding must start at a multiple of this.
pub(crate) const SUM_BYTES: u64 = 256;

pub(crate) struct Memory {
    pub(crate) size: UVec3,
    pub(super) precision: Precision,
    pub(super) storage: Storage,
    pub(super) axis: usize,
    pub(super) flow: wgpu::Buffer,
    pub(super) solids: wgpu::Buffer,
    ranks: wgpu::Buffer,
    pub(crate) slabs: Vec<Slab>,
}

pub(crate) struct Slab {
    origin: UVec3,
    pub(crate) size: UVec3,
    /// The number of cells that the slab stores.
    pub(super) cells: u32,
    /// The slab's uniform for an even step and for an odd step.
    uniforms: [wgpu::Buffer; 2],
    pub(crate) populations: wgpu::Buffer,
    marks: wgpu::Buffer,
    neighbours: wgpu::Buffer,
    pub(super) packed: wgpu::Buffer,
}

impl Slab {
    pub(crate) fn places(&self) -> u32 {
        self.size.element_product()
    }

    pub(super) fn side_cells(&self, side: usize) -> u32 {
        self.places() / self.size[side / 2]
    }

    /// Whether the slab has part of this face of the lattice.
    pub(super) fn touches(&self, side: usize, lattice: UVec3) -> bool {
        if side.is_multiple_of(2) {
            self.origin[side / 2] == 0
        } else {
            (self.origin + self.size)[side / 2] == lattice[side / 2]
        }
    }
}

impl Memory {
    pub(super) fn new(gpu: &Gpu, layout: &Layout, solids: &Solids) -> Result<Self> {
        let label = format!("a lattice of {}", extent(solids.size.into()));
        let slab = |piece: &Piece| {
            let cells = piece.cells.len() as u32;
            let uniform = |is_odd_step| {
                let slab = uniforms::Slab {
                    origin: piece.origin.as_ivec3(),
                    cells,
                    first_cell: piece.cells.start,
                    is_odd_step,
                    _padding: [0; 2],
                };
                gpu.uniform("a slab's shape", &slab)
            };
            let halo =
                if layout.slabs.len() > 1 { 10 * (piece.size.element_product() / piece.size[layout.axis]) } else { 1 };
            Ok(Slab {
                origin: piece.origin,
                size: piece.size,
                cells,
                uniforms: [uniform(0)?, uniform(1)?],
                populations: gpu.buffer(
                    &label,
                    DIRECTIONS * layout.precision.bytes() * u64::from(cells),
                    Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST,
                )?,
                marks: gpu.storage::<u32>(&label, cells)?,
                neighbours: gpu.storage_from(&label, &piece.neighbours)?,
                packed: gpu.storage::<f32>(&label, halo)?,
            })
        };
        Ok(Self {
            size: solids.size,
            precision: layout.precision,
            storage: layout.storage,
            axis: layout.axis,
            flow: gpu.uniform("the flow's settings", &Flow::default())?,
            solids: gpu.storage_from(&label, &solids.words)?,
            ranks: gpu.storage_from(&label, &layout.ranks)?,
            slabs: layout.slabs.iter().map(slab).collect::<Result<_>>()?,
        })
    }

    pub(crate) fn bytes(&self) -> u64 {
        let of_slabs =
            self.slabs.iter().flat_map(|slab| [&slab.populations, &slab.marks, &slab.neighbours, &slab.packed]);
        of_slabs.chain([&self.solids, &self.ranks]).map(wgpu::Buffer::size).sum()
    }

    /// Binds the resources of `solids.wgsl`.
    pub(crate) fn bind_solids(&self) -> Bindings<'_> {
        Bindings::default().with("flow", &self.flow).with("solids", &self.solids)
    }

    /// Binds the resources of `slab.wgsl`, as they are before a step of this parity.
    pub(crate) fn bind<'a>(&'a self, slab: &'a Slab, parity: usize) -> Bindings<'a> {
        self.bind_solids()
            .with("ranks", &self.ranks)
            .with("slab", &slab.uniforms[parity])
            .with("populations", &slab.populations)
            .with("marks", &slab.marks)
            .with("neighbours", &slab.neighbours)
    }

    /// A shader that includes `slab.wgsl`.
    pub(crate) fn source(&self, path: &'static str, slab: &Slab) -> Source {
        self.unmarked_source(path, slab).set("OBSTRUCTED", true)
    }

    /// The same as [`Self::source`], but with `OBSTRUCTED` still to be set.
    pub(super) fn unmarked_source(&self, path: &'static str, slab: &Slab) -> Source {
        let precision = if self.precision == Precision::F16 {
            "sims/lattice/precision/f16.wgsl"
        } else {
            "sims/lattice/precision/f32.wgsl"
        };
        let storage = if self.storage == Storage::Compact {
            "sims/lattice/storage/compact.wgsl"
        } else {
            "sims/lattice/storage/full.wgsl"
        };
        let source = Source::new(path).variant("precision", precision).variant("storage", storage);
        source.set("WIDTH", slab.size.x).set("HEIGHT", slab.size.y).set("DEPTH", slab.size.z)
    }

    /// Sums over a face, or with `None` over every cell. Each slab's sums go to their own part of a buffer,
    /// from an offset.
    pub(crate) fn sum(
        &self,
        gpu: &Gpu,
        label: &'static str,
        side: Option<usize>,
        parity: usize,
        (buffer, offset): (&wgpu::Buffer, u64),
    ) -> Result<Vec<Dispatch>> {
        let mut dispatches = Vec::new();
        for (number, slab) in
            (0..).zip(&self.slabs).filter(|(_, slab)| side.is_none_or(|side| slab.touches(side, self.size)))
        {
            let source = self.source(Reduce::SHADER, slab);
            let reduce = match side {
                Some(side) => Reduce::of(
                    gpu,
                    source.variant("terms", "sims/lattice/sum_side.wgsl").set("SIDE", side as u32),
                    slab.side_cells(side),
                )?,
                None => Reduce::of(gpu, source.variant("terms", "sims/lattice/measure.wgsl"), slab.places())?,
            };
            let start = offset + number * SUM_BYTES;
            let bindings = self.bind(slab, parity).part("total", buffer, start..start + size_of::<Sums>() as u64);
            dispatches.extend(reduce.dispatches(gpu, label, &bindings)?);
        }
        Ok(dispatches)
    }
}
