//! The table of built-in modules, and the operations on children that are not transforms.

use std::sync::LazyLock;

use cadreview_geometry::{Kind, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::arguments::facets;
use super::{Arguments, files, shapes, transforms};
use crate::eval::{Interpreter, Run};
use crate::name::{Name, Symbol};
use crate::value::Value;

pub enum Made {
    Node(Kind),
    /// A node whose only child is the second kind, whatever children the call has.
    Around(Kind, Kind),
    Empty,
}

type Make = fn(&mut Interpreter, &Arguments) -> Run<Made>;

pub struct Module {
    /// The parameters that unnamed arguments go to.
    pub positional: Vec<Name>,
    pub has_children: bool,
    pub make: Make,
}

static MODULES: LazyLock<FxHashMap<Symbol, Module>> = LazyLock::new(|| {
    const IMPORT: &str = "file layer convexity origin scale";
    let shapes: &[(&str, &str, Make)] = &[
        ("cube", "size center", shapes::cube),
        ("sphere", "r", shapes::sphere),
        ("cylinder", "h r1 r2 center", shapes::cylinder),
        ("polyhedron", "points faces convexity", shapes::polyhedron),
        ("square", "size center", shapes::square),
        ("circle", "r", shapes::circle),
        ("polygon", "points paths convexity", shapes::polygon),
        ("text", "text size font", shapes::text),
        ("surface", "file center convexity", files::surface),
        ("import", IMPORT, files::import),
        ("import_stl", IMPORT, files::import),
        ("import_off", IMPORT, files::import),
        ("import_dxf", IMPORT, files::import),
    ];
    const LINEAR: &str = "file layer height origin scale center twist slices";
    const ROTATE: &str = "file layer origin scale";
    let operations: &[(&str, &str, Make)] = &[
        ("translate", "v", transforms::translate),
        ("rotate", "a v", transforms::rotate),
        ("scale", "v", transforms::scale),
        ("mirror", "v", transforms::mirror),
        ("multmatrix", "m", transforms::multmatrix),
        ("color", "c alpha", |_, _| Ok(Made::Node(Kind::Union))),
        ("render", "convexity", |_, _| Ok(Made::Node(Kind::Union))),
        ("hull", "", |_, _| Ok(Made::Node(Kind::Hull))),
        ("minkowski", "convexity", |_, _| Ok(Made::Node(Kind::Minkowski))),
        ("projection", "cut", |_, arguments| Ok(Made::Node(Kind::Projection { cut: arguments.flag("cut") }))),
        ("resize", "newsize auto convexity", resize),
        ("offset", "r", offset),
        ("linear_extrude", LINEAR, linear_extrude),
        ("dxf_linear_extrude", LINEAR, linear_extrude),
        ("rotate_extrude", ROTATE, rotate_extrude),
        ("dxf_rotate_extrude", ROTATE, rotate_extrude),
    ];
    let mut modules = FxHashMap::default();
    for (table, has_children) in [(shapes, false), (operations, true)] {
        for &(name, positional, make) in table {
            let positional = positional.split_whitespace().map(Name::from).collect();
            modules.insert(Symbol::of(name), Module { positional, has_children, make });
        }
    }
    modules
});

pub fn module(name: Symbol) -> Option<&'static Module> {
    MODULES.get(&name)
}

fn resize(_: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    let size = Vec3::from_fn(|axis, _| arguments.items("newsize").get(axis).map_or(0.0, Value::number_or_zero));
    let auto =
        [0, 1, 2].map(|axis| arguments.flag("auto") || arguments.items("auto").get(axis).is_some_and(Value::is_true));
    Ok(Made::Node(Kind::Resize { size, auto }))
}

fn offset(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    Ok(Made::Node(match (arguments.number("r"), arguments.number("delta")) {
        (None, Some(delta)) => Kind::Offset { delta, radius: None, chamfer: arguments.flag("chamfer") },
        (radius, _) => Kind::Offset { delta: radius.unwrap_or(1.0), radius: Some(facets(interpreter)), chamfer: false },
    }))
}

fn linear_extrude(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    // The first parameter is the old `file`, and a number there is the height.
    let height = arguments.given("height").or(arguments.given("file")).and_then(Value::finite);
    let scale = arguments.finite_pair("scale").unwrap_or(Vec2::repeat(arguments.finite("scale").unwrap_or(1.0)));
    let kind = Kind::LinearExtrude {
        height: height.unwrap_or(100.0).max(0.0),
        center: arguments.flag("center"),
        twist: arguments.finite("twist").unwrap_or(0.0),
        slices: arguments.finite("slices").map(|slices| slices as u32).filter(|&slices| slices > 0),
        scale: scale.map(|factor| factor.max(0.0)),
        facets: facets(interpreter),
    };
    extrusion(interpreter, arguments, kind, scale.x.max(0.0))
}

fn rotate_extrude(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    let angle = arguments.finite("angle").filter(|angle| angle.abs() < 360.0).unwrap_or(360.0);
    let kind = Kind::RotateExtrude { angle, facets: facets(interpreter) };
    extrusion(interpreter, arguments, kind, files::scale(arguments))
}

/// An extrusion of the call's children, or of the drawing that it names.
fn extrusion(interpreter: &mut Interpreter, arguments: &Arguments, kind: Kind, drawing_scale: f64) -> Run<Made> {
    Ok(match arguments.given("file").and_then(Value::text) {
        None | Some("") => Made::Node(kind),
        Some(_) => Made::Around(kind, files::imported(interpreter, arguments, drawing_scale, false)?),
    })
}
