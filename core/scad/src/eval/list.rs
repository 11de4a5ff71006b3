//! Builds lists, and runs the loops that comprehensions and `for` statements share.

use std::rc::Rc;

use cadreview_geometry::Span;

use super::{FrameId, Interpreter, Run};
use crate::ast::{Argument, Expr, ExprKind};
use crate::limits;
use crate::value::{Items, List, Range, Value};

/// The innermost part of a `for`, run in the frame that holds the loop's variables.
type Pass<'a, 'p> = &'a mut dyn FnMut(&mut Interpreter<'p>, FrameId) -> Run<()>;

/// Where a range is used, which decides what happens if it is very long. OpenSCAD skips such a range and
/// carries on. We do the same for a step of zero, but a runaway range that leaves a hole in the model is an error.
#[derive(Clone, Copy, PartialEq)]
pub enum LongRange {
    InList,
    InStatement,
    /// Skipping it cannot change the model's shape.
    Harmless,
}

impl<'p> Interpreter<'p> {
    #[inline(never)]
    pub(super) fn list(&mut self, elements: &'p [Expr], frame: FrameId, at: Span) -> Run<Value> {
        let (mut items, unfinished) = (Items::with_capacity(elements.len()), self.unfinished_elements);
        for element in elements {
            self.element(element, frame, &mut items)?;
        }
        self.unfinished_elements = unfinished;
        self.spend(items.len(), at)?;
        self.within_depth(items.into(), at)
    }

    #[inline]
    pub(super) fn within_depth(&self, value: Value, at: Span) -> Run<Value> {
        match &value {
            Value::List(list) if list.depth() > limits::LIST_DEPTH => {
                Err(self.limit(at, format_args!("lists are nested more than {} deep", limits::LIST_DEPTH)))
            }
            _ => Ok(value),
        }
    }

    /// `list` and then `more`, without a copy if nothing else holds `list`.
    pub(super) fn append(&mut self, mut list: Rc<List>, more: Items, at: Span) -> Run<Value> {
        let (length, added) = (list.len() + more.len(), more.len());
        let joined = match Rc::get_mut(&mut list) {
            Some(unique) if length <= limits::ELEMENTS => {
                self.spend(added, at)?;
                unique.extend(more);
                Value::List(list)
            }
            _ => {
                self.spend(length, at)?;
                list.iter().cloned().chain(more).collect()
            }
        };
        self.within_depth(joined, at)
    }

    #[inline(always)]
    pub(super) fn element(&mut self, expr: &'p Expr, frame: FrameId, items: &mut Items) -> Run<()> {
        if expr.is_generator() {
            return self.generate(expr, frame, items);
        }
        items.push(self.value(expr, frame)?);
        self.unfinished_elements += 1;
        Ok(())
    }

    fn generate(&mut self, expr: &'p Expr, frame: FrameId, items: &mut Items) -> Run<()> {
        let mark = self.variables.mark();
        match &expr.kind {
            ExprKind::Parenthesized(inner) => self.generate(inner, frame, items)?,
            ExprKind::Let { bindings, body } => {
                let inner = self.open_let(bindings, frame)?;
                self.generate(body, inner, items)?;
                self.variables.release(inner);
            }
            ExprKind::If { condition, then, otherwise } => {
                if let Some(chosen) = if self.holds(condition, frame)? { Some(then) } else { otherwise.as_ref() } {
                    self.element(chosen, frame, items)?;
                }
            }
            ExprKind::For { bindings, body } => {
                self.for_loop(bindings, frame, LongRange::InList, &mut |this, inner| this.element(body, inner, items))?;
            }
            ExprKind::ForLoop { start, condition, step, body } => {
                let inner = self.open_let(start, frame)?;
                let mut passes = 0;
                while self.holds(condition, inner)? {
                    self.element(body, inner, items)?;
                    self.advance_loop(step, inner, expr.span)?;
                    passes += 1;
                    if passes > limits::REPEATS {
                        return Err(self.limit(
                            expr.span,
                            format_args!("this loop has not ended after {} passes", limits::REPEATS),
                        ));
                    }
                }
                self.variables.release(inner);
            }
            ExprKind::Each(inner) => {
                let mut values = Items::new();
                self.element(inner, frame, &mut values)?;
                self.unfinished_elements -= values.len();
                for value in &values {
                    self.for_each(value, expr.span, LongRange::InList, |this, item| {
                        items.push(item);
                        this.unfinished_elements += 1;
                        Ok(())
                    })?;
                    self.within_length(items, expr.span)?;
                }
            }
            _ => {}
        }
        self.variables.restore(mark);
        self.within_length(items, expr.span)
    }

