//! The system's file dialogs. The window runs on while one is open.

use std::path::PathBuf;
use std::thread::JoinHandle;

use super::session::Request;

/// What a file is wanted for.
pub(super) enum Question {
    Open,
    /// With a name to suggest.
    Save(String),
    /// For a key of the scene, or of one of its edits.
    Key(Option<usize>, &'static str),
}

pub(super) struct Dialog {
    question: Question,
    answer: JoinHandle<Option<rfd::FileHandle>>,
}

impl Dialog {
    pub(super) fn ask(question: Question) -> Self {
        // Made here, since macOS shows dialogs only from the main thread.
        let dialog = rfd::AsyncFileDialog::new();
        let answer = match &question {
            Question::Save(name) => wait(dialog.set_title("Save the scene").set_file_name(name).save_file()),
            Question::Open => wait(dialog.set_title("Open a scene or a terrain").pick_file()),
            Question::Key(..) => wait(dialog.set_title("Choose a file").pick_file()),
        };
        Self { question, answer }
    }

    pub(super) fn is_answered(&self) -> bool {
        self.answer.is_finished()
    }

    /// What to do with the answer, unless the user cancelled.
    pub(super) fn request(self) -> Option<Request> {
        let path = PathBuf::from(self.answer.join().ok()??);
        Some(match self.question {
            Question::Open => Request::Open(path),
            Question::Save(_) => Request::Save(path),
            Question::Key(None, key) => Request::Set(key, path.to_string_lossy().into_owned()),
            Question::Key(Some(edit), key) => Request::SetEdit(edit, key, path.to_string_lossy().into_owned()),
        })
    }
}

fn wait<T: Send + 'static>(answer: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
    std::thread::spawn(|| pollster::block_on(answer))
}
