//! Finding where a picture was taken from.

use cadreview_geometry::{Vec2, Vec3};
use cadreview_task::Deadline;
use cadreview_views::{Camera, Style};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::edge_poses::by_edges;
use super::line_map::squared_distance;
use super::{Freedom, Picture, PictureView, PoseStep, Rules, Sighting, View, best_distinct, closeness};
use crate::fit;
use crate::model::{Model, Probe, evenly, thinned};

const ELEVATIONS: [f64; 9] = [-60.0, -30.0, 0.0, 14.0, 27.0, 40.0, 54.0, 70.0, 90.0];
/// Changes of azimuth and elevation in radians, and of the strength of perspective.
const HOPS: [[f64; 3]; 7] = [
    [0.06, 0.0, 0.0],
    [0.0, 0.07, 0.0],
    [0.0, 0.0, 0.08],
    [0.12, 0.04, 0.0],
    [0.03, -0.12, 0.0],
    [0.0, 0.18, 0.0],
    [0.0, 0.28, 0.0],
];
const AZIMUTHS: u32 = 24;
/// A less usual kind of view must cost this share of the usual one, or it could explain a real error away.
const CLEARLY_BETTER: f64 = 0.6;
/// Once a pose has this agreement, only those whose rough cost is within so much of the least are worth refining.
const FOUND: f64 = 0.93;
const CONTENDS: f64 = 0.25;

pub fn locate<'r>(picture: &'r Picture, model: &Model, deadline: Deadline) -> Vec<Sighting<'r>> {
    let usual = if picture.tracing.shaded { Style::Shaded } else { Style::SeeThrough };
    let changed = |all: &[Sighting<'r>], change: &dyn Fn(&mut PictureView)| {
        let views = all.iter().map(|sighting| sighting.view).update(|view| {
            if let View::Picture(view) = view {
                change(view);
            }
        });
        views.collect_vec()
    };
    let is_below = |best: &[Sighting], enough: f64| {
        !best[0].comparison.matches && best[0].comparison.agreement() < enough && !deadline.passed()
    };
    let clearly_better = |best: Vec<Sighting<'r>>, other: Vec<Sighting<'r>>| {
        let (old, new) = (&best[0].comparison, &other[0].comparison);
        if new.misfit() < CLEARLY_BETTER * old.misfit() || new.matches { other } else { best }
    };
    let mut best = search(picture, model, (usual, Freedom::Perspective), Vec3::z(), deadline);
    if let View::Picture(like) = best[0].view
        && is_below(&best, 1.0)
    {
        let others = glimpse(like, model).into_iter().chain(spun(&best[0], model));
        best = ranked(others.chain(best));
    }
    if let View::Picture(like) = best[0].view
        && is_below(&best, 0.8)
    {
        best = ranked(on_edges(like, model, 6).into_iter().chain(best));
    }
    if usual == Style::SeeThrough && is_below(&best, 1.0) {
        let mut opaque = refined(changed(&best[..best.len().min(3)], &|view| view.style = Style::Opaque), model, 3.0);
        if is_below(&best, 0.8) && is_below(&opaque, 0.8) {
            opaque = ranked(opaque.into_iter().chain(search(
                picture,
                model,
                (Style::Opaque, Freedom::Perspective),
                Vec3::z(),
                deadline,
            )));
            best = ranked(best.into_iter().chain(refined(changed(&opaque, &|view| view.style = usual), model, 3.0)));
        }
        best = clearly_better(best, opaque);
    }
    if is_below(&best, 1.0) {
        let cropped = refined(changed(&best[..1], &|view| view.camera.cropped = true), model, 8.0);
        best = clearly_better(best, cropped);
    }
    if is_below(&best, 0.5) {
        best = clearly_better(best, search(picture, model, (usual, Freedom::Perspective), Vec3::y(), deadline));
    }
    best
}

/// The best `count` of the poses that lay an edge on a line.
fn on_edges<'r>(like: PictureView<'r>, model: &Model, count: usize) -> Vec<Sighting<'r>> {
    let marks = marks(&like, 96);
    let costs = by_edges(like, model)
        .into_par_iter()
        .map(|view| (rough_cost(&view, &view.probes(model, 200), &marks, 1.5), view));
    refined(best_distinct(costs.collect(), count, is_same_pose), model, 2.5)
}

/// Whether both put the model in one place, turned alike.
fn is_same_pose(a: &View, b: &View) -> bool {
    let (View::Picture(one), View::Picture(other)) = (a, b) else { return false };
    let apart = (one.camera.project(&one.camera.pivot) - other.camera.project(&one.camera.pivot)).xy().norm();
    a.is_like(b) && (one.camera.scale / other.camera.scale - 1.0).abs() < 0.04 && apart < a.span() / 40.0
}

