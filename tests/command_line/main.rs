//! The `shoal` command, as outside scripts use it.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests use files and threads")]

mod files;
mod handouts;
mod kernels;
mod manual;
mod right_numbers;
mod seas_and_gaps;
mod snapshots;
mod users_work;

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;

/// An empty folder to run in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shoal"));
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// What a command that succeeds prints.
    fn shoal(&self, arguments: &str) -> String {
        String::from_utf8(self.command(arguments).assert().success().get_output().stdout.clone()).unwrap()
    }

    fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).expect(name)
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    fn table(&self, name: &str) -> Vec<Vec<String>> {
        let reader = csv::ReaderBuilder::new().has_headers(false).from_path(self.path(name)).unwrap();
        reader.into_deserialize().map(Result::unwrap).collect()
    }

    fn array(&self, name: &str) -> (Vec<u64>, Vec<f32>) {
        let file = npyz::NpyFile::new(std::fs::File::open(self.path(name)).expect(name)).unwrap();
        (file.shape().to_vec(), file.into_vec().unwrap())
    }
}

fn assert_refused(command: &mut Command, status: i32, expected: &str) {
    let output = command.assert().code(status).get_output().clone();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains(expected) && !message.contains("panicked"), "{command:?}: {message}");
}

#[test]
fn a_run_writes_its_results_and_a_scene_that_repeats_it() {
    let folder = Folder::new();
    let printed = folder.shoal("run classic --set count=301 --set half_width=15 --until 5 --every 2 --out a/b");
    let summary = folder.json("a/b/summary.json");
    assert_eq!(serde_json::from_str::<Value>(&printed).unwrap(), summary);
    assert!(
        summary["simulation"] == "boids"
            && summary["steps"] == 25
            && summary["time"] == 5.0
            && summary["adapter"].is_string()
    );

    let series = folder.table("a/b/series.csv");
    assert_eq!(series[0], ["time", "polarization", "milling", "neighbours", "candidates"]);
    assert_eq!(series[1..].iter().map(|row| &row[0]).collect::<Vec<_>>(), ["0", "2", "4", "5"]);
    assert_eq!(series[4][1].parse::<f64>().ok(), summary["polarization"].as_f64());
    assert!(folder.json("a/b/0002/summary.json")["time"] == 4.0 && !folder.path("a/b/0003").exists());

    folder.shoal("run a/b/scene.toml --out again");
    for field in ["position.npy", "velocity.npy"] {
        assert_eq!(folder.array(&format!("a/b/{field}")).0, [301, 3]);
        assert_eq!(folder.array(&format!("a/b/{field}")), folder.array(&format!("again/{field}")));
    }
}

#[test]
fn an_initial_file_beside_its_scene_comes_back_in_its_own_order() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("scenes")).unwrap();
    std::fs::write(folder.path("scenes/two.toml"), "\u{feff}simulation = \"boids\"\r\ninitial = \"start.csv\"\r\n")
        .unwrap();
    std::fs::write(folder.path("scenes/start.csv"), "x;y;z;vx;vy;vz\r\n0;0;90;0,5;0;0\r\n0;0;-90;0;0;1\r\n").unwrap();
    folder.shoal("run scenes/two.toml --steps 0 --out start");
    assert_eq!(folder.array("start/position.npy").1, [0.0, 0.0, 90.0, 0.0, 0.0, -90.0]);
    assert!(folder.shoal("bench scenes/two.toml --sweep count=1000 --steps 1").contains("cannot be swept"));
    folder.shoal("run start/scene.toml --steps 1 --out next");
    assert_eq!(folder.array("next/position.npy").1, [0.1, 0.0, 90.0, 0.0, 0.0, -89.8]);
}

