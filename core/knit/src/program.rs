//! A part as a list of features, and the simple solids that they stand for.

use std::f64::consts::TAU;

use cadreview_geometry::{Bounds, Outline, Vec2, Vec3};
use itertools::iproduct;
use nalgebra::Rotation2;

use crate::{Feature, Form};

/// All that is added, less all that is cut.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub features: Vec<Feature>,
}

/// What `Form::Outline` and `Form::Holes` take from the given part, in the XY plane.
#[derive(Clone, Debug, Default)]
pub struct Borrowed {
    pub outline: Option<Outline>,
    pub holes: Vec<Vec2>,
}

/// One copy of a feature.
#[derive(Clone, Debug)]
pub struct Piece {
    pub feature: usize,
    pub cut: bool,
    pub axis: usize,
    pub centre: Vec3,
    pub bounds: Bounds,
    /// About the centre: across the axis, or in radius and height if `turned`.
    pub profile: Outline,
    pub turned: bool,
    /// Whether it is exactly its box.
    full: bool,
}

/// The solid that a program makes.
#[derive(Clone, Debug, Default)]
pub struct Pieces(pub Vec<Piece>);

impl Program {
    /// The box around all that is added.
    pub fn envelope(&self) -> Bounds {
        self.adds().fold(Bounds::EMPTY, |all, add| all.union(add.bounds()))
    }

    pub fn adds(&self) -> impl Iterator<Item = &Feature> {
        self.features.iter().filter(|feature| !feature.cut)
    }

    pub fn shift(&mut self, by: &Vec3) {
        self.features.iter_mut().for_each(|feature| feature.centre += by);
    }

    pub fn pieces(&self, borrowed: &Borrowed) -> Pieces {
        let envelope = self.envelope();
        let mut pieces = Vec::new();
        // Snapping can squeeze a feature to nothing.
        let has_size = |feature: &Feature| feature.size.iter().all(|&side| side > 1e-3);
        for (n, feature) in self.features.iter().enumerate().filter(|(_, feature)| has_size(feature)) {
            for (centre, flip, angle) in copies(feature, borrowed) {
                let piece = piece(n, feature, borrowed, centre, flip, angle);
                if piece.bounds.grown(-1e-6).meets(&envelope) {
                    pieces.push(piece);
                }
            }
        }
        pieces.sort_by_key(|piece| piece.cut);
        Pieces(pieces)
    }
}

/// The centre, the flips and the turn of each copy.
fn copies(feature: &Feature, borrowed: &Borrowed) -> Vec<(Vec3, [bool; 3], f64)> {
    let [u, v] = feature.across();
    if feature.form == Form::Holes {
        return borrowed.holes.iter().map(|hole| (hole.push(feature.centre.z), feature.flip, 0.0)).collect();
    }
    if feature.circle {
        let phase = if feature.flip[u] || feature.flip[v] { 0.5 } else { 0.0 };
        let copy = |n: usize| {
            let angle = TAU * (n as f64 + phase) / feature.count as f64;
            let offset = (Vec3::ith(u, angle.cos()) + Vec3::ith(v, angle.sin())) * feature.span[u] / 2.0;
            (feature.centre + offset, feature.flip, angle)
        };
        return (0..feature.count).map(copy).collect();
    }
    let counts = feature.copies;
    let copy = |(i, j, k): (usize, usize, usize)| {
        let place = [i, j, k];
        let share =
            Vec3::from_fn(|a, _| if counts[a] > 1 { place[a] as f64 / (counts[a] - 1) as f64 - 0.5 } else { 0.0 });
        let flip = std::array::from_fn(|a| feature.flip[a] ^ (counts[a] == 2 && place[a] == 1));
        (feature.centre + share.component_mul(&feature.span), flip, 0.0)
    };
    iproduct!(0..counts[0], 0..counts[1], 0..counts[2]).map(copy).collect()
}

fn piece(number: usize, feature: &Feature, borrowed: &Borrowed, centre: Vec3, flip: [bool; 3], angle: f64) -> Piece {
    let ([u, v], axis) = (feature.across(), feature.axis);
    let half = feature.size / 2.0;
    let mut bounds = Bounds { min: centre - half, max: centre + half };
    let turned = turned_profile(feature, flip[axis]);
    let is_turned = turned.is_some();
    let profile = turned.unwrap_or_else(|| {
        let profile = flat_profile(feature, borrowed, [flip[u], flip[v]]);
        if angle == 0.0 || feature.is_circular() {
            return profile;
        }
        let profile = profile.mapped(|corner| Rotation2::new(angle) * corner);
        let [min, max] = profile.extent();
        (bounds.min[u], bounds.min[v]) = (centre[u] + min.x, centre[v] + min.y);
        (bounds.max[u], bounds.max[v]) = (centre[u] + max.x, centre[v] + max.y);
        profile
    });
    let full = feature.form == Form::Box && feature.detail == 0.0 && angle == 0.0;
    Piece { full, feature: number, cut: feature.cut, axis, centre, bounds, profile, turned: is_turned }
}

