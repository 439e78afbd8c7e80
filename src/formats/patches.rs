//! Tables of the patches of a fault, as earthquake inversions give them.

use std::path::Path;

use super::quantity::{metres_in, words};
use super::table::{self, Nan};
use super::{foreign, text};
use crate::Result;
use crate::error::bad_input;
use crate::platform::Files;

const MOST_PATCHES: usize = 5000;
/// A depth or a side with no unit is in kilometres if none of them is larger than this, and else in metres.
const MOST_KILOMETRES: f64 = 999.0;
const COLUMNS: &str = "Head the columns longitude, latitude, depth, length, width, strike, dip, rake and slip";

/// A rectangle on which the ground slips. Lengths are in metres, and angles in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Patch {
    /// Its place in the terrain's coordinates, and the depth of that place below the ground.
    pub(crate) at: [f64; 2],
    pub(crate) depth: f64,
    pub(crate) length: f64,
    pub(crate) width: f64,
    pub(crate) strike: f64,
    pub(crate) dip: f64,
    pub(crate) rake: f64,
    pub(crate) slip: f64,
}

/// The numbers that follow a name and `=` in a comment, such as `Dx= 25.00 km`, by the line that they are on.
fn stated(text: &str, name: &str) -> Vec<(usize, f64)> {
    let of_line = |(number, line): (usize, &str)| {
        let line = line.to_lowercase();
        let (_, after) = line.split_once(name)?;
        let value = after.trim_start().strip_prefix('=')?.trim_start();
        let digits = value.split(|letter: char| !letter.is_ascii_digit() && letter != '.').next()?;
        Some((number, digits.parse().ok()?))
    };
    (1..).zip(text.lines()).filter_map(of_line).collect()
}

