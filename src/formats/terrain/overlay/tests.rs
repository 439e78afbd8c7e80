//! Pictures and outlines land where GDAL and PROJ put them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::UVec2;
use proptest::prelude::*;

use super::super::system::System;
use super::super::{Options, Projection, read_files};
use super::*;
use crate::Result;
use crate::formats::png::Picture;
use crate::gpu::testing::seeded;
use crate::platform::Disk;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// 40 by 30 cells of 10 m in UTM zone 32, from (500000, 5099700).
fn valley() -> Terrain {
    read_files(&Disk, &[fixture("terrain/alpha.tif")], &Options::default()).unwrap()
}

fn named(text: &str) -> Projection {
    Projection::naming(&System::from_text(text).unwrap()).unwrap()
}

fn in_memory<const COUNT: usize>(files: [(&str, &[u8]); COUNT]) -> BTreeMap<PathBuf, Vec<u8>> {
    files.map(|(name, bytes)| (name.into(), bytes.to_vec())).into()
}

fn png(size: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let pixels = (0..size[0] * size[1]).map(|index| pixel(index % size[0], index / size[0])).collect();
    let mut bytes = Vec::new();
    Picture { size, pixels }.encode(&mut bytes).unwrap();
    bytes
}

/// The pixel that lies at a place, which is given in shares of the terrain.
fn colour_at(image: &DrapedImage, place: DVec2) -> [u8; 4] {
    let ([low, high], size) = (image.corners, UVec2::from(image.size));
    let shares = (place - low) / (high - low);
    let pixel = (shares * size.as_dvec2()).as_uvec2().min(size - 1);
    if is_within_unit_square(shares) { image.pixels[(pixel.y * size.x + pixel.x) as usize] } else { [0; 4] }
}

const BRITISH_GRID: &str = r#"PROJCS["British_National_Grid",GEOGCS["GCS_OSGB_1936",DATUM["D_OSGB_1936",SPHEROID["Airy_1830",6377563.396,299.3249646]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",400000.0],PARAMETER["False_Northing",-100000.0],PARAMETER["Central_Meridian",-2.0],PARAMETER["Scale_Factor",0.9996012717],PARAMETER["Latitude_Of_Origin",49.0],UNIT["Meter",1.0]]"#;
const WEB_MERCATOR: &str = r#"PROJCS["WGS_1984_Web_Mercator_Auxiliary_Sphere",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Mercator_Auxiliary_Sphere"],PARAMETER["False_Easting",0.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",0.0],PARAMETER["Standard_Parallel_1",0.0],PARAMETER["Auxiliary_Sphere_Type",0.0],UNIT["Meter",1.0]]"#;

#[test]
fn coordinates_are_converted_as_proj_converts_them() {
    // The coordinates are from `gdaltransform`. The last number is the miss that is allowed, in the system's unit. It is
    // larger where a country's old datum has several published shifts.
    let cases = [
        ("EPSG:27700", [-1.08, 53.96], [460462.0, 451937.6], 0.2),
        (BRITISH_GRID, [-1.08, 53.96], [460462.0, 451937.6], 0.2),
        ("EPSG:3857", [10.2, 60.1], [1135458.8, 8422035.5], 0.2),
        (WEB_MERCATOR, [10.2, 60.1], [1135458.8, 8422035.5], 0.2),
        ("EPSG:28992", [5.1, 52.1], [135321.2, 456900.4], 0.2),
        ("EPSG:2056", [7.44, 46.95], [2600104.1, 1199879.6], 0.2),
        ("EPSG:2154", [2.3, 48.9], [648681.8, 6866893.7], 0.2),
        ("EPSG:3035", [21.0, 52.2], [5069785.4, 3288963.3], 0.2),
        ("EPSG:7855", [145.0, -37.8], [323920.6, 5814491.0], 0.2),
        ("EPSG:27572", [2.3, 48.9], [597322.0, 2433525.5], 0.2),
        ("EPSG:3413", [-50.0, 70.0], [-190690.5, -2179601.9], 0.2),
        ("EPSG:2193", [174.8, -41.3], [1750697.5, 5426376.6], 0.2),
        ("EPSG:2258", [-106.6, 35.1], [1535729.2, 1491871.3], 0.2),
        ("EPSG:31467", [9.2, 48.8], [3514768.5, 5406965.4], 2.0),
        ("EPSG:26715", [-93.2, 44.9], [484225.9, 4971646.3], 10.0),
        ("EPSG:5514", [14.4, 50.1], [-744125.9, -1041424.3], 15.0),
    ];
    for (system, degrees, expected, allowed) in cases {
        let conversion = Conversion::between(&Crs::wgs_84(), &Crs::of(&named(system), expected.into()).unwrap());
        let found = conversion.apply(degrees.into()).unwrap();
        assert!(found.distance(expected.into()) < allowed, "{system}: {found} for {expected:?}");
        assert!(conversion.reversed().apply(found).unwrap().distance(degrees.into()) < 1e-6, "{system}");
        assert_eq!(conversion.warning("It"), None, "{system}");
    }
    let unlisted = Crs::of(&named(&BRITISH_GRID.replace("400000.0", "123456.0")), DVec2::splat(4e5)).unwrap();
    assert!(Conversion::between(&Crs::wgs_84(), &unlisted).warning("It").unwrap().contains("datum"));
}

