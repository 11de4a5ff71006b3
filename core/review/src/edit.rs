//! Replacements in a program's text.

use std::ops::Range;

use cadreview_geometry::Span;
use cadreview_scad::Program;
use cadreview_task::Result;
use itertools::Itertools;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Edit {
        Edit { span, text: text.into() }
    }

    pub fn before(span: Span, text: impl Into<String>) -> Edit {
        Edit::replace(Span { end: span.start, ..span }, text)
    }

    pub fn after(span: Span, text: impl Into<String>) -> Edit {
        Edit::replace(Span { start: span.end, ..span }, text)
    }

    fn growth(&self) -> i64 {
        self.text.len() as i64 - self.span.range().len() as i64
    }
}

pub fn text_of(program: &Program, span: Span) -> &str {
    &program.source(span.file).text[span.range()]
}

/// The bytes with each range replaced. The ranges do not overlap.
pub fn spliced<'a>(bytes: &[u8], edits: impl Iterator<Item = (Range<usize>, &'a str)>) -> Vec<u8> {
    let (mut result, mut done) = (Vec::with_capacity(bytes.len() + 32), 0);
    for (range, text) in edits.sorted_by_key(|(range, _)| (range.start, range.end)) {
        result.extend_from_slice(&bytes[done..range.start]);
        result.extend_from_slice(text.as_bytes());
        done = range.end;
    }
    result.extend_from_slice(&bytes[done..]);
    result
}

/// What the text in `span` becomes under the edits within it.
pub fn edited_text<'a>(program: &Program, span: Span, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let start = span.start as usize;
    let within = edits.into_iter().filter(|edit| span.contains(edit.span));
    let local = within.map(|edit| (edit.span.start as usize - start..edit.span.end as usize - start, &*edit.text));
    String::from_utf8(spliced(text_of(program, span).as_bytes(), local)).expect("edits begin and end at characters")
}

pub fn whole_file(program: &Program, file: u32) -> Span {
    Span { file, start: 0, end: program.source(file).text.len() as u32 }
}

pub fn edited(program: &Program, edits: &[Edit]) -> Result<Program> {
    let mut files = edits.iter().map(|edit| edit.span.file).unique();
    files.try_fold(program.clone(), |all, file| {
        all.with_text(file, edited_text(program, whole_file(program, file), edits))
    })
}

/// Where an offset of an edited text comes from.
pub enum Origin {
    Original(u32),
    /// The number of an edit, and an offset in its text.
    Inserted(usize, usize),
}

/// Traces a span of the text that `edits` made: both ends lie in one edit's text, or both outside all.
pub fn trace_back(edits: &[Edit], span: Span) -> Option<[Origin; 2]> {
    let (start, end) = (i64::from(span.start), i64::from(span.end));
    let mut shift = 0;
    let in_file = edits.iter().enumerate().filter(|(_, edit)| edit.span.file == span.file);
    for (n, edit) in in_file.sorted_by_key(|(_, edit)| edit.span) {
        let from = i64::from(edit.span.start) + shift;
        let to = from + edit.text.len() as i64;
        if from <= start && end <= to {
            return Some([start, end].map(|at| Origin::Inserted(n, (at - from) as usize)));
        } else if to <= start {
            shift += edit.growth();
        } else if from < end {
            return None;
        }
    }
    Some([start, end].map(|at| Origin::Original((at - shift) as u32)))
}

/// The original place of an offset in the text that `edits` made. Inserted text counts as the start of what it replaced.
pub fn original_offset(edits: &[Edit], file: u32, offset: u32) -> u32 {
    match trace_back(edits, Span { file, start: offset, end: offset }) {
        Some([Origin::Original(at), _]) => at,
        Some([Origin::Inserted(n, at), _]) if at == edits[n].text.len() => edits[n].span.end,
        Some([Origin::Inserted(n, _), _]) => edits[n].span.start,
        None => unreachable!("an empty span cannot straddle an edit"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(start: u32, end: u32) -> Span {
        Span { file: 0, start, end }
    }

    #[test]
    fn bytes_outside_the_edits_stay() {
        assert_eq!(spliced(b"a\xffbcd", [(4..5, "XY"), (0..0, "_"), (2..3, "")].into_iter()), b"_a\xffcXY");
    }

    #[test]
    fn places_are_traced_through_earlier_edits() {
        // "0123456789" became "01abcd3489".
        let edits = [Edit::replace(span(5, 8), ""), Edit::replace(span(2, 3), "abcd")];
        assert!(matches!(trace_back(&edits, span(9, 10)), Some([Origin::Original(9), Origin::Original(10)])));
        assert!(matches!(trace_back(&edits, span(3, 5)), Some([Origin::Inserted(1, 1), Origin::Inserted(1, 3)])));
        assert!(trace_back(&edits, span(1, 4)).is_none());
        assert_eq!([0, 4, 7].map(|at| original_offset(&edits, 0, at)), [0, 2, 4]);
    }
}
