//! Zip and gzip archives, unpacked into memory.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::read::{DeflateDecoder, MultiGzDecoder};
use indicatif::HumanBytes;
use rawzip::{CompressionMethod, ZipArchive};

use super::foreign;
use crate::error::bad_input;
use crate::platform::Files;
use crate::platform::files::has_ending;
use crate::{Error, Result};

/// The files of an archive, by path.
pub(super) type Unpacked = BTreeMap<PathBuf, Arc<[u8]>>;

/// The most bytes that are unpacked from one archive.
const MOST_BYTES: u64 = 1 << 30;
const MOST_FILES: u64 = 10_000;
/// The highest compression ratio that deflate can reach.
const BEST_COMPRESSION: u64 = 1032;
const UNPACK: &str = "Unpack it, and open the file inside";

pub(super) fn is_gzip(start: &[u8]) -> bool {
    start.starts_with(b"\x1f\x8b")
}

/// Workbooks and some other formats are zip archives too, and do not count.
pub(super) fn is_zip(path: &Path, start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") && foreign::refuse_unreadable(path, start).is_ok()
}

/// The path that a gzip file has once it is unpacked.
pub(super) fn without_gz(path: &Path) -> PathBuf {
    if has_ending(path, "gz") { path.with_extension("") } else { path.to_owned() }
}

fn damaged(cause: impl Display) -> Error {
    bad_input!("this archive is damaged or has a password ({cause}). Download it again, or unpack it yourself")
}

fn too_large() -> Error {
    bad_input!("this archive unpacks to more than {}, which is the limit. {UNPACK}", HumanBytes(MOST_BYTES))
}

/// Reads to the end, unless there are more than `most` bytes.
fn read_at_most(reader: impl Read, most: u64) -> Result<Option<Arc<[u8]>>> {
    let mut bytes = Vec::new();
    reader.take(most + 1).read_to_end(&mut bytes).map_err(damaged)?;
    Ok((bytes.len() as u64 <= most).then(|| bytes.into()))
}

pub(super) fn unpack_gzip(files: &dyn Files, path: &Path) -> Result<Arc<[u8]>> {
    let mut file = files.open(path).map_err(damaged)?;
    // The last four bytes give the unpacked length, unless the file was cut short or unpacks to more than 4 GiB.
    let mut last = [0; 4];
    file.seek(SeekFrom::End(-4))
        .and_then(|_| file.read_exact(&mut last))
        .and_then(|()| file.rewind())
        .map_err(damaged)?;
    let stated = u64::from(u32::from_le_bytes(last));
    if stated > MOST_BYTES && stated <= files.length(path).saturating_mul(BEST_COMPRESSION) {
        return Err(bad_input!("{}. If that fails, it was cut short: download it again", too_large()));
    }
    read_at_most(MultiGzDecoder::new(BufReader::new(file)), MOST_BYTES)?.ok_or_else(too_large)
}

/// Unpacks the files whose names are wanted. Each gets a path as if the archive were a folder.
pub(super) fn unpack_zip(files: &dyn Files, path: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Unpacked> {
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_seekable(files.open(path).map_err(damaged)?, &mut buffer).map_err(damaged)?;
    if archive.entries_hint() > MOST_FILES {
        return Err(bad_input!("this archive holds more than {MOST_FILES} files, which is the limit. {UNPACK}"));
    }
    let (mut entries, mut wanted) = (archive.entries(&mut buffer), Vec::new());
    while let Some(entry) = entries.next_entry().map_err(damaged)? {
        let name = String::from_utf8_lossy(entry.file_path().as_bytes()).replace('\\', "/");
        let member = path.join(name.trim_start_matches('/'));
        // macOS adds a hidden file of attributes for each file.
        let is_hidden = member.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if !entry.is_dir() && !is_hidden && is_wanted(&member) {
            wanted.push((member, entry.compression_method(), entry.wayfinder()));
        }
    }
    if wanted.iter().map(|(.., place)| place.uncompressed_size_hint()).fold(0, u64::saturating_add) > MOST_BYTES {
        return Err(too_large());
    }

    let mut unpacked = Unpacked::new();
    for (member, method, place) in wanted {
        let entry = archive.get_entry(place).map_err(damaged)?;
        let contents: Box<dyn Read + '_> = if method == CompressionMethod::STORE {
            Box::new(entry.reader())
        } else if method == CompressionMethod::DEFLATE {
            Box::new(DeflateDecoder::new(entry.reader()))
        } else {
            return Err(bad_input!("this archive is compressed with {method}, which Shoal cannot unpack. {UNPACK}"));
        };
        let bytes = read_at_most(entry.verifying_reader(contents), place.uncompressed_size_hint())?;
        unpacked.insert(member, bytes.ok_or_else(|| damaged("a file is longer than the archive says"))?);
    }
    Ok(unpacked)
}
