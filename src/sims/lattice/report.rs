//! The lattice's measurements, charts and units, as people read them.

use indicatif::HumanBytes;
use serde_json::{Value, json};

use super::Lattice;
use super::params::Storage;
use super::published::{self, Case};
use super::setup::{Face, inward, up_axis};
use crate::render::distinct_colour;
use crate::sims::{Chart, Curve, Fact, Measure, Role, Scale};
use crate::words::{extent, rounded};

/// One darcy, in square metres.
const DARCY: f64 = 9.869233e-13;

impl Lattice {
    /// Each measure that means something here, with its latest value.
    pub(super) fn measured(&self) -> Vec<(Measure, f64)> {
        let mut all = Vec::new();
        let mut add = |key, label, scale, help, value| all.push((Measure::new(key, label, scale, help), value));
        if let Some([drag, lift]) = self.coefficients() {
            add(
                "drag",
                "Drag",
                Scale::Fitted,
                "The force on the solids along the inflow, over its dynamic pressure and their area.",
                drag,
            );
            add("lift", "Lift", Scale::Fitted, "The same for the upward force.", lift);
            add(
                "strouhal",
                "Strouhal",
                Scale::FromZero,
                "Vortex pairs shed while the flow passes the body's length; 0 until the lift swings.",
                self.strouhal(),
            );
        } else if let Some((_, drop, flux)) = self.through_flow() {
            add(
                "flux",
                "Flux",
                Scale::Fitted,
                "The mass that comes in through the west, south or bottom face in a step.",
                flux,
            );
            add("pressure_drop", "Pressure drop", Scale::Fitted, "From that face to the opposite one.", drop);
        }
        if let Some(permeability) = self.permeability() {
            add(
                "permeability",
                "Permeability",
                Scale::FromZero,
                "Viscosity times the mean velocity, over what drives it, in cells squared.",
                permeability,
            );
        }
        add(
            "rms_speed",
            "Speed",
            Scale::FromZero,
            "The root of the mean squared speed of the fluid, in cells a step.",
            self.rms_speed(),
        );
        all
    }

    /// Warnings about anything that would make the results surprise the user.
    pub(super) fn cautions(&self) -> impl Iterator<Item = String> {
        let sealed = self.sealed.map(|axis| {
            format!(
                "No chain of fluid cells crosses the lattice along {}, so nothing can flow through it. \
                 For a scan, check geometry.threshold and geometry.solid.",
                ["x", "y", "z"][axis]
            )
        });
        let restarted = (self.params.storage == Storage::Compact && self.changed_at > 0.0).then_some(
            "In compact storage, a change to the solids or to which faces are periodic starts the flow afresh.",
        );
        let pushed = (self.setup.sponge > 0 && self.permeability().is_some())
            .then_some("The sponge pushes the fluid, which falsifies the permeability. Set sponge = 0.");
        let slowed = self.setup.speed.filter(|_| self.setup.slowed_to < 1.0).map(|speed| {
            format!(
                "Pushing the fluid at that speed would compress it, so the same flow runs in steps {} times shorter: at {} cells a step, with a viscosity of {}. Its Reynolds number is unchanged.",
                rounded(self.setup.slowed_to.recip()),
                rounded(speed),
                rounded(self.setup.viscosity)
            )
        });
        let compressed = self.notable_compression().map(|fraction| {
            format!(
                "The pressure compresses the fluid like a gas: its density changes by {:.0}% from one end to the other, and so does its speed. For a liquid, lower the inflow or the pressure drop.",
                100.0 * fraction
            )
        });
        let fixed_words = [restarted, pushed].into_iter().flatten().map(str::to_owned);
        sealed.into_iter().chain(slowed).chain(compressed).chain(fixed_words)
    }

    /// The seconds that a step stands for.
    fn step_seconds(&self) -> Option<f64> {
        self.voxel_size.map(|cell| self.setup.viscosity * cell * cell / self.params.fluid_viscosity)
    }

    fn real_permeability(&self) -> Option<f64> {
        self.permeability().zip(self.voxel_size).map(|(permeability, cell)| permeability * cell * cell)
    }