#[test]
fn true_north_leans_towards_the_pole_of_a_projection() {
    let at = |system, origin| Terrain { projection: named(system), origin, ..valley() }.north();
    assert!(at("EPSG:3413", [-200.0 + 1e6, -150.0]).abs_diff_eq(DVec2::NEG_X, 1e-6));
    // Three degrees east of a zone's meridian, at 46 degrees north, the grid is turned by 3 sin(46) degrees.
    assert!((at("EPSG:32632", [732_100.0, 5_098_300.0]).to_angle().to_degrees() - 92.159).abs() < 0.005);
    assert_eq!(Terrain::from_heights([1, 1], [1.0; 2], vec![0.0]).north(), DVec2::Y);
}

/// GDAL warped each of these from one picture, whose red and green give the easting and the northing in zone 32. That
/// picture has pixels of 8 m, and covers x from 499900 to 500300 and y from 5099750 to 5100102.
#[test]
fn a_picture_in_any_system_and_format_lies_where_gdal_put_it() {
    let terrain = valley();
    let cases = [
        ("plain.jpg", 1.0, ""),
        ("degrees_alpha.tif", 1.0, ""),
        ("europe_jpeg_mask.tif", 1.5, ""),
        ("spelt_out_planar.tif", 1.0, ""),
        ("palette_point.tif", 1.5, ""),
        ("swiss.png", 1.0, ""),
        ("web.png", 1.0, "web.png names no coordinate system, and is taken to be in Web Mercator (EPSG:3857)."),
    ];
    for (name, allowed, notice) in cases {
        let mut notices = Vec::new();
        let image = read_image(&Disk, &fixture(&format!("town/{name}")), &terrain, &mut notices).unwrap().unwrap();
        assert_eq!(notices.concat(), notice, "{name}");
        let mut misses = Vec::new();
        for place in (0..100 * 100).map(|k| (DVec2::new(f64::from(k % 100), f64::from(k / 100)) + 0.5) / 100.0) {
            let (pixel, expected) = (colour_at(&image, place), terrain.coordinates_at(place));
            let inside = (500_300.0 - expected.x).min(expected.y - 5_099_750.0);
            assert!(inside.abs() < 20.0 || pixel[3] == if inside > 0.0 { 255 } else { 0 }, "{name} at {expected}");
            let shown =
                DVec2::new(499_900.0, 5_099_750.0) + DVec2::new(pixel[0].into(), pixel[1].into()) * 400.0 / 255.0;
            misses.extend((inside > 20.0).then_some(shown - expected));
        }
        let mean = misses.iter().sum::<DVec2>() / misses.len() as f64;
        assert!(mean.length() < allowed && misses.iter().all(|miss| miss.length() < 40.0), "{name}: {mean}");
    }
}

