//! How the review of a program begins: with the program lined up in every reference.

use std::sync::Arc;

use cadreview_geometry::Node;
use cadreview_scad::Program;
use itertools::Itertools;

use crate::evidence::{Evidence, Given};
use crate::harmony;
use crate::lineup::{Lineup, Spares};
use crate::model::Model;
use crate::outcome::Standing;
use crate::reference::Shot;
use crate::search::State;
use crate::workshop::Workshop;

#[derive(Clone)]
pub struct Built {
    pub program: Program,
    pub root: Arc<Node>,
    pub model: Arc<Model>,
}

#[derive(Clone)]
pub struct Opening<'g> {
    pub evidence: Evidence<'g>,
    pub built: Built,
    /// Best first. There is at least one.
    pub lineups: Vec<Vec<Shot>>,
    /// For each reference.
    pub spares: Vec<Vec<Shot>>,
}

impl<'g> Opening<'g> {
    pub fn new(built: Built, evidence: Evidence<'g>, workshop: &Workshop) -> Self {
        let own = Self::located(built, evidence, workshop);
        let Some(round) = own.with_round_circles(workshop) else { return own };
        let evidence = Evidence::new(own.evidence.givens, &round.model, workshop.deadline);
        Self::located(round, evidence, workshop)
    }

    fn located(built: Built, evidence: Evidence<'g>, workshop: &Workshop) -> Self {
        let found = Lineup::locate(&evidence.references, &built.model, workshop.deadline);
        let lineups = if found.is_empty() { vec![Lineup(Vec::new())] } else { harmony::lineups(&found, &built.model) };
        let lineups = lineups.iter().map(Lineup::shots).collect();
        let spares = found.iter().map(|poses| poses.iter().map(Shot::of).collect()).collect();
        Opening { evidence, built, lineups, spares }
    }

    /// One for each lineup.
    pub fn states(&self) -> Vec<State<'_>> {
        let state = |shots: &Vec<Shot>| {
            let Built { program, root, model } = self.built.clone();
            State { program, root, model, lineup: Lineup::of_shots(shots, &self.evidence.references) }
        };
        self.lineups.iter().map(state).collect()
    }

    pub fn spares(&self) -> Spares<'_> {
        let each = self.spares.iter().zip(&self.evidence.references);
        each.map(|(shots, reference)| shots.iter().map(|shot| shot.sighting(reference)).collect_vec()).collect()
    }

    /// Unless the program's own facets are nearer to the references.
    fn with_round_circles(&self, workshop: &Workshop) -> Option<Built> {
        let Opening { evidence, built: Built { program, root, model }, .. } = self;
        if !evidence.givens.iter().any(Given::has_true_curves) {
            return None;
        }
        let poses = self.spares().into_iter().map(|mut poses| poses.swap_remove(0));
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

        is_nearer.then(|| Built { program, root: smooth.into(), model: round.into() })
    }
}
