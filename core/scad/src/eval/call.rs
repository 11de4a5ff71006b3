//! Calls functions, and matches arguments to parameters.

use std::rc::Rc;

use cadreview_geometry::Span;
use cadreview_task::Error;
use smallvec::SmallVec;

use super::scope::Home;
use super::{FrameId, Function, Interpreter, Run};
use crate::ast::{Argument, Expr, ExprKind, Parameter};
use crate::builtin::{self, Builtin};
use crate::limits;
use crate::name::Symbol;
use crate::value::{Items, List, Value};

/// Evaluated arguments, by parameter. Of two with one name, the last counts.
pub type Bindings = SmallVec<[(Symbol, Value); 6]>;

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
        let Function { parameters, body, frame } = self.closures[index as usize].function;
        Ok(Callee::Function(parameters, body, Home::Frame(frame)))
    }

    #[cold]
    pub(super) fn too_deep(&self, at: Span) -> Box<Error> {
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
        let mut specials = Vec::new();
        let mut accumulator = None;
        for (name, expr) in matched(parameters.iter().map(|it| it.name.symbol), arguments) {
            if name.is_special() {
                specials.push((name, self.value(expr, tail.frame)?));
                continue;
            }
            accumulator.take_if(|(earlier, _)| *earlier == name);
            let may_accumulate = tail.calls > 1 && accumulator.is_none();
            if may_accumulate && let Some(parts) = self.appending(expr, tail.frame)? {
                accumulator = Some((name, parts));
            } else {
                let value = self.value(expr, tail.frame)?;
                self.variables.set(frame, name, value);
            }
        }
        self.leave(tail);
        if let Some((name, (list, more))) = accumulator {
            let joined = self.append(list, more, at)?;
            self.variables.set(frame, name, joined);
        }
        self.complete(parameters, specials, frame, parent)?;
        (tail.frame, tail.owned) = (frame, owned);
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

    /// Gives defaults to the parameters that `frame` lacks, then sets the special variables `given`.
    /// Defaults are evaluated where the function or module is defined, so they see no other parameter.
    #[inline]
    pub(super) fn complete(
        &mut self,
        parameters: &'p [Parameter],
        given: Vec<(Symbol, Value)>,
        frame: FrameId,
        parent: FrameId,
    ) -> Run<()> {
        for Parameter { name, default } in parameters {
            if !self.variables.has(frame, name.symbol) && given.iter().all(|it| it.0 != name.symbol) {
                let value = default.as_ref().map_or(Ok(Value::Undef), |default| self.value(default, parent))?;
                self.variables.set(frame, name.symbol, value);
            }
        }
        given.into_iter().for_each(|(name, value)| self.variables.set(frame, name, value));
        Ok(())
    }

    pub(super) fn bindings(
        &mut self,
        parameters: impl Iterator<Item = Symbol>,
        arguments: &'p [Argument],
        frame: FrameId,
    ) -> Run<Bindings> {
        let mut bindings = Bindings::new();
        for (name, expr) in matched(parameters, arguments) {
            bindings.push((name, self.value(expr, frame)?));
        }
        Ok(bindings)
    }

    #[inline(never)]
    fn call_builtin(&mut self, builtin: &Builtin, arguments: &'p [Argument], frame: FrameId, at: Span) -> Run<Value> {
        let result = match (builtin, arguments) {
            (Builtin::IsUndef, [Argument { value: Expr { kind: ExprKind::Variable(name), .. }, .. }]) => {
                Some(Value::Bool(self.variable(name, frame, None).is_undef()))
            }
            (Builtin::IsUndef, [only]) => Some(Value::Bool(self.value(&only.value, frame)?.is_undef())),
            (Builtin::Test(test), [only]) => Some(Value::Bool(test(&self.value(&only.value, frame)?))),
            (Builtin::Math(apply), [only]) => self.value(&only.value, frame)?.number().map(apply).map(Value::Number),
            (Builtin::Quick(apply), [only]) => apply(&[self.value(&only.value, frame)?]),
            (Builtin::IsUndef | Builtin::Test(_) | Builtin::Math(_), _) => None,
            (Builtin::Quick(apply), _) => apply(&self.values(arguments, frame)?),
            (Builtin::Counted(apply), _) => {
                let values = self.values(arguments, frame)?;
                apply(self, &values, at)?
            }
            (Builtin::Named(apply), _) => {
                let bindings = self.bindings([].into_iter(), arguments, frame)?;
                Some(apply(self, &builtin::Arguments { bindings, at })?)
            }
        };
        let Some(value) = result else {
            self.warn(at, format_args!("`{}` cannot use these arguments", self.quote(at)));
            return Ok(Value::Undef);
        };
        self.within_depth(value, at)
    }

    fn values(&mut self, arguments: &'p [Argument], frame: FrameId) -> Run<Items> {
        let mut values = Items::with_capacity(arguments.len());
        for argument in arguments {
            values.push(self.value(&argument.value, frame)?);
        }
        Ok(values)
    }
}

/// Unnamed arguments take the parameters in order, whatever is named between them. A name that is
/// no parameter still becomes a variable.
fn matched(
    mut parameters: impl Iterator<Item = Symbol>,
    arguments: &[Argument],
) -> impl Iterator<Item = (Symbol, &Expr)> {
    arguments.iter().filter_map(move |it| {
        Some((it.name.as_ref().map(|name| name.symbol).or_else(|| parameters.next())?, &it.value))
    })
}
