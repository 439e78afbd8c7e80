//! The winit window, its surface, and when frames are drawn.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui_winit::accesskit_winit;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window, WindowId};

use super::preferences::Store;
use super::session::Session;
use super::{Opening, theme};
use crate::Result;
use crate::error::failure;
use crate::gpu::{self, Gpu, GpuOptions};
use crate::render::{UiRenderer, new_context};

/// How soon to try again when the surface had no texture to give.
const RETRY: Duration = Duration::from_millis(50);

/// Opens the window, and returns when it has been closed.
pub(crate) fn open(opening: Opening, options: GpuOptions) -> Result<()> {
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
        let Some(display) = &mut self.display else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if display.wants_to_quit() => event_loop.exit(),
            WindowEvent::RedrawRequested => match display.frame() {
                Ok(Duration::ZERO) => display.window.request_redraw(),
                Ok(delay) => event_loop.set_control_flow(ControlFlow::wait_duration(delay)),
                Err(error) => {
                    self.outcome = Err(error);
                    event_loop.exit();
                }
            },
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
    renderer: UiRenderer,
    input: egui_winit::State,
    surface: wgpu::Surface<'static>,
    /// The settings that the surface needs, and whether it has them.
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    instance: wgpu::Instance,
    gpu: Gpu,
    window: Arc<Window>,
    last_frame: Instant,
    is_hidden: bool,
    is_full_screen: bool,
}

fn create_surface(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<wgpu::Surface<'static>> {
    instance.create_surface(Arc::clone(window)).map_err(|cause| match Gpu::new(&GpuOptions::default()) {
        // With no driver at all, this is the message that says which to install.
        Err(no_adapter) => no_adapter,
        Ok(_) => failure!("cannot draw to the window: {cause}. Update the graphics driver"),
    })
}

impl Display {
    fn new(event_loop: &ActiveEventLoop, Shell { opening, options, screen_reader, .. }: &Shell) -> Result<Self> {
        let screen =
            event_loop.primary_monitor().map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
        let size = screen.map_or(LogicalSize::new(1280.0, 720.0), |screen| {
            LogicalSize::new((0.92 * screen.width).min(1600.0), (0.88 * screen.height).min(900.0))
        });
        // Screen readers must be told of it before it is first shown.
        let attributes = Window::default_attributes().with_title("Shoal").with_inner_size(size).with_visible(false);
        let window =
            Arc::new(event_loop.create_window(attributes).map_err(|cause| failure!("cannot open a window: {cause}"))?);
        let instance = gpu::instance(Some(Box::new(event_loop.owned_display_handle())));
        let surface = create_surface(&instance, &window)?;
        let (gpu, adapter) = Gpu::for_surface(&instance, &surface, options)?;

        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or_else(|| failure!("{} cannot draw to the window. Pick another with --adapter", gpu.name()))?;
        // egui writes sRGB values itself.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        config.format = surface
            .get_capabilities(&adapter)
            .formats
            .into_iter()
            .find(|format| plain.contains(format))
            .unwrap_or(config.format);

        let context = new_context();
        theme::apply(&context);
        let largest_texture = Some(gpu.limits.max_texture_dimension_2d as usize);
        let mut input = egui_winit::State::new(
            context,
            egui::ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            None,
            largest_texture,
        );
        let mut renderer = UiRenderer::new(&gpu, config.format);
        let mut session = Session::new(&gpu, opening, &mut renderer)?;
        Store::path_of_user().into_iter().for_each(|path| session.keep_preferences_in(path));
        input.init_accesskit(event_loop, &window, screen_reader.clone());
        window.set_visible(true);
        window.request_redraw();
        Ok(Self {
            session,
            renderer,
            input,
            surface,
            config,
            configured: false,
            instance,
            gpu,
            window,
            last_frame: Instant::now(),
            is_hidden: false,
            is_full_screen: false,
        })
    }

    fn wants_to_quit(&self) -> bool {
        let is_quit = |event: &egui::Event| matches!(event, egui::Event::Key { key: egui::Key::Q, modifiers, .. } if modifiers.command);
        self.input.egui_input().events.iter().any(is_quit)
    }

    /// The texture to draw this frame to, unless the window is minimised, hidden or changing.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let size = self.window.inner_size();
        let [width, height] = [size.width, size.height].map(|side| side.min(self.gpu.limits.max_texture_dimension_2d));
        if width == 0 || height == 0 || self.is_hidden || self.window.is_minimized() == Some(true) {
            return Ok(None);
        }
        let present_mode =
            if self.session.vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        if !self.configured
            || (width, height, present_mode) != (self.config.width, self.config.height, self.config.present_mode)
        {
            (self.config.width, self.config.height, self.config.present_mode) = (width, height, present_mode);
            // It fails if the window has changed again meanwhile, and is tried again next frame.
            let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
            self.surface.configure(&self.gpu.device, &self.config);
            self.configured = pollster::block_on(scope.pop()).is_none();
            if !self.configured {
                return Ok(None);
            }
        }
        use wgpu::CurrentSurfaceTexture as Current;
        let current = self.surface.get_current_texture();
        self.configured = matches!(current, Current::Success(_) | Current::Timeout | Current::Occluded);
        match current {
            Current::Success(texture) | Current::Suboptimal(texture) => return Ok(Some(texture)),
            Current::Lost => self.surface = create_surface(&self.instance, &self.window)?,
            Current::Timeout | Current::Occluded | Current::Outdated | Current::Validation => {}
        }
        Ok(None)
    }

    /// Draws a frame, and says how soon the next is wanted.
    fn frame(&mut self) -> Result<Duration> {
        let Some(target) = self.acquire()? else {
            return Ok(if self.session.work_on_jobs() { Duration::from_millis(1) } else { RETRY });
        };
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let context = self.input.egui_ctx().clone();
        let mut input = self.input.take_egui_input(&self.window);
        // The window may have changed size since the texture was made; the UI must fit the texture.
        let points = egui::vec2(self.config.width as f32, self.config.height as f32)
            / egui_winit::pixels_per_point(&context, &self.window);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));

        let mut output = context.run_ui(input, |ui| self.session.show(ui));
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        if std::mem::replace(&mut self.is_full_screen, self.session.is_presenting) != self.session.is_presenting {
            self.window.set_fullscreen(self.is_full_screen.then_some(Fullscreen::Borderless(None)));
        }
        let busy = self.session.update(elapsed.as_secs_f64(), &mut self.renderer);
        let view = target.texture.create_view(&Default::default());
        self.session.paint(&context, &mut output, &mut self.renderer, &view);
        self.window.pre_present_notify();
        self.gpu.queue.present(target);

        let wanted = output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .map_or(Duration::MAX, |viewport| viewport.repaint_delay);
        Ok(if busy || self.session.studio.is_busy() { Duration::ZERO } else { wanted })
    }
}
