//! The circles that a model's edges make, seen along one direction.

use cadreview_drawing::Circle;
use cadreview_geometry::{Vec2, Vec3};
use cadreview_views::Mat3;
use itertools::Itertools;

use crate::model::{Model, Probe};

/// The cosine of 46°: an octagon still stands for a circle.
const SHARPEST_TURN: f64 = 0.69;
/// The cosine of 20°.
const CREASED: f64 = 0.94;

/// In the model's millimetres, across and up the view.
pub struct Ring {
    pub circle: Circle,
    /// At its vertices.
    pub probes: Vec<Probe>,
    /// How many separate rims lie one behind the other.
    pub rims: usize,
}

/// Each vertex at which a sharp edge or a seam bends gently, with the circle through it and its neighbours.
pub struct Bends {
    turn: Mat3,
    bends: Vec<(Circle, Probe)>,
}

impl Bends {
    pub fn new(model: &Model, turn: Mat3) -> Bends {
        let (surface, is_brep) = (&model.surface, !model.surface.face_of.is_empty());
        let flat = |vertex: u32| (turn * surface.mesh.vertices[vertex as usize]).xy();
        let edges = surface
            .edges
            .iter()
            .filter(|edge| if is_brep { edge.seam } else { !edge.doubtful && edge.flatness < CREASED });
        let spokes =
            edges.flat_map(|edge| [(edge.ends[0], edge.ends[1], edge.faces), (edge.ends[1], edge.ends[0], edge.faces)]);
        let spokes = spokes.sorted_unstable().collect_vec();
        let bends = spokes
            .chunk_by(|a, b| a.0 == b.0)
            .flat_map(|around| around.iter().take(6).array_combinations())
            .filter_map(|[a, b]| {
                let [before, here, after] = [a.1, a.0, b.1].map(flat);
                let (first, second) = (here - before, after - here);
                let straightness = first.dot(&second) / (first.norm() * second.norm());
                let is_even = first.norm().max(second.norm()) < 4.0 * first.norm().min(second.norm());
                let circle = (is_even && (SHARPEST_TURN..0.999_99).contains(&straightness))
                    .then(|| Circle::through(&[before, here, after]))??;
                Some((circle, model.vertex_probe(a.0, a.2)))
            });
        Bends { turn, bends: bends.collect() }
    }

    pub fn flat(&self, point: &Vec3) -> Vec2 {
        (self.turn * point).xy()
    }

    /// The rings whose circles pass a test.
    pub fn rings(&self, wanted: impl Fn(&Circle) -> bool) -> Vec<Ring> {
        let mut groups: Vec<(Circle, Vec<Probe>)> = Vec::new();
        for (circle, probe) in self.bends.iter().filter(|bend| wanted(&bend.0)) {
            let slack = 0.003 + 0.002 * circle.radius;
            let is_same =
                |other: &Circle| (other.centre - circle.centre).norm() + (other.radius - circle.radius).abs() < slack;
            match groups.iter_mut().rev().take(400).find(|group| is_same(&group.0)) {
                Some(group) => group.1.push(*probe),
                None => groups.push((*circle, vec![*probe])),
            }
        }
        let ring = |(_, probes): (Circle, Vec<Probe>)| {
            let points = probes.iter().map(|probe| self.flat(&probe.point)).collect_vec();
            // Two bends that lie one behind the other are only one.
            let distinct = points.iter().map(|point| point.map(|x| (x * 1e3) as i64)).unique().count();
            let depths = probes.iter().map(|probe| (self.turn * probe.point).z).sorted_by(f64::total_cmp).collect_vec();
            let rims = depths.chunk_by(|a, b| b - a < 1e-3).filter(|rim| 2 * rim.len() > distinct).count();
            Some(Ring { circle: (distinct > 2).then(|| Circle::through(&points))??, probes, rims })
        };
        groups.into_iter().filter_map(ring).collect()
    }
}
