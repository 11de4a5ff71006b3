//! Which triangle each pixel shows.

use std::hint::select_unpredictable;

use cadreview_geometry::{Mesh, Vec2, Vec3};

const NOTHING: u32 = u32::MAX;
/// A wild camera must not cost gigabytes: the raster grows coarser instead.
const LONGEST_SIDE: f64 = 4096.0;
/// Telling which lines are hidden needs no more than this.
const LONGEST_FOR_LINES: f64 = 760.0;
/// Cells are filled this many at a time, which the compiler turns into vector instructions.
const LANES: usize = 8;

pub struct Raster {
    origin: Vec2,
    /// Pixels per cell.
    pub step: f64,
    width: usize,
    faces: Vec<u32>,
    /// Each triangle's nearness as `x * pixel.x + y * pixel.y + z`.
    planes: Vec<Vec3>,
}

impl Raster {
    /// `projected` holds `Camera::project` of each vertex.
    pub fn new(mesh: &Mesh, projected: &[Vec3], step: f64) -> Raster {
        Raster::behind(mesh, projected, step, None)
    }

    /// Without what is nearer than `cut`. Where the inside of a face shows, the cut itself is what is seen.
    pub fn behind(mesh: &Mesh, projected: &[Vec3], step: f64, cut: Option<f64>) -> Raster {
        let limit = cut.map_or(f32::INFINITY, |cut| cut as f32);
        let bounds: cadreview_geometry::Bounds = projected.iter().copied().collect();
        let step = step.max(bounds.size().xy().max() / if step < 1.0 { LONGEST_SIDE } else { LONGEST_FOR_LINES });
        let origin = (bounds.min.xy() / step).map(f64::floor) * step;
        let cells = (bounds.max.xy() - origin) / step;
        let (width, height) = (cells.x as usize + 1, cells.y as usize + 1);
        let mut faces = vec![NOTHING; width * height + LANES];
        let mut nearest = vec![f32::NEG_INFINITY; width * height + LANES];
        let mut planes = vec![Vec3::zeros(); mesh.triangles.len()];
        let in_cells: Vec<Vec2> = projected.iter().map(|p| (p.xy() - origin) / step - Vec2::repeat(0.5)).collect();
        let next_cell: Vec<[usize; 2]> = in_cells.iter().map(|p| [first_after(p.x), first_after(p.y)]).collect();
        for (t, triangle) in mesh.triangles.iter().enumerate() {
            let [i, j, k] = triangle.map(|v| v as usize);
            // On a coarse raster, most triangles lie between two rows or two columns.
            if (0..2).any(|axis| next_cell[i][axis] == next_cell[j][axis] && next_cell[j][axis] == next_cell[k][axis]) {
                continue;
            }

            let [a, b, c] = [projected[i], projected[j], projected[k]];
            let normal = (b - a).cross(&(c - a));
            if normal.z >= 0.0 && (cut.is_none() || normal.z < 1e-9) {
                continue;
            }
            let slope = -normal.xy() / normal.z;
            planes[t] = Vec3::new(slope.x, slope.y, a.z - slope.dot(&a.xy()));

            for_each_span([in_cells[i], in_cells[j], in_cells[k]], width, height, |y, from, to| {
                let first = origin + Vec2::new(f64::from(from as i32) + 0.5, f64::from(y as i32) + 0.5) * step;
                let (start, rise) = ((planes[t].z + slope.dot(&first)) as f32, (slope.x * step) as f32);
                let (span, count) = (y * width + from.., (to - from) as i32 as f32);
                let chunks = nearest[span.clone()].as_chunks_mut::<LANES>().0.iter_mut();
                let mut across: [f32; LANES] = std::array::from_fn(|lane| lane as f32);
                for (near, face) in chunks.zip(faces[span].as_chunks_mut::<LANES>().0).take((to - from).div_ceil(LANES))
                {
                    let here = across.map(|x| start + rise * x);
                    let shows: [bool; LANES] =
                        std::array::from_fn(|i| (across[i] < count) & (here[i] <= limit) & (here[i] > near[i]));
                    *near = std::array::from_fn(|i| select_unpredictable(shows[i], here[i], near[i]));
                    *face = std::array::from_fn(|i| select_unpredictable(shows[i], t as u32, face[i]));
                    across = across.map(|x| x + LANES as f32);
                }
            });
            if let Some(cut) = cut.filter(|_| normal.z > 0.0) {
                planes[t] = Vec3::z() * cut;
            }
        }
        Raster { origin, step, width, faces, planes }
    }

    #[inline]
    pub fn face_at(&self, pixel: &Vec2) -> Option<usize> {
        let cell = (pixel - self.origin) / self.step;
        if cell.x < 0.0 || cell.y < 0.0 || cell.x >= self.width as f64 || cell.y >= self.faces.len() as f64 {
            return None;
        }
        let face = *self.faces.get(cell.y as usize * self.width + cell.x as usize)?;
        (face != NOTHING).then_some(face as usize)
    }

    /// Whether the plane of `face` passes in front of a projected point.
    pub fn hides(&self, face: usize, projected: &Vec3) -> bool {
        let plane = self.planes[face];
        plane.x * projected.x + plane.y * projected.y + plane.z > projected.z + 0.3 * self.step
    }
}

/// `as` saturates, and this is much faster than `ceil` without SSE4.
fn first_after(coordinate: f64) -> usize {
    ((coordinate + 1.0) as i32).max(0) as usize
}

/// Calls `fill(row, from, to)` for the cells whose centres, at whole coordinates, lie in the triangle.
fn for_each_span(mut corners: [Vec2; 3], width: usize, height: usize, mut fill: impl FnMut(usize, usize, usize)) {
    for (a, b) in [(0, 1), (1, 2), (0, 1)] {
        if corners[a].y > corners[b].y {
            corners.swap(a, b);
        }
    }
    let [top, middle, bottom] = corners;
    let slope = |a: Vec2, b: Vec2| (b.x - a.x) / (b.y - a.y);
    let long = slope(top, bottom);
    for (from, to) in [(top, middle), (middle, bottom)] {
        let short = slope(from, to);
        for y in first_after(from.y)..first_after(to.y).min(height) {
            let row = f64::from(y as i32);
            let (p, q) = (top.x + (row - top.y) * long, from.x + (row - from.y) * short);
            let (p, q) = (first_after(p), first_after(q));
            let (left, right) = (p.min(q), p.max(q).min(width));
            if left < right {
                fill(y, left, right);
            }
        }
    }
}
