//! Wavefront OBJ: its vertices and faces.

use cadreview_task::Result;

use super::{damaged, data_lines, indexed_mesh, on_line, parsed, point};
use crate::{Mesh, limits};

pub(super) fn read(text: &str) -> Result<Mesh> {
    let text = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for (index, line) in data_lines(&text) {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("v") => vertices.push(point(&mut words).map_err(on_line(index))?),
            Some("f") => faces.push(face(words, vertices.len()).map_err(on_line(index))?),
            _ => {}
        }
        limits::vertices(vertices.len() as f64)?;
        limits::triangles(faces.len() as f64)?;
    }
    indexed_mesh(vertices, faces)
}

/// Indices count from 1, or back from the latest vertex.
fn face<'a>(corners: impl Iterator<Item = &'a str>, vertex_count: usize) -> Result<Vec<u32>> {
    let index = |corner: &str| {
        let given: i64 = parsed(corner.split('/').next())?;
        let index = if given < 0 { vertex_count as i64 + given } else { given - 1 };
        u32::try_from(index).map_err(|_| damaged(format!("there is no vertex {given}")))
    };
    let face = corners.map(index).collect::<Result<Vec<_>>>()?;
    if face.len() < 3 {
        Err(damaged("a face has fewer than three vertices; the file may be cut short"))
    } else {
        Ok(face)
    }
}
