//! SVG shapes as OpenSCAD reads them: closed ones are filled and open ones stroked, whatever their paint.

use std::path::Path;

use cadreview_task::{Code, Result};
use roxmltree::Node;
use svgtypes::{Align, AspectRatio, Length, LengthUnit, PointsParser, Transform, ViewBox};

use super::{damaged, decode_text, parse_file, svg_path, xml};
use crate::facets::unit_circle;
use crate::flat::{self, Corner, LineEnd, Outline, Outlines};
use crate::{Bounds, Vec2, limits};

const ELLIPSE_SEGMENTS: usize = 40;

pub(crate) fn svg_outlines(path: &Path, dpi: f64, center: bool) -> Result<Outlines> {
    parse_file(path, |bytes| {
        let text = decode_text(bytes);
        let document = xml::parse(&text)?;
        let root = document.root_element();
        if root.tag_name().name() != "svg" {
            return Err(damaged("it is not an SVG drawing"));
        }
        let (mut shapes, mut count) = (Vec::new(), 0);
        for node in root.descendants().filter(|node| !node.ancestors().any(|above| above.tag_name().name() == "defs")) {
            let mut outlines = shape(node)?;
            count = limits::outline_points((count + outlines.iter().map(Vec::len).sum::<usize>()) as f64)?;
            for above in node.ancestors().take_while(|above| *above != root) {
                if let Some(Transform { a, b, c, d, e, f }) = attribute(above, "transform") {
                    let points = outlines.iter_mut().flatten();
                    points.for_each(|p| *p = Vec2::new(a * p.x + c * p.y + e, b * p.x + d * p.y + f));
                }
            }
            shapes.push(outlines);
        }

        let mut page = Page::new(root, dpi);
        if center {
            let bounds: Bounds = shapes.iter().flatten().flatten().map(|point| point.push(0.0)).collect();
            page.shift = Vec2::new(-bounds.centre().x, bounds.centre().y).component_mul(&page.scale);
        }
        let mut filled = Outlines::new();
        for mut outlines in shapes {
            outlines.iter_mut().flatten().for_each(|point| *point = page.place(*point));
            filled.extend(flat::even_odd(&outlines)?);
        }
        flat::non_zero(&filled)
    })
}

/// For another reader, which has no limits and divides an arc the more finely the larger it is. Damage is left to it.
pub fn check_svg_limits(text: &str) -> Result<()> {
    let document = match xml::parse(text) {
        Err(error) if error.code != Code::Limit => return Ok(()),
        document => document?,
    };
    for node in document.descendants() {
        let radii = ["r", "rx", "ry"].map(|name| attribute::<Length>(node, name).map_or(0.0, |radius| radius.number));
        limits::coordinates(&radii)?;
        node.attribute("d").filter(|data| data.contains(['a', 'A'])).map(svg_path::flatten).transpose()?;
    }
    Ok(())
}

/// The map from the drawing's units, with y down, to millimetres with y up.
struct Page {
    corner: Vec2,
    scale: Vec2,
    shift: Vec2,
}

impl Page {
    fn new(svg: Node, dpi: f64) -> Page {
        let view: Option<ViewBox> = attribute(svg, "viewBox");
        let view_size = view.map_or(Vec2::zeros(), |view| Vec2::new(view.w, view.h));
        let side = |name, in_view: f64| {
            let Length { number, unit } = attribute(svg, name).unwrap_or(Length::new_number(in_view));
            match unit {
                LengthUnit::None => number * 25.4 / dpi,
                LengthUnit::Px => number * 25.4 / 96.0,
                LengthUnit::Pt => number * 25.4 / 72.0,
                LengthUnit::Pc => number * 25.4 / 6.0,
                LengthUnit::In => number * 25.4,
                LengthUnit::Cm => number * 10.0,
                LengthUnit::Mm => number,
                LengthUnit::Em | LengthUnit::Ex | LengthUnit::Percent => in_view,
            }
        };
        let size = Vec2::new(side("width", view_size.x), side("height", view_size.y));
        let mut page = Page { corner: Vec2::zeros(), scale: Vec2::repeat(1.0), shift: Vec2::new(0.0, size.y) };
        let Some(view) = view else { return page };
        page.corner = Vec2::new(view.x, view.y);
        page.scale = size.component_div(&view_size);
        let AspectRatio { align, slice, .. } = attribute(svg, "preserveAspectRatio").unwrap_or_default();
        let (across, down) = match align {
            Align::None => return page,
            Align::XMinYMin => (0.0, 0.0),
            Align::XMidYMin => (0.5, 0.0),
            Align::XMaxYMin => (1.0, 0.0),
            Align::XMinYMid => (0.0, 0.5),
            Align::XMidYMid => (0.5, 0.5),
            Align::XMaxYMid => (1.0, 0.5),
            Align::XMinYMax => (0.0, 1.0),
            Align::XMidYMax => (0.5, 1.0),
            Align::XMaxYMax => (1.0, 1.0),
        };
        page.scale = Vec2::repeat(if slice { page.scale.max() } else { page.scale.min() });
        page.shift += (size - view_size * page.scale.x).component_mul(&Vec2::new(across, -down));
        page
    }

