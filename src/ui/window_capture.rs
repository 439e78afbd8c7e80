//! Painting the panels, and captures of the whole window with its controls.

use wgpu::TextureUsages;

use super::{App, pen};
use crate::Result;
use crate::capture::PictureReadback;
use crate::error::bad_input;
use crate::render::{Lettering, UiRenderer};

/// Panels find their sizes in one pass, and the picture is drawn for them in the next.
const LAYOUT_PASSES: u32 = 2;

impl App {
    /// Paints a frame of the UI into the window's `view`, and into any capture that wants it.
    pub(crate) fn paint(
        &mut self,
        context: &egui::Context,
        output: &mut egui::FullOutput,
        renderer: &mut UiRenderer,
        view: &wgpu::TextureView,
    ) {
        let size = [view.texture().width(), view.texture().height()];
        let ruler = self.state.ruler.measurement(self.session.playback().entry.units[0]);
        let captures = &mut self.session.workspace.captures;
        captures.ruler = ruler;
        (captures.window_size, captures.pointer) = (size, self.state.pen.pointer(context));
        captures.lettering.get_or_insert_with(|| Lettering::of(context, pen::font_family()).into());
        let kept = self.window_copy.take().filter(|copy| copy.texture().size() == view.texture().size());
        let copy = self.session.wants_picture_of_window().then(|| kept.map_or_else(|| self.blank(size, renderer), Ok));
        renderer.draw(&self.session.gpu, context, output, view, copy.as_ref().and_then(|copy| copy.as_ref().ok()));
        if let Some(Err(error)) = copy.map(|copy| self.capture(copy?, context, renderer)) {
            self.session.abandon_screenshot(&error);
        }
    }

    fn blank(&self, [width, height]: [u32; 2], renderer: &UiRenderer) -> Result<wgpu::TextureView> {
        let largest = self.session.gpu.limits.max_texture_dimension_2d;
        if width.max(height) > largest {
            return Err(bad_input!(
                "a picture of {width}x{height} does not fit {}. Each side can be up to {largest}",
                self.session.gpu.name()
            ));
        }
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        self.session.gpu.texture("a picture of the window", [width, height], renderer.format, 1, usage)
    }

    /// Gives a copy of the window to the recording or the screenshot that wants it.
    fn capture(&mut self, copy: wgpu::TextureView, context: &egui::Context, renderer: &mut UiRenderer) -> Result<()> {
        self.window_copy = Some(copy.clone());
        self.session.workspace.captures.record_window(copy.texture())?;
        let Some(destination) = self.session.take_screenshot_of_window() else { return Ok(()) };
        let captures = &self.session.workspace.captures;
        let view = match captures.options.size()?.filter(|size| *size != captures.window_size) {
            Some(size) => self.lay_out_afresh(size, context, renderer)?,
            None => copy,
        };
        // A recording must not draw on the copy while it is being read.
        self.window_copy = None;
        let readback = PictureReadback::begin(&self.session.gpu, view.texture())?;
        self.session.await_screenshot(readback, destination);
        Ok(())
    }

    /// Draws the window as it would be on a screen with this many pixels.
    fn lay_out_afresh(
        &mut self,
        size: [u32; 2],
        context: &egui::Context,
        renderer: &mut UiRenderer,
    ) -> Result<wgpu::TextureView> {
        let (view, pixels) = (self.blank(size, renderer)?, egui::vec2(size[0] as f32, size[1] as f32));
        let scale = (pixels / context.content_rect().size()).min_elem().max(0.1);
        for _ in 0..LAYOUT_PASSES {
            let mut input = egui::RawInput {
                screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, pixels / scale)),
                time: Some(context.input(|input| input.time)),
                ..Default::default()
            };
            input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point =
                Some(scale / context.zoom_factor());
            let mut output = context.run_ui(input, |ui| self.show(ui));
            self.session.picture_size = self.state.picture_size;
            let drawn = self.session.draw(0.0);
            self.panes.follow(&self.session, renderer);
            renderer.draw(&self.session.gpu, context, &mut output, &view, None);
            drawn?;
        }
        Ok(view)
    }
}
