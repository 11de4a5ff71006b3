//! Where lines pass through a closed mesh.

use crate::{Bounds, Mesh, Nearest, Vec3};

/// Along no axis or diagonal, so that it rarely runs through an edge of a designed part.
const SKEW: Vec3 = Vec3::new(0.531_287, 0.307_613, 0.789_372);

#[derive(Clone, Copy)]
pub struct Crossing {
    /// In lengths of the direction.
    pub at: f64,
    pub enters: bool,
    pub triangle: usize,
}

/// A closed mesh with an index.
pub struct Body {
    pub mesh: Mesh,
    pub tree: Nearest,
    pub bounds: Bounds,
}

impl Body {
    pub fn new(mesh: Mesh) -> Self {
        Self { tree: Nearest::new(&mesh, 0..mesh.triangles.len()), bounds: mesh.bounds(), mesh }
    }

    /// The crossings between two points of a line, in order. Triangles that share an edge count once.
    pub fn crossings(&self, origin: &Vec3, direction: &Vec3, from: f64, to: f64) -> Vec<Crossing> {
        let inverse = direction.map(|x| 1.0 / if x == 0.0 { 1e-300 } else { x });
        let meets = |bounds: &Bounds| {
            let [a, b] = [bounds.min.add_scalar(-1e-9), bounds.max.add_scalar(1e-9)]
                .map(|end| (end - origin).component_mul(&inverse));
            a.inf(&b).max().max(from) <= a.sup(&b).min().min(to)
        };
        let mut found = Vec::new();
        self.tree.each_in(&meets, &mut |triangle| {
            let [a, b, c] = self.mesh.corners(triangle).map(|corner| corner - origin);
            let turns = [a.cross(&b), b.cross(&c), c.cross(&a)].map(|side| side.dot(direction));
            let facing: f64 = turns.iter().sum();
            if facing != 0.0 && turns.iter().all(|turn| turn * facing >= 0.0) {
                let at = a.dot(&b.cross(&c)) / facing;
                if (from..=to).contains(&at) {
                    found.push(Crossing { at, enters: facing < 0.0, triangle });
                }
            }
        });
        found.sort_by(|a, b| a.at.total_cmp(&b.at));
        found.dedup_by(|a, b| a.enters == b.enters);
        found
    }

    /// The stretches of a whole line that lie inside.
    pub fn spans(&self, origin: &Vec3, direction: &Vec3) -> Vec<[f64; 2]> {
        let crossings = self.crossings(origin, direction, f64::MIN, f64::MAX);
        crossings.windows(2).filter(|pair| pair[0].enters).map(|pair| [pair[0].at, pair[1].at]).collect()
    }

    pub fn contains(&self, point: &Vec3) -> bool {
        self.bounds.distance_squared(point) == 0.0
            && self.crossings(point, &SKEW, 0.0, f64::MAX).first().is_some_and(|first| !first.enters)
    }

    /// The volume inside both, summed along a grid of lines. Stretches shorter than `least` are left out.
    pub fn shared_volume(&self, other: &Body, least: f64) -> f64 {
        const LINES: usize = 96;
        if !self.bounds.meets(&other.bounds) {
            return 0.0;
        }
        let region = self.bounds.common(&other.bounds);
        let along = region.size().imin();
        let [u, v] = [1, 2].map(|n| Vec3::ith((along + n) % 3, region.size()[(along + n) % 3]));
        let direction = Vec3::ith(along, 1.0);
        let mut length = 0.0;
        for line in 0..LINES * LINES {
            // A Fibonacci lattice, since a square one would meet a thin wall with a whole row or not at all.
            let (s, t) = ((line as f64 + 0.5) / (LINES * LINES) as f64, (0.5 + line as f64 * 0.618_033_988_75).fract());
            let origin = region.min + u * s + v * t;
            let ours = self.spans(&origin, &direction);
            for theirs in if ours.is_empty() { Vec::new() } else { other.spans(&origin, &direction) } {
                let shared = ours.iter().map(|span| span[1].min(theirs[1]) - span[0].max(theirs[0]));
                length += shared.filter(|&shared| shared > least).sum::<f64>();
            }
        }
        length * u.norm() * v.norm() / (LINES * LINES) as f64
    }
}
