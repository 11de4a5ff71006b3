//! The steps of colour between the faces of a shaded picture.

use super::{LinePoint, peak, principal, thinned};
use crate::plane::Plane;

const SIGMA: f32 = 0.7;
/// The gradient that a step of one level leaves after blurring.
const PER_LEVEL: f32 = 0.36;
/// Steps in levels out of 255. Facets of a circle with 100 sides differ by up to 13.
const FAINT: f32 = 6.0;
const CLEAR: f32 = 16.0;
/// Lossy compression leaves ripples of up to this share of an edge's step, as far off as its blocks are wide.
const RIPPLE: f32 = 0.25;
const BLOCK: isize = 16;

pub fn trace(channels: [Plane; 3], contrast: &Plane, lossy: bool) -> (Vec<LinePoint>, Plane) {
    let (width, height) = (channels[0].width, channels[0].height);
    let smooth = channels.each_ref().map(|channel| channel.blurred(SIGMA));
    let gradient = |x, y| {
        let of = |c: &Plane| {
            ((c.near(x, y, 1, 0) - c.near(x, y, -1, 0)) / 2.0, (c.near(x, y, 0, 1) - c.near(x, y, 0, -1)) / 2.0)
        };
        smooth
            .iter()
            .map(of)
            .fold((0.0, 0.0), |a: (f32, f32), b| if b.0 * b.0 + b.1 * b.1 > a.0 * a.0 + a.1 * a.1 { b } else { a })
    };
    let step = Plane::from_fn(width, height, |x, y| {
        let (gx, gy) = gradient(x, y);
        (gx * gx + gy * gy).sqrt() / PER_LEVEL
    });
    let strongest_nearby = lossy.then(|| step.dilated(BLOCK));
    let mut found = Vec::new();
    for y in 0..height {
        for x in (0..width).filter(|&x| step.at(x, y) > FAINT) {
            // Screenshots are seldom antialiased, so one pixel's gradient says little about the direction.
            let around = (0..9).map(|i| gradient((x + i % 3).saturating_sub(1), (y + i / 3).saturating_sub(1)));
            let (xx, xy, yy) = around.fold((0.0, 0.0, 0.0), |s, (p, q)| (s.0 + p * p, s.1 + p * q, s.2 + q * q));
            let ripple = strongest_nearby.as_ref().map_or(0.0, |strongest| RIPPLE * strongest.at(x, y));
            let clear = step.at(x, y) > CLEAR.max(ripple);
            found.extend(peak(&step, x, y, &principal(xx, xy, yy).0, clear).map(|point| (step.at(x, y), point)));
        }
    }
    let changes = Plane::from_fn(width, height, |x, y| {
        let change = |c: &Plane| {
            (c.near(x, y, 1, 0) - c.near(x, y, -1, 0)).abs().max((c.near(x, y, 0, 1) - c.near(x, y, 0, -1)).abs())
        };
        // No lamp makes one black face differ from the next.
        let is_black = contrast.at(x, y) > 4.0 * CLEAR && channels.iter().all(|c| c.at(x, y) < FAINT);
        2.0 * f32::from(is_black) + channels.iter().map(change).fold(0.0, f32::max) - 1.5
    });
    (thinned(found, width, height), changes)
}
