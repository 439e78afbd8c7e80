use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use tiff::encoder::{Compression, TiffEncoder, colortype};
use tiff::tags::Tag;

use super::{Options, Terrain, Unit, range};
use crate::Result;
use crate::formats::{npy, reference_file, text};
use crate::gpu::testing::seeded;

const ESRI: &str = "ncols 3\nnrows 2\nxllcorner 500\nyllcorner 700\ncellsize 10\nNODATA_value -1\n4 5 6.5\n1 2 3\n";
const XYZ: &str = "505 705 1\n515 705 2\n525 705 3\n505 715 4\n515 715 5\n525 715 6.5\n";
const UTM: [u16; 12] = [1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32633];

/// Reads a file that has no others beside it.
fn decode(bytes: &[u8], options: &Options) -> Result<Terrain> {
    super::read_files(&BTreeMap::from([(PathBuf::from("grid"), bytes.to_vec())]), &["grid".into()], options)
}

fn is_terrain(start: &[u8]) -> bool {
    super::is_terrain(Path::new("grid"), start)
}

fn open(file: impl AsRef<[u8]>) -> Terrain {
    assert!(is_terrain(file.as_ref()), "{}", text(file.as_ref()));
    decode(file.as_ref(), &Options::default()).unwrap_or_else(|error| panic!("{error}\n{}", text(file.as_ref())))
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    decode(file.as_ref(), &Options::default()).unwrap_err().to_string()
}

fn says(terrain: &Terrain, words: &str) -> bool {
    terrain.notices.iter().any(|notice| notice.contains(words))
}

#[track_caller]
fn assert_near(found: [f64; 2], expected: [f64; 2], tolerance: f64) {
    assert!((0..2).all(|axis| (found[axis] - expected[axis]).abs() <= tolerance), "{found:?} is not {expected:?}");
}

fn esri(size: [u32; 2], [x, y]: [f64; 2], step: f64, values: &str) -> String {
    format!("ncols {}\nnrows {}\nxllcorner {x}\nyllcorner {y}\ncellsize {step}\n{values}", size[0], size[1])
}

/// Three by two cells with 7 for no data.
fn tiff(keys: &[u16], tags: &[(Tag, &[f64])]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(Compression::Lzw);
    let mut image = encoder.new_image::<colortype::GrayI16>(3, 2).unwrap();
    image.encoder().write_tag(Tag::GeoKeyDirectoryTag, keys).unwrap();
    image.encoder().write_tag(Tag::GdalNodata, "7").unwrap();
    for &(tag, values) in tags {
        image.encoder().write_tag(tag, values).unwrap();
    }
    image.write_data(&[40, 50, 60, 10, 20, 30]).unwrap();
    file.into_inner()
}

fn placed_tiff(keys: &[u16], [west, north]: [f64; 2], step: f64) -> Vec<u8> {
    let tie = [0.0, 0.0, 0.0, west, north, 0.0];
    tiff(keys, &[(Tag::ModelPixelScaleTag, &[step, step, 0.0]), (Tag::ModelTiepointTag, &tie)])
}

fn picture(colour: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 2);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

fn array(shape: &[usize], values: &[f32]) -> Vec<u8> {
    let mut file = Vec::new();
    npy::Array { shape: shape.to_vec(), values: values.to_vec() }.encode(&mut file).unwrap();
    file
}

fn map_of(terrain: &Terrain) -> Vec<u8> {
    let mut file = Vec::new();
    terrain.encode_geotiff(&terrain.heights, &mut file).unwrap();
    file
}

