//! The spectrum of a gauge's latest readings, by Welch's method.

use std::collections::VecDeque;
use std::f64::consts::PI;
use std::sync::OnceLock;

use rustfft::FftPlanner;
use rustfft::num_complex::Complex64;

/// The most readings that are kept, and the most in one segment. Segments overlap by half.
const READINGS: usize = 2048;
const SEGMENT: usize = 1024;
/// A spectrum needs this many readings, and is worked out again after as many more.
const BATCH: usize = 16;
/// Each segment is padded with zeros to this length, which makes the curve smooth.
const TRANSFORM: usize = 4 * SEGMENT;
/// Water that moves by less than a micrometre counts as still.
const LEAST_VARIANCE: f64 = 1e-12;

#[derive(Clone, Default)]
pub(super) struct Record {
    /// Times and values, with the times increasing.
    readings: VecDeque<[f64; 2]>,
    /// The number of readings since the spectrum was last dropped.
    unseen: usize,
    spectrum: OnceLock<Option<Spectrum>>,
}

#[derive(Clone)]
pub(super) struct Spectrum {
    /// Frequencies in Hz, and the variance for each Hz. They end a little above the last that matters.
    pub(super) density: Vec<[f64; 2]>,
    pub(super) variance: f64,
    pub(super) peak_frequency: f64,
}

impl Record {
    /// A reading replaces those that are not earlier than it, as after a rewind.
    pub(super) fn add(&mut self, time: f64, value: f64) {
        let earlier = self.readings.partition_point(|reading| reading[0] < time);
        self.unseen += 1 + self.readings.len() - earlier;
        self.readings.truncate(earlier);
        if self.readings.len() == READINGS {
            self.readings.pop_front();
        }
        self.readings.push_back([time, value]);
        if self.unseen >= BATCH {
            (self.unseen, self.spectrum) = Default::default();
        }
    }

    /// This is `None` until there are enough readings, and for water that does not move.
    pub(super) fn spectrum(&self) -> Option<&Spectrum> {
        self.spectrum.get_or_init(|| (self.readings.len() >= BATCH).then(|| self.analyse())?).as_ref()
    }

    /// The readings at even times, and the interval between those. Time steps are not all equally long.
    fn resampled(&self) -> (Vec<f64>, f64) {
        let (count, start) = (self.readings.len(), self.readings[0][0]);
        let interval = (self.readings[count - 1][0] - start) / (count - 1) as f64;
        // A cubic through the four nearest readings loses far less of a wave than a straight line would.
        let at = |time: f64| {
            let first = self.readings.partition_point(|reading| reading[0] <= time).saturating_sub(2).min(count - 4);
            let near = || self.readings.range(first..first + 4);
            let weight = |own: f64| {
                near()
                    .filter(|other| other[0] != own)
                    .map(|other| (time - other[0]) / (own - other[0]))
                    .product::<f64>()
            };
            near().map(|&[own, value]| weight(own) * value).sum()
        };
        ((0..count).map(|number| at(start + number as f64 * interval)).collect(), interval)
    }

    fn analyse(&self) -> Option<Spectrum> {
        let (values, interval) = self.resampled();
        let length = values.len().min(SEGMENT);
        let hann: Vec<f64> = (0..length).map(|k| (PI * (k as f64 + 0.5) / length as f64).sin().powi(2)).collect();
        let (transform, segments) =
            (FftPlanner::new().plan_fft_forward(TRANSFORM), values.windows(length).rev().step_by(length / 2));
        let scale = 2.0 * interval / (segments.len() as f64 * hann.iter().map(|weight| weight * weight).sum::<f64>());
        let mut density = vec![0.0; TRANSFORM / 2];
        for segment in segments {
            let mean =
                segment.iter().zip(&hann).map(|(value, weight)| value * weight).sum::<f64>() / (0.5 * length as f64);
            let mut terms: Vec<Complex64> =
                segment.iter().zip(&hann).map(|(value, weight)| ((value - mean) * weight).into()).collect();
            terms.resize(TRANSFORM, Complex64::ZERO);
            transform.process(&mut terms);
            density.iter_mut().zip(terms).for_each(|(density, term)| *density += scale * term.norm_sqr());
        }
        let width = 1.0 / (TRANSFORM as f64 * interval);
        let variance = width * density.iter().sum::<f64>();
        let peak = (1..density.len()).max_by(|&one, &other| density[one].total_cmp(&density[other]))?;
        let last = density.iter().rposition(|&other| other > 1e-3 * density[peak])?;
        let points = density.iter().enumerate().take((last + last / 4).max(3 * peak) + 2);
        let density = points.map(|(number, &density)| [number as f64 * width, density]).collect();
        (variance > LEAST_VARIANCE).then_some(Spectrum { density, variance, peak_frequency: peak as f64 * width })
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    #[test]
    fn two_waves_at_uneven_times_have_their_variance_and_the_larger_one_is_the_peak() {
        let mut record = Record::default();
        for number in 0..3000 {
            let time = 0.1 * f64::from(number) + 0.03 * f64::from(number).sin();
            record.add(time, 250.0 + 0.3 * (TAU * 0.4 * time).sin() + 0.1 * (TAU * 1.1 * time).cos());
        }
        let spectrum = record.spectrum().unwrap();
        assert!((spectrum.variance / 0.05 - 1.0).abs() < 0.01, "{}", spectrum.variance);
        assert!((spectrum.peak_frequency - 0.4).abs() < 0.003, "{}", spectrum.peak_frequency);
        assert!(spectrum.density.last().unwrap()[0] > 1.1);
    }

    #[test]
    fn still_water_has_no_spectrum_and_a_rewind_drops_the_later_readings() {
        let mut record = Record::default();
        (0..100).for_each(|second| record.add(second.into(), if second < 50 { 2.0 } else { f64::from(second).sin() }));
        assert!(record.spectrum().is_some());
        record.add(40.0, 2.0);
        assert!(record.spectrum().is_none());
    }
}
