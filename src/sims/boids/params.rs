//! The keys of the boids simulation. The defaults are the classic model.

use std::path::PathBuf;

use crate::scene::{EditKind, Param, Settings, choices, params};

/// These mirror `model/habitat.wgsl`.
pub(super) const MOST_OBSTACLES: usize = 64;
pub(super) const MOST_PREDATORS: usize = 8;
/// This mirrors `nearest/limits.wgsl`.
pub(super) const MOST_NEAREST: usize = 16;

choices! {
    pub(super) enum NeighbourRule {
        Radius = ("radius", "All within a radius"),
        Nearest = ("nearest", "The nearest few"),
    }
}

choices! {
    pub(super) enum Search {
        Naive = ("naive", "Naive"),
        Scattered = ("scattered", "Scattered grid"),
        Coherent = ("coherent", "Coherent grid"),
    }
}

choices! {
    pub(super) enum Sort {
        Radix = ("radix", "Radix"),
        Counting = ("counting", "Counting"),
    }
}

choices! {
    pub(super) enum KernelChoice {
        Auto = ("auto", "Fastest"),
        Plain = ("plain", "Plain"),
    }
}

choices! {
    /// In the order of the constants in `model/habitat.wgsl`.
    pub(super) enum Edges {
        Teleport = ("teleport", "Jump across"),
        Wrap = ("wrap", "Wrap, with sight"),
        Turn = ("turn", "Turn back"),
    }
}

choices! {
    pub(super) enum InitialLayout {
        Uniform = ("uniform", "Everywhere"),
        Cloud = ("cloud", "One cloud"),
    }
}

choices! {
    /// In the order of the constants in `view/look.wgsl`.
    pub(super) enum Colour {
        Natural = ("natural", "Natural"),
        Heading = ("heading", "Heading"),
        Speed = ("speed", "Speed"),
        Density = ("density", "Density"),
        Cell = ("cell", "Grid cell"),
        Memory = ("memory", "Memory order"),
        Classic = ("classic", "Classic"),
    }
}

choices! {
    pub(super) enum Creature {
        Bird = ("bird", "Birds"),
        Fish = ("fish", "Fish"),
    }
}

const FLOCK: &str = "Flock";
const RULES: &str = "The three rules";
const SEARCH: &str = "Neighbour search";
const WORLD: &str = "World";
const PREDATORS: &str = "Predators";
const LOOK: &str = "Look";

fn uses_grid(settings: &Settings) -> bool {
    Params::read(settings).search != Search::Naive
}

fn uses_radii(settings: &Settings) -> bool {
    Params::read(settings).rule == NeighbourRule::Radius
}

fn starts_at_random(settings: &Settings) -> bool {
    Params::read(settings).initial.is_none()
}

fn has_predators(settings: &Settings) -> bool {
    Params::read(settings).predators > 0
}

fn radius(key: &'static str, default: f64) -> Param {
    Param::number(key, default, 0.0..=1e6).unit("length").slider(0.0..=20.0).rebuilds()
}

fn weight(key: &'static str, default: f64, slider_end: f64) -> Param {
    Param::number(key, default, -1e6..=1e6).slider(0.0..=slider_end)
}

