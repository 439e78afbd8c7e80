//! A list that a compute shader fills and an indirect draw then reads.

use crate::Result;
use crate::gpu::{Commands, Gpu};

const HEADER_BYTES: u64 = 16;
/// The size of a `Segment` and of a `Body`.
const ITEM_BYTES: u64 = 32;

/// The arguments of a draw, then the items. The shader adds to the count of vertices.
pub(crate) struct DrawList {
    pub(crate) buffer: wgpu::Buffer,
}

impl DrawList {
    pub(crate) fn new(gpu: &Gpu, label: &str, capacity: u32) -> Result<Self> {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT | wgpu::BufferUsages::COPY_DST;
        let buffer = gpu.buffer(label, HEADER_BYTES + ITEM_BYTES * u64::from(capacity), usage)?;
        let no_vertices_once = [0u32, 1, 0, 0];
        gpu.write(&buffer, &no_vertices_once);
        Ok(Self { buffer })
    }

    pub(crate) fn clear(&self, commands: &mut Commands<'_>) {
        commands.encoder().clear_buffer(&self.buffer, 0, Some(4));
    }

    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.draw_indirect(&self.buffer, 0);
    }
}
