//! An SVG file as a page.

use cadreview_geometry::{Vec2, check_svg_limits, decode_text, default_font};
use cadreview_task::{Code, Error, Result};
use kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape};
use usvg::roxmltree::{self, Document, ParsingOptions};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{Font, FontData, FontKey, FontResolver, Group, ImageHrefResolver, Node, Paint, Resolvers, Transform, Tree};

use super::canvas::{Canvas, Ink, pattern_of, to_paper, vector};
use super::damaged;
use crate::page::Page;

const MM_PER_PIXEL: f64 = 25.4 / 96.0;

/// Only the place of a text matters, so one font serves for all.
struct OneFont;

impl FontResolver for OneFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(default_font(), 0))
    }
}

pub fn page(bytes: &[u8]) -> Result<Page> {
    // A drawing from a stranger must not make us open other files.
    let image_href = ImageHrefResolver { resolve_string: Box::new(|_, _, _| None), ..ImageHrefResolver::default() };
    let text = decode_text(bytes);
    check_svg_limits(text.trim_start())?;
    let options = ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = Document::parse_with_options(text.trim_start(), options).map_err(|cause| refusal(cause.into()))?;
    let resolvers = Resolvers { image_href, font: &OneFont };
    let tree = Tree::from_xmltree(&document, &Default::default(), &resolvers).map_err(refusal)?;
    let pixels = Vec2::new(tree.size().width().into(), tree.size().height().into());
    let scale = MM_PER_PIXEL * to_paper(pixels * MM_PER_PIXEL);
    let mut canvas = Canvas::new(pixels * scale);
    draw(tree.root(), Affine::scale(scale), &mut canvas);
    canvas.page.lacks_size = !document.root_element().has_attribute("width");
    canvas.finish()
}

fn refusal(cause: usvg::Error) -> Error {
    match cause {
        usvg::Error::ElementsLimitReached | usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached) => {
            Error::new(Code::Limit, "with all that it uses, it passes the limit of a million elements, or 1,024 deep")
        }
        cause => damaged(format!("the SVG file is damaged: {cause}")),
    }
}

fn affine(Transform { sx, kx, ky, sy, tx, ty }: Transform) -> Affine {
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}

fn curve(path: &usvg::Path) -> BezPath {
    let at = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    let elements = path.data().segments().map(|segment| match segment {
        PathSegment::MoveTo(a) => PathEl::MoveTo(at(a)),
        PathSegment::LineTo(a) => PathEl::LineTo(at(a)),
        PathSegment::QuadTo(a, b) => PathEl::QuadTo(at(a), at(b)),
        PathSegment::CubicTo(a, b, c) => PathEl::CurveTo(at(a), at(b), at(c)),
        PathSegment::Close => PathEl::ClosePath,
    });
    elements.collect()
}

/// `None` for a pattern or a gradient.
fn shade(paint: &Paint, opacity: usvg::Opacity) -> Option<Ink> {
    let Paint::Color(colour) = paint else { return None };
    Some(Ink::new([colour.red, colour.green, colour.blue].map(|level| f64::from(level) / 255.0), opacity.get().into()))
}

fn outline(group: &Group, placing: Affine) -> BezPath {
    let each = |node: &Node| match node {
        Node::Path(path) => placing * curve(path),
        Node::Group(group) => outline(group, placing * affine(group.transform())),
        _ => BezPath::new(),
    };
    group.children().iter().flat_map(each).collect()
}

fn draw(group: &Group, outer: Affine, canvas: &mut Canvas) {
    let placing = outer * affine(group.transform());
    if let Some(clip) = group.clip_path() {
        canvas.push_clip(outline(clip.root(), placing * affine(clip.transform())));
    }
    for node in group.children() {
        match node {
            Node::Group(group) if group.opacity().get() > 0.0 => draw(group, placing, canvas),
            Node::Path(path) if path.is_visible() => draw_path(path, placing, canvas),
            Node::Text(text) => {
                let spans = text.layouted().iter().filter(|span| span.visible);
                for (span, glyph) in
                    spans.flat_map(|span| span.positioned_glyphs.iter().map(move |glyph| (span, glyph)))
                {
                    let ink =
                        span.fill.as_ref().and_then(|fill| shade(fill.paint(), fill.opacity())).unwrap_or_default();
                    let placing = placing * affine(glyph.transform());
                    let origin = vector(placing * Point::ZERO);
                    let em = vector(placing * Point::new(2048.0, 0.0)) - origin;
                    // About the width of a digit. Letters that follow one another are joined regardless.
                    let advance = if glyph.text.starts_with([' ', '.', ',', 'i', 'l', 'I', 't', 'f']) {
                        0.3
                    } else if glyph.text.starts_with(|sign: char| sign.is_ascii_digit()) {
                        0.56
                    } else {
                        0.75
                    };
                    canvas.letters(&glyph.text, origin, em, advance * em.norm(), ink);
                }
            }
            Node::Image(image) => {
                let size = (f64::from(image.size().width()), f64::from(image.size().height()));
                canvas.patch(placing.transform_rect_bbox(Rect::from_origin_size(Point::ZERO, size)));
            }
            _ => {}
        }
    }
    if group.clip_path().is_some() {
        canvas.pop_clip();
    }
}

fn draw_path(path: &usvg::Path, placing: Affine, canvas: &mut Canvas) {
    let curve = placing * curve(path);
    match path.fill().map(|fill| shade(fill.paint(), fill.opacity())) {
        Some(Some(shade)) => canvas.fill(&curve, shade),
        Some(None) => canvas.patch(curve.bounding_box()),
        None => {}
    }
    if let Some(pen) = path.stroke() {
        let width = f64::from(pen.width().get()) * placing.determinant().abs().sqrt();
        let dashes: Vec<f64> = pen.dasharray().unwrap_or_default().iter().copied().map(f64::from).collect();
        canvas.stroke(&curve, width, pattern_of(&dashes), shade(pen.paint(), pen.opacity()).unwrap_or_default());
    }
}
