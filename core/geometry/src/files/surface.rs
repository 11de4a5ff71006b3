//! Height maps, from PNG pictures and tables of numbers.

use std::io::Cursor;
use std::path::Path;

use cadreview_task::Result;
use image::{ImageFormat, ImageReader};

use super::{damaged, data_lines, decode_text, number, on_line, parse_file};
use crate::{Mesh, Vec3, limits};

/// Rows from the front to the back. Short rows end in zeros.
type Heights = Vec<Vec<f64>>;

pub(crate) fn surface(path: &Path, center: bool, invert: bool) -> Result<Mesh> {
    parse_file(path, |bytes| {
        let heights = if bytes.starts_with(b"\x89PNG") { picture(bytes, invert)? } else { table(&decode_text(bytes))? };
        relief(&heights, center)
    })
}

fn check_size(rows: usize, columns: usize) -> Result<usize> {
    limits::triangles(4.0 * rows as f64 * columns as f64)
}

fn picture(bytes: &[u8], invert: bool) -> Result<Heights> {
    let reader = || ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
    let (width, height) = reader().into_dimensions().map_err(damaged)?;
    check_size(height as usize, width as usize)?;
    let height = |pixel: &image::Rgb<u8>| {
        let [red, green, blue] = pixel.0.map(f64::from);
        let brightness = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
        // OpenSCAD inverts about 1 although brightness runs to 255, so inverted heights are mostly negative.
        100.0 / 255.0 * if invert { 1.0 - brightness } else { brightness }
    };
    Ok(reader().decode().map_err(damaged)?.into_rgb8().rows().rev().map(|row| row.map(height).collect()).collect())
}

fn table(text: &str) -> Result<Heights> {
    let row = |line: &str| line.split_whitespace().map(|word| number(Some(word))).collect::<Result<_>>();
    // Octave writes its header as `#` comments, and MATLAB as `%`.
    let lines = || data_lines(text).filter(|(_, line)| !line.starts_with('%'));
    check_size(lines().map(|(_, line)| line.split_whitespace().count()).sum(), 1)?;
    lines().map(|(index, line)| row(line).map_err(on_line(index))).collect()
}

/// Four triangles to a cell, on a base one unit below the lowest point or at zero.
fn relief(heights: &Heights, center: bool) -> Result<Mesh> {
    let (rows, columns) = (heights.len(), heights.iter().map(Vec::len).max().unwrap_or(0));
    if rows < 2 || columns < 2 {
        return Ok(Mesh::default());
    }
    check_size(rows, columns)?;
    let base = heights.iter().flatten().fold(0.0, |base: f64, height| base.min(height - 1.0));
    let middle = Vec3::new((columns - 1) as f64 / 2.0, (rows - 1) as f64 / 2.0, 0.0);
    let mut mesh = Mesh::default();
    for (y, row) in heights.iter().enumerate() {
        mesh.vertices.extend((0..columns).map(|x| Vec3::new(x as f64, y as f64, row.get(x).copied().unwrap_or(0.0))));
    }
    let at = |x: usize, y: usize| (y * columns + x) as u32;
    for (y, x) in itertools::iproduct!(1..rows, 1..columns) {
        let corners = [at(x - 1, y - 1), at(x, y - 1), at(x, y), at(x - 1, y)];
        let centre = mesh.vertices.len() as u32;
        mesh.vertices.push(corners.iter().map(|&v| mesh.vertices[v as usize]).sum::<Vec3>() / 4.0);
        mesh.triangles.extend((0..4).map(|i| [corners[i], corners[(i + 1) % 4], centre]));
    }

    let rim: Vec<u32> = itertools::chain!(
        (0..columns - 1).map(|x| at(x, 0)),
        (0..rows - 1).map(|y| at(columns - 1, y)),
        (1..columns).rev().map(|x| at(x, rows - 1)),
        (1..rows).rev().map(|y| at(0, y)),
    )
    .collect();
    let underside = mesh.vertices.len() as u32;
    mesh.vertices.push(middle.xy().push(base));
    for (i, &top) in rim.iter().enumerate() {
        let next = (i + 1) % rim.len();
        let [foot, next_foot] = [i, next].map(|i| underside + 1 + i as u32);
        mesh.vertices.push(mesh.vertices[top as usize].xy().push(base));
        mesh.triangles.extend([[foot, next_foot, rim[next]], [foot, rim[next], top], [next_foot, foot, underside]]);
    }
    if center {
        mesh.vertices.iter_mut().for_each(|vertex| *vertex -= middle);
    }
    Ok(mesh)
}
