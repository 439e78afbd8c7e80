//! Jobs, stored results and charts. `tests/command_line/` has the commands.

use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::chart::{Chart, Look, Paper, Quantity, Scale};
use super::*;
use crate::gpu::testing::{own_gpu, portable_gpu, seeded};
use crate::playback::Playback;
use crate::scene::Scene;

const STORED: &str = include_str!("../../tests/fixtures/results-format-1.json");

fn plan(sweeps: &[&str], steps: u64) -> Plan {
    let mut scene = Scene::open("classic").unwrap();
    scene.set_all([("count", "300"), ("half_width", "12")]).unwrap();
    let sweeps = sweeps.iter().map(|text| Sweep::try_from(text.to_string()).unwrap()).collect();
    Plan::new(scene, sweeps, Method { warm_up: 2, steps, repeats: 2, render: None, budget: None, fit: false })
}

/// `between` stands for the window's frames.
fn run(plan: Plan, slice: Duration, between: impl Fn()) -> Results {
    let (mut job, mut progress) = (Job::sweep(&own_gpu(true), plan, None).unwrap(), 0.0);
    while !job.is_done() {
        job.advance(slice).unwrap();
        assert!(job.progress() >= std::mem::replace(&mut progress, job.progress()));
        between();
    }
    assert_eq!(progress, 1.0);
    job.results.remove(0)
}

fn neighbours_after(scene: &Scene, steps: u64) -> Option<f64> {
    let mut flock = Playback::new(&own_gpu(true), scene.clone()).unwrap();
    flock.advance(steps).unwrap();
    flock.measurements().unwrap().into_iter().find(|(key, _)| key == "neighbours").map(|(_, value)| value)
}

#[test]
fn what_happens_between_slices_is_not_timed_and_rows_describe_the_end_of_a_run() {
    let (plan, paused) = (plan(&["block_size=32"], 5), std::cell::Cell::new(Duration::ZERO));
    let began = Instant::now();
    let results = run(plan.clone(), Duration::ZERO, || {
        let pause = Instant::now();
        std::thread::sleep(Duration::from_millis(40));
        paused.set(paused.get() + pause.elapsed());
    });
    let (working, timing) = (began.elapsed() - paused.get(), results.rows[0].outcome.as_ref().unwrap());
    assert!(5.0 * (timing.fastest + timing.slowest) < 1e3 * working.as_secs_f64());
    assert_eq!((timing.workgroups, timing.measurement("neighbours")), (Some(10), neighbours_after(&plan.scene, 7)));
}

#[test]
fn later_points_go_on_from_an_earlier_run_up_and_variants_all_start_at_its_end() {
    // A point takes 2 steps to warm up, and 3 for each of two repeats and for the passes.
    let along = plan(&["start_step=5,30,32"], 3);
    let variants = Plan {
        run_up_with: vec![("block_size".into(), "64".into())],
        ..plan(&["start_step=5", "block_size=16,32"], 3)
    };
    for (plan, ends, workgroups) in [(along, &[16, 41, 43][..], &[3, 3, 3][..]), (variants, &[16, 16], &[19, 10])] {
        let results = run(plan.clone(), Duration::from_secs(1), || ());
        for ((row, &end), &workgroups) in results.rows.iter().zip(ends).zip(workgroups) {
            let timing = row.outcome.as_ref().unwrap();
            assert_eq!(timing.measurement("neighbours"), neighbours_after(&plan.scene, end), "{:?}", row.values);
            assert_eq!(timing.workgroups, Some(workgroups));
        }
    }
}

#[test]
fn a_slow_point_is_cut_to_fit_or_skipped_with_the_larger_ones_after_it() {
    let mut endless = Plan { rising: Some("count".into()), ..plan(&["count=100,200"], 900_000_000) };
    endless.method.budget = Some(0.5);
    let reasons: Vec<String> = run(endless.clone(), Duration::from_millis(50), || ())
        .rows
        .into_iter()
        .map(|row| row.outcome.unwrap_err())
        .collect();
    assert!(
        reasons[0].starts_with("over the time budget of 0.5 s") && reasons[1].contains("Boids: 100"),
        "{reasons:?}"
    );

    (endless.method.budget, endless.method.fit) = (Some(12.0), true);
    endless.sweeps.clear();
    let cut = run(endless.clone(), Duration::from_millis(50), || ());
    let timing = cut.rows[0].outcome.as_ref().unwrap();
    assert!(timing.fitted.unwrap().0 < 1_000_000 && timing.measurements.is_empty() && cut.lacks_measurements());

    // A point that had time for all its steps keeps its measurements.
    (endless.method.budget, endless.method.steps) = (Some(1e6), 3);
    let whole = run(endless.clone(), Duration::from_millis(50), || ());
    assert_eq!(whole.rows[0].outcome.as_ref().unwrap().measurement("neighbours"), neighbours_after(&endless.scene, 8));
}

