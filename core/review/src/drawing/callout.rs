//! Holding a model against one written dimension.

use cadreview_drawing::{Anchor, Circle, Dimension, Form, Kind, Sheet, Unit};
use cadreview_protocol::result::Status;
use itertools::Itertools;

use super::aspects::facing;
use super::gauge::{Calipers, Gauge};
use super::rings::Bends;
use crate::model::Model;
use crate::reference::{Comparison, Leeway, View, best_distinct, main_normals};

/// A dimension, and where it stands.
#[derive(Clone)]
pub struct Callout<'g> {
    pub dimension: &'g Dimension,
    pub sheet: &'g Sheet,
    pub unit: Unit,
    /// The numbers of its file and its page, from 0.
    pub source: (usize, usize),
    /// Its view's place among the references.
    pub reference: Option<usize>,
}

#[derive(Clone)]
pub struct Check {
    pub status: Status,
    /// One for each feature that it speaks of, those that disagree first.
    pub gauges: Vec<Gauge>,
    /// How many such features the model has, if they are too few.
    pub count: Option<usize>,
    pub reason: Option<&'static str>,
}

impl Check {
    fn not(reason: &'static str) -> Check {
        Check { status: Status::NotChecked, gauges: Vec::new(), count: None, reason: Some(reason) }
    }

    pub fn measured(&self) -> Option<f64> {
        self.gauges.first().map(Gauge::value)
    }

    pub fn disagrees(&self) -> bool {
        self.status == Status::Disagrees
    }
}

impl<'g> Callout<'g> {
    pub fn expected(&self) -> f64 {
        self.dimension.value * self.unit.millimetres()
    }

    /// Whether a size of the model rounds to the written figure. A whole number is taken to be exact.
    pub fn is_written(&self, size: f64, model: &Model) -> bool {
        let Dimension { value, decimals, rounded: is_rounded, .. } = *self.dimension;
        let least = if self.unit == Unit::Inch { 2 } else { 1 };
        let rounding = 0.5 * 0.1_f64.powi(if decimals > 0 || is_rounded { decimals } else { least });
        (size - self.expected()).abs() <= rounding.max(4e-4 * value) * self.unit.millimetres() + meshing(model)
    }

    pub fn allows(&self, size: f64, model: &Model) -> bool {
        let [low, high] = self.dimension.limits.map(|limit| self.expected() + limit * self.unit.millimetres());
        match self.dimension.kind {
            // A thread is modelled at its full size, or at that of its drill.
            Kind::Thread => self.is_written(size, model) || (0.78..0.88).contains(&(size / self.expected())),
            _ if low == high => self.is_written(size, model),
            _ => (low - 1e-6..=high + 1e-6).contains(&size),
        }
    }

    /// The circles of its view that are edges.
    fn circles(&self) -> Vec<Circle> {
        self.dimension.view.iter().flat_map(|&view| &self.sheet.views[view].circles).map(|ring| ring.0).collect()
    }

    /// The circle that it points at, and its fellows if it counts them.
    fn meant(&self, own: &Circle, calipers: &Calipers) -> Vec<Circle> {
        let slack = calipers.resolution() / calipers.scale();
        let is_fellow = |other: &Circle| {
            (other.radius - own.radius).abs() < 0.4 * slack && (other.centre - own.centre).norm() > own.radius
        };
        let fellows = self.circles().into_iter().filter(is_fellow).map(|circle| (0.0, circle)).collect();
        let fellows = best_distinct(fellows, usize::MAX, |a: &Circle, b| (a.centre - b.centre).norm() < own.radius);
        [vec![*own], if fellows.len() < self.dimension.count { fellows } else { Vec::new() }].concat()
    }

