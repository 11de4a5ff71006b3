//! Errors of the paper's eight types, each made by one edit.

use cadreview_geometry::Span;
use cadreview_review::code::{
    Edit, Operand, Sign, Site, Style, after_statement, assigned, deletion, edited, edited_text, operands, roundest,
    sites, spelled, text_of,
};
use cadreview_review::{Fault, Mistake};
use cadreview_samples::chance::Chance;
use cadreview_scad::Program;
use cadreview_scad::ast::{ExprKind, Operator, StatementKind};
use fastrand::Rng;
use itertools::Itertools;

const SHAPES: [&str; 3] = ["cube", "cylinder", "sphere"];
const SIZED: [&str; 8] = ["cube", "cylinder", "sphere", "square", "circle", "linear_extrude", "scale", "offset"];
/// In bytes: nobody forgets a statement longer than this.
const LONGEST_BLOCK: usize = 450;

struct Slips<'a> {
    program: &'a Program,
    sites: Vec<Site<'a>>,
    /// The model's longest side.
    extent: f64,
    rng: &'a mut Rng,
}

/// The program with one more error. Those that it had are kept track of; `None` if it would touch one of them.
pub fn spoil(
    (program, earlier): (&Program, &[Mistake]),
    fault: Fault,
    extent: f64,
    rng: &mut Rng,
) -> Option<(Program, Vec<Mistake>)> {
    let (fault, edit) = Slips { program, sites: sites(program), extent, rng }.one(fault)?;
    let (Span { start, end, .. }, text) = (edit.span, text_of(program, edit.span).to_owned());
    let new_end = start + edit.text.len() as u32;
    let moved = earlier.iter().cloned().map(|mut mistake| {
        let span = &mut mistake.undo.span;
        if span.start > end {
            (span.start, span.end) = (span.start + new_end - end, span.end + new_end - end);
        } else if span.end >= start {
            return None;
        }
        Some(mistake)
    });
    let own = Mistake { fault, undo: Edit::replace(Span { end: new_end, ..edit.span }, text) };
    Some((edited(program, &[edit]).ok()?, moved.chain([Some(own)]).collect::<Option<_>>()?))
}

impl<'a> Slips<'a> {
    fn one(&mut self, fault: Fault) -> Option<(Option<Fault>, Edit)> {
        let calls = |names: &'static [&str]| move |site: &Site| names.contains(&site.name());
        let edit = match fault {
            Fault::Primitive => self.other_shape(),
            Fault::Size | Fault::Position if self.rng.chance(0.06) => {
                let is_module = |site: &Site| matches!(site.statement.kind, StatementKind::Module { .. });
                let heads =
                    self.sites.iter().filter(|site| is_module(site)).map(|site| text_of(self.program, site.head));
                let heads = heads.collect_vec();
                let is_own =
                    |site: &Site| heads.iter().any(|head| head.starts_with(&format!("module {}(", site.name())));
                return Some((None, self.value(is_own, Fault::Size)?));
            }
            Fault::Size => self.value(calls(&SIZED), fault),
            Fault::Position if self.rng.chance(0.12) => self.without(calls(&["translate"])),
            Fault::Position => self.value(calls(&["translate"]), fault),
            Fault::Rotation => match self.rng.usize(..10) {
                0..4 => self.value(calls(&["rotate"]), fault),
                4..6 => self.without(calls(&["rotate"])),
                _ => self.turned(),
            },
            Fault::Constant => {
                let is_constant = |site: &Site| site.parent.is_none() && assigned(site.statement).is_some();
                self.value(is_constant, fault)
            }
            Fault::Logic => self.logic(),
            Fault::MissingBlock => self.block().map(|site| deletion(self.program, self.sites[site].statement.span)),
            Fault::RedundantBlock => self.copy(),
        };
        Some((Some(fault), edit?))
    }

    fn site(&mut self, is_fit: impl Fn(&Site) -> bool) -> Option<usize> {
        let fit = self.sites.iter().positions(|site| site.head.file == 0 && is_fit(site)).collect_vec();
        self.rng.choice(fit)
    }

