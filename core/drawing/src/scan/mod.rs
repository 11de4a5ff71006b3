//! A scanned or rendered sheet as a page of lines.

mod chains;
mod paper;

use cadreview_geometry::Vec2;
use cadreview_views::{Plane, centre_lines};
use image::{GrayImage, Luma, imageops};
use nalgebra::Rotation2;

use crate::page::{Line, Page, quantile};
pub use paper::is_ruled;

/// In pixels. A wider pen has no single ridge, so such a scan is traced at a smaller size.
const WIDEST_PEN: f64 = 3.4;
/// In millimetres: the usual range of the pen for visible edges.
const PENS: (f64, f64) = (0.3, 0.75);

pub struct Scan {
    /// From 0 for paper to 255 for ink.
    pub darkness: Plane,
    /// The size of its pixels.
    pub pixel: f64,
    /// The size of those that it was traced at.
    pub traced_pixel: f64,
    /// How the page is turned about its top left corner to lie as the picture does.
    pub skew: Rotation2<f64>,
}

impl Scan {
    /// From 0 to 1.
    #[inline]
    pub fn ink(&self, at: &Vec2) -> f64 {
        let pixel = self.skew * at / self.pixel;
        f64::from(self.darkness.between(pixel.x as f32 - 0.5, pixel.y as f32 - 0.5)) / 255.0
    }

    /// Black on white, in few greys so that the grain of the paper is gone.
    pub fn picture(&self) -> GrayImage {
        let grey = |x: u32, y: u32| Luma([255 - (self.darkness.at(x as usize, y as usize) / 17.0).round() as u8 * 17]);
        GrayImage::from_fn(self.darkness.width as u32, self.darkness.height as u32, grey)
    }
}

pub fn page(picture: &GrayImage) -> Page {
    let darkness = paper::darkness(picture);
    let (pen, pixels) = (paper::bold_pen(&darkness), Vec2::new(picture.width().into(), picture.height().into()));
    // Nothing tells the paper's size but the pen; A4 is taken where that allows it.
    let pixel = (297.0 / pixels.max()).clamp(PENS.0 / pen, PENS.1 / pen);
    let shrink = (WIDEST_PEN / pen).min(1.0);
    let smaller = (shrink < 0.9).then(|| {
        let side = |pixels: f64| (pixels * shrink).round().max(1.0) as u32;
        paper::darkness(&imageops::resize(picture, side(pixels.x), side(pixels.y), imageops::FilterType::CatmullRom))
    });
    let traced = smaller.as_ref().unwrap_or(&darkness);
    let step = pixels.component_div(&Vec2::new(traced.width as f64, traced.height as f64)) * pixel;
    let mut lines = chains::lines(&centre_lines(traced, (pen * pixel / step.x) as f32), traced);
    let skew = Rotation2::new(skew(&lines));
    for line in &mut lines {
        line.width *= step.x;
        line.points.iter_mut().for_each(|point| *point = skew.inverse() * point.component_mul(&step));
    }
    let scan = Scan { darkness, pixel, traced_pixel: step.x, skew };
    Page { size: pixels * pixel, lines, scan: Some(scan), ..Page::default() }
}

/// The angle by which most long lines miss being level or upright.
fn skew(lines: &[Line]) -> f64 {
    let chords = lines.iter().filter(|line| line.points.len() > 24).filter_map(|line| {
        let inner = &line.points[3..line.points.len() - 3];
        let chord = inner[inner.len() - 1] - inner[0];
        let is_straight = inner.iter().all(|point| (point - inner[0]).perp(&chord).abs() < 1.5 * chord.norm());
        let angle = (chord.y.atan2(chord.x).to_degrees() + 45.0).rem_euclid(90.0) - 45.0;
        (is_straight && angle.abs() < 6.0).then_some((angle.to_radians(), chord.norm_squared()))
    });
    quantile(chords, 0.5).unwrap_or_default()
}
