//! Evaluates operators, variables and the other plain expressions.

use std::rc::Rc;

use cadreview_geometry::Span;
use cadreview_task::Code;

use super::{Closure, FrameId, Function, Interpreter, Run};
use crate::ast::{Argument, Expr, ExprKind, Name, Operator};
use crate::messages::MessageKind;
use crate::value::{Range, Value, operators, to_index};

impl<'p> Interpreter<'p> {
    /// Numbers and variables are over half of all expressions, so they are handled without a call.
    #[inline(always)]
    pub(super) fn value(&mut self, expr: &'p Expr, frame: FrameId) -> Run<Value> {
        match &expr.kind {
            ExprKind::Number(number) => Ok(Value::from(*number)),
            ExprKind::Variable(name) => Ok(self.variable(name, frame, Some(&expr.span))),
            _ => self.compound(expr, frame),
        }
    }

    pub(super) fn variable(&mut self, name: &Name, frame: FrameId, warn_at: Option<&Span>) -> Value {
        self.effects += u64::from(name.symbol.is_special());
        if let Some(value) = self.variables.get(frame, name.symbol) {
            return value.clone();
        }
        if let Some(&at) = warn_at {
            self.warn(at, format_args!("unknown variable `{name}`"));
        }
        Value::Undef
    }

    #[inline]
    pub(super) fn holds(&mut self, condition: &'p Expr, frame: FrameId) -> Run<bool> {
        Ok(self.value(condition, frame)?.is_true())
    }

    fn compound(&mut self, expr: &'p Expr, frame: FrameId) -> Run<Value> {
        Ok(match &expr.kind {
            ExprKind::Undef => Value::Undef,
            ExprKind::Bool(value) => Value::from(*value),
            ExprKind::String(text) => {
                self.spend(text.len() / 16, expr.span)?;
                Value::from(&**text)
            }
            ExprKind::Parenthesized(inner) => return self.value(inner, frame),
            ExprKind::Not(operand) => Value::from(!self.holds(operand, frame)?),
            ExprKind::Negate(operand) => match self.value(operand, frame)? {
                Value::Number(number) => Value::from(-number.get()),
                other => return self.negate(&other, expr.span),
            },
            ExprKind::Binary { operator: Operator::And, left, right, .. } => {
                Value::from(self.holds(left, frame)? && self.holds(right, frame)?)
            }
            ExprKind::Binary { operator: Operator::Or, left, right, .. } => {
                Value::from(self.holds(left, frame)? || self.holds(right, frame)?)
            }
            ExprKind::Binary { operator, at, left, right } => {
                match (self.value(left, frame)?, self.value(right, frame)?) {
                    (Value::Number(left), Value::Number(right)) => {
                        operators::on_numbers(*operator, left.get(), right.get())
                    }
                    (left, right) => return self.binary(*operator, &left, &right, *at),
                }
            }
            ExprKind::Index { of, index } => match (self.value(of, frame)?, self.value(index, frame)?) {
                (Value::List(list), Value::Number(position)) => {
                    to_index(position.get()).and_then(|position| list.get(position)).cloned().unwrap_or_default()
                }
                (of, position) => return self.index(&of, &position, expr.span),
            },
            ExprKind::Member { of, name } => operators::member(&self.value(of, frame)?, name).unwrap_or_default(),
            ExprKind::Vector(elements) => return self.list(elements, frame, expr.span),
            ExprKind::Range { start, step, end } => return self.range(start, step.as_deref(), end, frame),
            ExprKind::Lambda { parameters, body } => {
                self.variables.pin(frame);
                self.closures.push(Closure { literal: expr, function: Function { parameters, body, frame } });
                Value::Function(self.closures.len() - 1)
            }
            ExprKind::Number(_) | ExprKind::Variable(_) => return self.value(expr, frame),
            ExprKind::Conditional { .. }
            | ExprKind::Call { .. }
            | ExprKind::Let { .. }
            | ExprKind::Assert { .. }
            | ExprKind::Echo { .. } => return self.follow_tail(expr, frame),
            // The parser allows these only in lists, which do not ask for their value.
            ExprKind::For { .. } | ExprKind::ForLoop { .. } | ExprKind::If { .. } | ExprKind::Each(_) => Value::Undef,
        })
    }

    #[inline(never)]
    fn negate(&mut self, value: &Value, at: Span) -> Run<Value> {
        self.spend(value.weight(), at)?;
        Ok(operators::negate(value).unwrap_or_else(|| {
            self.warn(at, format_args!("cannot negate {}", value.type_name()));
            Value::Undef
        }))
    }

