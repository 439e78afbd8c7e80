//! Dispersive waves against laboratory measurements: over a bar, on two beaches, and behind a shoal.

use super::*;

fn still_depths(bed: &[f64]) -> Vec<f64> {
    bed.iter().map(|bed| (-bed).max(0.0)).collect()
}

/// Each cell's mean height from trough to crest, over the next few periods.
fn heights_over(water: &mut Playback, period: f64, periods: u32) -> Vec<f64> {
    let mut heights = vec![0.0; field(water, "depth").len()];
    for _ in 0..periods {
        let (end, mut ranges) = (water.time() + period, vec![(f64::INFINITY, f64::NEG_INFINITY); heights.len()]);
        while water.time() < end {
            water.advance(4).unwrap();
            for (range, depth) in ranges.iter_mut().zip(field(water, "depth")) {
                *range = (range.0.min(depth), range.1.max(depth));
            }
        }
        heights.iter_mut().zip(ranges).for_each(|(height, (low, high))| *height += (high - low) / f64::from(periods));
    }
    heights
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn waves_over_dingemanss_bar_release_their_harmonics() {
    let (period, west, cells, length) = (2.857, -12.0, 1400, 70.0);
    let places: Vec<f64> = centres(cells, length).iter().map(|x| x + west).collect();
    let bar = [(west, 0.0), (11.01, 0.0), (23.04, 0.6), (27.04, 0.6), (33.07, 0.0), (99.0, 0.0)];
    let bed: Vec<f64> = places.iter().map(|&x| between(&bar, x) - 0.8).collect();
    let keys = format!(
        "dispersion = true\nboundary = {{ west.waves = {{ height = 0.04, period = {period} }}, east = 'absorb' }}"
    );
    let mut water = flume(&keys, length, &bed, &still_depths(&bed));
    water.advance_to(50.0).unwrap();
    let mut records = [const { Vec::new() }; 6];
    while water.time() < 50.0 + 4.2 * period {
        water.advance(5).unwrap();
        let surface: Vec<(f64, f64)> = places.iter().copied().zip(levels(&water)).collect();
        for (record, x) in records.iter_mut().zip([3.04, 9.44, 20.04, 26.04, 30.44, 37.04]) {
            record.push((water.time(), between(&surface, x)));
        }
    }
    let first_time = 55.0;
    let mut table = rows("water/dingemans/Dingemans.csv");
    table.retain(|row| (first_time..first_time + 3.0 * period).contains(&row[0]));
    let compared = |gauge: usize, shift: f64| -> (Vec<f64>, Vec<f64>) {
        table.iter().map(|row| (between(&records[gauge], row[0] - first_time + shift), row[gauge + 1] - 0.8)).unzip()
    };
    let error = |(found, measured): &(Vec<f64>, Vec<f64>)| relative_rms_error(found, measured);
    // The two clocks are matched at the first gauge.
    let shifts = centres(500, period).into_iter().map(|shift| 50.1 + shift);
    let shift = shifts.min_by(|&one, &other| error(&compared(0, one)).total_cmp(&error(&compared(0, other)))).unwrap();
    let errors = [0, 1, 2, 3, 4, 5].map(|gauge| {
        let both = compared(gauge, shift);
        let curve = |levels: &[f64]| table.iter().zip(levels).map(|(row, level)| (row[0], 100.0 * level)).collect();
        let curves = [("Shoal", Style::Computed, curve(&both.0)), ("Measured", Style::Reference, curve(&both.1))];
        plot(&format!("dingemans_gauge_{}", gauge + 1), ["Time (s)", "Level (cm)"], &curves);
        error(&both)
    });
    println!("Dingemans's bar, errors at the gauges: {errors:.3?}");
    assert!(errors.iter().zip([0.12, 0.12, 0.12, 0.25, 0.4, 0.4]).all(|(&error, limit)| error < limit), "{errors:?}");
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn a_solitary_wave_breaks_and_runs_up_as_it_did_for_synolakis() {
    let (depth, height, cells) = (0.15, 0.3, 700);
    let wavenumber = (0.75f64 * height).sqrt();
    let crest = 19.85 + 20f64.sqrt().acosh() / wavenumber;
    let offshore: Vec<f64> = centres(cells, 70.0).iter().map(|x| x - 20.0).collect();
    let bed: Vec<f64> = offshore.iter().map(|x| depth * (-x / 19.85).max(-1.0)).collect();
    let surface: Vec<f64> =
        offshore.iter().map(|x| depth * height / (wavenumber * (x - crest)).cosh().powi(2)).collect();
    let depths: Vec<f64> = surface.iter().zip(&bed).map(|(surface, bed)| (surface - bed).max(0.0)).collect();
    // A wave that keeps its shape has a discharge of its elevation times its speed.
    let discharge: Vec<f64> = surface.iter().map(|surface| -surface * (G * depth * (1.0 + height)).sqrt()).collect();
    let keys = format!("dispersion = true\nmanning = 0.01\nterrain.cell_size = {}", 0.1 * depth);
    let mut beach =
        start(&keys, cells, &[("terrain.file", &bed), ("initial.depth", &depths), ("initial.discharge_x", &discharge)]);
    let errors = [15, 20, 25, 30].map(|time| {
        beach.advance_to(f64::from(time) * (depth / G).sqrt()).unwrap();
        let surface: Vec<(f64, f64)> =
            offshore.iter().zip(levels(&beach)).map(|(&x, level)| (x, level / depth)).collect();
        let table = rows(&format!("water/synolakis_breaking/Case0_3.t={time}"));
        let measured: Vec<(f64, f64)> = table.iter().map(|row| (row[0], row[1])).collect();
        let squares: f64 = measured.iter().map(|&(x, level)| (between(&surface, x) - level).powi(2)).sum();
        let shown = surface.into_iter().filter(|point| (-8.0..20.0).contains(&point.0)).collect();
        let curves = [("Shoal", Style::Computed, shown), ("Measured", Style::Published, measured)];
        plot(&format!("synolakis_at_time_{time}"), ["Distance offshore (depths)", "Level (depths)"], &curves);
        (squares / table.len() as f64).sqrt()
    });
    beach.advance_to(70.0 * (depth / G).sqrt()).unwrap();
    let reached = field(&beach, "max_depth").into_iter().zip(bed).filter(|(greatest, _)| *greatest > 1e-3 * depth);
    let run_up = greatest(reached.map(|(_, bed)| bed / depth));
    println!("Synolakis's breaking wave, errors in depths: {errors:.4?}");
    assert_under(&format!("its run-up of {run_up:.3} against 0.55"), (run_up / 0.55 - 1.0).abs(), 0.1);
    assert!(errors.iter().zip([0.05, 0.05, 0.025, 0.025]).all(|(&error, limit)| error < limit), "{errors:?}");
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn spilling_waves_shoal_and_break_as_they_did_for_hansen_and_svendsen() {
    let (period, cells, length) = (1.667, 800, 20.0);
    let places: Vec<f64> = centres(cells, length).iter().map(|x| x - 6.0).collect();
    let bed: Vec<f64> = places.iter().map(|x| x.max(0.0) / 34.26 - 0.36).collect();
    let keys = format!("dispersion = true\nboundary.west.waves = {{ height = 0.0686, period = {period} }}");
    let mut beach = flume(&keys, length, &bed, &still_depths(&bed));
    beach.advance_to(30.0).unwrap();
    let heights: Vec<(f64, f64)> = places.into_iter().zip(heights_over(&mut beach, period, 4)).collect();
    let table = rows("water/hansen_svendsen/ht_setup_061071.txt");
    let (found, measured): (Vec<f64>, Vec<f64>) = table.iter().map(|row| (between(&heights, row[0]), row[1])).unzip();
    let curves = [
        (
            "Shoal",
            Style::Computed,
            heights.iter().filter(|point| point.0 > 0.0).step_by(2).map(|&(x, height)| (x, 100.0 * height)).collect(),
        ),
        ("Measured", Style::Published, table.iter().map(|row| (row[0], 100.0 * row[1])).collect()),
    ];
    plot("hansen_and_svendsen", ["Distance from the toe (m)", "Wave height (cm)"], &curves);
    assert_under("Hansen and Svendsen, error of height", relative_rms_error(&found, &measured), 0.18);
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn waves_focus_behind_berkhoffs_shoal() {
    let (columns, lines, cell, height) = (325, 250, 0.08, 0.0464);
    let place =
        |index: usize| (((index % columns) as f64 + 0.5) * cell - 12.0, ((index / columns) as f64 + 0.5) * cell - 10.0);
    let bed_at = |(x, y): (f64, f64)| {
        let (sine, cosine) = 20f64.to_radians().sin_cos();
        let (up, along) = (x * cosine - y * sine, x * sine + y * cosine);
        let is_on_shoal = (up / 3.0).hypot(along / 4.0) <= 1.0;
        let shoal =
            if is_on_shoal { 0.5 * (1.0 - (up / 3.75).powi(2) - (along / 5.0).powi(2)).sqrt() - 0.3 } else { 0.0 };
        // The slope levels off before it reaches the absorber.
        (-0.45 + (5.82 + up).max(0.0) / 50.0 + shoal).min(-0.07)
    };
    let bed: Vec<f64> = (0..columns * lines).map(place).map(bed_at).collect();
    let sides = format!("boundary = {{ west.waves = {{ height = {height}, period = 1.0 }}, east = 'absorb' }}");
    let keys = format!("dispersion = true\nterrain.cell_size = {cell}\ninitial.level = 0\n{sides}");
    let mut basin = start(&keys, columns, &[("terrain.file", &bed)]);
    basin.advance_to(38.0).unwrap();
    let heights = heights_over(&mut basin, 1.0, 2);
    let errors = [(2, Some(3.0)), (3, Some(5.0)), (5, Some(9.0)), (7, None)].map(|(section, x)| {
        let along = |index: usize| match (place(index), x) {
            ((own, y), Some(x)) => ((own - x - 1e-6).abs() < 0.5 * cell && y.abs() < 5.0).then_some(-y),
            ((x, y), None) => ((y - 1e-6).abs() < 0.5 * cell && (0.0..11.0).contains(&x)).then_some(x),
        };
        let mut curve: Vec<(f64, f64)> =
            (0..heights.len()).filter_map(|index| Some((along(index)?, heights[index] / height))).collect();
        curve.sort_by(|one, other| one.0.total_cmp(&other.0));
        let table = rows(&format!("water/berkhoff/section-{section}"));
        let (found, measured): (Vec<f64>, Vec<f64>) = table.iter().map(|row| (between(&curve, row[0]), row[1])).unzip();
        let curves = [
            ("Shoal", Style::Computed, curve),
            ("Measured", Style::Published, table.iter().map(|row| (row[0], row[1])).collect()),
        ];
        plot(&format!("berkhoff_section_{section}"), ["Position (m)", "Height / incident height"], &curves);
        relative_rms_error(&found, &measured)
    });
    println!("Berkhoff's shoal, errors on sections 2, 3, 5 and 7: {errors:.3?}");
    assert!(errors.iter().all(|&error| error < 0.22), "{errors:?}");
}
