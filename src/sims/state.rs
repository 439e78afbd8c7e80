//! A simulation's whole state, listed, and a saved copy of it.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

use crate::Result;
use crate::error::bad_input;
use crate::gpu::{Commands, Gpu};

/// A buffer, or the first part of one, that outlives a step. Its name and its layout are part of the snapshot format.
pub(crate) struct Part<'a> {
    pub(crate) name: String,
    pub(crate) buffer: &'a wgpu::Buffer,
    pub(crate) bytes: u64,
    /// Whether a run can be restored without this part, for example because the part changes only the picture.
    is_optional: bool,
    /// The number of bytes of this part that an earlier snapshot format stored.
    earlier_bytes: Option<u64>,
    /// The number of 32-bit words in each element of the buffer, if a file holds them as separate planes.
    planes: Option<usize>,
}

impl<'a> Part<'a> {
    pub(crate) fn whole(name: impl Into<String>, buffer: &'a wgpu::Buffer) -> Self {
        Self { name: name.into(), buffer, bytes: buffer.size(), is_optional: false, earlier_bytes: None, planes: None }
    }

    pub(crate) fn optional(name: &str, buffer: &'a wgpu::Buffer) -> Self {
        Self { is_optional: true, ..Self::whole(name, buffer) }
    }

    pub(crate) fn first(self, bytes: u64) -> Self {
        Self { bytes, ..self }
    }

    /// Accepts a saved copy that ends after this many bytes, and takes the rest as zero.
    pub(crate) fn or_zero_after(self, bytes: u64) -> Self {
        Self { earlier_bytes: Some(bytes), ..self }
    }

    /// Has a file hold the first word of every element, then the second word of every element, and so on.
    pub(crate) fn stored_as_planes(self, planes: usize) -> Self {
        Self { planes: Some(planes), ..self }
    }

    /// Turns the buffer's bytes into those that a file holds.
    pub(crate) fn to_stored(&self, bytes: Vec<u8>) -> Vec<u8> {
        let (Some(planes), (words, _)) = (self.planes, bytes.as_chunks::<4>()) else { return bytes };
        let mut stored = Vec::with_capacity(words.len());
        for plane in 0..planes {
            stored.extend(words.iter().skip(plane).step_by(planes));
        }
        Vec::<[u8; 4]>::into_flattened(stored)
    }

    /// Turns the bytes that a file holds into all of the buffer's. Whatever the file lacks is zero.
    fn to_buffer<'b>(&self, stored: &'b [u8]) -> Cow<'b, [u8]> {
        if self.planes.is_none() && stored.len() as u64 == self.bytes {
            return Cow::Borrowed(stored);
        }
        let (planes, mut words) = (self.planes.unwrap_or(1), vec![[0; 4]; self.bytes as usize / 4]);
        let elements = words.len() / planes;
        for (number, word) in stored.as_chunks().0.iter().enumerate() {
            words[number % elements * planes + number / elements] = *word;
        }
        Cow::Owned(words.into_flattened())
    }
}

pub(crate) struct State<'a> {
    pub(crate) parts: Vec<Part<'a>>,
    /// The part of the state that is not on the GPU.
    pub(crate) notes: serde_json::Value,
}

pub(crate) enum Contents {
    OnGpu(wgpu::Buffer, u64),
    Read(Vec<u8>),
}

pub(crate) struct Saved {
    pub(crate) parts: Vec<(String, Contents)>,
    pub(crate) notes: serde_json::Value,
}

impl State<'_> {
    pub(crate) fn bytes(&self) -> u64 {
        self.parts.iter().map(|part| part.bytes).sum()
    }

    /// Copies the state into new buffers on the GPU, without waiting.
    pub(crate) fn save(self, gpu: &Gpu) -> Result<Saved> {
        let (mut commands, usage) = (Commands::new(gpu), wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST);
        let copy = |part: Part<'_>| {
            let copy = gpu.buffer("a snapshot", part.bytes, usage)?;
            commands.encoder().copy_buffer_to_buffer(part.buffer, 0, &copy, 0, part.bytes);
            Ok((part.name, Contents::OnGpu(copy, part.bytes)))
        };
        let parts = self.parts.into_iter().map(copy).collect::<Result<_>>()?;
        commands.submit();
        Ok(Saved { parts, notes: self.notes })
    }
}

impl Saved {
    pub(crate) fn note<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        T::deserialize(&self.notes[name])
            .map_err(|cause| bad_input!("the snapshot's {name} is damaged ({cause}). Save it again"))
    }

    /// The numbers in a part, if the part was read from a file.
    pub(crate) fn numbers<T: bytemuck::Pod>(&self, name: &str) -> Option<Vec<T>> {
        self.parts.iter().find_map(|(own, contents)| match contents {
            Contents::Read(bytes) if own == name && bytes.len().is_multiple_of(size_of::<T>()) => {
                Some(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
            }
            _ => None,
        })
    }

    /// Writes the saved contents into these parts. If any required part has no contents of the right size, nothing is
    /// written.
    pub(crate) fn fill(&self, gpu: &Gpu, parts: &[Part<'_>]) -> Result<()> {
        let mut copies = Vec::new();
        for part in parts {
            let length = |contents: &Contents| match contents {
                Contents::OnGpu(_, bytes) => *bytes,
                Contents::Read(bytes) => bytes.len() as u64,
            };
            let suits = |contents| length(contents) == part.bytes || Some(length(contents)) == part.earlier_bytes;
            match self.parts.iter().find(|(name, contents)| *name == part.name && suits(contents)) {
                Some((_, contents)) => copies.push((contents, part)),
                None if part.is_optional => {}
                None => {
                    return Err(bad_input!(
                        "the snapshot's {} does not suit its scene. Put back the files that the scene had, or use an adapter that holds its whole size",
                        part.name
                    ));
                }
            }
        }
        let mut commands = Commands::new(gpu);
        for (contents, part) in copies {
            match contents {
                Contents::OnGpu(copy, bytes) => {
                    commands.encoder().copy_buffer_to_buffer(copy, 0, part.buffer, 0, *bytes)
                }
                Contents::Read(bytes) => gpu.upload(part.buffer, &part.to_buffer(bytes))?,
            }
        }
        commands.submit();
        Ok(())
    }
}
