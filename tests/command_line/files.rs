//! Files from other programs: their units and sidecars, scans, and the formats that are refused by name.

use std::path::Path;

use super::{Folder, assert_refused};

fn folder_with(fixtures: &[&str]) -> Folder {
    let folder = Folder::new();
    for name in fixtures {
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
        std::fs::copy(&fixture, folder.0.path().join(fixture.file_name().unwrap())).unwrap();
    }
    folder
}

#[test]
fn the_keys_give_the_units_that_a_file_leaves_out() {
    let folder = folder_with(&["terrain/tfw.tif", "terrain/tfw.tfw"]);
    folder.shoal("run tfw.tif --steps 0 --out o --set terrain.units=feet --set terrain.height_units=centimetres");
    assert_eq!(folder.json("o/summary.json")["cell_size"], serde_json::json!([3.048, 3.048]));
    assert_eq!(folder.array("o/bed.npy").1.into_iter().reduce(f32::max), Some(3.76));
}

#[test]
fn an_output_does_not_replace_a_sidecar() {
    let folder = folder_with(&["terrain/tfw.tif", "terrain/tfw.tfw", "terrain/deg1.asc", "terrain/deg1.prj"]);
    for (terrain, sidecar) in [("tfw.tif", "tfw.tfw"), ("deg1.asc", "deg1.prj")] {
        assert_refused(
            &mut folder.command(&format!("run {terrain} --steps 0 --snapshot {sidecar}")),
            2,
            "would replace",
        );
    }
}

#[test]
fn a_tiff_stack_is_a_volume_and_not_a_terrain() {
    let folder = folder_with(&["stack.tif"]);
    folder.shoal("run stack.tif --steps 0 --out o");
    assert_eq!(folder.json("o/summary.json")["porosity"], 0.25);
    assert_eq!(folder.array("o/solid.npy").0, [24; 3]);
    assert_refused(&mut folder.command("run water --set terrain.file=stack.tif --steps 0"), 2, "a stack of 24 slices");
}

#[test]
fn a_format_that_is_not_read_is_refused_by_its_name() {
    let folder = Folder::new();
    let files: [(&str, &[u8], &str); 4] = [
        ("box.ply", b"ply\nformat ascii 1.0\nend_header\n0 0 0\n1 0 0\n", "a PLY mesh"),
        ("box.glb", b"glTF\x02\0\0\0", "a glTF mesh"),
        ("scan.mhd", b"NDims = 3\nDimSize = 2 2 2\nElementDataFile = scan.raw\n", "a MetaImage volume"),
        ("heights.xlsx", b"PK\x03\x04\0\0\0\0", "a workbook"),
    ];
    for (name, bytes, kind) in files {
        std::fs::write(folder.path(name), bytes).unwrap();
        for scene in ["", "water --set terrain.file=", "lattice --set geometry.file="] {
            assert_refused(&mut folder.command(&format!("run {scene}{name} --steps 0")), 2, kind);
        }
    }
    std::fs::write(folder.path("gebco.nc"), b"CDF\x01\0\0\0\0").unwrap();
    assert_refused(&mut folder.command("run lattice --set geometry.file=gebco.nc --steps 0"), 2, "only as a terrain");
    std::fs::write(folder.path("unknown.bin"), [7, 0, 200, 31]).unwrap();
    assert_refused(&mut folder.command("run unknown.bin --steps 0"), 2, "a binary file");
}

#[test]
fn an_obj_mesh_opens_in_the_wind_tunnel() {
    let folder = Folder::new();
    let corners: String =
        (0..8).map(|corner| format!("v {} {} {}\n", 4 * (corner / 4), 2 * (corner / 2 % 2), corner % 2)).collect();
    let faces = "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n";
    std::fs::write(folder.path("box.obj"), corners + faces).unwrap();
    folder.shoal("run box.obj --steps 0 --out o --set size=32x16x16 --set geometry.scale=0.5");
    assert_eq!(folder.array("o/solid.npy").1.iter().sum::<f32>(), 8.0 * 4.0 * 2.0);
}

#[test]
fn cropped_tiles_are_saved_in_a_scene_and_only_their_crop_travels_in_a_snapshot() {
    let folder = Folder::new();
    let tiles = [("N46E010.hgt", 500i16), ("N46E011.hgt", 700)];
    for (name, height) in tiles {
        std::fs::write(folder.path(name), height.to_be_bytes().repeat(1801 * 1801)).unwrap();
    }
    let scene = "simulation = 'water'\n[terrain]\nfile = [\n 'N46E010.hgt', # west\n 'N46E011.hgt',\n]\ncrop = [[10.995, 46.5], [11.005, 46.505]]";
    std::fs::write(folder.path("alps.toml"), scene).unwrap();
    folder.shoal("run alps.toml --steps 0 --out first --snapshot alps.shoal");
    let (shape, bed) = folder.array("first/bed.npy");
    assert_eq!((shape, bed[9], bed[10]), (vec![10, 19], 500.0, 700.0));
    folder.shoal("run first/scene.toml --steps 0 --out again");
    assert_refused(&mut folder.command("run alps.toml --steps 0 --snapshot N46E011.hgt"), 2, "would replace");

    for (name, _) in tiles {
        std::fs::remove_file(folder.path(name)).unwrap();
    }
    folder.shoal("run alps.shoal --steps 0 --out sent");
    assert!(folder.array("again/bed.npy").1 == bed && folder.array("sent/bed.npy").1 == bed);
    let snapshot = std::fs::read(folder.path("alps.shoal")).unwrap();
    assert!(snapshot.len() < 10_000, "{}", snapshot.len());
}
