//! Preparing and taking a class: the lesson that is being written, a student's notebooks, and handouts. All of it
//! belongs to the user, so it outlasts the open scene and the graphics device.

mod kept_report;
mod notebook;
mod printing;
mod request;
mod writer;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use self::notebook::Notebook;
pub(crate) use self::printing::Printing;
pub(crate) use self::request::{ClassFile, ClassRequest, Which};
pub(crate) use self::writer::{Cover, Revision, Writer, round_time};
use super::lesson::LessonRun;
use super::messages::{Message, Messages};
use super::open_scene::OpenScene;
use super::unsaved::{Draft, QUIET_TIME};
use super::{Request, Session};
use crate::Result;
use crate::error::{bad_input, failure};
use crate::lesson::{self, Lesson};
use crate::platform::folders::free_path;
use crate::platform::{file_manager, files};

/// The origin of the open scene while the lesson that is being written is tried.
const TRIAL: &str = "lesson being written";
/// How long the window works on a handout between two frames.
const PRINTING_SLICE: Duration = Duration::from_millis(60);

#[derive(Default)]
pub(crate) struct Class {
    pub(crate) writer: Option<Writer>,
    /// Counts the times that the user has asked to write, so that the panels can show the writer each time.
    pub(crate) calls_to_write: u32,
    /// An unsaved lesson that the user has not dismissed.
    pub(crate) offer: Option<Draft>,
    /// The folder of unsaved lessons. None where nothing is to be written.
    folder: Option<PathBuf>,
    /// Whether the user has been told that the draft could not be written. Once is enough.
    has_warned: bool,
    /// The name on the reports.
    pub(crate) student: String,
    notebooks: Vec<Notebook>,
    /// The folder of the reports that students have not saved. None where nothing is to be written.
    reports_folder: Option<PathBuf>,
    has_warned_of_reports: bool,
    pub(crate) printing: Option<Printing>,
    /// The last handout or report that was saved.
    pub(crate) page: Option<PathBuf>,
}

impl Class {
    /// The lessons that were left unsaved, newest first.
    pub(crate) fn drafts(&self) -> Vec<Draft> {
        self.folder.as_deref().map(Draft::all_in).unwrap_or_default()
    }

    /// The seconds after which a window that is standing still needs a frame, to write the draft or a report.
    pub(crate) fn wanted_frame(&self) -> Option<f32> {
        let of_reports = self.notebooks.iter().find_map(|notebook| notebook.waiting);
        of_reports.or_else(|| self.writer.as_ref()?.waiting).map(|_| QUIET_TIME as f32)
    }

    /// Keeps unsaved lessons and reports under this folder from now on, and offers the newest lesson that is there.
    pub(super) fn keep_in(&mut self, folder: &Path) {
        self.folder = Some(folder.join("lessons"));
        self.reports_folder = Some(folder.join("reports"));
        self.offer_the_newest();
    }

    /// Gives the user the reports that an earlier window or page has left.
    pub(super) fn hand_over_reports(&self, documents: &Option<PathBuf>, messages: &mut Messages) -> Result<()> {
        let Some(folder) = &self.reports_folder else { return Ok(()) };
        if let Some(path) = kept_report::hand_over(folder, documents)? {
            let news =
                Message::of_saving(format!("Your answers from the last visit are in {}.", path.display()), &path);
            // The page may have opened in the background, or the browser may have refused the download.
            messages.show(Message { seconds_left: f64::INFINITY, ..news });
        }
        Ok(())
    }

    /// As the window closes, saves each report that has unsaved words among the user's documents.
    pub(super) fn rescue_reports(&mut self, documents: &Option<PathBuf>) -> Result<()> {
        for notebook in self.notebooks.iter_mut().filter(|book| book.has_unsaved_words && self.folder.is_some()) {
            notebook.save(&self.student, &free_path(documents, &notebook.report_name(), "html")?)?;
        }
        Ok(())
    }

