//! 2D shapes: closed outlines, anticlockwise around material and clockwise around holes.

mod clip;
mod grow;

use manifold_rust::linalg;
use nalgebra::{Matrix2, Matrix3};

pub(crate) use clip::{Corner, LineEnd, boolean, even_odd, non_zero, positive, stroke};
pub(crate) use grow::{minkowski, offset};

use crate::{Mat4, Vec2};

pub(crate) type Outline = Vec<Vec2>;
pub(crate) type Outlines = Vec<Outline>;

/// Every corner with its two neighbours.
fn corners(outline: &[Vec2]) -> impl Iterator<Item = [Vec2; 3]> {
    let count = outline.len();
    (0..count).map(move |i| [outline[(i + count - 1) % count], outline[i], outline[(i + 1) % count]])
}

/// Negative for a hole.
pub(crate) fn area(outline: &[Vec2]) -> f64 {
    corners(outline).map(|[_, a, b]| a.perp(&b)).sum::<f64>() / 2.0
}

/// Indices count through all the outlines in order.
pub(crate) fn triangulate(outlines: &[Outline]) -> Vec<[u32; 3]> {
    let polygons = outlines.iter().map(|o| o.iter().map(|p| linalg::Vec2::new(p.x, p.y)).collect()).collect();
    let triangles = manifold_rust::polygon::triangulate(&polygons, -1.0, true);
    triangles.iter().map(|t| [t.x as u32, t.y as u32, t.z as u32]).collect()
}

/// Ignores what the matrix does with z. Nothing is left of a shape that it squashes to a line.
pub(crate) fn transformed(outlines: &[Outline], matrix: &Mat4) -> cadreview_task::Result<Outlines> {
    let planar = Matrix3::from_fn(|row, column| matrix[([0, 1, 3][row], [0, 1, 3][column])]);
    let linear: Matrix2<f64> = planar.fixed_view::<2, 2>(0, 0).into();
    let shift = planar.column(2).xy();
    let determinant = linear.m11 * linear.m22 - linear.m12 * linear.m21;
    if determinant == 0.0 {
        return Ok(Vec::new());
    }
    let moved: Outlines = outlines.iter().map(|o| o.iter().map(|p| linear * p + shift).collect()).collect();
    if determinant < 0.0 { even_odd(&moved) } else { Ok(moved) }
}

pub(crate) fn hull(points: Vec<Vec2>) -> Outlines {
    let outline = hull_of(points, |point| *point);
    if outline.is_empty() { Vec::new() } else { vec![outline] }
}

/// The items at the corners of the hull of their places, by Andrew's monotone chain. None if they lie on a line.
pub(crate) fn hull_of<T: Copy>(mut items: Vec<T>, place: impl Fn(&T) -> Vec2) -> Vec<T> {
    items.sort_unstable_by(|a, b| {
        let (a, b) = (place(a), place(b));
        (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y))
    });
    let mut corners = Vec::new();
    for _half in 0..2 {
        let start = corners.len();
        for item in &items {
            while let [.., a, b] = &corners[start..]
                && (place(b) - place(a)).perp(&(place(item) - place(a))) <= 0.0
            {
                corners.pop();
            }
            corners.push(*item);
        }
        corners.pop();
        items.reverse();
    }
    if corners.len() < 3 { Vec::new() } else { corners }
}

/// Points at equal steps along a Bézier curve of degree three or less, without its start.
pub(crate) fn bezier(controls: &[Vec2], segments: usize) -> Vec<Vec2> {
    let at = |t: f64| {
        let mut points = [Vec2::zeros(); 4];
        points[..controls.len()].copy_from_slice(controls);
        for level in (1..controls.len()).rev() {
            for i in 0..level {
                points[i] = points[i].lerp(&points[i + 1], t);
            }
        }
        points[0]
    };
    (1..=segments).map(|i| at(i as f64 / segments as f64)).collect()
}
