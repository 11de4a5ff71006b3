//! A vector file that shows one slanted view, and so is a picture and no sheet.

use cadreview_geometry::Vec2;
use image::{Rgb, RgbImage};
use itertools::Itertools;
use rstar::RTree;
use tiny_skia::{LineCap, Paint, PathBuilder, Pixmap, Stroke, Transform};

use crate::page::{bounds, length};
use crate::{Form, Pattern, Sheet};

/// Views along a part's axes are mostly level and upright lines; in a slanted view a line is level only by chance.
const MOST_LEVEL: f64 = 0.1;
/// The slope up to which a line is level.
const LEVEL: f64 = 0.002;
/// In paper millimetres: ends that are closer are one point.
const JOINT: f64 = 0.02;
/// In pixels: the size at which the object is drawn, unless its page would be larger than the second.
const SIDES: (f64, f64) = (900.0, 3000.0);
const PEN_PIXELS: f32 = 2.0;

impl Sheet {
    /// Its edges in black on white, if it is a bare perspective or isometric view.
    pub fn as_picture(&self) -> Option<RgbImage> {
        let solid = self.page.lines.iter().filter(|line| line.pattern == Pattern::Solid);
        let edges = solid.map(|line| &line.points[..]).collect_vec();
        let is_measured = self.dimensions.iter().any(|it| !matches!(it.form, Form::Unchecked(_)));
        let is_bare = self.page.scan.is_none() && !self.has_frame && !is_measured;
        (is_bare && is_slanted(&edges) && (self.page.lacks_size || has_fork(&edges)))
            .then(|| drawn(&edges, self.page.size))?
    }
}

fn is_slanted(edges: &[&[Vec2]]) -> bool {
    let sides = edges.iter().flat_map(|edge| edge.array_windows()).map(|[a, b]| (b - a).abs());
    let level: f64 = sides.filter(|side| side.y <= LEVEL * side.x).map(|side| side.x).sum();
    level < MOST_LEVEL * edges.iter().map(|edge| length(edge)).sum::<f64>()
}

/// The outline of a flat part, such as a gear, is slanted too, but is made of closed loops on a page with a size.
fn has_fork(edges: &[&[Vec2]]) -> bool {
    let ends = edges.iter().flat_map(|edge| [edge[0], edge[edge.len() - 1]]);
    let ends = RTree::<[f64; 2]>::bulk_load(ends.map(Into::into).collect());
    // Counting no further keeps a heap of lines on one spot cheap.
    ends.iter().any(|&end| ends.locate_within_distance(end, JOINT * JOINT).take(8).count() % 2 == 1)
}

fn drawn(edges: &[&[Vec2]], page: Vec2) -> Option<RgbImage> {
    let zoom = (SIDES.0 / bounds(edges.iter().copied().flatten()).size().max()).min(SIDES.1 / page.max());
    let mut path = PathBuilder::new();
    for (n, point) in edges.iter().flat_map(|edge| edge.iter().enumerate()) {
        let [x, y] = (point * zoom).cast::<f32>().into();
        if n == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    let mut pixmap = Pixmap::new((page.x * zoom).ceil() as u32, (page.y * zoom).ceil() as u32)?;
    let pen = Stroke { width: PEN_PIXELS, line_cap: LineCap::Round, ..Stroke::default() };
    pixmap.stroke_path(&path.finish()?, &Paint::default(), &pen, Transform::identity(), None);
    let grey = |x, y| Rgb([255 - pixmap.pixel(x, y).map_or(0, |pixel| pixel.alpha()); 3]);
    Some(RgbImage::from_fn(pixmap.width(), pixmap.height(), grey))
}
