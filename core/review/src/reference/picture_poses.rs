//! Finding where a picture was taken from.

use cadreview_geometry::{Vec2, Vec3};
use cadreview_task::Deadline;
use cadreview_views::{Camera, Style};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::line_map::squared_distance;
use super::{Picture, PictureView, Sighting, View, best_distinct, closeness};
use crate::fit;
use crate::model::{Model, Probe, evenly};

const ELEVATIONS: [f64; 9] = [-60.0, -30.0, 0.0, 14.0, 27.0, 40.0, 54.0, 70.0, 90.0];
const AZIMUTHS: u32 = 24;
/// A less usual kind of view must cost this share of the usual one, or it could explain a real error away.
const CLEARLY_BETTER: f64 = 0.6;

pub fn locate<'r>(picture: &'r Picture, model: &Model, deadline: Deadline) -> Vec<Sighting<'r>> {
    let usual = if picture.tracing.shaded { Style::Shaded } else { Style::SeeThrough };
    let mut best = search(picture, model, usual, Vec3::z(), deadline);
    let mut consider = |enough: f64, other: &dyn Fn(&[Sighting<'r>]) -> Vec<Sighting<'r>>| {
        if !best[0].comparison.matches && best[0].comparison.agreement() < enough && !deadline.passed() {
            let other = other(&best);
            if other[0].comparison.cost < CLEARLY_BETTER * best[0].comparison.cost || other[0].comparison.matches {
                best = other;
            }
        }
    };
    let changed = |all: &[Sighting<'r>], change: &(dyn Fn(&mut PictureView) + Sync)| {
        let views = all.iter().map(|sighting| sighting.view).update(|view| {
            if let View::Picture(view) = view {
                change(view);
            }
        });
        refined(views.collect(), model, 8.0, all.len())
    };
    if usual == Style::SeeThrough {
        consider(1.0, &|best| changed(best, &|view| view.style = Style::Opaque));
        consider(0.7, &|_| search(picture, model, Style::Opaque, Vec3::z(), deadline));
    }
    consider(1.0, &|best| changed(&best[..1], &|view| view.camera.cropped = true));
    consider(0.5, &|_| search(picture, model, usual, Vec3::y(), deadline));
    best
}

fn search<'r>(picture: &'r Picture, model: &Model, style: Style, up: Vec3, deadline: Deadline) -> Vec<Sighting<'r>> {
    let clear = |count| evenly(picture.map.clear(), count).map(|&i| picture.tracing.points[i as usize].pixel);
    let (wanted, marks) = (middle_and_spread(&clear(400).collect_vec()), clear(64).collect_vec());
    let directions = iproduct!(ELEVATIONS, 0..AZIMUTHS).enumerate().collect_vec();
    let rough = directions.into_par_iter().filter(|(n, _)| *n == 0 || !deadline.passed()).flat_map_iter(|(_, turn)| {
        let azimuth = f64::from(turn.1 * 360 / AZIMUTHS);
        let camera = Camera::orbiting(&model.surface.bounds, azimuth, turn.0, up);
        let camera = Camera { centre: picture.tracing.size / 2.0, ..camera };
        let framed = PictureView { picture, camera, style }.framing(model);
        let probes = framed.probes(model, 90);
        // A stray part changes the outline much, and the spread of the lines little.
        let pixels = probes.iter().map(|probe| framed.camera.project(&probe.point).xy()).collect_vec();
        let spread = (pixels.len() > 8).then(|| framed.moving(middle_and_spread(&pixels), wanted));
        let starts = [Some(framed), spread].into_iter().flatten();
        let aligned = starts.map(|start| fit::align(View::Picture(start), &probes, start.span() / 25.0, 4.0));
        aligned.map(|view| (rough_cost(&view, &probes, &marks), view)).collect_vec()
    });
    let close = |a: &View, b: &View| a.is_like(b) && (a.pixels_per_mm() / b.pixels_per_mm() - 1.0).abs() < 0.04;
    refined(best_distinct(rough.collect(), 20, close), model, 8.0, 8)
}

fn refined<'r>(views: Vec<View<'r>>, model: &Model, reach: f64, count: usize) -> Vec<Sighting<'r>> {
    let sightings = views.into_par_iter().map(|view| {
        let sighting = view.aligned(model, reach).aligned(model, 2.0).sighting(model);
        // From below, a see-through drawing looks much as its mirror image does from above.
        let from_below = matches!(view, View::Picture(view) if (view.camera.rotation * view.camera.up).z < -0.1);
        (sighting.comparison.cost * if from_below { 1.1 } else { 1.0 }, sighting)
    });
    best_distinct(sightings.collect(), count, |a, b| a.view.is_like(&b.view))
}

fn middle_and_spread(pixels: &[Vec2]) -> (Vec2, f64) {
    let middle = pixels.iter().sum::<Vec2>() / pixels.len() as f64;
    (middle, pixels.iter().map(|pixel| (pixel - middle).norm()).sum::<f64>() / pixels.len() as f64)
}

/// From 0 to 2: how badly a few probes find lines, and a few of the picture's points find probes.
fn rough_cost(view: &View, probes: &[Probe], marks: &[Vec2]) -> f64 {
    let View::Picture(PictureView { picture, camera, .. }) = view else { return 2.0 };
    let piece = |probe: &Probe| {
        let heading = camera.heading(&camera.to_frame(&probe.point), &probe.direction).try_normalize(0.0)?;
        Some((camera.project(&probe.point).xy(), heading, probe.weight))
    };
    let pieces = probes.iter().filter_map(piece).collect_vec();
    let supported = pieces.iter().filter_map(|(pixel, heading, _)| picture.nearest(pixel, heading));
    let explained = marks.iter().map(|mark| {
        let distances =
            pieces.iter().map(|(pixel, heading, length)| squared_distance(&(mark - pixel), heading, *length));
        closeness(distances.fold(f64::MAX, f64::min).sqrt(), 6.0)
    });
    2.0 - supported.map(|found| closeness(found.1, 3.0)).sum::<f64>() / pieces.len().max(1) as f64
        - explained.sum::<f64>() / marks.len() as f64
}