params! {
    pub(super) struct Params {
        count: u32 = Param::whole("count", 5000, 1..=4_000_000_000).log_slider(1.0..=1e7).rebuilds().shown(starts_at_random)
            .control(FLOCK, "Boids").help("How many boids fly; a smaller count keeps the first ones."),
        half_width: f32 = Param::number("half_width", 100.0, 1e-3..=1e6).unit("length").log_slider(10.0..=1000.0).restarts()
            .control(WORLD, "Half width").help("The world is the cube from minus this to plus this."),
        seed: u32 = Param::whole("seed", 1, 0..=u32::MAX).restarts()
            .control(FLOCK, "Seed").help("Chooses the random start and the noise."),
        initial: Option<PathBuf> = Param::file("initial").restarts()
            .help("A .npy or CSV file with a row of x, y, z, vx, vy, vz for each boid; it sets count."),
        start: InitialLayout = Param::choice("start", InitialLayout::Uniform).restarts().shown(starts_at_random)
            .control(FLOCK, "Start").help("Whether boids start all over the world, or as one cloud that flies one way."),

        search: Search = Param::choice("search", Search::Coherent).rebuilds()
            .control(SEARCH, "Search").help("How a boid finds its neighbours; all three give the same flock."),
        sort: Sort = Param::choice("sort", Sort::Radix).rebuilds().shown(uses_grid)
            .control(SEARCH, "Sort").help("The radix sort makes runs repeat exactly; the counting sort is faster."),
        kernel: KernelChoice = Param::choice("kernel", KernelChoice::Auto).rebuilds()
            .shown(|settings| Params::read(settings).search == Search::Coherent && uses_radii(settings))
            .control(SEARCH, "Kernel").help("With auto, the coherent search takes boids in pairs where it can; plain is the kernel that courses teach."),
        block_size: u32 = Param::whole("block_size", 128, 1..=65_536).unit("threads").log_slider(1.0..=1024.0).rebuilds()
            .control(SEARCH, "Block size").help("Threads in a workgroup of the per-boid kernels, up to the adapter's limit."),
        cell_width: f32 = Param::number("cell_width", 1.0, 0.25..=1000.0).unit("radii").slider(0.25..=4.0).rebuilds().shown(uses_grid)
            .naming(&[("1", "27 cells"), ("2", "8 cells")])
            .control(SEARCH, "Cell width").help("A grid cell's width over the largest rule radius: 2 searches up to 8 cells, 1 up to 27."),
        cell_slices: u32 = Param::whole("cell_slices", 4, 1..=64).slider(1.0..=16.0).rebuilds().shown(uses_grid)
            .control(SEARCH, "Cell slices").help("Each cell is cut into this many along x, which trims the search; 1 is a plain cube."),
        shared_memory: bool = Param::switch("shared_memory", false).rebuilds().shown(uses_radii)
            .naming(&[("false", "Without workgroup memory"), ("true", "With workgroup memory")])
            .control(SEARCH, "Workgroup memory").help("Each workgroup copies its candidates into its own fast memory first."),
        first_radius: f32 = Param::number("neighbours.first_radius", 5.0, 1e-3..=1e6).unit("length").log_slider(1.0..=50.0).rebuilds()
            .shown(|settings| uses_grid(settings) && !uses_radii(settings))
            .control(SEARCH, "First radius").help("The search for nearest neighbours starts with this radius, and doubles it until it has enough; it changes only the speed."),

        max_speed: f32 = Param::number("max_speed", 1.0, 0.0..=1e6).unit("length/time").slider(0.0..=4.0)
            .control(FLOCK, "Top speed").help("No boid flies faster than this."),
        min_speed: f32 = Param::number("min_speed", 0.0, 0.0..=1e6).unit("length/time").slider(0.0..=4.0)
            .control(FLOCK, "Least speed").help("No boid flies slower than this, or than the top speed if that is less."),
        dt: f64 = Param::number("dt", 0.2, 1e-6..=1e3).unit("time").log_slider(0.02..=2.0)
            .control(FLOCK, "Time step").help("A step moves a boid by its velocity times this."),
        field_of_view: f32 = Param::number("field_of_view", 360.0, 0.0..=360.0).unit("degrees").slider(0.0..=360.0)
            .control(FLOCK, "Field of view").help("The angle of the cone ahead in which a boid sees its neighbours."),
        noise: f32 = Param::number("noise", 0.0, 0.0..=1.0).slider(0.0..=1.0)
            .control(FLOCK, "Noise").help("Each step turns a boid at random by up to this fraction of 180 degrees."),
        group_gap: f32 = Param::number("groups.gap", 0.0, 0.0..=1e6).unit("length").slider(0.0..=40.0)
            .control(FLOCK, "Gap between groups").help("Counts the groups that are at least this far apart, in a flock of up to 5,000 boids; 0 counts none."),

        rule: NeighbourRule = Param::choice("neighbours.rule", NeighbourRule::Radius).rebuilds()
            .control(RULES, "Neighbours").help("A boid attends to all boids within each rule's radius, or, like a starling, to a fixed number of the nearest, however far away."),
        nearest_count: u32 = Param::whole("neighbours.count", 7, 1..=MOST_NEAREST as u32).unit("boids").slider(1.0..=MOST_NEAREST as f64).rebuilds()
            .shown(|settings| !uses_radii(settings))
            .control(RULES, "Nearest neighbours").help("How many of the nearest boids a boid attends to; starlings attend to six or seven."),
        cohesion_radius: f32 = radius("cohesion.radius", 5.0).shown(uses_radii)
            .control(RULES, "Cohesion radius").help("A boid steers towards the centre of the boids within this distance."),
        cohesion_weight: f32 = weight("cohesion.weight", 0.01, 0.05)
            .control(RULES, "Cohesion").help("How strongly a boid steers towards its neighbours' centre."),
        separation_radius: f32 = radius("separation.radius", 3.0)
            .control(RULES, "Separation radius").help("A boid steers away from the boids within this distance."),
        separation_weight: f32 = weight("separation.weight", 0.1, 0.2)
            .control(RULES, "Separation").help("How strongly a boid steers away from each boid that is too close."),
        alignment_radius: f32 = radius("alignment.radius", 5.0).shown(uses_radii)
            .control(RULES, "Alignment radius").help("A boid takes on the mean velocity of the boids within this distance."),
        alignment_weight: f32 = weight("alignment.weight", 0.1, 1.0)
            .control(RULES, "Alignment").help("How much of its neighbours' mean velocity a boid adds to its own."),

        edges: Edges = Param::choice("edges", Edges::Teleport).rebuilds()
            .control(WORLD, "Edges").help("At a face a boid jumps to the opposite one, wraps round and sees across it, or turns back."),
        flat: bool = Param::switch("flat", false).restarts()
            .control(WORLD, "Flat world").help("Keeps every boid in the plane z = 0."),
        roost_pull: f32 = Param::number("roost.pull", 0.0, 0.0..=1e3).slider(0.0..=40.0)
            .control(WORLD, "Pull of the roost").help("How sharply boids turn back to a roost, growing as the square of their distance."),
        roost_wander: f32 = Param::number("roost.wander", 0.0, 0.0..=1.0).unit("half widths").slider(0.0..=1.0)
            .shown(|settings| Params::read(settings).roost_pull > 0.0)
            .control(WORLD, "Roost's wander").help("How far the roost strays from the middle of the world."),
        roost_flatness: f32 = Param::number("roost.flatness", 1.0, 0.1..=10.0).slider(0.5..=4.0)
            .shown(|settings| { let params = Params::read(settings); params.roost_pull > 0.0 && !params.flat })
            .control(WORLD, "Roost's flatness").help("How many times wider than tall the space round the roost is."),
        gust_strength: f32 = Param::number("gusts.strength", 0.0, 0.0..=1e3).slider(0.0..=10.0)
            .control(WORLD, "Gusts").help("How sharply slowly shifting eddies bend the boids' paths."),
        gust_size: f32 = Param::number("gusts.size", 1.0, 0.01..=100.0).unit("half widths").log_slider(0.1..=4.0)
            .shown(|settings| Params::read(settings).gust_strength > 0.0)
            .control(WORLD, "Size of gusts").help("The distance over which the pattern of eddies repeats."),

        predators: u32 = Param::whole("predators.count", 0, 0..=MOST_PREDATORS as u32).slider(0.0..=MOST_PREDATORS as f64)
            .control(PREDATORS, "Predators").help("Each chases one boid for a while, then another; none is caught."),
        predator_radius: f32 = Param::number("predators.radius", 20.0, 1e-3..=1e6).unit("length").log_slider(2.0..=200.0).shown(has_predators)
            .control(PREDATORS, "Alarm distance").help("Boids flee from a predator within this distance."),
        predator_weight: f32 = weight("predators.weight", 0.3, 1.0).shown(has_predators)
            .control(PREDATORS, "Fear").help("How strongly a boid steers away from a predator beside it."),
        predator_speed: f32 = Param::number("predators.speed", 1.4, 0.0..=100.0).unit("top speeds").slider(0.5..=3.0).shown(has_predators)
            .control(PREDATORS, "Predators' speed").help("A predator's speed over the boids' top speed."),

        colour: Colour = Param::choice("view.colour", Colour::Heading)
            .control(LOOK, "Colour by").help("What a boid's colour shows."),
        creature: Creature = Param::choice("view.creature", Creature::Bird)
            .control(LOOK, "Creatures").help("Birds in the sky or fish in the sea; the rules are the same."),
        body_size: f32 = Param::number("view.size", 1.5, 1e-3..=1e3).unit("length").log_slider(0.2..=5.0)
            .control(LOOK, "Body size").help("Half a bird's wingspan or half a fish's length, as drawn."),
        most_neighbours: u32 = Param::whole("view.most_neighbours", 20, 1..=1_000_000).log_slider(4.0..=400.0)
            .shown(|settings| Params::read(settings).colour == Colour::Density)
            .control(LOOK, "Top of the scale").help("The count of neighbours that gets the brightest colour."),
        show_edges: bool = Param::switch("view.edges", true)
            .control(LOOK, "Show the edges").help("Draws the outline of the world."),
        is_lit: bool = Param::switch("view.lit", false)
            .shown(|settings| Params::read(settings).colour != Colour::Natural)
            .control(LOOK, "Lit backdrop").help("Puts a blue glow and a ruled floor behind the flock, in place of the dark."),
        show_arrows: bool = Param::switch("view.arrows", true)
            .control(LOOK, "Arrows for the rules").help("Shows what each of the three rules adds to the velocity of the boid that is followed."),
        rides: bool = Param::switch("view.ride", false)
            .control(LOOK, "Ride along").help("The camera flies behind the boid that is followed, and chooses one if there is none."),
        ride_distance: f32 = Param::number("view.ride_distance", 5.0, 2.0..=1000.0).unit("body sizes").log_slider(2.0..=50.0)
            .shown(|settings| Params::read(settings).rides)
            .control(LOOK, "Distance behind").help("How far behind the boid the camera rides."),
    }
}

