//! A whole review of a program.

use std::time::Duration;

use cadreview_geometry::{Mesh, Mesher, Node};
use cadreview_protocol::result::{Finding, ProgramFinding, Reviewed, Verdict};
use cadreview_scad::Program;
use cadreview_task::{Deadline, Progress};

use crate::advice::{Advice, Networks};
use crate::differences::Differences;
use crate::evidence::{Evidence, Given};
use crate::findings::finding;
use crate::gaps::gaps;
use crate::judge::{by_dimension, judge, unseen_lines};
use crate::lineup::Lineup;
use crate::memory::Memory;
use crate::model::Model;
use crate::opening::{Built, Opening};
use crate::outcome::{Outcome, Standing};
use crate::search::{Fix, Scene, Search, State, carried_out};
use crate::sites::sites;
use crate::workshop::Workshop;

/// For rebuilding the fixed program after the search has used its time.
const GRACE: Duration = Duration::from_secs(40);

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

impl<'a> Subject<'a> {
    fn set_up(self, givens: &[Given], deadline: Deadline) -> (Built, Workshop<'a>) {
        let Subject { program, root, mesh, warnings, mesher, networks, .. } = self;
        let has_colours =
            givens.iter().any(Given::is_shaded) && sites(&program).iter().any(|site| site.name() == "color");
        let workshop = Workshop::new(mesher, warnings, networks, deadline).showing_colours(has_colours);
        let model = workshop.with_seams(Model::new(mesh), &root);
        (Built { program, root: root.into(), model: model.into() }, workshop)
    }
}

/// What a search, or the memory of one, came to.
pub struct Mending<'r> {
    /// The program as it is, in the poses that suit it best.
    pub posed: State<'r>,
    pub fixes: Vec<Fix>,
    /// With all of them, if there are any.
    pub fixed: Option<State<'r>>,
    pub timed_out: bool,
}

/// `memory` is what the last review left, if this one is to go on from it, and is replaced.
pub fn review(
    subject: Subject,
    givens: &[Given],
    memory: &mut Option<Memory>,
    wants_plates: bool,
    deadline: Deadline,
    progress: Progress,
) -> Outcome {
    progress(0.1, "lining up the references");
    let (mesher, wants_differences) = (subject.mesher, subject.wants_differences);
    let (built, workshop) = subject.set_up(givens, deadline);
    let last = memory.take();
    let (opening, restored) = match last.as_ref().and_then(|last| last.resumed(&built, givens, &workshop)) {
        Some(resumed) => resumed,
        None => {
            let evidence = Evidence::new(givens, &built.model, deadline);
            if let Some(reviewed) = evidence.refusal() {
                return Outcome::refused(reviewed, &evidence, wants_plates);
            }
            (Opening::new(built, evidence, &workshop), None)
        }
    };
    let (evidence, spares, states) = (&opening.evidence, opening.spares(), opening.states());
    let (original, turned) = states.split_first().expect("an opening has a lineup");
    for (sighting, origin) in original.lineup.0.iter().zip(&evidence.origins) {
        log::debug!("{}: {sighting}", givens[origin.given].file.display());
    }
    let recalled =
        last.as_ref().zip(restored).and_then(|(last, leads)| last.mending(leads, original, evidence, &workshop));
    let is_known = original.lineup.matches() || recalled.is_some() && last.as_ref().is_some_and(|last| last.was_right);
    let gaps = if is_known { Vec::new() } else { gaps(&original.lineup, &original.model) };
    let wants_advice = workshop.networks.is_some() && !is_known;
    let advice = wants_advice.then(|| Advice::new(&Scene::new(&workshop, original), &gaps)).flatten();
    let (references, advice) = (&evidence.references, advice.as_ref());
    let search = Search { workshop: &workshop, references, spares: &spares, original, gaps: &gaps, advice };
    let mending = recalled.unwrap_or_else(|| searched(&search, turned, evidence, progress));

    let (checker, Mending { posed, fixes, fixed, timed_out }) = (workshop.renewed(GRACE), &mending);
    let (before, after) = rayon::join(
        || Standing::new(evidence, posed.lineup.clone(), &posed.model),
        || fixed.as_ref().map(|fixed| Standing::new(evidence, fixed.lineup.clone(), &fixed.model)),
    );
    let (verdict, mut findings) =
        judge(posed, fixes, &before, after.as_ref(), &Search { workshop: &checker, ..search });
    if verdict == Verdict::Differs && findings.is_empty() {
        findings.extend(by_dimension(posed, evidence, &before, &checker));
    }
    let captions = match (advice, &last) {
        (Some(advice), _) => advice.captions.clone(),
        (None, last) => last.as_ref().map(|last| last.captions_in(&posed.program)).unwrap_or_default(),
    };
    let is_right = after.as_ref().unwrap_or(&before).is_right();
    *memory = Some(Memory::new(&opening, &mending, is_right, captions, &workshop));

    let after = after.filter(|_| findings.iter().any(|finding| !finding.change.edits.is_empty()));
    let best = fixed.as_ref().filter(|_| after.is_some()).unwrap_or(posed);
    let reviewed = Reviewed {
        timed_out: *timed_out,
        findings: findings.into_iter().map(Finding::Program).collect(),
        unseen_lines: if verdict == Verdict::Inconclusive { Vec::new() } else { unseen_lines(best, &checker) },
        ..Reviewed::new(verdict)
    };
    let mut outcome = Outcome::new(reviewed, evidence, &before, after.as_ref(), wants_plates);
    if wants_differences && matches!(verdict, Verdict::Fixed | Verdict::Differs) {
        outcome.differences = Differences::new(posed, best, after.as_ref().unwrap_or(&before), mesher);
    }
    outcome
}

