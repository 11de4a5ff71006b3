//! 2D booleans, on the integer grid that OpenSCAD uses for them.

use cadreview_task::{Code, Error, Result};
use clipper2_rust::{ClipType, Clipper64, FillRule, Paths64, Point64};
pub(crate) use clipper2_rust::{EndType as LineEnd, JoinType as Corner};
use itertools::Itertools;

use super::{Outline, Outlines};
use crate::geometry::Operation;
use crate::key::Key;
use crate::{Vec2, limits};

/// Grid points per millimetre.
pub(super) const SCALE: f64 = 65536.0;
/// Corners that stand out by less than a grid cell's diagonal are rounding noise.
const NOISE: f64 = 1.415;

/// Cuts towards zero, as OpenSCAD does; rounding would close gaps that it leaves, and open others.
fn to_grid<'a>(outlines: impl IntoIterator<Item = &'a Outline>) -> Result<Paths64> {
    let mut count = 0;
    let convert = |outline: &Outline| {
        count += outline.len();
        limits::outline_points(count as f64)?;
        limits::coordinates(outline.iter().flatten())?;
        Ok(outline.iter().map(|p| Point64::new((p.x * SCALE) as i64, (p.y * SCALE) as i64)).collect())
    };
    outlines.into_iter().map(convert).collect()
}

fn point(on_grid: &Point64) -> Vec2 {
    Vec2::new(on_grid.x as f64, on_grid.y as f64) / SCALE
}

fn from_grid(paths: &Paths64) -> Outlines {
    let cleaned = paths.iter().map(|path| clipper2_rust::simplify_path(path, NOISE, true));
    let outline = |path: Vec<Point64>| path.iter().map(point).collect();
    cleaned.filter(|path| path.len() >= 3).map(outline).collect()
}

/// An estimate from a fixed sample of pairs of edges, in linear time.
fn crossings(paths: &[&Paths64]) -> f64 {
    const TOO_FEW_TO_MATTER: usize = 3000;
    const PAIRS_PER_EDGE: u64 = 4;
    let paths = || paths.iter().copied().flatten();
    if paths().map(Vec::len).sum::<usize>() < TOO_FEW_TO_MATTER {
        return 0.0;
    }
    let edges = paths().flat_map(|path| path.iter().map(point).circular_tuple_windows()).collect_vec();
    let straddles = |(a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)| (b - a).perp(&(c - a)) * (b - a).perp(&(d - a)) < 0.0;
    let count = edges.len() as u64;
    let pairs = (0..count * PAIRS_PER_EDGE).map(|i| [i, Key(0).word(i).0].map(|index| edges[(index % count) as usize]));
    let crossing = pairs.filter(|&[first, second]| straddles(first, second) && straddles(second, first)).count();
    (crossing as u64 * count / (2 * PAIRS_PER_EDGE)) as f64
}

fn clip(operation: ClipType, rule: FillRule, subject: &Paths64, tool: &Paths64) -> Result<Outlines> {
    limits::crossings(crossings(&[subject, tool]))?;
    let mut clipper = Clipper64::new();
    clipper.set_preserve_collinear(false);
    clipper.add_subject(subject);
    clipper.add_clip(tool);
    let mut result = Paths64::new();
    if !clipper.execute(operation, rule, &mut result, None) {
        return Err(Error::new(Code::Engine, "a 2D boolean failed"));
    }
    Ok(from_grid(&result))
}

fn fill(outlines: &[Outline], rule: FillRule) -> Result<Outlines> {
    clip(ClipType::Union, rule, &to_grid(outlines)?, &Paths64::new())
}

pub(crate) fn even_odd(outlines: &[Outline]) -> Result<Outlines> {
    fill(outlines, FillRule::EvenOdd)
}

pub(crate) fn non_zero(outlines: &[Outline]) -> Result<Outlines> {
    fill(outlines, FillRule::NonZero)
}

pub(crate) fn positive(outlines: &[Outline]) -> Result<Outlines> {
    fill(outlines, FillRule::Positive)
}

pub(crate) fn boolean(operation: Operation, first: &[Outline], others: &[&[Outline]]) -> Result<Outlines> {
    let apply = |kind, subject: &[Outline], tools: &[&[Outline]]| {
        clip(kind, FillRule::NonZero, &to_grid(subject)?, &to_grid(tools.iter().copied().flatten())?)
    };
    match operation {
        Operation::Union => apply(ClipType::Union, first, others),
        Operation::Difference => apply(ClipType::Difference, first, others),
        Operation::Intersection => {
            others.iter().try_fold(first.to_vec(), |common, other| apply(ClipType::Intersection, &common, &[other]))
        }
    }
}

/// The area that a pen covers along an open line.
pub(crate) fn stroke(line: &Outline, width: f64, corner: Corner, end: LineEnd) -> Result<Outlines> {
    const MITRE_LIMIT: f64 = 2.0;
    limits::coordinates([&width])?;
    let arc_tolerance = (width * SCALE * 1e-5).max(NOISE);
    let line = to_grid([line])?;
    Ok(from_grid(&clipper2_rust::inflate_paths_64(&line, width * SCALE / 2.0, corner, end, MITRE_LIMIT, arc_tolerance)))
}