    fn within_length(&self, items: &Items, at: Span) -> Run<()> {
        if items.len() > limits::ELEMENTS {
            return Err(self.limit(at, format_args!("this list has more than {} elements", limits::ELEMENTS)));
        }
        Ok(())
    }

    /// The third part of a C-style `for`. As in OpenSCAD, it cannot change special variables.
    fn advance_loop(&mut self, step: &'p [Argument], frame: FrameId, at: Span) -> Run<()> {
        let mark = self.variables.mark();
        let next = self.open_let(step, frame)?;
        self.variables.restore(mark);
        for name in step.iter().filter_map(|it| it.name.as_ref()).filter(|name| !name.symbol.is_special()) {
            let value = self.variable(name, next, None);
            self.variables.set(frame, name.symbol, value);
        }
        self.variables.release(next);
        self.step(at)
    }

    /// Runs `pass` for each combination of the bindings' values.
    pub(super) fn for_loop(
        &mut self,
        bindings: &'p [Argument],
        frame: FrameId,
        long: LongRange,
        pass: Pass<'_, 'p>,
    ) -> Run<()> {
        let Some((binding, rest)) = bindings.split_first() else { return pass(self, frame) };
        if self.stack_is_full() {
            return Err(self.too_deep(binding.span));
        }
        let values = self.value(&binding.value, frame)?;
        let (inner, mark) = (self.variables.open(frame), self.variables.mark());
        self.for_each(&values, binding.value.span, long, |this, value| {
            if let Some(name) = &binding.name {
                this.variables.set(inner, name.symbol, value);
            }
            if rest.is_empty() { pass(this, inner) } else { this.for_loop(rest, inner, long, pass) }?;
            this.variables.restore(mark);
            Ok(())
        })?;
        self.variables.release(inner);
        Ok(())
    }

    #[inline]
    pub(super) fn for_each(
        &mut self,
        values: &Value,
        at: Span,
        long: LongRange,
        mut visit: impl FnMut(&mut Self, Value) -> Run<()>,
    ) -> Run<()> {
        let mut counted = |this: &mut Self, value| this.step(at).and_then(|()| visit(this, value));
        match values {
            Value::Undef => Ok(()),
            Value::List(list) => list.iter().try_for_each(|item| counted(self, item.clone())),
            Value::String(text) => text.chars().try_for_each(|character| counted(self, character.into())),
            Value::Range(range) => {
                self.range_values(**range, long, at)?.try_for_each(|number| counted(self, number.into()))
            }
            single => counted(self, single.clone()),
        }
    }

    pub fn range_values(&mut self, range: Range, long: LongRange, at: Span) -> Run<impl Iterator<Item = f64> + use<>> {
        let count = range.count();
        let is_skipped = count >= if long == LongRange::InList { limits::REPEATS } else { limits::STATEMENT_RANGE };
        if is_skipped {
            let shown = self.print(at, |printer| printer.value(&Value::Range(Rc::new(range))))?;
            if count >= limits::REPEATS && range.step != 0.0 && long != LongRange::Harmless {
                return Err(self.limit(
                    at,
                    format_args!("the range {shown} is endless or has {} values or more", limits::REPEATS),
                ));
            }
            self.warn(at, format_args!("the range {shown} has too many values and is skipped, as in OpenSCAD"));
        }
        Ok(range.values().take(if is_skipped { 0 } else { count }))
    }
}
