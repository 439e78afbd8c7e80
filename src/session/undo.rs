//! The history of what has been built, moved and removed in a scene, for undoing and redoing.

use crate::scene::Edit;
use crate::sims::NewValues;

/// What a scene was like on one side of a change.
pub(super) struct Version {
    pub(super) edits: Vec<Edit>,
    /// The keys of the scene that the change set, such as the place of a body that was dragged.
    pub(super) keys: NewValues,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub(crate) struct Undo {
    /// The scene as it was before each change, the latest last.
    earlier: Vec<Version>,
    /// The scene as it was before each undo, the latest last.
    undone: Vec<Version>,
    /// Whether the stroke or drag that is under way is in the history yet. One undo takes back all of it.
    has_this_stroke: bool,
}

impl Undo {
    pub(crate) fn is_possible(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Remembers the scene as it was before a change. What had been undone can then no longer be redone.
    pub(super) fn remember(&mut self, before: Version, is_stroke: bool) {
        self.undone.clear();
        match self.earlier.last_mut().filter(|_| self.has_this_stroke) {
            Some(start) => {
                for (key, value) in before.keys {
                    if start.keys.iter().all(|(known, _)| *known != key) {
                        start.keys.push((key, value));
                    }
                }
            }
            None => {
                self.earlier.push(before);
                self.has_this_stroke = is_stroke;
            }
        }
    }

    pub(super) fn end_stroke(&mut self) {
        self.has_this_stroke = false;
    }

    /// Gives the version to go to, if there is one. `present` is given that version, and returns the one to come back to.
    pub(super) fn go(&mut self, direction: Direction, present: impl FnOnce(&Version) -> Version) -> Option<Version> {
        self.end_stroke();
        let (from, to) = match direction {
            Direction::Undo => (&mut self.earlier, &mut self.undone),
            Direction::Redo => (&mut self.undone, &mut self.earlier),
        };
        let version = from.pop()?;
        to.push(present(&version));
        Some(version)
    }
}
