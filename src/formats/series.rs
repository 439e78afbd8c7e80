//! A quantity against time, such as the level of an incoming wave.

use std::path::Path;

use super::quantity::{discharge_in, factor_to_si, numbers_the_rows, seconds_in, starts_with_any};
use super::table::{self, Nan};
use super::{dates, foreign};
use crate::Result;
use crate::error::bad_input;
use crate::platform::Files;

/// The words that a column of times is headed by.
const TIME: &[&str] =
    &["time", "t", "date", "datetime", "timestamp", "seconds", "secs", "minutes", "mins", "hours", "hrs", "days"];
/// Those headings of time that imply a calendar date.
const DATE: &[&str] = &["date", "datetime"];
/// A spreadsheet stores a date as the days since 1900. These are the years from 1954 to 2119.
const SPREADSHEET_DATES: std::ops::RangeInclusive<f64> = 20_000.0..=80_000.0;
const DAY: f64 = 86_400.0;
/// Values that programs write where a reading is missing.
const MISSING: [f64; 6] = [-999.0, -9999.0, -32767.0, -32768.0, -99999.0, -999_999.0];
/// A series that starts more than this many seconds from zero, which is over three years, is taken as seconds since
/// 1970.
const LATEST_START: f64 = 1e8;
/// A series that starts later than this is taken as milliseconds since 1970.
const LATEST_START_IN_SECONDS: f64 = 1e11;

#[derive(Debug, PartialEq)]
pub(crate) struct Series {
    /// Seconds, and the values in metres and seconds. There is at least one row, and the times strictly increase.
    pub(crate) rows: Vec<[f64; 2]>,
    /// The heading of the values. It is empty if the file has none.
    pub(crate) heading: String,
    /// What the file's values were multiplied by, for the unit in their heading.
    pub(crate) factor: f64,
    /// Whether the heading names a volume per second, such as m³/s, and not a discharge per metre of width.
    pub(crate) is_total_discharge: bool,
    /// Sentences for the user about what was converted or left out.
    pub(crate) notices: Vec<String>,
}

/// The columns of the time and of the value. `chosen` is the value's, counted from 1.
fn columns(headings: &[String], chosen: Option<u32>) -> Result<[usize; 2]> {
    let count = headings.len();
    if count < 2 {
        return Err(bad_input!(
            "a series needs two columns of numbers. Give a time in seconds and a value on each line"
        ));
    }
    let first = usize::from(count > 2 && numbers_the_rows(&headings[0]) && !headings[1].is_empty());
    let is_time = |column: &usize| starts_with_any(&headings[*column], TIME);
    let time = (0..count).find(is_time).unwrap_or(first);
    let next = (time + 1..count).find(|column| !is_time(column)).or((time + 1 < count).then_some(time + 1));
    let value = chosen.map_or(next.unwrap_or(first), |column| column as usize - 1);
    if value >= count {
        return Err(bad_input!("there is no column {}. Choose one from 1 to {count}", value + 1));
    }
    Ok([time, value])
}

/// How the numbers in the column of times are to be read.
#[derive(Clone, Copy, PartialEq)]
enum Clock {
    /// The time since the start of the run, in units of this many seconds.
    Elapsed(f64),
    /// The time since some date in the past, in units of this many seconds.
    Calendar(f64),
    /// The digits of a date, such as 20240131.
    Digits,
}

impl Clock {
    /// `times` must not be empty.
    fn of(heading: &str, times: &[f64], has_written_dates: bool) -> Result<Self> {
        let (first, unit) = (times[0], seconds_in(heading));
        let is_date = starts_with_any(heading, DATE);
        Ok(if has_written_dates {
            Self::Calendar(1.0)
        } else if times.iter().all(|&time| dates::from_digits(time).is_some()) {
            Self::Digits
        } else if first.abs() > LATEST_START {
            Self::Calendar(if first.abs() > LATEST_START_IN_SECONDS { 0.001 } else { 1.0 })
        } else if is_date && SPREADSHEET_DATES.contains(&first) && unit.is_none_or(|unit| unit == DAY) {
            Self::Calendar(DAY)
        } else if is_date && unit.is_none() {
            return Err(bad_input!(
                "the column headed {heading} starts with {first}, which is not a date. Write dates as in 2024-01-31 06:00, or head the column with its unit, as in Time (h)"
            ));
        } else {
            Self::Elapsed(unit.unwrap_or(1.0))
        })
    }

