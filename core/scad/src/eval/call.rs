//! Calls functions, and gives parameters their values.

use std::rc::Rc;

use cadreview_geometry::Span;

use smallvec::SmallVec;

use super::matching::{in_table_order, matched, names_a_special};
use super::scope::Home;
use super::{FrameId, Function, Interpreter, Run, Stopped};
use crate::ast::{Argument, Expr, ExprKind, Name, Parameter};
use crate::builtin::{self, Builtin};
use crate::limits;
use crate::name::Symbol;
use crate::value::{Items, List, Value};

/// Evaluated arguments, by parameter. Of two with one name, the last counts.
pub type Bindings = SmallVec<(Symbol, Value), 6>;

/// Shorter lists are as quick to copy as to extend.
const LONG_LIST: usize = 16;

enum Callee<'p> {
    Function(&'p [Parameter], &'p Expr, Home),
    Builtin(&'static Builtin),
    Unknown,
}

/// The frames that a chain of tail calls has opened and not yet released.
struct Tail {
    frame: FrameId,
    /// How many frames from `frame` outwards are ours.
    owned: usize,
    calls: usize,
}

impl<'p> Interpreter<'p> {
    /// Evaluates the expressions that end in another one. Looping over these makes tail calls free of stack.
    pub(super) fn follow_tail(&mut self, mut expr: &'p Expr, frame: FrameId) -> Run<Value> {
        let mark = self.variables.mark();
        let mut tail = Tail { frame, owned: 0, calls: 0 };
        let value = loop {
            expr = match &expr.kind {
                ExprKind::Parenthesized(inner) => inner,
                ExprKind::Conditional { condition, then, otherwise } => {
                    if self.holds(condition, tail.frame)? {
                        then
                    } else {
                        otherwise
                    }
                }
                ExprKind::Let { bindings, body } => {
                    tail.frame = self.open_let(bindings, tail.frame)?;
                    tail.owned += 1;
                    body
                }
                ExprKind::Assert { arguments, body } => {
                    self.assert(arguments, tail.frame, expr.span)?;
                    let Some(body) = body else { break Value::Undef };
                    body
                }
                ExprKind::Echo { arguments, body } => {
                    self.echo(arguments, tail.frame, expr.span)?;
                    let Some(body) = body else { break Value::Undef };
                    body
                }
                ExprKind::Call { function, arguments } => match self.callee(function, tail.frame)? {
                    Callee::Function(parameters, body, home) => {
                        self.enter(parameters, home, arguments, &mut tail, function.span)?;
                        body
                    }
                    Callee::Builtin(builtin) => {
                        break self.call_builtin(builtin, arguments, tail.frame, function.span)?;
                    }
                    Callee::Unknown => {
                        self.warn(function.span, format_args!("unknown function `{}`", self.quote(function.span)));
                        break Value::Undef;
                    }
                },
                _ => break self.value(expr, tail.frame)?,
            };
        };
        self.leave(&mut tail);
        self.variables.restore(mark);
        Ok(value)
    }

    #[inline]
    fn leave(&mut self, tail: &mut Tail) {
        for _ in 0..std::mem::take(&mut tail.owned) {
            tail.frame = self.variables.release(tail.frame);
        }
    }