    /// For each feature that a diameter or a radius speaks of, the measures that it may mean, likeliest first.
    fn rounds(&self, own: &Circle, calipers: &Calipers) -> Vec<Vec<Gauge>> {
        let (kind, circles) = (self.dimension.kind, self.circles());
        let times = if kind == Kind::Radius { 1.0 } else { 2.0 };
        let agreeing = |circle: &Circle| {
            calipers.round(circle, times, &[]).into_iter().filter(|it| self.allows(it.value(), calipers.model))
        };
        let is_own = |edge: &Circle| (edge.centre - own.centre).norm() + (edge.radius - own.radius).abs() < 0.1;
        if kind != Kind::Thread && !circles.iter().any(is_own) {
            return vec![calipers.pitch_circle(own, times).into_iter().chain(agreeing(own)).collect()];
        }
        let others: &[Circle] = if kind == Kind::Thread { &[] } else { &circles };
        let of_circle = |circle: Circle| {
            // In a scan, an arrow may as well point at the other edge of a chamfer.
            let is_close = |it: &Gauge| {
                (it.value() / times - circle.radius * calipers.scale()).abs() < 3.0 * calipers.resolution()
            };
            let beside = self.sheet.page.scan.iter().flat_map(|_| agreeing(&circle)).filter(is_close);
            calipers.round(&circle, times, others).into_iter().chain(beside).collect()
        };
        self.meant(own, calipers).into_iter().map(of_circle).collect()
    }

    pub fn calipers<'a>(view: &View<'a>, model: &'a Model) -> Option<Calipers<'a>> {
        let View::Picture(view) = *view else { return None };
        Some(Calipers { model, view, paper: view.picture.paper?, bends: Bends::new(model, view.camera.rotation) })
    }

    /// `lines` is how the lines of its view compare, if that is known yet.
    pub fn check(&self, calipers: Option<&Calipers>, lines: Option<&Comparison>) -> Check {
        let Dimension { form, kind, count, drawn, .. } = self.dimension;
        let (features, calipers) = match (form, calipers) {
            (Form::Unchecked(reason), _) => return Check::not(reason),
            (_, None) => return Check::not("its view was not lined up"),
            (_, Some(calipers)) if calipers.view.rules.pictorial => {
                return Check::not("it stands in a pictorial view");
            }
            (Form::Linear { ends, along }, Some(calipers)) => {
                (vec![calipers.linear(ends, along, &self.circles())], calipers)
            }
            (Form::Round(own), Some(calipers)) => (self.rounds(own, calipers), calipers),
        };
        let allows = |gauge: &Gauge| self.allows(gauge.value(), calipers.model);
        // Where the lines match, a measure that is far from them has been taken at the wrong place.
        let drawn = drawn * self.unit.millimetres();
        let is_sure = |gauge: &&Gauge| {
            let is_free =
                matches!(form, Form::Linear { ends, .. } if ends.iter().any(|end| matches!(end, Anchor::Free(_))));
            let reach = 2.5 * calipers.resolution() + (drawn - self.expected()).abs();
            let true_drawn = drawn * self.paper_scale() * calipers.scale();
            // A figure that may be misread does not stand against both the model and its own line.
            let is_misread =
                self.dimension.unsure && 2.0 * (gauge.value() - true_drawn).abs() < (drawn - self.expected()).abs();
            !is_free
                && !is_misread
                && (lines.is_none_or(|lines| !lines.matches) || (gauge.value() - true_drawn).abs() < reach)
        };
        let off = |gauge: &Gauge| (gauge.value() - self.expected()).abs();
        let chosen = features.iter().filter_map(|gauges| {
            gauges
                .iter()
                .filter(|gauge| allows(gauge))
                .min_by(|a, b| off(a).total_cmp(&off(b)))
                .or(gauges.first().filter(is_sure))
        });
        let gauges = chosen.cloned().sorted_by_key(allows).collect_vec();
        let Some(first) = gauges.first() else {
            return match (form, lines) {
                (Form::Round(own), Some(lines)) if calipers.lacks(own, lines) => {
                    Check { status: Status::Disagrees, ..Check::not("the model lacks it") }
                }
                _ => Check::not("what it measures was not found on the model"),
            };
        };
        let is_counted = *count > 1 && matches!(form, Form::Round(_)) && *kind != Kind::Radius && allows(first);
        let lacking = if is_counted { self.lacking(first.value(), calipers) } else { 0 };
        // Those that are lacking may be there at another size, where no view shows them.
        let is_unclaimed = |gauge: &Gauge| {
            let claims = |other: &Dimension| (other.value * self.unit.millimetres() - gauge.value()).abs() < 0.05;
            !self.sheet.dimensions.iter().any(claims)
        };
        let odd = (lacking > 0)
            .then(|| calipers.diameters_near(first.value()))
            .into_iter()
            .flatten()
            .filter(is_unclaimed)
            .collect_vec();
        if (1..=lacking).contains(&odd.len()) {
            return Check { status: Status::Disagrees, gauges: [odd, gauges].concat(), count: None, reason: None };
        }
        let status = if allows(first) && lacking == 0 { Status::Agrees } else { Status::Disagrees };
        Check { status, gauges, count: (lacking > 0).then(|| count.saturating_sub(lacking)), reason: None }
    }