fn turned_profile(feature: &Feature, flipped: bool) -> Option<Outline> {
    let (r, h, detail) = (feature.width() / 2.0, feature.size[feature.axis] / 2.0, feature.detail);
    let ends = |[low, high]: [(f64, f64); 2]| if flipped { [high, low] } else { [low, high] };
    let (inner, [low, high], round) = match feature.form {
        Form::Round if detail > 0.0 && feature.is_circular() && !feature.cut => {
            (0.0, [(r, detail.min(0.4 * r.min(h))); 2], false)
        }
        Form::Cone => (0.0, ends([(r, 0.0), ((detail / 2.0).min(0.98 * r), 0.0)]), false),
        Form::Dome => (0.0, ends([(r, 0.0), (r, detail.min(0.9 * r).min(1.8 * h))]), true),
        Form::Ball => (0.0, [(r, r.min(h)); 2], true),
        Form::Torus => ((r - 2.0 * h).max(0.05 * r), [(r, h.min(0.475 * r)); 2], true),
        _ => return None,
    };
    let inner_cut = if inner > 0.0 { low.1 } else { 0.0 };
    let corners = [(inner, -h, inner_cut), (low.0, -h, low.1), (high.0, h, high.1), (inner, h, inner_cut)];
    Some(Outline::polygon(&corners.map(|(x, y, cut)| (Vec2::new(x, y), cut)), round))
}

fn flat_profile(feature: &Feature, borrowed: &Borrowed, flip: [bool; 2]) -> Outline {
    let half = Vec2::from(feature.across().map(|a| feature.size[a] / 2.0));
    let radius = half.min();
    let polygon = |corners: &[(f64, f64)], cut: f64| {
        let scaled = corners.iter().map(|&(x, y)| (Vec2::new(x, y).component_mul(&half), cut));
        Outline::polygon(&scaled.collect::<Vec<_>>(), true)
    };
    let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    match (feature.form, &borrowed.outline) {
        (Form::Gear | Form::Lobed, _) => {
            let (teeth, lobed) = (feature.count.max(3), feature.form == Form::Lobed);
            // Deeper lobes would run into their neighbours.
            let deepest = radius * if lobed { (2.2 / teeth as f64).min(0.4) } else { 0.4 };
            Outline::toothed(radius - feature.detail.clamp(0.02 * deepest, deepest), radius, teeth, lobed)
        }
        _ if feature.is_circular() => Outline::circle(radius),
        (Form::Round, _) => polygon(&square, radius),
        (Form::Hexagon, _) => {
            let corners = [(1.0, 0.0), (0.5, 1.0), (-0.5, 1.0), (-1.0, 0.0), (-0.5, -1.0), (0.5, -1.0)];
            polygon(&corners.map(|(x, y)| if half.x >= half.y { (x, y) } else { (-y, x) }), 0.0)
        }
        (Form::Wedge, _) => {
            let corner = [0, 1, 3, 2][usize::from(flip[0]) + 2 * usize::from(flip[1])];
            polygon(&[3, 0, 1].map(|n| square[(corner + n) % 4]), 0.0)
        }
        (Form::Outline, Some(outline)) => {
            let [min, max] = outline.extent();
            outline.mapped(|corner| (corner * 2.0 - min - max).component_div(&(max - min)).component_mul(&half))
        }
        _ => polygon(&square, feature.detail.min(0.95 * radius)),
    }
}

impl Piece {
    #[inline]
    pub fn contains(&self, point: &Vec3) -> bool {
        if !(0..3).all(|a| self.bounds.min[a] < point[a] && point[a] < self.bounds.max[a]) {
            return false;
        }
        let offset = point - self.centre;
        let across = Vec2::new(offset[(self.axis + 1) % 3], offset[(self.axis + 2) % 3]);
        match self.profile.0[..] {
            _ if self.full => true,
            [(rim, 1.0), (_, 1.0)] => across.norm_squared() < rim.norm_squared(),
            _ => self.profile.contains(&if self.turned { Vec2::new(across.norm(), offset[self.axis]) } else { across }),
        }
    }

    /// A direction given across the axis and along it.
    pub fn direction(&self, across: Vec2, along: f64) -> Vec3 {
        let local = [along, across.x, across.y];
        Vec3::from_fn(|a, _| local[(a + 3 - self.axis) % 3])
    }
}

impl Pieces {
    #[inline]
    pub fn contains(&self, point: &Vec3) -> bool {
        // The cuts come last, so the last piece that holds the point decides.
        self.0.iter().rev().find(|piece| piece.contains(point)).is_some_and(|piece| !piece.cut)
    }

    pub fn bounds(&self) -> Bounds {
        self.0.iter().filter(|piece| !piece.cut).fold(Bounds::EMPTY, |all, piece| all.union(piece.bounds))
    }
}

/// Points spread evenly through a box, always the same.
pub fn lattice(bounds: Bounds, count: usize) -> impl Iterator<Item = Vec3> {
    const STEP: Vec3 = Vec3::new(0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9);
    (1..=count).map(move |n| bounds.min + (STEP * n as f64).map(|x| (x + 0.5).fract()).component_mul(&bounds.size()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_of_no_thickness_makes_no_faces() {
        let block = |height: f64| {
            Feature::filling(Form::Box, 2, Bounds { min: Vec3::zeros(), max: Vec3::new(2.0, 3.0, height) })
        };
        let pieces = Program { features: vec![block(1.0), block(0.0)] }.pieces(&Borrowed::default());
        let area: f64 = pieces.walls(&[]).iter().map(|wall| wall.area()).sum();
        assert!((area - 22.0).abs() < 1e-9, "{area}");
    }
}
