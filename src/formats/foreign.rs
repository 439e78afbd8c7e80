//! File formats that Shoal does not read. The error for each names the format, and says how to convert it to one that
//! Shoal reads. A format that Shoal reads for another purpose is named too.

use std::path::Path;

use super::table::number;
use super::{lines, text};
use crate::Result;
use crate::error::bad_input;
use crate::platform::files::has_ending;

/// How a kind of file is recognised.
enum Signature {
    /// It starts with these bytes.
    Start(&'static [u8]),
    /// It is text, and one of its first lines passes this test.
    Line(fn(&str) -> bool),
    /// Its name has one of these endings.
    Ending(&'static [&'static str]),
    /// It is not text, and its name has one of these endings. Such formats have no mark of their own.
    BinaryEnding(&'static [&'static str]),
}

const TO_GEOTIFF: &str = "Convert it to GeoTIFF, for example with QGIS or gdal_translate";
const TO_GRID: &str = "Turn it into a grid of heights and save that as GeoTIFF, for example with QGIS";
const TO_STL: &str = "Export it as STL or OBJ, for example with Blender, MeshLab or FreeCAD";
const TO_VOLUME: &str = "Save it as a TIFF stack, for example with Fiji, or as .npy";
const TO_PNG: &str = "Save it as a grey PNG";
const UNPACK: &str = "Unpack it, and open the file inside";

/// The sign of each kind, what it is, and the cure.
const KINDS: &[(Signature, &str, &str)] = &[
    (Signature::Start(b"EHFA_HEADER"), "an ERDAS Imagine grid", TO_GEOTIFF),
    (Signature::Start(b"SQLite format"), "a GeoPackage or another SQLite database", TO_GEOTIFF),
    (Signature::Start(b"<VRTDataset"), "a GDAL virtual raster (VRT)", TO_GEOTIFF),
    (Signature::Start(b"\0\0\0\x0cjP  "), "a JPEG 2000 picture", TO_GEOTIFF),
    (Signature::Start(b"LASF"), "a LAS or LAZ point cloud", TO_GRID),
    (Signature::Start(b"\0\0\x27\x0a"), "a shapefile", TO_GRID),
    (Signature::Start(b"glTF"), "a glTF mesh (.glb)", TO_STL),
    (Signature::Start(b"ply\n"), "a PLY mesh", TO_STL),
    (Signature::Start(b"ply\r"), "a PLY mesh", TO_STL),
    (Signature::Start(b"ISO-10303"), "a STEP model", TO_STL),
    (Signature::Start(b"Kaydara FBX"), "an FBX model", TO_STL),
    (Signature::Start(b"NRRD0"), "an NRRD volume", TO_VOLUME),
    (Signature::Start(b"GIF8"), "a GIF picture", TO_PNG),
    (Signature::Start(b"\xd0\xcf\x11\xe0"), "an Excel workbook or another Office file", "Save the sheet as CSV"),
    (Signature::BinaryEnding(&["xlsx", "ods"]), "a workbook", "Save the sheet as CSV"),
    (Signature::BinaryEnding(&["3mf"]), "a 3MF model", TO_STL),
    (Signature::BinaryEnding(&["npz"]), "a NumPy archive", "Save the one array as .npy"),
    (Signature::BinaryEnding(&["tar", "tgz"]), "a tar archive", UNPACK),
    (Signature::Start(b"7z\xbc\xaf"), "a 7-Zip archive", UNPACK),
    (Signature::BinaryEnding(&["bil", "bip", "bsq", "flt", "adf"]), "an ESRI binary grid", TO_GEOTIFF),
    (Signature::BinaryEnding(&["dt0", "dt1", "dt2"]), "a DTED tile", TO_GEOTIFF),
    (Signature::BinaryEnding(&["dcm", "nii"]), "a DICOM or NIfTI scan", TO_VOLUME),
    (Signature::BinaryEnding(&["bmp", "webp", "heic"]), "a BMP, WebP or HEIC picture", TO_PNG),
    (Signature::Ending(&["gltf"]), "a glTF mesh", TO_STL),
    (
        Signature::Ending(&["prj", "tfw", "pgw", "wld"]),
        "the description of a terrain",
        "Open the terrain that lies beside it",
    ),
    (
        Signature::Line(|line| line.starts_with("ElementDataFile")),
        "a MetaImage volume (.mhd or .mha)",
        "Open the .raw file that it names, with its size in the name as in scan_64x64x64.raw, or save it as a TIFF stack",
    ),
];

const AS_TERRAIN: &str = "only as a terrain. Open it by itself, or name it in terrain.file";
const AS_ARCHIVE: &str = "only if a terrain lies directly inside it. Unpack it, and open the file inside";

