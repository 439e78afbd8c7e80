//! Describing a wall: its outline in the picture, its height above the ground and its volume.

use glam::DVec2;

use super::picking::ToolContext;
use crate::render::Mark;
use crate::sims::Fact;
use crate::sims::shallow::edits::{Form, Shape};
use crate::sims::shallow::terrain::grid::tidy;
use crate::words::rounded;

const WALL_COLOUR: [u8; 3] = [255, 214, 64];
/// The most pieces that one straight part of a wall is cut into, so that its outline follows the land.
const MOST_PIECES: f64 = 48.0;

impl ToolContext<'_> {
    /// The height, length and volume of a shape that moves earth. There are no facts about any other shape.
    pub(crate) fn earthwork_facts(&self, shape: &Shape) -> Vec<Fact> {
        let Some(earthwork) = self.edited.earthwork_of(shape).filter(|earthwork| earthwork.volume > 0.0) else {
            return Vec::new();
        };
        let path = shape.path(&self.edited.grid).ok().filter(|_| shape.form == Form::Line).unwrap_or_default();
        let length = path.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        let facts = [
            ("Height above ground", earthwork.height.into(), "m", "How far its highest part stands above the ground."),
            ("Length", length, "m", "Its length along the ground."),
            ("Volume", earthwork.volume, "m³", "The earth or rock that was heaped up or dug out for it."),
        ];
        let fact = |(label, amount, unit, help)| Fact {
            label,
            value: format!("{} {unit}", rounded(amount)),
            help,
            colour: None,
        };
        facts.into_iter().filter(|&(_, amount, ..)| amount > 0.0).map(fact).collect()
    }

    /// The edge of a wall's top, labelled with its height and volume. It is `None` for a shape that is no such line.
    pub(crate) fn wall_outline(&self, shape: &Shape) -> Option<Mark> {
        let grid = &self.edited.grid;
        let path = shape.path(grid).ok().filter(|_| shape.is_wall() && shape.form == Form::Line)?;
        let earthwork = self.edited.earthwork_of(shape)?;
        let half_width = (0.5 * shape.width?).max(0.5 * grid.cell.length());

        let mut middle_line = vec![path[0]];
        for ends in path.windows(2).filter(|ends| ends[0] != ends[1]) {
            let pieces = (ends[0].distance(ends[1]) / half_width).ceil().min(MOST_PIECES);
            middle_line.extend((1..=pieces as u32).map(|piece| ends[0].lerp(ends[1], f64::from(piece) / pieces)));
        }
        let last = middle_line.len() - 1;
        // The outline goes back along one side and forwards along the other, so its label is at the wall's end.
        let corner = |(number, side): (usize, f64)| {
            let along =
                (middle_line[(number + 1).min(last)] - middle_line[number.saturating_sub(1)]).normalize_or(DVec2::X);
            let beyond_end = if last == 0 { side } else { f64::from(number == last) - f64::from(number == 0) };
            let offset = half_width * (side * along.perp() + beyond_end * along);
            self.drawn(&self.edited.bed, middle_line[number]) + offset.as_vec2().extend(0.0) * self.frame.stretch
        };
        let corners = (0..=last).rev().map(|number| (number, 1.0)).chain((0..=last).map(|number| (number, -1.0)));
        let height = f64::from(shape.height.unwrap_or(earthwork.height));
        let volume = tidy(earthwork.volume, 0.01 * earthwork.volume);
        let volume = if volume < 1000.0 { volume.to_string() } else { rounded(volume) };
        Some(Mark {
            points: corners.chain([(last, 1.0)]).map(corner).collect(),
            label: format!("{} m high, {volume} m³", tidy(height, 0.1 * height)),
            colour: WALL_COLOUR,
        })
    }
}
