//! What the pointer does to land and water. Lasting changes are ordinary shapes, faults and instruments.

mod handling;
pub(crate) mod picking;
pub(crate) mod templates;
pub(crate) mod walls;

use std::sync::Arc;

use glam::DVec2;

use self::picking::{FAULT_COLOUR, ToolContext};
use super::challenge::Site;
use super::edits::{
    BUILDING, Cover, FAULT, FLOOD_DEPTH, FOUNDATIONS, ROCK, SHAPE, Shape, magnitude_of_length, near_path,
};
use super::instruments::{GAUGE, GAUGE_LINE, SECTION};
use super::solver::uniforms::Touch;
use super::solver::waves::Medium;
use super::terrain::grid::{Grid, tidy};
use crate::Result;
use crate::render::{Mark, Ray};
use crate::scene::{Edit, EditKind, Param, Value, params};
use crate::sims::Tool;
use crate::sims::handling::line::circle;

/// The brush's radius as a share of its distance from the eye, so that it follows the zoom.
const REACH: f64 = 0.014;
/// Manning's n for mangroves or dense woodland.
const WOODLAND: f64 = 0.15;

params! {
    pub(crate) struct Brush {
        size: f64 = Param::number("brush.size", 1.0, 0.01..=100.0).unit("times").log_slider(0.25..=4.0)
            .control("Tools", "Brush size").help("How wide the pointer's tools are; zooming in also makes them finer."),
        strength: f64 = Param::number("brush.strength", 1.0, 0.01..=100.0).unit("times").log_slider(0.1..=4.0)
            .control("Tools", "Brush strength").help("How high, deep or fast the pointer's tools work."),
        wall_height: Option<f64> = Param::number("brush.wall_height", None, 1e-4..=1e4).unit("m").log_slider(0.5..=60.0)
            .control("Tools", "Wall height").help("How far above the ground or the water a new wall stands; if unset, it follows the zoom and the brush's strength."),
    }
}

macro_rules! tools {
    ($($action:ident, $id:literal, $label:literal, $held:literal, $help:literal;)*) => {
        #[derive(Clone, Copy, PartialEq)]
        enum Action { $($action,)* }

        impl Action {
            const ALL: &[Self] = &[$(Self::$action,)*];

            const fn tool(self) -> Tool {
                match self { $(Self::$action => Tool { id: $id, label: $label, held: $held, help: $help, reach: None },)* }
            }
        }
    };
}

macro_rules! toolbox {
    ($($action:ident)*) => { &[$(Action::$action.tool(),)*] };
}

/// The number keys choose tools by their place in these lists, so a new tool goes at the end.
pub(crate) const TOOLS: &[Tool] = toolbox!(Stone Pour Drain Raise Dig Wall Break Roughen Waves Spring Outlet Quake Gauge Section House Boat Discharge);
/// The coast has Sand and Seawall in place of Raise and Wall, and has no tool to drain its sea.
pub(crate) const COAST_TOOLS: &[Tool] = toolbox!(Breakwater Groyne Seawall Rock Sand Dig Gauge Section Roughen Stone Pour Waves Spring Quake House Discharge);

