//! The centre lines of a drawing's strokes.

use super::{FOREGROUND, LinePoint, peak, principal, thinned};
use crate::plane::Plane;

/// The least curvature across a line, in levels, times sigma squared. A one-pixel line of contrast 50 gives 14.
const FAINTEST: f32 = 4.0;

pub fn trace(darkness: &Plane) -> (Vec<LinePoint>, Plane) {
    let ink = Plane::from_fn(darkness.width, darkness.height, |x, y| darkness.at(x, y) - 0.7 * FOREGROUND);
    (centre_lines(darkness, stroke_width(darkness)), ink)
}

/// For strokes up to `pen` pixels wide.
pub fn centre_lines(darkness: &Plane, pen: f32) -> Vec<LinePoint> {
    let sigma = (pen / 3.6).max(0.7);
    let smooth = darkness.blurred(sigma);
    let mut found = Vec::new();
    for y in 0..smooth.height {
        for x in (0..smooth.width).filter(|&x| smooth.at(x, y) > FOREGROUND / 2.0) {
            let near = |dx, dy| smooth.near(x, y, dx, dy);
            let xx = 2.0 * near(0, 0) - near(-1, 0) - near(1, 0);
            let yy = 2.0 * near(0, 0) - near(0, -1) - near(0, 1);
            let xy = (near(1, -1) + near(-1, 1) - near(1, 1) - near(-1, -1)) / 4.0;
            let (across, curvature) = principal(xx, xy, yy);
            if curvature * sigma * sigma > FAINTEST {
                // Around the sharp tip of a dark stroke, blurring leaves a ridge where there is next to no ink.
                let darkest = (0..9).map(|i| darkness.near(x, y, i % 3 - 1, i / 3 - 1)).fold(0.0, f32::max);
                let clear = darkness.at(x, y) > 0.4 * darkest;
                found.extend(peak(&smooth, x, y, &across, clear).map(|point| (curvature, point)));
            }
        }
    }
    thinned(found, smooth.width, smooth.height)
}

/// The typical thickness of the darkest strokes: the shorter of the runs across and down through their pixels.
fn stroke_width(darkness: &Plane) -> f32 {
    let level = darkness.values.iter().copied().fold(0.0, f32::max) * 0.6;
    let mut widths = Vec::new();
    for i in (0..darkness.values.len()).step_by(3).filter(|&i| darkness.values[i] > level) {
        let (x, y) = (i % darkness.width, i / darkness.width);
        let run =
            |dx: isize, dy: isize| (1..12isize).take_while(|n| darkness.near(x, y, n * dx, n * dy) > level).count();
        widths.push(1 + (run(1, 0) + run(-1, 0)).min(run(0, 1) + run(0, -1)));
    }
    widths.sort_unstable();
    // Low in the order, since strokes that run together only ever look thicker.
    widths.get(widths.len() / 5).map_or(1.0, |&width| width as f32)
}
