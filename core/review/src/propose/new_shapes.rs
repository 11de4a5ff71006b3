//! A missing primitive, fitted to a gap and added or cut.

use std::sync::Arc;

use cadreview_geometry::{Bounds, Mat4, Span, Vec3};
use cadreview_views::Mat3;
use itertools::{Itertools, iproduct};
use nalgebra::Rotation3;

use super::Proposer;
use super::copies::absence;
use crate::edit::Edit;
use crate::gaps::Gap;
use crate::lead::{Knob, Lead};
use crate::numbers::{bits, spelled};
use crate::parts::placed;
use crate::sites::Site;
use crate::style::{Style, after_statement};

/// For adding, and for cutting.
const MOST_PLACES: usize = 3;

/// Somewhere that a statement can go.
#[derive(Clone)]
struct Place {
    at: Span,
    space: String,
    frame: Mat4,
    /// The statement that must first be wrapped in a `difference`.
    wraps: Option<Span>,
    bits: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Box,
    /// Along this axis.
    Cylinder(usize),
    Ellipsoid,
}

impl Form {
    /// Which size applies along each axis.
    fn size_along(self) -> [usize; 3] {
        if let Form::Cylinder(axis) = self { [0, 1, 2].map(|i| usize::from(i != axis)) } else { [0, 1, 2] }
    }

    fn size_count(self) -> usize {
        if let Form::Cylinder(_) = self { 2 } else { 3 }
    }

    /// `values` are the middle, the sizes, and three angles if it is slanted.
    fn written(self, values: &[f64], facets: Option<&str>, style: Style) -> String {
        let (sizes, angles) = values[3..].split_at(self.size_count());
        let mut place = Vec3::from_column_slice(&values[..3]);
        let turn = |angles: &[f64]| {
            if angles.iter().all(|&a| a == 0.0) { String::new() } else { format!("rotate({}) ", style.vector(angles)) }
        };
        let centres = style.centres || !turn(angles).is_empty();
        let center = centres.then(|| style.named("center", "true"));
        let facets = facets.map(str::to_owned);
        let shape = match self {
            Form::Box => {
                place -= Vec3::from_column_slice(sizes) * if centres { 0.0 } else { 0.5 };
                style.call("cube", [style.vector(sizes)].into_iter().chain(center))
            }
            Form::Cylinder(axis) => {
                place[axis] -= if centres { 0.0 } else { sizes[0] / 2.0 };
                let arguments = [style.named("h", &spelled(sizes[0])), style.named("d", &spelled(sizes[1]))];
                let laid = turn(&[[0.0, 90.0, 0.0], [-90.0, 0.0, 0.0], [0.0; 3]][axis]);
                laid + &style.call("cylinder", arguments.into_iter().chain(center).chain(facets))
            }
            Form::Ellipsoid if sizes.iter().all_equal() => {
                style.call("sphere", [style.named("d", &spelled(sizes[0]))].into_iter().chain(facets))
            }
            Form::Ellipsoid => {
                let ball = style.call("sphere", [style.named("d", "1")].into_iter().chain(facets));
                format!("scale({}) {ball}", style.vector(sizes))
            }
        };
        format!("translate({}) {}{shape};", style.vector(place.as_slice()), turn(angles))
    }
}

impl<'a> Proposer<'a> {
    pub(super) fn new_shapes(&self, gaps: &[Gap]) -> Vec<Lead> {
        let facets = self.facet_settings();
        let mut leads = Vec::new();
        for gap in gaps {
            let filled = self.share_inside(&gap.bounds(|point| *point));
            let ways = [(false, filled < 0.85), (true, filled > 0.15)].into_iter().filter(|way| way.1);
            for place in ways.flat_map(|(cuts, _)| self.places(gap, cuts)) {
                leads.extend(self.shapes_at(gap, &place, None, &facets));
                leads.extend(gap.axes.into_iter().flat_map(|axes| self.shapes_at(gap, &place, Some(axes), &facets)));
            }
        }
        leads
    }

    fn share_inside(&self, bounds: &Bounds) -> f64 {
        let (model, shares) = (&self.scene.state.model, [0.27, 0.51, 0.74]);
        let points = iproduct!(shares, shares, shares)
            .map(|(x, y, z)| bounds.min + bounds.size().component_mul(&Vec3::new(x, y, z)));
        let is_inside = |point: &Vec3| {
            model
                .nearest(point, model.diagonal())
                .is_some_and(|hit| model.surface.normals[hit.triangle].dot(&(point - hit.point)) < 0.0)
        };
        points.filter(is_inside).count() as f64 / 27.0
    }

