//! Dashed lines that come as separate dashes.

use cadreview_geometry::Vec2;
use itertools::Itertools;
use rayon::prelude::*;

use crate::page::{Line, Page, Pattern, median};
use crate::pieces::{Figure, Role};

const LONGEST_DASH: f64 = 32.0;
const WIDEST_GAP: f64 = 2.6;

/// One end of a short line.
#[derive(Clone, Copy, PartialEq)]
struct End {
    line: usize,
    last: bool,
}

struct Dash {
    pieces: Vec<usize>,
    points: Vec<Vec2>,
    length: f64,
}

impl Dash {
    /// The end's place, and the way out of it.
    fn end(&self, last: bool) -> (Vec2, Vec2) {
        let at = |n: usize| self.points[if last { self.points.len() - 1 - n } else { n }];
        let inner = (1..self.points.len()).map(at).take_while_inclusive(|point| (point - at(0)).norm() < 1.0).last();
        (at(0), inner.and_then(|inner| (at(0) - inner).try_normalize(0.0)).unwrap_or_else(Vec2::x))
    }
}

/// Rows of even dashes become hidden lines, and others doubtful. Each row also gets a line that runs through its gaps.
pub fn join(page: &Page, figure: &mut Figure) {
    let mut dashes: Vec<Option<Dash>> = page.lines.iter().map(|_| None).collect();
    for (line, pieces) in &(0..figure.pieces.len()).chunk_by(|&i| figure.pieces[i].line) {
        let pieces = pieces.collect_vec();
        let (first, length) = (&figure.pieces[pieces[0]], pieces.iter().map(|&i| figure.pieces[i].length).sum());
        if first.role != Role::Note && first.pattern == Pattern::Solid && length < LONGEST_DASH {
            dashes[line] = Some(Dash { pieces, points: page.lines[line].points.clone(), length });
        }
    }
    let choose = |end: End| partner(page, figure, &dashes, end);
    let choices: Vec<[Option<End>; 2]> =
        (0..dashes.len()).into_par_iter().map(|line| [false, true].map(|last| choose(End { line, last }))).collect();
    let linked = |end: End| {
        choices[end.line][usize::from(end.last)].filter(|to| choices[to.line][usize::from(to.last)] == Some(end))
    };
    let mut taken = vec![false; dashes.len()];
    let mut rows = Vec::new();
    // Rows are entered at a free end, and only closed ones anywhere.
    let ends = (0..dashes.len()).cartesian_product([false, true]).map(|(line, last)| End { line, last });
    for start in ends.clone().filter(|&end| linked(end).is_none()).chain(ends) {
        let onward = std::iter::successors(Some(start), |end| linked(End { last: !end.last, ..*end }));
        let row = onward.take_while(|end| !std::mem::replace(&mut taken[end.line], true));
        let row = row.filter_map(|end| Some((dashes[end.line].as_ref()?, end.last))).collect_vec();
        rows.extend(Some(row).filter(|row| row.len() > 1));
    }
    for row in rows {
        mark(figure, &row);
    }
}

/// The end that carries this one on across a gap.
fn partner(page: &Page, figure: &Figure, dashes: &[Option<Dash>], end: End) -> Option<End> {
    let dash = dashes[end.line].as_ref()?;
    let ((from, out), own) = (dash.end(end.last), &figure.pieces[dash.pieces[0]]);
    // An edge of the part goes on round a corner, and a bold dash does not.
    let is_free = |at: &Vec2, line: usize| {
        own.thin || figure.near(at, figure.touch).iter().all(|&i| figure.pieces[i].line == line)
    };
    let lines = figure.near(&from, WIDEST_GAP).into_iter().map(|i| &figure.pieces[i]);
    let ends = lines.filter(|other| other.line != end.line && other.thin == own.thin).map(|other| other.line).dedup();
    let costs = ends.cartesian_product([false, true]).filter_map(|(line, last)| {
        let (to, back) = dashes[line].as_ref()?.end(last);
        let (gap, span) = (to - from, (to - from).norm());
        // On a curve both ends turn from the gap alike; a parallel line lies to one side of it.
        let (bend, aside) = (gap.perp(&(out + back)).abs() / 2.0, gap.perp(&(out - back)).abs() / 2.0);
        let follows = gap.dot(&out) > 0.75 * span && gap.dot(&back) < -0.75 * span && aside < 2.0 * figure.grain;
        (follows && span < WIDEST_GAP && span > 0.15).then_some((span + 3.0 * (bend + aside), End { line, last }, to))
    });
    let (_, best, to) = costs.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let is_blank = page.scan.as_ref().is_none_or(|scan| {
        let darkest = scan.ink(&own.middle());
        [0.35, 0.5, 0.65].iter().any(|&share| scan.ink(&from.lerp(&to, share)) < 0.5 * darkest)
    });
    (is_blank && is_free(&from, end.line) && is_free(&to, best.line)).then_some(best)
}

/// Each dash comes with whether the row runs through it backward.
fn mark(figure: &mut Figure, row: &[(&Dash, bool)]) {
    let first = &figure.pieces[row[0].0.pieces[0]];
    let (thin, width) = (first.thin, first.width);
    if !thin && row.len() < 3 {
        return;
    }
    // The outer dashes may be cut short.
    let inner = if row.len() > 2 { &row[1..row.len() - 1] } else { row };
    let usual = median(inner.iter().map(|dash| dash.0.length)).unwrap_or_default();
    let odd = inner.iter().filter(|dash| !(0.5 * usual..2.0 * usual).contains(&dash.0.length)).count();
    let is_even = odd * 4 <= inner.len() && usual < 7.0 && row.iter().all(|dash| dash.0.length < 3.0 * usual + 1.0);
    let role = match thin {
        _ if is_even && (thin || figure.has_one_pen) => Role::Hidden,
        true => Role::Thin,
        false => Role::Doubtful,
    };
    let mut points = Vec::new();
    for (dash, backward) in row {
        dash.pieces.iter().for_each(|&i| figure.pieces[i].role = role);
        points.extend(if *backward { dash.points.iter().rev().copied().collect_vec() } else { dash.points.clone() });
    }
    // The row may start and end with a gap.
    let gap =
        (crate::page::length(&points) - row.iter().map(|dash| dash.0.length).sum::<f64>()) / (row.len() - 1) as f64;
    for (dash, last) in [(row[0].0, row[0].1), (row[row.len() - 1].0, !row[row.len() - 1].1)] {
        let (at, out) = dash.end(last);
        figure.add_guide(&Line { points: vec![at, at + out * gap], width, pattern: Pattern::Chain });
    }
    figure.add_guide(&Line { points, width, pattern: Pattern::Chain });
}
