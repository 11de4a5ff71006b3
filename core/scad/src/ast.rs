//! The syntax tree. Everything keeps its place in the source, so that a fix can edit just that.

use std::sync::Arc;

pub use cadreview_geometry::Span;

pub use crate::name::Name;

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// From the first modifier to the last `;` or `}`, children included.
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Assign {
        name: Name,
        value: Expr,
    },
    Call(Call),
    /// `head` runs from `if` to its closing parenthesis.
    If {
        modifiers: Modifiers,
        head: Span,
        condition: Expr,
        then: Box<Statement>,
        otherwise: Option<Box<Statement>>,
    },
    /// Braces, whether they hold a call's children, a module's body or stand alone.
    Block(Vec<Statement>),
    Module {
        name: Name,
        parameters: Vec<Parameter>,
        body: Box<Statement>,
    },
    Function {
        name: Name,
        parameters: Vec<Parameter>,
        body: Expr,
    },
    Include(String),
    Use(String),
    /// A lone `;`, as after `cube(1)`.
    Empty,
}

/// A module call, `for` and `let` among them.
#[derive(Debug)]
pub struct Call {
    pub modifiers: Modifiers,
    pub name: Name,
    pub arguments: Vec<Argument>,
    /// From the name to the closing parenthesis.
    pub head: Span,
    pub child: Box<Statement>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Modifiers {
    pub root: bool,
    pub background: bool,
    pub disabled: bool,
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
    pub span: Span,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Name,
    pub default: Option<Expr>,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

impl Expr {
    /// Whether this yields any number of list elements, as `for`, `if` and `each` do, rather than one value.
    pub fn is_generator(&self) -> bool {
        let mut expr = self;
        loop {
            match &expr.kind {
                ExprKind::For { .. } | ExprKind::ForLoop { .. } | ExprKind::If { .. } | ExprKind::Each(_) => {
                    return true;
                }
                ExprKind::Let { body, .. } | ExprKind::Parenthesized(body) => expr = body,
                _ => return false,
            }
        }
    }
}

#[derive(Debug)]
pub enum ExprKind {
    Undef,
    Bool(bool),
    /// Never negative: a minus sign is a `Negate` around it.
    Number(f64),
    String(Arc<str>),
    Variable(Name),
    Parenthesized(Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary {
        operator: Operator,
        at: Span,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Vector(Vec<Expr>),
    Range {
        start: Box<Expr>,
        step: Option<Box<Expr>>,
        end: Box<Expr>,
    },
    Index {
        of: Box<Expr>,
        index: Box<Expr>,
    },
    Member {
        of: Box<Expr>,
        name: Name,
    },
    Call {
        function: Box<Expr>,
        arguments: Vec<Argument>,
    },
    Lambda {
        parameters: Vec<Parameter>,
        body: Box<Expr>,
    },
    Let {
        bindings: Vec<Argument>,
        body: Box<Expr>,
    },
    Assert {
        arguments: Vec<Argument>,
        body: Option<Box<Expr>>,
    },
    Echo {
        arguments: Vec<Argument>,
        body: Option<Box<Expr>>,
    },
    For {
        bindings: Vec<Argument>,
        body: Box<Expr>,
    },
    ForLoop {
        start: Vec<Argument>,
        condition: Box<Expr>,
        step: Vec<Argument>,
        body: Box<Expr>,
    },
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Option<Box<Expr>>,
    },
    Each(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
}

impl Operator {
    /// The operator as it is written.
    pub fn text(self) -> &'static str {
        match self {
            Self::Or => "||",
            Self::And => "&&",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Modulo => "%",
            Self::Power => "^",
        }
    }

    /// How tightly the operator binds, from 1 for `||` to 7 for `^`.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Equal | Self::NotEqual => 3,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 4,
            Self::Add | Self::Subtract => 5,
            Self::Multiply | Self::Divide | Self::Modulo => 6,
            Self::Power => 7,
        }
    }
}
