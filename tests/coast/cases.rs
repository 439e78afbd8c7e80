//! The flume and field cases against what was measured in them, and the built-in scenes against what they say.

use shoal::{Playback, Scene};

use crate::validation::{GPU, Style, assert_under, data, field, plot};
use crate::{assert_budget_closes, largest, mean_over, measurement};

fn case(name: &str, keys: &[(&str, &str)]) -> Playback {
    let mut scene = Scene::open(data(&format!("coast/{name}/params.txt"))).unwrap();
    keys.iter().for_each(|(key, value)| scene.set(key, value).unwrap());
    Playback::new(&GPU, scene).unwrap()
}

/// The rows of a data file that are this many numbers or more.
fn table(name: &str, columns: usize) -> Vec<Vec<f64>> {
    let text = std::fs::read_to_string(data(&format!("coast/{name}"))).unwrap();
    let row = |line: &str| {
        line.split([' ', ',', '\t']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
    };
    let rows = text.lines().filter_map(row).filter(|row: &Vec<f64>| row.len() >= columns);
    // A .tek file counts its rows and columns first.
    rows.skip(usize::from(name.ends_with(".tek"))).collect()
}

/// A field along the middle of a flume, whose points start at `first` and are `spacing` apart.
fn profile(values: &[f64], points: usize, [first, spacing]: [f64; 2]) -> Vec<(f64, f64)> {
    values[points..2 * points]
        .iter()
        .enumerate()
        .map(|(point, &value)| (first + spacing * point as f64, value))
        .collect()
}

fn at(profile: &[(f64, f64)], x: f64) -> f64 {
    let next = profile.partition_point(|point| point.0 < x).clamp(1, profile.len() - 1);
    let [(x0, a), (x1, b)] = [profile[next - 1], profile[next]];
    a + (b - a) * (x - x0) / (x1 - x0)
}

fn relative_rms(profile: &[(f64, f64)], measured: &[(f64, f64)]) -> f64 {
    let squares =
        |part: &dyn Fn(f64, f64) -> f64| measured.iter().map(|&(x, value)| part(x, value).powi(2)).sum::<f64>();
    (squares(&|x, value| at(profile, x) - value) / squares(&|_, value| value)).sqrt()
}

fn pairs(rows: &[Vec<f64>], column: usize) -> Vec<(f64, f64)> {
    rows.iter().map(|row| (row[0], row[column])).collect()
}

fn rms_heights(flume: &mut Playback, times: [f64; 2]) -> Vec<f64> {
    let squares = |flume: &Playback| field(flume, "wave_height").into_iter().map(|height| height * height).collect();
    mean_over(flume, times, 1500, squares).into_iter().map(f64::sqrt).collect()
}

#[test]
#[cfg_attr(not(shoal_data), ignore = "needs the reference data: set SHOAL_DATA")]
fn the_four_cases_open_unchanged_and_run() {
    for (name, shape, first_depth) in [
        ("boers_1c", [4, 318], 0.75),
        ("deltaflume2006_t04", [3, 179], 3.382),
        ("lip11d_2e", [3, 198], 4.472),
        ("wa_lidar_2d", [193, 129], 19.931),
    ] {
        let mut coast = case(name, &[]);
        assert!((field(&coast, "depth")[0] - first_depth).abs() < 1e-4, "{name}");
        coast.advance(3).unwrap();
        let heights = coast.field("wave_height").unwrap();
        assert!(
            heights.shape == shape && heights.values[0] > 0.0 && heights.values.iter().all(|height| height.is_finite()),
            "{name}"
        );
    }
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn boers_waves_have_their_measured_heights() {
    let heights = rms_heights(&mut case("boers_1c", &[]), [60.0, 1800.0]);
    let found = profile(&heights.iter().map(|height| height * 2f64.sqrt()).collect::<Vec<_>>(), 318, [0.0, 0.1]);
    let measured = pairs(&table("boers_1c/Hm0_high.asc", 2), 1);
    let error = relative_rms(&found, &measured);
    plot(
        "Boers_1C",
        ["x (m)", "Hm0 (m)"],
        &[("Shoal", Style::Computed, found), ("Measured", Style::Published, measured)],
    );
    assert_under("Boers 1C, wave height", error, 0.1);
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn lip11d_loses_its_measured_dune() {
    let measured = pairs(&table("lip11d_2e/sedero.tek", 2), 1);
    let most = largest(measured.iter().map(|point| point.1));
    let moved: Vec<(f64, f64)> = measured.iter().copied().filter(|point| point.1.abs() > 0.05 * most).collect();
    let variance = |values: Vec<f64>| {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
    };
    for seed in ["1", "2", "3"] {
        let mut flume = case("lip11d_2e", &[("waves.seed", seed)]);
        let heights = profile(&rms_heights(&mut flume, [3000.0, 31_800.0]), 198, [0.0, 1.0]);
        let change = profile(&field(&flume, "bed_change"), 198, [0.0, 1.0]);
        let misfit = variance(moved.iter().map(|&(x, value)| at(&change, x) - value).collect());
        let (unskilled, loss) =
            (misfit / variance(moved.iter().map(|point| point.1).collect()), measurement(&mut flume, "dune_loss"));
        let height_error = relative_rms(&heights, &pairs(&table("lip11d_2e/hrms.tek", 2), 1));
        println!(
            "LIP11D 2E, seed {seed}: skill {:.3}, loss {loss:.2} m3/m, error of wave height {height_error:.3}",
            1.0 - unskilled
        );
        if seed == "1" {
            let near = |points: &[(f64, f64)]| points.iter().copied().filter(|point| point.0 >= 110.0).collect();
            plot(
                "LIP11D_2E",
                ["x (m)", "Bed change (m)"],
                &[("Shoal", Style::Computed, near(&change)), ("Measured", Style::Reference, near(&measured))],
            );
        }
        assert_under("LIP11D 2E, 1 - skill", unskilled, 0.35);
        assert_under("LIP11D 2E, dune loss", (loss / 5.8 - 1.0).abs(), 0.25);
        assert_budget_closes("LIP11D 2E", &mut flume);
    }
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn the_delta_flume_loses_its_measured_dune() {
    let mut flume = case("deltaflume2006_t04", &[("sand.dune_foot", "0")]);
    let first = profile(&field(&flume, "bed"), 179, [41.0, 1.0]);
    let losses = [0.1, 0.3, 1.0, 2.04, 6.0].map(|hours| {
        flume.advance_to(100.0 + 3600.0 * hours).unwrap();
        measurement(&mut flume, "dune_loss")
    });
    println!("Delta Flume T04: losses of {losses:.2?} m3/m");
    let near = |points: Vec<(f64, f64)>| points.into_iter().filter(|point| (175.0..219.0).contains(&point.0)).collect();
    let curves = [
        ("Shoal, 6 h", Style::Computed, near(profile(&field(&flume, "bed"), 179, [41.0, 1.0]))),
        ("Measured, 6 h", Style::Reference, near(pairs(&table("deltaflume2006_t04/profiles.csv", 7), 6))),
        ("First bed", Style::Bed, near(first)),
    ];
    plot("Delta_Flume_T04", ["x (m)", "Height (m)"], &curves);
    assert_under("Delta Flume T04, dune loss", (losses[4] / 6.24 - 1.0).abs(), 0.25);
    assert_budget_closes("Delta Flume T04", &mut flume);
}

/// The mean velocity in each cell between two times, as the planes of x and y.
fn mean_currents(coast: &mut Playback, times: [f64; 2]) -> Vec<f64> {
    mean_over(coast, times, 400, |coast| {
        let depths = field(coast, "depth");
        let discharges = field(coast, "discharge_x").into_iter().chain(field(coast, "discharge_y"));
        discharges.zip(depths.iter().cycle()).map(|(discharge, depth)| discharge / depth.max(0.2)).collect()
    })
}

/// A current along an edge is false if it is not there when the coast is carried on past that edge.
#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn the_lidar_case_runs_for_an_hour_with_no_false_currents_at_its_edges() {
    const MARGIN: usize = 80;
    let mut lidar = case("wa_lidar_2d", &[]);
    let (bed, folder) = (field(&lidar, "bed"), tempfile::tempdir().unwrap());
    let rows = (0..193 + 2 * MARGIN).flat_map(|row| &bed[129 * row.saturating_sub(MARGIN).min(192)..][..129]);
    let path = folder.path().join("wider.dep");
    std::fs::write(&path, rows.map(|height| format!("{height:.3} ")).collect::<String>()).unwrap();
    let points = format!("[129, {}]", 193 + 2 * MARGIN);
    let mut wider = case("wa_lidar_2d", &[("terrain.file", path.to_str().unwrap()), ("terrain.points", &points)]);
    let [found, beyond] = [&mut lidar, &mut wider].map(|coast| mean_currents(coast, [600.0, 3600.0]));
    for name in ["depth", "discharge_x", "discharge_y", "wave_height", "wave_angle"] {
        assert!(field(&lidar, name).iter().all(|value| value.is_finite()), "{name}");
    }
    let speed = |cell: usize| found[cell].hypot(found[129 * 193 + cell]);
    let false_speed = |cell: usize| {
        let other = cell + 129 * MARGIN;
        (found[cell] - beyond[other]).hypot(found[129 * 193 + cell] - beyond[beyond.len() / 2 + other])
    };
    let fastest = largest((0..129 * 193).map(speed));
    let flanks = largest((0..5 * 129).chain(188 * 129..193 * 129).map(false_speed));
    println!(
        "lidar case: fastest mean current {fastest:.3} m/s, and {flanks:.3} m/s false at the left and right sides"
    );
    assert_under("lidar case, false currents at the flanks over the fastest", flanks / fastest, 0.2);
    assert_under(
        "lidar case, currents at the sea side, m/s",
        largest((0..129 * 193).filter(|cell| cell % 129 < 5).map(speed)),
        0.02,
    );
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn each_scene_shows_what_it_says() {
    let open = |name: &str| Playback::new(&GPU, Scene::open(name).unwrap()).unwrap();
    let at = |coast: &Playback, values: &[f64], extent: [f64; 2], [x, y]: [f64; 2]| {
        let shape = coast.field("bed").unwrap().shape;
        values[(y / extent[1] * shape[0] as f64) as usize * shape[1] + (x / extent[0] * shape[1] as f64) as usize]
    };
    let mut rips = open("rips");
    let currents = mean_currents(&mut rips, [300.0, 900.0]);
    let [channel, bar] = [125.0, 240.0].map(|y| at(&rips, &currents, [384.0, 480.0], [200.0, y]));
    println!("rips: {channel:.2} m/s shoreward in a channel, and {bar:.2} over the bar");
    assert!(channel < -0.3 && bar > 0.05);

    let mut storm = open("coast");
    storm.advance_to(18_000.0).unwrap();
    let loss = measurement(&mut storm, "dune_loss");
    println!("coast: {loss:.1} m3/m lost");
    assert!(loss > 15.0);
    assert_budget_closes("the storm", &mut storm);

    let mut drift = open("drift");
    drift.advance_to(300_000.0).unwrap();
    let change = field(&drift, "bed_change");
    let near_shore = |y: f64| {
        (0..12).map(|step| at(&drift, &change, [384.0, 576.0], [240.0 + 5.0 * f64::from(step), y]) / 12.0).sum::<f64>()
    };
    let [updrift, downdrift, sheltered, beyond] = [140.0, 310.0, 400.0, 530.0].map(near_shore);
    println!(
        "drift: the bed rose {updrift:.2} m before the groyne, {downdrift:.2} after it, {sheltered:.2} behind the breakwater, {beyond:.2} after it"
    );
    assert!(updrift > 0.1 && downdrift < 0.0 && sheltered > 0.1 && beyond < 0.0);
    assert_budget_closes("the drift", &mut drift);
}
