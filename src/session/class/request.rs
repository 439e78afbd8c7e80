//! What the user can ask about lessons, and the files that they are asked for.

use std::path::PathBuf;

use super::writer::Revision;
use crate::lesson::pages::{Answers, Handout};
use crate::platform::dialogs::Wanted;
use crate::platform::files;

pub(crate) enum ClassRequest {
    /// Shows the lesson that is being written, or begins one.
    Write,
    EditOpenLesson,
    EditFile(PathBuf),
    /// Goes on with the unsaved lesson that is kept in this file.
    Restore(PathBuf),
    /// Stops offering the unsaved lesson.
    HideOffer,
    Revise(Revision),
    /// Plays the lesson that is being written, from the step with this index.
    Try(usize),
    Save(PathBuf),
    /// Stops writing. A lesson that is not saved is kept, and offered back.
    PutAway,

    /// Sets the answers to the open lesson's present step.
    Answer(Answers),
    /// Sets the name on the report.
    Sign(String),
    /// Puts the present picture and measurements in the report.
    Observe,
    SaveReport(PathBuf),

    Print(Which, Handout, PathBuf),
    /// Gives up the handout that is being made, and stops offering the last page that was saved.
    DismissPage,
}

/// One of the two lessons that a window can have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Which {
    Open,
    BeingWritten,
}

impl ClassRequest {
    pub(in crate::session) fn concerns_files(&self) -> bool {
        matches!(self, Self::Save(_) | Self::SaveReport(_) | Self::Print(..) | Self::Observe)
    }

    pub(in crate::session) fn replaces_the_run(&self) -> bool {
        matches!(self, Self::Try(_))
    }
}

/// A file that the user is asked for. Each text is the title of its lesson.
pub(crate) enum ClassFile {
    LessonToEdit,
    Lesson(String),
    Handout(Which, Handout, String),
    Report(String),
}

impl ClassFile {
    pub(crate) fn title(&self) -> &'static str {
        match self {
            Self::LessonToEdit => "Choose a lesson to edit",
            Self::Lesson(_) => "Save the lesson",
            Self::Handout(_, Handout::Questions, _) => "Save the handout",
            Self::Handout(_, Handout::AnswerKey, _) => "Save the answer key",
            Self::Report(_) => "Save the report",
        }
    }

    pub(crate) fn suggested_name(&self) -> String {
        let (title, ending) = match self {
            Self::LessonToEdit => ("", ".toml"),
            Self::Lesson(title) => (&**title, ".toml"),
            Self::Handout(_, Handout::Questions, title) => (&**title, " handout.html"),
            Self::Handout(_, Handout::AnswerKey, title) => (&**title, " answer key.html"),
            Self::Report(title) => (&**title, " report.html"),
        };
        let title = if title.trim().is_empty() { "My lesson" } else { title };
        crate::platform::folders::safe_name(title) + ending
    }

    pub(crate) fn wanted(&self) -> Wanted {
        match self {
            Self::LessonToEdit => Wanted::File,
            _ => Wanted::NewFile(self.suggested_name()),
        }
    }

    pub(crate) fn answered_with(&self, path: PathBuf) -> ClassRequest {
        match self {
            Self::LessonToEdit => ClassRequest::EditFile(path),
            Self::Lesson(_) => ClassRequest::Save(ending_in("toml", path)),
            Self::Handout(which, kind, _) => ClassRequest::Print(*which, *kind, ending_in("html", path)),
            Self::Report(_) => ClassRequest::SaveReport(ending_in("html", path)),
        }
    }
}

/// A lesson or a page opens only if it has its extension. The dialog has asked about replacing only the name that was
/// typed, so a longer name must be a free one.
fn ending_in(extension: &str, path: PathBuf) -> PathBuf {
    if files::has_ending(&path, extension) {
        return path;
    }
    let numbered = (2..).map(|number| format!("{number}.{extension}"));
    let mut names = std::iter::once(extension.to_owned()).chain(numbered).map(|end| path.with_added_extension(end));
    names.find(|name| !files::exists(name)).unwrap_or_default()
}
