//! Low dispersive waves against Airy's linear theory: their speed, their decay, the wave makers, a splash and a wake.

use std::f64::consts::{PI, TAU};

use rustfft::num_complex::Complex64;

use super::*;

const CELLS_PER_WAVE: usize = 20;

/// Airy's angular frequency for this wave number, in water 1 m deep.
fn frequency(wavenumber: f64) -> f64 {
    (G * wavenumber * wavenumber.tanh()).sqrt()
}

/// Starts a standing wave in a periodic flume of one wavelength, which is 1 m deep and flows at this Froude number. It is
/// two waves that travel in opposite ways. Returns the speed of each through the water as a multiple of Airy's, and the
/// share of its height that it loses in a period.
fn speeds_and_losses(keys: &str, wavenumber: f64, cells: usize, froude: f64) -> [[f64; 2]; 2] {
    const STEPS_PER_SAMPLE: u64 = 12;
    let (length, period, current) = (TAU / wavenumber, TAU / frequency(wavenumber), froude * G.sqrt());
    let places = centres(cells, length);
    let depth: Vec<f64> = places.iter().map(|x| 1.0 + 2e-3 / wavenumber.max(2.0) * (wavenumber * x).cos()).collect();
    let discharge: Vec<f64> = depth.iter().map(|depth| depth * current).collect();
    let keys = format!(
        "{keys}\nterrain.cell_size = {}\nboundary = {{ west = 'periodic', east = 'periodic' }}",
        length / cells as f64
    );
    let mut water = start(&keys, cells, &[("initial.depth", &depth), ("initial.discharge_x", &discharge)]);
    let mut modes = Vec::new();
    while water.time() < 4.5 * period {
        water.advance(STEPS_PER_SAMPLE).unwrap();
        let depths = field(&water, "depth").into_iter().zip(&places);
        let mode: Complex64 = depths.map(|(depth, x)| Complex64::from_polar(depth - 1.0, -wavenumber * x)).sum();
        modes.push((water.time(), mode));
    }
    [1.0, -1.0].map(|way| {
        // The wave's amplitude and phase against Airy's wave, over two periods that are weighted with a Hann window. The
        // first half period is left for the pressures to settle.
        let [early, late] = [0.5, 2.5].map(|first| {
            let weight = |time: f64| (0.5 * PI * (time / period - first).clamp(0.0, 2.0)).sin().powi(2);
            let turning = way * frequency(wavenumber) + wavenumber * current;
            modes
                .iter()
                .map(|&(time, mode)| mode * Complex64::from_polar(weight(time), turning * time))
                .sum::<Complex64>()
        });
        let change = late / early;
        [1.0 - way * change.arg() / (2.0 * TAU), 1.0 - change.norm().sqrt()]
    })
}

