//! The window on a desktop: its events, and when frames are drawn.

#[cfg(target_os = "macos")]
mod finder;
mod frames;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui_winit::accesskit_winit;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Icon, Window, WindowId};

pub(super) use self::frames::Frame;
use super::display::{Display, TITLE};
use crate::error::failure;
use crate::gpu::GpuOptions;
use crate::platform::heaps;
use crate::session::Opening;
use crate::session::workers;
use crate::{Error, Result};

/// Wayland gives a hidden window no frames, and does not say that it is hidden. A frame that is this late is taken to
/// mean that, and sweeps and films then go on without frames.
const LATEST_FRAME: Duration = Duration::from_millis(100);

/// What reaches the event loop from outside winit.
enum Message {
    ScreenReader(accesskit_winit::Event),
    #[cfg_attr(not(target_os = "macos"), allow(dead_code, reason = "other systems use the command line"))]
    Open(PathBuf),
}

impl From<accesskit_winit::Event> for Message {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::ScreenReader(event)
    }
}

/// Opens the window, and returns when it has been closed.
pub(crate) fn open(opening: Opening, options: GpuOptions) -> Result<()> {
    heaps::keep_one();
    let event_loop = EventLoop::with_user_event().build().map_err(|cause| {
        log::info!("{cause}");
        failure!("cannot open a window: there is no display, or its libraries are missing. Without one, try: shoal run boids --screenshot boids.png")
    })?;
    // macOS would hand over any words of the command line as files too, and the scene would lose its `--set` keys.
    #[cfg(target_os = "macos")]
    if std::env::args_os().len() == 1 {
        let messages = event_loop.create_proxy();
        finder::send_opened_files_to(move |file| _ = messages.send_event(Message::Open(file)));
    }
    let messages = event_loop.create_proxy();
    let mut shell = Shell { opening, options, messages, display: None, awaits_frame_since: None, outcome: Ok(()) };
    event_loop.run_app(&mut shell).map_err(|cause| failure!("the window system failed: {cause}"))?;
    shell.outcome
}

struct Shell {
    opening: Opening,
    options: GpuOptions,
    messages: EventLoopProxy<Message>,
    display: Option<Display>,
    /// When the last frame ended.
    awaits_frame_since: Option<Instant>,
    outcome: Result<()>,
}

impl Shell {
    fn open_display(&self, event_loop: &ActiveEventLoop) -> Result<Display> {
        let window = create_window(event_loop)?;
        let mut input = Display::input_of(&window);
        // Screen readers must be told of the window before it is first shown.
        input.init_accesskit(event_loop, &window, self.messages.clone());
        window.set_visible(true);
        window.request_redraw();
        Ok(Display::new(window, input, event_loop.owned_display_handle(), self.opening.clone(), self.options.clone()))
    }

    /// Does some of the display's work. An error or a panic saves the scene, and closes the window.
    fn attempt<T>(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut Display) -> Result<T>) -> Option<T> {
        let display = self.display.as_mut()?;
        let outcome = catch_unwind(AssertUnwindSafe(|| work(display))).unwrap_or_else(|panic| {
            display.note_a_crash();
            Err(Error::of_panic(&*panic))
        });
        let close = |error| {
            self.outcome = Err(display.rescue(error));
            event_loop.exit();
        };
        outcome.map_err(close).ok()
    }

    fn quit(&mut self, event_loop: &ActiveEventLoop) {
        self.attempt(event_loop, |display| {
            display.finish();
            Ok(())
        });
        event_loop.exit();
    }

    fn request_redraw(&self) {
        self.display.iter().for_each(|display| display.window.request_redraw());
    }
}

impl ApplicationHandler<Message> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.display.is_none() {
            self.outcome = self.open_display(event_loop).map(|display| self.display = Some(display));
        }
        if self.outcome.is_err() {
            event_loop.exit();
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if let StartCause::ResumeTimeReached { .. } = cause {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(display) = self.display.as_mut().filter(|_| !event_loop.exiting()) else { return };
        match event {
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::CloseRequested => self.quit(event_loop),
            WindowEvent::RedrawRequested if display.wants_to_quit() => self.quit(event_loop),
            WindowEvent::RedrawRequested => {
                match self.attempt(event_loop, Display::frame) {
                    Some(Duration::ZERO) => self.request_redraw(),
                    Some(delay) => event_loop.set_control_flow(ControlFlow::wait_duration(delay)),
                    None => {}
                }
                self.awaits_frame_since = Some(Instant::now());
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

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let has_jobs = self.display.as_ref().is_some_and(Display::has_jobs) && !event_loop.exiting();
        let Some(since) = self.awaits_frame_since.filter(|_| has_jobs) else { return };
        let wake_at = if since.elapsed() < LATEST_FRAME {
            since + LATEST_FRAME
        } else {
            self.attempt(event_loop, |display| {
                display.work_on_jobs();
                Ok(())
            });
            Instant::now() + Duration::from_millis(1)
        };
        if !matches!(event_loop.control_flow(), ControlFlow::WaitUntil(earlier) if earlier < wake_at) {
            event_loop.set_control_flow(ControlFlow::WaitUntil(wake_at));
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, message: Message) {
        use accesskit_winit::WindowEvent as Reader;
        match (message, &mut self.display) {
            (Message::Open(file), Some(display)) => display.open(file),
            (Message::Open(scene), None) => self.opening = Opening { scene, assignments: Vec::new() },
            (Message::ScreenReader(event), Some(Display { input, .. })) => match event.window_event {
                Reader::InitialTreeRequested => input.egui_ctx().enable_accesskit(),
                Reader::ActionRequested(request) => input.on_accesskit_action_request(request),
                Reader::AccessibilityDeactivated => input.egui_ctx().disable_accesskit(),
            },
            (Message::ScreenReader(_), None) => {}
        }
        self.request_redraw();
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface and the clipboard must go before the connection to the display does.
        self.display = None;
        // On a Mac, Quit ends the program as soon as this returns.
        workers::wait_for_all();
    }
}

pub(super) fn set_title(window: &Window, title: &str) {
    window.set_title(title);
}

/// Does what a frame of the UI asks of the system, such as changing the cursor or copying text.
pub(super) fn obey(input: &mut egui_winit::State, window: &Window, output: egui::PlatformOutput) {
    input.handle_platform_output(window, output);
}

fn create_window(event_loop: &ActiveEventLoop) -> Result<Arc<Window>> {
    let screen = event_loop.primary_monitor().map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    let size = screen.map_or(LogicalSize::new(1280.0, 720.0), |screen| {
        LogicalSize::new((0.92 * screen.width).min(1600.0), (0.88 * screen.height).min(900.0))
    });
    let attributes = Window::default_attributes()
        .with_title(TITLE)
        .with_inner_size(size)
        .with_window_icon(icon())
        .with_visible(false);
    // Under X11 and Wayland alike, this name ties the window to shoal.desktop.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "shoal", "shoal");
    event_loop.create_window(attributes).map(Arc::new).map_err(|cause| failure!("cannot open a window: {cause}"))
}

fn icon() -> Option<Icon> {
    let png = std::io::Cursor::new(include_bytes!("../../../packaging/icon/shoal.png"));
    let mut reader = png::Decoder::new(png).read_info().ok()?;
    let mut rgba = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut rgba).ok()?;
    Icon::from_rgba(rgba, frame.width, frame.height).ok()
}
