//! The water solver against exact solutions and laboratory data: the table of `docs/validation.md`.
//! Each test prints its figure, which `--nocapture` shows, and leaves its plots in `target/tmp/validation`.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests use files and threads")]

mod linear_waves;
mod monai;
mod ocean;
mod puddles;
mod runoff;
mod small_signals;
mod steep_waves;
#[path = "../validation/mod.rs"]
mod validation;
mod wave_flumes;
mod wave_robustness;

use npyz::WriterBuilder;
use shoal::{Error, Playback, Scene};
use validation::{GPU, Style, assert_under, data, field, plot};

const G: f64 = 9.81;
const SEA_SIDES: &str = "boundary = { west = 'sea', east = 'sea', south = 'sea', north = 'sea' }";

/// A scene with its grids in a folder of their own. Each grid is named by its key.
///
/// Unless the keys name a scheme, it is the one in `SHOAL_SCHEME`, or else the default.
fn start(keys: &str, columns: usize, grids: &[(&str, &[f64])]) -> Playback {
    let folder = tempfile::tempdir().unwrap();
    let mut scene = Scene::parse(&format!("simulation = 'water'\n{keys}"), folder.path()).unwrap();
    if let Some(scheme) = std::env::var("SHOAL_SCHEME").ok().filter(|_| !keys.contains("scheme")) {
        scene.set("scheme", &scheme).unwrap();
    }
    for (key, values) in grids {
        let path = folder.path().join(format!("{key}.npy"));
        let shape = [(values.len() / columns) as u64, columns as u64];
        let mut writer = npyz::WriteOptions::new()
            .default_dtype()
            .shape(&shape)
            .writer(std::fs::File::create(&path).unwrap())
            .begin_nd()
            .unwrap();
        writer.extend(values.iter().copied()).unwrap();
        writer.finish().unwrap();
        scene.set(key, path.to_str().unwrap()).unwrap();
    }
    Playback::new(&GPU, scene).unwrap()
}

/// One row of cells, `length` metres long.
fn flume(keys: &str, length: f64, bed: &[f64], depth: &[f64]) -> Playback {
    start(
        &format!("terrain.cell_size = {}\n{keys}", length / bed.len() as f64),
        bed.len(),
        &[("terrain.file", bed), ("initial.depth", depth)],
    )
}

fn centres(cells: usize, length: f64) -> Vec<f64> {
    (0..cells).map(|cell| (cell as f64 + 0.5) * length / cells as f64).collect()
}

fn total_depth(water: &Playback) -> f64 {
    field(water, "depth").iter().sum()
}

fn relative_error(found: &[f64], exact: &[f64]) -> f64 {
    found.iter().zip(exact).map(|(found, exact)| (found - exact).abs()).sum::<f64>() / exact.iter().sum::<f64>()
}

/// The root-mean-square difference, over the root-mean-square of the reference.
fn relative_rms_error(found: &[f64], reference: &[f64]) -> f64 {
    let squared_error: f64 = found.iter().zip(reference).map(|(found, reference)| (found - reference).powi(2)).sum();
    (squared_error / reference.iter().map(|value| value * value).sum::<f64>()).sqrt()
}

/// The value of a curve between its points, whose first coordinates increase.
fn between(curve: &[(f64, f64)], at: f64) -> f64 {
    let next = curve.partition_point(|point| point.0 < at).clamp(1, curve.len() - 1);
    let [(x0, y0), (x1, y1)] = [curve[next - 1], curve[next]];
    y0 + (y1 - y0) * (at - x0) / (x1 - x0)
}

fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

/// The height of the surface in each cell, or of the bed where it is dry.
fn levels(water: &Playback) -> Vec<f64> {
    field(water, "bed").iter().zip(field(water, "depth")).map(|(bed, depth)| bed + depth).collect()
}

/// Plots the surface along a flume beside the exact one, and returns the error of depth.
fn compare(case: &str, length: f64, bed: &[f64], found: &[f64], exact: &[f64]) -> f64 {
    let along = |depths: &[f64]| {
        centres(bed.len(), length).into_iter().zip(bed.iter().zip(depths).map(|(bed, depth)| bed + depth)).collect()
    };
    let curves = [
        ("Shoal", Style::Computed, along(found)),
        ("Exact", Style::Reference, along(exact)),
        ("Bed", Style::Bed, along(&vec![0.0; bed.len()])),
    ];
    plot(case, ["x (m)", "Height (m)"], &curves);
    relative_error(found, exact)
}

