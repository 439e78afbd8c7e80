//! Everything that the user can ask of a session, and what a session reports back.

use std::path::PathBuf;

use super::camera::CameraMove;
use super::capture_options::CaptureOptions;
use super::captures::{Cue, Destination};
use super::class::{ClassFile, ClassRequest};
use super::preferences::Preferences;
use super::preview::PreviewRequest;
use super::sharing::Share;
use super::sketch::SketchChange;
use super::sweeps::{ChartChange, SweepOrder};
use super::workshop::WorkshopRequest;
use crate::Error;
use crate::formats::png::Picture;
use crate::platform::folders::with_extension_of;
use crate::playback::Speed;
use crate::render::Ray;
use crate::scene::{Edit, Input};
use crate::sims::{NewValues, Thing, Tool};

/// The panels make requests while they are laid out, and the session carries them out once a frame.
pub(crate) enum Request {
    /// Sets a parameter of the scene.
    Set(&'static str, Input),
    UseTool(&'static Tool, Ray),
    AddEdit(Edit),
    /// Sets a parameter of the edit with this index.
    SetEdit(Thing, &'static str, Input),
    /// Sets some keys of a thing that is being dragged. Such requests in consecutive frames are one step of undo.
    Drag(Thing, NewValues),
    Remove(Thing),
    UndoEdit,
    RedoEdit,
    /// Inspects what lies under the ray. `None` ends the inspection.
    Probe(Option<Ray>),

    /// Plays if true, and pauses if false.
    Play(bool),
    SingleStep,
    SetSpeed(Speed),
    Restart,
    /// Goes back to the last kept moment that is not after this time.
    Rewind(f64),
    /// Starts a second run beside the first, or ends it.
    SplitOrJoin,
    /// Gives the controls to the other of two runs.
    ControlTheOther,
    GoToLessonStep(usize),
    LeaveLesson,
    /// Writes a lesson, answers one, or prints one.
    Class(ClassRequest),

    MoveCamera(CameraMove),
    /// Turns the drawing of the picture on or off.
    SetDrawing(bool),

    /// Asks the user to choose a file.
    Ask(Question),
    /// Opens a file, a built-in scene or lesson, or a link.
    Open(PathBuf),
    /// Crops, corrects, starts or cancels the terrain that is being previewed.
    Preview(PreviewRequest),
    CopyLink,
    Save(PathBuf),
    SaveSnapshot(PathBuf),
    SaveFields,
    CopyLessons,
    /// Stops offering the unsaved work that is kept in this file.
    HideOffer(PathBuf),

    ShowLab(bool),
    StartSweep(Box<SweepOrder>),
    /// Runs every ready-made experiment of the simulation with this name.
    StartReport(&'static str),
    CancelSweep,
    ChangeChart(ChartChange),
    /// Writes the lab's results or its chart.
    Export(PathBuf),

    /// Edits, runs or times kernels.
    Workshop(WorkshopRequest),

    /// Changes what is drawn over the picture.
    Sketch(SketchChange),
    /// Copies or saves a chart, or shows where something was saved.
    Share(Share),
    Screenshot(Destination),
    Record(Cue),
    SetCaptureOptions(CaptureOptions),

    SetPreferences(Preferences),
    CheckAdapter,
    CloseCheck,
    /// Tells the user why something that they typed cannot be used.
    Refuse(Error),
    DismissMessage,
}

impl Request {
    /// Whether the request opens or saves something. While an offline film owns the run, such a request waits.
    pub(super) fn concerns_files(&self) -> bool {
        matches!(
            self,
            Self::Open(_) | Self::Ask(_) | Self::Save(_) | Self::SaveSnapshot(_) | Self::SaveFields | Self::Export(_)
        ) || matches!(self, Self::Class(request) if request.concerns_files())
    }

    /// Whether the request changes the run that the user was looking at. Such a request is dropped while an offline
    /// film owns that run, and once an earlier request of the same frame has replaced it.
    pub(super) fn changes_the_run(&self) -> bool {
        self.replaces_the_run()
            || matches!(
                self,
                Self::Set(..)
                    | Self::UseTool(..)
                    | Self::AddEdit(_)
                    | Self::SetEdit(..)
                    | Self::Drag(..)
                    | Self::Remove(_)
                    | Self::RedoEdit
                    | Self::UndoEdit
                    | Self::Probe(_)
                    | Self::Restart
                    | Self::SplitOrJoin
                    | Self::CheckAdapter
            )
    }

    pub(super) fn replaces_the_run(&self) -> bool {
        matches!(self, Self::GoToLessonStep(_) | Self::Rewind(_) | Self::ControlTheOther)
            || matches!(self, Self::Class(request) if request.replaces_the_run())
    }
}

/// Something that has happened in the session, and that the panels must follow.
pub(crate) enum Event {
    /// Another scene, or another step of a lesson, has been opened.
    SceneReplaced,
    /// Simulated time has gone back to zero.
    Restarted,
    /// The controls now change the other of two runs.
    RunsSwapped,
    FileWanted(Question),
    /// This screenshot belongs on the clipboard.
    PictureCopied(Picture),
    /// This link belongs on the clipboard.
    LinkCopied(String),
}

/// What a file is wanted for.
pub(crate) enum Question {
    Open,
    /// To save the scene in. The text is a name to suggest.
    Save(String),
    /// To save a snapshot in. The text is a name to suggest.
    Snapshot(String),
    /// As the value of a parameter of the scene, or of the edit with this index.
    Key(Option<usize>, &'static str),
    /// Benchmark results to add to the chart.
    Results,
    /// To export to. The text is a name to suggest, and its extension says what to write.
    Export(String),
    /// A lesson, a handout or a report.
    Class(ClassFile),
}

impl Question {
    /// The request to make once the user has chosen this file.
    pub(crate) fn answered_with(&self, path: PathBuf) -> Request {
        match self {
            Self::Open | Self::Results => Request::Open(path),
            Self::Save(_) => Request::Save(path),
            Self::Snapshot(_) => Request::SaveSnapshot(path),
            Self::Key(None, key) => Request::Set(key, Input::Typed(path.to_string_lossy().into_owned())),
            Self::Key(Some(edit), key) => {
                Request::SetEdit(Thing::Edit(*edit), key, Input::Typed(path.to_string_lossy().into_owned()))
            }
            Self::Export(suggested) => Request::Export(with_extension_of(path, suggested)),
            Self::Class(file) => Request::Class(file.answered_with(path)),
        }
    }
}
