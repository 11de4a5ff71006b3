//! Builds variants of a program, sharing what they have in common.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use cadreview_geometry::{Mesher, Node, Shape};
use cadreview_scad::{MessageKind, Program};
use cadreview_task::Deadline;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::advice::Networks;
use crate::anatomy::Piece;
use crate::edit::{Edit, edited};
use crate::model::Model;
use crate::parts::parts;

/// About 150 MB.
const MOST_KEPT_TRIANGLES: usize = 600_000;
const MOST_SEAMS: usize = 4000;

#[derive(Default)]
struct Shelf {
    parts: FxHashMap<u64, Option<Arc<Model>>>,
    triangles: usize,
}

pub struct Workshop<'a> {
    mesher: &'a Mesher,
    shelf: Mutex<Shelf>,
    pub networks: Option<Networks<'a>>,
    pub deadline: Deadline,
    /// A guess can make a loop endless, so one variant gets only this long.
    patience: Duration,
    cut_short: AtomicBool,
    /// How many the program gave as it was. An edit that adds one is no fix.
    warnings: usize,
    /// Whether a reference may show the program's colours.
    pub has_colours: bool,
}

impl<'a> Workshop<'a> {
    pub fn new(mesher: &'a Mesher, warnings: usize, networks: Option<Networks<'a>>, deadline: Deadline) -> Self {
        Workshop {
            mesher,
            shelf: Mutex::default(),
            networks,
            deadline,
            patience: deadline.left() / 4,
            cut_short: false.into(),
            warnings,
            has_colours: false,
        }
    }

    pub fn showing_colours(self, has_colours: bool) -> Self {
        Workshop { has_colours, ..self }
    }

    /// One like it, with so much more time.
    pub fn renewed(&self, time: Duration) -> Self {
        Workshop::new(self.mesher, self.warnings, self.networks, Deadline::after(time))
            .showing_colours(self.has_colours)
    }

    pub fn note_cut_short(&self) {
        self.cut_short.store(true, Ordering::Relaxed);
    }

    /// Whether any work was left undone for lack of time.
    pub fn timed_out(&self) -> bool {
        self.cut_short.load(Ordering::Relaxed) || self.deadline.passed()
    }

    pub fn variant(&self, program: &Program, edits: &[Edit]) -> Option<(Program, Node)> {
        if self.deadline.passed() {
            return None;
        }
        let program = edited(program, edits).ok()?;
        let run = program.evaluate(self.deadline.within(self.patience)).ok()?;
        let warnings = run.messages.iter().filter(|message| message.kind == MessageKind::Warning).count();
        (warnings <= self.warnings).then_some((program, run.root))
    }

    pub fn build(&self, root: &Node) -> Option<Model> {
        self.bare(root).map(|model| self.with_seams(model, root))
    }

    pub fn with_seams(&self, mut model: Model, root: &Node) -> Model {
        if self.has_colours {
            let pieces = parts(root).into_iter().filter(|part| !part.cuts).filter_map(|part| Piece::new(self, &part));
            model.seams = pieces.flat_map(|piece| piece.creases()).take(MOST_SEAMS).collect();
        }
        model
    }

    fn bare(&self, root: &Node) -> Option<Model> {
        match self.mesher.mesh_variant(root, self.deadline.within(self.patience)) {
            Ok(Shape::Solid(mesh)) => Some(Model::new(mesh)),
            _ => None,
        }
    }

    /// Makes later variants of this tree cheap.
    pub fn adopt(&self, root: &Node) {
        let _ = self.mesher.mesh(root, self.deadline);
    }

    /// One part in its own frame.
    pub fn part(&self, node: &Node) -> Option<Arc<Model>> {
        if let Some(known) = self.shelf.lock().parts.get(&node.shape_hash()) {
            return known.clone();
        }
        let part = self.bare(node).map(Arc::new);
        let mut shelf = self.shelf.lock();
        shelf.triangles += part.as_ref().map_or(1, |part| part.mesh().triangles.len());
        if shelf.triangles > MOST_KEPT_TRIANGLES {
            *shelf = Shelf::default();
        }
        shelf.parts.insert(node.shape_hash(), part.clone());
        part
    }
}
