//! Text that is only drawn or scanned: finding it, and having it recognised.

use cadreview_geometry::{Bounds, Vec2};
use cadreview_task::Result;
use image::{GrayImage, Luma};
use itertools::Itertools;

use tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, Stroke, Transform};

use crate::page::{Page, Text, across, bounds, holds, nearest_on};
use crate::pieces::{Figure, Role, Run};

/// Reads one line of dark text on white from each picture, and says how sure it is.
pub type Reader<'a> = &'a (dyn Fn(&[GrayImage]) -> Result<Vec<(String, f64)>> + Sync);

const HEIGHTS: std::ops::Range<f64> = 1.2..8.0;
/// Straight thin lines from this length are no strokes of letters.
const RULE: f64 = 6.5;
/// How far from its line a dimension's text may begin.
const REACH: f64 = 8.0;
/// In pixels: the height of the pictures to be read, and of the letters in them.
const ROWS: u32 = 48;
const LETTER_ROWS: f64 = 30.0;
const MOST_WORDS: usize = 240;

/// Strokes that touch, or a filled outline: a letter, or a few.
pub struct Glyph {
    points: Vec<Vec2>,
    pieces: Vec<usize>,
    blot: Option<usize>,
}

/// Glyphs in a row. Its text has no words yet.
pub struct Word {
    glyphs: Vec<usize>,
    text: Text,
}

pub struct Lettering<'a> {
    page: &'a Page,
    glyphs: Vec<Glyph>,
}

fn is_rule(figure: &Figure, run: &Run) -> bool {
    run.length() > RULE && run.pieces.iter().any(|&i| figure.pieces[i].role == Role::Note || figure.pieces[i].thin)
}

impl<'a> Lettering<'a> {
    pub fn new(page: &'a Page, figure: &Figure, is_arrow: impl Fn(&[Vec2]) -> bool, heads: &[usize]) -> Self {
        let heads: std::collections::HashSet<&usize> = heads.iter().collect();
        let may_spell = |i: usize| {
            let piece = &figure.pieces[i];
            piece.role != Role::Note
                && !heads.contains(&i)
                && piece.line != usize::MAX
                && !figure.run_of(i).is_some_and(|run| is_rule(figure, run))
        };
        let stroked = figure.groups(may_spell, 0.8 * figure.touch).into_iter().map(|pieces| Glyph {
            points: pieces.iter().flat_map(|&i| figure.pieces[i].points.clone()).collect(),
            pieces,
            blot: None,
        });
        let filled = page.blots.iter().enumerate().filter(|blot| !is_arrow(blot.1));
        let filled = filled.map(|(n, outline)| Glyph { points: outline.clone(), pieces: Vec::new(), blot: Some(n) });
        let is_small = |glyph: &Glyph| matches!(bounds(&glyph.points).size().xy(), size if size.min() < 1.3 * HEIGHTS.end && size.max() < 20.0);
        Lettering { page, glyphs: stroked.chain(filled).filter(is_small).collect() }
    }

    /// The rows of glyphs that run in the direction `along` and come near a line.
    pub fn words(&self, line: &[Vec2; 2], along: Vec2) -> Vec<Word> {
        let gap = |point: &Vec2| (nearest_on(line, point) - point).norm();
        let near = (0..self.glyphs.len()).filter(|&i| gap(&self.glyphs[i].points[0]) < 5.0 * REACH).collect_vec();
        let local = |point: &Vec2| Vec2::new(point.dot(&along), along.perp(point));
        let boxed = |i: usize| (bounds(&self.glyphs[i].points.iter().map(local).collect_vec()), vec![i]);
        let mut rows = near.into_iter().map(boxed).filter(|(area, _)| area.size().y < HEIGHTS.end).collect_vec();
        // Bits of letters come together first, and then letters, which stand up to a space apart.
        for is_spaced in [false, false, true, true] {
            let belong = |a: &Bounds, b: &Bounds| {
                let (tall, short) = (a.size().y.max(b.size().y), a.size().y.min(b.size().y));
                let shared = a.max.inf(&b.max) - a.min.sup(&b.min);
                let reach = if is_spaced && short > 0.3 * tall && tall > HEIGHTS.start { 1.2 } else { 0.45 } * tall;
                shared.y > 0.6 * short - 0.1 && -shared.x < reach && a.union(*b).size().y < HEIGHTS.end
            };
            for (area, glyphs) in std::mem::take(&mut rows) {
                let joined = rows.extract_if(.., |other| belong(&area, &other.0));
                let row = joined.fold((area, glyphs), |row, other| (row.0.union(other.0), [row.1, other.1].concat()));
                rows.push(row);
            }
        }
        let words = rows.into_iter().filter_map(|(area, glyphs)| {
            let (middle, size) = (area.centre(), area.size());
            let centre = along * middle.x + across(&along) * middle.y;
            let text = Text { words: String::new(), centre, along, length: size.x, height: size.y, confidence: None };
            let fits =
                HEIGHTS.contains(&size.y) && size.x < 16.0 * size.y && text.gap_to(line) < REACH.min(2.0 * size.y);
            fits.then(|| Word { glyphs: glyphs.into_iter().sorted().collect(), text: self.whole(text) })
        });
        words.collect()
    }

    /// Lengthens a scanned word to take in all of its first and last letters, whose strokes may not all have been traced.
    fn whole(&self, text: Text) -> Text {
        let Some(scan) = &self.page.scan else { return text };
        let [before, after] = [-1.0, 1.0].map(|sign| {
            let is_inked = |beyond: &f64| {
                let at = text.centre + text.along * sign * (text.length / 2.0 + beyond);
                (-8..=8).any(|row| scan.ink(&(at + across(&text.along) * text.height * f64::from(row) / 16.0)) > 0.4)
            };
            (1..=12).map(|step| f64::from(step) * text.height / 20.0).take_while(is_inked).last().unwrap_or_default()
        });
        Text { centre: text.centre + text.along * (after - before) / 2.0, length: text.length + before + after, ..text }
    }

