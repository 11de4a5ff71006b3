//! The entities of an ASCII DXF file that OpenSCAD reads.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::path::Path;

use cadreview_task::{Code, Error, Result};
use itertools::Itertools;

use super::dxf_paths::{self, Segment};
use super::{damaged, decode_text, lines, number, on_line, parse_file, parsed};
use crate::facets::{direction, turned};
use crate::flat::{self, Outlines};
use crate::{Facets, Vec2, limits};

/// A group of code 0 and the groups up to the next.
struct Entity<'a> {
    kind: &'a str,
    line: usize,
    groups: Vec<(i32, &'a str)>,
}

impl<'a> Entity<'a> {
    fn all(&self, code: i32) -> impl Iterator<Item = &'a str> {
        self.groups.iter().filter(move |group| group.0 == code).map(|group| group.1)
    }

    fn text(&self, code: i32) -> &'a str {
        self.all(code).last().unwrap_or_default()
    }

    fn number(&self, code: i32, default: f64) -> Result<f64> {
        self.all(code).last().map_or(Ok(default), |word| number(Some(word)))
    }

    fn point(&self, code: i32) -> Result<Vec2> {
        Ok(Vec2::new(self.number(code, 0.0)?, self.number(code + 10, 0.0)?))
    }

    fn flags(&self) -> Result<u32> {
        Ok(self.number(70, 0.0)? as u32)
    }

    fn is_on(&self, layer: Option<&str>) -> bool {
        layer.is_none_or(|layer| layer.is_empty() || layer == self.text(8))
    }
}

/// Each entity with the name of its section.
fn entities(text: &str) -> Result<Vec<(&str, Entity<'_>)>> {
    if text.starts_with("AutoCAD Binary DXF") {
        return Err(damaged("OpenSCAD reads only ASCII DXF, and this file is binary"));
    }
    let mut entities: Vec<(&str, Entity)> = Vec::new();
    let mut section = "";
    for ((line, code), (_, value)) in lines(text.trim_end()).map(str::trim).enumerate().tuples() {
        limits::records(entities.len() as f64)?;
        match (parsed(Some(code)).map_err(on_line(line))?, entities.last_mut()) {
            (0, _) if value == "EOF" => break,
            (0, _) if value == "ENDSEC" => section = "",
            (0, _) => entities.push((section, Entity { kind: value, line, groups: Vec::new() })),
            (2, Some((_, entity))) if entity.kind == "SECTION" && section.is_empty() => section = value,
            (code, Some((_, entity))) => entity.groups.push((code, value)),
            (_, None) => {}
        }
    }
    if entities.is_empty() {
        Err(damaged("it is empty, or is not a DXF file"))
    } else if section.is_empty() {
        Ok(entities)
    } else {
        Err(damaged(format!("it is cut short in the {section:.40} section")))
    }
}

/// Where a drawing goes, and how finely its curves are divided.
#[derive(Clone, Copy)]
struct Frame {
    origin: Vec2,
    scale: f64,
    facets: Facets,
}

impl Frame {
    fn place(&self, point: Vec2) -> Vec2 {
        (point - self.origin) * self.scale
    }

    /// Points on an ellipse with the given half axes, between two angles in degrees.
    fn arc(&self, centre: Vec2, major: Vec2, ratio: f64, start: f64, end: f64) -> Result<Vec<Vec2>> {
        let sweep = if end < start { (end - start).rem_euclid(360.0) } else { end - start };
        let steps = (self.facets.checked_segments(major.norm())? as f64 * sweep / 360.0).ceil();
        let on_circle = |i: usize| direction(start + sweep * i as f64 / steps.max(1.0));
        let points = (0..=limits::segments(steps)?).map(on_circle);
        Ok(points.map(|p| centre + turned(Vec2::new(p.x, p.y * ratio), major)).collect())
    }

