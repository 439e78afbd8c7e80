//! What a coast reports: its sand budget, its sections and its files.

use std::path::Path;

use super::Coast;
use super::sea::wrapped;
use super::setup::Setup;
use crate::Result;
use crate::formats::npy::Array;
use crate::platform::files;
use crate::sims::shallow::instruments::budget::Line;
use crate::sims::shallow::instruments::{PlacedSection, Reading};
use crate::sims::shallow::solver::method::SIDE_NAMES;
use crate::sims::shallow::terrain::grid::Grid;
use crate::sims::{Chart, Curve, Measure, Role, Scale};
use crate::words::rounded;

/// The keys that a coast's `summary.json` has besides those of water.
pub(super) const KEYS: [&str; 5] = ["dune_loss", "sand_moved", "mean_wave_height", "sand_unexplained", "sand_budget"];
const WAVE_COLOUR: [u8; 3] = [150, 225, 255];

pub(super) fn measures() -> [Measure; 5] {
    let unexplained = "The bed's gain that neither the sides nor an edit account for, in cubic metres: rounding.";
    let loss = "The sand lost above the dune's foot, in cubic metres for each metre of shore.";
    let waves = "The root-mean-square height of the waves over all the water, in metres.";
    [
        Measure::new(KEYS[0], "Dune loss", Scale::FromZero, loss).unit("m³/m"),
        Measure::new(KEYS[1], "Sand moved", Scale::FromZero, "All that has been eroded from the bed, in cubic metres.")
            .unit("m³"),
        Measure::new(KEYS[2], "Wave height", Scale::Unplotted, waves).unit("m"),
        Measure::new(KEYS[3], "Unexplained", Scale::Unplotted, unexplained).unit("m³"),
        Measure::new("volume", "Water", Scale::Unplotted, "All the water on the grid, in cubic metres.").unit("m³"),
    ]
}

/// The sums of `measure.wgsl`. Volumes are of bed, with its pores, in cubic metres.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Budget {
    change: f64,
    eroded: f64,
    by_edits: f64,
    through_sides: f64,
    /// The volume that the dune has lost, for each metre of shore.
    dune_loss: f64,
    wave_height: f64,
}

impl Budget {
    pub(super) const READINGS: usize = 8;

    pub(super) fn new(readings: &[f32], grid: &Grid, setup: &Setup) -> Self {
        let [change, eroded, dune_loss, _, by_edits, through_sides, energy, wet] =
            std::array::from_fn(|index| f64::from(readings[index]));
        let area = grid.cell.element_product();
        Self {
            change: area * change,
            eroded: area * eroded,
            by_edits: area * by_edits,
            through_sides: area * through_sides,
            dune_loss: area * dune_loss / grid.extent()[1 - setup.shoreline.side / 2],
            wave_height: (8.0 * energy / (wet.max(1.0) * f64::from(setup.params.flow.gravity))).sqrt(),
        }
    }

    /// In the order of [`measures`].
    pub(super) fn values(&self) -> [f64; 4] {
        [self.dune_loss, self.eroded, self.wave_height, self.unexplained()]
    }

    fn unexplained(&self) -> f64 {
        self.change - self.through_sides - self.by_edits
    }

    pub(super) fn lines(&self) -> [Line; 5] {
        [
            ("eroded", "Eroded", "Lost where the bed is lower than it was built.", self.eroded),
            ("deposited", "Deposited", "Gained where it is higher.", self.change + self.eroded),
            ("sides", "Through the sides", "What came in at the sides, less what left.", self.through_sides),
            (
                "edits",
                "Under new works",
                "Hollows that rock has filled, less deposits that it has replaced.",
                self.by_edits,
            ),
            ("unexplained", "Unexplained", "Deposited, less the other three lines: rounding.", self.unexplained()),
        ]
    }
}

impl Coast {
    /// For each station: the distance, the first bed, the present one, the depth and the wave height.
    fn along(&self, section: &PlacedSection, readings: &[Reading]) -> Vec<[f64; 5]> {
        let station = |(&(distance, cell), now): (&(f64, usize), &Reading)| {
            [distance, self.world.edited.bed[cell].into(), now.bed.into(), now.depth.into(), now.wave_height.into()]
        };
        section.stations.iter().zip(readings).map(station).collect()
    }

