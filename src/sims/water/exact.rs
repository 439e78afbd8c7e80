//! Exact solutions along a flume from west to east. Each takes its numbers from the scene, so a
//! class can change a depth and still have the right answer beside the computed one.

use crate::Result;
use crate::error::bad_input;
use crate::scene::{Choices, choices};
use crate::sims::shallow::solver::method::{Method, Side};

choices! {
    pub(super) enum Case {
        None = ("none", "None"),
        DamBreak = ("dam-break", "Dam break"),
        Bowl = ("bowl", "Thacker's bowl"),
        Steady = ("steady", "Steady flow over a bump"),
    }
}

/// The distance along the flume, the bed and the depth.
pub(super) type Station = [f64; 3];

pub(super) enum Solution {
    /// Stoker's solution, or Ritter's if the bed is dry downstream.
    DamBreak {
        dam: f64,
        upstream: f64,
        downstream: f64,
    },
    /// Thacker's solution: over the bed `curvature (x - middle)^2`, a lens of water slides to and fro without changing
    /// shape.
    Bowl {
        curvature: f64,
        middle: f64,
        swing: f64,
        deepest: f64,
    },
    Steady,
}

/// The relative L1 error.
pub(super) fn error(found: &[f64], exact: &[f64]) -> f64 {
    found.iter().zip(exact).map(|(found, exact)| (found - exact).abs()).sum::<f64>()
        / exact.iter().sum::<f64>().max(f64::MIN_POSITIVE)
}

/// Where a function that is negative at `low` and positive at `high` is zero.
fn root(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..48 {
        let middle = low.midpoint(high);
        *(if function(middle) < 0.0 { &mut low } else { &mut high }) = middle;
    }
    low.midpoint(high)
}

/// The discharge in at the west side and the level at the east side, if both are constant.
fn steady_sides(method: &Method) -> Option<(f64, f64)> {
    let constant = |series: &[[f64; 2]]| series.iter().all(|row| row[1] == series[0][1]).then_some(series[0][1]);
    match &method.sides[..2] {
        [Side::Discharge(discharge), Side::Level(level)] => {
            constant(discharge).filter(|&discharge| discharge > 0.0).zip(constant(level))
        }
        _ => None,
    }
}

impl Solution {
    /// Returns an error if the scene does not start as the case requires.
    pub(super) fn new(case: Case, start: &[Station], method: &Method) -> Result<Option<Self>> {
        let ([first_x, first_bed, first_depth], [last_x, last_bed, last_depth]) = (start[0], start[start.len() - 1]);
        let (spacing, depths) = (start[1][0] - first_x, start.iter().map(|station| station[2]).collect::<Vec<_>>());
        let (solution, fits, needs) = match case {
            Case::None => return Ok(None),
            Case::DamBreak => {
                let dam = spacing * depths.iter().take_while(|&&depth| depth == first_depth).count() as f64;
                let fits = first_depth > last_depth && start.iter().all(|station| station[1] == first_bed);
                let needs = "a level bed, and still water of one depth in the west and a smaller one in the east";
                (Self::DamBreak { dam, upstream: first_depth, downstream: last_depth }, fits, needs)
            }
            Case::Bowl => {
                let [x, bed, _] = start[start.len() / 2];
                let slopes = [(bed - first_bed) / (x - first_x), (last_bed - bed) / (last_x - x)];
                let curvature = (slopes[1] - slopes[0]) / (last_x - first_x);
                let middle = first_x.midpoint(x) - 0.5 * slopes[0] / curvature;
                let sum: f64 = depths.iter().sum();
                let swing = start.iter().map(|[x, _, depth]| (x - middle) * depth).sum::<f64>() / sum;
                let deepest = (0.75 * sum * spacing * curvature.sqrt()).powf(2.0 / 3.0);
                (
                    Self::Bowl { curvature, middle, swing, deepest },
                    curvature > 0.0,
                    "a parabolic bed, under still water with a flat, tilted surface",
                )
            }
            Case::Steady => (
                Self::Steady,
                steady_sides(method).is_some(),
                "a constant discharge in the west and a constant level in the east",
            ),
        };
        if fits
            && (case == Case::Steady
                || solution.depths(start, method, 0.0).is_some_and(|exact| error(&depths, &exact) < 0.05))
        {
            return Ok(Some(solution));
        }
        Err(bad_input!("exact = \"{}\" needs {needs}. Change the scene, or set exact = \"none\"", case.name()))
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::DamBreak { downstream: 0.0, .. } => "Exact (Ritter)",
            Self::DamBreak { .. } => "Exact (Stoker)",
            Self::Bowl { .. } => "Exact (Thacker)",
            Self::Steady => "Exact, once steady",
        }
    }

    /// The exact depth at each station, or `None` once the boundaries no longer suit the solution.
    pub(super) fn depths(&self, stations: &[Station], method: &Method, time: f64) -> Option<Vec<f64>> {
        let (g, places) = (f64::from(method.gravity), stations.iter().map(|station| station[0]));
        Some(match *self {
            Self::DamBreak { dam, upstream, downstream } => {
                let depth = dam_break(g, upstream, downstream);
                places.map(|x| depth((x - dam) / time.max(1e-12))).collect()
            }
            Self::Bowl { curvature, middle, swing, deepest } => {
                let centre = middle + swing * ((2.0 * g * curvature).sqrt() * time).cos();
                places.map(|x| (deepest - curvature * (x - centre).powi(2)).max(0.0)).collect()
            }
            Self::Steady => steady(g, stations, steady_sides(method)?),
        })
    }
}