// Each line has a tool's action, its id, its label, whether it acts while the button is held, and its help.
tools! {
    Stone, "stone", "Stone", false, "Click the water to drop a stone in.";
    Pour, "pour", "Pour", true, "Hold the button down to pour water.";
    Drain, "drain", "Drain", true, "Hold the button down to suck water away.";
    Raise, "raise", "Raise", true, "Drag to heap up the ground.";
    Dig, "dig", "Dig", true, "Drag to dig a channel.";
    Wall, "wall", "Wall", true, "Drag to build a wall. Take Look to move it later.";
    House, "house", "House", false, "Click to build a house, which turns red when it floods.";
    Break, "break", "Break", true, "Click or drag over a wall or a dam to cut it down to the ground beside it.";
    Roughen, "roughen", "Roughen", true, "Drag to plant mangroves or woods, which slow the water.";
    Waves, "waves", "Waves", true, "Click the water for rings of waves, or drag a line for straight ones.";
    Boat, "boat", "Boat", true, "Hold the button down on the water, and a boat sails after the pointer. Its wake needs Dispersion.";
    Spring, "spring", "Spring", false, "Click to place a spring that keeps flowing.";
    Outlet, "outlet", "Outlet", false, "Click to place a drain that stays open.";
    Quake, "quake", "Quake", true, "Drag along a fault, and let go: the ground to the right of the drag heaves up.";
    Gauge, "gauge", "Gauge", false, "Click to place a gauge, and plot the water there.";
    Section, "section", "Section", true, "Drag a line, and plot the bed and the water along it.";
    Discharge, "discharge", "Discharge", true, "Drag across a river from bank to bank, and plot the water that flows past.";
    Breakwater, "breakwater", "Breakwater", true, "Drag out at sea to build a breakwater, and watch sand gather in its shelter.";
    Groyne, "groyne", "Groyne", true, "Drag from the beach out to sea to build a straight groyne, which traps drifting sand.";
    Seawall, "seawall", "Seawall", true, "Drag along the shore to build a wall of rock.";
    Rock, "rock", "Rock", true, "Drag to cover the ground with rock, which waves cannot wear away.";
    Sand, "sand", "Sand", true, "Drag to heap up sand, as a dredger feeds a beach.";
}

impl Action {
    fn with_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|action| action.tool().id == id)
    }

    fn only_measures(self) -> bool {
        matches!(self, Self::Gauge | Self::Section | Self::Discharge)
    }

    /// The width of what it acts on, in radii of the brush.
    fn width(self) -> f64 {
        match self {
            Self::Gauge | Self::Section | Self::Discharge | Self::Quake | Self::Boat => 0.5,
            Self::Wall => 0.6,
            Self::House => 0.7,
            Self::Seawall | Self::Groyne => 1.0,
            Self::Breakwater => 1.6,
            Self::Break | Self::Spring | Self::Outlet => 2.0,
            Self::Stone | Self::Pour | Self::Drain | Self::Rock => 3.0,
            Self::Waves => 3.2,
            Self::Dig | Self::Roughen => 4.0,
            Self::Raise | Self::Sand => 5.0,
        }
    }

    fn builds_a_wall(self) -> bool {
        matches!(self, Self::Wall | Self::Seawall | Self::Breakwater | Self::Groyne)
    }
}

/// Whether the tool with this id does nothing but measure, or move earth and rock. A challenge allows only those.
pub(crate) fn suits_a_challenge(id: &str) -> bool {
    let moves_earth = |action| matches!(action, Action::Raise | Action::Dig | Action::Sand | Action::Rock);
    let suits = |action: Action| action.only_measures() || action.builds_a_wall() || moves_earth(action);
    Action::with_id(id).is_some_and(suits)
}

impl Brush {
    /// Whether one of the brush's keys has any effect on the tool with this id.
    pub(crate) fn affects(&self, id: &str, key: &str, site: Option<Site>) -> bool {
        let Some(action) = Action::with_id(id) else { return false };
        let follows_the_ground = matches!(action, Action::Wall | Action::Seawall);
        match key {
            _ if action == Action::Boat => false,
            "brush.wall_height" => follows_the_ground,
            "brush.size" => !(action.builds_a_wall() && site.is_some_and(|site| site.wall_width.is_some())),
            _ if follows_the_ground => self.wall_height.is_none(),
            _ => !matches!(action, Action::House | Action::Break),
        }
    }
}

/// One use of a tool, from when the button is pressed until it is released.
struct Stroke {
    action: Action,
    /// The bed as it was when the stroke began, so that a growing wall does not catch the pointer's ray.
    bed: Arc<Vec<f32>>,
    /// The places that the pointer has passed. The last is where it is now.
    path: Vec<DVec2>,
    /// The brush's radius, and the height that suits it, in metres.
    reach: f64,
    height: f64,
    /// The height above the ground of a wall that this stroke builds.
    wall_height: f64,
    strength: f64,
    /// The edit that this stroke has added to the scene so far.
    placed: Option<Edit>,
}

#[derive(Default)]
pub(crate) struct ToolState {
    stroke: Option<Stroke>,
}