/// Mends the lines, and then the dimensions. `turned` are the original in other poses.
fn searched<'r>(search: &Search<'_, 'r>, turned: &[State<'r>], evidence: &Evidence, progress: Progress) -> Mending<'r> {
    let original = search.original;
    let (fixes, found) = search.run(turned, &|share, step| progress(0.2 + 0.75 * share, step));
    let timed_out = search.workshop.timed_out() && !original.lineup.matches();
    progress(0.95, "checking the fix");
    let checker = search.workshop.renewed(GRACE);
    // If the program matches as it is in the poses that the search came to, only a pose was wrong.
    let unchanged =
        (!fixes.is_empty()).then(|| Lineup::follow(&found.views(), &original.model, false)).filter(Lineup::matches);
    let fixes = if unchanged.is_some() { Vec::new() } else { fixes };
    let posed = State { lineup: unchanged.unwrap_or_else(|| original.lineup.clone()), ..original.clone() };
    let rebuilt = |fixes: &[Fix], from| (!fixes.is_empty()).then(|| search.rebuilt(fixes, from, &checker)).flatten();
    let fixed = rebuilt(&fixes, &found);
    let so_far = fixed.clone().or(fixes.is_empty().then(|| posed.clone()));
    let Some(state) = so_far.filter(|_| !evidence.callouts.is_empty()) else {
        return Mending { posed, fixes, fixed, timed_out };
    };
    let checks = evidence.checks(&posed.lineup, &posed.model);
    let (fixes, state) = Search { workshop: &checker, ..*search }.trued(fixes, state, evidence, &checks);
    Mending { posed, fixed: rebuilt(&fixes, &state.lineup), fixes, timed_out }
}

/// What the networks alone would say and do, with no edit checked. It is for measuring them.
pub fn guess(subject: Subject, givens: &[Given], deadline: Deadline) -> Option<ProgramFinding> {
    let (built, workshop) = subject.set_up(givens, deadline);
    let evidence =
        Some(Evidence::new(givens, &built.model, deadline)).filter(|evidence| evidence.refusal().is_none())?;
    let opening = Opening::new(built, evidence, &workshop);
    let state = opening.states().swap_remove(0);
    let (scene, gaps) = (Scene::new(&workshop, &state), gaps(&state.lineup, &state.model));
    let advice = Advice::new(&scene, &gaps)?;
    let mut diagnoses = advice.diagnoses.iter().take_while(|diagnosis| diagnosis.fault.is_some());
    diagnoses.find_map(|it| Some(finding(&state.program, &carried_out(&scene, &advice, it, &gaps)?, true, it.chance)))
}