#[test]
fn a_picture_may_be_turned_or_reach_across_the_date_line() {
    let quarters = png([64, 64], |x, y| [if x < 32 { 0 } else { 255 }, if y < 32 { 0 } else { 255 }, 0, 255]);
    // Its columns run north and its rows run east.
    let files = in_memory([("a.png", &quarters), ("a.pgw", b"0\n4.6875\n6.25\n0\n500003.125\n5099702.34375")]);
    let image = read_image(&files, "a.png".as_ref(), &valley(), &mut Vec::new()).unwrap().unwrap();
    assert_eq!(colour_at(&image, DVec2::new(0.47, 0.53)), [255, 0, 0, 255]);
    assert_eq!(colour_at(&image, DVec2::new(0.53, 0.47)), [0, 255, 0, 255]);

    let globe = png([360, 180], |x, _| [(x.abs_diff(180)) as u8, u8::from(x < 180) * 255, 0, 255]);
    let files = in_memory([("a.png", &globe), ("a.pgw", b"1\n0\n0\n-1\n-179.5\n89.5")]);
    let pacific = Terrain {
        origin: [131.0, -30.0],
        step: [3.0, 2.0],
        is_in_degrees: true,
        projection: Projection::wgs_84(),
        ..valley()
    };
    let image = read_image(&files, "a.png".as_ref(), &pacific, &mut Vec::new()).unwrap().unwrap();
    for longitude in (131..251).map(|degree| f64::from(degree) + 0.5) {
        let [red, green, ..] = colour_at(&image, pacific.shares_at(DVec2::new(longitude, 0.0)));
        assert!((f64::from(red) - longitude.min(360.0 - longitude)).abs() < 1.0, "{red} at {longitude}");
        assert_eq!(green > 127, longitude > 180.0, "at {longitude}");
    }
}

#[test]
fn a_picture_without_coordinates_is_stretched_upright_and_one_elsewhere_is_warned_of() {
    let (terrain, jpeg) = (valley(), std::fs::read(fixture("town/plain.jpg")).unwrap());
    // The red grows to the right of the stored picture, and the green towards its top.
    for (orientation, in_south_east) in [(1, [true, false]), (3, [false, true]), (6, [true, true]), (8, [false, false])]
    {
        let exif = [
            &b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..],
            &[orientation, 0, 0, 0, 0, 0, 0],
        ];
        let (files, mut notices) = (in_memory([("a.jpg", &[&jpeg[..2], &exif.concat(), &jpeg[2..]].concat())]), vec![]);
        let image = read_image(&files, "a.jpg".as_ref(), &terrain, &mut notices).unwrap().unwrap();
        let [red, green, ..] = colour_at(&image, DVec2::new(0.9, 0.1));
        assert_eq!([red > 127, green > 127], in_south_east, "{orientation}");
        assert!(notices[0].starts_with("a.jpg has no coordinates, so it is stretched"), "{notices:?}");
    }
    let (files, mut notices) = (in_memory([("a.jpg", &jpeg), ("a.jgw", b"1\n0\n0\n-1\n7000\n9000")]), vec![]);
    assert_eq!(read_image(&files, "a.jpg".as_ref(), &terrain, &mut notices), Ok(None));
    assert!(
        notices[0].contains("lies off the terrain") && notices[0].contains("x from 6999.5 to 7049.5"),
        "{notices:?}"
    );

    let mut huge = jpeg.clone();
    let frame = huge.windows(2).position(|marker| marker == b"\xff\xc0").unwrap();
    huge[frame + 5..frame + 9].fill(0xf0);
    for (bytes, cause) in [(&jpeg[..jpeg.len() - 200], "damaged"), (&huge, "cannot hold"), (b"GIF89a", "a GIF picture")]
    {
        let error = read_image(&in_memory([("a.jpg", bytes)]), "a.jpg".as_ref(), &terrain, &mut notices).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

/// A house of 20 by 30 m, whose south-west corner is 100 m east and north of the valley's.
const IN_DEGREES: &str = "[[[9.00129265669,46.05177431023],[9.00155118803,46.05177430701],[9.00155119559,46.05204431488],[9.00129266299,46.05204431810],[9.00129265669,46.05177431023]]]";
const IN_METRES: &str = "[[[500100,5099800,7],[500120,5099800,7],[500120,5099830,7],[500100,5099830,7]]]";

fn feature(properties: &str, kind: &str, coordinates: &str) -> String {
    format!(
        r#"{{"type":"Feature","properties":{properties},"geometry":{{"type":"{kind}","coordinates":{coordinates}}}}}"#
    )
}

fn collection(features: &[String]) -> String {
    format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(","))
}

fn outlines(text: &str, terrain: &Terrain) -> Result<(Vec<Outline>, String)> {
    let mut notices = Vec::new();
    let outlines =
        read_outlines(&in_memory([("a.geojson", text.as_bytes())]), "a.geojson".as_ref(), terrain, &mut notices)?;
    Ok((outlines, notices.concat()))
}

