//! The keys of a coast. Units are SI, and the defaults are XBeach's of 2018, without its breaker delay and its limit on drag.

use std::path::PathBuf;
use std::sync::LazyLock;

use crate::scene::{NumberOrFile, Param, Settings, choices, params};
use crate::sims::shallow::terrain::generated::Land;
use crate::sims::shallow::terrain::params::{self as terrain_params, HEIGHTS};
use crate::sims::shallow::view::{self, Show};

choices! {
    pub(super) enum Kind {
        Groups = ("groups", "Wave groups"),
        Steady = ("steady", "Steady waves"),
        Table = ("table", "A table of sea states"),
        Record = ("record", "A recorded series"),
    }
}

choices! {
    /// Mirrored in `offshore.wgsl`.
    pub(super) enum LongWave {
        None = ("none", "None"),
        Bound = ("bound", "Bound to the groups"),
        Recorded = ("recorded", "From the record"),
    }
}

choices! {
    /// Mirrored in `waves.wgsl`.
    pub(super) enum Rule {
        First = ("roelvink1", "Roelvink's first"),
        Second = ("roelvink2", "Roelvink's second"),
        Baldock = ("baldock", "Baldock's"),
    }
}

choices! {
    pub(super) enum Friction {
        Chezy = ("chezy", "Chézy"),
        Manning = ("manning", "Manning"),
        Drag = ("drag", "Drag coefficient"),
    }
}

choices! {
    pub(super) enum Formula {
        VanThiel = ("van-thiel", "Van Thiel-Van Rijn"),
        Soulsby = ("soulsby", "Soulsby-Van Rijn"),
    }
}

choices! {
    /// After `Auto`, the choices are in the order of the solver's sides.
    pub(super) enum SeaSide {
        Auto = ("auto", "The deepest side"),
        West = ("west", "West"),
        East = ("east", "East"),
        South = ("south", "South"),
        North = ("north", "North"),
    }
}

choices! {
    pub(super) enum LandSide {
        Wall = ("wall", "Wall"),
        Bay = ("bay", "Open bay"),
    }
}

choices! {
    pub(super) enum Flank {
        Open = ("open", "The coast goes on"),
        Wall = ("wall", "Wall"),
        Periodic = ("periodic", "Periodic"),
    }
}

choices! {
    pub(super) enum FileTimes {
        Bed = ("bed", "Bed time"),
        Flow = ("flow", "Flow time"),
    }
}

const WAVES: &str = "Waves and tide";
const BREAKING: &str = "Breaking";
const FLOW: &str = "Currents";
const SAND: &str = "Sand";
const SIDES: &str = "Boundaries";
const METHOD: &str = "Numerical method";

fn is_any(kinds: &[Kind], settings: &Settings) -> bool {
    kinds.contains(&WaveKeys::read(settings).kind)
}

fn has_sand(settings: &Settings) -> bool {
    SandKeys::read(settings).transport
}

fn has_friction(law: Friction, settings: &Settings) -> bool {
    FlowKeys::read(settings).friction == law
}

fn flank(key: &'static str, label: &'static str, opposite: &'static str) -> Param {
    Param::choice(key, Flank::Open)
        .twinned("periodic", opposite)
        .control(SIDES, label)
        .help("What this side does to currents and sand, looking the way that the waves travel.")
}

