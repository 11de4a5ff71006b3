//! Finding how a reference mesh was turned and moved.

use std::collections::BTreeMap;

use cadreview_geometry::{Bounds, Vec3};
use cadreview_task::Deadline;
use cadreview_views::Mat3;
use itertools::{Itertools, iproduct};
use nalgebra::Rotation3;
use rayon::prelude::*;

use super::{Shape, ShapeView, Sighting, View, best_distinct, closeness};
use crate::fit;
use crate::model::{Model, Probe, thinned};

pub fn locate<'r>(shape: &'r Shape, model: &Model, deadline: Deadline) -> Vec<Sighting<'r>> {
    let in_place = ShapeView { shape, rotation: Mat3::identity(), shift: Vec3::zeros() };
    let unmoved = View::Shape(in_place).sighting(model);
    if unmoved.comparison.matches {
        return vec![unmoved];
    }
    let (sample, span) = (in_place.probes(model, 800), in_place.span());
    let (few, more) = (thinned(&sample, 40), thinned(&sample, 120));
    let middle = |probes: &[Probe]| probes.iter().map(|p| p.point).sum::<Vec3>() / probes.len().max(1) as f64;
    let (from, to) = (middle(&sample), middle(shape.sample()));
    let rough = rotations(model, &shape.model).into_par_iter().filter(|_| !deadline.passed()).map(|rotation| {
        let view = ShapeView { shape, rotation, shift: to - rotation * from };
        let view = fit::shifted(View::Shape(view), &few, span / 25.0);
        (rough_cost(&view, &few, span / 100.0), view)
    });
    let alike = |a: &View, b: &View| (a.rotation() - b.rotation()).norm() < 0.02;
    let mut turned = best_distinct(rough.collect(), 40, alike);
    turned.insert(0, unmoved.view);
    let placed = turned.into_par_iter().filter(|_| !deadline.passed()).map(|view| {
        let starts = flush_shifts(view, model).map(|view| (rough_cost(&view, &few, span / 200.0), view));
        let starts = best_distinct(starts.collect(), 2, |_, _| false).into_iter().chain([view]);
        let aligned = starts.map(|start| fit::align(fit::shifted(start, &more, span / 60.0), &more, span / 200.0, 1.0));
        aligned.map(|view| (rough_cost(&view, &sample, 2.0), view)).min_by(|a, b| a.0.total_cmp(&b.0))
    });
    let sightings = best_distinct(placed.flatten().collect(), 12, alike).into_par_iter().map(|view| {
        let sighting = view.aligned(model, 2.0).sighting(model);
        (sighting.comparison.cost, sighting)
    });
    // On a tie, the author's own frame.
    let all = sightings.chain([(unmoved.comparison.cost * 0.85, unmoved)]).collect();
    best_distinct(all, 8, |a, b| match (a.view, b.view) {
        (View::Shape(p), View::Shape(q)) => {
            alike(&a.view, &b.view) && (p.shift - q.shift).norm() * p.pixels_per_mm() < 4.0
        }
        _ => false,
    })
}

/// Keeps the turns that suited another model, since most faces still face the same way.
pub fn glimpse<'r>(spares: &[Sighting<'r>], model: &Model) -> Option<Sighting<'r>> {
    let probes = spares[0].view.probes(model, 100);
    let aligned = spares.iter().map(|spare| {
        let (view, span) = (spare.view.framing(model), spare.view.span());
        let view = fit::align(fit::shifted(view, &probes, span / 60.0), &probes, span / 200.0, 2.0);
        (rough_cost(&view, &probes, 2.0), view)
    });
    Some(best_distinct(aligned.collect(), 1, View::is_like).first()?.aligned(model, 2.0).sighting(model))
}

fn rough_cost(view: &View, probes: &[Probe], width: f64) -> f64 {
    let near = probes.iter().filter_map(|probe| view.residual(&probe.point, &probe.direction, 3.0 * width));
    -near.map(|residual| closeness(residual.distance, width)).sum::<f64>()
}

/// The shifts that put the low end, the middle or the high end of both together, along each of the model's axes.
fn flush_shifts<'r>(view: View<'r>, model: &Model) -> impl Iterator<Item = View<'r>> {
    let View::Shape(view) = view else { unreachable!("a shape is located in shape views") };
    let theirs: Bounds = view.shape.model.mesh().vertices.iter().map(|v| view.rotation.tr_mul(v)).collect();
    let ours = model.surface.bounds;
    let ends = [theirs.min - ours.min, theirs.centre() - ours.centre(), theirs.max - ours.max];
    iproduct!(ends, ends, ends)
        .map(move |(x, y, z)| View::Shape(ShapeView { shift: view.rotation * Vec3::new(x.x, y.y, z.z), ..view }))
}

fn rotations(model: &Model, reference: &Model) -> Vec<Mat3> {
    let frame = |a: &Vec3, b: &Vec3| {
        let across = a.cross(b).normalize();
        Mat3::from_columns(&[*a, across, a.cross(&across)])
    };
    let mut found = Vec::new();
    // Pairs of large faces at the same angle.
    let (ours, theirs) = (main_normals(model), main_normals(reference));
    for a in ours.iter().take(2) {
        for b in ours.iter().filter(|b| a.dot(b).abs() < 0.9).take(2) {
            for p in theirs.iter().take(6) {
                let partners = theirs.iter().filter(|q| (p.dot(q) - a.dot(b)).abs() < 0.004).take(48);
                found.extend(partners.map(|q| frame(p, q) * frame(a, b).transpose()));
            }
        }
    }
    // For round things: their axes of inertia, and any side laid down and spun.
    let axes = [Vec3::x(), Vec3::y(), Vec3::z(), -Vec3::x(), -Vec3::y(), -Vec3::z()];
    let (from, to) = (principal_axes(model), principal_axes(reference));
    for (a, b) in iproduct!(&axes, &axes).filter(|(a, b)| a.dot(b) == 0.0) {
        found.push(to * frame(a, b) * from.transpose());
        let laid = frame(&Vec3::z(), &Vec3::x()) * frame(a, b).transpose();
        found.extend((0..6).map(|n| Rotation3::new(Vec3::z() * f64::from(n * 15).to_radians()) * laid));
    }
    found.into_iter().unique_by(|m| <[[i32; 3]; 3]>::from(m.map(|x| (x * 200.0).round() as i32))).collect()
}

/// The directions in which most area faces, largest first.
pub fn main_normals(model: &Model) -> Vec<Vec3> {
    let mut sums = BTreeMap::<[i32; 3], Vec3>::new();
    for (t, normal) in model.surface.normals.iter().enumerate() {
        *sums.entry(normal.map(|x| (x * 150.0).round() as i32).into()).or_default() += normal * model.face_area(t);
    }
    let by_area = sums.into_values().sorted_by(|a, b| b.norm_squared().total_cmp(&a.norm_squared()));
    by_area.filter_map(|sum| sum.try_normalize(0.0)).take(400).collect()
}

fn principal_axes(model: &Model) -> Mat3 {
    let probes = model.surface_probes(model.area() / 4000.0, f64::INFINITY, 1.0);
    let middle = probes.iter().map(|p| p.point).sum::<Vec3>() / probes.len().max(1) as f64;
    let spread: Mat3 = probes.iter().map(|p| (p.point - middle) * (p.point - middle).transpose()).sum();
    let axes = spread.symmetric_eigen().eigenvectors;
    axes * axes.determinant().signum()
}
