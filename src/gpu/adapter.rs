//! Finding and choosing an adapter.

use std::path::PathBuf;

use wgpu::DownlevelFlags as Flags;

use super::{ShaderLibrary, blocking, quirks, shader_folder};
use crate::Result;
use crate::error::{Error, bad_input, failure};
use crate::platform::name_adapter;

/// Which adapter to use, and which of its features and limits.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GpuOptions {
    /// Part of an adapter's name, in any letter case. By default the fastest kind is taken.
    pub adapter: Option<String>,
    /// Keep to WebGPU's default limits, with no optional feature.
    pub portable: bool,
    /// A folder of edited shaders, laid out like `shaders/`. By default it is the one that `SHOAL_SHADERS` names, if any.
    pub kernels: Option<PathBuf>,
}

impl GpuOptions {
    pub(crate) fn kernel_folder(&self) -> Option<PathBuf> {
        self.kernels.clone().or_else(shader_folder::from_environment)
    }

    /// Shoal's shaders, with the changes in that folder.
    pub(crate) fn shaders(&self) -> Result<ShaderLibrary> {
        self.kernel_folder().map_or_else(|| Ok(ShaderLibrary::default()), |folder| ShaderLibrary::from_folder(&folder))
    }

    /// The features and limits that a device on `adapter` gets.
    pub(crate) fn capabilities(&self, adapter: &wgpu::Adapter) -> (wgpu::Features, wgpu::Limits) {
        if self.portable {
            (wgpu::Features::empty(), wgpu::Limits::default())
        } else {
            (adapter.features() & (wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::SHADER_F16), adapter.limits())
        }
    }
}

/// The kinds of adapter, from the fastest to the slowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AdapterKind {
    Discrete,
    Integrated,
    Software,
}

impl AdapterKind {
    pub(crate) fn of(info: &wgpu::AdapterInfo) -> Self {
        match info.device_type {
            wgpu::DeviceType::DiscreteGpu => Self::Discrete,
            wgpu::DeviceType::Cpu => Self::Software,
            _ => Self::Integrated,
        }
    }
}

/// How fast an adapter is, as far as can be told without running it. Lower is faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tier {
    kind: AdapterKind,
    is_opengl: bool,
}

impl Tier {
    pub(crate) fn of(info: &wgpu::AdapterInfo) -> Self {
        Self { kind: AdapterKind::of(info), is_opengl: info.backend == wgpu::Backend::Gl }
    }
}

/// Creates a wgpu instance with every back end, or with the one named in `only`. `WGPU_BACKEND` overrides both. OpenGL
/// needs the `display` to draw to a window.
pub(crate) fn instance(
    display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>,
    only: Option<wgpu::Backend>,
) -> wgpu::Instance {
    let backends = only.map_or(wgpu::Backends::all(), Into::into);
    let mut descriptor =
        wgpu::InstanceDescriptor { display, backends, ..wgpu::InstanceDescriptor::new_without_display_handle() }
            .with_env();
    quirks::keep_to_memory_budget(&mut descriptor);
    wgpu::Instance::new(descriptor)
}

/// A key that sorts the best adapter first. Within a tier DirectX is preferred, because Windows' drivers are most
/// reliable under it.
fn rank(info: &wgpu::AdapterInfo) -> impl Ord + use<> {
    (Tier::of(info), info.backend != wgpu::Backend::Dx12)
}

/// A name that distinguishes two identical cards, and the same card under two back ends.
pub(crate) fn full_name(info: &wgpu::AdapterInfo) -> String {
    let info = name_adapter(info.clone());
    format!("{} on {} {}", info.name, name_of_back_end(info.backend), info.device_pci_bus_id).trim_end().to_owned()
}

pub(super) fn name_of_back_end(back_end: wgpu::Backend) -> String {
    if back_end == wgpu::Backend::BrowserWebGpu { "WebGPU".to_owned() } else { format!("{back_end:?}") }
}

/// What an adapter lacks, if Shoal cannot run on it.
pub(crate) fn unusable_because(adapter: &wgpu::Adapter) -> Option<&'static str> {
    lack(adapter.get_downlevel_capabilities().flags, &adapter.limits())
}

fn lack(flags: Flags, limits: &wgpu::Limits) -> Option<&'static str> {
    if !flags.contains(Flags::COMPUTE_SHADERS | Flags::INDIRECT_EXECUTION) {
        Some("it has no compute shaders")
    } else if !flags.contains(Flags::VERTEX_STORAGE | Flags::FRAGMENT_STORAGE) {
        Some("it cannot draw from storage buffers")
    } else if limits.max_storage_buffers_per_shader_stage < 8 {
        Some("it binds fewer than 8 storage buffers")
    } else {
        None
    }
}

/// Returns the adapters that Shoal can run on, the best first, and a sentence on why each other one is unusable.
pub(super) async fn find_usable(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
) -> (Vec<wgpu::Adapter>, String) {
    let (mut usable, mut refusals) = (Vec::new(), String::new());
    for adapter in blocking::all_adapters(instance).await {
        let blind = surface.is_some_and(|surface| !adapter.is_surface_supported(surface));
        match unusable_because(&adapter).or(blind.then_some("it cannot draw to this window")) {
            Some(why) => refusals += &format!(" {} is of no use: {why}.", adapter.get_info().name),
            None => usable.push(adapter),
        }
    }
    usable.sort_by_key(|adapter| rank(&adapter.get_info()));
    (usable, refusals)
}

pub(crate) fn choose(
    (mut usable, refusals): (Vec<wgpu::Adapter>, String),
    options: &GpuOptions,
) -> Result<wgpu::Adapter> {
    if usable.is_empty() {
        return Err(no_adapter(&refusals));
    }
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

#[cfg(test)]
mod tests {
    use wgpu::Backend::{Dx12, Gl, Vulkan};
    use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};

    use super::*;

    #[test]
    fn a_laptop_gets_its_fast_gpu_and_windows_gets_directx() {
        let order = [
            (DiscreteGpu, Dx12),
            (DiscreteGpu, Vulkan),
            (DiscreteGpu, Gl),
            (IntegratedGpu, Dx12),
            (IntegratedGpu, Gl),
            (Cpu, Dx12),
        ];
        let any = crate::gpu::testing::gpu().info;
        let ranks =
            order.map(|(device_type, backend)| rank(&wgpu::AdapterInfo { device_type, backend, ..(*any).clone() }));
        assert!(ranks.is_sorted_by(|better, worse| better < worse));
    }

    #[test]
    fn an_old_opengl_adapter_is_refused_with_what_it_lacks() {
        let (all, limits) = (Flags::all(), wgpu::Limits::default());
        assert_eq!(lack(all, &limits), None);
        assert!(lack(all - Flags::COMPUTE_SHADERS, &limits).unwrap().contains("compute"));
        assert!(lack(all - Flags::VERTEX_STORAGE, &limits).unwrap().contains("draw from storage"));
        assert!(lack(all, &wgpu::Limits::downlevel_defaults()).unwrap().contains("fewer than 8"));
    }
}