params! {
    /// What comes in at the sea side.
    pub(super) struct WaveKeys {
        kind: Kind = Param::choice("waves.kind", Kind::Groups)
            .control(WAVES, "Waves").help("Groups from a JONSWAP spectrum, waves of one height, or what waves.file holds."),
        height: f64 = Param::number("waves.height", 1.5, 0.0..=30.0).unit("m").slider(0.0..=6.0)
            .shown(|settings| is_any(&[Kind::Groups, Kind::Steady], settings))
            .control(WAVES, "Wave height").help("The significant height Hm0, which is the root-mean-square height times the root of 2."),
        period: f64 = Param::number("waves.period", 8.0, 0.3..=40.0).unit("s").slider(3.0..=18.0)
            .shown(|settings| !is_any(&[Kind::Table], settings))
            .control(WAVES, "Wave period").help("The peak period of groups, or the one period of steady and recorded waves."),
        direction: f64 = Param::number("waves.direction", 0.0, -180.0..=180.0).unit("degrees").slider(-60.0..=60.0)
            .shown(|settings| !is_any(&[Kind::Table], settings))
            .control(WAVES, "Wave direction").help("The way that waves travel, anticlockwise from straight onshore."),
        spread: f64 = Param::number("waves.spread", 10.0, 0.1..=1e7).log_slider(2.0..=1000.0)
            .shown(|settings| is_any(&[Kind::Groups], settings))
            .control(WAVES, "Narrowness").help("Groups' directions spread as cos(angle / 2) to twice this power: about 10 for a storm, and 50 for swell."),
        power: f64 = Param::number("waves.power", 10.0, 0.1..=1e7).log_slider(2.0..=1000.0)
            .shown(|settings| is_any(&[Kind::Steady, Kind::Record], settings))
            .control(WAVES, "Narrowness").help("The directions of steady and recorded waves spread as cos(angle) to this power."),
        enhancement: f64 = Param::number("waves.enhancement", 3.3, 1.0..=100.0).slider(1.0..=10.0)
            .shown(|settings| is_any(&[Kind::Groups], settings))
            .control(WAVES, "Peakedness").help("JONSWAP's peak enhancement; more makes longer groups."),
        file: Option<PathBuf> = Param::file("waves.file")
            .control(WAVES, "Wave file").help("A table of sea states as XBeach or XBGPU writes it, or a record of time, long-wave level and energy."),
        long: LongWave = Param::choice("waves.long", LongWave::Bound).shown(|settings| !is_any(&[Kind::Steady], settings))
            .control(WAVES, "Long waves").help("The long wave that comes in with the groups."),
        highest_frequency: Option<f64> = Param::number("waves.highest_frequency", None, 0.01..=10.0).unit("Hz")
            .help("Where the spectrum is cut off; three times its peak, and at least 0.3, if unset."),
        record_length: f64 = Param::number("waves.record_length", 3600.0, 10.0..=20_000.0).unit("s")
            .help("The flow time after which the same groups come again."),
        seed: u32 = Param::whole("waves.seed", 1, 0..=u32::MAX).help("Chooses the groups."),
        taper: f32 = Param::number("waves.taper", 100.0, 0.0..=1e6).unit("s").help("The flow time over which the waves build up."),
        at_start: bool = Param::switch("waves.at_start", false).restarts()
            .help("Starts with a rough guess at the waves everywhere, and not with a calm sea."),
        fastest_group: f32 = Param::number("waves.fastest_group", 0.8, 0.1..=0.99)
            .help("The bound long wave is taken to travel at most at this share of a free one's speed."),
        directions: u32 = Param::whole("waves.directions", 12, 1..=72).restarts().slider(1.0..=36.0)
            .control(METHOD, "Directions").help("The bins that the waves' directions are sorted into. One is enough for a straight beach."),
        snell: bool = Param::switch("waves.snell", true)
            .help("With one bin of directions, waves turn by Snell's law, as on a straight beach. Otherwise they travel along the bin's middle."),
        sector: Option<[f64; 2]> = Param::pair("waves.sector", -360.0..=360.0).unit("degrees").restarts()
            .help("The directions that the bins span, anticlockwise from straight onshore; -90 to 90 if unset."),
    }
}

params! {
    pub(super) struct TideKeys {
        level: f64 = Param::number("tide.level", 0.0, HEIGHTS).unit("m").slider(-2.0..=5.0)
            .control(WAVES, "Tide").help("The level of the sea, with any storm surge; a tide file's levels are added to it."),
        file: Option<PathBuf> = Param::file("tide.file").control(WAVES, "Tide file").help("A series of times and levels."),
        bay_column: Option<u32> = Param::whole("tide.bay_column", None, 2..=100)
            .help("The column of the tide file, counted from 1, that a bay at the land side follows; the sea's if unset."),
    }
}

