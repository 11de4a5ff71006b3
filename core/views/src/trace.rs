//! Finding the object's lines in a picture.

mod clutter;
mod ridges;
mod steps;
mod viewport;

use std::borrow::Cow;

use cadreview_geometry::{Bounds, Vec2, Vec3};
use image::{RgbImage, imageops};

pub use self::clutter::{PATCH, Sieve, patches};
pub use self::ridges::centre_lines;
pub use self::viewport::viewport;
use crate::plane::Plane;

/// A point on a line, to a fraction of a pixel. It stands for `LinePoint::LENGTH` pixels of it.
#[derive(Clone, Copy, Debug)]
pub struct LinePoint {
    pub pixel: Vec2,
    pub heading: Vec2,
    /// Whether a model must explain it. Others, such as the facets of a smooth surface, only support the model.
    pub clear: bool,
    /// Whether it is drawn with a thinner pen than the edges that can be seen.
    pub thin: bool,
}

impl LinePoint {
    pub const LENGTH: f64 = 2.0;
}

pub struct Tracing {
    pub shaded: bool,
    pub points: Vec<LinePoint>,
    /// The picture's size, in the pixels of `points`.
    pub size: Vec2,
    /// Whether the object runs off the picture.
    pub cut_off: bool,
    /// Where a line could lie without a point of its own, as in a thicket of lines.
    ink: Plane,
    ink_origin: Vec2,
}

/// Larger objects are scaled down to this: the search gains nothing from more.
const LONGEST_OBJECT: u32 = 1000;
/// Levels out of 255 by which a pixel must differ from the background to belong to the object.
const FOREGROUND: f32 = 20.0;
const MARGIN: u32 = 8;
const FEWEST_POINTS: usize = 24;

impl Tracing {
    /// `None` if the picture shows no object. A `lossy` one has ripples beside its edges.
    pub fn new(picture: &RgbImage, lossy: bool, sieve: Option<Sieve>) -> Option<Tracing> {
        let (picture, mut tracing, ruled_out) = Tracing::unsifted(picture, lossy)?;
        let Tracing { points, size, shaded, .. } = &mut tracing;
        let sifted = sieve.and_then(|sieve| sieve(&patches(&picture, *shaded, points.iter().filter(|it| it.clear))));
        let ruled_out: Vec<bool> = points.iter().zip(ruled_out).filter(|it| it.0.clear).map(|it| it.1).collect();
        let clutter =
            sifted.map_or_else(|| ruled_out.clone(), |chances| clutter::judged(&chances, &ruled_out, *shaded));
        points.iter_mut().filter(|point| point.clear).zip(clutter).for_each(|(point, is)| point.clear = !is);
        let count = |is: &dyn Fn(&Vec2) -> bool| points.iter().filter(|point| point.clear && is(&point.pixel)).count();
        let (all, at_border) = (count(&|_| true), count(&|pixel| pixel.min().min((*size - pixel).min()) < 3.0));
        (all >= FEWEST_POINTS).then_some(Tracing { cut_off: at_border > 1, ..tracing })
    }

