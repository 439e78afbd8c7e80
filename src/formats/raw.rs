//! Volumes with no header, of one or two bytes a cell.

use std::path::Path;

use glam::UVec3;

use crate::Result;
use crate::error::bad_input;
use crate::platform::files::has_ending;
use crate::words::{extent, grouped};

/// A 16-bit scan is taken as big-endian only if that makes it less rough than this share of the other way.
const CLEARLY_SMOOTHER: f64 = 0.7;
/// Signed scans are in Hounsfield units, which go no lower than this.
const LOWEST_SIGNED: i16 = -4096;

pub(crate) struct Volume<'a> {
    pub(crate) size: UVec3,
    bytes: &'a [u8],
    /// How two bytes make a value, if a cell has two.
    word: Option<Word>,
    /// Sentences about what was guessed.
    pub(crate) notices: Vec<String>,
}

/// The first NXxNYxNZ in a file's name.
fn size_in_name(path: &Path) -> Option<UVec3> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let mut runs = name.split(|character: char| !character.is_ascii_digit() && character != 'x');
    runs.find_map(|run| {
        let sides: Vec<u32> = run.trim_matches('x').split('x').map(|side| side.parse().ok()).collect::<Option<_>>()?;
        <[u32; 3]>::try_from(sides).ok().map(UVec3::from)
    })
}

fn cells_of(size: UVec3) -> u128 {
    size.to_array().map(u128::from).iter().product()
}

impl<'a> Volume<'a> {
    /// `asked` is the scene's size, if it has one.
    pub(crate) fn decode(path: &Path, bytes: &'a [u8], asked: Option<UVec3>, default: UVec3) -> Result<Self> {
        let named = size_in_name(path);
        let stated = || asked.into_iter().chain(named);
        let fits = |&(size, width): &(UVec3, u128)| !bytes.is_empty() && width * cells_of(size) == bytes.len() as u128;
        let in_either_width = [1, 2].into_iter().flat_map(|width| stated().map(move |size| (size, width)));
        let known = in_either_width.chain([(default, 1)]).find(fits);
        let cubes =
            [1, 2].map(|width| (UVec3::splat((bytes.len() as f64 / width as f64).cbrt().round() as u32), width));
        let may_be_cube = named.is_none() && has_ending(path, "raw");
        let Some((size, width)) = known.or(cubes.into_iter().find(fits).filter(|_| may_be_cube)) else {
            let cure = if stated().any(|size| fits(&(size, 4))) {
                "It seems to have 4 bytes a cell: save it with one or two, or as .npy"
            } else {
                "Set size, or put NXxNYxNZ in its name"
            };
            return Err(bad_input!(
                "it has {} bytes, and a volume of {} needs one or two for each cell. {cure}",
                grouped(bytes.len() as u64),
                extent(stated().next().unwrap_or(default).into())
            ));
        };

        let word = (width == 2).then(|| Word::of(bytes.as_chunks().0));
        let mut notices = Vec::from_iter(word.map(Word::notice));
        if known.is_none() {
            notices.push(format!(
                "The file states no size, and has the length of a cube, so it is taken as {} cells. If that is wrong, put NXxNYxNZ in its name.",
                extent(size.into())
            ));
        }
        Ok(Self { size, bytes, word, notices })
    }

    pub(crate) fn value(&self, cell: usize) -> f32 {
        match self.word {
            Some(word) => word.value([self.bytes[2 * cell], self.bytes[2 * cell + 1]]),
            None => self.bytes[cell].into(),
        }
    }
}

#[derive(Clone, Copy)]
struct Word {
    is_big_endian: bool,
    is_signed: bool,
}

impl Word {
    /// In the wrong byte order, noise fills the whole range, so the scan looks rougher than it is.
    fn of(cells: &[[u8; 2]]) -> Self {
        let [little, big] = [false, true].map(|is_big_endian| {
            let as_signed = Self { is_big_endian, is_signed: true };
            let values = || cells.iter().map(|&cell| as_signed.value(cell));
            // -1 is no sign of a signed scan, because it is also the white of an unsigned one.
            let is_signed = values().all(|value| value >= LOWEST_SIGNED.into()) && values().any(|value| value < -1.0);
            Self { is_big_endian, is_signed }
        });
        if big.roughness(cells) < CLEARLY_SMOOTHER * little.roughness(cells) { big } else { little }
    }

    fn value(self, cell: [u8; 2]) -> f32 {
        let bits = if self.is_big_endian { u16::from_be_bytes(cell) } else { u16::from_le_bytes(cell) };
        if self.is_signed { bits.cast_signed().into() } else { bits.into() }
    }

    /// The total change from each cell to the next, in units of the range of the values.
    fn roughness(self, cells: &[[u8; 2]]) -> f64 {
        let values = || cells.iter().map(|&cell| f64::from(self.value(cell)));
        let range = values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min);
        values().zip(values().skip(1)).map(|(one, next)| (next - one).abs()).sum::<f64>() / range
    }

    fn notice(self) -> String {
        format!(
            "The file has two bytes a cell, which are read as {} {}-endian numbers. If that is wrong, save it as a TIFF stack or as .npy.",
            if self.is_signed { "signed" } else { "unsigned" },
            if self.is_big_endian { "big" } else { "little" }
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::random_words;

    #[test]
    fn a_scan_of_16_bits_is_read_in_either_byte_order_with_or_without_a_sign() {
        for [pore, grain] in [[9000, 52_000], [300, 2500], [-1000, 1500]] {
            let shades = (0..512).zip(random_words(1));
            let values: Vec<i32> = shades
                .map(|(cell, noise)| if cell / 16 % 2 == 0 { pore } else { grain } + (noise % 280) as i32)
                .collect();
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> = values.iter().flat_map(|&value| order(value as u16)).collect();
                for (name, size) in [("scan_16x8x4.raw", [16, 8, 4]), ("scan.raw", [8; 3])] {
                    let volume = Volume::decode(Path::new(name), &bytes, None, UVec3::ONE).unwrap();
                    assert_eq!(volume.size.to_array(), size);
                    assert!((0..512).all(|cell| volume.value(cell) == values[cell] as f32), "{:?}", volume.notices);
                }
            }
        }
    }

    #[test]
    fn a_file_with_a_size_in_its_name_is_never_taken_for_a_cube() {
        let decode = |name: &str| Volume::decode(Path::new(name), &[0; 64], None, UVec3::ONE).map(|volume| volume.size);
        assert_eq!(decode("scan.raw"), Ok(UVec3::splat(4)));
        assert!(decode("scan_5x5x5.raw").unwrap_err().to_string().contains("5 x 5 x 5"));
        assert!(decode("scan_4x2x2.raw").unwrap_err().to_string().contains("4 bytes a cell"));
    }
}
