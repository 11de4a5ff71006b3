//! Finding a picture's line points by place and by heading.

use std::f64::consts::PI;

use cadreview_geometry::Vec2;
use cadreview_views::{LinePoint, Tracing};
use rayon::prelude::*;

const HEADINGS: usize = 8;
/// The cosine of 24°: a point counts for every heading this near its own.
const ALIKE: f64 = 0.913;
const CELL: f64 = 2.0;
const MARGIN: f64 = 24.0;
const BUCKET: f64 = 6.0;
const NONE: u32 = u32::MAX;

pub struct LineMap {
    origin: Vec2,
    width: usize,
    height: usize,
    /// For each heading and cell, the nearest point that runs that way.
    nearest: Vec<Vec<u32>>,
    /// The clear points, by rows of buckets, and where each bucket's begin.
    clear: Vec<u32>,
    bucket_starts: Vec<u32>,
    buckets: [usize; 2],
}

impl LineMap {
    pub fn new(tracing: &Tracing) -> LineMap {
        let bounds = tracing.bounds();
        let (origin, size) = (bounds.min.xy().add_scalar(-MARGIN), bounds.size().xy().add_scalar(2.0 * MARGIN));
        let [width, height] = [size.x, size.y].map(|side| (side / CELL) as usize + 2);
        let in_cells: Vec<[f32; 2]> =
            tracing.points.iter().map(|p| ((p.pixel - origin) / CELL).cast().into()).collect();
        let nearest = (0..HEADINGS).into_par_iter().map(|bin| {
            let (sin, cos) = (PI * bin as f64 / HEADINGS as f64).sin_cos();
            let runs_so = |&i: &usize| tracing.points[i].heading.dot(&Vec2::new(cos, sin)).abs() > ALIKE;
            spread((0..in_cells.len()).filter(runs_so), &in_cells, width, height)
        });
        let buckets = [size.x, size.y].map(|side| (side / BUCKET) as usize + 1);
        let bucket_of = |&i: &u32| {
            let at = (tracing.points[i as usize].pixel - origin) / BUCKET;
            at.y as usize * buckets[0] + at.x as usize
        };
        let mut clear: Vec<u32> = (0..).zip(&tracing.points).filter(|(_, p)| p.clear).map(|(i, _)| i).collect();
        clear.sort_by_key(bucket_of);
        let bucket_starts =
            (0..=buckets[0] * buckets[1]).map(|b| clear.partition_point(|i| bucket_of(i) < b) as u32).collect();
        LineMap { origin, width, height, nearest: nearest.collect(), clear, bucket_starts, buckets }
    }

    /// The nearest point that runs about the same way, and the distance to its piece of line.
    #[inline]
    pub fn nearest(&self, points: &[LinePoint], pixel: &Vec2, heading: &Vec2) -> Option<(usize, f64)> {
        let at = (pixel - self.origin) / CELL;
        let cell = (at.y as usize).min(self.height - 2) * self.width + (at.x as usize).min(self.width - 2);
        let map = &self.nearest[bin_of(heading)];
        let (mut best, mut least, mut last) = (NONE, f64::MAX, NONE);
        for i in [map[cell], map[cell + 1], map[cell + self.width], map[cell + self.width + 1]] {
            if i != last && i != NONE {
                let point = &points[i as usize];
                let squared = squared_distance(&(pixel - point.pixel), &point.heading, LinePoint::LENGTH);
                (best, least) = if squared < least { (i, squared) } else { (best, least) };
            }
            last = i;
        }
        (best != NONE).then(|| (best as usize, least.sqrt()))
    }

    pub fn clear(&self) -> &[u32] {
        &self.clear
    }

    /// At least the clear points within `reach` of a pixel.
    #[inline]
    pub fn around(&self, pixel: &Vec2, reach: f64) -> impl Iterator<Item = usize> {
        let at = pixel - self.origin;
        let range = |axis: usize| {
            [at[axis] - reach, at[axis] + reach + BUCKET].map(|end| ((end / BUCKET) as usize).min(self.buckets[axis]))
        };
        let ([left, right], [top, bottom]) = (range(0), range(1));
        (top..bottom).flat_map(move |row| {
            let [from, to] = [left, right].map(|column| self.bucket_starts[row * self.buckets[0] + column] as usize);
            self.clear[from..to].iter().map(|&i| i as usize)
        })
    }
}

/// From a piece of line that reaches `half` each way along `heading`, to a point at `offset` from its middle.
#[inline]
pub fn squared_distance(offset: &Vec2, heading: &Vec2, half: f64) -> f64 {
    offset.perp(heading).powi(2) + (offset.dot(heading).abs() - half).max(0.0).powi(2)
}

#[inline]
fn bin_of(heading: &Vec2) -> usize {
    const TANGENTS: [f64; 4] = [0.1989, 0.6682, 1.4966, 5.0273];
    let steepness = TANGENTS.iter().filter(|&&tangent| heading.y.abs() > tangent * heading.x.abs()).count();
    if heading.x * heading.y < 0.0 { (HEADINGS - steepness) % HEADINGS } else { steepness }
}

/// Hands each cell the nearest seed, in one sweep down and one back up.
fn spread(seeds: impl Iterator<Item = usize>, places: &[[f32; 2]], width: usize, height: usize) -> Vec<u32> {
    let mut cells = vec![(NONE, f32::MAX); width * height];
    let offer = |cell: &mut (u32, f32), x: usize, y: usize, seed: u32| {
        if seed != cell.0 && seed != NONE {
            let [u, v] = places[seed as usize];
            let squared = (u - x as f32).powi(2) + (v - y as f32).powi(2);
            if squared < cell.1 {
                *cell = (seed, squared);
            }
        }
    };
    for seed in seeds {
        let [x, y] = places[seed].map(|place| (place + 0.5) as usize);
        let (x, y) = (x.min(width - 1), y.min(height - 1));
        offer(&mut cells[y * width + x], x, y, seed as u32);
    }
    for (y, from_row) in (0..height).map(|y| (y, y.saturating_sub(1))).chain((0..height - 1).rev().map(|y| (y, y + 1)))
    {
        for x in 0..width {
            let seeds = [cells[from_row * width + x].0, cells[y * width + x.saturating_sub(1)].0];
            seeds.into_iter().for_each(|seed| offer(&mut cells[y * width + x], x, y, seed));
        }
        for x in (0..width - 1).rev() {
            let seed = cells[y * width + x + 1].0;
            offer(&mut cells[y * width + x], x, y, seed);
        }
    }
    cells.into_iter().map(|(seed, _)| seed).collect()
}
