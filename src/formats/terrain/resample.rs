//! The same ground on a grid of another size.

use super::Terrain;

impl Terrain {
    /// Covers the same extent with `size` cells. Each has the gap that lay under its middle.
    pub(crate) fn resampled(&self, size: [u32; 2]) -> Self {
        let size = size.map(|count| count.max(1));
        if size == self.size {
            return self.clone();
        }
        let heights = resample(&self.heights, self.size, size).into_iter().map(|height| height as f32).collect();
        let [columns, rows] = [0, 1].map(|axis| {
            // In a browser, this product could overflow a `usize`.
            let (old, new) = (u64::from(self.size[axis]), u64::from(size[axis]));
            (0..new).map(move |cell| ((2 * cell + 1) * old / (2 * new)) as usize)
        });
        let middles = rows.flat_map(|y| columns.clone().map(move |x| y * self.size[0] as usize + x));
        let gaps = middles.map_while(|cell| self.gaps.get(cell).copied()).collect();

        let scaled =
            |sides: [f64; 2]| [0, 1].map(|axis| sides[axis] * f64::from(self.size[axis]) / f64::from(size[axis]));
        let cell = scaled(self.cell);
        let mut notices = self.notices.clone();
        notices.push(format!(
            "The terrain is resampled from {} x {} to {} x {} cells of {} by {} m.",
            self.size[0], self.size[1], size[0], size[1], cell[0] as f32, cell[1] as f32
        ));
        Self {
            size,
            heights,
            gaps,
            cell,
            origin: self.origin,
            step: scaled(self.step),
            is_in_degrees: self.is_in_degrees,
            is_on_sphere: self.is_on_sphere,
            projection: self.projection.clone(),
            notices,
        }
    }
}

/// The same field on a grid of another size: averages by area along an axis that shrinks, and interpolates linearly
/// along one that grows.
pub(crate) fn resample<Number: Copy + Into<f64>>(values: &[Number], from: [u32; 2], to: [u32; 2]) -> Vec<f64> {
    if from == to {
        return values.iter().map(|&value| value.into()).collect();
    }
    let [columns, rows] = [0, 1].map(|axis| shares(from[axis], to[axis]));
    let width = from[0] as usize;
    let mut resampled = Vec::with_capacity(columns.len() * rows.len());
    let mut blended = vec![0.0; width];
    for row in &rows {
        blended.fill(0.0);
        for &(y, share) in row {
            for (sum, &value) in blended.iter_mut().zip(&values[y * width..]) {
                *sum += share * value.into();
            }
        }
        resampled.extend(columns.iter().map(|column| column.iter().map(|&(x, share)| share * blended[x]).sum::<f64>()));
    }
    resampled
}

/// For each new cell along an axis, the old cells that make it and the share of each.
fn shares(old: u32, new: u32) -> Vec<Vec<(usize, f64)>> {
    let (old, new) = (u64::from(old), u64::from(new));
    let by_area = |cell: u64| {
        // In units of 1 / (old * new) of the axis, every edge is a whole number.
        let (start, end) = (cell * old, (cell + 1) * old);
        let overlap = |source: u64| end.min((source + 1) * new) - start.max(source * new);
        (start / new..end.div_ceil(new)).map(|source| (source as usize, overlap(source) as f64 / old as f64)).collect()
    };
    let linear = |cell: u64| {
        let at = ((cell as f64 + 0.5) * old as f64 / new as f64 - 0.5).clamp(0.0, (old - 1) as f64);
        vec![(at as usize, 1.0 - at.fract()), (at.ceil() as usize, at.fract())]
    };
    (0..new).map(|cell| if new <= old { by_area(cell) } else { linear(cell) }).collect()
}
