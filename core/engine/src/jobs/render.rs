//! Builds a program and writes its mesh or its picture.

use std::path::Path;
use std::time::Duration;

use cadreview_geometry::{Facets, Kind, Mesh, Mesher, Node, Shape, Vec2, stl_bytes};
use cadreview_protocol::request::Render;
use cadreview_protocol::result::{Measures, Rendered};
use cadreview_task::{Code, Deadline, Error, Progress, Result};
use cadreview_views::draw;

use super::model;
use crate::output::write_atomically;

/// Unless the user has chosen a time limit, a program that runs this long is taken to be looping.
const EVALUATION_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
enum Format {
    Stl,
    Png,
    Svg,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("stl") => Ok(Self::Stl),
            Some("png") => Ok(Self::Png),
            Some("svg") => Ok(Self::Svg),
            _ => Err(Error::in_file(Code::Usage, path, "the output's name must end in .stl, .png or .svg")),
        }
    }
}

pub fn run(request: &Render, deadline: Deadline, progress: Progress) -> Result<Rendered> {
    let format = Format::of(&request.output)?;
    progress(0.0, "running the program");
    let program = model::load(&request.model, &request.options)?;
    let evaluation_ends = if request.time_limit.is_some() { deadline } else { deadline.within(EVALUATION_TIME) };
    let (root, messages) = model::evaluate(&program, evaluation_ends)?;
    progress(0.2, "building the geometry");
    let mesher = Mesher::default();
    let shape = model::mesh(&mesher, &program, &root, deadline)?;
    progress(0.9, "writing the file");
    let empty = || model::is_empty(&request.model);
    let (bytes, measures) = match &shape {
        Shape::Empty => return Err(empty()),
        Shape::Solid(mesh) => (solid_bytes(mesh, format), solid_measures(mesh)),
        Shape::Flat(outlines) => {
            let (min, max) = extent(outlines);
            let bytes = match format {
                Format::Svg => outline_svg(outlines, min, max).into_bytes(),
                Format::Png => match model::mesh(&mesher, &program, &thin_plate(root, (max - min).max()), deadline)? {
                    Shape::Solid(plate) => draw::shaded_png(&plate),
                    _ => return Err(empty()),
                },
                Format::Stl => {
                    let advice = "the model is 2D and an STL holds only solids; extrude it, or write .svg or .png";
                    return Err(Error::in_file(Code::Usage, &request.model, advice));
                }
            };
            let area_mm2 = outlines.iter().map(|outline| signed_area(outline)).sum();
            (bytes, Measures::Flat { min: min.into(), max: max.into(), area_mm2, outlines: outlines.len() })
        }
    };
    write_atomically(&request.output, &bytes)?;
    Ok(Rendered { file: request.output.display().to_string(), measures, messages })
}

fn solid_bytes(mesh: &Mesh, format: Format) -> Vec<u8> {
    match format {
        Format::Stl => stl_bytes(mesh),
        Format::Png => draw::shaded_png(mesh),
        Format::Svg => draw::line_svg(mesh).into_bytes(),
    }
}

fn solid_measures(mesh: &Mesh) -> Measures {
    let bounds = mesh.bounds();
    Measures::Solid {
        min: bounds.min.into(),
        max: bounds.max.into(),
        volume_mm3: mesh.volume(),
        triangles: mesh.triangles.len(),
    }
}

fn thin_plate(flat: Node, size: f64) -> Node {
    let (height, origin) = (size / 100.0, flat.origin);
    // Facets matter only to a twisted extrusion.
    let facets = Facets { count: 0.0, angle: 12.0, size: 2.0 };
    let extrude =
        Kind::LinearExtrude { height, center: false, twist: 0.0, slices: None, scale: Vec2::repeat(1.0), facets };
    Node::new(extrude, vec![flat], origin)
}

fn extent(outlines: &[Vec<Vec2>]) -> (Vec2, Vec2) {
    let nothing = (Vec2::repeat(f64::INFINITY), Vec2::repeat(f64::NEG_INFINITY));
    outlines.iter().flatten().fold(nothing, |(min, max), point| (min.inf(point), max.sup(point)))
}

/// Negative for a hole, which runs clockwise.
fn signed_area(outline: &[Vec2]) -> f64 {
    outline.iter().zip(outline.iter().cycle().skip(1)).map(|(a, b)| a.perp(b)).sum::<f64>() / 2.0
}

/// At true size, as a laser cutter wants it. SVG's y runs down the page.
fn outline_svg(outlines: &[Vec<Vec2>], min: Vec2, max: Vec2) -> String {
    let stroke = (max - min).max() / 500.0;
    let margin = Vec2::repeat(stroke);
    // The page starts at zero, since readers disagree about a view box that does not.
    let (min, max) = (min - margin, max + margin);
    // Single precision prints short numbers.
    let [width, height, stroke] = [max.x - min.x, max.y - min.y, stroke].map(|length| length as f32);
    let point = |p: &Vec2| format!("{},{}", (p.x - min.x) as f32, (max.y - p.y) as f32);
    let path: String = outlines
        .iter()
        .map(|outline| format!("M {} Z\n", outline.iter().map(point).collect::<Vec<_>>().join(" ")))
        .collect();
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">
<path fill="lightgray" fill-rule="evenodd" stroke="black" stroke-width="{stroke}" d="
{path}"/>
</svg>
"#
    )
}
