//! Lines within a view that are no edges: centre lines, cutting planes, hatching and the marks of details.

use std::collections::HashSet;

use cadreview_geometry::{Bounds, Vec2};
use itertools::Itertools;

use crate::arrows::Arrow;
use crate::circle::{Circle, Ring};
use crate::page::{across, bounds, nearest_on};
use crate::pieces::{Figure, Piece, Role, Run};

/// A cutting line is followed over gaps up to this long.
const CUT_GAP: f64 = 12.0;
const SPECK: f64 = 2.6;

/// Thin lines that run through the middle of holes, or round it, and circles that run over the part's edges.
/// Says whether it found any.
pub fn centre_lines(figure: &mut Figure, rings: &[Ring]) -> bool {
    let is_hole = |ring: &&Ring| ring.share > 0.8 && figure.pieces[ring.pieces[0]].role == Role::Visible;
    let holes = rings.iter().filter(is_hole).map(|ring| ring.circle).collect_vec();
    let mut found = Vec::new();
    for hole in &holes {
        let is_radial =
            |piece: &Piece| (hole.centre - piece.middle()).perp(&piece.heading()).abs() < 2.0 * figure.grain;
        let through =
            figure.near(&hole.centre, 0.7 * hole.radius).into_iter().filter(|&i| figure.pieces[i].arc.is_none());
        for piece in through.map(|i| &figure.pieces[i]).filter(|piece| piece.role != Role::Visible && is_radial(piece))
        {
            found.extend(
                in_line(figure, &piece.ends(), 3.0).into_iter().filter(|&i| figure.pieces[i].role != Role::Visible),
            );
        }
    }
    for ring in rings.iter().filter(|ring| ring.share > 0.3) {
        let on_it = holes.iter().filter(|hole| ring.circle.distance(&hole.centre) < 3.0 * figure.grain).count();
        let is_other = |hole: &&Circle| (hole.radius - ring.circle.radius).abs() > 3.0 * figure.grain;
        let is_concentric =
            holes.iter().filter(is_other).any(|hole| (hole.centre - ring.circle.centre).norm() < 3.0 * figure.grain);
        let crosses = |&i: &usize| {
            let Some(run) = figure.run_of(i).filter(|_| figure.pieces[i].role == Role::Visible) else { return false };
            let (circle, nearest) = (ring.circle, nearest_on(&run.ends, &ring.circle.centre));
            let passes = |end: &Vec2| {
                let along = (0..=64).map(|step| nearest.lerp(end, f64::from(step) / 64.0));
                let meeting = along.min_by(|a, b| circle.distance(a).total_cmp(&circle.distance(b))).unwrap_or(nearest);
                let is_drawn = figure.near(&meeting, 1.5).iter().any(|piece| ring.pieces.contains(piece));
                (end - circle.centre).norm() > 1.1 * circle.radius + figure.touch && is_drawn
            };
            (nearest - circle.centre).norm() < 0.9 * circle.radius - figure.touch && run.ends.iter().any(passes)
        };
        // Visible edges end on one another, and do not cross.
        let crossing = figure
            .along(&ring.circle, 0.0)
            .into_iter()
            .filter(crosses)
            .unique_by(|&i| figure.run_of(i).map(|run| run.pieces[0]));
        let runs_over = !is_concentric && crossing.count() >= 2;
        let is_mark = figure.is_scan && runs_over && ring.circle.radius > 3.0 && ring.share > 0.45;
        let is_dashed = |&i: &usize| figure.pieces[i].role == Role::Hidden;
        if is_mark || ring.pieces.iter().any(is_dashed) && (on_it >= 2 || runs_over) {
            found.extend(&ring.pieces);
        }
    }
    figure.demote(&found, Role::Doubtful);
    !found.is_empty()
}

