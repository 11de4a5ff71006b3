//! A whole review, and what may be claimed at its end.

use std::path::PathBuf;
use std::time::Duration;

use cadreview_geometry::{Mesh, Mesher, Node, Span};
use cadreview_protocol::result::{self, Finding, Reviewed, Verdict};
use cadreview_scad::Program;
use cadreview_task::{Deadline, Progress};

use crate::feedback::Story;
use crate::findings::finding;
use crate::gaps::gaps;
use crate::harmony;
use crate::lead::Fault;
use crate::lineup::Lineup;
use crate::model::Model;
use crate::numbers::roundest;
use crate::reference::Reference;
use crate::search::{Fix, Search, State};
use crate::workshop::Workshop;

/// Below this agreement, the references are not known to show this object at all.
const ALIKE: f64 = 0.5;
/// Edits that leave differences are offered only if they remove this share of them.
const PROVEN: f64 = 0.8;
/// For rebuilding the fixed program after the search has used its time.
const GRACE: Duration = Duration::from_secs(40);

const OPEN: &str = "The edit removes every difference that shows, but other values would too, and give another solid. \
    A view from another side would decide.";

/// A program that has been built.
pub struct Subject<'a> {
    pub program: Program,
    pub root: Node,
    pub mesh: Mesh,
    /// How many it gave.
    pub warnings: usize,
    /// The one that built it, and so has its parts at hand.
    pub mesher: &'a Mesher,
}

/// `files` names each of the `references`.
pub fn review(
    subject: Subject,
    references: &[Reference],
    files: &[PathBuf],
    deadline: Deadline,
    progress: Progress,
) -> Reviewed {
    let Subject { program, root, mesh, warnings, mesher } = subject;
    progress(0.1, "lining up the references");
    let model = Model::new(mesh);
    let spares = Lineup::locate(references, &model, deadline);
    let mut lineups = harmony::lineups(&spares, &model);
    let lineup = lineups.remove(0);
    lineup.0.iter().zip(files).for_each(|(sighting, file)| log::debug!("{}: {sighting}", file.display()));
    let (original, workshop) =
        (State { program, root: root.into(), model: model.into(), lineup }, Workshop::new(mesher, warnings, deadline));
    let search = Search { workshop: &workshop, references, spares: &spares, original: &original };
    let (fixes, found) = search.run(lineups, &|share, step| progress(0.2 + 0.75 * share, step));
    let timed_out = workshop.timed_out() && !original.lineup.matches();
    progress(0.95, "checking the fix");
    let checker = Workshop::new(mesher, warnings, Deadline::after(GRACE));
    let fixed = (!fixes.is_empty()).then(|| search.rebuilt(&fixes, &found, &checker)).flatten();
    // If the program matches as it is in the poses that the search came to, only a pose was wrong.
    let unchanged = (!fixes.is_empty()).then(|| Lineup::follow(&found.views(), &original.model, false));
    let original = State {
        lineup: unchanged.filter(Lineup::matches).unwrap_or_else(|| original.lineup.clone()),
        ..original.clone()
    };
    let (verdict, findings, lineup) = judge(&original, &fixes, fixed.as_ref());
    let reason = match verdict {
        Verdict::Inconclusive => Some(format!(
            "At best {:.0}% of what the model and the references show agrees. They may be of another object.",
            100.0 * lineup.agreement()
        )),
        Verdict::Differs if lineup.matches() => Some(OPEN.to_owned()),
        Verdict::Differs => Some(format!(
            "{:.1}% of what the model and the references show is unexplained.",
            (100.0 - 100.0 * lineup.agreement()).max(0.1)
        )),
        Verdict::Match | Verdict::Fixed => None,
    };
    let described =
        references.iter().zip(files).zip(&original.lineup.0).map(|((reference, file), sighting)| result::Reference {
            file: file.display().to_string(),
            kind: reference.kind().to_owned(),
            agreement: (sighting.comparison.agreement() * 1000.0).round() / 1000.0,
        });
    let resolution = lineup.resolution_mm();
    let resolution_mm = (verdict != Verdict::Inconclusive).then(|| roundest(resolution, resolution / 25.0));
    Reviewed {
        verdict,
        reason,
        resolution_mm,
        timed_out,
        references: described.collect(),
        findings,
        written: Vec::new(),
    }
}

/// The verdict, its findings, and the lineup that it rests on.
fn judge<'l, 'r>(
    original: &'l State<'r>,
    fixes: &[Fix],
    fixed: Option<&'l Lineup<'r>>,
) -> (Verdict, Vec<Finding>, &'l Lineup<'r>) {
    let (program, before) = (&original.program, &original.lineup);
    let removed = fixed.map_or(0.0, |fixed| 1.0 - fixed.wrong() / before.wrong());
    let all = |certainty: f64| {
        let confidence = |n: usize, fix: &Fix| certainty * fix.share * 0.9_f64.powi((fixes.len() - 1 + n) as i32);
        let mut findings: Vec<Finding> =
            fixes.iter().enumerate().map(|(n, fix)| finding(program, fix, true, confidence(n, fix))).collect();
        findings.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        findings
    };
    // With enough shapes swapped, added and deleted, any program becomes any object.
    let reshapes = |fix: &&Fix| matches!(fix.fault, Fault::Primitive | Fault::MissingBlock | Fault::RedundantBlock);
    let is_rewritten = fixes.iter().filter(reshapes).count() > 1;
    match fixed {
        _ if before.matches() => (Verdict::Match, Vec::new(), before),
        _ if is_rewritten && before.agreement() < ALIKE => (Verdict::Inconclusive, Vec::new(), before),
        Some(fixed) if fixed.matches() && fixes.iter().any(|fix| fix.is_open) => (Verdict::Differs, all(0.7), fixed),
        Some(fixed) if fixed.matches() => (Verdict::Fixed, all(0.97), fixed),
        Some(fixed) if removed > PROVEN && fixed.agreement() > 0.9 => (Verdict::Differs, all(0.8 * removed), fixed),
        _ if before.agreement().max(fixed.map_or(0.0, Lineup::agreement) - 0.2) < ALIKE => {
            (Verdict::Inconclusive, Vec::new(), before)
        }
        _ => (Verdict::Differs, vec![suspicion(original, fixes.first())], before),
    }
}

/// The likeliest place, where no edit is proven.
fn suspicion(original: &State, best: Option<&Fix>) -> Finding {
    let (program, lineup) = (&original.program, &original.lineup);
    let lacks = lineup.missing() / lineup.wrong();
    // Any other error would mostly have been undone by now, so a missing block is likeliest unless little is missing.
    if let Some(fix) = best.filter(|fix| fix.progress > 0.6 || lacks < 0.25) {
        return finding(program, fix, false, 0.2 + 0.4 * fix.progress.max(0.0));
    }
    let gap = gaps(original).first().map(|gap| gap.bounds(|point| *point));
    let end = program.blocks(0).last().map_or(0, |block| block.span.end);
    let fix = Fix {
        fault: Fault::MissingBlock,
        site: Span { file: 0, start: end, end },
        edits: Vec::new(),
        story: Story::of_gap(gap, &original.model.surface.bounds),
        progress: 0.0,
        share: 1.0,
        alternatives: Vec::new(),
        is_open: false,
    };
    finding(program, &fix, false, 0.6 * lacks)
}