params! {
    pub(super) struct FlowKeys {
        rule: Rule = Param::choice("breaking.rule", Rule::Second)
            .control(BREAKING, "Rule").help("Roelvink's rules are for groups, and by his second high waves lose more; Baldock's is for steady waves."),
        gamma: f32 = Param::number("breaking.gamma", 0.55, 0.05..=5.0).slider(0.3..=0.9)
            .control(BREAKING, "Breaker index").help("Most waves break once their height is this share of the depth."),
        alpha: f32 = Param::number("breaking.alpha", 1.0, 0.0..=10.0).slider(0.0..=2.0)
            .control(BREAKING, "Strength").help("Multiplies the energy that breaking takes."),
        power: f32 = Param::number("breaking.power", 10.0, 1.0..=30.0).help("How suddenly breaking sets in."),
        limit: f32 = Param::number("breaking.limit", 2.0, 0.05..=100.0).help("No wave is higher than this many depths."),
        roller: bool = Param::switch("breaking.roller", true)
            .control(BREAKING, "Rollers").help("Broken energy first rides on the wave as white water, which moves the push shoreward."),
        roller_slope: f32 = Param::number("breaking.roller_slope", 0.1, 0.001..=1.0).help("How fast a roller loses its energy."),
        delay: bool = Param::switch("breaking.delay", false)
            .help("The undertow answers to the rollers over the last wavelength, and not only to those overhead. This is XBeach's breaker delay."),
        wave_friction: f32 = Param::number("waves.friction", 0.0, 0.0..=10.0).slider(0.0..=0.5)
            .control(BREAKING, "Friction on waves").help("The bed's friction factor for waves: nearly 0 on sand, and about 0.3 on a reef."),

        friction: Friction = Param::choice("flow.friction", Friction::Chezy).control(FLOW, "Friction").help("How the bed's drag is given."),
        chezy: f32 = Param::number("flow.chezy", 55.0, 1.0..=1e12).unit("m^(1/2)/s").slider(20.0..=100.0)
            .shown(|settings| has_friction(Friction::Chezy, settings))
            .control(FLOW, "Smoothness").help("Chézy's coefficient; more is smoother."),
        manning: f32 = Param::number("flow.manning", 0.02, 0.0..=1.0).unit("s/m^(1/3)").slider(0.0..=0.06)
            .shown(|settings| has_friction(Friction::Manning, settings))
            .control(FLOW, "Roughness").help("Manning's n."),
        most_drag: Option<f32> = Param::number("flow.most_drag", None, 0.0..=1.0)
            .help("The largest drag coefficient that Manning's law may give in thin water; no limit if unset."),
        drag: f32 = Param::number("flow.drag", 0.003, 0.0..=1.0).slider(0.0..=0.05).shown(|settings| has_friction(Friction::Drag, settings))
            .control(FLOW, "Drag").help("The bed's stress over density and the square of the speed."),
        smagorinsky: bool = Param::switch("flow.smagorinsky", true).help("flow.viscosity is Smagorinsky's constant, and not a viscosity."),
        viscosity: f32 = Param::number("flow.viscosity", 0.1, 0.0..=100.0).slider(0.0..=1.0)
            .control(FLOW, "Eddies").help("Smagorinsky's constant, or a viscosity in m2/s; it is also the least diffusivity of sand."),
        surf_mixing: f32 = Param::number("flow.surf_mixing", 1.0, 0.0..=10.0).slider(0.0..=2.0)
            .control(FLOW, "Mixing by surf").help("Multiplies the mixing that broken waves cause."),
        dry_depth: f32 = Param::number("flow.dry_depth", 0.005, 1e-5..=1.0).unit("m").help("Thinner water has no waves and carries no sand."),
        thin_depth: f32 = Param::number("flow.thin_depth", 0.2, 1e-5..=5.0).unit("m").help("In thinner water the waves' push and their undertow fade."),
        density: f32 = Param::number("flow.density", 1025.0, 500.0..=1500.0).unit("kg/m3").help("Of the water."),
        gravity: f32 = Param::number("gravity", 9.81, 0.1..=100.0).unit("m/s2").help("The acceleration of free fall."),

        sea: SeaSide = Param::choice("boundary.sea", SeaSide::Auto).restarts()
            .control(SIDES, "Sea side").help("The side where waves and tide come in, and long waves leave."),
        land: LandSide = Param::choice("boundary.land", LandSide::Wall)
            .control(SIDES, "Land side").help("The side opposite the sea: a wall, or open to a bay that has the tide's level."),
        left: Flank = flank("boundary.left", "Left side", "boundary.right"),
        right: Flank = flank("boundary.right", "Right side", "boundary.left"),
        block_size: Option<String> = Param::text("block_size").unit("cells").rebuilds()
            .control(METHOD, "Block shape").help("The cells that one workgroup takes in every pass; 32x8 if unset, or less on a smaller grid."),
        courant: f32 = Param::number("courant", 0.45, 1e-3..=0.9).slider(0.1..=0.9)
            .control(METHOD, "Courant number").help("The share of a cell that a long wave may cross in a step; results worsen above 0.45."),
        file_times: FileTimes = Param::choice("file_times", FileTimes::Bed)
            .help("Whether the times in tide files and tables of sea states are the bed's, or the water's, which run slower by sand.acceleration."),
    }
}

