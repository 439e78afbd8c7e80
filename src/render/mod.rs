//! Drawing that every simulation shares: the camera, the viewport and its layers, and legends.

mod camera;
mod compass;
mod draw_list;
mod legend;
mod mark;
mod overlay;
mod palette;
mod raster;
mod ruler;
pub(crate) mod scripts;
mod sketch;
pub(crate) mod svg;
mod viewport;

pub(crate) use camera::{Bounds, Camera, Ray};
pub(crate) use compass::Compass;
pub(crate) use draw_list::DrawList;
pub(crate) use legend::Legend;
pub(crate) use mark::Mark;
pub(crate) use overlay::{UiRenderer, new_context};
pub(crate) use palette::{Palette, distinct_colour};
pub(crate) use raster::{Layer, Raster};
pub(crate) use ruler::Measurement;
pub(crate) use sketch::{Annotation, Canvas, Ink, Lettering, Spot};
pub(crate) use viewport::{Backdrop, PICTURE_FORMAT, Solid, Viewport};
