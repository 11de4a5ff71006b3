//! Joins the points on a scan's strokes into lines, each of one width.

use cadreview_geometry::Vec2;
use cadreview_views::{LinePoint, Plane};
use itertools::Itertools;
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::page::{Line, Pattern, across, median};

/// In pixels.
const LONGEST_LINK: f64 = 4.6;
/// Fainter strokes are dirt, or the back of the page.
const FAINTEST: f32 = 45.0;
/// The points on either side that a change of pen is judged by.
const SPAN: usize = 5;

/// In pixels.
pub fn lines(points: &[LinePoint], darkness: &Plane) -> Vec<Line> {
    let ink = |at: Vec2| darkness.between(at.x as f32 - 0.5, at.y as f32 - 0.5);
    let points = points.iter().filter(|point| point.clear && ink(point.pixel) > FAINTEST).collect_vec();
    let width = |point: &LinePoint| {
        // Up to the valley before the next line.
        let side = |sign: f64| {
            let levels =
                (0..12).map(|n| ink(point.pixel + across(&point.heading) * sign * (0.25 + 0.5 * f64::from(n))));
            let falling =
                levels.tuple_windows().enumerate().take_while(|(n, (a, b))| *n < 2 || *b <= a + 6.0 && *a > 12.0);
            falling.map(|(_, (level, _))| f64::from(level)).sum::<f64>()
        };
        (side(1.0) + side(-1.0)) / 2.0 / 255.0
    };
    let each = |chain: Vec<usize>| {
        let widths = chain.iter().map(|&i| width(points[i])).collect_vec();
        let stretches = [0].into_iter().chain(changes(&widths)).chain([chain.len()]).tuple_windows();
        let line = |(from, to): (usize, usize)| Line {
            points: chain[from..chain.len().min(to + 1)].iter().map(|&i| points[i].pixel).collect(),
            width: median(widths[from..to].iter().copied()).unwrap_or_default(),
            pattern: Pattern::Solid,
        };
        stretches.map(line).collect_vec()
    };
    chains(&points).into_par_iter().flat_map_iter(each).collect()
}

/// Where the pen changes, as from an edge to the extension line that carries it on.
fn changes(widths: &[f64]) -> Vec<usize> {
    let typical = widths.windows(SPAN).map(|window| median(window.iter().copied()).unwrap_or_default()).collect_vec();
    let step = |at: usize| (typical[at] / typical[at - SPAN]).ln().abs();
    let rises = (SPAN..typical.len()).chunk_by(|&at| step(at) > 0.36);
    let middles = rises.into_iter().filter(|run| run.0).map(|(_, run)| run.collect_vec());
    middles.map(|run| run[run.len() / 2]).collect()
}

/// Runs of at least two points, each of which is its neighbours' best choice.
fn chains(points: &[&LinePoint]) -> Vec<Vec<usize>> {
    let tree = RTree::bulk_load(
        points.iter().zip(0..).map(|(point, i)| GeomWithData::new(<[f64; 2]>::from(point.pixel), i)).collect(),
    );
    let next = |point: &LinePoint, sign: f64| {
        let costs = tree.locate_within_distance(point.pixel.into(), LONGEST_LINK.powi(2)).filter_map(|found| {
            let other: &LinePoint = points[found.data];
            let offset = other.pixel - point.pixel;
            let aside = offset.perp(&point.heading).abs() + offset.perp(&other.heading).abs();
            let follows = sign * offset.dot(&point.heading) > 0.0 && aside < 1.0 + 0.25 * offset.norm();
            (follows && point.heading.dot(&other.heading).abs() > 0.8).then_some((offset.norm() + aside, found.data))
        });
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    };
    let choices: Vec<[Option<usize>; 2]> =
        points.par_iter().map(|point| [1.0, -1.0].map(|sign| next(point, sign))).collect();
    let mut taken = vec![false; points.len()];
    let mut found = Vec::new();
    for start in 0..points.len() {
        if std::mem::replace(&mut taken[start], true) {
            continue;
        }
        let mut chain = vec![start];
        for _ in 0..2 {
            while let Some(&last) = chain.last()
                && let Some(&next) =
                    choices[last].iter().flatten().find(|&&i| !taken[i] && choices[i].contains(&Some(last)))
            {
                taken[next] = true;
                chain.push(next);
            }
            chain.reverse();
        }
        found.extend(Some(chain).filter(|chain| chain.len() > 1));
    }
    found
}
