//! The built-ins that name a data file.

use std::path::PathBuf;

use cadreview_geometry::{self as geometry, Kind, Vec2};

use super::arguments::facets;
use super::{Arguments, Made};
use crate::eval::{Interpreter, Run};
use crate::value::Value;

const SVG_DPI: f64 = 72.0;
/// Steps that reading a drawing counts as, so that a loop of reads meets the limits in time.
const READING_COST: usize = 10_000;

/// A file is beside the source that names it or, failing that, beside the program.
fn path(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<PathBuf> {
    let name = arguments.printed(interpreter, &["file", "filename"])?.unwrap_or_default();
    interpreter.tree_bytes += name.len();
    let [near, main] = [arguments.at.file, 0].map(|file| interpreter.program.source(file).folder().join(&name));
    Ok(if near != main && !near.exists() && main.exists() { main } else { near })
}

fn layer(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Option<String>> {
    Ok(arguments.printed(interpreter, &["layer", "layername"])?.filter(|layer| !layer.is_empty()))
}

fn origin(arguments: &Arguments) -> Vec2 {
    arguments.finite_pair("origin").unwrap_or_default()
}

pub fn imported(interpreter: &mut Interpreter, arguments: &Arguments, scale: f64, center: bool) -> Run<Kind> {
    Ok(Kind::Import {
        file: path(interpreter, arguments)?,
        layer: layer(interpreter, arguments)?,
        origin: origin(arguments),
        scale,
        center,
        dpi: arguments.number("dpi").filter(|&dpi| dpi >= 0.001).unwrap_or(SVG_DPI),
        facets: facets(interpreter),
    })
}

pub fn scale(arguments: &Arguments) -> f64 {
    arguments.number("scale").filter(|&scale| scale > 0.0).unwrap_or(1.0)
}

pub fn import(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    imported(interpreter, arguments, scale(arguments), arguments.flag("center")).map(Made::Node)
}

pub fn surface(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Made> {
    let file = path(interpreter, arguments)?;
    Ok(Made::Node(Kind::Surface { file, center: arguments.flag("center"), invert: arguments.flag("invert") }))
}

pub fn dxf_dim(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Value> {
    let name = arguments.printed(interpreter, &["name"])?.filter(|name| !name.is_empty());
    measure(interpreter, arguments, |file, layer, origin, scale| {
        geometry::dxf_dimension(&file, layer, name.as_deref(), origin, scale).map(Value::from)
    })
}

pub fn dxf_cross(interpreter: &mut Interpreter, arguments: &Arguments) -> Run<Value> {
    measure(interpreter, arguments, |file, layer, origin, scale| {
        geometry::dxf_cross(&file, layer, origin, scale).map(|point| Value::from_iter([point.x, point.y]))
    })
}

/// What is not in the drawing is `undef`, as in OpenSCAD.
fn measure(
    interpreter: &mut Interpreter,
    arguments: &Arguments,
    read: impl FnOnce(PathBuf, Option<&str>, Vec2, f64) -> cadreview_task::Result<Value>,
) -> Run<Value> {
    interpreter.spend(READING_COST, arguments.at)?;
    let (file, layer) = (path(interpreter, arguments)?, layer(interpreter, arguments)?);
    // Opening a pipe or a device could wait for ever.
    if !file.is_file() {
        interpreter.warn(arguments.at, format_args!("{}: there is no such file", file.display()));
        return Ok(Value::Undef);
    }
    let scale = arguments.number("scale").unwrap_or(1.0);
    Ok(read(file, layer.as_deref(), origin(arguments), scale).unwrap_or_else(|error| {
        interpreter.warn(arguments.at, error);
        Value::Undef
    }))
}
