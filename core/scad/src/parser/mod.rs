//! A recursive-descent parser. This file holds what statements and expressions share.

mod expression;
mod statement;

use cadreview_task::Code;

use crate::ast::{Argument, Name, Parameter, Span, Statement};
use crate::lexer::{Fault, Parsed, Token, TokenKind, next_token, syntax_fault};
use crate::limits;

/// The paths that a file includes or uses, each with its statement's place.
type References = Vec<(String, Span)>;

pub fn parse(text: &str, file: u32) -> Parsed<(Vec<Statement>, References)> {
    let token = next_token(text, 0)?;
    let mut parser =
        Parser { text, file, token, previous_end: 0, depth: 0, references: Vec::new(), loose_generators: Vec::new() };
    let mut statements = Vec::new();
    while parser.token.kind != TokenKind::End {
        statements.push(parser.statement(statement::Place::File)?);
    }
    match parser.loose_generators.first() {
        Some(&offset) => Err(syntax_fault(offset, "`for`, `if` and `each` give values only as elements of a list")),
        None => Ok((statements, parser.references)),
    }
}

struct Parser<'t> {
    text: &'t str,
    file: u32,
    token: Token,
    previous_end: usize,
    depth: usize,
    references: References,
    /// Where `for`, `if` and `each` expressions begin that no list has claimed yet. Parsing them as
    /// any other expression saves looking ahead through `let` and parentheses.
    loose_generators: Vec<usize>,
}

impl<'t> Parser<'t> {
    fn token_text(&self) -> &'t str {
        &self.text[self.token.start..self.token.end]
    }

    /// Moves past the current token, and returns its text.
    fn advance(&mut self) -> Parsed<&'t str> {
        let text = self.token_text();
        self.previous_end = self.token.end;
        self.token = next_token(self.text, self.token.end)?;
        Ok(text)
    }

    fn at(&self, mark: u8) -> bool {
        self.token.kind == TokenKind::Mark(mark)
    }

    fn eat(&mut self, mark: u8) -> Parsed<bool> {
        Ok(self.at(mark) && self.advance().map(|_| true)?)
    }

    fn eat_else(&mut self) -> Parsed<bool> {
        Ok(self.token_text() == "else" && self.advance().map(|_| true)?)
    }

    fn expect(&mut self, mark: u8) -> Parsed<()> {
        if self.eat(mark)? { Ok(()) } else { Err(self.missing(mark)) }
    }

    /// A forgotten `;` is reported where it belongs, which is often a line before the next token.
    #[cold]
    fn missing(&self, mark: u8) -> Box<Fault> {
        let mut fault = self.expected(&format!("`{}`", char::from(mark)));
        if mark == b';' {
            fault.offset = self.previous_end;
        }
        fault
    }

    #[cold]
    fn expected(&self, what: &str) -> Box<Fault> {
        if self.token.kind == TokenKind::End {
            return syntax_fault(self.previous_end, format!("expected {what}, but the file ends"));
        }
        syntax_fault(self.token.start, format!("expected {what}, found `{:.40}`", self.token_text()))
    }

    /// From `start` to the end of the last token read.
    fn span_from(&self, start: usize) -> Span {
        Span { file: self.file, start: start as u32, end: self.previous_end as u32 }
    }

    /// Notes one more level of the tree. The caller restores `depth`.
    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= limits::NESTING {
            return Ok(());
        }
        let cause = format!("the program is nested more than {} levels deep", limits::NESTING);
        Err(Box::new(Fault { code: Code::Limit, offset: self.token.start, cause }))
    }

    fn name(&mut self) -> Parsed<Name> {
        if self.token.kind != TokenKind::Word || is_keyword(self.token_text()) {
            return Err(self.expected("a name"));
        }
        Ok(self.advance()?.into())
    }

    fn at_assignment(&self) -> Parsed<bool> {
        Ok(self.token.kind == TokenKind::Word && next_token(self.text, self.token.end)?.kind == TokenKind::Mark(b'='))
    }

    /// Adds items to `items` up to and including `close`. Spare commas are allowed.
    fn separated<T>(&mut self, mut items: Vec<T>, close: u8, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        loop {
            if !items.is_empty() && !self.at(b',') && !self.at(close) {
                return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
            }
            while self.eat(b',')? {}
            if self.eat(close)? {
                return Ok(items);
            }
            items.push(item(self)?);
        }
    }

    fn argument(&mut self) -> Parsed<Argument> {
        let start = self.token.start;
        let name = if self.at_assignment()? { Some(self.name()?) } else { None };
        if name.is_some() {
            self.advance()?;
        }
        let value = self.expression()?;
        Ok(Argument { name, value, span: self.span_from(start) })
    }

    fn arguments(&mut self) -> Parsed<Vec<Argument>> {
        self.expect(b'(')?;
        self.separated(Vec::new(), b')', Self::argument)
    }

    fn parameters(&mut self) -> Parsed<Vec<Parameter>> {
        self.expect(b'(')?;
        self.separated(Vec::new(), b')', |parser| {
            let name = parser.name()?;
            let default = if parser.eat(b'=')? { Some(parser.expression()?) } else { None };
            Ok(Parameter { name, default })
        })
    }
}

fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "module" | "function" | "if" | "else" | "let" | "assert" | "echo" | "for" | "each" | "true" | "false" | "undef"
    )
}
