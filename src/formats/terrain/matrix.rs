//! A plain matrix of heights with no header, with north at the top.

use super::{Raster, checked_size, flip_rows};
use crate::Result;
use crate::error::bad_input;
use crate::formats::table::Table;

/// A table without headings that is this wide is more likely a grid's rows than points with further columns.
pub(super) const NARROWEST: usize = 8;
/// But if it is narrower than this, and many times as long as it is wide, it could be either.
const SURELY_WIDE: usize = 32;
const LONGEST_SHAPE: usize = 20;

pub(super) fn decode(table: &Table) -> Result<Raster> {
    let (columns, rows) = (table.columns, table.values.len() / table.columns);
    if columns < SURELY_WIDE && rows > LONGEST_SHAPE * columns {
        return Err(bad_input!(
            "these {rows} rows of {columns} numbers could be points or the rows of a grid. Head the columns of points x, y and z, or put an ESRI ASCII header above a grid (ncols, nrows, xllcorner, yllcorner and cellsize)"
        ));
    }
    // A spreadsheet or pandas may label the rows and the columns, and leaves the corner between the labels empty.
    let is_even = |labels: Vec<f64>| {
        let step = labels[1] - labels[0];
        step != 0.0 && labels.windows(2).all(|pair| ((pair[1] - pair[0]) / step - 1.0).abs() < 0.01)
    };
    let first_column: Vec<f64> = table.values.iter().copied().step_by(columns).skip(1).collect();
    // The edges of a plane are evenly spaced too, but there the first row continues the slope of the others.
    let continues_the_slope = || is_even(table.values.iter().copied().skip(1).step_by(columns).take(3).collect());
    let has_labels = rows > 2
        && table.values[0].is_nan()
        && !continues_the_slope()
        && is_even(table.values[1..columns].to_vec())
        && is_even(first_column);
    let skipped = usize::from(has_labels);

    let size = checked_size([columns, rows].map(|count| (count - skipped) as u64))?;
    let cells = table.values.chunks_exact(columns).skip(skipped).flat_map(|row| &row[skipped..]);
    let mut values: Vec<f32> = cells.map(|&value| value as f32).collect();
    flip_rows(&mut values, size[0]);
    let mut notices = vec![format!(
        "The file has no header, so it is read as a grid of {} x {} heights with its first row in the north.",
        size[0], size[1]
    )];
    if has_labels {
        notices.push("The first row and the first column are taken as labels, and are left out.".into());
    }
    Ok(Raster { size, values, notices, ..Raster::default() })
}
