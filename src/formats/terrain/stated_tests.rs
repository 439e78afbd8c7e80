//! Whatever a file or its sidecars state of units, place and gaps is honoured.
//!
//! The fixtures were written by GDAL. Most hold a valley of 40 x 30 cells of 10 units, with values from 200 to 376.

use std::collections::BTreeMap;
use std::path::Path;

use proptest::prelude::*;

use super::system::System;
use super::{Options, Terrain, Unit, range, read_files};
use crate::Result;
use crate::gpu::testing::seeded;
use crate::platform::{Disk, Files};

const VALLEY: [f64; 2] = [200.0, 376.0];
const VALLEY_IN_FEET: [f64; 2] = [60.96, 114.605];
const UTM: &str = r#"PROJCS["WGS_1984_UTM_Zone_32N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["Central_Meridian",9.0],PARAMETER["Scale_Factor",0.9996],UNIT["Meter",1.0]]"#;
const DEPTH_IN_FEET: &str =
    r#"VERTCS["MLLW",VDATUM["Mean_Lower_Low_Water"],PARAMETER["Direction",-1.0],UNIT["Foot",0.3048]]"#;

fn read_file(files: &dyn Files, path: &Path, options: &Options) -> Result<Terrain> {
    read_files(files, &[path.to_owned()], options)
}

fn fixture_with(name: &str, options: &Options) -> Terrain {
    read_file(&Disk, &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/terrain").join(name), options).unwrap()
}

fn fixture(name: &str) -> Terrain {
    fixture_with(name, &Options::default())
}

/// Reads the first of these files, with the others beside it. The disk and the memory must give the same terrain.
fn among(files: &[(&str, &[u8])]) -> Result<Terrain> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let path = folder.path().join(files[0].0);
    let from_disk = read_file(&Disk, &path, &Options::default());
    let in_memory: BTreeMap<_, _> =
        files.iter().map(|(name, bytes)| (folder.path().join(name), bytes.to_vec())).collect();
    drop(folder);
    // A disk that ignores letter case may give a sidecar's name another spelling, which an error would quote.
    assert_eq!(read_file(&in_memory, &path, &Options::default()).ok(), from_disk.clone().ok());
    from_disk
}

/// Two by two cells of 10 units, with values from 1 to 4.
fn with_prj(prj: &str, [x, y]: [f64; 2]) -> Result<Terrain> {
    let grid = format!("ncols 2\nnrows 2\nxllcorner {x}\nyllcorner {y}\ncellsize 10\n1 2 3 4");
    among(&[("grid.asc", grid.as_bytes()), ("grid.prj", prj.as_bytes())])
}

#[track_caller]
fn assert_measures(terrain: &Terrain, cell: [f64; 2], heights: [f64; 2], name: &str) {
    let found = [terrain.cell, range(&terrain.heights).map(f64::from)].concat();
    let is_near = |(found, expected): (&f64, f64)| (found - expected).abs() <= 1e-4 * expected.abs();
    assert!(found.iter().zip([cell, heights].concat()).all(is_near), "{name}: {found:?}");
}

fn says(terrain: &Terrain, words: &str) -> bool {
    terrain.notices.iter().any(|notice| notice.contains(words))
}

#[test]
fn files_from_gdal_have_their_size_on_the_ground_and_so_do_their_maps() {
    for (name, cell, heights) in [
        ("feet_xy_feet_z.tif", [3.048; 2], VALLEY_IN_FEET),
        ("feet_xy_geotiff11.tif", [3.048; 2], VALLEY),
        ("feet_xy_only.tif", [3.048; 2], VALLEY),
        ("feet_plain.tif", [3.048; 2], [30.48, 36.271]),
        ("metre_xy_feet_z.tif", [10.0; 2], VALLEY_IN_FEET),
        ("band_unit_feet.tif", [10.0; 2], VALLEY_IN_FEET),
        ("depth_crs.tif", [10.0; 2], [-18.8, -10.0]),
        ("worldmerc.tif", [5.0127; 2], VALLEY),
        ("merc_proj4.tif", [5.0; 2], VALLEY),
        ("esri102100.tif", [5.0; 2], VALLEY),
        ("feet_prj.asc", [3.048; 2], VALLEY),
        ("deg1.asc", [100_950.0, 110_773.0], [-2500.0, 1400.0]),
        ("tfw.tif", [10.0; 2], VALLEY),
        ("terrarium.png", [1.0; 2], VALLEY),
        ("terrain_rgb.png", [1.0; 2], VALLEY),
        ("flume_with_walls.asc", [0.01; 2], [0.0005, 999.0]),
    ] {
        let (terrain, mut map) = (fixture(name), Vec::new());
        assert_measures(&terrain, cell, heights, name);
        terrain.encode_geotiff(&terrain.heights, &mut map).unwrap();
        assert_measures(&among(&[("map.tif", &map)]).unwrap(), cell, heights, name);
    }
}