    fn segments(&self, entity: &Entity, blocks: &HashMap<&str, Vec<Segment>>) -> Result<Vec<Segment>> {
        let first = || entity.point(10).map(|point| self.place(point));
        let radius = || entity.number(40, 0.0).map(|radius| Vec2::x() * radius * self.scale);
        let points = match entity.kind {
            "LINE" => vec![first()?, self.place(entity.point(11)?)],
            "LWPOLYLINE" => {
                let vertex = |(x, y)| Ok(self.place(Vec2::new(number(Some(x))?, number(Some(y))?)));
                let mut points = entity.all(10).zip(entity.all(20)).map(vertex).collect::<Result<Vec<_>>>()?;
                let closed = entity.flags()? & 1 == 1;
                points.extend(points.first().copied().filter(|_| closed));
                points
            }
            "CIRCLE" => self.arc(first()?, radius()?, 1.0, 0.0, 360.0)?,
            "ARC" => self.arc(first()?, radius()?, 1.0, entity.number(50, 0.0)?, entity.number(51, 0.0)?)?,
            "ELLIPSE" => {
                let angle = |code| entity.number(code, 0.0).map(|radians| radians / TAU * 360.0);
                self.arc(first()?, entity.point(11)? * self.scale, entity.number(40, 0.0)?, angle(41)?, angle(42)?)?
            }
            "INSERT" => {
                let stretch = Vec2::new(entity.number(41, 1.0)?, entity.number(42, 1.0)?) * self.scale;
                let (turn, at) = (direction(entity.number(50, 0.0)?), first()?);
                let block = blocks.get(entity.text(2)).into_iter().flatten();
                return Ok(block.map(|ends| ends.map(|p| turned(p.component_mul(&stretch), turn) + at)).collect());
            }
            _ => Vec::new(),
        };
        Ok(points.into_iter().tuple_windows().map(|(a, b)| [a, b]).collect())
    }
}

fn paths(file: &Path, layer: Option<&str>, frame: Frame) -> Result<Outlines> {
    parse_file(file, |bytes| {
        let text = decode_text(bytes);
        let (mut blocks, mut drawing, mut block, mut count) = (HashMap::new(), Vec::new(), "", 0);
        for (section, entity) in entities(&text)? {
            let frame = match section {
                "BLOCKS" => Frame { origin: Vec2::zeros(), scale: 1.0, ..frame },
                "ENTITIES" if entity.is_on(layer) => frame,
                _ => continue,
            };
            if entity.kind == "BLOCK" {
                block = entity.text(2);
            }
            let segments = frame.segments(&entity, &blocks).map_err(on_line(entity.line))?;
            count = limits::outline_points((count + segments.len()) as f64)?;
            if section == "BLOCKS" { blocks.entry(block).or_default() } else { &mut drawing }.extend(segments);
        }
        limits::coordinates(drawing.iter().flatten().flatten())?;
        Ok(dxf_paths::chained(&drawing))
    })
}

/// Open paths are closed with a straight line.
pub(crate) fn dxf_outlines(
    file: &Path,
    layer: Option<&str>,
    origin: Vec2,
    scale: f64,
    facets: Facets,
) -> Result<Outlines> {
    flat::even_odd(&paths(file, layer, Frame { origin, scale, facets })?)
}

const MEASURING_FACETS: Facets = Facets { count: 36.0, angle: 0.0, size: 0.0 };

/// OpenSCAD's `dxf_cross`: where the first two lone lines on a layer cross.
pub fn dxf_cross(file: &Path, layer: Option<&str>, origin: Vec2, scale: f64) -> Result<Vec2> {
    let paths = paths(file, layer, Frame { origin, scale, facets: MEASURING_FACETS })?;
    let crossing = paths.iter().filter(|path| path.len() == 2).next_tuple().and_then(|(a, b)| {
        let (along, across) = (a[1] - a[0], b[1] - b[0]);
        (along.perp(&across) != 0.0).then(|| a[0] + along * ((b[0] - a[0]).perp(&across) / along.perp(&across)))
    });
    crossing.ok_or_else(|| Error::in_file(Code::BadFile, file, "there is no cross on that layer"))
}

/// OpenSCAD's `dxf_dim`: what the first dimension with this text on a layer measures.
pub fn dxf_dimension(file: &Path, layer: Option<&str>, name: Option<&str>, origin: Vec2, scale: f64) -> Result<f64> {
    let frame = Frame { origin, scale, facets: MEASURING_FACETS };
    parse_file(file, |bytes| {
        let text = decode_text(bytes);
        let is_named = |entity: &Entity| name.is_none_or(|name| name.is_empty() || name == entity.text(1));
        let mut entities = entities(&text)?.into_iter().map(|(_, entity)| entity);
        let dimension = entities.find(|entity| entity.kind == "DIMENSION" && entity.is_on(layer) && is_named(entity));
        let dimension = dimension.ok_or_else(|| damaged("there is no such dimension on that layer"))?;
        let point = |code| dimension.point(code).map(|point| frame.place(point));
        let (span, leader) = (point(14)? - point(13)?, point(10)? - point(15)?);
        match dimension.flags()? & 7 {
            0 => Ok(span.dot(&direction(dimension.number(50, 0.0)?)).abs()),
            1 => Ok(span.norm()),
            2 => Ok((leader.x.atan2(leader.y) - span.x.atan2(span.y)).abs().to_degrees()),
            3 | 4 => Ok(leader.norm()),
            6 => Ok(point(13)?[usize::from(dimension.flags()? & 64 == 0)]),
            _ => Err(damaged("that kind of dimension has no value in OpenSCAD")),
        }
    })
}
