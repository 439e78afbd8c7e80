//! Solids from a file: a mesh, a picture or a volume.

use std::path::Path;

use glam::{Affine3A, UVec3, uvec3};

use super::split::{Origin, Split};
use super::{Solids, mesh};
use crate::Result;
use crate::error::bad_input;
use crate::formats::stl::{self, Triangle};
use crate::formats::{foreign, npy, obj, png, raw, tiff};
use crate::platform::files::has_ending;
use crate::platform::{Disk, files};
use crate::sims::lattice::params::Shapes;
use crate::words::extent;

pub(crate) enum Source {
    None,
    /// A mesh that is centred, and whose longest side is 1.
    Mesh(Vec<Triangle>),
    Cells {
        solids: Solids,
        is_volume: bool,
        notices: Vec<String>,
    },
}

/// Whether a file holds a volume. A raw file can be recognised only by its name.
pub(crate) fn is_volume(path: &Path, bytes: &[u8]) -> bool {
    has_ending(path, "raw")
        || npy::shape(bytes).is_some_and(|shape| shape.len() == 3)
        || (tiff::is_tiff(bytes) && tiff::is_stack(&Disk, path))
}

/// Sorts the value of each cell into solid or fluid.
fn sort(size: UVec3, shapes: &Shapes, origin: Origin, value: impl Fn(usize) -> f32) -> (Solids, Vec<String>) {
    let split = Split::of((0..size.as_u64vec3().element_product() as usize).map(&value), origin, shapes);
    (Solids::from_fn(size, |index| split.is_solid(value(index))), split.notice.into_iter().collect())
}

impl Source {
    /// `fits` refuses a size before anything is made for it.
    pub(crate) fn read(
        shapes: &Shapes,
        asked: Option<UVec3>,
        default: UVec3,
        fits: &dyn Fn(UVec3) -> Result<()>,
    ) -> Result<Self> {
        let Some(path) = &shapes.file else { return Ok(Self::None) };
        Self::decode(path, &files::read(path)?, shapes, asked, default, fits).map_err(|error| error.at(path.display()))
    }

    fn decode(
        path: &Path,
        bytes: &[u8],
        shapes: &Shapes,
        asked: Option<UVec3>,
        default: UVec3,
        fits: &dyn Fn(UVec3) -> Result<()>,
    ) -> Result<Self> {
        let is_picture = png::is_png(bytes);
        let (solids, mut notices) = if is_picture {
            let picture = png::Pixels::decode(bytes, |[width, height]| fits(asked.unwrap_or(uvec3(width, height, 1))))?;
            let shades: Vec<f32> = picture.brightness().map(|brightness| 255.0 * brightness).collect();
            let [width, height] = picture.size;
            let size = asked.unwrap_or(uvec3(width, height, 1));
            let nearest = |cell: usize, cells: u32, pixels: u32| {
                ((2 * cell as u64 + 1) * u64::from(pixels) / (2 * u64::from(cells))) as usize
            };
            sort(size, shapes, Origin::Picture, |index| {
                let (x, y) = (index % size.x as usize, index / size.x as usize % size.y as usize);
                shades[nearest(x, size.x, width) + width as usize * (height as usize - 1 - nearest(y, size.y, height))]
            })
        } else if npy::is_npy(bytes) {
            let array = npy::decode(bytes)?;
            let size = match array.shape[..] {
                [nz, ny, nx] if nx * ny * nz > 0 => [nx, ny, nz],
                [ny, nx] if nx * ny > 0 => [nx, ny, 1],
                _ => {
                    return Err(bad_input!(
                        "its shape is {:?}. Save an array of shape (nz, ny, nx) or (ny, nx)",
                        array.shape
                    ));
                }
            };
            let size = UVec3::from(size.map(|side| side.try_into().unwrap_or(u32::MAX)));
            fits(size)?;
            sort(size, shapes, Origin::Scan, |index| array.values[index])
        } else if tiff::is_tiff(bytes) {
            let size = UVec3::from(tiff::stack_size(std::io::Cursor::new(bytes))?);
            if size.z == 1 {
                return Err(bad_input!(
                    "this TIFF has one slice. Save a mask as PNG, or every slice of a scan in one TIFF"
                ));
            }
            fits(size)?;
            let values = tiff::read_stack(bytes)?;
            sort(size, shapes, Origin::Scan, |index| values[index])
        } else if has_ending(path, "stl") || (!has_ending(path, "raw") && stl::is_stl(bytes, bytes.len() as u64)) {
            return Ok(Self::Mesh(mesh::normalised(stl::decode(bytes)?)?));
        } else if !has_ending(path, "raw") && obj::is_obj(path, bytes) {
            return Ok(Self::Mesh(mesh::normalised(obj::decode(bytes)?)?));
        } else {
            let volume = raw::Volume::decode(path, bytes, asked, default)
                .or_else(|wrong_size| foreign::refuse_known(path, bytes).and(Err(wrong_size)))?;
            fits(volume.size)?;
            let (solids, notices) = sort(volume.size, shapes, Origin::Scan, |index| volume.value(index));
            (solids, [volume.notices, notices].concat())
        };
        if let Some(asked) = asked.filter(|&asked| asked != solids.size) {
            notices.push(format!(
                "The file is {} cells, so size = {} is not used.",
                extent(solids.size.into()),
                extent(asked.into())
            ));
        }
        Ok(Self::Cells { is_volume: !is_picture && solids.size.z > 1, solids, notices })
    }

    pub(crate) fn size(&self) -> Option<UVec3> {
        if let Self::Cells { solids, .. } = self { Some(solids.size) } else { None }
    }

    pub(super) fn is_sample(&self) -> bool {
        matches!(self, Self::Cells { is_volume: true, .. })
    }

    pub(super) fn solids(&self, size: UVec3, place: &Affine3A) -> Result<(Solids, Vec<String>)> {
        match self {
            Self::None => Ok((Solids::none(size), Vec::new())),
            Self::Mesh(triangles) => mesh::fill(triangles, size, place),
            Self::Cells { solids, notices, .. } => Ok((solids.clone(), notices.clone())),
        }
    }
}
