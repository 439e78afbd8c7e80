//! The laboratory model of the tsunami at Monai, with and without dispersion.

use super::*;

/// How one gauge compares with the laboratory's.
struct Gauge {
    peak_error: f64,
    peak_delay: f64,
    record_error: f64,
}

fn compare_gauges(name: &str, more_keys: &str) -> [Gauge; 3] {
    let [bed, wave] = ["Bathymetry", "input"].map(|name| data(&format!("water/monai/Benchmark_2_{name}.txt")));
    let gauges = [1.196, 1.696, 2.196].map(|y| format!("[[gauge]]\nx = 4.521\ny = {y}\n")).concat();
    let keys = format!(
        "{more_keys}\nmanning = 0.01\nterrain = {{ file = {bed:?}, positive = 'down' }}\ninitial.level = 0\nboundary.west.wave = {wave:?}\n{gauges}"
    );
    let mut tank = start(&keys, 1, &[]);
    let mut records = [const { Vec::new() }; 3];
    for time in (1400..2250).step_by(2).map(|hundredths| f64::from(hundredths) / 100.0) {
        tank.advance_to(time).unwrap();
        let levels = tank.measurements().unwrap().into_iter().filter(|(key, _)| key.starts_with('g'));
        records.iter_mut().zip(levels).for_each(|(record, (_, level))| record.push((time, 100.0 * level)));
    }
    let mut table = rows("water/monai/MonaiValley_WaveGages.txt");
    table.retain(|row| (14.0..22.48).contains(&row[0]));
    let peak_of = |record: &[(f64, f64)]| record.iter().copied().reduce(|a, b| if b.1 > a.1 { b } else { a }).unwrap();
    [0, 1, 2].map(|number| {
        let (record, measured): (_, Vec<_>) =
            (&records[number], table.iter().map(|row| (row[0], row[number + 1])).collect());
        let ((time, peak), (measured_time, measured_peak)) = (peak_of(record), peak_of(&measured));
        let (found, expected): (Vec<f64>, Vec<f64>) =
            measured.iter().map(|&(time, level)| (between(record, time), level)).unzip();
        let curves = [
            ("Shoal", Style::Computed, record.iter().copied().step_by(2).collect()),
            ("Measured", Style::Reference, measured),
        ];
        plot(&format!("{name}_gauge_{}", number + 1), ["Time (s)", "Level (cm)"], &curves);
        let (peak_error, peak_delay) = (peak / measured_peak - 1.0, time - measured_time);
        let record_error = relative_rms_error(&found, &expected);
        println!(
            "{name}, gauge {}: peak {peak_error:+.3} and {peak_delay:+.2} s, whole record {record_error:.3}",
            number + 1
        );
        Gauge { peak_error, peak_delay, record_error }
    })
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn the_monai_tsunami_peaks_as_it_did_in_the_laboratory() {
    for gauge in compare_gauges("monai", "") {
        assert_under("error of the peak", gauge.peak_error.abs(), 0.05);
        assert_under("error of its time", gauge.peak_delay.abs(), 0.3);
    }
}

/// With dispersion the peaks do not meet all the limits above, because the bores are undular: see `docs/validation.md`.
#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn with_dispersion_the_monai_gauges_follow_the_laboratory_as_closely_as_without() {
    let (plain, dispersive) = (compare_gauges("monai", ""), compare_gauges("dispersive_monai", "dispersion = true"));
    for (plain, dispersive) in plain.iter().zip(&dispersive) {
        assert_under("growth of the whole record's error", dispersive.record_error / plain.record_error - 1.0, 0.05);
    }
    for gauge in &dispersive[1..] {
        assert_under("error of the peak", gauge.peak_error.abs(), 0.05);
    }
}
