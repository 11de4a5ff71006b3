//! The statements of a program that a fix may touch, each with its surroundings.

use cadreview_geometry::Span;
use cadreview_scad::Program;
use cadreview_scad::ast::{Call, Statement, StatementKind};

/// Included files that add up to more than this are a library, and a library is taken to be right.
const MOST_INCLUDED_BYTES: usize = 100_000;

pub struct Site<'p> {
    pub statement: &'p Statement,
    /// The call or condition without its children, or the whole of any other statement.
    pub head: Span,
    /// The site of the call, condition or module that holds it.
    pub parent: Option<usize>,
    /// The braces or file that it stands in, unless it is its parent's only child.
    pub list: Option<Span>,
    /// The variables that it sees, but for those at the top level.
    pub locals: Vec<&'p str>,
}

impl<'p> Site<'p> {
    pub fn call(&self) -> Option<&'p Call> {
        if let StatementKind::Call(call) = &self.statement.kind { Some(call) } else { None }
    }

    /// What it calls; empty if it is no call.
    pub fn name(&self) -> &'p str {
        self.call().map_or("", |call| &call.name)
    }
}

/// The program itself, and the files that its author keeps with it.
fn own_files(program: &Program) -> impl Iterator<Item = u32> {
    let included = (1..program.file_count()).filter(|&file| !program.source(file).is_library);
    let is_small = included.clone().map(|file| program.source(file).text.len()).sum::<usize>() <= MOST_INCLUDED_BYTES;
    let folder = |file: u32| Some(program.source(file).path.canonicalize().ok()?.parent()?.to_owned());
    [0].into_iter().chain(included.filter(move |&file| is_small || folder(file) == folder(0)))
}

/// Parents come before their children.
pub fn sites(program: &Program) -> Vec<Site<'_>> {
    let mut found = Vec::new();
    for file in own_files(program) {
        let list = Some(crate::edit::whole_file(program, file));
        program.source(file).statements.iter().for_each(|statement| gather(statement, None, list, &[], &mut found));
    }
    found
}

fn gather<'p>(
    statement: &'p Statement,
    parent: Option<usize>,
    list: Option<Span>,
    locals: &[&'p str],
    found: &mut Vec<Site<'p>>,
) {
    let mut inner = locals.to_vec();
    let (head, children) = match &statement.kind {
        StatementKind::Block(statements) => {
            inner.extend(statements.iter().filter_map(assigned));
            return statements.iter().for_each(|child| gather(child, parent, Some(statement.span), &inner, found));
        }
        StatementKind::Call(call) if !call.modifiers.disabled && !call.modifiers.background => {
            if matches!(&*call.name, "for" | "intersection_for" | "let") {
                inner.extend(call.arguments.iter().filter_map(|argument| argument.name.as_deref()));
            }
            (call.head, vec![&*call.child])
        }
        StatementKind::If { head, then, otherwise, .. } => {
            (*head, [&**then].into_iter().chain(otherwise.as_deref()).collect())
        }
        StatementKind::Module { parameters, body, .. } => {
            inner.extend(parameters.iter().map(|parameter| &*parameter.name));
            (Span { end: body.span.start, ..statement.span }, vec![&**body])
        }
        StatementKind::Function { parameters, .. } => {
            inner.extend(parameters.iter().map(|parameter| &*parameter.name));
            return found.push(Site { statement, head: statement.span, parent, list, locals: inner });
        }
        StatementKind::Assign { .. } => (statement.span, Vec::new()),
        _ => return,
    };
    let own = found.len();
    found.push(Site { statement, head, parent, list, locals: locals.to_vec() });
    children.into_iter().for_each(|child| gather(child, Some(own), None, &inner, found));
}

pub fn assigned(statement: &Statement) -> Option<&str> {
    if let StatementKind::Assign { name, .. } = &statement.kind { Some(name) } else { None }
}
