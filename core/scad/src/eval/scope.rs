//! Sorts the statements of a file or of braces into assignments, definitions and calls, following includes.

use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::slice;

use cadreview_geometry::Span;
use rustc_hash::FxHashMap;

use super::{FrameId, Interpreter, Run};
use crate::ast::{Call, Expr, Parameter, Statement, StatementKind};
use crate::loader::Link;
use crate::name::Symbol;
use crate::value::Value;
use crate::{builtin, limits};

/// Up to this many calls are quicker to scan on each use than to sort into a scope.
const PLAIN_STATEMENTS: usize = 16;

/// Each definition's parameters and body.
pub type Definitions<'p, T> = FxHashMap<Symbol, (&'p [Parameter], &'p T)>;

#[derive(Default)]
pub struct Scope<'p> {
    /// A variable takes its last value, at the place of its first assignment.
    assignments: Vec<(Symbol, &'p Expr)>,
    positions: FxHashMap<Symbol, usize>,
    instantiations: Vec<&'p Statement>,
    pub functions: Definitions<'p, Expr>,
    pub modules: Definitions<'p, Statement>,
    /// The files named by `use`. The last one wins.
    libraries: Vec<u32>,
}

/// A module's body or a call's children. Most are only calls, which need no scope.
#[derive(Clone, Default)]
pub struct Body<'p> {
    plain: &'p [Statement],
    scope: Option<Rc<Scope<'p>>>,
}

impl<'p> Body<'p> {
    pub fn has_scope(&self) -> bool {
        self.scope.is_some()
    }

    pub fn instantiations(&self) -> impl Iterator<Item = &'p Statement> {
        let scoped = self.scope.as_ref().map_or(&[][..], |scope| &scope.instantiations);
        self.plain.iter().filter(|statement| instantiates(statement)).chain(scoped.iter().copied())
    }
}

pub struct Library<'p> {
    scope: Rc<Scope<'p>>,
    /// Its frame and the special variables it sets, once its assignments have run without effects.
    settled: Option<(FrameId, Vec<(Symbol, Value)>)>,
}

/// Where a definition was found.
#[derive(Clone, Copy)]
pub enum Home {
    Frame(FrameId),
    Library(u32),
}

fn instantiates(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Call(Call { modifiers, .. }) | StatementKind::If { modifiers, .. } => !modifiers.disabled,
        _ => false,
    }
}

impl<'p> Interpreter<'p> {
    pub(super) fn body(&mut self, statement: &'p Statement) -> Run<Body<'p>> {
        let plain = match &statement.kind {
            StatementKind::Block(statements) => statements,
            _ => slice::from_ref(statement),
        };
        let is_plain = |it: &Statement| {
            matches!(it.kind, StatementKind::Call(_) | StatementKind::If { .. } | StatementKind::Empty)
        };
        if plain.len() <= PLAIN_STATEMENTS && plain.iter().all(is_plain) {
            return Ok(Body { plain, scope: None });
        }
        let address = plain.as_ptr().addr();
        if !self.scopes.contains_key(&address) {
            let mut scope = Scope::default();
            self.gather(&mut scope, plain, &mut vec![statement.span.file])?;
            let scope = self.with_libraries(scope)?;
            self.scopes.insert(address, scope);
        }
        Ok(Body { plain: &[], scope: self.scopes.get(&address).cloned() })
    }

    pub(super) fn main_body(&mut self) -> Run<Body<'p>> {
        let scope = self.file_scope(0)?;
        Ok(Body { plain: &[], scope: Some(self.with_libraries(scope)?) })
    }

