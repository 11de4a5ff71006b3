//! A DXF file as a page.

use std::borrow::Cow;
use std::collections::HashMap;
use std::f64::consts::TAU;

use cadreview_geometry::Vec2;
use cadreview_task::{Code, Error, Result};
use dxf::entities::{DimensionBase, Entity, EntityType, Spline};
use dxf::enums::{DimensionType, HorizontalTextJustification, VerticalTextJustification};
use dxf::{Block, Drawing};
use itertools::Itertools;
use kurbo::{Affine, BezPath, Point, Rect, Shape as _};

use super::canvas::{Canvas, Ink, MOST_POINTS, pattern_of, too_many_points, vector};
use super::damaged;
use super::dxf_text::plain;
use crate::circle::Circle;
use crate::dimensions::Shape;
use crate::page::{Page, Pattern, Text, across, median};

const MOST_ENTITIES: usize = 500_000;
/// Vertices and the entries of tables are records too.
const MOST_RECORDS: usize = 1_000_000;
const DEEPEST_BLOCK: usize = 16;
const MARGIN: f64 = 5.0;
/// In paper millimetres: what text and lines are taken to measure where the file does not say.
const USUAL_TEXT: f64 = 3.5;
const USUAL_PEN: f64 = 0.25;

/// The drawing's entities in its own coordinates.
#[derive(Default)]
struct Plot<'a> {
    strokes: Vec<(BezPath, f64, Pattern)>,
    fills: Vec<BezPath>,
    texts: Vec<Text>,
    stated: Vec<(&'a Entity, Affine, Text)>,
    visited: usize,
    /// Corners and letters. A block with many may be inserted many times.
    points: usize,
}

struct Plotter<'a> {
    drawing: &'a Drawing,
    /// By their names in upper case, as the format does not tell the cases apart.
    blocks: HashMap<String, &'a Block>,
    layers: HashMap<String, &'a dxf::tables::Layer>,
}

