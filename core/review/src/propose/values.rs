//! A wrong number, a wrong sign, a forgotten half or the wrong variable.

use std::sync::Arc;

use cadreview_geometry::Span;
use cadreview_scad::ast::{ExprKind, Operator};
use cadreview_scad::{MessageKind, Program};
use cadreview_task::Deadline;
use itertools::Itertools;

use super::Proposer;
use crate::edit::{Edit, edited, text_of};
use crate::lead::{Cause, Fault, Knob, Lead};
use crate::numbers::{bits, spelled};
use crate::operands::{Operand, Sign, number_in, operands};
use crate::sites::{Site, assigned};

/// The variables that an expression could have used, waiting to be asked for their values.
#[derive(Clone)]
pub struct Scope {
    program: Program,
    deadline: Deadline,
    at: Span,
    names: Vec<String>,
}

impl Scope {
    /// The expression's own value and each variable's, the first time that it is evaluated. Only numbers count.
    pub fn values(&self) -> (Option<f64>, Vec<(&str, f64)>) {
        const TAG: &str = "\"value of\", ";
        let own = text_of(&self.program, self.at);
        let echoes =
            [own].into_iter().chain(self.names.iter().map(String::as_str)).map(|name| format!("echo({TAG}{name})"));
        let asking = [Edit::replace(self.at, format!("({} {own})", echoes.format(" ")))];
        let messages =
            edited(&self.program, &asking).and_then(|program| program.evaluate(self.deadline)).map(|run| run.messages);
        let messages = messages.unwrap_or_default().into_iter().filter(|message| message.kind == MessageKind::Echo);
        let mut values = messages.filter_map(|message| Some(message.text.strip_prefix(TAG)?.parse::<f64>().ok()));
        let own = values.next().flatten();
        (own, self.names.iter().zip(values).filter_map(|(name, value)| Some((&**name, value?))).collect())
    }

    /// A variable that is set and never used is the likeliest one to have been meant.
    pub fn price(&self, name: &str) -> f64 {
        let words = self.program.source(self.at.file).text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let unused = words.filter(|word| *word == name).count() < 2;
        5.0 + (self.names.len() as f64).log2() * if unused { 0.2 } else { 0.9 }
    }
}

/// Writes `value` in place of a literal, by changing the sign before it if need be.
pub fn literal_edits(span: Span, sign: Sign, old: f64, value: f64) -> Vec<Edit> {
    if let (Sign::Divides(division), 1.0) = (sign, value) {
        return if old == 1.0 { Vec::new() } else { vec![Edit::replace(division, "")] };
    }
    let is_negated_zero = value == 0.0 && old != 0.0 && matches!(sign, Sign::Minus(_));
    let flip = (value < 0.0 || is_negated_zero).then(|| sign.flipped(span));
    flip.into_iter()
        .chain(((value.abs() - old).abs() > 1e-12).then(|| Edit::replace(span, spelled(value.abs()))))
        .collect()
}

