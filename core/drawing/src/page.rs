//! What is on a page, whatever file it came from.

use cadreview_geometry::{Bounds, Vec2};

use crate::dimensions::Shape;
use crate::scan::Scan;

#[derive(Default)]
pub struct Page {
    pub size: Vec2,
    pub lines: Vec<Line>,
    /// The outlines of small filled shapes, such as arrowheads and letters.
    pub blots: Vec<Vec<Vec2>>,
    pub texts: Vec<Text>,
    pub scan: Option<Scan>,
    /// Areas filled with a colour, a pattern or a picture, as the faces of a section may be.
    pub(crate) patches: Vec<Bounds>,
    /// Dimensions that the file itself marks as such.
    pub(crate) stated: Vec<(Shape, Text)>,
    /// Whether hatching is lost in reading, so that any view may be a section.
    pub(crate) lacks_hatching: bool,
    /// Whether the file gives its page no size, as one that is meant for a screen need not.
    pub(crate) lacks_size: bool,
}

impl Page {
    /// With those of the dimensions that the file marks as such.
    pub fn all_texts(&self) -> impl Iterator<Item = &Text> {
        self.texts.iter().chain(self.stated.iter().map(|stated| &stated.1))
    }

    /// How far a line's points may lie from where they are meant to.
    pub(crate) fn grain(&self) -> f64 {
        // SolidWorks rounds to a tenth of a point.
        self.scan.as_ref().map_or(0.035, |scan| 0.55 * scan.traced_pixel)
    }

    /// The widest gap between lines that meet.
    pub(crate) fn touch(&self) -> f64 {
        self.scan.as_ref().map_or(0.12, |scan| 3.6 * scan.traced_pixel)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Solid,
    Dashed,
    /// Long and short dashes, or anything else that marks a line as no edge.
    Chain,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub points: Vec<Vec2>,
    pub width: f64,
    pub pattern: Pattern,
}

/// One line of text.
#[derive(Clone, Debug)]
pub struct Text {
    pub words: String,
    pub centre: Vec2,
    /// The direction of reading.
    pub along: Vec2,
    pub length: f64,
    /// Of a digit.
    pub height: f64,
    /// How sure the recognition of a picture is. `None` for a file's own text.
    pub confidence: Option<f64>,
}

impl Text {
    /// A point, as lengths along the text and down from its middle.
    pub(crate) fn local(&self, point: &Vec2) -> Vec2 {
        let offset = point - self.centre;
        Vec2::new(offset.dot(&self.along), self.along.perp(&offset))
    }

    /// From the text's box to a straight line.
    pub(crate) fn gap_to(&self, ends: &[Vec2; 2]) -> f64 {
        let ([a, b], half) = (ends.map(|end| self.local(&end)), Vec2::new(self.length, self.height) / 2.0);
        let corners =
            [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|signs| half.component_mul(&Vec2::from(signs)));
        let nearest = corners.into_iter().chain([Vec2::zeros()]).map(|corner| nearest_on(&[a, b], &corner));
        nearest.map(|point| (point.abs() - half).sup(&Vec2::zeros()).norm()).fold(f64::MAX, f64::min)
    }

    /// How far behind this text's end the other begins, and how far below it lies.
    pub(crate) fn lead_to(&self, other: &Text) -> Option<Vec2> {
        let place = self.local(&other.centre) - Vec2::x() * (self.length + other.length) / 2.0;
        (self.along.dot(&other.along) > 0.995).then_some(place)
    }

    pub(crate) fn append(&mut self, separator: &str, other: &Text) {
        let grown = (self.local(&other.centre).x + (other.length - self.length) / 2.0).max(0.0);
        self.centre += self.along * grown / 2.0;
        self.length += grown;
        self.words = [&self.words, separator, &other.words].concat();
    }
}

pub fn nearest_on([a, b]: &[Vec2; 2], point: &Vec2) -> Vec2 {
    a.lerp(b, ((point - a).dot(&(b - a)) / ((b - a).norm_squared() + f64::MIN_POSITIVE)).clamp(0.0, 1.0))
}

/// With z zero.
pub fn bounds<'a>(points: impl IntoIterator<Item = &'a Vec2>) -> Bounds {
    points.into_iter().map(|point| point.push(0.0)).collect()
}

pub fn holds(outer: &Bounds, inner: &Bounds) -> bool {
    outer.min.xy() <= inner.min.xy() && inner.max.xy() <= outer.max.xy()
}

pub fn length(points: &[Vec2]) -> f64 {
    points.array_windows().map(|[a, b]| (b - a).norm()).sum()
}

pub fn across(along: &Vec2) -> Vec2 {
    Vec2::new(-along.y, along.x)
}

/// The value below which this share of the weight lies.
pub fn quantile(weighted: impl IntoIterator<Item = (f64, f64)>, share: f64) -> Option<f64> {
    let mut all: Vec<(f64, f64)> = weighted.into_iter().collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = share * all.iter().map(|entry| entry.1).sum::<f64>();
    let reached = all.iter().find(|(_, weight)| {
        left -= weight;
        left <= 0.0
    });
    reached.or(all.last()).map(|entry| entry.0)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    quantile(values.into_iter().map(|value| (value, 1.0)), 0.5)
}
