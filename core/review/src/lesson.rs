//! What the networks learn from: a wrong program against the references of the right one, with the answers.

use std::sync::Arc;

use cadreview_geometry::{Mesher, Node, Span};
use cadreview_protocol::result::ProgramFinding;
use cadreview_scad::Program;
use cadreview_task::Deadline;
use cadreview_views::{Camera, Style};
use itertools::Itertools;

use crate::advice::{Advice, CAPTIONS, Networks, Placement, Question, Reading, Table, written_captions};
use crate::edit::Edit;
use crate::evidence::{Content, Given};
use crate::feedback::Story;
use crate::findings::finding;
use crate::gaps::{Gap, gaps};
use crate::lead::{Cause, Fault, Lead};
use crate::lineup::Lineup;
use crate::model::Model;
use crate::operands::operands;
use crate::propose::Proposer;
use crate::reference::{PictureView, Reference, Rules, View};
use crate::search::{Fix, Scene, State};
use crate::sites::sites;
use crate::workshop::Workshop;

/// In pixels of line: a smaller error is not asked for.
const VISIBLE: f64 = 30.0;
const ROLLOUTS: usize = 4;

/// The camera and the style that a picture was drawn in. A mesh has none.
pub type Viewpoint = Option<(Camera, Style)>;

/// An error in the wrong program.
#[derive(Clone)]
pub struct Mistake {
    /// `None` where only its effect can tell.
    pub fault: Option<Fault>,
    /// Puts it right.
    pub undo: Edit,
}

pub struct Lesson {
    pub tables: Vec<Table>,
    /// For a single mistake.
    pub finding: Option<ProgramFinding>,
}

/// One object and its references.
pub struct Classroom<'a> {
    workshop: Workshop<'a>,
    root: Node,
    model: Model,
    references: Vec<(Arc<Reference>, Viewpoint)>,
}

impl<'a> Classroom<'a> {
    /// With `networks`, lessons also hold their likeliest diagnoses, and the rewards that those earn.
    pub fn new(
        (root, warnings): (Node, usize),
        mesher: &'a Mesher,
        givens: Vec<(Given, Viewpoint)>,
        networks: Option<Networks<'a>>,
        deadline: Deadline,
    ) -> Option<Self> {
        let workshop = Workshop::new(mesher, warnings, networks, deadline);
        let single = |(given, pose): (Given, _)| match given.content {
            Content::Single(reference) => Some((reference, pose)),
            Content::Drawing(_) => None,
        };
        let references = givens.into_iter().map(single).collect::<Option<_>>()?;
        Some(Classroom { model: workshop.build(&root)?, workshop, root, references })
    }

    /// Against the first `views` references. `None` if the program does not build, or its mistakes do not show.
    pub fn lesson(&self, wrong: &Program, mistakes: &[Mistake], views: usize) -> Option<Lesson> {
        let (program, root) = self.workshop.variant(wrong, &[])?;
        if root.shape_hash() == self.root.shape_hash() && !mistakes.is_empty() {
            return None;
        }
        let model = self.workshop.build(&root).filter(|model| model.diagonal() < 2.0 * self.model.diagonal())?;
        let lineup = self.line_up(&model, views);
        if !mistakes.is_empty() && (lineup.matches() || lineup.wrong() < VISIBLE) {
            return None;
        }
        let state = State { program, root: root.into(), model: model.into(), lineup };
        let (scene, gaps) = (Scene::new(&self.workshop, &state), gaps(&state.lineup, &state.model));
        let (reading, captions) = (Reading::new(&scene, &gaps), written_captions(wrong));
        let truths = mistakes.iter().map(|mistake| {
            let lead = mistake.lead(wrong)?;
            let story = Story::new(scene.workshop, scene.state, &self.root, &lead, &captions, |span| span);
            let is_it = |it: &crate::advice::Row| it.head == lead.site || it.whole == lead.site;
            let row = if story.fault == Fault::MissingBlock { 0 } else { reading.rows.iter().position(is_it)? };
            Some((row, Fix { edits: vec![mistake.undo.clone()], ..Fix::unproven(lead.site, story) }))
        });
        let truths = truths.collect::<Option<Vec<_>>>()?;
        let verdicts = truths.iter().map(|(row, fix)| [*row as f64, fix.fault as usize as f64]);
        let verdicts = verdicts.chain(mistakes.is_empty().then_some([0.0, Fault::ALL.len() as f64]));
        let caption = |head: Span| captions.get(&head).and_then(|own| CAPTIONS.iter().position(|it| it == own));
        let named = reading.rows.iter().map(|it| [caption(it.head).unwrap_or(CAPTIONS.len()) as f64]);
        let mut tables =
            vec![Table::new("verdicts", 2, verdicts), Table::new("captions", 1, named), reading.ownership()];
        let only = truths.iter().exactly_one().ok();
        if let Some((row, fix)) = only.filter(|(_, fix)| fix.fault.has_placement()) {
            let part = reading.rows[*row].part;
            if let Some(placement) = Placement::in_tree(&scene, &self.root, part) {
                let question = Question::new(&scene, &reading.stakes, &gaps, fix.fault, part);
                tables.extend([question.solution(placement), question.parts, question.profiles]);
            }
        }
        tables.extend(Advice::new(&scene, &gaps).map(|advice| self.rollouts(&scene, &advice, &gaps)));
        tables.extend([reading.statements, reading.regions]);
        Some(Lesson { tables, finding: only.map(|(_, fix)| finding(wrong, fix, true, 1.0)) })
    }

