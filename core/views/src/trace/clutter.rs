//! Telling the object's lines from a viewer's axes, rulers and text: by a classifier, or else by rule.

use cadreview_geometry::Vec2;
use image::RgbImage;

use super::{Background, FOREGROUND, LinePoint};
use crate::plane::Plane;

/// In pixels from a point: where the classifier looks, across its line and along it.
const ACROSS: [f64; 13] = [-14.0, -7.0, -4.0, -3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0, 4.0, 7.0, 14.0];
const ALONG: [f64; 9] = [-26.0, -11.0, -5.0, -2.0, 0.0, 2.0, 5.0, 11.0, 26.0];
/// The numbers that describe one point.
pub const PATCH: usize = 2 * ACROSS.len() * ALONG.len() + 4;

/// Below this chance of clutter, the classifier overrules the rule.
const SURELY_OBJECT: f32 = 0.001;

/// From patches, the chance that each is clutter. Without an answer the rule decides.
pub type Sieve<'a> = &'a (dyn Fn(&[f32]) -> Option<Vec<f32>> + Sync);

/// What lies around each point, turned so that its line runs one way: brightness against that beside the point, and
/// contrast with the background.
pub fn patches<'a>(picture: &RgbImage, shaded: bool, points: impl Iterator<Item = &'a LinePoint>) -> Vec<f32> {
    let (background, (width, height)) = (Background::of(picture), picture.dimensions());
    let squashed = |level: f32| level / (level.abs() + 25.0);
    let mut values = Vec::new();
    for LinePoint { pixel, heading, .. } in points {
        let look = |along: f64, across: f64| {
            let at = pixel + heading * along + Vec2::new(-heading.y, heading.x) * across;
            let (x, y) = ((at.x as u32).min(width - 1), (at.y as u32).min(height - 1));
            let colour = picture.get_pixel(x, y).0;
            (colour.map(f32::from).iter().sum::<f32>() / 3.0, background.distance(colour, y))
        };
        let sides = [look(0.0, -2.0).0, look(0.0, 2.0).0];
        // The brighter side is always the same one.
        let (sign, middle) = (if sides[0] > sides[1] { -1.0 } else { 1.0 }, (sides[0] + sides[1]) / 2.0);
        for (along, across) in itertools::iproduct!(ALONG, ACROSS) {
            let (brightness, contrast) = look(along * sign, across * sign);
            values.extend([squashed(brightness - middle), squashed(contrast)]);
        }
        let border = pixel.min().min(f64::from(width) - pixel.x).min(f64::from(height) - pixel.y);
        values.extend([squashed(border as f32), f32::from(heading.amax() > 0.999), f32::from(shaded), middle / 255.0]);
    }
    values
}

/// Which points are clutter, from the classifier's chances and the rule's verdicts.
pub fn judged(chances: &[f32], ruled_out: &[bool], shaded: bool) -> Vec<bool> {
    let (least, share) = if shaded { (0.5, 0.004) } else { (0.9, 0.08) };
    // A few doubtful points in a clean picture may be just what the model lacks.
    let sure = chances.iter().filter(|&&chance| chance > 0.98).count();
    let has_clutter = sure as f64 > (share * chances.len() as f64).max(8.0);
    // A hairline that grazes an edge is the rule's to find, and a thin part of the object the classifier's to save.
    let is_clutter =
        |(&chance, &is_out): (&f32, &bool)| has_clutter && chance > least || is_out && chance > SURELY_OBJECT;
    chances.iter().zip(ruled_out).map(is_clutter).collect()
}

/// Where the object is, if hairlines such as a viewer's axes run out to the border; otherwise `None`.
pub fn without_axes(contrast: &Plane) -> Option<Plane> {
    let (width, height) = (contrast.width, contrast.height);
    let solid = contrast.eroded(1).dilated(1);
    let border =
        (0..width).flat_map(|x| [(x, 0), (x, height - 1)]).chain((0..height).flat_map(|y| [(0, y), (width - 1, y)]));
    let hairlines =
        border.filter(|&(x, y)| contrast.at(x, y) > 2.0 * FOREGROUND && solid.at(x, y) < FOREGROUND).count();
    (hairlines > 0).then(|| {
        let near_object = contrast.eroded(2).dilated(4);
        let closed = contrast.dilated(1).eroded(1);
        // A hairline stands out from both what is left without it and what closes over it.
        let hairline = Plane::from_fn(width, height, |x, y| closed.at(x, y) - solid.at(x, y)).dilated(2);
        Plane::from_fn(width, height, |x, y| {
            f32::from(near_object.at(x, y) > FOREGROUND / 2.0 && hairline.at(x, y) < FOREGROUND)
        })
    })
}