#[test]
fn a_point_that_blows_up_is_a_result() {
    let mut water = plan(&["courant=4,0.45"], 150);
    water.scene = Scene::open("pond").unwrap();
    water.scene.set_all([("terrain.resolution", "24"), ("dispersion", "false")]).unwrap();
    let results = run(water, Duration::from_secs(1), || ());
    assert!(results.rows[0].outcome.as_ref().unwrap_err().contains("blew up") && results.rows[1].outcome.is_ok());
}

#[test]
fn a_sweep_goes_on_after_its_run_has_converged() {
    let mut channel = plan(&["start_step=2000,2030,2060,2090,2120,2150"], 3);
    channel.scene = Scene::open("channel").unwrap();
    channel.scene.set_all([("size", "2x6x1"), ("converge", "1e-2"), ("view.lines", "none")]).unwrap();
    let results = run(channel, Duration::from_secs(1), || ());
    assert_eq!(results.rows.iter().flat_map(|row| &row.outcome).count(), 6);
}

#[test]
fn every_ready_experiment_has_good_keys_and_its_own_name() {
    let all = experiments().unwrap();
    for (index, experiment) in all.iter().enumerate() {
        let plan = experiment.plan().unwrap();
        assert!(plan.check().unwrap().len() > 1 && plan.scene.simulation() == experiment.simulation);
        assert!(plan.rising.iter().all(|key| plan.sweeps.iter().any(|sweep| sweep.key == *key)));
        assert!(all[..index].iter().all(|earlier| earlier.name != experiment.name));
    }
    assert!(Experiment::named(&["blocksize".into()]).unwrap_err().to_string().contains("\"block-size\""));
}

#[test]
fn stored_results_open_whole_and_survive_a_round_trip() {
    let results = Results::parse(STORED).unwrap();
    let timing = results.rows[3].outcome.as_ref().unwrap();
    assert_eq!((timing.ms_per_step, timing.slowest, timing.passes.get("radix sort")), (4.0, 4.1, Some(0.9)));
    assert_eq!(results.rows[1].outcome, Err("over the time budget of 30 s".into()));

    let folder = tempfile::tempdir().unwrap();
    results.write_json(&folder.path().join("laptop.json")).unwrap();
    let again = Results::read(&folder.path().join("laptop.json")).unwrap();
    assert_eq!((again.name.as_str(), again.rows), ("laptop (Example GPU)", results.rows));
    for (text, cause) in [
        (STORED.replace("\"format\": 1", "\"format\": 2"), "newer Shoal"),
        (STORED.replace("\"ms_min\": 3.9,", ""), "row 4"),
        ("count,ms".into(), "results.json"),
    ] {
        assert!(Results::parse(&text).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn results_of_one_name_are_told_apart() {
    let mut all = Vec::new();
    (0..3).for_each(|_| Results::parse(STORED).unwrap().join(&mut all));
    assert!(all.iter().map(|results| &results.name).eq(["Example GPU", "Example GPU 2", "Example GPU 3"]));
}

#[test]
fn a_chart_names_its_machines_and_keeps_their_text_as_text() {
    let [ours, mut theirs] = [(); 2].map(|()| Results::parse(STORED).unwrap());
    theirs.name = "<b>A & B\u{1}</b>".into();
    let (both, look) = ([&ours, &theirs], Look::default());
    let chart = Chart::new(&both, &look);
    let svg = chart.svg([900, 500], Paper::WHITE).unwrap();
    assert!(svg.contains("Naive, &lt;b&gt;A &amp; B") && svg.contains("Coherent grid, Example GPU"));
    // Letters are drawn with the font that is built in.
    let picture = chart.picture([900, 500], 1.0, 4096, Paper::WHITE).unwrap();
    assert!(picture.pixels[..900 * 40].iter().filter(|pixel| pixel[0] < 128).count() > 100);
}

#[test]
fn bytes_and_bandwidth_are_charted_and_stored_under_names_for_scripts() {
    let results = run(plan(&["cell_width=1,2"], 2), Duration::from_secs(1), || ());
    let timing = results.rows[0].outcome.as_ref().unwrap();
    assert!(timing.passes.0.iter().all(|(pass, _)| timing.bytes.get(pass).is_some()), "{timing:?}");
    let look = Look { quantity: Quantity::Bandwidth, ..Look::default() };
    let svg = Chart::new(&[&results], &look).svg([900, 500], Paper::WHITE).unwrap();
    assert!(
        ["A copy: ", "Radix sort", "2 (8 cells)", "The bytes are the least"].iter().all(|words| svg.contains(words))
    );

    let folder = tempfile::tempdir().unwrap();
    results.write_json(&folder.path().join("results.json")).unwrap();
    let json: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("results.json")).unwrap()).unwrap();
    let number = |column: &str| json["results"][0][column].as_f64().expect(column);
    assert_eq!((number("cell_width"), number("cell_keys_bytes")), (1.0, 300.0 * 20.0));
    assert!((number("search_bytes") / number("search_ms") / 1e6 / number("search_gb_per_s") - 1.0).abs() < 1e-4);
    let again = Results::read(folder.path()).unwrap();
    assert_eq!((again.measures(), again.copy_bandwidth), (results.measures(), Some(number("copy_gb_per_s"))));
    assert_eq!(again.rows[0].outcome.as_ref().unwrap().bytes.get("search"), timing.bytes.get("search"));
}

/// Results for every point of an experiment, with the times that `time` gives for the points' values.
fn imagined(experiment: &Experiment, time: impl Fn(&[String]) -> f64) -> Results {
    let plan = experiment.plan().unwrap();
    let row = |values: Vec<String>| Row { outcome: Ok(results::Timing::new(vec![time(&values)])), values };
    let mut results = Results::new(&portable_gpu(), &plan);
    results.rows = plan.check().unwrap().into_iter().map(row).collect();
    results
}

#[test]
fn no_chart_table_or_report_of_an_experiment_shows_the_name_of_a_key() {
    for experiment in experiments().unwrap() {
        let results = imagined(&experiment, |_| 1.0);
        let mut shown =
            report::markdown(std::slice::from_ref(&experiment), std::slice::from_ref(&results), Duration::ZERO);
        for key in &results.keys {
            let look = Look { across: Some(key.clone()), ..Look::default() };
            let svg = Chart::new(&[&results], &look).svg([900, 500], Paper::WHITE).unwrap();
            let document = roxmltree::Document::parse(&svg).unwrap();
            let texts =
                Vec::from_iter(document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()));
            assert!(texts.iter().all(|text| !results.keys.iter().any(|key| key == text.trim())), "{texts:?}");
            shown += &texts.concat();
        }
        let shown = shown.replace(std::env::consts::ARCH, "");
        assert_eq!(
            shown.lines().find(|line| [" = ", "_", "true", "false"].iter().any(|sign| line.contains(sign))),
            None
        );
    }
}

