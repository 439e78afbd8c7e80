//! The files in which unsaved work is kept. Each is a scene or a lesson whose first line, a comment, says what it came
//! from.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use web_time::SystemTime;

use crate::Result;
use crate::error::failure;
use crate::platform::{Lock, files};

const HEADING_START: &str = "# Unsaved work: ";
const LONGEST_HEADING: u64 = 1 << 16;
/// The endings of two empty files beside a draft. A window holds a lock on the first while it writes the draft, and
/// the system lets go of that if the window is killed. The second says that the draft is not to be offered again.
const LOCK: &str = "lock";
const DISMISSED: &str = "dismissed";

/// How a scene differs from its file, from the least work to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Change {
    Settings,
    /// Something was built, placed or removed.
    Edits,
}

impl Change {
    /// Each kind has its own limit, so that moving sliders never pushes out something that was built.
    pub(crate) fn most_drafts(self) -> usize {
        match self {
            Self::Settings => 10,
            Self::Edits => 30,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Heading {
    /// The name of the built-in scene or lesson that was changed, or the absolute path of the file.
    pub(crate) origin: String,
    pub(crate) title: String,
    pub(crate) change: Change,
}

/// Work that no window has open.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Draft {
    pub(crate) path: PathBuf,
    pub(crate) heading: Heading,
    pub(crate) written: SystemTime,
}

impl Draft {
    /// None for any other file, and for a draft that a window is still writing.
    pub(crate) fn read(path: &Path) -> Option<Self> {
        if !files::has_ending(path, "toml") || Lock::is_held(&path.with_extension(LOCK)) {
            return None;
        }
        let file = files::open(path).ok()?;
        let written = files::last_written(path)?;
        let first_line = BufReader::new(file.take(LONGEST_HEADING)).lines().next()?.ok()?;
        let heading = serde_json::from_str(first_line.strip_prefix(HEADING_START)?).ok()?;
        Some(Self { path: path.to_owned(), heading, written })
    }

    /// The newest comes first.
    pub(crate) fn all_in(folder: &Path) -> Vec<Self> {
        let entries = files::list(folder).unwrap_or_default();
        let mut drafts: Vec<Self> = entries.iter().filter_map(|path| Self::read(path)).collect();
        drafts.sort_by_key(|draft| std::cmp::Reverse(draft.written));
        drafts
    }

    pub(crate) fn is_dismissed(&self) -> bool {
        files::exists(&self.path.with_extension(DISMISSED))
    }

    /// If this cannot be written down, the draft is only offered once more.
    pub(crate) fn dismiss(&self) {
        files::write_text(&self.path.with_extension(DISMISSED), "").ok();
    }

    /// Another window may have removed it already.
    pub(crate) fn remove(&self) {
        for ending in ["toml", LOCK, DISMISSED] {
            files::discard(&self.path.with_extension(ending));
        }
    }
}

/// The draft that a window is writing. Other windows leave it alone until this is dropped.
pub(crate) struct OpenDraft {
    lock: Lock,
}

impl OpenDraft {
    /// Makes room for it by removing the oldest drafts that are over the limits.
    pub(crate) fn create(folder: &Path, change: Change) -> Result<Self> {
        files::make_folder(folder)?;
        // Where locks do not work, other windows offer the draft early, which does no harm.
        let lock = Lock::new(folder, "work-", LOCK)?;
        let drafts = Draft::all_in(folder);
        for kind in [Change::Settings, Change::Edits] {
            let room = kind.most_drafts() - usize::from(kind == change);
            drafts.iter().filter(|draft| draft.heading.change == kind).skip(room).for_each(Draft::remove);
        }
        Ok(Self { lock })
    }

    fn path(&self) -> PathBuf {
        self.lock.path().with_extension("toml")
    }

    pub(crate) fn write(&self, heading: &Heading, toml: &str) -> Result<()> {
        let heading = serde_json::to_string(heading).map_err(|cause| failure!("{cause}"))?;
        files::keep_text(&self.path(), &format!("{HEADING_START}{heading}\n{toml}"))
    }

    pub(crate) fn remove(self) {
        files::discard(&self.path());
    }
}
