//! The file system that `files.js` keeps for Shoal. It has the part of `std::fs` that `platform::files` uses.

use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use web_time::SystemTime;

use super::page::strings;
use super::threads::wait_for;

/// Whether these are the files and folders that the user and their other programs see.
pub(crate) const IS_THE_USERS_DISK: bool = false;
/// What to do about a file that cannot be read.
pub(in crate::platform) const CURE_FOR_READING: &str =
    "A browser sees only the files that you give it, so choose or drop a scene and its data files together";
/// The most bytes in a data file that is read whole. Parsing takes several times as much, and no allocation may reach 2 GiB.
pub(in crate::platform) const LARGEST_DATA: u64 = 256 << 20;
pub(in crate::platform) const CURE_FOR_SIZE: &str = "Crop or coarsen it, or open it in the desktop app";
/// A large file is read in pieces of at least this many bytes, since each piece is a wait.
const PIECE: u64 = 1 << 20;

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    /// A file or a folder. It never changes: writing a file makes a new entry.
    #[wasm_bindgen(js_name = Entry)]
    pub(crate) type Entry;
    #[wasm_bindgen(method, getter)]
    fn size(this: &Entry) -> f64;
    /// In milliseconds since 1970.
    #[wasm_bindgen(method, getter)]
    fn written(this: &Entry) -> f64;
    #[wasm_bindgen(method, getter, js_name = isFolder)]
    pub(in crate::platform) fn is_dir(this: &Entry) -> bool;
    /// The bytes in this range, or a promise of them.
    #[wasm_bindgen(method)]
    fn read(this: &Entry, start: f64, end: f64) -> JsValue;

    fn find(path: &str) -> Option<Entry>;
    #[wasm_bindgen(js_name = namesIn)]
    fn names_in(folder: &str) -> JsValue;
    #[wasm_bindgen(js_name = writeFile)]
    fn write_file(path: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = makeFolder)]
    fn make_folder(path: &str);
    /// Removes a file, or a folder with all that is in it.
    fn remove(path: &str);
    /// Why the browser has refused to store files, if it has.
    #[wasm_bindgen(js_name = storageFault)]
    pub(in crate::platform) fn storage_fault() -> Option<String>;
}

/// The path from the root, with no `.` or `..`. The root is the working directory, and there are no links.
pub(super) fn key(path: &Path) -> String {
    let mut whole = PathBuf::from("/");
    for part in path.components() {
        match part {
            Component::Normal(name) => whole.push(name),
            Component::ParentDir => _ = whole.pop(),
            _ => {}
        }
    }
    whole.to_string_lossy().into_owned()
}

/// A word that no other tab will choose.
pub(super) fn unique_word() -> String {
    format!("{:013x}", (js_sys::Math::random() * (1_u64 << 52) as f64) as u64)
}

impl Entry {
    pub(in crate::platform) fn len(&self) -> u64 {
        self.size() as u64
    }

    pub(in crate::platform) fn is_file(&self) -> bool {
        !self.is_dir()
    }

    pub(in crate::platform) fn modified(&self) -> io::Result<SystemTime> {
        Ok(SystemTime::UNIX_EPOCH + Duration::from_millis(self.written() as u64))
    }
}

pub(in crate::platform) fn metadata(path: &Path) -> io::Result<Entry> {
    find(&key(path)).ok_or_else(|| io::Error::new(ErrorKind::NotFound, "there is no such file"))
}

pub(in crate::platform) fn is_taken(path: &Path) -> bool {
    metadata(path).is_ok()
}

pub(crate) fn absolute(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    Ok(key(path.as_ref()).into())
}

pub(in crate::platform) fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    metadata(path).and(absolute(path))
}

pub(in crate::platform) fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    metadata(folder)?;
    Ok(strings(&names_in(&key(folder))).iter().map(|name| folder.join(name)).collect())
}

pub(in crate::platform) fn create_dir_all(folder: &Path) -> io::Result<()> {
    make_folder(&key(folder));
    Ok(())
}

pub(in crate::platform) fn create_new(path: &Path) -> io::Result<()> {
    if is_taken(path) { Err(ErrorKind::AlreadyExists.into()) } else { open_atomically(path)?.commit() }
}

pub(in crate::platform) fn remove_file(path: &Path) -> io::Result<()> {
    if metadata(path)?.is_dir() {
        return Err(ErrorKind::IsADirectory.into());
    }
    remove(&key(path));
    Ok(())
}

pub(in crate::platform) fn remove_dir(folder: &Path) -> io::Result<()> {
    if metadata(folder)?.is_file() || !list(folder)?.is_empty() {
        return Err(ErrorKind::DirectoryNotEmpty.into());
    }
    remove(&key(folder));
    Ok(())
}

/// Renames a file.
pub(in crate::platform) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut copy = open_atomically(to)?;
    io::copy(&mut File::open(from)?, &mut copy)?;
    copy.commit().and_then(|()| remove_file(from))
}

/// No other program can hold a file open.
pub(in crate::platform) fn check_replaceable(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// A file that is being read. Only the piece that was last needed is in WebAssembly's memory.
pub(crate) struct File {
    entry: Entry,
    position: u64,
    piece: Vec<u8>,
    piece_start: u64,
}

impl File {
    pub(in crate::platform) fn open(path: &Path) -> io::Result<Self> {
        let entry = Some(metadata(path)?).filter(Entry::is_file).ok_or(ErrorKind::IsADirectory)?;
        Ok(Self { entry, position: 0, piece: Vec::new(), piece_start: 0 })
    }
}

impl Read for File {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.entry.len() {
            return Ok(0);
        }
        if !(self.piece_start..self.piece_start + self.piece.len() as u64).contains(&self.position) {
            let bytes = self.entry.read(self.position as f64, (self.position + PIECE) as f64);
            let bytes = bytes.dyn_into::<Promise>().map_or_else(Ok, |promise| wait_for(&promise))?;
            self.piece = bytes.unchecked_into::<Uint8Array>().to_vec();
            self.piece_start = self.position;
        }
        let count = (&self.piece[(self.position - self.piece_start) as usize..]).read(into)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.entry.len().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// A file that is kept in memory until it is committed.
#[derive(Debug)]
pub(crate) struct AtomicWriteFile {
    path: String,
    bytes: Cursor<Vec<u8>>,
}

pub(in crate::platform) fn open_atomically(path: &Path) -> io::Result<AtomicWriteFile> {
    Ok(AtomicWriteFile { path: key(path), bytes: Cursor::default() })
}

impl AtomicWriteFile {
    pub(in crate::platform) fn commit(self) -> io::Result<()> {
        write_file(&self.path, self.bytes.get_ref());
        Ok(())
    }
}

impl Write for AtomicWriteFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Running out of memory must be an error, and not the end of the page.
        self.bytes.get_mut().try_reserve(bytes.len())?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for AtomicWriteFile {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(into)
    }
}

impl Seek for AtomicWriteFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}

/// A folder that is removed, with its contents, when it is dropped.
#[derive(Debug)]
pub(crate) struct TempDir(PathBuf);

pub(in crate::platform) fn tempdir() -> io::Result<TempDir> {
    let folder = Path::new("/temporary").join(unique_word());
    create_dir_all(&folder).map(|()| TempDir(folder))
}

impl TempDir {
    pub(crate) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempDir {
    fn drop(&mut self) {
        remove(&key(&self.0));
    }
}
