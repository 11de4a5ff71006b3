//! Runs statements, each of which gives at most one node.

use cadreview_geometry::{Kind, Node, Span};

use super::scope::{Body, Home};
use super::{FrameId, Interpreter, LongRange, Root, Run};
use crate::ast::{Call, Parameter, Statement, StatementKind};
use crate::builtin::{self, Arguments, Made, Module};
use crate::limits;
use crate::name::Symbol;
use crate::value::{Value, to_index};

/// A node but for its origin, or nothing. That differs from an empty node: it is not the first
/// child of a `difference`, and does not empty an `intersection`.
type Parts = Option<(Kind, Vec<Node>)>;

impl<'p> Interpreter<'p> {
    pub(super) fn run_main_file(&mut self) -> Run<Vec<Node>> {
        let (body, mut nodes) = (self.main_body()?, Vec::new());
        self.run(&body, FrameId::PREDEFINED, &mut nodes)?;
        Ok(nodes)
    }

    /// Runs `body` in a frame of its own.
    fn run(&mut self, body: &Body<'p>, parent: FrameId, nodes: &mut Vec<Node>) -> Run<()> {
        if !body.has_scope() {
            return self.instantiate_all(body, parent, nodes);
        }
        let (frame, mark) = (self.variables.open(parent), self.variables.mark());
        self.assign(body, frame)?;
        self.instantiate_all(body, frame, nodes)?;
        self.variables.restore(mark);
        self.variables.release(frame);
        Ok(())
    }

    fn nodes_of(&mut self, statement: &'p Statement, frame: FrameId) -> Run<Vec<Node>> {
        let (body, mut nodes) = (self.body(statement)?, Vec::new());
        self.run(&body, frame, &mut nodes)?;
        Ok(nodes)
    }

    fn instantiate_all(&mut self, body: &Body<'p>, frame: FrameId, nodes: &mut Vec<Node>) -> Run<()> {
        if nodes.is_empty() {
            nodes.reserve_exact(body.instantiations().count());
        }
        body.instantiations().try_for_each(|statement| self.instantiate(statement, frame, nodes))
    }

    fn instantiate(&mut self, statement: &'p Statement, frame: FrameId, nodes: &mut Vec<Node>) -> Run<()> {
        let (StatementKind::Call(Call { modifiers, head, .. }) | StatementKind::If { modifiers, head, .. }) =
            &statement.kind
        else {
            return Ok(());
        };
        self.step(*head)?;
        self.nesting += 1;
        if self.nesting > limits::NESTING || self.stack_is_full() {
            return Err(self.too_deep(*head));
        }
        let is_root = modifiers.root && matches!(self.root, Root::Unmarked);
        if is_root {
            self.root = Root::Building;
        }
        let mark = self.variables.mark();
        let parts = match &statement.kind {
            StatementKind::Call(call) => self.call_module(call, frame)?,
            StatementKind::If { condition, then, otherwise, .. } => {
                let chosen = if self.holds(condition, frame)? { Some(then) } else { otherwise.as_ref() };
                chosen.map(|chosen| self.nodes_of(chosen, frame)).transpose()?.map(|nodes| (Kind::Union, nodes))
            }
            _ => None,
        };
        self.variables.restore(mark);
        self.nesting -= 1;
        let node = parts.map(|(kind, children)| self.node(kind, children, *head)).transpose()?;
        if is_root {
            self.root = node.map_or(Root::Unmarked, Root::Built);
        } else if !modifiers.background || self.names_one_child(statement, frame)? {
            nodes.extend(node);
        }
        Ok(())
    }

    /// OpenSCAD hands on such a child as it is, so `%` before the call has no effect.
    fn names_one_child(&mut self, statement: &'p Statement, frame: FrameId) -> Run<bool> {
        let StatementKind::Call(call) = &statement.kind else { return Ok(false) };
        Ok(match (&*call.name, call.arguments.first()) {
            ("children", Some(index)) => self.value(&index.value, frame)?.number().is_some(),
            (name, _) => name == "child",
        })
    }

    fn node(&mut self, kind: Kind, children: Vec<Node>, origin: Span) -> Run<Node> {
        self.nodes += 1;
        if self.nodes > limits::NODES {
            return Err(self.limit(
                origin,
                format_args!("the model has more than {} parts; is a loop or recursion endless?", limits::NODES),
            ));
        }
        self.tree_bytes += size_of::<Node>() * (1 + children.capacity() - children.len());
        Ok(Node::new(kind, children, origin))
    }

