//! The keys of the lattice simulation. Lengths are in cells and times in steps, unless a key says otherwise.

use std::path::PathBuf;

use super::published::Case;
use crate::scene::{Param, Settings, choices, params};

choices! {
    /// In the order of the constants in `collide.wgsl`.
    pub(super) enum Collision {
        Bgk = ("bgk", "One rate (BGK)"),
        Trt = ("trt", "Two rates (TRT)"),
        Regularised = ("regularised", "Regularised"),
    }
}

choices! {
    pub(super) enum Precision {
        F32 = ("f32", "32 bits"),
        F16 = ("f16", "16 bits"),
    }
}

choices! {
    pub(super) enum Storage {
        Full = ("full", "Every cell"),
        Compact = ("compact", "Fluid cells only"),
    }
}

choices! {
    pub(super) enum Initial {
        Rest = ("rest", "At rest"),
        TaylorGreen = ("taylor-green", "Taylor-Green vortices"),
        Inflow = ("inflow", "Already flowing"),
    }
}

choices! {
    pub(super) enum Profile {
        Uniform = ("uniform", "Uniform"),
        Parabolic = ("parabolic", "Parabolic"),
    }
}

choices! {
    pub(super) enum PlainFace {
        Periodic = ("periodic", "Periodic"),
        Wall = ("wall", "Wall"),
        Belt = ("belt", "Moving wall"),
        Inlet = ("inlet", "Inlet"),
        Outlet = ("outlet", "Outlet"),
    }
}

choices! {
    pub(super) enum Body {
        None = ("none", "None"),
        Cylinder = ("cylinder", "Cylinder"),
        Sphere = ("sphere", "Sphere"),
        Plate = ("plate", "Plate"),
        Wing = ("wing", "NACA wing"),
        Pack = ("pack", "Sphere pack"),
    }
}

choices! {
    pub(super) enum Shade {
        Auto = ("auto", "Guessed"),
        Dark = ("dark", "Dark"),
        Bright = ("bright", "Bright"),
    }
}

pub(super) const MOST_SLABS: u32 = 64;
const FLUID: &str = "Fluid";
const METHOD: &str = "Numerical method";
const SOLIDS: &str = "Solids";

params! {
    pub(super) struct Params {
        size: Option<[u32; 3]> = Param::extent("size", 1..=65_536).unit("cells").restarts()
            .control(METHOD, "Lattice").help("The cells along x, y and z; with one along z the flow is two-dimensional. If unset, those of the geometry's file, or else 64 along each."),
        viscosity: f64 = Param::number("viscosity", 0.1, 1e-7..=100.0).log_slider(1e-3..=1.0).shown(|settings| Params::read(settings).reynolds.is_none())
            .control(FLUID, "Viscosity").help("The kinematic viscosity in cells squared a step, unless a Reynolds number is set."),
        reynolds: Option<f64> = Param::number("reynolds", None, 1e-6..=1e9).log_slider(20.0..=2e4).shown(|settings| Params::read(settings).reynolds.is_some())
            .control(FLUID, "Reynolds number").help("Speed times length over viscosity; setting it derives the viscosity."),
        inflow: f64 = Param::number("inflow", 0.08, 0.0..=1e3).unit("cells/step").slider(0.01..=0.15)
            .control(FLUID, "Inflow").help("The mean speed at an inlet, and that of a moving wall; slower is more accurate."),
        inflow_profile: Profile = Param::choice("inflow_profile", Profile::Uniform)
            .control(FLUID, "Inflow's profile").help("Whether an inlet's speed is the same all over, or falls to nothing at the walls."),
        force: [f64; 3] = Param::triple("force", Some([0.0; 3]), -1.0..=1.0)
            .control(FLUID, "Body force").help("The force on each fluid cell, along x, y and z."),
        length: Option<f64> = Param::number("length", None, 1e-3..=1e6).unit("cells")
            .help("The length in the Reynolds and Strouhal numbers; if unset, the body's, or else the width between the walls."),
        fluid_viscosity: f64 = Param::number("fluid_viscosity", 1e-6, 1e-12..=1e6).unit("m2/s").shown(|settings| Shapes::read(settings).voxel_size.is_some())
            .control(FLUID, "Real viscosity").help("With a cell size, this gives a step in seconds: 1e-6 for water and 1.5e-5 for air."),
        initial: Initial = Param::choice("initial", Initial::Rest).restarts()
            .control(FLUID, "Start").help("How the fluid starts; one that is already flowing gets a sideways puff behind the body."),
        converge: Option<f64> = Param::number("converge", None, 1e-9..=1.0)
            .control(FLUID, "Stop when within").help("Stops once the permeability, or else the root-mean-square speed, has changed by less than this share over the last fifth of the run."),
        reference: Case = Param::choice("reference", Case::None).restarts()
            .help("The published values or exact profile to draw beside the results."),

        collision: Collision = Param::choice("collision", Collision::Trt).rebuilds()
            .control(METHOD, "Collision").help("With two rates a wall stays in its place at any viscosity; the regularised one keeps fast flows quiet."),
        smagorinsky: f32 = Param::number("smagorinsky", 0.0, 0.0..=1.0).slider(0.0..=0.3)
            .control(METHOD, "Smagorinsky").help("Adds the viscosity of eddies smaller than a cell, which keeps fast flows stable; 0.17 is usual."),
        sponge: u32 = Param::whole("sponge", 0, 0..=10_000).unit("cells").slider(0.0..=64.0).rebuilds()
            .control(METHOD, "Sponge").help("In a tunnel, a layer this thick before the outlet, and half as thick along periodic faces, absorbs sound and eddies."),
        precision: Precision = Param::choice("precision", Precision::F32).restarts()
            .control(METHOD, "Stored in").help("Sixteen bits halve the memory and nearly double the speed; the arithmetic stays in 32."),
        storage: Storage = Param::choice("storage", Storage::Full).restarts()
            .control(METHOD, "Storage").help("Storing only fluid cells, with a table of neighbours, suits rock that is mostly solid."),
        slabs: Option<u32> = Param::whole("slabs", None, 0..=MOST_SLABS).restarts()
            .control(METHOD, "Slabs").help("The lattice is cut into this many buffers; if unset, a snapshot's number; otherwise, or if 0, as few as the adapter allows."),
        block_size: u32 = Param::whole("block_size", 256, 1..=65_536).unit("threads").log_slider(1.0..=1024.0).rebuilds()
            .control(METHOD, "Block size").help("Threads in a workgroup of the collision kernel."),
    }
}

