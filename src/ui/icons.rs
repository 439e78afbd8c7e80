//! The icons of the simulations and of their tools, which the simulations know nothing of.

use lucide_icons::Icon;

use crate::sims::{Entry, Tool};

/// A simulation's icon, and its name in a word.
pub(super) fn of_simulation(entry: &Entry) -> (Icon, String) {
    let (icon, name) = match entry.schema.simulation {
        "boids" => (Icon::Bird, "flock"),
        "water" => (Icon::Droplet, "water"),
        "coast" => (Icon::TreePalm, "coast"),
        "lattice" => (Icon::Wind, "tunnel"),
        other => (Icon::Atom, other),
    };
    (icon, super::units::in_words(name))
}

/// The heading under which the rail lists a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Group {
    Flock,
    Water,
    Land,
    Tunnel,
    /// For a tool that this file does not know.
    Other,
    Measure,
}

impl Group {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Flock => "Flock",
            Self::Water => "Water",
            Self::Land => "Land",
            Self::Tunnel => "Draw",
            Self::Other => "Tools",
            Self::Measure => "Measure",
        }
    }
}

pub(super) fn of_tool(tool: &Tool) -> (Icon, Group) {
    match tool.id {
        "attract" => (Icon::Magnet, Group::Flock),
        "scare" => (Icon::Ghost, Group::Flock),
        "obstacle" => (Icon::CircleDot, Group::Flock),

        "stone" => (Icon::Target, Group::Water),
        "pour" => (Icon::CloudRain, Group::Water),
        "drain" => (Icon::WavesArrowDown, Group::Water),
        "waves" => (Icon::Waves, Group::Water),
        "boat" => (Icon::Sailboat, Group::Water),
        "spring" => (Icon::Droplets, Group::Water),
        "outlet" => (Icon::ArrowDownToDot, Group::Water),

        "raise" => (Icon::Mountain, Group::Land),
        "dig" => (Icon::Shovel, Group::Land),
        "wall" | "seawall" => (Icon::BrickWall, Group::Land),
        "house" => (Icon::House, Group::Land),
        "break" => (Icon::Hammer, Group::Land),
        "roughen" => (Icon::Trees, Group::Land),
        "quake" => (Icon::Activity, Group::Land),
        "building" => (Icon::House, Group::Land),
        "breakwater" => (Icon::Shield, Group::Land),
        "groyne" => (Icon::Fence, Group::Land),
        "rock" => (Icon::Stone, Group::Land),
        "sand" => (Icon::Shell, Group::Land),

        "paint" => (Icon::Paintbrush, Group::Tunnel),
        "erase" => (Icon::Eraser, Group::Tunnel),
        "rake" => (Icon::Wind, Group::Tunnel),

        "gauge" => (Icon::MapPin, Group::Measure),
        "discharge" => (Icon::Gauge, Group::Measure),
        "section" => (Icon::ChartSpline, Group::Measure),
        _ => (Icon::Wrench, Group::Other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_that_is_not_known_still_has_a_place() {
        let tool = Tool { id: "snow", label: "Snow", help: "", held: true, reach: None };
        assert_eq!(of_tool(&tool).1, Group::Other);
    }
}
