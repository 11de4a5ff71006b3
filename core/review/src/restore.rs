//! The edits that take a program, after its author has changed it, to where the last review's fixes took it.

use std::ops::Range;
use std::time::{Duration, Instant};

use cadreview_geometry::Span;
use cadreview_scad::Program;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use crate::edit::{Edit, edited_text, text_of};
use crate::lead::{Cause, Fault, Lead};
use crate::operands::operands;
use crate::propose::blame;
use crate::search::Fix;
use crate::sites::{Site, sites};
use crate::style::deletion;

/// For comparing two texts. Past it they seem to share less, and the review starts afresh.
const PATIENCE: Duration = Duration::from_millis(200);

type Split = fn(&str) -> Vec<&[u8]>;

/// Words, numbers, and each other character alone.
fn tokens(text: &str) -> Vec<&[u8]> {
    let is_wordy = |byte: &u8| byte.is_ascii_alphanumeric() || b"._$".contains(byte) || !byte.is_ascii();
    text.as_bytes().chunk_by(|a, b| is_wordy(a) && is_wordy(b)).collect()
}

/// Two versions of a program, with the text that they share.
pub struct Revision<'p> {
    old: &'p Program,
    new: &'p Program,
    /// For each file: old bytes, and where they now start.
    shared: Vec<Vec<(Range<u32>, u32)>>,
}

impl<'p> Revision<'p> {
    /// `None` unless both have the same files.
    pub fn new(old: &'p Program, new: &'p Program) -> Option<Self> {
        let files = |program: &'p Program| (0..program.file_count()).map(|file| program.source(file));
        files(old).map(|source| &source.path).eq(files(new).map(|source| &source.path)).then_some(())?;
        let shared = files(old).zip(files(new)).map(|(old, new)| shared_stretches(&old.text, &new.text)).collect();
        Some(Revision { old, new, shared })
    }

    fn offset(&self, file: u32, offset: u32) -> Option<u32> {
        let stretches = self.shared.get(file as usize)?;
        let (old, start) = stretches[..stretches.partition_point(|(old, _)| old.start <= offset)].last()?;
        (offset <= old.end).then(|| start + offset - old.start)
    }

    /// Where the text of an old span now stands, if it is unchanged.
    pub fn span(&self, old: Span) -> Option<Span> {
        let start = self.offset(old.file, old.start)?;
        let new = Span { start, end: start + (old.end - old.start), ..old };
        (self.new.source(old.file).text.get(new.range()) == Some(text_of(self.old, old))).then_some(new)
    }

    /// The same fix of the new program, unless its author has been at that place.
    pub fn carried(&self, fix: &Fix) -> Option<Fix> {
        let edit = |edit: &Edit| Some(Edit::replace(self.span(edit.span)?, &edit.text));
        let mut carried = Fix {
            site: self.span(fix.site)?,
            edits: fix.edits.iter().map(edit).collect::<Option<_>>()?,
            alternatives: fix.alternatives.iter().filter_map(|other| self.carried(other)).collect(),
            ..fix.clone()
        };
        if let Cause::Value { focus, .. } = &mut carried.story.cause {
            *focus = self.span(*focus)?;
        }
        Some(carried)
    }

    /// Each value that is not the old one with `edits` made, put back, and each new statement or turn taken out.
    /// Some may overlap.
    pub fn reversals(&self, edits: &[Edit]) -> Vec<Lead> {
        let old_sites = sites(self.old);
        let start_of = |site: &Site| Some((site.head.file, self.offset(site.head.file, site.head.start)?));
        let by_start: FxHashMap<_, _> = old_sites.iter().filter_map(|site| Some((start_of(site)?, site))).collect();
        let of_site = |site: &Site| match by_start.get(&(site.head.file, site.head.start)) {
            Some(old) if old.name() == site.name() => self.values_put_back(old, site, edits),
            _ => Vec::from_iter(self.taken_out(site)),
        };
        sites(self.new).iter().flat_map(of_site).collect()
    }

