//! What the window draws in each frame, and how it gets from one device to the next.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::{Fullscreen, Window};

use super::crash_marker::CrashMarker;
use super::launch::Launch;
use super::surface::{Choice, Failures, Graphics};
use super::system::{self, Frame};
use crate::error::failure;
use crate::gpu::{Gpu, GpuOptions, Tier, full_name};
use crate::platform::dialogs::Desktop;
use crate::platform::folders;
use crate::render::new_context;
use crate::session::{Opening, Request, Session, recovery};
use crate::ui::{App, SuspendedApp, theme};
use crate::{Error, Result};

pub(super) const TITLE: &str = "Shoal";
/// How soon to try again when the surface had no texture to give, and how often progress is drawn.
const RETRY: Duration = Duration::from_millis(50);
/// A driver may take this long to come back after sleep or a reset.
const PATIENCE: Duration = Duration::from_secs(30);
/// A start has gone well once its scene has been shown for so many frames.
const FRAMES_OF_A_START: u32 = 3;

enum Phase {
    Launching(Box<Launch>),
    Running(Box<App>),
    BetweenDevices(Box<SuspendedApp>),
    /// Only while one of the others turns into the next.
    Changing,
}

#[derive(Clone, Copy)]
struct Loss {
    when: Instant,
    /// Of the adapter that was lost.
    tier: Tier,
    follows_another: bool,
}

pub(super) struct Display {
    phase: Phase,
    /// None at first, and from the loss of a device until there is another.
    pub(super) graphics: Option<Graphics>,
    pub(super) input: egui_winit::State,
    pub(super) window: Arc<Window>,
    connection: OwnedDisplayHandle,
    options: GpuOptions,
    /// What the preferences said when the graphics were made.
    preferred: Choice,
    /// The adapters that have been tried in vain since a scene last ran.
    failures: Failures,
    /// Until the first scene has been shown.
    crash_marker: Option<CrashMarker>,
    frames_shown: u32,
    loss: Option<Loss>,
    last_frame: Instant,
    /// What the title bar says of the scene.
    title: String,
    pub(super) is_hidden: bool,
    /// Whether Shoal last asked for the full screen, and whether the system last said that the window has it.
    asked_for_full_screen: bool,
    had_full_screen: bool,
}

/// Such as "Break the dam * - Shoal", where the star marks unsaved changes. X11 takes no control characters in a title.
fn title_of(session: &Session) -> String {
    let star = if session.workspace.unsaved.has_changes() { " *" } else { "" };
    format!("{}{star} - {TITLE}", session.open.title().replace(char::is_control, " "))
}

impl Display {
    /// What turns the window's events into egui's input.
    pub(super) fn input_of(window: &Window) -> egui_winit::State {
        let context = new_context();
        theme::apply(&context);
        egui_winit::State::new(context, egui::ViewportId::ROOT, window, Some(window.scale_factor() as f32), None, None)
    }

    pub(super) fn new(
        window: Arc<Window>,
        input: egui_winit::State,
        connection: OwnedDisplayHandle,
        opening: Opening,
        options: GpuOptions,
    ) -> Self {
        let folder = folders::settings();
        let crash_marker = folder.as_deref().map(CrashMarker::in_folder).unwrap_or_default();
        let launch = Launch::new(opening, folder, options.kernel_folder(), crash_marker.follows_a_crash());
        Self {
            preferred: Choice::of(launch.preferences()),
            phase: Phase::Launching(Box::new(launch)),
            graphics: None,
            input,
            window,
            connection,
            options,
            failures: Failures::default(),
            crash_marker: Some(crash_marker),
            frames_shown: 0,
            loss: None,
            last_frame: Instant::now(),
            title: String::new(),
            is_hidden: false,
            asked_for_full_screen: false,
            had_full_screen: false,
        }
    }

    pub(super) fn wants_to_quit(&self) -> bool {
        let is_quit = |event: &egui::Event| matches!(event, egui::Event::Key { key: egui::Key::Q, modifiers, .. } if modifiers.command);
        self.input.egui_input().events.iter().any(is_quit)
    }

