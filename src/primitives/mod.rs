//! Scan, sort and reduce. None assumes a subgroup size or waits on another workgroup.

mod radix_sort;
mod reduce;
mod scan;
mod workloads;

pub(crate) use radix_sort::RadixSort;
pub(crate) use reduce::{Reduce, Sums};
pub(crate) use scan::{RowStart, Table};
pub use workloads::{PrimitiveTime, time_primitives};