    /// A search for every pose would take most of the time, so the true ones are the start.
    fn line_up(&self, model: &Model, views: usize) -> Lineup<'_> {
        let start = self.references.iter().take(views).map(|(reference, pose)| match (&**reference, *pose) {
            (Reference::Picture(picture), Some((camera, style))) => {
                View::Picture(PictureView { picture, camera, style, rules: Rules::default() })
            }
            _ => reference.locate(model, self.workshop.deadline)[0].view,
        });
        let lineup = Lineup::follow(&start.collect_vec(), model, true);
        if lineup.agreement() > 0.6 {
            return lineup;
        }
        let spares = lineup.0.iter().map(|sighting| vec![sighting.clone()]).collect();
        lineup.glimpsed(&spares, model)
    }

    /// For each diagnosis that the editor carries out: its row and fault, the agreement with the references that it
    /// comes to, and the mean distance of its surface from the right one, in diagonals.
    fn rollouts(&self, scene: &Scene, advice: &Advice, gaps: &[Gap]) -> Table {
        let proposer = Proposer::new(scene, Some(advice));
        let rows = advice.faults().take(ROLLOUTS).map(|(diagnosis, fault)| {
            let built = proposer.aimed(advice, diagnosis, gaps).first().and_then(|(lead, values)| {
                self.workshop.build(&self.workshop.variant(&scene.state.program, &(lead.write)(values))?.1)
            });
            let model = built.as_ref().unwrap_or(&scene.state.model);
            let agreement = Lineup::follow(&scene.survey.views, model, true).agreement();
            [
                diagnosis.row as f64,
                fault as usize as f64,
                agreement,
                model.mean_distance(&self.model) / self.model.diagonal(),
            ]
        });
        Table::new("rollouts", 4, rows)
    }
}

impl Mistake {
    fn lead(&self, wrong: &Program) -> Option<Lead> {
        let (at, sites) = (self.undo.span, sites(wrong));
        let holder = || sites.iter().rev().find(|site| site.head.contains(at));
        let (site, cause) = match self.fault {
            Some(Fault::MissingBlock) => (at, Cause::Absent),
            Some(Fault::RedundantBlock) => {
                (sites.iter().find(|site| at.contains(site.statement.span))?.statement.span, Cause::Stray)
            }
            Some(Fault::Primitive) => (at, Cause::Value { role: "the shape".into(), focus: at }),
            _ => match sites.iter().find(|site| site.statement.span.start == at.start) {
                Some(site) => (site.head, if at.start == at.end { Cause::Lacks } else { Cause::Stray }),
                None => {
                    let operand = operands(holder()?).into_iter().rfind(|operand| operand.focus.span.contains(at))?;
                    (holder()?.head, Cause::Value { role: operand.role, focus: operand.focus.span })
                }
            },
        };
        Some(Lead::fixed((self.fault, site, cause), 0.0, Vec::new()))
    }
}
