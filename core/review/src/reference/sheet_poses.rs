//! Finding where the model lies in a view whose direction is known.

use cadreview_geometry::Vec2;
use itertools::{Itertools, iproduct};

use super::picture_poses::{marks, rough_cost};
use super::{Freedom, PictureView, Sighting, View, best_distinct, closeness};
use crate::fit;
use crate::model::{Model, Probe, evenly};

const MOST_STATIONS: usize = 14;

/// For each axis of a picture, where the longest lines across it lie, and how long they are.
pub type Stations = [Vec<(f64, f64)>; 2];

/// From pieces of line: pixel, heading and length.
pub fn stations(pieces: &[(Vec2, Vec2, f64)]) -> Stations {
    [0, 1].map(|axis| {
        let across = pieces.iter().filter(|piece| piece.1[axis].abs() < 0.05).map(|piece| (piece.0[axis], piece.2));
        let sorted = across.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
        let lines = sorted
            .chunk_by(|a, b| b.0 - a.0 < 0.4)
            .map(|line| (line[line.len() / 2].0, line.iter().map(|piece| piece.1).sum::<f64>()));
        lines.sorted_by(|a, b| b.1.total_cmp(&a.1)).take(MOST_STATIONS).collect()
    })
}

/// The view, shifted so that outlines or long lines meet, each with its rough cost. Best first.
pub fn shifted<'r>(view: PictureView<'r>, model: &Model, probes: &[Probe], count: usize) -> Vec<(f64, View<'r>)> {
    let (picture, is_detail) = (view.picture, view.rules.window.is_some());
    let pieces = probes.iter().filter_map(|probe| view.piece(probe)).collect_vec();
    let seen = view.outline(model);
    let (own, drawn) = (stations(&pieces), picture.bounds);
    let [across, down] = [0, 1].map(|axis| {
        let votes =
            iproduct!(&picture.stations[axis], &own[axis]).map(|(a, b)| (a.0 - b.0, a.1.min(b.1))).collect_vec();
        let support =
            |shift: f64| -votes.iter().filter(|vote| (vote.0 - shift).abs() < 1.5).map(|vote| vote.1).sum::<f64>();
        let is_alike = |a: &f64, b: &f64| (a - b).abs() < 2.0;
        let voted = best_distinct(
            votes.iter().map(|vote| (support(vote.0), vote.0)).collect(),
            if is_detail { 12 } else { 3 },
            is_alike,
        );
        let flush =
            [drawn.centre() - seen.centre(), drawn.min - seen.min, drawn.max - seen.max].map(|shift| shift[axis]);
        best_distinct(voted.into_iter().chain(flush).map(|shift| (0.0, shift)).collect(), 15, is_alike)
    });
    let some = evenly(&pieces, if is_detail { 600 } else { 90 }).collect_vec();
    let supported = iproduct!(across, down).map(|(x, y)| {
        let shift = Vec2::new(x, y);
        let shown = some.iter().filter(|piece| view.rules.cover(&(piece.0 + shift)));
        let near = shown
            .map(|piece| picture.nearest(&(piece.0 + shift), &piece.1).map_or(0.0, |found| closeness(found.1, 2.5)));
        (near.map(|near| 0.5 - near).sum::<f64>(), shift)
    });
    let marks = marks(&view, 64);
    let fitted = best_distinct(supported.collect(), count + 1, |_, _| false).into_iter().map(|shift| {
        let moved = view.moving((Vec2::zeros(), 1.0), (shift, 1.0));
        let shown = probes
            .iter()
            .filter(|probe| moved.rules.cover(&moved.camera.project(&probe.point).xy()))
            .copied()
            .collect_vec();
        let aligned = fit::align(View::Picture(moved), &evenly(&shown, 120).copied().collect_vec(), 3.0, 1.5);
        (rough_cost(&aligned, &shown, &marks, 1.5), aligned)
    });
    fitted.sorted_by(|a, b| a.0.total_cmp(&b.0)).take(count).collect()
}

/// The likeliest places, best first. There is at least one.
pub fn locate<'r>(home: PictureView<'r>, model: &Model, count: usize) -> Vec<Sighting<'r>> {
    let sighting = |view: View<'r>| view.aligned(model, 2.0).sighting(model);
    let at_home = sighting(View::Picture(home));
    if at_home.comparison.matches || home.rules.window.is_some() {
        return vec![at_home];
    }
    // A change of the outline would spoil a scale that is taken from it.
    let framed = (home.rules.freedom > Freedom::Shift).then(|| home.framing(model));
    let others =
        [home].into_iter().chain(framed).flat_map(|view| shifted(view, model, &view.probes(model, 300), count));
    let is_alike = |a: &View, b: &View| match (a, b) {
        (View::Picture(a), View::Picture(b)) => model
            .surface
            .bounds
            .corners()
            .iter()
            .all(|corner| (a.camera.project(corner) - b.camera.project(corner)).xy().norm() < 2.5),
        _ => false,
    };
    let others = best_distinct(others.filter(|(_, view)| !is_alike(view, &at_home.view)).collect(), count, is_alike);
    let all = others.into_iter().map(sighting).chain([at_home]);
    best_distinct(all.map(|sighting| (sighting.comparison.cost, sighting)).collect(), count, |a, b| {
        is_alike(&a.view, &b.view)
    })
}