#[test]
fn masked_cells_and_an_undeclared_65535_have_no_data() {
    for name in ["mask.tif", "u16_undeclared.tif", "mask_beside.tif", "mask_tiled_big.tif"] {
        let terrain = fixture(name);
        assert!(says(&terrain, "64 of the 1200 cells"), "{name}: {:?}", terrain.notices);
        assert_measures(&terrain, [10.0; 2], [200.0, 373.0], name);
    }
    let ramp = among(&[("ramp.csv", b"x,y,z (mm)\n0,0,65000\n1,0,65535\n")]).unwrap();
    assert_eq!(ramp.heights, [65.0, 65.535]);
}

#[test]
fn an_assumed_unit_is_stated_and_the_keys_win_over_the_file() {
    assert!(says(&fixture("feet_xy_only.tif"), "terrain.height_units"));
    assert!(says(&fixture("tfw.tif"), "terrain.units") && says(&fixture("tfw.tif"), "terrain.height_units"));
    let feet = Options { height_unit: Some(0.3048), ..Options::default() };
    let told = fixture_with("feet_xy_only.tif", &feet);
    assert!(!says(&told, "terrain.height_units"));
    for (terrain, cell, heights) in [
        (told, 3.048, VALLEY_IN_FEET),
        (fixture_with("feet_xy_feet_z.tif", &feet), 3.048, VALLEY_IN_FEET),
        (fixture_with("tfw.tif", &Options { unit: Some(Unit::Length(0.3048)), ..feet }), 3.048, VALLEY_IN_FEET),
        (
            fixture_with("depth_crs.tif", &Options { positive_down: Some(true), ..Options::default() }),
            10.0,
            [-18.8, -10.0],
        ),
        (
            fixture_with("depth_crs.tif", &Options { positive_down: Some(false), ..Options::default() }),
            10.0,
            [10.0, 18.8],
        ),
    ] {
        assert_measures(&terrain, [cell; 2], heights, "with keys");
    }
}

#[test]
fn headings_give_the_columns_and_their_units() {
    for (headings, row, cell, heights) in [
        ("fid,VALUE,X,Y", "{n},{z},{x},{y}", 10.0, [100.0, 400.0]),
        ("OBJECTID,pointid,grid_code,POINT_X,POINT_Y", "{n},{n},{z},{x},{y}", 10.0, [100.0, 400.0]),
        (",dtm,x,y", "{n},{z},{x},{y}", 10.0, [100.0, 400.0]),
        ("Easting (ft),Northing (ft),Elevation (ft)", "{x},{y},{z}", 3.048, [30.48, 121.92]),
        ("x (m),y (m),z (mm)", "{x},{y},{z}", 10.0, [0.1, 0.4]),
        ("x,y,z\nkm,km,cm", "{x},{y},{z}", 10_000.0, [1.0, 4.0]),
        ("x_ft;y_ft;Height above m.s.l. [ft]", "{x};{y};{z}", 3.048, [30.48, 121.92]),
        ("x (ft) y (ft) z (ft)", "{x} {y} {z}", 3.048, [30.48, 121.92]),
        ("x,y,Depth (m)", "{x},{y},{z}", 10.0, [-400.0, -100.0]),
        ("x,y,Depth (m)", "{x},{y},-{z}", 10.0, [-400.0, -100.0]),
    ] {
        let point = |n: u32| {
            let cells = [("{n}", n), ("{x}", 1000 + n % 2 * 10), ("{y}", 2000 + n / 2 * 10), ("{z}", 100 + 100 * n)];
            cells.iter().fold(format!("\n{row}"), |row, (name, value)| row.replace(name, &value.to_string()))
        };
        let file = headings.to_owned() + &(0..4).map(point).collect::<String>();
        assert_measures(&among(&[("points.csv", file.as_bytes())]).unwrap(), [cell; 2], heights, headings);
    }
}

