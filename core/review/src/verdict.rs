//! A whole review, and what may be claimed at its end.

use std::time::Duration;

use cadreview_geometry::{Mesh, Mesher, Node, Span};
use cadreview_protocol::result::{Finding, ProgramFinding, Reviewed, Verdict};
use cadreview_scad::Program;
use cadreview_task::{Deadline, Progress};
use itertools::Itertools;

use crate::advice::{Advice, Networks};
use crate::anatomy::Anatomy;
use crate::differences::Differences;
use crate::evidence::{Evidence, Given};
use crate::feedback::Story;
use crate::findings::finding;
use crate::gaps::gaps;
use crate::harmony;
use crate::lead::Fault;
use crate::lineup::Lineup;
use crate::model::Model;
use crate::outcome::{ALIKE, Outcome, PROVEN, Standing, shown_triangles};
use crate::parts::parts;
use crate::search::{Fix, Scene, Search, State, carried_out};
use crate::sites::sites;
use crate::workshop::Workshop;

/// For rebuilding the fixed program after the search has used its time.
const GRACE: Duration = Duration::from_secs(40);
/// In pixels of line.
const STRAY: f64 = 25.0;

/// A program that has been built.
pub struct Subject<'a> {
    pub program: Program,
    pub root: Node,
    pub mesh: Mesh,
    /// How many it gave.
    pub warnings: usize,
    /// The one that built it, and so has its parts at hand.
    pub mesher: &'a Mesher,
    pub networks: Option<Networks<'a>>,
    pub wants_differences: bool,
}

pub fn review(
    subject: Subject,
    givens: &[Given],
    wants_plates: bool,
    deadline: Deadline,
    progress: Progress,
) -> Outcome {
    let Subject { program, root, mesh, warnings, mesher, networks, wants_differences } = subject;
    progress(0.1, "lining up the references");
    let has_colours = givens.iter().any(Given::is_shaded) && sites(&program).iter().any(|site| site.name() == "color");
    let workshop = Workshop::new(mesher, warnings, networks, deadline).showing_colours(has_colours);
    let model = workshop.with_seams(Model::new(mesh), &root);
    let evidence = Evidence::new(givens, &model, deadline);
    if let Some(reviewed) = evidence.refusal() {
        return Outcome::refused(reviewed, &evidence, wants_plates);
    }
    let (program, root, model, evidence) = match rounder(&program, &root, &model, &evidence, &workshop) {
        Some((program, root, model)) => {
            let evidence = Evidence::new(givens, &model, deadline);
            (program, root, model, evidence)
        }
        None => (program, root, model, evidence),
    };
    let (references, spares) = (&evidence.references, Lineup::locate(&evidence.references, &model, deadline));
    let mut lineups = harmony::lineups(&spares, &model);
    let lineup = lineups.remove(0);
    for (sighting, origin) in lineup.0.iter().zip(&evidence.origins) {
        log::debug!("{}: {sighting}", givens[origin.given].file.display());
    }
    let original = State { program, root: root.into(), model: model.into(), lineup };
    let gaps = if original.lineup.matches() { Vec::new() } else { gaps(&original.lineup, &original.model) };
    let wants_advice = networks.is_some() && !original.lineup.matches();
    let advice = wants_advice.then(|| Advice::new(&Scene::new(&workshop, &original), &gaps)).flatten();
    let (advice, gaps) = (advice.as_ref(), &gaps[..]);
    let search = Search { workshop: &workshop, references, spares: &spares, original: &original, gaps, advice };
    let (fixes, found) = search.run(lineups, &|share, step| progress(0.2 + 0.75 * share, step));
    progress(0.95, "checking the fix");
    let checker = Workshop::new(mesher, warnings, networks, Deadline::after(GRACE)).showing_colours(has_colours);
    // If the program matches as it is in the poses that the search came to, only a pose was wrong.
    let unchanged =
        (!fixes.is_empty()).then(|| Lineup::follow(&found.views(), &original.model, false)).filter(Lineup::matches);
    let fixes = if unchanged.is_some() { Vec::new() } else { fixes };
    let posed = State { lineup: unchanged.unwrap_or_else(|| original.lineup.clone()), ..original.clone() };
    let before = Standing::new(&evidence, posed.lineup.clone(), &original.model);
    let fixed = (!fixes.is_empty()).then(|| search.rebuilt(&fixes, &found, &checker)).flatten();
    let (fixes, fixed) =
        match fixed.clone().or(fixes.is_empty().then(|| posed.clone())).filter(|_| !evidence.callouts.is_empty()) {
            Some(state) => {
                let (fixes, state) =
                    Search { workshop: &checker, ..search }.trued(fixes, state, &evidence, &before.checks);
                let fixed = (!fixes.is_empty()).then(|| search.rebuilt(&fixes, &state.lineup, &checker)).flatten();
                (fixes, fixed)
            }
            None => (fixes, fixed),
        };
    let after = fixed.as_ref().map(|fixed| Standing::new(&evidence, fixed.lineup.clone(), &fixed.model));
    let (verdict, mut findings) =
        judge(&posed, &fixes, &before, after.as_ref(), &Search { workshop: &checker, ..search });
    if verdict == Verdict::Differs && findings.is_empty() {
        findings.extend(by_dimension(&posed, &evidence, &before, &checker));
    }
    let after = after.filter(|_| findings.iter().any(|finding| !finding.change.edits.is_empty()));
    let last = fixed.as_ref().filter(|_| after.is_some()).unwrap_or(&posed);
    let reviewed = Reviewed {
        timed_out: workshop.timed_out() && !original.lineup.matches(),
        findings: findings.into_iter().map(Finding::Program).collect(),
        unseen_lines: if verdict == Verdict::Inconclusive { Vec::new() } else { unseen_lines(last, &checker) },
        ..Reviewed::new(verdict)
    };
    let mut outcome = Outcome::new(reviewed, &evidence, &before, after.as_ref(), wants_plates);
    if wants_differences && matches!(verdict, Verdict::Fixed | Verdict::Differs) {
        outcome.differences = Differences::new(&posed, last, after.as_ref().unwrap_or(&before), mesher);
    }
    outcome
}

