//! The one interface to the solvers' CPU twins. `shoal check` and the tests both compare through it.

use crate::Result;
use crate::gpu::Gpu;

/// A solver that runs on the GPU, with the plain f64 twin that it must agree with.
pub(crate) trait Twinned {
    /// Takes `steps` more steps, and compares what the kernels have made with what the twin has.
    fn compare_after(&mut self, steps: u32) -> Result<Vec<Comparison>>;
}

/// How far one quantity is from the twin's, or from an exact solution.
#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    /// The pass that writes the quantity, by its name in the profile.
    pub(crate) pass: &'static str,
    pub(crate) quantity: &'static str,
    /// The largest error. It is infinite if any value was not a number.
    pub(crate) error: f64,
    pub(crate) tolerance: f64,
    /// How many values were compared, and how many of those have more than the tolerated error.
    pub(crate) values: usize,
    pub(crate) differing_values: usize,
}

impl Comparison {
    /// Keeps the largest of the `errors`, whatever their signs.
    pub(crate) fn new(
        pass: &'static str,
        quantity: &'static str,
        tolerance: f64,
        errors: impl IntoIterator<Item = f64>,
    ) -> Self {
        let mut comparison = Self { pass, quantity, error: 0.0, tolerance, values: 0, differing_values: 0 };
        for error in errors {
            let size = if error.is_nan() { f64::INFINITY } else { error.abs() };
            comparison.error = comparison.error.max(size);
            comparison.values += 1;
            comparison.differing_values += usize::from(size > tolerance);
        }
        comparison
    }

    pub(crate) fn agrees(&self) -> bool {
        self.error <= self.tolerance
    }
}

type Run = Box<dyn Fn(&Gpu) -> Result<Vec<Comparison>> + Send + Sync>;

/// One small run of `shoal check`.
pub(crate) struct Case {
    pub(crate) name: String,
    /// Features that the adapter must have for the case to run.
    pub(crate) needs: wgpu::Features,
    pub(crate) run: Run,
}

impl Case {
    pub(crate) fn new(
        name: impl Into<String>,
        run: impl Fn(&Gpu) -> Result<Vec<Comparison>> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), needs: wgpu::Features::empty(), run: Box::new(run) }
    }

    /// Starts a solver with its twin, and compares them after each of the `batches` of steps.
    pub(crate) fn twinned<Pair: Twinned>(
        name: impl Into<String>,
        batches: &'static [u32],
        start: impl Fn(&Gpu) -> Result<Pair> + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, move |gpu| {
            let (mut pair, mut comparisons) = (start(gpu)?, Vec::new());
            for &steps in batches {
                comparisons.extend(pair.compare_after(steps)?);
            }
            Ok(comparisons)
        })
    }
}

#[cfg(test)]
pub(crate) fn assert_agree(comparisons: Result<Vec<Comparison>>, case: &str) {
    let comparisons = comparisons.unwrap_or_else(|error| panic!("{case}: {error}"));
    let differing: Vec<_> = comparisons.iter().filter(|comparison| !comparison.agrees()).collect();
    assert!(!comparisons.is_empty() && differing.is_empty(), "{case}: {differing:#?}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_error_counts_whatever_its_sign_and_a_nan_never_agrees() {
        let compared = |errors: [f64; 3]| Comparison::new("flow", "depth", 0.5, errors);
        assert!(compared([0.1, -0.5, 0.2]).agrees());
        assert_eq!(compared([0.1, -0.7, 0.2]).error, 0.7);
        assert!(!compared([0.1, f64::NAN, 0.2]).agrees());
    }
}
