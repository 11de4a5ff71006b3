//! The direction of view as a picture's straight lines tell it, with no model: most edges run along three axes.

use cadreview_geometry::{Bounds, Vec2, Vec3};
use cadreview_views::{Camera, Mat3};
use itertools::{Itertools, iproduct};

use super::{Picture, best_distinct, closeness};

/// In pixels.
const SHORTEST: f64 = 14.0;
const STEP: f64 = 2.5;
const MOST_SEGMENTS: usize = 90;

/// A straight line, from the middle of the picture and with y up.
#[derive(Clone, Copy)]
pub struct Segment {
    pub ends: [Vec2; 2],
    pub length: f64,
}

/// Known up to quarter turns about z.
#[derive(Clone, Copy)]
pub struct Bearing {
    pub azimuth: f64,
    pub elevation: f64,
    /// One over the focal length in pixels.
    pub convergence: f64,
    /// The share of the straight lines that run along the axis with the fewest, and along any.
    pub support: [f64; 2],
}

pub struct Perspective {
    /// Longest first.
    pub segments: Vec<Segment>,
    /// Best first.
    pub bearings: Vec<Bearing>,
}

impl Segment {
    /// The axis that it runs along most nearly, and the sine of the angle by which it misses.
    pub fn axis(&self, rotation: &Mat3, convergence: f64) -> (usize, f64) {
        let (middle, heading) = ((self.ends[0] + self.ends[1]) / 2.0, (self.ends[1] - self.ends[0]) / self.length);
        let miss = |axis: usize| {
            let way = rotation.column(axis).xy() + middle * convergence * rotation[(2, axis)];
            // An axis that points at the eye has no heading.
            (axis, if way.norm() > 0.05 { way.perp(&heading).abs() / way.norm() } else { 1.0 })
        };
        (1..3).map(miss).fold(miss(0), |best, other| if other.1 < best.1 { other } else { best })
    }
}

impl Bearing {
    pub fn camera(&self, bounds: &Bounds, quarter: u32) -> Camera {
        Camera::orbiting(bounds, self.azimuth + 90.0 * f64::from(quarter), self.elevation, Vec3::z())
    }

    /// Whether the camera looks this way, after some quarter turns.
    pub fn admits(&self, camera: &Camera) -> bool {
        (0..4).any(|quarter| (self.camera(&unit_box(), quarter).rotation - camera.rotation).norm() < 0.08)
    }

    /// The length of line along each axis, to within `angle` radians or half a pixel at the ends.
    fn lengths(&self, segments: &[Segment], angle: f64) -> Vec3 {
        let (rotation, mut lengths) = (self.camera(&unit_box(), 0).rotation, Vec3::zeros());
        for segment in segments {
            let (axis, miss) = segment.axis(&rotation, self.convergence);
            lengths[axis] += segment.length * closeness(miss, angle.max(1.0 / segment.length));
        }
        lengths
    }

    /// Lines along a third axis count most, since two fit many bearings.
    fn merit(&self, segments: &[Segment], angle: f64) -> f64 {
        self.lengths(segments, angle).map(|length| length.powf(0.7)).sum()
    }

    fn refined(mut self, segments: &[Segment], height: f64) -> Bearing {
        for step in [1.5, 1.5, 0.8, 0.8, 0.4, 0.4, 0.2, 0.2, 0.1, 0.1, 0.05] {
            let around = iproduct!(-1..=1, -1..=1, -1..=1).map(|(turn, tilt, near)| Bearing {
                azimuth: self.azimuth + step * f64::from(turn),
                elevation: self.elevation + step * f64::from(tilt),
                convergence: (self.convergence + 0.1 * step * f64::from(near) / height).max(0.0),
                ..self
            });
            let merits = around.map(|bearing| (bearing.merit(segments, 0.02 * step), bearing));
            self = merits.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(self, |best| best.1);
        }
        let shares = self.lengths(segments, 0.006) / segments.iter().map(|segment| segment.length).sum::<f64>();
        Bearing { support: [shares.min(), shares.sum()], ..self }
    }
}

fn unit_box() -> Bounds {
    Bounds { min: Vec3::zeros(), max: Vec3::repeat(1.0) }
}