    fn values_put_back(&self, old: &Site, new: &Site, edits: &[Edit]) -> Vec<Lead> {
        let values = |site| operands(site).into_iter().unique_by(|operand| operand.focus.span).collect_vec();
        let (before, now) = (values(old), values(new));
        let pairs = before.iter().zip(&now).filter(|_| before.len() == now.len());
        let changed = pairs.filter_map(|(before, now)| {
            let (span, wanted) = (now.focus.span, edited_text(self.old, before.focus.span, edits));
            let own = text_of(self.new, span);
            (own != wanted).then(|| Lead::fixed(blame(new, now), 0.0, vec![least_edit(span, own, &wanted)]))
        });
        changed.collect()
    }

    fn taken_out(&self, site: &Site) -> Option<Lead> {
        let is_child_old = |child: Span| {
            let stretches = &self.shared[child.file as usize];
            stretches.iter().any(|(old, start)| *start <= child.start && child.end <= start + old.len() as u32)
        };
        let call = site.call()?;
        let (fault, span) = match site.name() {
            "rotate" | "mirror" if is_child_old(call.child.span) => (Fault::Rotation, site.head),
            "translate" if is_child_old(call.child.span) => (Fault::Position, site.head),
            _ => (Fault::RedundantBlock, site.list.and(Some(site.statement.span))?),
        };
        Some(Lead::fixed((Some(fault), span, Cause::Stray), 0.0, vec![deletion(self.new, span)]))
    }
}

/// Replaces only the tokens that differ.
fn least_edit(span: Span, own: &str, wanted: &str) -> Edit {
    let (from, to) = (tokens(own), tokens(wanted));
    let alike = |pairs: &mut dyn Iterator<Item = (&&[u8], &&[u8])>| {
        pairs.take_while(|(a, b)| a == b).fold((0, 0), |(count, bytes), (token, _)| (count + 1, bytes + token.len()))
    };
    let (count, before) = alike(&mut from.iter().zip(&to));
    let (_, after) = alike(&mut from[count..].iter().rev().zip(to[count..].iter().rev()));
    let span = Span { start: span.start + before as u32, end: span.end - after as u32, ..span };
    Edit::replace(span, &wanted[before..wanted.len() - after])
}

/// Whole lines are matched first, since the tokens of one statement are much like those of the next.
fn shared_stretches(old: &str, new: &str) -> Vec<(Range<u32>, u32)> {
    fn compare(texts: [&str; 2], starts: [u32; 2], splits: &[Split], shared: &mut Vec<(Range<u32>, u32)>) {
        let Some((split, finer)) = splits.split_first() else { return };
        let pieces = texts.map(split);
        let mut at = [0, 0];
        for step in
            capture_diff_slices_deadline(Algorithm::Myers, &pieces[0], &pieces[1], Some(Instant::now() + PATIENCE))
        {
            let ranges = [step.old_range(), step.new_range()];
            let ends = [0, 1].map(|n| at[n] + pieces[n][ranges[n].clone()].iter().map(|it| it.len()).sum::<usize>());
            let here = [0, 1].map(|n| starts[n] + at[n] as u32);
            match step {
                DiffOp::Equal { .. } => shared.push((here[0]..starts[0] + ends[0] as u32, here[1])),
                DiffOp::Replace { .. } => compare([0, 1].map(|n| &texts[n][at[n]..ends[n]]), here, finer, shared),
                _ => {}
            }
            at = ends;
        }
    }
    fn lines(text: &str) -> Vec<&[u8]> {
        text.split_inclusive('\n').map(str::as_bytes).collect()
    }
    let mut shared = Vec::new();
    compare([old, new], [0, 0], &[lines as Split, tokens as Split], &mut shared);
    shared
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_tokens_that_differ_are_replaced() {
        let edit = least_edit(Span { file: 0, start: 10, end: 20 }, "width - 16", "width - 12");
        assert_eq!((edit.span.range(), &*edit.text), (18..20, "12"));
        let edit = least_edit(Span { file: 0, start: 0, end: 1 }, "h", "h/2");
        assert_eq!((edit.span.range(), &*edit.text), (1..1, "/2"));
    }

    #[test]
    fn text_is_followed_past_new_lines_and_changed_numbers() {
        let shared = shared_stretches("a = 1;\nb = 2;\nc = 3;\n", "// é\na = 1;\nb = 25;\nc = 3;\n");
        assert_eq!(shared, [(0..7, 6), (7..11, 13), (12..14, 19), (14..21, 21)]);
    }
}
