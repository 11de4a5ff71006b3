//! What on the part an extension line comes from.

use cadreview_geometry::Vec2;

use crate::circle::{Circle, Ring};
use crate::page::across;
use crate::pieces::{Figure, Role};

#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    Centre(Circle),
    /// A corner, an edge, or where a curve reaches furthest.
    Edge(Vec2),
    /// Nothing of the part's own, such as a centre line.
    Free(Vec2),
}

impl Anchor {
    pub fn point(&self) -> Vec2 {
        match *self {
            Anchor::Centre(circle) => circle.centre,
            Anchor::Edge(point) | Anchor::Free(point) => point,
        }
    }

    /// The dimension runs `along`, and the extension line ends at `foot`.
    pub(crate) fn find(figure: &Figure, rings: &[Ring], foot: Vec2, along: &Vec2) -> Anchor {
        let (side, slack) = (across(along), if figure.is_scan { 2.5 } else { 1.5 } * figure.grain);
        let is_edge = |i: usize| matches!(figure.pieces[i].role, Role::Visible | Role::Hidden);
        let on_line = |point: &Vec2| (point - foot).dot(along).abs() < slack;
        let snapped = |point: Vec2| foot + side * (point - foot).dot(&side);
        let mut found = Vec::new();
        for Ring { circle, .. } in rings.iter().filter(|ring| ring.pieces.iter().any(|&i| is_edge(i))) {
            // The line of a centre stops at the hole or at its centre mark.
            let distance = ((circle.centre - foot).norm() - circle.radius).max(0.0);
            found.extend(on_line(&circle.centre).then_some((distance, Anchor::Centre(*circle))));
            let sides = [1.0, -1.0].map(|sign| circle.centre + along * (sign * circle.radius));
            let is_drawn = |point: &Vec2| on_line(point) && figure.near(point, figure.touch).into_iter().any(is_edge);
            found.extend(
                sides.into_iter().filter(is_drawn).map(|point| ((point - foot).norm(), Anchor::Edge(snapped(point)))),
            );
        }
        let strip = crate::page::bounds(&[foot + side * 300.0, foot - side * 300.0]).grown(slack);
        for piece in figure.within(&strip).into_iter().filter(|&i| is_edge(i)).map(|i| &figure.pieces[i]) {
            let ends = piece.ends();
            let nearest = crate::page::nearest_on(&ends, &foot);
            // A scan's lines break off anywhere, and stop short of their corners.
            let corners = ends.into_iter().filter(|end| on_line(end) && !figure.is_scan).map(|end| (1.0, end));
            let edge = (piece.arc.is_none() && ends.iter().all(on_line) && piece.length > 4.0 * slack)
                .then_some((0.2, nearest));
            found.extend(
                corners.chain(edge).map(|(extra, point)| ((point - foot).norm() + extra, Anchor::Edge(snapped(point)))),
            );
        }
        found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Anchor::Free(foot), |nearest| nearest.1)
    }
}
