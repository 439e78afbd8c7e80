//! A device with the window's surface. It is made afresh when the device is lost, or another adapter is chosen.

use std::sync::Arc;

use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::crash_marker::back_end_named;
use crate::error::failure;
use crate::gpu::{self, Gpu, GpuOptions, Tier};
use crate::render::UiRenderer;
use crate::session::Preferences;
use crate::{Error, Result};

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
    /// Adapters that are slower than this are passed over.
    pub(super) slowest: Option<Tier>,
}

impl Choice {
    pub(super) fn of(preferences: &Preferences) -> Self {
        let back_end = preferences.back_end.as_deref().and_then(back_end_named);
        Self { back_end, adapter: preferences.adapter.clone(), slowest: None }
    }
}

/// The adapters on which a device or a scene would not start, by their full names, each with the reason.
#[derive(Default)]
pub(super) struct Failures(Vec<(String, Error)>);

impl Failures {
    pub(super) fn add(&mut self, adapter: &wgpu::AdapterInfo, error: Error) {
        let name = gpu::full_name(adapter);
        log::warn!("{name} failed: {error}");
        self.0.push((name, error));
    }

    fn includes(&self, adapter: &wgpu::AdapterInfo) -> bool {
        self.0.iter().any(|(name, _)| *name == gpu::full_name(adapter))
    }

    /// What to tell the user once another adapter has worked.
    pub(super) fn notice(&self, now_using: &str) -> Option<Error> {
        let (name, error) = self.0.first()?;
        // A compiler's message can go on for pages.
        let reason = error.to_string().lines().next().unwrap_or_default().trim_end_matches(['.', ':']).to_owned();
        Some(failure!(
            "Shoal could not start on {name}, so it is using {now_using}. Updating the graphics driver may cure that. The reason was: {reason}."
        ))
    }

    /// What to tell the user once no adapter is left.
    pub(super) fn final_error(&self) -> Option<Error> {
        let ((_, first), others) = self.0.split_first()?;
        let also: String = others.iter().map(|(name, _)| format!("\nIt did not start on {name} either")).collect();
        Some(failure!("{first}{also}"))
    }
}

fn create_surface(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<wgpu::Surface<'static>> {
    instance.create_surface(Arc::clone(window)).map_err(|cause| {
        // With no driver at all, this is the message that says which to install.
        let no_adapter = gpu::choose(gpu::survey(instance, None), &GpuOptions::default()).err();
        no_adapter.unwrap_or_else(|| failure!("cannot draw to the window: {cause}. Update the graphics driver"))
    })
}

/// A device on the adapter, and the settings with which it can draw to the surface.
fn open(
    adapter: &wgpu::Adapter,
    surface: &wgpu::Surface<'_>,
    options: &GpuOptions,
) -> Result<(Gpu, wgpu::SurfaceConfiguration)> {
    let gpu = Gpu::open(adapter, options)?;
    let mut config = surface
        .get_default_config(adapter, 1, 1)
        .ok_or_else(|| failure!("{} cannot draw to the window. Pick another with --adapter", gpu.name()))?;
    // egui writes sRGB values itself.
    let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
    let formats = surface.get_capabilities(adapter).formats;
    config.format = formats.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
    Ok((gpu, config))
}

impl Graphics {
    /// Opens the best adapter that is not among the `failures`, and adds to those any that will not open. An adapter in
    /// `options` wins over the one in `choice`.
    pub(super) fn new(
        window: &Arc<Window>,
        display: OwnedDisplayHandle,
        options: &GpuOptions,
        choice: &Choice,
        failures: &mut Failures,
    ) -> Result<Self> {
        let instance = gpu::instance(Some(Box::new(display)), choice.back_end);
        let surface = create_surface(&instance, window)?;
        let (mut left, refusals) = gpu::survey(&instance, Some(&surface));
        let names = |adapters: &[wgpu::Adapter]| -> Vec<String> {
            adapters.iter().map(|adapter| gpu::full_name(&adapter.get_info())).collect()
        };
        let adapters = names(&left);
        left.retain(|adapter| choice.slowest.is_none_or(|slowest| Tier::of(&adapter.get_info()) <= slowest));
        let (gpu, config) = loop {
            left.retain(|adapter| !failures.includes(&adapter.get_info()));
            let chosen = options.adapter.clone().or(choice.adapter.clone().filter(|name| names(&left).contains(name)));
            let adapter =
                gpu::choose((left.clone(), refusals.clone()), &GpuOptions { adapter: chosen, ..options.clone() })?;
            match open(&adapter, &surface, options) {
                Ok(opened) => break opened,
                Err(error) => failures.add(&adapter.get_info(), error),
            }
        };
        let (renderer, window) = (UiRenderer::new(&gpu, config.format), Arc::clone(window));
        Ok(Self { renderer, surface, config, configured: false, instance, gpu, adapters, window })
    }

    pub(super) fn present(&self, target: wgpu::SurfaceTexture) {
        // Under Wayland this holds the next frame back until the compositor wants one, which is what vsync means there.
        if self.config.present_mode == wgpu::PresentMode::AutoVsync {
            self.window.pre_present_notify();
        }
        self.gpu.queue.present(target);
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
