//! SVG's curves, divided as OpenSCAD divides them.

use std::f64::consts::PI;

use cadreview_task::Result;
use kurbo::{Arc, Point, SvgArc};
use svgtypes::{PathParser, PathSegment};

use crate::facets::{direction, turned};
use crate::flat::{Outline, Outlines, bezier};
use crate::{Vec2, limits};

/// A subpath whose ends are this close counts as closed.
pub(super) const CLOSING_GAP: f64 = 0.1;
const CURVE_SEGMENTS: usize = 20;

/// The subpaths up to the first error, each with two points or more. Closed ones repeat their first point.
pub(super) fn flatten(data: &str) -> Result<Outlines> {
    let (mut lines, mut line, mut count) = (Outlines::new(), vec![Vec2::zeros()], 0);
    // The last control point of the previous curve, with the curve's degree.
    let mut handle: Option<(usize, Vec2)> = None;
    for segment in PathParser::from(data).map_while(std::result::Result::ok) {
        let pen = line[line.len() - 1];
        let to = |x, y| Vec2::new(x, y) + if segment.is_abs() { Vec2::zeros() } else { pen };
        let previous = handle.take();
        let mirrored = |degree| previous.filter(|(of, _)| *of == degree).map_or(pen, |(_, point)| 2.0 * pen - point);
        let mut curve = |controls: &[Vec2]| {
            handle = Some((controls.len() - 1, controls[controls.len() - 2]));
            bezier(controls, CURVE_SEGMENTS)
        };
        let points = match segment {
            PathSegment::MoveTo { x, y, .. } => {
                lines.push(std::mem::take(&mut line));
                vec![to(x, y)]
            }
            PathSegment::ClosePath { .. } => {
                let start = line[0];
                line.push(start);
                lines.push(std::mem::take(&mut line));
                vec![start]
            }
            PathSegment::LineTo { x, y, .. } => vec![to(x, y)],
            PathSegment::HorizontalLineTo { x, .. } => vec![Vec2::new(to(x, 0.0).x, pen.y)],
            PathSegment::VerticalLineTo { y, .. } => vec![Vec2::new(pen.x, to(0.0, y).y)],
            PathSegment::CurveTo { x1, y1, x2, y2, x, y, .. } => curve(&[pen, to(x1, y1), to(x2, y2), to(x, y)]),
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => curve(&[pen, mirrored(3), to(x2, y2), to(x, y)]),
            PathSegment::Quadratic { x1, y1, x, y, .. } => curve(&[pen, to(x1, y1), to(x, y)]),
            PathSegment::SmoothQuadratic { x, y, .. } => curve(&[pen, mirrored(2), to(x, y)]),
            PathSegment::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                let [from, end] = [pen, to(x, y)].map(|p| Point::new(p.x, p.y));
                let x_rotation = x_axis_rotation.to_radians();
                match Arc::from_svg_arc(&SvgArc { from, to: end, radii: (rx, ry).into(), x_rotation, large_arc, sweep })
                {
                    Some(Arc { center, radii, start_angle, sweep_angle, .. }) => {
                        limits::coordinates(&[radii.x, radii.y])?;
                        let (centre, turn) = (Vec2::new(center.x, center.y), direction(x_axis_rotation));
                        let points = arc(Vec2::new(radii.x, radii.y), start_angle, sweep_angle).skip(1);
                        points.map(|point| centre + turned(point, turn)).collect()
                    }
                    None => vec![to(x, y)],
                }
            }
        };
        count = limits::outline_points((count + points.len()) as f64)?;
        line.extend(points);
    }
    lines.push(line);
    lines.retain(|line| line.len() > 1);
    Ok(lines)
}

fn arc(radii: Vec2, start: f64, sweep: f64) -> impl Iterator<Item = Vec2> {
    // The nudge keeps rounding from taking a step off a quarter or half turn.
    let steps = (sweep.abs() * 10.0 / PI + 1e-9) as u32 + 4;
    (0..=steps)
        .map(move |i| direction((start + sweep * f64::from(i) / f64::from(steps)).to_degrees()).component_mul(&radii))
}

pub(super) fn rectangle(corner: Vec2, size: Vec2, radii: Vec2) -> Outline {
    let radii = radii.map(|radius| if radius == 0.0 { radii.max() } else { radius }).inf(&(size / 2.0));
    let quarter = |(i, (x, y)): (usize, (f64, f64))| {
        let centre = corner + radii + (size - 2.0 * radii).component_mul(&Vec2::new(x, y));
        arc(radii, i as f64 * PI / 2.0, PI / 2.0).map(move |point| centre + point)
    };
    [(1.0, 1.0), (0.0, 1.0), (0.0, 0.0), (1.0, 0.0)].into_iter().enumerate().flat_map(quarter).collect()
}