impl Params {
    /// How many nearest neighbours a boid attends to, if that is the rule.
    pub(super) fn nearest(&self) -> Option<u32> {
        (self.rule == NeighbourRule::Nearest).then_some(self.nearest_count)
    }

    pub(super) fn counts_groups(&self) -> bool {
        self.group_gap > 0.0
    }

    /// The radius that the grid is made for: the largest rule radius, or the first of a search for nearest neighbours.
    pub(super) fn sight(&self) -> f32 {
        match self.rule {
            NeighbourRule::Radius => self.cohesion_radius.max(self.separation_radius).max(self.alignment_radius),
            NeighbourRule::Nearest => self.first_radius,
        }
    }

    /// Whether cohesion and alignment both have the largest radius.
    pub(super) fn has_one_radius(&self) -> bool {
        self.cohesion_radius == self.sight() && self.alignment_radius == self.sight()
    }

    /// Whether the paired search runs.
    pub(super) fn is_paired(&self) -> bool {
        (self.kernel, self.search, self.shared_memory) == (KernelChoice::Auto, Search::Coherent, false)
            && self.rule == NeighbourRule::Radius
            && self.has_one_radius()
            && self.cell_width >= 1.0
            && self.edges != Edges::Wrap
            && self.field_of_view >= 360.0
    }

    /// Whether any key asks for more than the classic model.
    pub(super) fn is_extended(&self) -> bool {
        self.edges != Edges::Teleport
            || self.flat
            || self.field_of_view < 360.0
            || self.predators > 0
            || [self.min_speed, self.noise, self.roost_pull, self.gust_strength].iter().any(|&amount| amount > 0.0)
    }
}

fn coordinate(key: &'static str) -> Param {
    Param::number(key, 0.0, -1e6..=1e6).unit("length").help("A coordinate of the ball's centre.")
}

params! {
    /// A ball that boids fly round.
    pub(super) struct Obstacle {
        x: f32 = coordinate("x"),
        y: f32 = coordinate("y"),
        z: f32 = coordinate("z"),
        radius: f32 = Param::number("radius", 10.0, 1e-4..=1e6).unit("length").help("The ball's radius."),
    }
}

pub(super) const OBSTACLE: EditKind = EditKind { name: "obstacle", params: Obstacle::declared };
