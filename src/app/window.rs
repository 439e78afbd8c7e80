//! The winit window, and when frames are drawn.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui_winit::accesskit_winit;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy, OwnedDisplayHandle};
use winit::window::{Fullscreen, Window, WindowId};

use super::graphics::{Choice, Graphics};
use super::preferences::{Preferences, Store};
use super::session::{MESSAGE_TIME, Session};
use super::start::{Start, back_end_named};
use super::{Opening, heaps, theme};
use crate::error::failure;
use crate::gpu::{Class, GpuOptions, full_name};
use crate::render::new_context;
use crate::{Error, Result};

/// How soon to try again when the surface had no texture to give, or the machine no device.
const RETRY: Duration = Duration::from_millis(50);
/// A driver may take this long to come back after sleep or a reset.
const PATIENCE: Duration = Duration::from_secs(30);
/// A start has gone well once it has shown so many frames.
const FRAMES_OF_A_START: u64 = 3;

/// Opens the window, and returns when it has been closed.
pub(crate) fn open(opening: Opening, options: GpuOptions) -> Result<()> {
    heaps::keep_one();
    let event_loop = EventLoop::with_user_event().build().map_err(|cause| {
        log::info!("{cause}");
        failure!("cannot open a window: there is no display, or its libraries are missing. Without one, try: shoal run boids --screenshot boids.png")
    })?;
    let mut shell =
        Shell { opening, options, screen_reader: event_loop.create_proxy(), display: None, outcome: Ok(()) };
    event_loop.run_app(&mut shell).map_err(|cause| failure!("the window system failed: {cause}"))?;
    shell.outcome
}

struct Shell {
    opening: Opening,
    options: GpuOptions,
    screen_reader: EventLoopProxy<accesskit_winit::Event>,
    display: Option<Display>,
    outcome: Result<()>,
}

impl ApplicationHandler<accesskit_winit::Event> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.display.is_none() {
            self.outcome = Display::new(event_loop, self).map(|display| self.display = Some(display));
        }
        if self.outcome.is_err() {
            event_loop.exit();
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(display)) = (cause, &self.display) {
            event_loop.set_control_flow(ControlFlow::Wait);
            display.window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(display) = self.display.as_mut().filter(|_| !event_loop.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if display.wants_to_quit() => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let frame = catch_unwind(AssertUnwindSafe(|| display.frame()));
                match frame.unwrap_or_else(|panic| Err(Error::of_panic(&*panic))) {
                    Ok(Duration::ZERO) => display.window.request_redraw(),
                    Ok(delay) => event_loop.set_control_flow(ControlFlow::wait_duration(delay)),
                    Err(error) => {
                        display.start.take().into_iter().for_each(Start::leave_as_crashed);
                        self.outcome = Err(display.session.rescue(error));
                        event_loop.exit();
                    }
                }
            }
            WindowEvent::Occluded(is_hidden) => {
                display.is_hidden = is_hidden;
                display.window.request_redraw();
            }
            event => {
                if display.input.on_window_event(&display.window, &event).repaint {
                    display.window.request_redraw();
                }
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, event: accesskit_winit::Event) {
        let Some(Display { input, window, .. }) = &mut self.display else { return };
        match event.window_event {
            accesskit_winit::WindowEvent::InitialTreeRequested => input.egui_ctx().enable_accesskit(),
            accesskit_winit::WindowEvent::ActionRequested(request) => input.on_accesskit_action_request(request),
            accesskit_winit::WindowEvent::AccessibilityDeactivated => input.egui_ctx().disable_accesskit(),
        }
        window.request_redraw();
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface and the clipboard must go before the connection to the display does.
        self.display = None;
    }
}

struct Display {
    session: Session,
    /// None from the loss of a device until there is another.
    graphics: Option<Graphics>,
    input: egui_winit::State,
    window: Arc<Window>,
    connection: OwnedDisplayHandle,
    options: GpuOptions,
    /// What the preferences said when the graphics were made.
    preferred: Choice,
    /// Until the first frames have been shown.
    start: Option<Start>,
    /// When the device was last lost, and whether that was soon after another loss.
    loss: Option<(Instant, bool)>,
    last_frame: Instant,
    is_hidden: bool,
    is_full_screen: bool,
}