    /// OpenSCAD moves by the view's corner before it flips y, so that corner's y counts the wrong way.
    fn place(&self, point: Vec2) -> Vec2 {
        (Vec2::new(point.x, -point.y) - self.corner).component_mul(&self.scale) + self.shift
    }
}

/// As in a browser, a value that does not parse counts as absent.
fn attribute<T: std::str::FromStr>(node: Node, name: &str) -> Option<T> {
    node.attribute(name)?.trim().parse().ok()
}

fn shape(node: Node) -> Result<Outlines> {
    let length = |name| attribute::<Length>(node, name).map_or(0.0, |length| length.number);
    let pair = |x, y| Vec2::new(length(x), length(y));
    let points = || {
        let points = PointsParser::from(node.attribute("points").unwrap_or_default()).map(|(x, y)| Vec2::new(x, y));
        let points: Outline = points.take(limits::MOST_OUTLINE_POINTS as usize + 1).collect();
        limits::outline_points(points.len() as f64).map(|_| points)
    };
    let ellipse = |radii: Vec2| {
        unit_circle(ELLIPSE_SEGMENTS).iter().map(|p| p.component_mul(&radii) + pair("cx", "cy")).collect()
    };
    match node.tag_name().name() {
        "circle" => Ok(vec![ellipse(pair("r", "r"))]),
        "ellipse" => Ok(vec![ellipse(pair("rx", "ry"))]),
        "rect" => Ok(vec![svg_path::rectangle(pair("x", "y"), pair("width", "height"), pair("rx", "ry"))]),
        "polygon" => Ok(vec![points()?]),
        "polyline" => stroke(node, &points()?),
        "line" => stroke(node, &vec![pair("x1", "y1"), pair("x2", "y2")]),
        "path" => {
            let mut outlines = Outlines::new();
            for line in svg_path::flatten(node.attribute("d").unwrap_or_default())? {
                let closed = (line[0] - line[line.len() - 1]).norm() <= svg_path::CLOSING_GAP;
                outlines.extend(if closed { vec![line] } else { stroke(node, &line)? });
            }
            Ok(outlines)
        }
        _ => Ok(Vec::new()),
    }
}

fn stroke(node: Node, line: &Outline) -> Result<Outlines> {
    let property = |name: &str| {
        let declarations = node.attribute("style").unwrap_or_default().split(';').filter_map(|d| d.split_once(':'));
        let mut in_style = declarations.filter(|(key, _)| key.trim() == name).map(|(_, value)| value);
        node.attribute(name).or_else(|| in_style.next()).unwrap_or_default().trim()
    };
    let width =
        property("stroke-width").parse::<Length>().ok().map(|width| width.number).filter(|&width| width >= 0.01);
    let corner = match property("stroke-linejoin") {
        "bevel" => Corner::Square,
        "round" => Corner::Round,
        _ => Corner::Miter,
    };
    let end = match property("stroke-linecap") {
        "butt" => LineEnd::Butt,
        "round" => LineEnd::Round,
        _ => LineEnd::Square,
    };
    flat::stroke(line, width.unwrap_or(1.0), corner, end)
}