    /// Whether a lesson has changes that are not written yet, or a student has typed words that are in no report of theirs.
    pub(super) fn has_unkept_work(&self) -> bool {
        self.wanted_frame().is_some() || self.notebooks.iter().any(|notebook| notebook.has_unsaved_words)
    }

    fn offer_the_newest(&mut self) {
        self.offer = self.drafts().into_iter().next().filter(|draft| !draft.is_dismissed());
    }

    /// Writes all that is unsaved, since the window may be about to end.
    pub(super) fn write_now(&mut self, messages: &mut Messages) {
        self.write_draft(messages);
        self.keep_reports(messages);
    }

    fn keep_reports(&mut self, messages: &mut Messages) {
        for notebook in &mut self.notebooks {
            if let Err(error) = notebook.keep(&self.student, self.reports_folder.as_deref())
                && !std::mem::replace(&mut self.has_warned_of_reports, true)
            {
                messages.warn_until_dismissed(&failure!(
                    "Your answers are not being kept, so save your report before you leave: {error}"
                ));
            }
        }
    }

    fn write_draft(&mut self, messages: &mut Messages) {
        if let Some(Err(error)) = self.writer.as_mut().map(|writer| writer.write_draft(self.folder.as_deref()))
            && !std::mem::replace(&mut self.has_warned, true)
        {
            messages
                .warn_until_dismissed(&failure!("The lesson is not being kept, so save it before you leave: {error}"));
        }
    }

    pub(super) fn let_go_of_the_device(&mut self) {
        let exposures: Vec<_> = self.notebooks.iter_mut().map(|book| std::mem::take(&mut book.exposures)).collect();
        drop((self.printing.take(), exposures));
    }

    fn writer(&mut self) -> Result<&mut Writer> {
        self.writer.as_mut().ok_or_else(|| bad_input!("No lesson is being written. Choose File, Write a lesson"))
    }

    /// The notebook of the open lesson, which is begun if there is none.
    fn notebook(&mut self, open: &OpenScene) -> Option<&mut Notebook> {
        let lesson = &open.lesson.as_ref()?.lesson;
        let is_its = |book: &Notebook| book.is_for(&open.origin, lesson);
        if !self.notebooks.iter().any(is_its) {
            self.notebooks.extract_if(.., |book| !book.has_answers()).for_each(|mut book| book.discard_kept_report());
            self.notebooks.push(Notebook::new(open.origin.clone(), lesson.clone()));
        }
        self.notebooks.iter_mut().find(|book| is_its(book))
    }
}

impl Session {
    /// The notebook of the open lesson, once something has gone into it.
    pub(crate) fn notebook(&self) -> Option<&Notebook> {
        let lesson = &self.open.lesson.as_ref()?.lesson;
        self.workspace.class.notebooks.iter().find(|book| book.is_for(&self.open.origin, lesson))
    }

    /// Whether the open lesson is the one that is being written.
    pub(crate) fn is_trying_lesson(&self) -> bool {
        self.open.lesson.is_some() && self.open.origin == Path::new(TRIAL)
    }

