//! The large files of `assets/`, which the desktop's program holds inside itself.

use std::borrow::Cow;

use include_dir::{Dir, include_dir};

use crate::Result;
use crate::error::failure;

/// `scripts/web` copies the same folders to the site.
static FOLDERS: [(&str, Dir<'_>); 2] = [
    ("gallery", include_dir!("$CARGO_MANIFEST_DIR/assets/gallery")),
    ("ocean", include_dir!("$CARGO_MANIFEST_DIR/assets/ocean")),
];

/// Reads a file such as `gallery/boids.png`.
pub(crate) fn read(path: &str) -> Result<Cow<'static, [u8]>> {
    let (folder, name) = path.split_once('/').unwrap_or_default();
    let file = FOLDERS.iter().find(|(own, _)| *own == folder).and_then(|(_, files)| files.get_file(name));
    file.map(|file| file.contents().into()).ok_or_else(|| failure!("this build of Shoal lacks {path}"))
}

/// Whether [`read`] would return at once.
pub(crate) fn has_arrived(_path: &str) -> bool {
    true
}
