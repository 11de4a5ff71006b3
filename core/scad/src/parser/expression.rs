//! Parses expressions and list comprehensions.

use super::Parser;
use crate::ast::{Expr, ExprKind, Operator};
use crate::lexer::{Parsed, TokenKind, unescape};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let (start, depth) = (self.token.start, self.depth);
        self.descend()?;
        let expr = match self.token_text() {
            "function" | "let" | "assert" | "echo" => {
                let kind = self.prefixed()?;
                self.finish(start, kind)
            }
            "for" | "if" | "each" => {
                let kind = self.generator()?;
                self.loose_generators.push(start);
                self.finish(start, kind)
            }
            _ => self.conditional()?,
        };
        self.depth = depth;
        Ok(expr)
    }

    /// The parenthesised expression after `if`.
    pub(super) fn condition(&mut self) -> Parsed<Expr> {
        self.expect(b'(')?;
        self.expression_before(b')')
    }

    fn expression_before(&mut self, mark: u8) -> Parsed<Expr> {
        let expr = self.expression()?;
        self.expect(mark)?;
        Ok(expr)
    }

    fn finish(&self, start: usize, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span_from(start) }
    }

    fn prefixed(&mut self) -> Parsed<ExprKind> {
        let keyword = self.advance()?;
        if keyword == "function" {
            return Ok(ExprKind::Lambda { parameters: self.parameters()?, body: self.expression()?.into() });
        }
        let arguments = self.arguments()?;
        if keyword == "let" {
            return Ok(ExprKind::Let { bindings: arguments, body: self.expression()?.into() });
        }
        let ends = matches!(self.token.kind, TokenKind::Mark(b';' | b',' | b')' | b']' | b':'));
        let body = if ends || self.token_text() == "else" { None } else { Some(self.expression()?.into()) };
        Ok(if keyword == "echo" { ExprKind::Echo { arguments, body } } else { ExprKind::Assert { arguments, body } })
    }

    fn generator(&mut self) -> Parsed<ExprKind> {
        match self.advance()? {
            "each" => Ok(ExprKind::Each(self.element()?.into())),
            "if" => {
                let (condition, then) = (self.condition()?.into(), self.element()?.into());
                let otherwise = if self.eat_else()? { Some(self.element()?.into()) } else { None };
                Ok(ExprKind::If { condition, then, otherwise })
            }
            _ => {
                self.expect(b'(')?;
                let mut bindings = Vec::new();
                while !self.at(b')') && !self.at(b';') {
                    bindings.push(self.argument()?);
                    if !self.at(b',') {
                        break;
                    }
                    while self.eat(b',')? {}
                }
                if !self.eat(b';')? {
                    self.expect(b')')?;
                    return Ok(ExprKind::For { bindings, body: self.element()?.into() });
                }
                let condition = self.expression_before(b';')?.into();
                let step = self.separated(Vec::new(), b')', Self::argument)?;
                Ok(ExprKind::ForLoop { start: bindings, condition, step, body: self.element()?.into() })
            }
        }
    }

    /// An expression in a place where a generator may stand.
    fn element(&mut self) -> Parsed<Expr> {
        let expr = self.expression()?;
        if expr.is_generator() {
            self.loose_generators.pop();
        }
        Ok(expr)
    }

    fn conditional(&mut self) -> Parsed<Expr> {
        let start = self.token.start;
        let condition = self.binary(0)?;
        if !self.eat(b'?')? {
            return Ok(condition);
        }
        let (then, otherwise) = (self.expression_before(b':')?.into(), self.expression()?.into());
        Ok(self.finish(start, ExprKind::Conditional { condition: condition.into(), then, otherwise }))
    }

    /// Operators that bind more tightly than `above`.
    fn binary(&mut self, above: u8) -> Parsed<Expr> {
        let (start, depth) = (self.token.start, self.depth);
        let mut left = self.unary()?;
        while let TokenKind::Operator(operator) = self.token.kind
            && operator.precedence() > above
        {
            let operator_start = self.token.start;
            self.advance()?;
            self.descend()?;
            let at = self.span_from(operator_start);
            // `^` groups to the right.
            let right = self.binary(operator.precedence().min(Operator::Multiply.precedence()))?.into();
            left = self.finish(start, ExprKind::Binary { operator, at, left: left.into(), right });
        }
        self.depth = depth;
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.token.start;
        if !matches!(self.token.kind, TokenKind::Operator(Operator::Add | Operator::Subtract) | TokenKind::Mark(b'!')) {
            return self.postfix();
        }
        let sign = self.advance()?;
        self.descend()?;
        // `-2^2` is -4.
        let operand = self.binary(Operator::Multiply.precedence())?;
        Ok(match sign {
            "-" => self.finish(start, ExprKind::Negate(operand.into())),
            "!" => self.finish(start, ExprKind::Not(operand.into())),
            _ => operand,
        })
    }

    fn postfix(&mut self) -> Parsed<Expr> {
        let start = self.token.start;
        let mut expr = self.primary()?;
        loop {
            let kind = if self.at(b'(') {
                ExprKind::Call { function: expr.into(), arguments: self.arguments()? }
            } else if self.eat(b'[')? {
                ExprKind::Index { of: expr.into(), index: self.expression_before(b']')?.into() }
            } else if self.eat(b'.')? {
                ExprKind::Member { of: expr.into(), name: self.name()? }
            } else {
                return Ok(expr);
            };
            self.descend()?;
            expr = self.finish(start, kind);
        }
    }

    fn primary(&mut self) -> Parsed<Expr> {
        let (start, text) = (self.token.start, self.token_text());
        let kind = match (self.token.kind, text) {
            (TokenKind::Mark(b'('), _) => {
                let inner = self.condition()?;
                return Ok(self.finish(start, ExprKind::Parenthesized(inner.into())));
            }
            (TokenKind::Mark(b'['), _) => {
                let kind = self.list_or_range()?;
                return Ok(self.finish(start, kind));
            }
            (TokenKind::Number, _) => ExprKind::Number(text.parse().map_err(|_| self.expected("a number"))?),
            (TokenKind::String, _) => ExprKind::String(unescape(&text[1..text.len() - 1]).into()),
            (TokenKind::Word, "true") => ExprKind::Bool(true),
            (TokenKind::Word, "false") => ExprKind::Bool(false),
            (TokenKind::Word, "undef") => ExprKind::Undef,
            (TokenKind::Word, _) if !super::is_keyword(text) => ExprKind::Variable(text.into()),
            _ => return Err(self.expected("a value")),
        };
        self.advance()?;
        Ok(self.finish(start, kind))
    }

    fn list_or_range(&mut self) -> Parsed<ExprKind> {
        self.advance()?;
        let mut elements = Vec::new();
        if !self.at(b',') && !self.at(b']') {
            let first = self.element()?;
            if !first.is_generator() && self.eat(b':')? {
                let second = Box::new(self.expression()?);
                let (step, end) =
                    if self.eat(b':')? { (Some(second), self.expression()?.into()) } else { (None, second) };
                self.expect(b']')?;
                return Ok(ExprKind::Range { start: first.into(), step, end });
            }
            elements.push(first);
        }
        self.separated(elements, b']', Self::element).map(ExprKind::Vector)
    }
}
