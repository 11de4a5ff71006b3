//! A missing statement that the program nearly has: a copy of another, or a call of an unused module.

use cadreview_geometry::Span;
use cadreview_scad::ast::{ExprKind, StatementKind};
use itertools::{Itertools, iproduct};

use super::Proposer;
use super::transforms::{shift_knobs, shift_pushes, shifts_into};
use crate::edit::{Edit, edited_text, text_of};
use crate::gaps::Gap;
use crate::lead::{Cause, Fault, Lead};
use crate::model::evenly;
use crate::numbers::{bits, spelled};
use crate::operands::{number_in, operands};
use crate::sites::Site;
use crate::style::after_statement;

const MOST_ORIGINALS: usize = 40;
const LONGEST_COPY: usize = 700;

pub fn absence(at: Span) -> (Option<Fault>, Span, Cause) {
    (Some(Fault::MissingBlock), at, Cause::Absent)
}

impl<'a> Proposer<'a> {
    pub fn copies(&self, gaps: &[Gap]) -> Vec<Lead> {
        let is_original = |site: &&Site| {
            let text = text_of(self.program, site.statement.span);
            // A byte that is not UTF-8 has a stand-in here, which must not be written to the file.
            site.list.is_some() && text.len() < LONGEST_COPY && !text.contains('\x1a')
        };
        // The likeliest originals are as large as what is missing.
        let misfit = |site: &Site| {
            let own = self.bounds_of(&self.runs(site)[0]).diagonal();
            gaps.iter().map(|gap| (gap.bounds(|point| *point).diagonal() / own).ln().abs()).fold(9.0, f64::min)
        };
        let originals = self.suspects().filter(is_original).map(|site| (misfit(site), site));
        let originals = originals.sorted_by(|a, b| a.0.total_cmp(&b.0)).take(MOST_ORIGINALS).enumerate();
        let copies = originals.flat_map(|(rank, (_, site))| self.copies_of(site, gaps, rank < MOST_ORIGINALS / 2));
        self.unused_modules(gaps).into_iter().chain(copies).collect()
    }

