//! File formats: bytes in, plain data out, and back. Nothing here touches the GPU.

pub(crate) mod file;
pub(crate) mod npy;
pub(crate) mod png;
pub(crate) mod table;

use std::borrow::Cow;

/// A file's bytes as text. A byte-order mark decides the encoding.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
