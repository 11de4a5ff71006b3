//! The interpreter, which walks the syntax tree. This file holds its state and enforces its limits.

mod call;
mod expression;
mod list;
mod matching;
mod scope;
mod statement;
mod variables;

use std::cell::OnceCell;
use std::f64::consts::PI;
use std::fmt::{self, Display};
use std::rc::Rc;

use cadreview_geometry::{Kind, Node, Span};
use cadreview_task::{Code, Deadline, Error};
use rand_mt::Mt;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ast::{Expr, Name, Parameter};
use crate::limits;
use crate::messages::{Message, MessageKind, Messages};
use crate::name::Symbol;
use crate::program::Program;
use crate::value::print::Printer;
use crate::value::{self, Value};
pub use call::Bindings;
pub use list::LongRange;
use scope::{Library, Scope};
pub use variables::FrameId;
use variables::Variables;

/// Says that the interpreter has met an error, which it holds itself so that a result is no larger than a value.
pub struct Stopped;

pub type Run<T> = Result<T, Stopped>;

/// Steps between looks at the clock: some tens of microseconds.
const CHECK_INTERVAL: u64 = 1024;
/// List elements that take about as long to handle as one call.
const ELEMENTS_PER_STEP: usize = 4;

#[derive(Clone, Copy)]
pub struct Closure<'p> {
    /// The `function` expression, for printing.
    pub literal: &'p Expr,
    function: Function<'p>,
}

/// A function of the program's own, and the frame it was defined in.
#[derive(Clone, Copy)]
struct Function<'p> {
    parameters: &'p [Parameter],
    body: &'p Expr,
    frame: FrameId,
}

pub struct Interpreter<'p> {
    pub program: &'p Program,
    pub variables: Variables<'p>,
    /// Starts from a fixed seed, so that `rands` without one is repeatable.
    pub random: Option<Box<Mt>>,
    /// The names of the program's modules that are running, outermost first.
    pub module_stack: Vec<&'p Name>,
    /// Counts whatever could make a second run of the same code differ from the first, or be noticed.
    pub effects: u64,
    /// Memory held by nodes.
    pub tree_bytes: usize,
    /// Elements of lists that are still being built.
    unfinished_elements: usize,
    closures: Vec<Closure<'p>>,
    /// By the address of their first statement.
    scopes: FxHashMap<usize, Rc<Scope<'p>>>,
    libraries: FxHashMap<u32, Library<'p>>,
    error: OnceCell<Error>,
    /// Until a scope does so, calls of built-in functions need no search through the scopes.
    redefines_builtins: bool,
    messages: Messages,
    warned: FxHashSet<Span>,
    root: Root,
    deadline: Deadline,
    steps: u64,
    next_check: u64,
    stack_base: usize,
    nodes: usize,
    nesting: usize,
    includes: usize,
}

/// How far the search for the first `!` has come.
enum Root {
    Unmarked,
    Building,
    Built(Node),
}

pub fn evaluate(program: &Program, deadline: Deadline) -> (Result<Node, Error>, Vec<Message>) {
    let mut interpreter = Interpreter {
        program,
        variables: Variables::new(),
        random: None,
        module_stack: Vec::new(),
        effects: 0,
        tree_bytes: 0,
        unfinished_elements: 0,
        closures: Vec::new(),
        scopes: FxHashMap::default(),
        libraries: FxHashMap::default(),
        error: OnceCell::new(),
        redefines_builtins: false,
        messages: Messages::default(),
        warned: FxHashSet::default(),
        root: Root::Unmarked,
        deadline,
        steps: 0,
        next_check: 0,
        stack_base: stack_position(),
        nodes: 0,
        nesting: 0,
        includes: 0,
    };
    let origin = || Value::from_iter([0.0; 3]);
    let predefined = [
        ("PI", PI.into()),
        ("$fn", 0.0.into()),
        ("$fa", 12.0.into()),
        ("$fs", 2.0.into()),
        ("$t", 0.0.into()),
        ("$preview", Value::from(false)),
        ("$vpt", origin()),
        ("$vpr", origin()),
        ("$vpd", 500.0.into()),
        ("$vpf", 22.5.into()),
    ];
    for (name, value) in predefined {
        interpreter.variables.set(FrameId::PREDEFINED, Symbol::of(name), value);
    }
    let Ok(mut children) = interpreter.run_main_file() else {
        return (Err(interpreter.error.into_inner().expect("only `stop` ends a run early")), interpreter.messages.list);
    };
    if let Root::Built(marked) = interpreter.root {
        children = vec![marked];
    }
    (Ok(Node::new(Kind::Union, children, Span::default())), interpreter.messages.list)
}

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0_u8;
    (&raw const marker).addr()
}

