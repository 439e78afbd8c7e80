//! The formats that people download, and joining and cropping them.
//!
//! The fixtures were written by GDAL and the NetCDF library. Most hold the same valley of 40 x 30 cells of 10 m.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;

use super::{Options, Terrain, excerpts, is_terrain, overview, range, read_files};
use crate::Result;
use crate::gpu::testing::{random_words, seeded};

type Folder = BTreeMap<PathBuf, Vec<u8>>;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/terrain").join(name)).unwrap()
}

fn folder(files: &[(&str, &[u8])]) -> Folder {
    files.iter().map(|(name, bytes)| (name.into(), bytes.to_vec())).collect()
}

/// Reads every file of a folder as a tile.
fn join(folder: &Folder, crop: Option<[[f64; 2]; 2]>) -> Result<Terrain> {
    read_files(folder, &folder.keys().cloned().collect::<Vec<_>>(), &Options { crop, ..Options::default() })
}

fn read(name: &str, bytes: &[u8], crop: Option<[[f64; 2]; 2]>) -> Result<Terrain> {
    assert!(is_terrain(Path::new(name), bytes), "{name}");
    join(&folder(&[(name, bytes)]), crop)
}

fn open(name: &str) -> Terrain {
    read(name, &fixture(name), None).unwrap()
}

fn says(terrain: &Terrain, words: &str) -> bool {
    terrain.notices.iter().any(|notice| notice.contains(words))
}

