//! Drawing shallow water straight from the solver's buffers, as a landscape or as a map.
//!
//! Both cast a ray for each pixel from a compute kernel. That costs what the screen costs whatever
//! the grid, gives an exact shoreline, and is quick on cards that have little raster hardware.
//! While the camera is still, the landscape casts again only the tiles in which something has changed.

mod canvas;
mod caustics;
mod drape;
mod frame;
mod globe;
mod image;
mod look;
mod params;
mod scale;
mod survey;
#[cfg(test)]
mod tests;
mod tracers;

use glam::UVec2;
use wgpu::{AddressMode, BindingResource};

use self::canvas::{Canvas, TILE, Viewpoint};
use self::caustics::Caustics;
use self::drape::DrapeTexture;
pub(crate) use self::frame::{Frame, bounds};
pub(crate) use self::globe::Globe;
use self::globe::GlobeBuffers;
use self::image::{SMOOTH, image};
use self::look::Look;
pub(crate) use self::params::{ScaleBar, Show, ViewParams, arrows};
pub(crate) use self::scale::{Relief, Surf};
use self::scale::{Scale, travel_lines};
use self::survey::{Layout, Survey};
use self::tracers::TRACERS;
pub(crate) use self::tracers::Tracers;
use super::buildings::Buildings;
use super::shore::Shore;
use super::solver::domain::Domain;
use crate::Result;
use crate::formats::terrain::DrapedImage;
use crate::gpu::{Bindings, Commands, Gpu, Source};
use crate::render::{Backdrop, Legend, Viewport};

/// The width and height of the noise texture. Mirrored in `weave.wgsl`.
const GRAIN_SIDE: u32 = 256;
/// The cost of one ray, in the units of `Gpu::submission_work`.
const OPERATIONS_PER_RAY: u64 = 1000;
const MAP: &str = "sims/shallow/view/flat_map.wgsl";

pub(crate) struct Landscape {
    shore: Shore,
    look: wgpu::Buffer,
    /// A noise texture that repeats without a seam.
    grain: wgpu::TextureView,
    clamped: wgpu::Sampler,
    tiled: wgpu::Sampler,
    drape: DrapeTexture,
    /// The layer of a map that shows the buildings with outlines.
    outlines: Option<wgpu::TextureView>,
    survey: Option<Survey>,
    canvas: Option<Canvas>,
    caustics: Option<Caustics>,
    globe: Option<GlobeBuffers>,
    /// The source of the kernels that cast rays.
    cast: Source,
    /// The legend of the last picture.
    legend: Option<Legend>,
}

impl Landscape {
    pub(crate) fn new(gpu: &Gpu, shore: Shore, drape: Option<&DrapedImage>) -> Result<Self> {
        let grain = image(gpu, "the landscape's grain", UVec2::splat(GRAIN_SIDE), SMOOTH)?;
        let weave = gpu.kernel(&Source::new("sims/shallow/view/weave.wgsl"), "weave")?;
        let mut commands = Commands::new(gpu);
        commands
            .run(&weave.bind(gpu, "grain", &Bindings::default().texture("grain", &grain))?.threads(GRAIN_SIDE.pow(2)));
        commands.submit();
        Ok(Self {
            shore,
            look: gpu.uniform("the water's look", &Look::default())?,
            grain,
            clamped: gpu.linear_sampler(AddressMode::ClampToEdge),
            tiled: gpu.linear_sampler(AddressMode::Repeat),
            drape: DrapeTexture::new(gpu, drape)?,
            outlines: None,
            survey: None,
            canvas: None,
            caustics: None,
            globe: None,
            cast: Source::new("sims/shallow/view/cast.wgsl").variant("shore", shore.shader),
            legend: None,
        })
    }