#[test]
fn water_runs_from_a_terrain_file_to_the_exact_time_with_its_gauges() {
    let folder = Folder::new();
    std::fs::write(
        folder.path("bed.asc"),
        "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\n4 5 6\n1 2 3\n",
    )
    .unwrap();
    let scene = "simulation = 'water'\nterrain.file = 'bed.asc'\ninitial.level = 4.5\n[[gauge]]\nname = '=dry'\nx = 125\ny = 215\n";
    std::fs::write(folder.path("lake.toml"), scene).unwrap();
    folder.shoal("run lake.toml --until 12.3 --every 5 --out out");
    let summary = folder.json("out/summary.json");
    assert!(
        summary["time"] == 12.3 && summary["cell_size"] == serde_json::json!([10.0, 10.0]) && summary["=dry"] == 6.0,
        "{summary}"
    );
    assert!((summary["volume"].as_f64().unwrap() - 800.0).abs() < 1e-3);
    assert_eq!(folder.array("out/bed.npy"), (vec![2, 3], vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
    assert_eq!(folder.table("out/series.csv")[0], ["time", "volume", "energy", "'=dry"]);
    assert!(folder.json("out/0002/summary.json")["time"] == 10.0 && folder.path("out/max_depth.tif").exists());

    assert!(folder.shoal("run lake.toml --steps 7").contains("\"steps\": 7"));
    folder.shoal("run out/depth.tif --steps 0 --out again");
    assert_eq!(folder.array("again/bed.npy"), folder.array("out/depth.npy"));
    for (keys, expected) in [
        ("--set boundary.west=periodic", "boundary.east must be periodic"),
        ("--set kernel=marching --set scheme=hll", "kernel = auto"),
        ("--set block_size=32", "such as 32x8"),
        ("--set terrain.resolution=60000", "largest terrain.resolution"),
        ("--set terrain.file=lake.toml", "lake.toml"),
    ] {
        assert_refused(&mut folder.command(&format!("run lake.toml --steps 1 {keys}")), 2, expected);
    }
}

#[test]
fn every_built_in_scene_runs_within_default_limits_and_draws_at_an_odd_size() {
    let folder = Folder::new();
    let scenes: Vec<Value> = serde_json::from_str(&folder.shoal("list --json")).unwrap();
    assert_eq!(scenes[0]["name"], "boids");
    for scene in scenes {
        let name = scene["name"].as_str().unwrap();
        assert!(scene["title"].as_str().is_some_and(|title| !title.is_empty()) && scene["simulation"].is_string());
        folder.shoal(&format!("run {name} --portable --steps 2 --screenshot pictures/{name}.png --size 321x203"));
        let (size, pixels) = read_png(&folder.path(&format!("pictures/{name}.png")));
        let colours: std::collections::HashSet<&[u8]> = pixels.chunks(3).collect();
        assert!(size == (321, 203) && colours.len() > 200, "{name}: {} colours", colours.len());
    }
}

fn read_png(path: &Path) -> ((u32, u32), Vec<u8>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    ((frame.width, frame.height), pixels)
}

#[test]
fn a_sweep_times_what_fits_and_says_why_the_rest_was_skipped() {
    let folder = Folder::new();
    folder.shoal("bench --portable --set half_width=20 --sweep search=naive,coherent --sweep count=100,9e6 --steps 3 --repeats 2 --render --size 64x64 --out b");
    let rows = folder.table("b/results.csv");
    assert_eq!(rows[0][..6], ["search", "count", "ms_per_step", "steps_per_second", "ms_min", "ms_max"]);
    let cell =
        |row: usize, name: &str| rows[row][rows[0].iter().position(|column| column == name).expect(name)].as_str();
    let number = |row, name| cell(row, name).parse::<f64>().unwrap();
    assert_eq!(
        [cell(1, "status"), cell(3, "status"), cell(1, "radix_sort_ms"), cell(4, "ms_per_step"), cell(4, "count")],
        ["ok", "ok", "", "", "9000000"]
    );
    assert!(cell(2, "status").contains("does not fit"));
    assert!((number(3, "ms_per_step") * number(3, "steps_per_second") - 1000.0).abs() < 0.1);
    assert!(number(3, "radix_sort_ms") > 0.0 && number(3, "splats_ms") > 0.0);
    assert!(number(3, "candidates") >= number(3, "neighbours"));

    let results = folder.json("b/results.json");
    assert!(
        results["format"] == 1
            && results["driver"].is_string()
            && results["results"][2]["ms_per_step"] == number(3, "ms_per_step")
    );
    assert!(folder.text("b/chart.svg").contains("Coherent grid"));

    folder.shoal("bench --set search=naive --set count=100 --steps 900000000 --budget 0.5 --out c");
    assert!(folder.text("c/results.csv").contains("time budget"));
}

#[test]
fn a_report_has_charts_and_tables_and_its_results_can_be_overlaid() {
    let folder = Folder::new();
    assert!(folder.shoal("report --list").contains("water-grid"));
    // The driver keeps what it compiles, which would otherwise take most of the first points' time.
    folder.shoal("bench classic --set count=1000 --sweep sort=radix,counting --steps 1 --repeats 1");
    assert!(folder.shoal("report sort --minutes 0.1 --out r").trim().ends_with("report.md"));
    let (report, results) = (folder.text("r/report.md"), folder.json("r/sort/results.json"));
    assert!(
        report.contains(results["adapter"].as_str().unwrap()) && report.contains("| 1,000 | Counting |"),
        "{report}"
    );
    let links: Vec<&str> = report.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()).collect();
    assert!(links.len() == 6 && links.iter().all(|link| folder.path("r").join(link).is_file()), "{links:?}");
    let first = &results["results"][0];
    assert!(first["workgroups"] == 8 && first["cell_keys_bytes"] == 20_000, "{first}");

    std::fs::write(folder.path("laptop.json"), include_str!("../fixtures/results-format-1.json")).unwrap();
    folder.shoal("chart r/sort laptop.json --show rate --y-scale linear --out both.svg");
    assert!(folder.text("both.svg").contains("Naive, laptop (Example GPU)"));
    folder.command("chart laptop.json --show speed").assert().code(2);
}

#[test]
fn keys_and_info_describe_the_program() {
    let folder = Folder::new();
    let keys = folder.shoal("keys boids");
    assert!(
        keys.contains("cohesion.radius (length)\n    a number from 0 to 1e6; default: 5\n")
            && keys.contains("[[obstacle]]"),
        "{keys}"
    );
    assert!(folder.shoal("info --portable").contains("count up to 4,194,303, block_size up to 256"));
}

#[test]
fn bad_input_has_status_2_and_names_the_cause() {
    let folder = Folder::new();
    std::fs::write(folder.path("bad.toml"), "simulation = \"boids\"\nserch = \"naive\"").unwrap();
    std::fs::write(folder.path("endless.toml"), "simulation = \"boids\"").unwrap();
    for (arguments, expected) in [
        ("run bad.toml --steps 1", "bad.toml: line 2: there is no key \"serch\". Did you mean \"search\"?"),
        ("bad.toml", "line 2"),
        ("run boid", "Did you mean \"boids\"?"),
        ("run missing.toml", "missing.toml"),
        ("run endless.toml", "--steps"),
        ("run classic --set count=many", "count cannot be \"many\""),
        ("run classic --set count", "KEY=VALUE"),
        ("run classic --set count=3000000000", "largest count that fits"),
        ("run classic --portable --set block_size=1024", "largest is 256"),
        ("run classic --set initial=none.csv", "none.csv"),
        ("run classic --out bad.toml/inside", "cannot make the folder"),
        ("run classic --screenshot a.jpg", ".png"),
        ("run classic --screenshot a.png --size 99999x10", "does not fit"),
        ("run classic --adapter nonesuch", "none is named"),
        ("bench --sweep count=10,x", "--sweep: count cannot be \"x\""),
        ("bench --set count=3000000000", "largest count that fits"),
        ("rn classic", "Did you mean \"run\"?"),
        ("run classic --set obstacle.x=3", "[[obstacle]]"),
        ("keys birds", "boids"),
    ] {
        assert_refused(&mut folder.command(arguments), 2, expected);
    }
}

#[test]
fn a_missing_adapter_has_status_1_and_names_the_driver() {
    for arguments in ["info", "run classic --steps 1"] {
        // A back end that this build lacks leaves no adapters.
        assert_refused(Folder::new().command(arguments).env("WGPU_BACKEND", "noop"), 1, "driver");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_window_says_so() {
    assert_refused(&mut Folder::new().command(""), 1, "no display");
}

#[test]
fn a_lesson_of_ones_own_starts_from_a_snapshot_beside_it_and_is_checked() {
    let folder = Folder::new();
    folder.shoal("lessons --copy mine");
    assert!(folder.text("mine/reynolds.toml").contains("[[step]]"));
    folder.shoal("run classic --set count=40 --set search=naive --steps 10 --snapshot mine/ten.shoal");
    folder.shoal("run mine/ten.shoal --steps 0 --out resumed");
    assert_eq!(folder.json("resumed/summary.json")["steps"], 10);

    let write = |bound: &str| {
        let step = format!("[[step]]\nsay = 'Look'\nuntil = 3\nexpect = [{{ measure = 'candidates', {bound} = 50 }}]");
        std::fs::write(folder.path("mine/own.toml"), format!("title = 'Mine'\nscene = 'ten.shoal'\n{step}")).unwrap();
    };
    write("below");
    assert!(folder.shoal("lessons --check mine/own.toml").contains("Candidates: 39.0, as expected"));
    write("above");
    folder.command("lessons --check mine/own.toml").assert().failure();

    folder.shoal("gallery pictures --only mill --quality low");
    assert_eq!(std::fs::read_dir(folder.path("pictures")).unwrap().count(), 1);
    assert!(folder.path("pictures/mill.png").is_file());
}

#[test]
fn the_key_reference_is_that_of_the_declarations() {
    let is_current = Folder::new().shoal("keys --markdown").lines().eq(include_str!("../../docs/keys.md").lines());
    assert!(is_current, "run: cargo run -- keys --markdown > docs/keys.md");
}

#[test]
fn a_file_past_a_limit_is_refused_from_its_size_or_its_header() {
    let folder = Folder::new();
    let npy_header = "{'descr': '|u1', 'fortran_order': False, 'shape': (20000, 20000), }\n";
    let npy = [b"\x93NUMPY\x01\x00", &[npy_header.len() as u8, 0][..], npy_header.as_bytes()].concat();
    let mut tiff = std::io::Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut tiff).unwrap();
    let mut tags = encoder.image_directory().unwrap();
    // The size, one strip, and one grey byte a cell.
    for (tag, value) in [(256, 20_000_u32), (257, 20_000), (273, 4096), (279, 400_000_000), (262, 1), (258, 8)] {
        tags.write_tag(tiff::tags::Tag::from_u16_exhaustive(tag), value).unwrap();
    }
    tags.finish().unwrap();
    for (name, start, length, cause) in [
        ("wide.npy", &npy[..], 500 << 20, "at most 268435456"),
        ("wide.tif", tiff.get_ref(), 500 << 20, "at most 268435456"),
        ("wide.asc", b"ncols 20000\nnrows 20000\n", 900 << 20, "at most 268435456"),
        ("long.stl", b"solid", 5 << 30, "at most 4.00 GiB"),
        ("film.mov", b"moov", 100 << 20, "a binary file"),
        ("log.toml", &[b'#'; 2 << 20], 100 << 20, "at most 64.00 MiB"),
    ] {
        std::fs::write(folder.path(name), start).unwrap();
        std::fs::File::options().write(true).open(folder.path(name)).unwrap().set_len(length).unwrap();
        assert_refused(&mut folder.command(&format!("run {name} --steps 0")), 2, cause);
        std::fs::remove_file(folder.path(name)).unwrap();
    }
}

#[test]
fn killing_a_run_while_it_saves_leaves_every_file_whole() {
    let (folder, run) = (Folder::new(), "run classic --set count=150000 --set half_width=300 --steps 0 --size 640x360");
    let run = format!("{run} --out . --snapshot state.shoal --screenshot end.png");
    folder.shoal(&run);
    let names = ["position.npy", "velocity.npy", "summary.json", "series.csv", "scene.toml", "state.shoal", "end.png"];
    let contents = || names.map(|name| std::fs::read(folder.path(name)).unwrap());
    let stamp = |name| {
        let metadata = folder.path(name).metadata().expect("a file is never missing");
        (metadata.modified().unwrap(), metadata.len())
    };
    let whole = contents();
    // The same run writes the same bytes. Each kill comes just after one file has changed, in the midst of the next.
    for (name, delay) in
        [("position.npy", 0), ("position.npy", 5), ("velocity.npy", 0), ("scene.toml", 20), ("state.shoal", 50)]
    {
        let (before, mut shoal) = (stamp(name), std::process::Command::new(env!("CARGO_BIN_EXE_shoal")));
        let mut shoal = shoal
            .current_dir(folder.path(""))
            .args(run.split(' '))
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while shoal.try_wait().unwrap().is_none() && stamp(name) == before {
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        std::thread::sleep(std::time::Duration::from_millis(delay));
        shoal.kill().and_then(|()| shoal.wait()).unwrap();
        assert!(stamp(name) != before && contents() == whole, "killed {delay} ms after {name}");
    }
}

#[test]
fn a_scene_that_was_saved_on_windows_finds_its_files_and_is_saved_with_slashes() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("data")).unwrap();
    let grid = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 5\n1 2\n3 4\n";
    std::fs::write(folder.path("data/bed.asc"), grid).unwrap();
    std::fs::write(folder.path("windows.toml"), "format = 1\nsimulation = 'water'\nterrain.file = '.\\data\\bed.asc'")
        .unwrap();
    folder.shoal("run windows.toml --steps 1 --snapshot saved.shoal");
    let (snapshot, mut contents) = (std::fs::read(folder.path("saved.shoal")).unwrap(), Vec::new());
    let mut stream = flate2::read::ZlibDecoder::new(&snapshot["SHOAL SNAPSHOT\n".len()..]);
    std::io::Read::read_to_end(&mut stream, &mut contents).unwrap();
    assert!(String::from_utf8_lossy(&contents).contains("\"./data/bed.asc"));
}
