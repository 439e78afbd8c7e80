//! Asking for a file, with the system's dialog or, where it has none, Shoal's own. The scene runs on meanwhile.

use std::path::Path;

use super::file_browser::Browser;
use crate::platform::dialogs::{Desktop, SystemAnswer, Wanted};
use crate::platform::folders;
use crate::session::{Question, Request, Workspace};

pub(super) struct Dialog {
    question: Question,
    /// The system is asked first.
    system: Option<SystemAnswer>,
    browser: Browser,
}

fn title(question: &Question) -> &'static str {
    match question {
        Question::Open => "Open a scene, a lesson, a snapshot or a data file",
        Question::Save(_) => "Save the scene",
        Question::Snapshot(_) => "Save a snapshot",
        Question::Key(..) => "Choose a file",
        Question::Results => "Choose results to compare",
        Question::Export(_) => "Export",
        Question::Class(file) => file.title(),
    }
}

fn wanted(question: &Question) -> Wanted {
    match question {
        Question::Open => Wanted::OneOrMoreFiles,
        Question::Key(..) => Wanted::File,
        Question::Save(name) | Question::Snapshot(name) | Question::Export(name) => Wanted::NewFile(name.clone()),
        Question::Results => Wanted::Files("json"),
        Question::Class(file) => file.wanted(),
    }
}

impl Dialog {
    pub(super) fn new(question: Question, desktop: &Desktop, workspace: &Workspace) -> Self {
        let recent = workspace.preferences.recent.first().and_then(|path| path.parent()).map(Path::to_owned);
        let folder = folders::first_that_exists([recent, workspace.folders.documents.clone()]);
        Self {
            system: desktop.ask(title(&question), wanted(&question)),
            browser: Browser::new(title(&question), wanted(&question), folder),
            question,
        }
    }

    pub(super) fn is_in_the_window(&self) -> bool {
        self.system.is_none()
    }

    /// Once the user has answered, gives the requests to make. There are none if they cancelled.
    pub(super) fn show(&mut self, context: &egui::Context) -> Option<Vec<Request>> {
        let chosen = match &mut self.system {
            None => self.browser.show(context)?,
            Some(system) => {
                context.request_repaint_after_secs(0.1);
                let answer = system.try_take()?;
                self.system = None;
                answer.ok()??
            }
        };
        Some(chosen.into_iter().map(|path| self.question.answered_with(path)).collect())
    }
}