/// The kinds that only one key takes, each with when Shoal reads it.
const READ_ELSEWHERE: &[(Signature, &str, &str)] = &[
    (Signature::Start(b"CDF\x01"), "a NetCDF file", AS_TERRAIN),
    (Signature::Start(b"CDF\x02"), "a NetCDF file", AS_TERRAIN),
    (Signature::Start(b"CDF\x05"), "a NetCDF file", AS_TERRAIN),
    (Signature::Start(b"\x89HDF"), "a NetCDF or HDF5 file", AS_TERRAIN),
    (Signature::Start(b"DSAA"), "a Surfer grid", AS_TERRAIN),
    (Signature::Start(b"DSBB"), "a Surfer grid", AS_TERRAIN),
    (Signature::Start(b"DSRB"), "a Surfer grid", AS_TERRAIN),
    (Signature::BinaryEnding(&["hgt"]), "an SRTM tile (.hgt)", AS_TERRAIN),
    (Signature::Line(is_grass_heading), "a GRASS ASCII grid", AS_TERRAIN),
    (
        Signature::Start(b"\xff\xd8\xff"),
        "a JPEG picture",
        "only to lay over a terrain. Name it in terrain.image or, if it holds heights, save it as a grey PNG",
    ),
    (
        Signature::Ending(&["geojson", "geojsonl"]),
        "a GeoJSON file",
        "only as the buildings on a terrain. Open the terrain, and name this file in terrain.buildings",
    ),
    (Signature::Start(b"PK\x03\x04"), "a zip archive", AS_ARCHIVE),
    (Signature::Start(b"\x1f\x8b"), "a gzip archive", AS_ARCHIVE),
    (
        Signature::Line(super::obj::is_vertex),
        "an OBJ mesh",
        "only as a body in the wind tunnel. Open it by itself, or name it in geometry.file",
    ),
];

const BYTES_TO_EXAMINE: usize = 1 << 12;
/// A tenth of random bytes are control characters, and text has next to none.
const MOST_CONTROL_CHARACTERS: f64 = 0.02;

fn is_grass_heading(line: &str) -> bool {
    line.to_lowercase().strip_prefix("cols:").and_then(|count| number(count.trim())).is_some()
}

pub(super) fn is_binary(bytes: &[u8]) -> bool {
    let start = text(&bytes[..bytes.len().min(BYTES_TO_EXAMINE)]);
    let controls = start.chars().filter(|&character| character.is_control() && !"\t\n\r\x0c\x1a".contains(character));
    start.contains('\0') || controls.count() as f64 > MOST_CONTROL_CHARACTERS * start.len() as f64
}

/// The name and the advice for the first of these kinds that the file is of.
fn recognise<'a>(kinds: &[(Signature, &'a str, &'a str)], path: &Path, bytes: &[u8]) -> Option<(&'a str, &'a str)> {
    let start = text(&bytes[..bytes.len().min(BYTES_TO_EXAMINE)]);
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| has_ending(path, ending));
    let shows = |sign: &Signature| match *sign {
        Signature::Start(signature) => bytes.starts_with(signature),
        Signature::Line(test) => lines(&start).any(|(_, line)| test(line)),
        Signature::Ending(endings) => ends_in(endings),
        Signature::BinaryEnding(endings) => ends_in(endings) && is_binary(bytes),
    };
    kinds.iter().find(|(sign, ..)| shows(sign)).map(|&(_, kind, advice)| (kind, advice))
}

/// What a file is, if it is of any kind in these lists.
pub(super) fn kind_of(path: &Path, bytes: &[u8]) -> Option<&'static str> {
    recognise(KINDS, path, bytes).or_else(|| recognise(READ_ELSEWHERE, path, bytes)).map(|(kind, _)| kind)
}

/// Refuses a file of a known kind that Shoal never reads.
pub(super) fn refuse_unreadable(path: &Path, bytes: &[u8]) -> Result<()> {
    match recognise(KINDS, path, bytes) {
        Some((kind, cure)) => Err(bad_input!("this is {kind}, which Shoal cannot open. {cure}")),
        None => Ok(()),
    }
}

/// Refuses a file of any known kind. The caller has already looked for the kinds that it reads.
pub(crate) fn refuse_known(path: &Path, bytes: &[u8]) -> Result<()> {
    refuse_unreadable(path, bytes)?;
    match recognise(READ_ELSEWHERE, path, bytes) {
        Some((kind, when)) => Err(bad_input!("this is {kind}, which Shoal reads {when}")),
        None => Ok(()),
    }
}

/// Refuses such a file, and any other that is not text. `wanted` lists the files that would do in its place.
pub(crate) fn refuse_unless_text(path: &Path, bytes: &[u8], wanted: &str) -> Result<()> {
    refuse_known(path, bytes)?;
    if is_binary(bytes) {
        return Err(bad_input!("this is a binary file of a kind that Shoal cannot read here. Give {wanted}"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::gpu::testing::seeded;

    #[test]
    fn scenes_and_tables_are_not_refused() {
        for (name, file) in [
            ("scene.toml", "simulation = 'water'\nv = 1\n"),
            ("heights.hgt", "0 0 1\n1 0 2\n\u{1a}"),
            ("tide.txt", "Station north: Harbour\nv level\n0 1\n"),
        ] {
            assert_eq!(refuse_unless_text(Path::new(name), file.as_bytes(), "text"), Ok(()), "{name}");
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn random_bytes_are_refused_without_being_quoted(bytes in prop::collection::vec(any::<u8>(), 600..900)) {
            let message = refuse_unless_text(Path::new("data.bin"), &bytes, "a scene").unwrap_err().to_string();
            prop_assert!(message.chars().all(|character| character == ' ' || character.is_ascii_graphic()));
        }
    }
}
