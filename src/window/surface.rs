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
    pub(super) surface: wgpu::Surface<'static>,
    /// The settings that the surface needs, and whether it has them.
    pub(super) config: wgpu::SurfaceConfiguration,
    pub(super) configured: bool,
    #[cfg(target_family = "wasm")]
    pub(super) frames: super::system::Frames,
    pub(super) instance: wgpu::Instance,
    pub(super) gpu: Gpu,
    /// The full names of all that can draw to the window.
    pub(super) adapters: Vec<String>,
    pub(super) window: Arc<Window>,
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

pub(super) fn create_surface(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<wgpu::Surface<'static>> {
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
        Ok(Self {
            renderer,
            surface,
            config,
            configured: false,
            #[cfg(target_family = "wasm")]
            frames: Default::default(),
            instance,
            gpu,
            adapters,
            window,
        })
    }

    /// The size in pixels to draw at, unless the window has no room.
    pub(super) fn size(&self) -> Option<[u32; 2]> {
        let size = self.window.inner_size();
        let size = [size.width, size.height].map(|side| side.min(self.gpu.limits.max_texture_dimension_2d));
        (!size.contains(&0) && self.window.is_minimized() != Some(true)).then_some(size)
    }
}
