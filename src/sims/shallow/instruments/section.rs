//! A cross-section: the bed and the water along a straight line.

use glam::DVec2;

use crate::Result;
use crate::error::bad_input;
use crate::scene::{EditKind, Param, params};
use crate::sims::shallow::edits::COORDINATES;
use crate::sims::shallow::terrain::grid::Grid;
use crate::sims::{Chart, Curve, Role};

/// The most points at which a section is read. This is more than a plot has pixels for.
const MOST_STATIONS: f64 = 2048.0;

params! {
    pub(crate) struct Section {
        from: Option<[f64; 2]> = Param::pair("from", COORDINATES).label("From").help("Where it starts, as x and y in the terrain's coordinates."),
        to: Option<[f64; 2]> = Param::pair("to", COORDINATES).label("To").help("Where it ends."),
    }
}

pub(crate) const SECTION: EditKind = EditKind { name: "section", params: Section::declared };

#[derive(Clone)]
pub(crate) struct PlacedSection {
    pub(crate) name: String,
    pub(crate) ends: [DVec2; 2],
    /// The points at which the section is read, about one for each cell that it crosses. Each is its distance from the
    /// start in metres, and its cell.
    pub(crate) stations: Vec<(f64, usize)>,
}

impl PlacedSection {
    pub(super) fn read(keys: &Section, number: usize, grid: &Grid) -> Result<Self> {
        let name = format!("Section {}", number + 1);
        let ends = keys.from.zip(keys.to).filter(|(from, to)| from != to);
        let (from, to) =
            ends.ok_or_else(|| bad_input!("a section needs two different ends, as from = [x, y] and to = [x, y]"))?;
        let what = format!("an end of {}", name.to_lowercase());
        Ok(Self::new(name, [grid.locate(from, &what)?, grid.locate(to, &what)?], grid))
    }

    pub(crate) fn new(name: String, ends @ [from, to]: [DVec2; 2], grid: &Grid) -> Self {
        let count = ((to - from) / grid.cell).abs().max_element().round().clamp(2.0, MOST_STATIONS);
        let (mut along, mut last) = (0.0, from);
        let station = |number: u32| {
            let share = (f64::from(number) + 0.5) / count;
            let place = from.lerp(to, share);
            // On a sphere, equal steps through the grid are not equally long.
            along = if grid.sphere.is_some() { along + grid.distance(last, place) } else { share * from.distance(to) };
            last = place;
            (along, grid.index(place))
        };
        Self { name, ends, stations: (0..count as u32).map(station).collect() }
    }

    pub(crate) fn file_name(&self) -> String {
        format!("{}.csv", self.name.to_lowercase().replace(' ', "_"))
    }

    /// The curve of a surface with these depths at the stations.
    pub(crate) fn surface(&self, label: &str, role: Role, bed: &[f32], depths: impl IntoIterator<Item = f64>) -> Curve {
        let points =
            self.stations.iter().zip(depths).map(|(&(along, cell), depth)| [along, f64::from(bed[cell]) + depth]);
        Curve::new(label, role, points.collect())
    }

    pub(crate) fn chart(&self, bed: &[f32], depths: &[f64]) -> Chart {
        Chart {
            title: self.name.clone(),
            axes: ["Distance (m)", "Height (m)"],
            curves: vec![
                self.surface("Water", Role::Water, bed, depths.iter().copied()),
                self.surface("Bed", Role::Ground, bed, std::iter::repeat(0.0)),
            ],
            note: String::new(),
        }
    }
}