/// An edge ends on another. In a scan, where a line drawn twice looks bold, what ends in the open is no edge.
pub fn loose_ends(figure: &mut Figure) {
    if !figure.is_scan {
        return;
    }
    for (run, end) in (0..figure.runs.len()).cartesian_product([0, 1]) {
        let (ends, pieces, touch) = (figure.runs[run].ends, figure.runs[run].pieces.clone(), figure.touch);
        let holds = |&i: &usize| figure.pieces[i].role == Role::Visible && !pieces.contains(&i);
        let (length, tip) = ((ends[1] - ends[0]).norm(), ends[end]);
        let steps = (0..).map(|step| f64::from(step) * touch).take_while(|&along| length > 3.0 && along < length);
        let is_free =
            |along: &f64| !figure.near(&tip.lerp(&ends[1 - end], along / length), 1.7 * touch).iter().any(holds);
        // The two sides of a thin plate end together, and what joins them is too short to be traced.
        let is_twin = |other: &Run| {
            other.length() > 3.0
                && other.pieces.iter().any(holds)
                && other.heading().perp(&(ends[1] - ends[0])).abs() < 0.05 * length
                && other.ends.iter().any(|end| (end - tip).norm() < SPECK)
        };
        // A line that ends far from any other is the edge of a thin sheet.
        let is_note = |&i: &usize| figure.pieces[i].role != Role::Visible;
        let is_loose = || {
            !figure.runs_near(&tip, SPECK).any(is_twin)
                && (pieces.iter().any(is_note) || figure.near(&tip, SPECK).iter().any(is_note))
        };
        let Some(free) = steps.take_while(is_free).last().filter(|_| is_loose()) else {
            continue;
        };
        for i in pieces {
            figure.trim(i, |point| (point - tip).norm() > free + 2.0 * touch);
        }
    }
}

/// Where thin lines of a scan meet or cross, and in the heads of arrows, their ink looks like a bit of bold line.
pub fn specks(figure: &mut Figure, rings: &[Ring]) {
    if !figure.is_scan || figure.has_one_pen {
        return;
    }
    let holes = rings.iter().filter(|ring| ring.share > 0.6 && ring.circle.radius > 0.5);
    let on_holes: HashSet<&usize> = holes.flat_map(|ring| &ring.pieces).collect();
    let is_bold = |i: usize| figure.pieces[i].role == Role::Visible;
    let alone =
        figure.groups(is_bold, figure.touch).into_iter().filter(|group| figure.bounds(group).diagonal() < SPECK);
    let length = |run: &Run, is_wanted: &dyn Fn(usize) -> bool| {
        run.pieces.iter().filter(|&&i| is_wanted(i)).map(|&i| figure.pieces[i].length).sum::<f64>()
    };
    let on_thin = figure
        .runs
        .iter()
        .filter(|run| length(run, &is_bold) < SPECK.min(length(run, &|i| figure.pieces[i].thin) / 2.0));
    let found = alone
        .flatten()
        .chain(on_thin.flat_map(|run| run.pieces.clone()))
        .filter(|&i| is_bold(i) && !on_holes.contains(&i))
        .collect_vec();
    figure.demote(&found, Role::Doubtful);
}

/// The thin circle of a thread lies just where the edge of a wider hole would, and must not pass for that.
pub fn threads(figure: &mut Figure, rings: &[Ring]) {
    let is_drawn = |ring: &&Ring, role: Role| ring.share > 0.6 && figure.pieces[ring.pieces[0]].role == role;
    let edges = rings.iter().filter(|ring| is_drawn(ring, Role::Visible)).map(|ring| ring.circle).collect_vec();
    let is_thread = |ring: &&Ring| {
        let is_beside = |edge: &Circle| {
            (edge.centre - ring.circle.centre).norm() < 3.0 * figure.grain
                && (edge.radius / ring.circle.radius).ln().abs() < 0.3
        };
        !figure.is_scan && is_drawn(ring, Role::Thin) && edges.iter().any(is_beside)
    };
    figure.demote(&rings.iter().filter(is_thread).flat_map(|ring| ring.pieces.clone()).collect_vec(), Role::Note);
}

/// The straight pieces that lie on a line, as far as they follow one another with gaps up to `gap`.
fn in_line(figure: &Figure, ends: &[Vec2; 2], gap: f64) -> Vec<usize> {
    let Some(heading) = (ends[1] - ends[0]).try_normalize(0.0) else { return Vec::new() };
    let along = |point: &Vec2| (point - ends[0]).dot(&heading);
    let lies_on =
        |point: &Vec2| (point - ends[0]).perp(&heading).abs() < 3.0 * figure.grain + 0.002 * along(point).abs();
    let (mut reach, mut found) = ((0.0, along(&ends[1])), Vec::new());
    loop {
        let near = [reach.0, reach.1].into_iter().flat_map(|end| figure.near(&(ends[0] + heading * end), gap));
        found.extend(near.filter(|&i| figure.pieces[i].points.iter().all(lies_on)));
        let all = found.iter().flat_map(|&i| figure.pieces[i].ends()).map(|end| along(&end));
        let further = all.fold(reach, |(low, high): (f64, f64), at| (low.min(at), high.max(at)));
        if further == reach {
            return found;
        }
        reach = further;
    }
}