    /// `water` binds `domain`, `ground`, `state` and `peaks`, which are only read, and any `tracers` and shore. For the
    /// map of hazard, `peaks` is the hazard. The buildings must have been assessed.
    #[expect(clippy::too_many_arguments, reason = "each has a different owner")]
    pub(crate) fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        viewport: &mut Viewport,
        water: Bindings<'_>,
        buildings: &Buildings,
        domain: &Domain,
        relief: &Relief,
        params: &ViewParams,
        time: f64,
    ) -> Result<()> {
        let layout = Layout::new(commands.gpu, domain);
        let look =
            Look::new(domain, relief, params, layout, time).with_buildings(buildings).with_drape(self.drape.corners);
        self.legend = Scale::new(domain, relief, params, time).map(Scale::legend);
        match params.show {
            Show::Landscape => {
                self.draw_landscape(commands, viewport, water, (buildings, relief.waves.has_boat), layout, look)
            }
            _ => self.draw_map(commands, viewport, water, buildings, params, &look),
        }
    }

    /// Draws water on a sphere as part of the whole earth. `water` is as for [`Self::draw`].
    pub(crate) fn draw_globe(
        &mut self,
        commands: &mut Commands<'_>,
        viewport: &mut Viewport,
        water: Bindings<'_>,
        (domain, relief, params): (&Domain, &Relief, &ViewParams),
        globe: &Globe,
        time: f64,
    ) -> Result<()> {
        let gpu = commands.gpu;
        self.legend = Scale::new(domain, relief, params, time).map(Scale::legend);
        let look = Look::new(domain, relief, params, Layout::new(gpu, domain), time);
        gpu.write(&self.look, &look.with_drape(self.drape.corners));
        let no_outlines = self.outline_layer(gpu, UVec2::ONE)?;
        let buffers = self.globe.take().map_or_else(|| GlobeBuffers::new(gpu), Ok)?;
        let buffers = self.globe.insert(buffers);
        let interval = if params.contours { travel_lines(domain, relief).0 } else { 0.0 };
        buffers.write(gpu, globe, relief.sea_level().unwrap_or(0.0), interval);
        viewport.begin(commands, Backdrop::Night)?;
        viewport.clear_solids(commands);
        let bindings = buffers
            .bind(self.drape.bind(viewport.bind(water)))
            .with("look", &self.look)
            .texture("outlines", &no_outlines);
        viewport.develop(
            commands,
            Source::new("sims/shallow/view/globe.wgsl").variant("shore", self.shore.shader),
            bindings,
        )
    }

    /// The layer of outlines at this size. One of a single pixel is never drawn in, and so stays clear.
    fn outline_layer(&mut self, gpu: &Gpu, size: UVec2) -> Result<wgpu::TextureView> {
        let layer = match self.outlines.take() {
            Some(kept) if UVec2::new(kept.texture().width(), kept.texture().height()) == size => kept,
            _ => image(gpu, "the buildings on the map", size, SMOOTH)?,
        };
        Ok(self.outlines.insert(layer).clone())
    }

    fn draw_map(
        &mut self,
        commands: &mut Commands<'_>,
        viewport: &mut Viewport,
        water: Bindings<'_>,
        buildings: &Buildings,
        params: &ViewParams,
        look: &Look,
    ) -> Result<()> {
        commands.gpu.write(&self.look, look);
        viewport.begin(commands, Backdrop::Night)?;
        viewport.clear_solids(commands);
        let size = if buildings.has_outlines { viewport.size().into() } else { UVec2::ONE };
        let outlines = &self.outline_layer(commands.gpu, size)?;
        let bindings = self.drape.bind(viewport.bind(water)).with("look", &self.look).texture("outlines", outlines);
        if buildings.has_outlines {
            let bindings = buildings.bind(bindings.clone()).texture("new_outlines", outlines);
            let source = Source::new("sims/shallow/view/outlines.wgsl");
            commands.launch((&source, "draw_outlines"), "buildings", &bindings, size.element_product())?;
        }
        if params.has_tracers() {
            let streaks = Source::new("sims/shallow/view/streaks.wgsl");
            commands.launch((&streaks, "draw_streaks"), "tracers", &bindings, TRACERS)?;
        }
        viewport.develop(commands, Source::new(MAP).variant("shore", self.shore.shader), bindings)
    }

    fn draw_landscape(
        &mut self,
        commands: &mut Commands<'_>,
        viewport: &mut Viewport,
        water: Bindings<'_>,
        (buildings, has_boat): (&Buildings, bool),
        layout: Layout,
        look: Look,
    ) -> Result<()> {
        let (gpu, size) = (commands.gpu, UVec2::from(viewport.size()));
        let survey = match self.survey.take() {
            Some(survey) if survey.layout == layout => survey,
            _ => Survey::new(gpu, layout, self.shore)?,
        };
        let canvas = match self.canvas.take() {
            Some(canvas) if canvas.size == size => canvas,
            _ => Canvas::new(gpu, size)?,
        };
        let (survey, canvas) = (self.survey.insert(survey), self.canvas.insert(canvas));
        let is_clear = look.shows_computed_waves != 0;
        let caustics = Caustics::of_size(gpu, Caustics::size_for(gpu, layout, is_clear), self.caustics.take())?;
        let caustics = self.caustics.insert(caustics);

        let is_fine = gpu.tuning().supersamples_landscape && !viewport.is_plain;
        let (rays, entry) = if is_fine { (4, "cast_four_rays") } else { (1, "cast_one_ray") };
        let viewpoint = Viewpoint::new(viewport.camera, Look { rays, ..look }, buildings.fingerprint);
        // A boat may pass in front of land that has not changed.
        let look = Look { rays, keeps_tiles: (canvas.begin(commands, viewpoint) && !has_boat).into(), ..look };
        gpu.write(&self.look, &look);
        viewport.begin_without_layers();
        let bindings = canvas
            .bind(caustics.bind(survey.bind(viewport.bind(buildings.bind(self.drape.bind(water))))))
            .with("look", &self.look)
            .texture("grain", &self.grain)
            .resource("clamped", BindingResource::Sampler(&self.clamped))
            .resource("tiled", BindingResource::Sampler(&self.tiled));
        survey.take(commands, &bindings, buildings)?;
        if is_clear {
            caustics.trace(commands, &bindings)?;
        }
        let cast = self.cast.clone().set("HAS_HOUSES", buildings.count > 0).set("HAS_BOAT", has_boat);
        let cast = cast.set("HAS_OUTLINES", buildings.has_outlines).set("HAS_DRAPE", self.drape.is_shown());
        let cast = gpu.kernel(&cast.set("IS_CLEAR", is_clear), entry)?;
        let tiles = canvas.tiles();
        // A poster cast all at once could take a weak card so long that Windows resets it.
        let band = (gpu.submission_work / (OPERATIONS_PER_RAY * u64::from(rays * TILE * TILE))).max(1) as u32;
        for first_tile in (0..tiles).step_by(band as usize) {
            if first_tile > 0 {
                commands.submit();
                gpu.write(&self.look, &Look { first_tile, ..look });
            }
            commands.run(&cast.bind(gpu, "landscape", &bindings)?.groups(band.min(tiles - first_tile)));
        }
        viewport.develop(commands, Source::new("sims/shallow/view/soften.wgsl"), bindings)?;
        if !has_boat {
            canvas.finish(viewpoint);
        }
        Ok(())
    }

    pub(crate) fn legend(&self) -> Option<Legend> {
        self.legend.clone()
    }
}