impl Proposer<'_> {
    pub(super) fn scope(&self, site: &Site, at: Span) -> Scope {
        let globals =
            self.sites.iter().filter(|site| site.parent.is_none()).filter_map(|site| assigned(site.statement));
        // A top-level assignment sees only those before it.
        let globals = globals.take_while(|name| site.parent.is_some() || assigned(site.statement) != Some(name));
        let names = site.locals.iter().rev().copied().chain(globals).filter(|name| !name.starts_with('$')).unique();
        let names = names.filter(|name| *name != text_of(self.program, at)).take(120).map(str::to_owned).collect();
        Scope { program: self.program.clone(), deadline: self.scene.workshop.deadline, at, names }
    }

    /// A lead that turns the operand smoothly.
    pub(super) fn knob(&self, site: &Site, operand: &Operand) -> Option<Lead> {
        match operand.expr.kind {
            _ if operand.decides => None,
            ExprKind::Number(old) => Some(self.literal(site, operand, old)),
            ExprKind::Variable(_) | ExprKind::Index { .. } | ExprKind::Member { .. } | ExprKind::Call { .. } => {
                Some(self.factor(site, operand))
            }
            ExprKind::Parenthesized(_) if !operand.expr.is_generator() => Some(self.factor(site, operand)),
            _ => None,
        }
    }

    pub(super) fn literal(&self, site: &Site, operand: &Operand, old: f64) -> Lead {
        let (span, sign, fault) = (operand.expr.span, operand.sign, super::fault_of(site));
        let stands_alone = std::ptr::eq(operand.expr, operand.focus);
        let is_size = stands_alone
            && old > 0.0
            && (fault == Some(Fault::Constant) || fault == Some(Fault::Size) && !site.name().starts_with("poly"));
        let least =
            if fault == Some(Fault::Size) && !site.name().starts_with("poly") { -4.0 * old } else { f64::NEG_INFINITY };
        let knob = if is_size { Knob::size(old) } else { Knob { least, ..Knob::free(old) } };
        let mut lead = Lead::fitted(super::blame(site, operand), 0.0, vec![knob], move |values| {
            literal_edits(span, sign, old, values[0])
        });
        let is_factor = matches!(sign, Sign::Divides(_) | Sign::Multiplies);
        let base = 4.5 + if is_factor { 3.0 } else { 0.0 } + if fault.is_none() { 1.5 } else { 0.0 };
        let program = self.program.clone();
        lead.price = Arc::new(move |values| {
            let value = values[0];
            if value.abs() == old {
                return base - 1.0;
            }
            // Authors repeat their numbers, and a slip seldom changes one by much more than half.
            let uses = |number: f64| {
                let words =
                    program.source(span.file).text.split(|c: char| !c.is_alphanumeric() && c != '.' && c != '_');
                words.filter(|word| word.parse() == Ok(number)).count()
            };
            let familiarity = f64::from(uses(value.abs()) > 0) - f64::from(uses(old) > 1);
            let ratio = if old > 0.0 && value != 0.0 { (value.abs() / old).log2().abs() } else { 1.0 };
            let vanishes = if is_size && value == 0.0 { 6.0 } else { 0.0 };
            base + bits(value) - 0.5 * bits(old) - familiarity
                + (ratio - 1.1).clamp(0.0, 2.0)
                + 2.0 * f64::from(value < 0.0)
                + vanishes
        });
        lead.pushes = vec![vec![1.0], vec![-1.0]];
        lead
    }

    fn factor(&self, site: &Site, operand: &Operand) -> Lead {
        let (span, sign, blame) = (operand.expr.span, operand.sign, super::blame(site, operand));
        let needs_brackets = matches!(sign, Sign::Divides(_));
        let suffixed = move |suffix: &str| match needs_brackets {
            true => vec![Edit::before(span, "("), Edit::after(span, format!("{suffix})"))],
            false => vec![Edit::after(span, suffix)],
        };
        let times = move |values: &[f64]| {
            if values[0] == 1.0 { Vec::new() } else { suffixed(&format!("*{}", spelled(values[0]))) }
        };
        let mut lead = Lead::fitted(blame.clone(), 15.0, vec![Knob::free(1.0)], times);
        lead.price = Arc::new(|values| if values[0] == 1.0 { 5.0 } else { 16.0 + bits(values[0]) });
        // Beyond this it throws a part out of sight, and is no slip.
        lead.rule = Some(Arc::new(|values| values[0].abs() < 30.0));
        let scope = matches!(operand.expr.kind, ExprKind::Variable(_)).then(|| self.scope(site, span));
        let unusual = if blame.0.is_none_or(|fault| fault == Fault::Constant) { 2.0 } else { 0.0 };
        lead.spellings = Some(Arc::new(move || {
            let spelling = |factor, bits: f64, edits| (factor, Lead::fixed(blame.clone(), bits + unusual, edits));
            let mut all = vec![
                spelling(-1.0, 3.5, vec![sign.flipped(span)]),
                spelling(if needs_brackets { 2.0 } else { 0.5 }, 3.5, vec![Edit::after(span, "/2")]),
                spelling(2.0, 8.0, suffixed("*2")),
            ];
            if let Some((scope, (Some(own), others))) = scope.as_ref().map(|scope| (scope, scope.values())) {
                let others = others.into_iter().map(|(name, value)| (scope.price(name), name, value));
                let others = others.sorted_by(|a, b| a.0.total_cmp(&b.0));
                all.extend(
                    others.map(|(bits, name, value)| spelling(value / own, bits, vec![Edit::replace(span, name)])),
                );
            }
            all
        }));
        lead
    }

    /// The numbers that other statements have in the same role. A part that slides into another leaves no edge to follow.
    pub(super) fn familiar_numbers(&self, site: &Site) -> Vec<Lead> {
        let peers = self.sites.iter().filter(|other| other.name() == site.name()).flat_map(operands).collect_vec();
        let mut leads = Vec::new();
        for operand in operands(site).iter().filter(|operand| !operand.decides) {
            let Some(own) = number_in(operand.focus) else { continue };
            let (ExprKind::Number(old), same_role) =
                (&operand.expr.kind, peers.iter().filter(|peer| peer.role == operand.role))
            else {
                continue;
            };
            let others = same_role.filter_map(|peer| number_in(peer.focus)).filter(|other| *other != own);
            let nearest = others.sorted_by(|a, b| (a - own).abs().total_cmp(&(b - own).abs())).dedup().take(4);
            let (knob, sign) = (self.literal(site, operand, *old), own.signum());
            leads.extend(nearest.map(|value| knob.at(&[sign * value])));
        }
        leads
    }

    /// A term added to each argument that has no number of its own to turn.
    pub(super) fn offsets(&self, site: &Site) -> Vec<Lead> {
        let is_open = |operand: &Operand| {
            let is_sum = |operator| {
                matches!(operator, Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide)
            };
            let takes_a_term = match operand.focus.kind {
                ExprKind::Binary { operator, .. } => is_sum(operator),
                ExprKind::Variable(_) | ExprKind::Negate(_) | ExprKind::Index { .. } | ExprKind::Parenthesized(_) => {
                    true
                }
                _ => false,
            };
            takes_a_term && !operand.decides && !matches!(operand.expr.kind, ExprKind::Number(_))
        };
        let offset = |operand: Operand| {
            let (span, style) = (operand.focus.span, self.style);
            let plus = move |values: &[f64]| {
                (values[0] != 0.0).then(|| Edit::after(span, style.plus(values[0]))).into_iter().collect()
            };
            let mut lead = Lead::fitted(
                super::blame(site, &operand),
                12.0,
                vec![Knob { magnitude: 1.0, ..Knob::free(0.0) }],
                plus,
            );
            lead.pushes = vec![vec![1.0], vec![-1.0]];
            if let ExprKind::Variable(_) = operand.focus.kind {
                lead.spellings = Some(Self::variables_for(
                    self.scope(site, span),
                    super::blame(site, &operand),
                    move |own, name, value| (value - own, vec![Edit::replace(span, name)]),
                ));
            }
            lead
        };
        operands(site).into_iter().filter(is_open).unique_by(|operand| operand.focus.span).map(offset).collect()
    }

    /// `spell` takes the value at the scope's place and a variable's name and value. It gives the knob's value and the edits.
    pub(super) fn variables_for(
        scope: Scope,
        blame: (Option<Fault>, Span, Cause),
        spell: impl Fn(f64, &str, f64) -> (f64, Vec<Edit>) + Send + Sync + 'static,
    ) -> crate::lead::Spellings {
        Arc::new(move || {
            let (own, others) = scope.values();
            let spelling = |(name, value)| {
                let (knob, edits) = spell(own.unwrap_or_default(), name, value);
                (knob, Lead::fixed(blame.clone(), scope.price(name), edits))
            };
            others.into_iter().map(spelling).collect()
        })
    }
}
