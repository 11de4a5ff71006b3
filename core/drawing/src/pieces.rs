//! A page's lines, cut into straight and circular pieces that can be looked up by place.

use cadreview_geometry::{Bounds, Vec2};
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rstar::primitives::{GeomWithData, Line as Segment};
use rstar::{AABB, RTree};

use crate::circle::Circle;
use crate::page::{Line, Page, Pattern, bounds, length, nearest_on};

/// A larger radius is that of a straight line on warped paper.
const FLATTEST_ARC: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An edge of the part, in the bold pen or in the only one.
    Visible,
    Hidden,
    /// A thin line that nothing is known of yet.
    Thin,
    /// It may be an edge, and need not be: a centre line, a leader, a letter.
    Doubtful,
    /// It is no edge: a dimension, the frame, hatching.
    Note,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub points: Vec<Vec2>,
    /// `None` if it is straight.
    pub arc: Option<Circle>,
    pub length: f64,
    pub width: f64,
    pub pattern: Pattern,
    pub role: Role,
    /// Whether its pen is thinner than that of the visible edges.
    pub thin: bool,
    /// The number of the line that it is cut from.
    pub(crate) line: usize,
}

impl Piece {
    pub(crate) fn ends(&self) -> [Vec2; 2] {
        [self.points[0], self.points[self.points.len() - 1]]
    }

    pub(crate) fn middle(&self) -> Vec2 {
        (self.points[self.points.len() / 2] + self.points[(self.points.len() - 1) / 2]) / 2.0
    }

    pub(crate) fn heading(&self) -> Vec2 {
        let [a, b] = self.ends();
        (b - a).try_normalize(0.0).unwrap_or_else(Vec2::x)
    }

    pub fn bounds(&self) -> Bounds {
        bounds(&self.points)
    }

    /// Points about `spacing` apart, each with the way that the piece runs there.
    pub fn samples(&self, spacing: f64) -> Vec<(Vec2, Vec2)> {
        let step = self.length / (self.length / spacing).round().clamp(1.0, 1e5);
        let (mut found, mut owed) = (Vec::new(), step / 2.0);
        for [a, b] in self.points.array_windows() {
            let span = (b - a).norm();
            while owed < span {
                let at = a.lerp(b, owed / span);
                let tangent = self.arc.and_then(|arc| crate::page::across(&(at - arc.centre)).try_normalize(0.0));
                found.push((at, tangent.unwrap_or_else(|| self.heading())));
                owed += step;
            }
            owed -= span;
        }
        found
    }
}

/// Straight pieces that carry one another on.
pub struct Run {
    pub ends: [Vec2; 2],
    pub pieces: Vec<usize>,
}

impl Run {
    pub fn length(&self) -> f64 {
        (self.ends[1] - self.ends[0]).norm()
    }

    pub fn heading(&self) -> Vec2 {
        (self.ends[1] - self.ends[0]).try_normalize(0.0).unwrap_or_else(Vec2::x)
    }

    pub fn distance(&self, point: &Vec2) -> f64 {
        (nearest_on(&self.ends, point) - point).norm()
    }
}

pub struct Figure {
    pub pieces: Vec<Piece>,
    pub runs: Vec<Run>,
    /// For each straight piece, its run.
    run_of: Vec<Option<usize>>,
    index: RTree<GeomWithData<Segment<[f64; 2]>, usize>>,
    pub grain: f64,
    pub touch: f64,
    pub is_scan: bool,
    pub has_one_pen: bool,
}

impl Figure {
    pub fn new(page: &Page) -> Figure {
        let (grain, is_scan) = (page.grain(), page.scan.is_some());
        let pieces: Vec<Piece> =
            page.lines.par_iter().enumerate().flat_map_iter(|(n, line)| split(line, n, grain)).collect();
        let index = RTree::bulk_load(pieces.iter().enumerate().flat_map(segments).collect());
        let run_of = vec![None; pieces.len()];
        let mut figure =
            Figure { pieces, runs: Vec::new(), run_of, index, grain, touch: page.touch(), is_scan, has_one_pen: true };
        let straight = (0..figure.pieces.len()).filter(|&i| figure.pieces[i].arc.is_none());
        for seed in straight.sorted_by(|&a, &b| figure.pieces[b].length.total_cmp(&figure.pieces[a].length)) {
            if figure.run_of[seed].is_none() {
                figure.grow_run(seed);
            }
        }
        figure
    }