    /// The ends of the lists of statements in which a shape would be added, or cut, at the gap.
    fn places(&self, gap: &Gap, cuts: bool) -> Vec<Place> {
        let (wanted, diagonal) = (gap.bounds(|point| *point), self.scene.state.model.diagonal());
        let place = |last: &Site, frame: Mat4, wraps, bits| {
            let (at, space) = after_statement(self.program, last.statement.span, self.style);
            Place { at, space, frame, wraps, bits }
        };
        let lasts = self
            .sites
            .iter()
            .rev()
            .filter(|site| site.list.is_some() && site.head.file == 0 && !self.runs(site).is_empty());
        let mut found = Vec::new();
        for last in lasts.unique_by(|site| site.list) {
            let holder = self.parent(last).filter(|parent| parent.name() == "difference");
            let runs = self.runs(holder.unwrap_or(last)).iter().filter(|run| !run.inside_part);
            let away = |bounds: Bounds| bounds.distance_squared(&wanted.centre()).sqrt() / diagonal;
            let Some((away, run)) = runs.map(|run| (away(self.bounds_of(run)), run)).min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                continue;
            };
            let is_subtracted = |site: &Site<'a>| {
                std::iter::successors(self.parent(site), |site| self.parent(site))
                    .filter(|site| site.name() == "difference")
                    .count()
            };
            let is_plain =
                self.parent(last).is_none_or(|parent| !matches!(parent.name(), "intersection" | "intersection_for"));
            if is_plain && cuts == (run.cuts != holder.is_some()) && (!cuts || away < 0.02) {
                // Places differ in effect by how often they run and by what is cut from them.
                let effect = (self.runs(last).len(), holder.map(|holder| holder.head), is_subtracted(last));
                let rank = if last.parent.is_none() { -1.0 } else { away };
                found.push((rank, effect, place(last, run.frame, None, f64::from(last.parent.is_some() && !cuts))));
            }
        }
        let found = found.into_iter().sorted_by(|a, b| a.0.total_cmp(&b.0)).unique_by(|entry| entry.1);
        let mut places = found.map(|entry| entry.2).take(MOST_PLACES).collect_vec();
        let tops = self.sites.iter().filter(|site| site.parent.is_none() && site.head.file == 0);
        let mut holders =
            tops.filter(|site| self.runs(site).first().is_some_and(|run| self.bounds_of(run).meets(&wanted)));
        if let Some(top) = holders.next().filter(|_| cuts && places.len() < MOST_PLACES) {
            places.push(place(top, Mat4::identity(), Some(top.statement.span), 4.0));
        }
        places
    }

    fn shapes_at(&self, gap: &Gap, place: &Place, axes: Option<Mat3>, facets: &[String]) -> Vec<Lead> {
        let Some(inverse) = place.frame.try_inverse() else { return Vec::new() };
        let turn = axes.map_or(Mat3::identity(), |axes| {
            (inverse.fixed_view::<3, 3>(0, 0) * axes).map(|x| x / inverse.determinant().cbrt())
        });
        let bounds = gap.bounds(|point| turn.tr_mul(&placed(&inverse, point)));
        let extent = bounds.size().map(|side| side.max(bounds.diagonal() / 20.0));
        let angles =
            axes.map(|_| <[f64; 3]>::from(Rotation3::from_matrix_unchecked(turn).euler_angles()).map(f64::to_degrees));
        let is_round_about = |axis: &usize| (extent[(axis + 1) % 3] / extent[(axis + 2) % 3]).ln().abs() < 0.6;
        let forms = [Form::Box, Form::Ellipsoid].into_iter().chain((0..3).filter(is_round_about).map(Form::Cylinder));
        let lead = |form: Form| {
            let along = form.size_along();
            let size = |n: usize| (0..3).filter(|&axis| along[axis] == n).map(|axis| extent[axis]).fold(0.0, f64::max);
            let knob = |start: f64| Knob { magnitude: bounds.diagonal(), ..Knob::free(start).within(0.0) };
            let sizes = (0..form.size_count()).map(|n| Knob { least: 0.0, ..knob(size(n)) });
            let middle = turn * bounds.centre();
            let knobs = middle
                .iter()
                .copied()
                .map(knob)
                .chain(sizes)
                .chain(angles.into_iter().flatten().map(knob))
                .collect_vec();
            let with = |facets: Option<String>| {
                let (Place { at, space, wraps, bits: base, .. }, style) = (place.clone(), self.style);
                let extra = f64::from(facets.is_some()) + f64::from(form == Form::Ellipsoid);
                let mut lead = Lead::fitted(absence(at), 0.0, knobs.clone(), move |values| {
                    let added = format!("{space}{}", form.written(values, facets.as_deref(), style));
                    match wraps {
                        Some(whole) => vec![
                            Edit::before(whole, format!("difference() {{{space}")),
                            Edit::replace(at, format!("{added}{space}}}")),
                        ],
                        None => vec![Edit::replace(at, added)],
                    }
                });
                lead.price = Arc::new(move |values| {
                    12.0 + base + extra + 0.15 * values.iter().map(|&v| bits(v).min(8.0)).sum::<f64>()
                });
                let ends =
                    iproduct!(0..3, [0.5, -0.5]).filter(|&(axis, _)| form == Form::Box || form == Form::Cylinder(axis));
                let push = |(axis, half): (usize, f64)| {
                    let mut push = vec![0.0; knobs.len()];
                    push[..3].copy_from_slice((turn.column(axis) * half).as_slice());
                    push[3 + along[axis]] = 1.0;
                    push
                };
                Lead { pushes: ends.map(push).collect(), ..lead }
            };
            Lead {
                cousins: facets.iter().filter(|_| form != Form::Box).cloned().map(Some).map(with).collect(),
                ..with(None)
            }
        };
        forms.map(lead).collect()
    }
}
