//! The nearest point of a mesh.

use crate::{Bounds, Mesh, Vec3};

const LEAF: usize = 4;
/// As shares of the mesh's diagonal: where one size of triangle ends, if there are more than a few.
const SIZES: [f64; 2] = [0.03, 0.15];
const FEW: usize = 200;
/// As shares of the mesh's diagonal and of the reach. A point this near lies on the mesh, and the search ends.
const TOUCHING: (f64, f64) = (4e-6, 2e-3);

pub struct Hit {
    pub triangle: usize,
    pub point: Vec3,
    pub distance: f64,
}

struct Triangle {
    number: usize,
    corners: [Vec3; 3],
    /// Zero if it has no area.
    normal: Vec3,
    /// The upright plane through each side.
    rims: [(Vec3, f64); 3],
}

impl Triangle {
    fn new(number: usize, corners @ [a, b, c]: [Vec3; 3]) -> Triangle {
        let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default();
        let rims = [(a, b), (b, c), (c, a)].map(|(from, to)| {
            let outward = (to - from).cross(&normal).try_normalize(0.0).unwrap_or_default();
            (outward, outward.dot(&from))
        });
        Triangle { number, corners, normal, rims }
    }

    /// Never more than the true distance's square, and quick to find.
    #[inline]
    fn least_distance_squared(&self, point: &Vec3) -> f64 {
        let beside = self.rims.iter().map(|(outward, offset)| outward.dot(point) - offset).fold(0.0, f64::max);
        (point - self.corners[0]).dot(&self.normal).powi(2) + beside * beside
    }

    #[inline]
    fn closest(&self, point: &Vec3) -> Vec3 {
        let [a, b, c] = self.corners;
        let mut best = (f64::MAX, point - self.normal * (point - a).dot(&self.normal));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (side, reach) = (to - from, point - from);
            if side.cross(&reach).dot(&self.normal) <= 0.0 {
                let on = from + side * (reach.dot(&side) / (side.norm_squared() + f64::MIN_POSITIVE)).clamp(0.0, 1.0);
                let squared = (on - point).norm_squared();
                best = if squared < best.0 { (squared, on) } else { best };
            }
        }
        best.1
    }
}

pub struct Nearest {
    /// One for each size of triangle, smallest first. One long triangle would swell every box that it shares.
    trees: Vec<Tree>,
    touching: f64,
}

/// Box `n` halves its triangles between boxes `2n` and `2n + 1`.
struct Tree {
    boxes: Vec<Bounds>,
    triangles: Vec<Triangle>,
}

/// The nearest triangle so far with its point, and the square of the distance to beat.
type Best = (Option<(usize, Vec3)>, f64);

impl Nearest {
    pub fn new(mesh: &Mesh, triangles: impl Iterator<Item = usize>) -> Nearest {
        let sized: Vec<_> = triangles.map(|t| (t, mesh.corners(t).into_iter().collect::<Bounds>())).collect();
        let diagonal = sized.iter().fold(Bounds::EMPTY, |all, (_, one)| all.union(*one)).diagonal();
        let mut classes = [const { Vec::new() }; SIZES.len() + 1];
        for &(t, bounds) in &sized {
            let class =
                SIZES.iter().filter(|&&share| sized.len() > FEW && bounds.diagonal() > share * diagonal).count();
            classes[class].push((t, bounds.centre()));
        }
        let trees = classes.into_iter().filter(|class| !class.is_empty()).map(|class| Tree::new(mesh, class));
        Nearest { trees: trees.collect(), touching: TOUCHING.0 * diagonal }
    }

    /// Looks only within `reach`, and only at the triangles whose normal `accept` lets through.
    pub fn find(&self, point: &Vec3, reach: f64, accept: impl Fn(&Vec3) -> bool) -> Option<Hit> {
        let touching = self.touching.min(TOUCHING.1 * reach).powi(2);
        let (best, least) =
            self.trees.iter().fold((None, reach * reach), |best, tree| tree.improve(best, point, touching, &accept));
        best.map(|(triangle, point)| Hit { triangle, point, distance: least.sqrt() })
    }

    /// Visits the number of each triangle in a box that `meets` accepts, and perhaps a few of their neighbours.
    pub fn each_in(&self, meets: &impl Fn(&Bounds) -> bool, visit: &mut impl FnMut(usize)) {
        self.trees.iter().for_each(|tree| tree.descend(1, &tree.triangles, meets, visit));
    }
}

impl Tree {
    fn new(mesh: &Mesh, mut centres: Vec<(usize, Vec3)>) -> Tree {
        let mut boxes = vec![Bounds::EMPTY; 2 * centres.len().div_ceil(LEAF).next_power_of_two()];
        divide(mesh, &mut centres, 1, &mut boxes);
        Tree { boxes, triangles: centres.into_iter().map(|(t, _)| Triangle::new(t, mesh.corners(t))).collect() }
    }