    pub(super) fn section_charts(&self) -> Vec<Chart> {
        let chart = |(section, readings): &(PlacedSection, Vec<Reading>)| {
            let (stations, foot) = (self.along(section, readings), f64::from(self.setup.dune_foot()));
            let curve = |label: &str, role, height: fn(&[f64; 5]) -> f64| {
                Curve::new(label, role, stations.iter().map(|station| [station[0], height(station)]).collect())
            };
            let spacing = section.ends[0].distance(section.ends[1]) / stations.len() as f64;
            let lost: f64 = stations.iter().map(|[_, first, bed, ..]| first.max(foot) - bed.max(foot)).sum();
            let lost = spacing * lost;
            let verb = if lost < -0.05 { "Gained" } else { "Lost" };
            Chart {
                title: section.name.clone(),
                axes: ["Distance (m)", "Height (m)"],
                curves: vec![
                    curve("Wave crests", Role::Computed(WAVE_COLOUR), |[_, _, bed, depth, waves]| {
                        bed + depth + 0.5 * waves
                    }),
                    curve("Water", Role::Water, |[_, _, bed, depth, _]| bed + depth),
                    curve("Bed now", Role::Ground, |station| station[2]),
                    curve("First bed", Role::Reference, |station| station[1]),
                ],
                note: format!("{verb} above {foot:.1} m: {:.1} m³/m", lost.abs()),
            }
        };
        self.world.instruments.latest.1.iter().map(chart).collect()
    }

    pub(super) fn all_fields(&self) -> Result<Vec<(&'static str, Array)>> {
        let (world, params) = (&self.world, &self.setup.params);
        let (mut fields, (waves, sand, suspended)) = (world.fields()?, self.model.read(world.solver.domain.cells)?);
        let onshore = self.setup.shoreline.onshore().to_angle();
        let degrees = |angle: f32| wrapped((onshore + f64::from(angle)).to_degrees()) as f32;
        let concentration = |(load, depth): (&f32, &f32)| params.sand.density * load / depth.max(params.flow.dry_depth);
        let concentrations = world.field(suspended.iter().zip(&fields[1].1.values).map(concentration));
        fields.extend([
            ("wave_height", world.field(waves.iter().map(|waves| (8.0 * waves.energy / params.flow.gravity).sqrt()))),
            (
                "wave_angle",
                world.field(waves.iter().map(|waves| if waves.energy > 0.0 { degrees(waves.angle) } else { 0.0 })),
            ),
            ("wave_loss", world.field(waves.iter().map(|waves| params.flow.density * waves.loss))),
            ("roller_energy", world.field(waves.iter().map(|waves| params.flow.density * waves.roller))),
            ("suspended_sand", concentrations),
            ("bed_change", world.field(sand.iter().map(|sand| sand.change.element_sum()))),
        ]);
        Ok(fields)
    }

    pub(super) fn write_files(&self, fields: &[(&'static str, Array)], folder: &Path) -> Result<()> {
        // A rotated grid would be misplaced on a map.
        if self.setup.params.grid.rotation == 0.0 {
            self.world.write_maps(fields, &["bed", "bed_change", "max_depth", "max_hazard"], folder)?;
        }
        self.world.write_buildings(fields, folder)?;
        for (section, readings) in &self.world.instruments.latest.1 {
            let heading = ["distance", "first_bed", "bed", "depth", "wave_height"].map(str::to_owned).into();
            let rows =
                self.along(section, readings).into_iter().map(|row| row.map(|value| (value as f32).to_string()).into());
            files::write_csv(&folder.join(section.file_name()), std::iter::once(heading).chain(rows))?;
        }
        Ok(())
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let Setup { params, shoreline, sea, tides, .. } = &self.setup;
        let duration = self.duration.unwrap_or_default();
        let is_dry = self.setup.tide_at(self.time) <= f64::from(shoreline.bed);
        let dry = is_dry.then(|| {
            let (side, bed) = (SIDE_NAMES[shoreline.side], rounded(shoreline.bed.into()));
            format!("The {side} side, where waves come in, lies at about {bed} m, above the sea. Raise tide.level, or choose another boundary.sea.")
        });
        let highest = self.world.solver.bed().highest;
        let drowned = (self.setup.tide_at(self.time) > f64::from(highest)).then(|| {
            format!(
                "The sea covers all the terrain, whose highest point is at {} m. Lower tide.level to have a shore.",
                rounded(highest.into())
            )
        });
        let tide_ends = tides.sea.last().map(|[time, _]| time * params.file_scale()).filter(|&end| end < duration);
        let held = tide_ends.map(|end| format!("The tide file ends at {} s. Its last level then holds.", rounded(end)));
        let short = sea.shortfall(duration, params.time_scale().into());
        let known = [&self.case_notices, &self.world.notices(), &sea.notices, &tides.notices];
        known.into_iter().flatten().cloned().chain(dry.or(drowned)).chain(held).chain(short).collect()
    }
}
