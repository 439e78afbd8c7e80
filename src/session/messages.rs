//! The one message that the user is being shown.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::platform::file_manager;

/// The seconds for which a passing message is shown.
const SHOWN_FOR: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MessageKind {
    /// Something has gone well.
    Notice,
    /// What the user asked for cannot be done, and they can mend it.
    Refusal,
    /// Shoal or the machine has failed.
    Fault,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Message {
    pub(crate) text: String,
    pub(crate) kind: MessageKind,
    /// The folder that the message offers to open.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) seconds_left: f64,
}

impl Message {
    /// A notice that offers to open `saved`, if that is a folder, or else the folder that holds it.
    pub(super) fn of_saving(text: String, saved: &Path) -> Self {
        let text = text.replace(&saved.display().to_string(), &file_manager::name_of(saved));
        Self { folder: Some(file_manager::place_of(saved)), ..text.into() }
    }

    fn of_error(error: &Error, seconds_left: f64) -> Self {
        let kind = if let Error::Failure(_) = error { MessageKind::Fault } else { MessageKind::Refusal };
        Self { text: error.to_string(), kind, folder: None, seconds_left }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, kind: MessageKind::Notice, folder: None, seconds_left: SHOWN_FOR }
    }
}

/// A new message takes the place of the last.
#[derive(Default)]
pub(crate) struct Messages {
    pub(crate) current: Option<Message>,
}

impl Messages {
    pub(crate) fn tell(&mut self, text: String) {
        self.current = Some(text.into());
    }

    /// Tells of a file or a folder that has been written, and offers to open the folder.
    pub(crate) fn tell_saved(&mut self, text: String, saved: &Path) {
        self.show(Message::of_saving(text, saved));
    }

    /// In a browser, whatever a message says has been saved is downloaded now.
    pub(super) fn show(&mut self, message: Message) {
        match message.folder.as_deref().map(file_manager::deliver) {
            Some(Err(error)) => self.warn_until_dismissed(&error),
            _ => self.current = Some(message),
        }
    }

    pub(crate) fn warn(&mut self, error: &Error) {
        self.current = Some(Message::of_error(error, SHOWN_FOR));
    }

    pub(crate) fn warn_until_dismissed(&mut self, error: &Error) {
        self.current = Some(Message::of_error(error, f64::INFINITY));
    }

    /// Shows how some work in the background has ended, if it has. The user may be away, so a failure stays.
    pub(super) fn pass_on(&mut self, news: News<impl Into<Message>>) {
        match news {
            Ok(Some(message)) => self.show(message.into()),
            Ok(None) => {}
            Err(error) => self.warn_until_dismissed(&error),
        }
    }

    pub(super) fn dismiss(&mut self) {
        self.current = None;
    }

    pub(super) fn count_down(&mut self, elapsed: f64) {
        self.current.take_if(|message| {
            message.seconds_left -= elapsed;
            message.seconds_left <= 0.0
        });
    }
}

/// What to tell the user about some work, if there is anything to tell yet.
pub(super) type News<T = String> = crate::Result<Option<T>>;
