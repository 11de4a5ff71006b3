//! Which lines of a model and of a picture the other lacks.

use cadreview_geometry::{Bounds, Vec2};
use cadreview_views::{Edge, LinePoint, Role, Stroke, Style};
use itertools::Itertools;

use super::line_map::squared_distance;
use super::picture::STROKE;
use super::{Comparison, Picture, PictureView, closeness};
use crate::model::{Model, Probe};

/// Crowded or very thin lines break up, so a gap with ink this near is weak evidence.
const NEARBY: [[f64; 2]; 8] =
    [[2.0, 0.0], [-2.0, 0.0], [0.0, 2.0], [0.0, -2.0], [1.4, 1.4], [1.4, -1.4], [-1.4, 1.4], [-1.4, -1.4]];
/// Beyond this, how far a line is from any other makes no difference to the cost.
const FAR: f64 = 4.0;
/// In pixels.
const SEAM_STEP: f64 = 8.0;
/// The cosine of 30°.
pub(super) const GENTLE: f64 = 0.866;

fn cost_at(distance: f64) -> f64 {
    (1.0 - closeness(distance.min(FAR), 1.5)) / (1.0 - closeness(FAR, 1.5))
}

impl PictureView<'_> {
    pub fn compare(&self, model: &Model) -> Comparison {
        let Picture { tracing, map, paper, leeways, .. } = self.picture;
        let mut result = Comparison::default();
        let mut firmness = Vec::new();
        let tolerance = self.tolerance();
        let reach = FAR.max(tolerance + 1.0);
        let mut nearest = vec![reach * reach; tracing.points.len()];
        for stroke in self.all_strokes(model) {
            let slack =
                leeways.iter().map(|leeway| leeway.slack_at(&self.probe(model, &stroke).point)).fold(0.0, f64::max)
                    * self.camera.scale;
            let mut alongside = f64::MAX;
            for i in map.around(&stroke.pixel, reach + slack) {
                let offset = tracing.points[i].pixel - stroke.pixel;
                // A line that crosses explains less than one that runs alongside.
                let crossing = tracing.points[i].heading.perp(&stroke.heading).powi(2) * 0.5;
                let squared = squared_distance(&offset, &stroke.heading, stroke.length / 2.0);
                let squared = if slack > 0.0 { (squared.sqrt() - slack).max(0.0).powi(2) } else { squared };
                nearest[i] = nearest[i].min(squared + crossing);
                alongside = if crossing < 0.1 { alongside.min(squared) } else { alongside };
            }
            // Exact lines leave out what only peeps from behind an outline.
            if stroke.role == Role::Certain && !(stroke.behind && paper.is_some()) {
                let mut distance = self
                    .picture
                    .nearest(&stroke.pixel, &stroke.heading)
                    .map_or(reach, |found| (found.1 - slack).max(0.0));
                // Exact lines may lie closer together than the map's cells.
                if paper.is_some() && distance > tolerance {
                    distance = distance.min(alongside.sqrt());
                }
                // A faint line beside a dark one has ink and no ridge of its own.
                let across = Vec2::new(-stroke.heading.y, stroke.heading.x);
                if let Some(side) = [0.0, 0.7, -0.7]
                    .into_iter()
                    .find(|&side| distance > 0.8 && tracing.inked(&(stroke.pixel + across * side)))
                {
                    distance = distance.min(0.8 + side.abs());
                }
                if distance > tolerance && self.is_between_dashes(&stroke) {
                    distance = 0.8;
                }
                result.cost += stroke.length * cost_at(distance);
                result.total += stroke.length;
                if distance > tolerance {
                    result.extra += stroke.length;
                    result.unsupported.push(self.probe(model, &stroke));
                    let has_ink_nearby =
                        || NEARBY.iter().any(|&offset| tracing.inked(&(stroke.pixel + Vec2::from(offset))));
                    firmness.push(if has_ink_nearby() { 0.2 } else { 1.0 });
                }
            }
        }
        self.excuse_seams(model, &mut nearest);
        let is_unexplained = |i: usize| nearest[i] > tolerance * tolerance;
        for &i in map.clear().iter().filter(|&&i| self.rules.cover(&tracing.points[i as usize].pixel)) {
            result.total += LinePoint::LENGTH;
            result.cost += LinePoint::LENGTH * cost_at(nearest[i as usize].sqrt());
            // Tracing leaves lone points where lines meet.
            let pixel = tracing.points[i as usize].pixel;
            let beside = |j: usize| is_unexplained(j) && (tracing.points[j].pixel - pixel).norm() < 3.5;
            if is_unexplained(i as usize) && map.around(&pixel, 3.5).any(|j| j != i as usize && beside(j)) {
                result.unexplained.push(i);
            }
        }
        if paper.is_some() && result.unexplained.len() as f64 * LinePoint::LENGTH < 0.08 * result.total {
            self.drop_meridians(model, &mut result.unexplained);
        }
        result.unexplained.sort_unstable();
        result.missing = result.unexplained.len() as f64 * LinePoint::LENGTH;
        let is_scan = self.picture.is_scan();
        let noise =
            paper.map_or(5.0, |paper| (0.8 * paper.zoom).max(5.0)) + if is_scan { 1.2e-3 } else { 5e-4 } * result.total;
        // Where a scan's lines run together, their middle is near them all and on none.
        let firmness_of =
            |&i: &u32| if is_scan && nearest[i as usize] < (tolerance + 1.2).powi(2) { 0.25 } else { 1.0 };
        let missing = result.unexplained.iter().map(firmness_of).sum::<f64>() * LinePoint::LENGTH;
        if result.wrong() < 0.25 * result.total {
            let firm = |skip: &dyn Fn(&Probe) -> bool| {
                let weights = result.unsupported.iter().zip(&firmness).filter(|(probe, _)| !skip(probe));
                weights
                    .scan(0.0, |sum, (probe, firmness)| {
                        *sum += probe.weight * firmness;
                        Some(*sum)
                    })
                    .take_while_inclusive(|sum| *sum <= noise)
                    .last()
                    .unwrap_or(0.0)
            };
            let mut extra = firm(&|_| false);
            if extra > noise && missing <= noise {
                extra = firm(&|probe| model.is_film(probe));
            }
            result.matches = extra + missing <= noise
                || extra <= noise
                    && result.missing < if paper.is_some() { 0.2 } else { 0.05 } * result.total
                    && extra + self.off_every_edge(model, self.without_clutter(model, &result.unexplained)) <= noise;
        }
        if result.matches && self.style == Style::SeeThrough && self.picture.dashed_length() > 0.0 {
            let strays = self.drawn_hidden(model);
            let length: f64 = strays.iter().map(|stroke| stroke.length).sum();
            if length > (0.03 * result.total).max(4.0 * noise) {
                result.unsupported.extend(strays.iter().map(|stroke| self.probe(model, stroke)));
                (result.extra, result.cost, result.matches) = (result.extra + length, result.cost + length, false);
            }
        }
        result
    }

    /// Lowers the squared distance of the points that lie along a seam.
    fn excuse_seams(&self, model: &Model, nearest: &mut [f64]) {
        let Picture { tracing, map, .. } = self.picture;
        for seam in model.seams.iter().filter(|_| self.style == Style::Shaded) {
            let [a, b] = seam.map(|end| self.camera.project(&end).xy());
            let Some(heading) = (b - a).try_normalize(0.5) else { continue };
            let count = ((b - a).norm() / SEAM_STEP).ceil().min(500.0);
            for middle in (0..count as usize).map(|n| a.lerp(&b, (n as f64 + 0.5) / count)) {
                for i in map.around(&middle, SEAM_STEP / 2.0) {
                    let point = &tracing.points[i];
                    let squared = squared_distance(&(point.pixel - middle), &heading, (b - a).norm() / count / 2.0);
                    if squared < 1.0 && point.heading.perp(&heading).abs() < 0.3 {
                        nearest[i] = nearest[i].min(squared);
                    }
                }
            }
        }
    }

    /// The model's visible edges where the drawing has only thin lines. Nothing else tells a part from its mirror image.
    pub fn drawn_hidden(&self, model: &Model) -> Vec<Stroke> {
        let Picture { tracing, map, .. } = self.picture;
        let is_dashed = |stroke: &Stroke| {
            let is_bold = |i: usize| !tracing.points[i].thin && (tracing.points[i].pixel - stroke.pixel).norm() < 5.0;
            self.picture
                .nearest(&stroke.pixel, &stroke.heading)
                .is_some_and(|(i, distance)| tracing.points[i].thin && distance < 1.0)
                && !map.around(&stroke.pixel, 5.0).any(is_bold)
                && !model.is_film(&self.probe(model, stroke))
        };
        self.strokes(model, Style::Opaque, STROKE, Role::Certain).into_iter().filter(is_dashed).collect()
    }

    /// The length of these points, without those along a gentle edge. Programs differ in which facets they outline.
    fn off_every_edge(&self, model: &Model, mut left: Vec<LinePoint>) -> f64 {
        let area: Bounds = left.iter().map(|point| point.pixel.push(0.0)).collect();
        // A drawing tells hidden edges from visible ones, so a sharp one that it shows must be in sight.
        let is_gentle =
            |edge: &&Edge| self.picture.paper.is_none() || model.surface.face_of.is_empty() && edge.flatness > GENTLE;
        for edge in model.surface.edges.iter().filter(is_gentle) {
            let [a, b] = model.surface.ends(edge).map(|end| self.camera.project(&end).xy());
            let (middle, half) = ((a + b) / 2.0, (b - a).norm() / 2.0);
            if half > 1.0 && area.distance_squared(&middle.push(0.0)) < (half + 1.0).powi(2) {
                let heading = (b - a) / (2.0 * half);
                left.retain(|point| {
                    point.heading.perp(&heading).abs() > 0.15
                        || squared_distance(&(point.pixel - middle), &heading, half) > 0.5
                });
            }
        }
        left.len() as f64 * LinePoint::LENGTH
    }
}