    fn copies_of(&self, site: &Site<'a>, gaps: &[Gap], turned_too: bool) -> Vec<Lead> {
        let (original, style) = (site.statement.span, self.style);
        let (at, space) = after_statement(self.program, original, style);
        let text = text_of(self.program, original);
        let fixed =
            |bits, copy: String| Lead::fixed(absence(at), bits, vec![Edit::replace(at, format!("{space}{copy}"))]);
        let mut leads = Vec::new();
        let chain = self
            .sites
            .iter()
            .filter(|inner| original.contains(inner.head) && matches!(inner.name(), "translate" | "rotate"));
        for operand in chain
            .take(2)
            .flat_map(operands)
            .filter(|operand| {
                std::ptr::eq(operand.expr, operand.focus) || matches!(operand.focus.kind, ExprKind::Negate(_))
            })
            .unique_by(|operand| operand.focus.span)
        {
            let focus = operand.focus;
            let negation = match &focus.kind {
                ExprKind::Vector(_) | ExprKind::Number(0.0) => continue,
                ExprKind::Negate(_) => vec![operand.sign.flipped(focus.span)],
                ExprKind::Binary { .. } | ExprKind::Conditional { .. } => {
                    vec![Edit::before(focus.span, "-("), Edit::after(focus.span, ")")]
                }
                _ => vec![Edit::before(focus.span, "-")],
            };
            leads.push(fixed(10.0, edited_text(self.program, original, &negation)));
        }
        if turned_too {
            let mirrors = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|normal| ("mirror", normal));
            let turns = [90.0, 180.0, -90.0, 45.0, 60.0, 120.0, -120.0].map(|angle| ("rotate", [0.0, 0.0, angle]));
            let tilts = [[90.0, 0.0, 0.0], [0.0, 90.0, 0.0]].map(|angles| ("rotate", angles));
            let wrappers = mirrors.into_iter().chain(turns).chain(tilts);
            leads.extend(
                wrappers.map(|(name, values)| fixed(12.0, format!("{name}({}) {text}", style.vector(&values)))),
            );
        }
        let place = site.call().filter(|call| &*call.name == "translate").and_then(|call| {
            match &call.arguments.first()?.value.kind {
                ExprKind::Vector(items) if items.len() == 3 => {
                    Some(items.iter().map(|item| (item.span, number_in(item))).collect_vec())
                }
                _ => None,
            }
        });
        let start = [0, 1, 2].map(|axis| place.as_ref().and_then(|place| place[axis].1).unwrap_or(0.0));
        let program = self.program.clone();
        let cause = match site.call().filter(|_| place.is_some()) {
            Some(call) => Cause::Value { role: "the place".into(), focus: call.arguments[0].value.span },
            None => Cause::Lacks,
        };
        let moving = move |values: &[f64]| {
            let Some(place) = &place else {
                return vec![Edit::before(original, format!("translate({}) ", style.vector(values)))];
            };
            let edits = place.iter().zip(values).filter_map(|(&(span, old), &value)| match old {
                Some(old) => (old != value).then(|| Edit::replace(span, spelled(value))),
                None => (value != 0.0).then(|| Edit::after(span, style.plus(value))),
            });
            edits.collect()
        };
        // If the original shows only where its copy lies too, moving it is the smaller fix.
        let mut itself =
            Lead::fitted((Some(Fault::Position), site.head, cause), 0.0, shift_knobs(start), moving.clone());
        let write = move |values: &[f64]| {
            vec![Edit::replace(at, format!("{space}{}", edited_text(&program, original, &moving(values))))]
        };
        let mut moved = Lead::fitted(absence(at), 0.0, shift_knobs(start), write);
        let changed = move |values: &[f64]| {
            (0..3).filter(|&i| values[i] != start[i]).map(|i| 1.0 + 0.4 * bits(values[i])).sum::<f64>()
        };
        moved.price = std::sync::Arc::new(move |values| 9.5 + changed(values));
        itself.price = std::sync::Arc::new(move |values| 6.0 + changed(values));
        moved.cousins = vec![itself];
        let least = self.scene.state.lineup.resolution_mm();
        moved.rule = Some(std::sync::Arc::new(move |values| (0..3).any(|i| (values[i] - start[i]).abs() > least)));
        let shifts = evenly(self.runs(site), 2).flat_map(|run| shifts_into(gaps, &self.bounds_of(run), &run.frame));
        moved.hints = shifts.map(|shift| (0..3).map(|axis| start[axis] + shift[axis]).collect()).collect();
        moved.pushes = shift_pushes();
        leads.push(moved);
        leads
    }

    fn unused_modules(&self, gaps: &[Gap]) -> Vec<Lead> {
        let unused = self.sites.iter().filter_map(|site| match &site.statement.kind {
            StatementKind::Module { name, parameters, .. } if site.parent.is_none() => Some((name, parameters)),
            _ => None,
        });
        let unused =
            unused.filter(|(name, _)| !self.sites.iter().any(|site| site.name() == &***name && self.is_live(site)));
        let lasts = self.sites.iter().rev().filter(|site| site.list.is_some() && !self.runs(site).is_empty());
        let lasts = lasts.unique_by(|site| site.list).take(12).collect_vec();
        let mut leads = Vec::new();
        for ((name, parameters), last) in iproduct!(unused.take(6).collect_vec(), lasts) {
            let (style, (at, space)) = (self.style, after_statement(self.program, last.statement.span, self.style));
            // A parameter with no default is likeliest to get the variable of its own name.
            let needed = parameters.iter().filter(|parameter| parameter.default.is_none());
            let call = style.call(name, needed.map(|parameter| style.named(&parameter.name, &parameter.name)));
            let write = move |values: &[f64]| {
                let place =
                    if values == [0.0; 3] { String::new() } else { format!("translate({}) ", style.vector(values)) };
                vec![Edit::replace(at, format!("{space}{place}{call};"))]
            };
            leads.push(Lead::fixed(absence(at), 4.0, write(&[0.0; 3])));
            let mut moved = Lead::fitted(absence(at), 6.0, shift_knobs([0.0; 3]), write);
            let frame = self.runs(last)[0].frame;
            moved.hints = shifts_into(gaps, &std::iter::once(frame.column(3).xyz()).collect(), &frame);
            leads.push(moved);
        }
        leads
    }
}