/// The arrows on short stalks that show where a section is cut and which way it looks, each with the stalk's two ends.
pub fn cutting_planes(figure: &mut Figure, arrows: &[Arrow]) -> Vec<[Vec2; 2]> {
    let (mut planes, mut found) = (Vec::new(), Vec::new());
    for arrow in arrows {
        let Some(stalk) = arrow.shaft(figure).filter(|stalk| stalk.length() < 22.0) else { continue };
        let back = stalk.ends.iter().map(|end| (arrow.tip - end).dot(&arrow.toward)).fold(0.0, f64::max);
        let ends = [arrow.tip - stalk.heading() * stalk.heading().dot(&arrow.toward).signum() * back, arrow.tip];
        // The cutting line meets the tail in one standard, and the tip in another.
        let is_across = |run: &&Run| run.heading().dot(&arrow.toward).abs() < 0.06;
        let Some(line) = ends.iter().find_map(|end| figure.runs_near(end, 2.0 * figure.touch).find(is_across)) else {
            continue;
        };
        let side = (line.ends[0] - arrow.tip).dot(&across(&line.heading()));
        let on_line = arrow.tip + across(&line.heading()) * side;
        found.extend(stalk.pieces.iter().chain(&line.pieces).copied().chain(in_line(figure, &line.ends, CUT_GAP)));
        planes.push([on_line, arrow.toward]);
    }
    figure.demote(&found, Role::Doubtful);
    planes
}

/// Marks slanted lines at even steps as notes, and gives the box of each.
pub fn hatching(figure: &mut Figure) -> Vec<Bounds> {
    let single_pen = figure.has_one_pen;
    let may_hatch = |run: &&Run| {
        let first = &figure.pieces[run.pieces[0]];
        run.heading().abs().min() > 0.2 && (first.thin || single_pen) && first.role != Role::Note && run.length() > 1.0
    };
    let beside = |run: &Run, at: Vec2, reach: f64| {
        let parallel = figure
            .runs_near(&at, reach)
            .filter(may_hatch)
            .filter(|other| other.heading().perp(&run.heading()).abs() < 0.05);
        parallel
            .map(|other| (other.ends[0] + other.ends[1]) / 2.0)
            .map(|middle| (middle - run.ends[0]).dot(&across(&run.heading())))
            .collect_vec()
    };
    let is_hatch = |run: &&Run| {
        let offsets = beside(run, (run.ends[0] + run.ends[1]) / 2.0, 14.0);
        let step = offsets.iter().map(|offset| offset.abs()).filter(|&offset| offset > 0.4).fold(f64::MAX, f64::min);
        let has = |n: i32| {
            offsets.iter().any(|offset| (offset - f64::from(n) * step).abs() < 2.0 * figure.grain + 0.04 * step)
        };
        // With one pen, the facets of a part must not pass for hatching.
        let least = if single_pen { 4 } else { 2 };
        let is_even = step < 7.0 && (-least..=0).any(|first| (first..=first + least).all(|n| n == 0 || has(n)));
        // A narrow wall has room for a line or two only, from edge to edge.
        let is_edge = |i: usize| figure.pieces[i].role == Role::Visible && !run.pieces.contains(&i);
        let spans_wall = || run.ends.iter().all(|end| figure.near(end, figure.touch).into_iter().any(is_edge));
        is_even || !single_pen && !figure.is_scan && step < 7.0 && spans_wall()
    };
    let hatches = figure.runs.iter().filter(may_hatch).filter(is_hatch).collect_vec();
    let areas = hatches.iter().map(|run| bounds(&run.ends)).collect();
    let pieces = hatches
        .iter()
        .flat_map(|run| &run.pieces)
        .copied()
        .filter(|&i| figure.pieces[i].thin || single_pen)
        .collect_vec();
    figure.demote(&pieces, Role::Doubtful);
    areas
}
