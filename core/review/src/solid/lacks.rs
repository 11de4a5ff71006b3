//! What only the model has, or only a reference, once moved faces are accounted for.

use std::sync::OnceLock;

use cadreview_drawing::Circle;
use cadreview_geometry::{Body, Bounds, Vec2, Vec3};
use cadreview_views::LinePoint;
use itertools::Itertools;

use super::{Brep, Change, Flaw};
use crate::gaps::clusters;
use crate::model::{Probe, evenly};
use crate::reference::{PictureView, ShapeView, Sighting, View};
use crate::triangulate::Mark;

/// In pixels: a difference this near one that is accounted for is part of it.
const NEAR: f64 = 4.0;

/// The differences in one view.
struct Side<'r> {
    view: View<'r>,
    extra: Vec<Probe>,
    /// Pixels with their headings, or points of the model's space with their normals.
    missing: Vec<Mark>,
}

pub struct Leftovers<'r>(Vec<Side<'r>>);

/// Something that a reference has: the line or the box that it lies in, and how far round that it reaches.
struct Lack {
    flaw: Flaw,
    core: [Vec3; 2],
    radius: f64,
    /// Round ones come first, since they account for the lines that other views have of them.
    rank: (bool, bool),
}

fn distance_to([a, b]: &[Vec3; 2], point: &Vec3) -> f64 {
    (a.lerp(b, ((point - a).dot(&(b - a)) / ((b - a).norm_squared() + 1e-12)).clamp(0.0, 1.0)) - point).norm()
}

impl<'r> Leftovers<'r> {
    pub fn new(sightings: &[&Sighting<'r>]) -> Self {
        let side = |Sighting { view, comparison }: &&Sighting<'r>| {
            let mark = |&i: &u32| match view {
                View::Picture(view) => {
                    let LinePoint { pixel, heading, .. } = view.picture.tracing.points[i as usize];
                    Mark { point: pixel.push(0.0), direction: heading.push(0.0) }
                }
                View::Shape(view) => view.mark(i),
            };
            Side {
                view: *view,
                extra: comparison.unsupported.clone(),
                missing: comparison.unexplained.iter().map(mark).collect(),
            }
        };
        Leftovers(sightings.iter().map(side).collect())
    }

    pub fn extra(&self) -> impl Iterator<Item = &Probe> {
        self.0.iter().flat_map(|side| &side.extra)
    }

    /// Drops what lies within `travel` of a feature, or of its box where the reference is a shape.
    pub fn account_for_box(&mut self, area: &Bounds, travel: f64, brep: &Brep, feature: u32) {
        for Side { view, extra, missing } in &mut self.0 {
            let reach = travel + NEAR / view.pixels_per_mm();
            let own = extra.extract_if(.., |probe| brep.features(probe).contains(&feature)).collect_vec();
            extra.retain(|probe| area.distance_squared(&probe.point) > reach * reach);
            match view {
                View::Shape(_) => missing.retain(|mark| area.distance_squared(&mark.point) > reach * reach),
                View::Picture(view) => {
                    let pixels = evenly(&own, 600).map(|probe| view.camera.project(&probe.point).xy()).collect_vec();
                    let reach = reach * view.camera.scale + NEAR * (1.0 + own.len() as f64 / 600.0);
                    // Edge-on, the lines that lead up to a moved face differ too.
                    let seen: Bounds =
                        area.corners().iter().map(|corner| view.camera.project(corner).xy().push(0.0)).collect();
                    let is_small = seen.size().xy().min() < 2.0 * reach || seen.diagonal() < view.span() / 5.0;
                    missing.retain(|mark| {
                        !(is_small && seen.distance_squared(&mark.point) < reach * reach)
                            && pixels.iter().all(|pixel| (pixel - mark.point.xy()).norm() > reach)
                    });
                }
            }
        }
    }

    fn account_for(&mut self, lack: &Lack) {
        for Side { view, extra, missing } in &mut self.0 {
            let reach = lack.radius + NEAR / view.pixels_per_mm();
            extra.retain(|probe| distance_to(&lack.core, &probe.point) > reach);
            let (core, reach) = match view {
                View::Shape(_) => (lack.core, reach),
                View::Picture(view) => {
                    (lack.core.map(|end| view.camera.project(&end).xy().push(0.0)), reach * view.camera.scale)
                }
            };
            missing.retain(|mark| distance_to(&core, &mark.point) > reach);
        }
    }

    /// One flaw for each place that is left.
    pub fn flaws(mut self, brep: &Brep) -> Vec<Flaw> {
        let (mut flaws, body) = (Vec::new(), OnceLock::new());
        let body = || body.get_or_init(|| Body::new(brep.model.mesh().clone()));
        for _ in 0..super::MOST_FINDINGS {
            let lacks = self.0.iter().flat_map(|side| match side.view {
                View::Picture(view) => {
                    let groups = clusters(&side.missing, (view.span() / 150.0).max(6.0)).into_iter().take(12);
                    groups
                        .filter(|group| group.len() > 2)
                        .map(|group| in_picture(&group, view, brep, body()))
                        .collect_vec()
                }
                View::Shape(view) => {
                    let groups = clusters(&side.missing, brep.model.diagonal() / 25.0).into_iter().take(12);
                    groups.map(|group| in_shape(&group, view, brep)).collect_vec()
                }
            });
            let Some(lack) = lacks.max_by(|a, b| a.rank.cmp(&b.rank).then(a.radius.total_cmp(&b.radius))) else {
                break;
            };
            self.account_for(&lack);
            flaws.push(lack.flaw);
        }
        // An edge is blamed on the smaller of its faces.
        let areas = self
            .extra()
            .flat_map(|probe| brep.features(probe))
            .unique()
            .take(400)
            .map(|feature| (feature, brep.bounds(feature)))
            .collect_vec();
        let smaller = |probe: &Probe| {
            let own = areas.iter().filter(|area| brep.features(probe).contains(&area.0));
            own.min_by(|a, b| a.1.diagonal().total_cmp(&b.1.diagonal())).map(|area| (area.0, probe.weight))
        };
        let weights = self.extra().filter_map(smaller).into_grouping_map().sum();
        let mut extras: Vec<(Bounds, Flaw)> = Vec::new();
        for (feature, weight) in weights.into_iter().sorted_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))) {
            let area = brep.bounds(feature).grown(1e-3);
            match extras.iter_mut().find(|(other, _)| other.meets(&area)) {
                Some((other, flaw)) => {
                    (*other, flaw.weight) = (other.union(area), flaw.weight + weight);
                    flaw.features.push(feature);
                }
                None => extras.push((
                    area,
                    Flaw {
                        change: Change::Extra,
                        features: vec![feature],
                        point: brep.point_on(feature),
                        weight,
                        callout: None,
                    },
                )),
            }
        }
        flaws.into_iter().chain(extras.into_iter().map(|extra| extra.1)).collect()
    }
}

