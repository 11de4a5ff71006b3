//! What may be claimed at the end of a search.

use cadreview_geometry::Span;
use cadreview_protocol::result::{ProgramFinding, Verdict};
use itertools::Itertools;

use crate::anatomy::Anatomy;
use crate::evidence::Evidence;
use crate::feedback::Story;
use crate::findings::finding;
use crate::lead::Fault;
use crate::lineup::Lineup;
use crate::outcome::{ALIKE, PROVEN, Standing, shown_triangles};
use crate::parts::parts;
use crate::search::{Fix, Search, State};
use crate::workshop::Workshop;

/// In pixels of line.
const STRAY: f64 = 25.0;

/// The verdict and its findings. There are none if only dimensions disagree and no edit mends them.
pub fn judge(
    original: &State,
    fixes: &[Fix],
    standing: &Standing,
    after: Option<&Standing>,
    search: &Search,
) -> (Verdict, Vec<ProgramFinding>) {
    let advice = search.advice;
    let (program, before, fixed) = (&original.program, &original.lineup, after.map(|after| &after.lineup));
    let removed = fixed.map_or(0.0, |fixed| 1.0 - fixed.wrong() / before.wrong());
    let all = |certainty: f64| {
        // Some of several edits may only make up for one another.
        let backing = |fix: &Fix| {
            advice.filter(|_| fixes.len() > 1).map_or(1.0, |it| it.chance(fix.site, Some(fix.fault)).powf(0.1))
        };
        let confidence =
            |n: usize, fix: &Fix| certainty * fix.share * backing(fix) * 0.9_f64.powi((fixes.len() - 1 + n) as i32);
        let mut findings: Vec<ProgramFinding> =
            fixes.iter().enumerate().map(|(n, fix)| finding(program, fix, true, confidence(n, fix))).collect();
        findings.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        findings
    };
    // With enough shapes swapped, added and deleted, any program becomes any object.
    let reshapes = |fix: &&Fix| matches!(fix.fault, Fault::Primitive | Fault::MissingBlock | Fault::RedundantBlock);
    let is_rewritten = fixes.iter().filter(reshapes).count() > 1;
    // A new part with edges that the references lack is the wrong part, whatever else it explains.
    let is_misshapen = matches!(fixes, [fix] if fix.fault == Fault::MissingBlock)
        && fixed.is_some_and(|fixed| fixed.extra() > STRAY + 0.01 * before.wrong());
    let is_part_of_it = before.support() > 0.8 && before.agreement() > ALIKE / 2.0;
    let suspicion = |certainty: f64| {
        let (fix, confidence) = search.suspicion(fixes.first());
        finding(program, &fix, false, certainty * confidence)
    };
    let is_right = after.is_some_and(Standing::is_right);
    match fixed {
        _ if standing.is_right() => (Verdict::Match, Vec::new()),
        _ if is_rewritten && before.agreement() < ALIKE => (Verdict::Inconclusive, Vec::new()),
        Some(_) if is_right && !fixes.iter().any(|fix| fix.is_open) => (Verdict::Fixed, all(0.97)),
        Some(fixed) if fixed.matches() => (Verdict::Differs, all(0.7)),
        _ if before.matches() => (Verdict::Differs, Vec::new()),
        Some(fixed) if removed > PROVEN && fixed.agreement() > 0.9 && !is_misshapen => {
            (Verdict::Differs, all(0.8 * removed))
        }
        _ if before.agreement().max(fixed.map_or(0.0, Lineup::agreement) - 0.2) < ALIKE && !is_part_of_it => {
            // If it is the same object after all, this is where to look.
            (Verdict::Inconclusive, Vec::from_iter((before.agreement() > ALIKE * 0.7).then(|| suspicion(0.5))))
        }
        _ => (Verdict::Differs, vec![suspicion(1.0)]),
    }
}

/// The lines of the program's own file whose primitives make faces, none of which a drawing shows.
pub fn unseen_lines(state: &State, workshop: &Workshop) -> Vec<usize> {
    let Some(shown) = shown_triangles(&state.lineup, &state.model) else { return Vec::new() };
    let parts = parts(&state.root);
    let anatomy = Anatomy::new(workshop, &state.model, &parts);
    let origins = |triangle: u32| anatomy.owners(triangle).iter().map(|owner| parts[owner.0 as usize].node.origin);
    let seen: rustc_hash::FxHashSet<Span> = shown.into_iter().unique().flat_map(origins).collect();
    let all = (0..state.model.mesh().triangles.len() as u32)
        .flat_map(origins)
        .filter(|span| span.file == 0 && !seen.contains(span));
    all.unique().map(|span| state.program.source(0).location(span.start as usize).line).sorted().dedup().collect()
}

/// For a broken dimension that no edit mends: the primitive that makes the face which it measures to.
pub fn by_dimension(
    state: &State,
    evidence: &Evidence,
    standing: &Standing,
    workshop: &Workshop,
) -> Option<ProgramFinding> {
    let (callout, check) = evidence
        .callouts
        .iter()
        .zip(&standing.checks)
        .find(|(_, check)| check.disagrees() && !check.gauges.is_empty())?;
    let parts = parts(&state.root);
    let anatomy = Anatomy::new(workshop, &state.model, &parts);
    let owners =
        check.gauges[0].sites.iter().flatten().flat_map(|probe| probe.faces).flat_map(|face| anatomy.owners(face));
    let part = owners.map(|owner| owner.0 as usize).max().unwrap_or_default();
    Some(finding(
        &state.program,
        &Fix::unproven(parts.get(part)?.node.origin, Story::of_dimension(callout, check)),
        false,
        0.4,
    ))
}
