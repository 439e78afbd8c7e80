//! Pictures of a playback, with their legends.

use crate::Result;
use crate::formats::png::Picture;
use crate::gpu::{Commands, Gpu, ReadbackRing};
use crate::playback::Playback;
use crate::render::{PICTURE_FORMAT, UiRenderer, Viewport, new_context};

/// Rows are copied in bands of about this many bytes, which any adapter can stage.
const BAND_BYTES: u32 = 32 << 20;

/// Draws the present state into `viewport`, and waits for the picture.
pub(crate) fn screenshot(gpu: &Gpu, playback: &mut Playback, viewport: &mut Viewport) -> Result<Picture> {
    playback.draw(viewport, 0.0, None)?;
    let [width, height] = viewport.size();
    let picture = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(width as f32, height as f32));
    let context = new_context();
    let mut output = context.run_ui(egui::RawInput { screen_rect: Some(picture), ..Default::default() }, |ui| {
        playback.annotate(ui.painter(), picture, &viewport.camera)
    });
    UiRenderer::new(gpu, PICTURE_FORMAT).draw(gpu, &context, &mut output, viewport.picture());
    read_picture(gpu, viewport.picture().texture())
}

pub(crate) fn read_picture(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Picture> {
    let (width, height) = (texture.width(), texture.height());
    let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let (mut ring, mut commands) = (ReadbackRing::default(), Commands::new(gpu));
    let mut pixels = Vec::new();
    for top in (0..height).step_by((BAND_BYTES / row_bytes) as usize) {
        let rows = (BAND_BYTES / row_bytes).min(height - top);
        ring.request_with(&mut commands, u64::from(row_bytes * rows), (), |encoder, buffer| {
            let source =
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: top, z: 0 }, ..texture.as_image_copy() };
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
            encoder.copy_texture_to_buffer(
                source,
                wgpu::TexelCopyBufferInfo { buffer, layout },
                wgpu::Extent3d { width, height: rows, depth_or_array_layers: 1 },
            );
        })?;
        let padded = ring.wait_for::<[u8; 4]>(&mut commands)?;
        pixels.extend(padded.chunks(row_bytes as usize / 4).flat_map(|row| &row[..width as usize]));
    }
    Ok(Picture { size: [width, height], pixels })
}
