//! The keys of the water simulation. Units are SI; x is east and y is north.

use std::path::PathBuf;

use super::exact::Case;
use crate::formats::rain;
use crate::scene::{NumberOrFile, Param, choices, params};
use crate::sims::shallow::edits::COORDINATES;
use crate::sims::shallow::solver::method::{KernelChoice, Series, constant};
use crate::sims::shallow::terrain::params::{HEIGHTS, LAND, is_real};

choices! {
    pub(super) enum SchemeChoice {
        Auto = ("auto", "Fastest"),
        Hancock = ("hancock", "Second order (Hancock)"),
        Kp07 = ("kp07", "Second order (KP07)"),
        Split = ("kp07-split", "KP07, split"),
        Hll = ("hll", "First order (HLL)"),
        LaxFriedrichs = ("lax-friedrichs", "Lax-Friedrichs"),
    }
}

choices! {
    pub(super) enum IntegratorChoice {
        Auto = ("auto", "The scheme's usual"),
        Euler = ("euler", "Euler"),
        Rk2 = ("rk2", "Runge-Kutta 2"),
        Rk3 = ("rk3", "Runge-Kutta 3"),
    }
}

choices! {
    pub(super) enum PlainSide {
        Wall = ("wall", "Wall"),
        Open = ("open", "Open"),
        Periodic = ("periodic", "Periodic"),
        Sea = ("sea", "Sea"),
        Absorb = ("absorb", "Absorbs waves"),
    }
}

choices! {
    pub(super) enum EarthChoice {
        Auto = ("auto", "To suit the grid"),
        Flat = ("flat", "Flat"),
        Sphere = ("sphere", "A sphere"),
    }
}

pub(super) const ROUGHEST: f64 = 10.0;

const WATER: &str = "Water";
const BOAT: &str = "Boat";
const METHOD: &str = "Numerical method";

fn side(key: &'static str, label: &'static str, opposite: &'static str) -> Param {
    Param::choice(key, PlainSide::Wall)
        .twinned("periodic", opposite)
        .control("Boundaries", label)
        .help("What this side does, unless it has a level, a discharge, a wave or waves.")
}

fn level(key: &'static str) -> Param {
    Param::number_or_file(key, HEIGHTS)
        .label("Held level")
        .unit("m")
        .help("Holds the water at this side at a level, or at a file's series of times and levels.")
}

fn discharge(key: &'static str) -> Param {
    Param::number_or_file(key, -1e5..=1e5)
        .label("Discharge")
        .unit("m2/s")
        .help("Lets this much water in through each metre of this side, or a file's series of times and discharges.")
}

fn wave(key: &'static str) -> Param {
    Param::number_or_file(key, HEIGHTS).label("Incoming wave").unit("m").help(
        "The level of a wave that comes in at this side, or a file's series of times and levels; outgoing waves leave.",
    )
}

fn solitary(key: &'static str, label: &'static str) -> Param {
    let help = "Starts with a solitary wave of this height near that side, which travels away from it.";
    Param::number(key, 0.0, 0.0..=1e3).unit("m").slider(0.0..=0.6).restarts().control(LAND, label).help(help)
}