    pub(super) fn summary(&self) -> Vec<(&'static str, Value)> {
        let numbers = [
            ("porosity", Some(self.geometry.porosity())),
            ("viscosity", Some(self.setup.viscosity)),
            ("reynolds", self.setup.reynolds()),
            ("step_seconds", self.step_seconds()),
            ("permeability_m2", self.real_permeability()),
            ("permeability_darcy", self.real_permeability().map(|area| area / DARCY)),
        ];
        let others = [
            ("force_on_solids", json!(self.reading.force.to_array())),
            ("slabs", json!(self.solver.memory.slabs.len())),
            ("memory_bytes", json!(self.solver.memory.bytes())),
        ];
        let converged = self.params.converge.map(|_| ("converged", json!(self.has_converged)));
        numbers
            .into_iter()
            .filter_map(|(key, number)| Some((key, json!(number?))))
            .chain(others)
            .chain(converged)
            .collect()
    }

    pub(super) fn units(&self) -> Vec<Fact> {
        let (setup, memory) = (&self.setup, &self.solver.memory);
        let with = |number: Option<f64>, unit: &str| number.map(|number| format!("{} {unit}", rounded(number)));
        let real_speed =
            setup.speed.zip(self.voxel_size).zip(self.step_seconds()).map(|((speed, cell), step)| speed * cell / step);
        let facts = [
            ("Lattice", Some(extent(setup.size.into())), "Cells along x, y and z."),
            (
                "Length",
                with(setup.speed.map(|_| setup.length), "cells"),
                "The length in the Reynolds and Strouhal numbers.",
            ),
            ("Speed", with(setup.speed, "cells/step"), "That of the inflow or the moving wall."),
            ("Reynolds number", setup.reynolds().map(rounded), "Speed times length over viscosity."),
            ("Viscosity", with(Some(setup.viscosity), "cells²/step"), "The kinematic viscosity that the solver uses."),
            (
                "Relaxation time",
                Some(format!("{:.5} steps", 0.5 + 3.0 * setup.viscosity)),
                "Three viscosities and a half; near a half, the lattice is barely stable.",
            ),
            (
                "Mach number",
                setup.speed.map(|speed| rounded(speed * 3f64.sqrt())),
                "The speed over the lattice's own speed of sound; errors grow as its square.",
            ),
            (
                "Porosity",
                Some(format!("{:.1}%", 100.0 * self.geometry.porosity())),
                "The share of the cells that are fluid.",
            ),
            ("A step is", with(self.step_seconds(), "s"), "From the cell size and the real viscosity."),
            (
                "Real speed",
                with(real_speed, "m/s"),
                "The speed at which the real fluid would have this Reynolds number.",
            ),
            ("Permeability", with(self.real_permeability(), "m²"), "From the cell size."),
            (
                "In darcies",
                with(self.real_permeability().map(|area| area / DARCY), "D"),
                "A darcy is about a square micrometre.",
            ),
            (
                "Memory",
                Some(format!("{}, slabs: {}", HumanBytes(memory.bytes()), memory.slabs.len())),
                "What the solver holds, without the picture.",
            ),
        ];
        facts
            .into_iter()
            .filter_map(|(label, value, help)| Some(Fact { label, value: value?, help, colour: None }))
            .collect()
    }

    pub(super) fn live_charts(&self) -> Vec<Chart> {
        let mut charts = match self.params.reference {
            Case::Cavity => self.cavity_charts(),
            Case::Channel => vec![self.channel_chart()],
            Case::None | Case::Cylinder | Case::SphereArray => Vec::new(),
        };
        if self.coefficients().is_some() {
            let known =
                self.setup.reynolds().filter(|_| self.params.reference == Case::Cylinder).and_then(published::cylinder);
            let histories = [
                ("Drag", &self.drags, "Published peak"),
                ("Lift", &self.lifts, "Published peak"),
                ("Strouhal number", &self.strouhals, "Published"),
            ];
            for (index, (title, history, source)) in histories.into_iter().enumerate() {
                charts.push(against_time(
                    title,
                    index,
                    history.since(self.recently()),
                    known.map(|values| (source, values[index])),
                ));
            }
        } else if self.permeability().is_some() && self.params.reference != Case::Channel {
            let side = f64::from(self.setup.size.x);
            let known = published::sphere_array(0.5 * self.setup.length / side)
                .filter(|_| self.params.reference == Case::SphereArray);
            let mut chart = against_time(
                "Permeability",
                0,
                self.settling.since(0.0),
                known.map(|known| ("Zick and Homsy", known * side * side)),
            );
            chart.note += " cells²";
            if let Some(area) = self.real_permeability() {
                chart.note += &format!(" = {} m² = {} darcies", rounded(area), rounded(area / DARCY));
            }
            charts.push(chart);
        }
        charts
    }

