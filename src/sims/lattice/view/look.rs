//! The keys of the lattice's picture, and what they give the shaders.

use glam::{IVec3, UVec3, Vec3, Vec4};

use crate::gpu::{Gpu, shader_struct};
use crate::render::{Legend, Palette};
use crate::scene::{Edit, Param, Settings, choices, params};
use crate::sims::lattice::geometry::stroke::{Axis, Rake};
use crate::sims::lattice::params::Params;
use crate::sims::lattice::setup::{Setup, up_axis};
use crate::words::rounded;

/// These mirror `lines.wgsl`. Together they stay under the viewport's count of segments.
pub(super) const BEADS: u32 = 640;
pub(super) const MOST_LINES: u32 = 48;

choices! {
    /// In the order of the constants in `look.wgsl`.
    pub(crate) enum Show {
        Nothing = ("none", "Nothing"),
        Speed = ("speed", "Speed"),
        Pressure = ("pressure", "Pressure"),
        Vorticity = ("vorticity", "Vorticity"),
    }
}

choices! {
    pub(crate) enum Lines {
        None = ("none", "None"),
        Smoke = ("smoke", "Smoke"),
        Streamlines = ("streamlines", "Streamlines"),
    }
}

const LOOK: &str = "Look";

fn is_deep(settings: &Settings) -> bool {
    Params::read(settings).size.is_none_or(|size| size[2] > 1)
}

params! {
    pub(crate) struct ViewParams {
        show: Show = Param::choice("view.show", Show::Speed)
            .control(LOOK, "Slice shows").help("What the slice's colours stand for; vorticity is positive anticlockwise."),
        axis: Axis = Param::choice("view.axis", Axis::Y).shown(is_deep)
            .control(LOOK, "Slice across").help("The axis that the slice cuts."),
        position: f32 = Param::number("view.position", 0.5, 0.0..=1.0).slider(0.0..=1.0).shown(is_deep)
            .control(LOOK, "Slice at").help("Where the slice cuts its axis, from 0 to 1."),
        cut: bool = Param::switch("view.cut", false).shown(is_deep)
            .control(LOOK, "Cut away").help("Hides the solids in front of the slice."),
        range: f32 = Param::number("view.range", 1.0, 1e-3..=1e3).log_slider(0.1..=10.0)
            .control(LOOK, "Colour range").help("Widens or narrows the range that the colours cover."),
        vortices: bool = Param::switch("view.vortices", false).shown(is_deep)
            .control(LOOK, "Vortices").help("Draws the surfaces inside which rotation outweighs strain (the Q criterion)."),
        vortex_level: f32 = Param::number("view.vortex_level", 0.05, 1e-5..=1e3).log_slider(0.002..=5.0)
            .shown(|settings| is_deep(settings) && ViewParams::read(settings).vortices)
            .control(LOOK, "Vortex strength").help("The Q of those surfaces, over the square of speed over length."),
        lines: Lines = Param::choice("view.lines", Lines::None)
            .control(LOOK, "From the rake").help("Smoke drifts with the fluid; streamlines show its direction at one instant."),
        line_count: u32 = Param::whole("view.line_count", 24, 1..=MOST_LINES).slider(1.0..=MOST_LINES as f64)
            .shown(|settings| ViewParams::read(settings).lines != Lines::None)
            .control(LOOK, "Lines").help("How many nozzles the rake has."),
    }
}

impl ViewParams {
    /// The axis that the slice cuts, and where.
    pub(crate) fn plane(&self, size: UVec3) -> (Axis, f32) {
        if size.z == 1 { (Axis::Z, 0.5) } else { (self.axis, self.position * size[self.axis as usize] as f32) }
    }
}

shader_struct! {
    pub(crate) struct Look {
        texels: IVec3,
        stride: f32,
        size: Vec3,
        shown: u32,
        facing: Vec3,
        slice: f32,
        units: [f32; 4],
        datum: f32,
        is_cut: u32,
        vortex_level: f32,
        lines: u32,
        rake_start: Vec3,
        smoke_steps: f32,
        rake_end: Vec3,
        smoke_age: f32,
        rake_spread: Vec3,
        clearance: f32,
        palette: [[f32; 4]; 32],
    }
}

/// The number of cells that a texel spans along each axis, chosen so that the view's volumes stay within what the
/// adapter can afford.
fn stride(gpu: &Gpu, size: UVec3) -> u32 {
    let most_texels = gpu.tuning().lattice_view_texels;
    let fits = |texels: UVec3| {
        texels.element_product() <= most_texels && texels.max_element() <= gpu.limits.max_texture_dimension_3d
    };
    (1..).find(|&stride| fits(size.map(|side| side.div_ceil(stride)))).unwrap_or(1)
}