params! {
    pub(super) struct SandKeys {
        transport: bool = Param::switch("sand.transport", true).control(SAND, "Carry sand").help("Waves and currents pick sand up."),
        moves: bool = Param::switch("sand.moves", true).shown(has_sand)
            .control(SAND, "Move the bed").help("The bed changes by the sand that is carried."),
        slumps: bool = Param::switch("sand.slumps", true).shown(has_sand)
            .control(SAND, "Slumping").help("Slopes that are too steep slide; without it a dune does not retreat."),
        acceleration: f32 = Param::number("sand.acceleration", 1.0, 0.0..=1000.0).unit("times").log_slider(1.0..=100.0).shown(has_sand)
            .control(SAND, "Speed up the bed").help("The bed and the clock run this many times faster than the water; below 1 the bed stays."),
        start: f32 = Param::number("sand.start", 0.0, 0.0..=1e12).unit("s").help("When the bed starts to move."),
        stop: Option<f32> = Param::number("sand.stop", None, 0.0..=1e12).unit("s").help("When the bed stops moving."),
        formula: Formula = Param::choice("sand.formula", Formula::VanThiel).shown(has_sand)
            .control(SAND, "Formula").help("How much sand waves and a current can hold."),
        d50: f32 = Param::number("sand.d50", 0.0002, 5e-5..=0.002).unit("m").log_slider(1e-4..=1e-3).shown(has_sand)
            .control(SAND, "Grain size").help("The median diameter; coarser sand moves less."),
        d90: Option<f32> = Param::number("sand.d90", None, 5e-5..=0.01).unit("m").help("Nine tenths of the grains are finer; 1.5 times sand.d50 if unset."),
        density: f32 = Param::number("sand.density", 2650.0, 1600.0..=8000.0).unit("kg/m3").help("Of the grains."),
        fall_speed: Option<f32> = Param::number("sand.fall_speed", None, 1e-4..=1.0).unit("m/s").help("Of the grains in still water; by Ahrens' formula if unset."),
        porosity: f32 = Param::number("sand.porosity", 0.4, 0.0..=0.9).help("The share of the bed that lies between grains."),
        thickness: Option<NumberOrFile> = Param::number_or_file("sand.thickness", 0.0..=1e4).unit("m").restarts()
            .help("The sand that lies over rock, or a grid of it like the terrain's; without it there is no rock."),
        cliffs: bool = Param::switch("sand.cliffs", true).restarts()
            .help("Ground that starts half as steep again as dry sand can stand is rock."),
        roughness: f32 = Param::number("sand.roughness", 0.006, 1e-5..=0.1).unit("m").help("The bed's roughness length in Soulsby's formula."),
        limit: f32 = Param::number("sand.limit", 0.1, 0.0..=1.0).help("The greatest share of the water's volume that is sand."),
        settling: f32 = Param::number("sand.settling", 0.1, 0.0..=10.0).help("Suspended sand adapts in this share of the time that a grain takes to sink."),
        least_settling: f32 = Param::number("sand.least_settling", 0.5, 1e-3..=100.0).unit("s").help("It never adapts faster than this."),
        turbulence: bool = Param::switch("sand.turbulence", true).help("The turbulence of broken waves stirs sand too."),
        skewness: f32 = Param::number("sand.skewness", 0.1, 0.0..=2.0).slider(0.0..=0.5).shown(has_sand)
            .control(SAND, "Push of peaked waves").help("How much peaked waves push sand shoreward, against the undertow."),
        asymmetry: f32 = Param::number("sand.asymmetry", 0.1, 0.0..=2.0).slider(0.0..=0.5).shown(has_sand)
            .control(SAND, "Push of leaning waves").help("How much waves with steep fronts push sand shoreward."),
        slope_effect: f32 = Param::number("sand.slope_effect", 0.15, 0.0..=5.0).help("How much moving sand veers downhill."),
        wet_slope: f32 = Param::number("sand.wet_slope", 0.3, 0.01..=10.0).slider(0.1..=1.0).shown(has_sand)
            .control(SAND, "Steepest wet slope").help("Under water, steeper sand slumps."),
        dry_slope: f32 = Param::number("sand.dry_slope", 1.0, 0.01..=10.0).slider(0.3..=2.0).shown(has_sand)
            .control(SAND, "Steepest dry slope").help("Above water, steeper sand slumps."),
        slump_depth: f32 = Param::number("sand.slump_depth", 0.1, 0.0..=10.0).unit("m").help("Deeper water makes a slope a wet one."),
        slump_rate: f32 = Param::number("sand.slump_rate", 0.05, 0.0..=10.0).unit("m2/s").help("The most sand that slumps through a metre of a face."),
        dune_foot: Option<f32> = Param::number("sand.dune_foot", None, HEIGHTS).unit("m")
            .help("The dune's loss is counted above this height; above the tide at the start if unset."),
    }
}