/// The parser takes neither blanks after a value nor CR alone as the end of a line.
fn tidied(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    if bytes.starts_with(b"AutoCAD Binary DXF") {
        return Ok(bytes.into());
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
    let end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = || text.split(move |&byte| byte == end).map(<[u8]>::trim_ascii_end);
    if lines().step_by(2).filter(|code| code.trim_ascii_start() == b"0").count() > MOST_RECORDS {
        return Err(Error::new(Code::Limit, format!("it passes the limit of {MOST_RECORDS} DXF records")));
    }
    Ok(lines().flat_map(|line| line.iter().chain(b"\n")).copied().collect())
}

pub fn page(bytes: &[u8]) -> Result<Page> {
    let bytes = &*tidied(bytes)?;
    if !bytes[bytes.len().saturating_sub(256)..].windows(3).any(|word| word == b"EOF") {
        return Err(damaged("the DXF file is damaged: it is cut short before its end mark"));
    }
    // Some programs write UTF-8 whatever code page they name.
    let encoding = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let drawing = Drawing::load_with_encoding(&mut &*bytes, encoding)
        .map_err(|cause| damaged(format!("the DXF file is damaged: {cause}")))?;
    let plotter = Plotter {
        drawing: &drawing,
        blocks: drawing.blocks().map(|block| (block.name.to_uppercase(), block)).collect(),
        layers: drawing.layers().map(|layer| (layer.name.to_uppercase(), layer)).collect(),
    };
    // Paper space holds the frame and windows on the model, unless it holds everything.
    let on_paper = drawing.entities().all(|entity| entity.common.is_in_paper_space);
    let mut plot = Plot::default();
    for entity in drawing.entities().filter(|entity| entity.common.is_in_paper_space == on_paper) {
        plotter.plot(entity, Affine::FLIP_Y, &[], &mut plot)?;
    }
    on_a_page(plot)
}

fn on_a_page(plot: Plot) -> Result<Page> {
    let area =
        plot.strokes.iter().map(|stroke| stroke.0.bounding_box()).reduce(|a, b| a.union(b)).unwrap_or(Rect::ZERO);
    let longest = area.width().max(area.height()).max(1e-6);
    let heights = plot.stated.iter().map(|stated| &stated.2).chain(&plot.texts).map(|text| text.height);
    let scale = median(heights).map_or(280.0, |height| (USUAL_TEXT / height * longest).clamp(150.0, 1200.0)) / longest;
    let placing = Affine::translate((MARGIN, MARGIN)) * Affine::scale(scale) * Affine::translate((-area.x0, -area.y0));
    let mut canvas = Canvas::new((Vec2::new(area.width(), area.height()) * scale).add_scalar(2.0 * MARGIN));
    plot.strokes
        .iter()
        .for_each(|(path, width, pattern)| canvas.stroke(&(placing * path), *width, *pattern, Ink::default()));
    plot.fills.iter().for_each(|path| canvas.fill(&(placing * path), Ink::default()));
    let placed = |text: Text| Text {
        centre: vector(placing * Point::new(text.centre.x, text.centre.y)),
        length: text.length * scale,
        height: text.height * scale,
        ..text
    };
    canvas.page.texts = plot.texts.into_iter().map(placed).collect();
    let stated = plot.stated.into_iter().map(|(entity, own, text)| (shape(entity, placing * own), placed(text)));
    canvas.page.stated = stated.collect();
    canvas.page.lacks_hatching = true;
    canvas.finish()
}

fn at(point: &dxf::Point) -> Point {
    Point::new(point.x, point.y)
}

/// What a dimension measures.
fn shape(entity: &Entity, placing: Affine) -> Shape {
    let place = |point: &dxf::Point| vector(placing * at(point));
    match &entity.specific {
        EntityType::RotatedDimension(dimension) => {
            let feet = [&dimension.definition_point_2, &dimension.definition_point_3].map(place);
            let turned = Point::ZERO + kurbo::Vec2::from_angle(dimension.rotation_angle.to_radians());
            let along = match dimension.dimension_base.dimension_type {
                DimensionType::Aligned => feet[1] - feet[0],
                _ => vector(placing * turned) - vector(placing * Point::ZERO),
            };
            let side = across(&along.try_normalize(0.0).unwrap_or_else(Vec2::x));
            let line = place(&dimension.dimension_base.definition_point_1);
            Shape::Span { tips: feet.map(|foot| foot + side * (line - foot).dot(&side)), feet }
        }
        EntityType::RadialDimension(dimension) => {
            let centre = place(&dimension.dimension_base.definition_point_1);
            Shape::Round(vec![Circle { centre, radius: (place(&dimension.definition_point_2) - centre).norm() }])
        }
        EntityType::DiameterDimension(dimension) => {
            let [a, b] = [&dimension.dimension_base.definition_point_1, &dimension.definition_point_2].map(place);
            Shape::Round(vec![Circle { centre: (a + b) / 2.0, radius: (b - a).norm() / 2.0 }])
        }
        _ => Shape::Other,
    }
}

/// A flat entity whose normal points away has its x mirrored.
fn facing(normal: &dxf::Vector) -> Affine {
    if normal.z < 0.0 { Affine::FLIP_X } else { Affine::IDENTITY }
}

fn arc(centre: Point, radii: (f64, f64), (start, end): (f64, f64), turn: f64) -> BezPath {
    let sweep = Some((end - start).rem_euclid(TAU)).filter(|&sweep| sweep > 1e-9).unwrap_or(TAU);
    let arc = kurbo::Arc::new(centre, radii, start, sweep, turn);
    arc.to_path(tolerance(&arc))
}

/// In proportion to its size, so that any arc takes few curves.
fn tolerance(arc: &kurbo::Arc) -> f64 {
    1e-5 * arc.radii.x.abs().max(arc.radii.y.abs()).max(1e-9)
}

/// Each corner comes with the bulge of the side that starts there.
fn polyline(corners: Vec<(Point, f64)>, closed: bool) -> BezPath {
    let mut path = BezPath::new();
    corners.first().into_iter().for_each(|first| path.move_to(first.0));
    for ((from, bulge), (to, _)) in corners.iter().chain(corners.first().filter(|_| closed)).copied().tuple_windows() {
        let (chord, sweep) = (to - from, 4.0 * bulge.atan());
        if bulge.abs() > 1e-6 && chord.length() > 0.0 {
            let centre = from.midpoint(to) + chord.turn_90() / (2.0 * (sweep / 2.0).tan());
            let radius = from.distance(centre);
            let arc = kurbo::Arc::new(centre, (radius, radius), (from - centre).atan2(), sweep, 0.0);
            path.extend(arc.append_iter(tolerance(&arc)));
        }
        path.line_to(to);
    }
    path
}

/// By de Boor's algorithm, or through its fit points if it has no others.
fn spline(spline: &Spline) -> BezPath {
    let (degree, knots, count) = (spline.degree_of_curve as usize, &spline.knot_values, spline.control_points.len());
    if !(1..=11).contains(&degree) || count <= degree || knots.len() != count + degree + 1 {
        return polyline(spline.fit_points.iter().map(|point| (at(point), 0.0)).collect(), false);
    }
    let weighted =
        |i: usize| vector(at(&spline.control_points[i])).push(1.0) * *spline.weight_values.get(i).unwrap_or(&1.0);
    let steps = if degree == 1 { 1 } else { (96 / (count - degree)).max(6) };
    let spans = (degree..count).filter(|&span| knots[span + 1] > knots[span]);
    let points = spans.cartesian_product(0..=steps).map(|(span, step)| {
        let t = knots[span] + (knots[span + 1] - knots[span]) * step as f64 / steps as f64;
        let mut mix = (span - degree..=span).map(weighted).collect_vec();
        for (round, i) in (1..=degree).flat_map(|round| (round..=degree).rev().map(move |i| (round, i))) {
            let (low, high) = (knots[span - degree + i], knots[span + 1 + i - round]);
            mix[i] = mix[i - 1].lerp(&mix[i], (t - low) / (high - low));
        }
        (Point::new(mix[degree].x / mix[degree].z, mix[degree].y / mix[degree].z), 0.0)
    });
    polyline(points.collect(), false)
}

/// One text for each line. `anchor` is where `origin` lies in their box, as shares from its top left.
fn texts(words: &str, origin: Point, anchor: [f64; 2], (height, turn): (f64, f64), placing: Affine) -> Vec<Text> {
    let (words, placing) = (plain(words), placing * Affine::translate(origin.to_vec2()) * Affine::rotate(turn));
    let unit = vector(placing * Point::new(1.0, 0.0)) - vector(placing * Point::ZERO);
    let depth = height * (1.6 * words.lines().count() as f64 - 0.6);
    let each = words.lines().enumerate().map(|(row, words)| {
        let length = 0.75 * height * words.chars().count() as f64;
        let middle = Point::new((0.5 - anchor[0]) * length, anchor[1] * depth - height * (0.5 + 1.6 * row as f64));
        let [length, height] = [length, height].map(|size| size * unit.norm());
        Text {
            words: words.into(),
            centre: vector(placing * middle),
            along: unit.normalize(),
            length,
            height,
            confidence: None,
        }
    });
    each.filter(|text| text.height > 0.0 && text.centre.sum().is_finite()).collect()
}

impl<'a> Plotter<'a> {
    /// `within` are the inserts and dimensions that lead to the entity, outermost first.
    fn pen(&self, entity: &Entity, within: &[&Entity]) -> Option<(f64, Pattern)> {
        let chain = || within.iter().copied().chain([entity]).rev().map(|entity| &entity.common);
        let name = chain().map(|common| &*common.layer).find(|&name| name != "0").unwrap_or("0");
        let layer = self.layers.get(&name.to_uppercase());
        if !entity.common.is_visible
            || layer.is_some_and(|layer| !layer.is_layer_on)
            || name.eq_ignore_ascii_case("defpoints")
        {
            return None;
        }
        let own = chain().map(|common| &*common.line_type_name).find(|name| !name.eq_ignore_ascii_case("byblock"));
        let own = own.filter(|name| !name.eq_ignore_ascii_case("bylayer"));
        let line_type = own.or(layer.map(|layer| &*layer.line_type_name)).unwrap_or_default();
        let known = self.drawing.line_types().find(|known| known.name.eq_ignore_ascii_case(line_type));
        let lengths =
            known.iter().flat_map(|known| &known.dash_dot_space_lengths).map(|length| length.abs()).collect_vec();
        let is_annotation = within.iter().any(|outer| !matches!(outer.specific, EntityType::Insert(_)))
            || matches!(entity.specific, EntityType::Leader(_));
        let weights = [entity.common.lineweight_enum_value, layer.map_or(0, |layer| layer.line_weight.raw_value())];
        let width =
            weights.into_iter().find(|&weight| weight > 0).map_or(USUAL_PEN, |weight| f64::from(weight) / 100.0);
        Some((width, if is_annotation { Pattern::Chain } else { pattern_of(&lengths) }))
    }

    fn plot(&self, entity: &'a Entity, placing: Affine, within: &[&'a Entity], plot: &mut Plot<'a>) -> Result<()> {
        plot.visited += 1;
        if plot.visited > MOST_ENTITIES || within.len() > DEEPEST_BLOCK {
            let cause = format!("it passes the limit of {MOST_ENTITIES} entities, or of blocks {DEEPEST_BLOCK} deep");
            return Err(Error::new(Code::Limit, cause));
        }
        let Some((width, pattern)) = self.pen(entity, within) else { return Ok(()) };
        let mut stroke = |path: BezPath| {
            let path = placing * path;
            plot.points += path.elements().len();
            plot.strokes.extend(path.is_finite().then_some((path, width, pattern)));
        };
        match &entity.specific {
            EntityType::Line(line) => stroke(kurbo::Line::new(at(&line.p1), at(&line.p2)).to_path(1.0)),
            EntityType::Circle(it) => {
                stroke(facing(&it.normal) * arc(at(&it.center), (it.radius, it.radius), (0.0, 0.0), 0.0))
            }
            EntityType::Arc(it) => {
                let angles = (it.start_angle.to_radians(), it.end_angle.to_radians());
                stroke(facing(&it.normal) * arc(at(&it.center), (it.radius, it.radius), angles, 0.0));
            }
            EntityType::Ellipse(it) => {
                let major = kurbo::Vec2::new(it.major_axis.x, it.major_axis.y);
                let radii = (major.length(), major.length() * it.minor_axis_ratio);
                let (start, end) = (it.start_parameter, it.end_parameter);
                let angles = if it.normal.z < 0.0 { (-end, -start) } else { (start, end) };
                stroke(arc(at(&it.center), radii, angles, major.atan2()));
            }
            EntityType::LwPolyline(it) => {
                let corners = it.vertices.iter().map(|corner| (Point::new(corner.x, corner.y), corner.bulge));
                stroke(facing(&it.extrusion_direction) * polyline(corners.collect(), it.is_closed()));
            }
            EntityType::Polyline(it) => {
                let corners = it.vertices().map(|corner| (at(&corner.location), corner.bulge));
                stroke(facing(&it.normal) * polyline(corners.collect(), it.is_closed()));
            }
            EntityType::Spline(it) => stroke(spline(it)),
            EntityType::Leader(it) => {
                stroke(polyline(it.vertices.iter().map(|corner| (at(corner), 0.0)).collect(), false));
                if let [tip, next, ..] = &it.vertices[..] {
                    let shaft = (at(next) - at(tip)).normalize()
                        * it.text_annotation_height.max(0.2 * at(next).distance(at(tip)));
                    let barbs = [0.15, -0.15].map(|side| at(tip) + shaft + shaft.turn_90() * side);
                    plot.fills.push(
                        placing * polyline([at(tip), barbs[0], barbs[1]].map(|corner| (corner, 0.0)).into(), true),
                    );
                }
            }
            EntityType::Solid(it) if pattern != Pattern::Chain => {
                let corners = [&it.first_corner, &it.second_corner, &it.fourth_corner, &it.third_corner];
                plot.fills.push(placing * polyline(corners.map(|corner| (at(corner), 0.0)).into(), true));
            }
            EntityType::Text(it) => {
                use {HorizontalTextJustification as Across, VerticalTextJustification as Down};
                let anchor = match (it.horizontal_text_justification, it.vertical_text_justification) {
                    (Across::Middle, _) => [0.5, 0.5],
                    (across, down) => [
                        [(Across::Center, 0.5), (Across::Right, 1.0)]
                            .iter()
                            .find(|it| it.0 == across)
                            .map_or(0.0, |it| it.1),
                        [(Down::Top, 0.0), (Down::Middle, 0.5)].iter().find(|it| it.0 == down).map_or(1.0, |it| it.1),
                    ],
                };
                plot.points += it.value.len();
                let origin = at(if anchor == [0.0, 1.0] { &it.location } else { &it.second_alignment_point });
                plot.texts.extend(texts(
                    &it.value,
                    origin,
                    anchor,
                    (it.text_height, it.rotation.to_radians()),
                    placing,
                ));
            }
            EntityType::MText(it) => {
                let corner = it.attachment_point as i32 - 1;
                let anchor = [corner % 3, corner / 3].map(|step| f64::from(step) / 2.0);
                let turn = it.x_axis_direction.y.atan2(it.x_axis_direction.x) + it.rotation_angle.to_radians();
                let words = it.extended_text.concat() + &it.text;
                plot.points += words.len();
                plot.texts.extend(texts(
                    &words,
                    at(&it.insertion_point),
                    anchor,
                    (it.initial_text_height, turn),
                    placing,
                ));
            }
            EntityType::Insert(it) => {
                let turned = facing(&it.extrusion_direction)
                    * Affine::translate(at(&it.location).to_vec2())
                    * Affine::rotate(it.rotation.to_radians());
                for (column, row) in (0..it.column_count.max(1)).cartesian_product(0..it.row_count.max(1)) {
                    let cell =
                        Affine::translate((f64::from(column) * it.column_spacing, f64::from(row) * it.row_spacing));
                    let own = turned * cell * Affine::scale_non_uniform(it.x_scale_factor, it.y_scale_factor);
                    if self.plot_block(&it.name, placing * own, &[within, &[entity]].concat(), plot)? == 0 {
                        break;
                    }
                }
            }
            EntityType::RotatedDimension(it) => {
                self.plot_dimension(entity, &it.dimension_base, placing, within, plot)?
            }
            EntityType::RadialDimension(it) => {
                self.plot_dimension(entity, &it.dimension_base, placing, within, plot)?
            }
            EntityType::DiameterDimension(it) => {
                self.plot_dimension(entity, &it.dimension_base, placing, within, plot)?
            }
            EntityType::OrdinateDimension(it) => {
                self.plot_dimension(entity, &it.dimension_base, placing, within, plot)?
            }
            EntityType::AngularThreePointDimension(it) => {
                self.plot_dimension(entity, &it.dimension_base, placing, within, plot)?
            }
            _ => {}
        }
        if plot.points > MOST_POINTS { Err(too_many_points()) } else { Ok(()) }
    }

    /// Gives the number of the block's entities.
    fn plot_block(&self, name: &str, placing: Affine, within: &[&'a Entity], plot: &mut Plot<'a>) -> Result<usize> {
        let Some(block) = self.blocks.get(&name.to_uppercase()) else { return Ok(0) };
        let placing = placing * Affine::translate(-at(&block.base_point).to_vec2());
        block.entities.iter().try_for_each(|entity| self.plot(entity, placing, within, plot))?;
        Ok(block.entities.len())
    }

    fn plot_dimension(
        &self,
        entity: &'a Entity,
        base: &DimensionBase,
        placing: Affine,
        within: &[&'a Entity],
        plot: &mut Plot<'a>,
    ) -> Result<()> {
        let before = plot.texts.len();
        self.plot_block(&base.block_name, placing, &[within, &[entity]].concat(), plot)?;
        let shown = plot.texts.split_off(before);
        let drawn = shape(entity, placing);
        // Without a block to show it, the text is the measurement, or has `<>` in its place.
        let (mut words, height) = match shown.first() {
            Some(first) => (shown.iter().map(|text| &text.words).join(" "), first.height),
            None => {
                let style = self.drawing.dim_styles().find(|style| style.name == base.dimension_style_name);
                let radial = matches!(entity.specific, EntityType::RadialDimension(_));
                let size =
                    drawn.size(radial) * style.map_or(1.0, |style| style.dimension_linear_measurement_scale_factor);
                let text = if base.text.is_empty() { "<>" } else { &base.text };
                (text.replace("<>", &((size * 1e4).round() / 1e4).to_string()), USUAL_TEXT)
            }
        };
        if matches!(entity.specific, EntityType::RadialDimension(_)) && !words.contains('R') {
            words.insert(0, 'R');
        }
        plot.points += words.len();
        let text = texts(&words, at(&base.text_mid_point), [0.5; 2], (height, 0.0), placing).into_iter().next();
        plot.stated.extend(text.map(|text| (entity, placing, text)));
        Ok(())
    }
}
