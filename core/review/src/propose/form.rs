//! The shapes that a new statement can have. Their numbers are the places of their faces, which can be fitted one by one.

use cadreview_geometry::{Bounds, Vec3};
use itertools::Itertools;
use nalgebra::Rotation3;

use crate::numbers::spelled;
use crate::style::Style;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// The low corner, then the high one.
    Box,
    /// Along this axis: the middle of the low end, the high end, the diameter.
    Cylinder(usize),
    /// The same, and then the diameter of the high end.
    Cone(usize),
    /// The middle, then the sizes.
    Ellipsoid,
}

impl Form {
    pub fn suiting(bounds: &Bounds) -> impl Iterator<Item = Form> + use<> {
        let size = bounds.size().add_scalar(bounds.diagonal() / 20.0);
        let round = (0..3).filter(move |axis| (size[(axis + 1) % 3] / size[(axis + 2) % 3]).ln().abs() < 0.6);
        let cones = round.clone().filter(|&axis| axis == 2).map(Form::Cone);
        [Form::Box, Form::Ellipsoid].into_iter().chain(round.map(Form::Cylinder)).chain(cones)
    }

    pub fn has_ends(self) -> bool {
        self != Form::Ellipsoid
    }

    pub fn start(self, bounds: &Bounds) -> Vec<f64> {
        let (middle, size) = (bounds.centre(), bounds.size().map(|side| side.max(bounds.diagonal() / 30.0)));
        let (low, high) = (middle - size / 2.0, middle + size / 2.0);
        match self {
            Form::Box => [low.as_slice(), high.as_slice()].concat(),
            Form::Ellipsoid => [middle.as_slice(), size.as_slice()].concat(),
            Form::Cylinder(axis) | Form::Cone(axis) => {
                let (mut base, across) = (middle, size[(axis + 1) % 3].max(size[(axis + 2) % 3]));
                base[axis] = low[axis];
                let far = matches!(self, Form::Cone(_)).then_some(across);
                base.iter().copied().chain([high[axis], across]).chain(far).collect()
            }
        }
    }

    /// The least of its sizes; negative if it is inside out.
    pub fn thickness(self, values: &[f64]) -> f64 {
        match self {
            Form::Box => (0..3).map(|axis| values[axis + 3] - values[axis]).fold(f64::MAX, f64::min),
            Form::Cylinder(axis) => (values[3] - values[axis]).min(values[4]),
            Form::Cone(axis) => (values[3] - values[axis]).min(values[4].max(values[5])),
            Form::Ellipsoid => values[3].min(values[4]).min(values[5]),
        }
    }

    /// Each flat face outward, as a change of `count` values.
    pub fn pushes(self, count: usize) -> Vec<Vec<f64>> {
        let faces = match self {
            Form::Box => (0..6).map(|n| (n, if n < 3 { -1.0 } else { 1.0 })).collect(),
            Form::Cylinder(axis) | Form::Cone(axis) => vec![(axis, -1.0), (3, 1.0)],
            Form::Ellipsoid => Vec::new(),
        };
        faces.into_iter().map(|(n, sign)| (0..count).map(|i| if i == n { sign } else { 0.0 }).collect()).collect()
    }

    /// Three more values, if there are any, are angles by which all is turned about the origin.
    pub fn written(self, values: &[f64], facets: Option<&str>, style: Style) -> String {
        let (values, angles) = values.split_at(if matches!(self, Form::Cylinder(_)) { 5 } else { 6 });
        let turn = |angles: &[f64]| {
            if angles.iter().all(|&a| a == 0.0) { String::new() } else { format!("rotate({}) ", style.vector(angles)) }
        };
        let (mut place, rest) = (Vec3::from_column_slice(&values[..3]), &values[3..]);
        let (center, facets) = (style.centres.then(|| style.named("center", "true")), facets.map(str::to_owned));
        let (half, number) = (if style.centres { 0.5 } else { 0.0 }, |name, value| style.named(name, &spelled(value)));
        let shape = match self {
            Form::Box => {
                let size = Vec3::from_column_slice(rest) - place;
                place += size * half;
                style.call("cube", [style.vector(size.as_slice())].into_iter().chain(center))
            }
            Form::Cylinder(axis) | Form::Cone(axis) => {
                let height = rest[0] - place[axis];
                place[axis] += height * half;
                let widths = if rest[1..].iter().all_equal() {
                    vec![number("d", rest[1])]
                } else {
                    vec![number("d1", rest[1]), number("d2", rest[2])]
                };
                let arguments = [number("h", height)].into_iter().chain(widths).chain(center).chain(facets);
                turn(&[[0.0, 90.0, 0.0], [-90.0, 0.0, 0.0], [0.0; 3]][axis]) + &style.call("cylinder", arguments)
            }
            Form::Ellipsoid if rest.iter().all_equal() => {
                style.call("sphere", [number("d", rest[0])].into_iter().chain(facets))
            }
            Form::Ellipsoid => format!(
                "scale({}) {}",
                style.vector(rest),
                style.call("sphere", [number("d", 1.0)].into_iter().chain(facets))
            ),
        };
        if let [x, y, z] = *angles {
            place = Rotation3::from_euler_angles(x.to_radians(), y.to_radians(), z.to_radians()) * place;
            place = place.map(|coordinate| (coordinate * 1e6).round() / 1e6);
        }
        let shift = if place == Vec3::zeros() {
            String::new()
        } else {
            format!("translate({}) ", style.vector(place.as_slice()))
        };
        format!("{shift}{}{shape};", turn(angles))
    }
}
