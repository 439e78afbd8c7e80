//! What the user can ask of the workshop.

use crate::Result;
use crate::platform::files;
use crate::session::{Loading, Opening, Session};
use crate::sims::Exercise;

pub(crate) enum WorkshopRequest {
    /// Opens or closes its panel. Edited kernels go on running while it is closed.
    Show(bool),
    /// Gives the file with this path a new text. The text is saved, but is not run yet.
    Type(String, String),
    /// Runs the edits as they now are.
    Run,
    /// Goes back to Shoal's own kernels, and keeps the user's text.
    SwitchOff,
    RestoreOriginal(String),
    /// Puts this file on disk for another editor, and says where it is.
    EditOutside(String),
    OpenExercise(&'static Exercise),
    LeaveExercise,
    UseAnswersEverywhere(bool),
    IncludeDiff(bool),
    StartRace,
    StopRace,
}

impl Session {
    pub(in crate::session) fn carry_out_in_workshop(&mut self, request: WorkshopRequest) -> Result<()> {
        let Self { gpu, workspace, open, .. } = self;
        let workshop = &mut workspace.workshop;
        match request {
            WorkshopRequest::Show(is_open) => workshop.show(is_open)?,
            WorkshopRequest::Type(file, text) => {
                workshop.folder.set_text(&file, text);
                workshop.has_untried_text = true;
            }
            WorkshopRequest::Run => {
                // Any message about the last kernels, such as that they blew up, no longer holds.
                workspace.messages.dismiss();
                workshop.switch_on()?;
            }
            WorkshopRequest::SwitchOff => workshop.switch_off(super::Power::Off),
            WorkshopRequest::RestoreOriginal(file) => {
                let backup = workshop.folder.restore_original(&file)?;
                workspace.messages.tell_saved(format!("Your version is kept as {}", backup.display()), &backup);
                workshop.submit()?;
            }
            WorkshopRequest::EditOutside(file) => {
                let path = workshop.folder.put_on_disk(&file)?;
                let text = match files::IS_THE_USERS_DISK {
                    true => format!("Open {} in your editor. Shoal runs it whenever you save it.", path.display()),
                    false => format!("Saved the kernel as {}", path.display()),
                };
                workspace.messages.tell_saved(text, &path);
            }
            WorkshopRequest::OpenExercise(exercise) => {
                let (scene, keys) = exercise.shown_scene();
                let assignments = keys.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
                let size = workspace.preferences.opening_size(gpu);
                self.loading = Some(Loading::begin(gpu, Opening { scene: scene.into(), assignments }, size));
                workshop.choose_exercise(Some(exercise))?;
            }
            WorkshopRequest::LeaveExercise => workshop.choose_exercise(None)?,
            WorkshopRequest::UseAnswersEverywhere(is_wanted) => {
                workshop.uses_answers_everywhere = is_wanted;
                workshop.submit()?;
            }
            WorkshopRequest::IncludeDiff(is_wanted) => workshop.includes_diff = is_wanted,
            WorkshopRequest::StartRace => {
                if workshop.has_untried_text {
                    workshop.switch_on()?;
                }
                workshop.work.is_race_wanted = true;
            }
            WorkshopRequest::StopRace => workshop.work.stop_race(&mut open.pacer),
        }
        Ok(())
    }
}
