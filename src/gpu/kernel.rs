//! Compute kernels, bound by the names that their shaders use.

use std::sync::Arc;

use super::{Gpu, Parsed, Source};
use crate::Result;
use crate::error::{bad_input, failure};

/// Resources by their WGSL names. A shader takes only the ones that it uses. If a name is given twice, the later entry
/// wins.
#[derive(Clone, Default)]
pub(crate) struct Bindings<'a>(Vec<(&'static str, wgpu::BindingResource<'a>)>);

impl<'a> Bindings<'a> {
    pub(crate) fn with(self, name: &'static str, buffer: &'a wgpu::Buffer) -> Self {
        self.resource(name, buffer.as_entire_binding())
    }

    pub(crate) fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    /// Part of a buffer, which must start at a multiple of 256 bytes.
    pub(crate) fn part(self, name: &'static str, buffer: &'a wgpu::Buffer, bytes: std::ops::Range<u64>) -> Self {
        let size = wgpu::BufferSize::new(bytes.end - bytes.start);
        self.resource(name, wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: bytes.start, size }))
    }

    pub(crate) fn texture(self, name: &'static str, view: &'a wgpu::TextureView) -> Self {
        self.resource(name, wgpu::BindingResource::TextureView(view))
    }

    pub(crate) fn resource(mut self, name: &'static str, resource: wgpu::BindingResource<'a>) -> Self {
        self.0.push((name, resource));
        self
    }

    /// The bind group for a pipeline that uses the `wanted` names and binding numbers.
    pub(crate) fn group(
        &self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        wanted: &[(String, u32)],
    ) -> Result<wgpu::BindGroup> {
        let entry = |(name, binding): &(String, u32)| {
            let (_, resource) = self
                .0
                .iter()
                .rfind(|(given, _)| given == name)
                .ok_or_else(|| failure!("a shader uses `{name}`, which nothing provides"))?;
            Ok(wgpu::BindGroupEntry { binding: *binding, resource: resource.clone() })
        };
        let entries = wanted.iter().map(entry).collect::<Result<Vec<_>>>()?;
        Ok(gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries }))
    }
}

/// A render pipeline, its layout, and the name and number of each of its bindings.
pub(crate) type RenderProgram = (wgpu::RenderPipeline, wgpu::BindGroupLayout, Arc<[(String, u32)]>);

/// A kernel's source, and its entry point.
pub(crate) type Origin = Arc<(Source, &'static str)>;

/// One compute entry point, compiled.
#[derive(Clone)]
pub(crate) struct Kernel {
    origin: Origin,
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    bindings: Arc<[(String, u32)]>,
    threads_per_group: u32,
}

/// A kernel with its resources and its size. Recording a dispatch allocates nothing.
#[derive(Clone)]
pub(crate) struct Dispatch {
    /// The name of the pass that this dispatch is timed under.
    pub(super) label: &'static str,
    pub(super) origin: Origin,
    pub(super) pipeline: wgpu::ComputePipeline,
    pub(super) bind_group: wgpu::BindGroup,
    pub(super) size: Size,
    threads_per_group: u32,
}

#[derive(Clone)]
pub(super) enum Size {
    Groups(u32),
    /// An indirect dispatch, whose size a kernel has written at the start of this buffer.
    Indirect(wgpu::Buffer),
}

impl Gpu {
    /// Compiles a kernel, or finds the one compiled before.
    pub(crate) fn kernel(&self, source: &Source, entry: &'static str) -> Result<Kernel> {
        self.kernels.get_or_compile(&self.shaders, source, entry, || Kernel::compile(self, source, entry))
    }
}

impl Kernel {
    fn compile(gpu: &Gpu, source: &Source, entry: &'static str) -> Result<Self> {
        let program = Parsed::from_library(&gpu.shaders, source)?;
        // wgpu checks neither the threads nor the memory of a workgroup when they depend on an override.
        let needs = program.workgroup_needs(entry).map_err(|error| gpu.shaders.blame(source, error))?;
        let threads_per_group = needs.size.iter().product();
        let (most_threads, most_memory) = (gpu.largest_workgroup(), gpu.limits.max_compute_workgroup_storage_size);
        if threads_per_group > most_threads || needs.memory > most_memory {
            return Err(bad_input!(
                "the kernel {entry} needs {threads_per_group} threads and {} bytes a workgroup, and {} allows {most_threads} and {most_memory}. Choose a smaller block_size",
                needs.memory,
                gpu.name()
            ));
        }
        let pipeline = program.compile(gpu, |module| {
            gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: None,
                module,
                entry_point: Some(entry),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &source.constants(),
                    // Every kernel writes its workgroup memory before it reads it.
                    zero_initialize_workgroup_memory: false,
                },
                cache: None,
            })
        })?;
        Ok(Self {
            origin: Arc::new((source.clone(), entry)),
            layout: pipeline.get_bind_group_layout(0),
            pipeline,
            bindings: program.bindings(&[entry]).into(),
            threads_per_group,
        })
    }

    /// A dispatch of one workgroup, timed as part of the pass `label`.
    pub(crate) fn bind(&self, gpu: &Gpu, label: &'static str, bindings: &Bindings<'_>) -> Result<Dispatch> {
        let bind_group = bindings.group(gpu, &self.layout, &self.bindings);
        Ok(Dispatch {
            label,
            origin: Arc::clone(&self.origin),
            pipeline: self.pipeline.clone(),
            bind_group: bind_group.map_err(|error| gpu.shaders.blame(&self.origin.0, error))?,
            size: Size::Groups(1),
            threads_per_group: self.threads_per_group,
        })
    }
}

impl Dispatch {
    /// Dispatches at least this many workgroups. Folding a large dispatch into rows may add more, in which the kernel
    /// must do nothing.
    pub(crate) fn groups(self, groups: u32) -> Self {
        Self { size: Size::Groups(groups), ..self }
    }

    /// Enough workgroups for this many threads.
    pub(crate) fn threads(self, threads: u32) -> Self {
        let groups = threads.div_ceil(self.threads_per_group);
        self.groups(groups)
    }

    pub(crate) fn indirect(self, size: &wgpu::Buffer) -> Self {
        Self { size: Size::Indirect(size.clone()), ..self }
    }
}
