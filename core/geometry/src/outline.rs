//! Closed outlines of lines and true arcs.

use std::f64::consts::TAU;

use itertools::Itertools;

use crate::Vec2;

/// Corners closer than this are one.
const SAME: f64 = 1e-6;

/// Each corner, with the bulge of the side that leaves it: the tangent of a quarter of the angle through which that
/// side turns, anticlockwise. A line has 0 and a half circle 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline(pub Vec<(Vec2, f64)>);

#[derive(Clone, Copy)]
pub struct Side {
    pub start: Vec2,
    pub end: Vec2,
    pub bulge: f64,
}

fn right_of(v: Vec2) -> Vec2 {
    Vec2::new(v.y, -v.x)
}

impl Side {
    pub fn middle(&self) -> Vec2 {
        (self.start + self.end + right_of(self.end - self.start) * self.bulge) / 2.0
    }

    /// The centre and radius of an arc.
    pub fn circle(&self) -> Option<(Vec2, f64)> {
        (self.bulge != 0.0).then(|| {
            let offset = right_of(self.end - self.start) * (self.bulge - 1.0 / self.bulge) / 4.0;
            let centre = (self.start + self.end) / 2.0 + offset;
            (centre, (self.start - centre).norm())
        })
    }

    pub fn length(&self) -> f64 {
        self.circle().map_or((self.end - self.start).norm(), |(_, radius)| radius * 4.0 * self.bulge.atan().abs())
    }

    /// The point a share of the way along, and the direction to its right.
    pub fn at(&self, share: f64) -> (Vec2, Vec2) {
        let Some((centre, radius)) = self.circle() else {
            return (self.start.lerp(&self.end, share), right_of(self.end - self.start).normalize());
        };
        let spoke = nalgebra::Rotation2::new(4.0 * self.bulge.atan() * share) * (self.start - centre);
        (centre + spoke, spoke / radius * self.bulge.signum())
    }
}

impl Outline {
    pub fn circle(radius: f64) -> Self {
        Self(vec![(Vec2::new(radius, 0.0), 1.0), (Vec2::new(-radius, 0.0), 1.0)])
    }

    /// Corners, each with how far it is cut back along its sides: by an arc if `round`, or else by a chamfer.
    pub fn polygon(corners: &[(Vec2, f64)], round: bool) -> Self {
        let mut outline = Vec::new();
        for (&(before, _), &(corner, cut), &(after, _)) in corners.iter().circular_tuple_windows() {
            if cut < SAME {
                outline.push((corner, 0.0));
                continue;
            }
            let (arriving, leaving) = ((corner - before).normalize(), (after - corner).normalize());
            let turn = arriving.perp(&leaving).atan2(arriving.dot(&leaving));
            outline.push((corner - arriving * cut, if round { (turn / 4.0).tan() } else { 0.0 }));
            outline.push((corner + leaving * cut, 0.0));
        }
        Self(outline).without_empty_sides()
    }

    /// From the start and the middle of each side.
    pub fn through(points: &[[Vec2; 2]]) -> Self {
        let corner = |(&[start, middle], &[end, _]): (&[Vec2; 2], &[Vec2; 2])| {
            let rise = (middle - (start + end) / 2.0).dot(&right_of(end - start)) / (end - start).norm();
            (start, if rise.abs() > 1e-5 { 2.0 * rise / (end - start).norm() } else { 0.0 })
        };
        let outline = Self(points.iter().circular_tuple_windows().map(corner).collect()).without_empty_sides();
        if outline.area() < 0.0 { outline.reversed() } else { outline }
    }

    /// A wheel of teeth or lobes between two radii. Lobes are arcs; teeth have straight flanks.
    pub fn toothed(root: f64, tip: f64, teeth: usize, lobed: bool) -> Self {
        let at = |tooth: usize, share: f64, radius: f64| {
            let angle = TAU * (tooth as f64 + share) / teeth as f64;
            Vec2::new(angle.cos(), angle.sin()) * radius
        };
        if lobed {
            let mean = (root + tip) / 2.0;
            let lobe = |n| [[at(n, -0.25, mean), at(n, 0.0, tip)], [at(n, 0.25, mean), at(n, 0.5, root)]];
            return Self::through(&(0..teeth).flat_map(lobe).collect_vec());
        }
        let tooth =
            |n| [(-0.33, root), (-0.14, tip), (0.14, tip), (0.33, root)].map(|(share, r)| (at(n, share, r), 0.0));
        Self((0..teeth).flat_map(tooth).collect())
    }