    pub(super) fn carry_out_for_class(&mut self, request: ClassRequest) -> Result<()> {
        let (class, open) = (&mut self.workspace.class, &mut self.open);
        match request {
            ClassRequest::Write if class.writer.is_some() => class.calls_to_write += 1,
            ClassRequest::Write => self.replace_writer(Some(Writer::new(Lesson::default())))?,
            ClassRequest::EditOpenLesson => {
                let lesson = self.lesson(Which::Open)?;
                let number = self.open.lesson.as_ref().map_or(0, |run| run.number);
                self.replace_writer(Some(Writer::new(lesson)))?;
                self.waiting.push(Request::Class(ClassRequest::Try(number)));
            }
            ClassRequest::EditFile(path) if !lesson::is_lesson(&path) => {
                return Err(bad_input!(
                    "{} is not a lesson. Open it, and add it to a lesson as a step",
                    path.display()
                ));
            }
            ClassRequest::EditFile(path) => self.replace_writer(Some(Writer::new(Lesson::open(&path)?)))?,
            ClassRequest::Restore(path) => self.restore_lesson(&path)?,
            ClassRequest::HideOffer => class.offer.take().iter().for_each(Draft::dismiss),
            ClassRequest::Revise(revision) => self.revise_lesson(revision)?,
            ClassRequest::Try(number) => self.try_lesson(number)?,
            ClassRequest::Save(path) => {
                class.writer()?.save(path.clone())?;
                self.workspace.preferences.note_recent(&path);
                self.workspace.messages.tell_saved(format!("Saved the lesson as {}", path.display()), &path);
            }
            ClassRequest::PutAway => self.replace_writer(None)?,

            ClassRequest::Answer(answers) => {
                if let (Some(notebook), Some(run)) = (class.notebook(open), &open.lesson) {
                    notebook.answer(run.number, answers);
                }
            }
            ClassRequest::Sign(name) => {
                class.student = name;
                class.notebooks.iter_mut().for_each(Notebook::note_change);
            }
            ClassRequest::Observe => {
                class.notebook(open).map_or(Ok(()), |notebook| notebook.observe(&self.gpu, open))?;
                self.workspace.messages.tell("This picture is now the step's picture in your report".to_owned());
            }
            ClassRequest::SaveReport(path) => self.save_report(path)?,

            ClassRequest::Print(which, kind, path) => {
                self.workspace.class.printing = Some(Printing::new(self.lesson(which)?, kind, path)?);
                self.workspace.class.page = None;
                // The scene would compete with the handout for the GPU.
                self.open.pacer.playing = false;
            }
            ClassRequest::DismissPage => (class.printing, class.page) = (None, None),
        }
        Ok(())
    }

    fn lesson(&mut self, which: Which) -> Result<Lesson> {
        match (which, &self.open.lesson) {
            (Which::BeingWritten, _) => self.workspace.class.writer()?.finished(),
            (Which::Open, Some(run)) => Ok(run.lesson.clone()),
            (Which::Open, None) => Err(bad_input!("No lesson is open. Choose one under Scenes and lessons")),
        }
    }

    /// The lesson that is being written gives way only once it is saved or safely in its draft.
    fn replace_writer(&mut self, writer: Option<Writer>) -> Result<()> {
        let class = &mut self.workspace.class;
        if let Some(earlier) = &mut class.writer {
            let kept = earlier.write_draft(class.folder.as_deref());
            kept.map_err(|error| error.at("Save the lesson that you are writing first, since it cannot be kept"))?;
        }
        class.calls_to_write += u32::from(writer.is_some());
        if std::mem::replace(&mut class.writer, writer).is_some_and(|earlier| earlier.has_unsaved_work()) {
            class.offer_the_newest();
        }
        if self.is_trying_lesson() {
            self.open.leave_lesson();
        }
        Ok(())
    }

    fn restore_lesson(&mut self, path: &Path) -> Result<()> {
        self.workspace.class.offer.take_if(|offer| offer.path == path);
        let draft = Draft::read(path).ok_or_else(|| bad_input!("Another window has taken that lesson. Look there"))?;
        let mut lesson = Lesson::parse_unfinished(&files::read_text(path)?, path.parent().unwrap_or(path))?;
        lesson.file = Some(PathBuf::from(&draft.heading.origin)).filter(|file| files::is_file(file));
        self.replace_writer(Some(Writer::new(lesson)))?;
        let class = &mut self.workspace.class;
        let folder = class.folder.clone();
        class.writer()?.note_change();
        // The old draft goes only once this window's own is written.
        class.writer()?.write_draft(folder.as_deref()).map(|()| draft.remove())
    }

