//! A quantity against time, such as the level of an incoming wave.

use super::table::{self, Nan};
use crate::Result;
use crate::error::bad_input;

/// Reads (time, value) from the first two columns, unless a heading puts the time elsewhere.
///
/// There is at least one row, and the times strictly increase.
pub(crate) fn decode(bytes: &[u8]) -> Result<Vec<[f64; 2]>> {
    decode_column(bytes, None)
}

/// The same, with the values in a chosen column, counted from 1.
pub(crate) fn decode_column(bytes: &[u8], column: Option<u32>) -> Result<Vec<[f64; 2]>> {
    let (table, lines) = table::parse_with_lines(&super::text(bytes), Nan::IsDamage)?;
    if table.columns < 2 {
        return Err(bad_input!(
            "a series needs two columns of numbers. Give a time in seconds and a value on each line"
        ));
    }
    let is_time = |heading: &String| {
        heading.split(|c: char| !c.is_alphanumeric()).next().is_some_and(|word| word.eq_ignore_ascii_case("time"))
    };
    let time = table.headings.iter().flatten().position(is_time).unwrap_or(0);
    let value = column.map_or((time + 1) % table.columns, |column| column as usize - 1);
    if value >= table.columns {
        return Err(bad_input!("there is no column {}. Choose one from 1 to {}", value + 1, table.columns));
    }
    let rows: Vec<[f64; 2]> = table.values.chunks_exact(table.columns).map(|row| [row[time], row[value]]).collect();
    if let Some(at) = rows.windows(2).position(|pair| pair[1][0] <= pair[0][0]) {
        return Err(bad_input!(
            "line {}: the time {} is not later than the {} on line {}. Sort the rows by time, and give each time once",
            lines[at + 1],
            rows[at + 1][0],
            rows[at][0],
            lines[at]
        ));
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::gpu::testing::seeded;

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
            ("0,1\n1,NaN\n", "line 2"),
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
        fn any_text_gives_rising_times_or_an_error(file in "[0-9,;. \t\n-]{0,30}") {
            if let Ok(rows) = decode(file.as_bytes()) {
                prop_assert!(!rows.is_empty() && rows.is_sorted_by(|a, b| a[0] < b[0]));
            }
        }
    }
}