#[test]
fn the_scaling_experiment_keeps_its_density_and_its_chart_gives_the_slopes_of_the_large_sizes() {
    let experiment = Experiment::named(&["scaling".into()]).unwrap().remove(0);
    for point in experiment.plan().unwrap().points().unwrap() {
        let number = |key| point.scene.settings.get(key).unwrap().1.as_number().unwrap();
        assert!((number("count") / number("half_width").powi(3) - 0.1).abs() < 1e-9);
    }
    let results = imagined(&experiment, |values| {
        let count: f64 = values[0].parse().unwrap();
        if values[1] == "naive" { 1e-9 * count * count } else { 3e-7 * count }.max(0.09)
    });
    let (all, look) = ([&results], Look::default());
    let chart = Chart::new(&all, &look);
    assert_eq!(chart.slopes()[1], ["Naive", "2.00", "10,000 to 10,000,000"]);
    assert_eq!(chart.slopes()[3], ["Coherent grid", "1.00", "300,000 to 10,000,000"]);
    assert!(chart.svg([900, 500], Paper::WHITE).unwrap().contains("slope 2.00"));
    assert!(Chart::new(&all, &Look { scales: [Scale::Linear; 2], ..Look::default() }).slopes().is_empty());
}

proptest! {
    #![proptest_config(seeded(150))]
    #[test]
    fn results_with_any_number_changed_are_refused_or_charted(place in 0..40usize, number in "-?(0|[1-9]e-?[0-9]{1,3})|null|\"x\"", choice in 0..9usize) {
        let numbers: Vec<_> = STORED.match_indices("\": ").map(|(at, _)| at + 3).filter(|&at| STORED.as_bytes()[at].is_ascii_digit()).collect();
        let start = numbers[place % numbers.len()];
        let end = start + STORED[start..].find([',', ' ']).unwrap();
        if let Ok(results) = Results::parse(&[&STORED[..start], &number, &STORED[end..]].concat()) {
            let quantity = [Quantity::Time, Quantity::Rate, Quantity::Passes][choice % 3].clone();
            let look = Look { quantity, across: None, scales: [[Scale::Auto, Scale::Linear, Scale::Log][choice / 3]; 2] };
            prop_assert!(Chart::new(&[&results], &look).svg([600, 400], Paper::WHITE).unwrap().len() < 50_000);
        }
    }
}
