//! Meshes from faces with any number of corners.

use cadreview_task::Result;

use crate::{Mesh, Vec2, Vec3, flat, limits};

/// Bent faces with more corners keep the diagonals of ear clipping: improving them takes cubic time.
const MOST_CORNERS_TO_IMPROVE: usize = 32;

/// OpenSCAD's `polyhedron`, which skips indices out of range and stops at a point that is not finite.
pub(crate) fn polyhedron(points: &[Vec3], faces: &[Vec<u32>]) -> Result<Mesh> {
    let faces = faces
        .iter()
        .map(|face| face.iter().rev().copied().filter(|&i| (i as usize) < points.len()).collect::<Vec<_>>())
        .take_while(|face| face.iter().all(|&i| points[i as usize].iter().all(|x| x.is_finite())));
    from_faces(points.to_vec(), faces)
}

/// Faces run anticlockwise seen from outside, and their indices must be in range. Equal points are merged.
pub(crate) fn from_faces(vertices: Vec<Vec3>, faces: impl IntoIterator<Item = Vec<u32>>) -> Result<Mesh> {
    let mut triangles = Vec::new();
    for mut face in faces {
        face.dedup_by_key(|i| vertices[*i as usize]);
        if face.len() > 1 && vertices[face[0] as usize] == vertices[face[face.len() - 1] as usize] {
            face.pop();
        }
        limits::triangles((triangles.len() + face.len()) as f64)?;
        match face[..] {
            [] | [_] | [_, _] => {}
            [a, b, c] => triangles.push([a, b, c]),
            _ => {
                let corners: Vec<_> = face.iter().map(|&i| vertices[i as usize]).collect();
                limits::coordinates(corners.iter().flatten())?;
                triangles.extend(triangulate(&corners).iter().map(|triangle| triangle.map(|i| face[i as usize])));
            }
        }
    }
    Ok(Mesh { vertices, triangles }.welded())
}

fn triangulate(corners: &[Vec3]) -> Vec<[u32; 3]> {
    let normal: Vec3 = corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(&(edge[1] - corners[0]))).sum();
    let axis = normal.iamax();
    let project = |p: &Vec3| Vec2::new(p[(axis + 1) % 3], p[(axis + 2) % 3] * normal[axis].signum());
    let outline = [corners.iter().map(project).collect::<Vec<_>>()];
    let mut triangles = flat::triangulate(&outline);
    if corners.len() <= MOST_CORNERS_TO_IMPROVE {
        for _ in 0..corners.len() {
            if !flip_towards_delaunay(&mut triangles, &outline[0]) {
                break;
            }
        }
    }
    triangles
}

/// The diagonals decide the shape of a bent face, and OpenSCAD's are Delaunay. True if any was flipped.
fn flip_towards_delaunay(triangles: &mut [[u32; 3]], points: &[Vec2]) -> bool {
    let angle = |at: u32, from: u32, to: u32| {
        let (u, v) = (points[from as usize] - points[at as usize], points[to as usize] - points[at as usize]);
        u.perp(&v).abs().atan2(u.dot(&v))
    };
    let rotations = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let mut flipped = false;
    for first in 0..triangles.len() {
        for second in 0..first {
            let shared = rotations(triangles[first]).into_iter().find_map(|[a, b, c]| {
                rotations(triangles[second]).iter().find(|other| other[..2] == [b, a]).map(|other| [a, b, c, other[2]])
            });
            if let Some([a, b, c, d]) = shared
                && angle(c, a, b) + angle(d, b, a) > std::f64::consts::PI + 1e-9
            {
                (triangles[first], triangles[second]) = ([c, a, d], [d, b, c]);
                flipped = true;
            }
        }
    }
    flipped
}