impl ToolState {
    /// Moves a tool along a ray, or with `None` releases it. Returns the changes to make to the water at once.
    pub(crate) fn act(
        &mut self,
        tool: Option<(&str, Ray)>,
        context: &ToolContext<'_>,
        brush: &Brush,
        edits: &mut Vec<Edit>,
    ) -> Result<Vec<Touch>> {
        let Some((id, ray)) = tool else {
            // A fault moves the whole grid, so it waits for the end of its stroke.
            let quake = self.stroke.take().filter(|stroke| stroke.action == Action::Quake);
            edits.extend(quake.map(|stroke| stroke.fault(context)).transpose()?);
            return Ok(Vec::new());
        };
        let bed = self.stroke.as_ref().map_or(&context.edited.bed, |stroke| &stroke.bed);
        let (Some(action), Some((place, distance))) = (Action::with_id(id), context.under(&ray, bed)) else {
            return Ok(Vec::new());
        };
        self.stroke.take_if(|stroke| stroke.action != action || !action.tool().held);
        // In a challenge, a stroke that builds starts only on the building site, and then stays on it.
        let site = context.site.filter(|_| !action.only_measures());
        let on_site = site.map_or(place, |site| site.nearest(place));
        if self.stroke.is_none() && on_site != place {
            return Ok(Vec::new());
        }
        let place = on_site;
        let stroke = self.stroke.get_or_insert_with(|| Stroke::new(action, place, distance, context, brush));
        stroke.extend(place);
        if let Some(edit) = stroke.edit(context)? {
            edits.pop_if(|last| Some(&*last) == stroke.placed.as_ref());
            edits.push(edit.clone());
            stroke.placed = Some(edit);
        }
        Ok(if stroke.action == Action::Stone { stroke.splash(context) } else { Vec::new() })
    }

    /// The place that the pointer is leading a boat to.
    pub(crate) fn boat_goal(&self) -> Option<DVec2> {
        self.stroke.as_ref().filter(|stroke| stroke.action == Action::Boat).map(|stroke| stroke.ends()[1])
    }

    /// The cubic metres per second that are being poured, and the cells that they go to.
    pub(crate) fn pouring(&self, context: &ToolContext<'_>) -> Option<(f64, Cover)> {
        let stroke = self.stroke.as_ref()?;
        let times = match stroke.action {
            Action::Pour => 1.0,
            Action::Drain => -4.0,
            _ => return None,
        };
        Some((
            times * stroke.discharge(context),
            near_path(&context.edited.grid, &stroke.ends()[1..], 1.5 * stroke.reach, true),
        ))
    }

    /// The ring that a tool acts within, which is red where a challenge forbids building. A wall that is being drawn
    /// has an outline of its own instead.
    pub(crate) fn outline(&self, tool: &Tool, ray: &Ray, context: &ToolContext<'_>, brush: &Brush) -> Option<Mark> {
        let action = Action::with_id(tool.id)?;
        if self.stroke.as_ref().is_some_and(|stroke| stroke.placed.is_some() && stroke.action.builds_a_wall()) {
            return None;
        }
        let bed = self.stroke.as_ref().map_or(&context.edited.bed, |stroke| &stroke.bed);
        let (place, distance) = context.under(ray, bed)?;
        let stroke = Stroke::new(action, place, distance, context, brush);
        let ring = circle(place, 0.5 * stroke.line_width(action.width(), context));
        let ring = Mark::line(ring.into_iter().map(|point| context.drawn(bed, point)).collect());
        let is_off_site = !action.only_measures() && context.site.is_some_and(|site| site.nearest(place) != place);
        Some(match is_off_site && self.stroke.is_none() {
            true => Mark { label: "Start inside the line".into(), colour: FAULT_COLOUR, ..ring },
            false => ring,
        })
    }

    /// The outline of the fault or the wall that is being drawn.
    pub(crate) fn mark(&self, context: &ToolContext<'_>) -> Option<Mark> {
        let stroke = self.stroke.as_ref()?;
        if stroke.action == Action::Quake {
            return Some(context.mark(&stroke.ends(), "", FAULT_COLOUR));
        }
        let edit = stroke.placed.as_ref().filter(|edit| [SHAPE.name, ROCK.name].contains(&edit.kind))?;
        context.wall_outline(&Shape::read(&edit.settings))
    }
}

