//! Reading and writing whole files, with errors that name the file and suggest a cure.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use indicatif::HumanBytes;

use super::system::disk::{self, AtomicWriteFile, File};
pub(crate) use super::system::disk::{IS_THE_USERS_DISK, TempDir, absolute};
use crate::error::{bad_input, failure};
use crate::{Error, Result};

/// The most bytes in a text file. Scenes, lessons and results are seldom a thousandth of this size.
const LARGEST_TEXT: u64 = 64 << 20;
/// The bytes at the start of a file that are enough to tell its format and to read its header.
pub(crate) const START: u64 = 1 << 20;

fn cannot_read(path: &Path, cause: &io::Error) -> Error {
    bad_input!("cannot read {}: {cause}. {}", path.display(), disk::CURE_FOR_READING)
}

/// An open file.
pub(crate) trait Stream: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stream for T {}

/// A place to read files from. The readers in `formats` are given one of these, so they never touch the disk
/// themselves, even when one file names another.
pub(crate) trait Files {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Stream>>;

    /// The file's length in bytes, or zero if that is unknown.
    fn length(&self, path: &Path) -> u64;

    fn is_file(&self, path: &Path) -> bool;

    /// Whether there is a file or a folder at this path.
    fn exists(&self, path: &Path) -> bool;

    /// The names of the entries in a folder. A folder that cannot be read has none.
    fn names_in(&self, folder: &Path) -> Vec<OsString>;

    /// Reads at most the first [`START`] bytes of a file.
    fn read_start(&self, path: &Path) -> Result<Vec<u8>> {
        read_up_to(self, path, START)
    }

    /// Reads a data file, such as a terrain.
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        read_within(self, path, disk::LARGEST_DATA, disk::CURE_FOR_SIZE)
    }

    /// Reads a file that people write or read, such as a scene. A byte-order mark decides the encoding.
    fn read_text(&self, path: &Path) -> Result<String> {
        let bytes = read_within(self, path, LARGEST_TEXT, "Check that it is the file that you meant")?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }
}

fn read_up_to(files: &(impl Files + ?Sized), path: &Path, most: u64) -> Result<Vec<u8>> {
    let attempt = || {
        let (file, mut bytes) = (files.open(path)?, Vec::new());
        bytes.try_reserve_exact(files.length(path).min(most) as usize)?;
        file.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    attempt().map_err(|cause| cannot_read(path, &cause))
}

fn read_within(files: &(impl Files + ?Sized), path: &Path, most: u64, cure: &str) -> Result<Vec<u8>> {
    match files.length(path) {
        length if length <= most => read_up_to(files, path, most),
        length => Err(bad_input!(
            "{} has {}, and at most {} can be read. {cure}",
            path.display(),
            HumanBytes(length),
            HumanBytes(most)
        )),
    }
}

/// The machine's file system, or the one that Shoal keeps in a browser.
pub(crate) struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Stream>> {
        Ok(Box::new(File::open(path)?))
    }

    fn length(&self, path: &Path) -> u64 {
        disk::metadata(path).map_or(0, |metadata| metadata.len())
    }

    fn is_file(&self, path: &Path) -> bool {
        disk::metadata(path).is_ok_and(|metadata| metadata.is_file())
    }

    fn exists(&self, path: &Path) -> bool {
        disk::metadata(path).is_ok()
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        // The parent of a bare file name is the empty path, which means the working directory.
        let entries = list(&Path::new(".").join(folder)).unwrap_or_default();
        entries.iter().filter_map(|entry| entry.file_name()).map(Into::into).collect()
    }
}

/// Files that are held in memory, by path. Opening one clones its bytes, so a large one belongs in an `Arc`.
impl<Bytes: AsRef<[u8]> + Clone + Send + 'static> Files for BTreeMap<PathBuf, Bytes> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Stream>> {
        Ok(Box::new(io::Cursor::new(self.get(path).ok_or(io::ErrorKind::NotFound)?.clone())))
    }

    fn length(&self, path: &Path) -> u64 {
        self.get(path).map_or(0, |bytes| bytes.as_ref().len() as u64)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.contains_key(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.keys().any(|file| file.starts_with(path))
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let within = self.keys().filter_map(|file| file.strip_prefix(folder).ok()?.iter().next());
        let mut names: Vec<OsString> = within.map(Into::into).collect();
        names.dedup();
        names
    }
}

// Shorthands for the disk.

pub(crate) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| cannot_read(path, &cause))
}

pub(crate) fn length(path: &Path) -> u64 {
    Disk.length(path)
}

pub(crate) fn is_file(path: &Path) -> bool {
    Disk.is_file(path)
}

pub(crate) fn exists(path: &Path) -> bool {
    Disk.exists(path)
}

pub(crate) fn read_start(path: &Path) -> Result<Vec<u8>> {
    Disk.read_start(path)
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    Disk.read(path)
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    Disk.read_text(path)
}

/// The paths of everything in a folder, in no particular order.
pub(crate) fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    disk::list(folder)
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    disk::rename(from, to).map_err(|cause| bad_input!("{}", cannot_write(to, &cause)))
}

pub(crate) fn last_written(path: &Path) -> Option<web_time::SystemTime> {
    disk::metadata(path).ok()?.modified().ok()
}

