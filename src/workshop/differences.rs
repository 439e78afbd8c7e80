//! Finding the boids or cells of a scene that an edit changes, so that the picture can mark them.
//!
//! A twin is too slow for a whole scene. So one step of the edited kernels is compared with one step of Shoal's own,
//! from the same state. The verdict never rests on this.

use crate::Result;
use crate::formats::npy::Array;
use crate::gpu::Gpu;
use crate::playback::{Playback, Snapshot};

/// A value differs if it is off by this fraction of the largest in its field. Rounding stays well below it.
const TOLERANCE: f32 = 2e-5;
/// If the first step shows nothing, the edited kernels take this many more before the next comparison. Some mistakes,
/// such as stale cell ranges, need earlier steps.
const RUN_UP: u64 = 10;
/// More marks than this would hide the picture.
const MOST_MARKED: usize = 400;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Differences {
    /// The indices of the boids or cells to mark, in rising order. If very many differ, these are an even sample.
    pub(crate) marked: Vec<u32>,
    pub(crate) differing: usize,
    pub(crate) compared: usize,
}

impl Differences {
    /// Compares the shaders of `gpu` with the originals, from the state in `start`.
    pub(crate) fn find(gpu: &Gpu, start: &Snapshot) -> Result<Self> {
        let mut edited = Playback::continuing(gpu, start)?;
        let mut original = Playback::continuing(&gpu.with_shaders(gpu.shaders.original()), start)?;
        let at_once = Self::after_a_step(&mut edited, &mut original)?;
        if at_once.differing > 0 {
            return Ok(at_once);
        }
        edited.advance(RUN_UP)?;
        original.restore(&edited.snapshot()?)?;
        Self::after_a_step(&mut edited, &mut original)
    }

    fn after_a_step(edited: &mut Playback, original: &mut Playback) -> Result<Self> {
        let stepped = edited.advance(1);
        // The state of a run that has blown up shows where it did so.
        if !edited.has_blown_up() {
            stepped?;
        }
        original.advance(1)?;
        let arrays = |run: &Playback| Ok(run.simulation().fields()?.into_iter().map(|(_, array)| array).collect());
        let [found, expected]: [Result<Vec<Array>>; 2] = [arrays(edited), arrays(original)];
        let (found, expected) = (found?, expected?);
        let compared = expected.iter().map(|field| original.simulation().items_in(field)).min().unwrap_or(1);
        Ok(Self::between(&found, &expected, compared))
    }

    /// Each field has the same number of values for each of the `compared` boids or cells.
    fn between(found: &[Array], expected: &[Array], compared: usize) -> Self {
        let mut differs = vec![false; compared];
        for (found, expected) in found.iter().zip(expected) {
            let limit = TOLERANCE * expected.values.iter().fold(0.0, |largest, value| value.abs().max(largest));
            let values_per_item = expected.values.len().div_ceil(compared);
            for (at, (&found, &expected)) in found.values.iter().zip(&expected.values).enumerate() {
                let agrees = (found - expected).abs() <= limit || (found.is_nan() && expected.is_nan());
                differs[at / values_per_item] |= !agrees;
            }
        }
        let differing: Vec<u32> = (0..).zip(differs).filter_map(|(item, differs)| differs.then_some(item)).collect();
        let marked = differing.iter().copied().step_by(differing.len().div_ceil(MOST_MARKED).max(1)).collect();
        Self { marked, differing: differing.len(), compared }
    }
}
