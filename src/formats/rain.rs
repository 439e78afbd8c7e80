//! A storm, as a series of times and rates of rain.

use std::path::Path;

use super::quantity::{FOOT, metres_in, seconds_in, words};
use super::series::{self, Series};
use crate::Result;
use crate::error::bad_input;
use crate::platform::Files;

/// A millimetre an hour, in metres a second.
pub(crate) const MM_AN_HOUR: f64 = 1e-3 / 3600.0;
/// The heaviest rain that a file or a key may give, in millimetres an hour.
pub(crate) const HEAVIEST: f64 = 1e7;
/// The starts of the words that head a running total.
const RUNNING_TOTAL: [&str; 3] = ["cum", "accum", "running"];

#[derive(Debug, PartialEq)]
pub(crate) struct Storm {
    /// Seconds, and the metres a second that fall from then until the next row. The first row is not after time 0.
    pub(crate) rates: Vec<[f64; 2]>,
    pub(crate) notices: Vec<String>,
}

/// The metres a second in the unit of rain that a heading names, such as `mm/h`, `in per hr`, `mm/15min` or `mm h-1`.
fn rate_in(heading: &str) -> Option<f64> {
    let heading = heading.to_lowercase().replace("⁻¹", "-1").replace('^', "").replace('_', " ");
    let pattern = r"([a-z]+)(?:\s*/\s*(\d*)\s*([a-z]+)| per (\d*)\s*([a-z]+)|[ .·]()([a-z]+)-1)";
    let units = regex_lite::Regex::new(pattern).ok()?;
    units.captures_iter(&heading).find_map(|found| {
        let (_, [length, count, time]) = found.extract();
        let metres = if length == "in" { FOOT / 12.0 } else { metres_in(length)? };
        Some(metres / (count.parse().unwrap_or(1.0) * seconds_in(time)?))
    })
}

fn storm(Series { rows, heading, factor, mut notices, .. }: Series) -> Result<Storm> {
    let written = rows.iter().map(|&[time, value]| [time, value / factor]);
    let mut rates: Vec<[f64; 2]> = match (rate_in(&heading), metres_in(&heading)) {
        (None, Some(_)) if rows.len() < 2 => {
            return Err(bad_input!("one row cannot say how long its rain took. Give rates, headed Rain (mm/h)"));
        }
        (None, Some(_)) => {
            let is_running = words(&heading).iter().any(|word| RUNNING_TOTAL.iter().any(|sum| word.starts_with(sum)));
            notices.push(
                if is_running {
                    "Its values are taken as a running total of the rain."
                } else {
                    "Its values are depths and not rates, so each is taken to fall between its own row and the next."
                }
                .to_owned(),
            );
            rates_of_depths(&rows, is_running)
        }
        (unit, _) => written.map(|[time, value]| [time, value * unit.unwrap_or(MM_AN_HOUR)]).collect(),
    };
    if let Some([time, rate]) = rates.iter().find(|[_, rate]| !(0.0..=HEAVIEST * MM_AN_HOUR).contains(rate)) {
        return Err(bad_input!(
            "the rain at {time} s is {} mm/h. Give rates from 0 up, and use infiltration to take water away",
            (rate / MM_AN_HOUR) as f32
        ));
    }
    if let [_, .., [_, last]] = rates[..]
        && last > 0.0
    {
        notices.push("Its last row has rain, which then never stops. To end the storm, add a row with 0.".to_owned());
    }
    if rates[0][0] > 0.0 {
        rates.insert(0, [0.0; 2]);
    }
    Ok(Storm { rates, notices })
}

/// There must be two rows or more. The depth in the last row takes as long to fall as that in the row before.
fn rates_of_depths(depths: &[[f64; 2]], is_running_total: bool) -> Vec<[f64; 2]> {
    let rate = |&[[start, own], [end, next]]: &[[f64; 2]; 2]| {
        [start, if is_running_total { next - own } else { own } / (end - start)]
    };
    let mut rates: Vec<[f64; 2]> = depths.array_windows().map(rate).collect();
    let [[before, _], [last, depth]] = [depths[depths.len() - 2], depths[depths.len() - 1]];
    if is_running_total {
        rates.push([last, 0.0]);
    } else {
        rates.extend([[last, depth / (last - before)], [2.0 * last - before, 0.0]]);
    }
    rates
}

/// Reads a file, and names it in every error and notice.
pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Storm> {
    let mut series = series::read(files, path, None)?;
    let of_series = std::mem::take(&mut series.notices);
    let Storm { rates, notices } = storm(series).map_err(|error| error.at(path.display()))?;
    let name = path.file_name().unwrap_or_default().display();
    let own = notices.iter().map(|notice| format!("{name}: {notice}"));
    Ok(Storm { rates, notices: of_series.into_iter().chain(own).collect() })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::gpu::testing::seeded;

    fn decode(file: &str) -> Result<Storm> {
        storm(series::decode(file.as_bytes(), None)?)
    }

    /// The millimetres that fall in each of the first three half hours.
    fn half_hours(file: &str) -> [f32; 3] {
        let rates = decode(file).unwrap().rates;
        [0.0, 1800.0, 3600.0].map(|time| (1.8e6 * rates.iter().rfind(|row| row[0] <= time).unwrap()[1]) as f32)
    }

    #[test]
    fn rates_and_depths_in_any_unit_give_the_same_storm() {
        for file in [
            "0,50.8\n1800,25.4\n3600,0",
            "Time (min),Rain (mm/h)\n0,50.8\n30,25.4\n60,0",
            "Time (h);Intensity [mm / hr]\n0;50,8\n0,5;25,4\n1;0",
            "time,rain (in/hr)\n0,2\n1800,1\n3600,0",
            "time,rain_mm_per_hour\n0,50.8\n1800,25.4\n3600,0",
            "time,rain (mm h-1)\n0,50.8\n1800,25.4\n3600,0",
            "time,rain (mm/30min)\n0,25.4\n1800,12.7\n3600,0",
            "time,rain (mm/day)\n0,1219.2\n1800,609.6\n3600,0",
            "Date,Rainfall (mm)\n2024-07-14 18:00,25.4\n2024-07-14 18:30,12.7",
            "time,Cumulative rain (in)\n0,0\n1800,1\n3600,1.5",
        ] {
            assert_eq!(half_hours(file), [25.4, 12.7, 0.0], "{file}");
        }
    }

    #[test]
    fn no_rain_falls_before_the_first_row_and_endless_rain_is_pointed_out() {
        assert_eq!(half_hours("1800,10\n3600,20"), [0.0, 5.0, 10.0]);
        assert!(decode("1800,10\n3600,20").unwrap().notices[0].contains("never stops"));
    }

    #[test]
    fn negative_rain_is_refused() {
        assert!(decode("0,5\n60,-2").unwrap_err().to_string().contains("the rain at 60 s is -2 mm/h"));
    }

    proptest! {
        #![proptest_config(seeded(128))]
        #[test]
        fn any_text_gives_a_storm_from_the_start_or_an_error(
            file in "(t,(mm|cum mm|mm/0h|in/5min|rain)\n)?(-?[0-9]{1,3},-?[0-9.e]{1,4}\n){0,4}"
        ) {
            if let Ok(Storm { rates, .. }) = decode(&file) {
                prop_assert!(rates[0][0] <= 0.0 && rates.iter().all(|[_, rate]| rate.is_finite() && *rate >= 0.0));
            }
        }
    }
}