    fn file_scope(&mut self, file: u32) -> Run<Scope<'p>> {
        let (program, mut scope) = (self.program, Scope::default());
        for source in [program.source(file)].into_iter().chain(program.settings(file)) {
            self.gather(&mut scope, &source.statements, &mut Vec::new())?;
        }
        Ok(scope)
    }

    /// Makes ready every library that `scope` uses, directly or not.
    fn with_libraries(&mut self, scope: Scope<'p>) -> Run<Rc<Scope<'p>>> {
        let mut waiting = scope.libraries.clone();
        while let Some(file) = waiting.pop() {
            if !self.libraries.contains_key(&file) {
                let scope = Rc::new(self.file_scope(file)?);
                waiting.extend(&scope.libraries);
                self.libraries.insert(file, Library { scope, settled: None });
            }
        }
        Ok(Rc::new(scope))
    }

    /// `open` holds the files whose includes are being followed.
    fn gather(&mut self, scope: &mut Scope<'p>, statements: &'p [Statement], open: &mut Vec<u32>) -> Run<()> {
        for statement in statements {
            let at = statement.span;
            self.step(at)?;
            match &statement.kind {
                StatementKind::Assign { name, value } => match scope.positions.entry(name.symbol) {
                    Entry::Occupied(position) => scope.assignments[*position.get()].1 = value,
                    Entry::Vacant(position) => {
                        position.insert(scope.assignments.len());
                        scope.assignments.push((name.symbol, value));
                    }
                },
                StatementKind::Block(inner) => self.gather(scope, inner, open)?,
                StatementKind::Module { name, parameters, body } => {
                    scope.modules.insert(name.symbol, (parameters, body));
                }
                StatementKind::Function { name, parameters, body } => {
                    self.redefines_builtins |= builtin::function(name.symbol).is_some();
                    scope.functions.insert(name.symbol, (parameters, body));
                }
                StatementKind::Include(path) => {
                    if let Some(&Link::File(file)) = self.program.link(at.file, path) {
                        self.include(scope, file, at, open)?;
                    }
                }
                StatementKind::Use(path) => match self.program.link(at.file, path) {
                    Some(&Link::File(file)) => {
                        scope.libraries.retain(|&earlier| earlier != file);
                        scope.libraries.push(file);
                    }
                    Some(Link::MissingFont) => self.warn(at, format_args!("cannot find the font <{path}>")),
                    _ => {}
                },
                _ if instantiates(statement) => {
                    self.tree_bytes += size_of::<&Statement>();
                    scope.instantiations.push(statement);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn include(&mut self, scope: &mut Scope<'p>, file: u32, at: Span, open: &mut Vec<u32>) -> Run<()> {
        self.includes += 1;
        if self.includes > limits::INCLUDES || self.stack_is_full() {
            return Err(self.limit(at, "files include each other too many times over"));
        }
        if open.contains(&file) {
            self.warn(at, "this file is already being included, and is skipped");
            return Ok(());
        }
        open.push(file);
        self.gather(scope, &self.program.source(file).statements, open)?;
        open.pop();
        Ok(())
    }

    /// Runs the assignments of `body` in `frame`, and makes its definitions visible there.
    pub(super) fn assign(&mut self, body: &Body<'p>, frame: FrameId) -> Run<()> {
        let Some(scope) = &body.scope else { return Ok(()) };
        self.variables.frame(frame).scope = Some(Rc::clone(scope));
        self.steps += scope.assignments.len() as u64;
        for &(name, expr) in &scope.assignments {
            let value = self.value(expr, frame)?;
            self.variables.set(frame, name, value);
        }
        Ok(())
    }

    /// The nearest function or module called `name`, depending on which `table` is given.
    #[inline]
    pub(super) fn definition<T>(
        &self,
        name: Symbol,
        frame: FrameId,
        table: impl for<'s> Fn(&'s Scope<'p>) -> &'s Definitions<'p, T>,
    ) -> Option<(&'p [Parameter], &'p T, Home)> {
        self.variables.find(frame, |frame, id| {
            let scope = frame.scope.as_ref()?;
            let look =
                |scope: &Scope<'p>, home| table(scope).get(&name).map(|&(parameters, body)| (parameters, body, home));
            look(scope, Home::Frame(id)).or_else(|| {
                scope.libraries.iter().rev().find_map(|&file| look(&self.libraries[&file].scope, Home::Library(file)))
            })
        })
    }

    /// The frame of a used library, to release after the call; it also sets the library's special variables.
    /// OpenSCAD runs a library's assignments on every call into it. We do so only if that could be noticed.
    pub(super) fn open_library(&mut self, file: u32) -> Run<FrameId> {
        let library = &self.libraries[&file];
        if let Some((frame, specials)) = &library.settled {
            specials.iter().for_each(|(name, value)| self.variables.set_special(*name, value.clone()));
            return Ok(*frame);
        }
        let body = Body { plain: &[], scope: Some(Rc::clone(&library.scope)) };
        let (frame, mark, effects) = (self.variables.open(FrameId::PREDEFINED), self.variables.mark(), self.effects);
        self.assign(&body, frame)?;
        if self.effects == effects {
            self.variables.pin(frame);
            let current = |name| Some((name, self.variables.special(name)?.clone()));
            let specials = self.variables.specials_since(mark).filter_map(current).collect();
            self.libraries.entry(file).and_modify(|library| library.settled = Some((frame, specials)));
        }
        Ok(frame)
    }
}
