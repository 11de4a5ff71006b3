//! The 3D Manufacturing Format, with objects in further model files as slicers save them.

use std::collections::BTreeMap;

use cadreview_task::Result;
use roxmltree::Node;

use super::xml::{self, children, grandchildren};
use super::{Layout, damaged, indexed_mesh, number, parsed, point};
use crate::{Mat4, Mesh, Vec3, limits};

/// The name of a model file, and an id in it.
type Address = (String, u32);

struct Placement {
    object: Address,
    matrix: Mat4,
}

struct Object {
    mesh: Mesh,
    components: Vec<Placement>,
}

pub(super) fn read(bytes: &[u8], layout: Layout) -> Result<Vec<Mesh>> {
    let mut archive = xml::archive(bytes)?;
    let root_name = root_model(&archive.text("_rels/.rels")?)?;
    let is_model = |name: &String| *name == root_name || name.ends_with(".model");
    let names: Vec<String> = archive.names().filter(is_model).collect();
    let (mut objects, mut items, mut scale) = (BTreeMap::new(), Vec::new(), 1.0);
    let mut triangle_count = 0;
    for name in &names {
        let text = archive.text(name)?;
        let document = xml::parse(&text)?;
        for node in grandchildren(document.root_element(), "resources", "object") {
            let object = object(node, name)?;
            triangle_count = limits::triangles((triangle_count + object.mesh.triangles.len()) as f64)?;
            objects.insert((name.clone(), parsed(node.attribute("id"))?), object);
        }
        if *name == root_name {
            items = placements(grandchildren(document.root_element(), "build", "item"), name)?;
            scale = xml::unit(&document)?;
        }
    }
    match layout {
        Layout::Ignored => Ok(objects.into_values().map(|object| object.mesh).collect()),
        Layout::Applied => build(&objects, &items, scale),
    }
}

fn root_model(relationships: &str) -> Result<String> {
    let document = xml::parse(relationships)?;
    let is_model = |link: &Node| link.attribute("Type").is_some_and(|kind| kind.ends_with("/3dmodel"));
    let target = children(document.root_element(), "Relationship").find(is_model).and_then(|l| l.attribute("Target"));
    Ok(target.ok_or_else(|| damaged("it names no 3D model"))?.trim_start_matches('/').to_owned())
}

fn object(node: Node, file: &str) -> Result<Object> {
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    if let Some(mesh) = children(node, "mesh").next() {
        for vertex in grandchildren(mesh, "vertices", "vertex") {
            let coordinate = |axis| number(vertex.attribute(axis));
            vertices.push(Vec3::new(coordinate("x")?, coordinate("y")?, coordinate("z")?));
        }
        for triangle in grandchildren(mesh, "triangles", "triangle") {
            faces.push(["v1", "v2", "v3"].iter().map(|&v| parsed(triangle.attribute(v))).collect::<Result<_>>()?);
        }
    }
    let components = placements(grandchildren(node, "components", "component"), file)?;
    Ok(Object { mesh: indexed_mesh(vertices, faces)?, components })
}

fn placements<'a, 'i: 'a>(nodes: impl Iterator<Item = Node<'a, 'i>>, file: &str) -> Result<Vec<Placement>> {
    let placement = |node: Node| {
        let mut matrix = Mat4::identity();
        if let Some(mut words) = node.attribute("transform").map(str::split_whitespace) {
            for column in 0..4 {
                matrix.fixed_view_mut::<3, 1>(0, column).copy_from(&point(&mut words)?);
            }
        }
        let elsewhere = node.attributes().find(|attribute| attribute.name() == "path");
        let file = elsewhere.map_or(file, |path| path.value().trim_start_matches('/'));
        Ok(Placement { object: (file.to_owned(), parsed(node.attribute("objectid"))?), matrix })
    };
    nodes.map(placement).collect()
}

fn build(objects: &BTreeMap<Address, Object>, items: &[Placement], scale: f64) -> Result<Vec<Mesh>> {
    let mut pending: Vec<_> = items.iter().map(|item| (item, Mat4::new_scaling(scale), 0)).collect();
    let (mut meshes, mut work) = (Vec::new(), 0);
    while let Some((placement, outer, depth)) = pending.pop() {
        let missing = || damaged(format!("object {} is used but not defined", placement.object.1));
        let object = objects.get(&placement.object).ok_or_else(missing)?;
        if depth > xml::DEEPEST_NESTING {
            return Err(xml::too_deep());
        }
        work = limits::triangles((work + object.mesh.triangles.len() + object.components.len()) as f64)?;
        let matrix = outer * placement.matrix;
        meshes.push(object.mesh.transformed(&matrix));
        pending.extend(object.components.iter().map(|component| (component, matrix, depth + 1)));
    }
    Ok(meshes)
}