/// The depth as a function of x / t, where x is the distance from the dam: a rarefaction fan, a plateau, and a bore.
fn dam_break(g: f64, upstream: f64, downstream: f64) -> impl Fn(f64) -> f64 {
    let celerity = (g * upstream).sqrt();
    let behind_fan = move |depth: f64| 2.0 * (celerity - (g * depth).sqrt());
    let behind_bore = |depth: f64| (depth - downstream) * (0.5 * g * (1.0 / depth + 1.0 / downstream)).sqrt();
    let (plateau, bore) = if downstream > 0.0 {
        let plateau = root(downstream, upstream, |depth| behind_bore(depth) - behind_fan(depth));
        (plateau, plateau * behind_fan(plateau) / (plateau - downstream))
    } else {
        (0.0, 2.0 * celerity)
    };
    move |speed| {
        if speed > bore { downstream } else { ((2.0 * celerity - speed).powi(2) / (9.0 * g)).clamp(plateau, upstream) }
    }
}

/// Steady flow over one crest, by Bernoulli's law. If the flow chokes at the crest, it is supercritical from there
/// until the slow water from the outlet pushes harder, which makes a hydraulic jump.
fn steady(g: f64, stations: &[Station], (discharge, level): (f64, f64)) -> Vec<f64> {
    let critical = (discharge * discharge / g).cbrt();
    let head = |depth: f64| depth + 0.5 * critical.powi(3) / (depth * depth);
    let thrust = |depth: f64| discharge * discharge / depth + 0.5 * g * depth * depth;
    let slow = |energy: f64| root(critical, energy.max(critical), |depth| head(depth) - energy);
    let fast = |energy: f64| root(critical, 0.0, |depth| head(depth) - energy);

    let beds = || stations.iter().map(|station| station[1]);
    let (crest, outlet) = (beds().fold(f64::MIN, f64::max), stations[stations.len() - 1][1]);
    let (choked, from_outlet) = (crest + head(critical), outlet + head((level - outlet).max(critical)));
    let (mut past_crest, mut jumped) = (false, from_outlet >= choked);
    let depth = |bed: f64| {
        jumped |= past_crest && thrust(slow(from_outlet - bed)) > thrust(fast(choked - bed));
        let depth = match (jumped, past_crest) {
            (true, _) => slow(from_outlet - bed),
            (false, true) => fast(choked - bed),
            (false, false) => slow(choked - bed),
        };
        past_crest |= bed == crest;
        depth
    };
    beds().map(depth).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::text;
    use crate::scene::Scene;
    use crate::sims::water::{method, params::Params};

    #[test]
    #[cfg_attr(not(shoal_data), ignore = "needs the reference data: set SHOAL_DATA")]
    fn the_solutions_match_the_swashes_tables() {
        let bump = |discharge: f64, level: f64| {
            format!("boundary.west.discharge = {discharge}\nboundary.east.level = {level}")
        };
        for (name, case, keys, time) in [
            ("stoker", Case::DamBreak, String::new(), 6.0),
            ("ritter", Case::DamBreak, String::new(), 6.0),
            ("thacker_1d", Case::Bowl, String::new(), 10.0303),
            ("bump_subcritical", Case::Steady, bump(4.42, 2.0), 0.0),
            ("bump_transcritical", Case::Steady, bump(1.53, 0.66), 0.0),
            ("bump_shock", Case::Steady, bump(0.18, 0.33), 0.0),
        ] {
            let path =
                std::path::Path::new(&std::env::var("SHOAL_DATA").unwrap()).join(format!("water/swashes/{name}.txt"));
            let content = std::fs::read(path).unwrap();
            let rows = text(&content)
                .lines()
                .filter(|line| !line.starts_with('#'))
                .map(|line| line.split_whitespace().take(4).map(|word| word.parse().unwrap()).collect())
                .filter(|row: &Vec<f64>| !row.is_empty())
                .collect::<Vec<_>>();
            let expected: Vec<f64> = rows.iter().map(|row| row[1]).collect();
            let at_start = |row: &Vec<f64>| match case {
                Case::DamBreak => [row[0], 0.0, expected[if row[0] < 5.0 { 0 } else { 399 }]],
                _ => [row[0], row[3], row[1]],
            };
            let mut start: Vec<Station> = rows.iter().map(at_start).collect();
            // The bump's crest, which sets a choked flow, lies between two rows of the table.
            let crest = 160..160 + usize::from(case == Case::Steady);
            start.splice(160..160, crest.clone().map(|_| [10.0, 0.2, 0.0]));
            let scene = Scene::parse(&format!("simulation = 'water'\n{keys}"), ".".as_ref()).unwrap();
            let grid =
                super::super::Grid::of(&crate::formats::terrain::Terrain::from_heights([1; 2], [1.0; 2], vec![0.0]));
            let method =
                method::read(&Params::read(&scene.settings), &scene.settings, &grid, None, &mut Vec::new()).unwrap();
            let mut found =
                Solution::new(case, &start, &method).unwrap().unwrap().depths(&start, &method, time).unwrap();
            found.drain(crest);
            // The table with a jump repeats a depth beside it.
            let limit = if name == "bump_shock" { 2e-3 } else { 1e-4 };
            assert!(error(&found, &expected) < limit, "{name}: {}", error(&found, &expected));
        }
    }
}
