//! One view of a sheet as a picture.

use cadreview_drawing::{Role, Sheet, View};
use cadreview_geometry::Vec2;
use cadreview_views::{LinePoint, Plane, Tracing};

use crate::reference::{Paper, Picture, TOLERANCE};

/// In paper millimetres: what exact lines resolve. CAD programs round their coordinates to about half of it.
const EXACT: f64 = 0.06;
/// In pixels.
const LONGEST_SIDE: f64 = 1500.0;
const FINEST_TOLERANCE: f64 = 0.7;
const MARGIN: f64 = 12.0;
/// Ink darker than this share may be a line.
const INKED: f64 = 0.16;

pub fn picture(sheet: &Sheet, view: &View, ignored_mm: f64) -> Picture {
    let scan = sheet.page.scan.as_ref();
    let resolution = scan.map_or(EXACT, |scan| TOLERANCE * scan.traced_pixel);
    // The largest view sets the pixels for all, so that a line weighs the same in each.
    let zoom = (TOLERANCE / resolution).min(LONGEST_SIDE / sheet.views[0].bounds.size().max());
    let area = view.bounds.grown(MARGIN / zoom);
    let (paper, size) = (
        Paper { origin: area.min.xy(), zoom, is_cluttered: scan.is_some() && !sheet.is_plain },
        area.size().xy() * zoom,
    );
    let (mut points, mut dashed) = (Vec::new(), Vec::new());
    for piece in sheet.pieces.iter().filter(|piece| piece.role != Role::Note && piece.bounds().meets(&area)) {
        // Where views overlap, a line is its own view's to explain.
        let is_own = view.bounds.grown(resolution).common(&piece.bounds()).size().xy() == piece.bounds().size().xy();
        for (at, heading) in piece.samples(LinePoint::LENGTH / zoom) {
            let pixel = paper.pixel(&at);
            if pixel.min() > 0.0 && pixel < size {
                dashed.extend((is_own && piece.role == Role::Hidden).then_some(points.len() as u32));
                points.push(LinePoint {
                    pixel,
                    heading,
                    clear: is_own && piece.role == Role::Visible,
                    thin: piece.thin,
                });
            }
        }
    }
    let cells = if scan.is_some() { size } else { Vec2::zeros() };
    let ink = Plane::from_fn(cells.x as usize, cells.y as usize, |x, y| {
        scan.map_or(0.0, |scan| (scan.ink(&paper.place(&Vec2::new(x as f64 + 0.5, y as f64 + 0.5))) - INKED) as f32)
    });
    let tolerance = if scan.is_some() { TOLERANCE } else { (resolution * zoom).max(FINEST_TOLERANCE) };
    Picture::new(Tracing::of_lines(points, size, ink), ignored_mm).on_paper(paper, tolerance, dashed)
}
