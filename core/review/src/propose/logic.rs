//! A wrong count, range, condition or boolean operation.

use cadreview_geometry::Span;
use cadreview_scad::ast::{ExprKind, Operator, StatementKind};
use itertools::Itertools;

use super::Proposer;
use crate::edit::{Edit, text_of};
use crate::lead::{Cause, Fault, Lead};
use crate::operands::Operand;
use crate::parts::parts;
use crate::sites::Site;

const MOST_COUNTS: usize = 30;

fn rivals(operator: Operator) -> &'static [&'static str] {
    match operator {
        Operator::Less => &[">", "<=", ">="],
        Operator::Greater => &["<", ">=", "<="],
        Operator::LessOrEqual => &["<", ">="],
        Operator::GreaterOrEqual => &[">", "<="],
        Operator::Equal => &["!="],
        Operator::NotEqual => &["=="],
        Operator::And => &["||"],
        Operator::Or => &["&&"],
        _ => &[],
    }
}

/// Whole numbers near `old`, and round ones from half to twice it.
fn other_counts(old: f64) -> Vec<f64> {
    let near = [-1.0, 1.0, -2.0, 2.0].map(|step| old + step);
    let strides = [1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 100.0, 1000.0];
    let stride = strides.into_iter().find(|stride| 1.8 * old / stride < MOST_COUNTS as f64).unwrap_or(old);
    let wide = ((old / 2.0 / stride) as u32..=(old * 2.3 / stride) as u32).map(|n| f64::from(n) * stride);
    let turns = [180.0, 359.0, 360.0, 45.0, 72.0].into_iter().filter(|turn| (old / 2.0..old * 2.4).contains(turn));
    let fractions = [0.5, 0.25, 0.1, 0.2, 1.5].into_iter().filter(|_| old <= 2.0);
    let all = near.into_iter().chain(wide).chain(turns).chain(fractions);
    all.filter(|&count| count >= 0.0 && count != old).unique_by(|count| count.to_bits()).collect()
}

impl Proposer<'_> {
    /// Changes of the operand that work in jumps.
    pub(super) fn decisions(&self, site: &Site, operand: &Operand) -> Vec<Lead> {
        let span = operand.expr.span;
        let change = |bits: f64, edit: Edit| Lead::fixed(super::blame(site, operand), bits, vec![edit]);
        let is_condition =
            matches!(&site.statement.kind, StatementKind::If { condition, .. } if condition.span == span);
        match &operand.expr.kind {
            ExprKind::Binary { operator, at, .. } => (0..)
                .zip(rivals(*operator))
                .map(|(n, rival)| change(2.0 + f64::from(n), Edit::replace(*at, *rival)))
                .collect(),
            ExprKind::Not(inner) => vec![change(1.5, Edit::replace(Span { end: inner.span.start, ..span }, ""))],
            ExprKind::Bool(old) => {
                let mut lead = change(5.0, Edit::replace(span, (!old).to_string()));
                lead.fault = lead.fault.map(|fault| if fault == Fault::Size { Fault::Position } else { fault });
                vec![lead]
            }
            ExprKind::Variable(_) | ExprKind::Call { .. } if is_condition => vec![change(6.0, Edit::before(span, "!"))],
            ExprKind::Number(old) if self.counts(site, operand, *old) => {
                let knob = self.literal(site, operand, *old);
                let count = |count: f64| {
                    Lead::fixed(super::blame(site, operand), (knob.price)(&[count]) - 1.0, (knob.write)(&[count]))
                };
                other_counts(*old).into_iter().map(count).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether the number decides how many parts there are, or which.
    fn counts(&self, site: &Site, operand: &Operand, old: f64) -> bool {
        if operand.role.contains('$') {
            return old <= 12.0 && operand.role.contains("$fn");
        }
        if operand.decides || super::fault_of(site) == Some(Fault::Logic) {
            return true;
        }
        let is_passed_on = matches!(super::fault_of(site), None | Some(Fault::Constant));
        let tree = |value: f64| {
            self.scene.workshop.variant(self.program, &[Edit::replace(operand.expr.span, value.to_string())])
        };
        let differs = |value: f64| {
            tree(value).is_some_and(|(_, root)| {
                node_count(&root) != node_count(&self.scene.state.root) && !parts(&root).is_empty()
            })
        };
        is_passed_on
            && old.fract() == 0.0
            && (differs((old * 1.5).ceil() + f64::from(old == 0.0)) || old <= 2.0 && differs(0.0))
    }

    pub(super) fn other_operation(&self, site: &Site) -> Vec<Lead> {
        const OPERATIONS: [&str; 4] = ["union", "difference", "intersection", "hull"];
        if !OPERATIONS.contains(&site.name()) {
            return Vec::new();
        }
        let focus = Span { end: site.head.start + site.name().len() as u32, ..site.head };
        let blame = (Some(Fault::Logic), site.head, Cause::Value { role: "the operation".into(), focus });
        let others = OPERATIONS.into_iter().filter(|other| *other != text_of(self.program, focus) && *other != "hull");
        others.map(|other| Lead::fixed(blame.clone(), 9.0, vec![Edit::replace(focus, other)])).collect()
    }
}

fn node_count(node: &cadreview_geometry::Node) -> usize {
    1 + node.children.iter().map(node_count).sum::<usize>()
}
