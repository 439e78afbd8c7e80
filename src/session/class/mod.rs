//! Preparing a class.

use std::path::{Path, PathBuf};

use super::Session;
use super::messages::Messages;
use crate::Result;
use crate::platform::dialogs::Wanted;

#[derive(Default)]
pub(crate) struct Class {}

pub(crate) enum ClassRequest {
    OpenLesson(PathBuf),
}

/// A file that the user is asked for.
pub(crate) struct ClassFile;

impl ClassRequest {
    pub(super) fn concerns_files(&self) -> bool {
        true
    }

    pub(super) fn replaces_the_run(&self) -> bool {
        false
    }
}

impl ClassFile {
    pub(crate) fn title(&self) -> &'static str {
        "Open a lesson"
    }

    #[cfg(test)]
    pub(crate) fn suggested_name(&self) -> String {
        "lesson.toml".to_owned()
    }

    pub(crate) fn wanted(&self) -> Wanted {
        Wanted::File
    }

    pub(crate) fn answered_with(&self, path: PathBuf) -> ClassRequest {
        ClassRequest::OpenLesson(path)
    }
}

impl Class {
    pub(super) fn keep_in(&mut self, _folder: &Path) {}

    pub(super) fn write_now(&mut self, _messages: &mut Messages) {}
}

impl Session {
    pub(super) fn carry_out_for_class(&mut self, ClassRequest::OpenLesson(path): ClassRequest) -> Result<()> {
        self.waiting.push(super::Request::Open(path));
        Ok(())
    }

    /// Returns whether another frame is needed at once.
    pub(super) fn follow_class(&mut self, _elapsed: f64) -> bool {
        false
    }
}
