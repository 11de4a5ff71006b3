//! The Additive Manufacturing File format, plain or zipped.

use cadreview_task::Result;
use itertools::Itertools;
use nalgebra::Rotation3;
use roxmltree::Node;

use super::xml::{self, children, grandchildren};
use super::{Layout, beyond, damaged, decode_text, indexed_mesh, number, parsed};
use crate::{Mat4, Mesh, Vec3, limits};

pub(super) fn read(bytes: &[u8], layout: Layout) -> Result<Vec<Mesh>> {
    let text = if bytes.starts_with(b"PK") {
        let mut archive = xml::archive(bytes)?;
        let name = archive.names().next().unwrap_or_default();
        archive.text(&name)?.into()
    } else {
        decode_text(bytes)
    };
    let document = xml::parse(&text)?;
    let root = document.root_element();
    let (mut meshes, mut triangle_count) = (Vec::new(), 0);
    let instances = grandchildren(root, "constellation", "instance").into_group_map_by(|it| it.attribute("objectid"));
    for object in children(root, "object") {
        let volumes = volumes(object)?;
        if layout == Layout::Ignored {
            meshes.extend(volumes);
            continue;
        }
        let own = instances.get(&object.attribute("id")).into_iter().flatten().copied();
        let mut placements = own.map(placement).collect::<Result<Vec<_>>>()?;
        placements.resize(placements.len().max(1), Mat4::identity());
        triangle_count += placements.len() * volumes.iter().fold(1, |sum, volume| sum + volume.triangles.len().max(1));
        limits::triangles(triangle_count as f64)?;
        let scale = Mat4::new_scaling(xml::unit(&document)?);
        meshes.extend(placements.iter().flat_map(|at| volumes.iter().map(move |v| v.transformed(&(scale * at)))));
    }
    Ok(meshes)
}

fn field<'a>(node: Node<'a, '_>, name: &'static str) -> Option<&'a str> {
    children(node, name).next()?.text()
}

fn volumes(object: Node) -> Result<Vec<Mesh>> {
    let mesh = children(object, "mesh").next().ok_or_else(|| damaged("an object has no mesh"))?;
    let point = |at: Node| Ok(Vec3::new(number(field(at, "x"))?, number(field(at, "y"))?, number(field(at, "z"))?));
    let coordinates = grandchildren(mesh, "vertices", "vertex").flat_map(|vertex| children(vertex, "coordinates"));
    let vertices = coordinates.map(point).collect::<Result<Vec<_>>>()?;
    let corner = |index| vertices.get(parsed::<usize>(index)?).copied().ok_or_else(|| beyond(&vertices));
    // Each takes only its own corners, as many small volumes may share one long list.
    let volume = |volume| {
        let indices = children(volume, "triangle").flat_map(|it| ["v1", "v2", "v3"].map(|name| field(it, name)));
        let corners = indices.map(corner).collect::<Result<Vec<_>>>()?;
        let faces = (0..corners.len() as u32).tuples().map(|(a, b, c)| vec![a, b, c]).collect();
        indexed_mesh(corners, faces)
    };
    children(mesh, "volume").map(volume).collect()
}

fn placement(instance: Node) -> Result<Mat4> {
    let value = |name| number(field(instance, name).or(Some("0")));
    let turn =
        Rotation3::from_euler_angles(value("rx")?.to_radians(), value("ry")?.to_radians(), value("rz")?.to_radians());
    Ok(turn.to_homogeneous().append_translation(&Vec3::new(value("deltax")?, value("deltay")?, value("deltaz")?)))
}
