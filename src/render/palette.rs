//! Colour maps that colour-blind viewers can read.

use egui::Color32;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Palette {
    /// Dark to bright, for amounts.
    Amount,
    /// Pale green to dark blue, for depths of water.
    Depth,
    /// Blue through white to red, for values on either side of a middle one.
    Diverging,
    /// Blue through black to orange, for values on either side of a middle one in a dark picture.
    Glow,
    /// Pale blue through the sea's own blue to red and yellow, for the troughs and crests of an ocean.
    Sea,
    /// A cyclic map, for directions. Opposite directions differ as blue from orange, or in lightness.
    Cycle,
    /// Separate colours, for categories.
    Kinds(Vec<[u8; 3]>),
}

const CYCLE: [[u8; 3]; 5] = [[255, 140, 50], [255, 244, 200], [50, 190, 255], [185, 110, 255], [255, 140, 50]];
const GLOW: [[u8; 3]; 7] =
    [[170, 235, 255], [40, 150, 240], [22, 62, 140], [10, 12, 24], [140, 44, 30], [240, 120, 30], [255, 230, 150]];
const SEA: [[u8; 3]; 9] = [
    [205, 245, 255],
    [120, 215, 245],
    [55, 170, 225],
    [25, 115, 185],
    [14, 44, 96],
    [165, 60, 95],
    [235, 95, 50],
    [255, 170, 60],
    [255, 240, 170],
];
const OKABE_ITO: [[u8; 3]; 7] =
    [[230, 159, 0], [86, 180, 233], [0, 158, 115], [240, 228, 66], [0, 114, 178], [213, 94, 0], [204, 121, 167]];

/// The colour of the nth of several things that must be told apart. The first two, orange and sky blue, differ most.
pub(crate) fn distinct_colour(number: usize) -> [u8; 3] {
    OKABE_ITO[[0, 1, 6, 2, 3, 5][number % 6]]
}

impl Palette {
    /// The seven colours of Okabe and Ito.
    pub(crate) fn distinct() -> Self {
        Self::Kinds(OKABE_ITO.to_vec())
    }

    /// Returns `count` colours, evenly spaced along a continuous map, or the separate colours in order.
    pub(super) fn colours(&self, count: usize) -> impl Iterator<Item = Color32> {
        let colour = |[r, g, b]: [u8; 3]| Color32::from_rgb(r, g, b);
        let between = move |stops: &[[u8; 3]], fraction: f32| {
            let place = fraction * (stops.len() - 1) as f32;
            let below = (place as usize).min(stops.len() - 2);
            colour(stops[below]).lerp_to_gamma(colour(stops[below + 1]), place - below as f32)
        };
        (0..count).map(move |index| {
            let fraction = index as f32 / (count - 1).max(1) as f32;
            match self {
                // The darkest fifth of Plasma is left out, because it would not show against a dark background.
                Self::Amount => colour(colorous::PLASMA.eval_continuous(0.2 + 0.8 * f64::from(fraction)).as_array()),
                Self::Depth => {
                    colour(colorous::YELLOW_GREEN_BLUE.eval_continuous(0.2 + 0.72 * f64::from(fraction)).as_array())
                }
                Self::Diverging => {
                    colour(colorous::RED_BLUE.eval_continuous(0.95 - 0.9 * f64::from(fraction)).as_array())
                }
                Self::Glow => between(&GLOW, fraction),
                Self::Sea => between(&SEA, fraction),
                Self::Cycle => between(&CYCLE, fraction),
                Self::Kinds(kinds) => colour(kinds[index % kinds.len()]),
            }
        })
    }

    /// The palette in linear light, for a shader.
    pub(crate) fn stops<const N: usize>(&self) -> [[f32; 4]; N] {
        let mut colours = self.colours(N);
        std::array::from_fn(|_| egui::Rgba::from(colours.next().unwrap_or_default()).to_array())
    }
}
