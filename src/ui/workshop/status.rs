//! The cards under the picture: an error, the verdict of the check, and the times.

use egui::{Color32, ProgressBar, RichText, Ui};
use lucide_icons::Icon;

use super::{ask, course, files, times};
use crate::gpu::CompileError;
use crate::session::{Activity, Power, Problem, Workshop, WorkshopRequest};
use crate::ui::buttons::IconButton;
use crate::ui::state::PanelContext;
use crate::ui::{fonts, theme, widgets};
use crate::words::grouped;
use crate::workshop::{Differences, Verdict};

/// How a state of the edits is shown.
pub(super) struct Sign {
    pub(super) icon: Icon,
    pub(super) colour: Color32,
    pub(super) headline: String,
}

impl Sign {
    pub(super) fn new(icon: Icon, colour: Color32, headline: impl Into<String>) -> Self {
        Self { icon, colour, headline: headline.into() }
    }

    /// The sign of the edits that are running, if there are any.
    pub(super) fn of_check(ui: &Ui, workshop: &Workshop) -> Option<Self> {
        let waiting = |headline| Self::new(Icon::Hourglass, ui.visuals().weak_text_color(), headline);
        let Some(verdict) = &workshop.verdict else {
            return workshop.runs_edits().then(|| waiting("Checking against the reference"));
        };
        let (icon, colour) = match verdict {
            Verdict::Agrees(_) => (Icon::CircleCheck, theme::success(ui)),
            Verdict::Differs(..) | Verdict::Stopped(_) => (Icon::CircleX, theme::warning(ui)),
            Verdict::Unchecked(_) => (Icon::CircleQuestionMark, theme::accent(ui)),
        };
        Some(Self::new(icon, colour, verdict.headline()))
    }

    pub(super) fn of_problem(ui: &Ui, problem: &Problem) -> Self {
        let headline = match problem {
            Problem::DoesNotCompile(CompileError { place, .. }) => {
                format!("{}:{} does not compile", place.file.rsplit('/').next().unwrap_or_default(), place.line)
            }
            Problem::Other(_) => "Your edited kernels are not running".to_owned(),
        };
        Self::new(Icon::TriangleAlert, theme::warning(ui), headline)
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        widgets::icon(ui, self.icon, 18.0, self.colour);
        ui.label(fonts::bold_text(&self.headline, fonts::BODY));
    }

    /// A card with this sign, `actions` beside it, and `body` below it.
    pub(super) fn card<T>(&self, ui: &mut Ui, actions: impl FnOnce(&mut Ui) -> T, body: impl FnOnce(&mut Ui)) -> T {
        let fill = ui.visuals().window_fill.lerp_to_gamma(self.colour, 0.07);
        let card = theme::card(ui).fill(fill).stroke((1.0, theme::edge(ui).color.lerp_to_gamma(self.colour, 0.6)));
        let contents = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            let (_, answer) = egui::Sides::new().shrink_left().truncate().show(ui, |ui| self.show(ui), actions);
            body(ui);
            answer
        };
        card.show(ui, contents).inner
    }
}

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, file: &str) {
    let workshop = &cx.session.workspace.workshop;
    if show_if_switched_off(ui, cx) {
        return;
    }
    files::offer_to_run(ui, cx, file);
    let busy = |headline| Sign::new(Icon::Hourglass, ui.visuals().weak_text_color(), headline);
    match (&workshop.problem, workshop.work.activity()) {
        (Some(problem), _) => show_problem(ui, cx, problem),
        (None, Some(Activity::Compiling)) => busy("Compiling").card(ui, |_| (), |_| ()),
        (None, Some(Activity::Checking(done))) => {
            busy("Running, and checking against the reference").card(ui, |_| (), bar(done))
        }
        (None, Some(Activity::Racing(done))) => busy("Timing each version in turn").card(ui, |_| (), bar(done)),
        (None, _) => show_verdict(ui, cx),
    }
}

