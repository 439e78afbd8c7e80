//! Drawing straight to the textures of the window's surface.

use crate::Result;
use crate::window::surface::{Graphics, create_surface};

pub(in crate::window) type Frame = wgpu::SurfaceTexture;

impl Graphics {
    pub(in crate::window) fn present(&self, target: Frame) {
        // Under Wayland this holds the next frame back until the compositor wants one, which is what vsync means there.
        if self.config.present_mode == wgpu::PresentMode::AutoVsync {
            self.window.pre_present_notify();
        }
        self.gpu.queue.present(target);
    }

    /// The texture to draw this frame to, unless the window is minimised or changing.
    pub(in crate::window) fn acquire(&mut self, vsync: bool) -> Result<Option<Frame>> {
        let Some([width, height]) = self.size() else { return Ok(None) };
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
