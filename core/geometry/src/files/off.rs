//! The Object File Format. Colours and normals after a vertex or face are skipped.

use cadreview_task::Result;

use super::{damaged, data_lines, indexed_mesh, on_line, parsed, point};
use crate::{Mesh, limits};

pub(super) fn read(text: &str) -> Result<Mesh> {
    let mut lines = data_lines(text);
    let mut next = || lines.next().ok_or_else(|| damaged("it is cut short"));
    let (mut index, mut counts) = next()?;
    if let Some((_, rest)) = counts.split_once("OFF") {
        (index, counts) = if rest.is_empty() { next()? } else { (index, rest) };
    }
    let mut counts = counts.split_whitespace();
    let mut count = || parsed::<u32>(counts.next()).map_err(on_line(index));
    let (vertex_count, face_count) = (limits::vertices(count()?.into())?, limits::triangles(count()?.into())?);

    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for _ in 0..vertex_count {
        let (index, line) = next()?;
        vertices.push(point(&mut line.split_whitespace()).map_err(on_line(index))?);
    }
    for _ in 0..face_count {
        let (index, line) = next()?;
        let mut words = line.split_whitespace();
        let face = parsed::<u32>(words.next()).and_then(|corners| (0..corners).map(|_| parsed(words.next())).collect());
        faces.push(face.map_err(on_line(index))?);
    }
    indexed_mesh(vertices, faces)
}