    #[inline(never)]
    fn binary(&mut self, operator: Operator, left: &Value, right: &Value, at: Span) -> Run<Value> {
        self.spend(operators::cost(operator, left, right), at)?;
        if let (Operator::Multiply, rows @ [Value::List(_), ..]) = (operator, left.items()) {
            // Each row takes a pass over the right side. That needs time but no memory.
            self.steps += (rows.len() * right.weight() / 32) as u64;
            self.step(at)?;
        }
        Ok(operators::binary(operator, left, right).unwrap_or_else(|| {
            let (sign, left, right) = (operator.text(), left.type_name(), right.type_name());
            self.warn(at, format_args!("`{sign}` is not defined for these values: {left} and {right}"));
            Value::Undef
        }))
    }

    #[inline(never)]
    fn index(&mut self, of: &Value, position: &Value, at: Span) -> Run<Value> {
        if matches!(of, Value::String(text) if text.char_count != text.len()) {
            self.spend(of.weight(), at)?;
        }
        Ok(position.number().and_then(|position| operators::index(of, position)).unwrap_or_default())
    }

    #[inline(never)]
    fn range(&mut self, start: &'p Expr, step: Option<&'p Expr>, end: &'p Expr, frame: FrameId) -> Run<Value> {
        let Some(first) = self.value(start, frame)?.number() else { return Ok(Value::Undef) };
        let Some(last) = self.value(end, frame)?.number() else { return Ok(Value::Undef) };
        let range = match step.map(|step| self.value(step, frame)).transpose()? {
            Some(Value::Number(step)) => Range { start: first, step: step.get(), end: last },
            Some(_) => return Ok(Value::Undef),
            None if last < first => {
                self.warn(start.span, "this range ends below its start, so the two are swapped");
                Range { start: last, step: 1.0, end: first }
            }
            None => Range { start: first, step: 1.0, end: last },
        };
        Ok(Value::Range(Rc::new(range)))
    }

    /// Opens a frame in which each binding sees those before it. Of two with one name, the first counts.
    pub(super) fn open_let(&mut self, bindings: &'p [Argument], parent: FrameId) -> Run<FrameId> {
        let (frame, mark) = (self.variables.open(parent), self.variables.mark());
        self.steps += bindings.len() as u64 / 2;
        for binding in bindings {
            let value = self.value(&binding.value, frame)?;
            let is_taken = |name: &&Name| match name.symbol {
                name if name.is_special() => self.variables.specials_since(mark).any(|earlier| earlier == name),
                name => self.variables.has(frame, name),
            };
            match binding.name.as_ref().filter(|name| !is_taken(name)) {
                Some(name) => self.variables.set(frame, name.symbol, value),
                None => self.warn(binding.span, "this binding is ignored, as its name is missing or repeated"),
            }
        }
        Ok(frame)
    }

    #[inline(never)]
    pub(super) fn echo(&mut self, arguments: &'p [Argument], frame: FrameId, at: Span) -> Run<()> {
        self.effects += 1;
        let values = arguments.iter().map(|it| self.value(&it.value, frame)).collect::<Run<Vec<_>>>()?;
        if !self.messages.full {
            let text = self.print(at, |printer| {
                printer.joined(["", ", ", ""], arguments.iter().zip(&values), |printer, (argument, value)| {
                    printer.label(argument.name.as_ref())?;
                    printer.value(value)
                })
            })?;
            self.messages.push(MessageKind::Echo, text);
        }
        Ok(())
    }

    /// The message is worked out only on failure: libraries build thousands that are never shown.
    #[inline(never)]
    pub(super) fn assert(&mut self, arguments: &'p [Argument], frame: FrameId, at: Span) -> Run<()> {
        let (mut condition, mut message, mut position) = (None, None, 0);
        for argument in arguments {
            match (argument.name.as_deref(), position) {
                (Some("condition"), _) | (None, 0) => condition = Some(&argument.value),
                (Some("message"), _) | (None, 1) => message = Some(&argument.value),
                _ => {}
            }
            position += usize::from(argument.name.is_none());
        }
        if condition.map_or(Ok(false), |condition| self.holds(condition, frame))? {
            return Ok(());
        }
        let mut cause = format!("assert({}) failed", condition.map(|it| self.quote(it.span)).unwrap_or_default());
        if let Some(message) = message.map(|it| self.value(it, frame)).transpose()?.filter(|it| !it.is_undef()) {
            cause += &format!(": {:.2000}", self.print(at, |printer| printer.bare(&message))?.trim());
        }
        Err(self.stop(Code::Evaluation, at, cause))
    }
}
