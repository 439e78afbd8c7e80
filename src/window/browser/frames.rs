//! Drawing to the page's canvas.
//!
//! A browser takes back the canvas's texture as soon as the page waits for anything, and a frame may wait for the GPU.
//! So a frame is drawn to a texture of Shoal's own, which is copied to the canvas at the end.

use std::collections::VecDeque;
use std::time::Duration;

use wgpu::{CurrentSurfaceTexture, TextureUsages};

use crate::Result;
use crate::gpu::Fence;
use crate::platform::{page, sleep};
use crate::window::surface::Graphics;

/// A desktop's display holds a program back in the same way.
const FRAMES_IN_FLIGHT: usize = 2;

pub(in crate::window) struct Frame {
    pub(in crate::window) texture: wgpu::Texture,
}

/// What the frames of one device share.
#[derive(Default)]
pub(in crate::window) struct Frames {
    texture: Option<wgpu::Texture>,
    in_flight: VecDeque<Fence>,
}

impl Graphics {
    /// The texture to draw this frame to. A browser always waits for the display.
    pub(in crate::window) fn acquire(&mut self, _vsync: bool) -> Result<Option<Frame>> {
        if self.frames.texture.is_none() {
            // A window that stands still needs a frame to find out. A browser calls this as well as the earlier callback.
            self.gpu.device.set_device_lost_callback(|_, _| page::wake());
        }
        let Frames { in_flight, .. } = &mut self.frames;
        while in_flight.len() >= FRAMES_IN_FLIGHT && !self.gpu.is_lost() {
            if in_flight.pop_front_if(|oldest| oldest.is_passed()).is_none() {
                sleep(Duration::from_millis(1));
            }
        }
        let Some(size) = self.size() else { return Ok(None) };
        let texture = match self.frames.texture.take() {
            Some(texture) if [texture.width(), texture.height()] == size => texture,
            outgrown => {
                outgrown.iter().for_each(wgpu::Texture::destroy);
                let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
                self.gpu.texture("the window", size, self.config.format, 1, usage)?.texture().clone()
            }
        };
        self.frames.texture = Some(texture.clone());
        Ok(Some(Frame { texture }))
    }

    pub(in crate::window) fn present(&mut self, Frame { texture }: Frame) {
        if !self.configured || (self.config.width, self.config.height) != (texture.width(), texture.height()) {
            self.config.width = texture.width();
            self.config.height = texture.height();
            self.config.usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_DST;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        let current = self.surface.get_current_texture();
        self.configured = matches!(current, CurrentSurfaceTexture::Success(_));
        let CurrentSurfaceTexture::Success(canvas) = current else { return };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_texture(texture.as_image_copy(), canvas.texture.as_image_copy(), texture.size());
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(canvas);
        self.frames.in_flight.push_back(Fence::new(&self.gpu));
        page::show_canvas();
    }
}