    /// Adds a line that is not on the page, such as the one that a row of dashes stands for.
    pub fn add_guide(&mut self, line: &Line) {
        for piece in split(line, usize::MAX, self.grain) {
            segments((self.pieces.len(), &piece)).into_iter().for_each(|segment| self.index.insert(segment));
            self.pieces.push(Piece { role: Role::Doubtful, ..piece });
            self.run_of.push(None);
        }
    }

    fn grow_run(&mut self, seed: usize) {
        let (mut members, mut ends) = (vec![seed], straightened(&self.pieces[seed].points));
        self.run_of[seed] = Some(self.runs.len());
        // A scan's line breaks for longer where another crosses it.
        let gap = if self.is_scan { 2.2 * self.touch } else { self.touch };
        let mut fitted = 0.0;
        loop {
            let (heading, span) =
                ((ends[1] - ends[0]).try_normalize(0.0).unwrap_or_else(Vec2::x), (ends[1] - ends[0]).norm());
            let is_in_line = |point: &Vec2| {
                let beyond = (nearest_on(&ends, point) - point).norm();
                (point - ends[0]).perp(&heading).abs() < self.grain * (1.6 + (beyond / span).min(2.0))
            };
            let joins = |&i: &usize| {
                let piece = &self.pieces[i];
                let is_straight = piece.arc.is_none() || self.is_scan && piece.length < 4.0 * self.touch;
                self.run_of[i].is_none() && is_straight && piece.points.iter().all(is_in_line)
            };
            let more = ends.iter().flat_map(|end| self.near(end, gap)).filter(joins).sorted().dedup().collect_vec();
            if more.is_empty() {
                break;
            }
            more.iter().for_each(|&i| self.run_of[i] = Some(self.runs.len()));
            members.extend(&more);
            ends = if span > 1.3 * fitted {
                fitted = span;
                straightened(&members.iter().flat_map(|&i| &self.pieces[i].points).copied().collect_vec())
            } else {
                let points = more.iter().flat_map(|&i| self.pieces[i].ends()).chain(ends);
                extent(points, &ends[0], &heading)
            };
        }
        self.runs.push(Run { ends, pieces: members });
    }

    pub fn run_of(&self, piece: usize) -> Option<&Run> {
        self.run_of[piece].map(|run| &self.runs[run])
    }

    /// The pieces that pass within `reach` of a point, in their own order.
    pub fn near(&self, point: &Vec2, reach: f64) -> Vec<usize> {
        self.index
            .locate_within_distance((*point).into(), reach * reach)
            .map(|found| found.data)
            .sorted()
            .dedup()
            .collect()
    }

    /// The runs that pass within `reach` of a point.
    pub fn runs_near(&self, point: &Vec2, reach: f64) -> impl Iterator<Item = &Run> {
        let around = self.near(point, reach + if self.is_scan { self.touch } else { 0.0 });
        let runs = around.into_iter().filter_map(|piece| self.run_of[piece]).sorted().dedup();
        runs.map(|run| &self.runs[run]).filter(move |run| run.distance(point) <= reach)
    }

    /// At least the pieces that meet a box.
    pub fn within(&self, area: &Bounds) -> Vec<usize> {
        let envelope = AABB::from_corners(area.min.xy().into(), area.max.xy().into());
        self.index.locate_in_envelope_intersecting(envelope).map(|found| found.data).sorted().dedup().collect()
    }

    /// At least the pieces that lie along a circle.
    pub fn along(&self, circle: &Circle, reach: f64) -> Vec<usize> {
        let around = (0..16).flat_map(|n| {
            let (sin, cos) = (f64::from(n) * std::f64::consts::TAU / 16.0).sin_cos();
            self.near(&(circle.centre + Vec2::new(cos, sin) * circle.radius), 0.2 * circle.radius + reach)
        });
        around.sorted().dedup().collect()
    }

    /// The chosen pieces, in groups whose ends come within `reach` of one another's lines.
    pub fn groups(&self, chosen: impl Fn(usize) -> bool + Sync, reach: f64) -> Vec<Vec<usize>> {
        let members = (0..self.pieces.len()).filter(|&i| chosen(i)).collect_vec();
        let neighbours = |&i: &usize| self.pieces[i].ends().map(|end| self.near(&end, reach)).concat();
        let mut sets = UnionFind::new(self.pieces.len());
        for (&i, others) in members.iter().zip(members.par_iter().map(neighbours).collect::<Vec<_>>()) {
            others.into_iter().filter(|&other| chosen(other)).for_each(|other| _ = sets.union(i, other));
        }
        let sorted = members.into_iter().sorted_by_key(|&i| sets.find(i)).collect_vec();
        sorted.chunk_by(|&a, &b| sets.equiv(a, b)).map(<[usize]>::to_vec).collect()
    }

