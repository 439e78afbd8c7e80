//! The water budget: how much water there is, and where it came from. Mirrors `ledger.wgsl` and `measure.wgsl`.

use super::domain::Domain;

/// The number of threads in the kernels that pour water or apply edits.
pub(crate) const POURERS: u32 = 4096;
pub(crate) type Tally = [f32; 2];

pub(crate) fn tallies(domain: &Domain) -> u32 {
    1 + POURERS + 2 * domain.size.element_sum()
}

/// The number of threads in the kernel that lets water soak away. Each has a tally of its own.
pub(super) fn soakers(domain: &Domain) -> u32 {
    (domain.cells / 32).clamp(domain.cells.min(POURERS), 1 << 18)
}

/// Sums over the whole grid. Volumes are in cubic metres, and negative where more left than came.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Totals {
    pub(crate) volume: f64,
    /// The energy of water of unit density.
    pub(crate) energy: f64,
    pub(crate) rain: f64,
    pub(crate) infiltration: f64,
    /// The volume added by springs, drains and edits.
    pub(crate) poured: f64,
    pub(crate) through_sides: f64,
    /// The mean depth, weighted by volume.
    pub(crate) usual_depth: f32,
    /// The mean speed, weighted by momentum.
    pub(crate) usual_speed: f32,
}

impl Totals {
    /// The number of readings that the totals are made from: the sums of `measure.wgsl`, and the rain's tally.
    pub(crate) const READINGS: usize = 10;

    /// Rain falls on an area of `rained_cells` times `cell_area`.
    pub(super) fn new(readings: &[f32], rained_cells: f64, cell_area: f64) -> Self {
        let [depth, energy, squared_depth, momentum, soaked, poured, through_sides, squared_speed, new_rain, old_rain] =
            std::array::from_fn(|index| readings[index]);
        let over_cell = |sum: f32| cell_area * f64::from(sum);
        Self {
            volume: over_cell(depth),
            energy: over_cell(energy),
            rain: (over_cell(new_rain) + over_cell(old_rain)) * rained_cells,
            infiltration: over_cell(soaked),
            poured: over_cell(poured),
            through_sides: over_cell(through_sides),
            usual_depth: squared_depth / depth.max(f32::MIN_POSITIVE),
            usual_speed: squared_speed / momentum.max(f32::MIN_POSITIVE),
        }
    }

    /// All the water that has come, less all that has gone.
    pub(crate) fn gained(&self) -> f64 {
        self.rain + self.infiltration + self.poured + self.through_sides
    }
}
