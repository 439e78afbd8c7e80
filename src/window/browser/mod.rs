//! The window in a browser: a canvas that fills the page.
//!
//! A frame may wait, which winit's handlers may not. So those only queue their events, and [`run`] draws the frames.

#![allow(deprecated, reason = "wasm-bindgen marks JSPI as experimental in this way")]

mod frames;
mod output;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use serde::Deserialize;
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::HtmlCanvasElement;
use winit::application::ApplicationHandler;
use winit::event::{DeviceId, Touch, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::ModifiersState;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowId};

pub(super) use self::frames::{Frame, Frames};
pub(super) use self::output::obey;
use super::display::Display;
use crate::error::failure;
use crate::gpu::{AdapterKind, GpuOptions};
use crate::platform::{page, receive};
use crate::session::{Opening, workers};
use crate::{Error, Result};

/// Each wait of a worker lasts until the frames before it are drawn, which without a GPU can take a second. So there the
/// workers have the adapter to themselves for this long after each frame, unless the user does something.
const WORKERS_TURN: Duration = Duration::from_secs(5);

/// What `page.js` reports.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum PageEvent {
    /// The page's address has become this link.
    Link(String),
    Dropped(Vec<PathBuf>),
    Pasted(String),
    /// This text has come from a touch screen's keyboard.
    Typed(String),
    /// That keyboard has sent a key with this name.
    Key(String),
    /// A script wants the controls of each frame from now on.
    Describe,
}

/// Runs Shoal in the canvas. `link` is the page's address, or empty if that names no scene. This returns only after a
/// failure, which it shows on the page.
#[wasm_bindgen(jspi)]
pub fn run(canvas: HtmlCanvasElement, link: String) {
    std::panic::set_hook(Box::new(|panic| page::show_failure(&Error::of_panic(&panic.to_string()).to_string())));
    log::set_logger(&output::Console).map(|()| log::set_max_level(log::LevelFilter::Warn)).ok();
    let Err(error) = draw_frames(canvas, &link);
    page::show_failure(&error.to_string());
}

fn draw_frames(canvas: HtmlCanvasElement, link: &str) -> Result<std::convert::Infallible> {
    let opening = Opening::of(if link.is_empty() { crate::sims::DEFAULT_SIMULATION } else { link }.into())?;
    let no_window = |cause: &dyn std::fmt::Display| failure!("cannot draw on the page: {cause}");
    let event_loop = EventLoop::new().map_err(|cause| no_window(&cause))?;
    let connection = event_loop.owned_display_handle();
    let ((made, window), (queue, events)) = (mpsc::channel(), mpsc::channel());
    event_loop.spawn_app(Listener { canvas: Some(canvas), made, queue });
    let window = receive(&window, Duration::MAX).map_err(|cause| no_window(&cause))?;
    let window = Arc::new(window.map_err(|cause| no_window(&cause))?);
    let mut input = Display::input_of(&window);
    // The canvas loses the focus to the hidden field that holds a touch screen's keyboard open.
    input.egui_input_mut().focused = true;
    // egui would take a finger that rests for a right click, which ends the stroke of a tool that is being held. It would
    // also miss a click whose press and release have a slow frame between them.
    input.egui_ctx().options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    let mut display = Display::new(window, input, connection, opening, GpuOptions::default());
    loop {
        events.try_iter().for_each(|event| take_window_event(&mut display, event));
        let of_page: Vec<PageEvent> = serde_json::from_str(&page::take_events()).unwrap_or_default();
        of_page.into_iter().for_each(|event| take_page_event(&mut display, event));
        display.is_hidden = page::is_hidden();
        let delay = display.frame().map_err(|error| display.rescue(error))?;
        page::warn_before_leaving(display.has_unkept_work());
        let is_software = display.graphics.as_ref().is_some_and(|own| own.gpu.kind() == AdapterKind::Software);
        let rest = if is_software && workers::are_at_work() { WORKERS_TURN } else { Duration::ZERO };
        page::wait_for(&page::next_frame(1000.0 * delay.max(rest).as_secs_f64())).ok();
    }
}

fn take_window_event(display: &mut Display, event: WindowEvent) {
    let event = match event {
        WindowEvent::Focused(_) => return,
        // winit takes each finger for a device of its own, and egui sees a pinch only within one device.
        WindowEvent::Touch(touch) => WindowEvent::Touch(Touch { device_id: DeviceId::dummy(), ..touch }),
        // egui knows that Cmd does the work of Ctrl on a Mac only if it was compiled for one.
        WindowEvent::ModifiersChanged(keys) if keys.state().super_key() => {
            WindowEvent::ModifiersChanged((keys.state() | ModifiersState::CONTROL).into())
        }
        event => event,
    };
    _ = display.input.on_window_event(&display.window, &event);
}

fn take_page_event(display: &mut Display, event: PageEvent) {
    let events = &mut display.input.egui_input_mut().events;
    match event {
        PageEvent::Link(link) => display.open(link.into()),
        PageEvent::Dropped(paths) => page::files_to_open(paths).into_iter().for_each(|path| display.open(path)),
        PageEvent::Pasted(text) => events.push(egui::Event::Paste(text.replace("\r\n", "\n"))),
        PageEvent::Typed(text) => events.push(egui::Event::Text(text)),
        PageEvent::Key(name) => {
            let Some(key) = egui::Key::from_name(&name) else { return };
            let modifiers = egui::Modifiers::NONE;
            let stroke = |pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
            events.extend([true, false].map(stroke));
        }
        PageEvent::Describe => display.input.egui_ctx().enable_accesskit(),
    }
}

pub(super) fn set_title(_window: &Window, title: &str) {
    page::set_title(title);
}

/// Makes the window, and queues its events for the next frame.
struct Listener {
    canvas: Option<HtmlCanvasElement>,
    made: Sender<Result<Window, winit::error::OsError>>,
    queue: Sender<WindowEvent>,
}

impl ApplicationHandler for Listener {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(canvas) = self.canvas.take() {
            self.made.send(event_loop.create_window(Window::default_attributes().with_canvas(Some(canvas)))).ok();
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.queue.send(event).ok();
        page::wake();
    }
}
