//! The guiding sample, and the score of a prediction against it.

use cadreview_geometry::Bounds;
use itertools::Itertools;

use super::Guidance;
use super::transport::fused_gromov_wasserstein;
use crate::fit::{Scene, matches, snapped};
use crate::{Program, Wall};

/// The structure of a part is in its largest faces.
const MOST_FACES: usize = 16;

pub(super) struct Guide {
    pub program: Program,
    guidance: Guidance,
    /// The boxes of the faces that lie on the selected ones.
    contacts: Vec<Bounds>,
    faces: Vec<Bounds>,
    size: f64,
}

fn largest(walls: &[Wall]) -> Vec<Bounds> {
    let sized = walls.iter().map(|wall| (wall.area(), wall.bounds));
    sized.sorted_by(|a, b| b.0.total_cmp(&a.0)).take(MOST_FACES).map(|(_, bounds)| bounds).collect()
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1) as f64;
    values.sum::<f64>() / count
}

impl Guide {
    pub fn new(predicted: &Program, scene: &Scene, guidance: Guidance) -> Self {
        let program = if guidance.optimiser { snapped(predicted, scene) } else { predicted.clone() };
        let walls = scene.walls(&program.pieces(&scene.borrowed));
        let contacts = matches(&scene.site.selected, &walls, scene.clearance)
            .iter()
            .map(|found| walls[found.wall].bounds)
            .collect();
        Self { size: program.envelope().diagonal(), program, guidance, contacts, faces: largest(&walls) }
    }

    /// Lower is better.
    pub fn score(&self, program: &Program, scene: &Scene) -> f64 {
        let walls = scene.walls(&program.pieces(&scene.borrowed));
        if walls.is_empty() {
            return f64::MAX;
        }
        let least = |distances: &mut dyn Iterator<Item = f64>| distances.fold(f64::MAX, f64::min);
        let distance = if self.guidance.optimiser {
            let apart = |a: &Bounds, b: &Bounds| (a.centre() - b.centre()).norm() + (a.size() - b.size()).norm();
            mean(self.contacts.iter().map(|contact| least(&mut walls.iter().map(|wall| apart(contact, &wall.bounds)))))
        } else {
            let spots = scene.seats.iter().flat_map(|seat| seat.spots.iter().step_by(16)).collect_vec();
            mean(spots.iter().map(|(spot, _)| {
                least(&mut walls.iter().flat_map(|wall| &wall.cells).map(|cell| (cell.point - spot).norm()))
            }))
        };
        let structure =
            if self.guidance.regulariser { fused_gromov_wasserstein(&self.faces, &largest(&walls)) } else { 0.0 };
        distance / self.size + structure
    }
}