    /// Each word's text with its pieces. Words that are given twice are read once.
    pub fn read(&self, mut words: Vec<Word>, figure: &Figure, reader: Reader) -> Result<Vec<(Text, Vec<usize>)>> {
        let key = |word: &Word| (word.glyphs.clone(), word.text.along.map(|x| (x * 20.0).round() as i32));
        words = words.into_iter().unique_by(key).take(MOST_WORDS).collect();
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let read = reader(&words.iter().map(|word| self.picture(word, figure)).collect_vec())?;
        let each = words.into_iter().zip(read).map(|(Word { glyphs, text }, (words, confidence))| {
            log::debug!("read {words:?} ({confidence:.2}) at {:.0}, {:.0}", text.centre.x, text.centre.y);
            let pieces = glyphs.iter().flat_map(|&i| self.glyphs[i].pieces.clone()).collect();
            // A speck after the last figure reads as punctuation.
            let words = words.trim_end_matches([',', '.']).to_owned();
            (Text { words, confidence: Some(confidence), ..text }, pieces)
        });
        Ok(each.collect())
    }

    /// Each glyph whose strokes would count as edges, as a word of its own.
    pub fn strays(&self, figure: &Figure, views: &[Bounds]) -> Vec<Word> {
        let words = self.glyphs.iter().enumerate().filter_map(|(n, glyph)| {
            let area = bounds(&glyph.points);
            let counts = glyph.pieces.iter().any(|&i| figure.pieces[i].role == Role::Visible);
            let is_round = crate::Circle::through(&glyph.points)
                .is_some_and(|it| glyph.points.iter().all(|point| it.distance(point) < 2.0 * figure.grain));
            let (centre, size) = (area.centre().xy(), area.size());
            let is_inside = views.iter().any(|view| holds(view, &area) && view.diagonal() > 2.0 * area.diagonal());
            let text = Text {
                words: String::new(),
                centre,
                along: Vec2::x(),
                length: size.x,
                height: size.y,
                confidence: None,
            };
            (counts && is_inside && !is_round && size.y > 2.0 && size.x > 1.0 && HEIGHTS.contains(&size.y))
                .then(|| Word { glyphs: vec![n], text })
        });
        words.take(MOST_WORDS / 8).collect()
    }

    /// The word upright, without the lines that cross it.
    fn picture(&self, word: &Word, figure: &Figure) -> GrayImage {
        let Text { centre, along, length, height, .. } = word.text;
        let zoom = LETTER_ROWS / height;
        let columns = (length * zoom) as u32 + ROWS / 2;
        let middle = Vec2::new(columns.into(), ROWS.into()) / 2.0;
        let Some(scan) = &self.page.scan else { return self.plotted(word, figure, zoom, columns) };
        let rules = figure.runs_near(&centre, length / 2.0 + height).filter(|run| is_rule(figure, run)).collect_vec();
        GrayImage::from_fn(columns, ROWS, |x, y| {
            let local = (Vec2::new(x.into(), y.into()).add_scalar(0.5) - middle) / zoom;
            let at = centre + along * local.x + across(&along) * local.y;
            let margin = 0.12 * height + 2.0 * scan.pixel;
            let mut ink = if local.x.abs() < length / 2.0 + margin && local.y.abs() < height / 2.0 + margin {
                scan.ink(&at)
            } else {
                0.0
            };
            for rule in &rules {
                // A stroke that crosses the line has ink on both its sides.
                let (half, on) =
                    (figure.pieces[rule.pieces[0]].width / 2.0 + 1.2 * scan.pixel, nearest_on(&rule.ends, &at));
                if (on - at).norm() < half {
                    ink = [half, -half]
                        .iter()
                        .fold(ink, |ink, side| ink.min(scan.ink(&(on + across(&rule.heading()) * *side))));
                }
            }
            Luma([(255.0 * (1.0 - ink)) as u8])
        })
    }

    fn plotted(&self, word: &Word, figure: &Figure, zoom: f64, columns: u32) -> GrayImage {
        let middle = Vec2::new(columns.into(), ROWS.into()) / 2.0;
        let path = |lines: Vec<&Vec<Vec2>>| {
            let mut path = PathBuilder::new();
            for (n, point) in lines.into_iter().flat_map(|line| line.iter().enumerate()) {
                let [x, y] = (word.text.local(point) * zoom + middle).cast::<f32>().into();
                if n == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
            }
            path.finish()
        };
        let glyphs = || word.glyphs.iter().map(|&i| &self.glyphs[i]);
        let (mut pixmap, ink) = (Pixmap::new(columns, ROWS).expect("it has a size"), Paint::default());
        if let Some(filled) = path(glyphs().filter_map(|glyph| Some(&self.page.blots[glyph.blot?])).collect()) {
            pixmap.fill_path(&filled, &ink, FillRule::EvenOdd, Transform::identity(), None);
        }
        if let Some(stroked) =
            path(glyphs().flat_map(|glyph| &glyph.pieces).map(|&i| &figure.pieces[i].points).collect())
        {
            let pen = Stroke { width: 2.6, line_cap: tiny_skia::LineCap::Round, ..Stroke::default() };
            pixmap.stroke_path(&stroked, &ink, &pen, Transform::identity(), None);
        }
        GrayImage::from_fn(columns, ROWS, |x, y| Luma([255 - pixmap.pixel(x, y).map_or(0, |pixel| pixel.alpha())]))
    }
}