fn shapes(settings: &Settings) -> Shapes {
    Shapes::read(settings)
}

fn has_ending(settings: &Settings, endings: &[&str]) -> bool {
    let file = shapes(settings).file;
    file.is_some_and(|file| {
        endings.iter().any(|ending| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)))
    })
}

fn is_placed(settings: &Settings) -> bool {
    !matches!(shapes(settings).body, Body::None | Body::Pack) || has_ending(settings, &["stl", "obj"])
}

fn is_turned(settings: &Settings) -> bool {
    matches!(shapes(settings).body, Body::Plate | Body::Wing) || has_ending(settings, &["stl", "obj"])
}

fn is_scan(settings: &Settings) -> bool {
    shapes(settings).file.is_some() && !has_ending(settings, &["stl", "obj"])
}

fn angle(key: &'static str) -> Param {
    Param::number(key, 0.0, -360.0..=360.0).unit("degrees").slider(-180.0..=180.0)
}

params! {
    /// The keys of the solids. "Up" is z, or y in two dimensions.
    pub(super) struct Shapes {
        body: Body = Param::choice("geometry.body", Body::None)
            .control(SOLIDS, "Body").help("A built-in solid, besides any from a file."),
        file: Option<PathBuf> = Param::file("geometry.file").restarts()
            .control(SOLIDS, "File").help("An STL or OBJ mesh, a PNG mask, a TIFF stack, or a .raw or .npy volume with x fastest."),
        scale: f32 = Param::number("geometry.scale", 0.4, 1e-3..=100.0).unit("heights").slider(0.05..=1.0)
            .shown(|settings| is_placed(settings) || shapes(settings).body == Body::Pack)
            .control(SOLIDS, "Body's size").help("A body's diameter, chord or longest side, over the lattice's height."),
        along: f32 = Param::number("geometry.along", 0.5, -1.0..=2.0).slider(0.0..=1.0).shown(is_placed)
            .control(SOLIDS, "Place along").help("Where the body's middle is along x, from 0 to 1."),
        up: f32 = Param::number("geometry.up", 0.5, -1.0..=2.0).slider(0.0..=1.0).shown(is_placed)
            .control(SOLIDS, "Place up").help("Where the body's middle is up the lattice, from 0 to 1."),
        angle: f32 = angle("geometry.angle").slider(-90.0..=90.0).shown(is_turned)
            .control(SOLIDS, "Angle of attack").help("Raises the end of the body that faces west."),
        yaw: f32 = angle("geometry.yaw").shown(is_turned)
            .control(SOLIDS, "Yaw").help("Turns the body about the upright, anticlockwise from above."),
        roll: f32 = angle("geometry.roll").shown(is_turned)
            .control(SOLIDS, "Roll").help("Turns the body about its own x, before the other two turns; 90 stands up a mesh that has y up."),
        span: f32 = Param::number("geometry.span", 1.0, 1e-3..=1.0).slider(0.1..=1.0)
            .shown(|settings| matches!(shapes(settings).body, Body::Cylinder | Body::Plate | Body::Wing) && Params::read(settings).size.is_none_or(|size| size[2] > 1))
            .control(SOLIDS, "Span").help("The share of the lattice's width that a cylinder, plate or wing crosses."),
        naca: u32 = Param::whole("geometry.naca", 2412, 1..=9999).shown(|settings| shapes(settings).body == Body::Wing)
            .control(SOLIDS, "NACA section").help("Four digits: camber in percent, its place in tenths, and thickness in percent; 12 is 0012."),
        porosity: f32 = Param::number("geometry.porosity", 0.4, 0.01..=0.99).slider(0.1..=0.9).shown(|settings| shapes(settings).body == Body::Pack)
            .control(SOLIDS, "Porosity").help("Overlapping spheres are added until only this share is left as pores."),
        seed: u32 = Param::whole("geometry.seed", 1, 0..=u32::MAX).shown(|settings| shapes(settings).body == Body::Pack)
            .control(SOLIDS, "Seed").help("Chooses where the pack's spheres lie."),
        threshold: Option<f32> = Param::number("geometry.threshold", None, -1e30..=1e30).restarts().shown(is_scan)
            .control(SOLIDS, "Threshold").help("Values up to this are dark, and the rest bright; if unset, the lowest label, the gap between a grey scan's two peaks, or a picture's mid grey."),
        solid: Shade = Param::choice("geometry.solid", Shade::Auto).restarts().shown(is_scan)
            .control(SOLIDS, "Solids are").help("Which cells of a scan or a picture are solid; auto takes a picture's dark pixels, a label of 0, or else the bright cells, and says so."),
        voxel_size: Option<f64> = Param::number("geometry.voxel_size", None, 1e-12..=1e6).unit("m")
            .control(SOLIDS, "Cell size").help("The real width of a cell, for results in physical units."),
    }
}

