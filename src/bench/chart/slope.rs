//! The slope of a line on logarithmic axes, which is the power in "time grows as size to the power of".
//!
//! A small workload costs a GPU about the same whatever its size, so a line is flat at first and bends upwards. A fit
//! through all its points would mix the two. The fit therefore uses only the straight stretch at the large end.

/// The stretch covers at least this many powers of ten, about a factor of 2.5, so that noise cannot decide its slope.
const SHORTEST_STRETCH: f64 = 0.39;
/// The stretch ends where the slope to the next smaller point differs from its own by more than this.
const BEND: f64 = 0.2;
/// With fewer points than this, nothing shows whether a line is straight.
const FEWEST_POINTS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fit {
    pub(super) slope: f64,
    intercept: f64,
    /// The index of the first point that was used. All later points were used too.
    pub(super) first: usize,
}

impl Fit {
    /// `points` are the logarithms of x and y, in order of x.
    pub(super) fn of_large_end(points: &[[f64; 2]]) -> Option<Self> {
        let [last_x, _] = *points.last().filter(|_| points.len() >= FEWEST_POINTS)?;
        let mut fit = Self::from(points, points.iter().rposition(|[x, _]| last_x - x >= SHORTEST_STRETCH)?);
        while let Some(next) = fit.first.checked_sub(1) {
            let ([x, y], [later_x, later_y]) = (points[next], points[fit.first]);
            if ((later_y - y) - fit.slope * (later_x - x)).abs() > BEND * (later_x - x) {
                break;
            }
            fit = Self::from(points, next);
        }
        Some(fit)
    }

    /// The least-squares line through the points from `first` on.
    fn from(points: &[[f64; 2]], first: usize) -> Self {
        let used = &points[first..];
        let [mean_x, mean_y] = [0, 1].map(|axis| used.iter().map(|point| point[axis]).sum::<f64>() / used.len() as f64);
        let covariance: f64 = used.iter().map(|[x, y]| (x - mean_x) * (y - mean_y)).sum();
        let slope = covariance / used.iter().map(|[x, _]| (x - mean_x).powi(2)).sum::<f64>();
        Self { slope, intercept: mean_y - slope * mean_x, first }
    }

    pub(super) fn at(self, x: f64) -> f64 {
        self.intercept + self.slope * x
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::gpu::testing::seeded;

    const COUNTS: [f64; 9] = [1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6, 3e6, 1e7];

    fn fit(counts: &[f64], time: impl Fn(f64) -> f64) -> Option<Fit> {
        Fit::of_large_end(&Vec::from_iter(counts.iter().map(|&count| [count.log10(), time(count).log10()])))
    }

    proptest! {
        #![proptest_config(seeded(100))]
        #[test]
        fn a_power_law_is_fitted_exactly_through_all_its_points(power in -3.0..3.0f64, factor in 1e-9..1e3f64) {
            let fit = fit(&COUNTS, |count| factor * count.powf(power)).unwrap();
            prop_assert!((fit.slope - power).abs() < 1e-9 && (fit.at(0.0) - factor.log10()).abs() < 1e-8 && fit.first == 0);
        }

        #[test]
        fn a_fixed_cost_does_not_hide_the_power(power in 1.0..2.0f64, knee in 1e4..2e5f64) {
            let fit = fit(&COUNTS, |count| 1.0 + (count / knee).powf(power)).unwrap();
            prop_assert!((fit.slope - power).abs() < 0.12 && COUNTS[fit.first] >= knee, "{fit:?}");
        }
    }

    #[test]
    fn too_few_points_or_too_short_a_span_give_no_slope() {
        assert_eq!(
            [&[1e3, 1e6][..], &[100.0, 150.0, 200.0], &[5.0; 4]].map(|counts| fit(counts, |count| count)),
            [None; 3]
        );
    }
}
