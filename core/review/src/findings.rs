//! Fixes in the form that hosts receive.

use cadreview_protocol::result::{self, Change, ProgramFinding};
use cadreview_scad::Program;
use itertools::Itertools;
use similar::TextDiff;

use crate::edit::{edited_text, whole_file};
use crate::search::Fix;

/// A finding quotes no more than this of a long statement.
const MOST_QUOTED_BYTES: usize = 20_000;

fn change(program: &Program, fix: &Fix, proven: bool) -> Change {
    let (file, edits) = (fix.site.file, if proven { &fix.edits[..] } else { &[] });
    let source = program.source(file);
    let fixed = edited_text(program, whole_file(program, file), edits);
    let in_bytes = |edit: &crate::edit::Edit| result::Edit {
        start: edit.span.start as usize,
        end: edit.span.end as usize,
        text: edit.text.clone(),
    };
    Change {
        kind: fix.fault.name().to_owned(),
        block: program.blocks(file).partition_point(|block| block.span.start <= fix.site.start).max(1),
        file: source.path.display().to_string(),
        line: source.location(fix.site.start as usize).line,
        end_line: source.location(fix.site.end as usize).line,
        edits: edits.iter().map(in_bytes).sorted_by_key(|edit| (edit.start, edit.end)).collect(),
        diff: TextDiff::from_lines(&source.text, &fixed)
            .unified_diff()
            .context_radius(0)
            .missing_newline_hint(false)
            .to_string(),
    }
}

/// Unless the fix is `proven` to help, the finding names the place and offers no edit.
pub fn finding(program: &Program, fix: &Fix, proven: bool, confidence: f64) -> ProgramFinding {
    let (change, source) = (change(program, fix, proven), program.source(fix.site.file));
    let lines =
        source.text.trim_start_matches('\u{feff}').lines().take(change.end_line).skip(change.line - 1).join("\n");
    ProgramFinding {
        column: source.location(fix.site.start as usize).column,
        end_column: source.location(fix.site.end as usize).column,
        source: lines[..lines.floor_char_boundary(MOST_QUOTED_BYTES)].to_owned(),
        feedback: fix.story.told(program, fix.site, &fix.edits, (change.block, change.line), proven),
        confidence: (confidence * 100.0).round() / 100.0,
        alternatives: fix
            .alternatives
            .iter()
            .filter(|_| proven)
            .map(|other| self::change(program, other, true))
            .collect(),
        change,
    }
}
