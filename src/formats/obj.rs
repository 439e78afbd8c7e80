//! Meshes in Wavefront OBJ. Only their shape is read.

use std::path::Path;

use glam::Vec3;
use tobj::{LoadError, LoadOptions};

use super::stl::Triangle;
use super::table::number;
use super::{lines, text};
use crate::Result;
use crate::error::bad_input;
use crate::platform::files::has_ending;

const CURE: &str = "Export the mesh again as OBJ or STL";
const BYTES_TO_EXAMINE: usize = 1 << 12;

pub(super) fn is_vertex(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next() == Some("v") && words.map_while(number).count() >= 3
}

pub(crate) fn is_obj(path: &Path, start: &[u8]) -> bool {
    let start = text(&start[..start.len().min(BYTES_TO_EXAMINE)]);
    has_ending(path, "obj") || (!start.contains("simulation") && lines(&start).any(|(_, line)| is_vertex(line)))
}

/// The faces of all of the file's objects. A polygon becomes a fan of triangles.
pub(crate) fn decode(bytes: &[u8]) -> Result<Vec<Triangle>> {
    // Rhino continues a long line with a backslash. Everything but vertices and faces is left out, with the texture
    // coordinates and the normals of a face, so that a fault in them does not matter.
    let text = text(bytes).replace("\\\r\n", " ").replace("\\\n", " ");
    let mut shape = String::with_capacity(text.len());
    for (at, line) in lines(&text) {
        let line = line.split('#').next().unwrap_or_default();
        let mut words = line.split_whitespace();
        match words.next() {
            Some("v") if is_vertex(line) => {
                shape.push('v');
                words.take(3).for_each(|word| shape.extend([" ", &word.replace(',', ".").replace('\u{2212}', "-")]));
            }
            Some("v") => return Err(bad_input!("line {at}: a vertex needs three numbers. {CURE}")),
            Some("f") => {
                shape.push('f');
                for index in words.filter_map(|word| word.split('/').next()) {
                    if !index.parse::<i32>().is_ok_and(|index| index != 0) {
                        return Err(bad_input!("line {at}: \"{index}\" is not the number of a vertex. {CURE}"));
                    }
                    shape.extend([" ", index]);
                }
            }
            _ => continue,
        }
        shape.push('\n');
    }

    let options = LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, ..LoadOptions::default() };
    let (models, _) = tobj::load_obj_buf(&mut shape.as_bytes(), &options, |_| Err(LoadError::OpenFileFailed))
        .map_err(|cause| bad_input!("this OBJ file is damaged ({cause}). {CURE}"))?;
    let mut triangles: Vec<Triangle> = Vec::new();
    for mesh in models.iter().map(|model| &model.mesh) {
        let corner = |index: u32| Vec3::from_slice(&mesh.positions[3 * index as usize..]);
        triangles.extend(mesh.indices.as_chunks::<3>().0.iter().map(|face| face.map(corner)));
    }
    if triangles.is_empty() {
        return Err(bad_input!("this OBJ file has no faces. {CURE}, with its surfaces turned into polygons"));
    }
    if !triangles.as_flattened().iter().all(|corner| corner.abs().cmplt(Vec3::splat(1e18)).all()) {
        return Err(bad_input!("a vertex of this OBJ file is not a usable number. {CURE}"));
    }
    Ok(triangles)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1.5 0\nv 0 1.5 0\nf 1 2 3\nf 1 3 4\n";

    #[test]
    fn every_way_of_writing_a_face_gives_the_same_triangles() {
        let expected = decode(SQUARE.as_bytes()).unwrap();
        assert_eq!(expected[1], [Vec3::ZERO, Vec3::new(1.0, 1.5, 0.0), Vec3::new(0.0, 1.5, 0.0)]);
        for file in [
            SQUARE.replace("3\nf 1 3", "3"),
            SQUARE.replace("f 1 2 3", "mtllib lost.mtl\nusemtl red\nvn 0 0 1\nf 1//1 2/7/1 3//1 # first\ng other"),
            SQUARE.replace("f 1 3 4", "f -4 -2 \\\n -1\nl 1 2"),
            format!("\u{feff}{}", SQUARE.replace('\n', "\r\n").replace('.', ",").replace(' ', "\t")),
        ] {
            assert!(is_obj(Path::new("mesh"), file.as_bytes()));
            assert_eq!(decode(file.as_bytes()).unwrap(), expected, "{file}");
        }
    }

    #[test]
    fn faults_are_named() {
        for (file, cause) in [
            (SQUARE.replace("1 1.5", "1 x"), "line 3"),
            (SQUARE.replace("3 4", "3 0"), "line 6"),
            (SQUARE.replace("3 4", "3 5"), "damaged"),
            (SQUARE.replace("3 4", "3 -5"), "damaged"),
            (SQUARE.replace("1.5", "nan"), "not a usable number"),
            (SQUARE.replace('f', "l"), "no faces"),
        ] {
            assert!(decode(file.as_bytes()).unwrap_err().to_string().contains(cause), "{file}");
        }
    }
}