fn is_bare_grid(settings: &Settings) -> bool {
    GridKeys::read(settings).points.is_some()
}

params! {
    /// The keys for a terrain file that is only rows of numbers, as XBeach's are.
    pub(super) struct GridKeys {
        points: Option<[f64; 2]> = Param::pair("terrain.points", 1.0..=1e7).restarts().shown(is_bare_grid)
            .help("Reads terrain.file as an XBeach .dep or an XBGPU .md file, with this many points along x and y."),
        spacing: Option<[f64; 2]> = Param::pair("terrain.spacing", 1e-4..=1e6).unit("m").restarts().help("Between those points, along x and y."),
        origin: Option<[f64; 2]> = Param::pair("terrain.origin", -1e9..=1e9).unit("m").restarts().help("The coordinates of the first point; 0, 0 if unset."),
        x_file: Option<PathBuf> = Param::file("terrain.x_file").restarts().help("The x of each point, in place of terrain.spacing; an uneven grid is resampled."),
        y_file: Option<PathBuf> = Param::file("terrain.y_file").restarts().help("The y of each point."),
        rotation: f64 = Param::number("terrain.rotation", 0.0, -720.0..=720.0).unit("degrees").restarts()
            .help("How far the grid's x is turned anticlockwise from east, for the compass directions in a wave file."),
    }
}

/// The keys that the coast shares with water, but for which it has other choices or defaults.
pub(super) fn own_defaults() -> &'static [Param] {
    static DECLARED: LazyLock<[Param; 4]> = LazyLock::new(|| {
        let extent = terrain_params::extent(
            "The size of made land from west to east and from south to north; its own if unset.",
        );
        [
            Show::declaration(),
            view::arrows(true),
            terrain_params::land(Land::Beach, "The land that is made where there is no file.")
                .first_choices(Land::Pacific as usize),
            extent,
        ]
    });
    &*DECLARED
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Params {
    pub(super) waves: WaveKeys,
    pub(super) tide: TideKeys,
    pub(super) flow: FlowKeys,
    pub(super) sand: SandKeys,
    pub(super) grid: GridKeys,
}

impl Params {
    pub(super) fn read(settings: &Settings) -> Self {
        Self {
            waves: WaveKeys::read(settings),
            tide: TideKeys::read(settings),
            flow: FlowKeys::read(settings),
            sand: SandKeys::read(settings),
            grid: GridKeys::read(settings),
        }
    }

    /// The seconds on the run's clock, which keeps the bed's time, for each second of the water's time.
    pub(super) fn time_scale(&self) -> f32 {
        self.sand.acceleration.max(1.0)
    }

    /// The seconds on the run's clock for each second in a tide file or a table of sea states.
    pub(super) fn file_scale(&self) -> f64 {
        if self.flow.file_times == FileTimes::Flow { self.time_scale().into() } else { 1.0 }
    }
}
