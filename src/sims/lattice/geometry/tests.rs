//! Solids from bodies, meshes, pictures and volumes.

use glam::{uvec3, vec3};

use super::*;
use crate::formats::npy::Array;
use crate::formats::png::Picture;
use crate::formats::stl::{self, Triangle};
use crate::scene::Scene;

/// `keys` go in the table `geometry`.
fn geometry(size: [u32; 3], keys: &str, file: Option<(&str, &[u8])>) -> Result<Geometry> {
    let folder = tempfile::tempdir().unwrap();
    let mut scene = Scene::parse(&format!("simulation = 'lattice'\ngeometry = {{ {keys} }}"), folder.path()).unwrap();
    if let Some((name, bytes)) = file {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        scene.set("geometry.file", folder.path().join(name).to_str().unwrap()).unwrap();
    }
    let (shapes, size) = (Shapes::read(&scene.settings), UVec3::from(size));
    let source = Source::read(&shapes, Some(size).filter(|size| size.x != 64), size, &|_| Ok(()))?;
    let size = source.size().unwrap_or(size);
    Geometry::new(source, size, shapes, &[])
}

fn volume(geometry: &Geometry) -> f64 {
    (geometry.solids.cells() - geometry.fluid_cells) as f64
}

/// A box whose sides are each cut into squares of two triangles.
fn brick(low: Vec3, high: Vec3, cuts: u32) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for (side, square) in (0..6).flat_map(|side| (0..cuts * cuts).map(move |square| (side, square))) {
        let corner = |i: u32, j: u32| {
            let (mut share, [u, v]) =
                (Vec3::splat((side % 2) as f32), [1 + side % 2, 2 - side % 2].map(|turn| (side / 2 + turn) % 3));
            (share[u], share[v]) = ((square % cuts + i) as f32 / cuts as f32, (square / cuts + j) as f32 / cuts as f32);
            low + share * (high - low)
        };
        triangles.extend([[corner(0, 0), corner(0, 1), corner(1, 1)], [corner(0, 0), corner(1, 1), corner(1, 0)]]);
    }
    triangles
}

fn mesh(triangles: &[Triangle], keys: &str) -> Result<Geometry> {
    geometry([41, 40, 40], keys, Some(("body.stl", &stl::tests::binary(triangles))))
}

#[test]
fn bodies_have_their_volumes_and_a_wing_raises_its_nose() {
    let pi = std::f64::consts::PI;
    for (size, keys, expected) in [
        ([50, 45, 40], "body = 'sphere', scale = 0.5", pi / 6.0 * 8000.0),
        ([50, 40, 40], "body = 'cylinder', scale = 0.5, span = 0.5", pi * 100.0 * 20.0),
        ([300, 200, 1], "body = 'wing', naca = 12, scale = 1, angle = 20", 0.685 * 0.12 * 200.0 * 200.0),
        ([40, 30, 20], "body = 'pack', scale = 0.3, porosity = 0.35", 0.65 * 24_000.0),
    ] {
        let found = volume(&geometry(size, keys, None).unwrap());
        assert!((found / expected - 1.0).abs() < 0.02, "{keys}: {found} and {expected}");
    }
    for (size, nose) in [([40, 40, 1], uvec3(12, 27, 0)), ([40, 3, 40], uvec3(12, 1, 27))] {
        let plate = geometry(size, "body = 'plate', scale = 0.8, angle = 45", None).unwrap().solids;
        assert!(plate.at(plate.index(nose)));
    }
}

