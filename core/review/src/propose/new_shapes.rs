//! A missing primitive, fitted to a gap and added or cut.

use std::sync::Arc;

use cadreview_geometry::{Bounds, Mat4, Span, Vec3};
use cadreview_views::Mat3;
use itertools::{Itertools, iproduct};
use nalgebra::Rotation3;

use super::Proposer;
use super::copies::absence;
use super::form::Form;
use crate::edit::Edit;
use crate::gaps::Gap;
use crate::lead::{Knob, Lead};
use crate::numbers::bits;
use crate::parts::placed;
use crate::sites::Site;
use crate::style::after_statement;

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

impl<'a> Proposer<'a> {
    pub fn new_shapes(&self, gaps: &[Gap]) -> Vec<Lead> {
        let facets = self.facet_settings();
        let mut leads = Vec::new();
        for gap in gaps {
            let filled = self.share_inside(&gap.bounds(|point| *point));
            let ways = [(false, filled < 0.85), (true, filled > 0.15)].into_iter().filter(|way| way.1);
            leads.extend(ways.clone().flat_map(|(cuts, _)| self.flat_shapes(gap, cuts, &facets)));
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
        points.filter(|point| model.holds(point, 0.0) == Some(true)).count() as f64 / 27.0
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
        let unscaled = inverse.fixed_view::<3, 3>(0, 0) / inverse.determinant().cbrt();
        let turn = axes.map_or(Mat3::identity(), |axes| unscaled * axes);
        let bounds = gap.bounds(|point| turn.tr_mul(&placed(&inverse, point)));
        let angles =
            axes.map(|_| <[f64; 3]>::from(Rotation3::from_matrix_unchecked(turn).euler_angles()).map(f64::to_degrees));
        let mut leads = Vec::new();
        for form in Form::suiting(&bounds) {
            let lengths =
                form.start(&bounds).into_iter().map(|start| Knob { magnitude: bounds.diagonal(), ..Knob::free(start) });
            let lengths = lengths.map(|knob| knob.within(if form.has_ends() { f64::INFINITY } else { 0.0 }));
            let turns =
                angles.into_iter().flatten().map(|angle| Knob { magnitude: 20.0, ..Knob::free(angle).within(0.0) });
            let knobs = lengths.chain(turns).collect_vec();
            let with = |facets: Option<&String>| self.new_shape(place, form, knobs.clone(), facets.cloned());
            // A small circle has only five sides unless it is given more, so the start must not rest on one guess.
            let settings = [None]
                .into_iter()
                .chain(facets.iter().map(Some))
                .filter(|facets| facets.is_none() || form != Form::Box);
            let all = settings.map(with).collect_vec();
            let starts =
                [0, 1, all.len() - 1].into_iter().unique().take(if matches!(form, Form::Cylinder(_)) { 3 } else { 2 });
            for (n, lead) in starts.filter_map(|n| Some((n, all.get(n)?))) {
                let cousins = all.iter().enumerate().filter(|other| other.0 != n).map(|other| other.1.clone());
                leads.push(Lead { cousins: cousins.collect(), ..lead.clone() });
            }
        }
        leads
    }

    fn new_shape(&self, place: &Place, form: Form, knobs: Vec<Knob>, facets: Option<String>) -> Lead {
        let (Place { at, space, wraps, bits: base, .. }, style) = (place.clone(), self.style);
        let base = base + f64::from(facets.is_some()) + f64::from(matches!(form, Form::Ellipsoid | Form::Cone(_)));
        let pushes = form.pushes(knobs.len());
        let lead = Lead::fitted(absence(at), 0.0, knobs, move |values| {
            let added = format!("{space}{}", form.written(values, facets.as_deref(), style));
            match wraps {
                Some(whole) => vec![
                    Edit::before(whole, format!("difference() {{{space}")),
                    Edit::replace(at, format!("{added}{space}}}")),
                ],
                None => vec![Edit::replace(at, added)],
            }
        });
        let price =
            move |values: &[f64]| 13.0 + base + 0.15 * values.iter().map(|&value| bits(value).min(8.0)).sum::<f64>();
        let thinnest = self.scene.state.lineup.resolution_mm() / 2.0;
        Lead {
            price: Arc::new(price),
            rule: Some(Arc::new(move |values| form.thickness(values) > thinnest)),
            pushes,
            ..lead
        }
    }
}
