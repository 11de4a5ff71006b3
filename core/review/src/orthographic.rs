//! What follows from three views along the axes of one box: they place the model together, and bound what it lacks.

use cadreview_geometry::{Bounds, Vec3};
use cadreview_views::Mat3;
use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::gaps::Gap;
use crate::lineup::{Lineup, Spares};
use crate::model::Model;
use crate::reference::{Freedom, PictureView, Sighting, View, best_distinct};

const MOST_PLACES: usize = 3;

/// A whole view of a drawing along an axis of the model, and that axis.
fn along_axis<'r>(sighting: &Sighting<'r>) -> Option<(PictureView<'r>, usize)> {
    let View::Picture(view) = sighting.view else { return None };
    let is_whole = view.picture.paper.is_some() && view.rules.cut.is_none() && view.rules.window.is_none();
    let is_square = |rotation: Mat3| rotation.abs().sum() < 3.001;
    (is_whole && is_square(view.camera.rotation)).then(|| (view, view.camera.rotation.row(2).transpose().iamax()))
}

/// The point of the model that lies in the middle of the view.
fn middle(view: &PictureView) -> Vec3 {
    view.camera.ray(&view.picture.bounds.centre().xy()).0
}

/// Lineups in which all views have the same point of the model in their middle, best first.
pub fn lineups<'r>(spares: &Spares<'r>, model: &Model) -> Option<Vec<Lineup<'r>>> {
    let is_tied = |&n: &usize| {
        along_axis(&spares[n][0])
            .is_some_and(|(view, _)| view.rules.freedom == Freedom::Shift && !view.picture.is_minor)
    };
    let tied = (0..spares.len()).filter(is_tied).collect_vec();
    let first = along_axis(&spares[*tied.get(1)?][0])?.0;
    let places = [0, 1, 2].map(|axis| {
        let poses = tied.iter().flat_map(|&n| {
            spares[n].iter().map(move |pose| (pose.comparison.cost - spares[n][0].comparison.cost, pose))
        });
        let seen = poses.filter_map(|(extra, pose)| {
            along_axis(pose).filter(|it| it.1 != axis).map(|(view, _)| (extra, middle(&view)[axis]))
        });
        best_distinct(seen.chain([(f64::MAX, model.surface.bounds.centre()[axis])]).collect(), MOST_PLACES, |a, b| {
            (a - b).abs() * first.camera.scale < 2.0
        })
    });
    let choices =
        iproduct!(0..places[0].len(), 0..places[1].len(), 0..places[2].len()).map(<[usize; 3]>::from).collect_vec();
    // A view does not depend on the place along its own axis.
    let key = |n: usize, mut choice: [usize; 3]| {
        along_axis(&spares[n][0]).into_iter().for_each(|(_, axis)| choice[axis] = 0);
        (n, choice)
    };
    let wanted = iproduct!(&tied, &choices).map(|(&n, &choice)| key(n, choice)).unique().collect_vec();
    let sight = |(n, choice): (usize, [usize; 3])| {
        let (view, point) = (along_axis(&spares[n][0])?.0, Vec3::from_fn(|axis, _| places[axis][choice[axis]]));
        let moved = view.moving((view.camera.project(&point).xy(), 1.0), (view.picture.bounds.centre().xy(), 1.0));
        Some(((n, choice), View::Picture(moved).aligned(model, 1.5).sighting(model)))
    };
    let sightings: FxHashMap<_, _> = wanted.into_par_iter().filter_map(sight).collect();
    let all = choices.into_iter().map(|choice| {
        let lineup = Lineup(
            (0..spares.len()).map(|n| sightings.get(&key(n, choice)).unwrap_or(&spares[n][0]).clone()).collect(),
        );
        (lineup.cost(), lineup)
    });
    let mut best = best_distinct(all.collect(), MOST_PLACES, |_, _| false);
    let limit = 1.8 * best[0].wrong();
    best.retain(|lineup| lineup.wrong() <= limit);
    Some(best)
}

/// Boxes round what the views leave unexplained. A side that is flush with the model leaves no line of its own.
pub fn gaps(lineup: &Lineup, model: &Model) -> Vec<Gap> {
    let (whole, thinnest) = (model.surface.bounds, 2.0 * lineup.resolution_mm());
    let mut spans: [Vec<[f64; 2]>; 3] = Default::default();
    for (sighting, (view, own)) in lineup.0.iter().filter_map(|sighting| Some((sighting, along_axis(sighting)?))) {
        let points = sighting
            .comparison
            .unexplained
            .iter()
            .map(|&i| view.camera.ray(&view.picture.tracing.points[i as usize].pixel).0);
        if !sighting.comparison.matches && sighting.comparison.missing > 0.02 * lineup.missing() {
            let area = Gap { points: points.collect(), axes: None }.bounds(|point| *point);
            (0..3).filter(|&axis| axis != own).for_each(|axis| spans[axis].push([area.min[axis], area.max[axis]]));
        }
    }
    if spans.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let (low, high) = (whole.min[axis], whole.max[axis]);
        match spans[axis].iter().copied().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) {
            None => vec![[low, high]],
            Some([at, end]) if end - at < thinnest => vec![[low.min(at), low.max(at)], [high.min(at), high.max(at)]],
            Some(span) => vec![span],
        }
    });
    let boxes = iproduct!(x, y, z)
        .map(|(x, y, z)| Bounds { min: Vec3::new(x[0], y[0], z[0]), max: Vec3::new(x[1], y[1], z[1]) });
    boxes
        .filter(|area| area.size().min() > thinnest / 2.0)
        .take(2)
        .map(|area| Gap { points: area.corners().into(), axes: None })
        .collect()
}
