//! The bytes that each pass moves, and the memory bandwidth that it therefore reaches.

use super::PassTimes;
use crate::words::rounded;

/// What a reader must know about any figure that comes from [`PassBytes`].
pub(crate) const HOW_BYTES_ARE_COUNTED: &str = "The bytes are the least that a pass must move: each value that its \
    kernels need is read once, and each result is written once. Values that neighbouring threads read again are not \
    counted. Data that fits in the GPU's cache can move faster than a copy.";

/// In milliseconds. No timer resolves a shorter pass well enough to divide by its time.
const SHORTEST_TIME: f64 = 1e-3;

/// The bytes that each named pass must read and write in one step. A pass that is not counted is absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PassBytes(pub(crate) Vec<(String, u64)>);

impl PassBytes {
    pub(crate) fn add(&mut self, pass: &str, bytes: u64) {
        match self.0.iter_mut().find(|(name, _)| name == pass) {
            Some((_, total)) => *total += bytes,
            None => self.0.push((pass.to_owned(), bytes)),
        }
    }

    pub(crate) fn get(&self, pass: &str) -> Option<u64> {
        self.0.iter().find(|(name, _)| name == pass).map(|&(_, bytes)| bytes)
    }

    /// The mean of several steps, rounded down.
    pub(crate) fn mean(steps: &[Self]) -> Self {
        let mut mean = Self::default();
        steps.iter().flat_map(|step| &step.0).for_each(|(pass, bytes)| mean.add(pass, *bytes));
        mean.0.iter_mut().for_each(|(_, bytes)| *bytes /= steps.len() as u64);
        mean
    }

    /// The bandwidth of a pass, if it has been both counted and timed.
    pub(crate) fn bandwidth(&self, pass: &str, times: &PassTimes) -> Option<Bandwidth> {
        let (bytes, milliseconds) = (self.get(pass)?, times.get(pass).filter(|time| *time >= SHORTEST_TIME)?);
        Some(Bandwidth { bytes, gigabytes_per_second: bytes as f64 / milliseconds / 1e6 })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bandwidth {
    pub(crate) bytes: u64,
    pub(crate) gigabytes_per_second: f64,
}

impl Bandwidth {
    /// Such as "12.8 MB". A megabyte is a million bytes.
    pub(crate) fn moved(self) -> String {
        let (size, unit) = match self.bytes {
            ..1_000_000 => (1e3, "kB"),
            1_000_000..1_000_000_000 => (1e6, "MB"),
            _ => (1e9, "GB"),
        };
        format!("{} {unit}", rounded(self.bytes as f64 / size))
    }

    /// Such as "42%", for a copy that reaches `copy` gigabytes a second.
    pub(crate) fn share_of(self, copy: f64) -> String {
        match 100.0 * self.gigabytes_per_second / copy {
            ..0.1 => "under 0.1%".to_owned(),
            share @ ..10.0 => format!("{share:.1}%"),
            share => format!("{share:.0}%"),
        }
    }

    /// Such as "12.8 MB at 850 GB/s, 42% of a copy".
    pub(crate) fn in_words(self, copy: Option<f64>) -> String {
        let share = copy.map(|copy| format!(", {} of a copy", self.share_of(copy))).unwrap_or_default();
        format!("{} at {} GB/s{share}", self.moved(), rounded(self.gigabytes_per_second))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_pass_that_was_counted_and_timed_has_a_bandwidth() {
        let bytes = PassBytes(["sort", "instant", "untimed"].map(|pass| (pass.to_owned(), 12_800_000)).to_vec());
        let times = PassTimes(vec![("sort".into(), 0.016), ("instant".into(), 0.0), ("uncounted".into(), 1.0)]);
        assert_eq!(
            bytes.bandwidth("sort", &times).unwrap().in_words(Some(2000.0)),
            "12.8 MB at 800 GB/s, 40% of a copy"
        );
        assert!(["instant", "untimed", "uncounted"].iter().all(|pass| bytes.bandwidth(pass, &times).is_none()));
    }
}
