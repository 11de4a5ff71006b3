//! How finely curves are divided, and the trigonometry that places their points.

use std::f64::consts::TAU;

use cadreview_task::Result;

use crate::{Facets, Vec2, degrees, limits};

/// The grid to which OpenSCAD cuts the coordinates of a solid before its first boolean.
pub(crate) const SOLID_GRID: f64 = 1.0 / (1 << 20) as f64;

impl Facets {
    /// The number of sides that OpenSCAD gives a circle.
    pub fn segments(self, radius: f64) -> usize {
        self.sides(radius) as usize
    }

    fn sides(self, radius: f64) -> f64 {
        if radius < SOLID_GRID || !self.count.is_finite() {
            3.0
        } else if self.count > 0.0 {
            self.count.floor().max(3.0)
        } else {
            (360.0 / self.angle).min(radius * TAU / self.size).max(5.0).ceil()
        }
    }

    pub(crate) fn checked_segments(self, radius: f64) -> Result<usize> {
        limits::segments(self.sides(radius))
    }
}

/// The unit vector at an angle in degrees: exact at multiples of 30 and 45, and alike in all eight octants.
pub(crate) fn direction(angle: f64) -> Vec2 {
    Vec2::new(degrees::cos(angle), degrees::sin(angle))
}

/// Turns a point anticlockwise by the angle of the unit vector `turn`.
pub(crate) fn turned(point: Vec2, turn: Vec2) -> Vec2 {
    Vec2::new(turn.x * point.x - turn.y * point.y, turn.y * point.x + turn.x * point.y)
}

pub(crate) fn unit_circle(segments: usize) -> Vec<Vec2> {
    (0..segments).map(|i| direction(360.0 * i as f64 / segments as f64)).collect()
}
