//! What a lesson's step expects to be measured, and what is really measured.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::bad_input;
use crate::playback::Playback;
use crate::sims::Measure;
use crate::words::rounded;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Expect {
    /// A column of `series.csv`.
    pub(crate) measure: String,
    #[serde(default)]
    pub(crate) take: Take,
    #[serde(default)]
    of: Side,
    above: Option<f64>,
    below: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Take {
    #[default]
    Last,
    /// The mean over the second half of the run.
    Mean,
    Peak,
    PeakTime,
    /// When the value last passed through a crest.
    CrestTime,
    /// When the value had first risen half of the way from its start to its peak.
    RiseTime,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Side {
    #[default]
    Left,
    Right,
    /// The bounds must hold on each side.
    Both,
    /// The right run's value divided by the left run's.
    Ratio,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finding {
    /// The finding in words, such as "Polarization: 0.93".
    pub(crate) words: String,
    pub(crate) is_as_expected: bool,
}

/// The time of the last crest, from the parabola through the three samples around it.
fn last_crest(history: &[[f64; 2]]) -> Option<f64> {
    let &[[t0, before], [t1, top], [t2, after]] =
        history.array_windows().rfind(|[a, b, c]| a[1] < b[1] && b[1] >= c[1])?;
    let (rise, fall) = ((top - before) / (t1 - t0), (top - after) / (t2 - t1));
    Some(t0.midpoint(t1) + 0.5 * (t2 - t0) * rise / (rise + fall))
}

impl Expect {
    /// Shows a measure's last value in each of a step's runs, whatever that value is.
    pub(crate) fn shown(measure: String) -> Self {
        Self { measure, take: Take::Last, of: Side::Both, above: None, below: None }
    }

    pub(crate) fn check_sides(&self, scenes: usize) -> Result<()> {
        if matches!(self.of, Side::Right | Side::Ratio) && scenes == 1 {
            return Err(bad_input!(
                "{} is expected on the right, and the step has one scene. Add a compare table",
                self.measure
            ));
        }
        Ok(())
    }

    /// The measure, and the value that is taken from it.
    fn in_run(&self, run: &Playback) -> Result<(Measure, f64)> {
        let mut measures = run.simulation().measures();
        let Some(column) = measures.iter().position(|measure| measure.key == self.measure) else {
            let keys: Vec<String> = measures.into_iter().map(|measure| measure.key).collect();
            return Err(bad_input!("the scene does not measure \"{}\". It has: {}", self.measure, keys.join(", ")));
        };
        let history = run.history(column);
        let peak = || history.iter().copied().reduce(|peak, later| if later[1] > peak[1] { later } else { peak });
        let late: Vec<f64> =
            history.iter().filter(|[time, _]| 2.0 * time >= run.time()).map(|[_, value]| *value).collect();
        let value = match self.take {
            Take::Last => history.last().map(|[_, value]| *value),
            Take::Mean => Some(late.iter().sum::<f64>() / late.len() as f64),
            Take::Peak => peak().map(|[_, value]| value),
            Take::PeakTime => peak().map(|[time, _]| time),
            Take::CrestTime => last_crest(&history),
            Take::RiseTime => peak().and_then(|[_, top]| {
                history.iter().find(|[_, value]| *value >= history[0][1].midpoint(top)).map(|[time, _]| *time)
            }),
        };
        Ok((measures.swap_remove(column), value.unwrap_or(f64::NAN)))
    }

    pub(super) fn find(&self, runs: &[&Playback]) -> Result<Finding> {
        let ((measure, left), (_, right)) = (self.in_run(runs[0])?, self.in_run(runs[runs.len() - 1])?);
        let (taken, unit) = match self.take {
            Take::Last => ("", measure.unit),
            Take::Mean => (", mean", measure.unit),
            Take::Peak => (", peak", measure.unit),
            Take::PeakTime => (", time of the peak", runs[0].entry.units[1]),
            Take::CrestTime => (", time of the last crest", runs[0].entry.units[1]),
            Take::RiseTime => (", time at half its peak", runs[0].entry.units[1]),
        };
        let amount = |value: f64| format!("{} {unit}", rounded(value)).trim_end().to_owned();
        let both = format!("{} on the left, {} on the right", amount(left), amount(right));
        let holds =
            |value| value > self.above.unwrap_or(f64::NEG_INFINITY) && value < self.below.unwrap_or(f64::INFINITY);
        let (is_as_expected, shown) = match self.of {
            Side::Left | Side::Both if runs.len() == 1 => (holds(left), amount(left)),
            Side::Left => (holds(left), format!("{} on the left", amount(left))),
            Side::Right => (holds(right), format!("{} on the right", amount(right))),
            Side::Both => (holds(left) && holds(right), both),
            Side::Ratio => (holds(right / left), both),
        };
        Ok(Finding { words: format!("{}{taken}: {shown}", measure.label), is_as_expected })
    }
}
