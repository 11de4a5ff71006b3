//! Poses in which one edge of the model lies on one line of the picture, from end to end.
//! Unlike those from the outline, they are right even if most of the model is wrong.

use cadreview_geometry::{Vec2, Vec3};
use cadreview_views::Camera;
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::vanishing::Segment;
use super::{PictureView, View, best_distinct, closeness};
use crate::fit;
use crate::model::Model;

const EDGES_PER_AXIS: usize = 28;
const SEGMENTS: usize = 45;
/// For each quarter turn.
const KEPT: usize = 4;

/// Edges along an axis, long ones first, and few of any one length.
fn edges(model: &Model, axis: usize) -> Vec<[Vec3; 2]> {
    let sharp = model.surface.edges.iter().filter(|edge| !edge.doubtful && edge.flatness < 0.5);
    let length = |[a, b]: &[Vec3; 2]| (b - a)[axis].abs();
    let along =
        sharp.map(|edge| model.surface.ends(edge)).filter(|ends| length(ends) > 0.9999 * (ends[1] - ends[0]).norm());
    let along = along.sorted_by(|a, b| length(b).total_cmp(&length(a))).collect_vec();
    let alike = along.chunk_by(|a, b| length(b) > 0.999 * length(a));
    alike.flat_map(|edges| crate::model::evenly(edges, 8)).take(EDGES_PER_AXIS).copied().collect()
}

/// The camera, moved so that it sees the edge as the segment.
fn laid_on(camera: &Camera, convergence: f64, edge: &[Vec3; 2], segment: &Segment) -> Camera {
    let seen = edge.map(|end| camera.rotation * (end - camera.pivot));
    let is_reversed = (seen[1] - seen[0]).xy().dot(&(segment.ends[1] - segment.ends[0])) < 0.0;
    let pixels = if is_reversed { [segment.ends[1], segment.ends[0]] } else { segment.ends };
    // Each end gives `pixel / scale - offset = flat`.
    let flat: [Vec2; 2] = [0, 1].map(|n| seen[n].xy() + pixels[n] * convergence * seen[n].z);
    let size = (pixels[1] - pixels[0]).dot(&(flat[1] - flat[0])) / segment.length.powi(2);
    let offset = ((pixels[0] + pixels[1]) * size - flat[0] - flat[1]) / 2.0;
    Camera { scale: 1.0 / size, perspective: convergence / size, offset: offset.push(0.0), ..*camera }
}

/// In the style of `like`, roughly aligned.
pub fn by_edges<'r>(like: PictureView<'r>, model: &Model) -> Vec<View<'r>> {
    let (picture, edges) = (like.picture, [0, 1, 2].map(|axis| edges(model, axis)));
    let perspective = picture.perspective();
    let bearings = perspective.sure().map_or(&perspective.bearings[..], std::slice::from_ref);
    let turns = iproduct!(bearings, 0..4).collect_vec().into_par_iter().flat_map_iter(|(bearing, quarter)| {
        let camera = Camera { centre: picture.tracing.size / 2.0, ..bearing.camera(&model.surface.bounds, quarter) };
        let probes = PictureView { camera, ..like }.framing(model).probes(model, 70);
        let laid = perspective.segments.iter().take(SEGMENTS).flat_map(|segment| {
            let (axis, miss) = segment.axis(&camera.rotation, bearing.convergence);
            let edges = edges[axis].iter().filter(move |_| miss * segment.length < 3.0);
            edges.map(|edge| laid_on(&camera, bearing.convergence, edge, segment))
        });
        let size = |camera: &Camera| 2.0 * camera.radius * camera.scale / like.span();
        let laid = laid.filter(|it| (0.2..3.0).contains(&size(it)) && it.perspective * it.radius < 0.7).map(|camera| {
            let view = View::Picture(PictureView { camera, ..like });
            let found = probes.iter().filter_map(|probe| view.residual(&probe.point, &probe.direction, 5.0));
            let share =
                found.map(|residual| closeness(residual.distance, 2.0)).sum::<f64>() / probes.len().max(1) as f64;
            // Among many lines a small model finds some anywhere.
            (-share * size(&camera).min(1.2).sqrt(), camera)
        });
        let is_same = |a: &Camera, b: &Camera| {
            (a.scale / b.scale - 1.0).abs() < 0.03 && (a.offset * a.scale - b.offset * b.scale).norm() < 8.0
        };
        let best = best_distinct(laid.collect(), KEPT, is_same).into_iter();
        best.map(|camera| fit::align(View::Picture(PictureView { camera, ..like }), &probes, 3.0, 1.5)).collect_vec()
    });
    turns.collect()
}
