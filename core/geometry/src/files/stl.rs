//! STL, binary and ASCII.

use cadreview_task::Result;

use super::{damaged, data_lines, decode_text, finite, on_line, point};
use crate::{Mesh, Vec3, limits};

const HEADER_BYTES: usize = 80;
const TRIANGLE_BYTES: usize = 50;

/// A binary STL file.
pub fn stl_bytes(mesh: &Mesh) -> Vec<u8> {
    let mut bytes = format!("{:HEADER_BYTES$}", "cadreview").into_bytes();
    bytes.reserve(4 + TRIANGLE_BYTES * mesh.triangles.len());
    bytes.extend((mesh.triangles.len() as u32).to_le_bytes());
    for triangle in 0..mesh.triangles.len() {
        let [a, b, c] = mesh.corners(triangle);
        let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default();
        bytes.extend([normal, a, b, c].iter().flatten().flat_map(|&x| (x as f32).to_le_bytes()));
        bytes.extend([0, 0]);
    }
    bytes
}

pub(super) fn read(bytes: &[u8]) -> Result<Mesh> {
    let binary = bytes
        .get(HEADER_BYTES..)
        .and_then(|rest| rest.split_first_chunk())
        .map(|(count, records)| (u32::from_le_bytes(*count) as usize, records));
    // Binary headers may begin with "solid" too, but a count of triangles has a zero byte, which text has not.
    let start = decode_text(&bytes[..bytes.len().min(HEADER_BYTES + 4)]).to_lowercase();
    let vertices = match binary {
        _ if start.trim_start().starts_with("solid") && !start.contains('\0') => ascii_corners(&decode_text(bytes))?,
        Some((count, records)) => binary_corners(count, records)?,
        None => return Err(damaged("it is too short to be an STL file")),
    };
    let triangles = (0..limits::triangles((vertices.len() / 3) as f64)? as u32).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]);
    Ok(Mesh { triangles: triangles.collect(), vertices }.welded())
}

fn binary_corners(count: usize, records: &[u8]) -> Result<Vec<Vec3>> {
    let present = records.len() / TRIANGLE_BYTES;
    if present < count {
        return Err(damaged(format!(
            "it is cut short or is not STL: it promises {count} triangles and holds {present}"
        )));
    }
    let records = records.as_chunks::<TRIANGLE_BYTES>().0.iter().take(limits::triangles(count as f64)?);
    let numbers =
        records.flat_map(|record| record[12..48].as_chunks().0).map(|&x| finite(f32::from_le_bytes(x).into()));
    Ok(numbers.collect::<Result<Vec<_>>>()?.as_chunks().0.iter().map(|&corner| Vec3::from(corner)).collect())
}

fn ascii_corners(text: &str) -> Result<Vec<Vec3>> {
    let mut corners = Vec::new();
    let mut facet_start = 0;
    let mut ended = false;
    for (index, line) in data_lines(text) {
        let mut words = line.split_whitespace();
        while let Some(word) = words.next() {
            let is = |keyword| word.eq_ignore_ascii_case(keyword);
            if is("solid") || is("endsolid") || is("end") {
                // The rest of the line is a name.
                ended = !is("solid");
                break;
            } else if is("vertex") {
                corners.push(point(&mut words).map_err(on_line(index))?);
            } else if is("endloop") && corners.len() != std::mem::replace(&mut facet_start, corners.len()) + 3 {
                return Err(on_line(index)(damaged("a facet must have three vertices")));
            }
        }
    }
    if ended && facet_start == corners.len() { Ok(corners) } else { Err(damaged("it is cut short before `endsolid`")) }
}
