//! The outlines of `text`.

mod fontconfig;
mod fonts;

use cadreview_task::{Code, Error, Result};
use rustybuzz::ttf_parser::{GlyphId, OutlineBuilder, Rect};
use rustybuzz::{Direction, Face, UnicodeBuffer};

pub use fonts::{default_font, register_font};

use crate::flat::{self, Outlines};
use crate::{Text, Vec2, limits};

/// OpenSCAD takes `size` as points and draws at 100 dots per inch.
const EM_PER_SIZE: f64 = 100.0 / 72.0;
/// It also scales advances and alignment down by this, and not the glyphs.
const LAYOUT_SHRINK: f64 = 1.024;
/// The pixels in an em at the size at which it loads glyphs. Their bounds are rounded out to whole pixels.
const PIXELS_PER_EM: f64 = EM_PER_SIZE * 1e5 / 64.0;

/// Lengths are in font units.
struct Glyph {
    outlines: Outlines,
    offset: Vec2,
    advance: Vec2,
}

pub(crate) fn outlines(text: &Text) -> Result<Outlines> {
    if !(text.size.is_finite() && text.spacing.is_finite()) || text.text.is_empty() {
        return Ok(Vec::new());
    }
    limits::outline_points(text.text.len() as f64)?;
    let font = fonts::find(&text.font);
    let face =
        font.face().ok_or_else(|| Error::new(Code::BadFile, format!("the font for {:?} is damaged", text.font)))?;
    let buffer = buffer(text);
    let horizontal = matches!(buffer.direction(), Direction::LeftToRight | Direction::RightToLeft);
    let shaped = rustybuzz::shape(&face, &[], buffer);

    let segments = (text.facets.checked_segments(text.size)? / 8 + 1).max(2);
    let (mut glyphs, mut count) = (Vec::new(), 0);
    for (info, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
        let mut pen = Pen { outlines: Vec::new(), segments };
        let id = GlyphId(info.glyph_id as u16);
        let bounds = face.outline_glyph(id, &mut pen);
        count = limits::outline_points((count + pen.outlines.iter().map(Vec::len).sum::<usize>()) as f64)?;
        let mut offset = Vec2::new(place.x_offset.into(), place.y_offset.into());
        let mut advance = Vec2::new(place.x_advance.into(), place.y_advance.into());
        if !horizontal && face.tables().vmtx.is_none() {
            (offset, advance.y) = made_up_vertical_metrics(&face, bounds, offset.x);
        }
        glyphs.push(Glyph { outlines: pen.outlines, offset, advance: advance * text.spacing });
    }

    let em = f64::from(face.units_per_em());
    let mut cursor = alignment(text, &glyphs, horizontal, em / PIXELS_PER_EM);
    let mut all = Outlines::new();
    for glyph in glyphs {
        let origin = (cursor + glyph.offset) / LAYOUT_SHRINK;
        let place = |point: &Vec2| (point + origin) * (text.size * EM_PER_SIZE / em);
        all.extend(glyph.outlines.iter().map(|outline| outline.iter().map(place).collect()));
        cursor += glyph.advance;
    }
    flat::non_zero(&all)
}

fn buffer(text: &Text) -> UnicodeBuffer {
    let mut buffer = UnicodeBuffer::new();
    buffer.push_str(&text.text);
    if let Ok(direction) = text.direction.parse() {
        buffer.set_direction(direction);
    }
    if let Ok(script) = text.script.parse() {
        buffer.set_script(script);
    }
    if let Ok(language) = text.language.parse() {
        buffer.set_language(language);
    }
    buffer.guess_segment_properties();
    buffer
}

/// The offset and advance that FreeType gives a glyph in a column when the font has none.
fn made_up_vertical_metrics(face: &Face, bounds: Option<Rect>, centring: f64) -> (Vec2, f64) {
    let ascender = face.typographic_ascender().unwrap_or(face.ascender());
    let line = f64::from(ascender) - f64::from(face.typographic_descender().unwrap_or(face.descender()));
    let [left, bottom, top] = bounds.map_or([0; 3], |bounds| [bounds.x_min, bounds.y_min, bounds.y_max]).map(f64::from);
    // TrueType glyphs are centred in the line; the others hang from their top left corner.
    let offset = if face.tables().glyf.is_some() { [centring, -(line + top + bottom) / 2.0] } else { [-left, -top] };
    (offset.into(), -line)
}

/// Where the first glyph starts.
fn alignment(text: &Text, glyphs: &[Glyph], horizontal: bool, pixel: f64) -> Vec2 {
    let extent = |glyph: &Glyph, axis: usize, sign: f64| {
        let farthest = glyph.outlines.iter().flatten().map(|point| sign * point[axis]).reduce(f64::max);
        farthest.map_or(0.0, |farthest| (farthest / pixel).ceil() * pixel)
    };
    let largest = |measure: &dyn Fn(&Glyph) -> f64| glyphs.iter().map(measure).fold(0.0, f64::max);
    let advance: Vec2 = glyphs.iter().map(|glyph| glyph.advance).sum();
    let (width, ascent, descent) = if horizontal {
        (advance.x, largest(&|glyph| extent(glyph, 1, 1.0)), largest(&|glyph| extent(glyph, 1, -1.0)))
    } else {
        (largest(&|glyph| extent(glyph, 0, 1.0) + extent(glyph, 0, -1.0)), advance.y, 0.0)
    };
    let x = match text.halign.as_str() {
        "right" => -width,
        "center" => -width / 2.0,
        _ => 0.0,
    };
    let y = match text.valign.as_str() {
        "top" => -ascent,
        "center" => (descent - ascent) / 2.0,
        "bottom" => descent,
        _ => 0.0,
    };
    Vec2::new(x, y)
}

struct Pen {
    outlines: Outlines,
    segments: usize,
}

impl Pen {
    fn draw(&mut self, controls: &[[f32; 2]], segments: usize) {
        if let Some(outline) = self.outlines.last_mut() {
            let given = controls.iter().map(|&control| Vec2::from(control.map(f64::from)));
            let controls: Vec<_> = outline.last().copied().into_iter().chain(given).collect();
            outline.extend(flat::bezier(&controls, segments));
        }
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.outlines.push(vec![Vec2::new(x.into(), y.into())]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.draw(&[[x, y]], 1);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.draw(&[[x1, y1], [x, y]], self.segments);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.draw(&[[x1, y1], [x2, y2], [x, y]], self.segments);
    }

    fn close(&mut self) {}
}
