//! One state of the program, prepared for judging changes to it.

use std::sync::Arc;

use cadreview_geometry::{Node, Vec3};
use cadreview_scad::Program;

use crate::anatomy::{Anatomy, Piece};
use crate::lineup::Lineup;
use crate::model::{Model, Probe, thinned};
use crate::parts::{Part, parts};
use crate::reference::{Before, TOLERANCE, View};
use crate::workshop::Workshop;

/// Of each kind, supported and not, over all the references.
const PROBES: usize = 660;

/// A program, built and lined up.
#[derive(Clone)]
pub struct State<'r> {
    pub program: Program,
    pub root: Arc<Node>,
    pub model: Arc<Model>,
    pub lineup: Lineup<'r>,
}

pub struct Sample {
    pub probe: Probe,
    /// The way in which moving the probe would show, in pixels per millimetre. `None` if it is unsupported.
    pub shows: Option<Vec3>,
}

pub struct Scene<'a, 'r> {
    pub workshop: &'a Workshop<'a>,
    pub state: &'a State<'r>,
    pub parts: Vec<Part<'a>>,
    pub anatomy: Anatomy<'a>,
    pub views: Vec<View<'r>>,
    pub before: Vec<Before<'a>>,
    /// For each view.
    pub samples: Vec<Vec<Sample>>,
}

/// The weight of some of a scene's probes.
#[derive(Clone, Copy, Default)]
pub struct Stake {
    pub unsupported: f64,
    pub supported: f64,
}

impl Stake {
    pub fn add(&mut self, sample: &Sample) {
        *if sample.shows.is_some() { &mut self.supported } else { &mut self.unsupported } += sample.probe.weight;
    }

    pub fn total(&self) -> f64 {
        self.unsupported + self.supported
    }

    /// From 0 to 1: high if these probes include most of what is wrong, and little else.
    pub fn suspicion(&self, lineup: &Lineup) -> f64 {
        self.unsupported / lineup.extra().max(1.0) * (self.unsupported / self.total().max(1e-9)).sqrt()
    }
}

impl<'a, 'r> Scene<'a, 'r> {
    pub fn new(workshop: &'a Workshop<'a>, state: &'a State<'r>) -> Self {
        let (parts, count) = (parts(&state.root), (PROBES / state.lineup.0.len()).max(60));
        let samples = state.lineup.0.iter().map(|sighting| {
            let supported = sighting.view.probes(&state.model, count * 3 / 2).into_iter().filter_map(|probe| {
                let shows = sighting.view.residual(&probe.point, &probe.direction, TOLERANCE)?.by_point;
                Some(Sample { probe, shows: Some(shows) })
            });
            let unsupported = thinned(&sighting.comparison.unsupported, count * 2 / 3).into_iter();
            unsupported.map(|probe| Sample { probe, shows: None }).chain(supported).collect()
        });
        Scene {
            workshop,
            state,
            anatomy: Anatomy::new(workshop, &state.model, &parts),
            parts,
            views: state.lineup.views(),
            before: state.lineup.0.iter().map(|sighting| Before::new(&state.model, &sighting.comparison)).collect(),
            samples: samples.collect(),
        }
    }

    pub fn has_shape(&self) -> bool {
        self.views.iter().any(|view| matches!(view, View::Shape(_)))
    }

    /// The probes that would go if these parts gave way to those pieces.
    pub fn stake_in(&self, is_removed: impl Fn(usize) -> bool, added: &[Piece]) -> Stake {
        let mut stake = Stake::default();
        let slack = self.anatomy.slack();
        for sample in self.samples.iter().flatten() {
            let goes = |&face: &u32| {
                let (owners, normal) = (self.anatomy.owners(face), self.state.model.surface.normals[face as usize]);
                !owners.is_empty()
                    && owners.iter().all(|owner| is_removed(owner.0 as usize))
                    && !added.iter().any(|piece| piece.triangle_at(&sample.probe.point, &normal, slack).is_some())
            };
            if sample.probe.faces.iter().any(goes) {
                stake.add(sample);
            }
        }
        stake
    }
}
