//! Getting results back from the GPU, with or without waiting.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use bytemuck::Pod;
use wgpu::BufferUsages as Usage;

use super::buffer::TRANSFER_CHUNK;
use super::{Commands, Gpu};
use crate::Result;
use crate::error::failure;

/// Read-backs that arrive a few frames later, in order, each with the tag that it was given.
pub(crate) struct ReadbackRing<Tag> {
    free: Vec<wgpu::Buffer>,
    pending: VecDeque<Pending<Tag>>,
}

struct Pending<Tag> {
    gpu: Gpu,
    tag: Tag,
    staging: wgpu::Buffer,
    bytes: u64,
    /// Hangs up when the mapping is over, whether or not it worked.
    mapping: Receiver<Infallible>,
}

impl<Tag> Default for ReadbackRing<Tag> {
    fn default() -> Self {
        Self { free: Vec::new(), pending: VecDeque::new() }
    }
}

impl<Tag> ReadbackRing<Tag> {
    /// Asks for these ranges of buffers, end to end, as they stand at this point of `commands`.
    pub(crate) fn gather(
        &mut self,
        commands: &mut Commands<'_>,
        pieces: &[(&wgpu::Buffer, std::ops::Range<u64>)],
        tag: Tag,
    ) -> Result<()> {
        let bytes = pieces.iter().map(|(_, range)| range.end - range.start).sum();
        self.request_with(commands, bytes, tag, |encoder, staging| {
            let mut filled = 0;
            for (source, range) in pieces {
                encoder.copy_buffer_to_buffer(source, range.start, staging, filled, range.end - range.start);
                filled += range.end - range.start;
            }
        })
    }

    /// Asks for the `bytes` that `copy` puts in the staging buffer.
    pub(crate) fn request_with(
        &mut self,
        commands: &mut Commands<'_>,
        bytes: u64,
        tag: Tag,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<()> {
        let staging = match self.free.pop() {
            Some(staging) if staging.size() >= bytes => staging,
            _ => commands.gpu.buffer("a read-back", bytes, Usage::MAP_READ | Usage::COPY_DST)?,
        };
        let (until_mapped, mapping) = mpsc::channel();
        let encoder = commands.encoder();
        copy(encoder, &staging);
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |_| drop(until_mapped));
        self.pending.push_back(Pending { gpu: commands.gpu.clone(), tag, staging, bytes, mapping });
        Ok(())
    }

    /// The oldest read-back, if it has arrived. Arrivals are noticed when the GPU is polled.
    pub(crate) fn take<T: Pod>(&mut self) -> Result<Option<(Tag, Vec<T>)>> {
        let Some(Pending { gpu, tag, staging, bytes, .. }) =
            self.pending.pop_front_if(|oldest| oldest.mapping.try_recv() == Err(TryRecvError::Disconnected))
        else {
            return Ok(None);
        };
        // The likely cause is a lost device, which a wait reports.
        let unread = |cause| gpu.wait(None).err().unwrap_or_else(|| failure!("could not read from the GPU: {cause}"));
        let view = staging.get_mapped_range(..).map_err(unread)?;
        let mut values = vec![T::zeroed(); bytes as usize / size_of::<T>()];
        bytemuck::cast_slice_mut(&mut values).copy_from_slice(&view[..bytes as usize]);
        drop(view);
        staging.unmap();
        self.free.push(staging);
        Ok(Some((tag, values)))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    /// Waits until the GPU is idle and every read-back, all of which must be submitted, has arrived.
    pub(crate) fn settle(&self, gpu: &Gpu) -> Result<()> {
        gpu.wait(None)?;
        // Another thread that polls the same device may still be delivering them.
        for pending in &self.pending {
            let Err(_hung_up) = pending.mapping.recv();
        }
        Ok(())
    }

    /// Submits `commands` and waits for the oldest read-back.
    pub(crate) fn wait_for<T: Pod>(&mut self, commands: &mut Commands<'_>) -> Result<Vec<T>> {
        commands.submit();
        self.settle(commands.gpu)?;
        let (_, values) = self.take()?.ok_or_else(|| failure!("a read-back from the GPU never arrived"))?;
        Ok(values)
    }
}

impl Gpu {
    /// Waits for the first `len` values of a buffer. For files and tests, never for a frame.
    pub(crate) fn read<T: Pod>(&self, buffer: &wgpu::Buffer, len: u32) -> Result<Vec<T>> {
        let size = size_of::<T>() as u64;
        let (total, chunk) = (u64::from(len) * size, TRANSFER_CHUNK / size * size);
        let (mut ring, mut commands) = (ReadbackRing::default(), Commands::new(self));
        let mut values = Vec::with_capacity(len as usize);
        for start in (0..total).step_by(chunk as usize) {
            ring.gather(&mut commands, &[(buffer, start..total.min(start + chunk))], ())?;
            values.extend(ring.wait_for::<T>(&mut commands)?);
        }
        Ok(values)
    }
}
