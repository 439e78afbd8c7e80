//! Drawing the flock straight from the solver's buffers.

mod arrows;
mod bodies;
mod facts;
pub(super) mod inspector;
mod mesh;
mod ride;
mod shadows;
#[cfg(test)]
mod tests;

use glam::{UVec2, Vec3, vec3};

use self::arrows::Cameras;
use self::bodies::{Bodies, Capacity};
use self::inspector::Inspector;
use self::ride::Ride;
use self::shadows::Shadows;
use super::params::{Colour, Creature, Edges, Params, Search};
use crate::Result;
use crate::gpu::{Bindings, Commands, Gpu, Source, shader_struct};
use crate::render::{Backdrop, Camera, Legend, Mark, Palette, Ray, Viewport};
use crate::sims::{Inspection, Moment};
use crate::words::{grouped, rounded};

/// A flock of more boids than this keeps them as splats up to a larger size on screen.
const LARGE_FLOCK: u32 = 1 << 18;
/// The size on screen, in pixels, from which a body has the detailed mesh.
const DETAIL_PIXELS: f32 = 14.0;
/// The size on screen from which the hardware draws a body.
const LARGE_PIXELS: f32 = 32.0;
/// A body that the hardware does not draw can be this many times `LARGE_PIXELS`. Mirrored in `place.wgsl`.
const LARGEST_SMALL_BODY: f32 = 3.0;
/// The hardware's pass is costly even when it is nearly empty, so it runs only once a body can be this many times
/// `LARGE_PIXELS`.
const SIZE_WORTH_A_PASS: f32 = 2.0;
/// How many times a large flock is placed. Mirrored in `round_for` in `place.wgsl`.
const ROUNDS: u32 = 3;
/// A predator's size over a boid's, and its least size over the picture's height. Mirrored in `place.wgsl`.
const PREDATOR_SIZE: f32 = 4.5;
const LEAST_PREDATOR: f32 = 0.011;
/// During a ride, boids are drawn at this fraction of their size.
const RIDING_SCALE: f32 = 0.6;
const MOST_SHADOW_CASTERS: u32 = 1 << 18;
/// The number of body lengths that a boid flies in one cycle of the animation, which has about 32 wing beats.
const SIZES_PER_CYCLE: f64 = 200.0;

shader_struct! {
    pub(super) struct Look {
        haze: Vec3,
        colour_by: u32,
        creature: u32,
        size: f32,
        lag: f32,
        beat: f32,
        most_neighbours: f32,
        body_pixels: f32,
        detail_pixels: f32,
        search: u32,
        show_edges: u32,
        shadow_casters: u32,
        volume_side: u32,
        large_pixels: f32,
        draws_large: u32,
        boid_scale: f32,
        half_width: f32,
        in_rounds: u32,
        palette: [[f32; 4]; 32],
    }
}

/// Which boids get which kind of body in one picture.
#[derive(Clone, Copy)]
struct BodySizes {
    /// The size on screen from which a boid gets a body.
    least_pixels: f32,
    /// The size on screen from which the hardware draws it.
    large_pixels: f32,
    /// Whether any body can be well over that size. If none can, the hardware's multisampled pass is left out.
    may_be_large: bool,
    /// No part of a small body is nearer to the eye than this.
    least_small_depth: f32,
}

fn bodies_for(gpu: &Gpu, params: &Params) -> Result<Bodies> {
    let meshes = [true, false].map(|is_detailed| mesh::triangles(params.creature, is_detailed));
    Bodies::new(gpu, params.count, meshes, Capacity::of(gpu))
}

pub(super) struct View {
    params: Params,
    look: wgpu::Buffer,
    shadows: Shadows,
    bodies: Bodies,
    /// This is `LARGE_PIXELS`, except in tests that compare the two rasterisers.
    large_pixels: f32,
    /// A larger flock is drawn in several rounds. This is `LARGE_FLOCK`, except in tests that compare the two ways.
    most_in_one_round: u32,
    inspector: Inspector,
    ride: Option<Ride>,
    /// The cameras of the last picture.
    cameras: Option<Cameras>,
}

