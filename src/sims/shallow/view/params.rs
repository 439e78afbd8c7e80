//! The keys that choose how water is drawn.

use crate::scene::{Param, Settings, choices, params};
use crate::sims::shallow::terrain::params::is_real;

const LOOK: &str = "Look";

choices! {
    /// Mirrored in `map.wgsl`.
    pub(crate) enum Show {
        Landscape = ("landscape", "Landscape"),
        Depth = ("depth", "Depth"),
        Level = ("level", "Water level"),
        Speed = ("speed", "Speed"),
        Froude = ("froude", "Froude number"),
        Vorticity = ("vorticity", "Vorticity"),
        MaxDepth = ("max_depth", "Greatest depth"),
        Arrival = ("arrival", "Arrival time"),
        Hazard = ("hazard", "Flood hazard"),
        Current = ("current", "Mean current"),
        Waves = ("waves", "Wave height"),
        Suspended = ("suspended", "Suspended sand"),
        BedChange = ("bed_change", "Erosion and deposit"),
    }
}

choices! {
    pub(crate) enum SurfaceLook {
        Auto = ("auto", "To suit the water"),
        Computed = ("computed", "Computed waves only"),
        Rippled = ("rippled", "With added ripples"),
    }
}

choices! {
    pub(crate) enum ScaleBar {
        Auto = ("auto", "On a terrain file"),
        Always = ("always", "Always"),
        Never = ("never", "Never"),
    }
}

impl Show {
    /// The number of choices that plain water has. The later choices are only for a coast.
    pub(super) const OF_WATER: usize = Self::Suspended as usize;

    /// Whether this is a map on which the flow's arrows and tracers are drawn.
    fn is_of_flow(self) -> bool {
        !matches!(self, Self::Landscape | Self::Hazard | Self::Current | Self::Waves | Self::BedChange)
    }

    /// The key's declaration with every choice, including the coast's.
    pub(crate) fn declaration() -> Param {
        Param::choice("view.show", Self::Landscape)
            .control(LOOK, "Show")
            .help("The landscape, or a map of one quantity.")
    }
}

pub(crate) fn arrows(default: bool) -> Param {
    let help = "Draws arrows along the flow, longer where it is faster.";
    Param::switch("view.arrows", default).shown(is_of_flow).control(LOOK, "Arrows").help(help)
}

fn is_of_flow(settings: &Settings) -> bool {
    ViewParams::read(settings).show.is_of_flow()
}

fn is_map(settings: &Settings) -> bool {
    ViewParams::read(settings).show != Show::Landscape
}

/// Only the terrain itself shows whether it is wide enough to lie on a sphere.
fn may_be_globe(settings: &Settings) -> bool {
    settings.get("terrain.earth").is_ok() && is_real(settings)
}

fn has_fixed_range(settings: &Settings) -> bool {
    is_map(settings) && ViewParams::read(settings).fixed_range
}

params! {
    pub(crate) struct ViewParams {
        show: Show = Show::declaration().first_choices(Show::OF_WATER),
        globe: bool = Param::switch("view.globe", true)
            .shown(may_be_globe)
            .control(LOOK, "Globe").help("Draws a grid that is solved on a sphere as part of the whole earth."),
        exaggeration: f32 = Param::number("view.exaggeration", 1.0, 0.01..=10_000.0).unit("times").log_slider(0.5..=50.0)
            .shown(|settings| !is_map(settings))
            .control(LOOK, "Stretch heights").help("Heights are drawn this many times too tall; the flow is not changed."),
        surface: SurfaceLook = Param::choice("view.surface", SurfaceLook::Auto).shown(|settings| !is_map(settings))
            .control(LOOK, "Surface").help("Clear water with only the computed waves and their caustics, or water with added ripples; auto takes the first if there is dispersion, a boat or a side that makes waves."),
        fixed_range: bool = Param::switch("view.fixed_range", false).shown(is_map)
            .control(LOOK, "Fix the range").help("The colours span the values that you give, so that two runs can be compared."),
        low: f32 = Param::number("view.low", 0.0, -1e9..=1e9).slider(-10.0..=10.0).shown(has_fixed_range)
            .control(LOOK, "Lowest").help("The value at the left end of the legend, in the legend's unit."),
        high: f32 = Param::number("view.high", 1.0, -1e9..=1e9).slider(0.0..=50.0).shown(has_fixed_range)
            .control(LOOK, "Highest").help("The value at the right end of the legend, in the legend's unit."),
        contours: bool = Param::switch("view.contours", true).shown(|settings| is_map(settings) || may_be_globe(settings))
            .control(LOOK, "Contours").help("Draws lines of equal height on a map's land and at each tenth of the legend on its water, or lines of equal travel time on a globe."),
        arrows: bool = arrows(false),
        tracers: bool = Param::switch("view.tracers", false).shown(is_of_flow)
            .control(LOOK, "Tracers").help("Draws specks that drift with the water."),
        labels: bool = Param::switch("view.labels", true)
            .control(LOOK, "Labels").help("Marks the gauges, sections, springs and faults in the picture."),
        scale_bar: ScaleBar = Param::choice("view.scale_bar", ScaleBar::Auto)
            .control(LOOK, "Scale and north").help("When a scale bar and a north arrow are drawn; auto draws them on a terrain from a file, with the labels."),
    }
}

impl ViewParams {
    pub(crate) fn has_tracers(&self) -> bool {
        self.tracers && self.show.is_of_flow()
    }

    /// A map of the mean current always has arrows, and so does a map of a coast's waves, for their direction.
    pub(super) fn has_arrows(&self, is_coast: bool) -> bool {
        self.show == Show::Current || (self.show == Show::Waves && is_coast) || (self.arrows && self.show.is_of_flow())
    }
}