#[test]
fn a_mesh_fills_the_same_cells_with_holes_flipped_triangles_or_overlapping_parts() {
    let (whole, turned) =
        (brick(Vec3::splat(100.0), vec3(108.0, 104.0, 104.0), 6), "scale = 0.6, angle = 20, yaw = 30, roll = 10");
    let clean = mesh(&whole, turned).unwrap();
    assert!(
        (volume(&clean) / (24.0 * 12.0 * 12.0) - 1.0).abs() < 0.01 && clean.notices.is_empty(),
        "{:?}",
        clean.notices
    );

    let holed: Vec<Triangle> =
        whole.iter().copied().enumerate().filter(|(index, _)| index % 41 != 7).map(|(_, corners)| corners).collect();
    let flipped: Vec<Triangle> = whole
        .iter()
        .enumerate()
        .map(|(index, &[a, b, c])| if index % 9 == 0 { [b, a, c] } else { [a, b, c] })
        .collect();
    let parts = [
        brick(Vec3::splat(100.0), vec3(106.0, 104.0, 104.0), 1),
        brick(vec3(103.0, 101.0, 101.0), vec3(105.0, 103.0, 103.0), 1),
        brick(vec3(105.5, 100.0, 100.0), vec3(108.0, 104.0, 104.0), 1),
    ];
    for (name, triangles) in [("holed", &holed), ("flipped", &flipped), ("parts", &parts.concat())] {
        let found = mesh(triangles, turned).unwrap();
        let differing: u32 =
            found.solids.words.iter().zip(&clean.solids.words).map(|(a, b)| (a ^ b).count_ones()).sum();
        assert!(differing < 10, "{name}: {differing} cells differ");
        assert_eq!(found.notices.iter().any(|notice| notice.contains("holes")), name == "holed");
    }
}

#[test]
fn a_mesh_has_the_area_of_its_shadow_along_each_axis() {
    let found = mesh(&brick(Vec3::ZERO, vec3(4.0, 2.0, 1.0), 1), "scale = 0.4, along = 0.512").unwrap();
    assert_eq!(found.obstacle.unwrap().areas, [8.0 * 4.0, 16.0 * 4.0, 16.0 * 8.0]);
}

#[test]
fn a_thin_sheet_keeps_a_layer_and_an_open_surface_is_refused() {
    let sheet = brick(Vec3::ZERO, vec3(1.0, 1.0, 1e-3), 1);
    assert_eq!(volume(&mesh(&sheet, "scale = 0.5, along = 0.512").unwrap()), 400.0);
    assert!(mesh(&sheet[8..10], "angle = 30").is_err_and(|error| error.to_string().contains("open surface")));
}

#[test]
fn raw_npy_and_png_files_put_a_cell_in_the_same_place() {
    let is_solid = |index: usize| index == 1 + 4 * 2;
    let raw: Vec<u8> = (0..12).map(|index| if is_solid(index) { 0 } else { 255 }).collect();
    let (mut npy, mut png) = (Vec::new(), Vec::new());
    Array { shape: vec![3, 4], values: raw.iter().map(|&byte| f32::from(byte)).collect() }.encode(&mut npy).unwrap();
    Picture { size: [4, 3], pixels: raw.chunks(4).rev().flatten().map(|&grey| [grey.max(60); 4]).collect() }
        .encode(&mut png)
        .unwrap();
    let grey: Vec<u8> = (0..12).map(|index| if is_solid(index) { 200 } else { 10 + index as u8 }).collect();
    for (size, keys, name, bytes) in [
        ([64; 3], "", "scan2_4x3x1_u8.raw", &raw),
        ([4, 3, 1], "", "scan.RAW", &raw),
        ([64; 3], "", "scan.npy", &npy),
        ([64; 3], "", "mask.png", &png),
        ([4, 3, 1], "threshold = 90, solid = 'bright'", "grey.raw", &grey),
    ] {
        let found = geometry(size, keys, Some((name, bytes))).unwrap();
        assert_eq!(*found.solids, Solids::from_fn(uvec3(4, 3, 1), is_solid), "{name}");
        assert_eq!(found.notices.len(), usize::from(keys.is_empty()), "only a guess is stated: {name}");
    }
    assert_eq!(volume(&geometry([8, 6, 5], "", Some(("mask.png", &png))).unwrap()), 20.0);
    assert!(geometry([4, 3, 1], "", Some(("grey.raw", &grey))).unwrap().notices[0].contains("from 10 to 200"));
    for (size, cure) in [([64; 3], "Set size"), ([3, 1, 1], "4 bytes a cell")] {
        assert!(
            geometry(size, "", Some(("scan.raw", &raw))).is_err_and(|error| error.to_string().contains(cure)),
            "{cure}"
        );
    }
}