    /// The picture at the size that is traced, all its lines, and for each point whether the rule takes it for clutter.
    pub fn unsifted(picture: &RgbImage, lossy: bool) -> Option<(Cow<'_, RgbImage>, Tracing, Vec<bool>)> {
        let background = Background::of(picture);
        let (left, top, width, height) = background.object_box(picture)?;
        let mut longest = width.max(height) - 2 * MARGIN.min(width.max(height) / 2);
        let is_large = |longest: u32| longest > LONGEST_OBJECT + LONGEST_OBJECT / 4;
        // Axes run right across a picture, however small the object.
        if is_large(longest) && picture.width().max(picture.height()) <= 2 * LONGEST_OBJECT {
            longest = background.filled_length(picture).unwrap_or(longest);
        }
        if is_large(longest) {
            let shrink = |side: u32| (u64::from(side) * u64::from(LONGEST_OBJECT) / u64::from(longest)).max(1) as u32;
            let (width, height) = (shrink(picture.width()), shrink(picture.height()));
            let smaller = imageops::resize(picture, width, height, imageops::FilterType::Triangle);
            let (smaller, tracing, ruled_out) = Tracing::unsifted(&smaller, lossy)?;
            return Some((Cow::Owned(smaller.into_owned()), tracing, ruled_out));
        }
        let pixel = |x: usize, y: usize| picture.get_pixel(left + x as u32, top + y as u32).0;
        let plane = |value: &dyn Fn(usize, usize) -> f32| Plane::from_fn(width as usize, height as usize, value);
        let contrast = plane(&|x, y| background.distance(pixel(x, y), top + y as u32));
        let shaded = is_shaded(&contrast, pixel);
        let (mut points, ink) = if shaded {
            steps::trace([0, 1, 2].map(|c| plane(&|x, y| f32::from(pixel(x, y)[c]))), &contrast, lossy)
        } else {
            ridges::trace(&contrast)
        };
        let object = shaded.then(|| clutter::without_axes(&contrast)).flatten();
        let is_out = |it: &LinePoint| {
            object.as_ref().is_some_and(|mask| mask.near(it.pixel.x as usize, it.pixel.y as usize, 0, 0) <= 0.0)
        };
        let ruled_out = points.iter().map(is_out).collect();
        let ink_origin = Vec2::new(f64::from(left), f64::from(top));
        points.iter_mut().for_each(|point| point.pixel += ink_origin);
        let size = Vec2::new(f64::from(picture.width()), f64::from(picture.height()));
        Some((Cow::Borrowed(picture), Tracing { shaded, points, size, cut_off: false, ink, ink_origin }, ruled_out))
    }

    /// One view of a sheet. `ink` is above zero where a scan has any, and is empty for exact lines.
    pub fn of_lines(points: Vec<LinePoint>, size: Vec2, ink: Plane) -> Tracing {
        Tracing { shaded: false, points, size, cut_off: false, ink, ink_origin: Vec2::zeros() }
    }

    pub fn has_ink(&self) -> bool {
        !self.ink.values.is_empty()
    }

    #[inline]
    pub fn inked(&self, pixel: &Vec2) -> bool {
        let at = pixel - self.ink_origin;
        let inside = at.min() >= 0.0 && at.x < self.ink.width as f64 && at.y < self.ink.height as f64;
        inside && self.ink.at(at.x as usize, at.y as usize) > 0.0
    }

    /// The box around the clear points, with z zero.
    pub fn bounds(&self) -> Bounds {
        self.points.iter().filter(|p| p.clear).map(|p| Vec3::new(p.pixel.x, p.pixel.y, 0.0)).collect()
    }
}

/// A plain colour, or one that fades from top to bottom.
struct Background {
    top: [f32; 3],
    rise: [f32; 3],
}

impl Background {
    fn of(picture: &RgbImage) -> Background {
        let (width, height) = picture.dimensions();
        // The corners, since a cropped object most often touches the middle of a side.
        let corner_colour = |y: u32| {
            [0, 1, 2].map(|c| {
                let ends = (0..width.div_ceil(8)).flat_map(|x| [x, width - 1 - x]);
                let mut levels: Vec<u8> = ends.map(|x| picture.get_pixel(x, y)[c]).collect();
                let middle = levels.len() / 2;
                f32::from(*levels.select_nth_unstable(middle).1)
            })
        };
        let (top, bottom) = (corner_colour(0), corner_colour(height - 1));
        Background { top, rise: [0, 1, 2].map(|c| (bottom[c] - top[c]) / height as f32) }
    }

    #[inline]
    fn distance(&self, colour: [u8; 3], y: u32) -> f32 {
        let [r, g, b] = [0, 1, 2].map(|c| (f32::from(colour[c]) - self.top[c] - self.rise[c] * y as f32).abs());
        r.max(g).max(b)
    }

    /// The longer side of the box around all filled patches. `None` if there are next to none, as in a line drawing.
    fn filled_length(&self, picture: &RgbImage) -> Option<u32> {
        const PATCH: u32 = 6;
        let is_filled = |&(x, y): &(u32, u32)| {
            itertools::iproduct!(x..x + PATCH, y..y + PATCH)
                .all(|(x, y)| self.distance(picture.get_pixel(x, y).0, y) > FOREGROUND / 2.0)
        };
        let corners = itertools::iproduct!(0..picture.width() / PATCH, 0..picture.height() / PATCH);
        let filled: Vec<_> = corners.map(|(x, y)| (x * PATCH, y * PATCH)).filter(is_filled).collect();
        let bounds: Bounds = filled.iter().map(|&(x, y)| Vec3::new(x.into(), y.into(), 0.0)).collect();
        (filled.len() > 150).then(|| bounds.size().max() as u32)
    }

