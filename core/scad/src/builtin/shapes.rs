//! The primitive shapes.

use cadreview_geometry::{Kind, Text, Vec2, Vec3};

use super::arguments::{facets, read_numbers, read_vector};
use super::{Arguments, Made};
use crate::eval::{Interpreter, Run};
use crate::value::{Value, to_index};

fn size<const N: usize>(interpreter: &mut Interpreter, arguments: &Arguments) -> [f64; N] {
    let mut size = [arguments.number("size").unwrap_or(1.0); N];
    if arguments.given("size").is_some_and(|value| value.number().is_none() && !read_numbers(value, &mut size)) {
        interpreter.warn(arguments.at, format_args!("the size must be a number or a list of {N} numbers"));
    }
    size
}

/// A diameter wins over a radius.
#[inline(always)]
fn radius(arguments: &Arguments, diameter: &str, radius: &str) -> Option<f64> {
    arguments.number(diameter).map(|diameter| diameter / 2.0).or(arguments.number(radius))
}

pub fn cube(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    Ok(Made::Node(Kind::Cube { size: size(interpreter, arguments).into(), center: arguments.flag("center") }))
}

pub fn square(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    // Unlike a cube's, a size with a fault in it is dropped whole.
    let is_spoilt = arguments.items("size").iter().any(|side| side.number().is_none());
    let size = size(interpreter, arguments).map(|side| if is_spoilt { 1.0 } else { side });
    Ok(Made::Node(Kind::Square { size: size.into(), center: arguments.flag("center") }))
}

pub fn sphere(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    Ok(Made::Node(Kind::Sphere { radius: radius(arguments, "d", "r").unwrap_or(1.0), facets: facets(interpreter) }))
}

pub fn circle(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    Ok(Made::Node(Kind::Circle { radius: radius(arguments, "d", "r").unwrap_or(1.0), facets: facets(interpreter) }))
}

pub fn cylinder(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    let both = radius(arguments, "d", "r").unwrap_or(1.0);
    Ok(Made::Node(Kind::Cylinder {
        height: arguments.number("h").unwrap_or(1.0),
        bottom: radius(arguments, "d1", "r1").unwrap_or(both),
        top: radius(arguments, "d2", "r2").unwrap_or(both),
        center: arguments.flag("center"),
        facets: facets(interpreter),
    }))
}

/// Accounts for the time and memory of copying the arguments into a node.
fn spend_on_copy(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<()> {
    let weight = arguments.bindings.iter().map(|(_, value)| value.weight()).sum();
    interpreter.tree_bytes += weight * size_of::<Value>();
    interpreter.spend(weight, arguments.at)
}

/// Lists of indices into `count` points, without those that are out of range.
fn index_lists(interpreter: &mut Interpreter, arguments: &Arguments, lists: &[Value], count: usize) -> Vec<Vec<u32>> {
    let mut index = |value: &Value| {
        let index = to_index(value.number_or_zero()).filter(|&index| index < count);
        if index.is_none() {
            interpreter
                .warn(arguments.at, format_args!("an index is not that of any of the {count} points, and is left out"));
        }
        index.map(|index| index as u32)
    };
    lists.iter().map(|list| list.items().iter().filter_map(&mut index).collect()).collect()
}

pub fn polygon(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    spend_on_copy(interpreter, arguments)?;
    let point = |value: &Value| value.numbers().map(Vec2::from).filter(|it| it.iter().all(|x| x.is_finite()));
    let Some(points) = arguments.items("points").iter().map(point).collect::<Option<Vec<_>>>() else {
        interpreter.warn(arguments.at, "a point is not a list of two numbers, so the polygon is left out");
        return Ok(Made::Empty);
    };
    let paths = index_lists(interpreter, arguments, arguments.items("paths"), points.len());
    Ok(Made::Node(Kind::Polygon { points, paths }))
}

pub fn polyhedron(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    spend_on_copy(interpreter, arguments)?;
    let point = |value: &Value| {
        let mut point = [0.0; 3];
        (read_vector(value, &mut point, 0.0) && point.iter().all(|x| x.is_finite())).then(|| Vec3::from(point))
    };
    let points: Vec<_> = arguments.items("points").iter().map(point).collect();
    let faces = arguments.given("faces").or(arguments.given("triangles")).map(Value::items).unwrap_or_default();
    let mut faces = index_lists(interpreter, arguments, faces, points.len());
    // A faulty point matters only if a face uses it.
    if let Some(spoilt) = faces.iter().position(|face| face.iter().any(|&index| points[index as usize].is_none())) {
        interpreter.warn(arguments.at, "a point is not a list of three numbers, so faces are left out");
        faces.truncate(spoilt);
    }
    Ok(Made::Node(Kind::Polyhedron { points: points.into_iter().map(Option::unwrap_or_default).collect(), faces }))
}

pub fn text(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    spend_on_copy(interpreter, arguments)?;
    let string = |name, default| arguments.given(name).and_then(Value::text).unwrap_or(default).to_owned();
    Ok(Made::Node(Kind::Text(Box::new(Text {
        text: string("text", ""),
        size: arguments.number("size").unwrap_or(10.0),
        font: string("font", ""),
        halign: string("halign", "left"),
        valign: string("valign", "baseline"),
        spacing: arguments.number("spacing").unwrap_or(1.0),
        direction: string("direction", ""),
        language: string("language", "en"),
        script: string("script", ""),
        facets: facets(interpreter),
    }))))
}
