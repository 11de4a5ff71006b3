//! Grouping the part's lines into views.

use cadreview_geometry::{Bounds, Vec2};
use itertools::Itertools;

use crate::circle::{Circle, Ring};
use crate::page::{Pattern, bounds, holds};
use crate::pieces::{Figure, Role};

/// Anything smaller is a letter or a symbol, unless it completes a view.
const SMALLEST: f64 = 7.0;
const NEXT_VIEW: f64 = 15.0;

#[derive(Clone, Debug)]
pub struct View {
    /// Of its visible edges, with z zero.
    pub bounds: Bounds,
    /// Paper millimetres for each unit of the part, if dimensions tell.
    pub scale: Option<f64>,
    /// Whether it has hatching or shading, as a section does.
    pub hatched: bool,
    /// A circle round all of it, as a detail has.
    pub rim: Option<Circle>,
    /// The circles among its edges, each with the share of it that is drawn.
    pub circles: Vec<(Circle, f64)>,
}

/// Whether two boxes begin and end together along an axis, as two projections of one part do.
pub fn is_level(a: &Bounds, b: &Bounds, axis: usize, slack: f64) -> bool {
    (a.min[axis] - b.min[axis]).abs() < slack && (a.max[axis] - b.max[axis]).abs() < slack
}

fn absorbed(mut boxes: Vec<Bounds>) -> Vec<Bounds> {
    boxes.sort_by(|a, b| b.diagonal().total_cmp(&a.diagonal()));
    let mut kept: Vec<Bounds> = Vec::new();
    let count = boxes.len();
    for small in boxes {
        let overlaps = |large: &&mut Bounds| {
            let (own, shared) = (small.grown(0.3), small.grown(0.3).common(&large.grown(0.3)));
            small.grown(0.3).meets(large) && shared.size().xy().product() > 0.45 * own.size().xy().product()
        };
        match kept.iter_mut().find(overlaps) {
            Some(large) => *large = large.union(small),
            None => kept.push(small),
        }
    }
    if kept.len() < count { absorbed(kept) } else { kept }
}

/// A dimension ties together the bodies that it spans. It has its `feet` on the side where they lie.
fn spanned(boxes: &mut Vec<Bounds>, tips: &[Vec2; 2], feet: &[Vec2; 2], slack: f64) {
    let Some(axis) = [0, 1].into_iter().find(|&axis| (tips[1] - tips[0])[1 - axis].abs() < slack) else { return };
    let (span, other) = (bounds(tips), 1 - axis);
    let way = ((feet[0] + feet[1] - tips[0] - tips[1])[other]).signum();
    let distance = |area: &Bounds| {
        [area.min[other], area.max[other]].map(|end| (end - tips[0][other]) * way).into_iter().fold(f64::MAX, f64::min)
    };
    let meets = |area: &&Bounds| area.max[axis] > span.min[axis] - slack && area.min[axis] < span.max[axis] + slack;
    let reach = feet.iter().map(|foot| (foot - tips[0])[other].abs()).fold(f64::MAX, f64::min);
    let beyond = boxes.iter().filter(meets).filter(|area| distance(area) + area.size()[other] > reach - slack);
    let mut union = Bounds::EMPTY;
    for area in beyond.sorted_by(|a, b| distance(a).total_cmp(&distance(b))) {
        // What lies far behind a body, and not beside it, is the next view.
        let is_behind = area.min[axis] < union.max[axis] && area.max[axis] > union.min[axis];
        if is_behind && !area.grown(NEXT_VIEW).meets(&union) {
            break;
        }
        union = union.union(*area);
        if union.min[axis] < span.min[axis] + slack && union.max[axis] > span.max[axis] - slack {
            break;
        }
    }
    if is_level(&union, &span, axis, slack) {
        boxes.push(union);
        *boxes = absorbed(std::mem::take(boxes));
    }
}

/// Bodies in a row or a column are one view if together, and not alone, they are as large as its projections say.
fn completed(boxes: &[Bounds], slack: f64) -> Option<Bounds> {
    let large = || boxes.iter().filter(|area| area.diagonal() > SMALLEST).take(8);
    large().cartesian_product([0, 1]).find_map(|(front, axis)| {
        let in_line = |axis: usize| {
            let within = move |area: &&Bounds| {
                area.min[axis] > front.min[axis] - slack && area.max[axis] < front.max[axis] + slack
            };
            let others = boxes.iter().filter(within).filter(|area| !area.meets(front));
            others.sorted_by(move |a, b| a.min[1 - axis].total_cmp(&b.min[1 - axis])).take(40).collect_vec()
        };
        // The depth of the part shows in both directions from the front view.
        let (sides, tops, other) = (in_line(1 - axis), in_line(axis), 1 - axis);
        let is_depth = |top: &Bounds| sides.iter().any(|side| (side.size()[axis] - top.size()[other]).abs() < slack);
        let fits = |top: &Bounds| is_level(top, front, axis, slack) && is_depth(top);
        if tops.iter().any(|top| fits(top)) {
            return None;
        }
        let unions = (0..tops.len()).flat_map(|first| {
            tops[first..].iter().scan(Bounds::EMPTY, |union, area| {
                *union = union.union(**area);
                Some(*union)
            })
        });
        unions.filter(|union| !union.meets(front)).find(fits)
    })
}

