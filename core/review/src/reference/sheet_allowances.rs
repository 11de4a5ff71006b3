//! What a sheet may have or lack without differing from the model.

use cadreview_geometry::{Bounds, Vec2};
use cadreview_views::{LinePoint, Stroke, Style, Surface};
use itertools::Itertools;

use super::picture_comparison::GENTLE;
use super::{Paper, Picture, PictureView};
use crate::gaps::clusters;
use crate::model::Model;
use crate::triangulate::Mark;

/// In paper millimetres.
const DASH_GAP: f64 = 1.4;
const LONGEST_CLUTTER: f64 = 6.0;
const LARGEST_LETTER: f64 = 10.0;

/// Whether a point lies in a triangle, or within a pixel of it.
fn is_within(corners: &[Vec2; 3], pixel: &Vec2) -> bool {
    let area: Bounds = corners.iter().map(|corner| corner.push(0.0)).collect();
    let side = |n: usize| (corners[(n + 1) % 3] - corners[n]).normalize().perp(&(pixel - corners[n]));
    area.distance_squared(&pixel.push(0.0)) < 1.0 && ((0..3).all(|n| side(n) > -1.0) || (0..3).all(|n| side(n) < 1.0))
}

impl PictureView<'_> {
    fn corners(&self, model: &Model, triangle: usize) -> [Vec2; 3] {
        model.mesh().corners(triangle).map(|corner| self.camera.project(&corner).xy())
    }

    /// Dashes that are few, or run into others, are not joined into a line when a scan is read.
    pub(super) fn is_between_dashes(&self, stroke: &Stroke) -> bool {
        let Picture { tracing, paper, .. } = self.picture;
        let Some(paper) = paper.filter(|_| self.style == Style::SeeThrough && tracing.has_ink()) else { return false };
        let gap = (DASH_GAP * paper.zoom) as i32;
        let at = |step: i32| stroke.pixel + stroke.heading * f64::from(step);
        let to_ink = |way: i32, most: i32| (1..most).map(|step| way * step).find(|&step| tracing.inked(&at(step)));
        let is_dash = |step: i32| {
            let found = self.picture.nearest(&at(step + step.signum()), &stroke.heading);
            found.is_some_and(|(i, distance)| distance < 2.0 && tracing.points[i].thin)
        };
        let ends = to_ink(1, gap).and_then(|ahead| Some([ahead, to_ink(-1, gap + 1 - ahead)?]));
        ends.is_some_and(|ends| ends.into_iter().any(is_dash))
    }

    /// Some programs make a round face of two halves, and draw the line between them.
    pub(super) fn drop_meridians(&self, model: &Model, points: &mut Vec<u32>) {
        let Surface { edges, face_of, true_normals, .. } = &model.surface;
        if face_of.is_empty() || points.is_empty() {
            return;
        }
        let bent = edges.iter().filter(|edge| !edge.seam && edge.flatness > GENTLE);
        for triangle in bent.flat_map(|edge| edge.faces).sorted_unstable().dedup() {
            let corners = self.corners(model, triangle as usize);
            let normal =
                (self.camera.rotation * true_normals[triangle as usize]).xy().component_mul(&Vec2::new(1.0, -1.0));
            points.retain(|&i| {
                let LinePoint { pixel, heading, .. } = self.picture.tracing.points[i as usize];
                !(normal.perp(&heading).abs() < 0.1 && is_within(&corners, &pixel))
            });
        }
    }

    /// Leaves out lone short strokes, and letters beside the part, if the picture has such clutter.
    pub(super) fn without_clutter(&self, model: &Model, points: &[u32]) -> Vec<LinePoint> {
        let points = points.iter().map(|&i| self.picture.tracing.points[i as usize]);
        let Some(Paper { zoom, is_cluttered: true, .. }) = self.picture.paper else { return points.collect() };
        let mark = |point: LinePoint| Mark { point: point.pixel.push(0.0), direction: point.heading.push(0.0) };
        let is_stroke = |group: &Vec<Mark>| {
            let furthest =
                |from: &Mark| group.iter().map(|it| it.point - from.point).max_by(|a, b| a.norm().total_cmp(&b.norm()));
            let end = Mark { point: group[0].point + furthest(&group[0]).unwrap_or_default(), ..group[0] };
            let span = furthest(&end).unwrap_or_default();
            let is_near = |it: &Mark| (it.point - end.point).cross(&span).norm() <= 0.45 * zoom * span.norm();
            span.norm() < LONGEST_CLUTTER * zoom && group.iter().all(is_near)
        };
        let is_afloat = |group: &Vec<Mark>| {
            let area: Bounds = group.iter().map(|mark| mark.point).collect();
            let around = area.grown(self.tolerance() + 2.0).corners().map(|corner| corner.xy());
            let touches = |triangle: usize| {
                let corners = self.corners(model, triangle);
                around.iter().chain([&area.centre().xy()]).any(|pixel| is_within(&corners, pixel))
            };
            area.diagonal() < LARGEST_LETTER * zoom && !(0..model.mesh().triangles.len()).any(touches)
        };
        let groups = clusters(&points.map(mark).collect_vec(), 0.8 * zoom);
        let kept = groups.into_iter().filter(|group| !is_stroke(group) && !is_afloat(group)).flatten();
        kept.map(|mark| LinePoint { pixel: mark.point.xy(), heading: mark.direction.xy(), clear: true, thin: false })
            .collect()
    }
}