    /// The seconds since the start of the run, where the series begins at `first`.
    fn seconds(self, time: f64, first: f64) -> f64 {
        match self {
            Self::Elapsed(unit) => time * unit,
            Self::Calendar(unit) => (time - first) * unit,
            Self::Digits => dates::from_digits(time).zip(dates::from_digits(first)).map_or(f64::NAN, |(a, b)| a - b),
        }
    }
}

/// Reads a time and a value from each row. The headings say which columns they are in, unless the value's `column` is
/// given, counted from 1.
pub(crate) fn decode(bytes: &[u8], column: Option<u32>) -> Result<Series> {
    let text = super::text(bytes);
    let undated = dates::as_seconds(&text)?;
    let (table, lines) = table::parse_with_lines(undated.as_deref().unwrap_or(&text), Nan::IsAGap)?;
    let headings = table.headings_from(|row| row.iter().any(|heading| starts_with_any(heading, TIME)));
    let [time, value] = columns(&headings, column)?;

    // A spreadsheet stores a time of day as a share of the day, and it may have a column of its own after the date.
    let cells = || table.values.chunks_exact(table.columns);
    let has_time_of_day = undated.is_none()
        && starts_with_any(&headings[time], DATE)
        && time + 1 != value
        && headings.get(time + 1).is_some_and(|heading| starts_with_any(heading, &["time"]))
        && cells().all(|row| SPREADSHEET_DATES.contains(&row[time]) && (0.0..=1.0).contains(&row[time + 1]));
    let moment = |row: &[f64]| if has_time_of_day { row[time].floor() + row[time + 1] } else { row[time] };
    let all = cells().map(|row| [moment(row), row[value]]).zip(lines);
    let is_gap = |([time, value], _): &([f64; 2], usize)| time.is_nan() || value.is_nan() || MISSING.contains(value);
    let (gaps, rows): (Vec<_>, Vec<_>) = all.partition(is_gap);
    let Some(first_time) = cells().map(moment).find(|time| !time.is_nan()).filter(|_| !rows.is_empty()) else {
        return Err(bad_input!("every row is marked as missing. Give at least one time with its value"));
    };
    if let Some([([earlier, _], earlier_line), ([later, _], line)]) =
        rows.array_windows().find(|[a, b]| b.0[0] <= a.0[0])
    {
        let cause = match undated {
            Some(_) => "the date is not later than that".to_owned(),
            None => format!("the time {later} is not later than the {earlier}"),
        };
        return Err(bad_input!(
            "line {line}: {cause} on line {earlier_line}. Sort the rows by time, and give each time once"
        ));
    }

    let times: Vec<f64> = rows.iter().map(|([time, _], _)| *time).collect();
    // A date that is written out in some other column does not make the times dates.
    let has_written_dates = undated.is_some() && starts_with_any(&headings[time], DATE);
    let clock = Clock::of(&headings[time], &times, has_written_dates)?;
    let discharge = discharge_in(&headings[value]);
    let factor = discharge.or_else(|| factor_to_si(&headings[value])).unwrap_or(1.0);
    let mut notices = Vec::new();
    if !matches!(clock, Clock::Elapsed(_)) {
        notices.push("Its times are dates, so the run's time is counted from its first row.".to_owned());
    }
    if let Some((_, line)) = gaps.first() {
        let how_many = if gaps.len() == 1 { "One row has".to_owned() } else { format!("{} rows have", gaps.len()) };
        notices.push(format!("{how_many} no value, first on line {line}. The values on either side are joined."));
    }
    let rows = rows.into_iter().map(|([time, value], _)| [clock.seconds(time, first_time), value * factor]).collect();
    Ok(Series { rows, heading: headings[value].clone(), factor, is_total_discharge: discharge.is_some(), notices })
}

