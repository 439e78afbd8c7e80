//! Ordinary scenes and slips that must give the right number, or a refusal that says why not.

use serde_json::Value;

use super::{Folder, assert_refused};

const TANK: &str = "simulation = 'water'\nmanning = 0.03\ninitial.level = 1.0
    terrain = { extent = [100.0, 10.0], cell_size = 5.0 }\n";

impl Folder {
    fn summary(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.shoal(&format!("run {arguments}"))).unwrap()
    }
}

#[test]
fn a_link_runs_as_its_scene_does_with_the_same_keys() {
    let folder = Folder::new();
    let by_link = folder.summary("https://example.org/shoal/#scene=classic&count=70 --steps 3");
    assert_eq!(by_link, folder.summary("classic --set count=70 --steps 3"));
    assert_ne!(by_link, folder.summary("classic --set count=71 --steps 3"));
}

#[test]
fn a_tide_is_read_in_the_units_of_its_headings_and_a_gap_in_it_is_reported() {
    let folder = Folder::new();
    folder.write("tank.toml", &format!("{TANK}[[gauge]]\nname = 'g'\nx = 2.0\ny = 5.0"));
    folder.write("tide.csv", "Time (min),Level (cm)\n0,100\n0.5,-9999\n1,110\n");
    let run = folder.command("run tank.toml --until 60 --set boundary.west.level=tide.csv").assert().success();
    let summary: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
    assert!((summary["g"].as_f64().unwrap() - 1.1).abs() < 0.01, "{summary}");
    assert!(
        String::from_utf8_lossy(&run.get_output().stderr).contains("tide.csv: One row has no value, first on line 3")
    );
}

#[test]
fn a_gauge_that_is_named_like_another_result_does_not_replace_it() {
    let folder = Folder::new();
    folder.write("tank.toml", &format!("{TANK}[[gauge]]\nname = 'budget'\nx = 2.0\ny = 5.0"));
    let summary = folder.summary("tank.toml --steps 1");
    assert!(summary["budget"].is_object() && summary["gauge_budget"] == 1.0, "{summary}");
}

#[test]
fn a_basin_that_fills_very_deep_has_not_blown_up() {
    let folder = Folder::new();
    folder.write(
        "basin.toml",
        "simulation = 'water'\ninitial.level = 0.0\nterrain = { extent = [4000, 4000], resolution = 4 }",
    );
    let summary = folder.summary("basin.toml --until 2000 --set rain=1e6");
    let depth = summary["volume"].as_f64().unwrap() / 4000f64.powi(2);
    assert!((depth / (2000.0 / 3.6) - 1.0).abs() < 1e-4, "{summary}");
}

#[test]
fn the_strouhal_number_does_not_depend_on_how_often_the_series_is_sampled() {
    let folder = Folder::new();
    folder.write(
        "street.toml",
        "simulation = 'lattice'\nsize = [80, 32, 1]\nreynolds = 120.0\ninflow = 0.1\ninitial = 'inflow'\nsponge = 6
        boundary = { west = 'inlet', east = 'outlet' }\ngeometry = { body = 'cylinder', scale = 0.25, along = 0.25 }",
    );
    for (interval, rows) in [(10, 401), (250, 17)] {
        let summary = folder.summary(&format!("street.toml --until 4000 --out o --set series_interval={interval}"));
        assert!((summary["strouhal"].as_f64().unwrap() - 0.259).abs() < 0.002, "{summary}");
        assert_eq!(folder.table("o/series.csv").len(), 1 + rows);
    }
}

#[test]
fn a_flow_that_has_stalled_in_f16_is_not_called_converged() {
    let folder = Folder::new();
    let channel = "simulation = 'lattice'\nforce = [1e-6, 0, 0]\nviscosity = 0.5\nprecision = 'f16'\nconverge = 1e-3
        boundary = { south = 'wall', north = 'wall' }";
    folder.write("channel.toml", channel);
    assert_refused(&mut folder.command("run channel.toml --until 9000 --set size=4x48x1"), 1, "Set precision = f32");
    // In a narrow channel the push is a larger share of the speed.
    let narrow = folder.summary("channel.toml --until 9000 --set size=4x12x1");
    assert!(
        narrow["converged"] == true && (narrow["permeability"].as_f64().unwrap() / 12.0 - 1.0).abs() < 0.02,
        "{narrow}"
    );
}

#[test]
fn a_lattice_has_the_size_that_it_is_given_even_if_that_is_the_usual_one() {
    let folder = Folder::new();
    folder.shoal("run classic --set count=9 --steps 0 --screenshot mask.png --size 8x4");
    folder.write("mask.toml", "simulation = 'lattice'\ngeometry = { file = 'mask.png', solid = 'bright' }");
    for (keys, shape) in [("", [1, 4, 8]), ("--set size=64x64x64", [64; 3])] {
        folder.shoal(&format!("run mask.toml --steps 0 --out o --snapshot o/s.shoal {keys}"));
        assert_eq!(folder.array("o/velocity.npy").0[..3], shape);
    }
    // A scene that gives no size and no slabs takes its snapshot's.
    assert_eq!(folder.summary("mask.toml --set snapshot=o/s.shoal --steps 1")["steps"], 1);
}

#[test]
fn a_line_of_an_xbeach_case_that_could_be_misread_is_refused() {
    let folder = Folder::new();
    folder.write("bed.dep", "-5 -3 -1 1\n");
    let case =
        "nx = 3\nny = 0\ndx = 10\nposdwn = -1\ndepfile = bed.dep\nwbctype = stat\nHrms = 1\nVersion 2 of the beach\n";
    for (line, refusal) in
        [("zs0 0.5", "line 9: zs0 has no equals sign"), ("tstop = 1,200", "line 9: tstop = 1,200 has a comma")]
    {
        folder.write("params.txt", &format!("{case}{line}"));
        assert_refused(&mut folder.command("run params.txt --steps 0"), 2, refusal);
    }
    folder.write("params.txt", &format!("{case}zs0 0.1\nzs0 = 0,500"));
    folder.shoal("run params.txt --steps 0 --out o");
    assert!(folder.text("o/scene.toml").contains("level = 0.5"));
}

#[test]
fn an_inflow_that_is_too_fast_for_a_rock_is_named_as_the_cause() {
    let folder = Folder::new();
    folder.write(
        "rock.toml",
        "simulation = 'lattice'\nsize = [24, 12, 12]\ngeometry = { body = 'pack', porosity = 0.6 }\nconverge = 1e-2
        boundary = { west = 'inlet', east = 'outlet' }",
    );
    for (inflow, is_warned) in [(0.008, true), (0.001, false)] {
        let ran = folder.command(&format!("run rock.toml --until 5000 --set inflow={inflow}")).assert().success();
        let said = String::from_utf8_lossy(&ran.get_output().stderr);
        assert_eq!(said.contains("compresses the fluid"), is_warned, "{inflow}: {said}");
    }
    assert_refused(&mut folder.command("run rock.toml --until 500"), 1, "much faster in the pores");
}
