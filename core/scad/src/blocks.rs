//! Blocks: the numbered top-level pieces of a file that findings refer to.

use std::fmt;

use crate::ast::{Span, StatementKind};
use crate::source::{Source, count_lines};

/// A top-level statement, or a run of top-level assignments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub span: Span,
    pub line: usize,
    pub end_line: usize,
    pub kind: BlockKind,
    /// The module called or defined, the function, the first variable or the path. Empty for braces.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Assign,
    Call,
    Group,
    Module,
    Function,
    Include,
    Use,
}

impl fmt::Display for BlockKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

pub(crate) fn blocks(source: &Source) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let (mut counted_to, mut current_line) = (0, 1);
    let mut line_at = |offset: u32| {
        current_line += count_lines(&source.text[counted_to..offset as usize]);
        counted_to = offset as usize;
        current_line
    };
    for statement in &source.statements {
        let (kind, name): (_, &str) = match &statement.kind {
            StatementKind::Empty => continue,
            StatementKind::Assign { name, .. } => (BlockKind::Assign, name),
            StatementKind::Call(call) => (BlockKind::Call, &call.name),
            StatementKind::If { .. } => (BlockKind::Call, "if"),
            StatementKind::Block(_) => (BlockKind::Group, ""),
            StatementKind::Module { name, .. } => (BlockKind::Module, name),
            StatementKind::Function { name, .. } => (BlockKind::Function, name),
            StatementKind::Include(path) => (BlockKind::Include, path),
            StatementKind::Use(path) => (BlockKind::Use, path),
        };
        let span = statement.span;
        let (line, end_line) = (line_at(span.start), line_at(span.end));
        match blocks.last_mut() {
            Some(run) if run.kind == kind && kind == BlockKind::Assign => {
                (run.span.end, run.end_line) = (span.end, end_line)
            }
            _ => blocks.push(Block { span, line, end_line, kind, name: name.to_owned() }),
        }
    }
    blocks
}
