//! A forgotten `translate` or `rotate`, or an angle that is far off.

use cadreview_geometry::{Bounds, Mat4, Vec3};
use cadreview_scad::ast::ExprKind;
use itertools::{Itertools, iproduct};

use super::{Proposer, SUSPECTS};
use crate::anatomy::corners;
use crate::edit::{Edit, text_of};
use crate::gaps::Gap;
use crate::lead::{Cause, Fault, Knob, Lead};
use crate::model::evenly;
use crate::numbers::spelled;
use crate::operands::operands;
use crate::parts::placed;
use crate::sites::Site;

/// Degrees between the angles from which a fit starts.
const RUNG: i32 = 15;

/// Shifts, in `frame`, that put an end or the middle of `bounds` on that of a gap, or leave it, along each axis.
pub fn shifts_into(gaps: &[Gap], bounds: &Bounds, frame: &Mat4) -> Vec<Vec<f64>> {
    let Some(inverse) = frame.try_inverse().filter(|_| !bounds.is_empty()) else { return Vec::new() };
    let own: Bounds = corners(bounds).map(|corner| placed(&inverse, &corner)).collect();
    let into = |gap: &Gap| {
        let gap = gap.bounds(|point| placed(&inverse, point));
        let all = [gap.centre() - own.centre(), gap.min - own.min, gap.max - own.max, Vec3::zeros()];
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let is_new = |&i: &usize| (0..i).all(|j| (all[i][axis] - all[j][axis]).abs() > own.diagonal() / 40.0);
            (0..4).filter(is_new).map(|i| all[i][axis]).collect_vec()
        });
        iproduct!(x, y, z).map(|(x, y, z)| vec![x, y, z])
    };
    gaps.iter().flat_map(into).collect()
}

pub fn shift_knobs(start: [f64; 3]) -> Vec<Knob> {
    start.map(|start| Knob { magnitude: 5.0, ..Knob::free(start) }).into()
}

pub fn shift_pushes() -> Vec<Vec<f64>> {
    iproduct!(0..3, [1.0, -1.0]).map(|(axis, sign)| Vec3::ith(axis, sign).iter().copied().collect()).collect()
}

