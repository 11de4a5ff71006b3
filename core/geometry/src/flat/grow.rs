//! Offsets and Minkowski sums. Both trace a raw curve beside each outline and keep what it winds around.

use std::f64::consts::{PI, TAU};

use cadreview_task::Result;

use super::clip::SCALE;
use super::{Outline, Outlines, corners, non_zero, positive, triangulate};
use crate::facets::turned;
use crate::{Facets, Vec2, limits};

/// A corner sharper than this, measured as one plus the cosine of its turn, is cut off instead of mitred.
const SHARPEST_MITRE: f64 = 2e-12;

fn outward(from: Vec2, to: Vec2) -> Vec2 {
    Vec2::new(to.y - from.y, from.x - to.x).normalize()
}

/// The corners are those of Clipper 6, which OpenSCAD uses: an arc is whole steps and a remainder. Clipper 2 spaces
/// them otherwise.
pub(crate) fn offset(outlines: &[Outline], delta: f64, round: Option<Facets>, chamfer: bool) -> Result<Outlines> {
    if !delta.is_finite() {
        return Ok(Vec::new());
    }
    let outlines = non_zero(outlines)?;
    let reach = delta.abs() * SCALE;
    if reach < 0.5 {
        return Ok(outlines);
    }
    let steps_in_turn = match round {
        // No chord may sag by more than a quarter of the radius.
        Some(facets) => Some((facets.checked_segments(delta.abs())? as f64).max(PI / 0.75_f64.acos()).min(reach * PI)),
        None => None,
    };
    let mut curves = Outlines::new();
    let mut count = 0;
    for outline in &outlines {
        let mut curve = Outline::new();
        for [before, corner, after] in corners(outline) {
            let (from, to) = (outward(before, corner), outward(corner, after));
            let (sin, cos) = (from.perp(&to), from.dot(&to));
            let mut add = |towards: Vec2| curve.push((corner + towards * delta).map(|x| (x * SCALE).round() / SCALE));
            if (sin * reach).abs() < 1.0 && cos > 0.0 {
                add(from);
            } else if sin * delta < 0.0 {
                [from, Vec2::zeros(), to].into_iter().for_each(add);
            } else if let Some(steps_in_turn) = steps_in_turn {
                let step = TAU / steps_in_turn * delta.signum();
                for i in 0..(sin.atan2(cos) / step).abs().round().max(1.0) as u32 {
                    let (sin, cos) = (step * f64::from(i)).sin_cos();
                    add(turned(from, Vec2::new(cos, sin)));
                }
                add(to);
            } else if chamfer || 1.0 + cos < SHARPEST_MITRE {
                let along = (sin.atan2(cos) / 4.0).tan();
                add(turned(from, Vec2::new(1.0, along)));
                add(turned(to, Vec2::new(1.0, -along)));
            } else {
                add((from + to) / (1.0 + cos));
            }
            limits::outline_points((count + curve.len()) as f64)?;
        }
        count += curve.len();
        curves.push(curve);
    }
    positive(&curves)
}

pub(crate) fn minkowski(a: &[Outline], b: &[Outline]) -> Result<Outlines> {
    let (a, b) = (non_zero(a)?, non_zero(b)?);
    let cost = |shape: &Outlines| (!is_convex(shape), shape.iter().map(Vec::len).sum::<usize>());
    let (shape, tool) = if cost(&a) < cost(&b) { (b, a) } else { (a, b) };
    let pieces = if is_convex(&tool) {
        tool
    } else {
        let points = tool.concat();
        triangulate(&tool).iter().map(|triangle| triangle.map(|i| points[i as usize]).to_vec()).collect()
    };
    limits::outline_points(pieces.len() as f64 * cost(&shape).1 as f64)?;
    let mut sums = Vec::new();
    for piece in &pieces {
        sums.push(positive(&shape.iter().map(|outline| sweep(outline, piece)).collect::<Result<Outlines>>()?)?);
    }
    // Uniting in pairs removes most crossings early; all at once, their number is quadratic.
    while sums.len() > 1 {
        sums = sums.chunks(2).map(|pair| non_zero(&pair.concat())).collect::<Result<_>>()?;
    }
    Ok(sums.pop().unwrap_or_default())
}

fn is_convex(shape: &[Outline]) -> bool {
    // Cutting a fine circle to the grid dents it by up to a cell or two.
    let bulges = |[a, b, c]: [Vec2; 3]| (b - a).perp(&(c - a)) * SCALE >= -2.0 * (c - a).norm();
    matches!(shape, [outline] if corners(outline).all(bulges))
}

/// The outer edge of a convex tool's track along an outline.
fn sweep(outline: &[Vec2], tool: &[Vec2]) -> Result<Outline> {
    let inside = tool.iter().sum::<Vec2>() / tool.len() as f64;
    let farthest = |from: Vec2, to: Vec2| {
        let reach = |i: &usize| tool[*i].perp(&(to - from));
        (0..tool.len()).max_by(|i, j| reach(i).total_cmp(&reach(j))).unwrap_or(0)
    };
    let mut curve = Outline::new();
    let mut touching = farthest(outline[outline.len() - 1], outline[0]);
    for [before, corner, after] in corners(outline) {
        let next = farthest(corner, after);
        curve.push(corner + tool[touching]);
        if touching != next && (corner - before).perp(&(after - corner)) <= 0.0 {
            curve.extend([corner + inside, corner + tool[next]]);
            touching = next;
        }
        while touching != next {
            touching = (touching + 1) % tool.len();
            curve.push(corner + tool[touching]);
        }
        limits::outline_points(curve.len() as f64)?;
    }
    Ok(curve)
}
