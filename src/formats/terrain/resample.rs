//! The same ground on a grid of another size.

use super::Terrain;

impl Terrain {
    /// Covers the same extent with `size` cells: averages by area along an axis that shrinks, and interpolates
    /// linearly along one that grows.
    pub(crate) fn resampled(&self, size: [u32; 2]) -> Self {
        let size = size.map(|count| count.max(1));
        if size == self.size {
            return self.clone();
        }
        let [columns, rows] = [0, 1].map(|axis| shares(self.size[axis], size[axis]));
        let width = self.size[0] as usize;
        let mut heights = Vec::with_capacity(columns.len() * rows.len());
        let mut blended = vec![0.0; width];
        for row in &rows {
            blended.fill(0.0);
            for &(y, share) in row {
                for (sum, &height) in blended.iter_mut().zip(&self.heights[y * width..]) {
                    *sum += share * f64::from(height);
                }
            }
            heights.extend(
                columns.iter().map(|column| column.iter().map(|&(x, share)| share * blended[x]).sum::<f64>() as f32),
            );
        }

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
            cell,
            origin: self.origin,
            step: scaled(self.step),
            projection: self.projection.clone(),
            notices,
        }
    }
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
