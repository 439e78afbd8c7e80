//! One picture of a playback, with its legend, its marks and whatever else the window adds.

use std::sync::Arc;

use egui::{FontFamily, Painter, Pos2, Rect, vec2};

use super::PictureReadback;
use super::figure::{Figure, gather_charts};
use crate::Result;
use crate::formats::png::Picture;
use crate::gpu::Gpu;
use crate::playback::Playback;
use crate::render::scripts::system_font;
use crate::render::{
    Annotation, Camera, Canvas, Compass, Lettering, Mark, Measurement, PICTURE_FORMAT, Spot, UiRenderer, Viewport,
    new_context,
};

/// The share of a capture's height that its charts take.
const CHART_SHARE: f32 = 0.34;

/// What a capture from the window shows besides the scene.
#[derive(Clone, Default)]
pub(crate) struct Extras {
    pub(crate) annotations: Vec<Annotation>,
    pub(crate) ruler: Option<Measurement>,
    /// Without it, their text is set in the legend's font.
    pub(crate) lettering: Option<Arc<Lettering>>,
    /// Where the pointer is, and whether a button is held.
    pub(crate) pointer: Option<(Spot, bool)>,
    /// Whether the run's charts lie under the picture, if it has any.
    pub(crate) with_charts: bool,
}

impl Extras {
    fn charts(&self, playback: &Playback) -> Vec<Figure> {
        let charts = self.with_charts.then(|| gather_charts(&[playback]));
        charts.into_iter().flatten().map(Figure::from).collect()
    }

    /// The size of a capture in which the picture has this size.
    pub(crate) fn size_round(&self, playback: &Playback, [width, height]: [u32; 2]) -> [u32; 2] {
        let share = if self.charts(playback).is_empty() { 0.0 } else { CHART_SHARE };
        [width, (height as f32 / (1.0 - share)).round() as u32]
    }
}

/// Draws pictures together with what the window paints over them. It keeps its fonts between pictures.
pub(super) struct Annotator {
    gpu: Gpu,
    context: egui::Context,
    renderer: UiRenderer,
    /// The font of the user's text, once the context has the window's fonts.
    family: Option<FontFamily>,
    /// The smaller picture that lies above any charts, and its name in egui.
    above_charts: Option<(Viewport, egui::TextureId)>,
}

impl Annotator {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let renderer = UiRenderer::new(gpu, PICTURE_FORMAT);
        let context = new_context();
        context.add_font_provider(Arc::new(system_font));
        Self { gpu: gpu.clone(), context, renderer, family: None, above_charts: None }
    }

    pub(super) fn draw(
        &mut self,
        playback: &mut Playback,
        viewport: &mut Viewport,
        lag: f64,
        extras: &Extras,
    ) -> Result<()> {
        let (charts, [width, height]) = (extras.charts(playback), viewport.size());
        let whole = Rect::from_min_size(Pos2::ZERO, vec2(width as f32, height as f32));
        let (picture, texture) = if charts.is_empty() {
            playback.draw(viewport, lag, None)?;
            (whole, None)
        } else {
            let height = (whole.height() * (1.0 - CHART_SHARE)).round();
            let texture = self.draw_above_charts(playback, [width, height as u32], viewport.camera, lag)?;
            (whole.with_max_y(height), Some(texture))
        };
        if let (None, Some(lettering)) = (&self.family, &extras.lettering) {
            lettering.install(&self.context);
            self.family = Some(lettering.family.clone());
        }
        let family = self.family.clone().unwrap_or(FontFamily::Proportional);
        let input = egui::RawInput { screen_rect: Some(whole), ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| {
            let (painter, camera) = (&ui.painter_at(picture), &viewport.camera);
            if let Some(texture) = texture {
                painter.image(
                    texture,
                    picture,
                    Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)),
                    egui::Color32::WHITE,
                );
                paint_in_a_row(ui.painter(), &charts, whole.with_min_y(picture.bottom()));
            }
            Mark::paint_all(&playback.simulation().marks(), painter, picture, camera);
            playback.simulation().legend().iter().for_each(|legend| legend.paint(painter, picture));
            if let Some(compass) = playback.simulation().compass(&Compass::middle_ray(camera)) {
                compass.paint(painter, picture, picture, camera);
            }
            if let Some(ruler) = &extras.ruler {
                ruler.paint(&playback.simulation().line_between(ruler.ends), painter, picture, camera, &family);
            }
            let canvas = Canvas::new(picture, camera);
            extras.annotations.iter().for_each(|annotation| canvas.paint(painter, annotation, &family));
            extras.pointer.iter().for_each(|&(spot, is_pressed)| canvas.paint_pointer(painter, spot, is_pressed));
        });
        self.gpu.unless_lost(|| self.renderer.draw(&self.gpu, &self.context, &mut output, viewport.picture(), None))
    }

    /// Draws the scene apart from the capture, so that the charts cover none of it.
    fn draw_above_charts(
        &mut self,
        playback: &mut Playback,
        size: [u32; 2],
        camera: Camera,
        lag: f64,
    ) -> Result<egui::TextureId> {
        let (viewport, texture) = match &mut self.above_charts {
            Some(kept) => kept,
            none => {
                let viewport = Viewport::new(&self.gpu, size, camera)?;
                let texture = self.gpu.unless_lost(|| self.renderer.register(&self.gpu, viewport.picture()))?;
                none.insert((viewport, texture))
            }
        };
        viewport.camera = camera;
        playback.draw(viewport, lag, None).map(|()| *texture)
    }
}

fn paint_in_a_row(painter: &Painter, charts: &[Figure], row: Rect) {
    let edge = |index: usize| egui::lerp(row.x_range(), index as f32 / charts.len() as f32).round();
    for (index, chart) in charts.iter().enumerate() {
        chart.paint(painter, row.with_min_x(edge(index)).with_max_x(edge(index + 1)));
    }
}

/// Draws the current state, and starts to read the picture back. `lag` has the same meaning as in [`Playback::draw`].
pub(crate) fn begin_screenshot(
    gpu: &Gpu,
    playback: &mut Playback,
    viewport: &mut Viewport,
    lag: f64,
    extras: &Extras,
) -> Result<PictureReadback> {
    Annotator::new(gpu).draw(playback, viewport, lag, extras)?;
    PictureReadback::begin(gpu, viewport.picture().texture())
}

/// Draws the current state, and waits for the picture.
pub(crate) fn screenshot(gpu: &Gpu, playback: &mut Playback, viewport: &mut Viewport, lag: f64) -> Result<Picture> {
    if playback.simulation().draws_from_read_back() {
        playback.draw(viewport, lag, None)?;
        gpu.wait(None)?;
    }
    begin_screenshot(gpu, playback, viewport, lag, &Extras::default())?.wait()
}
