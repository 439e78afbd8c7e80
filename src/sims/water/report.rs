//! What a water run reports: its budget, its sections and its files.

use std::path::Path;

use super::Water;
use super::exact::{self, Station};
use super::params::{IntegratorChoice, SchemeChoice};
use crate::Result;
use crate::formats::npy::Array;
use crate::platform::files;
use crate::sims::shallow::instruments::budget::Line;
use crate::sims::shallow::instruments::{PlacedSection, depths};
use crate::sims::shallow::solver::method::{SIDE_NAMES, Scheme, Side};
use crate::sims::{Chart, Role};
use crate::words::rounded;

pub(super) fn stations(section: &PlacedSection, bed: &[f32], depth: impl Fn(usize) -> f64) -> Vec<Station> {
    section.stations.iter().map(|&(along, cell)| [along, bed[cell].into(), depth(cell)]).collect()
}

impl Water {
    pub(super) fn budget(&self) -> [Line; 7] {
        let (start, now) = (self.world.start_volume, &self.world.totals);
        let unexplained = now.volume - start - now.gained();
        [
            ("start", "At the start", "The water that the scene began with.", start),
            ("rain", "Rain", "All the rain that has fallen.", now.rain),
            ("infiltration", "Soaked away", "All the water that has soaked into the ground.", now.infiltration),
            ("sides", "Through the sides", "What came in at the sides, less what left.", now.through_sides),
            (
                "sources",
                "Springs and tools",
                "What springs and tools added, less what drains, tools and new ground took.",
                now.poured,
            ),
            ("now", "Here now", "All the water on the grid.", now.volume),
            (
                "unexplained",
                "Unexplained",
                "What is here, less the five lines above: rounding, unless the steps are too long.",
                unexplained,
            ),
        ]
    }

    /// The exact depths along the first section, which is the whole flume when there is an exact solution.
    pub(super) fn exact_depths(&self, time: f64) -> Option<Vec<f64>> {
        let stations = || stations(&self.world.instruments.sections[0], &self.world.edited.bed, |_| 0.0);
        self.exact.as_ref()?.depths(&stations(), &self.world.solver.method, time)
    }

    pub(super) fn section_charts(&self) -> Vec<Chart> {
        let ((time, latest), bed) = (&self.world.instruments.latest, &self.world.edited.bed);
        let mut charts: Vec<Chart> = latest.iter().map(|(section, along)| section.chart(bed, &depths(along))).collect();
        if let (Some(solution), Some(exact), Some((section, along))) =
            (&self.exact, self.exact_depths(*time), latest.first())
        {
            charts[0].note = format!("Error of depth: {} %", rounded(100.0 * exact::error(&depths(along), &exact)));
            charts[0].curves.push(section.surface(solution.name(), Role::Reference, bed, exact));
        }
        charts
    }

    pub(super) fn write_files(&self, fields: &[(&'static str, Array)], folder: &Path) -> Result<()> {
        self.world.write_maps(fields, &["depth", "max_depth", "max_hazard", "arrival_time", "wave_height"], folder)?;
        self.world.write_buildings(fields, folder)?;
        let (time, latest) = &self.world.instruments.latest;
        for (number, (section, readings)) in latest.iter().enumerate() {
            let exact = self.exact_depths(*time).filter(|_| number == 0);
            let heading =
                ["distance", "bed", "depth", "level"].into_iter().chain(exact.as_ref().map(|_| "exact_depth"));
            let row = |(index, (&(along, cell), depth)): (usize, (&(f64, usize), f64))| {
                let (bed, exact) = (f64::from(self.world.edited.bed[cell]), exact.as_ref().map(|exact| exact[index]));
                [along, bed, depth, bed + depth]
                    .into_iter()
                    .chain(exact)
                    .map(|value| (value as f32).to_string())
                    .collect()
            };
            let rows = section.stations.iter().zip(depths(readings)).enumerate().map(row);
            files::write_csv(
                &folder.join(section.file_name()),
                std::iter::once(heading.map(str::to_owned).collect()).chain(rows),
            )?;
        }
        Ok(())
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let sides = self.world.solver.method.sides.iter().zip(self.world.solver.still_levels()).zip(SIDE_NAMES);
        let heights_for_levels = sides.filter_map(|((side, still), name)| match side {
            Side::Wave(series) if 2.0 * series[0][1].abs() < still.abs() && (series[0][1] - still).abs() > 0.01 => Some(format!(
                "The wave on the {name} side starts at a level of {} m, and the water there stands at {} m. A wave's series gives levels, not heights above still water.",
                rounded(series[0][1]),
                rounded(still)
            )),
            _ => None,
        });
        let has_idle_integrator = self.params.scheme == SchemeChoice::Hancock
            && self.world.solver.method.scheme == Scheme::Hancock
            && self.params.integrator != IntegratorChoice::Auto;
        let idle_integrator =
            has_idle_integrator.then(|| "The Hancock scheme has one stage, so integrator is not used.".to_owned());
        let has_other_gravity = self.params.gravity != self.first_gravity;
        let terms = [&self.params.manning, &self.params.rain, &self.params.infiltration];
        let has_other_terms = terms.iter().any(|term| term.number() != Some(0.0));
        let inexact = self.exact.is_some() && (has_other_terms || has_other_gravity);
        let inexact = inexact.then(|| {
            "The exact solution has no friction, rain, infiltration or change of gravity, so the two will differ."
                .to_owned()
        });
        self.world
            .notices()
            .into_iter()
            .chain(self.series_notices.iter().cloned())
            .chain(self.soil_notices.concat())
            .chain(heights_for_levels)
            .chain(idle_integrator)
            .chain(super::method::replaced_keys(&self.params, &self.world.edited.grid))
            .chain(super::wave_notices::of(&self.world.solver))
            .chain(inexact)
            .collect()
    }
}
