//! The resolution and the effects that the picture is drawn with. They drop to hold the frame rate. The simulation is never changed.

const LEAST_FRAME_RATE: f64 = 30.0;
/// A picture that takes less than this, in milliseconds, is not what slows a frame.
const CHEAP_PICTURE: f64 = 10.0;
/// Seconds for the times to settle after a change.
const SETTLING_TIME: f64 = 1.5;
/// The share of the window's pixels along each side. All but the first leave out the costly effects.
const SCALES: [f64; 5] = [1.0, 1.0, 0.8, 0.64, 0.5];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Resolution {
    level: usize,
    settled_for: f64,
}

impl Resolution {
    pub(crate) fn adapt(&mut self, elapsed: f64, frames_per_second: f64, picture_milliseconds: f64) {
        self.settled_for += elapsed.min(0.5);
        if self.settled_for < SETTLING_TIME {
            return;
        }
        // A level costs at most twice the next, so going up never leads straight back down.
        let level = if frames_per_second < LEAST_FRAME_RATE && picture_milliseconds > CHEAP_PICTURE {
            (self.level + 1).min(SCALES.len() - 1)
        } else {
            self.level.saturating_sub((2.0 * picture_milliseconds < CHEAP_PICTURE).into())
        };
        *self = Self { level, settled_for: 0.0 };
    }

    pub(crate) fn is_plain(self) -> bool {
        self.level > 0
    }

    pub(crate) fn size(self, full: [u32; 2]) -> [u32; 2] {
        full.map(|side| (f64::from(side) * SCALES[self.level]).ceil() as u32)
    }

    pub(crate) fn words(self) -> Option<String> {
        self.is_plain().then(|| match SCALES[self.level] {
            1.0 => "Drawn without costly effects, for speed".to_owned(),
            scale => format!("Drawn at {:.0}% resolution, for speed", 100.0 * scale),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The levels of the last half of a minute, where a full picture and a step take these milliseconds.
    fn levels(resolution: &mut Resolution, picture: f64, step: f64) -> Vec<usize> {
        let mut frame = |_| {
            let cost = picture * SCALES[resolution.level].powi(2) * if resolution.is_plain() { 0.7 } else { 1.0 };
            resolution.adapt(0.1, 1000.0 / (cost + step), cost);
            resolution.level
        };
        let mut late = (0..600).map(&mut frame).collect::<Vec<_>>().split_off(300);
        late.dedup();
        late
    }

    #[test]
    fn resolution_drops_just_far_enough_stays_there_and_comes_back() {
        let resolution = &mut Resolution::default();
        assert_eq!(levels(resolution, 12.0, 5.0), [0]);
        assert_eq!(levels(resolution, 50.0, 5.0), [2]);
        assert_eq!(resolution.size([1000, 1]), [800, 1]);
        assert_eq!(levels(resolution, 900.0, 5.0), [4]);
        assert_eq!(levels(resolution, 3.0, 200.0), [0], "a slow step is no reason to blur the picture");
    }
}