params! {
    pub(super) struct Params {
        scheme: SchemeChoice = Param::choice("scheme", SchemeChoice::Auto).rebuilds()
            .control(METHOD, "Scheme").help("How fluxes between cells are found; auto is hancock, unless the integrator, kernel or block shape needs kp07."),
        integrator: IntegratorChoice = Param::choice("integrator", IntegratorChoice::Auto).rebuilds()
            .control(METHOD, "Integrator").help("How many stages a time step has; auto is rk2, and hancock always has one."),
        kernel: KernelChoice = Param::choice("kernel", KernelChoice::Auto).rebuilds()
            .control(METHOD, "Kernel").help("Marching runs hancock, and kp07 with rk2; tiles are slower, and run every scheme but hancock."),
        block_size: Option<String> = Param::text("block_size").unit("cells").rebuilds()
            .control(METHOD, "Block shape").help("The cells that one workgroup finishes, such as 32x8; with kernel = auto, setting it chooses tiles for any scheme but hancock."),
        courant: Option<f32> = Param::number("courant", None, 1e-3..=10.0).slider(0.1..=3.0)
            .control(METHOD, "Courant number").help("The share of a cell that a wave may cross in a step: 0.9 for hancock and 0.45 for the others if unset. Above 1 the run may blow up."),
        dispersion: bool = Param::switch("dispersion", false).rebuilds()
            .control(WATER, "Dispersion").help("Short waves travel more slowly than long ones, as real waves do. It takes kp07, and about 14 times as long as plain water."),
        gravity: f32 = Param::number("gravity", 9.81, 1e-3..=1e3).unit("m/s2").slider(1.0..=25.0)
            .control(WATER, "Gravity").help("The acceleration of free fall."),
        manning: NumberOrFile = Param::number("manning", 0.0, 0.0..=ROUGHEST).or_file().unit("s/m^(1/3)").slider(0.0..=0.15)
            .control(WATER, "Roughness").help("Manning's n, or a grid of it: about 0.012 for concrete, 0.035 for a river and 0.1 for woodland."),
        rain: NumberOrFile = Param::number("rain", 0.0, 0.0..=rain::HEAVIEST).or_file().unit("mm/h").slider(0.0..=500.0)
            .control(WATER, "Rain").help("Rain on every cell of the model, or a file's series of times and rates, of which each holds until the next."),
        infiltration: NumberOrFile = Param::number("infiltration", 0.0, 0.0..=rain::HEAVIEST).or_file().unit("mm/h").slider(0.0..=200.0)
            .control(WATER, "Infiltration").help("How fast water soaks away wherever there is any, or a grid of that: about 1 for clay, 10 for loam and 100 for sand."),
        earth: EarthChoice = Param::choice("terrain.earth", EarthChoice::Auto).restarts().shown(is_real)
            .control(LAND, "The earth is").help("Whether a grid in degrees is solved on a turning sphere; auto does so if it is wide."),
        exact: Case = Param::choice("exact", Case::None).restarts()
            .help("The exact solution to draw over a section from west to east; its numbers are taken from the scene."),
        arrival_depth: f32 = Param::number("arrival_depth", 0.01, 1e-6..=1e3).unit("m").restarts()
            .help("Water has arrived in a cell once it is this much deeper than at the start."),

        level: Option<f64> = Param::number("initial.level", None, HEIGHTS).unit("m").restarts()
            .control(LAND, "Starting level").help("Starts with still water up to this height."),
        depth: Option<PathBuf> = Param::file("initial.depth").restarts()
            .help("A .npy grid of starting depths, shaped like the terrain, with row 0 in the south."),
        discharge_x: Option<PathBuf> = Param::file("initial.discharge_x").restarts()
            .help("A .npy grid of starting depth times eastward velocity."),
        discharge_y: Option<PathBuf> = Param::file("initial.discharge_y").restarts()
            .help("A .npy grid of starting depth times northward velocity."),
        stone: Option<[f64; 3]> = Param::triple("initial.stone", None, COORDINATES).restarts()
            .help("Starts with the splash of a stone: its x and y, and its radius in metres."),
        solitary_west: f64 = solitary("initial.solitary_west", "Solitary wave in the west"),
        solitary_east: f64 = solitary("initial.solitary_east", "Solitary wave in the east"),

        boat_start: Option<[f64; 2]> = Param::pair("boat.start", COORDINATES).restarts()
            .help("Starts with a boat at this place. The Boat tool also launches one."),
        boat_heading: f32 = Param::number("boat.heading", 0.0, -360.0..=360.0).unit("degrees").restarts()
            .help("The way that this boat first points, anticlockwise from east."),
        boat_speed: Option<f32> = Param::number("boat.speed", None, 0.0..=1e3).unit("m/s").log_slider(0.3..=15.0)
            .control(BOAT, "Boat's speed").help("How fast the boat sails; if unset, its wake's waves are a little longer than it is."),
        boat_length: Option<f32> = Param::number("boat.length", None, 1e-3..=1e6).unit("m").log_slider(0.3..=30.0)
            .control(BOAT, "Boat's length").help("The boat's length, which is two and a half times its width; it suits the grid if unset."),
        boat_draught: Option<f32> = Param::number("boat.draught", None, 0.0..=1e3).unit("m").log_slider(0.01..=2.0)
            .control(BOAT, "Boat's draught").help("How deep the boat lies in the water; a twentieth of its length if unset."),

        west: PlainSide = side("boundary.west", "West", "boundary.east"),
        west_level: Option<NumberOrFile> = level("boundary.west.level"),
        west_discharge: Option<NumberOrFile> = discharge("boundary.west.discharge"),
        west_wave: Option<NumberOrFile> = wave("boundary.west.wave"),
        east: PlainSide = side("boundary.east", "East", "boundary.west"),
        east_level: Option<NumberOrFile> = level("boundary.east.level"),
        east_discharge: Option<NumberOrFile> = discharge("boundary.east.discharge"),
        east_wave: Option<NumberOrFile> = wave("boundary.east.wave"),
        south: PlainSide = side("boundary.south", "South", "boundary.north"),
        south_level: Option<NumberOrFile> = level("boundary.south.level"),
        south_discharge: Option<NumberOrFile> = discharge("boundary.south.discharge"),
        south_wave: Option<NumberOrFile> = wave("boundary.south.wave"),
        north: PlainSide = side("boundary.north", "North", "boundary.south"),
        north_level: Option<NumberOrFile> = level("boundary.north.level"),
        north_discharge: Option<NumberOrFile> = discharge("boundary.north.discharge"),
        north_wave: Option<NumberOrFile> = wave("boundary.north.wave"),
        sea_rise: f64 = Param::number("boundary.sea_rise", 0.0, -1e4..=1e4).unit("m").slider(0.0..=60.0)
            .control("Boundaries", "Rise of the sea").help("How far the sea rises above its starting level, at every side that is a sea."),
        sea_rise_time: f64 = Param::number("boundary.sea_rise_time", 3600.0, 1e-3..=1e9).unit("s")
            .control("Boundaries", "Time of the rise").help("How long the sea takes over that rise, from the start of the run."),
        zone_width: Option<f64> = Param::number("boundary.zone_width", None, 1e-3..=1e7).unit("m")
            .control("Boundaries", "Width of wave zones").help("How far in from a side its waves are made or absorbed; one wavelength if unset, or up to 1.5 for slanting or irregular waves."),
    }
}

/// A side as the scene gives it: its named kind, and then its level, discharge and wave, of which at most one is set.
pub(super) type SideKeys<'a> = (PlainSide, [Option<&'a NumberOrFile>; 3]);

impl Params {
    /// The starting level at a side that is a sea.
    fn sea_level(&self) -> f64 {
        self.level.unwrap_or(0.0)
    }

    /// The times and levels of a side that is a sea.
    pub(super) fn sea(&self) -> Series {
        let level = self.sea_level();
        if self.sea_rise == 0.0 {
            constant(level)
        } else {
            vec![[0.0, level], [self.sea_rise_time, level + self.sea_rise]]
        }
    }

    /// West, east, south and north.
    pub(super) fn sides(&self) -> [SideKeys<'_>; 4] {
        [
            (self.west, [&self.west_level, &self.west_discharge, &self.west_wave]),
            (self.east, [&self.east_level, &self.east_discharge, &self.east_wave]),
            (self.south, [&self.south_level, &self.south_discharge, &self.south_wave]),
            (self.north, [&self.north_level, &self.north_discharge, &self.north_wave]),
        ]
        .map(|(plain, driven)| (plain, driven.map(Option::as_ref)))
    }
}
