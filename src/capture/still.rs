//! One picture of a playback, with its legend and marks.

use super::PictureReadback;
use crate::Result;
use crate::formats::png::Picture;
use crate::gpu::Gpu;
use crate::playback::Playback;
use crate::render::{PICTURE_FORMAT, UiRenderer, Viewport, new_context};

/// Draws pictures together with the legend and marks that the window paints over them. It keeps its fonts between
/// pictures.
pub(super) struct Annotator {
    gpu: Gpu,
    context: egui::Context,
    renderer: UiRenderer,
}

impl Annotator {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), context: new_context(), renderer: UiRenderer::new(gpu, PICTURE_FORMAT) }
    }

    pub(super) fn draw(&mut self, playback: &mut Playback, viewport: &mut Viewport, lag: f64) -> Result<()> {
        playback.draw(viewport, lag, None)?;
        let [width, height] = viewport.size();
        let picture = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(width as f32, height as f32));
        let input = egui::RawInput { screen_rect: Some(picture), ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| {
            playback.simulation().marks().iter().for_each(|mark| mark.paint(ui.painter(), picture, &viewport.camera));
            playback.simulation().legend().iter().for_each(|legend| legend.paint(ui.painter(), picture));
        });
        self.gpu.unless_lost(|| self.renderer.draw(&self.gpu, &self.context, &mut output, viewport.picture(), None))
    }
}

/// Draws the current state, and starts to read the picture back. `lag` has the same meaning as in [`Playback::draw`].
pub(crate) fn begin_screenshot(
    gpu: &Gpu,
    playback: &mut Playback,
    viewport: &mut Viewport,
    lag: f64,
) -> Result<PictureReadback> {
    Annotator::new(gpu).draw(playback, viewport, lag)?;
    PictureReadback::begin(gpu, viewport.picture().texture())
}

/// Draws the current state, and waits for the picture.
pub(crate) fn screenshot(gpu: &Gpu, playback: &mut Playback, viewport: &mut Viewport, lag: f64) -> Result<Picture> {
    begin_screenshot(gpu, playback, viewport, lag)?.wait()
}