/// The names of a face's key and of the keys that can stand in its place.
macro_rules! face_keys {
    ($($side:literal, $label:literal, $opposite:literal;)*) => {
        [$([
            Param::choice(concat!("boundary.", $side), PlainFace::Periodic).twinned("periodic", concat!("boundary.", $opposite))
                .control("Boundaries", $label).help("What this face does; an inlet and a moving wall have the inflow's speed, and an outlet has no pressure."),
            Param::number(concat!("boundary.", $side, ".velocity"), None, -1e3..=1e3).label("Set velocity").unit("cells/step")
                .help("The mean speed into the lattice through this face."),
            Param::number(concat!("boundary.", $side, ".pressure"), None, -0.1..=0.1).label("Set pressure")
                .help("The pressure at this face above that at rest, which is a third of the density less 1."),
            Param::number(concat!("boundary.", $side, ".flux"), None, -1e12..=1e12).label("Set flux").unit("mass/step")
                .help("The mass that enters through this face in a step, at one pressure all over it."),
            Param::triple(concat!("boundary.", $side, ".slide"), None, -1e3..=1e3).label("Sliding wall").unit("cells/step")
                .help("Makes this face a wall that slides in its own plane with this velocity."),
        ],)*]
    };
}

/// The five keys of each face, with the faces in the order of `flow.wgsl`.
pub(super) fn face_params() -> &'static [Param] {
    static DECLARED: std::sync::LazyLock<[[Param; 5]; 6]> = std::sync::LazyLock::new(|| {
        face_keys! {
            "west", "West", "east";
            "east", "East", "west";
            "south", "South", "north";
            "north", "North", "south";
            "bottom", "Bottom", "top";
            "top", "Top", "bottom";
        }
    });
    DECLARED.as_flattened()
}