    /// Before the window closes, acts on the input that came since the last frame, and keeps the unsaved work.
    pub(super) fn finish(&mut self) {
        let Phase::Running(app) = &mut self.phase else { return };
        let input = self.input.take_egui_input(&self.window);
        self.input.egui_ctx().run_ui(input, |ui| app.show(ui)).textures_delta.clear();
        app.session.gpu.clone().unless_lost(|| app.finish()).ok();
    }

    /// Opens a file or a link that the system has handed to Shoal.
    pub(super) fn open(&mut self, file: PathBuf) {
        match &mut self.phase {
            Phase::Launching(launch) => launch.open_instead(file),
            Phase::Running(app) => app.requests.push(Request::Open(file)),
            Phase::BetweenDevices(_) | Phase::Changing => {}
        }
    }

    /// Has the next start try another back end, unless this one has already gone well.
    pub(super) fn note_a_crash(&mut self) {
        if let Some(marker) = self.crash_marker.take() {
            marker.leave_as_crashed();
        }
    }

    /// Saves the scene that `error` is about to end, if there is one, and adds where.
    pub(super) fn rescue(&mut self, error: Error) -> Error {
        match &self.phase {
            Phase::Running(app) => {
                let error = recovery::rescue(&app.session, error);
                self.note_a_crash();
                error
            }
            Phase::BetweenDevices(suspended) => suspended.rescue(error),
            Phase::Launching(_) | Phase::Changing => error,
        }
    }

    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "only a page can go without warning"))]
    pub(super) fn has_unkept_work(&self) -> bool {
        matches!(&self.phase, Phase::Running(app) if app.session.has_unkept_work())
    }

    /// Whether a sweep or a capture is under way.
    pub(super) fn has_jobs(&self) -> bool {
        matches!(&self.phase, Phase::Running(app) if app.session.has_jobs())
    }

    /// Advances those without drawing.
    pub(super) fn work_on_jobs(&mut self) {
        if let Phase::Running(app) = &mut self.phase {
            // The next frame finds that the device is lost.
            app.session.gpu.clone().unless_lost(|| app.session.work_on_jobs()).ok();
        }
    }

    /// Draws a frame, on a new device if need be, and says how soon the next is wanted.
    pub(super) fn frame(&mut self) -> Result<Duration> {
        let Some(mut graphics) = self.graphics.take() else { return self.find_graphics() };
        let gpu = graphics.gpu.clone();
        if let Phase::Running(_) = self.phase {
            let drawn = gpu.unless_lost(|| self.draw(&mut graphics)).flatten();
            if !self.suspend_if_the_device_must_go(&gpu) {
                self.graphics = Some(graphics);
                return drawn;
            }
        } else {
            match gpu.unless_lost(|| self.start_session(&mut graphics)).flatten() {
                Ok(delay) => {
                    self.graphics = Some(graphics);
                    return Ok(delay);
                }
                // The scene is at fault, and another adapter would not mend it.
                Err(error @ Error::Input(_)) if matches!(self.phase, Phase::Launching(_)) => return Err(error),
                Err(error) => self.failures.add(&gpu.info, error),
            }
            if let Phase::Launching(launch) = &mut self.phase {
                launch.let_go_of_the_device();
            }
        }
        // A window has one surface at a time.
        gpu.unless_lost(|| drop(graphics)).ok();
        Ok(Duration::ZERO)
    }

    /// That is when it has been lost, or the user has chosen another adapter.
    fn suspend_if_the_device_must_go(&mut self, gpu: &Gpu) -> bool {
        let Phase::Running(app) = &self.phase else { return false };
        let preferred = Choice::of(&app.session.workspace.preferences);
        if gpu.is_lost() {
            let follows_another = self.loss.is_some_and(|earlier| earlier.when.elapsed() < PATIENCE);
            self.loss = Some(Loss { when: Instant::now(), tier: Tier::of(&gpu.info), follows_another });
            system::set_title(&self.window, "Shoal is waiting for the graphics driver");
        } else if preferred != self.preferred {
            self.preferred = preferred;
            self.options.adapter = None;
            self.loss = None;
        } else {
            return false;
        }
        if let Phase::Running(app) = std::mem::replace(&mut self.phase, Phase::Changing) {
            self.phase = Phase::BetweenDevices(Box::new(app.suspend()));
        }
        true
    }

    /// Opens the best adapter that has not failed. After a loss, a slower one is taken only once the lost one has had
    /// time to come back.
    fn find_graphics(&mut self) -> Result<Duration> {
        let awaited = self.loss.filter(|loss| loss.when.elapsed() < PATIENCE).map(|loss| loss.tier);
        let back_ends = match &self.crash_marker {
            Some(marker) => marker.candidates(self.preferred.back_end),
            None => self.preferred.back_end.map(Some).into_iter().chain([None]).collect(),
        };
        let mut found = Err(failure!("there is no back end for this system"));
        for back_end in back_ends {
            if let Some(marker) = &mut self.crash_marker {
                marker.note(back_end);
            }
            let choice = Choice { back_end, slowest: awaited, ..self.preferred.clone() };
            found = Graphics::new(&self.window, self.connection.clone(), &self.options, &choice, &mut self.failures);
            if found.is_ok() {
                break;
            }
        }
        let mut graphics = match found {
            Ok(graphics) => graphics,
            Err(_) if awaited.is_some() => {
                self.failures = Failures::default();
                return Ok(10 * RETRY);
            }
            Err(error) => return Err(self.failures.final_error().unwrap_or(error)),
        };
        if self.input.egui_ctx().cumulative_frame_nr() > 0 {
            graphics.renderer.take_glyphs(&graphics.gpu, self.input.egui_ctx());
        }
        self.input.set_max_texture_side(graphics.gpu.limits.max_texture_dimension_2d as usize);
        self.graphics = Some(graphics);
        Ok(Duration::ZERO)
    }

    /// Goes on with starting the first session, or the suspended one, on a device that has none yet.
    fn start_session(&mut self, graphics: &mut Graphics) -> Result<Duration> {
        let mut app = match &mut self.phase {
            Phase::Launching(_) => {
                self.draw_progress(graphics)?;
                let Phase::Launching(launch) = &mut self.phase else { return Ok(RETRY) };
                let desktop = Desktop { window: Some(self.window.clone()) };
                let Some(app) = launch.advance(graphics, desktop, &self.failures)? else { return Ok(RETRY) };
                self.preferred = Choice::of(&app.session.workspace.preferences);
                app
            }
            Phase::BetweenDevices(suspended) => {
                let restarted = suspended.restart(&graphics.gpu, &mut graphics.renderer)?;
                let Phase::BetweenDevices(suspended) = std::mem::replace(&mut self.phase, Phase::Changing) else {
                    return Ok(RETRY);
                };
                let (mut app, outcome) = suspended.resume(&graphics.gpu, restarted);
                self.tell_of_the_move(&mut app.session, &outcome);
                app
            }
            Phase::Running(_) | Phase::Changing => return Ok(RETRY),
        };
        app.state.adapters.clone_from(&graphics.adapters);
        self.phase = Phase::Running(Box::new(app));
        self.failures = Failures::default();
        self.last_frame = Instant::now();
        self.title.clear();
        Ok(Duration::ZERO)
    }

    fn tell_of_the_move(&self, session: &mut Session, outcome: &str) {
        let now_using = full_name(&session.gpu.info);
        let warning = match self.loss {
            Some(Loss { follows_another: true, .. }) => {
                session.open.pacer.halt();
                Some(failure!(
                    "The graphics device was lost again. Shoal is now using {now_using}. {outcome} It is paused: try a smaller size."
                ))
            }
            Some(_) => Some(failure!(
                "The graphics device was lost, as it may be after sleep. Shoal is now using {now_using}. {outcome}"
            )),
            None => self.failures.notice(&now_using).map(|notice| failure!("{notice} {outcome}")),
        };
        match warning {
            Some(warning) => session.workspace.messages.warn_until_dismissed(&warning),
            None => session.workspace.messages.tell(format!("Shoal is now using {now_using}. {outcome}")),
        }
    }

    /// The texture to draw this frame to and the input since the last, unless the window cannot be drawn now.
    fn begin_frame(&mut self, graphics: &mut Graphics, vsync: bool) -> Result<Option<(Frame, egui::RawInput)>> {
        let Some(target) = (!self.is_hidden).then(|| graphics.acquire(vsync)).transpose()?.flatten() else {
            return Ok(None);
        };
        let mut input = self.input.take_egui_input(&self.window);
        // The window may have changed size since the texture was made; the UI must fit the texture.
        let points = egui::vec2(target.texture.width() as f32, target.texture.height() as f32)
            / egui_winit::pixels_per_point(self.input.egui_ctx(), &self.window);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        Ok(Some((target, input)))
    }

    fn draw_progress(&mut self, graphics: &mut Graphics) -> Result<()> {
        let (Some((target, input)), Phase::Launching(launch)) = (self.begin_frame(graphics, true)?, &self.phase) else {
            return Ok(());
        };
        let (Graphics { gpu, renderer, .. }, context) = (&mut *graphics, self.input.egui_ctx().clone());
        let mut output = context.run_ui(input, |ui| launch.show(ui, gpu));
        system::obey(&mut self.input, &self.window, std::mem::take(&mut output.platform_output));
        let view = || target.texture.create_view(&Default::default());
        let painted = gpu.unless_lost(|| renderer.draw(gpu, &context, &mut output, &view(), None));
        output.textures_delta.clear();
        painted.map(|()| graphics.present(target))
    }

    fn draw(&mut self, graphics: &mut Graphics) -> Result<Duration> {
        let vsync = matches!(&self.phase, Phase::Running(app) if app.state.vsync);
        let frame = self.begin_frame(graphics, vsync)?;
        self.follow_full_screen();
        let Phase::Running(app) = &mut self.phase else { return Ok(RETRY) };
        let Some((target, input)) = frame else {
            app.session.keep_work_now();
            return Ok(if app.session.work_on_jobs() { Duration::from_millis(1) } else { RETRY });
        };
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let context = self.input.egui_ctx().clone();
        let mut output = context.run_ui(input, |ui| app.show(ui));
        system::obey(&mut self.input, &self.window, std::mem::take(&mut output.platform_output));
        // Caught here, since a surface's texture is not given back while a panic unwinds.
        let is_busy = graphics.gpu.unless_lost(|| {
            let is_busy = app.update(elapsed.as_secs_f64(), &mut graphics.renderer);
            let view = target.texture.create_view(&Default::default());
            app.paint(&context, &mut output, &mut graphics.renderer, &view);
            is_busy
        });
        output.textures_delta.clear();
        let is_busy = is_busy? || app.session.has_jobs() || app.state.is_presenting != self.asked_for_full_screen;
        graphics.present(target);
        let title = title_of(&app.session);
        if title != self.title {
            system::set_title(&self.window, &title);
            self.title = title;
        }
        self.frames_shown = self.frames_shown.saturating_add(1);
        // From here on, a hang would be the doing of the edited kernels, and not of the back end.
        let runs_edits = app.session.workspace.workshop.runs_edits();
        self.crash_marker.take_if(|_| self.frames_shown >= FRAMES_OF_A_START || runs_edits);

        let root = output.viewport_output.get(&egui::ViewportId::ROOT);
        Ok(if is_busy { Duration::ZERO } else { root.map_or(Duration::MAX, |viewport| viewport.repaint_delay) })
    }

    /// Presenting takes the full screen. It ends when the user leaves that by the system's means, such as a Mac's green
    /// button.
    fn follow_full_screen(&mut self) {
        let Phase::Running(app) = &mut self.phase else { return };
        let has_full_screen = self.window.fullscreen().is_some();
        if std::mem::replace(&mut self.had_full_screen, has_full_screen)
            && !has_full_screen
            && self.asked_for_full_screen
        {
            app.state.is_presenting = false;
        }
        if std::mem::replace(&mut self.asked_for_full_screen, app.state.is_presenting) != app.state.is_presenting {
            self.window.set_fullscreen(app.state.is_presenting.then_some(Fullscreen::Borderless(None)));
        }
    }
}