fn choice_in(preferences: &Preferences) -> Choice {
    Choice { back_end: preferences.back_end.as_deref().and_then(back_end_named), adapter: preferences.adapter.clone() }
}

fn create_window(event_loop: &ActiveEventLoop) -> Result<Arc<Window>> {
    let screen = event_loop.primary_monitor().map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    let size = screen.map_or(LogicalSize::new(1280.0, 720.0), |screen| {
        LogicalSize::new((0.92 * screen.width).min(1600.0), (0.88 * screen.height).min(900.0))
    });
    // Screen readers must be told of it before it is first shown.
    let attributes = Window::default_attributes().with_title("Shoal").with_inner_size(size).with_visible(false);
    event_loop.create_window(attributes).map(Arc::new).map_err(|cause| failure!("cannot open a window: {cause}"))
}

impl Display {
    fn new(event_loop: &ActiveEventLoop, Shell { opening, options, screen_reader, .. }: &Shell) -> Result<Self> {
        let (folder, mut store) = (Store::folder_of_user(), Store::default());
        let was_read = folder.as_ref().map_or(Ok(()), |folder| store.open(folder.join("preferences.toml")));
        let mut start = folder.as_deref().map(Start::in_folder).unwrap_or_default();
        let (window, connection) = (create_window(event_loop)?, event_loop.owned_display_handle());

        let usual = choice_in(&store.stored);
        let mut opened = Err(failure!("there is no back end for this system"));
        for back_end in start.candidates(usual.back_end) {
            start.note(back_end);
            opened = Graphics::new(&window, connection.clone(), options, &Choice { back_end, ..usual.clone() })
                .and_then(|mut graphics| Ok((Session::new(&graphics.gpu, opening, &mut graphics.renderer)?, graphics)));
            if opened.is_ok() {
                break;
            }
        }
        let (mut session, graphics) = opened?;
        session.adapters.clone_from(&graphics.adapters);
        session.keep_preferences_in(store);
        if start.follows_a_crash() {
            // Software is worth one start, and no more.
            let (info, is_software) = (&graphics.gpu.info, graphics.gpu.class() == Class::Software);
            session.preferences.back_end = (!is_software).then(|| info.backend.to_str().to_owned());
            let notice = failure!(
                "The last start did not finish, so Shoal is using {}. To go back, choose View, Graphics adapter, The fastest.",
                full_name(info)
            );
            session.warn(&notice, f64::INFINITY);
        }
        was_read.unwrap_or_else(|error| session.warn(&error, MESSAGE_TIME));

        let context = new_context();
        theme::apply(&context);
        let (scale, largest_texture) = (window.scale_factor() as f32, graphics.gpu.limits.max_texture_dimension_2d);
        let root = egui::ViewportId::ROOT;
        let mut input =
            egui_winit::State::new(context, root, &window, Some(scale), None, Some(largest_texture as usize));
        input.init_accesskit(event_loop, &window, screen_reader.clone());
        window.set_visible(true);
        window.request_redraw();
        Ok(Self {
            preferred: choice_in(&session.preferences),
            session,
            graphics: Some(graphics),
            input,
            window,
            connection,
            options: options.clone(),
            start: Some(start),
            loss: None,
            last_frame: Instant::now(),
            is_hidden: false,
            is_full_screen: false,
        })
    }

    fn wants_to_quit(&self) -> bool {
        let is_quit = |event: &egui::Event| matches!(event, egui::Event::Key { key: egui::Key::Q, modifiers, .. } if modifiers.command);
        self.input.egui_input().events.iter().any(is_quit)
    }

