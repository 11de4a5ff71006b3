//! The pages of a PDF file.

use cadreview_geometry::Vec2;
use cadreview_task::{Code, Deadline, Error, Result};
use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, Paint, SoftMask, interpret_page,
};
use hayro::hayro_syntax::{LoadPdfError, Pdf, page::Page as PdfPage};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::{GrayImage, Luma};
use kurbo::{Affine, BezPath, Point, Rect, Shape};

use super::canvas::{Canvas, Ink, pattern_of, to_paper, vector};
use super::damaged;
use crate::page::Page;
use crate::scan;

const MOST_PAGES: usize = 32;
const MM_PER_POINT: f64 = 25.4 / 72.0;
/// Glyphs are drawn on a grid of this many units.
const EM: f64 = 1000.0;
/// In pixels: the longest side at which a scanned page is drawn.
const SCAN_SIDES: (f64, f64) = (1200.0, 6000.0);

pub fn pages(bytes: &[u8], deadline: Deadline) -> Result<Vec<Page>> {
    let pdf = Pdf::new(bytes.to_vec()).map_err(|cause| match cause {
        LoadPdfError::Decryption(_) => damaged("the PDF is encrypted; save a copy without its password"),
        LoadPdfError::Invalid => damaged("the PDF is damaged: its pages cannot be found"),
    })?;
    // The parser mends what it can, and would pass over the views that a cut-off file has lost.
    if !bytes[bytes.len().saturating_sub(4096)..].windows(5).any(|word| word == b"%%EOF") {
        return Err(damaged("the PDF is damaged: it is cut short before its end mark"));
    }
    if !(1..=MOST_PAGES).contains(&pdf.pages().len()) {
        let cause = format!("the PDF has {} pages, and from 1 to {MOST_PAGES} are read", pdf.pages().len());
        return Err(Error::new(Code::Limit, cause));
    }
    let in_time = |page| match deadline.passed() {
        true => Err(Error::new(Code::Limit, "the time limit passed while its pages were read")),
        false => read(page),
    };
    pdf.pages().iter().map(in_time).collect()
}

fn read<'a>(page: &'a PdfPage<'a>) -> Result<Page> {
    let (width, height) = page.render_dimensions();
    let points = Vec2::new(f64::from(width), f64::from(height));
    let scale = MM_PER_POINT * to_paper(points * MM_PER_POINT);
    let (size, cache) = (points * scale, InterpreterCache::new());
    let placing = Affine::scale(scale) * page.initial_transform(true).to_kurbo();
    let area = Rect::new(0.0, 0.0, size.x, size.y);
    let mut context = Context::new(placing, area, &cache, page.xref(), InterpreterSettings::default());
    let mut plotter = Plotter { canvas: Canvas::new(size), pictured: 0.0, pixels_per_mm: 0.0 };
    interpret_page(page, &mut context, &mut plotter);
    // A stamp or a few marks may lie on a scan, but a drawing's own lines are many more.
    if plotter.pictured < 0.25 * area.area() || plotter.canvas.page.lines.len() > 60 {
        return plotter.canvas.finish();
    }
    let zoom = ((plotter.pixels_per_mm * size.max()).clamp(SCAN_SIDES.0, SCAN_SIDES.1) / points.max()) as f32;
    let settings = PixmapSettings { x_scale: zoom, y_scale: zoom, bg_color: WHITE };
    let drawn = hayro::render(page, &RenderCache::new(), &Default::default(), &RenderSettings::default(), &settings);
    let grey = |x: u32, y: u32| Luma([drawn.sample(x as u16, y as u16).g]);
    Ok(scan::page(&GrayImage::from_fn(drawn.width().into(), drawn.height().into(), grey)))
}

struct Plotter {
    canvas: Canvas,
    /// The area that pictures cover, and the resolution of the finest large one.
    pictured: f64,
    pixels_per_mm: f64,
}

/// `None` for a pattern.
fn shade(paint: &Paint) -> Option<Ink> {
    let Paint::Color(colour) = paint else { return None };
    let [red, green, blue, opacity] = colour.to_rgba().components().map(f64::from);
    Some(Ink::new([red, green, blue], opacity))
}

impl<'a> Device<'a> for Plotter {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let path = props.transform * path;
        if let DrawMode::Fill(_) | DrawMode::FillAndStroke(..) = mode {
            match shade(&props.paint) {
                Some(shade) => self.canvas.fill(&path, shade),
                None => self.canvas.patch(path.bounding_box()),
            }
        }
        if let DrawMode::Stroke(pen) | DrawMode::FillAndStroke(_, pen) = mode {
            let width = f64::from(pen.line_width) * props.transform.determinant().abs().sqrt();
            let dashes: Vec<f64> = pen.dash_array.iter().copied().map(f64::from).collect();
            self.canvas.stroke(&path, width, pattern_of(&dashes), shade(&props.paint).unwrap_or_default());
        }
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let placing = props.transform * glyph.transform();
            let words = glyph.as_unicode().map(|text| match text {
                BfString::Char(letter) => letter.to_string(),
                BfString::String(letters) => letters,
            });
            let advance = match &**glyph {
                Glyph::Outline(outline) => outline.advance_width(),
                Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let origin = vector(placing * Point::ZERO);
            let [along, up] = [(1.0, 0.0), (0.0, 1.0)].map(|unit| vector(placing * Point::from(unit)) - origin);
            // Qt writes its spaces as tabs.
            let words = words.map(|words| words.replace(char::is_whitespace, " "));
            match (words.filter(|words| !words.contains(char::is_control)), &**glyph) {
                (Some(words), _) => {
                    let advance = advance.map_or(EM / 2.0, f64::from) * along.norm();
                    self.canvas.letters(
                        &words,
                        origin,
                        along * (EM * up.norm() / along.norm()),
                        advance,
                        shade(&props.paint).unwrap_or_default(),
                    );
                }
                // It can still be read by its looks.
                (None, Glyph::Outline(outline)) => self.canvas.fill(&(placing * outline.outline()), Ink::default()),
                (None, Glyph::Type3(_)) => {}
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let area = props.transform.transform_rect_bbox(pixels);
        self.pictured += area.area();
        if area.area() > 0.02 * self.canvas.page.size.product() {
            self.pixels_per_mm = self.pixels_per_mm.max((pixels.area() / area.area()).sqrt());
        }
        self.canvas.patch(area);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.canvas.push_clip(clip.path.clone());
    }

    fn pop_clip(&mut self) {
        self.canvas.pop_clip();
    }

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}

    fn pop_transparency_group(&mut self) {}
}