#[test]
fn labels_and_grey_values_are_split_and_the_notice_says_how() {
    // A quarter of the cells are pores.
    let scan = |pore: fn(u8) -> u8, grain: fn(u8) -> u8| -> Vec<u8> {
        (0..240).map(|cell| if cell % 4 == 0 { pore(cell) } else { grain(cell) }).collect()
    };
    let grey = scan(|cell| 40 + cell % 39, |cell| 150 + cell % 39);
    for (bytes, keys, porosity, notice) in [
        (scan(|_| 1, |_| 2), "", 0.25, "2 for solid and 1 for fluid"),
        (scan(|_| 1, |cell| 2 + cell % 2), "", 0.25, "2 or 3 for solid and 1 for fluid"),
        (scan(|cell| 1 + cell / 120, |_| 0), "", 0.25, "0 for solid and 1 or 2 for fluid"),
        (scan(|_| 0, |_| 1), "", 0.75, "set geometry.solid = \"bright\""),
        (scan(|_| 0, |_| 1), "solid = 'bright'", 0.25, "1 for solid and 0 for fluid"),
        (scan(|_| 1, |_| 1), "", 1.0, "none for solid"),
        (grey.clone(), "", 0.25, "those above 78 are taken as solid"),
        (grey.clone(), "threshold = 100", 0.75, "those up to 100"),
        (grey, "solid = 'dark'", 0.75, "those up to 78"),
    ] {
        let found = geometry([6, 8, 5], keys, Some(("scan.raw", &bytes))).unwrap();
        assert!(found.porosity() == porosity && found.notices[0].contains(notice), "{notice}: {:?}", found.notices);
    }
}

proptest::proptest! {
    #![proptest_config(crate::gpu::testing::seeded(64))]
    #[test]
    fn two_peaks_are_told_apart_at_any_scale(pores in 20..220u8, offset in -1e4..1e4f32, scale in 0.01..1e3f32) {
        let value = |cell: u8| offset + scale * (f32::from(cell % 17) + if cell < pores { 0.0 } else { 60.0 });
        let mut npy = Vec::new();
        Array { shape: vec![5, 8, 6], values: (0..240).map(value).collect() }.encode(&mut npy).unwrap();
        let found = geometry([6, 8, 5], "", Some(("scan.npy", &npy))).unwrap();
        proptest::prop_assert_eq!(found.fluid_cells, u64::from(pores));
    }
}

#[test]
#[cfg_attr(not(shoal_data), ignore = "needs the reference data: set SHOAL_DATA")]
fn the_reference_files_have_their_stated_volumes() {
    let open = |name: &str| {
        let bytes = crate::formats::reference_file(&format!("lattice/{name}"));
        (geometry([64, 150, 150], "scale = 0.4", Some((name.rsplit('/').next().unwrap(), &bytes))).unwrap(), bytes)
    };
    assert!((open("fiberform_100x100x100_u8.raw").0.porosity() - 0.83286).abs() < 1e-5);
    for (name, expected) in
        [("cube_ascii", 8.0), ("cube_binary_solid_header", 8.0), ("star_ascii", 1.4166), ("star_binary", 1.4166)]
    {
        let (found, bytes) = open(&format!("stl/{name}.stl"));
        let corners = stl::decode(&bytes).unwrap().concat();
        let [low, high] = [Vec3::min, Vec3::max].map(|pick| corners.iter().copied().reduce(pick).unwrap());
        let (cell, area) =
            (f64::from((high - low).max_element()) / 60.0, expected / f64::from((high - low).min_element()));
        // A flat body's thickness is a whole number of cells.
        assert!(
            (volume(&found) * cell.powi(3) - expected).abs() <= area * cell && found.notices.is_empty(),
            "{name}: {}",
            volume(&found) * cell.powi(3)
        );
    }
}
