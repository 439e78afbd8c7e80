//! The keys that make a scene a challenge.

use crate::scene::{Param, params};
use crate::sims::shallow::edits::COORDINATES;

pub(super) const GOAL: &str = "challenge.goal";
pub(super) const FIXED: &str = "challenge.fixed";

params! {
    pub(crate) struct ChallengeKeys {
        goal: Option<String> = Param::text(GOAL).restarts()
            .help("What the player must do, in a sentence; setting it makes the scene a challenge."),
        until: Option<f64> = Param::number("challenge.until", None, 1e-6..=1e12).unit("s").restarts()
            .help("The time until which the buildings must stay dry."),
        budget: Option<f64> = Param::number("challenge.budget", None, 0.0..=1e15).unit("m3").restarts()
            .help("The most earth and rock that the player may heap up or dig out."),
        may_flood: u32 = Param::whole("challenge.may_flood", 0, 0..=1_000_000).restarts()
            .help("How many buildings may flood in a challenge that is still won."),
        site: Option<Vec<[f64; 2]>> = Param::points("challenge.site", COORDINATES).restarts()
            .help("Two opposite corners of the rectangle in which the player may build; anywhere if unset."),
        wall_width: Option<f64> = Param::number("challenge.wall_width", None, 1e-6..=1e8).unit("m").restarts()
            .help("The width of the player's walls. Without it, a finer grid allows thinner and so cheaper walls."),
        fixed: Option<String> = Param::text(FIXED).restarts()
            .help("What the player may not change, which Shoal lists here when it first opens the challenge. Remove it to make a new challenge from a saved one."),
    }
}
