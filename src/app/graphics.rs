//! A device with the window's surface. It is made afresh when the device is lost, or another adapter is chosen.

use std::sync::Arc;

use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::Result;
use crate::error::failure;
use crate::gpu::{self, Gpu, GpuOptions};
use crate::render::UiRenderer;

pub(super) struct Graphics {
    pub(super) renderer: UiRenderer,
    surface: wgpu::Surface<'static>,
    /// The settings that the surface needs, and whether it has them.
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    instance: wgpu::Instance,
    pub(super) gpu: Gpu,
    /// The full names of all that can draw to the window.
    pub(super) adapters: Vec<String>,
    window: Arc<Window>,
}

/// Which adapter the window is to use.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Choice {
    pub(super) back_end: Option<wgpu::Backend>,
    /// A full name. If the machine no longer has it, the best one is taken.
    pub(super) adapter: Option<String>,
}

fn create_surface(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<wgpu::Surface<'static>> {
    instance.create_surface(Arc::clone(window)).map_err(|cause| {
        // With no driver at all, this is the message that says which to install.
        let no_adapter = gpu::choose(gpu::survey(instance, None), &GpuOptions::default()).err();
        no_adapter.unwrap_or_else(|| failure!("cannot draw to the window: {cause}. Update the graphics driver"))
    })
}

impl Graphics {
    /// An adapter in `options` wins over the one in `choice`.
    pub(super) fn new(
        window: &Arc<Window>,
        display: OwnedDisplayHandle,
        options: &GpuOptions,
        choice: &Choice,
    ) -> Result<Self> {
        let instance = gpu::instance(Some(Box::new(display)), choice.back_end);
        let surface = create_surface(&instance, window)?;
        let survey = gpu::survey(&instance, Some(&surface));
        let adapters: Vec<String> = survey.0.iter().map(|adapter| gpu::full_name(&adapter.get_info())).collect();
        let chosen = options.adapter.clone().or(choice.adapter.clone().filter(|name| adapters.contains(name)));
        let adapter = gpu::choose(survey, &GpuOptions { adapter: chosen, ..*options })?;
        let gpu = Gpu::open(&adapter, options)?;

        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or_else(|| failure!("{} cannot draw to the window. Pick another with --adapter", gpu.name()))?;
        // egui writes sRGB values itself.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&adapter).formats;
        config.format = formats.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
        let (renderer, window) = (UiRenderer::new(&gpu, config.format), Arc::clone(window));
        Ok(Self { renderer, surface, config, configured: false, instance, gpu, adapters, window })
    }

    /// The texture to draw this frame to, unless the window is minimised or changing.
    pub(super) fn acquire(&mut self, vsync: bool) -> Result<Option<wgpu::SurfaceTexture>> {
        let size = self.window.inner_size();
        let [width, height] = [size.width, size.height].map(|side| side.min(self.gpu.limits.max_texture_dimension_2d));
        if width == 0 || height == 0 || self.window.is_minimized() == Some(true) {
            return Ok(None);
        }
        let present_mode = if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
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
            // Polling is what finds that the device has been lost.
            Current::Validation => self.gpu.wait(None).unwrap_or_default(),
            Current::Timeout | Current::Occluded | Current::Outdated => {}
        }
        Ok(None)
    }
}
