//! A model held against all the references at once.

use std::sync::Arc;

use cadreview_task::Deadline;
use rayon::prelude::*;

use crate::model::Model;
use crate::reference::{Comparison, Reference, Shot, Sighting, View, spun};

/// One sighting for each reference.
#[derive(Clone)]
pub struct Lineup<'r>(pub Vec<Sighting<'r>>);

/// For each reference, poses that fit nearly as well. A symmetric object has several.
pub type Spares<'r> = Vec<Vec<Sighting<'r>>>;

fn cheaper<'r>(best: Sighting<'r>, other: Sighting<'r>) -> Sighting<'r> {
    let rank = |sighting: &Sighting, share: f64| (!sighting.comparison.matches, share * sighting.comparison.cost);
    if rank(&other, 1.0) < rank(&best, 0.98) { other } else { best }
}

impl<'r> Lineup<'r> {
    pub fn locate(references: &'r [Arc<Reference>], model: &Model, deadline: Deadline) -> Spares<'r> {
        references.par_iter().map(|reference| reference.locate(model, deadline)).collect()
    }

    pub fn shots(&self) -> Vec<Shot> {
        self.0.iter().map(Shot::of).collect()
    }

    pub fn of_shots(shots: &[Shot], references: &'r [Arc<Reference>]) -> Lineup<'r> {
        Lineup(shots.iter().zip(references).map(|(shot, reference)| shot.sighting(reference)).collect())
    }

    /// Lines up a changed model, from poses that suited the old one. `afar` allows for a change of its whole outline.
    pub fn follow(views: &[View<'r>], model: &Model, afar: bool) -> Lineup<'r> {
        let follow = |view: &View<'r>| {
            let near = view.aligned(model, 2.5).sighting(model);
            if !afar || near.comparison.agreement() > 0.9 {
                return near;
            }
            cheaper(near, view.framing(model).aligned(model, view.span() / 60.0).sighting(model))
        };
        Lineup(views.par_iter().map(follow).collect())
    }

    /// In these very poses if the model matches in them, and else in the nearest that fit.
    pub fn resumed(views: &[View<'r>], model: &Model) -> Lineup<'r> {
        let as_posed = Lineup(views.par_iter().map(|view| view.sighting(model)).collect());
        if as_posed.matches() { as_posed } else { Lineup::follow(views, model, false) }
    }

    /// Tries the spare poses wherever the model does not yet match.
    pub fn settled(self, spares: &Spares<'r>, model: &Model) -> Lineup<'r> {
        self.improved(|i, _| {
            let views: Vec<View> = spares[i].iter().map(|spare| spare.view).collect();
            Lineup::follow(&views, model, true).0
        })
    }

    /// Looks quickly for new poses wherever the model does not yet match.
    pub fn glimpsed(self, spares: &Spares<'r>, model: &Model) -> Lineup<'r> {
        self.improved(|i, now| Reference::glimpse(model, &spares[i]).into_iter().chain(spun(now, model)).collect())
    }

    /// Searches all poses afresh wherever the model does not yet match.
    pub fn relocated(self, references: &'r [Arc<Reference>], model: &Model, deadline: Deadline) -> Lineup<'r> {
        self.improved(|i, _| references[i].locate(model, deadline))
    }

    fn improved(self, others: impl Fn(usize, &Sighting<'r>) -> Vec<Sighting<'r>>) -> Lineup<'r> {
        let best = |(i, now): (usize, Sighting<'r>)| {
            if now.comparison.matches { now } else { others(i, &now).into_iter().fold(now, cheaper) }
        };
        Lineup(self.0.into_iter().enumerate().map(best).collect())
    }

    pub fn views(&self) -> Vec<View<'r>> {
        self.0.iter().map(|sighting| sighting.view).collect()
    }

    fn sum(&self, of: impl Fn(&Comparison) -> f64) -> f64 {
        self.0.iter().map(|sighting| of(&sighting.comparison)).sum()
    }

    pub fn cost(&self) -> f64 {
        self.sum(|each| each.cost)
    }

    pub fn extra(&self) -> f64 {
        self.sum(|each| each.extra)
    }

    pub fn missing(&self) -> f64 {
        self.sum(|each| each.missing)
    }

    pub fn wrong(&self) -> f64 {
        self.sum(Comparison::wrong)
    }

    pub fn agreement(&self) -> f64 {
        1.0 - self.wrong() / self.sum(|each| each.total).max(1.0)
    }

    /// The share of the model's lines or faces that the references have too.
    pub fn support(&self) -> f64 {
        let shared = (self.sum(|each| each.total) - self.wrong()) / 2.0;
        shared / (shared + self.extra()).max(1.0)
    }

    /// Whether part of the model could change without any reference showing it.
    pub fn has_blind_side(&self) -> bool {
        self.0.iter().all(|sighting| sighting.view.share_seen() < 1.0)
    }

    pub fn has_shape(&self) -> bool {
        self.0.iter().any(|sighting| matches!(sighting.view, View::Shape(_)))
    }

    /// The rise in the cost of `changed` that noise in the references could account for.
    pub fn slack(&self, changed: &Lineup) -> f64 {
        let gained = (self.cost() - changed.cost()).max(0.0);
        if self.has_shape() { 0.5 + 0.002 * gained } else { 2.0 + (0.04 * gained).min(0.06 * changed.cost()) }
    }

    pub fn matches(&self) -> bool {
        self.0.iter().all(|sighting| sighting.comparison.matches)
    }

    /// In the sharpest reference.
    pub fn pixels_per_mm(&self) -> f64 {
        self.0.iter().map(|sighting| sighting.view.pixels_per_mm()).fold(0.0, f64::max)
    }

    pub fn span(&self) -> f64 {
        self.0.iter().map(|sighting| sighting.view.span()).fold(0.0, f64::max)
    }

    /// The smallest difference that every reference would show.
    pub fn resolution_mm(&self) -> f64 {
        self.0.iter().filter(|it| !it.view.is_minor()).map(|sighting| sighting.view.resolution_mm()).fold(0.0, f64::max)
    }
}