/// For a view of a drawing that lies along no axis.
pub fn locate_parallel<'r>(picture: &'r Picture, model: &Model, up: Vec3, deadline: Deadline) -> Sighting<'r> {
    search(picture, model, (Style::Opaque, Freedom::Parallel), up, deadline).swap_remove(0)
}

/// About `count` of the points that a model must explain.
pub(super) fn marks(view: &PictureView, count: usize) -> Vec<Vec2> {
    let pixels = evenly(view.picture.map.clear(), count).map(|&i| view.picture.tracing.points[i as usize].pixel);
    pixels.filter(|pixel| view.rules.cover(pixel)).collect()
}

fn search<'r>(
    picture: &'r Picture,
    model: &Model,
    (style, freedom): (Style, Freedom),
    up: Vec3,
    deadline: Deadline,
) -> Vec<Sighting<'r>> {
    let clear = |count| evenly(picture.map.clear(), count).map(|&i| picture.tracing.points[i as usize].pixel);
    let (wanted, marks) = (middle_and_spread(&clear(400).collect_vec()), clear(64).collect_vec());
    let directions = iproduct!(ELEVATIONS, 0..AZIMUTHS).enumerate().collect_vec();
    let rough = directions.into_par_iter().filter(|(n, _)| *n == 0 || !deadline.passed()).flat_map_iter(|(_, turn)| {
        let azimuth = f64::from(turn.1 * 360 / AZIMUTHS);
        let camera = Camera::orbiting(&model.surface.bounds, azimuth, turn.0, up);
        let perspective = if freedom == Freedom::Perspective { camera.perspective } else { 0.0 };
        let camera = Camera { centre: picture.tracing.size / 2.0, perspective, ..camera };
        let framed =
            PictureView { picture, camera, style, rules: Rules { freedom, ..Rules::default() } }.framing(model);
        let probes = framed.probes(model, 90);
        // A stray part changes the outline much, and the spread of the lines little.
        let pixels = probes.iter().map(|probe| framed.camera.project(&probe.point).xy()).collect_vec();
        let spread = (pixels.len() > 8).then(|| framed.moving(middle_and_spread(&pixels), wanted));
        let starts = [Some((framed.outlined(model), 80.0)), spread.map(|view| (view, 30.0))].into_iter().flatten();
        let aligned = starts.map(|(start, parts)| fit::align(View::Picture(start), &probes, start.span() / parts, 4.0));
        aligned.map(|view| (rough_cost(&view, &probes, &marks, 3.0), view)).collect_vec()
    });
    let close = |a: &View, b: &View| a.is_like(b) && (a.pixels_per_mm() / b.pixels_per_mm() - 1.0).abs() < 0.04;
    let closer = best_distinct(rough.collect(), 48, close).into_par_iter().map(|view| {
        let probes = view.probes(model, 200);
        let view = fit::align(view, &probes, 9.0, 2.0);
        (rough_cost(&view, &probes, &marks, 1.5), view)
    });
    let closer: Vec<_> = closer.collect();
    let least = closer.iter().map(|(cost, _)| *cost).fold(f64::MAX, f64::min);
    let costed = closer.into_iter().map(|(cost, view)| (cost, (cost, view))).collect();
    let (near, far): (Vec<_>, Vec<_>) =
        best_distinct(costed, 18, |a, b| close(&a.1, &b.1)).into_iter().partition(|(cost, _)| *cost < least + CONTENDS);
    let refine = |views: Vec<(f64, View<'r>)>| refined(views.into_iter().map(|(_, view)| view).collect(), model, 4.0);
    let mut best = refine(near);
    let found = |sighting: &Sighting, least: f64| sighting.comparison.agreement() > least;
    if !found(&best[0], FOUND) {
        best = ranked(best.into_iter().chain(refine(far)));
    }
    if best[0].comparison.matches || deadline.passed() {
        return best;
    }
    // Among many parallel lines, a fit may settle one line over.
    let starts = best.iter().take(4).filter(|from| !found(&best[0], FOUND) || found(from, FOUND - 0.15));
    let hops = iproduct!(starts, HOPS, [1.0, -1.0]).collect_vec();
    let hopped = hops.into_par_iter().map(|(from, [turn, tilt, perspective], sign)| {
        let step = PoseStep::from([turn, tilt, 0.0, 0.0, 0.0, perspective, 0.0, 0.0]) * sign * from.view.span() / 2.0;
        let view = from.view.stepped(&step);
        let probes = view.probes(model, 200);
        let view = fit::align(view, &probes, view.span() / 60.0, 1.5);
        (rough_cost(&view, &probes, &marks, 1.5), view)
    });
    ranked(refined(best_distinct(hopped.collect(), 4, close), model, 2.0).into_iter().chain(best))
}

