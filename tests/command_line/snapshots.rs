//! A snapshot can be mailed to a class, and one from the first release still opens.

use super::Folder;

impl Folder {
    fn copy_in(&self, fixture: &str) {
        let from = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture);
        std::fs::copy(&from, self.path(from.file_name().unwrap().to_str().unwrap())).unwrap();
    }
}

#[test]
fn a_snapshot_goes_on_the_same_without_its_files_and_can_be_passed_on_again() {
    let (teacher, student) = (Folder::new(), Folder::new());
    teacher.write_terrain("maps/coast.asc", |x, _| 0.5 * x - 5.5);
    teacher.copy_in("terrain/feet_prj.prj");
    std::fs::rename(teacher.path("feet_prj.prj"), teacher.path("maps/coast.prj")).unwrap();
    teacher.write("tide.csv", "time,level\n0,0\n60,0.5");
    teacher.write(
        "class/bay.toml",
        "simulation = 'water'\nterrain.file = '../maps/coast.asc'\ninitial.level = 0\nboundary.west.level = '../tide.csv'",
    );
    let (unbroken, _) = teacher.summary_and_warnings("class/bay.toml --steps 60");
    teacher.shoal("run class/bay.toml --steps 20 --snapshot bay.shoal");
    std::fs::copy(teacher.path("bay.shoal"), student.path("mailed.shoal")).unwrap();
    drop(teacher);

    student.shoal("run mailed.shoal --steps 20 --snapshot again.shoal --out o");
    let (mailed, _) = student.summary_and_warnings("again.shoal --steps 20");
    assert_eq!(mailed, unbroken);
    student.shoal("run o/scene.toml --steps 1");
}

#[test]
fn a_terrain_that_has_changed_does_not_change_its_snapshot() {
    let folder = Folder::new();
    folder.write_terrain("t.asc", |x, _| 0.5 * x - 5.5);
    folder.shoal("run t.asc --until 20 --snapshot a.shoal");
    let (before, _) = folder.summary_and_warnings("a.shoal --until 40");
    folder.write("t.asc", &folder.text("t.asc").replace("cellsize 10", "cellsize 20"));
    let (after, warnings) = folder.summary_and_warnings("a.shoal --until 40");
    assert!(after == before && warnings.contains("t.asc has changed"), "{warnings}");
}

#[test]
fn a_snapshot_of_a_coast_carries_the_spectra_that_its_list_names() {
    let folder = Folder::new();
    folder.write("case/list.txt", "FILELIST\n600 1 spectra/storm.txt");
    folder.write("case/spectra/storm.txt", "Hm0 = 1.5\nfp = 0.125\nmainang = 270");
    folder.shoal("run coast --steps 2 --set terrain.resolution=24 --set waves.kind=table --set waves.file=case/list.txt --snapshot a.shoal");
    let (with_files, _) = folder.summary_and_warnings("a.shoal --steps 2");
    std::fs::remove_dir_all(folder.path("case")).unwrap();
    assert_eq!(folder.summary_and_warnings("a.shoal --steps 2").0, with_files);
}

/// Never change these snapshots. The first release saved each after 30 steps of rain, reading every unit as a metre.
#[test]
fn a_snapshot_of_format_1_keeps_its_bed_though_its_terrain_is_now_read_correctly() {
    let folder = Folder::new();
    let files = [
        "feet-format-1.shoal",
        "terrain/feet_xy_feet_z.tif",
        "placed-format-1.shoal",
        "terrain/tfw.tif",
        "terrain/tfw.tfw",
    ];
    files.into_iter().for_each(|file| folder.copy_in(file));
    let (summary, warnings) = folder.summary_and_warnings("feet-format-1.shoal --steps 5 --out o");
    assert!(warnings.contains("a cell size of 10") && warnings.contains("own bed"), "{warnings}");
    assert!(folder.array("o/bed.npy").1.iter().all(|bed| (200.0..=376.0).contains(bed)));
    assert!(summary["budget"]["unexplained"].as_f64().unwrap().abs() < 1e-4 * summary["volume"].as_f64().unwrap());

    // Its gauge stands on a picture whose world file was not read.
    let (summary, warnings) = folder.summary_and_warnings("placed-format-1.shoal --steps 5");
    assert!(summary["steps"] == 35 && summary["g1"].is_number() && !warnings.contains("snapshot"), "{warnings}");

    folder.copy_in("clipped-format-1.shoal");
    folder.write_terrain("clipped.asc", |x, _| if (6.0..18.0).contains(&x) { 220.0 - x } else { -9999.0 });
    let (summary, warnings) = folder.summary_and_warnings("clipped-format-1.shoal --steps 5");
    assert!(warnings.contains("part of the model"), "{warnings}");
    assert!(summary["budget"]["unexplained"].as_f64().unwrap().abs() < 1e-4 * summary["volume"].as_f64().unwrap());
}

#[test]
fn a_snapshot_of_format_1_stays_flat_though_its_terrain_would_now_be_on_a_sphere() {
    let folder = Folder::new();
    folder.copy_in("clipped-format-1.shoal");
    let heading = "ncols 24\nnrows 24\nxllcorner 10\nyllcorner 40\ncellsize 1\n";
    folder.write("clipped.asc", &format!("{heading}{}", "200 ".repeat(24 * 24)));
    folder.write("clipped.prj", "EPSG:4326");
    for (opened, is_on_sphere) in [("clipped.asc", true), ("clipped-format-1.shoal", false)] {
        let (_, warnings) = folder.summary_and_warnings(&format!("{opened} --steps 1"));
        assert_eq!(warnings.contains("solved on a sphere"), is_on_sphere, "{warnings}");
    }
}