/// Heights from -1.6 to 1.6, rough from cell to cell.
fn rough_bed(columns: usize, rows: usize) -> Vec<f64> {
    let height = |index: usize| {
        (0.31 * (index % columns) as f64).sin() * (0.23 * (index / columns) as f64).cos()
            + 0.6 * (index as f64 * 12.9898).sin()
    };
    (0..columns * rows).map(height).collect()
}

#[test]
fn a_lake_with_islands_stays_at_rest_at_any_height() {
    for height in [0.0, 1000.0] {
        let bed: Vec<f64> = rough_bed(47, 31).iter().map(|bed| bed + height).collect();
        let mut lake = start(&format!("initial.level = {}", height + 0.5), 47, &[("terrain.file", &bed)]);
        lake.advance(1000).unwrap();
        let [depth, east, north] = ["depth", "discharge_x", "discharge_y"].map(|name| field(&lake, name));
        assert!(depth.contains(&0.0));
        let speeds =
            (0..depth.len()).filter(|&cell| depth[cell] > 0.01).map(|cell| east[cell].hypot(north[cell]) / depth[cell]);
        assert_under(&format!("lake at {height} m, fastest current"), speeds.fold(0.0, f64::max), 1e-3);
    }
}

#[test]
fn a_closed_basin_with_moving_shores_keeps_its_water() {
    let place = |index: usize| ((index % 33) as f64 - 16.0, (index / 33) as f64 - 12.0);
    let bed: Vec<f64> = (0..33 * 25).map(place).map(|(x, y)| 0.01 * (x * x + y * y)).collect();
    let depth: Vec<f64> =
        bed.iter().enumerate().map(|(index, bed)| (1.0 + 0.06 * place(index).0 - bed).max(0.0)).collect();
    let mut bowl = start("", 33, &[("terrain.file", &bed), ("initial.depth", &depth)]);
    let before = total_depth(&bowl);
    for _ in 0..10 {
        bowl.advance(1000).unwrap();
        assert!(field(&bowl, "depth").iter().all(|&depth| depth >= 0.0));
    }
    assert_under("closed basin, change of volume", (total_depth(&bowl) / before - 1.0).abs(), 1e-5);
}

#[test]
fn a_smooth_wave_converges_at_second_order() {
    let depth_at = |cells: usize| {
        let wave = |x: &f64| (std::f64::consts::TAU * x).sin();
        let bed: Vec<f64> = centres(cells, 1.0).iter().map(|x| 0.1 * wave(x)).collect();
        let depth: Vec<f64> =
            centres(cells, 1.0).iter().zip(&bed).map(|(x, bed)| 1.0 + 0.05 * wave(&(x + 0.2)) - bed).collect();
        let mut water = flume("boundary = { west = 'periodic', east = 'periodic' }", 1.0, &bed, &depth);
        water.advance_to(0.1).unwrap();
        field(&water, "depth")
    };
    let [coarse, middle, fine] = [100, 200, 400].map(depth_at);
    let halved = |depth: &[f64]| depth.chunks(2).map(|pair| pair[0].midpoint(pair[1])).collect::<Vec<_>>();
    let order = (relative_error(&coarse, &halved(&middle)) / relative_error(&middle, &halved(&fine))).log2();
    println!("smooth wave, order: {order:.2} (at least 1.7)");
    assert!(order >= 1.7, "{order}");
}

#[test]
fn rain_is_all_there_on_dry_land_and_on_deep_water() {
    for (level, tolerance) in [(-9.0, 1e-5), (300.0, 5e-3)] {
        let mut water = start(
            &format!("rain = 360\nmanning = 0.03\ninitial.level = {level}\nterrain.cell_size = 100"),
            9,
            &[("terrain.file", &rough_bed(9, 7))],
        );
        let before = total_depth(&water);
        water.advance_to(600.0).unwrap();
        assert!((water.time() - 600.0).abs() < 1e-9);
        assert_under(
            &format!("rain at level {level}, error of volume"),
            ((total_depth(&water) - before) / (63.0 * 0.06) - 1.0).abs(),
            tolerance,
        );
    }
}