/// What the networks alone would say and do, with no edit checked. It is for measuring them.
pub fn guess(subject: Subject, givens: &[Given], deadline: Deadline) -> Option<ProgramFinding> {
    let Subject { program, root, mesh, warnings, mesher, networks, .. } = subject;
    let (workshop, model) = (Workshop::new(mesher, warnings, networks, deadline), Model::new(mesh));
    let evidence = Some(Evidence::new(givens, &model, deadline)).filter(|evidence| evidence.refusal().is_none())?;
    let lineup = harmony::lineups(&Lineup::locate(&evidence.references, &model, deadline), &model).swap_remove(0);
    let state = State { program, root: root.into(), model: model.into(), lineup };
    let (scene, gaps) = (Scene::new(&workshop, &state), gaps(&state.lineup, &state.model));
    let advice = Advice::new(&scene, &gaps)?;
    let mut diagnoses = advice.diagnoses.iter().take_while(|diagnosis| diagnosis.fault.is_some());
    diagnoses.find_map(|it| Some(finding(&state.program, &carried_out(&scene, &advice, it, &gaps)?, true, it.chance)))
}

/// The program with round circles, unless its own facets are nearer to the references.
fn rounder(
    program: &Program,
    root: &Node,
    model: &Model,
    evidence: &Evidence,
    workshop: &Workshop,
) -> Option<(Program, Node, Model)> {
    if !evidence.givens.iter().any(Given::has_true_curves) {
        return None;
    }
    let poses = Lineup::locate(&evidence.references, model, workshop.deadline)
        .into_iter()
        .map(|mut poses| poses.swap_remove(0));
    let own = Standing::new(evidence, Lineup(poses.collect()), model);
    let (program, smooth) = workshop
        .variant(&program.smoothed(), &[])
        .filter(|(_, smooth)| !own.is_right() && smooth.shape_hash() != root.shape_hash())?;
    let round = workshop.build(&smooth)?;
    let other = Standing::new(evidence, Lineup::follow(&own.lineup.views(), &round, false), &round);
    let gain = own.lineup.cost() - other.lineup.cost();
    // A hole of the wrong size is as far off with facets as without, and only a round one can be put right.
    let least = if evidence.givens.iter().any(Given::has_exact_curves) { -3.0 } else { 1.0 }
        * (10.0 + 0.02 * own.lineup.cost());
    let is_nearer = other.is_right() || gain > least || gain > -5.0 && other.broken() < own.broken();
    is_nearer.then_some((program, smooth, round))
}

/// The lines of the program's own file whose primitives make faces, none of which a drawing shows.
fn unseen_lines(state: &State, workshop: &Workshop) -> Vec<usize> {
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
fn by_dimension(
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

/// The verdict and its findings. There are none if only dimensions disagree and no edit mends them.
fn judge(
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