/// The circle that a detail is cut off by, if edges end on it from within.
fn rims(figure: &Figure, rings: &[Ring]) -> Vec<Circle> {
    let is_rim = |ring: &&Ring| {
        let Circle { centre, radius } = ring.circle;
        let edges = figure.along(&ring.circle, figure.touch).into_iter().filter(|i| !ring.pieces.contains(i));
        let edges =
            edges.map(|i| &figure.pieces[i]).filter(|piece| piece.role == Role::Visible && piece.length > 0.1 * radius);
        let reaches = edges
            .map(|piece| piece.points.iter().map(|point| (point - centre).norm() - radius).fold(f64::MIN, f64::max));
        let slack = 1.5 * figure.touch + 0.02 * radius;
        let (ending, crossing) = reaches
            .fold((0, 0), |(a, b), reach| (a + usize::from(reach.abs() < slack), b + usize::from(reach > slack)));
        ending >= 2
            && crossing == 0
            && (ring.share > 0.85 || figure.pieces[ring.pieces[0]].pattern == Pattern::Solid && ring.pieces.len() < 8)
    };
    rings
        .iter()
        .filter(|ring| {
            ring.share > if figure.pieces[ring.pieces[0]].thin { 0.25 } else { 0.85 }
                && ring.circle.radius > SMALLEST / 2.0
        })
        .filter(is_rim)
        .map(|ring| ring.circle)
        .collect()
}

/// Largest first. `spans` are the tips and feet of the linear dimensions.
pub fn views(figure: &Figure, rings: &[Ring], spans: &[([Vec2; 2], [Vec2; 2])], hatching: &[Bounds]) -> Vec<View> {
    let slack = 0.1 + 4.0 * figure.grain;
    let bodies = figure.groups(|i| figure.pieces[i].role == Role::Visible, 2.4 * figure.touch);
    let (mut boxes, rims) = (bodies.iter().map(|body| figure.bounds(body)).collect_vec(), rims(figure, rings));
    boxes.retain(|area| area.diagonal() > 1.0);
    let square = |rim: &Circle| bounds(&[rim.centre]).grown(rim.radius + 2.0 * figure.touch);
    let inside = |rim: &Circle| {
        boxes.iter().filter(|area| holds(&square(rim), area)).fold(Bounds::EMPTY, |all, area| all.union(*area))
    };
    let details = rims.iter().map(inside).filter(|area| !area.is_empty()).collect_vec();
    boxes = absorbed([boxes, details].concat());
    for (tips, feet) in spans {
        spanned(&mut boxes, tips, feet, slack);
    }
    for _ in 0..8 {
        let Some(union) = completed(&boxes, slack) else { break };
        boxes = absorbed([boxes, vec![union]].concat());
    }
    let is_view = |area: &&Bounds| {
        area.diagonal() > SMALLEST
            || boxes.iter().take(8).any(|other| {
                other.diagonal() > SMALLEST
                    && (0..2).any(|axis| is_level(area, other, axis, slack))
                    && area.size().xy().min() > 3.2
            })
    };
    let view = |area: &Bounds| {
        let within = |inner: &Bounds| holds(&area.grown(1.0), inner);
        let edges = rings.iter().filter(|ring| {
            let first = &figure.pieces[ring.pieces[0]];
            within(&first.bounds())
                && ring.pieces.iter().any(|&i| matches!(figure.pieces[i].role, Role::Visible | Role::Hidden))
        });
        let hatches = hatching.iter().filter(|hatch| {
            within(hatch) || holds(&hatch.grown(1.0), area) && hatch.diagonal() < 1.5 * area.diagonal()
        });
        // A section has no hidden edges, and in a scan a thicket of those looks like hatching.
        let dashes = figure
            .pieces
            .iter()
            .filter(|piece| figure.is_scan && piece.role == Role::Hidden && within(&piece.bounds()));
        View {
            bounds: *area,
            scale: None,
            hatched: hatches.map(Bounds::diagonal).sum::<f64>()
                > dashes.map(|piece| piece.length).sum::<f64>().max(5.0),
            rim: rims.iter().find(|rim| holds(&square(rim), area)).copied(),
            circles: edges.map(|ring| (ring.circle, ring.share)).collect(),
        }
    };
    boxes.iter().filter(is_view).take(32).map(view).collect()
}
