//! Manifold's half-edge meshes. Its own wrapper copies and cleans them at every step, so we use them directly.

use std::borrow::Cow;

use cadreview_task::Result;
pub(super) use manifold_rust::impl_mesh::ManifoldImpl as Body;
use manifold_rust::linalg::{self, IVec3, Mat3x4};
use manifold_rust::types::{Halfedge, TriRef};
use manifold_rust::{edge_op, impl_mesh, quickhull, sort};
use nalgebra::Matrix3;

use crate::facets::SOLID_GRID;
use crate::{Bounds, Mesh, Vec3, limits};

pub(super) fn ours(v: linalg::Vec3) -> Vec3 {
    Vec3::new(v.x, v.y, v.z)
}

fn theirs(v: Vec3) -> linalg::Vec3 {
    linalg::Vec3::new(v.x, v.y, v.z)
}

pub(super) fn points(body: &Body) -> impl ExactSizeIterator<Item = Vec3> {
    body.vert_pos.iter().map(|&v| ours(v))
}

pub(super) fn triangles(body: &Body) -> impl ExactSizeIterator<Item = [u32; 3]> {
    body.halfedge.as_chunks::<3>().0.iter().map(|edges| [0, 1, 2].map(|i| edges[i].start_vert as u32))
}

pub(super) fn bounds(body: &Body) -> Bounds {
    Bounds { min: ours(body.bbox.min), max: ours(body.bbox.max) }
}

/// Nothing if the mesh is not closed, even with the vertices merged that OpenSCAD's grid would merge.
pub(super) fn body(mesh: &Mesh) -> Option<Body> {
    let mut mesh = Cow::Borrowed(mesh);
    if mesh.volume() < 0.0 {
        mesh.to_mut().turn_inside_out();
    }
    let mut body = closed(&mesh).or_else(|| closed(&mesh.welded_by(|x| (x / SOLID_GRID).round())))?;
    body.calculate_bbox();
    body.set_epsilon(-1.0, false);
    body.initialize_original();
    body.set_normals_and_coplanar();
    edge_op::remove_degenerates(&mut body, 0);
    body.remove_unreferenced_verts();
    body.sort_geometry();
    Some(body)
}

fn closed(mesh: &Mesh) -> Option<Body> {
    if !mesh.triangles.len().is_multiple_of(2) {
        return None;
    }
    let mut body = Body::new();
    body.vert_pos = mesh.vertices.iter().map(|&v| theirs(v)).collect();
    let triangles: Vec<_> = mesh.triangles.iter().map(|&[a, b, c]| IVec3::new(a as i32, b as i32, c as i32)).collect();
    body.create_halfedges(&triangles, &[]);
    body.is_manifold().then_some(body)
}

/// Nothing if the points lie in one plane.
pub(super) fn hull(points: impl Iterator<Item = Vec3>) -> Result<Body> {
    let points: Vec<_> = points.map(theirs).collect();
    limits::coordinates(points.iter().flat_map(|p| [&p.x, &p.y, &p.z]))?;
    Ok(if points.len() < 4 { Body::new() } else { quickhull::convex_hull(&points) })
}

/// Moves every vertex by `place`, which is close to an affine map with the given linear part. Faces keep their
/// identity, so booleans still merge the triangles of a face that the grid has bent. Nothing if it is squashed flat.
pub(super) fn moved(body: &Body, linear: &Matrix3<f64>, place: impl Fn(Vec3) -> Vec3) -> Result<Option<Body>> {
    let Some(inverse) = linear.try_inverse() else { return Ok(None) };
    let mut for_normals = inverse.transpose();
    let mut moved = if linear.determinant() < 0.0 {
        let mut mirror = Mat3x4::identity();
        mirror.x.x = -1.0;
        for_normals.column_mut(0).neg_mut();
        body.transform(&mirror)
    } else {
        body.clone()
    };
    moved.vert_pos.iter_mut().zip(points(body)).for_each(|(to, from)| *to = theirs(place(from)));
    limits::coordinates(moved.vert_pos.iter().flat_map(|p| [&p.x, &p.y, &p.z]))?;
    if for_normals != Matrix3::identity() {
        for normal in moved.face_normal.iter_mut().chain(&mut moved.vert_normal) {
            *normal = theirs((for_normals * ours(*normal)).try_normalize(0.0).unwrap_or_default());
        }
    }
    moved.calculate_bbox();
    moved.tolerance = -1.0;
    moved.set_epsilon(-1.0, false);
    moved.collider.update_boxes(sort::get_face_box_morton(&moved).0);
    Ok(Some(moved))
}

/// One body from several that do not overlap.
pub(super) fn side_by_side<'a>(bodies: &[&'a Body]) -> Cow<'a, Body> {
    if let [body] = bodies {
        return Cow::Borrowed(body);
    }
    let mut all = Body::new();
    for body in bodies {
        let (vertex, edge) = (all.vert_pos.len() as i32, all.halfedge.len() as i32);
        all.vert_pos.extend(&body.vert_pos);
        all.vert_normal.extend(&body.vert_normal);
        all.face_normal.extend(&body.face_normal);
        all.halfedge.extend(body.halfedge.iter().map(|h| Halfedge {
            start_vert: h.start_vert + vertex,
            end_vert: h.end_vert + vertex,
            paired_halfedge: h.paired_halfedge + edge,
            prop_vert: h.start_vert + vertex,
        }));
        // Copies of one body need their own ids, or a boolean takes their faces for one. A body's ids are consecutive.
        let sources = &body.mesh_relation.mesh_id_transform;
        let first = sources.keys().next().copied().unwrap_or(0);
        let shift = (impl_mesh::reserve_ids(sources.len() as u32) as i32).wrapping_sub(first);
        let relation = &mut all.mesh_relation;
        relation.mesh_id_transform.extend(sources.iter().map(|(id, source)| (id.wrapping_add(shift), source.clone())));
        relation
            .tri_ref
            .extend(body.mesh_relation.tri_ref.iter().map(|r| TriRef { mesh_id: r.mesh_id.wrapping_add(shift), ..*r }));
    }
    all.calculate_bbox();
    all.set_epsilon(-1.0, false);
    all.sort_geometry();
    Cow::Owned(all)
}
