//! Everything that Shoal does only because of one driver, back end or shader compiler.
//!
//! Each item below says who has the fault, where it was seen, what goes wrong, and the cure. Sizes that only suit a
//! kind of adapter are in `tuning.rs`.
//!
//! # Workarounds in shaders
//!
//! These apply on every adapter, so no code chooses them. Paths are relative to `shaders/`. `docs/platforms.md` says
//! how to write a new shader that avoids them, and which test finds each. A version is given where one is known.
//!
//! | Who | Fault | Cure | Files |
//! |---|---|---|---|
//! | llvmpipe, Mesa 22 | A kernel with a fourth uniform buffer can crash | Copy the values into another uniform | `sims/boids/view/look.wgsl`, `sims/coast/settings.wgsl` |
//! | llvmpipe, Mesa 26.1 | The loop over predators crashes if it has no iterations | Test the count first | `sims/boids/view/place.wgsl` |
//! | NVIDIA | A load from a read-only buffer is moved down to its first use, so each row waits for memory | Declare the buffer `read_write` | `sims/shallow/marching.wgsl` |
//! | Metal | A lone workgroup value may be read before the barrier | Make it atomic | `primitives/scan.wgsl`, `sims/boids/search/walk_shared.wgsl`, `sims/shallow/marching.wgsl` |
//! | Metal | `bitcast` refuses a `vec3` member, which is packed into 12 bytes | Copy it first | `sims/boids/flock.wgsl` |
//! | Metal, DirectX | Fast math reorders the terms of a sum | `evaluated` | `gpu/rounding.wgsl` |
//! | DirectX | There is no `num_workgroups` | Fold dispatches into rows of a constant width | `gpu/thread.wgsl` |
//! | DirectX | A conversion to f16 may round towards zero | Round in f32 first | `sims/lattice/precision/f16.wgsl` |
//! | FXC | Stores to neighbouring members are joined, and moved past loads | Never read a stored value back | `sims/coast/sea_state.wgsl`, `sims/shallow/begin_step.wgsl` |
//! | FXC | A store to a vector component chosen at run time is refused | Build the whole vector | `sims/shallow/ledger.wgsl` |
//! | FXC | `(k * N) % N` is miscompiled | Hide the product behind a `min` | `sims/lattice/storage/full.wgsl` |
//! | Chrome | A barrier behind a test of a `Thread` member is refused | Take `workgroup_id` as its own argument | `gpu/thread.wgsl` |
//! | Chromium 156 on SwiftShader | `a & !b.xxyy` of boolean vectors is false where it should be true | Work out each component | `sims/coast/cells.wgsl` |
//! | SwiftShader | `sin` and `cos` are nearly as inaccurate as WGSL allows | `cos_sin` | `gpu/trigonometry.wgsl` |
//!
//! # Workarounds in the window
//!
//! Direct3D 12 gives no new device while anything of a lost one is held, so recovery drops the whole session first. A
//! driver may crash if the program ends while it compiles a shader, so the window waits for its workers before it exits.
//!
//! # Where the tests run unaltered shaders
//!
//! [`Gpu::reads_uniforms_as_storage`] is the only workaround that rewrites a shader's text. On llvmpipe it affects the
//! tests that use `testing::gpu()` or `own_gpu(false)`. These run or read the text as it is written:
//!
//! - every test that uses `testing::portable_gpu()` or `own_gpu(true)`, which includes the comparison of the boids',
//!   the water's and the coast's kernels with their CPU twins in `check/tests.rs`;
//! - the main kernels of the water, the coast and the lattice, which are marked with `Source::keeping_uniforms`;
//! - the translations for Metal and DirectX in `shader_tests`;
//! - every test on any other adapter.

use std::borrow::Cow;

use wgpu::{AdapterInfo, Backend};

use super::{AdapterKind, Gpu};

// Mesa's software driver.

/// Whether this is Mesa's software driver, whose adapter is named llvmpipe under both Vulkan and OpenGL. Windows' WARP
/// and SwiftShader are software adapters too, but share no code with it, and get none of its workarounds.
fn is_llvmpipe(info: &AdapterInfo) -> bool {
    info.name.contains("llvmpipe")
}

/// The most loop iterations that one invocation may make in total.
///
/// - Who: llvmpipe, seen with Mesa 22.3.
/// - Fault: it silently ends an invocation's loops after 65,535 iterations.
/// - Cure: the boids' searches split their work to stay below [`Gpu::loop_cap`] (see `sims/boids/search/crowd.wgsl`).
///   The boids' large bodies and the landscape's tiles have fixed limits that stay below it on every adapter.
pub(super) fn loop_cap(info: &AdapterInfo) -> Option<u32> {
    is_llvmpipe(info).then_some(65_535)
}

/// The most vertices that one render pass should draw. It is a whole number of triangles.
///
/// - Who: llvmpipe, seen with Mesa 22.3.
/// - Fault: it sorts a pass's triangles into up to 64 blocks of 36 MB, and never returns those blocks to the system.
/// - Cure: `DrawList` splits a draw into passes of 65,536 triangles, which is the number that fits in one block.
pub(super) fn pass_vertices(info: &AdapterInfo) -> Option<u32> {
    is_llvmpipe(info).then_some(3 << 16)
}

/// Whether the driver's timestamps are known to be wrong before any has been read.
///
/// - Who: llvmpipe, seen with Mesa 22.3.
/// - Fault: once it has drawn anything, it stamps compute passes long after they ran.
/// - Cure: `PassTimer` uses the wall clock.
pub(super) fn has_late_timestamps(info: &AdapterInfo) -> bool {
    is_llvmpipe(info)
}

