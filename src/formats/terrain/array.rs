//! Heights in a NumPy array, with row 0 in the south.

use super::{Raster, checked_size};
use crate::Result;
use crate::error::bad_input;
use crate::formats::npy;

pub(super) fn decode(bytes: &[u8]) -> Result<Raster> {
    let array = npy::decode(bytes)?;
    let size = match array.shape[..] {
        [nx] => [nx as u64, 1],
        [ny, nx] => [nx as u64, ny as u64],
        _ => return Err(bad_input!("the array has shape {:?}. Save a terrain with shape (ny, nx)", array.shape)),
    };
    Ok(Raster { size: checked_size(size)?, values: array.values, ..Raster::default() })
}
