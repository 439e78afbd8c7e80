//! Collecting the charts of the open runs: sections, and gauges against time.

use crate::playback::Playback;
use crate::sims::{Chart, Curve, Role};

const LEFT_GROUND: [u8; 3] = [255, 220, 150];
const LEFT_WATER: [u8; 3] = [170, 255, 220];
/// More would be too narrow to read, so only the newest are shown.
const MOST_CHARTS: usize = 4;

/// Of two runs, the left one's curves join the right one's charts, dashed.
pub(crate) fn gather_charts(runs: &[&Playback]) -> Vec<Chart> {
    let [left, right] = runs else { return runs.iter().flat_map(|run| of_run(run)).collect() };
    let (mut left, mut charts) = (of_run(left), of_run(right));
    for chart in &mut charts {
        let Some(twin) = left.extract_if(.., |twin| (&twin.title, twin.axes) == (&chart.title, chart.axes)).next()
        else {
            continue;
        };
        for Curve { label, figures, role, points } in twin.curves {
            let colour = match role {
                Role::Computed(colour) => colour,
                Role::Water => LEFT_WATER,
                Role::Ground => LEFT_GROUND,
                _ => continue,
            };
            if !chart.curves.iter().any(|curve| curve.role == Role::Ground && curve.points == points) {
                chart.curves.push(Curve {
                    label: format!("{label}, left"),
                    figures,
                    role: Role::Measured(colour),
                    points,
                });
            }
        }
        if twin.note != chart.note {
            let figure = chart.note.rsplit(": ").next().unwrap_or_default();
            chart.note = format!("{}  |  {figure}", twin.note);
        }
    }
    charts
}

fn of_run(playback: &Playback) -> Vec<Chart> {
    let mut charts: Vec<Chart> = Vec::new();
    for (column, measure) in playback.simulation().measures().into_iter().enumerate() {
        let Some(charted) = measure.charted else { continue };
        let axes = charted.axes;
        let index = charts.iter().position(|chart| chart.axes == axes).unwrap_or(charts.len());
        if index == charts.len() {
            charts.push(Chart { title: charted.title.into(), axes, curves: Vec::new(), note: String::new() });
        }
        let points = playback.history(column);
        // A record may run far longer than the scene has.
        let (start, end) = (
            points.first().map_or(0.0, |point| point[0]),
            playback.scene().common().duration.unwrap_or(0.0).max(playback.time()),
        );
        let measured: Vec<[f64; 2]> =
            charted.measured.iter().copied().filter(|point| (start..=end).contains(&point[0])).collect();
        if !measured.is_empty() {
            let label = format!("{}, measured", measure.label);
            charts[index].curves.push(Curve::new(label, Role::Measured(charted.colour), measured));
        }
        charts[index].curves.push(Curve::new(measure.label, Role::Computed(charted.colour), points));
    }
    let sections = playback.simulation().charts();
    let hidden = (sections.len() + charts.len()).saturating_sub(MOST_CHARTS);
    sections.into_iter().skip(hidden).chain(charts).collect()
}
