//! Giving the user what has been saved, as a download.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;

use super::disk::{self, File, key};
use crate::Result;
use crate::error::bad_input;
use crate::platform::files;

/// The label of the button that calls [`open`].
pub(crate) const BUTTON: &str = "Download again";

#[wasm_bindgen(raw_module = "./transfers.js")]
extern "C" {
    fn download(path: &str, name: &str);
    /// Returns false if the browser refuses to open a tab.
    #[wasm_bindgen(js_name = showPage)]
    fn show_page(path: &str) -> bool;
}

/// What [`deliver`] and [`open`] are to be given for something that has been saved.
pub(crate) fn place_of(saved: &Path) -> PathBuf {
    saved.to_owned()
}

pub(crate) use open as deliver;

/// The name under which the user will find what has been saved.
pub(crate) fn name_of(saved: &Path) -> String {
    let ending = if files::is_folder(saved) { ".zip" } else { "" };
    format!("{}{ending}", saved.file_name().unwrap_or_default().display())
}

/// Downloads a file, or a folder as a zip archive.
pub(crate) fn open(saved: &Path) -> Result<()> {
    let name = name_of(saved);
    if files::is_file(saved) {
        download(&key(saved), &name);
    } else if files::is_folder(saved) {
        let folder = files::temporary_folder()?;
        let archive = folder.path().join(&name);
        files::write(&archive, |out| write_zip(saved, out))?;
        download(&key(&archive), &name);
    } else {
        return Err(bad_input!("{name} is no longer there. Save again"));
    }
    Ok(())
}

fn write_zip(folder: &Path, out: &mut dyn Write) -> io::Result<()> {
    let mut archive = rawzip::ZipArchiveWriter::new(out);
    let mut left = disk::list(folder)?;
    while let Some(path) = left.pop() {
        if files::is_folder(&path) {
            left.extend(disk::list(&path)?);
            continue;
        }
        let name = path.strip_prefix(folder).map_err(io::Error::other)?.to_string_lossy();
        let (mut entry, config) = archive.new_file(&*name).start().map_err(io::Error::other)?;
        let mut writer = config.wrap(&mut entry);
        io::copy(&mut File::open(&path)?, &mut writer)?;
        let (_, descriptor) = writer.finish().map_err(io::Error::other)?;
        entry.finish(descriptor).map_err(io::Error::other)?;
    }
    archive.finish().map(drop).map_err(io::Error::other)
}

/// Shows an HTML file in a new tab.
pub(in crate::platform) fn open_with_its_program(path: &Path) -> io::Result<()> {
    if show_page(&key(path)) { Ok(()) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}
