//! Collects the paths and letters of a vector page.

use cadreview_geometry::{Vec2, Vec3};
use cadreview_task::{Code, Error, Result};
use itertools::Itertools;
use kurbo::{BezPath, PathEl, Point, Rect, Shape};

use crate::page::{Line, Page, Pattern, Text, bounds};

pub const MOST_POINTS: usize = 2_000_000;
/// Larger filled shapes are neither letters nor arrowheads.
const LARGEST_BLOT: f64 = 16.0;
/// Lighter lines and fills only mask what lies under them.
const LIGHTEST_INK: f64 = 0.85;
/// Lighter lines shade a face, and are no edges.
const LIGHTEST_EDGE: f64 = 0.65;
/// Dark slanted and curved lines of this length are a part, and more than a logo.
const DARK_PART: f64 = 150.0;
const CHORD_ERROR: f64 = 0.003;
/// The length of the bits in which a line is held against a clip.
const CLIP_STEP: f64 = 0.25;

/// Red, green and blue as they look on white paper, from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Ink(Vec3);

impl Ink {
    pub fn new(colour: [f64; 3], opacity: f64) -> Ink {
        Ink(Vec3::repeat(1.0).lerp(&colour.into(), opacity))
    }

    /// Some programs shade a face with rows of such lines.
    fn is_tint(self) -> bool {
        self.0.mean() > LIGHTEST_EDGE && (0.1..=0.45).contains(&(self.0.max() - self.0.min()))
    }

    fn is_vivid(self) -> bool {
        self.0.max() - self.0.min() > 0.45
    }
}

/// What a list of alternating dashes and gaps stands for.
pub fn pattern_of(lengths: &[f64]) -> Pattern {
    let (dashes, gaps) = (lengths.iter().step_by(2), lengths.iter().skip(1).step_by(2));
    let (shortest, longest) = dashes.minmax_by(|a, b| a.total_cmp(b)).into_option().unwrap_or((&0.0, &0.0));
    match lengths.len() {
        0 => Pattern::Solid,
        2.. if gaps.sum::<f64>() == 0.0 => Pattern::Solid,
        _ if *longest > 1.5 * shortest => Pattern::Chain,
        _ => Pattern::Dashed,
    }
}

/// Paper millimetres for each of the file's, if the page is of no size that paper comes in.
pub fn to_paper(size: Vec2) -> f64 {
    if (100.0..1700.0).contains(&size.max()) { 1.0 } else { 297.0 / size.max().max(1e-6) }
}

pub fn too_many_points() -> Error {
    Error::new(Code::Limit, format!("a page has more than the limit of {} million points", MOST_POINTS / 1_000_000))
}

pub fn vector(point: Point) -> Vec2 {
    Vec2::new(point.x, point.y)
}

pub struct Canvas {
    pub page: Page,
    clips: Vec<(Rect, BezPath)>,
    points: usize,
    /// For each line, whether it is in a strong colour.
    vivid: Vec<bool>,
    has_vivid_letters: bool,
}

impl Canvas {
    pub fn new(size: Vec2) -> Canvas {
        Canvas {
            page: Page { size, ..Page::default() },
            clips: Vec::new(),
            points: 0,
            vivid: Vec::new(),
            has_vivid_letters: false,
        }
    }

    pub fn is_full(&self) -> bool {
        self.points > MOST_POINTS
    }

    pub fn push_clip(&mut self, path: BezPath) {
        self.clips.push((path.bounding_box(), path));
    }

    pub fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn flattened(&mut self, path: &BezPath) -> Vec<Vec<Vec2>> {
        self.points += 1;
        let mut lines: Vec<Vec<Vec2>> = Vec::new();
        let (area, reach) = (path.control_box(), 20.0 * self.page.size.max());
        if self.is_full() || !path.is_finite() || [area.x0, area.x1, area.y0, area.y1].iter().any(|x| x.abs() > reach) {
            return lines;
        }
        kurbo::flatten(path, CHORD_ERROR, |element| match (element, lines.last_mut()) {
            (PathEl::MoveTo(to), _) => lines.push(vec![vector(to)]),
            (PathEl::LineTo(to), Some(line)) => line.push(vector(to)),
            (PathEl::ClosePath, Some(line)) => line.push(line[0]),
            _ => {}
        });
        lines.iter_mut().for_each(|line| line.dedup_by(|a, b| (*a - *b).norm() < 1e-4));
        lines.retain(|line| line.len() > 1);
        self.points += lines.iter().map(Vec::len).sum::<usize>();
        lines
    }