/// Reads a file, and names it in every error and notice.
pub(crate) fn read(files: &dyn Files, path: &Path, column: Option<u32>) -> Result<Series> {
    let bytes = files.read(path)?;
    let series =
        foreign::refuse_unless_text(path, &bytes, "a table as CSV or text").and_then(|()| decode(&bytes, column));
    let mut series = series.map_err(|error| error.at(path.display()))?;
    let name = path.file_name().unwrap_or_default().display();
    series.notices.iter_mut().for_each(|notice| *notice = format!("{name}: {notice}"));
    Ok(series)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::gpu::testing::seeded;

    fn decode(bytes: &[u8]) -> Result<Vec<[f64; 2]>> {
        super::decode(bytes, None).map(|series| series.rows)
    }

    #[test]
    fn headings_give_the_columns_and_the_units() {
        for file in [
            "time (h),level (m)\n0,1\n0.5,2",
            "Time [min];Level [cm]\n0;100\n30;200",
            "time,level\nminutes,mm\n0,1000\n30,2000",
            ",t,level\n0,0,1\n1,1800,2",
            "id,when,level\n7,0,1\n8,1800,2",
            "Station,Harbour\nlevel,time\n1,0\n2,1800",
            "Station,2024-01-01\ntime,level\n0,1\n1800,2",
            "time,level\n1700000000,1\n1700001800,2",
            "time,level\n1700000000000,1\n1700001800000,2",
            "Date Time, Water Level, Sigma, Quality\n2023-12-31 23:45,1,0.004,v\n2024-01-01 00:15,2,0.004,v",
            "2024/03/31 01:45:00 1\r\n2024/03/31 02:15:00 2",
            "\"2024-03-31T01:45:00+01:00\";1,0\n\"2024-03-31T01:15:00Z\";2,0",
        ] {
            assert_eq!(decode(file.as_bytes()), Ok(vec![[0.0, 1.0], [1800.0, 2.0]]), "{file}");
        }
        assert_eq!(decode(b"days,Stage (ft)\n2,10"), Ok(vec![[172_800.0, 3.048]]));
    }

    #[test]
    fn dates_are_read_as_people_and_spreadsheets_write_them() {
        for file in [
            "Date,Level\n45322.75,1\n45323.25,2",
            "DateTime;Level\n45322,75;1\n45323,25;2",
            "Date,Time,Level (cm)\n45322,0.75,100\n45323,0.25,200",
            "date,level\n202401311800,1\n202402010600,2",
            "Date,Level\n31/01/2024 18:00,1\n01/02/2024 06:00,2",
            "Date,Level\n1/31/24 6:00 PM,1\n2/1/24 6:00 AM,2",
            "Date (dd/mm/yyyy),Level\n01/02/2024 18:00,1\n02/02/2024 06:00,2",
            "Date (mm/dd/yyyy),Level\n02/01/2024 18:00,1\n02/02/2024 06:00,2",
            "Zeit;Pegel\n01.02.2024 18:00;1,0\n02.02.2024 06:00;2,0",
            "03/04/2024 12:00 am,1\n03/04/2024 12:00 pm,2",
            "Printed 01/02/2024\nDate,Level\n31-Jan-24 18:00,1\n1 February 2024 06:00,2",
            "Date,Level\n\"Jan 31, 2024 18:00\",1\n\"Feb 1, 2024 06:00\",2",
            "Date,Time,Level (cm)\n2024-01-31,18:00,100\n2024-02-01,6:00,200",
            "\"31/01/2024\";\"18:00:00\";1\r\n\"01/02/2024\";\"06:00:00\";2",
            "Date\tTime\tLevel\n2024-01-31\t12:00\t1\n2024-01-31\t24:00\t2",
            "Date Time Level (cm)\n1960-01-31 18:00 100\n1960-02-01 06:00 200",
            "Station,When,Level\nHarbour,2024-01-31 18:00,1\nHarbour,2024-02-01 01:00,\nHarbour,2024-02-01 06:00,2",
            "Level,Time,Date\n1,18:00,2024-01-31\n2,06:00,2024-02-01",
            "Time (h) Water level (cm)\n0 100\n12 200",
        ] {
            assert_eq!(decode(file.as_bytes()), Ok(vec![[0.0, 1.0], [43_200.0, 2.0]]), "{file}");
        }
        let late_start = "Date,Time,Level\n2024-01-31,06:00,\n2024-01-31,07:00,2";
        assert_eq!(decode(late_start.as_bytes()), Ok(vec![[3600.0, 2.0]]));
        assert_eq!(decode(b"time,level\n45322,1"), Ok(vec![[45_322.0, 1.0]]));
    }

    #[test]
    fn a_missing_value_is_left_out_and_reported() {
        let series = super::decode(b"time,level\n0,0\n1,0.1\n2,-9999\n3,NaN\n4,0.2", None).unwrap();
        assert_eq!(series.rows, [[0.0, 0.0], [1.0, 0.1], [4.0, 0.2]]);
        assert!(series.notices[0].starts_with("2 rows have no value, first on line 4"), "{:?}", series.notices);
    }

    #[test]
    fn every_way_of_saving_gives_the_same_series() {
        for file in [
            "0 0.5\n1.5 -2",
            "time(s)     water level(m)\n0.0E+00\t5.0E-01\n1.5E+00\t-2.0E+00\n",
            "\u{feff}Tide\r\n\r\nt;level\r\n0;0,5\r\n1,5;-2\r\n",
            "level,Time (s)\n0.5,0\n-2,1.5\n",
            ",time,level\n0,0,0.5\n1,1.5,-2\n",
            "t,level,speed\n0,0.5,7\n1.5,-2,8\n",
        ] {
            assert_eq!(decode(file.as_bytes()), Ok(vec![[0.0, 0.5], [1.5, -2.0]]), "{file}");
        }
        assert_eq!(decode(b"3 4"), Ok(vec![[3.0, 4.0]]));
    }

    #[test]
    fn damage_is_reported_with_its_line() {
        for (file, cause) in [
            ("t,h\n0,1\n\n2,1\n2,3\n", "line 5: the time 2 is not later than the 2 on line 4"),
            ("1 1\n0 1\n", "line 2"),
            ("0,NaN\n1,-9999\n", "every row is marked as missing"),
            ("2024-01-01,1\n2024-02-30,2\n", "line 2"),
            (
                "01/02/2024,1\n02/02/2024,2\n",
                "line 2: \"02/02/2024\" may have its day or its month first. Add (dd/mm/yyyy)",
            ),
            ("13/01/2024,1\n01/14/2024,2\n", "line 2: \"01/14/2024\" is not a date that exists"),
            ("2024-01-02,1\n2024-01-01,2\n", "line 2: the date is not later than that on line 1"),
            ("date,level\n1,1\n2,2\n", "starts with 1, which is not a date"),
            ("time,level\n06:00,1\n07:00,2\n", "\"07:00\" is a time of day with no date"),
            ("Date,Time,Level\n2024-01-31,06:00,high\n2024-01-31,07:00,2", "line 2, column 3"),
            ("0,low\n1,high\n", "two columns"),
            ("", "no row of numbers"),
        ] {
            let message = decode(file.as_bytes()).unwrap_err().to_string();
            assert!(message.contains(cause), "{file:?}: {message}");
        }
    }

    #[test]
    #[cfg_attr(not(shoal_data), ignore = "needs the reference data: set SHOAL_DATA")]
    fn the_monai_wave_reads() {
        let rows = decode(&crate::formats::reference_file("water/monai/Benchmark_2_input.txt")).unwrap();
        assert_eq!((rows.len(), rows[0], rows[450]), (451, [0.0, -1.19e-5], [22.5, 1.0451e-3]));
    }

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn written_dates_come_back(start in 0..2_000_000_000i64, style in 0..6usize) {
            let style = ["%F %T", "%d/%m/%Y,%T", "%-m/%-d/%Y %-I:%M:%S %p", "%d.%m.%Y %T", "%d %b %Y,%T", "%Y%m%d%H%M%S"][style];
            // Over three weeks, some day is past the twelfth.
            let rows: Vec<[f64; 2]> = (0..20).map(|row| [f64::from(row) * 100_000.0, f64::from(row)]).collect();
            let moment = |seconds: f64| jiff::Timestamp::from_second(start + seconds as i64).unwrap().strftime(style);
            let file: String = rows.iter().map(|&[seconds, level]| format!("{},{level}\n", moment(seconds))).collect();
            prop_assert_eq!(decode(format!("date,{}level\n{file}", if style.contains(',') { "time," } else { "" }).as_bytes()), Ok(rows));
        }

        #[test]
        fn any_text_gives_rising_times_or_an_error(file in "([0-9,;. \t\n-]|2024-01-0[0-9]|[0-9]/1[0-9]/24|3 May 99|[T,]0[0-9]:00|é){0,30}") {
            if let Ok(rows) = decode(file.as_bytes()) {
                prop_assert!(!rows.is_empty() && rows.is_sorted_by(|a, b| a[0] < b[0]));
            }
        }
    }
}