    fn call_module(&mut self, call: &'p Call, frame: FrameId) -> Run<Parts> {
        if let Some((parameters, body, home)) = self.definition(call.name.symbol, frame, |scope| &scope.modules) {
            return Ok(Some((Kind::Union, self.call_defined(call, parameters, body, home, frame)?)));
        }
        if let Some(module) = builtin::module(call.name.symbol) {
            return self.call_builtin_module(call, module, frame);
        }
        let Call { name, arguments, head, child, .. } = call;
        let kind = match &**name {
            "difference" => Kind::Difference,
            "intersection" | "intersection_for" => Kind::Intersection,
            _ => Kind::Union,
        };
        let children = match &**name {
            // These never look at their arguments, not even at `$fn`.
            "union" | "group" | "difference" | "intersection" => Some(self.nodes_of(child, frame)?),
            "for" | "intersection_for" => {
                let (body, mut nodes) = (self.body(child)?, Vec::new());
                if !arguments.is_empty() {
                    let long = if only_speaks(child) { LongRange::Harmless } else { LongRange::InStatement };
                    self.for_loop(arguments, frame, long, &mut |this, inner| this.run(&body, inner, &mut nodes))?;
                }
                Some(nodes)
            }
            "let" | "assign" => {
                let inner =
                    if &**name == "let" { self.open_let(arguments, frame)? } else { self.open_assign(call, frame)? };
                let nodes = self.nodes_of(child, inner)?;
                self.variables.release(inner);
                Some(nodes)
            }
            "echo" | "assert" => {
                if &**name == "echo" {
                    self.echo(arguments, frame, *head)
                } else {
                    self.assert(arguments, frame, *head)
                }?;
                Some(self.nodes_of(child, frame)?).filter(|nodes| !nodes.is_empty())
            }
            "children" | "child" => self.children(call, frame)?,
            _ => {
                self.warn(*head, format_args!("unknown module `{name}`"));
                None
            }
        };
        Ok(children.map(|children| (kind, children)))
    }

    /// The old `assign`, whose bindings do not see each other.
    #[inline(never)]
    fn open_assign(&mut self, call: &'p Call, parent: FrameId) -> Run<FrameId> {
        let frame = self.variables.open(parent);
        for (name, value) in self.bindings(&[], &call.arguments, parent)? {
            self.variables.set(frame, name, value);
        }
        Ok(frame)
    }

    #[inline(never)]
    fn call_defined(
        &mut self,
        call: &'p Call,
        parameters: &'p [Parameter],
        body: &'p Statement,
        home: Home,
        caller: FrameId,
    ) -> Run<Vec<Node>> {
        let parent = match home {
            Home::Frame(frame) => frame,
            Home::Library(file) => self.open_library(file)?,
        };
        // In this version of the language, assignments among the children run first, and the arguments see them.
        let (children, site) = (self.body(&call.child)?, self.variables.open(caller));
        self.assign(&children, site)?;
        self.module_stack.push(&call.name);
        self.variables.set_special(const { Symbol::of("$parent_modules") }, self.module_stack.len().into());
        let frame = self.variables.open(parent);
        self.variables.set(frame, Symbol::CHILDREN, children.instantiations().count().into());
        self.variables.frame(frame).children = Some((children, site));
        self.bind(parameters, &call.arguments, site, frame, None)?;

        let (body, mut nodes) = (self.body(body)?, Vec::new());
        self.assign(&body, frame)?;
        self.instantiate_all(&body, frame, &mut nodes)?;

        self.module_stack.pop();
        self.variables.release(frame);
        self.variables.release(site);
        if let Home::Library(_) = home {
            self.variables.release(parent);
        }
        Ok(nodes)
    }

    #[inline(never)]
    fn call_builtin_module(&mut self, call: &'p Call, module: &Module, caller: FrameId) -> Run<Parts> {
        let bindings = self.bindings(&module.positional, &call.arguments, caller)?;
        let arguments = Arguments { bindings, at: call.head };
        let body = if module.has_children { self.body(&call.child)? } else { Body::default() };
        let frame = self.variables.open(caller);
        if body.has_scope() {
            self.assign(&body, frame)?;
            // A special variable among the arguments wins over one assigned among the children.
            let specials = arguments.bindings.iter().filter(|(name, _)| name.is_special());
            specials.for_each(|(name, value)| self.variables.set_special(*name, value.clone()));
        }
        let mut children = Vec::new();
        let kind = match (module.make)(self, &arguments)? {
            Made::Node(kind) => {
                self.instantiate_all(&body, frame, &mut children)?;
                kind
            }
            Made::Around(kind, child) => {
                children.push(self.node(child, Vec::new(), call.head)?);
                kind
            }
            Made::Empty => Kind::Union,
        };
        self.variables.release(frame);
        Ok(Some((kind, children)))
    }

    #[inline(never)]
    fn children(&mut self, call: &'p Call, frame: FrameId) -> Run<Option<Vec<Node>>> {
        let Some((body, site)) = self.variables.find(frame, |frame, _| frame.children.clone()) else { return Ok(None) };
        let mut nodes = Vec::new();
        let chosen = match call.arguments.first() {
            Some(argument) => self.value(&argument.value, frame)?,
            None if &*call.name == "child" => Value::from(0.0),
            None => return self.instantiate_all(&body, site, &mut nodes).map(|()| Some(nodes)),
        };
        self.for_each(&chosen, call.head, LongRange::InStatement, |this, index| {
            match index.number().and_then(to_index).and_then(|index| body.instantiations().nth(index)) {
                Some(child) => return this.instantiate(child, site, &mut nodes),
                None => this.warn(call.head, "there is no such child"),
            }
            Ok(())
        })?;
        Ok((matches!(chosen, Value::List(_) | Value::Range(_)) || !nodes.is_empty()).then_some(nodes))
    }
}

/// Whether `statement` does nothing but echo.
fn only_speaks(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Empty => true,
        StatementKind::Block(statements) => statements.iter().all(only_speaks),
        StatementKind::If { then, otherwise, .. } => only_speaks(then) && otherwise.as_deref().is_none_or(only_speaks),
        StatementKind::Call(call) => &*call.name == "echo" && only_speaks(&call.child),
        _ => false,
    }
}
