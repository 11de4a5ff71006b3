//! Writing new code the way that the file around it is written.

use cadreview_geometry::Span;
use cadreview_scad::Program;

use crate::edit::Edit;

#[derive(Clone, Copy)]
pub struct Style {
    pub newline: &'static str,
    comma: &'static str,
    equals: &'static str,
    spaces_operators: bool,
    /// Whether most boxes are centred on their place.
    pub centres: bool,
}

impl Style {
    pub fn of(text: &str) -> Style {
        let count = |pattern: &str| text.matches(pattern).count();
        let named = |equals: &str| {
            ["h", "r", "d", "center"].iter().map(|name| count(&format!("{name}{equals}"))).sum::<usize>()
        };
        let in_calls = ["(h = ", "(r = ", "(d = ", "center = "].map(count).iter().sum::<usize>();
        Style {
            newline: if count("\r\n") * 2 > count("\n") { "\r\n" } else { "\n" },
            comma: if count(", ") * 2 >= count(",") { ", " } else { "," },
            equals: if in_calls * 2 > named("=") { " = " } else { "=" },
            spaces_operators: count(" + ") + count(" - ") >= count("+") - count(" + "),
            centres: (count("center=true") + count("center = true")) * 2 > count("cube(") + count("cylinder("),
        }
    }

    pub fn list(self, items: impl IntoIterator<Item = impl Into<String>>) -> String {
        items.into_iter().map(Into::into).collect::<Vec<String>>().join(self.comma)
    }

    pub fn vector(self, values: &[f64]) -> String {
        format!("[{}]", self.list(values.iter().map(|&value| crate::numbers::spelled(value))))
    }

    pub fn named(self, name: &str, value: &str) -> String {
        format!("{name}{}{value}", self.equals)
    }

    pub fn call(self, name: &str, arguments: impl IntoIterator<Item = String>) -> String {
        format!("{name}({})", self.list(arguments))
    }

    /// The text that adds `amount` to what stands before it.
    pub fn plus(self, amount: f64) -> String {
        let (sign, gap) = (if amount < 0.0 { '-' } else { '+' }, if self.spaces_operators { " " } else { "" });
        format!("{gap}{sign}{gap}{}", crate::numbers::spelled(amount.abs()))
    }
}

/// The text on the line before the span, and on the line after it up to the line break.
pub fn around(program: &Program, span: Span) -> (&str, &str) {
    let text = &program.source(span.file).text;
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    let before = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
    (before, after.split(['\r', '\n']).next().unwrap_or_default())
}

/// Where a statement that follows this one begins: the empty span, and the white space to put first.
pub fn after_statement(program: &Program, statement: Span, style: Style) -> (Span, String) {
    let (before, after) = around(program, statement);
    let ends_line = after.trim().is_empty() || after.trim_start().starts_with("//");
    let at = statement.end + if ends_line { after.len() as u32 } else { 0 };
    let indent = &before[..before.len() - before.trim_start().len()];
    (
        Span { start: at, end: at, ..statement },
        if ends_line { format!("{}{indent}", style.newline) } else { " ".into() },
    )
}

/// Deletes the span with the spaces after it, and its lines if nothing else is on them.
pub fn deletion(program: &Program, span: Span) -> Edit {
    let (before, after) = around(program, span);
    let spaces = |text: &str| (text.len() - text.trim_start().len()) as u32;
    let (start, end) = match (before.trim().is_empty(), after.trim().is_empty()) {
        (true, true) => {
            let rest = &program.source(span.file).text[span.end as usize + after.len()..];
            let line_break =
                ["\r\n", "\n"].iter().find(|line_break| rest.starts_with(**line_break)).map_or(0, |it| it.len());
            (span.start - before.len() as u32, span.end + (after.len() + line_break) as u32)
        }
        (false, true) => (span.start - (before.len() - before.trim_end().len()) as u32, span.end),
        _ => (span.start, span.end + spaces(after)),
    };
    Edit::replace(Span { start, end, ..span }, "")
}