fn dam_break(keys: &str, downstream: f64) -> Playback {
    let depth: Vec<f64> = centres(400, 10.0).iter().map(|&x| if x < 5.0 { 0.005 } else { downstream }).collect();
    flume(keys, 10.0, &[0.0; 400], &depth)
}

#[test]
fn the_first_order_schemes_smear_a_dry_dam_break_more() {
    let celerity = (G * 0.005f64).sqrt();
    let exact: Vec<f64> = centres(400, 10.0)
        .iter()
        .map(|x| (2.0 * celerity - ((x - 5.0) / 6.0).clamp(-celerity, 2.0 * celerity)).powi(2) / (9.0 * G))
        .collect();
    let along = |depths: &[f64]| {
        centres(400, 10.0).into_iter().zip(depths.iter().map(|depth| 1e3 * depth)).skip(130).take(200).collect()
    };
    let mut curves = Vec::new();
    let errors = ["kp07", "kp07-split", "hll", "lax-friedrichs"].map(|scheme| {
        let mut water = dam_break(&format!("scheme = '{scheme}'"), 0.0);
        water.advance_to(6.0).unwrap();
        curves.push((scheme, Style::Computed, along(&field(&water, "depth"))));
        relative_error(&field(&water, "depth"), &exact)
    });
    curves.push(("Exact", Style::Reference, along(&exact)));
    plot("ritter_by_scheme", ["x (m)", "Depth (mm)"], &curves);
    println!("Ritter with kp07, kp07-split, hll and lax-friedrichs: {errors:.4?}");
    assert!(
        errors[0] < 0.005 && errors[1] < 0.005 && 2.0 * errors[0] < errors[2] && errors[2] < errors[3],
        "{errors:?}"
    );
}

#[test]
fn the_built_in_flumes_follow_their_exact_solutions() {
    for (name, until, limit) in [("stoker", 6.0, 0.005), ("ritter", 6.0, 0.005), ("thacker", 1.3, 0.02)] {
        let mut water = Playback::new(&GPU, Scene::open(name).unwrap()).unwrap();
        water.advance_to(until).unwrap();
        let (key, error) = water.measurements().unwrap().pop().unwrap();
        assert_under(&format!("{name}, {key}"), error, limit);
    }
}

#[test]
fn too_long_a_step_blows_up_and_says_why() {
    let mut water = start("courant = 4\nterrain = { land = 'pond', extent = [12, 9], resolution = 32 }", 1, &[]);
    let Err(Error::Failure(message)) = water.advance_to(600.0) else { panic!("it ran to the end") };
    assert!(message.contains("blew up") && message.contains("Courant"), "{message}");
    water.set("courant", "0.45").unwrap();
    water.restart().unwrap();
    water.advance_to(1.0).unwrap();
}

/// The rows of numbers in a data file.
fn rows(name: &str) -> Vec<Vec<f64>> {
    let text = String::from_utf8_lossy(&std::fs::read(data(name)).unwrap()).into_owned();
    text.lines()
        .filter_map(|line| {
            line.replace(',', " ").split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<f64>>>()
        })
        .filter(|row| !row.is_empty())
        .collect()
}

/// The exact depth and the bed of a SWASHES case.
fn swashes(case: &str) -> [Vec<f64>; 2] {
    let rows = rows(&format!("water/swashes/{case}.txt"));
    [1, 3].map(|column| rows.iter().map(|row| row[column]).collect())
}