impl Interpreter<'_> {
    /// Counts a call or one pass of a loop.
    #[inline]
    fn step(&mut self, at: Span) -> Run<()> {
        self.steps += 1;
        if self.steps > self.next_check { self.check_limits(at) } else { Ok(()) }
    }

    /// Counts an operation on so many elements, before it is done.
    #[inline]
    pub fn spend(&mut self, elements: usize, at: Span) -> Run<()> {
        if elements > limits::ELEMENTS {
            return Err(self.limit(at, format_args!("this works on more than {} elements at once", limits::ELEMENTS)));
        }
        self.steps += (elements / ELEMENTS_PER_STEP) as u64;
        self.step(at)
    }

    #[cold]
    fn check_limits(&mut self, at: Span) -> Run<()> {
        self.next_check = self.steps + CHECK_INTERVAL;
        let value_bytes = value::live_bytes() + self.unfinished_elements * size_of::<Value>();
        let bytes = value_bytes + self.tree_bytes + self.variables.bytes() + size_of_val(&*self.closures);
        if self.deadline.passed() {
            Err(self.limit(at, "the time limit passed while this was running"))
        } else if self.steps > limits::STEPS {
            let millions = limits::STEPS / 1_000_000;
            Err(self.limit(
                at,
                format_args!("still running after {millions} million steps; is a loop or recursion endless?"),
            ))
        } else if bytes > limits::MEMORY_BYTES {
            Err(self.limit(at, format_args!("the program needs more than {} MB", limits::MEMORY_BYTES >> 20)))
        } else {
            Ok(())
        }
    }

    #[inline]
    fn stack_is_full(&self) -> bool {
        self.stack_base.abs_diff(stack_position()) > limits::CALL_STACK_BYTES
    }

    #[cold]
    fn limit(&self, at: Span, cause: impl Display) -> Stopped {
        self.stop(Code::Limit, at, cause)
    }

    #[cold]
    fn stop(&self, code: Code, at: Span, cause: impl Display) -> Stopped {
        self.error.get_or_init(|| self.program.error(code, at, cause));
        Stopped
    }

    /// The start of the source text at `span`, on one line.
    fn quote(&self, span: Span) -> String {
        let words = self.program.source(span.file).text[span.range()].split_whitespace();
        format!("{:.120}", words.take(60).collect::<Vec<_>>().join(" "))
    }

    /// Warns once for each place, however often it runs.
    #[cold]
    pub fn warn(&mut self, at: Span, cause: impl Display) {
        if !self.messages.full && self.warned.insert(at) {
            // Finding the line takes a pass over the file.
            self.steps += u64::from(at.start) / 256;
            self.messages.push(MessageKind::Warning, self.program.error(Code::Evaluation, at, cause).message);
        }
    }

    pub fn print(&mut self, at: Span, write: impl FnOnce(&mut Printer) -> fmt::Result) -> Run<String> {
        let mut printer = Printer::new(&self.closures);
        if write(&mut printer).is_err() {
            return Err(self.limit(at, format_args!("this makes a string of over {} MB", limits::STRING_BYTES >> 20)));
        }
        let Printer { text, pieces, .. } = printer;
        self.steps += pieces;
        self.spend(text.len() / 64, at)?;
        Ok(text)
    }
}