    /// One component of the velocity along a centre line, against the fraction of the way along the line.
    fn profile(&self, line: usize, part: usize, unit: f64) -> Curve {
        let velocities = &self.reading.lines[line];
        let point = |(cell, velocity): (usize, &glam::Vec3)| {
            [(cell as f64 + 0.5) / velocities.len() as f64, f64::from(velocity[part]) / unit]
        };
        Curve::new("Shoal", Role::Computed(distinct_colour(0)), velocities.iter().enumerate().map(point).collect())
    }

    fn cavity_charts(&self) -> Vec<Chart> {
        let known = self.setup.reynolds().and_then(published::cavity);
        let lines = [
            ("Across the middle", ["x", "Upward speed"], up_axis(self.setup.size)),
            ("Up the middle", ["Height", "Speed along x"], 0),
        ];
        let chart = |(line, (title, axes, part)): (usize, (&str, _, _))| {
            let theirs = known.as_ref().map(|known| Curve::new("Ghia et al.", Role::Points, known[line].clone()));
            let note = if known.is_some() { "" } else { "Published for Re 100, 400, 1,000" };
            let curves =
                std::iter::once(self.profile(line, part, self.setup.speed.unwrap_or(1.0))).chain(theirs).collect();
            Chart { title: title.into(), axes, curves, note: note.into() }
        };
        lines.into_iter().enumerate().map(chart).collect()
    }

    fn channel_chart(&self) -> Chart {
        let (setup, ours) = (&self.setup, self.profile(1, 0, 1.0));
        let height = f64::from(setup.size[up_axis(setup.size)]);
        let width = (setup.size.z > 1 && setup.faces[2] == Face::Wall).then_some(setup.size.y.into());
        let pressures = |ends: &[Face]| {
            if let [Face::Pressure(west), Face::Pressure(east), ..] = *ends { west - east } else { 0.0 }
        };
        let gradient = match setup.inlet {
            Some((side, speed)) => inward(side).x * speed / published::duct(height, width, 0.0)[1],
            None => (setup.force.x + pressures(&setup.faces) / f64::from(setup.size.x.max(2) - 1)) / setup.viscosity,
        };
        let exact: Vec<[f64; 2]> = ours
            .points
            .iter()
            .map(|&[share, _]| [share, gradient * published::duct(height, width, share * height)[0]])
            .collect();
        let largest = |values: &mut dyn Iterator<Item = f64>| values.map(f64::abs).fold(0.0, f64::max);
        let error = largest(&mut ours.points.iter().zip(&exact).map(|(ours, exact)| ours[1] - exact[1]))
            / largest(&mut exact.iter().map(|point| point[1]));
        Chart {
            title: "Up the middle".into(),
            axes: ["Height", "Speed (cells a step)"],
            curves: vec![ours, Curve::new("Exact, once steady", Role::Reference, exact)],
            note: if error.is_finite() { format!("Error {:.2}%", 100.0 * error) } else { String::new() },
        }
    }
}

fn against_time(title: &'static str, colour: usize, points: Vec<[f64; 2]>, known: Option<(&str, f64)>) -> Chart {
    let ends = points.first().into_iter().chain(points.last());
    let level =
        known.map(|(label, value)| Curve::new(label, Role::Reference, ends.map(|end| [end[0], value]).collect()));
    let note = points.last().map(|point| rounded(point[1])).unwrap_or_default();
    let ours = Curve::new(if known.is_some() { "Shoal" } else { "" }, Role::Computed(distinct_colour(colour)), points);
    Chart { title: title.into(), axes: ["Steps", ""], curves: std::iter::once(ours).chain(level).collect(), note }
}