impl View {
    pub(super) fn new(gpu: &Gpu, params: &Params) -> Result<Self> {
        let mut inspector = Inspector::new(gpu)?;
        if params.rides {
            inspector.follow_somebody(gpu, params);
        }
        Ok(Self {
            params: params.clone(),
            look: gpu.uniform("the flock's look", &Look::default())?,
            shadows: Shadows::new(gpu, Shadows::side_for(params.count))?,
            bodies: bodies_for(gpu, params)?,
            large_pixels: LARGE_PIXELS,
            most_in_one_round: LARGE_FLOCK,
            inspector,
            ride: None,
            cameras: None,
        })
    }

    /// The same view, with buffers that suit `params`.
    pub(super) fn refitted(mut self, gpu: &Gpu, params: &Params) -> Result<Self> {
        if (params.count, params.creature) != (self.params.count, self.params.creature) {
            self.shadows = Shadows::new(gpu, Shadows::side_for(params.count))?;
            self.bodies = bodies_for(gpu, params)?;
        }
        if params.rides && !self.params.rides {
            self.inspector.follow_somebody(gpu, params);
        }
        self.params.clone_from(params);
        Ok(self)
    }

    pub(super) fn is_following(&self) -> bool {
        self.inspector.is_following(&self.params)
    }

    /// Whether the boids are coloured by their part in the followed boid's search. A ride keeps the scene's own look.
    pub(super) fn shows_search(&self) -> bool {
        self.is_following() && !self.params.rides
    }

    pub(super) fn marks(&self) -> Vec<Mark> {
        match (self.inspector.latest(), &self.cameras) {
            (Some(focus), Some(cameras)) if self.params.show_arrows => arrows::marks(focus.steering(), cameras),
            _ => Vec::new(),
        }
    }

    /// Turns a ray of the given camera into the ray through the same pixel of the picture as it was drawn.
    pub(super) fn as_drawn(&self, ray: Ray) -> Ray {
        let during_ride = || {
            let Cameras { given, drawing, size } = self.cameras.filter(|_| self.ride.is_some())?;
            let pixel = given.project(ray.at(ray.focus), size)?;
            Some(Camera { centre: self.inspector.latest()?.position, ..drawing }.ray(pixel, size))
        };
        during_ride().unwrap_or(ray)
    }

    /// Most bodies of a large flock are hidden by others. So those in front are drawn first, and the rest only where gaps are left.
    fn rounds(&self) -> u32 {
        if self.params.count > self.most_in_one_round && !self.params.flat && !self.is_following() { ROUNDS } else { 1 }
    }

    fn draw_small_bodies(
        &self,
        commands: &mut Commands<'_>,
        viewport: &Viewport,
        place: &Source,
        bindings: &Bindings<'_>,
    ) -> Result<()> {
        self.bodies.place_and_draw_small(commands, place, bindings)?;
        for _ in 1..self.rounds() {
            viewport.survey_cover(commands)?;
            self.bodies.place_and_draw_small(commands, place, bindings)?;
        }
        Ok(())
    }

    fn backdrop(&self) -> Backdrop {
        match (self.params.colour, self.params.creature) {
            (Colour::Natural, Creature::Bird) if !self.shows_search() => Backdrop::Dusk,
            (Colour::Natural, Creature::Fish) if !self.shows_search() => Backdrop::Sea,
            _ => Backdrop::Night,
        }
    }

    /// Whether `view/studio.wgsl` lights the plain backdrop. One boid's search is easier to read in the dark.
    fn is_in_studio(&self) -> bool {
        self.params.is_lit && self.backdrop() == Backdrop::Night && !self.shows_search()
    }

    /// The corner of the world's box that is highest along every axis.
    fn corner(&self) -> Vec3 {
        self.params.half_width * vec3(1.0, 1.0, if self.params.flat { 0.0 } else { 1.0 })
    }

    /// While a boid is followed, all are drawn small enough that the rings and cells, or the way ahead, show between
    /// them.
    fn boid_scale(&self) -> f32 {
        match (self.is_following(), self.params.rides) {
            (false, _) => 1.0,
            (true, true) => RIDING_SCALE,
            (true, false) => (0.16 * self.params.sight() / self.params.body_size + 0.05).min(1.0),
        }
    }