    pub fn bounds(&self, pieces: &[usize]) -> Bounds {
        bounds(pieces.iter().flat_map(|&i| &self.pieces[i].points))
    }

    /// Cuts a visible piece down to the points that are kept, and makes it doubtful if none are.
    pub fn trim(&mut self, piece: usize, keeps: impl Fn(&Vec2) -> bool) {
        let piece = &mut self.pieces[piece];
        match piece.points.iter().filter(|point| keeps(point)).count() {
            _ if piece.role != Role::Visible => {}
            0 | 1 => piece.role = Role::Doubtful,
            _ => {
                piece.points.retain(keeps);
                piece.length = length(&piece.points);
            }
        }
    }

    /// Gives the pieces a role further from being an edge, unless they have one already.
    pub fn demote(&mut self, pieces: &[usize], role: Role) {
        for &i in pieces {
            if self.pieces[i].role as u8 <= role as u8 {
                self.pieces[i].role = role;
            }
        }
    }
}

fn segments((number, piece): (usize, &Piece)) -> Vec<GeomWithData<Segment<[f64; 2]>, usize>> {
    let corners = if piece.arc.is_some() { &piece.points[..] } else { &piece.ends() };
    corners.array_windows().map(|&[a, b]| GeomWithData::new(Segment::new(a.into(), b.into()), number)).collect()
}

fn extent(points: impl Iterator<Item = Vec2>, origin: &Vec2, heading: &Vec2) -> [Vec2; 2] {
    let reach = points.map(|point| (point - origin).dot(heading)).minmax_by(f64::total_cmp);
    <[f64; 2]>::from(reach.into_option().unwrap_or_default()).map(|along| origin + heading * along)
}

/// The ends of the straight line that fits best.
fn straightened(points: &[Vec2]) -> [Vec2; 2] {
    let middle = points.iter().sum::<Vec2>() / points.len() as f64;
    let spread: nalgebra::Matrix2<f64> =
        points.iter().map(|point| (point - middle) * (point - middle).transpose()).sum();
    let (sin, cos) = (0.5 * (2.0 * spread.m12).atan2(spread.m11 - spread.m22)).sin_cos();
    extent(points.iter().copied(), &middle, &Vec2::new(cos, sin))
}

/// The most points, of at least `least`, for which `holds`.
fn most(points: &[Vec2], least: usize, holds: impl Fn(&[Vec2]) -> bool) -> usize {
    let (mut good, mut step, mut rising) = (least, 1, true);
    while step > 0 {
        let fits = good + step <= points.len() && holds(&points[..good + step]);
        good += if fits { step } else { 0 };
        rising &= fits;
        step = if rising { 2 * step } else { step / 2 };
    }
    good
}

fn split(line: &Line, number: usize, grain: f64) -> Vec<Piece> {
    let is_straight = |points: &[Vec2]| {
        let ends = straightened(points);
        points.iter().all(|point| (nearest_on(&ends, point) - point).norm() < grain)
            && (points[0] - points[points.len() - 1]).norm() > 0.9 * (ends[1] - ends[0]).norm()
    };
    // Chords as well as corners, since the corners of every rectangle lie on a circle too.
    let arc = |points: &[Vec2]| {
        let circle = Circle::through(points).filter(|circle| circle.radius < FLATTEST_ARC)?;
        let follows =
            |[a, b]: &[Vec2; 2]| circle.distance(&((a + b) / 2.0)) < grain + (0.01 * circle.radius).min(3.0 * grain);
        (points.iter().all(|point| circle.distance(point) < grain) && points.array_windows().all(follows))
            .then_some(circle)
    };
    let (mut pieces, mut rest) = (Vec::new(), &line.points[..]);
    while rest.len() > 1 {
        let straight = most(rest, 2, is_straight);
        let bent = most(rest, straight, |points| points.len() < 4 || arc(points).is_some());
        let arc = (bent > 3 && length(&rest[..bent]) > 1.25 * length(&rest[..straight]))
            .then(|| arc(&rest[..bent]))
            .flatten();
        let points = rest[..if arc.is_some() { bent } else { straight }].to_vec();
        rest = &rest[points.len() - 1..];
        let Line { width, pattern, .. } = *line;
        pieces.push(Piece {
            length: length(&points),
            points,
            arc,
            width,
            pattern,
            role: Role::Visible,
            thin: false,
            line: number,
        });
    }
    pieces.retain(|piece| piece.length > 0.0);
    pieces
}