#[track_caller]
fn assert_lies_at(terrain: &Terrain, origin: [f64; 2], step: f64) {
    let is_near =
        |axis: usize| (terrain.origin[axis] - origin[axis]).abs() < 1e-7 && (terrain.step[axis] - step).abs() < 1e-9;
    assert!(is_near(0) && is_near(1), "{:?} {:?}", terrain.origin, terrain.step);
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

/// An ESRI grid whose heights are a function of the cells' centres.
fn esri([nx, ny]: [u32; 2], [x, y]: [f64; 2], step: f64, height: impl Fn(f64, f64) -> f64) -> Vec<u8> {
    let centre = |cell: u32| (f64::from(cell) + 0.5) * step;
    let cells = (0..ny).rev().flat_map(|row| (0..nx).map(move |column| (column, row)));
    let values: Vec<String> =
        cells.map(|(column, row)| height(x + centre(column), y + centre(row)).to_string()).collect();
    format!("ncols {nx}\nnrows {ny}\nxllcorner {x}\nyllcorner {y}\ncellsize {step}\n{}", values.join(" ")).into()
}

#[test]
fn every_format_gives_the_same_valley_whole_and_cropped() {
    let valley = open("tfw.tif").heights;
    let part: Vec<f32> = valley.chunks(40).skip(7).take(18).flat_map(|row| &row[13..35]).copied().collect();
    let names = "zstd.tif planar_zstd.tif surfer.grd surfer6.grd surfer7.grd packed.nc gmt_flat.nc quarters.zip";
    for name in names.split(' ') {
        let whole = open(name);
        assert_eq!((whole.size, whole.cell, &whole.heights), ([40, 30], [10.0; 2], &valley), "{name}");
        assert_lies_at(&whole, [500_000.0, 5_099_700.0], 10.0);
        let cropped = read(name, &fixture(name), Some([[500_350.0, 5_099_770.0], [500_130.0, 5_099_950.0]])).unwrap();
        assert_eq!((cropped.size, &cropped.heights), ([22, 18], &part), "{name}");
        assert_lies_at(&cropped, [500_130.0, 5_099_770.0], 10.0);
    }
    assert_eq!(open("grass.asc").heights, valley);
    assert!(open("two_bands.tif").heights.iter().map(|height| height + 400.0).eq(valley));
    assert_eq!(read("valley.tif.gz", &gzip(&fixture("zstd.tif")), None), Ok(open("zstd.tif")));
    assert_eq!(open("packed.nc").projection.code(), Some(32632));
    assert!(says(&open("two_bands.tif"), "2 bands") && says(&open("packed.nc"), "depth is taken"));
    assert!(says(&open("sparse.tif"), "480 of the 1200") && says(&open("alpha.tif"), "64 of the 1200"));
}

#[test]
fn gebco_etopo_and_srtm_lie_at_their_longitudes_and_latitudes() {
    for name in ["gebco.nc", "etopo3.nc"] {
        let sea = open(name);
        assert_eq!((sea.size, range(&sea.heights), sea.is_in_degrees), ([40, 30], [-2500.0, 1400.0], true));
        assert_lies_at(&sea, [-10.0 - 0.5 / 240.0, 40.0 - 0.5 / 240.0], 1.0 / 240.0);
    }
    assert_eq!(open("tiles.zip").heights, open("gebco.nc").heights);

    let tile = |first: i16| -> Vec<u8> {
        (0..9).flat_map(|cell| (first + cell % 3 + 100 * (cell / 3)).to_be_bytes()).collect()
    };
    let joined = join(&folder(&[("S17E179.hgt", &tile(-5)), ("s17w180.SRTMGL1.HGT", &tile(-3))]), None).unwrap();
    assert_eq!((joined.size, &joined.heights[..6]), ([5, 3], &[195.0, 196.0, 197.0, 198.0, 199.0, 95.0][..]));
    assert_lies_at(&joined, [178.75, -17.25], 0.5);
    let alps = read("N46E010.hgt.gz", &fixture("N46E010.hgt.gz"), Some([[10.2, 46.1], [10.3, 46.15]])).unwrap();
    assert_eq!(alps.size, [121, 61]);
    assert_lies_at(&alps, [10.2 - 0.5 / 1200.0, 46.1 - 0.5 / 1200.0], 1.0 / 1200.0);
}

#[test]
fn a_crop_crosses_the_date_line_and_the_prime_meridian_however_the_file_counts() {
    let height = |longitude: f64, latitude: f64| 10.0 * longitude.rem_euclid(360.0) + latitude;
    for west in [-180.0, 0.0, 20.0] {
        let globe = esri([720, 8], [west, -2.0], 0.5, height);
        for ([from, to], start) in [
            ([170.0, -170.0], 170.0),
            ([170.0, 190.0], 170.0),
            ([-170.0, -190.0], -190.0),
            ([-10.0, 10.0], -10.0),
            ([350.0, 10.0], 350.0),
        ] {
            let files = folder(&[("globe.asc", &globe), ("globe.prj", b"EPSG:4326")]);
            let options = Options { crop: Some([[from, -1.0], [to, 1.0]]), ..Options::default() };
            let ocean = read_files(&files, &["globe.asc".into()], &options).unwrap();
            assert_lies_at(&ocean, [start, -1.0], 0.5);
            let expected = read("part.asc", &esri([40, 4], [start, -1.0], 0.5, height), None).unwrap();
            assert_eq!((ocean.heights, ocean.is_in_degrees), (expected.heights, true), "{west}: {from} to {to}");
        }
    }

    for (first, limit, origin) in [(179.0, 180.0, 178.75), (359.0, 360.0, -1.25)] {
        let longitude = |cell: u32| {
            let x = first + 0.5 * f64::from(cell % 5);
            if x > limit { x - 360.0 } else { x }
        };
        let points: String =
            (0..10).map(|cell| format!("{} {} {cell}\n", longitude(cell), 0.5 * f64::from(cell / 5))).collect();
        let island = read("island.xyz", points.as_bytes(), None).unwrap();
        assert!(island.is_in_degrees && island.heights.iter().copied().eq((0..10u8).map(f32::from)));
        assert_lies_at(&island, [origin, -0.25], 0.5);
    }
}

#[test]
fn scattered_soundings_are_gridded_whatever_their_order() {
    let bed = open("soundings.xyz");
    assert!(says(&bed, "400 points are not on a grid") && bed.cell == [20.0; 2] && bed.gaps.is_empty());
    for (cell, &height) in bed.heights.iter().enumerate() {
        let [column, row] = [cell % bed.size[0] as usize, cell / bed.size[0] as usize];
        let exact = (bed.origin[0] + 20.0 * (column as f64 + 0.5) - 500_000.0) / 50.0 - 15.0;
        // The soundings are rounded to centimetres, and the outermost cells lie outside their outline.
        let is_inside = [column, row].iter().all(|place| (5..45).contains(place));
        assert!((f64::from(height) - exact).abs() < if is_inside { 0.006 } else { 2.0 }, "{column}, {row}: {height}");
    }

    let text = String::from_utf8(fixture("soundings.xyz")).unwrap();
    let reversed: Vec<&str> = text.lines().rev().collect();
    assert_eq!(read("soundings.xyz", reversed.join("\n").as_bytes(), None), Ok(bed));
    let options = Options { cell_size: Some(125.0), ..Options::default() };
    let coarse = read_files(&folder(&[("s", text.as_bytes())]), &["s".into()], &options).unwrap();
    assert!(coarse.size == [8; 2] && !says(&coarse, "is not used"));
    let mistyped = text.replace("500311.83", "50031.83");
    assert!(read("s", mistyped.as_bytes(), None).unwrap_err().to_string().contains("line 3"));
}

#[test]
fn a_plain_matrix_and_a_grass_grid_start_in_the_north() {
    let rows = |label: fn(u32) -> String| {
        (0..3).map(|y| format!("{}{y}0,{y}1,{y}2,{y}3,{y}4,{y}5,{y}6,{y}7\n", label(y))).collect::<String>()
    };
    let plain = rows(|_| String::new());
    let labelled = format!(",0,1,2,3,4,5,6,7\n{}", rows(|y| format!("{y},")));
    let grass = format!(
        "north: 46:00:03N\nsouth: 46N\neast: 10W\nwest: 10:00:08W\nrows: 3\ncols: 8\n{}",
        plain.replace(',', " ")
    );
    for file in [&plain, &labelled, &grass] {
        let grid = read("grid.txt", file.as_bytes(), None).unwrap();
        assert_eq!((grid.size, grid.heights[0], grid.heights[23]), ([8, 3], 20.0, 7.0), "{file}");
    }
    let without_corner = read("grid.txt", plain.replacen("00", "NaN", 1).as_bytes(), None).unwrap();
    assert!(without_corner.size == [8, 3] && says(&without_corner, "1 of the 24"));
    let with_a_gap = read("grid.txt", grass.replace("13", "*").as_bytes(), None).unwrap();
    assert!(with_a_gap.is_in_degrees && says(&with_a_gap, "1 of the 24"));
    assert_lies_at(&with_a_gap, [-10.0 - 8.0 / 3600.0, 46.0], 1.0 / 3600.0);
    let cropped = read("grid.txt", plain.as_bytes(), Some([[2.0, 1.0], [4.0, 9.0]])).unwrap();
    assert!(says(&cropped, "lies outside the terrain"));
    assert_eq!((cropped.origin, cropped.heights), ([2.0, 1.0], vec![12.0, 13.0, 2.0, 3.0]));
}

#[test]
fn what_cannot_be_read_joined_or_cropped_is_refused_with_its_cause() {
    let grid = |origin, step| esri([2, 2], origin, step, |x, _| x);
    let (west, nc, zip) = (grid([500.0, 0.0], 10.0), fixture("gebco.nc"), fixture("tiles.zip"));
    let mut boasting_gzip = gzip(&random_words(1).take(300_000).flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    boasting_gzip.last_chunk_mut::<4>().unwrap().clone_from(&(1025u32 << 20).to_le_bytes());
    let stated_length = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    let zip_stating = |length: u32| [&zip[..stated_length], &length.to_le_bytes(), &zip[stated_length + 4..]].concat();
    let far_crop = Some([[0.0; 2], [9.0; 2]]);
    for (files, crop, cause) in [
        (folder(&[("a", &west), ("b", &grid([520.0, 0.0], 20.0))]), None, "b has cells of 20 by 20"),
        (folder(&[("a", &west), ("b", &grid([525.0, 0.0], 10.0))]), None, "do not line up"),
        (folder(&[("a", &west), ("b", &grid([1e9, 1e9], 10.0))]), None, "at most 268435456"),
        (folder(&[("a", &nc), ("b", &fixture("zstd.tif"))]), None, "different coordinate systems"),
        (folder(&[("a", &west), ("b", &fixture("tfw.tif"))]), None, "unless both have coordinates"),
        (folder(&[("a", &west)]), far_crop, "which has x from 500 to 520 and y from 0 to 20"),
        (folder(&[("a", &nc[..nc.len() / 2])]), None, "NetCDF file is damaged"),
        (folder(&[("a", &fixture("etopo3.nc")[..3000])]), None, "NetCDF file is damaged"),
        (folder(&[("a", &fixture("surfer7.grd")[..3000])]), None, "cut short"),
        (folder(&[("a", &fixture("lerc.tif"))]), None, "LERC"),
        (folder(&[("a", &zip[..3000])]), None, "archive is damaged"),
        (folder(&[("a", &zip_stating(100))]), None, "archive is damaged"),
        (folder(&[("a", &zip_stating(2 << 30))]), None, "more than 1.00 GiB"),
        (folder(&[("a", &boasting_gzip)]), None, "more than 1.00 GiB"),
        (folder(&[("a", &gzip(&west)[..30])]), None, "archive is damaged"),
        (folder(&[("N46E010.hgt", &[1; 20])]), None, "this file has 20 bytes"),
        (folder(&[("alps.hgt", &[1; 18])]), None, "Give it back its name"),
    ] {
        let message = join(&files, crop).unwrap_err().to_string();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn an_excerpt_gives_the_same_terrain_as_its_file_and_no_other_part() {
    let corners = [[500_130.0, 5_099_770.0], [500_170.0, 5_099_900.0]];
    let options = Options { crop: Some(corners), ..Options::default() };
    for name in ["packed.nc", "quarters.zip", "feet_xy_feet_z.tif", "surfer.grd"] {
        let (files, paths) = (folder(&[(name, &fixture(name))]), [PathBuf::from(name)]);
        let whole = join(&files, None).unwrap();
        let crop = Some(corners.map(|[x, y]| [x - 500_000.0 + whole.origin[0], y - 5_099_700.0 + whole.origin[1]]));
        let copies = excerpts(&files, &paths, &Options { crop, ..options }, 0).unwrap();
        assert_eq!(join(&copies, crop).unwrap(), join(&files, crop).unwrap(), "{name}");
        assert!(join(&copies, None).unwrap_err().to_string().contains("holds only the part"));
        assert!(excerpts(&files, &paths, &options, 1 << 20).unwrap().is_empty());
    }
}

proptest! {
    #![proptest_config(seeded(64))]
    #[test]
    fn tiles_that_are_joined_and_cropped_equal_that_part_of_the_whole(
        cut in [1..9u32, 1..7u32], overlap in 0..2u32, one in [0..9u32, 0..7u32], other in [0..9u32, 0..7u32],
    ) {
        let at = |cell: [u32; 2]| cell.map(|cell| 1000.0 + 5.0 * f64::from(cell));
        let part = |start: [u32; 2], end: [u32; 2]| esri([end[0] - start[0], end[1] - start[1]], at(start), 5.0, |x, y| x + y / 2000.0);
        let [x, y] = cut;
        let tiles = [part(cut, [9, 7]), part([0, 0], [x + overlap, y + overlap]), part([x, 0], [9, y]), part([0, y], [x, 7])];
        let files: Folder = (0..).zip(tiles).map(|(number, tile)| (format!("{number}.asc").into(), tile)).collect();
        let (start, end) = ([0, 1].map(|axis| one[axis].min(other[axis])), [0, 1].map(|axis| one[axis].max(other[axis]) + 1));
        let joined = join(&files, Some([at(end), at(start)])).unwrap();
        let expected = read("part.asc", &part(start, end), None).unwrap();
        prop_assert_eq!(Terrain { notices: vec![], ..joined }, Terrain { notices: vec![], ..expected });
    }
}

#[test]
fn an_overview_has_evenly_spaced_cells_of_the_terrain_in_every_format() {
    let names = ["gebco.nc", "etopo3.nc", "gmt_flat.nc", "zstd.tif", "planar_zstd.tif", "two_bands.tif", "tfw.tif"];
    for name in names.into_iter().chain(["quarters.zip", "surfer.grd", "N46E010.hgt.gz"]) {
        let (files, paths) = (folder(&[(name, &fixture(name))]), [PathBuf::from(name)]);
        let whole = join(&files, None).unwrap();
        let at = |shares: [f64; 2]| {
            [0, 1].map(|axis| whole.origin[axis] + shares[axis] * whole.step[axis] * f64::from(whole.size[axis]))
        };
        for (crop, most_across) in [(None, 7), (Some([at([0.13, 0.2]), at([0.81, 0.93])]), 10)] {
            let terrain = join(&files, crop).unwrap();
            let seen = overview(&files, &paths, &Options { crop, ..Options::default() }, most_across).unwrap();
            let stride = terrain.size[0].max(terrain.size[1]).div_ceil(most_across) as usize;
            let [columns, rows] =
                terrain.size.map(|count| ((count as usize - 1) % stride / 2..count as usize).step_by(stride));
            let cells = rows.flat_map(|y| columns.clone().map(move |x| y * terrain.size[0] as usize + x));
            assert_eq!(seen.coarse.heights, cells.map(|cell| terrain.heights[cell]).collect::<Vec<_>>(), "{name}");
            assert_eq!((seen.size, seen.coarse.origin), (terrain.size, terrain.origin), "{name}");
            let width = |terrain: &Terrain| terrain.cell[0] * f64::from(terrain.size[0]);
            assert!((width(&seen.coarse) / width(&terrain) - 1.0).abs() < 1e-12, "{name}");
        }
    }
}

#[test]
fn an_overview_of_a_masked_grid_has_its_gaps() {
    let (files, paths) = (folder(&[("mask.tif", &fixture("mask.tif"))]), [PathBuf::from("mask.tif")]);
    let seen = overview(&files, &paths, &Options::default(), 20).unwrap();
    assert!(
        says(&seen.coarse, "In a sample of one cell in 4, 16 of the 300 cells have no data"),
        "{:?}",
        seen.coarse.notices
    );
}

#[test]
fn a_grid_that_is_too_large_to_read_is_sampled_if_a_resolution_is_given() {
    // Two small tiles that lie far apart make a grid of 20,000 by 20,000 cells.
    let [near, far] = [0.0, 19_800.0].map(|corner| esri([200, 200], [corner; 2], 1.0, |x, _| x));
    let files = folder(&[("a.asc", &near), ("b.asc", &far)]);
    assert!(join(&files, None).unwrap_err().to_string().contains("Set terrain.crop or terrain.resolution"));
    let paths: Vec<PathBuf> = files.keys().cloned().collect();
    let terrain = read_files(&files, &paths, &Options { resolution: Some(100), ..Options::default() }).unwrap();
    assert_eq!((terrain.size, terrain.cell), ([200, 200], [100.0, 100.0]));
    assert_eq!([terrain.heights[1], terrain.heights[200 * 200 - 1]], [149.5, 19_949.5]);
    assert!(says(&terrain, "only one column and one row in 100 are read"));
}

#[test]
fn a_table_that_holds_no_terrain_is_refused_as_a_terrain_and_not_as_a_scene() {
    for (text, cause) in [("", "no row of numbers"), ("x,y,z\n", "no row of numbers"), ("x,y\n1,2\n", "three columns")]
    {
        let message = read("points.csv", text.as_bytes(), None).unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
}