fn missing(brep: &Brep, near: &Vec3, change: Change, weight: f64) -> Flaw {
    let hit = brep.model.nearest(near, 1e3 * brep.model.diagonal());
    let features = hit.iter().map(|hit| brep.feature_of[brep.model.surface.face_of[hit.triangle] as usize]).collect();
    Flaw { change, features, point: hit.map_or(*near, |hit| hit.point), weight, callout: None }
}

/// The circle that most of these points lie on, if they go round much of it.
fn round(points: &[Vec2], slack: f64) -> Option<Circle> {
    let rough = Circle::through(points)?;
    // Of circles within one another, the outer one.
    let outer =
        points.iter().filter(|point| (*point - rough.centre).norm() > rough.radius - slack).copied().collect_vec();
    let circle = Circle::through(&outer)?;
    let middle = outer.iter().sum::<Vec2>() / outer.len() as f64;
    let is_on = outer.iter().filter(|point| circle.distance(point) < slack).count() * 10 > 9 * outer.len();
    (is_on && outer.len() > 6 && (middle - circle.centre).norm() < 0.6 * circle.radius).then_some(circle)
}

fn in_picture(marks: &[Mark], view: PictureView, brep: &Brep, body: &Body) -> Lack {
    let (area, scale): (Bounds, _) = (marks.iter().map(|mark| mark.point).collect(), view.camera.scale);
    let circle = round(&marks.iter().map(|mark| mark.point.xy()).collect_vec(), view.tolerance());
    let middle = circle.map_or(area.centre().xy(), |circle| circle.centre);
    let ((origin, sight), far) = (view.camera.ray(&middle), brep.model.diagonal());
    // A section shows what lies in its plane, and any other view what lies on the surface.
    let cut = view.rules.cut.map(|cut| cut.depths[cut.side(&middle)]).filter(|depth| depth.is_finite());
    let from = cut.map_or(-far, |depth| -depth - origin.dot(&sight));
    // There may be a smaller hole in the middle of a round one, so the depth is taken near its rim.
    let aim = view
        .camera
        .ray(&circle.map_or(middle, |circle| {
            middle.lerp(&marks[0].point.xy(), 0.9 * circle.radius / (marks[0].point.xy() - middle).norm())
        }))
        .0;
    let first = body.crossings(&aim, &sight, from, far).first().map(|hit| if hit.enters { hit.at } else { from });
    let point = origin + sight * first.unwrap_or(if cut.is_some() { from } else { 0.0 });
    let change = Change::Missing {
        middle: point,
        diameter: circle.map(|circle| 2.0 * circle.radius / scale),
        size: area.size().max() / scale,
    };
    let radius = marks.iter().map(|mark| (mark.point.xy() - middle).norm()).fold(0.0, f64::max) / scale;
    let flaw = missing(
        brep,
        &point,
        change,
        marks.len() as f64 * LinePoint::LENGTH * if circle.is_some() { 2.0 } else { 1.0 },
    );
    Lack {
        flaw,
        core: [origin - sight * far, origin + sight * far],
        radius,
        rank: (circle.is_some(), circle.is_some() == cut.is_none()),
    }
}

fn in_shape(marks: &[Mark], view: ShapeView, brep: &Brep) -> Lack {
    let area: Bounds = marks.iter().map(|mark| mark.point).collect();
    // The wall of a hole faces every way but along its axis.
    let normals = evenly(marks, 12).map(|mark| mark.direction).collect_vec();
    let axes = normals.iter().array_combinations().filter_map(|[a, b]| a.cross(b).try_normalize(0.3));
    let wall = |axis: Vec3| marks.iter().filter(move |mark| mark.direction.dot(&axis).abs() < 0.02);
    let circle = axes.max_by_key(|axis| wall(*axis).count()).and_then(|axis| {
        let side = axis.cross(&Vec3::ith(axis.iamin(), 1.0)).normalize();
        let points = wall(axis).map(|mark| Vec2::new(mark.point.dot(&side), mark.point.dot(&axis.cross(&side))));
        round(&points.collect_vec(), View::Shape(view).resolution_mm())
    });
    let change = Change::Missing {
        middle: area.centre(),
        diameter: circle.map(|circle| 2.0 * circle.radius),
        size: area.size().max(),
    };
    let flaw = missing(brep, &area.centre(), change, super::SPECK + marks.len() as f64);
    Lack { flaw, core: [area.centre(); 2], radius: area.diagonal() / 2.0, rank: (circle.is_some(), true) }
}