/// A number rounded to two significant digits.
pub(super) fn amount(number: f64) -> Value {
    Value::Number(tidy(number, 0.1 * number.abs().max(1e-12)))
}

/// A height that the present waves do not pass over, at a strength of 1.
pub(super) fn crest_over(context: &ToolContext<'_>, strength: f64) -> Value {
    let freeboard = f64::from(context.surf.height()).max(0.1 * context.deep) * strength;
    Value::Number(tidy(f64::from(context.surf.tide) + freeboard, 0.1 * freeboard))
}

fn points(grid: &Grid, path: &[DVec2]) -> Value {
    Value::Points(path.iter().map(|&place| grid.coordinates(place)).collect())
}

impl Stroke {
    fn new(action: Action, place: DVec2, distance: f32, context: &ToolContext<'_>, brush: &Brush) -> Self {
        let reach = (REACH * brush.size * f64::from(distance)).max(1.5 * context.edited.grid.cell.x);
        let height = 0.6 * brush.strength * REACH * f64::from(distance / context.frame.stretch.z);
        Self {
            action,
            bed: Arc::clone(&context.edited.bed),
            path: vec![place],
            reach,
            height,
            wall_height: brush.wall_height.unwrap_or(height) + context.depth(&context.edited.bed, place),
            strength: brush.strength,
            placed: None,
        }
    }

    /// Adds a place to the path. Points are kept only half a brush radius apart, so that a scene file stays readable.
    fn extend(&mut self, place: DVec2) {
        if matches!(self.path[..], [.., kept, last] if kept.distance(last) < 0.5 * self.reach) {
            self.path.pop();
        }
        if self.path.last() != Some(&place) {
            self.path.push(place);
        }
    }

    fn ends(&self) -> [DVec2; 2] {
        [self.path[0], self.path[self.path.len() - 1]]
    }

    /// The water's depth where the stroke started, or a guess if that was dry land.
    fn depth(&self, context: &ToolContext<'_>) -> f64 {
        let depth = context.depth(&self.bed, self.path[0]);
        if depth > 0.0 { depth } else { 0.3 * context.deep }
    }

    /// The discharge over a weir as wide as the brush, so that pouring looks alike at any scale.
    fn discharge(&self, context: &ToolContext<'_>) -> f64 {
        2.0 * self.reach * (context.gravity * (0.25 * self.height).powi(3)).sqrt()
    }

    fn splash(&self, context: &ToolContext<'_>) -> Vec<Touch> {
        let hollow = (1.5 * self.height).min(0.6 * self.strength * self.depth(context));
        let touch = |(cell, rise): (usize, f64)| Touch { added: rise as f32, ..context.edited.touch(cell) };
        splash(&context.edited.grid, self.path[0], 1.5 * self.reach, hollow).map(touch).collect()
    }

    /// The width in metres of a line that is this many radii of the brush wide, unless a challenge says otherwise.
    fn line_width(&self, reaches: f64, context: &ToolContext<'_>) -> f64 {
        let width = tidy(reaches * self.reach, 0.1 * reaches * self.reach);
        match context.site.filter(|_| !self.action.only_measures()) {
            // The price of a wall in a challenge must not depend on the zoom.
            Some(Site { wall_width: Some(fixed), .. }) if self.action.builds_a_wall() => fixed,
            site => width.max(site.and_then(|site| site.wall_width).unwrap_or(0.0)),
        }
    }

