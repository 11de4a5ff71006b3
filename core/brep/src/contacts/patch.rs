//! The part of one face that lies on another. Triangles are clipped against each other, so no patch is too small to
//! find, and the gap is taken between the true surfaces over them.

use cadreview_geometry::{Bounds, FaceMesh, Vec3};

use super::{OPPOSED, deflection};

/// Flat triangles may be this far from opposed while the surfaces over them are opposed.
const ROUGHLY_OPPOSED: f64 = -0.55;

#[derive(Clone, Debug)]
pub struct Patch {
    pub area: f64,
    /// The least distance within the patch.
    pub gap: f64,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Default)]
struct Corner {
    point: Vec3,
    gap: f64,
    cosine: f64,
}

/// Convex. Each of the six cuts adds at most one corner to a triangle.
#[derive(Clone, Copy, Default)]
struct Polygon {
    corners: [Corner; 12],
    count: usize,
}

impl Polygon {
    fn corners(&self) -> &[Corner] {
        &self.corners[..self.count]
    }

    /// Keeps the part where `height` is positive, and says whether there is any.
    fn keep(&mut self, height: impl Fn(&Corner) -> f64) -> bool {
        if self.corners().iter().all(|corner| height(corner) >= 0.0) {
            return true;
        }
        let whole = *self;
        self.count = 0;
        let mut push = |corner: Corner| {
            self.corners[self.count.min(11)] = corner;
            self.count = (self.count + 1).min(12);
        };
        for (n, a) in whole.corners().iter().enumerate() {
            let b = &whole.corners[(n + 1) % whole.count];
            let (from, to) = (height(a), height(b));
            if from >= 0.0 {
                push(*a);
            }
            if (from >= 0.0) != (to >= 0.0) {
                let t = from / (from - to);
                push(Corner {
                    point: a.point.lerp(&b.point, t),
                    gap: a.gap + (b.gap - a.gap) * t,
                    cosine: a.cosine + (b.cosine - a.cosine) * t,
                });
            }
        }
        self.count >= 3
    }

    fn area(&self) -> f64 {
        let first = self.corners[0].point;
        self.corners()[1..].windows(2).map(|w| (w[0].point - first).cross(&(w[1].point - first)).norm()).sum::<f64>()
            / 2.0
    }

    fn centre(&self) -> Vec3 {
        self.corners().iter().map(|corner| corner.point).sum::<Vec3>() / self.count as f64
    }
}

pub(super) fn between(mut faces: [&FaceMesh; 2], tolerance: f64) -> Option<Patch> {
    faces.sort_by_key(|face| face.mesh.triangles.len());
    let [a, b] = faces;
    let slack = deflection(tolerance);
    // A gap drawn as exactly the tolerance is within it.
    let (limit, reach) = (tolerance * 1.001, tolerance + 3.0 * slack);
    let mut patch = Patch { area: 0.0, gap: f64::INFINITY, bounds: Bounds::EMPTY };
    let mut pieces: Vec<(f64, [Vec3; 2])> = Vec::new();
    for s in 0..a.mesh.triangles.len() {
        let Some(facing) = a.mesh.area_vector(s).try_normalize(1e-14) else { continue };
        let ours = a.mesh.corners(s);
        let region = ours.into_iter().collect::<Bounds>().grown(reach);
        b.tree().each_in(&|bounds| bounds.meets(&region), &mut |t| {
            let Some(normal) = b.mesh.area_vector(t).try_normalize(1e-14) else { return };
            let theirs = b.mesh.corners(t);
            let height = |point: &Vec3| (point - theirs[0]).dot(&normal);
            let heights = Vec3::from(ours.map(|point| height(&point)));
            if facing.dot(&normal) > ROUGHLY_OPPOSED || heights.min() > reach || heights.max() < -reach {
                return;
            }
            let mut polygon = Polygon { count: 3, ..Polygon::default() };
            (0..3).for_each(|n| polygon.corners[n].point = ours[n]);
            let inside = |n: usize| {
                let (from, inward) = (theirs[n], normal.cross(&(theirs[(n + 1) % 3] - theirs[n])));
                move |corner: &Corner| (corner.point - from).dot(&inward)
            };
            if !(0..3).all(|n| polygon.keep(inside(n))) {
                return;
            }
            let measured = |point: Vec3| {
                let ((p, n), (q, m)) = (a.lift(s, &point), b.lift(t, &(point - normal * height(&point))));
                Corner { point, gap: (p - q).dot(&m), cosine: n.dot(&m) }
            };
            (0..polygon.count).for_each(|n| polygon.corners[n] = measured(polygon.corners[n].point));
            if !(polygon.keep(|c| limit - c.gap)
                && polygon.keep(|c| limit + c.gap)
                && polygon.keep(|c| OPPOSED - c.cosine))
            {
                return;
            }
            let (area, centre) = (polygon.area(), polygon.centre());
            if area < 1e-12 {
                return;
            }
            // Curved faces come closest between a piece's corners.
            let between =
                polygon.corners().iter().flat_map(|c| [0.5, 1.0].map(|t| measured(c.point.lerp(&centre, t)).gap));
            let gaps = polygon.corners().iter().map(|c| c.gap).chain(between);
            let (least, most) = gaps.fold((f64::MAX, f64::MIN), |(least, most), gap| (least.min(gap), most.max(gap)));
            patch.gap = patch.gap.min(least.max(-most).max(0.0));
            patch.area += area;
            patch.bounds = patch.bounds.union(polygon.corners().iter().map(|c| c.point).collect());
            pieces.push((area, [centre, centre - normal * height(&centre)]));
        });
    }
    // Faces that share only a curved edge overlap in slivers, between the chords of their two meshes. Each piece is
    // no wider than its distance from the two rims together.
    pieces.sort_unstable_by(|x, y| y.0.total_cmp(&x.0));
    let wide = |(_, [p, q]): &(f64, [Vec3; 2])| a.distance_to_rim(p) + b.distance_to_rim(q) > 1.2 * slack;
    pieces.iter().take(64).any(wide).then_some(patch)
}