impl Gpu {
    /// Whether shaders declare their uniform buffers as read-only storage buffers.
    ///
    /// - Who: llvmpipe, seen with Mesa 22.3.
    /// - Fault: it may compile a kernel again at every launch if the kernel branches on a uniform, and it never frees
    ///   the earlier copies.
    /// - Cure: read uniforms as storage, which is slower. This needs more storage buffers than WebGPU promises, so
    ///   with `--portable` the driver still leaks. A device that poses as a GPU also keeps its uniforms.
    fn reads_uniforms_as_storage(&self) -> bool {
        is_llvmpipe(&self.info)
            && self.kind() == AdapterKind::Software
            && self.limits.max_storage_buffers_per_shader_stage >= 16
    }

    /// The WGSL to give this driver for a shader. `keeps_uniforms` is set by `Source::keeping_uniforms`.
    pub(super) fn text_for_driver<'a>(&self, keeps_uniforms: bool, text: &'a str) -> Cow<'a, str> {
        if self.reads_uniforms_as_storage() && !keeps_uniforms {
            text.replace("var<uniform>", "var<storage, read>").into()
        } else {
            text.into()
        }
    }
}

// wgpu's OpenGL back end.

impl Gpu {
    /// Whether several threads may submit work and compile shaders.
    ///
    /// - Who: OpenGL, seen with wgpu 30.
    /// - Fault: all threads share one context, and wgpu panics if a compilation holds it for longer than a second.
    /// - Cure: opening a scene and checking the adapter use the device from one thread.
    pub(crate) fn can_be_shared_by_threads(&self) -> bool {
        self.info.backend != Backend::Gl
    }

    /// Whether a kernel can write to every layer of a 3D texture.
    ///
    /// - Who: OpenGL, seen with wgpu 30.
    /// - Fault: only the first layer is written.
    /// - Cure: `Volume` has the kernel write a buffer (`gpu/volume/staged.wgsl`), and copies that to the texture.
    pub(super) fn can_write_3d_textures(&self) -> bool {
        self.info.backend != Backend::Gl
    }

    /// Whether a kernel can write to a texture of two channels.
    ///
    /// - Who: OpenGL, seen with wgpu 30.
    /// - Fault: it has no such storage textures.
    /// - Cure: the landscape's heights take four channels (`sims/shallow/view/heights/padded.wgsl`).
    pub(crate) fn can_write_two_channel_textures(&self) -> bool {
        self.info.backend != Backend::Gl
    }
}

// Direct3D 12.

/// Makes an allocation fail when it would exceed the memory that Windows can give the program.
///
/// - Who: Direct3D 12. The cure has not been run on a Windows driver.
/// - Fault: it allocates beyond its budget, and then pages or loses the device.
/// - Cure: set wgpu's threshold to 100% of the budget, so that the scene is refused. Call this after
///   `InstanceDescriptor::with_env`, which resets the threshold.
pub(super) fn keep_to_memory_budget(descriptor: &mut wgpu::InstanceDescriptor) {
    if cfg!(windows) && descriptor.backends.contains(wgpu::Backends::DX12) {
        descriptor.memory_budget_thresholds.for_resource_creation = Some(100);
    }
}

// Metal.

/// Whether the spans of a lap's passes, in seconds, can be real.
///
/// - Who: some Apple drivers. See <https://github.com/gfx-rs/wgpu/issues/9414>.
/// - Fault: timestamps are all zero, or run backwards.
/// - Cure: after one such lap, every `PassTimer` on the device uses the wall clock.
pub(super) fn are_timestamps_plausible<'a>(spans: impl Iterator<Item = &'a std::ops::Range<f64>> + Clone) -> bool {
    let mut lengths = spans.map(|span| span.end - span.start).peekable();
    lengths.peek().is_none() || (lengths.clone().all(|length| length >= 0.0) && lengths.sum::<f64>() > 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::ShaderLibrary;
    use crate::gpu::testing::{gpu, portable_gpu};

    #[test]
    fn only_mesas_software_adapter_gets_mesas_workarounds() {
        for (name, is_mesa) in [
            ("llvmpipe (LLVM 15.0.6, 256 bits)", true),
            ("Microsoft Basic Render Driver", false),
            ("SwiftShader Device (Subzero)", false),
        ] {
            let mut gpu = gpu();
            let info = AdapterInfo { name: name.into(), device_type: wgpu::DeviceType::Cpu, ..(*gpu.info).clone() };
            let applied = [loop_cap(&info).is_some(), pass_vertices(&info).is_some(), has_late_timestamps(&info)];
            assert_eq!(applied, [is_mesa; 3], "{name}");
            gpu.info = info.into();
            gpu.limits = wgpu::Limits { max_storage_buffers_per_shader_stage: 16, ..Default::default() }.into();
            assert_eq!(gpu.reads_uniforms_as_storage(), is_mesa, "{name}");
        }
    }

    #[test]
    fn a_portable_device_runs_shaders_as_they_are_written() {
        assert_eq!(portable_gpu().text_for_driver(false, "var<uniform>"), "var<uniform>");
    }

    #[test]
    fn every_shader_that_is_named_here_exists() {
        let library = ShaderLibrary::default();
        let named = include_str!("quirks.rs").split('`').filter(|word| word.ends_with(".wgsl"));
        for path in named {
            assert!(library.text(path).is_ok(), "{path}");
        }
    }
}
