//! What arrows measure, before any text is known.

use cadreview_geometry::Vec2;
use itertools::Itertools;

use crate::arrows::Arrow;
use crate::circle::{Circle, Ring};
use crate::page::{Text, across};
use crate::pieces::{Figure, Role, Run};

#[derive(Clone, Debug)]
pub enum Shape {
    /// Between two arrowheads, whose extension lines lead to the `feet`.
    Span {
        tips: [Vec2; 2],
        feet: [Vec2; 2],
    },
    /// The circle that an arrow points at, then those with the same centre.
    Round(Vec<Circle>),
    Other,
}

impl Shape {
    /// Its length, or the diameter or radius of its first circle.
    pub fn size(&self, radial: bool) -> f64 {
        match self {
            Shape::Span { tips, .. } => (tips[1] - tips[0]).norm(),
            Shape::Round(circles) => circles[0].radius * if radial { 1.0 } else { 2.0 },
            Shape::Other => 0.0,
        }
    }
}

pub struct Gauge {
    pub shape: Shape,
    /// The lines that its text may stand by.
    pub guides: Vec<[Vec2; 2]>,
    /// Its own lines.
    pub pieces: Vec<usize>,
    pub arrows: Vec<usize>,
}

impl Gauge {
    /// In heights of the text: how unlikely it is to be this gauge's. `None` if it cannot be.
    pub fn distance(&self, text: &Text) -> Option<f64> {
        let gap = self.guides.iter().map(|guide| text.gap_to(guide)).reduce(f64::min)? / text.height;
        let Shape::Span { tips, .. } = self.shape else { return Some(gap).filter(|&gap| gap < 3.2) };
        let (middle, span) = ((tips[0] + tips[1]) / 2.0, tips[1] - tips[0]);
        let off_centre = (text.centre - middle).dot(&span).abs() / span.norm() / (span.norm() + text.length);
        let is_askew = text.along.perp(&span).abs() > 0.1 * span.norm() && text.along.abs().min() > 0.1;
        (gap < 1.8 && !is_askew).then_some(gap + off_centre)
    }
}

/// The pieces of a line that are drawn like a dimension, and not like an edge that it happens to carry on.
fn own_pieces(figure: &Figure, run: &Run, at: &Vec2) -> Vec<usize> {
    let distance = |&i: &usize| (crate::page::nearest_on(&figure.pieces[i].ends(), at) - at).norm();
    let thin = run.pieces.iter().copied().filter(|&i| figure.pieces[i].thin).collect_vec();
    if thin.is_empty() {
        run.pieces.iter().copied().filter(|i| distance(i) < 1.5 * figure.touch).collect()
    } else {
        thin
    }
}

/// How far a scanned tip may lie from what it points at.
fn play(figure: &Figure, arrow: &Arrow) -> f64 {
    if figure.is_scan { 0.4 * arrow.length + figure.grain } else { 0.3 }
}

/// Where an arrow meets its extension line, that line's far end, and its pieces.
fn extension(figure: &Figure, arrow: &Arrow) -> Option<(Vec2, Vec2, Vec<usize>)> {
    let crossing =
        figure.runs_near(&arrow.tip, play(figure, arrow)).filter(|run| run.heading().dot(&arrow.toward).abs() < 0.06);
    let run = crossing
        .filter(|run| run.length() > 0.8)
        .min_by(|a, b| a.distance(&arrow.tip).total_cmp(&b.distance(&arrow.tip)))?;
    let side = across(&run.heading());
    let tip = arrow.tip + side * (run.ends[0] - arrow.tip).dot(&side);
    let pieces = own_pieces(figure, run, &tip);
    let ends = pieces.iter().flat_map(|&i| figure.pieces[i].ends());
    let far =
        ends.map(|end| (end - tip).dot(&run.heading())).max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or_default();
    // An arrow may point straight at an edge.
    let is_edge = pieces.iter().all(|&i| !figure.pieces[i].thin) && !figure.has_one_pen;
    Some(if is_edge { (tip, tip, Vec::new()) } else { (tip, tip + run.heading() * far, pieces) })
}

