//! The places in a statement's expressions where a slip of the hand can hide.

use cadreview_geometry::Span;
use cadreview_scad::ast::{Argument, Expr, ExprKind, Operator, StatementKind};

use crate::edit::Edit;
use crate::sites::Site;

/// Arguments that never hold a length or an angle.
const NOT_MEASURES: [&str; 9] =
    ["convexity", "slices", "faces", "triangles", "paths", "font", "text", "center", "halign"];

/// What stands before an operand.
#[derive(Clone, Copy)]
pub enum Sign {
    Bare,
    Minus(Span),
    Added(Span),
    Subtracted(Span),
    /// It is the divisor, and this is the text from the dividend's end to its own.
    Divides(Span),
    Multiplies,
}

#[derive(Clone)]
pub struct Operand<'p> {
    pub expr: &'p Expr,
    pub sign: Sign,
    /// The argument, or the element of one, that it is part of.
    pub focus: &'p Expr,
    /// The focus in words, as in "the x of `translate`".
    pub role: String,
    /// Whether it helps to choose or count, so that a slight change does nothing.
    pub decides: bool,
}

impl Sign {
    /// The edit that gives the operand at `span` the other sign.
    pub fn flipped(self, span: Span) -> Edit {
        match self {
            Sign::Minus(at) => Edit::replace(at, ""),
            Sign::Added(at) => Edit::replace(at, "-"),
            Sign::Subtracted(at) => Edit::replace(at, "+"),
            _ => Edit::before(span, "-"),
        }
    }
}

/// Every number, name, condition and bracketed term of the site's own expressions.
pub fn operands<'p>(site: &Site<'p>) -> Vec<Operand<'p>> {
    let mut found = Vec::new();
    let mut begin = |expr: &'p Expr, role: String, decides: bool| {
        gather(Operand { expr, sign: Sign::Bare, focus: expr, role, decides }, &mut found);
    };
    match &site.statement.kind {
        StatementKind::Assign { name, value } => begin(value, format!("`{name}`"), name.starts_with('$')),
        StatementKind::Function { name, body, .. } => begin(body, format!("the function `{name}`"), false),
        StatementKind::If { condition, .. } => begin(condition, "the condition".into(), true),
        StatementKind::Module { name, parameters, .. } => {
            for (parameter, default) in parameters.iter().filter_map(|p| Some((&p.name, p.default.as_ref()?))) {
                begin(default, format!("the default `{parameter}` of `{name}`"), parameter.starts_with('$'));
            }
        }
        StatementKind::Call(call) if !matches!(&*call.name, "echo" | "assert" | "color" | "render" | "children") => {
            for (n, Argument { name, value, .. }) in call.arguments.iter().enumerate() {
                let role = match (name, &*call.name) {
                    (Some(name), "for" | "intersection_for") => format!("the range of `{name}`"),
                    (Some(name), called) => format!("`{name}` of `{called}`"),
                    (None, called) if n == 0 && matches!(value.kind, ExprKind::Vector(_)) => format!("`{called}`"),
                    (None, called) if call.arguments.len() == 1 => format!("the argument of `{called}`"),
                    (None, called) => format!("argument {} of `{called}`", n + 1),
                };
                let name = name.as_deref().unwrap_or_default();
                if !NOT_MEASURES.contains(&name) || matches!(value.kind, ExprKind::Bool(_)) {
                    begin(value, role, name.starts_with('$'));
                }
            }
        }
        _ => {}
    }
    found
}

fn gather<'p>(here: Operand<'p>, found: &mut Vec<Operand<'p>>) {
    let inner = |expr: &'p Expr, sign: Sign| Operand { expr, sign, ..here.clone() };
    let bare = |expr: &'p Expr| inner(expr, Sign::Bare);
    let deciding = |expr: &'p Expr| Operand { decides: true, ..bare(expr) };
    let values = |arguments: &'p [Argument]| arguments.iter().map(|argument| bare(&argument.value));
    let inside: Vec<Operand> = match &here.expr.kind {
        ExprKind::Negate(operand) => {
            let minus = Span { end: here.expr.span.start + 1, ..here.expr.span };
            return gather(inner(operand, Sign::Minus(minus)), found);
        }
        ExprKind::Binary { operator, at, left, right } => match operator {
            Operator::Add => vec![bare(left), inner(right, Sign::Added(*at))],
            Operator::Subtract => vec![bare(left), inner(right, Sign::Subtracted(*at))],
            Operator::Multiply => vec![inner(left, here.sign), inner(right, Sign::Multiplies)],
            Operator::Divide => {
                vec![inner(left, here.sign), inner(right, Sign::Divides(Span { start: left.span.end, ..right.span }))]
            }
            Operator::Modulo | Operator::Power => vec![bare(left), deciding(right)],
            _ => vec![deciding(left), deciding(right)],
        },
        ExprKind::Vector(items) => {
            let is_focus = std::ptr::eq(here.expr, here.focus);
            let item = |(n, item): (usize, &'p Expr)| match (is_focus, items.len()) {
                (false, _) => bare(item),
                (true, 2 | 3) if !matches!(item.kind, ExprKind::Vector(_)) => {
                    Operand { focus: item, role: format!("the {} of {}", ["x", "y", "z"][n], here.role), ..bare(item) }
                }
                _ => Operand { focus: item, role: format!("item {} of {}", n + 1, here.role), ..bare(item) },
            };
            items.iter().enumerate().map(item).collect()
        }
        ExprKind::Range { start, step, end } => [start, end].into_iter().chain(step).map(|limit| bare(limit)).collect(),
        ExprKind::Parenthesized(body) | ExprKind::Each(body) | ExprKind::Lambda { body, .. } => vec![bare(body)],
        ExprKind::Not(body) => vec![deciding(body)],
        ExprKind::Index { index, .. } => vec![deciding(index)],
        ExprKind::Conditional { condition, then, otherwise } => vec![deciding(condition), bare(then), bare(otherwise)],
        ExprKind::If { condition, then, otherwise } => {
            [deciding(condition), bare(then)].into_iter().chain(otherwise.as_deref().map(bare)).collect()
        }
        ExprKind::Call { arguments, .. } => values(arguments).collect(),
        ExprKind::Let { bindings, body } | ExprKind::For { bindings, body } => {
            values(bindings).chain([bare(body)]).collect()
        }
        _ => Vec::new(),
    };
    found.push(here);
    inside.into_iter().for_each(|operand| gather(operand, found));
}

/// The value of a literal, with its sign.
pub fn number_in(expr: &Expr) -> Option<f64> {
    match &expr.kind {
        ExprKind::Number(value) => Some(*value),
        ExprKind::Negate(inner) => number_in(inner).map(|value| -value),
        _ => None,
    }
}