#[test]
#[cfg_attr(not(shoal_data), ignore = "needs the reference data: set SHOAL_DATA")]
fn dam_breaks_and_the_bowl_match_their_exact_solutions() {
    for (case, downstream) in [("stoker", 0.001), ("ritter", 0.0)] {
        let mut water = dam_break("", downstream);
        water.advance_to(6.0).unwrap();
        assert_under(case, compare(case, 10.0, &[0.0; 400], &field(&water, "depth"), &swashes(case)[0]), 0.005);
    }
    let [exact, bed] = swashes("thacker_1d");
    let mut bowl = flume("", 4.0, &bed, &exact);
    bowl.advance_to(10.0303).unwrap();
    assert_under("thacker_1d", compare("thacker_1d", 4.0, &bed, &field(&bowl, "depth"), &exact), 0.02);
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn a_thin_sheet_on_a_mountain_keeps_its_volume() {
    // The file has one column with no data. Water would leave there, so it is cut off.
    let heights = rows("terrain/pre_runout_DEM.asc").into_iter().rev().flatten();
    let bed: Vec<f64> = heights.filter(|&height| height != -9999.0).collect();
    assert_eq!(bed.len(), 79 * 122);
    for manning in [0.0, 0.03] {
        let keys = format!("manning = {manning}\nterrain.cell_size = 10");
        let mut sheet = start(&keys, 79, &[("terrain.file", &bed), ("initial.depth", &[0.001; 79 * 122])]);
        sheet.advance_to(60.0).unwrap();
        assert_under(
            &format!("sheet with n = {manning}, change of volume"),
            (total_depth(&sheet) / (0.001 * 79.0 * 122.0) - 1.0).abs(),
            1e-4,
        );
    }
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn rain_on_real_hills_is_near_a_run_of_very_short_steps() {
    let [usual, with_short_steps] = ["", "courant = 0.008"].map(|courant| {
        let terrain = data("terrain/pre_runout_DEM.asc");
        let keys = format!("{courant}\nrain = 100\nmanning = 0.04\nterrain.file = {terrain:?}\n{SEA_SIDES}");
        let mut hills = start(&keys, 1, &[]);
        hills.advance_to(600.0).unwrap();
        field(&hills, "depth")
    });
    assert_under("rain on hills, difference of depth", relative_error(&usual, &with_short_steps), 0.03);
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn steady_flows_match_their_exact_solutions() {
    for (case, length, manning, discharge, outlet_depth, duration) in [
        ("bump_subcritical", 25.0, 0.0, 4.42, 2.0, 300.0),
        ("bump_transcritical", 25.0, 0.0, 1.53, 0.66, 300.0),
        ("bump_shock", 25.0, 0.0, 0.18, 0.33, 600.0),
        ("macdonald_long_sub_manning", 1000.0, 0.033, 2.0, 0.748324, 3000.0),
        ("macdonald_short_shock_manning", 100.0, 0.0328, 2.0, 2.87871, 1000.0),
    ] {
        let [mut exact, bed] = swashes(case);
        let level = bed[bed.len() - 1] + outlet_depth;
        let depth: Vec<f64> = bed.iter().map(|bed| (level - bed).max(0.0)).collect();
        let mut water = flume(
            &format!("manning = {manning}\nboundary.west.discharge = {discharge}\nboundary.east.level = {level}"),
            length,
            &bed,
            &depth,
        );
        water.advance_to(duration).unwrap();
        let mut found = field(&water, "depth");
        compare(case, length, &bed, &found, &exact);
        if case == "bump_shock" {
            // The table repeats a depth in the row at the jump.
            found.remove(186);
            exact.remove(186);
        }
        assert_under(case, relative_error(&found, &exact), 0.02);
    }
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn a_solitary_wave_runs_up_a_beach_as_far_as_theory_says() {
    let (height, cells, length) = (0.0185, 3400, 85.0);
    let wavenumber = (0.75f64 * height).sqrt();
    let crest = 19.85 + 20f64.sqrt().acosh() / wavenumber;
    let offshore: Vec<f64> = centres(cells, length).iter().map(|x| x - 5.0).collect();
    let bed: Vec<f64> = offshore.iter().map(|x| (-x / 19.85).max(-1.0)).collect();
    let surface: Vec<f64> = offshore.iter().map(|x| height / (wavenumber * (x - crest)).cosh().powi(2)).collect();
    let depth: Vec<f64> = surface.iter().zip(&bed).map(|(surface, bed)| (surface - bed).max(0.0)).collect();
    let discharge: Vec<f64> = surface.iter().zip(&depth).map(|(surface, depth)| -surface * G.sqrt() * depth).collect();
    let keys = format!("terrain.cell_size = {}", length / cells as f64);
    let mut beach =
        start(&keys, cells, &[("terrain.file", &bed), ("initial.depth", &depth), ("initial.discharge_x", &discharge)]);
    beach.advance_to(70.0 / G.sqrt()).unwrap();
    let reached = field(&beach, "max_depth").into_iter().zip(bed).filter(|(depth, _)| *depth > 1e-4);
    let run_up = reached.map(|(_, bed)| bed).fold(0.0, f64::max);
    assert_under(&format!("solitary wave, run-up of {run_up:.4} against 0.086"), (run_up / 0.086 - 1.0).abs(), 0.08);
}
