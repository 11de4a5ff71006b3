//! Circles, and finding those that a page's pieces make up.

use cadreview_geometry::Vec2;
use itertools::Itertools;
use nalgebra::{Matrix3, Vector3};

use crate::pieces::{Figure, Role};

#[derive(Clone, Copy, Debug)]
pub struct Circle {
    pub centre: Vec2,
    pub radius: f64,
}

impl Circle {
    /// By least squares. `None` for points on a straight line.
    pub fn through(points: &[Vec2]) -> Option<Circle> {
        let middle = points.iter().sum::<Vec2>() / points.len() as f64;
        let (mut matrix, mut pull) = (Matrix3::zeros(), Vector3::zeros());
        for offset in points.iter().map(|point| point - middle) {
            let row = (2.0 * offset).push(1.0);
            matrix += row * row.transpose();
            pull += row * offset.norm_squared();
        }
        let solved = matrix.cholesky()?.solve(&pull);
        let radius = (solved.z + solved.xy().norm_squared()).sqrt();
        radius.is_finite().then_some(Circle { centre: middle + solved.xy(), radius })
    }

    pub fn distance(&self, point: &Vec2) -> f64 {
        ((point - self.centre).norm() - self.radius).abs()
    }
}

/// A circle that is drawn, in whole or in part.
pub struct Ring {
    pub circle: Circle,
    pub pieces: Vec<usize>,
    /// The share of its round that has lines.
    pub share: f64,
}

const SECTORS: usize = 48;

pub fn rings(figure: &Figure) -> Vec<Ring> {
    let pieces = &figure.pieces;
    let mut taken = vec![false; pieces.len()];
    let seeds = (0..pieces.len()).filter(|&i| pieces[i].role != Role::Note && pieces[i].arc.is_some());
    let mut found = Vec::new();
    for seed in seeds.sorted_by(|&a, &b| pieces[b].length.total_cmp(&pieces[a].length)) {
        let Some(mut circle) = pieces[seed].arc.filter(|arc| !taken[seed] && pieces[seed].length > 0.3 * arc.radius)
        else {
            continue;
        };
        let mut members = vec![seed];
        // A short arc of a scan gives only a rough circle, which its fellows then improve.
        for slack in if figure.is_scan { &[3.5, 2.0, 1.6][..] } else { &[1.6, 1.3] } {
            let reach = slack * figure.grain;
            let lies_on = |&i: &usize| {
                let piece = &pieces[i];
                let off =
                    piece.points.iter().chain([&piece.middle()]).filter(|point| circle.distance(point) > reach).count();
                let is_like = piece.width.max(pieces[seed].width) <= 1.6 * piece.width.min(pieces[seed].width);
                i == seed || !taken[i] && piece.role != Role::Note && is_like && off <= piece.points.len() / 8
            };
            let more = figure.along(&circle, reach).into_iter().filter(lies_on).collect_vec();
            let points = more.iter().flat_map(|&i| &pieces[i].points).copied().collect_vec();
            let Some(better) = Circle::through(&points) else { break };
            let kept = points.into_iter().filter(|point| better.distance(point) < figure.grain).collect_vec();
            (circle, members) = (Circle::through(&kept).unwrap_or(better), more);
        }
        let mut sectors = [false; SECTORS];
        for at in members.iter().flat_map(|&i| pieces[i].samples(circle.radius / 12.0)) {
            let offset = at.0 - circle.centre;
            sectors[((offset.y.atan2(offset.x) / std::f64::consts::TAU + 0.5) * SECTORS as f64) as usize % SECTORS] =
                true;
        }
        members.iter().for_each(|&i| taken[i] = true);
        found.push(Ring {
            circle,
            pieces: members,
            share: sectors.iter().filter(|&&on| on).count() as f64 / SECTORS as f64,
        });
    }
    found
}
