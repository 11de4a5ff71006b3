//! Short ways to write trees and to measure what they make.

use std::collections::HashMap;
use std::time::Duration;

use cadreview_geometry::{Bounds, Facets, Kind, Mat4, Mesh, MeshError, Mesher, Node, Shape, Span, Vec2, Vec3};
use cadreview_task::Deadline;

pub const DEFAULT: Facets = Facets { count: 0.0, angle: 12.0, size: 2.0 };

pub fn sides(count: impl Into<f64>) -> Facets {
    Facets { count: count.into(), ..DEFAULT }
}

pub fn node(kind: Kind, children: impl IntoIterator<Item = Node>) -> Node {
    Node::new(kind, children.into_iter().collect(), Span::default())
}

pub fn cube(size: [f64; 3]) -> Node {
    node(Kind::Cube { size: size.into(), center: false }, [])
}

pub fn sphere(radius: f64, facets: Facets) -> Node {
    node(Kind::Sphere { radius, facets }, [])
}

pub fn cylinder(height: f64, [bottom, top]: [f64; 2], facets: Facets) -> Node {
    node(Kind::Cylinder { height, bottom, top, center: false, facets }, [])
}

pub fn square(size: [f64; 2]) -> Node {
    node(Kind::Square { size: size.into(), center: false }, [])
}

pub fn polygon(points: &[[f64; 2]]) -> Node {
    node(Kind::Polygon { points: points.iter().map(|&p| p.into()).collect(), paths: Vec::new() }, [])
}

pub fn transformed(matrix: Mat4, child: Node) -> Node {
    node(Kind::Transform(matrix.into()), [child])
}

pub fn moved(by: [f64; 3], child: Node) -> Node {
    transformed(Mat4::new_translation(&by.into()), child)
}

pub fn scaled(by: [f64; 3], child: Node) -> Node {
    transformed(Mat4::new_nonuniform_scaling(&by.into()), child)
}

/// A square of side 10 with a square hole of side 2 in the middle.
pub fn frame() -> Node {
    node(Kind::Difference, [square([10.0; 2]), moved([4.0, 4.0, 0.0], square([2.0; 2]))])
}

pub fn extruded(height: f64, twist: f64, scale: f64, child: Node) -> Node {
    let scale = Vec2::repeat(scale);
    node(Kind::LinearExtrude { height, center: false, twist, slices: None, scale, facets: DEFAULT }, [child])
}

pub fn ample() -> Deadline {
    Deadline::after(Duration::from_secs(600))
}

pub fn shape(tree: &Node) -> Result<Shape, MeshError> {
    Mesher::default().mesh(tree, ample())
}

/// The mesh of a solid, checked to be closed.
#[track_caller]
pub fn closed(shape: Result<Shape, MeshError>) -> Mesh {
    let Ok(Shape::Solid(mesh)) = shape else { panic!("not a solid: {shape:?}") };
    let mut balance = HashMap::new();
    for (from, to) in mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        *balance.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { 1 } else { -1 };
    }
    assert!(balance.values().all(|&uses| uses == 0), "the mesh is open");
    mesh
}

#[track_caller]
pub fn solid(tree: &Node) -> Mesh {
    closed(shape(tree))
}

pub fn surface_area(mesh: &Mesh) -> f64 {
    (0..mesh.triangles.len()).map(|t| mesh.corners(t)).map(|[a, b, c]| (b - a).cross(&(c - a)).norm() / 2.0).sum()
}

#[track_caller]
pub fn outlines(tree: &Node) -> Vec<Vec<Vec2>> {
    match shape(tree) {
        Ok(Shape::Flat(outlines)) => outlines,
        other => panic!("not flat: {other:?}"),
    }
}

#[track_caller]
pub fn area(tree: &Node) -> f64 {
    let twice = |o: &Vec<Vec2>| (0..o.len()).map(|i| o[i].perp(&o[(i + 1) % o.len()])).sum::<f64>();
    outlines(tree).iter().map(twice).sum::<f64>() / 2.0
}

#[track_caller]
pub fn extent(tree: &Node) -> Bounds {
    outlines(tree).iter().flatten().map(|point| point.push(0.0)).collect()
}

/// Allows for the grids to which coordinates are cut.
#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-4 * expected.abs().max(1.0), "found {found}, expected {expected}");
}

#[track_caller]
pub fn assert_spans(bounds: Bounds, min: [f64; 3], max: [f64; 3]) {
    let error = (bounds.min - Vec3::from(min)).amax().max((bounds.max - Vec3::from(max)).amax());
    assert!(error < 2e-3, "found {bounds:?}, expected {min:?} to {max:?}");
}