/// Only from above and upright, and by the outline until few poses are left.
pub fn glimpse<'r>(like: PictureView<'r>, model: &Model) -> Option<Sighting<'r>> {
    let (picture, bounds) = (like.picture, &model.surface.bounds);
    let outlined = iproduct!([16.0, 33.0, 50.0], 0..AZIMUTHS).map(|(elevation, turn)| {
        let camera = Camera::orbiting(bounds, f64::from(turn * 360 / AZIMUTHS), elevation, like.camera.up);
        let view = PictureView { camera: Camera { centre: picture.tracing.size / 2.0, ..camera }, ..like };
        let (view, misfit) = view.framing(model).outlined_in(model.extremes(), &[25.0, 10.0, 4.0, 2.0], 2);
        (misfit, view)
    });
    let marks = marks(&like, 48);
    let alike = |a: &PictureView, b: &PictureView| (a.camera.rotation - b.camera.rotation).norm() < 0.06;
    let aligned = best_distinct(outlined.collect(), 12, alike).into_iter().map(|view| {
        let probes = view.probes(model, 120);
        let view = fit::align(View::Picture(view), &probes, 8.0, 2.0);
        (rough_cost(&view, &probes, &marks, 1.5), view)
    });
    Some(best_distinct(aligned.collect(), 1, View::is_like).first()?.aligned(model, 2.5).sighting(model))
}

/// A round object fits from every side, but for its few other features. Turns it until those find their lines.
pub fn spun<'r>(from: &Sighting<'r>, model: &Model) -> Vec<Sighting<'r>> {
    let Sighting {
        view: view @ View::Picture(PictureView { camera, picture: Picture { paper: None, .. }, .. }),
        comparison,
    } = from
    else {
        return Vec::new();
    };
    let turned = |degrees: f64| view.stepped(&PoseStep::ith(0, degrees.to_radians() * camera.radius * camera.scale));
    let (probes, strays) = (view.probes(model, 100), thinned(&comparison.unsupported, 60));
    let support = |view: &View, probes: &[Probe]| {
        let found = probes.iter().filter_map(|probe| view.residual(&probe.point, &probe.direction, 6.0));
        found.map(|residual| closeness(residual.distance, 2.0)).sum::<f64>() / probes.len().max(1) as f64
    };
    let least = 0.7 * support(view, &probes);
    let turns = (1..240).map(|n| turned(1.5 * f64::from(n))).map(|view| (-support(&view, &strays), view));
    let fitting = turns.filter(|(cost, view)| *cost < -0.4 && support(view, &probes) > least);
    refined(best_distinct(fitting.collect(), 3, View::is_like), model, 2.5)
}

fn refined<'r>(views: Vec<View<'r>>, model: &Model, reach: f64) -> Vec<Sighting<'r>> {
    let refine = |view: View<'r>| view.aligned(model, reach).aligned(model, 2.0).sighting(model);
    ranked(views.into_par_iter().map(refine).collect::<Vec<_>>().into_iter())
}

fn ranked<'r>(sightings: impl Iterator<Item = Sighting<'r>>) -> Vec<Sighting<'r>> {
    let costs = sightings.map(|sighting| {
        // From below, a see-through drawing looks much as its mirror image does from above.
        let View::Picture(PictureView { camera, picture, .. }) = sighting.view else { return (0.0, sighting) };
        let from_below = (camera.rotation * camera.up).z < -0.1;
        // With little agreement, the picture's own lines are the better guide to the direction.
        let is_astray =
            sighting.comparison.agreement() < 0.6 && picture.perspective().sure().is_some_and(|it| !it.admits(&camera));
        (
            sighting.comparison.misfit() * if from_below { 1.15 } else { 1.0 } * if is_astray { 1.3 } else { 1.0 },
            sighting,
        )
    });
    best_distinct(costs.collect(), 8, |a, b| a.view.is_like(&b.view))
}

fn middle_and_spread(pixels: &[Vec2]) -> (Vec2, f64) {
    let middle = pixels.iter().sum::<Vec2>() / pixels.len() as f64;
    (middle, pixels.iter().map(|pixel| (pixel - middle).norm()).sum::<f64>() / pixels.len() as f64)
}

/// From 0 to 2: how badly a few probes find lines, and a few of the picture's points find probes.
pub(super) fn rough_cost(view: &View, probes: &[Probe], marks: &[Vec2], width: f64) -> f64 {
    let View::Picture(view @ PictureView { picture, .. }) = view else { return 2.0 };
    let pieces = probes.iter().filter_map(|probe| view.piece(probe)).collect_vec();
    let supported = pieces.iter().filter_map(|(pixel, heading, _)| picture.nearest(pixel, heading));
    let explained = marks.iter().map(|mark| {
        let distances =
            pieces.iter().map(|(pixel, heading, length)| squared_distance(&(mark - pixel), heading, *length));
        closeness(distances.fold(f64::MAX, f64::min).sqrt(), 2.0 * width)
    });
    2.0 - supported.map(|found| closeness(found.1, width)).sum::<f64>() / pieces.len().max(1) as f64
        - explained.sum::<f64>() / marks.len().max(1) as f64
}