#[test]
fn a_wave_in_deep_water_travels_at_airys_speed_and_keeps_its_height() {
    let [[speed, loss], _] = speeds_and_losses("dispersion = true", 3.0, CELLS_PER_WAVE, 0.0);
    assert_under("error of speed at kh = 3", (speed - 1.0).abs(), 0.02);
    assert_under("height lost in a period there", loss.abs(), 0.01);
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn waves_of_every_length_travel_at_airys_speed() {
    let wavenumbers = [0.25, 0.5, 1.0, 2.0, 3.0, 4.5, 6.0, 8.0, 10.0, 12.5, 15.0];
    let speeds =
        wavenumbers.map(|wavenumber| speeds_and_losses("dispersion = true", wavenumber, CELLS_PER_WAVE, 0.0)[0][0]);
    let airy = |wavenumber: f64| (wavenumber.tanh() / wavenumber).sqrt();
    let curves = [
        ("Airy's theory", Style::Reference, centres(100, 15.0).into_iter().map(|k| (k, airy(k))).collect()),
        ("Plain water", Style::Computed, vec![(0.0, 1.0), (15.0, 1.0)]),
        (
            "With dispersion",
            Style::Published,
            wavenumbers.iter().zip(speeds).map(|(&k, speed)| (k, speed * airy(k))).collect(),
        ),
    ];
    plot("phase_speed", ["Wave number times depth", "Speed / sqrt(g h)"], &curves);
    let too_short =
        [20.0, 30.0].map(|wavenumber| speeds_and_losses("dispersion = true", wavenumber, CELLS_PER_WAVE, 0.0)[0][0]);
    println!("speeds at kh = 20 and 30, which are beyond the model's range: {too_short:.4?} of Airy's");
    for (wavenumber, speed) in wavenumbers.iter().zip(speeds) {
        assert_under(&format!("speed at kh = {wavenumber}, {speed:.4} of Airy's"), (speed - 1.0).abs(), 0.02);
    }
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn a_wave_of_twenty_cells_keeps_its_height() {
    let losses = [10, 20, 40].map(|cells| speeds_and_losses("dispersion = true", 1.0, cells, 0.0)[0][1]);
    println!("height lost in a period on 10, 20 and 40 cells: {losses:.5?}");
    assert!(losses[0] > losses[1] && losses[1] > losses[2] && losses[2] > 0.0, "{losses:?}");
    assert_under("height lost on 20 cells", losses[1], 0.01);
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn no_wave_grows_in_a_current() {
    for (wavenumber, froude) in
        [0.5, 2.0, 8.0].into_iter().flat_map(|wavenumber| [(wavenumber, 0.3), (wavenumber, 0.8)])
    {
        let losses = speeds_and_losses("dispersion = true", wavenumber, CELLS_PER_WAVE, froude).map(|[_, loss]| loss);
        println!(
            "height lost in a period at kh = {wavenumber}, with and against a current of {froude} c: {losses:.5?}"
        );
        assert!(losses.iter().all(|&loss| loss > 0.0), "kh = {wavenumber}, Froude number {froude}: {losses:?}");
    }
}

/// A flume 1 m deep and this many cells long, with a wave maker in the west and an absorber in the east.
fn wave_flume(keys: &str, waves: &str, cells: usize, length: f64) -> Playback {
    let keys = format!("boundary = {{ west.waves = {{ {waves} }}, east = 'absorb' }}\n{keys}");
    flume(&keys, length, &vec![-1.0; cells], &vec![1.0; cells])
}

/// The error of the height that a maker makes, and the share of it that the far end reflects.
fn maker_errors(keys: &str, wavelength: f64, period: f64) -> [f64; 2] {
    let height = 0.002 * wavelength.min(TAU);
    let mut water =
        wave_flume(keys, &format!("height = {height}, period = {period}"), 4 * CELLS_PER_WAVE, 4.0 * wavelength);
    water.advance_to(26.0 * period).unwrap();
    let heights = field(&water, "wave_height");
    let [near_maker, near_absorber] = [1, 2].map(|wave| &heights[wave * CELLS_PER_WAVE..][..CELLS_PER_WAVE]);
    // A reflected wave makes the height rise and fall twice in each wavelength.
    let ripple = near_absorber
        .iter()
        .enumerate()
        .map(|(cell, &height)| Complex64::from_polar(height, 2.0 * TAU * cell as f64 / CELLS_PER_WAVE as f64));
    let reflected = 2.0 * ripple.sum::<Complex64>().norm() / near_absorber.iter().sum::<f64>();
    [near_maker.iter().sum::<f64>() / (CELLS_PER_WAVE as f64 * height) - 1.0, reflected]
}

fn assert_makers_work(wavenumbers: &[f64]) {
    for &wavenumber in wavenumbers {
        let [error, reflected] = maker_errors("dispersion = true", TAU / wavenumber, TAU / frequency(wavenumber));
        assert_under(&format!("maker at kh = {wavenumber}, error of height {error:+.4}"), error.abs(), 0.05);
        assert_under(&format!("absorber at kh = {wavenumber}, reflection"), reflected, 0.03);
    }
}

#[test]
fn a_maker_gives_its_height_and_an_absorber_reflects_little() {
    assert_makers_work(&[1.0]);
    let [error, reflected] = maker_errors("", 30.0, 30.0 / G.sqrt());
    assert_under(&format!("maker in plain water, error of height {error:+.4}"), error.abs(), 0.05);
    assert_under("absorber in plain water, reflection", reflected, 0.03);
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn makers_and_absorbers_work_from_shallow_water_to_deep() {
    assert_makers_work(&[0.3, 0.6, 2.0, 4.0, 8.0]);
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn an_irregular_sea_has_its_significant_height() {
    let (height, period) = (0.02, TAU / frequency(1.0));
    let waves = format!("spectrum = 'jonswap', height = {height}, period = {period}");
    let mut water = wave_flume("dispersion = true", &waves, 200, 5.0 * TAU);
    water.advance_to(10.0 * period).unwrap();
    let mut squares = Vec::new();
    while water.time() < 410.0 * period {
        water.advance(31).unwrap();
        squares.extend(field(&water, "depth")[70..130].iter().map(|depth| (depth - 1.0).powi(2)));
    }
    let error = 4.0 * (squares.iter().sum::<f64>() / squares.len() as f64).sqrt() / height - 1.0;
    assert_under(&format!("JONSWAP, error of significant height {error:+.4}"), error.abs(), 0.03);
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn slanting_waves_have_their_height_and_their_direction() {
    let (columns, rows, height) = (100, 40, 0.01);
    let waves = format!("height = {height}, period = {}, direction = 30", TAU / frequency(1.0));
    let sides = format!("west.waves = {{ {waves} }}, east = 'absorb', south = 'periodic', north = 'periodic'");
    let keys = format!("dispersion = true\nterrain.cell_size = {}\nboundary = {{ {sides} }}", TAU / 19.999);
    let mut water = start(&keys, columns, &[("initial.depth", &vec![1.0; columns * rows])]);
    water.advance_to(60.0).unwrap();
    let [heights, east, north] = ["wave_height", "discharge_x", "discharge_y"].map(|name| field(&water, name));
    let open = || (0..columns * rows).filter(|cell| (25..75).contains(&(cell % columns)));
    assert_under(
        "slanting waves, worst error of height",
        greatest(open().map(|cell| (heights[cell] / height - 1.0).abs())),
        0.05,
    );
    let slope =
        open().map(|cell| east[cell] * north[cell]).sum::<f64>() / open().map(|cell| east[cell].powi(2)).sum::<f64>();
    assert_under("slanting waves, error of direction in degrees", (slope.atan().to_degrees() - 30.0).abs(), 1.0);
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn a_crater_spreads_into_the_rings_of_linear_theory() {
    let (side, cell, radius, time) = (200, 0.04, 0.2, 2.0);
    let distance = |column: usize, row: usize| cell * (column as f64 + 0.5).hypot(row as f64 + 0.5);
    let crater = |index: usize| 1.0 - 0.01 * (-(distance(index % side, index / side) / radius).powi(2)).exp();
    // The crater lies in a corner, where the walls mirror it.
    let depth: Vec<f64> = (0..side * side).map(crater).collect();
    let mut water =
        start(&format!("dispersion = true\nterrain.cell_size = {cell}"), side, &[("initial.depth", &depth)]);
    water.advance_to(time).unwrap();
    let depth = field(&water, "depth");

    let bessel = |x: f64| centres(200, PI).iter().map(|angle| (x * angle.sin()).cos()).sum::<f64>() / 200.0;
    let exact = |r: f64| {
        let term = |k: &f64| (-(0.5 * k * radius).powi(2)).exp() * bessel(k * r) * (frequency(*k) * time).cos() * k;
        -0.01 * 0.5 * radius * radius * 0.04 * centres(1000, 40.0).iter().map(term).sum::<f64>()
    };
    let [axis, diagonal] = [0, 1].map(|slope| {
        let points =
            (0..side).map(|column| (distance(column, slope * column), depth[column * (slope * side + 1)] - 1.0));
        points.filter(|point| point.0 < 7.0).collect::<Vec<_>>()
    });
    let error_from = |line: &[(f64, f64)], reference: &dyn Fn(f64) -> f64| {
        let (found, reference): (Vec<f64>, Vec<f64>) = line.iter().map(|&(r, level)| (level, reference(r))).unzip();
        relative_rms_error(&found, &reference)
    };
    let in_millimetres = |level: &dyn Fn(f64) -> f64| axis.iter().map(|&(r, _)| (r, 1e3 * level(r))).collect();
    let curves = [
        ("Shoal", Style::Computed, in_millimetres(&|r| between(&axis, r))),
        ("Linear theory", Style::Reference, in_millimetres(&exact)),
    ];
    plot("rings_from_a_crater", ["Distance (m)", "Level (mm)"], &curves);
    assert_under("crater, error along an axis", error_from(&axis, &exact), 0.25);
    assert_under("crater, error along the diagonal", error_from(&diagonal, &exact), 0.25);
    assert_under("crater, difference between those two", error_from(&diagonal, &|r| between(&axis, r)), 0.16);
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn a_wake_in_deep_water_has_kelvins_angle() {
    let (columns, rows, cell, first_x) = (720, 400, 0.125, 3.0);
    let (length, speed, time) = (2.5, 2.2, 33.0);
    let boat = format!("boat = {{ start = [{first_x}, 25.0], length = {length}, speed = {speed}, draught = 0.02 }}");
    let keys = format!("dispersion = true\nterrain.cell_size = {cell}\n{boat}");
    let mut water = start(&keys, columns, &[("initial.depth", &vec![2.5; columns * rows])]);
    water.advance_to(time).unwrap();
    let depth = field(&water, "depth");
    // A crest is a cell that is higher than all within a third of a wavelength. Those near the track are left out, and so
    // are those of the start, whose rings are still spreading.
    let (reach, bow) = (8, first_x + speed * (time));
    let is_crest = |&(column, row): &(usize, usize)| {
        let around = (row - reach..=row + reach).flat_map(|row| &depth[row * columns + column - reach..][..=2 * reach]);
        greatest(around.copied()) == depth[row * columns + column]
    };
    let cells = ((bow - 32.0) / cell) as usize..((bow - 7.0) / cell) as usize;
    let crests: Vec<(usize, usize)> = cells
        .flat_map(|column| (rows / 2 + reach..rows - reach).map(move |row| (column, row)))
        .filter(is_crest)
        .collect();
    let rise = |&(column, row): &(usize, usize)| depth[row * columns + column] - 2.5;
    let is_highest = |own: &&(usize, usize)| {
        crests.iter().all(|other| other.0.abs_diff(own.0) > 3 * reach || rise(other) < 1.3 * rise(own))
    };
    let points: Vec<(f64, f64)> = crests
        .iter()
        .filter(is_highest)
        .map(|&(column, row)| (bow - column as f64 * cell, (row - rows / 2) as f64 * cell))
        .collect();
    let mean = |of: fn(&(f64, f64)) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let slope = (mean(|p| p.0 * p.1) - mean(|p| p.0) * mean(|p| p.1)) / (mean(|p| p.0 * p.0) - mean(|p| p.0).powi(2));
    let kelvin = vec![(0.0, 0.0), (32.0, 32.0 * 19.47f64.to_radians().tan())];
    let curves = [("Kelvin's wedge", Style::Reference, kelvin), ("Highest crests", Style::Published, points.clone())];
    plot("wake_of_a_boat", ["Distance astern (m)", "Distance abeam (m)"], &curves);
    assert!(points.len() >= 5, "{points:?}");
    let angle = slope.atan().to_degrees();
    assert_under(&format!("wake, half angle of {angle:.2} degrees"), (angle - 19.5).abs(), 3.0);
}
