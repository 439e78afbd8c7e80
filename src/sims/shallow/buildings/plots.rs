//! A coarse grid over the houses, so that a ray is tested against only the houses that it passes near.

use glam::{UVec2, Vec2, Vec4};

use super::House;

/// The limit on the plots along each side of the grid, for a village and for a city. Between the two it allows a few
/// plots for each house.
const MOST_PLOTS: [f32; 2] = [64.0, 512.0];
/// A roof reaches beyond its walls by less than this share of the house's shorter side. See `houses.wgsl`.
const OVERHANG: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Plots {
    /// The south-west and north-east corners of the grid, in metres.
    pub(crate) corners: [Vec2; 2],
    /// The number of plots along x and y.
    pub(crate) size: UVec2,
    /// The heights of the lowest base and the highest eaves, in metres.
    pub(crate) heights: [f32; 2],
    /// The greatest distance across any pitched roof, from eaves to eaves, in metres.
    pub(crate) widest_roof: f32,
}

impl Plots {
    /// Also returns the contents of `plots` in `plots.wgsl`, which end with these walls.
    pub(super) fn new(houses: &[House], walls: &[Vec4]) -> (Self, Vec<u32>) {
        if houses.is_empty() {
            return (Self::default(), Vec::new());
        }
        let shorter_side = |house: &House| (house.high - house.low).min_element();
        let roof =
            |house: &House| [house.low - OVERHANG * shorter_side(house), house.high + OVERHANG * shorter_side(house)];
        let [low, high] = houses
            .iter()
            .map(roof)
            .fold([Vec2::MAX, Vec2::MIN], |[low, high], [first, last]| [low.min(first), high.max(last)]);
        let usual_side = houses.iter().map(shorter_side).sum::<f32>() / houses.len() as f32;
        let most = (2.0 * (houses.len() as f32).sqrt()).clamp(MOST_PLOTS[0], MOST_PLOTS[1]);
        let size = ((high - low) / usual_side).ceil().max(Vec2::ONE).min(Vec2::splat(most)).as_uvec2();

        let mut lists = vec![Vec::new(); size.element_product() as usize];
        for (number, house) in (0..).zip(houses) {
            let [first, last] =
                roof(house).map(|corner| ((corner - low) / (high - low) * size.as_vec2()).as_uvec2().min(size - 1));
            for y in first.y..=last.y {
                for x in first.x..=last.x {
                    lists[(y * size.x + x) as usize].push(number);
                }
            }
        }
        let mut starts = vec![lists.len() as u32 + 1];
        for list in &lists {
            starts.push(starts[starts.len() - 1] + list.len() as u32);
        }
        let heights = houses
            .iter()
            .fold([f32::MAX, f32::MIN], |[base, eaves], house| [base.min(house.base), eaves.max(house.eaves)]);
        let widest_roof = houses.iter().filter(|house| !house.has_outline()).map(shorter_side).fold(0.0, f32::max);
        (
            Self { corners: [low, high], size, heights, widest_roof },
            [&starts, &lists.concat(), bytemuck::cast_slice(walls)].concat(),
        )
    }
}
