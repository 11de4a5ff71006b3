//! The modules that move their children by a matrix.

use cadreview_geometry::degrees::{cos, sin};
use cadreview_geometry::{Kind, Mat4, Vec3};

use super::arguments::read_vector;
use super::{Arguments, Made};
use crate::eval::{Interpreter, Run};
use crate::value::Value;

fn transform(interpreter: &mut Interpreter, arguments: &Arguments, matrix: Mat4) -> Run<Made> {
    if matrix.iter().any(|entry| !entry.is_finite()) {
        interpreter.warn(arguments.at, "this transform holds inf or nan, so its children are left out");
        return Ok(Made::Empty);
    }
    interpreter.tree_bytes += size_of::<Mat4>();
    Ok(Made::Node(Kind::Transform(Box::new(matrix))))
}

/// The argument `v` read over `default`, and whether it was a vector.
fn vector(arguments: &Arguments, mut default: [f64; 3], third: f64) -> (Vec3, bool) {
    let is_valid = arguments.given("v").is_some_and(|value| read_vector(value, &mut default, third));
    (default.into(), is_valid)
}

fn warn_of_vector(interpreter: &mut Interpreter, arguments: &Arguments) {
    interpreter.warn(arguments.at, "this needs a list of two or three numbers");
}

pub fn translate(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    let offset = match vector(arguments, [0.0; 3], 0.0) {
        (offset, true) if offset.iter().all(|it| it.is_finite()) => offset,
        _ => {
            warn_of_vector(interpreter, arguments);
            Vec3::zeros()
        }
    };
    transform(interpreter, arguments, Mat4::new_translation(&offset))
}

pub fn scale(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    let (factors, is_valid) =
        arguments.number("v").map_or_else(|| vector(arguments, [1.0; 3], 1.0), |it| (Vec3::repeat(it), true));
    if !is_valid {
        warn_of_vector(interpreter, arguments);
    }
    transform(interpreter, arguments, Mat4::new_nonuniform_scaling(&factors))
}

pub fn mirror(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    let (normal, is_valid) = vector(arguments, [1.0, 0.0, 0.0], 0.0);
    if !is_valid {
        warn_of_vector(interpreter, arguments);
    }
    let mut matrix = Mat4::identity();
    if normal != Vec3::zeros() {
        matrix -= 2.0 * normal.push(0.0) * normal.push(0.0).transpose() / normal.norm_squared();
    }
    transform(interpreter, arguments, matrix)
}

pub fn rotate(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    let matrix = match arguments.given("a").and_then(Value::list) {
        Some(angles) => about_each_axis(angles),
        None => about_axis(vector(arguments, [0.0, 0.0, 1.0], 0.0).0, arguments.finite("a").unwrap_or(0.0)),
    };
    transform(interpreter, arguments, matrix)
}

#[rustfmt::skip]
fn about_each_axis(given: &[Value]) -> Mat4 {
    // OpenSCAD reads from z to x, and an angle that is no number repeats the one read before it.
    let (mut angles, mut last) = ([0.0; 3], 0.0);
    for (angle, value) in angles.iter_mut().zip(given).rev() {
        last = value.number().unwrap_or(last);
        *angle = last;
    }
    let ([sx, sy, sz], [cx, cy, cz]) = (angles.map(sin), angles.map(cos));
    Mat4::new(
        cy * cz, cz * sx * sy - cx * sz, cx * cz * sy + sx * sz, 0.0,
        cy * sz, cx * cz + sx * sy * sz, cx * sy * sz - cz * sx, 0.0,
        -sy,     cy * sx,                cx * cy,                0.0,
        0.0,     0.0,                    0.0,                    1.0,
    )
}

/// Rodrigues' formula, from exact sines and cosines.
fn about_axis(axis: Vec3, angle: f64) -> Mat4 {
    let (length_squared, cosine) = (axis.norm_squared(), cos(angle));
    if length_squared == 0.0 || length_squared.is_nan() {
        return Mat4::identity();
    }
    let mut rotation = axis * (axis * ((1.0 - cosine) / length_squared)).transpose();
    rotation += (axis.normalize() * sin(angle)).cross_matrix();
    rotation.set_diagonal(&rotation.diagonal().add_scalar(cosine));
    rotation.to_homogeneous()
}

pub fn multmatrix(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    let rows = arguments.items("m");
    let entry = |row: usize, column: usize| rows.get(row)?.items().get(column)?.number();
    let mut matrix = Mat4::from_fn(|row, column| entry(row, column).unwrap_or(f64::from(row == column)));
    matrix /= matrix.m44;
    // There is no perspective: the last row only scales.
    matrix.set_row(3, &Mat4::identity().row(3));
    transform(interpreter, arguments, matrix)
}
