//! The real relief that comes with Shoal. `NOTICE.md` says where it is from, and `docs/ocean.md` how it was made.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::Result;
use crate::formats::terrain::{self, Options, Terrain};
use crate::platform::assets;

/// The Pacific on cells of 5 minutes of arc, from 120 to 295 degrees east and from 60 south to 62 north.
pub(super) fn pacific(options: &Options) -> Result<Terrain> {
    let (path, bytes) = (PathBuf::from("the Pacific"), assets::read("ocean/pacific.tif")?);
    terrain::read_files(&BTreeMap::from([(path.clone(), bytes)]), &[path], options)
}
