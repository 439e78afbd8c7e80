//! Recording and submitting work.

use super::kernel::Size;
use super::{Bindings, Dispatch, Gpu, PassTimer, Source};
use crate::Result;

/// WebGPU's limit on workgroups along one dimension.
const MOST_GROUPS: u32 = 65_535;
/// A dispatch that exceeds that limit is folded into rows of this many workgroups. Mirrored in `gpu/thread.wgsl`.
const GROUPS_PER_ROW: u32 = 1024;

/// Records work for the GPU. Dispatches share one compute pass unless they are being timed.
pub(crate) struct Commands<'a> {
    pub(crate) gpu: &'a Gpu,
    // The open pass is declared before the encoder so that it is dropped first.
    compute: Option<(&'static str, wgpu::ComputePass<'static>)>,
    encoder: Option<wgpu::CommandEncoder>,
    timer: Option<&'a mut PassTimer>,
}

impl<'a> Commands<'a> {
    pub(crate) fn new(gpu: &'a Gpu) -> Self {
        Self::timed(gpu, None)
    }

    /// If a timer is given, the time of each pass is added to the timer's current lap.
    pub(crate) fn timed(gpu: &'a Gpu, timer: Option<&'a mut PassTimer>) -> Self {
        Self { gpu, compute: None, encoder: None, timer }
    }

    pub(crate) fn run(&mut self, dispatch: &Dispatch) {
        if let Some(log) = &self.gpu.dispatch_log {
            log.note(&dispatch.origin);
        }
        let timed = self.timer.as_mut().map(|timer| timer.note_kernel(dispatch)).is_some();
        let mut open = match self.compute.take() {
            Some(open) if !timed || open.0 == dispatch.label => open,
            other => {
                drop(other);
                (dispatch.label, self.begin_compute(dispatch.label))
            }
        };
        let pass = &mut open.1;
        pass.set_pipeline(&dispatch.pipeline);
        pass.set_bind_group(0, &dispatch.bind_group, &[]);
        match &dispatch.size {
            Size::Groups(groups) => {
                let [columns, rows] = fold(*groups);
                pass.dispatch_workgroups(columns, rows, 1);
            }
            Size::Indirect(size) => pass.dispatch_workgroups_indirect(size, 0),
        }
        self.compute = Some(open);
    }

    /// Compiles, binds and runs a kernel. For work that runs in every step, keep a [`Dispatch`] instead.
    pub(crate) fn launch(
        &mut self,
        (source, entry): (&Source, &'static str),
        label: &'static str,
        bindings: &Bindings<'_>,
        threads: u32,
    ) -> Result<()> {
        self.run(&self.gpu.kernel(source, entry)?.bind(self.gpu, label, bindings)?.threads(threads));
        Ok(())
    }

    pub(crate) fn run_all(&mut self, dispatches: &[Dispatch]) {
        dispatches.iter().for_each(|dispatch| self.run(dispatch));
    }

    fn begin_compute(&mut self, label: &'static str) -> wgpu::ComputePass<'static> {
        let (encoder, query) = self.begin_pass(label);
        let timestamp_writes = query.and_then(|query| query.compute_pass_timestamp_writes());
        encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes })
            .forget_lifetime()
    }

    /// Begins a render pass, which must be dropped before anything else is recorded.
    pub(crate) fn render(
        &mut self,
        label: &'static str,
        colour: wgpu::RenderPassColorAttachment<'_>,
        depth: Option<wgpu::RenderPassDepthStencilAttachment<'_>>,
    ) -> wgpu::RenderPass<'static> {
        let (encoder, query) = self.begin_pass(label);
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: depth,
            timestamp_writes: query.and_then(|query| query.render_pass_timestamp_writes()),
            ..Default::default()
        };
        encoder.begin_render_pass(&descriptor).forget_lifetime()
    }

    fn begin_pass(
        &mut self,
        label: &'static str,
    ) -> (&mut wgpu::CommandEncoder, Option<&wgpu_profiler::GpuProfilerQuery>) {
        self.end_pass();
        if self.timer.as_ref().is_some_and(|timer| timer.uses_wall_time()) {
            self.submit();
        }
        let encoder = self.encoder.get_or_insert_with(|| self.gpu.device.create_command_encoder(&Default::default()));
        let query = self.timer.as_mut().and_then(|timer| timer.begin_pass(label, encoder));
        (encoder, query)
    }

    fn end_pass(&mut self) {
        self.compute = None;
        if let (Some(timer), Some(encoder)) = (&mut self.timer, &mut self.encoder) {
            timer.end_pass(encoder);
        }
    }

    /// The encoder, for copies and clears between passes.
    pub(crate) fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.end_pass();
        self.encoder.get_or_insert_with(|| self.gpu.device.create_command_encoder(&Default::default()))
    }

    /// Submits what has been recorded. Recording may go on afterwards.
    pub(crate) fn submit(&mut self) -> wgpu::SubmissionIndex {
        self.end_pass();
        let finished = self.encoder.take().map(wgpu::CommandEncoder::finish);
        let submit = || self.gpu.queue.submit(finished);
        match &mut self.timer {
            Some(timer) => timer.around_submission(submit),
            None => submit(),
        }
    }
}

/// Folds a number of workgroups into columns and rows that are each within WebGPU's limit.
fn fold(groups: u32) -> [u32; 2] {
    if groups <= MOST_GROUPS { [groups, 1] } else { [GROUPS_PER_ROW, groups.div_ceil(GROUPS_PER_ROW)] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_covers_every_group_and_wastes_less_than_a_row() {
        for groups in [0, 1, 65_535, 65_536, 131_071, 10_000_001] {
            let [columns, rows] = fold(groups);
            assert!(columns <= MOST_GROUPS && rows <= MOST_GROUPS);
            assert!((groups..groups + GROUPS_PER_ROW).contains(&(columns * rows)), "{groups}");
        }
    }
}