    /// A trial shows each change at once. It ends if the steps get other numbers.
    fn revise_lesson(&mut self, revision: Revision) -> Result<()> {
        let (is_trying, renumbers) = (self.is_trying_lesson(), revision.renumbers());
        let writer = self.workspace.class.writer.get_or_insert_with(|| Writer::new(Lesson::default()));
        let takes_the_scene = matches!(revision, Revision::AddStep | Revision::TakeScene(_));
        writer.revise(revision, &self.open)?;
        if let Some(tool) = self.open.passing_tool.filter(|_| takes_the_scene) {
            self.workspace.messages.warn(&bad_input!(
                "The step starts from the beginning, without what you did with {}. To start from this moment, save a snapshot from the File menu, open it, and add that",
                tool.label
            ));
        }
        match &mut self.open.lesson {
            Some(_) if is_trying && renumbers => self.open.leave_lesson(),
            Some(run) if is_trying => {
                let earlier = std::mem::replace(&mut run.lesson, writer.lesson.tidied());
                let (earlier, step) = (&earlier.steps[run.number], &run.lesson.steps[run.number]);
                if earlier.until != step.until || earlier.expected != step.expected {
                    self.open.pacer.stop = step.until.unwrap_or(f64::INFINITY);
                    run.findings = None;
                    run.is_measuring = false;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn try_lesson(&mut self, number: usize) -> Result<()> {
        let lesson = self.lesson(Which::BeingWritten)?;
        if number < lesson.steps.len() {
            self.replace_scene(LessonRun::new(lesson, number).open(&self.gpu, TRIAL.into())?);
        }
        Ok(())
    }

    fn save_report(&mut self, path: PathBuf) -> Result<()> {
        let (lesson, class) = (self.lesson(Which::Open)?, &mut self.workspace.class);
        let student = class.student.clone();
        let Some(notebook) = class.notebook(&self.open) else { return Ok(()) };
        if !notebook.exposures.is_empty() {
            self.waiting.push(Request::Class(ClassRequest::SaveReport(path)));
            return Ok(());
        }
        notebook.lesson = lesson;
        notebook.save(&student, &path)?;
        file_manager::deliver(&path)?;
        class.page = Some(path);
        Ok(())
    }

    /// Does a frame's work on the draft, the notebooks and the handout. Returns whether another frame is needed at once.
    pub(super) fn follow_class(&mut self, elapsed: f64) -> bool {
        let class = &mut self.workspace.class;
        let mut is_report_due = false;
        for waiting in class.notebooks.iter_mut().filter_map(|notebook| notebook.waiting.as_mut()) {
            waiting.count(elapsed);
            is_report_due |= waiting.is_due();
        }
        if is_report_due {
            class.keep_reports(&mut self.workspace.messages);
        }
        if let Some(waiting) = class.writer.as_mut().and_then(|writer| writer.waiting.as_mut()) {
            waiting.count(elapsed);
            if waiting.is_due() {
                class.write_draft(&mut self.workspace.messages);
            }
        }
        self.attempt(Self::note_results);
        // The frame in which a handout ends needs another, to say so.
        let was_printing = self.workspace.class.printing.is_some();
        if let Err(error) = self.print() {
            self.workspace.messages.warn_until_dismissed(&error);
        }
        was_printing || self.workspace.class.notebooks.iter().any(|book| !book.exposures.is_empty())
    }

    /// Puts the results of a step that has just ended in the notebook.
    fn note_results(&mut self) -> Result<()> {
        let class = &mut self.workspace.class;
        if let Some(run) = self.open.lesson.as_mut().filter(|run| run.findings.is_some() && !run.is_noted) {
            run.is_noted = true;
            class.notebook(&self.open).map_or(Ok(()), |notebook| notebook.observe(&self.gpu, &mut self.open))?;
        }
        class.notebooks.iter_mut().try_for_each(Notebook::collect)
    }

    fn print(&mut self) -> Result<()> {
        let class = &mut self.workspace.class;
        let Some(mut printing) = class.printing.take() else { return Ok(()) };
        if !printing.advance(&self.gpu, PRINTING_SLICE).map_err(|error| error.at("The handout was not made"))? {
            class.printing = Some(printing);
            return Ok(());
        }
        file_manager::deliver(&printing.path)?;
        class.page = Some(printing.path);
        Ok(())
    }
}