    /// Draws a frame, on a new device if need be, and says how soon the next is wanted.
    fn frame(&mut self) -> Result<Duration> {
        let Some(mut graphics) = self.graphics.take() else { return self.renew_graphics() };
        let gpu = graphics.gpu.clone();
        let drawn = gpu.unless_lost(|| self.draw(&mut graphics)).flatten();
        let preferred = choice_in(&self.session.preferences);
        if gpu.is_lost() {
            let is_repeat = self.loss.is_some_and(|(earlier, _)| earlier.elapsed() < PATIENCE);
            self.loss = Some((Instant::now(), is_repeat));
        } else if preferred != self.preferred {
            (self.preferred, self.options.adapter, self.loss) = (preferred, None, None);
        } else {
            self.graphics = Some(graphics);
            return drawn;
        }
        // A window has one surface at a time.
        gpu.unless_lost(|| drop(graphics)).ok();
        Ok(Duration::ZERO)
    }

    fn renew_graphics(&mut self) -> Result<Duration> {
        let renewed = Graphics::new(&self.window, self.connection.clone(), &self.options, &self.preferred);
        let mut graphics = match (renewed, self.loss) {
            (Err(_), Some((when, _))) if when.elapsed() < PATIENCE => return Ok(10 * RETRY),
            (renewed, _) => renewed?,
        };
        graphics.renderer.take_glyphs(&graphics.gpu, self.input.egui_ctx());
        self.input.set_max_texture_side(graphics.gpu.limits.max_texture_dimension_2d as usize);
        self.session.adapters.clone_from(&graphics.adapters);
        let Graphics { gpu, renderer, .. } = self.graphics.insert(graphics);
        let outcome = self.session.move_to(gpu, renderer)?;
        match self.loss {
            None => self.session.tell(format!("Shoal is now using {}. {outcome}", full_name(&gpu.info))),
            Some((_, false)) => self
                .session
                .warn(&failure!("The graphics device was lost, as it may be after sleep. {outcome}"), f64::INFINITY),
            Some((_, true)) => {
                self.session.pacer.halt();
                self.session.warn(
                    &failure!("The graphics device was lost again. {outcome} It is paused: try a smaller size."),
                    f64::INFINITY,
                );
            }
        }
        Ok(Duration::ZERO)
    }

    fn draw(&mut self, graphics: &mut Graphics) -> Result<Duration> {
        let Some(target) = (!self.is_hidden).then(|| graphics.acquire(self.session.vsync)).transpose()?.flatten()
        else {
            return Ok(if self.session.work_on_jobs() { Duration::from_millis(1) } else { RETRY });
        };
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let context = self.input.egui_ctx().clone();
        let mut input = self.input.take_egui_input(&self.window);
        // The window may have changed size since the texture was made; the UI must fit the texture.
        let points = egui::vec2(target.texture.width() as f32, target.texture.height() as f32)
            / egui_winit::pixels_per_point(&context, &self.window);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));

        let mut output = context.run_ui(input, |ui| self.session.show(ui));
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        if std::mem::replace(&mut self.is_full_screen, self.session.is_presenting) != self.session.is_presenting {
            self.window.set_fullscreen(self.is_full_screen.then_some(Fullscreen::Borderless(None)));
        }
        // Caught here, since a surface's texture is not given back while a panic unwinds.
        let is_busy = graphics.gpu.unless_lost(|| {
            let is_busy = self.session.update(elapsed.as_secs_f64(), &mut graphics.renderer);
            let view = target.texture.create_view(&Default::default());
            self.session.paint(&context, &mut output, &mut graphics.renderer, &view);
            is_busy
        });
        output.textures_delta.clear();
        let is_busy = is_busy?;
        self.window.pre_present_notify();
        graphics.gpu.queue.present(target);
        self.start.take_if(|_| context.cumulative_frame_nr() >= FRAMES_OF_A_START);

        let wanted = output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .map_or(Duration::MAX, |viewport| viewport.repaint_delay);
        Ok(if is_busy || self.session.studio.is_busy() { Duration::ZERO } else { wanted })
    }
}