#[test]
fn a_prj_file_is_read_in_each_of_its_dialects() {
    let arc_info = "Projection    STATEPLANE\r\nFipszone      3002\r\nUnits         FEET\r\nZunits        FEET\r\n";
    for (prj, origin, cell, heights) in [
        (&format!("\u{feff}{UTM}\r\n")[..], [5e5, 5e6], [10.0; 2], [1.0, 4.0]),
        (&format!("{UTM},{DEPTH_IN_FEET}"), [5e5, 5e6], [10.0; 2], [-1.2192, -0.3048]),
        (arc_info, [5e5, 5e6], [3.048; 2], [0.3048, 1.2192]),
        (epsg_utils::epsg_to_wkt2(8767).unwrap(), [1e6, 2e5], [3.048; 2], [0.3048, 1.2192]),
        ("epsg:3857", [0.0, 8_399_728.0], [5.0; 2], [1.0, 4.0]),
        // At 60 degrees north on a plate carree, and at the south pole on a polar stereographic map.
        (
            &UTM.replace("Transverse_Mercator", "Plate_Carree").replace("298.257223563", "0"),
            [5e5, 6_679_159.0],
            [5.0, 10.0],
            [1.0, 4.0],
        ),
        ("EPSG:32662", [0.0, 6_679_159.0], [5.0, 10.0], [1.0, 4.0]),
        ("EPSG:3031", [0.0; 2], [10.2799; 2], [1.0, 4.0]),
    ] {
        assert_measures(&with_prj(prj, origin).unwrap(), cell, heights, prj);
    }
    for (prj, cause) in [("Somewhere in Wales", "grid.prj cannot be read"), ("EPSG:4807", "other than degrees")] {
        let message = with_prj(prj, [0.0; 2]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(System::from_text(&"A[".repeat(100_000)), None);
}

#[test]
fn a_world_file_or_an_auxiliary_file_places_a_picture() {
    assert_eq!(fixture("tfw.tif").origin, [500_000.0, 5_099_700.0]);
    let png = &include_bytes!("../../../tests/fixtures/terrain/terrarium.png")[..];
    let (north_up, south_up) = (b"10\r\n0\r\n0\r\n-10\r\n1005\r\n2295\r\n", b"10,0\n0\n0\n10,0\n1005\n2005");
    let auxiliary =
        b"<PAMDataset><SRS>EPSG:2263</SRS><GeoTransform>1e3, 10, 0, 2300, 0, -10</GeoTransform></PAMDataset>";
    let placed = among(&[("hill.png", png), ("hill.pgw", north_up), ("hill.prj", b"EPSG:2263")]).unwrap();
    assert_measures(&placed, [3.048; 2], VALLEY, "hill.png");
    assert_eq!((placed.origin, &placed.heights), ([1000.0, 2000.0], &fixture("terrarium.png").heights));
    assert_eq!(among(&[("hill.png", png), ("hill.png.aux.xml", auxiliary)]).as_ref(), Ok(&placed));

    let turned = among(&[("HILL.PNG", png), ("HILL.WLD", south_up)]).unwrap();
    assert_eq!((turned.origin, turned.heights[0]), (placed.origin, 376.0));
    for (world, cause) in [("10 1 1 -10 0 0", "at an angle"), ("10\n0\n0", "has 3"), ("10\nO", "hill.pgw: line 2")] {
        let message = among(&[("hill.png", png), ("hill.pgw", world.as_bytes())]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(512))]
    #[test]
    fn a_damaged_prj_gives_a_whole_terrain_or_an_error(at: prop::sample::Index, cut in 0..9usize, put in "[0-9e.,\"\\[\\] é-]{0,3}") {
        let mut prj = format!("{},{DEPTH_IN_FEET}", UTM.replace("Transverse_Mercator", "Mercator"));
        let at = at.index(prj.len() - cut);
        prj.replace_range(at..at + cut, &put);
        if let Ok(terrain) = with_prj(&prj, [5e5, 5e6]) {
            prop_assert!(terrain.cell.iter().all(|&side| side > 0.0 && side.is_finite()));
            prop_assert!(terrain.heights.iter().all(|height| height.is_finite()));
        }
    }

    #[test]
    fn a_world_file_gives_back_the_corner_and_the_cells(corner in [-1e6..1e6f64, -1e6..1e6], step in [1.0..500.0f64, 1.0..500.0f64]) {
        let png = include_bytes!("../../../tests/fixtures/terrain/terrarium.png");
        let world = [step[0], 0.0, 0.0, -step[1], corner[0] + 0.5 * step[0], corner[1] + 29.5 * step[1]];
        let terrain = among(&[("a.png", png), ("a.pgw", world.map(|number| number.to_string()).join("\n").as_bytes())]).unwrap();
        prop_assert_eq!(terrain.cell, step);
        prop_assert!((0..2).all(|axis| (terrain.origin[axis] - corner[axis]).abs() < 1e-6));
    }

    #[test]
    fn a_damaged_mask_gives_a_whole_terrain_or_an_error(from_end in 1..400usize, byte: u8) {
        let mut file = include_bytes!("../../../tests/fixtures/terrain/mask.tif").to_vec();
        let at = file.len() - from_end;
        file[at] = byte;
        if let Ok(terrain) = among(&[("mask.tif", &file)]) {
            prop_assert_eq!(terrain.heights.len(), (terrain.size[0] * terrain.size[1]) as usize);
        }
    }
}