fn bar(fraction: f32) -> impl FnOnce(&mut Ui) {
    move |ui| {
        ui.visuals_mut().extreme_bg_color = theme::edge(ui).color;
        ui.add(ProgressBar::new(fraction).desired_height(6.0).fill(theme::accent(ui))).accessible_name("Progress");
    }
}

/// Returns whether the edited kernels are switched off.
pub(super) fn show_if_switched_off(ui: &mut Ui, cx: &mut PanelContext<'_>) -> bool {
    let why = match cx.session.workspace.workshop.power {
        Power::Unused | Power::On => return false,
        Power::Off => "Shoal's own kernels are running. Your text is kept.",
        Power::OffAfterCrash => {
            "The GPU or Shoal stopped while they were running. Your text is kept. Look for a loop that never ends before you \
             switch them on."
        }
    };
    let sign = Sign::new(Icon::PowerOff, theme::accent(ui), "Your kernels are switched off");
    if sign.card(ui, |ui| ui.button("Switch on").clicked(), |ui| _ = ui.label(why)) {
        ask(cx, WorkshopRequest::Run);
    }
    true
}

fn show_problem(ui: &mut Ui, cx: &mut PanelContext<'_>, problem: &Problem) {
    let (message, error) = match problem {
        Problem::DoesNotCompile(error) => (RichText::new(&error.message).monospace(), Some(error)),
        Problem::Other(cause) => (RichText::new(format!("{cause}.")), None),
    };
    let body = |ui: &mut Ui| {
        ui.add(egui::Label::new(message).selectable(true));
        ui.weak("The last good kernels are still running.");
    };
    let go_to_line = |ui: &mut Ui| error.filter(|_| ui.button("Go to the line").clicked());
    if let Some(error) = Sign::of_problem(ui, problem).card(ui, go_to_line, body) {
        cx.state.workshop.go_to(error);
    }
}

fn show_verdict(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let workshop = &cx.session.workspace.workshop;
    let Some((sign, verdict)) = Sign::of_check(ui, workshop).zip(workshop.verdict.as_ref()) else {
        if !workshop.runs_edits() {
            ui.weak("Shoal's own kernels are running. Change the code, and press Run.");
        }
        return;
    };
    let next = workshop.exercise.filter(|_| verdict.has_passed()).and_then(course::next_after);
    let go_on =
        |ui: &mut Ui| next.filter(|_| ui.add(IconButton::new(Icon::ChevronRight, "Go on").low().framed()).clicked());
    let body = |ui: &mut Ui| {
        // The times need the room.
        if workshop.race.is_some() {
            return;
        }
        let is_skeleton =
            workshop.exercise.is_some_and(|exercise| !workshop.folder.is_changed(exercise.files.skeleton));
        if is_skeleton {
            ui.label("This is still the skeleton. Fill it in, and press Run.");
        } else {
            verdict.details().into_iter().for_each(|sentence| _ = ui.label(sentence));
        }
        if let Some(differences) = workshop.work.differences() {
            show_differences(ui, cx, differences);
        }
        if matches!(verdict, Verdict::Differs(..)) && workshop.exercise.is_none() {
            ui.weak("You may change the model on purpose. Its results carry this label.");
        }
    };
    if let Some(next) = sign.card(ui, go_on, body) {
        course::open(cx, next);
    }
    if let Some(race) = &workshop.race {
        times::show(ui, workshop, race);
    }
}

/// Says how much of the scene differs, and lets the user hide the rings that mark it.
fn show_differences(ui: &mut Ui, cx: &mut PanelContext<'_>, differences: &Differences) {
    let items = cx.session.playback().simulation().items_name();
    if differences.differing == 0 {
        ui.weak(format!("In this scene none of the {items} differed, so nothing is marked."));
        return;
    }
    let [differing, compared] = [differences.differing, differences.compared].map(|count| grouped(count as u64));
    let mut is_shown = !cx.state.workshop.hides_marks;
    let label = format!("Mark what differs in this scene: {differing} of {compared} {items}");
    ui.checkbox(&mut is_shown, label)
        .on_hover_text("Rings show where one step gave another result than Shoal's own kernels.");
    cx.state.workshop.hides_marks = !is_shown;
}
