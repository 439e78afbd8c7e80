//! What the pointer does to land and water. Lasting changes are ordinary shapes, faults and instruments.

mod handling;
pub(crate) mod picking;
mod placing;
mod stroke;
pub(crate) mod templates;
pub(crate) mod walls;

use glam::DVec2;

use self::picking::{FAULT_COLOUR, ToolContext};
use self::stroke::Stroke;
pub(crate) use self::stroke::splash;
use super::challenge::Site;
use super::edits::{Cover, ROCK, SHAPE, Shape, near_path};
use super::solver::uniforms::Touch;
use crate::Result;
use crate::render::{Mark, Ray};
use crate::scene::{Edit, Param, params};
use crate::sims::Tool;
use crate::sims::handling::line::circle;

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
