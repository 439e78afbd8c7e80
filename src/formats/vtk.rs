//! VTK image data (`.vti`), which ParaView opens.

use std::io::{self, Write};

use super::npy::Array;

/// Writes arrays of shape (nz, ny, nx), or (nz, ny, nx, components), as values at the centres of cubic cells.
pub(crate) fn write_image(out: &mut dyn Write, fields: &[(&'static str, Array)], cell: f64) -> io::Result<()> {
    let Some(&[nz, ny, nx, ..]) = fields.first().map(|(_, array)| &array.shape[..]) else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let (extent, half) = (format!("0 {} 0 {} 0 {}", nx - 1, ny - 1, nz - 1), 0.5 * cell);
    let order = if cfg!(target_endian = "big") { "BigEndian" } else { "LittleEndian" };
    writeln!(out, r#"<?xml version="1.0"?>"#)?;
    writeln!(out, r#"<VTKFile type="ImageData" version="1.0" byte_order="{order}" header_type="UInt64">"#)?;
    writeln!(
        out,
        r#"<ImageData WholeExtent="{extent}" Origin="{half} {half} {half}" Spacing="{cell} {cell} {cell}">"#
    )?;
    writeln!(out, r#"<Piece Extent="{extent}"><PointData Vectors="velocity">"#)?;
    let mut offset = 0;
    for (name, array) in fields {
        let components = array.shape.get(3).unwrap_or(&1);
        writeln!(
            out,
            r#"<DataArray type="Float32" Name="{name}" NumberOfComponents="{components}" format="appended" offset="{offset}"/>"#
        )?;
        offset += size_of::<u64>() + size_of_val(&array.values[..]);
    }
    write!(out, "</PointData></Piece></ImageData>\n<AppendedData encoding=\"raw\">\n_")?;
    for (_, array) in fields {
        out.write_all(&(size_of_val(&array.values[..]) as u64).to_ne_bytes())?;
        out.write_all(bytemuck::cast_slice(&array.values))?;
    }
    writeln!(out, "\n</AppendedData>\n</VTKFile>")
}