    #[inline]
    fn callee(&mut self, function: &'p Expr, frame: FrameId) -> Run<Callee<'p>> {
        let index = if let ExprKind::Variable(name) = &function.kind {
            let name = name.symbol;
            match self.variables.may_hold_function(name).then(|| self.variables.get(frame, name)).flatten() {
                // OpenSCAD refuses to call a special variable.
                Some(Value::Function(index)) if !name.is_special() => *index,
                _ if !self.redefines_builtins
                    && let Some(builtin) = builtin::function(name) =>
                {
                    return Ok(Callee::Builtin(builtin));
                }
                _ => {
                    return Ok(match self.definition(name, frame, |scope| &scope.functions) {
                        Some((parameters, body, home)) => Callee::Function(parameters, body, home),
                        None => builtin::function(name).map_or(Callee::Unknown, Callee::Builtin),
                    });
                }
            }
        } else {
            let Value::Function(index) = self.value(function, frame)? else { return Ok(Callee::Unknown) };
            index
        };
        let Function { parameters, body, frame } = self.closures[index].function;
        Ok(Callee::Function(parameters, body, Home::Frame(frame)))
    }

    #[cold]
    pub(super) fn too_deep(&self, at: Span) -> Stopped {
        self.limit(at, format_args!("`{}` is nested too deeply; is its recursion endless?", self.quote(at)))
    }

    /// Replaces the frames of `tail` with that of the function being called.
    #[inline(never)]
    fn enter(
        &mut self,
        parameters: &'p [Parameter],
        home: Home,
        arguments: &'p [Argument],
        tail: &mut Tail,
        at: Span,
    ) -> Run<()> {
        self.step(at)?;
        tail.calls += 1;
        if tail.calls > limits::REPEATS + 1 {
            let cause = format!(
                "`{}` has not returned after {} calls; is its recursion endless?",
                self.quote(at),
                limits::REPEATS
            );
            return Err(self.limit(at, cause));
        } else if self.stack_is_full() {
            return Err(self.too_deep(at));
        }
        let (parent, owned) = match home {
            Home::Frame(frame) => (frame, 1),
            Home::Library(file) => (self.open_library(file)?, 2),
        };
        let frame = self.variables.open(parent);
        let mut accumulator = None;
        self.bind(parameters, arguments, tail.frame, frame, (tail.calls > 1).then_some(&mut accumulator))?;
        self.leave(tail);
        if let Some((name, list, more)) = accumulator {
            let joined = self.append(list, more, at)?;
            self.variables.set(frame, name, joined);
        }
        (tail.frame, tail.owned) = (frame, owned);
        Ok(())
    }

    /// Sets the parameters in `frame`. One that extends a long list may be left to the caller in `accumulator`.
    #[inline]
    pub(super) fn bind(
        &mut self,
        parameters: &'p [Parameter],
        arguments: &'p [Argument],
        caller: FrameId,
        frame: FrameId,
        mut accumulator: Option<&mut Option<(Symbol, Rc<List>, Items)>>,
    ) -> Run<()> {
        if names_a_special(arguments) || parameters.iter().any(|it| it.name.symbol.is_special()) {
            return self.bind_in_order(parameters, arguments, caller, frame);
        }
        for (name, expr) in matched(parameters.iter().map(|it| &it.name), arguments) {
            let mut value = Value::Undef;
            if let Some(slot) = &mut accumulator {
                slot.take_if(|earlier| earlier.0 == name.symbol);
            }
            if let Some(slot @ None) = accumulator.as_deref_mut()
                && let Some((list, more)) = self.appending(expr, caller)?
            {
                *slot = Some((name.symbol, list, more));
            } else {
                value = self.value(expr, caller)?;
            }
            self.variables.set(frame, name.symbol, value);
        }
        for parameter in parameters {
            if !self.variables.has(frame, parameter.name.symbol) {
                self.set_default(parameter, frame)?;
            }
        }
        Ok(())
    }

    /// A special variable takes effect as soon as it is set, so here the order matters: defaults come first.
    #[inline(never)]
    fn bind_in_order(
        &mut self,
        parameters: &'p [Parameter],
        arguments: &'p [Argument],
        caller: FrameId,
        frame: FrameId,
    ) -> Run<()> {
        self.spend_on_ordering(parameters.len(), arguments)?;
        let given = in_table_order(matched(parameters.iter().map(|it| &it.name), arguments));
        for parameter in parameters {
            let name = parameter.name.symbol;
            if name.is_special() || given.iter().all(|it| it.name.symbol != name) {
                self.set_default(parameter, frame)?;
            }
        }
        for argument in given {
            let value = self.value(argument.value, caller)?;
            self.variables.set(frame, argument.name.symbol, value);
        }
        Ok(())
    }

    fn spend_on_ordering(&mut self, parameters: usize, arguments: &[Argument]) -> Run<()> {
        arguments
            .first()
            .map_or(Ok(()), |first| self.spend((parameters + arguments.len()) * arguments.len() / 4, first.span))
    }

    /// Defaults are evaluated where the function or module is defined, so they see no other parameter.
    #[inline]
    fn set_default(&mut self, Parameter { name, default }: &'p Parameter, frame: FrameId) -> Run<()> {
        let outside = self.variables.frame(frame).parent;
        let value = default.as_ref().map_or(Ok(Value::Undef), |default| self.value(default, outside))?;
        self.variables.set(frame, name.symbol, value);
        Ok(())
    }

    /// The two parts of `concat(list, ...)` or `[each list, ...]`. Joined after the caller's frame is gone,
    /// they need no copy, which keeps the usual way of building a list by tail recursion linear.
    #[inline(never)]
    fn appending(&mut self, expr: &'p Expr, frame: FrameId) -> Run<Option<(Rc<List>, Items)>> {
        let long_list = |this: &Self, expr: &Expr| match &expr.kind {
            ExprKind::Variable(name) if !name.symbol.is_special() => match this.variables.get(frame, name.symbol)? {
                Value::List(list) if list.len() >= LONG_LIST => Some(Rc::clone(list)),
                _ => None,
            },
            _ => None,
        };
        let mut more = Items::new();
        if let ExprKind::Vector(elements) = &expr.kind
            && let [Expr { kind: ExprKind::Each(first), .. }, rest @ ..] = &elements[..]
            && let Some(list) = long_list(self, first)
        {
            rest.iter().try_for_each(|element| self.element(element, frame, &mut more))?;
            self.unfinished_elements -= more.len();
            return Ok(Some((list, more)));
        }
        if let ExprKind::Call { function, arguments } = &expr.kind
            && matches!(&function.kind, ExprKind::Variable(name) if name.symbol == const { Symbol::of("concat") })
            && let [first, rest @ ..] = &arguments[..]
            && let Some(list) = long_list(self, &first.value)
            && let Callee::Builtin(concat) = self.callee(function, frame)?
        {
            more.extend(self.call_builtin(concat, rest, frame, function.span)?.items().iter().cloned());
            return Ok(Some((list, more)));
        }
        Ok(None)
    }

    /// Evaluates the arguments of a built-in, and sets the special variables among them.
    pub(super) fn bindings(&mut self, parameters: &[Name], arguments: &'p [Argument], frame: FrameId) -> Run<Bindings> {
        let (mut bindings, mut given) = (Bindings::new(), matched(parameters.iter(), arguments));
        if !names_a_special(arguments) {
            given.try_for_each(|(name, expr)| {
                self.value(expr, frame).map(|value| bindings.push((name.symbol, value)))
            })?;
            return Ok(bindings);
        }
        self.spend_on_ordering(0, arguments)?;
        for argument in in_table_order(given) {
            let (name, value) = (argument.name.symbol, self.value(argument.value, frame)?);
            if name.is_special() {
                self.variables.set_special(name, value.clone());
            }
            bindings.push((name, value));
        }
        Ok(bindings)
    }

    #[inline(never)]
    fn call_builtin(&mut self, builtin: &Builtin, arguments: &'p [Argument], frame: FrameId, at: Span) -> Run<Value> {
        let result = match (builtin, arguments) {
            (Builtin::IsUndef, [Argument { value: Expr { kind: ExprKind::Variable(name), .. }, .. }]) => {
                Some(Value::from(self.variable(name, frame, None).is_undef()))
            }
            (Builtin::IsUndef, [only]) => Some(Value::from(self.value(&only.value, frame)?.is_undef())),
            (Builtin::Test(test), [only]) => Some(Value::from(test(&self.value(&only.value, frame)?))),
            (Builtin::Math(apply), [only]) => self.value(&only.value, frame)?.number().map(apply).map(Value::from),

            (Builtin::IsUndef | Builtin::Test(_) | Builtin::Math(_), _) => None,
            (Builtin::Quick(apply), _) => self.with_values(arguments, frame, |_, values| Ok(apply(values)))?,
            (Builtin::Counted(apply), _) => {
                self.with_values(arguments, frame, |this, values| apply(this, values, at))?
            }
            (Builtin::Named(apply), _) => {
                let bindings = self.bindings(&[], arguments, frame)?;
                Some(apply(self, &builtin::Arguments { bindings, at })?)
            }
        };
        let Some(value) = result else {
            self.warn(at, format_args!("`{}` cannot use these arguments", self.quote(at)));
            return Ok(Value::Undef);
        };
        self.within_depth(value, at)
    }

    /// Up to three values stay on the stack.
    #[inline]
    fn with_values(
        &mut self,
        arguments: &'p [Argument],
        frame: FrameId,
        apply: impl FnOnce(&mut Self, &[Value]) -> Run<Option<Value>>,
    ) -> Run<Option<Value>> {
        let (mut few, mut many) = ([const { Value::Undef }; 3], Vec::new());
        let values = few.get_mut(..arguments.len()).unwrap_or_else(|| {
            many.resize(arguments.len(), Value::Undef);
            &mut many
        });
        for (value, argument) in values.iter_mut().zip(arguments) {
            *value = self.value(&argument.value, frame)?;
        }
        apply(self, values)
    }
}