    fn edit(&self, context: &ToolContext<'_>) -> Result<Option<Edit>> {
        let (grid, ends) = (&context.edited.grid, self.ends());
        let ([from, to], length) = (ends.map(|end| grid.coordinates(end)), ends[0].distance(ends[1]));
        let height_of = |height: f64| Value::Number(tidy(height, 0.03 * self.height));
        let line_of = |kind: EditKind, path: &[DVec2], reaches: f64, keys: &[(&'static str, Value)]| {
            let width = self.line_width(reaches, context);
            let form =
                [("form", Value::Choice("line")), ("points", points(grid, path)), ("width", Value::Number(width))];
            kind.with(form.into_iter().chain(keys.iter().cloned()))
        };
        let line = |path: &[DVec2], reaches: f64, keys: &[(&'static str, Value)]| line_of(SHAPE, path, reaches, keys);
        let wall_top = || [("height", Value::Number(tidy(self.wall_height, 0.03 * self.wall_height).min(1e5)))];
        let clear_of_waves = || [("crest", crest_over(context, self.strength))];
        let circle = |times: f64| {
            let form =
                [("form", Value::Choice("circle")), ("centre", Value::Pair(from)), ("radius", amount(self.reach))];
            SHAPE.with(form.into_iter().chain([("inflow", amount(times * self.discharge(context)))]))
        };
        let soft = ("soft", Value::Switch(true));
        let reaches = self.action.width();
        Some(match self.action {
            Action::Stone | Action::Pour | Action::Drain | Action::Quake | Action::Boat => return Ok(None),
            Action::Section | Action::Discharge if length < self.reach => return Ok(None),
            Action::Raise | Action::Sand => line(&self.path, reaches, &[("raise", amount(self.height)), soft]),
            Action::Dig => line(&self.path, reaches, &[("raise", amount(-0.7 * self.height)), soft]),
            Action::Wall => line(&self.path, reaches, &wall_top()),
            Action::Seawall => line_of(ROCK, &self.path, reaches, &wall_top()),
            Action::Breakwater => line_of(ROCK, &self.path, reaches, &clear_of_waves()),
            Action::Groyne => line_of(ROCK, &ends, reaches, &clear_of_waves()),
            Action::Rock => line_of(ROCK, &self.path, reaches, &[("raise", amount(0.2 * self.height))]),
            Action::Break => {
                let beside = near_path(grid, &self.path[..1], 1.5 * self.reach, false)
                    .into_iter()
                    .map(|(cell, _)| self.bed[cell as usize]);
                line(&self.path, reaches, &[("cut", height_of(beside.fold(f32::INFINITY, f32::min).into()))])
            }
            Action::Roughen => line(&self.path, reaches, &[("manning", amount((WOODLAND * self.strength).min(1.0)))]),
            Action::Waves => {
                let (depth, wavelength) = (self.depth(context), (8.0 * self.reach).max(16.0 * grid.cell.x));
                let medium = Medium { gravity: context.gravity, depth, is_dispersive: context.is_dispersive };
                // A short wave feels only the water near the surface, and is as steep as it can be at a lower height.
                let celerity = medium.celerity(wavelength);
                let amplitude = (0.1 * self.strength * celerity * celerity / context.gravity).min(0.4 * self.height);
                // A line sends a wave each way. A point is treated as a line of half a wavelength.
                let inflow = 2.0 * celerity * amplitude * length.max(0.5 * wavelength).min(grid.extent().max_element());
                let path = &ends[..if length < self.reach { 1 } else { 2 }];
                line(
                    path,
                    0.4 * wavelength / self.reach,
                    &[("inflow", amount(inflow)), ("period", amount(wavelength / celerity)), soft],
                )
            }
            Action::House => house(context, ends[0], self.reach),
            Action::Spring => circle(0.25),
            Action::Outlet => circle(-1.0),
            Action::Gauge => gauge(context, ends[0], from),
            Action::Section => SECTION.with([("from", Value::Pair(from)), ("to", Value::Pair(to))]),
            Action::Discharge => gauge_line(context, ends),
        })
        .transpose()
    }

    fn fault(&self, context: &ToolContext<'_>) -> Result<Edit> {
        let [start, end] = self.ends();
        let along =
            Some(end - start).filter(|along| along.length() > self.reach).unwrap_or(DVec2::Y * 16.0 * self.reach);
        // A thrust lifts the ground by about half its slip.
        thrust(
            &context.edited.grid,
            start.midpoint(end),
            along,
            2.0 * (0.25 * self.strength * context.deep).min(self.height),
        )
    }
}

/// How far the splash of a stone lifts the water in each cell. It is a hollow with a raised rim, which together add no
/// water. If the grid can carry it, a second hollow of half the size lies within the first, and makes the shorter rings.
pub(crate) fn splash(grid: &Grid, middle: DVec2, radius: f64, hollow: f64) -> impl Iterator<Item = (usize, f64)> {
    // In a flume the rim is two banks and not a ring, so it must be higher.
    let rim = if grid.size.y == 1 { 2.0 } else { 1.0 };
    let inner_share = if radius > 7.0 * grid.cell.x { 0.35 } else { 0.0 };
    let shape = move |squared: f64| (rim * squared - 1.0) * (-squared).exp();
    let (grid, reach) = (*grid, grid.reach(3.5 * radius));
    grid.within(middle - reach, middle + reach).map(move |(cell, place)| {
        let squared = (grid.distance(place, middle) / radius).powi(2);
        (cell, hollow * ((1.0 - inner_share) * shape(squared) + inner_share * shape(4.0 * squared)))
    })
}

/// A gauge at a place that has these coordinates. On dry land it records the depth, since the level there would
/// mostly be the height of the ground.
pub(super) fn gauge(context: &ToolContext<'_>, place: DVec2, [x, y]: [f64; 2]) -> Result<Edit> {
    let cell = context.edited.grid.index(place);
    let records = if context.levels[cell] > context.edited.bed[cell] { "level" } else { "depth" };
    GAUGE.with([("x", Value::Number(x)), ("y", Value::Number(y)), ("records", Value::Choice(records))])
}

/// A gauge line between two places. It is turned so that flow towards the side with the lower ground is positive.
fn gauge_line(context: &ToolContext<'_>, [start, end]: [DVec2; 2]) -> Result<Edit> {
    let (grid, bed) = (&context.edited.grid, &context.edited.bed);
    let lowest_beside = |side: f64| -> f32 {
        let lowest_at = |distance: f64| {
            let places = (0..=64).map(|point| start.lerp(end, f64::from(point) / 64.0));
            let shift = side * distance * (end - start).perp();
            places.map(|place| bed[grid.index(place + shift)]).fold(f32::INFINITY, f32::min)
        };
        [0.25, 0.5, 1.0].map(lowest_at).iter().sum()
    };
    let ends = if lowest_beside(1.0) > lowest_beside(-1.0) { [end, start] } else { [start, end] };
    GAUGE_LINE.with(["from", "to"].into_iter().zip(ends.map(|end| Value::Pair(grid.coordinates(end)))))
}

/// A house that is about as large as the brush.
pub(super) fn house(context: &ToolContext<'_>, middle: DVec2, reach: f64) -> Result<Edit> {
    let [x, y] = context.edited.grid.coordinates(middle).map(Value::Number);
    let length = (0.7 * reach).max(2.0 * context.edited.grid.cell.max_element()).min(1e4);
    let height = 0.4 * length / f64::from(context.frame.stretch.z);
    // A model house in a flume or a pond floods at a depth that suits its size.
    let [flood_depth, foundations] = [FLOOD_DEPTH.min(0.1 * height), FOUNDATIONS.min(0.3 * height)];
    let sizes = [
        ("length", length),
        ("width", 0.75 * length),
        ("height", height),
        ("flood_depth", flood_depth),
        ("foundations", foundations),
    ];
    BUILDING.with([("x", x), ("y", y)].into_iter().chain(sizes.map(|(key, size)| (key, amount(size.clamp(1e-6, 1e4))))))
}

pub(super) fn thrust(grid: &Grid, middle: DVec2, along: DVec2, slip: f64) -> Result<Edit> {
    let along = along * DVec2::new(grid.width_at(middle), 1.0);
    let ([x, y], length) = (grid.coordinates(middle), along.length());
    let place = [("x", x), ("y", y), ("strike", along.x.atan2(along.y).to_degrees().round())]
        .map(|(key, number)| (key, Value::Number(number)));
    if grid.sphere.is_some() {
        // Across an ocean, a fault is a real earthquake whose size suits its length.
        let size = [("length", amount(length.min(1e7))), ("magnitude", Value::Number(magnitude_of_length(length)))];
        return FAULT.with(place.into_iter().chain(size));
    }
    let size =
        [("length", length), ("width", 0.5 * length), ("depth", (0.06 * length).max(1e-3)), ("slip", slip.min(1e3))];
    FAULT.with(place.into_iter().chain(size.map(|(key, number)| (key, amount(number)))))
}