    /// Returns `None` if the whole flock is too far away for any boid to have a body.
    fn body_sizes(&self, gpu: &Gpu, viewport: &Viewport) -> Option<BodySizes> {
        let (params, size) = (&self.params, UVec2::from(viewport.size()).as_vec2());
        // Triangles cost far more than splats in a large flock.
        let least_pixels = if params.count > LARGE_FLOCK { 4.0 } else { gpu.tuning().smallest_body_pixels };
        let largest_boid = params.body_size * viewport.camera.largest_scale(self.corner(), size);
        // Predators always have bodies, and a camera that follows is moved on the GPU.
        if largest_boid < least_pixels && params.predators == 0 && !self.is_following() {
            return None;
        }
        let largest = match (params.predators, params.creature) {
            (0, _) => largest_boid,
            (_, Creature::Bird) => (PREDATOR_SIZE * largest_boid).max(LEAST_PREDATOR * size.y),
            (_, Creature::Fish) => 2.0 * (PREDATOR_SIZE * largest_boid).max(LEAST_PREDATOR * size.y),
        };
        // Small bodies are not clipped, so even in a tiny picture their size must be at most a quarter of their depth.
        // Their nearest parts are then at more than seven tenths of that depth.
        let focal = viewport.camera.focal(size);
        let large_pixels = self.large_pixels.min(0.25 * focal / LARGEST_SMALL_BODY);
        let nearest_small_body = self.boid_scale() * params.body_size * focal / (LARGEST_SMALL_BODY * large_pixels);
        Some(BodySizes {
            least_pixels,
            large_pixels,
            may_be_large: largest >= SIZE_WORTH_A_PASS * large_pixels || self.is_following(),
            least_small_depth: 0.7 * nearest_small_body,
        })
    }

    fn write_look(&self, gpu: &Gpu, moment: Moment, sizes: Option<BodySizes>) {
        let params = &self.params;
        let flown = (moment.time - moment.lag) * f64::from(params.max_speed);
        let look = Look {
            haze: match self.backdrop() {
                Backdrop::Dusk => vec3(0.20, 0.12, 0.17),
                Backdrop::Sea => vec3(0.008, 0.09, 0.19),
                Backdrop::Night if self.is_in_studio() => vec3(0.016, 0.060, 0.150),
                Backdrop::Night => vec3(0.010, 0.015, 0.032),
            },
            colour_by: params.colour as u32,
            creature: params.creature as u32,
            size: params.body_size,
            lag: moment.lag as f32,
            beat: (flown / (SIZES_PER_CYCLE * f64::from(params.body_size))).fract() as f32,
            most_neighbours: params.most_neighbours as f32,
            body_pixels: sizes.map_or(1e30, |sizes| sizes.least_pixels),
            detail_pixels: DETAIL_PIXELS,
            search: if params.is_paired() { inspector::PAIRED } else { params.search as u32 },
            show_edges: params.show_edges.into(),
            shadow_casters: if params.flat { 0 } else { params.count.min(MOST_SHADOW_CASTERS) },
            volume_side: self.shadows.side,
            large_pixels: sizes.map_or(1e30, |sizes| sizes.large_pixels),
            draws_large: sizes.is_some_and(|sizes| sizes.may_be_large).into(),
            boid_scale: self.boid_scale(),
            half_width: params.half_width,
            in_rounds: (self.rounds() > 1).into(),
            palette: legend(params, false).map_or(Palette::Amount, |legend| legend.palette).stops(),
        };
        gpu.write(&self.look, &look);
    }