    /// Paper millimetres for each of the drawn part's.
    fn paper_scale(&self) -> f64 {
        self.dimension.view.and_then(|view| self.sheet.views[view].scale).or(self.sheet.scale).unwrap_or(1.0)
            / self.unit.millimetres()
    }

    /// How many holes or pins of this diameter the model has too few, for all the figures in its view that count them.
    fn lacking(&self, diameter: f64, calipers: &Calipers) -> usize {
        let Dimension { value, kind, view, .. } = *self.dimension;
        let alike = self
            .sheet
            .dimensions
            .iter()
            .filter(|it| (it.value, it.kind) == (value, kind) && it.count > 1 && matches!(it.form, Form::Round(_)));
        let (here, elsewhere): (Vec<&Dimension>, Vec<_>) = alike.partition(|it| it.view == view);
        let wanted: usize = here.iter().map(|it| it.count).sum();
        let count = |bends: &Bends| {
            let rings = bends.rings(|ring| (2.0 * ring.radius - diameter).abs() < 0.02 + 0.004 * diameter);
            rings.iter().map(|ring| ring.rims.div_ceil(2).max(1)).sum::<usize>()
        };
        let (mut found, mut seen) = (count(&calipers.bends), vec![calipers.view.camera.rotation.row(2).transpose()]);
        // Those that face another way count, unless another view has a figure for them.
        let normals = (found < wanted && elsewhere.is_empty()).then(|| main_normals(calipers.model));
        for normal in normals.into_iter().flatten().take(40) {
            if found < wanted && seen.iter().all(|other| other.dot(&normal).abs() < 0.999) {
                seen.push(normal);
                found += facing(&normal, &cadreview_geometry::Vec3::ith(normal.iamin(), 1.0))
                    .map_or(0, |turn| count(&Bends::new(calipers.model, turn)));
            }
        }
        wanted.saturating_sub(found)
    }

    /// Where the lines must give way: to a figure that outranks them, or to a size within its tolerance.
    pub fn leeways(&self, calipers: &Calipers, check: &Check) -> Vec<Leeway> {
        let Dimension { form, kind, drawn, overridden, .. } = self.dimension;
        let drawn = drawn * self.unit.millimetres();
        let allowed = check.gauges.iter().map(Gauge::value).filter(|_| {
            check.status == Status::Agrees && calipers.view.rules.freedom == crate::reference::Freedom::Shift
        });
        let off =
            allowed.chain(overridden.then(|| self.expected())).map(|size| (size - drawn).abs()).fold(0.0, f64::max);
        let eye = calipers.view.camera.rotation.row(2).transpose();
        match form {
            _ if off < 0.6 * calipers.resolution() => Vec::new(),
            Form::Linear { ends, along } => {
                let axis =
                    (calipers.in_model(along) - calipers.in_model(&cadreview_geometry::Vec2::zeros())).normalize();
                let radius = |end: &Anchor| {
                    if let Anchor::Centre(circle) = end { circle.radius * calipers.scale() } else { 0.0 }
                };
                let slab = |end: &Anchor| Leeway {
                    point: calipers.in_model(&end.point()),
                    axis,
                    is_tube: false,
                    reach: [0.0, radius(end) + calipers.resolution()],
                    slack: off,
                };
                ends.iter().map(slab).collect()
            }
            Form::Round(own) if self.circles().iter().any(|edge| (edge.radius - own.radius).abs() < 0.02) => {
                let slack = if *kind == Kind::Radius { off } else { off / 2.0 };
                let tube = |circle: Circle| Leeway {
                    point: calipers.in_model(&circle.centre),
                    axis: eye,
                    is_tube: true,
                    reach: [-1.0, 1.0].map(|side| circle.radius * calipers.scale() + side * calipers.resolution()),
                    slack,
                };
                self.meant(own, calipers).into_iter().map(tube).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// How far a mesh's sizes may be from those of the surfaces that it stands for.
fn meshing(model: &Model) -> f64 {
    0.006 + 1e-4 * model.diagonal()
}