#[test]
fn every_way_of_writing_a_grid_as_text_gives_the_same_terrain() {
    let expected = Terrain {
        origin: [500.0, 700.0],
        ..Terrain::from_heights([3, 2], [10.0; 2], vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.5])
    };
    for file in [
        ESRI,
        &format!("\u{feff}My valley in 2020\r\n\r\n{}", ESRI.to_uppercase().replace('\n', "\r\n").replace(' ', "\t")),
        &ESRI.replace('\n', "\r"),
        &ESRI.replace(' ', ","),
        &ESRI.replace(' ', ";").replace('.', ","),
        "ncols 3\nnrows 2\nxllcenter 505\nyllcenter 705\ndx 10,0\ndy 10\n4 5\n6,5 1\n\n2 3",
        "3 mx\n2 my\n505 xlower\n705 ylower\n10 10 cellsize\n9999 nodata_value\n4\n5\n6.5\n1\n2\n3\n",
        XYZ,
        "Survey\nx;y;z\n525;715;6,5\n505;705;1\n515;715;5\n525;705;3\n505;715;4\n515;705;2\n",
        "id,Northing,Easting,z\n0,705,505,1\n1,715,505,4\n2,705,515,2\n3,715,515,5\n4,705,525,3\n5,715,525,6.5\n",
    ] {
        assert_eq!(Terrain { notices: vec![], ..open(file) }, expected, "{file}");
    }
}

#[test]
fn damaged_text_is_reported_with_its_line() {
    let points: String = (0..36).map(|i| format!("{} {} 1\n", i % 6 * 10, i / 6 * 10)).collect();
    for (file, cause) in [
        (ESRI.replace("6.5", "6.S"), "line 7: \"6.S\""),
        (ESRI.replace("4 5", "4"), "line 7: the header promises 3 x 2 = 6 values, and the file has 5"),
        (format!("{ESRI}7 8 9\n"), "line 9: the header promises"),
        (ESRI.replace("cellsize", "celsize"), "ends at line 4 without cellsize"),
        (ESRI.replace("cellsize 10", "cellsize 0"), "line 5"),
        (ESRI.replace("nrows 2", "nrows -2"), "line 2"),
        (ESRI.replace("nrows 2", "nrows 2e18"), "line 1: the header promises"),
        (esri([1, 1], [0.0; 2], 1.0, "-9999"), "every cell"),
        (XYZ.replace("515 715", "515 7l5"), "line 5"),
        (points.replace("30 20 ", "34 20 "), "line 16: (34, 20) is off the grid"),
        (points.replace("30 20 ", "30000 20 "), "on line 16"),
        (format!("{XYZ}505 705 9\n"), "line 7: the cell at (505, 705) already has"),
        ((0..30).map(|i| format!("{i} {} 1\n", i * 7)).collect(), "on one line"),
        (format!("fid elevation easting\n{XYZ}"), "headed fid, elevation, easting"),
        ("0 1\n2 3\n".into(), "three columns"),
        ("PK\x03\x04".into(), "archive is damaged"),
        ("1 2 3 4 5 6 7 8\n".repeat(200), "could be points or the rows of a grid"),
    ] {
        let message = refusal(&file);
        assert!(message.contains(cause), "{file:?}: {message}");
    }
}

#[test]
fn scenes_are_not_terrain() {
    for file in ["", "format = 1\n1 2 3\n", "# 1 2 3\n[boids]\ncount = 3\n", "size = [\n1, 2, 3\n]\n", "vertex 1 2 3"] {
        assert!(!is_terrain(file.as_bytes()), "{file}");
    }
}

#[test]
fn degrees_are_told_from_metres_and_measured_at_their_latitude() {
    let map = esri([2, 2], [10.0, 59.99], 0.01, "0 100 200 300");
    assert_near(open(&map).cell, [558.0, 1114.1], 0.1);
    assert!(says(&open(&map), "taken as degrees") && !says(&open(&map), "flat grid"));
    let forced = decode(map.as_bytes(), &Options { unit: Some(Unit::METRE), ..Options::default() }).unwrap();
    assert_eq!((forced.cell, forced.notices), ([0.01; 2], vec![]));

    assert_eq!(open(esri([2, 2], [0.0; 2], 0.014, "0 0.1 0.1 0.1")).cell, [0.014; 2]);
    assert_eq!(open(esri([2, 2], [-1.0; 2], 0.5, "0 0.1 0.1 0.1")).cell, [0.5; 2]);
    assert!(says(&open(esri([2, 2], [5.0, 52.0], 0.001, "1 1 1 1")), "taken as degrees"));
    assert!(says(&open("lat,lon,z\n40,0,1\n60,0,2\n40,5,3\n60,5,4\n"), "40.0 degrees of latitude"));
    assert!(decode(ESRI.as_bytes(), &Options { unit: Some(Unit::Degree), ..Options::default() }).is_err());
}