    #[inline]
    fn improve(
        &self,
        (mut best, mut least): Best,
        point: &Vec3,
        touching: f64,
        accept: impl Fn(&Vec3) -> bool,
    ) -> Best {
        let away = self.boxes[1].distance_squared(point);
        if away >= least || least <= touching {
            return (best, least);
        }
        let mut pending = [(0.0, 0u32, 0u32, 0u32); 32];
        pending[0] = (away, 1, 0, self.triangles.len() as u32);
        let mut count = 1;
        while count > 0 && least > touching {
            count -= 1;
            let (away, n, from, to) = pending[count];
            if away >= least {
                continue;
            }
            if to - from <= LEAF as u32 {
                for triangle in &self.triangles[from as usize..to as usize] {
                    if accept(&triangle.normal) && triangle.least_distance_squared(point) < least {
                        let on = triangle.closest(point);
                        let squared = (on - point).norm_squared();
                        if squared < least {
                            (best, least) = (Some((triangle.number, on)), squared);
                        }
                    }
                }
                continue;
            }
            let middle = from + (to - from) / 2;
            let half = |n: u32, from, to| (self.boxes[n as usize].distance_squared(point), n, from, to);
            let (a, b) = (half(2 * n, from, middle), half(2 * n + 1, middle, to));
            (pending[count], pending[count + 1]) = if a.0 > b.0 { (a, b) } else { (b, a) };
            count += 2;
        }
        (best, least)
    }

    fn descend(
        &self,
        n: usize,
        triangles: &[Triangle],
        meets: &impl Fn(&Bounds) -> bool,
        visit: &mut impl FnMut(usize),
    ) {
        if !meets(&self.boxes[n]) {
            return;
        }
        if triangles.len() <= LEAF {
            return triangles.iter().for_each(|triangle| visit(triangle.number));
        }
        let (first, second) = triangles.split_at(triangles.len() / 2);
        self.descend(2 * n, first, meets, visit);
        self.descend(2 * n + 1, second, meets, visit);
    }
}

fn divide(mesh: &Mesh, triangles: &mut [(usize, Vec3)], n: usize, boxes: &mut [Bounds]) {
    if triangles.len() <= LEAF {
        boxes[n] = triangles.iter().flat_map(|&(t, _)| mesh.corners(t)).collect();
        return;
    }
    let axis = triangles.iter().map(|t| t.1).collect::<Bounds>().size().imax();
    let middle = triangles.len() / 2;
    triangles.select_nth_unstable_by(middle, |a, b| a.1[axis].total_cmp(&b.1[axis]));
    divide(mesh, &mut triangles[..middle], 2 * n, boxes);
    divide(mesh, &mut triangles[middle..], 2 * n + 1, boxes);
    boxes[n] = boxes[2 * n].union(boxes[2 * n + 1]);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn closest(corners: &[Vec3; 3], point: &Vec3) -> Vec3 {
        Triangle::new(0, *corners).closest(point)
    }

    #[test]
    fn agrees_with_trying_every_triangle() {
        let scattered = |i: u32| Vec3::from_fn(|axis, _| (f64::from(i * 3 + axis as u32) * 12.9898).sin() * 10.0);
        let triangles = (0..300).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]).collect();
        let mesh = Mesh {
            vertices: (0..900).map(|i| scattered(i / 3 + 2000) + scattered(i) / f64::from(1 + i / 3 % 40)).collect(),
            triangles,
        };
        let nearest = Nearest::new(&mesh, 0..300);
        for point in (900..1000).map(scattered) {
            let least = (0..300).map(|t| (closest(&mesh.corners(t), &point) - point).norm()).fold(f64::MAX, f64::min);
            let found = nearest.find(&point, 100.0, |_| true).unwrap().distance;
            assert!(found == least || found < nearest.touching, "{found} and {least}");
            assert!(least < nearest.touching || nearest.find(&point, least * 0.99, |_| true).is_none());
        }
    }

    #[test]
    fn finds_face_edge_and_corner() {
        let corners = [Vec3::zeros(), Vec3::x() * 4.0, Vec3::y() * 4.0];
        assert_eq!(closest(&corners, &Vec3::new(1.0, 1.0, 5.0)), Vec3::new(1.0, 1.0, 0.0));
        assert_eq!(closest(&corners, &Vec3::new(2.0, -3.0, 1.0)), Vec3::new(2.0, 0.0, 0.0));
        assert_eq!(closest(&corners, &Vec3::new(9.0, -1.0, 0.0)), corners[1]);
    }
}