    fn operand(&mut self, of: impl Fn(&Site) -> bool, is_fit: impl Fn(&Operand) -> bool) -> Option<Operand<'a>> {
        let all = self.sites.iter().filter(|site| site.head.file == 0 && of(site)).flat_map(operands);
        self.rng.choice(all.filter(|operand| !operand.role.contains('$') && is_fit(operand)).collect_vec())
    }

    fn length(&mut self) -> f64 {
        self.extent * self.rng.scale(0.03, 0.3)
    }

    fn number(&mut self, old: f64, fault: Fault) -> String {
        let sign = self.rng.pick(&[-1.0, 1.0]);
        let new = match fault {
            Fault::Rotation => old + sign * self.rng.pick(&[10.0, 15.0, 20.0, 30.0, 45.0, 45.0, 60.0, 90.0, 90.0]),
            Fault::Position => old + sign * self.length(),
            Fault::Logic if old < 15.0 => old + self.rng.pick(&[-2.0, -1.0, -1.0, 1.0, 1.0, 2.0]),
            _ => old * self.rng.scale(1.2, 2.2).powf(sign),
        };
        let is_whole = old.fract() == 0.0 && (new.abs() > 1.5 || fault == Fault::Logic);
        spelled(if is_whole { new.abs().round() } else { roundest(new.abs(), new.abs() / 30.0) })
    }

    /// Another number, the other sign, a half forgotten, or another variable.
    fn value(&mut self, of: impl Fn(&Site) -> bool, fault: Fault) -> Option<Edit> {
        let globals =
            self.sites.iter().filter(|site| site.parent.is_none()).filter_map(|site| assigned(site.statement));
        let globals = globals.filter(|name| !name.starts_with('$')).collect_vec();
        let operand = self.operand(of, |operand| match &operand.expr.kind {
            ExprKind::Variable(name) => fault != Fault::Constant && globals.contains(&&**name),
            kind => matches!(kind, ExprKind::Number(_)),
        })?;
        let span = operand.expr.span;
        Some(match (&operand.expr.kind, operand.sign) {
            (_, Sign::Minus(_) | Sign::Subtracted(_)) if self.rng.chance(0.45) => operand.sign.flipped(span),
            (_, Sign::Added(_)) if self.rng.chance(0.1) => operand.sign.flipped(span),
            (ExprKind::Number(2.0), Sign::Divides(half)) if self.rng.chance(0.85) => Edit::replace(half, ""),
            (&ExprKind::Number(old), _) => Edit::replace(span, self.number(old, fault)),
            _ => Edit::replace(span, self.rng.choice(globals)?),
        })
    }

    fn without(&mut self, is_fit: impl Fn(&Site) -> bool) -> Option<Edit> {
        let site = self.site(is_fit).map(|site| &self.sites[site])?;
        Some(Edit::replace(Span { end: site.call()?.child.span.start, ..site.head }, ""))
    }

    fn turned(&mut self) -> Option<Edit> {
        let anywhere = self.rng.chance(0.15);
        let site = self.site(|site| SHAPES.contains(&site.name()) || anywhere && site.call().is_some())?;
        let mut angles = ["0".to_owned(), "0".to_owned(), self.number(0.0, Fault::Rotation)];
        self.rng.shuffle(&mut angles);
        Some(Edit::before(self.sites[site].statement.span, format!("rotate([{}]) ", angles.join(", "))))
    }

    fn other_shape(&mut self) -> Option<Edit> {
        let site = self.site(|site| SHAPES.contains(&site.name())).map(|site| &self.sites[site])?;
        let (call, text) = (site.call()?, |span: Span| text_of(self.program, span));
        let named =
            |names: &[&str]| call.arguments.iter().find(|it| it.name.as_deref().is_some_and(|it| names.contains(&it)));
        let first = &call.arguments.first()?.value;
        let (width, height) = match &first.kind {
            ExprKind::Vector(sides) => (sides.first()?, sides.last()?),
            _ => [&["d", "r", "d1", "r1"][..], &["h"]].map(|names| named(names).map_or(first, |it| &it.value)).into(),
        };
        let (width, height) = (text(width.span), text(height.span));
        let center = named(&["center"]).map(|it| format!(", {}", text(it.span))).unwrap_or_default();
        let across = if site.name() == "cube" || self.rng.chance(0.3) { "d" } else { "r" };
        let shapes = [
            (3.0, format!("cube([{width}, {width}, {height}]{center})")),
            (3.0, format!("cylinder(h = {height}, {across} = {width}{center})")),
            (1.2, format!("sphere({across} = {width})")),
        ];
        let others = shapes.into_iter().filter(|shape| !shape.1.starts_with(site.name())).collect_vec();
        Some(Edit::replace(site.head, self.rng.weighted(&others)))
    }

    fn logic(&mut self) -> Option<Edit> {
        use Operator::*;
        let decides = |site: &Site| site.name() == "for" || matches!(site.statement.kind, StatementKind::If { .. });
        let operand = self.operand(decides, |operand| match operand.expr.kind {
            ExprKind::Binary { operator, .. } => operator.precedence() <= Less.precedence(),
            ExprKind::Variable(_) => operand.decides && std::ptr::eq(operand.expr, operand.focus),
            ref kind => matches!(kind, ExprKind::Number(_)),
        })?;
        Some(match operand.expr.kind {
            ExprKind::Number(old) => Edit::replace(operand.expr.span, self.number(old, Fault::Logic)),
            ExprKind::Binary { operator, at, .. } => {
                let kin: &[Operator] = match operator {
                    And | Or => &[And, Or],
                    Equal | NotEqual => &[Equal, NotEqual],
                    _ => &[Less, LessOrEqual, Greater, GreaterOrEqual],
                };
                Edit::replace(at, self.rng.choice(kin.iter().filter(|it| **it != operator).collect_vec())?.text())
            }
            _ => Edit::before(operand.expr.span, "!"),
        })
    }

    fn block(&mut self) -> Option<usize> {
        let is_block = |site: &Site| site.list.is_some() && site.call().is_some();
        let lists = self.sites.iter().filter(|site| is_block(site)).map(|site| site.list).counts();
        self.site(|site| is_block(site) && lists[&site.list] > 1 && site.statement.span.range().len() < LONGEST_BLOCK)
    }

    /// A block once more, somewhere else.
    fn copy(&mut self) -> Option<Edit> {
        let site = self.block()?;
        let (head, whole) = (self.sites[site].head, self.sites[site].statement.span);
        let text = match self.value(|site| site.head == head && site.name() == "translate", Fault::Position) {
            Some(edit) => edited_text(self.program, whole, &[edit]),
            None => {
                let mut shift = [0.0, self.length() * f64::from(self.rng.i8(-1..=1)), self.length()];
                self.rng.shuffle(&mut shift);
                let shift = shift.map(|x| spelled(roundest(x, x.abs() / 15.0))).join(", ");
                format!("translate([{shift}]) {}", text_of(self.program, whole))
            }
        };
        let (at, space) = after_statement(self.program, whole, Style::of(&self.program.source(0).text));
        Some(match self.rng.bool() {
            true => Edit::replace(at, format!("{space}{text}")),
            false => Edit::before(whole, format!("{text}{space}")),
        })
    }
}
