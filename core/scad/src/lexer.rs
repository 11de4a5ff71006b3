//! Splits source text into tokens.

use cadreview_task::Code;

use crate::ast::Operator;
use crate::source::STAND_IN;

/// Why a text does not parse, and where.
#[derive(Debug)]
pub struct Fault {
    pub code: Code,
    pub offset: usize,
    pub cause: String,
}

pub type Parsed<T> = Result<T, Box<Fault>>;

pub fn syntax_fault(offset: usize, cause: impl Into<String>) -> Box<Fault> {
    Box::new(Fault { code: Code::Syntax, offset, cause: cause.into() })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    Number,
    String,
    /// `include <path>`, whole.
    Include,
    /// `use <path>`, whole.
    Use,
    Operator(Operator),
    Mark(u8),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub start: usize,
    pub end: usize,
}

/// The first token at or after `offset`.
pub fn next_token(text: &str, offset: usize) -> Parsed<Token> {
    let start = skip_blanks(text, offset)?;
    let rest = &text[start..];
    let operator = |operator: Operator| (TokenKind::Operator(operator), operator.text().len());
    let (kind, length) = match rest.as_bytes() {
        [] => (TokenKind::End, 0),
        [b'<', b'=', ..] => operator(Operator::LessOrEqual),
        [b'>', b'=', ..] => operator(Operator::GreaterOrEqual),
        [b'=', b'=', ..] => operator(Operator::Equal),
        [b'!', b'=', ..] => operator(Operator::NotEqual),
        [b'&', b'&', ..] => operator(Operator::And),
        [b'|', b'|', ..] => operator(Operator::Or),
        [b'<', ..] => operator(Operator::Less),
        [b'>', ..] => operator(Operator::Greater),
        [b'+', ..] => operator(Operator::Add),
        [b'-', ..] => operator(Operator::Subtract),
        [b'*', ..] => operator(Operator::Multiply),
        [b'/', ..] => operator(Operator::Divide),
        [b'%', ..] => operator(Operator::Modulo),
        [b'^', ..] => operator(Operator::Power),
        [b'"', ..] => {
            let length = string_length(rest).ok_or_else(|| syntax_fault(start, "this string has no closing quote"))?;
            (TokenKind::String, length)
        }
        // A name may begin with digits, as `3d_part` does: the longer reading wins.
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => match (number_length(rest.as_bytes()), word_length(rest)) {
            (number, word) if number >= word => (TokenKind::Number, number),
            (_, word) => (TokenKind::Word, word),
        },
        [
            mark @ (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' | b':' | b'?' | b'=' | b'!' | b'#' | b'.'),
            ..,
        ] => (TokenKind::Mark(*mark), 1),
        _ => word_or_reference(rest, start)?,
    };
    Ok(Token { kind, start, end: start + length })
}

fn skip_blanks(text: &str, mut offset: usize) -> Parsed<usize> {
    loop {
        offset += match &text.as_bytes()[offset..] {
            [b' ' | b'\t' | b'\n' | b'\r', ..] => 1,
            // A no-break space and a byte-order mark.
            [0xc2, 0xa0, ..] => 2,
            [0xef, 0xbb, 0xbf, ..] => 3,
            [b'/', b'/', ..] => match text[offset..].find('\n') {
                None if text[offset..].trim_end().contains('\r') => {
                    let cause = "lines end in CR alone, so OpenSCAD takes all the rest for this comment; \
                        save the file with LF or CR LF";
                    return Err(syntax_fault(offset, cause));
                }
                end => end.unwrap_or(text.len() - offset),
            },
            [b'/', b'*', ..] => {
                4 + text[offset + 2..].find("*/").ok_or_else(|| syntax_fault(offset, "this comment is never closed"))?
            }
            _ => return Ok(offset),
        };
    }
}

fn word_or_reference(rest: &str, start: usize) -> Parsed<(TokenKind, usize)> {
    let (word, after) = rest.split_at(word_length(rest));
    let kind = match word {
        "" | "$" => {
            let cause = match rest.chars().next().unwrap_or_default() {
                STAND_IN | '\0' => "this line is not UTF-8 text; save the file as UTF-8".to_owned(),
                character => format!("unexpected character {character:?}"),
            };
            return Err(syntax_fault(start, cause));
        }
        "include" if after.trim_start().starts_with('<') => TokenKind::Include,
        "use" if after.trim_start().starts_with('<') => TokenKind::Use,
        _ => return Ok((TokenKind::Word, word.len())),
    };
    let close = rest.find('>').ok_or_else(|| syntax_fault(start, format!("this `{word}` has no closing `>`")))?;
    Ok((kind, close + 1))
}

/// The path in an `include` or `use` token.
pub fn bracketed_path(token: &str) -> &str {
    let bracketed = token.trim_start_matches(|character| character != '<');
    bracketed[1..bracketed.len() - 1].trim_matches(['\t', '\r', '\n'])
}

fn word_length(text: &str) -> usize {
    let sigil = usize::from(text.starts_with('$'));
    text[sigil..]
        .find(|character: char| !character.is_alphanumeric() && character != '_')
        .map_or(text.len(), |n| sigil + n)
}

fn number_length(bytes: &[u8]) -> usize {
    let digits_from = |start: usize| start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = digits_from(0);
    if bytes.get(end) == Some(&b'.') {
        end = digits_from(end + 1);
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_from(end + 2),
        _ => end,
    }
}

fn string_length(text: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        match text.as_bytes().get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// The value of a string literal, given what stands between its quotes.
pub fn unescape(literal: &str) -> String {
    let mut text = String::with_capacity(literal.len());
    let mut rest = literal.chars();
    while let Some(character) = rest.next() {
        match character {
            // A line break in a literal only continues it.
            '\n' => {}
            '\r' if rest.as_str().starts_with('\n') => {}
            // The backslash of an unknown escape is dropped.
            '\\' => {
                if let Some((escaped, length)) = escape(rest.as_str()) {
                    text.push(escaped);
                    rest = rest.as_str()[length..].chars();
                }
            }
            _ => text.push(character),
        }
    }
    text
}

/// The character that `text` stands for after a backslash, and the bytes that spell it.
fn escape(text: &str) -> Option<(char, usize)> {
    let (digits, largest) = match text.bytes().next()? {
        b'n' => return Some(('\n', 1)),
        b't' => return Some(('\t', 1)),
        b'r' => return Some(('\r', 1)),
        byte @ (b'\\' | b'"') => return Some((byte.into(), 1)),
        b'x' => (2, 0x7f),
        b'u' => (4, u32::MAX),
        b'U' => (6, u32::MAX),
        _ => return None,
    };
    let hex = text.get(1..=digits).filter(|hex| !hex.starts_with('+'))?;
    let code = u32::from_str_radix(hex, 16).ok().filter(|&code| code <= largest)?;
    Some((char::from_u32(code).filter(|_| code != 0).unwrap_or(' '), digits + 1))
}