    /// The stretches of a line that every clip lets through.
    fn clipped(&mut self, points: Vec<Vec2>) -> Vec<Vec<Vec2>> {
        let area = bounds(&points);
        let cuts = |(frame, path): &&(Rect, BezPath)| {
            let holds = |corner: Vec2| frame.inflate(0.5, 0.5).contains((corner.x, corner.y));
            !(path.elements().len() <= 6 && holds(area.min.xy()) && holds(area.max.xy()))
        };
        let clips = self.clips.iter().filter(cuts).collect_vec();
        if clips.is_empty() {
            return vec![points];
        }
        let shows = |at: Vec2| {
            clips.iter().all(|(frame, path)| frame.contains((at.x, at.y)) && path.winding((at.x, at.y).into()) != 0)
        };
        let mut kept: Vec<Vec<Vec2>> = Vec::new();
        for [a, b] in points.array_windows() {
            let bits = ((b - a).norm() / CLIP_STEP).ceil() as usize;
            self.points += bits / 16;
            let at = |bit: f64| a.lerp(b, bit / bits as f64);
            for (_, mut run) in (0..bits).chunk_by(|&bit| shows(at(bit as f64 + 0.5))).into_iter().filter(|run| run.0) {
                let first = run.next().unwrap_or_default();
                let (from, to) = (at(first as f64), at(run.last().unwrap_or(first) as f64 + 1.0));
                match kept.last_mut().filter(|line| (line[line.len() - 1] - from).norm() < 1e-6) {
                    Some(line) => line.push(to),
                    None => kept.push(vec![from, to]),
                }
            }
        }
        kept
    }

    pub fn stroke(&mut self, path: &BezPath, width: f64, pattern: Pattern, ink: Ink) {
        if ink.0.mean() > LIGHTEST_INK || ink.is_tint() {
            return;
        }
        let pattern = if ink.0.mean() > LIGHTEST_EDGE && !ink.is_vivid() { Pattern::Chain } else { pattern };
        for line in self.flattened(path) {
            let stretches = self.clipped(line);
            self.page.lines.extend(stretches.into_iter().map(|points| Line { points, width, pattern }));
            self.vivid.resize(self.page.lines.len(), ink.is_vivid());
        }
    }

    pub fn fill(&mut self, path: &BezPath, ink: Ink) {
        if ink.0.mean() > LIGHTEST_INK {
            return;
        }
        for outline in self.flattened(path) {
            match bounds(&outline) {
                area if area.size().max() > LARGEST_BLOT => self.page.patches.push(area),
                _ => self.page.blots.push(outline),
            }
        }
    }

    /// An area with a picture or a pattern in it.
    pub fn patch(&mut self, area: Rect) {
        let area = self.clips.iter().fold(area, |area, clip| area.intersect(clip.0));
        self.page.patches.push(bounds(&[Vec2::new(area.x0, area.y0), Vec2::new(area.x1, area.y1)]));
    }

    /// Letters that start at `origin` on the baseline. `em` runs along it, and is as long as the font is large.
    pub fn letters(&mut self, words: &str, origin: Vec2, em: Vec2, advance: f64, ink: Ink) {
        self.points += 1;
        self.has_vivid_letters |= ink.is_vivid();
        let Some(along) = em.try_normalize(1e-6).filter(|_| !self.is_full() && origin.sum().is_finite()) else {
            return;
        };
        let height = 0.7 * em.norm();
        let centre = origin + along * advance / 2.0 + Vec2::new(along.y, -along.x) * height / 2.0;
        let text = Text { words: words.into(), centre, along, length: advance, height, confidence: None };
        let follows = |last: &&mut Text| {
            let fits = |lead: Vec2| (-0.6 * height..0.55 * height).contains(&lead.x) && lead.y.abs() < 0.1 * height;
            last.lead_to(&text).is_some_and(fits) && (last.height / height - 1.0).abs() < 0.1
        };
        match self.page.texts.last_mut().filter(follows) {
            Some(last) if last.lead_to(&text).is_some_and(|lead| lead.x > 0.3 * height) => last.append(" ", &text),
            Some(last) => last.append("", &text),
            None => self.page.texts.push(text),
        }
    }

    pub fn finish(mut self) -> Result<Page> {
        if self.is_full() {
            return Err(too_many_points());
        }
        // Where the part is drawn dark, colour is for what is said about it.
        let sides =
            self.page.lines.iter().zip(&self.vivid).filter(|(line, vivid)| !**vivid && line.pattern == Pattern::Solid);
        let slanted = sides
            .flat_map(|(line, _)| line.points.array_windows())
            .map(|[a, b]| b - a)
            .filter(|side| side.abs().min() > 0.1 * side.norm());
        let are_notes = slanted.map(|side| side.norm()).sum::<f64>() > DARK_PART && self.has_vivid_letters;
        for (line, _) in self.page.lines.iter_mut().zip(&self.vivid).filter(|(_, vivid)| are_notes && **vivid) {
            line.pattern = Pattern::Chain;
        }
        Ok(self.page)
    }
}