impl Perspective {
    pub fn of(picture: &Picture) -> Perspective {
        let (segments, height) = (segments(picture), picture.tracing.size.y);
        if segments.len() < 5 {
            return Perspective { segments, bearings: Vec::new() };
        }
        // OpenSCAD's field of view gives 0.4.
        let grid = iproduct!(0..30, -15..29, [0.1, 0.45]).map(|(turn, tilt, convergence)| {
            let (azimuth, elevation) = (3.0 * f64::from(turn), 3.0 * f64::from(tilt) + 1.5);
            let bearing = Bearing { azimuth, elevation, convergence: convergence / height, support: [0.0; 2] };
            (-bearing.merit(&segments[..segments.len().min(50)], 0.04), bearing)
        });
        let is_near = |by: f64| {
            move |a: &Bearing, b: &Bearing| {
                ((a.azimuth - b.azimuth + 45.0).rem_euclid(90.0) - 45.0).abs() + (a.elevation - b.elevation).abs() < by
            }
        };
        let refined =
            best_distinct(grid.collect(), 6, is_near(8.0)).into_iter().map(|it| it.refined(&segments, height));
        // A parallel view from below has the lines of one from above.
        let merit = |it: &Bearing| it.merit(&segments, 0.003) * if it.elevation < 0.0 { 0.93 } else { 1.0 };
        let bearings = best_distinct(refined.map(|it| (-merit(&it), it)).collect(), 2, is_near(3.0));
        Perspective { segments, bearings }
    }

    /// The bearing, if the lines leave no doubt of it.
    pub fn sure(&self) -> Option<&Bearing> {
        let is_clear = |first: &&Bearing| self.bearings.get(1).is_none_or(|it| it.support[1] < 0.9 * first.support[1]);
        self.bearings.first().filter(|it| it.support[0] > 0.008 && it.support[1] > 0.6).filter(is_clear)
    }
}

/// The middle and the heading of the line that fits these points best.
fn fitted(points: &[Vec2]) -> (Vec2, Vec2) {
    let middle = points.iter().sum::<Vec2>() / points.len() as f64;
    let offsets = points.iter().map(|point| point - middle);
    let doubled: Vec2 = offsets.map(|it| Vec2::new(it.x * it.x - it.y * it.y, 2.0 * it.x * it.y)).sum();
    let (sin, cos) = (doubled.y.atan2(doubled.x) / 2.0).sin_cos();
    (middle, Vec2::new(cos, sin))
}

fn segments(picture: &Picture) -> Vec<Segment> {
    let (points, centre) = (&picture.tracing.points, picture.tracing.size / 2.0);
    let (mut is_taken, mut found) = (vec![false; points.len()], Vec::new());
    for &seed in picture.map.clear().iter().step_by(3) {
        if is_taken[seed as usize] {
            continue;
        }
        let (start, mut heading) = (points[seed as usize].pixel, points[seed as usize].heading);
        let (mut own, mut middle, mut ends) = (vec![start], start, [start; 2]);
        for (end, sign) in [(0, -1.0), (1, 1.0)] {
            let (mut reach, mut misses) = (0.0, 0);
            // Where lines cross, a few points are missing.
            while misses < 4 {
                reach += STEP;
                let ahead = middle + heading * ((start - middle).dot(&heading) + sign * reach);
                let is_on =
                    |&(i, distance): &(usize, f64)| points[i].clear && distance < if own.len() < 6 { 1.3 } else { 0.8 };
                let Some((i, _)) = picture.nearest(&ahead, &heading).filter(is_on) else {
                    misses += 1;
                    continue;
                };
                picture
                    .map
                    .around(&ahead, STEP)
                    .filter(|&j| (points[j].pixel - ahead).norm() < 2.0)
                    .for_each(|j| is_taken[j] = true);
                own.push(points[i].pixel);
                (misses, ends[end]) = (0, ahead);
                if own.len() >= 4 && (own.len() < 32 || own.len() % 8 == 0) {
                    let line = fitted(&own);
                    (middle, heading) = (line.0, line.1 * line.1.dot(&heading).signum());
                }
            }
        }
        let (middle, heading) = fitted(&own);
        let ends =
            ends.map(|end| middle + heading * (end - middle).dot(&heading) - centre).map(|it| Vec2::new(it.x, -it.y));
        found.push(Segment { ends, length: (ends[1] - ends[0]).norm() });
    }
    let long = found.into_iter().filter(|segment| segment.length > SHORTEST);
    long.sorted_by(|a, b| b.length.total_cmp(&a.length)).take(MOST_SEGMENTS).collect()
}