    fn without_empty_sides(self) -> Self {
        Self(
            self.sides()
                .filter(|side| (side.end - side.start).norm() > SAME)
                .map(|side| (side.start, side.bulge))
                .collect(),
        )
    }

    fn reversed(&self) -> Self {
        let sides = self.sides().collect_vec();
        Self(sides.iter().rev().map(|side| (side.end, -side.bulge)).collect())
    }

    pub fn sides(&self) -> impl Iterator<Item = Side> + '_ {
        let corners = &self.0;
        (0..corners.len()).map(|n| Side {
            start: corners[n].0,
            end: corners[(n + 1) % corners.len()].0,
            bulge: corners[n].1,
        })
    }

    /// Positive if it runs anticlockwise.
    pub fn area(&self) -> f64 {
        let segment = |side: &Side| {
            let angle = 4.0 * side.bulge.atan();
            side.circle().map_or(0.0, |(_, radius)| radius * radius * (angle - angle.sin()))
        };
        self.sides().map(|side| side.start.perp(&side.end) + segment(&side)).sum::<f64>() / 2.0
    }

    pub fn extent(&self) -> [Vec2; 2] {
        let mut ends = [Vec2::repeat(f64::INFINITY), Vec2::repeat(f64::NEG_INFINITY)];
        let mut reach = |point: Vec2| ends = [ends[0].inf(&point), ends[1].sup(&point)];
        for side in self.sides() {
            reach(side.start);
            if let Some((centre, radius)) = side.circle() {
                let extremes = [Vec2::x(), Vec2::y(), -Vec2::x(), -Vec2::y()].map(|way| centre + way * radius);
                let on_arc = |point: &Vec2| (side.end - side.start).perp(&(point - side.start)) * side.bulge < 0.0;
                extremes.into_iter().filter(on_arc).for_each(&mut reach);
            }
        }
        ends
    }

    /// Each corner moved. The arcs keep their angles, so they stay true only under an even scale.
    pub fn mapped(&self, place: impl Fn(Vec2) -> Vec2) -> Self {
        Self(self.0.iter().map(|&(corner, bulge)| (place(corner), bulge)).collect())
    }

    pub fn contains(&self, point: &Vec2) -> bool {
        // Nudged off the chords of arcs, where the two tests below could disagree.
        let point = point + Vec2::new(1.3e-9, 0.7e-9);
        let mut inside = false;
        for side in self.sides() {
            let (a, b) = (side.start - point, side.end - point);
            let turn = a.perp(&b);
            inside ^= (a.y > 0.0) != (b.y > 0.0) && (turn > 0.0) == (b.y > a.y);
            // Between an arc and its chord, the chord subtends a wider angle than it does from the arc.
            inside ^= turn * side.bulge < 0.0
                && 2.0 * side.bulge.abs() * a.dot(&b) < (side.bulge * side.bulge - 1.0) * turn.abs();
        }
        inside
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    #[test]
    fn the_points_inside_add_up_to_the_area() {
        let square = [(-2.0, -1.0), (2.0, -1.0), (2.0, 1.0), (-2.0, 1.0)].map(|(x, y)| (Vec2::new(x, y), 1.0));
        let slot = Outline::polygon(&square, true);
        assert!((slot.area() - (4.0 + PI)).abs() < 1e-9);
        assert!((slot.extent()[1] - Vec2::new(2.0, 1.0)).norm() < 1e-9);
        for outline in
            [slot, Outline::circle(2.0), Outline::toothed(1.5, 2.0, 7, true), Outline::toothed(1.5, 2.0, 9, false)]
        {
            let grid = (-110..110).cartesian_product(-110..110).map(|(x, y)| Vec2::new(x.into(), y.into()) / 50.0);
            let counted = grid.filter(|point| outline.contains(point)).count() as f64 / 2500.0;
            assert!((counted / outline.area() - 1.0).abs() < 0.01, "{counted} and {}", outline.area());
        }
    }
}