/// Rounds up to one of a few round numbers, so that a legend seldom changes.
fn round_up(number: f64) -> f64 {
    let decade = 10f64.powf(number.log10().floor());
    [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0].into_iter().find(|step| step * decade >= 0.999 * number).unwrap_or(10.0)
        * decade
}

fn palette(show: Show) -> Palette {
    match show {
        Show::Nothing | Show::Speed => Palette::Amount,
        Show::Pressure | Show::Vorticity => Palette::Glow,
    }
}

impl Look {
    /// `rms_speed` sets the colours where no face gives a speed.
    pub(crate) fn new(gpu: &Gpu, params: &ViewParams, setup: &Setup, edits: &[Edit], rms_speed: f64) -> Self {
        let (size, stride) = (setup.size, stride(gpu, setup.size));
        let (axis, at) = params.plane(size);
        let facing = [Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z][axis as usize];
        let speed = setup.speed.map_or(1.6 * rms_speed.max(1e-9), |speed| speed * setup.peak());
        let [low, high] = setup.set_pressures();
        let viscous =
            (0.5 * (high - low)).max(setup.force.length() * setup.length).max(setup.viscosity * speed / setup.length);
        let top_speed = if setup.inlet.is_some() || setup.speed.is_none() { 1.6 } else { 1.0 } * speed;
        let ranges = [top_speed, (0.5 * speed * speed).max(viscous), 4.0 * speed / setup.length];
        let [fast, pressure, vorticity] = ranges.map(|range| round_up(range * f64::from(params.range)) as f32);
        let placed = Rake::placed(edits);
        let [rake_start, rake_end] = placed.unwrap_or_else(|| {
            // In a closed box, the lines from near a wall would all go round the outside.
            let along = if setup.faces[0].is_wall() { 0.56 } else { 0.02 };
            let (mut ends, up) = ([size.as_vec3() * Vec3::new(along, 0.5, 0.5); 2], up_axis(size));
            (ends[0][up], ends[1][up]) = (0.0, size[up] as f32);
            ends
        });
        // Beads lie far enough apart for a line to cross the lattice. Mirrored in `lines.wgsl`.
        let spacing = (1.6 * f64::from(size.x) / f64::from(BEADS)).max(0.8);
        Self {
            texels: size.map(|side| side.div_ceil(stride)).as_ivec3(),
            stride: stride as f32,
            size: size.as_vec3(),
            shown: params.show as u32,
            facing,
            slice: at * facing.element_sum(),
            units: Vec4::new(fast, pressure, vorticity, (speed / setup.length).powi(2) as f32).into(),
            datum: low.midpoint(high) as f32,
            is_cut: (params.cut && size.z > 1).into(),
            vortex_level: params.vortex_level,
            lines: params.line_count,
            rake_start,
            smoke_steps: (spacing / speed).round().clamp(1.0, 1000.0) as f32,
            rake_end,
            smoke_age: 0.0,
            // Flow through a porous sample has no middle to look at, so the lines start all across it.
            rake_spread: if placed.is_none() && setup.speed.is_none() && size.z > 1 {
                size.as_vec3() * Vec3::Y
            } else {
                Vec3::ZERO
            },
            clearance: 0.3 * setup.length as f32 / stride as f32,
            palette: palette(params.show).stops(),
        }
    }

    pub(crate) fn legend(&self, params: &ViewParams) -> Option<Legend> {
        let [fast, pressure, vorticity, _] = self.units;
        let colours_something = self.size.z > 1.0 && (params.vortices || params.lines == Lines::Streamlines);
        let (title, low, high) = match params.show {
            Show::Nothing if !colours_something => return None,
            Show::Nothing | Show::Speed => ("Speed (cells a step)", 0.0, fast),
            Show::Pressure => ("Pressure above rest (lattice units)", self.datum - pressure, self.datum + pressure),
            Show::Vorticity => ("Vorticity (radians a step)", -vorticity, vorticity),
        };
        let label = |value: f32| match rounded(value.into()) {
            _ if value != 0.0 && high - low < 0.01 => format!("{value:.1e}"),
            digits => digits.parse::<f64>().map_or(digits, |number| number.to_string()),
        };
        let labels = [low, low.midpoint(high), high].map(label).to_vec();
        Some(Legend { title: title.into(), palette: palette(params.show), labels })
    }
}