#[test]
fn gaps_become_sea_or_take_the_nearest_height() {
    let coast = open(esri([3, 3], [0.0; 2], 10.0, "-9999 1 900\n-9999 50 900\n-9999 3 900"));
    assert_eq!([coast.heights[0], coast.heights[3], coast.heights[6]], [1.0; 3]);
    assert!(says(&coast, "3 of the 9 cells") && says(&coast, "sea"));

    let inland = open(esri([3, 2], [0.0; 2], 10.0, "NODATA_value 0\n0 0 300\n0 0 200"));
    assert_eq!(inland.heights, [200.0, 200.0, 200.0, 300.0, 300.0, 300.0]);
    assert!(says(&inland, "4 of the 6 cells") && says(&inland, "outside the model"));

    for file in [XYZ.replace("515 715 5\n", ""), XYZ.replace("715 5", "715 NaN"), XYZ.replace("715 5", "715 -9999")] {
        assert!(says(&open(file), "1 of the 6 cells"));
    }
}

#[test]
fn a_geotiff_lies_where_its_tags_say() {
    let terrain = open(placed_tiff(&UTM, [500.0, 720.0], 10.0));
    assert_eq!((terrain.origin, terrain.cell), ([500.0, 700.0], [10.0; 2]));
    assert_eq!(terrain.heights, [10.0, 20.0, 30.0, 40.0, 50.0, 60.0]);
    assert_eq!(open(map_of(&terrain)), terrain);

    let by_centre = open(placed_tiff(&[1, 1, 0, 2, 1024, 0, 1, 1, 1025, 0, 1, 2], [505.0, 715.0], 10.0));
    assert_eq!((by_centre.origin, open(map_of(&by_centre)).origin), (terrain.origin, terrain.origin));

    let mut matrix = [10.0, 0.0, 0.0, 500.0, 0.0, 10.0, 0.0, 700.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
    let south_up = open(tiff(&UTM, &[(Tag::ModelTransformationTag, &matrix)]));
    assert_eq!((south_up.origin, south_up.heights[0]), (terrain.origin, 40.0));
    matrix[1] = 1.0;
    assert!(refusal(tiff(&UTM, &[(Tag::ModelTransformationTag, &matrix)])).contains("rotated"));
    assert!(says(&open(tiff(&UTM, &[])), "no cell size"));
}

#[test]
fn feet_and_web_mercator_become_metres_on_the_ground() {
    let feet = open(placed_tiff(&[1, 1, 0, 3, 1024, 0, 1, 1, 3076, 0, 1, 9002, 4099, 0, 1, 9002], [0.0; 2], 10.0));
    assert_eq!((feet.cell, feet.step, feet.heights[0]), ([3.048; 2], [10.0; 2], 3.048));
    assert_eq!(open(map_of(&feet)).heights, feet.heights);

    let at_60_north = open(placed_tiff(&[1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 3857], [0.0, 8_399_748.0], 10.0));
    assert_near(at_60_north.cell, [5.0; 2], 1e-3);
}

#[test]
fn a_picture_spans_the_height_range_with_north_at_the_top() {
    use png::{BitDepth, ColorType};
    let options = Options { cell_size: Some(2.0), height_range: Some([100.0, 110.0]), ..Options::default() };
    for file in [
        picture(ColorType::Grayscale, BitDepth::Eight, &[0, 51, 102, 255]),
        picture(ColorType::Grayscale, BitDepth::Sixteen, &[0, 0, 51, 51, 102, 102, 255, 255]),
        picture(ColorType::Rgb, BitDepth::Eight, &[[0; 3], [51; 3], [102; 3], [255; 3]].concat()),
    ] {
        let expected = Terrain::from_heights([2, 2], [2.0; 2], vec![104.0, 110.0, 100.0, 102.0]);
        assert_eq!(decode(&file, &options), Ok(expected));
        assert!(says(&open(&file), "terrain.height_range") && says(&open(&file), "terrain.cell_size"));
    }
    let with_a_hole = picture(ColorType::GrayscaleAlpha, BitDepth::Eight, &[9, 0, 9, 255, 9, 255, 9, 255]);
    assert!(says(&open(with_a_hole), "1 of the 4 cells"));
}

#[test]
fn an_array_comes_through_bit_for_bit() {
    let values = [-0.0, 0.1, f32::MIN_POSITIVE / 2.0, -3.3, 8848.86, 1.0 / 3.0];
    for (shape, size) in [(&[2, 3][..], [3, 2]), (&[6], [6, 1]), (&[1, 6], [6, 1])] {
        let terrain = open(array(shape, &values));
        assert_eq!((terrain.size, terrain.origin), (size, [0.0; 2]));
        assert!(terrain.heights.iter().map(|height| height.to_bits()).eq(values.map(f32::to_bits)));
    }
    assert!(refusal(array(&[1, 2, 3], &values)).contains("(ny, nx)"));
    assert!(refusal(array(&[0, 3], &[])).contains("empty"));
}

#[test]
fn a_header_that_promises_too_much_is_refused() {
    let mut file = Vec::new();
    png::Encoder::new(&mut file, 16000, 16000).write_header().unwrap().write_chunk(png::chunk::IDAT, &[0]).unwrap();
    assert!(refusal(file).contains("cannot fit"));

    let mut file = placed_tiff(&UTM, [0.0; 2], 1.0);
    let width = file.windows(12).position(|entry| entry == [0, 1, 4, 0, 1, 0, 0, 0, 3, 0, 0, 0]).unwrap();
    file[width + 11] = 4;
    assert!(refusal(file).contains("need more than"));
}

#[test]
fn resampling_averages_down_and_interpolates_up() {
    let terrain = Terrain::from_heights([3, 1], [2.0; 2], vec![0.0, 3.0, 9.0]);
    let coarse = terrain.resampled([2, 1]);
    assert_eq!((&coarse.heights[..], coarse.cell), (&[1.0, 7.0][..], [3.0, 2.0]));
    assert!(says(&coarse, "resampled"));
    assert_eq!(terrain.resampled([6, 2]).heights, [[0.0, 0.75, 2.25, 4.5, 7.5, 9.0]; 2].concat());
    assert_eq!(terrain.resampled([3, 1]), terrain);
}

fn open_reference(name: &str, options: Options, size: [u32; 2], heights: [f64; 2], gaps: usize) -> Terrain {
    let file = reference_file(name);
    assert!(is_terrain(&file));
    let terrain = decode(&file, &options).unwrap();
    assert_eq!(terrain.size, size);
    assert_near(range(&terrain.heights).map(f64::from), heights, 1e-3 * (heights[1] - heights[0]));
    assert!(if gaps == 0 { !says(&terrain, "no data") } else { says(&terrain, &format!("{gaps} of the")) });

    let map = open(map_of(&terrain));
    assert_eq!((&map.heights, &map.projection, map.step), (&terrain.heights, &terrain.projection, terrain.step));
    assert_near(map.origin, terrain.origin, 1e-9);
    terrain
}

#[test]
#[cfg_attr(not(shoal_data), ignore = "needs the reference data: set SHOAL_DATA")]
fn the_reference_terrains_open() {
    let auto = Options::default();
    let runout = open_reference("terrain/pre_runout_DEM.asc", auto, [80, 122], [189.028, 582.385], 122);
    assert_eq!((runout.cell, runout.origin), ([10.0; 2], [361015.59563119, 70223.434086869]));
    assert_eq!(runout.heights[121 * 80], 479.9628);

    let luxembourg = open_reference("terrain/elev.tif", auto, [95, 90], [141.0, 547.0], 3942);
    assert_near(luxembourg.origin, [5.741667, 49.441667], 1e-6);
    assert_near(luxembourg.cell, [599.7, 926.9], 0.1);
    assert!(!says(&luxembourg, "sea"));

    let island = open_reference("terrain/eu_dem_v11.tif", auto, [384, 192], [0.0, 1061.0], 56162);
    assert_near(island.step, [1.0 / 480.0; 2], 1e-9);
    assert!(island.heights.iter().filter(|&&height| height < 1.0).count() > 56000, "{:?}", island.notices);

    let options = Options { cell_size: Some(92.8), height_range: Some([454.0, 4810.0]), ..auto };
    assert_eq!(open_reference("terrain/alps-montblanc.png", options, [647; 2], [454.0, 4810.0], 0).cell, [92.8; 2]);

    let okushiri = open_reference("terrain/MO01.xyz", auto, [90, 276], [-34.47, 50.0], 0);
    assert_near(okushiri.cell, [20.4, 27.4], 0.1);
    assert_eq!(okushiri.heights[..2], [-32.06, -31.63]);
}

#[test]
#[cfg_attr(not(shoal_data), ignore = "needs the reference data: set SHOAL_DATA")]
fn the_monai_tank_is_in_metres_with_or_without_its_headings() {
    let name = "water/monai/Benchmark_2_Bathymetry.txt";
    let options = Options { positive_down: Some(true), ..Options::default() };
    let tank = open_reference(name, options, [393, 244], [-0.13535, 0.125], 0);
    assert_near(tank.cell, [0.014; 2], 1e-12);
    assert_near(tank.origin, [-0.007; 2], 1e-12);
    assert_eq!(tank.heights[0], -0.13535);
    assert_eq!(open(text(&reference_file(name)).split_once('\n').unwrap().1).cell, tank.cell);
}

fn any_terrain() -> impl Strategy<Value = Terrain> {
    [2..9u32, 1..9u32].prop_flat_map(|size| {
        prop::collection::vec(-500.0..500f32, (size[0] * size[1]) as usize)
            .prop_map(move |heights| Terrain::from_heights(size, [2.0; 2], heights))
    })
}

proptest! {
    #![proptest_config(seeded(256))]
    #[test]
    fn points_in_any_order_and_maps_come_back(terrain in any_terrain(), order: u64) {
        let nx = terrain.size[0] as usize;
        let row = |(cell, height)| format!("{} {} {height}\n", cell % nx * 2 + 1, cell / nx * 2 + 1);
        let mut rows: Vec<_> = crate::gpu::testing::random_words(order).zip(terrain.heights.iter().enumerate().map(row)).collect();
        rows.sort();
        let points: String = rows.into_iter().map(|(_, row)| row).collect();
        for file in [points.into_bytes(), map_of(&terrain)] {
            prop_assert_eq!(&Terrain { notices: vec![], ..open(file) }, &terrain);
        }
    }

    #[test]
    fn resampling_keeps_the_range_and_coarsening_keeps_the_volume(terrain in any_terrain(), size in [1..12u32, 1..12u32]) {
        let resampled = terrain.resampled(size);
        let ([low, high], [new_low, new_high]) = (range(&terrain.heights), range(&resampled.heights));
        prop_assert!(low <= new_low && new_high <= high);
        let volume = |of: &Terrain| of.heights.iter().map(|&height| f64::from(height)).sum::<f64>() * of.cell[0] * of.cell[1];
        if size[0] <= terrain.size[0] && size[1] <= terrain.size[1] {
            prop_assert!((volume(&resampled) - volume(&terrain)).abs() < 0.01);
        }
    }
}

proptest! {
    #![proptest_config(seeded(8192))]
    #[test]
    fn a_damaged_file_gives_a_whole_terrain_or_an_error(format in 0..5usize, at: prop::sample::Index, byte: u8, cut: bool) {
        let mut file = match format {
            0 => ESRI.into(),
            1 => XYZ.into(),
            2 => placed_tiff(&UTM, [500.0, 720.0], 10.0),
            3 => map_of(&open(ESRI)),
            _ => picture(png::ColorType::Grayscale, png::BitDepth::Eight, &[0, 1, 2, 3]),
        };
        let at = at.index(file.len());
        if cut { file.truncate(at) } else { file[at] = byte }
        if let Ok(terrain) = decode(&file, &Options::default()) {
            prop_assert_eq!(terrain.heights.len(), (terrain.size[0] * terrain.size[1]) as usize);
            prop_assert!(terrain.heights.iter().all(|height| height.is_finite()));
            prop_assert!(terrain.cell.iter().all(|&side| side > 0.0 && side.is_finite()));
        }
    }
}