impl<'a> Proposer<'a> {
    /// Suspect statements before which a transform could stand, one for each effect that it would have in each block.
    fn open_to_transform(&self, effect: impl Fn(&Mat4) -> Vec<i64>) -> impl Iterator<Item = &Site<'a>> {
        let calls = self.suspects().filter(|site| site.call().is_some());
        calls.unique_by(move |site| {
            let runs = self
                .runs(site)
                .iter()
                .map(|run| (run.parts.clone(), run.inside_part.then_some(run.node.shape_hash()), effect(&run.frame)));
            (runs.take(8).collect_vec(), self.outermost(site).head)
        })
    }

    fn has_beside(&self, site: &Site, name: &str) -> bool {
        site.name() == name
            || site.list.is_none() && self.parent(site).is_some_and(|parent| self.has_beside(parent, name))
    }

    pub(super) fn added_translations(&self, gaps: &[Gap]) -> Vec<Lead> {
        let linear = |frame: &Mat4| frame.fixed_view::<3, 3>(0, 0).iter().map(|x| (x * 1e6).round() as i64).collect();
        self.open_to_transform(linear).take(SUSPECTS).map(|site| self.added_translation(site, gaps)).collect()
    }

    pub(super) fn added_translation(&self, site: &Site, gaps: &[Gap]) -> Lead {
        let (at, style) = (site.statement.span, self.style);
        let write = move |values: &[f64]| match values {
            [0.0, 0.0, 0.0] => Vec::new(),
            _ => vec![Edit::before(at, format!("translate({}) ", style.vector(values)))],
        };
        let bits = 6.0 + 2.0 * f64::from(self.has_beside(site, "translate"));
        let mut lead =
            Lead::fitted((Some(Fault::Position), site.head, Cause::Lacks), bits, shift_knobs([0.0; 3]), write);
        lead.price = std::sync::Arc::new(move |values| {
            bits + 0.5 * values.iter().map(|&v| crate::numbers::bits(v)).sum::<f64>()
        });
        lead.hints =
            evenly(self.runs(site), 2).flat_map(|run| shifts_into(gaps, &self.bounds_of(run), &run.frame)).collect();
        lead.pushes = shift_pushes();
        lead
    }

    /// A `rotate` before the statement, by the angles that the blanks give.
    fn added_rotation(
        &self,
        site: &Site,
        knobs: Vec<Knob>,
        angles: impl Fn(&[f64]) -> Vec3 + Send + Sync + 'static,
        bits: f64,
    ) -> Lead {
        let (at, style) = (site.statement.span, self.style);
        let write = move |values: &[f64]| {
            vec![Edit::before(at, format!("rotate({}) ", style.vector(angles(values).as_slice())))]
        };
        // People turn a shape first and then move it.
        let bits =
            bits + 6.0 + 2.0 * f64::from(self.has_beside(site, "rotate")) + f64::from(site.name() == "translate");
        Lead::fitted((Some(Fault::Rotation), site.head, Cause::Lacks), bits, knobs, write)
    }

    pub(super) fn quarter_turns(&self, site: &Site) -> Vec<Lead> {
        let (quarters, count) =
            ([0.0, 90.0, -90.0, 180.0], |angles: &[f64; 3]| angles.iter().filter(|&&it| it != 0.0).count());
        let all = iproduct!(quarters, quarters, quarters).map(<[f64; 3]>::from).sorted_by_key(count);
        let distinct = all.unique_by(|[x, y, z]| {
            let turn = nalgebra::Rotation3::from_euler_angles(x.to_radians(), y.to_radians(), z.to_radians());
            <[[i8; 3]; 3]>::from(turn.matrix().map(|entry| entry.round() as i8))
        });
        let lead =
            |angles: [f64; 3]| self.added_rotation(site, Vec::new(), move |_| angles.into(), count(&angles) as f64);
        distinct.skip(1).map(lead).collect()
    }

    pub(super) fn added_rotations(&self) -> Vec<Lead> {
        let whole = |frame: &Mat4| frame.iter().map(|x| (x * 1e6).round() as i64).collect();
        let mut leads = Vec::new();
        for (rank, site) in self.open_to_transform(whole).take(SUSPECTS).enumerate() {
            leads.extend(self.quarter_turns(site));
            for (axis, angle) in
                iproduct!(0..3, rungs(0.0)).filter(|(_, angle)| rank < 4 && angle.abs() < 100.0 || rank < 2)
            {
                leads.push(self.added_rotation(
                    site,
                    vec![rung_knob(angle)],
                    move |values| Vec3::ith(axis, values[0]),
                    0.0,
                ));
            }
        }
        leads
    }

    /// A loop whose body does not use its variable has probably lost the transform that did.
    pub(super) fn loop_transforms(&self) -> Vec<Lead> {
        let mut leads = Vec::new();
        for site in self.suspects().filter(|site| site.call().is_some()).take(4 * SUSPECTS) {
            let holders = std::iter::successors(self.parent(site), |inner| self.parent(inner));
            let holders = holders.take(2).take_while_inclusive(|holder| holder.name() != "for").last();
            let Some(call) = holders.filter(|holder| holder.name() == "for").and_then(Site::call) else { continue };
            let words = text_of(self.program, site.statement.span)
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .collect_vec();
            for name in call
                .arguments
                .iter()
                .filter_map(|argument| argument.name.as_deref())
                .filter(|name| !words.contains(name))
            {
                for (transform, fault) in [("rotate", Fault::Rotation), ("translate", Fault::Position)] {
                    let (at, style, blame) = (site.statement.span, self.style, (Some(fault), site.head, Cause::Lacks));
                    let before = move |argument: String| vec![Edit::before(at, format!("{transform}({argument}) "))];
                    let along = move |axis: usize, term: &str| {
                        before(format!("[{}]", style.list((0..3).map(|i| if i == axis { term } else { "0" }))))
                    };
                    leads.push(Lead::fixed(blame.clone(), 5.0, before(name.to_owned())));
                    for axis in 0..3 {
                        leads.push(Lead::fixed(blame.clone(), 5.5, along(axis, name)));
                        let name = name.to_owned();
                        let times = move |values: &[f64]| along(axis, &format!("{name}*{}", spelled(values[0])));
                        let starts = if fault == Fault::Rotation {
                            vec![360.0 / self.runs(site).len() as f64, 90.0]
                        } else {
                            vec![1.0]
                        };
                        leads.extend(
                            starts
                                .into_iter()
                                .map(|start| Lead::fitted(blame.clone(), 6.0, vec![Knob::free(start)], times.clone())),
                        );
                    }
                }
            }
        }
        leads
    }

    /// A turning part leaves a straight line behind at once, so each angle of a `rotate` starts afresh all the way round.
    pub(super) fn other_angles(&self, site: &Site) -> Vec<Lead> {
        let mut leads = Vec::new();
        for operand in operands(site).iter().filter(|operand| !operand.decides) {
            let Some(knob) = self.knob(site, operand) else { continue };
            match (&operand.expr.kind, &knob.spellings) {
                (&ExprKind::Number(old), _) => {
                    let others = rungs(old).filter(|&angle| angle != old);
                    leads.extend(others.map(|angle| Lead {
                        knobs: vec![rung_knob(angle)],
                        pushes: Vec::new(),
                        ..knob.clone()
                    }));
                    leads.push(Lead { knobs: vec![rung_knob(-old)], pushes: Vec::new(), ..knob.clone() });
                }
                (_, Some(spellings)) => leads.extend(spellings().into_iter().map(|(_, lead)| lead)),
                _ => {}
            }
        }
        leads
    }
}

fn rungs(around: f64) -> impl Iterator<Item = f64> + Clone {
    let middle = (around / f64::from(RUNG)).round() as i32;
    (1 - 180 / RUNG..=180 / RUNG).map(move |n| f64::from((middle + n) * RUNG))
}

fn rung_knob(angle: f64) -> Knob {
    Knob { magnitude: 20.0, ..Knob::free(angle).within(0.6 * f64::from(RUNG)) }
}