/// The text without what the subfault files of UCSB and the USGS have between their rows: the corners of each segment,
/// and the repeated headings. Lines keep their numbers.
fn without_outlines(text: &str) -> String {
    let is_corner = |line: &str| line.split_whitespace().map(table::number).map(|n| n.is_some()).eq([true; 3]);
    text.lines().map(|line| if is_corner(line) { "" } else { line }).collect::<Vec<_>>().join("\n")
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Vec<Patch>> {
    let text = text(bytes);
    let is_subfault_file = text.to_lowercase().contains("fault_segment");
    let (table, line_numbers) = table::parse_with_lines(&without_outlines(&text), Nan::IsDamage)?;
    let has_word = |heading: &str, names: &[&str]| words(heading).first().is_some_and(|word| names.contains(&&**word));
    let headings = table.headings_from(|row| row.iter().any(|heading| has_word(heading, &["slip"])));
    let find = |names: &[&str]| headings.iter().position(|heading| has_word(heading, names));
    let need = |names: &[&str]| find(names).ok_or_else(|| bad_input!("no column is headed {}. {COLUMNS}", names[0]));
    let rows = || table.values.chunks_exact(table.columns);
    if rows().len() > MOST_PATCHES {
        return Err(bad_input!("it has {} patches, and at most {MOST_PATCHES} are read. Merge some", rows().len()));
    }

    let [x, y] = [need(&["longitude", "lon", "long", "lng", "x"])?, need(&["latitude", "lat", "y"])?];
    let [depth, strike, dip, slip] = [need(&["depth"])?, need(&["strike"])?, need(&["dip"])?, need(&["slip"])?];
    let metres = |column: usize| {
        let is_small = rows().all(|row| row[column].abs() <= MOST_KILOMETRES);
        metres_in(&headings[column]).unwrap_or(if is_small { 1000.0 } else { 1.0 })
    };
    let slip_unit = metres_in(&headings[slip]).unwrap_or(if is_subfault_file { 0.01 } else { 1.0 });
    // A subfault file states the patches' size once for each segment, in kilometres.
    let side = |name: &str, in_comment: &str| -> Result<Vec<f64>> {
        let sizes = stated(&text, in_comment);
        let on_line = |line: &usize| sizes.iter().rfind(|(at, _)| at < line).map(|(_, size)| 1000.0 * size);
        match (find(&[name]), line_numbers.iter().map(on_line).collect()) {
            (None, Some(sizes)) => Ok(sizes),
            _ => need(&[name])
                .map(|column| (column, metres(column)))
                .map(|(column, unit)| rows().map(|row| unit * row[column]).collect()),
        }
    };
    let (lengths, widths, depth_unit, rake) =
        (side("length", "dx")?, side("width", "dy")?, metres(depth), find(&["rake"]));

    let patch = |(number, row): (usize, &[f64])| {
        let patch = Patch {
            at: [row[x], row[y]],
            depth: depth_unit * row[depth],
            length: lengths[number],
            width: widths[number],
            strike: row[strike],
            dip: row[dip],
            rake: rake.map_or(90.0, |rake| row[rake]),
            slip: slip_unit * row[slip],
        };
        let flaw = match patch {
            _ if !(0.0..=1e6).contains(&patch.depth) => "Give its depth below the ground, as a positive number",
            _ if ![patch.length, patch.width].iter().all(|side| (1e-3..=1e7).contains(side)) => {
                "Give it a length and a width of up to 10,000 km"
            }
            _ if !(0.0..=90.0).contains(&patch.dip) => "Give it a dip from 0 to 90 degrees",
            _ if patch.slip.abs() > 200.0 => "It slips by over 200 m. Name the unit in the heading, as in slip (cm)",
            _ => return Ok(patch),
        };
        Err(bad_input!("line {} is not a patch of a fault. {flaw}", line_numbers[number]))
    };
    rows().enumerate().map(patch).collect()
}

/// Reads a file, and names it in every error.
pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Vec<Patch>> {
    let bytes = files.read(path)?;
    let patches = foreign::refuse_unless_text(path, &bytes, "a table as CSV or text").and_then(|()| decode(&bytes));
    patches.map_err(|error| error.at(path.display()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::gpu::testing::seeded;

    const PATCH: Patch = Patch {
        at: [142.5, 38.0],
        depth: 9e3,
        length: 25e3,
        width: 20e3,
        strike: 198.0,
        dip: 10.0,
        rake: 90.0,
        slip: 4.5,
    };

    #[test]
    fn every_way_of_writing_a_patch_gives_the_same_one() {
        for file in [
            "longitude,latitude,depth,length,width,strike,dip,rake,slip\n142.5,38,9,25,20,198,10,90,4.5",
            "Lat;Lon;Depth (m);Length (km);Width (km);Strike;Dip;Slip (cm)\r\n38;142,5;9000;25;20;198;10;450\r\n",
            "x y depth length width strike dip slip\n142.5 38 9000 25000 20000 198 10 4.5",
            "#Fault_segment = 1 nx(Along-strike)= 1 Dx= 25.00km ny(downdip)= 1 Dy= 20.00km\n#Lon. Lat. Depth\n 142 38 7\n 143 38 7\n#Lat. Lon. depth slip rake strike dip\n38 142.5 9 450 90 198 10",
        ] {
            assert_eq!(decode(file.as_bytes()), Ok(vec![PATCH]), "{file}");
        }
    }

    #[test]
    fn each_segment_of_a_subfault_file_has_its_own_size() {
        let segment = |size: u32| {
            format!(
                "#Fault_segment=1 Dx= {size} km Dy= 5 km\n1 2 3\n#Lat. Lon. depth slip rake strike dip\n1 2 9 4 90 0 10\n"
            )
        };
        let patches = decode((segment(8) + &segment(12)).as_bytes()).unwrap();
        assert_eq!(patches.iter().map(|patch| patch.length).collect::<Vec<_>>(), [8e3, 12e3]);
    }

    #[test]
    fn a_missing_column_or_an_impossible_patch_is_named() {
        for (file, cause) in [
            ("lon,lat,depth,width,strike,dip,slip\n1,2,3,4,5,6,7", "no column is headed length"),
            ("lon,lat,depth,length,width,strike,dip,slip\n1,2,3,4,5,6,7,8\n1,2,-3,4,5,6,7,8", "line 3"),
            ("lon,lat,depth,length,width,strike,dip,slip\n1,2,3,4,5,6,7,800", "slip (cm)"),
        ] {
            let message = decode(file.as_bytes()).unwrap_err().to_string();
            assert!(message.contains(cause), "{file}: {message}");
        }
    }

    #[test]
    #[cfg_attr(not(shoal_data), ignore = "needs the reference data: set SHOAL_DATA")]
    fn the_published_model_of_tohoku_reads() {
        let patches = decode(&crate::formats::reference_file("water/tohoku2011/tohoku_ucsb.txt")).unwrap();
        assert_eq!((patches.len(), patches[1].length, patches[1].width), (190, 25e3, 20e3));
        assert!((patches[1].slip - 3.1857).abs() < 1e-4 && (patches[1].depth - 9108.1).abs() < 0.01);
    }

    proptest! {
        #![proptest_config(seeded(128))]
        #[test]
        fn any_rows_give_finite_patches_or_an_error(rows in "((-?[0-9]{1,3}(e[0-9]{1,3})?,){6,8}[0-9]\n|#Dx=[0-9.]?\n){0,4}") {
            let patches = decode(format!("x,y,depth,length,width,strike,dip,slip\n{rows}").as_bytes());
            prop_assert!(patches.iter().flatten().all(|patch| (patch.depth + patch.length + patch.slip).is_finite()));
        }
    }
}