/// The circle that an arrow points at squarely, and those with its centre.
fn target(figure: &Figure, rings: &[Ring], arrow: &Arrow) -> Option<Vec<Circle>> {
    let is_hit = |circle: &&Circle| {
        let aside = (circle.centre - arrow.tip).perp(&arrow.toward).abs();
        circle.distance(&arrow.tip) < play(figure, arrow) && aside < 0.1 * circle.radius + 3.0 * figure.grain
    };
    let circles = || rings.iter().map(|ring| &ring.circle);
    let hit = circles().filter(is_hit).min_by(|a, b| a.distance(&arrow.tip).total_cmp(&b.distance(&arrow.tip)))?;
    let fellows = circles().filter(|other| (other.centre - hit.centre).norm() < 4.0 * figure.grain + 0.01 * hit.radius);
    Some(
        fellows
            .copied()
            .sorted_by(|a, b| (a.radius - hit.radius).abs().total_cmp(&(b.radius - hit.radius).abs()))
            .collect(),
    )
}

/// The shaft of an arrow, and the shoulders that bend off its ends.
fn leader(figure: &Figure, arrow: &Arrow) -> (Vec<[Vec2; 2]>, Vec<usize>) {
    let Some(shaft) = arrow.shaft(figure) else {
        return (vec![[arrow.tip, arrow.tip - arrow.toward * arrow.length]], Vec::new());
    };
    let reach = if figure.is_scan { 2.5 } else { 1.0 } * figure.touch;
    let shoulders = shaft.ends.iter().filter(|&end| (end - arrow.tip).norm() > arrow.length).flat_map(|end| {
        let joins =
            move |run: &&Run| run.ends.iter().any(|own| (own - end).norm() < reach) && run.heading().abs().min() < 0.03;
        figure
            .runs_near(end, reach)
            .filter(joins)
            .filter(|run| figure.pieces[run.pieces[0]].thin == figure.pieces[shaft.pieces[0]].thin)
    });
    let runs = shoulders.chain([shaft]).collect_vec();
    (
        runs.iter().map(|run| run.ends).collect(),
        runs.iter()
            .flat_map(|run| own_pieces(figure, run, &run.ends[0]))
            .chain(own_pieces(figure, shaft, &arrow.tip))
            .collect(),
    )
}

/// Every way in which the arrows could be meant. An arrow may be in several.
pub fn gauges(figure: &Figure, rings: &[Ring], arrows: &[Arrow]) -> Vec<Gauge> {
    let extensions = arrows.iter().map(|arrow| extension(figure, arrow)).collect_vec();
    let leaders = arrows.iter().map(|arrow| leader(figure, arrow)).collect_vec();
    // A head's own direction is rough, so its shaft's is taken.
    let headings = arrows.iter().map(|arrow| {
        arrow.shaft(figure).map_or(arrow.toward, |run| run.heading() * run.heading().dot(&arrow.toward).signum())
    });
    let headings = headings.collect_vec();
    let mut found = Vec::new();
    for (n, arrow) in arrows.iter().enumerate() {
        let (guides, pieces) = leaders[n].clone();
        let circles = target(figure, rings, &Arrow { toward: headings[n], ..*arrow });
        found.push(Gauge { shape: circles.map_or(Shape::Other, Shape::Round), guides, pieces, arrows: vec![n] });
        let Some((tip, foot, own)) = &extensions[n] else { continue };
        let opposed =
            (0..arrows.len()).filter(|&other| headings[other].dot(&headings[n]) < -0.997).filter_map(|other| {
                let offset = extensions[other].as_ref()?.0 - tip;
                let ahead = offset.dot(&headings[n]);
                (offset.perp(&headings[n]).abs() < 3.0 * figure.grain + 0.01 * ahead.abs()
                    && ahead.abs() > 2.0 * figure.grain)
                    .then_some((ahead, other))
            });
        // The heads point outward from between their lines, or inward from outside them.
        let (ahead, behind): (Vec<_>, Vec<_>) = opposed.partition(|entry| entry.0 > 0.0);
        let nearest = [ahead, behind]
            .into_iter()
            .filter_map(|side| side.into_iter().min_by(|a, b| a.0.abs().total_cmp(&b.0.abs())));
        for (_, other) in nearest {
            let Some((far_tip, far_foot, theirs)) = extensions[other].as_ref() else { continue };
            if found.iter().any(|gauge| gauge.arrows == [other, n]) {
                continue;
            }
            let side = across(&headings[n]);
            let tips = [*tip, far_tip - side * (far_tip - tip).dot(&side)];
            let guides = [&[tips][..], &leaders[n].0, &leaders[other].0].concat();
            let pieces = [&own[..], theirs, &leaders[n].1, &leaders[other].1].concat();
            found.push(Gauge {
                shape: Shape::Span { tips, feet: [*foot, *far_foot] },
                guides,
                pieces,
                arrows: vec![n, other],
            });
        }
    }
    found.retain(|gauge| gauge.pieces.iter().any(|&i| figure.pieces[i].role != Role::Note));
    found
}
