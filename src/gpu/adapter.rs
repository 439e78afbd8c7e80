//! Finding and choosing an adapter.

use crate::Result;
use crate::error::{Error, bad_input, failure};

/// Which adapter to use, and how much of it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GpuOptions {
    /// Part of an adapter's name, in any letter case. By default the fastest kind is taken.
    pub adapter: Option<String>,
    /// Keep to WebGPU's default limits, with no optional feature.
    pub portable: bool,
}

impl GpuOptions {
    /// The features and limits that a device on `adapter` gets.
    pub(crate) fn capabilities(&self, adapter: &wgpu::Adapter) -> (wgpu::Features, wgpu::Limits) {
        if self.portable {
            (wgpu::Features::empty(), wgpu::Limits::default())
        } else {
            (adapter.features() & (wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::SHADER_F16), adapter.limits())
        }
    }
}

/// How much an adapter can be asked to do, fastest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Discrete,
    Integrated,
    Software,
}

impl Class {
    pub(crate) fn of(info: &wgpu::AdapterInfo) -> Self {
        match info.device_type {
            wgpu::DeviceType::DiscreteGpu => Self::Discrete,
            wgpu::DeviceType::Cpu => Self::Software,
            _ => Self::Integrated,
        }
    }
}

/// An instance that honours `WGPU_BACKEND`. OpenGL needs the display to draw to a window.
pub(crate) fn instance(display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>) -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor {
        display,
        ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
    })
}

/// A name that tells apart twin cards, and one card under two back ends.
pub(crate) fn full_name(info: &wgpu::AdapterInfo) -> String {
    format!("{} on {:?} {}", info.name, info.backend, info.device_pci_bus_id).trim_end().to_owned()
}

/// What an adapter lacks, if Shoal cannot run on it.
pub(crate) fn unusable_because(adapter: &wgpu::Adapter) -> Option<&'static str> {
    use wgpu::DownlevelFlags as Flags;
    let flags = adapter.get_downlevel_capabilities().flags;
    if !flags.contains(Flags::COMPUTE_SHADERS | Flags::INDIRECT_EXECUTION) {
        Some("it has no compute shaders")
    } else if !flags.contains(Flags::VERTEX_STORAGE | Flags::FRAGMENT_STORAGE) {
        Some("it cannot draw from storage buffers")
    } else if adapter.limits().max_storage_buffers_per_shader_stage < 8 {
        Some("it binds fewer than 8 storage buffers")
    } else {
        None
    }
}

pub(super) fn choose(
    instance: &wgpu::Instance,
    options: &GpuOptions,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<wgpu::Adapter> {
    let mut usable = Vec::new();
    let mut refusals = String::new();
    for adapter in pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())) {
        let blind = surface.is_some_and(|surface| !adapter.is_surface_supported(surface));
        match unusable_because(&adapter).or(blind.then_some("it cannot draw to this window")) {
            Some(why) => refusals += &format!(" {} is of no use: {why}.", adapter.get_info().name),
            None => usable.push(adapter),
        }
    }
    if usable.is_empty() {
        return Err(no_adapter(&refusals));
    }
    usable.sort_by_key(|adapter| {
        let info = adapter.get_info();
        (Class::of(&info), info.backend == wgpu::Backend::Gl)
    });

    let wanted = options.adapter.as_deref().unwrap_or_default();
    let names: Vec<String> = usable.iter().map(|adapter| full_name(&adapter.get_info())).collect();
    match names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
        Some(index) => Ok(usable.swap_remove(index)),
        None => Err(bad_input!(
            "--adapter: none is named \"{wanted}\".{refusals} Use part of one of these names: {}",
            names.join("; ")
        )),
    }
}

fn no_adapter(refusals: &str) -> Error {
    let cure = if cfg!(target_os = "windows") {
        "Install the graphics driver from the maker of your GPU (NVIDIA, AMD or Intel), with DirectX 12 or Vulkan."
    } else if cfg!(target_os = "macos") {
        "Shoal needs a Mac with Metal: update macOS, which holds the driver."
    } else {
        "Install a Vulkan driver. On Debian and Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers \
         (which also works without a GPU), or NVIDIA's driver for an NVIDIA card."
    };
    let restriction = std::env::var("WGPU_BACKEND")
        .map(|backend| format!(" WGPU_BACKEND={backend} limits the search: try without it."))
        .unwrap_or_default();
    failure!("no usable graphics adapter was found.{refusals} {cure}{restriction}")
}
