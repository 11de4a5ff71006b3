//! Writes values and expressions as `echo` and `str` do.

use std::fmt::{self, Write};

use super::Value;
use crate::ast::{Argument, Expr, ExprKind, Name};
use crate::eval::Closure;
use crate::limits;

const SIGNIFICANT_DIGITS: i32 = 6;

/// Writing fails once the text is longer than a string may be.
pub struct Printer<'a> {
    pub text: String,
    /// A measure of the time taken.
    pub pieces: u64,
    closures: &'a [Closure<'a>],
}

impl Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.push_str(text);
        self.pieces += 1;
        if self.text.len() > limits::STRING_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

impl<'a> Printer<'a> {
    pub fn new(closures: &'a [Closure<'a>]) -> Self {
        Self { text: String::new(), pieces: 0, closures }
    }

    /// As `str` shows a value: a string has no quotes unless it is in a list.
    pub fn bare(&mut self, value: &Value) -> fmt::Result {
        match value {
            Value::String(text) => self.write_str(text),
            _ => self.value(value),
        }
    }

    pub fn value(&mut self, value: &Value) -> fmt::Result {
        match value {
            Value::Undef => self.write_str("undef"),
            Value::Bool(_) => write!(self, "{}", value.is_true()),
            Value::Number(number) => self.number(number.get()),
            Value::String(text) => write!(self, "\"{}\"", &***text),
            Value::List(list) => self.joined(["[", ", ", "]"], list.iter(), Self::value),
            Value::Range(range) => self.joined(["[", " : ", "]"], range.parts(), Self::number),
            Value::Function(index) => self.expr(self.closures[*index].literal),
        }
    }

    pub fn joined<T>(
        &mut self,
        [open, between, close]: [&str; 3],
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        self.write_str(open)?;
        for (n, item) in items.into_iter().enumerate() {
            self.write_str(if n == 0 { "" } else { between })?;
            write(self, item)?;
        }
        self.write_str(close)
    }

    pub fn label(&mut self, name: Option<&Name>) -> fmt::Result {
        name.map_or(Ok(()), |name| write!(self, "{name} = "))
    }

    fn number(&mut self, number: f64) -> fmt::Result {
        if number.is_nan() {
            return self.write_str("nan");
        } else if number.is_infinite() {
            return write!(self, "{number}");
        } else if number.fract() == 0.0 && number.abs() < 1e6 {
            return write!(self, "{}", number as i32);
        }
        // Rust rounds an exact half to even and OpenSCAD away from zero, so take more digits and round here.
        let long = format!("{:.24e}", number.abs());
        let (mantissa, exponent) = long.split_once('e').ok_or(fmt::Error)?;
        let mut exponent: i32 = exponent.parse().map_err(|_| fmt::Error)?;
        let leading = mantissa.chars().filter_map(|digit| digit.to_digit(10)).take(SIGNIFICANT_DIGITS as usize + 1);
        let mut digits = (leading.fold(0, |sum, digit| 10 * sum + digit) + 5) / 10;
        if digits == 10_u32.pow(SIGNIFICANT_DIGITS as u32) {
            (digits, exponent) = (digits / 10, exponent + 1);
        }
        let scaled = |by: i32| f64::from(digits).copysign(number) / 10_f64.powi(SIGNIFICANT_DIGITS - 1 - by);
        if exponent.abs() < SIGNIFICANT_DIGITS {
            write!(self, "{}", scaled(exponent))
        } else {
            write!(self, "{}e{exponent:+}", scaled(0))
        }
    }

    fn arguments(&mut self, open: &str, arguments: &[Argument], close: &str) -> fmt::Result {
        self.joined([open, ", ", close], arguments, |printer, argument| {
            printer.label(argument.name.as_ref())?;
            printer.expr(&argument.value)
        })
    }

    fn between(&mut self, before: &str, expr: &Expr, after: &str) -> fmt::Result {
        self.write_str(before)?;
        self.expr(expr)?;
        self.write_str(after)
    }

    fn expr(&mut self, expr: &Expr) -> fmt::Result {
        match &expr.kind {
            ExprKind::Undef => self.value(&Value::Undef),
            ExprKind::Bool(value) => self.value(&Value::from(*value)),
            ExprKind::Number(number) => self.number(*number),
            ExprKind::String(text) => {
                let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("\t", "\\t"), ("\n", "\\n"), ("\r", "\\r")];
                write!(self, "\"{}\"", escapes.iter().fold(text.to_string(), |text, (from, to)| text.replace(from, to)))
            }
            ExprKind::Variable(name) => self.write_str(name),
            ExprKind::Parenthesized(inner) => self.expr(inner),
            ExprKind::Negate(operand) => self.between("-", operand, ""),
            ExprKind::Not(operand) => self.between("!", operand, ""),
            ExprKind::Binary { operator, left, right, .. } => {
                self.joined(["(", &format!(" {} ", operator.text()), ")"], [&**left, right], Self::expr)
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.between("(", condition, " ? ")?;
                self.joined(["", " : ", ")"], [&**then, otherwise], Self::expr)
            }
            ExprKind::Vector(elements) => self.joined(["[", ", ", "]"], elements, Self::expr),
            ExprKind::Range { start, step, end } => self.joined(
                ["[", " : ", "]"],
                [Some(&**start), step.as_deref(), Some(end)].into_iter().flatten(),
                Self::expr,
            ),
            ExprKind::Index { of, index } => self.joined(["", "[", "]"], [&**of, index], Self::expr),
            ExprKind::Member { of, name } => self.between("", of, &format!(".{name}")),
            ExprKind::Call { function, arguments } => {
                match function.kind {
                    ExprKind::Variable(_) => self.expr(function)?,
                    _ => self.between("(", function, ")")?,
                }
                self.arguments("(", arguments, ")")
            }
            ExprKind::Lambda { parameters, body } => {
                self.joined(["function(", ", ", ") "], parameters, |printer, parameter| {
                    printer.write_str(&parameter.name)?;
                    parameter.default.as_ref().map_or(Ok(()), |default| printer.between(" = ", default, ""))
                })?;
                self.expr(body)
            }
            ExprKind::Let { bindings, body } => {
                self.arguments("let(", bindings, ") ")?;
                if body.is_generator() { self.between("(", body, ")") } else { self.expr(body) }
            }
            ExprKind::Assert { arguments, body } | ExprKind::Echo { arguments, body } => {
                self.arguments(
                    if matches!(expr.kind, ExprKind::Echo { .. }) { "echo(" } else { "assert(" },
                    arguments,
                    ")",
                )?;
                body.as_ref().map_or(Ok(()), |body| self.between(" ", body, ""))
            }
            ExprKind::For { bindings, body } => {
                bindings.chunks(1).try_for_each(|binding| self.arguments("for(", binding, ") ("))?;
                self.between("", body, &")".repeat(bindings.len()))
            }
            ExprKind::ForLoop { start, condition, step, body } => {
                self.arguments("for(", start, ";")?;
                self.expr(condition)?;
                self.arguments(";", step, ") ")?;
                self.expr(body)
            }
            ExprKind::If { condition, then, otherwise } => {
                self.joined(["if(", ") (", ")"], [&**condition, then], Self::expr)?;
                otherwise.as_ref().map_or(Ok(()), |otherwise| self.between(" else (", otherwise, ")"))
            }
            ExprKind::Each(inner) => self.between("each (", inner, ")"),
        }
    }
}