pub(crate) fn is_folder(path: &Path) -> bool {
    disk::metadata(path).is_ok_and(|metadata| metadata.is_dir())
}

/// The absolute path with every link resolved, or `None` if nothing is there.
pub(crate) fn resolved(path: &Path) -> Option<PathBuf> {
    disk::canonicalize(path).ok()
}

/// Makes a folder that is removed, with its contents, when the value is dropped.
pub(crate) fn temporary_folder() -> Result<TempDir> {
    disk::tempdir().map_err(|cause| failure!("cannot make a temporary folder: {cause}"))
}

/// Removes a file, and ignores a failure.
pub(crate) fn discard(path: &Path) {
    disk::remove_file(path).ok();
}

/// Removes a folder if it is empty, and ignores a failure.
pub(crate) fn discard_empty_folder(folder: &Path) {
    disk::remove_dir(folder).ok();
}

/// Whether the path has this extension, in any letter case.
pub(crate) fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// The path of `name` relative to `folder`. A name that was written on Windows may separate its folders with
/// backslashes. On other systems those become slashes, unless a file really has backslashes in its name.
pub(crate) fn named_from(folder: &Path, name: &str) -> PathBuf {
    let as_written = folder.join(name);
    // A browser is given files without their folders.
    if !IS_THE_USERS_DISK && !exists(&as_written) {
        return folder.join(name.rsplit(['/', '\\']).next().unwrap_or(name));
    }
    if cfg!(windows) || !name.contains('\\') || exists(&as_written) {
        as_written
    } else {
        folder.join(name.replace('\\', "/"))
    }
}

/// Makes a folder for output, so that an unusable folder is reported before the work starts.
pub(crate) fn make_folder(folder: &Path) -> Result<()> {
    disk::create_dir_all(folder).map_err(|cause| {
        bad_input!("cannot make the folder {}: {cause}. Choose one that you can write to", folder.display())
    })
}

/// A file that takes its name only when it is committed. Until then, any old file of that name stays.
pub(crate) type Draft = BufWriter<AtomicWriteFile>;

pub(crate) fn draft(path: &Path) -> io::Result<Draft> {
    disk::open_atomically(path).map(BufWriter::new)
}

pub(crate) fn commit(draft: Draft) -> io::Result<()> {
    draft.into_inner()?.commit()
}

/// The message for a write that failed.
pub(crate) fn cannot_write(path: &Path, cause: &io::Error) -> String {
    // Windows refuses to replace a file that another program has open: "access is denied", or "sharing violation".
    let cure = if cfg!(windows) && matches!(cause.raw_os_error(), Some(5 | 32)) && path.is_file() {
        "If it is open in another program, such as a spreadsheet, close it there. Otherwise check that it is not read-only"
    } else {
        "Check that its folder can be written to and that the disk has room"
    };
    format!("cannot write {}: {cause}. {cure}", path.display())
}

/// Finds out whether a file can be written, and leaves it as it is.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    if is_folder(path) {
        return Err(bad_input!("{} is a folder, where a file is to be written. Give another name", path.display()));
    }
    let opened = disk::check_replaceable(path).and_then(|()| draft(path));
    opened.map(drop).map_err(|cause| Error::Input(cannot_write(path, &cause)))
}

/// Writes a file atomically: the old file stays until `fill` has succeeded.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        let mut writer = draft(path)?;
        fill(&mut writer)?;
        commit(writer)
    };
    attempt().map_err(|cause| Error::Failure(cannot_write(path, &cause)))
}

pub(crate) fn write_text(path: &Path, text: &str) -> Result<()> {
    write(path, |out| out.write_all(text.as_bytes()))
}

/// Writes work that must outlast the window. It is an error if the file will last only as long as a browser's page.
pub(crate) fn keep_text(path: &Path, text: &str) -> Result<()> {
    write_text(path, text)?;
    disk::storage_fault().map_or(Ok(()), |fault| Err(bad_input!("the browser stores nothing for this site: {fault}")))
}

pub(crate) fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    write(path, |out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        out.write_all(b"\n")
    })
}

/// Writes rows of cells as CSV. Text that a spreadsheet would run as a formula gets a leading quote.
pub(crate) fn write_csv(path: &Path, rows: impl IntoIterator<Item = Vec<String>>) -> Result<()> {
    let as_text = |cell: String| {
        let formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell.parse::<f64>().is_err();
        if formula { format!("'{cell}") } else { cell }
    };
    write(path, |out| {
        let mut csv = csv::Writer::from_writer(out);
        rows.into_iter().try_for_each(|row| csv.write_record(row.into_iter().map(as_text)))?;
        csv.flush()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.txt");
        write_text(&path, "old").unwrap();
        let failed = write(&path, |out| out.write_all(b"new").and(Err(io::ErrorKind::StorageFull.into())));
        assert!(failed.unwrap_err().to_string().contains("kept.txt"));
        assert_eq!(read(&path).unwrap(), b"old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn text_in_csv_stays_text() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("cells.csv");
        write_csv(&path, [["=1+1", "-2.5", "a,\"b\""].map(String::from).to_vec()]).unwrap();
        assert_eq!(read(&path).unwrap(), b"'=1+1,-2.5,\"a,\"\"b\"\"\"\n");
    }
}