#[test]
fn every_way_of_writing_a_house_gives_the_same_outline() {
    let house = feature("null", "Polygon", IN_DEGREES);
    let with_system = |name: &str, house: &str| {
        format!(r#"{{"crs":{{"type":"name","properties":{{"name":"{name}"}}}},"features":[{house}]}}"#)
    };
    for text in [
        collection(std::slice::from_ref(&house)),
        format!("\u{feff}\u{1e}{house}\r\n"),
        format!(r#"{{"type":"MultiPolygon","coordinates":[{IN_DEGREES}]}}"#),
        feature(r#"{"building":"yes"}"#, "LineString", &IN_DEGREES[1..IN_DEGREES.len() - 1]),
        feature("{}", "Polygon", IN_METRES),
        with_system("urn:ogc:def:crs:OGC:1.3:CRS84", &house),
        with_system("urn:ogc:def:crs:EPSG::32632", &feature("{}", "Polygon", IN_METRES)),
    ] {
        let (found, notices) = outlines(&text, &valley()).unwrap();
        let [Outline { walls, corners: [low, high], .. }] = &found[..] else { panic!("{text}: {found:?}") };
        assert!(low.distance(DVec2::splat(100.0)) + high.distance(DVec2::new(120.0, 130.0)) < 1e-3, "{text}");
        assert_eq!((walls.len(), &*notices), (4, ""), "{text}");
    }
}

#[test]
fn an_export_of_a_whole_map_gives_its_buildings_with_their_heights() {
    let tags = [
        (r#""height":"12,5 m""#, Some(12.5)),
        (r#""HEIGHT":9"#, Some(9.0)),
        (r#""height":"10'6\"""#, Some(3.2004)),
        (r#""height":"40 ft""#, Some(12.192)),
        (r#""height":-1,"building:levels":"4""#, Some(12.0)),
        (r#""height":"tall""#, None),
    ];
    let mut features =
        tags.map(|(tag, _)| feature(&format!(r#"{{"building":"house",{tag}}}"#), "Polygon", IN_DEGREES)).to_vec();
    features.extend([
        feature(r#"{"landuse":"meadow","building":null}"#, "Polygon", IN_DEGREES),
        feature(r#"{"building":"no"}"#, "Polygon", IN_DEGREES),
        feature(r#"{"building":"yes"}"#, "Point", "[9.001,46.052]"),
        feature(r#"{"building":"yes"}"#, "Polygon", &IN_DEGREES.replace("9.00", "9.10")),
    ]);
    let (found, notice) = outlines(&collection(&features), &valley()).unwrap();
    assert_eq!(
        found.iter().map(|own| own.height.map(|height| height as f32)).collect::<Vec<_>>(),
        tags.map(|tag| tag.1)
    );
    assert!(notice.ends_with("terrain: 6; off it: 1; features that are not outlines of buildings: 3."), "{notice}");
}

#[test]
fn outlines_that_cannot_be_used_are_explained() {
    let house = feature("{}", "Polygon", IN_DEGREES);
    let unplaced = Terrain { projection: Projection::default(), ..valley() };
    assert!(outlines(&house, &unplaced).unwrap_err().to_string().contains("Put a .prj file beside the terrain"));
    let swapped = feature("{}", "Polygon", "[[[46.0517,9.0012],[46.0518,9.0012],[46.0518,9.0013]]]");
    assert!(outlines(&swapped, &valley()).unwrap().1.ends_with("Put x or the longitude first."));
    for (text, cause) in [
        (&house[..60], "line 1"),
        ("<?xml version='1.0'?><osm/>", "XML"),
        (r#"{"version":0.6,"elements":[]}"#, "Overpass"),
        (&collection(&[house.clone(), feature("{}", "Polygon", "[[1,2]]")]), "feature number 2"),
        (&collection(&[]), "no outline"),
    ] {
        let error = outlines(text, &valley()).unwrap_err().to_string();
        assert!(error.starts_with("a.geojson: ") && error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(64))]
    #[test]
    fn any_outline_keeps_its_corners(corners in prop::collection::btree_set((0..400u32, 0..300u32), 3..12)) {
        let points: Vec<[u32; 2]> = corners.iter().map(|&(x, y)| [500_000 + x, 5_099_700 + y]).collect();
        let terrain = Terrain { origin: [500_000.0, 5_099_700.0], ..Terrain::from_heights([1, 1], [400.0, 300.0], vec![0.0]) };
        let (found, _) = outlines(&feature("{}", "Polygon", &format!("[{points:?}]")), &terrain).unwrap();
        let starts = found[0].walls.iter().map(|[start, _]| start.round().as_uvec2());
        prop_assert!(starts.eq(corners.into_iter().map(UVec2::from)));
    }
}