    /// `flock` binds the solver's state and uniforms.
    pub(super) fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        viewport: &mut Viewport,
        flock: Bindings<'_>,
        moment: Moment,
    ) -> Result<()> {
        self.inspector.collect(&self.params)?;
        let given = viewport.camera;
        if self.params.rides && self.is_following() {
            let velocity = self.inspector.latest().map_or(Vec3::ZERO, |focus| focus.velocity);
            let ride = self.ride.get_or_insert_with(|| Ride::new(given));
            viewport.camera = ride.camera(&self.params, &given, velocity, moment.time - moment.lag);
        } else {
            self.ride = None;
        }
        self.cameras = Some(Cameras { given, drawing: viewport.camera, size: UVec2::from(viewport.size()).as_vec2() });
        let drawn = self.draw_layers(commands, viewport, flock, moment);
        viewport.camera = given;
        drawn
    }

    fn draw_layers(
        &mut self,
        commands: &mut Commands<'_>,
        viewport: &mut Viewport,
        flock: Bindings<'_>,
        moment: Moment,
    ) -> Result<()> {
        let (gpu, shows_search) = (commands.gpu, self.shows_search());
        let sizes = self.body_sizes(gpu, viewport);
        self.write_look(gpu, moment, sizes);
        viewport.begin(commands, self.backdrop())?;
        if let Some(sizes) = sizes {
            viewport.begin_small_solids(commands, sizes.least_small_depth)?;
            self.bodies.clear(commands);
        }
        let bindings = viewport.bind(flock).with("look", &self.look);
        if self.is_following() {
            self.inspector.follow(commands, &self.params, bindings.clone())?;
        }

        let bindings = self.bodies.bind(self.shadows.bind(self.inspector.bind(bindings)));
        self.shadows.cast(commands, &bindings, self.params.count)?;
        let place = Source::new("sims/boids/view/place.wgsl")
            .set("FOLLOWING", shows_search)
            .set("BY_NEAREST", shows_search && self.params.nearest().is_some())
            .set("SEES_ACROSS_FACES", shows_search && self.params.edges == Edges::Wrap)
            .set("RIDING", self.ride.is_some())
            .set("HAS_BODIES", sizes.is_some());
        commands.launch((&place, "place_surroundings"), "splats", &bindings, 1)?;
        match sizes {
            None => {
                commands.launch((&place, "place_distant_boids"), "splats", &bindings, self.params.count)?;
                viewport.draw_outline(commands, self.params.show_edges.then(|| self.corner()))?;
            }
            Some(BodySizes { may_be_large: false, .. }) => {
                self.draw_small_bodies(commands, viewport, &place, &bindings)?;
                viewport.draw_lines(commands)?;
            }
            Some(BodySizes { may_be_large: true, .. }) => {
                self.bodies.take_census(commands, &bindings)?;
                self.draw_small_bodies(commands, viewport, &place, &bindings)?;
                self.bodies.draw_large(commands, viewport, &bindings)?;
            }
        }
        let behind = Source::new("sims/boids/view/obstacles.wgsl").set("IN_STUDIO", self.is_in_studio());
        viewport.develop(commands, behind, bindings)
    }

    pub(super) fn probe(&mut self, gpu: &Gpu, flock: Bindings<'_>, ray: Option<Ray>) -> Result<()> {
        let Some(ray) = ray else {
            self.inspector.stop();
            return Ok(());
        };
        self.write_look(gpu, Moment { time: 0.0, lag: 0.0 }, None);
        let ray = self.as_drawn(ray);
        self.inspector.pick(gpu, &self.params, flock.with("look", &self.look), &ray)
    }

    pub(super) fn inspection(&mut self, params: &Params) -> Result<Option<Inspection>> {
        self.inspector.inspection(params)
    }
}

pub(super) fn legend(params: &Params, shows_search: bool) -> Option<Legend> {
    let words = |labels: &[&str]| labels.iter().map(|&label| label.to_owned()).collect();
    let amounts = |top: f64| ["0".to_owned(), rounded(0.5 * top), rounded(top)].to_vec();
    let (title, palette, labels) = match params.colour {
        _ if shows_search => {
            let mut kinds = vec![inspector::FOLLOWED, inspector::NEIGHBOUR, inspector::CANDIDATE];
            kinds.extend((params.search != Search::Naive).then_some(inspector::STRANGER));
            let labels = words(&["followed", "neighbour", "examined", "skipped"][..kinds.len()]);
            ("One boid's search", Palette::Kinds(kinds), labels)
        }
        Colour::Natural => return None,
        Colour::Heading => ("Heading (degrees from x)", Palette::Cycle, words(&["0", "90", "180", "270", "360"])),
        Colour::Speed => ("Speed (length per unit of time)", Palette::Amount, amounts(params.max_speed.into())),
        Colour::Density => (
            "Neighbours in sight (boids)",
            Palette::Amount,
            vec!["0".to_owned(), format!("{} or more", grouped(params.most_neighbours))],
        ),
        Colour::Cell => ("Grid cell (neighbouring cells differ)", Palette::distinct(), Vec::new()),
        Colour::Memory => ("Place in memory (index)", Palette::Amount, vec!["0".to_owned(), grouped(params.count - 1)]),
        Colour::Classic => (
            "Classic colours: |velocity + 0.3|",
            Palette::Kinds(vec![[255, 0, 0], [0, 255, 0], [0, 0, 255]]),
            words(&["x", "y", "z"]),
        ),
    };
    Some(Legend { title: title.to_owned(), palette, labels })
}