    /// Left, top, width and height of everything that is not background, with a margin.
    fn object_box(&self, picture: &RgbImage) -> Option<(u32, u32, u32, u32)> {
        let (mut left, mut right, mut rows) = (u32::MAX, 0, Vec::new());
        for (y, row) in (0..).zip(picture.as_raw().chunks(picture.width() as usize * 3)) {
            let shows = |pixel: &[u8; 3]| self.distance(*pixel, y) > FOREGROUND / 2.0;
            if let Some(first) = row.as_chunks().0.iter().position(shows) {
                left = left.min(first as u32);
                right = right.max(row.as_chunks().0.iter().rposition(shows)? as u32);
                rows.push(y);
            }
        }
        let (left, top) = (left.saturating_sub(MARGIN), rows.first()?.saturating_sub(MARGIN));
        let (right, bottom) =
            ((right + MARGIN).min(picture.width() - 1), (rows.last()? + MARGIN).min(picture.height() - 1));
        Some((left, top, right - left + 1, bottom - top + 1))
    }
}

/// A shaded object is mostly patches of even colour; in a drawing, even a thicket of lines is uneven.
fn is_shaded(contrast: &Plane, pixel: impl Fn(usize, usize) -> [u8; 3]) -> bool {
    let (least, most) = (contrast.eroded(2), contrast.dilated(2));
    let even =
        least.values.iter().zip(&most.values).filter(|&(&low, &high)| low > FOREGROUND / 2.0 && high - low < 12.0);
    let (even, solid, all) = (even.count(), least.count_above(FOREGROUND), contrast.count_above(FOREGROUND));
    let coloured = (0..contrast.values.len()).filter(|&i| contrast.values[i] > FOREGROUND).filter(|i| {
        let [r, g, b] = pixel(i % contrast.width, i / contrast.width);
        r.max(g).max(b) - r.min(g).min(b) > 16
    });
    even * 10 > all || solid * 2 > all || solid * 50 > all && coloured.count() * 2 > all
}

/// Keeps the strongest points that lie about `LinePoint::LENGTH` apart.
fn thinned(mut found: Vec<(f32, LinePoint)>, width: usize, height: usize) -> Vec<LinePoint> {
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut kept: Vec<LinePoint> = Vec::new();
    let mut owner = vec![u32::MAX; (width + 4) * (height + 4)];
    for (_, point) in found {
        let cell = (point.pixel.y as usize).min(height - 1) * (width + 4) + (point.pixel.x as usize).min(width - 1);
        let crowded = (0..25)
            .filter_map(|i| kept.get(owner[cell + i / 5 * (width + 4) + i % 5] as usize))
            .any(|other| (other.pixel - point.pixel).norm_squared() < 2.0);
        if !crowded {
            owner[cell + 2 * (width + 4) + 2] = kept.len() as u32;
            kept.push(point);
        }
    }
    kept
}

/// The unit vector along which the symmetric matrix `[xx, xy; xy, yy]` is greatest, and its value there.
fn principal(xx: f32, xy: f32, yy: f32) -> (Vec2, f32) {
    let value = (xx + yy) / 2.0 + ((xx - yy) / 2.0).hypot(xy);
    let (x, y) = if xx > yy { (value - yy, xy) } else { (xy, value - xx) };
    (Vec2::new(f64::from(x), f64::from(y)).try_normalize(0.0).unwrap_or_else(Vec2::x), value)
}

/// The point where a profile across pixel (x, y) peaks, if it does so within that pixel.
fn peak(profile: &Plane, x: usize, y: usize, across: &Vec2, clear: bool) -> Option<LinePoint> {
    let side = |s: f32| profile.between(x as f32 + s * across.x as f32, y as f32 + s * across.y as f32);
    let (before, here, after) = (side(-1.0), profile.at(x, y), side(1.0));
    (here >= before && here > after).then(|| {
        let shift = f64::from((after - before) / (2.0 * (2.0 * here - before - after)));
        let pixel = Vec2::new(x as f64 + 0.5, y as f64 + 0.5) + across * shift;
        LinePoint { pixel, heading: Vec2::new(-across.y, across.x), clear, thin: false }
    })
}
